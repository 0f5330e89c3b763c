//! Finds the course's functions among a program's globals, whatever their prefix and letter case.

use std::collections::BTreeSet;

use super::Global;

/// The functions without which a program cannot play.
pub const PLAYING_FUNCTIONS: [&str; 3] = ["StartGame", "MarkMove", "MakeMove"];

/// The prefix under which all of [`PLAYING_FUNCTIONS`] are defined, or why there is not one such.
/// Of several, the one that the file's stem starts with is taken.
pub fn prefix(globals: &[Global], stem: &str) -> Result<String, String> {
    let prefixes_of = |role| globals.iter().filter_map(move |global| prefix_before(global, role));
    let candidates: BTreeSet<&str> = PLAYING_FUNCTIONS.into_iter().flat_map(prefixes_of).collect();
    let missing = |prefix: &str| -> Vec<String> {
        let absent = PLAYING_FUNCTIONS.iter().filter(|role| function(globals, prefix, role).is_none());
        absent.map(|role| format!("{prefix}{role}")).collect()
    };
    let mut complete: Vec<&str> = candidates.iter().copied().filter(|prefix| missing(prefix).is_empty()).collect();
    // Of one prefix's spellings, the one that most names agree on stays.
    let exact = |prefix: &str| globals.iter().filter(|global| global.name.starts_with(prefix)).count();
    complete.sort_by_key(|prefix| (prefix.to_lowercase(), std::cmp::Reverse(exact(prefix))));
    complete.dedup_by_key(|prefix| prefix.to_lowercase());
    let own = complete.iter().filter(|it| !it.is_empty() && stem.to_lowercase().starts_with(&it.to_lowercase()));
    match (&complete[..], own.max_by_key(|prefix| prefix.len())) {
        ([prefix], _) | (_, Some(prefix)) => Ok(prefix.to_string()),
        ([], _) => {
            let fewest = candidates.iter().map(|prefix| missing(prefix)).min_by_key(Vec::len);
            Err(format!("it does not define {}", fewest.unwrap_or_else(|| missing("")).join(" or ")))
        }
        _ => Err(format!("it defines players under the prefixes {complete:?}; name the file after the one to enter")),
    }
}

/// The function named `prefix` + `role`, or else one whose name differs from that only in letter case.
pub fn function<'a>(globals: &'a [Global], prefix: &str, role: &str) -> Option<&'a Global> {
    let wanted = format!("{prefix}{role}");
    let mut functions = globals.iter().filter(|global| global.arity.is_some());
    let exact = functions.clone().find(|global| global.name == wanted);
    exact.or_else(|| functions.find(|global| global.name.to_lowercase() == wanted.to_lowercase()))
}

/// What stands before `role`, in any letter case, in the name of a function.
pub fn prefix_before<'a>(global: &'a Global, role: &str) -> Option<&'a str> {
    let (prefix, rest) = global.name.split_at_checked(global.name.len().checked_sub(role.len())?)?;
    (global.arity.is_some() && rest.eq_ignore_ascii_case(role)).then_some(prefix)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Arity;

    fn prefix_among(names: &str, stem: &str) -> Result<String, String> {
        let global =
            |name: &str| Global { name: name.into(), arity: Some(Arity::exactly(0)), assigned: false, line: None };
        prefix(&names.split(' ').map(global).collect::<Vec<_>>(), stem)
    }

    #[test]
    fn the_prefix_is_the_one_with_all_three_functions() {
        assert_eq!(prefix_among("StartGame MarkMove MakeMove", "x").unwrap(), "");
        assert_eq!(prefix_among("ABStartGame ABMarkMove abmakemove ABTryMarkMove", "x").unwrap(), "AB");
        assert_eq!(prefix_among("éStartGame éMarkMove éMakeMove ééééé", "x").unwrap(), "é");
    }

    #[test]
    fn the_file_name_chooses_between_two_players() {
        let names = "AStartGame AMarkMove AMakeMove BStartGame BMarkMove BMakeMove";
        assert_eq!(prefix_among(names, "b-final").unwrap(), "B");
        assert!(prefix_among(names, "final").unwrap_err().contains(r#"["A", "B"]"#));
    }

    #[test]
    fn what_is_missing_is_named() {
        assert_eq!(prefix_among("ABStartGame ABMarkMove", "x").unwrap_err(), "it does not define ABMakeMove");
        assert_eq!(prefix_among("f", "x").unwrap_err(), "it does not define StartGame or MarkMove or MakeMove");
    }
}
