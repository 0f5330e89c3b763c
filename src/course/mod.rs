//! The course's functions: native primitives, and the Scheme that is written over them. Entrants never get these.

mod assignment;
mod drawing;
mod following;
mod function;
mod moves;
mod natives;
pub mod primitives;
mod recent_games;
mod reload;
pub mod samples;
mod skeleton;
mod spelling;
mod state;

pub use assignment::{Assignment, quoted};
pub use following::{Followed, follow, followed};
pub use function::Function;
#[cfg(feature = "cli")]
pub use skeleton::Initials;
pub use skeleton::{BadInitials, duty, skeleton};
pub use spelling::{PLACEHOLDER, Spelling, is_name_character};

use crate::host::{Console, Error, Extension, Interpreter, Value};
use crate::syntax::Files;

static COURSE: Extension = Extension {
    natives: &[natives::NATIVES, following::NATIVES],
    redefining: reload::NATIVES,
    library: &[
        include_str!("../../scheme/course/copies.scm"),
        include_str!("../../scheme/course/reload.scm"),
        include_str!("../../scheme/course/advice.scm"),
        include_str!("../../scheme/course/help.scm"),
        include_str!("../../scheme/console/board.scm"),
        include_str!("../../scheme/console/computer.scm"),
        include_str!("../../scheme/console/game.scm"),
    ],
};

/// An interpreter with the primitives and the prelude.
pub fn interpreter(
    console: Box<dyn Console>,
    files: Files,
    assignment: Assignment,
    seed: u64,
) -> Result<Interpreter, Error> {
    let mut interpreter = Interpreter::new(console, files, Some(&COURSE));
    interpreter.reseed(seed);
    follow(&interpreter, assignment.spelling.clone(), || true);
    interpreter.set_extension_state(Box::new(state::State::new(assignment)));
    interpreter.call_built_in("install-player", &[Value::symbol(PLACEHOLDER)])?;
    Ok(interpreter)
}

/// The file that `(check-program)` has named since this was last asked.
pub fn take_check_request(interpreter: &Interpreter) -> Option<std::path::PathBuf> {
    interpreter.extension_state::<state::State>()?.file_to_check.take()
}
