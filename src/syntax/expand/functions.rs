//! `lambda`, the `let` family, and calls with keywords.

use std::rc::Rc;

use super::scope::Binding;
use super::template::{built_in, form};
use super::{Expander, Form, Role, Scope};
use crate::syntax::{Arity, Datum, Expr, Identifier, Lambda, Result, Span};

impl Expander {
    pub(super) fn lambda(&mut self, form: &Form) -> Result<Expr> {
        let [formals, body @ ..] = form.operands else { return Err(form.malformed()) };
        let (parameters, rest) = formals.split_tail();
        if let Some(keyword) = parameters.iter().find(|parameter| parameter.as_keyword().is_some()) {
            let message = "keyword parameters are not supported; use an optional one, [name default]";
            // The body never runs, but a survey should see what it uses.
            let named = parameters.iter().chain(rest).filter(|parameter| parameter.as_keyword().is_none());
            let names: Vec<_> =
                named.map(|parameter| parameter.children().first().unwrap_or(parameter).clone()).collect();
            let (refusal, arguments) = (Datum::refusal(message, &keyword.span), self.temporary(form.span));
            let refusing = form!(form.span, ("lambda" arguments refusal ("lambda" ([names]) [body])));
            return self.expression(&refusing, form.scope);
        }
        let least = parameters.iter().take_while(|parameter| parameter.as_list().is_none()).count();
        let arity = Arity { least, most: rest.is_none().then_some(parameters.len()) };
        let (required, optional) = parameters.split_at(least);
        let lambda = if optional.is_empty() {
            self.function(required, rest, body, form)?
        } else {
            let more = self.temporary(form.span);
            let body = unpack_optional(&more, optional, rest, form)?;
            Lambda { arity, ..self.function(required, Some(&more), &[body], form)? }
        };
        Ok(Expr::Lambda(Rc::new(lambda)))
    }

    fn function(&mut self, names: &[Datum], rest: Option<&Datum>, body: &[Datum], form: &Form) -> Result<Lambda> {
        let scope = form.scope.nested();
        let parameters = names.iter().map(|name| self.bind_variable(name, &scope)).collect::<Result<Vec<_>>>()?;
        for parameter in &parameters {
            parameter.is_producer.set(self.passes_producers && !form.span.is_library());
        }
        let rest = rest.map(|name| self.bind_variable(name, &scope)).transpose()?;
        let arity = if rest.is_some() { Arity::at_least(names.len()) } else { Arity::exactly(names.len()) };
        Ok(Lambda { parameters, rest, arity, body: self.body(body, form.span, &scope)? })
    }

    pub(super) fn let_(&mut self, form: &Form) -> Result<Expr> {
        let (name, bindings, body) = match form.operands {
            [name, bindings, body @ ..] if name.as_identifier().is_some() => (Some(name), bindings, body),
            [bindings, body @ ..] => (None, bindings, body),
            [] => return Err(form.malformed()),
        };
        let bind = |(name, value): (&Datum, &Datum)| Ok((name.clone(), self.bound_value(name, value, form.scope)?));
        let (names, values): (Vec<_>, Vec<_>) = form.pairs(bindings)?.into_iter().map(bind).collect::<Result<_>>()?;
        let scope = form.scope.nested();
        let itself = name.map(|name| self.bind_variable(name, &scope)).transpose()?;
        let lambda = self.function(&names, None, body, &Form { scope: &scope, ..*form })?;
        let Some(itself) = itself else {
            return Ok(Expr::Let(lambda.parameters.into_iter().zip(values).collect(), Box::new(lambda.body)));
        };
        let operator = Box::new(Expr::Local(itself.clone(), form.span.clone()));
        let start = Expr::Call { operator, operands: values, span: form.span.clone() };
        let function = Expr::Lambda(Rc::new(lambda));
        itself.is_producer.set(self.is_producer(&function));
        Ok(Expr::Letrec(vec![(itself, function)], Box::new(start)))
    }

    pub(super) fn let_star(&mut self, form: &Form) -> Result<Expr> {
        let [bindings, body @ ..] = form.operands else { return Err(form.malformed()) };
        let mut scope = form.scope.clone();
        let mut bound = Vec::new();
        for (name, value) in form.pairs(bindings)? {
            let value = self.bound_value(name, value, &scope)?;
            scope = scope.nested();
            let variable = self.bind_variable(name, &scope)?;
            variable.is_producer.set(self.is_producer(&value));
            bound.push((variable, value));
        }
        let body = self.body(body, form.span, &scope)?;
        Ok(Expr::Let(bound, Box::new(body)))
    }

    pub(super) fn letrec(&mut self, form: &Form) -> Result<Expr> {
        let [bindings, body @ ..] = form.operands else { return Err(form.malformed()) };
        let pairs = form.pairs(bindings)?;
        let scope = form.scope.nested();
        let variables = pairs.iter().map(|(name, _)| self.bind_variable(name, &scope)).collect::<Result<Vec<_>>>()?;
        let mut bound = Vec::new();
        for (variable, (_, value)) in variables.into_iter().zip(pairs) {
            let value = self.defined_value(&variable, value, &scope)?;
            bound.push((variable, value));
        }
        Ok(Expr::Letrec(bound, Box::new(self.body(body, form.span, &scope)?)))
    }

    /// A built-in `f` takes keywords if the library defines `f/keywords`, which gets them first, as an association list.
    pub(super) fn keyword_call(&mut self, items: &[Datum], span: &Span, scope: &Scope) -> Result<Datum> {
        let (operator, mut operands) = (&items[0], items[1..].iter());
        let binding = self.binding_of(operator, scope).filter(Binding::is_built_in);
        let variant = format!("{operator}/keywords");
        let (Some(binding), Some(_)) = (binding, self.library.own(&Identifier::new(&variant))) else {
            let refusal = Datum::refusal(&format!("keyword arguments are not supported in a call of {operator}"), span);
            let unreached: Vec<_> = items.iter().filter(|item| item.as_keyword().is_none()).cloned().collect();
            return Ok(form!(span, ("begin" refusal [unreached])));
        };
        self.record(operator, Role::Reference, &binding);
        let (mut named, mut positional) = (Vec::new(), Vec::new());
        while let Some(operand) = operands.next() {
            if operand.as_keyword().is_none() {
                positional.push(operand.clone());
                continue;
            }
            let value =
                operands.next().ok_or_else(|| operand.span.diagnostic(format!("a value must follow {operand}")))?;
            named.push(form!(span, ("cons" ("quote" operand) value)));
        }
        Ok(form!(span, ({ built_in(&variant, span) }("list"[named])[positional])))
    }
}

/// A body that binds optional parameters from the list `more`, then runs the form's own body.
fn unpack_optional(more: &Datum, optional: &[Datum], rest: Option<&Datum>, form: &Form) -> Result<Datum> {
    let at = form.span;
    let mut bindings = Vec::new();
    for parameter in optional {
        let Some([name, default]) = parameter.as_list() else {
            return Err(parameter
                .span
                .diagnostic("after an optional parameter, each must have the form [name default]"));
        };
        bindings.push(form!(at, (name ("if" ("pair?" more) ("car" more) default))));
        bindings.push(form!(at, (more ("if" ("pair?" more) ("cdr" more) more))));
    }
    bindings.extend(rest.map(|rest| form!(at, (rest more))));
    Ok(form!(at, ("let*"([bindings])[form.operands[1..]])))
}
