//! The register machine's loop.
//!
//! Each instruction has a handler, which ends by calling the next one's. An optimising compiler makes those calls jumps,
//! which a processor predicts far better than the one jump of a `match`. Rust does not promise that, so a chain of calls
//! returns to the loop after a bounded number.

use super::RegisterMachine;
use super::code::Instruction;
use super::fiber::Fiber;
use super::operations::{Op, kinds};
use super::slow_paths::Yield;
use super::step::{Flow, Next, Step};
use super::unchecked::{Cursor, Window};
use crate::host::{Exception, Fallible, limits};

/// The instructions between two looks at the fuel. It is a prime, so that a profile's samples keep step with no loop.
const ROUND: u32 = 509;
/// A build without optimisation has large frames, and keeps them all.
pub const CHAIN: u32 = if IS_THREADED && cfg!(debug_assertions) { 31 } else { ROUND };
/// WebAssembly has no tail calls, so there one handler runs all instructions.
pub const IS_THREADED: bool = !cfg!(target_family = "wasm");
/// What a round counts as, in calls.
const ROUND_FUEL: usize = 32;

/// One turn of compiled code.
pub struct Run<'machine> {
    pub machine: &'machine mut RegisterMachine,
    pub fiber: Fiber,
    pub generation: u64,
    /// What the running instruction's native gave, on its way to the slow path.
    pub failure: Option<Exception>,
    /// About how many instructions have run in this round.
    pub steps: i32,
    /// With more bytes in use, the next poll comes early. Garbage is then freed while it is still in the cache.
    pub sweep_at: usize,
    pub exit: Option<Fallible<Yield>>,
}

/// Runs up to so many instructions, and gives the next.
pub type Handler = unsafe fn(&mut Run, Cursor, Window, u32) -> (Cursor, Window);

pub trait Operation {
    /// # Safety
    /// The step's instruction must be of this kind, with the registers in use that it expects.
    unsafe fn execute(step: Step) -> Option<Next>;
}

#[inline(always)]
pub unsafe fn handle<Kind: Operation>(run: &mut Run, at: Cursor, window: Window, left: u32) -> (Cursor, Window) {
    match Kind::execute(Step { run, at, window }) {
        Some(next) => go_to(run, next, left),
        None => run.slow_path(at, window),
    }
}

pub unsafe fn handle_any(run: &mut Run, mut at: Cursor, mut window: Window, left: u32) -> (Cursor, Window) {
    for _ in 0..left {
        let Some(next) = at.get().op.execute(Step { run, at, window }) else { return run.slow_path(at, window) };
        (at, window) = (next.at, next.window);
        if next.flow == Flow::Pause {
            break;
        }
    }
    (at, window)
}

/// Saves the jump between two instructions, if the first goes on to the second.
unsafe fn handle_two<First: Operation, Second: Operation>(
    run: &mut Run,
    at: Cursor,
    window: Window,
    left: u32,
) -> (Cursor, Window) {
    match First::execute(Step { run, at, window }) {
        Some(next) if next.flow == Flow::Onward => handle::<Second>(run, next.at, next.window, left),
        Some(next) => go_to(run, next, left),
        None => run.slow_path(at, window),
    }
}

#[inline(always)]
unsafe fn go_to(run: &mut Run, Next { at, window, flow }: Next, left: u32) -> (Cursor, Window) {
    let left = left - 1;
    if left == 0 || flow == Flow::Pause { (at, window) } else { (at.get().handler)(run, at, window, left) }
}

/// The handler for an operation that is followed by another. Each of the first kinds is joined with each of the second.
macro_rules! joined_handler {
    ($first:expr, $second:expr, [$($first_kind:ident)*], $second_kinds:tt) => {
        match $first {
            $(Op::$first_kind { .. } => joined_handler!($first_kind, $second, $second_kinds),)*
            _ => None,
        }
    };
    ($first_kind:ident, $second:expr, [$($second_kind:ident)*]) => {
        match $second {
            $(Op::$second_kind { .. } => Some(handle_two::<kinds::$first_kind, kinds::$second_kind> as Handler),)*
            _ => None,
        }
    };
}

/// Joins the handlers of neighbours, for the commonest of the short operations.
pub fn link(code: &mut [Instruction]) {
    for index in 1..code.len() {
        let joined = joined_handler!(
            code[index - 1].op, code[index].op,
            [Move Constant Car Cdr Add AddInteger Advance VectorRef IsNull HasMore LessThanInteger],
            [Move Constant Car Cdr Cadr Add AddInteger Advance Current VectorRef Nth IsNull IsAtom HasMore Eq Equals
             EqualsInteger LessThanInteger GreaterThanInteger Jump Call Return]
        );
        code[index - 1].handler = joined.unwrap_or(code[index - 1].handler);
    }
}

impl Run<'_> {
    /// Runs until the outermost frame returns, or a call needs Steel. An error suspends the fiber where it arose.
    ///
    /// # Safety
    /// `window` must be the fiber's running frame, with the registers in use that the instruction at `at` expects.
    pub unsafe fn until_exit(&mut self, mut at: Cursor, mut window: Window) -> Fallible<Yield> {
        loop {
            if !limits::charge(0) {
                (at, window) = (at.get().handler)(self, at, window, CHAIN);
                self.steps += CHAIN as i32;
            } else if at.get().info.is_some() {
                self.poll(at, window)?;
            } else {
                // Only an instruction with debug information knows its registers and its callers.
                (at, window) = at.get().op.handler()(self, at, window, 1);
            }
            if let Some(exit) = self.exit.take() {
                return exit;
            }
            if self.steps >= ROUND as i32 {
                self.steps = 0;
                limits::charge(if limits::bytes_in_use() > self.sweep_at { limits::FULL_FUEL + 1 } else { ROUND_FUEL });
            }
        }
    }
}
