//! What `(reload)` needs of the running interpreter.

use super::lower::cell_of;
use super::{Fallible, context};
use crate::syntax::Origin;

/// The path of the last file that was loaded from outside any file. Whatever it requires will be read again.
pub fn file_to_reload() -> Option<String> {
    let context = context::current();
    context.expander.borrow_mut().forget_modules();
    context.last_file.borrow().as_ref().map(|path| path.display().to_string())
}

/// Undefines what has been deleted from its file. A name that hid a built-in means the built-in again.
pub fn forget_deleted() -> Fallible<()> {
    let context = context::current();
    let (globals, expander) = (&mut context.globals.borrow_mut(), &mut context.expander.borrow_mut());
    for global in expander.undeclare_deleted() {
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
