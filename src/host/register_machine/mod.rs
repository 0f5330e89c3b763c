//! The back end for hot functions: a compiler, and a small register machine that Steel calls as a native.
//!
//! What compiled code calls is compiled too. The machine works on Steel's values, calls the same natives, and leaves to
//! Steel what only it can do: continuations, handlers and `eval`. So a program cannot tell, other than by the clock.

#![allow(unsafe_op_in_unsafe_fn, reason = "every line of the unsafe functions relies on the invariant in `unchecked`")]

mod code;
mod fiber;
mod layout;
mod run;
mod slow_paths;
mod translate;
mod unchecked;

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use fiber::Fiber;
pub use slow_paths::Yield;

use super::ir::Group;
use super::namespace::Namespace;
use super::profile::Profile;
use super::value::{Closure, Code, MaybeSite};
use super::{Fallible, Value};
use code::{Cursor, EntryPoint};
use fiber::Generation;
use unchecked::{Register, Window};

/// All code is discarded once more functions than this may have gone out of use.
const DEAD_FUNCTION_LIMIT: usize = 32;
const RECENT_FUNCTIONS: usize = 256;
/// A fiber with more registers is not kept for the next call.
const SPARE_REGISTERS: usize = 4_096;

pub struct RegisterMachine {
    namespace: Rc<RefCell<Namespace>>,
    profile: Rc<Profile>,
    generation: Rc<Generation>,
    /// Those of the generation.
    functions: FxHashMap<FunctionKey, CompiledFunction>,
    /// A direct-mapped cache of `functions`, which spares the call of a closure from hashing.
    recent: [Option<CompiledFunction>; RECENT_FUNCTIONS],
    /// How many functions may never run again.
    pub dead_functions: usize,
    spare_fiber: Option<Box<Fiber>>,
}

/// The address of a function's group, and its index there.
type FunctionKey = (usize, usize);

#[derive(Clone, Copy)]
struct CompiledFunction {
    key: FunctionKey,
    entry: EntryPoint,
    /// `None` if it has a rest parameter.
    parameter_count: Option<u32>,
    is_user_code: bool,
}

/// How a turn of compiled code ended.
pub struct RunResult {
    pub exit: Fallible<Yield>,
    /// The calls that wait for Steel, or that the error broke off.
    pub fiber: Option<Box<Fiber>>,
    pub last_library_call: MaybeSite,
}

#[inline(always)]
fn key(code: &Rc<dyn Code>, index: usize) -> FunctionKey {
    (Rc::as_ptr(code).addr(), index)
}

impl RegisterMachine {
    pub fn new(namespace: Rc<RefCell<Namespace>>, profile: Rc<Profile>) -> RegisterMachine {
        let (generation, functions) = Default::default();
        let recent = [None; RECENT_FUNCTIONS];
        RegisterMachine { namespace, profile, generation, functions, recent, dead_functions: 0, spare_fiber: None }
    }

    /// Has all functions compiled afresh. Calls that are under way finish in their deoptimised code.
    pub fn discard_code(&mut self) {
        self.generation = Rc::new(Generation { number: self.generation.number + 1, code: RefCell::default() });
        self.functions.clear();
        self.recent.fill(None);
        self.dead_functions = 0;
    }

    /// To be called between runs, so that a long session does not grow.
    pub fn tidy(&mut self) {
        if self.dead_functions > DEAD_FUNCTION_LIMIT {
            self.discard_code();
        }
    }

    pub fn has_compiled(&self, closure: &Closure) -> bool {
        self.functions.contains_key(&key(&closure.environment.code, closure.index))
    }

    #[inline(always)]
    fn compiled(&mut self, closure: &Closure) -> Option<&CompiledFunction> {
        let key = key(&closure.environment.code, closure.index);
        // Allocations are 16 bytes apart at the least.
        let cached = &mut self.recent[(key.0 / 16 + key.1) % RECENT_FUNCTIONS];
        if cached.as_ref().is_none_or(|function| function.key != key) {
            std::hint::cold_path();
            *cached = self.functions.get(&key).copied();
        }
        cached.as_ref()
    }

    /// Compiles the function if need be.
    #[inline(never)]
    fn entry_point(&mut self, code: &Rc<dyn Code>, index: usize) -> EntryPoint {
        let key = key(code, index);
        if let Some(function) = self.functions.get(&key) {
            return function.entry;
        }
        let group = Group::of(code);
        let prototype = group.members[index].clone();
        if prototype.is_user_code && prototype.owner.is_none() {
            self.dead_functions += 1;
        }
        let (instructions, frame_size) = translate::translate(&group, index, self.profile.is_on());
        let entry = EntryPoint { start: Cursor::start_of(&instructions), frame_size };
        self.generation.code.borrow_mut().push((group, instructions));
        let parameter_count = if prototype.has_rest { None } else { Some(prototype.parameters.len() as u32) };
        let is_user_code = prototype.is_user_code;
        self.functions.insert(key, CompiledFunction { key, entry, parameter_count, is_user_code });
        entry
    }

    /// Calls a closure of this interpreter's with arguments that it accepts.
    pub fn start(&mut self, function: &Value, mut arguments: impl Iterator<Item = Value>) -> RunResult {
        let closure = function.as_closure().expect("only closures are compiled");
        let prototype = closure.prototype();
        let entry = self.entry_point(&closure.environment.code, closure.index);
        let mut fiber = self.spare_fiber.take().unwrap_or_default();
        fiber.deoptimise_frames(&self.generation);
        let window = fiber.registers.window(0);
        let window = fiber.registers.reserve(window, entry.frame_size);
        let count = prototype.parameters.len();
        // SAFETY: the frame has room for the parameters and the closure, and the fiber holds them and the code.
        unsafe {
            for index in 0..count {
                let value = if prototype.has_rest && index + 1 == count {
                    Value::list(arguments.by_ref().collect::<Vec<_>>())
                } else {
                    arguments.next().expect("the call has been checked")
                };
                window.set(Register::FIRST.plus(index), fiber.root(value));
            }
            window.set(Register::FIRST.plus(count), fiber.root_copy(function));
            self.proceed(fiber, entry.start, window)
        }
    }

    /// Carries on with a fiber whose call of Steel gave this result.
    pub fn resume(&mut self, mut fiber: Box<Fiber>, result: Value) -> RunResult {
        fiber.deoptimise_frames(&self.generation);
        let suspension = fiber.suspension.take().filter(|at| at.is_calling).expect("the fiber waits for a result");
        let window = fiber.registers.window(suspension.base);
        // SAFETY: the fiber holds the code and the frame of that call, and now its result.
        unsafe {
            window.set(suspension.at.get().dest, fiber.root(result));
            self.proceed(fiber, suspension.at.offset(1), window)
        }
    }

    /// # Safety
    /// As for [`RegisterMachine::run`].
    unsafe fn proceed(&mut self, mut fiber: Box<Fiber>, next: Cursor, window: Window) -> RunResult {
        let exit = self.run(&mut fiber, next, window);
        let last_library_call = fiber.last_library_call.take().and_then(|call| call.get().info().site.clone());
        if fiber.suspension.is_some() {
            return RunResult { exit, fiber: Some(fiber), last_library_call };
        }
        if fiber.registers.len() <= SPARE_REGISTERS {
            fiber.clear();
            self.spare_fiber = Some(fiber);
        }
        RunResult { exit, fiber: None, last_library_call }
    }
}
