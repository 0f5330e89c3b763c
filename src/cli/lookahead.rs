//! Whether a run with no prompt after it can ask for advice. If it cannot, no student's game needs following.

use std::collections::HashSet;
use std::path::PathBuf;
use std::rc::Rc;

use super::files::read_source;
use crate::syntax::{Datum, Files, Program, Source};

/// The names that ask, and those that run code which cannot be read ahead, unless a plain string names its file.
const MAY_ASK: [&str; 6] = ["hint", "analyze", "eval", "load", "load-relative", "load-entrant"];

/// Looks through the expressions, the files and all that they load. When in doubt, it says yes.
pub fn may_ask_for_advice(files: &[PathBuf], expressions: &[String]) -> bool {
    let mut waiting = files.to_vec();
    for text in expressions {
        if source_may_ask(&Source::typed("<expression>", 1, text.clone()), &mut waiting) {
            return true;
        }
    }
    let mut seen = HashSet::new();
    while let Some(path) = waiting.pop() {
        // A pipe can be read only once.
        if path.exists() && !path.is_file() {
            return true;
        }
        if seen.insert(path.clone()) {
            let Ok(source) = read_source(&path) else { return true };
            if source_may_ask(&source, &mut waiting) {
                return true;
            }
        }
    }
    false
}

/// Adds the files that the source loads to `loaded`.
fn source_may_ask(source: &Rc<Source>, loaded: &mut Vec<PathBuf>) -> bool {
    let Ok(program) = Program::read(source) else { return true };
    // Each datum, with whether the strings in it name files.
    let mut waiting: Vec<(&Datum, bool)> = program.forms.iter().map(|form| (form, false)).collect();
    while let Some((datum, names_files)) = waiting.pop() {
        if datum.as_name().is_some_and(|name| MAY_ASK.contains(&name)) {
            return true;
        }
        if names_files && let Some(name) = datum.as_string() {
            loaded.push(Files::beside(source, name));
        }
        let (parts, names_files) = match datum.as_form() {
            Some(("load" | "load-relative", parts @ [file])) if file.as_string().is_some() => (parts, true),
            Some(("require" | "include", parts)) => (parts, true),
            Some(("lib", parts)) => (parts, false),
            _ => (datum.children(), names_files),
        };
        waiting.extend(parts.iter().map(|part| (part, names_files)));
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_driver_that_only_loads_players_does_not_ask() {
        let expression = "(require racket/list (lib \"list.ss\")) (display \"hint\") ; analyze".to_owned();
        assert!(!may_ask_for_advice(&["scheme/tournament.scm".into()], &[expression]));
    }
}
