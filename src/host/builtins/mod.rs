//! The language's functions. Those that call other functions are in `scheme/builtins/`, since natives cannot.

mod arithmetic;
mod characters;
mod common;
mod control;
mod exceptions;
mod format;
mod io;
mod lists;
mod numbers;
mod random;
mod sequences;
mod strings;
mod structs;
mod tables;
mod vectors;

pub use control::instantiate;

use steel::SteelVal::MutFunc;

use super::Native;
use super::value::Procedure;
use crate::syntax::{Expander, Files, Replaceability};

/// A set of built-ins.
pub struct Extension {
    pub natives: &'static [&'static [Native]],
    /// Natives that may change what compiled code relies on. That code stops, and has Steel call them.
    pub redefining: &'static [Native],
    /// Scheme texts of definitions, which `provide` those that programs see.
    pub library: &'static [&'static str],
}

/// The functions of Steel and of its driver that the library calls.
pub const CONTROL: [&str; 3] = ["%apply", "%call/cc", "%catch"];

static RACKET: Extension = Extension {
    natives: &[
        characters::NATIVES,
        control::NATIVES,
        exceptions::NATIVES,
        io::NATIVES,
        lists::NATIVES,
        lists::ACCESSORS,
        numbers::NATIVES,
        random::NATIVES,
        sequences::NATIVES,
        strings::NATIVES,
        structs::NATIVES,
        tables::NATIVES,
        vectors::NATIVES,
    ],
    redefining: control::REDEFINING,
    library: &[
        include_str!("../../../scheme/builtins/syntax.scm"),
        include_str!("../../../scheme/builtins/loops.scm"),
        include_str!("../../../scheme/builtins/control.scm"),
        include_str!("../../../scheme/builtins/lists.scm"),
        include_str!("../../../scheme/builtins/collections.scm"),
        include_str!("../../../scheme/builtins/text.scm"),
        include_str!("../../../scheme/builtins/input.scm"),
        include_str!("../../../scheme/builtins/random.scm"),
    ],
};
static BEYOND_RACKET: Extension = Extension {
    natives: &[super::recording::NATIVES],
    redefining: &[],
    library: &[
        include_str!("../../../scheme/builtins/srfi-1.scm"),
        include_str!("../../../scheme/builtins/profile.scm"),
        include_str!("../../../scheme/builtins/explain.scm"),
        include_str!("../../../scheme/builtins/pretty-big.scm"),
    ],
};
const DEFERRED: [(&str, &str); 3] = [
    ("htdp", include_str!("../../../scheme/builtins/teaching.scm")),
    ("test-engine/racket-tests", include_str!("../../../scheme/builtins/check-expect.scm")),
    ("rackunit", include_str!("../../../scheme/builtins/rackunit.scm")),
];

/// An expander that knows the language's built-ins, for looking at a program without running it.
pub fn built_in_names(files: Files) -> Expander {
    new_expander(None, files).0
}

/// The indices of [`crate::syntax::Origin::Native`] stand for [`CONTROL`], and then for the procedures given here.
pub fn new_expander(extension: Option<&Extension>, files: Files) -> (Expander, Vec<Procedure>) {
    const FAULTY: &str = "the embedded library reads, and defines what it provides";
    let (mut expander, mut procedures) = (Expander::new(files, DEFERRED.into()), Vec::new());
    let control: Vec<_> = CONTROL.into_iter().enumerate().collect();
    expander.extend(&control, &[], Replaceability::Fixed).expect(FAULTY);
    let layers = [
        (Some(&RACKET), Replaceability::Fixed),
        (Some(&BEYOND_RACKET), Replaceability::Replaceable),
        (extension, Replaceability::Replaceable),
    ];
    for (layer, replaceability) in layers {
        let Some(layer) = layer else { continue };
        let ordinary = layer.natives.iter().copied().flatten().map(|native| (native, Procedure::Native(native)));
        let redefining = layer.redefining.iter().map(|native| (native, Procedure::Steel(MutFunc(native.for_steel))));
        let mut names = Vec::new();
        for (native, procedure) in redefining.chain(ordinary) {
            names.extend(native.names.iter().map(|name| (CONTROL.len() + procedures.len(), *name)));
            procedures.push(procedure);
        }
        expander.extend(&names, layer.library, replaceability).expect(FAULTY);
    }
    (expander, procedures)
}
