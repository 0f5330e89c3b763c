//! What natives need to read a program's files, and to read them again.

use std::rc::Rc;

use super::Fallible;
use super::context::current;
use crate::syntax::{Files, Global, Origin, Program, Source};

/// The files that the running program may read.
pub fn files() -> Files {
    current().namespace.borrow().expander.files.clone()
}

/// The path of the last file that was loaded from outside any file. Whatever it requires will be read again.
pub fn file_to_reload() -> Option<String> {
    let context = current();
    context.namespace.borrow_mut().expander.forget_modules();
    context.last_file.borrow().as_ref().map(|path| path.display().to_string())
}

/// Undefines what has been deleted from its file. Only one of [`super::Extension::redefining`] may call it.
pub fn forget_deleted() -> Fallible<()> {
    let deleted = current().namespace.borrow_mut().expander.undeclare_deleted();
    undefine(&deleted)
}

/// Forgets every definition, and gets ready for a program. Only one of [`super::Extension::redefining`] may call it.
pub fn start_afresh(source: &Rc<Source>) -> Fallible<Program> {
    let context = current();
    let defined: Vec<_> = context.namespace.borrow().expander.program_globals().cloned().collect();
    for global in &defined {
        global.declaration.take();
    }
    undefine(&defined)?;
    context.namespace.borrow_mut().expander.forget_modules();
    context.prepare(source)
}

/// A name that hid a built-in means the built-in again.
fn undefine(globals: &[Rc<Global>]) -> Fallible<()> {
    current().change_namespace(|namespace| {
        for global in globals {
            let hidden = match &global.origin {
                Origin::Program { shadows: Some(hidden) } => namespace.cell(hidden)?.get(),
                _ => None,
            };
            let cell = namespace.cell(global)?;
            namespace.has_stale_code |= cell.invalidate();
            cell.value.replace(hidden);
            cell.is_defined.set(false);
        }
        Ok(())
    })
}
