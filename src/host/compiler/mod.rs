//! Compiles hot functions to the code of a small register machine, which Steel calls as a native.
//!
//! A function is hot once Steel has called it often, each turn of a loop being a call. What compiled code calls is
//! compiled too. The machine works on Steel's values, calls the same natives, and leaves to Steel what only it can do:
//! continuations, handlers and `eval`. So a program cannot tell, other than by the clock.

mod code;
mod fiber;
mod layout;
mod run;
mod slow_paths;
mod translate;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Serialize};

pub use fiber::Fiber;
pub use run::Exit;

use super::context::Context;
use super::ir::{Group, Prototype};
use super::unchecked::{Cursor, Register, Window};
use super::{Exception, Fallible, Value};
use code::{Generation, Instruction};
use fiber::Address;

/// Compiling a function takes about as long as this many of its calls on Steel.
const HOT: u32 = 50;
/// After so many functions may have gone out of use, all code is dropped, so that a long session does not grow.
const MOST_DISUSED: u32 = 32;
/// A fiber with more registers is not kept for the next call.
const SPARE_REGISTERS: usize = 4_096;

/// Which functions are compiled to run faster than on Steel alone. Nothing but their speed depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Compilation {
    /// None: everything runs on Steel
    Off,
    /// Those that are called often, and what they call
    #[default]
    Hot,
    /// Every function, at its first call
    All,
}

/// Where a function's code starts.
#[derive(Clone, Copy)]
pub struct EntryPoint {
    /// The code is alive and valid only while this is the current generation's number.
    generation: u64,
    start: Address,
    registers: usize,
}

pub struct Compiler {
    pub compilation: Cell<Compilation>,
    generation: RefCell<Rc<Generation>>,
    disused: Cell<u32>,
    spare: Cell<Option<Box<Fiber>>>,
}

fn new_generation() -> Rc<Generation> {
    static NUMBERS: AtomicU64 = AtomicU64::new(0);
    Rc::new(Generation { number: NUMBERS.fetch_add(1, Ordering::Relaxed), code: RefCell::default() })
}

impl Default for Compiler {
    fn default() -> Compiler {
        let (compilation, disused, spare) = Default::default();
        Compiler { compilation, generation: RefCell::new(new_generation()), disused, spare }
    }
}

impl Compiler {
    /// Counts a call that Steel is about to make, and says whether compiled code is to take it.
    #[inline]
    pub fn takes_call(&self, prototype: &Prototype) -> bool {
        prototype.calls.update(|calls| calls.saturating_add(1));
        match self.compilation.get() {
            _ if prototype.is_top_level => false,
            Compilation::Off => false,
            Compilation::Hot => prototype.calls.get() > HOT || prototype.entry.get().is_some(),
            Compilation::All => true,
        }
    }

    /// Has all functions compiled afresh. It is never called while compiled code runs, only while that waits for Steel.
    pub fn discard_code(&self) {
        self.generation.replace(new_generation());
        self.disused.set(0);
    }

    /// Notes that a function's code may never run again.
    pub fn note_disuse(&self) {
        self.disused.update(|count| count.saturating_add(1));
    }

    /// To be called between runs.
    pub fn tidy(&self) {
        if self.disused.get() > MOST_DISUSED {
            self.discard_code();
        }
    }

    fn generation(&self) -> Rc<Generation> {
        self.generation.borrow().clone()
    }
}

/// A function's code, which is compiled now if need be.
fn entry_point(context: &Context, group: &Rc<Group>, index: usize) -> EntryPoint {
    let (prototype, generation) = (&group.members[index], context.compiler.generation());
    if let Some(entry) = prototype.entry.get().filter(|entry| entry.generation == generation.number) {
        return entry;
    }
    if prototype.is_users && prototype.owner.is_none() {
        context.compiler.note_disuse();
    }
    let (code, registers) = translate::translate(group, index, context.profile.is_on());
    let code: Rc<[Instruction]> = code.into();
    let entry = EntryPoint { generation: generation.number, start: Cursor::start_of(&code), registers };
    generation.code.borrow_mut().push(code);
    prototype.entry.set(Some(entry));
    entry
}

/// Runs the closure of Steel's innermost frame, whose call has been checked.
pub fn start(context: &Context, mut arguments: impl Iterator<Item = Value>) -> Fallible<Exit> {
    let function = context.frames.borrow().procedure().cloned().ok_or_else(Exception::internal)?;
    let closure = function.as_closure().ok_or_else(Exception::internal)?;
    let (prototype, entry) = (closure.prototype(), entry_point(context, &closure.environment.group, closure.index));
    let mut fiber = context.compiler.spare.take().unwrap_or_default();
    fiber.catch_up_with(&context.compiler.generation());
    let window = fiber.registers.window(0);
    let window = fiber.registers.reserve(window, entry.registers);
    let count = prototype.parameters.len();
    for index in 0..count {
        let is_rest = prototype.has_rest && index + 1 == count;
        let value = if is_rest { Some(Value::list(arguments.by_ref().collect::<Vec<_>>())) } else { arguments.next() };
        window.set(Register::FIRST.plus(index), fiber.hold(value.ok_or_else(Exception::internal)?));
    }
    window.set(Register::FIRST.plus(count), fiber.hold_copy(&function));
    proceed(context, fiber, entry.start, window)
}

/// Carries on with the fiber in Steel's innermost frame, whose call of Steel gave this result.
pub fn resume(context: &Context, result: Value) -> Fallible<Exit> {
    let mut fiber = context.frames.borrow_mut().take_fiber().ok_or_else(Exception::internal)?;
    fiber.catch_up_with(&context.compiler.generation());
    let stop = fiber.stop.take().ok_or_else(Exception::internal)?;
    let window = fiber.registers.window(stop.base);
    window.set(stop.at.get().d, fiber.hold(result));
    proceed(context, fiber, stop.at.moved(1), window)
}

fn proceed(context: &Context, mut fiber: Box<Fiber>, next: Address, window: Window) -> Fallible<Exit> {
    let outcome = run::run(&mut fiber, context, next, window);
    if let Some(noted) = fiber.noted.take() {
        context.last_call.replace(noted.get().place().site.clone());
    }
    if fiber.stop.is_some() {
        context.frames.borrow_mut().put_fiber(fiber);
    } else if fiber.registers.len() <= SPARE_REGISTERS {
        fiber.clear();
        context.compiler.spare.set(Some(fiber));
    }
    outcome
}
