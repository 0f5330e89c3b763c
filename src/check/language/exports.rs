//! What Racket's languages and libraries provide, as `exports.rkt` found it.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::syntax::Arity;

/// Stands among the modules for the names that Pretty Big does not let a program define.
pub const PRETTY_BIG_CONSTANTS: &str = "pretty-big-constants";

/// One meaning of a name.
pub struct Export {
    /// The modules that give it this meaning, separated by spaces.
    modules: &'static str,
    /// `None` unless it is known to be a function.
    pub arity: Option<Arity>,
}

static EXPORTS: LazyLock<HashMap<&str, Vec<Export>>> = LazyLock::new(|| {
    let mut exports = HashMap::<_, Vec<_>>::new();
    // A paragraph has a line of modules, and then their names. A function's is written `name,least,most`.
    for paragraph in include_str!("exports.txt").split("\n\n") {
        let (modules, entries) = paragraph.split_once('\n').unwrap_or_default();
        for entry in entries.split_whitespace() {
            let mut parts = entry.split(',');
            let name = parts.next().unwrap_or_default();
            let [least, most] = [(); 2].map(|()| parts.next().and_then(|count| count.parse().ok()));
            exports.entry(name).or_default().push(Export { modules, arity: least.map(|least| Arity { least, most }) });
        }
    }
    exports
});

pub fn find(module: &str, name: &str) -> Option<&'static Export> {
    EXPORTS.get(name)?.iter().find(|export| export.modules.split(' ').any(|provider| provider == module))
}

pub fn names() -> impl Iterator<Item = &'static str> {
    EXPORTS.keys().copied()
}

pub fn is_known(module: &str) -> bool {
    EXPORTS.values().flatten().any(|export| export.modules.split(' ').any(|provider| provider == module))
}

/// A library to require for this name.
pub fn library_with(name: &str) -> Option<&'static str> {
    let modules = || EXPORTS.get(name).into_iter().flatten().flat_map(|export| export.modules.split(' '));
    ["racket/", "srfi/", "mzlib/"]
        .iter()
        .find_map(|start| modules().find(|module| module.starts_with(start) && *module != "racket/base"))
}

#[cfg(test)]
mod tests {
    #[test]
    #[ignore = "needs Racket"]
    fn the_table_is_what_the_installed_racket_provides() {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/src/check/language/exports.rkt");
        let output = std::process::Command::new("racket").arg(script).output().unwrap();
        assert!(output.stdout == include_bytes!("exports.txt"), "run exports.rkt again, as its first lines say");
    }
}
