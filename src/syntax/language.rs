//! The languages of DrRacket that a file may be written in.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Language {
    /// That of a file with no header, and of the prompt.
    #[default]
    PrettyBig,
    Racket,
    RacketBase,
    RacketLoad,
    Scheme,
    SchemeBase,
    Mzscheme,
    Beginning,
    BeginningAbbreviated,
    Intermediate,
    IntermediateLambda,
    Advanced,
}

use Language::*;

/// The languages in their order, each with its module, another name that a header may give it, and DrRacket's title.
const LANGUAGES: [(Language, &str, Option<&str>, &str); 12] = [
    // This module is the one without graphics.
    (PrettyBig, "lang/plt-pretty-big-text", Some("lang/plt-pretty-big"), "Pretty Big"),
    (Racket, "racket", None, "#lang racket"),
    (RacketBase, "racket/base", None, "#lang racket/base"),
    (RacketLoad, "racket", Some("racket/load"), "#lang racket/load"),
    (Scheme, "scheme", None, "#lang scheme"),
    (SchemeBase, "scheme/base", None, "#lang scheme/base"),
    (Mzscheme, "mzscheme", None, "#lang mzscheme"),
    (Beginning, "lang/htdp-beginner", Some("htdp/bsl"), "Beginning Student"),
    (BeginningAbbreviated, "lang/htdp-beginner-abbr", Some("htdp/bsl+"), "Beginning Student with List Abbreviations"),
    (Intermediate, "lang/htdp-intermediate", Some("htdp/isl"), "Intermediate Student"),
    (IntermediateLambda, "lang/htdp-intermediate-lambda", Some("htdp/isl+"), "Intermediate Student with lambda"),
    (Advanced, "lang/htdp-advanced", Some("htdp/asl"), "Advanced Student"),
];

impl Language {
    /// The language that a `#lang` line, DrRacket's `#reader` line or a `module` form names.
    pub(super) fn named(name: &str) -> Option<Language> {
        let path = match name.strip_suffix("-reader.ss").or(name.strip_suffix("-reader.rkt")) {
            Some(level) => &format!("lang/{level}"),
            None => name,
        };
        let (language, ..) =
            LANGUAGES.into_iter().find(|&(_, module, alias, _)| module == path || alias == Some(name))?;
        Some(language)
    }

    /// The module of Racket's that provides the language's names.
    pub fn module_path(self) -> &'static str {
        let (_, module, ..) = LANGUAGES[self as usize];
        module
    }

    /// Whether it is one from before Racket, whose `match` is that of mzlib.
    pub fn is_old(self) -> bool {
        matches!(self, PrettyBig | Mzscheme)
    }

    pub fn is_teaching(self) -> bool {
        matches!(self, Beginning | BeginningAbbreviated | Intermediate | IntermediateLambda | Advanced)
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (.., title) = LANGUAGES[*self as usize];
        f.write_str(title)
    }
}
