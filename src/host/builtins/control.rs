//! Equality, functions, multiple values, `eval`, and what lowered code calls.

use std::cell::RefCell;

use steel::SteelVal;
use steel::gc::Gc;

use crate::host::context::{current, read_source};
use crate::host::value::{Closure, List, Procedure, Symbol};
use crate::host::{Exception, Fallible, Native, Object, Value, natives};
use crate::syntax::{Arity, Datum, Span};

pub const REDEFINING: &[Native] = natives! {
    "%lower"(code: &Value, top_level: usize) => {
        let form = code.to_datum(&current().blamed_span())?;
        in_top_level(top_level, || current().lower(&form))?
    };
    "%start-profile"() => current().start_profile()?;
    "%stop-profile"() => current().stop_profile().map_or(String::new(), |measurement| measurement.to_string());
    "%read-file"(name: &Value, top_level: usize) => {
        let source = read_source(&name.get::<String>().map_err(|exception| exception.by("load"))?)?;
        if current().blamed_span().source().path().is_none() {
            current().last_file.replace(source.path().map(Into::into));
        }
        let program = in_top_level(top_level, || current().prepare(&source))?;
        let mut forms = program.forms_with_tests_last();
        // A module has no value.
        if program.is_module {
            forms.push(Datum::list([Datum::built_in("void")], &Span::nowhere()));
        }
        Value::list(forms.into_iter().map(Object::Form))
    };
};

pub const NATIVES: &[Native] = natives! {
    "eq?"(a: &Value, b: &Value) => a.is_eq(b);
    "eqv?"(a: &Value, b: &Value) => a.is_eqv(b);
    "equal?"(a: &Value, b: &Value) => a.is_eqv(b) || a.is_equal(b)?;
    "not" | "false?"(value: &Value) => !value.is_true();
    "boolean?"(value: &Value) => value.is::<bool>();
    "boolean=?"(a: bool, b: bool) => a == b;
    "void"(_ignored: &[Value]) => ();
    "void?"(value: &Value) => value.is_void();
    "procedure?"(value: &Value) => value.is::<&Procedure>();
    "procedure-arity-includes?"(function: &Procedure, count: usize) => function.arity_mask() >> count.min(63) & 1 == 1;
    "procedure-arity-mask"(function: &Procedure) => function.arity_mask();
    "values"(values: &[Value]) => if let [only] = values { only.clone() } else { Object::Values(values.to_vec()).into() };

    "%with-arity"(mask: i64, function: &Value) => {
        function.get::<&Closure>()?.set_arity_mask(mask);
        function
    };
    "%new-top-level"() => current().namespace.borrow_mut().expander.new_top_level();
    "%single"(values: &Value) => match values.as_object() {
        Some(Object::Values(given)) => return Err(wrong_count(1, given.len())),
        _ => values,
    };
    "%values->list"(values: &Value, count: Option<usize>) => match (values.results(), count) {
        (given, Some(count)) if given.len() != count => return Err(wrong_count(count, given.len())),
        (given, _) => Value::list(given),
    };
    "%defined"(value: &Value, name: Symbol) => match value.as_object() {
        Some(Object::Undefined) => return Err(current().namespace.borrow().undefined(name.0, &None, false)),
        _ => value,
    };
    "%variable"(value: Value) => Value::from_steel(SteelVal::Boxed(Gc::new_mut(value.into_steel())));
    "%fetch"(variable: &Value) => Value::from_steel(content_of(variable).borrow().clone());
    "%store!"(variable: &Value, value: Value) => {
        variable.note_assignment(&value);
        content_of(variable).replace(value.into_steel());
    };
    "%check-function"(name: &Value, function: &Value, count: usize) => {
        function.get::<&Procedure>().map_err(|exception| exception.by(name))?;
        function.check_callable(count, None).map(|_| true)?
    };
    "%spread"(arguments: &Value) => spread(arguments).map_err(|exception| exception.by("apply"))?;
};

/// A form for `eval`, from [`crate::syntax::Expander::instantiate`].
pub fn instantiate(text: &'static str, own_name: &dyn Fn(&str) -> Option<String>) -> Fallible {
    let context = current();
    let forms = context.namespace.borrow_mut().expander.instantiate(text, own_name)?;
    context.announce(&forms, Vec::new())?;
    let all: Vec<_> = [Datum::built_in("begin")].into_iter().chain(forms).collect();
    Ok(Object::Form(Datum::list(all, &Span::nowhere())).into())
}

/// Has `work` expand forms in one of the expander's top levels, which may be another than the program's.
fn in_top_level<T>(index: usize, work: impl FnOnce() -> T) -> T {
    current().namespace.borrow_mut().expander.choose_top_level(index);
    let result = work();
    current().namespace.borrow_mut().expander.choose_top_level(0);
    result
}

fn content_of(variable: &Value) -> &RefCell<SteelVal> {
    let SteelVal::Boxed(content) = variable.as_steel() else { unreachable!("`%variable` made it") };
    content
}

fn wrong_count(wanted: usize, given: usize) -> Exception {
    Exception::refusal(format!("{wanted} wanted here, but {given} given")).by("wrong number of values")
}

/// The list of all the arguments in `(apply function argument ... list)`.
fn spread(arguments: &Value) -> Fallible {
    let List(mut leading) = arguments.get()?;
    let last = leading.pop().ok_or_else(|| Exception::arity(Arity::at_least(2), 1))?;
    last.proper_length().ok_or_else(|| Exception::expected("a list", last))?;
    Ok(Value::list_onto(leading.into_iter(), last.clone()))
}
