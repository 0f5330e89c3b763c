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

impl Language {
    pub const ALL: [Language; 12] = [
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
    ];

    /// The language that a `#lang` line, DrRacket's `#reader` line or a `module` form names.
    pub(super) fn named(name: &str) -> Option<Language> {
        let reader = name.strip_suffix("-reader.ss").or(name.strip_suffix("-reader.rkt"));
        let path = reader.map_or(name.into(), |level| format!("lang/{level}"));
        match name {
            "lang/plt-pretty-big" => Some(PrettyBig),
            "racket/load" => Some(RacketLoad),
            "htdp/bsl" => Some(Beginning),
            "htdp/bsl+" => Some(BeginningAbbreviated),
            "htdp/isl" => Some(Intermediate),
            "htdp/isl+" => Some(IntermediateLambda),
            "htdp/asl" => Some(Advanced),
            _ => Language::ALL.into_iter().find(|language| language.module_path() == path),
        }
    }

    /// The module of Racket's that provides the language's names. Pretty Big's is the one without graphics.
    pub fn module_path(self) -> &'static str {
        match self {
            PrettyBig => "lang/plt-pretty-big-text",
            Racket | RacketLoad => "racket",
            RacketBase => "racket/base",
            Scheme => "scheme",
            SchemeBase => "scheme/base",
            Mzscheme => "mzscheme",
            Beginning => "lang/htdp-beginner",
            BeginningAbbreviated => "lang/htdp-beginner-abbr",
            Intermediate => "lang/htdp-intermediate",
            IntermediateLambda => "lang/htdp-intermediate-lambda",
            Advanced => "lang/htdp-advanced",
        }
    }

    pub fn is_teaching(self) -> bool {
        matches!(self, Beginning | BeginningAbbreviated | Intermediate | IntermediateLambda | Advanced)
    }
}

/// What DrRacket calls it.
impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            PrettyBig => f.write_str("Pretty Big"),
            RacketLoad => f.write_str("#lang racket/load"),
            Beginning => f.write_str("Beginning Student"),
            BeginningAbbreviated => f.write_str("Beginning Student with List Abbreviations"),
            Intermediate => f.write_str("Intermediate Student"),
            IntermediateLambda => f.write_str("Intermediate Student with lambda"),
            Advanced => f.write_str("Advanced Student"),
            _ => write!(f, "#lang {}", self.module_path()),
        }
    }
}
