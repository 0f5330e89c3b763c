//! Equality, functions, multiple values, `eval`, and what lowered code calls.

use bytemuck::TransparentWrapper;
use steel::SteelVal;
use steel::gc::Gc;

use crate::host::error::Cause;
use crate::host::lower::SiteId;
use crate::host::machine::steel_list;
use crate::host::runtime::{self, LAST_CALL};
use crate::host::value::{List, Procedure};
use crate::host::{ErrorKind, Fault, Native, Object, Outcome, Value, natives};
use crate::syntax::{Arity, Datum, Span};

/// These exist before anything is declared.
pub const LINKING: &[Native] = natives! {
    "%initial"() => runtime::current().linker.borrow_mut().next_initial_value();
    "%linked"() => runtime::current().linker.borrow_mut().declarations_have_run();
};

pub const NATIVES: &[Native] = natives! {
    "eq?" | "eqv?"(a: &Value, b: &Value) => a.is_eqv(b);
    "equal?"(a: &Value, b: &Value) => a.is_eqv(b) || a.is_equal(b)?;
    "not" | "false?"(value: &Value) => !value.is_true();
    "boolean?"(value: &Value) => value.is::<bool>();
    "boolean=?"(a: bool, b: bool) => a == b;
    "void"(_ignored: &[Value]) => ();
    "void?"(value: &Value) => value.is_void();
    "procedure?"(value: &Value) => value.is::<Procedure>();
    "procedure-arity-includes?"(function: Procedure, count: usize) => runtime::signature(function.0).arity.accepts(count);
    "values"(values: &[Value]) => if let [only] = values { only.clone() } else { Object::Values(values.to_vec()).into() };

    "%values->list"(values: &Value, count: Option<usize>) => match (values.results(), count) {
        (given, Some(count)) if given.len() != count => return Err(Fault::plain(format!("expected {count} values, given {}", given.len()))),
        (given, _) => Value::list(given),
    };
    "%define"(value: &Value, number: usize) => {
        runtime::current().linker.borrow_mut().definition_has_run(number, value);
        value
    };
    "%defined"(value: &Value) => match value.as_object().as_deref() {
        Some(Object::Undefined) => return Err(Fault::new(ErrorKind::Raised, Cause::Undefined, "")),
        _ => value,
    };
    "%variable"(value: Value) => Value(SteelVal::Boxed(Gc::new_mut(value.0)));
    "%fetch"(variable: &Value) => if let SteelVal::Boxed(content) = &variable.0 { Value(content.borrow().clone()) } else { Value::void() };
    "%store!"(variable: &Value, value: Value) => if let SteelVal::Boxed(content) = &variable.0 { drop(content.replace(value.0)) };
    "%rest"(arguments: &Value) => Value::list(arguments.0.list().into_iter().flatten().map(Value::wrap_ref).collect::<Vec<_>>());
    "%at-most"(least: usize, most: usize, optional: &Value) => match least + optional.items().count() {
        given if given > most => return Err(Fault::arity(Arity { least, most: Some(most) }, given).by("the function")),
        _ => optional,
    };
    "%callee"(function: &Value, count: usize, site: Option<usize>) => {
        site.inspect(|site| LAST_CALL.set(Some(SiteId(*site))));
        check_callable(function, count, None).map(|()| function)?
    };
    "%check-function"(name: &Value, function: &Value, count: usize) => {
        function.get::<Procedure>().map_err(|fault| fault.by(name))?;
        check_callable(function, count, None).map(|()| true)?
    };
    "%spread"(function: &Value, arguments: List) => spread(function, &arguments.0).map_err(|fault| fault.by("apply"))?;

    "%compile"(code: &Value) => {
        let runtime = runtime::current();
        let form = code.to_datum(&runtime.blamed_span())?;
        runtime.compile(&form)?
    };
    "%read-file"(name: &Value) => {
        let (runtime, name) = (runtime::current(), name.get::<String>().map_err(|fault| fault.by("load"))?);
        let source = runtime.expander.borrow().files().read_for(&runtime.blamed_span(), &name)?;
        Value::list(runtime.prepare(&source)?.forms.into_iter().map(Object::Form))
    };
};

/// A form for `eval`, from [`crate::syntax::Expander::instantiate`].
pub fn instantiate(text: &'static str, placeholder: &str, prefix: &str) -> Outcome {
    let runtime = runtime::current();
    let forms = runtime.expander.borrow_mut().instantiate(text, placeholder, prefix)?;
    runtime.announce(&forms, Vec::new())?;
    let all: Vec<_> = [Datum::built_in("begin")].into_iter().chain(forms).collect();
    Ok(Object::Form(Datum::list(all, &Span::nowhere())).into())
}

/// Fails, in the user's terms, where calling `function` with `count` arguments would. `name` is what the call names it.
#[inline]
pub fn check_callable(function: &Value, count: usize, name: Option<&str>) -> Outcome<()> {
    match &function.0 {
        SteelVal::Closure(closure) if !closure.is_multi_arity() && closure.arity() == count => Ok(()),
        SteelVal::MutFunc(_) => Ok(()),
        _ => check_unusual_callable(function, count, name),
    }
}

fn check_unusual_callable(function: &Value, count: usize, name: Option<&str>) -> Outcome<()> {
    if !function.is::<Procedure>() {
        let subject = name.map_or_else(|| function.brief(), |name| format!("{name}, which is {},", function.brief()));
        let mut fault = Fault::new(ErrorKind::Raised, Cause::Contract, format!("{subject} is not a function"));
        fault
            .0
            .error
            .diagnostic
            .notes
            .push("a bracket calls what follows it; is there a pair too many, or a quote missing?".into());
        return Err(fault);
    }
    let signature = runtime::signature(function);
    if signature.arity.accepts(count) {
        return Ok(());
    }
    Err(Fault::arity(signature.arity, count).by(name.or(signature.name.as_deref()).unwrap_or("the function")))
}

/// The arguments of `(apply function argument ... list)`, as Steel takes them.
fn spread(function: &Value, arguments: &[&Value]) -> Outcome {
    let [leading @ .., last] = arguments else { return Err(Fault::arity(Arity::at_least(2), 1)) };
    let all = [leading, &last.get::<List>()?.0].concat();
    check_callable(function, all.len(), None)?;
    Ok(steel_list(all.into_iter()))
}
