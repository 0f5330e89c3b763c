use serde::Serialize;

use super::Reason;
use crate::entrant::{Entrant, FailedForm, FaultKind};
use crate::syntax::Diagnostic;

/// A departure from the assignment that is tolerated.
#[derive(Clone, Debug)]
pub struct Slip {
    pub kind: SlipKind,
    pub diagnostic: Diagnostic,
    /// What it counts as under `--strict`.
    pub(super) reason: Reason,
    /// Whether it is there in every game.
    pub(super) is_certain: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SlipKind {
    Case,
    Load,
    Unmarked,
}

impl Slip {
    pub(super) fn in_function(kind: SlipKind, entrant: &Entrant, function: &str, message: String) -> Slip {
        let reason = if kind == SlipKind::Unmarked { Reason::Illegal } else { Reason::Error };
        let location = entrant.location_of(function).map(Box::new);
        Slip { kind, reason, is_certain: true, diagnostic: Diagnostic { location, ..Diagnostic::new(message) } }
    }

    pub(super) fn of_loading(form: &FailedForm) -> Slip {
        let when = if form.works_with_other_seed { " with some seeds" } else { "" };
        let mut diagnostic =
            Diagnostic::new(format!("a top-level form fails{when}: {}", form.fault.diagnostic.message));
        diagnostic.location = form.location.clone().map(Box::new);
        diagnostic.notes.clone_from(&form.fault.diagnostic.notes);
        let reason = Reason::from(&form.fault.kind);
        Slip { kind: SlipKind::Load, reason, is_certain: !form.works_with_other_seed, diagnostic }
    }

    /// The same kind of slip, with nothing of the program in it.
    pub(super) fn without_details(&self) -> Slip {
        let message = match self.kind {
            SlipKind::Case => "a function's name is in the wrong case",
            SlipKind::Load => "a top-level form fails",
            SlipKind::Unmarked => "it does not mark its move",
        };
        Slip { diagnostic: Diagnostic::new(message), ..*self }
    }
}

impl From<&FaultKind> for Reason {
    fn from(kind: &FaultKind) -> Reason {
        match kind {
            FaultKind::Time => Reason::Time,
            FaultKind::Memory => Reason::Memory,
            FaultKind::Exit => Reason::Exit,
            _ => Reason::Error,
        }
    }
}
