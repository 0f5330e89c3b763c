//! The names of Racket's libraries.

use crate::syntax::Datum;

/// Libraries whose everyday names are built in already.
pub const LIBRARIES: &str = "racket racket/base racket/list racket/string racket/vector racket/math racket/match racket/format \
    racket/function racket/bool racket/local racket/port racket/promise racket/trace racket/pretty scheme scheme/base scheme/list \
    scheme/string scheme/math mzlib/list mzlib/etc mzlib/string mzlib/math mzlib/trace mzlib/match mzlib/plt-match scheme/match \
    mzlib/include racket/include mzlib/pretty lang/posn srfi/1";
/// Those that bring in the newer `match`.
pub const WITH_RACKET_MATCH: [&str; 5] = ["racket", "racket/match", "scheme", "scheme/match", "mzlib/plt-match"];

/// `racket/list` for that symbol, and `mzlib/list` or `srfi/1` for the older `(lib "list.ss")` or `(lib "1.ss" "srfi")`.
pub fn library_name(specification: &Datum) -> String {
    let Some(("lib", [file, folders @ ..])) = specification.as_form() else { return specification.to_string() };
    let stem = file.as_string().unwrap_or_default().trim_end_matches(".ss").trim_end_matches(".rkt");
    match folders.iter().filter_map(Datum::as_string).collect::<Vec<_>>()[..] {
        [] if stem.contains('/') => stem.into(),
        [] => format!("mzlib/{stem}"),
        [folder] => format!("{folder}/{stem}"),
        [collection, number, ..] => format!("{collection}/{number}"),
    }
}
