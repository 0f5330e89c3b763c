//! The natives through which Steel's code calls functions, and reaches what its text cannot spell.

use std::rc::Rc;

use bytemuck::TransparentWrapper;
use steel::rvals::FromSteelVal;
use steel::{SteelErr, SteelVal};

use super::steel_list;
use super::text::{Item, SteelFunction};
use crate::host::compiler::{self, Exit};
use crate::host::context::{self, Context};
use crate::host::error::ExceptionKind;
use crate::host::ir::{CallSite, GlobalCell, Site};
use crate::host::value::{Closure, Procedure};
use crate::host::{ErrorKind, Exception, Fallible, FromValue, Native, Object, Value, limits, natives};

pub const NATIVES: &[Native] = natives! {
    "%constant"(index: usize) => with_item(index, |_, item| match item {
        Item::Constant(value) => Some(Ok(value.clone())),
        _ => None,
    })?;
    "%global"(index: usize) => with_item(index, |context, item| match item {
        Item::Read(used) => Some(used.cell.get().ok_or_else(|| context.undefined_global(used))),
        _ => None,
    })?;
    "%set"(index: usize, value: Value) => drop(written_cell(index)?.value.replace(Some(value)));
    "%define"(index: usize, value: Value) => context::current().define(&*written_cell(index)?, value);
    "%closure"(index: usize, captured: &[Value]) => with_item(index, |_, item| match item {
        Item::Group(group) => Some(Ok(Closure::new(group, captured))),
        _ => None,
    })?;
    "%captured"(index: usize) => with_running(|_, closure| Some(Ok(closure.environment.captured[index].clone())))?;
    "%sibling"(index: usize, of: Option<&Value>) => {
        with_running(|_, running| Some(Ok(of.map_or(Some(running), Value::as_closure)?.sibling(index))))?
    };
    "%piece"(index: usize) => with_running(|_, closure| {
        Some(Ok(Value(closure.prototype().on_steel.get()?.closures.borrow().as_ref()?.0[index].clone())))
    })?;
    "%rest"(arguments: &Value) => Value::list(items_of(arguments).map(Value::wrap_ref).collect::<Vec<_>>());
    "%steel-list"(list: &Value) => steel_list(list.items());

    "%callee"(index: usize, function: &Value, spread: Option<&Value>) => {
        let (origin, count, is_tail) = with_item(index, |_, item| match item {
            Item::Call { origin, count, is_tail } => Some(Ok((origin.clone(), *count, *is_tail))),
            _ => None,
        })?;
        let count = spread.map_or(count, |list| list.items().count());
        Value(prepare_call(&context::current(), function, count, &origin, is_tail)?)
    };
    "%tail-callee"(receiver: &Value) => Value(prepare_call(&context::current(), receiver, 1, &CallSite::default(), true)?);
    "%inner-callee"(thunk: &Value) => Value(prepare_call(&context::current(), thunk, 0, &CallSite::default(), false)?);
    "%return"(result: &Value) => {
        context::current().frames.borrow_mut().leave();
        result
    };

    "%parameters"(parameters: &[Value]) => {
        let has_rest = with_running(|_, closure| Some(Ok(closure.prototype().has_rest)))?;
        context::current().frames.borrow_mut().record_parameters(parameters, has_rest)
    };

    "%run-compiled"(arguments: &Value) => {
        let context = context::current();
        request(&context, compiler::start(&context, items_of(arguments).cloned().map(Value))?)?
    };
    "%resume"(result: Value) => {
        let context = context::current();
        context.frames.borrow_mut().leave();
        request(&context, compiler::resume(&context, result)?)?
    };
    "%request?"(outcome: &Value) => outcome.0.list().is_some();
    "%part"(request: &Value, index: usize) => items_of(request).nth(index).cloned().map(Value);

    "%text"() => with_running(|_, closure| Some(Ok(Value(SteelVal::StringV((*closure.prototype().on_steel.get()?.text).into())))))?;
    "%closures"(closures: &[Value]) => steel_list(closures);
    "%install"(closures: &Value) => with_running(|context, closure| {
        let (function, closures) = (closure.prototype().on_steel.get()?, items_of(closures).cloned().collect());
        context.steel.texts.borrow_mut().insert(function.text.clone(), closures);
        Some(Ok(Value(entry_point(context, function))))
    })?;

    "%continuation"(continuation: &Value) => Procedure::Continuation(continuation.0.clone(), context::current().frames.borrow().clone());
    "%frames"() => Procedure::Continuation(SteelVal::Void, context::current().frames.borrow().clone());
    "%caught"(error: &Value, frames: &Procedure) => caught(&error.0, frames)?;
};

fn items_of(steel_list: &Value) -> impl Iterator<Item = &SteelVal> {
    steel_list.0.list().into_iter().flatten()
}

/// What the driver is to make of the way in which compiled code ended.
fn request(context: &Context, exit: Exit) -> Fallible {
    match exit {
        Exit::Result(result) => Ok(result),
        Exit::Call(function, arguments) => {
            let is_awaited = context.frames.borrow().has_fiber();
            let callee = begin_call(context, &function, function.get()?, &None, !is_awaited)?;
            Ok(steel_list(&[is_awaited.into(), Value(callee), steel_list(&arguments)]))
        }
    }
}

/// `work` gives `None` only if the text and its function disagree.
#[inline(always)]
fn with_running<T>(work: impl FnOnce(&Context, &Closure) -> Option<Fallible<T>>) -> Fallible<T> {
    let context = context::current();
    let frames = context.frames.borrow();
    let outcome = frames.procedure().and_then(Value::as_closure).and_then(|closure| work(&context, closure));
    outcome.unwrap_or_else(|| Err(Exception::internal()))
}

#[inline(always)]
fn with_item<T>(index: usize, work: impl FnOnce(&Context, &Item) -> Option<Fallible<T>>) -> Fallible<T> {
    with_running(|context, closure| work(context, closure.prototype().on_steel.get()?.items.get(index)?))
}

fn written_cell(index: usize) -> Fallible<Rc<GlobalCell>> {
    with_item(index, |_, item| if let Item::Write(cell) = item { Some(Ok(cell.clone())) } else { None })
}

/// Checks a call and starts its frame. Gives what Steel is to call with the arguments.
pub fn prepare_call(
    context: &Context,
    function: &Value,
    count: usize,
    origin: &CallSite,
    is_tail: bool,
) -> Fallible<SteelVal> {
    let checked = tick(context).and_then(|()| check_callable(function, count, origin.name.as_deref()));
    let procedure = checked.map_err(|exception| context.refused_call(exception, function, &origin.site))?;
    if origin.site.is_some() && !function.as_closure().is_some_and(|closure| closure.prototype().is_users) {
        context.last_call.replace(origin.site.clone());
    }
    begin_call(context, function, procedure, &origin.site, is_tail).map_err(|exception| exception.at(&origin.site))
}

#[inline]
fn tick(context: &Context) -> Fallible<()> {
    if limits::burn(1) {
        context.limits.check()?;
        context.profile.sample(|| context.frames.borrow().running_owner());
    }
    Ok(())
}

fn begin_call(
    context: &Context,
    function: &Value,
    procedure: &Procedure,
    site: &Option<Rc<Site>>,
    is_tail: bool,
) -> Fallible<SteelVal> {
    let callee = match procedure {
        Procedure::Closure(closure) => {
            let prototype = closure.prototype();
            context.check_home(prototype)?;
            if context.compiler.takes_call(prototype) {
                context.steel.hot_call.clone()
            } else {
                context.profile.count(prototype);
                entry_point(
                    context,
                    prototype.on_steel.get_or_init(|| SteelFunction::new(prototype, &closure.environment.group)),
                )
            }
        }
        Procedure::Native(native) => SteelVal::MutFunc(native.function),
        Procedure::Primitive(_) => {
            context.primitive.set(Some(function.clone()));
            SteelVal::MutFunc(call_primitive)
        }
        Procedure::Steel(function) => function.clone(),
        Procedure::Continuation(continuation, frames) => {
            context.frames.replace(frames.clone());
            return Ok(continuation.clone());
        }
    };
    // If a function of Rust's fails, its caller is still to be named.
    if !(is_tail && matches!(procedure, Procedure::Native(_) | Procedure::Primitive(_))) {
        context.frames.borrow_mut().enter(function.clone(), site, is_tail);
    }
    Ok(callee)
}

/// Steel's closure for a function, or else the one that has Steel compile it.
fn entry_point(context: &Context, function: &SteelFunction) -> SteelVal {
    let (mut closures, clearings) = (function.closures.borrow_mut(), context.steel.clearings.get());
    if closures.as_ref().is_none_or(|(_, since)| *since != clearings) {
        let Some(known) = context.steel.texts.borrow().get(&function.text).cloned() else {
            return context.steel.first_call.clone();
        };
        *closures = Some((known, clearings));
    }
    closures.as_ref().map_or(SteelVal::Void, |(closures, _)| closures[0].clone())
}

fn call_primitive(arguments: &mut [SteelVal]) -> Result<SteelVal, SteelErr> {
    let running = context::current().primitive.take();
    let result = match running.as_ref().and_then(<&Procedure>::from_value) {
        Some(Procedure::Primitive(primitive)) => (primitive.function)(Value::wrap_slice(arguments)),
        _ => Err(Exception::internal()),
    };
    result.map(Value::peel).map_err(context::throw)
}

/// Fails, in the user's terms, where calling `function` with `count` arguments would. `name` is what the call names it.
#[inline]
pub fn check_callable<'a>(function: &'a Value, count: usize, name: Option<&str>) -> Fallible<&'a Procedure> {
    match <&Procedure>::from_value(function) {
        // A native counts its own arguments.
        Some(procedure) if procedure.arity().accepts(count) || matches!(procedure, Procedure::Native(_)) => {
            Ok(procedure)
        }
        Some(procedure) => {
            Err(Exception::arity(procedure.arity(), count).by(name.or(procedure.name()).unwrap_or("the function")))
        }
        None => Err(not_a_function(function, name)),
    }
}

#[cold]
fn not_a_function(value: &Value, name: Option<&str>) -> Exception {
    let subject = name.map_or_else(|| value.brief(), |name| format!("{name}, which is {},", value.brief()));
    let mut exception =
        Exception::new(ErrorKind::Raised, ExceptionKind::Contract, format!("{subject} is not a function"));
    let note = "a bracket calls what follows it; is there a pair too many, or a quote missing?";
    exception.0.error.diagnostic.notes.push(note.into());
    exception
}

/// The user's call of a native at which Steel stopped, if that is where it did.
pub fn failed_site(context: &Context, error: &SteelErr) -> Option<Rc<Site>> {
    let span = error.span().filter(|span| span.source_id > Some(context.steel.driver_end))?;
    let frames = context.frames.borrow();
    let sites = &frames.procedure()?.as_closure()?.prototype().on_steel.get()?.sites;
    let index = sites.binary_search_by_key(&(span.start as usize), |(offset, _)| *offset).ok()?;
    Some(sites[index].1.clone())
}

/// The exception for what Steel gave a handler. What a program may not catch goes on its way.
fn caught(error: &SteelVal, handler: &Procedure) -> Fallible<Object> {
    let context = context::current();
    let exception = context.explain(&SteelErr::from_steelval(error).map_err(|_| Exception::internal())?);
    if let Procedure::Continuation(_, frames) = handler {
        context.frames.replace(frames.clone());
    }
    if exception.0.error.kind == ErrorKind::Raised { Ok(Object::Exception(exception)) } else { Err(exception) }
}
