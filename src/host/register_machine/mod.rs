//! The back end for hot functions: a compiler, and a small register machine that Steel calls as a native.
//!
//! What compiled code calls is compiled too. The machine works on Steel's values, calls the same natives, and leaves to
//! Steel what only it can do: continuations, handlers and `eval`. So a program cannot tell, other than by the clock.

#![allow(unsafe_op_in_unsafe_fn, reason = "every line of the unsafe functions relies on the invariant in `unchecked`")]

mod code;
mod dispatch;
mod fiber;
mod layout;
mod liveness;
mod operations;
mod slow_paths;
mod step;
mod translate;
mod unchecked;
mod waiting;

use std::cell::RefCell;
use std::mem;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use liveness::Liveness;
pub use slow_paths::Yield;
pub use waiting::Waiting;

use super::ir::Group;
use super::namespace::Namespace;
use super::profile::Profile;
use super::value::{Closure, Code, MaybeSite};
use super::{Fallible, Value};
use code::EntryPoint;
use dispatch::Run;
use fiber::{Fiber, Generation};
use unchecked::{Cursor, Register, Window};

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
    spare_fiber: Fiber,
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
    pub waiting: Option<Waiting>,
    pub last_library_call: MaybeSite,
}

#[inline(always)]
fn key(code: &Rc<dyn Code>, index: usize) -> FunctionKey {
    (Rc::as_ptr(code).addr(), index)
}

/// Allocations are 16 bytes apart at the least.
#[inline(always)]
fn recent_index((address, index): FunctionKey) -> usize {
    (address / 16 + index) % RECENT_FUNCTIONS
}

impl RegisterMachine {
    pub fn new(namespace: Rc<RefCell<Namespace>>, profile: Rc<Profile>) -> RegisterMachine {
        let (generation, functions, spare_fiber) = Default::default();
        let recent = [None; RECENT_FUNCTIONS];
        RegisterMachine { namespace, profile, generation, functions, recent, dead_functions: 0, spare_fiber }
    }

    /// Has all functions compiled afresh. Calls that are under way finish in their deoptimised code.
    pub fn discard_code(&mut self) {
        self.generation = Rc::new(Generation { number: self.generation.number + 1, ..Generation::default() });
        self.functions.clear();
        self.recent.fill(None);
        self.dead_functions = 0;
    }

    /// To be called as new code arrives, so that a long session or a loop of `eval` does not grow.
    pub fn tidy(&mut self) {
        if self.dead_functions > DEAD_FUNCTION_LIMIT {
            self.discard_code();
        }
    }

    pub fn has_compiled(&self, closure: &Closure) -> bool {
        self.functions.contains_key(&key(&closure.environment.code, closure.index))
    }

    #[inline(always)]
    fn recently_compiled(&self, closure: &Closure) -> Option<CompiledFunction> {
        let key = key(&closure.environment.code, closure.index);
        self.recent[recent_index(key)].filter(|function| function.key == key)
    }

    /// Compiles the function if need be.
    fn entry_point(&mut self, code: &Rc<dyn Code>, index: usize) -> EntryPoint {
        let key = key(code, index);
        let function = self.functions.get(&key).copied().unwrap_or_else(|| self.compile(Group::of(code), key));
        self.recent[recent_index(key)] = Some(function);
        function.entry
    }

    fn compile(&mut self, group: Rc<Group>, key: FunctionKey) -> CompiledFunction {
        let prototype = group.members[key.1].clone();
        if prototype.is_user_code && prototype.owner.is_none() {
            self.dead_functions += 1;
        }
        let (instructions, frame_size) =
            translate::translate(&group, key.1, &self.namespace.borrow(), self.profile.is_on());
        let entry = EntryPoint { start: Cursor::start_of(&instructions), frame_size };
        self.generation.code.borrow_mut().push((group, instructions));
        self.generation.largest_frame.update(|largest| largest.max(frame_size));
        let parameter_count = if prototype.has_rest { None } else { Some(prototype.parameters.len() as u32) };
        let function = CompiledFunction { key, entry, parameter_count, is_user_code: prototype.is_user_code };
        self.functions.insert(key, function);
        function
    }

    /// Calls a closure of this interpreter's with arguments that it accepts.
    pub fn start(&mut self, function: Value, mut arguments: Vec<Value>) -> RunResult {
        let closure = function.as_closure().expect("only closures are compiled");
        let entry = self.entry_point(&closure.environment.code, closure.index);
        if closure.prototype().has_rest {
            let rest = Value::list(arguments.drain(closure.prototype().parameters.len() - 1..));
            arguments.push(rest);
        }
        let mut fiber = mem::take(&mut self.spare_fiber);
        fiber.generations.push(self.generation.clone());
        let window = fiber.registers.window(0);
        let window = fiber.registers.reserve(window, entry.frame_size);
        // SAFETY: the frame has room for the parameters and the closure, and the fiber holds them and the code.
        unsafe {
            for (index, value) in arguments.into_iter().chain([function]).enumerate() {
                window.set(Register::FIRST.plus(index), fiber.root(value));
            }
            self.proceed(fiber, entry.start, window)
        }
    }

    /// Carries on with calls whose call of Steel gave this result.
    pub fn resume(&mut self, waiting: Waiting, result: Value) -> RunResult {
        let mut fiber = waiting.into_fiber();
        let mut suspension = fiber.suspension.take().filter(|at| at.is_calling).expect("the fiber waits for a result");
        let window = fiber.registers.window(suspension.base);
        // SAFETY: the fiber holds the code and the frame of that call, and now its result. A call's target is the same
        // call in the deoptimised code.
        unsafe {
            if !fiber.generations.last().is_some_and(|latest| Rc::ptr_eq(latest, &self.generation)) {
                let mut places = FxHashSet::default();
                for call in fiber.returns.iter_mut().chain([&mut suspension.at]) {
                    *call = call.offset(call.get().target);
                    places.insert(*call);
                }
                fiber.generations.retain(|generation| places.iter().any(|place| generation.holds(*place)));
                fiber.generations.push(self.generation.clone());
            }
            window.set(suspension.at.get().dest, fiber.root(result));
            self.proceed(fiber, suspension.at.next(), window)
        }
    }

    /// # Safety
    /// As for [`Run::until_exit`].
    unsafe fn proceed(&mut self, fiber: Fiber, next: Cursor, window: Window) -> RunResult {
        let mut run = Run {
            generation: self.generation.number,
            machine: self,
            fiber,
            failure: None,
            steps: 0,
            sweep_at: 0,
            exit: None,
        };
        let exit = run.until_exit(next, window);
        let mut fiber = run.fiber;
        let last_library_call = fiber.last_library_call.take().and_then(|call| call.get().info().site.clone());
        if fiber.suspension.is_some() {
            return RunResult { exit, waiting: Some(Waiting::new(fiber)), last_library_call };
        }
        fiber.clear();
        if fiber.registers.len() <= SPARE_REGISTERS {
            self.spare_fiber = fiber;
        }
        RunResult { exit, waiting: None, last_library_call }
    }
}
