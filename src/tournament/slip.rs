use super::Reason;
use crate::entrant::{Entrant, FailedForm};
use crate::syntax::Diagnostic;

/// A departure from the assignment that is tolerated.
#[derive(Clone, Debug)]
pub struct Slip {
    /// `case`, `load` or `unmarked`.
    pub kind: &'static str,
    pub diagnostic: Diagnostic,
    /// What it counts as under `--strict`.
    pub(super) reason: Reason,
    /// Whether it is there in every game.
    pub(super) is_certain: bool,
}

impl Slip {
    pub(super) fn in_function(kind: &'static str, reason: Reason, entrant: &Entrant, name: &str, says: String) -> Slip {
        let location = entrant.location_of(name).map(Box::new);
        Slip { kind, reason, is_certain: true, diagnostic: Diagnostic { location, ..Diagnostic::new(says) } }
    }

    /// The same kind of slip, with nothing of the program in it.
    pub(super) fn without_details(&self) -> Slip {
        let message = match self.kind {
            "case" => "a function's name is in the wrong case",
            "unmarked" => "it does not mark its move",
            _ => "a top-level form fails",
        };
        Slip { diagnostic: Diagnostic::new(message), ..*self }
    }

    pub(super) fn of_loading(form: &FailedForm) -> Slip {
        let when = if form.was_unlucky { " with some seeds" } else { "" };
        let message = format!("a top-level form fails{when}: {}", form.fault.diagnostic.message);
        let (location, notes) = (form.location.clone().map(Box::new), form.fault.diagnostic.notes.clone());
        let diagnostic = Diagnostic { location, notes, ..Diagnostic::new(message) };
        Slip { kind: "load", reason: form.fault.cause.into(), is_certain: !form.was_unlucky, diagnostic }
    }
}
