//! The natives through which Steel's code calls functions, reaches what its text cannot spell, and hands hot functions
//! to the register machine. `on_steel/driver.scm` shows how the last two groups work together.

use std::any::Any;
use std::mem;

use steel::rvals::FromSteelVal;
use steel::{SteelErr, SteelVal};

use super::context::{Compilation, Context, current, with_current};
use super::frames::{Frame, Frames};
use super::ir::{CallSite, GlobalUse};
use super::on_steel::{SteelCall, SteelFunction, items_of, steel_list};
use super::register_machine::{RegisterMachine, RunResult, Yield};
use super::value::{Closure, MaybeSite, Procedure, safepoint};
use super::{ErrorKind, Fallible, Native, Object, Value, limits, natives};

/// Compiling a function takes about as long as this many of its calls on Steel.
const HOT: u32 = 50;
/// Past this depth, one call in about as many starts a new segment of Steel's stack. They are picked at random, since
/// at a fixed depth a loop could pay for a segment at each turn.
const SEGMENT_DEPTH: u32 = 128;

pub const NATIVES: &[Native] = natives! {
    "%constant"(index: usize) => with_code(|_, code| code.constants[index].clone());
    "%global"(index: usize) => with_code(|context, code| context.read_global(&code.reads[index]))?;
    "%set"(index: usize, value: Value) => drop(with_code(|_, code| code.writes[index].value.replace(Some(value))));
    "%define"(index: usize, value: Value) => with_code(|context, code| context.define(&code.writes[index], value));
    "%closure"(index: usize, captured: &[Value]) => with_code(|_, code| Closure::new(code.groups[index].clone(), captured));
    "%captured"(index: usize) => with_own_closure(|closure| closure.environment.captured[index].clone());
    "%sibling"(index: usize, of: Option<&Closure>) => match of {
        Some(closure) => closure.sibling(index),
        None => with_own_closure(|closure| closure.sibling(index)),
    };
    "%piece"(index: usize) => with_code(|_, code| code.piece(index));
    "%rest"(arguments: &Value) => Value::list(items_of(arguments).collect::<Vec<_>>());
    "%steel-list"(list: &Value) => steel_list(list.items());

    "%callee"(index: usize, function: Option<&Value>, spread: Option<&Value>) => with_current(|context| {
        let code = context.frames.borrow().running_code().expect("only a function's text calls it").clone();
        let call = &code.calls[index];
        let count = spread.and_then(Value::proper_length).unwrap_or(call.count);
        match (function, &call.global) {
            (Some(function), _) => context.prepare_call(function, count, call),
            (None, global) => context.prepare_call(&context.read_global(global.as_ref().ok_or(ErrorKind::Internal)?)?, count, call),
        }
    }).map(Value::from_steel)?;
    "%tail-callee"(function: &Value, count: usize) => {
        Value::from_steel(current().prepare_call(function, count, &SteelCall { is_tail: true, ..SteelCall::default() })?)
    };
    "%return"(result: &Value) => {
        with_current(|context| context.frames.borrow_mut().leave());
        result
    };
    "%enter"(parameters: &[Value]) => with_current(|context| context.enter_text(parameters));

    "%text"() => with_code(|_, code| Value::from_steel(SteelVal::StringV((*code.text).into())));
    "%closures"(closures: &[Value]) => steel_list(closures);
    "%install"(closures: &Value) => with_code(|context, code| Value::from_steel(context.steel.install(code, closures)));

    "%keep-arguments"(arguments: &Value) => current().pending.borrow_mut().arguments = items_of(arguments).cloned().collect();
    "%keep-call"(callee: Value, argument: Value) => {
        *current().pending.borrow_mut() = PendingCall { callee: Some(callee.into_steel()), arguments: vec![argument] }
    };
    "%pending?"() => current().pending.borrow().callee.is_some();
    "%pending-callee"() => current().pending.borrow_mut().callee.take().map(Value::from_steel);
    "%pending-arguments"() => steel_list(&mem::take(&mut current().pending.borrow_mut().arguments));

    "%starts-segment?"() => current().frames.borrow().top().way_back.is_some();
    "%cut"(way_back: Value) => {
        current().frames.borrow_mut().top_mut().way_back = Some(way_back.into_steel());
        Value::from_steel(current().steel.empty_stack.clone())
    };
    "%way-back"() => current().frames.borrow_mut().top_mut().way_back.take().map(Value::from_steel);
    "%continuation"() => Procedure::Continuation(Box::new(current().frames.borrow().clone()));
    "%mark-handler"() => current().frames.borrow_mut().top_mut().is_handler = true;
    "%caught"(error: &Value) => Value::cons(Object::Undefined.into(), current().caught(error.as_steel())?.into());

    "%run-compiled"() => {
        let function = mem::replace(&mut current().frames.borrow_mut().top_mut().procedure, Value::NULL);
        let arguments = current().pending.take().arguments;
        current().run_compiled(|machine| machine.start(function, arguments))?
    };
    "%resume-compiled"() => current().resume_compiled()?;
};

/// A call that the driver is about to make.
#[derive(Default)]
pub struct PendingCall {
    callee: Option<SteelVal>,
    arguments: Vec<Value>,
}

#[inline(always)]
fn with_code<T>(work: impl FnOnce(&Context, &SteelFunction) -> T) -> T {
    with_current(|context| {
        work(context, context.frames.borrow().running_code().expect("only a function's text calls these natives"))
    })
}

#[inline(always)]
fn with_own_closure<T>(work: impl FnOnce(&Closure) -> T) -> T {
    with_current(|context| {
        work(context.frames.borrow().top().procedure.as_closure().expect("a text runs in a closure"))
    })
}

impl Context {
    #[inline(always)]
    fn read_global(&self, GlobalUse { cell, site, is_assignment }: &GlobalUse) -> Fallible {
        cell.get().ok_or_else(|| self.namespace.borrow().undefined(&cell.global.name, site, *is_assignment))
    }

    /// Checks a call and starts its frame. Gives what Steel is to call with the arguments.
    pub fn prepare_call(&self, function: &Value, count: usize, call: &SteelCall) -> Fallible<SteelVal> {
        let CallSite { site, name } = &call.origin;
        let procedure = self.tick().and_then(|()| function.check_callable(count, name.as_deref()));
        let procedure = procedure.map_err(|error| self.namespace.borrow().refused_call(error, function, site))?;
        let callee = self.begin_call(function, procedure, call).map_err(|exception| exception.at(site))?;
        if !call.is_tail && function.as_closure().is_some() && self.is_time_to_cut() {
            self.pending.borrow_mut().callee = Some(callee);
            return Ok(self.steel.deep_call.clone());
        }
        Ok(callee)
    }

    /// Keeps a definition's parameters for a backtrace. After a jump, says whether the text must make a proper call
    /// instead, which sees to the limits, to compiling and to a redefinition.
    #[inline(always)]
    fn enter_text(&self, parameters: &[Value]) -> bool {
        let mut frames = self.frames.borrow_mut();
        let Frame { procedure, code: Some(code), kind, has_entered, .. } = frames.top_mut() else { return false };
        if code.is_definition {
            kind.set_parameters(parameters, code.has_rest);
        }
        let (true, Some(own_call)) = (mem::replace(has_entered, true), code.own_call) else { return false };
        let is_same = |used: &GlobalUse| used.cell.value.borrow().as_ref().is_some_and(|value| value.is_eq(procedure));
        self.compilation.get() != Compilation::Off
            || self.profile.is_on()
            || !code.calls[own_call].global.as_ref().is_none_or(is_same)
            || limits::charge(1)
    }

    #[inline]
    fn tick(&self) -> Fallible<()> {
        self.limits.add_work(limits::STEEL_CALL_WORK);
        if limits::charge(1) {
            safepoint::poll()?;
            self.profile.sample(|_| self.frames.borrow().running_owner());
        }
        Ok(())
    }

    fn is_time_to_cut(&self) -> bool {
        self.frames.borrow().depth() > SEGMENT_DEPTH && {
            self.cutting_state.update(|state| state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
            self.cutting_state.get() < u32::MAX / SEGMENT_DEPTH
        }
    }

    #[inline(always)]
    fn begin_call(&self, function: &Value, procedure: &Procedure, call: &SteelCall) -> Fallible<SteelVal> {
        let callee = match procedure {
            Procedure::Closure(closure) if self.recording.borrow().is_some() => {
                return self.begin_recorded_call(function, closure, call);
            }
            Procedure::Closure(closure) => {
                return self.begin_closure_call(function, closure, call, self.compilation.get());
            }
            Procedure::Native(native) => SteelVal::MutFunc(native.for_steel),
            Procedure::Primitive(_) => {
                self.primitive.set(Some(function.clone()));
                SteelVal::MutFunc(call_primitive)
            }
            Procedure::Steel(callee) => callee.clone(),
            Procedure::Continuation(_) => self.steel.end_segment.clone(),
        };
        self.record_library_call(&call.origin.site);
        match procedure {
            Procedure::Continuation(calls) => {
                let frames: &Frames = (&**calls as &dyn Any).downcast_ref().expect("`%continuation` made it");
                self.frames.replace(frames.clone());
            }
            // If a function of Rust's fails, its caller is still to be named.
            Procedure::Native(_) | Procedure::Primitive(_) if call.is_tail => {}
            _ => self.frames.borrow_mut().enter(function.clone(), None, None, call),
        }
        Ok(callee)
    }

    /// Chooses the back end for a call.
    #[inline(always)]
    pub fn begin_closure_call(
        &self,
        function: &Value,
        closure: &Closure,
        call: &SteelCall,
        compilation: Compilation,
    ) -> Fallible<SteelVal> {
        let group = closure.group();
        let prototype = &group.members[closure.index];
        self.namespace.borrow().check_same_interpreter(prototype)?;
        if !prototype.is_user_code {
            self.record_library_call(&call.origin.site);
        }
        let code = match compilation {
            Compilation::All if !prototype.is_top_level => None,
            Compilation::Hot if self.register_machine.borrow().has_compiled(closure) => None,
            Compilation::Hot if !prototype.is_top_level => {
                Some(SteelFunction::of(group, closure.index)).filter(|code| code.count_call() <= HOT)
            }
            _ => Some(SteelFunction::of(group, closure.index)),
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

    /// The pending call is `%resume`'s own. It is left pending if the innermost frame goes first, in a call of its own.
    fn resume_compiled(&self) -> Fallible {
        let mut frames = self.frames.borrow_mut();
        let waiting = &mut frames.top_mut().compiled;
        if let Some(innermost) = waiting.as_mut().and_then(|waiting| waiting.split()) {
            frames.enter(Value::NULL, None, None, &SteelCall::default());
            frames.top_mut().compiled = Some(Box::new(innermost));
            return Ok(true.into());
        }
        let (waiting, result) = waiting.take().zip(self.pending.take().arguments.pop()).ok_or(ErrorKind::Internal)?;
        drop(frames);
        self.run_compiled(|machine| machine.resume(*waiting, result))
    }

    /// Gives the result of compiled code. If that leaves a call pending, says whether it waits for it.
    fn run_compiled(&self, run: impl FnOnce(&mut RegisterMachine) -> RunResult) -> Fallible {
        self.profile.set_outer_function(|| self.frames.borrow().top().callers.running_owner());
        let RunResult { exit, waiting, last_library_call } = run(&mut self.register_machine.borrow_mut());
        self.record_library_call(&last_library_call);
        let is_awaited = waiting.is_some();
        self.frames.borrow_mut().top_mut().compiled = waiting.map(Box::new);
        match exit? {
            Yield::Result(result) => Ok(result),
            Yield::Call(function, arguments) => {
                let call = SteelCall { is_tail: !is_awaited, ..SteelCall::default() };
                let callee = Some(self.begin_call(&function, function.get()?, &call)?);
                self.pending.replace(PendingCall { callee, arguments });
                Ok(is_awaited.into())
            }
        }
    }

    /// Leaves the frames up to the innermost handler, and gives the exception for what Steel caught. What no handler may
    /// catch goes on its way.
    fn caught(&self, error: &SteelVal) -> Fallible<Object> {
        let exception = self.exception_for(&SteelErr::from_steelval(error).map_err(|_| ErrorKind::Internal)?);
        let handler = self.frames.borrow().at_handler().filter(|_| exception.0.error.kind == ErrorKind::Raised);
        let Some(handler) = handler else { return Err(exception) };
        let exception = self.locate_caught(exception);
        self.frames.replace(handler);
        Ok(Object::Exception(exception))
    }
}

fn call_primitive(arguments: &mut [SteelVal]) -> Result<SteelVal, SteelErr> {
    let running = current().primitive.take();
    let Some(Object::Procedure(Procedure::Primitive(primitive))) = running.as_ref().and_then(Value::as_object) else {
        unreachable!("`begin_call` has named the primitive")
    };
    Native::call_for_steel(&primitive.function, arguments)
}
