//! The natives of `scheme/course/reload.scm`.

use crate::host::{self, Fallible, Native, Object, Value, natives};
use crate::syntax::{Files, Program, Source};

pub const NATIVES: &[Native] = natives! {
    "%forget-deleted"() => host::forget_deleted()?;
    "%read-entrant"(name: String) => entrant_forms(&name)?;
};

/// Forgets every definition, and reads a file without its tests. Each form comes as `((line column) . form)`.
fn entrant_forms(name: &str) -> Fallible {
    if let Files::System(system) = host::files() {
        host::unmetered(|| system.mount(name.as_ref()));
    }
    let source = host::read_source(name)?;
    let source = Source::file(source.path().unwrap_or(name.as_ref()), Program::read(&source)?.text_without_tests());
    let placed = host::start_afresh(&source)?.forms.into_iter().map(|form| {
        let place = form.span.location().map_or([0, 0], |location| [location.line, location.column]);
        Value::cons(Value::list(place), Object::Form(form).into())
    });
    Ok(Value::list(placed))
}
