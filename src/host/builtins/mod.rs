//! The language's functions. Those that call other functions are in `scheme/builtins/`, since natives cannot.

mod arithmetic;
mod characters;
mod control;
mod exceptions;
mod format;
mod io;
mod lists;
mod numbers;
mod sequences;
mod strings;
mod structs;
mod tables;
mod vectors;

pub use control::{ON_STEEL, instantiate};

use super::{Exception, Fallible, Native};
use crate::syntax::{Expander, Files, Replaceability};

/// A set of built-ins.
pub struct Extension {
    pub natives: &'static [&'static [Native]],
    /// Scheme texts of definitions, which `provide` those that programs see.
    pub library: &'static [&'static str],
}

/// The functions of Steel and of its driver that the library calls.
pub const CONTROL: [&str; 3] = ["%apply", "%call/cc", "%catch"];

static RACKET: Extension = Extension { natives: NATIVES, library: LIBRARY };
static BEYOND_RACKET: Extension = Extension {
    natives: &[],
    library: &[
        include_str!("../../../scheme/builtins/srfi-1.scm"),
        include_str!("../../../scheme/builtins/profile.scm"),
        include_str!("../../../scheme/builtins/pretty-big.scm"),
    ],
};
const DEFERRED: [(&str, &str); 3] = [
    ("htdp", include_str!("../../../scheme/builtins/teaching.scm")),
    ("test-engine/racket-tests", include_str!("../../../scheme/builtins/check-expect.scm")),
    ("rackunit", include_str!("../../../scheme/builtins/rackunit.scm")),
];

const NATIVES: &[&[Native]] = &[
    characters::NATIVES,
    control::NATIVES,
    exceptions::NATIVES,
    io::NATIVES,
    lists::NATIVES,
    lists::ACCESSORS,
    numbers::NATIVES,
    sequences::NATIVES,
    strings::NATIVES,
    structs::NATIVES,
    tables::NATIVES,
    vectors::NATIVES,
];

const LIBRARY: &[&str] = &[
    include_str!("../../../scheme/builtins/syntax.scm"),
    include_str!("../../../scheme/builtins/loops.scm"),
    include_str!("../../../scheme/builtins/control.scm"),
    include_str!("../../../scheme/builtins/lists.scm"),
    include_str!("../../../scheme/builtins/collections.scm"),
    include_str!("../../../scheme/builtins/text.scm"),
    include_str!("../../../scheme/builtins/input.scm"),
];

/// An expander that knows the language's built-ins, for looking at a program without running it.
pub fn built_in_names(files: Files) -> Expander {
    new_expander(None, files).0
}

/// The indices of [`crate::syntax::Origin::Native`] stand for [`ON_STEEL`], then [`CONTROL`], then the natives given here.
pub fn new_expander(extension: Option<&Extension>, files: Files) -> (Expander, Vec<&'static Native>) {
    const FAULTY: &str = "the embedded library reads, and defines what it provides";
    let (mut expander, mut natives) = (Expander::new(files), Vec::new());
    let special: Vec<_> = ON_STEEL.iter().map(|native| native.names[0]).chain(CONTROL).enumerate().collect();
    expander.extend(&special, &[], Replaceability::Fixed).expect(FAULTY);
    let layers = [(&RACKET, Replaceability::Fixed), (&BEYOND_RACKET, Replaceability::Replaceable)];
    for (layer, standing) in layers.into_iter().chain(extension.map(|layer| (layer, Replaceability::Replaceable))) {
        let mut names = Vec::new();
        for native in layer.natives.iter().copied().flatten() {
            names.extend(native.names.iter().map(|name| (special.len() + natives.len(), *name)));
            natives.push(native);
        }
        expander.extend(&names, layer.library, standing).expect(FAULTY);
    }
    DEFERRED.into_iter().for_each(|(library, text)| expander.defer(library, text));
    (expander, natives)
}

/// Whether each item stands in the relation to the next.
fn chained<T>(first: T, others: Vec<T>, relation: impl Fn(&T, &T) -> bool) -> bool {
    std::iter::once(&first).chain(&others).zip(&others).all(|(a, b)| relation(a, b))
}

fn out_of_range(index: usize, length: usize) -> Exception {
    Exception::refusal(format!("index {index} is out of range for a length of {length}"))
}

/// The part of `items` between two optional bounds.
fn between<T>(items: &[T], start: Option<usize>, end: Option<usize>) -> Fallible<&[T]> {
    let (start, end) = (start.unwrap_or(0), end.unwrap_or(items.len()));
    let refuse = || Exception::refusal(format!("{start} to {end} is out of range for a length of {}", items.len()));
    items.get(start..end).ok_or_else(refuse)
}

/// `count` copies, if there is room for them.
fn repeated<T: Clone>(item: T, count: usize) -> Fallible<Vec<T>> {
    super::limits::make_room(count, size_of::<T>())?;
    Ok(vec![item; count])
}
