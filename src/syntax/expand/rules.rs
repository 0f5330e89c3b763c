//! `syntax-rules`.

use std::rc::Rc;

use super::scope::{Binding, MarkOrigin, identifier};
use super::{ENDLESS, Expander, Form, Scope};
use crate::syntax::datum::Mark;
use crate::syntax::{Datum, Diagnostic, Expr, Identifier, Kind, Result, Span, with_stack};

/// A macro.
pub struct SyntaxRules {
    literals: Vec<Identifier>,
    /// Each pattern with its template.
    clauses: Vec<(Datum, Datum)>,
    scope: Scope,
    span: Span,
}

impl SyntaxRules {
    pub fn is_built_in(&self) -> bool {
        self.clauses.first().map_or(&self.span, |(pattern, _)| &pattern.span).is_library()
    }
}

/// What a pattern variable matched: under an ellipsis, one match for each repetition.
#[derive(Clone)]
enum Matched {
    One(Datum),
    Many { repetitions: Rc<[Matched]>, levels: usize },
}

type Matches = Vec<(Identifier, Matched)>;
/// The items of a list, and what follows its dot.
type Items<'a> = (&'a [Datum], Option<&'a Datum>);

impl Expander {
    pub(super) fn define_syntax(&mut self, form: &Form) -> Result<()> {
        let [name, transformer] = form.operands else { return Err(form.malformed()) };
        let rules = rules(transformer, form.scope, form)?;
        form.scope.bind(identifier(name)?.clone(), rules);
        if form.scope.is_top_level() {
            self.keep_marks();
        }
        Ok(())
    }

    pub(super) fn let_syntax(&mut self, form: &Form) -> Result<Expr> {
        let [bindings, body @ ..] = form.operands else { return Err(form.malformed()) };
        let inner = form.scope.nested();
        let home = if form.special.name == "letrec-syntax" { &inner } else { form.scope };
        for (name, transformer) in form.pairs(bindings)? {
            inner.bind(identifier(name)?.clone(), rules(transformer, home, form)?);
        }
        self.body(body, form.span, &inner)
    }

    pub(super) fn transcribe(&mut self, rules: &SyntaxRules, datum: &Datum, scope: &Scope) -> Result<Datum> {
        let matcher = Matcher { expander: self, rules, scope };
        for (pattern, template) in &rules.clauses {
            let (patterns, tail) = pattern.split_tail();
            let mut matches = Matches::new();
            if matcher.sequence((&patterns[1..], tail), (&datum.children()[1..], None), &datum.span, &mut matches) {
                let mut transcriber = Transcriber { expander: self, rules, use_span: &datum.span, marks: Vec::new() };
                return transcriber.fill(template, &matches, false);
            }
        }
        Err(mismatch(rules, datum))
    }
}

fn rules(transformer: &Datum, scope: &Scope, form: &Form) -> Result<Binding> {
    let Some(("syntax-rules", [literals, clauses @ ..])) = transformer.as_form() else {
        return Err(transformer.span.diagnostic("macros other than syntax-rules are not supported").unsupported());
    };
    let clause = |clause: &Datum| match clause.as_list() {
        Some([pattern, template]) if !pattern.split_tail().0.is_empty() => Ok((pattern.clone(), template.clone())),
        _ => Err(form.malformed_at(&clause.span)),
    };
    let literals = form.items(literals)?.iter().map(|word| identifier(word).cloned()).collect::<Result<_>>()?;
    let clauses = clauses.iter().map(clause).collect::<Result<_>>()?;
    Ok(Binding::Macro(Rc::new(SyntaxRules { literals, clauses, scope: scope.clone(), span: transformer.span.clone() })))
}

/// Shows the last pattern as the shape to write, since special cases come before the general one.
fn mismatch(rules: &SyntaxRules, datum: &Datum) -> Diagnostic {
    let head = &datum.children()[0];
    if head.as_name().is_some_and(|name| name.starts_with('%')) {
        return datum.span.diagnostic("bad syntax, or a clause that is not supported").unsupported();
    }
    let error = datum.span.diagnostic(format!("{head}: bad syntax"));
    let Some((pattern, _)) = rules.clauses.last() else { return error };
    error.with_note(format!("write {}", pattern.to_string().replacen("(_", &format!("({head}"), 1)))
}

fn is_ellipsis(datum: &Datum) -> bool {
    datum.as_name() == Some("...")
}

fn leading_ellipses(data: &[Datum]) -> usize {
    data.iter().take_while(|datum| is_ellipsis(datum)).count()
}

/// Visits each name with the number of ellipses that apply to it, counted from `depth`.
fn each_identifier<'d>(datum: &'d Datum, depth: usize, visit: &mut impl FnMut(&'d Identifier, usize)) {
    if let Some(name) = datum.as_identifier() {
        visit(name, depth);
    }
    for (index, child) in datum.children().iter().enumerate() {
        with_stack(|| each_identifier(child, depth + leading_ellipses(&datum.children()[index + 1..]), visit));
    }
}

fn lookup<'m>(matches: &'m Matches, wanted: &Identifier) -> Option<&'m Matched> {
    matches.iter().rfind(|(variable, _)| variable == wanted).map(|(_, matched)| matched)
}

struct Matcher<'a> {
    expander: &'a Expander,
    rules: &'a SyntaxRules,
    scope: &'a Scope,
}

impl Matcher<'_> {
    fn is_variable(&self, name: &Identifier) -> bool {
        !self.rules.literals.contains(name) && !matches!(&*name.name, "_" | "...")
    }

    fn datum(&self, pattern: &Datum, datum: &Datum, matches: &mut Matches) -> bool {
        match (&pattern.kind, &datum.kind) {
            (Kind::Symbol(name), _) if self.is_variable(name) => {
                matches.push((name.clone(), Matched::One(datum.clone())));
                true
            }
            (Kind::Symbol(name), _) if !self.rules.literals.contains(name) => true,
            (Kind::Symbol(word), _) => {
                datum.as_name() == Some(&word.name)
                    && self.expander.user_binding_address(datum, self.scope)
                        == self.expander.user_binding_address(pattern, &self.rules.scope)
            }
            (Kind::List(_) | Kind::Dotted(_), _) => {
                with_stack(|| self.sequence(pattern.split_tail(), datum.split_tail(), &datum.span, matches))
            }
            (Kind::Vector(patterns), Kind::Vector(items)) => {
                with_stack(|| self.sequence((patterns, None), (items, None), &datum.span, matches))
            }
            (_, Kind::List(_) | Kind::Dotted(_) | Kind::Vector(_)) => false,
            _ => pattern.to_string() == datum.to_string(),
        }
    }

    fn sequence(&self, pattern: Items, data: Items, span: &Span, matches: &mut Matches) -> bool {
        let (mut patterns, pattern_tail) = pattern;
        let (mut items, tail) = data;
        while let [pattern, later @ ..] = patterns {
            let repeats = later.first().is_some_and(is_ellipsis);
            patterns = &later[usize::from(repeats)..];
            let count = if repeats { items.len().saturating_sub(patterns.len()) } else { 1 };
            match items.split_off(..count) {
                Some(taken) if repeats && self.repetition(pattern, taken, matches) => {}
                Some([item]) if !repeats && self.datum(pattern, item, matches) => {}
                _ => return false,
            }
        }
        let Some(pattern) = pattern_tail else { return items.is_empty() && tail.is_none() };
        let tail = tail.cloned().unwrap_or_else(|| Datum::list([], span));
        self.datum(pattern, &Datum::dotted(items.to_vec(), tail, span), matches)
    }

    fn repetition(&self, pattern: &Datum, items: &[Datum], matches: &mut Matches) -> bool {
        let mut rows = vec![Matches::new(); items.len()];
        if !items.iter().zip(&mut rows).all(|(item, row)| self.datum(pattern, item, row)) {
            return false;
        }
        each_identifier(pattern, 1, &mut |name, levels| {
            if self.is_variable(name) {
                let repetitions = rows.iter().filter_map(|row| lookup(row, name).cloned()).collect();
                matches.push((name.clone(), Matched::Many { repetitions, levels }));
            }
        });
        true
    }
}

struct Transcriber<'a> {
    expander: &'a mut Expander,
    rules: &'a SyntaxRules,
    use_span: &'a Span,
    /// For each mark in the template, the one that this use puts over it.
    marks: Vec<(Mark, Mark)>,
}

impl Transcriber<'_> {
    /// With `escaped`, as inside `(... template)`, an ellipsis is an ordinary name.
    fn fill(&mut self, template: &Datum, matches: &Matches, escaped: bool) -> Result<Datum> {
        self.expander.fuel = self.expander.fuel.checked_sub(1).ok_or_else(|| self.use_span.diagnostic(ENDLESS))?;
        let span = if template.span.is_library() { self.use_span } else { &template.span };
        let kind = match &template.kind {
            Kind::Symbol(name) => match lookup(matches, name) {
                Some(Matched::One(datum)) => return self.charge(datum),
                Some(Matched::Many { .. }) => {
                    return Err(span.diagnostic(format!("{template} needs an ellipsis after it")));
                }
                None => Kind::Symbol(Identifier { name: name.name.clone(), mark: self.cover(name.mark) }),
            },
            Kind::List(items) if !escaped && items.len() == 2 && is_ellipsis(&items[0]) => {
                return self.fill(&items[1], matches, true);
            }
            Kind::List(items) => Kind::List(self.fill_each(items, matches, escaped)?.into()),
            Kind::Vector(items) => Kind::Vector(self.fill_each(items, matches, escaped)?.into()),
            Kind::Dotted(items) => {
                let front = self.fill_each(template.split_tail().0, matches, escaped)?;
                return Ok(Datum::dotted(front, self.fill(&items[items.len() - 1], matches, escaped)?, span));
            }
            atom => atom.clone(),
        };
        Ok(Datum::new(kind, span))
    }

    /// A datum that a program's macro passes on costs fuel for each of its parts.
    /// Otherwise a macro that doubles its operand at each step would never run out.
    fn charge(&mut self, datum: &Datum) -> Result<Datum> {
        let mut waiting = if self.rules.is_built_in() { Vec::new() } else { vec![datum] };
        while let Some(next) = waiting.pop() {
            self.expander.fuel = self.expander.fuel.checked_sub(1).ok_or_else(|| self.use_span.diagnostic(ENDLESS))?;
            waiting.extend(next.children());
        }
        Ok(datum.clone())
    }

    fn fill_each(&mut self, mut templates: &[Datum], matches: &Matches, escaped: bool) -> Result<Vec<Datum>> {
        let mut filled = Vec::new();
        while let [template, later @ ..] = templates {
            let depth = if escaped { 0 } else { leading_ellipses(later) };
            with_stack(|| self.repeat(template, depth, matches, escaped, &mut filled))?;
            templates = &later[depth..];
        }
        Ok(filled)
    }

    fn repeat(
        &mut self,
        template: &Datum,
        depth: usize,
        matches: &Matches,
        escaped: bool,
        filled: &mut Vec<Datum>,
    ) -> Result<()> {
        if depth == 0 {
            filled.push(self.fill(template, matches, escaped)?);
            return Ok(());
        }
        // This ellipsis steps through the variables that have more levels than the inner ellipses use up.
        let mut columns = Vec::new();
        each_identifier(template, depth - 1, &mut |name, inner| match lookup(matches, name) {
            Some(Matched::Many { repetitions, levels }) if *levels > inner => columns.push((name, repetitions)),
            _ => {}
        });
        let length = columns.first().map(|(_, column)| column.len());
        let Some(length) = length.filter(|length| columns.iter().all(|(_, column)| column.len() == *length)) else {
            let message = "the macro's ellipsis has nothing, or sequences of different lengths, to repeat";
            return Err(self.use_span.diagnostic(message));
        };
        for index in 0..length {
            let row = columns.iter().map(|(name, column)| ((*name).clone(), column[index].clone()));
            let matches = matches.iter().cloned().chain(row).collect();
            with_stack(|| self.repeat(template, depth - 1, &matches, escaped, filled))?;
        }
        Ok(())
    }

    fn cover(&mut self, covered: Mark) -> Mark {
        if let Some(&(_, mark)) = self.marks.iter().find(|(known, _)| *known == covered) {
            return mark;
        }
        let is_built_in = self.rules.is_built_in() || self.expander.marks[covered.0].is_built_in;
        let mark = self.expander.new_mark(MarkOrigin { covers: covered, scope: self.rules.scope.clone(), is_built_in });
        self.marks.push((covered, mark));
        mark
    }
}
