//! How to load an entrant at the prompt as the referee did, and what to say of the forms that it then lacked.

use std::path::Path;

use crate::course::PLACEHOLDER;
use crate::entrant::{Entrant, FailedForm, Fault, FaultKind, WireValue, call_text};

/// Whether a fault would not arise at the prompt, which has the prelude's functions while an entrant does not.
pub fn is_hidden_by_prelude(fault: &Fault) -> bool {
    matches!(&fault.kind, FaultKind::UndefinedName(name) if name.starts_with(PLACEHOLDER))
}

/// Whether a plain `load`, which DrRacket has too, evaluates the same forms as the referee did.
pub fn loads_plainly(entrant: &Entrant, load_failures: &[FailedForm]) -> bool {
    let main = &entrant.sources.main().text;
    let has_tests = entrant.sources.files_to_run().first().is_some_and(|file| file.text != *main);
    // It would read the calls that are pasted after it.
    let may_read_input = main.contains("(read");
    let lacks_forms = !load_failures.is_empty() || entrant.left_out().next().is_some();
    // A course site renames helpers, and `load` does not look into a zip.
    let is_zip = |folder: &Path| folder.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
    let is_packed =
        entrant.path.ancestors().any(is_zip) || entrant.student.is_some() && entrant.sources.files.len() > 1;
    !(is_packed || has_tests || may_read_input || lacks_forms)
}

pub fn load_call(entrant: &Entrant, is_plain: bool) -> String {
    let mut arguments = vec![WireValue::String(entrant.path.display().to_string())];
    if is_plain {
        return call_text("load", &arguments);
    }
    let place = |numbers: [usize; 2]| WireValue::List(numbers.map(|number| WireValue::Integer(number as i64)).into());
    arguments.extend(entrant.left_out().map(|location| place([location.line, location.column])));
    call_text("load-entrant", &arguments)
}

/// A missing form is often the real cause of a fault. Only the first few are named.
pub fn notes_on_loading(entrant: &Entrant, load_failures: &[FailedForm]) -> Vec<String> {
    let is_left_out = |form: &&FailedForm| entrant.left_out().any(|location| Some(location) == form.location.as_ref());
    let left_out = entrant.failed_forms.iter().filter(is_left_out).map(|form| (form, "was left out"));
    let mut notes = Vec::new();
    for (form, what) in load_failures.iter().map(|form| (form, "failed in this game")).chain(left_out).take(3) {
        let line = form.location.as_ref().map(|location| location.line).unwrap_or_default();
        let why = form.fault.diagnostic.message.lines().next().unwrap_or_default();
        notes.push(format!("the form on line {line} {what}: {why}"));
        notes.extend_from_slice(&form.fault.diagnostic.notes);
    }
    notes
}
