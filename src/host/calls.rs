//! The natives through which Steel's code calls functions, reaches what its text cannot spell, and hands hot functions
//! to the register machine.

use std::rc::Rc;

use steel::rvals::FromSteelVal;
use steel::{SteelErr, SteelVal};

use super::context::{Compilation, Context, current};
use super::frames::Frames;
use super::ir::{CallSite, FrameKind, GlobalUse};
use super::on_steel::{SteelCall, SteelFunction, items_of, steel_list};
use super::register_machine::{RegisterMachine, RunResult, Yield};
use super::value::{Closure, MaybeSite, Procedure, safepoint};
use super::{ErrorKind, Fallible, Native, Object, Value, limits, natives};

/// Compiling a function takes about as long as this many of its calls on Steel.
const HOT: u32 = 50;

pub const NATIVES: &[Native] = natives! {
    "%constant"(index: usize) => running_code().constants[index].clone();
    "%global"(index: usize) => {
        let GlobalUse { cell, site, is_assignment } = &running_code().reads[index];
        cell.get().ok_or_else(|| current().namespace.borrow().undefined(&cell.global.name, site, *is_assignment))?
    };
    "%set"(index: usize, value: Value) => drop(running_code().writes[index].value.replace(Some(value)));
    "%define"(index: usize, value: Value) => current().define(&running_code().writes[index], value);
    "%closure"(index: usize, captured: &[Value]) => Closure::new(running_code().groups[index].clone(), captured);
    "%captured"(index: usize) => current().frames.borrow().top().procedure.get::<&Closure>()?.environment.captured[index].clone();
    "%sibling"(index: usize, of: Option<&Value>) => {
        of.unwrap_or(&current().frames.borrow().top().procedure).get::<&Closure>()?.sibling(index)
    };
    "%piece"(index: usize) => running_code().piece(index);
    "%rest"(arguments: &Value) => Value::list(items_of(arguments).collect::<Vec<_>>());
    "%steel-list"(list: &Value) => steel_list(list.items());

    "%callee"(index: usize, function: &Value, spread: Option<&Value>) => {
        let call = &running_code().calls[index];
        let count = spread.map_or(call.count, |list| list.items().count());
        Value(current().prepare_call(function, count, call)?)
    };
    "%driver-callee"(function: &Value, count: usize, is_tail: bool) => {
        Value(current().prepare_call(function, count, &SteelCall { is_tail, ..SteelCall::default() })?)
    };
    "%return"(result: &Value) => {
        current().frames.borrow_mut().leave();
        result
    };
    "%parameters"(parameters: &[Value]) => {
        let kind = FrameKind::Definition { parameters: parameters.into(), has_rest: running_code().has_rest };
        current().frames.borrow_mut().top_mut().kind = kind;
    };

    "%run-compiled"(arguments: &Value) => current().run_compiled(|machine, frames| {
        machine.start(&frames.top().procedure, items_of(arguments).cloned())
    })?;
    "%resume"(result: Value) => {
        current().frames.borrow_mut().leave();
        let fiber = current().frames.borrow_mut().top_mut().fiber.take().expect("a fiber waits for the result");
        current().run_compiled(|machine, _| machine.resume(fiber, result))?
    };
    "%request?"(outcome: &Value) => outcome.0.list().is_some();
    "%part"(request: &Value, index: usize) => items_of(request).nth(index);

    "%text"() => Value(SteelVal::StringV((*running_code().text).into()));
    "%closures"(closures: &[Value]) => steel_list(closures);
    "%install"(closures: &Value) => Value(current().steel.install(&running_code(), closures));

    "%continuation"(continuation: &Value) => {
        Procedure::Continuation(continuation.0.clone(), Box::new(current().frames.borrow().clone()))
    };
    "%caught"(error: &Value, handler: &Procedure) => current().caught(&error.0, handler)?;
};

#[inline(always)]
fn running_code() -> Rc<SteelFunction> {
    current().frames.borrow().running_code().expect("only a function's text calls these natives").clone()
}

impl Context {
    /// Checks a call and starts its frame. Gives what Steel is to call with the arguments.
    pub fn prepare_call(&self, function: &Value, count: usize, call: &SteelCall) -> Fallible<SteelVal> {
        let CallSite { site, name } = &call.origin;
        let procedure = self.tick().and_then(|()| function.check_callable(count, name.as_deref()));
        let procedure = procedure.map_err(|error| self.namespace.borrow().refused_call(error, function, site))?;
        self.begin_call(function, procedure, call).map_err(|exception| exception.at(site))
    }

    #[inline]
    fn tick(&self) -> Fallible<()> {
        if limits::charge(1) {
            safepoint::poll()?;
            self.profile.sample(|_| self.frames.borrow().running_owner());
        }
        Ok(())
    }

    fn begin_call(&self, function: &Value, procedure: &Procedure, call: &SteelCall) -> Fallible<SteelVal> {
        let callee = match procedure {
            Procedure::Closure(closure) => return self.begin_closure_call(function, closure, call),
            Procedure::Native(native) => SteelVal::MutFunc(native.for_steel),
            Procedure::Primitive(_) => {
                self.primitive.set(Some(function.clone()));
                SteelVal::MutFunc(call_primitive)
            }
            Procedure::Steel(callee) | Procedure::Continuation(callee, _) => callee.clone(),
        };
        self.record_library_call(&call.origin.site);
        match procedure {
            Procedure::Continuation(..) => self.restore_frames(procedure),
            // If a function of Rust's fails, its caller is still to be named.
            Procedure::Native(_) | Procedure::Primitive(_) if call.is_tail => {}
            _ => self.frames.borrow_mut().enter(function.clone(), None, None, call),
        }
        Ok(callee)
    }

    /// Chooses the back end for a call.
    fn begin_closure_call(&self, function: &Value, closure: &Closure, call: &SteelCall) -> Fallible<SteelVal> {
        let group = closure.group();
        let prototype = &group.members[closure.index];
        self.namespace.borrow().check_same_interpreter(prototype)?;
        if !prototype.is_user_code {
            self.record_library_call(&call.origin.site);
        }
        let code = match self.compilation.get() {
            Compilation::All if !prototype.is_top_level => None,
            Compilation::Hot if self.register_machine.borrow().has_compiled(closure) => None,
            Compilation::Hot if !prototype.is_top_level => {
                Some(SteelFunction::of(prototype, group)).filter(|code| code.count_call() <= HOT)
            }
            _ => Some(SteelFunction::of(prototype, group)),
        };
        let callee = match &code {
            Some(code) => {
                self.profile.count(prototype);
                self.steel.entry_point(code)
            }
            None => self.steel.hot_call.clone(),
        };
        self.frames.borrow_mut().enter(function.clone(), code, Some(group), call);
        Ok(callee)
    }

    #[inline]
    fn record_library_call(&self, site: &MaybeSite) {
        if site.is_some() {
            self.last_library_call.replace(site.clone());
        }
    }

    /// Gives the result of compiled code, or else its request to the driver.
    fn run_compiled(&self, run: impl FnOnce(&mut RegisterMachine, &Frames) -> RunResult) -> Fallible {
        self.profile.set_outer_function(|| self.frames.borrow().top().callers.running_owner());
        let RunResult { exit, fiber, last_library_call } =
            run(&mut self.register_machine.borrow_mut(), &self.frames.borrow());
        self.record_library_call(&last_library_call);
        let is_awaited = fiber.is_some();
        if is_awaited {
            self.frames.borrow_mut().top_mut().fiber = fiber;
        }
        match exit? {
            Yield::Result(result) => Ok(result),
            Yield::Call(function, arguments) => {
                let call = SteelCall { is_tail: !is_awaited, ..SteelCall::default() };
                let callee = self.begin_call(&function, function.get()?, &call)?;
                Ok(steel_list(&[is_awaited.into(), Value(callee), steel_list(&arguments)]))
            }
        }
    }

    /// The exception for what Steel gave a handler. What a program may not catch goes on its way.
    fn caught(&self, error: &SteelVal, handler: &Procedure) -> Fallible<Object> {
        let exception = self.explain(&SteelErr::from_steelval(error).map_err(|_| ErrorKind::Internal)?);
        self.restore_frames(handler);
        if exception.0.error.kind == ErrorKind::Raised { Ok(Object::Exception(exception)) } else { Err(exception) }
    }

    fn restore_frames(&self, continuation: &Procedure) {
        if let Procedure::Continuation(_, frames) = continuation {
            self.frames.replace(frames.downcast_ref::<Frames>().expect("`%continuation` made it").clone());
        }
    }
}

fn call_primitive(arguments: &mut [SteelVal]) -> Result<SteelVal, SteelErr> {
    let running = current().primitive.take();
    let Some(Object::Procedure(Procedure::Primitive(primitive))) = running.as_ref().and_then(Value::as_object) else {
        unreachable!("`begin_call` has named the primitive")
    };
    Native::call_for_steel(&primitive.function, arguments)
}
