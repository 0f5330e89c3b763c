use super::common::chained;
use crate::host::{Exception, Native, Rest, Value, natives};

pub const NATIVES: &[Native] = natives! {
    "char?"(value: &Value) => value.is::<char>();
    "char->integer"(character: char) => character as usize;
    "integer->char"(code: &Value) => {
        let character = u32::try_from(code.get::<usize>()?).ok().and_then(char::from_u32);
        character.ok_or_else(|| Exception::expected("a character's code", code))?
    };
    "char-upcase"(character: char) => recased(character, character.to_uppercase());
    "char-downcase" | "char-foldcase"(character: char) => folded(&character);
    "char-alphabetic?"(character: char) => character.is_alphabetic();
    "char-numeric?"(character: char) => character.is_numeric();
    "char-whitespace?"(character: char) => character.is_whitespace();
    "char-upper-case?"(character: char) => character.is_uppercase();
    "char-lower-case?"(character: char) => character.is_lowercase();
    "char=?"(first: char, others: Rest<char>) => chained(first, &others.0, char::eq);
    "char<?"(first: char, others: Rest<char>) => chained(first, &others.0, char::lt);
    "char>?"(first: char, others: Rest<char>) => chained(first, &others.0, char::gt);
    "char<=?"(first: char, others: Rest<char>) => chained(first, &others.0, char::le);
    "char>=?"(first: char, others: Rest<char>) => chained(first, &others.0, char::ge);
    "char-ci=?"(first: char, others: Rest<char>) => chained(first, &others.0, |a, b| folded(a) == folded(b));
    "char-ci<?"(first: char, others: Rest<char>) => chained(first, &others.0, |a, b| folded(a) < folded(b));
    "char-ci>?"(first: char, others: Rest<char>) => chained(first, &others.0, |a, b| folded(a) > folded(b));
    "char-ci<=?"(first: char, others: Rest<char>) => chained(first, &others.0, |a, b| folded(a) <= folded(b));
    "char-ci>=?"(first: char, others: Rest<char>) => chained(first, &others.0, |a, b| folded(a) >= folded(b));
};

fn folded(character: &char) -> char {
    recased(*character, character.to_lowercase())
}

/// A character whose other case takes several stays as it is.
fn recased(character: char, mut other_case: impl ExactSizeIterator<Item = char>) -> char {
    if other_case.len() == 1 { other_case.next().unwrap_or(character) } else { character }
}
