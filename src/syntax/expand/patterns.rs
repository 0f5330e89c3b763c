//! `match`.
//!
//! A pattern becomes an expression that is false if the value does not fit, and otherwise gives a success expression.
//! Parts of the value are held in temporaries, and get the pattern's names only when all of it fits. So an expression
//! inside a pattern, as in `(== x)`, sees none of those names.

use super::quasiquote::split_template;
use super::template::{boolean, count, derived, form};
use super::{Expander, Form, Scope};
use crate::syntax::{Datum, Kind, Result, with_stack};

enum MatchStep {
    Test(Datum),
    Bind(Datum, Datum),
    /// A call that gets the remaining steps as a last argument, a function of these names, and may try it many times.
    Search(Vec<Datum>, Vec<Datum>),
}

struct MatchPlan {
    steps: Vec<MatchStep>,
    /// The pattern's variables.
    names: Vec<Datum>,
    /// For each of those, an expression for its value.
    parts: Vec<Datum>,
    scope: Scope,
}

impl MatchPlan {
    fn new(scope: &Scope) -> MatchPlan {
        MatchPlan { steps: Vec::new(), names: Vec::new(), parts: Vec::new(), scope: scope.clone() }
    }

    /// A plan for a part that is tried separately, but knows the variables so far.
    fn branch(&self) -> MatchPlan {
        MatchPlan { names: self.names.clone(), parts: self.parts.clone(), ..MatchPlan::new(&self.scope) }
    }

    fn then(self, success: Datum) -> Datum {
        let failure = boolean(false, &success.span);
        self.then_or_else(success, &failure)
    }

    fn then_or_else(self, success: Datum, failure: &Datum) -> Datum {
        let at = &success.span.clone();
        self.steps.into_iter().rfold(success, |rest, step| match step {
            MatchStep::Test(test) => form!(at, ("if" test rest failure)),
            MatchStep::Bind(name, value) => form!(at, ("let" ((name value)) rest)),
            MatchStep::Search(call, names) => form!(at, ([call] ("lambda" ([names]) rest))),
        })
    }

    fn test(&mut self, test: Datum) {
        self.steps.push(MatchStep::Test(test));
    }

    fn bind(&mut self, temporary: &Datum, value: Datum) {
        self.steps.push(MatchStep::Bind(temporary.clone(), value));
    }

    fn part_of(&self, name: &Datum) -> Option<Datum> {
        let index = self.names.iter().position(|known| known.as_identifier() == name.as_identifier())?;
        Some(self.parts[index].clone())
    }

    /// A name that occurs twice must stand for equal values.
    fn variable(&mut self, name: &Datum, value: &Datum) {
        if let Some(earlier) = self.part_of(name) {
            self.test(form!(name.span, ("equal?" earlier value)));
        } else {
            self.names.push(name.clone());
            self.parts.push(value.clone());
        }
    }
}

impl Expander {
    pub(super) fn match_(&mut self, form: &Form) -> Result<Datum> {
        let [subject, clauses @ ..] = form.operands else { return Err(form.malformed()) };
        let (value, at) = (self.temporary(form.span), form.span);
        let names: Vec<_> = (0..=clauses.len()).map(|_| self.temporary(at)).collect();
        let mut attempts = Vec::new();
        for (clause, [name, next]) in clauses.iter().zip(names.array_windows()) {
            attempts
                .push(form!(at, (name ("lambda" () {self.match_clause(clause, &value, &form!(at, (next)), form)?}))));
        }
        attempts.push(form!(at, ({names[clauses.len()]} ("lambda" () ("no-matching-clause" value)))));
        Ok(form!(at, ("let" ((value subject)) ("letrec" ([attempts]) ({names[0]})))))
    }

    /// An expression that gives the clause's result if it applies, and otherwise goes on with `next`.
    fn match_clause(&mut self, clause: &Datum, value: &Datum, next: &Datum, form: &Form) -> Result<Datum> {
        let at = &clause.span;
        let [pattern, body @ ..] = form.items(clause)? else { return Err(form.malformed_at(at)) };
        let mut plan = MatchPlan::new(form.scope);
        self.pattern(pattern, value, &mut plan)?;
        let bindings: Vec<_> = plan.names.iter().zip(&plan.parts).map(|(name, part)| form!(at, (name part))).collect();
        let (guard, body) = match body {
            [keyword, guard, body @ ..] if keyword.as_keyword() == Some("when") => (guard.clone(), body),
            _ => (boolean(true, at), body),
        };
        // A search may try what follows it many times, so there the body is first made a function.
        let function = match body {
            [arrow, body @ ..] if let Some(("=>", [give_up])) = arrow.as_form() => {
                form!(at, ("try-clause"("lambda"(give_up)[body])))
            }
            _ if plan.steps.iter().any(|step| matches!(step, MatchStep::Search(..))) => form!(at, ("lambda"()[body])),
            _ => {
                return Ok(plan.then_or_else(form!(at, ("let" ([bindings]) ("if" guard ("let" () [body]) next))), next));
            }
        };
        let (found, search) = (self.temporary(at), plan.then(form!(at, ("let" ([bindings]) ("and" guard function)))));
        Ok(form!(at, ("let" ((found search)) ("if" found (found) next))))
    }

    pub(super) fn match_define(&mut self, form: &Form) -> Result<Datum> {
        let [pattern, subject] = form.operands else { return Err(form.malformed()) };
        let mut plan = MatchPlan::new(form.scope);
        self.pattern(pattern, subject, &mut plan)?;
        Ok(form!(form.span, ("define-values" ([plan.names]) ("match" subject (pattern ("values" [plan.names]))))))
    }

    fn pattern(&mut self, pattern: &Datum, value: &Datum, plan: &mut MatchPlan) -> Result<()> {
        let (at, language) = (&pattern.span, pattern.span.source().language());
        with_stack(|| {
            match (&pattern.kind, pattern.as_name()) {
                (_, Some("_")) => {}
                (_, Some("true" | "false" | "empty")) if language.is_teaching() => {
                    plan.test(form!(at, ("equal?" pattern value)))
                }
                _ if least_repetitions(pattern).is_some() => {
                    return Err(at.diagnostic("match: a pattern must come first"));
                }
                (Kind::Symbol(_), _) => plan.variable(pattern, value),
                _ if pattern.is_refusal() => plan.test(pattern.clone()),
                (Kind::List(_) | Kind::Dotted(_), _) => self.compound(pattern, value, plan)?,
                (Kind::Vector(items), _) if language.is_old() => {
                    self.pattern(&form!(at, ("vector"[items])), value, plan)?
                }
                _ => plan.test(form!(at, ("equal?" pattern value))),
            }
            Ok(())
        })
    }

    fn compound(&mut self, pattern: &Datum, value: &Datum, plan: &mut MatchPlan) -> Result<()> {
        let (at, (head, parts)) = (&pattern.span, pattern.as_form().unwrap_or_default());
        let nothing = form!(at, ("quote"()));
        if matches!(head, "list" | "cons" | "list*" | "list-rest" | "vector" | "app" | "==") {
            self.note_ambiguity(pattern);
        }
        match (head, parts) {
            ("quote", [_]) => plan.test(form!(at, ("equal?" pattern value))),
            ("==", [expected]) => plan.test(form!(at, ("equal?" expected value))),
            ("==", [expected, same]) => plan.test(form!(at, (same expected value))),
            ("quasiquote", [template]) => self.pattern(&unquoted(template), value, plan)?,
            ("list", items) => self.items(items, &nothing, value.clone(), plan)?,
            ("cons" | "list*" | "list-rest", [items @ .., tail]) => self.items(items, tail, value.clone(), plan)?,
            ("vector", items) => {
                plan.test(form!(at, ("vector?" value)));
                if items.iter().all(|item| least_repetitions(item).is_none()) {
                    plan.test(form!(at, ("=" ("vector-length" value) {count(items.len(), at)})));
                }
                self.items(items, &nothing, form!(at, ("vector->list" value)), plan)?;
            }
            ("and", all) => all.iter().try_for_each(|part| self.pattern(part, value, plan))?,
            ("?", [predicate, all @ ..]) => {
                plan.test(form!(at, (predicate value)));
                all.iter().try_for_each(|part| self.pattern(part, value, plan))?;
            }
            ("app" | "=", [function, result]) => self.items(&[], result, form!(at, (function value)), plan)?,
            ("app", [function, results @ ..]) => {
                let list = form!(at, ("%values->list" (function value) {count(results.len(), at)}));
                self.items(results, &nothing, list, plan)?;
            }
            ("not", excluded) => {
                for part in excluded {
                    let mut branch = plan.branch();
                    self.pattern(part, value, &mut branch)?;
                    plan.test(form!(at, ("not" {branch.then(boolean(true, at))})));
                }
            }
            ("or", alternatives) => self.alternatives(alternatives, value, plan)?,
            (_, fields) if !head.is_empty() && self.is_struct(&pattern.children()[0], &plan.scope) => {
                self.note_ambiguity(pattern);
                self.fields(&pattern.children()[0], Some(fields), value, plan)?;
            }
            ("$", [name, fields @ ..]) => self.fields(name, Some(fields), value, plan)?,
            _ if self.reads_bare_lists(pattern) => {
                let (items, tail) = pattern.split_tail();
                self.items(items, tail.unwrap_or(&nothing), value.clone(), plan)?;
            }
            ("", _) => return Err(at.diagnostic("match: a list's pattern is written (list pattern ...)")),
            ("var", [name]) if name.as_identifier().is_some() => plan.variable(name, value),
            ("box", [content]) => {
                plan.test(form!(at, ("box?" value)));
                self.items(&[], content, form!(at, ("unbox" value)), plan)?;
            }
            ("struct", [name, fields]) => self.fields(name, fields.as_list(), value, plan)?,
            ("list-no-order" | "hash-table" | "regexp" | "pregexp" | "struct*" | "mcons" | "mlist", _) => {
                plan.test(Datum::refusal(&format!("match: the pattern {head} is not supported"), at))
            }
            // The struct may be defined before this runs.
            (_, fields) => self.fields(&pattern.children()[0], Some(fields), value, plan)?,
        }
        Ok(())
    }

    fn is_struct(&self, name: &Datum, scope: &Scope) -> bool {
        let descriptor = self.binding_of(&derived(name, "struct:{}"), scope);
        descriptor.is_some_and(|binding| binding.is_built_in() || binding.is_user_defined())
    }

    /// Without patterns for the fields, any instance fits.
    fn fields(&mut self, name: &Datum, fields: Option<&[Datum]>, value: &Datum, plan: &mut MatchPlan) -> Result<()> {
        let (at, descriptor) = (&name.span, derived(name, "struct:{}"));
        plan.test(form!(at, ("%struct?" descriptor value)));
        let Some(fields) = fields else { return Ok(()) };
        // With no fields, the number of them is still checked.
        let parts: Vec<_> = (0..fields.len().max(1)).map(|_| self.temporary(at)).collect();
        let part = |index| form!(at, ("%struct-field" descriptor value {count(index, at)} {count(fields.len(), at)}));
        if fields.iter().any(|field| least_repetitions(field).is_some()) {
            return Err(at.diagnostic("match: the pattern of a struct has one pattern for each field"));
        }
        for (index, name) in parts.iter().enumerate() {
            plan.bind(name, part(index));
        }
        fields.iter().zip(&parts).try_for_each(|(field, part)| self.pattern(field, part, plan))
    }

    /// Matches the front of a list against `items` and what is left against `tail`.
    fn items(&mut self, mut items: &[Datum], tail: &Datum, list: Datum, plan: &mut MatchPlan) -> Result<()> {
        let at = &tail.span;
        let mut rest = self.temporary(at);
        plan.bind(&rest, list);
        while let [item, later @ ..] = items {
            let (element, next) = (self.temporary(at), self.temporary(at));
            if let Some(least) = later.first().and_then(least_repetitions) {
                let mut inner = MatchPlan::new(&plan.scope);
                self.pattern(item, &element, &mut inner)?;
                let is_last = later.len() == 1
                    && matches!(tail.as_form(), Some(("quote", [end])) if end.as_list().is_some_and(<[_]>::is_empty));
                // What takes any items to the end of the list is that very list, as in Racket.
                if is_last && inner.steps.is_empty() {
                    plan.test(form!(at, ("and" ("list?" rest) (">=" ("length" rest) {count(least, at)}))));
                    for name in &inner.names {
                        plan.variable(name, &rest);
                    }
                    return Ok(());
                }
                let (names, row, column) = (inner.names.clone(), form!(at, ("list"[inner.parts])), self.temporary(at));
                let fit = form!(at, ("lambda" (element) {inner.then(row)}));
                let call = form!(at, ("match-repetition" fit {count(least, at)} rest));
                plan.steps.push(MatchStep::Search(call.children().to_vec(), vec![next.clone(), column.clone()]));
                for (index, name) in names.iter().enumerate() {
                    plan.variable(name, &form!(at, (column {count(index, at)})));
                }
                items = &later[1..];
            } else {
                plan.test(form!(at, ("pair?" rest)));
                plan.bind(&element, form!(at, ("car" rest)));
                plan.bind(&next, form!(at, ("cdr" rest)));
                self.pattern(item, &element, plan)?;
                items = later;
            }
            rest = next;
        }
        self.pattern(tail, &rest, plan)
    }

    /// The first alternative that fits is final: as in Racket, no other is tried if something fails later.
    fn alternatives(&mut self, alternatives: &[Datum], value: &Datum, plan: &mut MatchPlan) -> Result<()> {
        let (at, known) = (&value.span, plan.names.len());
        let (mut attempts, mut new_names) = (Vec::new(), None);
        for pattern in alternatives {
            let mut branch = plan.branch();
            self.pattern(pattern, value, &mut branch)?;
            let names: &Vec<_> = new_names.get_or_insert_with(|| branch.names[known..].to_vec());
            let parts: Vec<_> = names.iter().filter_map(|name| branch.part_of(name)).collect();
            if parts.len() != names.len() || branch.names.len() != known + names.len() {
                return Err(pattern.span.diagnostic("match: every pattern of an `or` must bind the same names"));
            }
            attempts.push(branch.then(form!(at, ("list"[parts]))));
        }
        let found = self.temporary(at);
        plan.bind(&found, form!(at, ("or"[attempts])));
        plan.test(found.clone());
        for (index, name) in new_names.iter().flatten().enumerate() {
            let temporary = self.temporary(at);
            plan.bind(&temporary, form!(at, ("list-ref" found {count(index, at)})));
            plan.variable(name, &temporary);
        }
        Ok(())
    }

    /// Whether `(a b c)` stands for a list of three items in this pattern's file.
    fn reads_bare_lists(&self, pattern: &Datum) -> bool {
        pattern.span.source().language().is_old() && !self.has_required_racket_match
    }

    /// Notes a pattern that has Racket's meaning here, while Pretty Big would take its head for a variable.
    fn note_ambiguity(&mut self, pattern: &Datum) {
        let (head, parts) = (&pattern.children()[0], pattern.children().len());
        let is_written = head.as_identifier().is_some_and(|name| !self.marks[name.mark.0].is_built_in);
        if is_written
            && self.reads_bare_lists(pattern)
            && let Some(survey) = &mut self.survey
        {
            let reading =
                format!("Pretty Big reads this pattern as a list of {parts} items, and names the first {head}");
            let remedy =
                "write (a b) for a list, (a . b) for a pair and ($ name a b) for a struct, or use #lang racket";
            let warning = pattern.span.diagnostic(reading).with_note(remedy);
            survey.ambiguities.insert(pattern.span.bytes().start, warning);
        }
    }
}

/// 0 for `...`, and k for `..k`.
fn least_repetitions(datum: &Datum) -> Option<usize> {
    match datum.as_name()? {
        "..." | "___" => Some(0),
        other => other.strip_prefix("..").or(other.strip_prefix("__"))?.parse().ok(),
    }
}

/// The ordinary pattern that a quasiquoted one stands for.
fn unquoted(template: &Datum) -> Datum {
    let at = &template.span;
    with_stack(|| match (template.as_form(), &template.kind) {
        (Some(("unquote", [pattern])), _) => pattern.clone(),
        (Some(("unquote-splicing", _)), _) => Datum::refusal("match: `,@` is not supported in this place", at),
        (_, Kind::Vector(items)) => form!(at, ("vector"[items.iter().map(unquoted).collect::<Vec<_>>()])),
        _ if least_repetitions(template).is_some() || template.is_refusal() => template.clone(),
        _ if template.children().is_empty() => form!(at, ("quote" template)),
        _ => {
            let (items, tail) = match split_template(template) {
                ([items @ .., last], tail)
                    if let (Some(("unquote-splicing", [rest])), Some([])) = (last.as_form(), tail.as_list()) =>
                {
                    (items, rest.clone())
                }
                (items, tail) => (items, unquoted(&tail)),
            };
            form!(at, ("list*" [items.iter().map(unquoted).collect::<Vec<_>>()] tail))
        }
    })
}
