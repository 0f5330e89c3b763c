//! `match`.
//!
//! A pattern becomes an expression that is false if the value does not fit, and otherwise
//! gives a success expression in the scope of the pattern's variables.

use super::quasiquote::split_template;
use super::template::{boolean, count, derived, form};
use super::{Expander, Form};
use crate::syntax::{Datum, Kind, Result, with_stack};

enum Step {
    Test(Datum),
    Bind(Datum, Datum),
    /// A call that gets the remaining steps as a last argument, a function of these names, and may try it many times.
    Search(Vec<Datum>, Vec<Datum>),
}

#[derive(Default)]
struct Plan {
    steps: Vec<Step>,
    variables: Vec<Datum>,
}

impl Plan {
    fn then(self, success: Datum) -> Datum {
        let at = &success.span.clone();
        self.steps.into_iter().rfold(success, |rest, step| match step {
            Step::Test(test) => form!(at, ("and" test rest)),
            Step::Bind(name, value) => form!(at, ("let" ((name value)) rest)),
            Step::Search(call, names) => form!(at, ([call] ("lambda" ([names]) rest))),
        })
    }

    fn binds(&self, name: &Datum) -> bool {
        self.variables.iter().any(|variable| variable.as_identifier() == name.as_identifier())
    }
}

impl Expander {
    pub(super) fn match_(&mut self, form: &Form) -> Result<Datum> {
        let [subject, clauses @ ..] = form.operands else { return Err(form.malformed()) };
        let (value, at) = (self.temporary(form.span), form.span);
        let mut attempts = Vec::new();
        for clause in clauses {
            let (pattern, guard, body) = match form.items(clause)? {
                [pattern, keyword, guard, body @ ..] if keyword.as_keyword() == Some("when") => {
                    (pattern, Some(guard), body)
                }
                [pattern, body @ ..] => (pattern, None, body),
                [] => return Err(form.malformed_at(&clause.span)),
            };
            let mut plan = self.plan(pattern, &value, &[])?;
            plan.steps.extend(guard.cloned().map(Step::Test));
            attempts.push(plan.then(form!(clause.span, ("lambda"()[body]))));
        }
        Ok(form!(at, ("let" ((value subject)) (("or" [attempts] ("no-matching-clause" value))))))
    }

    pub(super) fn match_define(&mut self, form: &Form) -> Result<Datum> {
        let [pattern, subject] = form.operands else { return Err(form.malformed()) };
        let names = self.plan(pattern, subject, &[])?.variables;
        Ok(form!(form.span, ("define-values" ([names]) ("match" subject (pattern ("values" [names]))))))
    }

    /// The plan for a pattern, in which the `bound` variables must equal what they already hold.
    fn plan(&mut self, pattern: &Datum, value: &Datum, bound: &[Datum]) -> Result<Plan> {
        let mut plan = Plan { steps: Vec::new(), variables: bound.to_vec() };
        self.pattern(pattern, value, &mut plan)?;
        plan.variables.drain(..bound.len());
        Ok(plan)
    }

    fn pattern(&mut self, pattern: &Datum, value: &Datum, plan: &mut Plan) -> Result<()> {
        with_stack(|| self.pattern_here(pattern, value, plan))
    }

    fn pattern_here(&mut self, pattern: &Datum, value: &Datum, plan: &mut Plan) -> Result<()> {
        let at = &pattern.span;
        let Some((head, parts)) = pattern.as_form() else {
            match &pattern.kind {
                Kind::Symbol(name) if &*name.name == "_" => {}
                Kind::Symbol(_) if !plan.binds(pattern) => {
                    plan.variables.push(pattern.clone());
                    plan.steps.push(Step::Bind(pattern.clone(), value.clone()));
                }
                Kind::List(_) | Kind::Dotted(_) => return Err(at.says("match: this pattern is not supported")),
                _ => plan.steps.push(Step::Test(form!(at, ("equal?" pattern value)))),
            }
            return Ok(());
        };
        let nothing = form!(at, ("quote"()));
        match (head, parts) {
            ("quote", [_]) => plan.steps.push(Step::Test(form!(at, ("equal?" pattern value)))),
            ("==", [expected]) => plan.steps.push(Step::Test(form!(at, ("equal?" expected value)))),
            ("quasiquote", [template]) => self.pattern(&unquoted(template), value, plan)?,
            ("list", items) => self.items(items, &nothing, value.clone(), plan)?,
            ("cons" | "list*" | "list-rest", [items @ .., tail]) => self.items(items, tail, value.clone(), plan)?,
            ("vector", items) => {
                plan.steps.push(Step::Test(form!(at, ("vector?" value))));
                self.items(items, &nothing, form!(at, ("vector->list" value)), plan)?;
            }
            ("and", all) => all.iter().try_for_each(|part| self.pattern(part, value, plan))?,
            ("?", [predicate, all @ ..]) => {
                plan.steps.push(Step::Test(form!(at, (predicate value))));
                all.iter().try_for_each(|part| self.pattern(part, value, plan))?;
            }
            ("app", [function, result]) => self.items(&[], result, form!(at, (function value)), plan)?,
            ("not", [excluded]) => {
                let fits = self.plan(excluded, value, &plan.variables)?.then(boolean(true, at));
                plan.steps.push(Step::Test(form!(at, ("not" fits))));
            }
            ("or", alternatives @ [_, ..]) => self.alternatives(alternatives, value, plan)?,
            (
                "list-no-order" | "hash-table" | "regexp" | "pregexp" | "box" | "struct" | "struct*" | "var" | "mcons",
                _,
            ) => {
                return Err(at.says(format!("match: the pattern {head} is not supported")));
            }
            (_, fields) => {
                let descriptor = derived(&pattern.children()[0], "struct:{}");
                plan.steps.push(Step::Test(form!(at, ("%struct?" descriptor value))));
                self.items(fields, &nothing, form!(at, ("%struct-fields" descriptor value)), plan)?;
            }
        }
        Ok(())
    }

    /// Matches the front of a list against `items` and what is left against `tail`.
    fn items(&mut self, mut items: &[Datum], tail: &Datum, list: Datum, plan: &mut Plan) -> Result<()> {
        let at = &tail.span;
        let mut rest = self.temporary(at);
        plan.steps.push(Step::Bind(rest.clone(), list));
        while let [item, later @ ..] = items {
            let (element, next) = (self.temporary(at), self.temporary(at));
            if let Some(least) = later.first().and_then(least_repetitions) {
                let inner = self.plan(item, &element, &[])?;
                let names = inner.variables.clone();
                let fit = form!(at, ("lambda" (element) {inner.then(form!(at, ("list" [names])))}));
                let call = form!(at, ("match-repetition" fit {count(least, at)} {count(names.len(), at)} rest));
                plan.steps.push(Step::Search(call.children().to_vec(), [&[next.clone()][..], &names].concat()));
                plan.variables.extend(names);
                items = &later[1..];
            } else {
                plan.steps.push(Step::Test(form!(at, ("pair?" rest))));
                plan.steps.push(Step::Bind(element.clone(), form!(at, ("car" rest))));
                plan.steps.push(Step::Bind(next.clone(), form!(at, ("cdr" rest))));
                self.pattern(item, &element, plan)?;
                items = later;
            }
            rest = next;
        }
        self.pattern(tail, &rest, plan)
    }

    fn alternatives(&mut self, alternatives: &[Datum], value: &Datum, plan: &mut Plan) -> Result<()> {
        let at = &value.span;
        let plans = alternatives
            .iter()
            .map(|pattern| self.plan(pattern, value, &plan.variables))
            .collect::<Result<Vec<_>>>()?;
        let (names, proceed) = (plans[0].variables.clone(), self.temporary(at));
        if !plans.iter().all(|other| other.variables.len() == names.len() && names.iter().all(|name| other.binds(name)))
        {
            return Err(alternatives[0].span.says("match: every pattern of an `or` must bind the same names"));
        }
        let attempts: Vec<_> = plans.into_iter().map(|other| other.then(form!(at, (proceed[names])))).collect();
        plan.steps.push(Step::Search(vec![form!(at, ("lambda"(proceed)("or"[attempts])))], names.clone()));
        plan.variables.extend(names);
        Ok(())
    }
}

/// 0 for `...`, and k for `..k`.
fn least_repetitions(datum: &Datum) -> Option<usize> {
    match datum.as_name()? {
        "..." | "___" => Some(0),
        other => other.strip_prefix("..")?.parse().ok(),
    }
}

/// The ordinary pattern that a quasiquoted one stands for.
fn unquoted(template: &Datum) -> Datum {
    let at = &template.span;
    let each = |items: &[Datum]| with_stack(|| items.iter().map(unquoted).collect::<Vec<_>>());
    match (template.as_form(), &template.kind) {
        (Some(("unquote", [pattern])), _) => pattern.clone(),
        (Some(("unquote-splicing", _)), _) => form!(at, (template)),
        (_, Kind::Vector(items)) => form!(at, ("vector"[each(items)])),
        _ if least_repetitions(template).is_some() => template.clone(),
        _ if template.children().is_empty() => form!(at, ("quote" template)),
        _ => {
            let (items, tail) = split_template(template);
            form!(at, ("list*" [each(items)] {unquoted(&tail)}))
        }
    }
}
