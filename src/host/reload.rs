//! What `(reload)` and `(load-entrant …)` need of the running interpreter.

use std::rc::Rc;

use super::lower::cell_of;
use super::{Fallible, Object, Value, context, unmetered};
use crate::syntax::{Files, Global, Origin, Program, Source};

/// The path of the last file that was loaded from outside any file. Whatever it requires will be read again.
pub fn file_to_reload() -> Option<String> {
    let context = context::current();
    context.expander.borrow_mut().forget_modules();
    context.last_file.borrow().as_ref().map(|path| path.display().to_string())
}

/// Undefines what has been deleted from its file.
pub fn forget_deleted() -> Fallible<()> {
    let deleted = context::current().expander.borrow_mut().undeclare_deleted();
    undefine(deleted)
}

/// Forgets every definition, and reads a file without its tests. Each form comes as `((line column) . form)`.
pub fn entrant_forms(name: &str) -> Fallible {
    let context = context::current();
    if let Files::System(system) = context.expander.borrow().files() {
        unmetered(|| system.mount(name.as_ref()));
    }
    let source = context.expander.borrow().files().read_for(&context.blamed_span(), name)?;
    let source = Source::file(source.path().unwrap_or(name.as_ref()), Program::read(&source)?.text_without_tests());
    let defined = Vec::from_iter(context.expander.borrow().program_globals().cloned());
    defined.iter().for_each(|global| _ = global.declaration.take());
    undefine(defined)?;
    context.expander.borrow_mut().forget_modules();
    let placed = context.prepare(&source)?.forms.into_iter().map(|form| {
        let place = form.span.location().map_or([0, 0], |location| [location.line, location.column]);
        Value::cons(Value::list(place), Object::Form(form).into())
    });
    Ok(Value::list(placed))
}

/// A name that hid a built-in means the built-in again.
fn undefine(names: Vec<Rc<Global>>) -> Fallible<()> {
    let context = context::current();
    let (globals, expander) = (&mut context.globals.borrow_mut(), &mut context.expander.borrow_mut());
    for global in names {
        let hidden = match &global.origin {
            Origin::Program { shadows: Some(hidden) } => cell_of(hidden, globals, expander)?.get(),
            _ => None,
        };
        let cell = cell_of(&global, globals, expander)?;
        if cell.stop_reliance() {
            context.compiler.discard_code();
        }
        cell.undefine(hidden);
    }
    Ok(())
}
