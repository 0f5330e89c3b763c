//! From core forms to the text that Steel compiles.
//!
//! Globals are `g1`, locals `v1_` and constants `c1`. An assigned local lives in a box, since Steel mishandles `set!` of locals.

mod calls;
mod letrec;
mod linker;

use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use linker::{Action, Linker, Site, SiteId};

use super::{Fault, Outcome, Value};
use crate::syntax::{Datum, Expander, Expr, Global, Kind, Lambda, Name, Span, Variable};
use letrec::Storage;

struct Emitter<'a> {
    linker: &'a mut Linker,
    expander: &'a mut Expander,
    text: String,
    /// The offset of each operator that stands for a site.
    sites: Vec<(usize, SiteId)>,
    /// The top-level definition being lowered.
    function: Option<Name>,
    /// By variable's number, for those that are not plain.
    storage: FxHashMap<usize, Storage>,
    /// The names under which the function being lowered receives its recursive siblings.
    aliases: FxHashMap<usize, String>,
    temporaries: usize,
}

/// The name ends in no digit, because Steel renames a local by appending its depth: `v1` at 23 would be `v12` at 3.
fn local_name(kind: char, number: usize) -> String {
    format!("{kind}{number}_")
}

impl Emitter<'_> {
    fn emit(
        expression: &Expr,
        linker: &mut Linker,
        expander: &mut Expander,
    ) -> Outcome<(String, Vec<(usize, SiteId)>)> {
        let (storage, aliases) = Default::default();
        let mut emitter = Emitter {
            linker,
            expander,
            text: String::new(),
            sites: Vec::new(),
            function: None,
            storage,
            aliases,
            temporaries: 0,
        };
        emitter.expression(expression)?;
        Ok((emitter.text, emitter.sites))
    }

    fn word(&mut self, word: impl AsRef<str>) {
        self.text.push_str(word.as_ref());
        self.text.push(' ');
    }

    fn temporary(&mut self) -> String {
        self.temporaries += 1;
        local_name('t', self.temporaries)
    }

    /// `(head ...)`
    fn form(&mut self, head: &str, inside: impl FnOnce(&mut Self) -> Outcome<()>) -> Outcome<()> {
        self.text.push('(');
        self.word(head);
        inside(self)?;
        self.text.push(')');
        Ok(())
    }

    /// A call of one of our own natives.
    fn helper(&mut self, name: &str, operands: impl FnOnce(&mut Self) -> Outcome<()>) -> Outcome<()> {
        let global = self.expander.built_in(name).ok_or_else(|| Fault::plain(format!("the library lacks {name}")))?;
        let name = self.linker.link(&global, self.expander)?;
        self.form(&name, operands)
    }

    fn say(&mut self, word: impl AsRef<str>) -> Outcome<()> {
        self.word(word);
        Ok(())
    }

    /// Makes a site, unless the span is in the library.
    fn new_site(&mut self, span: &Span, action: Action) -> Option<SiteId> {
        let function = self.function.clone();
        (!span.is_library()).then(|| {
            self.linker.sites.push(Site { span: span.clone(), function, action });
            SiteId(self.linker.sites.len() - 1)
        })
    }

    /// Lays errors of the form that is emitted next on this place in the user's text.
    fn blame(&mut self, span: &Span, action: Action) {
        let site = self.new_site(span, action);
        self.sites.extend(site.map(|site| (self.text.len() + 1, site)));
    }

    fn expression(&mut self, expression: &Expr) -> Outcome<()> {
        match expression {
            Expr::Void => self.constant(Value::void()),
            Expr::Constant(datum) => self.literal(datum),
            Expr::Local(variable, span) => self.local(variable, span),
            Expr::Global(global, span) => self.global(global, span, Action::Read),
            Expr::SetLocal(variable, value) => self.store(variable, value),
            Expr::SetGlobal(global, value, span) => self.form("begin", |it| {
                it.global(global, span, Action::Assign)?;
                it.assign(global, |it| it.expression(value))
            }),
            Expr::Define(global, value) => self.define(global, value),
            Expr::If(parts) => self.form("if", |it| it.expressions(&parts[..])),
            Expr::Lambda(lambda) => self.lambda(lambda, &[]),
            Expr::Begin(steps) => self.form("begin", |it| it.expressions(steps)),
            Expr::Call { operator, operands, span } => self.call(operator, operands, span),
            Expr::Let(bindings, body) => {
                self.open_let(bindings, |it, (variable, value)| it.binding(variable, |it| it.expression(value)))?;
                self.expression(body)?;
                self.say(")")
            }
            Expr::Letrec(bindings, body) => self.letrec(bindings, body),
        }
    }

    fn expressions(&mut self, expressions: &[Expr]) -> Outcome<()> {
        expressions.iter().try_for_each(|expression| self.expression(expression))
    }

    fn literal(&mut self, datum: &Datum) -> Outcome<()> {
        match datum.kind {
            Kind::Boolean(_) => self.say(datum.to_string()),
            _ => self.constant(datum.into()),
        }
    }

    /// Steel copies its table of literals whenever that grows, so only a bounded set may go there, or loading would be quadratic.
    fn constant(&mut self, value: Value) -> Outcome<()> {
        let text = match value.as_integer() {
            Some(small @ -100..=1000) => small.to_string(),
            _ => self.linker.constant(value),
        };
        self.say(text)
    }

    /// Reads a global, with a check if its definition may not have run by then.
    fn global(&mut self, global: &Rc<Global>, span: &Span, action: fn(Name) -> Action) -> Outcome<()> {
        let name = self.linker.link(global, self.expander)?;
        if self.linker.defined(global).is_some() {
            return self.say(name);
        }
        self.blame(span, action(global.name.clone()));
        self.helper("%defined", |it| it.say(name))
    }

    fn assign(&mut self, global: &Rc<Global>, value: impl FnOnce(&mut Self) -> Outcome<()>) -> Outcome<()> {
        let name = self.linker.link(global, self.expander)?;
        self.form(&format!("set! {name}"), value)?;
        self.constant(Value::void())
    }

    fn define(&mut self, global: &Rc<Global>, value: &Expr) -> Outcome<()> {
        let arity = if let Expr::Lambda(lambda) = value { Some(lambda.arity) } else { None };
        let number = self.linker.expect_definition(global, arity);
        self.function = Some(global.name.clone());
        let operands = |it: &mut Self| it.expression(value).and_then(|()| it.constant(number.into()));
        self.form("begin", |it| it.assign(global, |it| it.helper("%define", operands)))?;
        self.function = None;
        Ok(())
    }

    fn name_of(&self, number: usize) -> String {
        self.aliases.get(&number).cloned().unwrap_or_else(|| local_name('v', number))
    }

    fn local(&mut self, variable: &Variable, span: &Span) -> Outcome<()> {
        let name = self.name_of(variable.number);
        match self.storage.get(&variable.number).cloned() {
            Some(Storage::Early) => {
                self.blame(span, Action::Read(variable.name.clone()));
                self.helper("%defined", |it| it.helper("%fetch", |it| it.say(name)))
            }
            Some(Storage::Function { siblings, count }) if !siblings.is_empty() => {
                let parameters: Vec<_> = (0..count).map(|_| self.temporary()).collect();
                let (siblings, parameters) = (self.names_of(&siblings), parameters.join(" "));
                self.say(format!("(lambda ({parameters}) ({name} {siblings} {parameters}))"))
            }
            _ if variable.assigned.get() => self.helper("%fetch", |it| it.say(name)),
            _ => self.say(name),
        }
    }

    fn names_of(&self, numbers: &[usize]) -> String {
        numbers.iter().map(|number| self.name_of(*number)).collect::<Vec<_>>().join(" ")
    }

    fn store(&mut self, variable: &Variable, value: &Expr) -> Outcome<()> {
        self.helper("%store!", |it| {
            it.word(it.name_of(variable.number));
            it.expression(value)
        })
    }

    /// Leaves a `let` open for its body.
    fn open_let<T>(
        &mut self,
        bindings: impl IntoIterator<Item = T>,
        mut each: impl FnMut(&mut Self, T) -> Outcome<()>,
    ) -> Outcome<()> {
        self.word("(%plain-let");
        self.form("", |it| bindings.into_iter().try_for_each(|binding| each(it, binding)))
    }

    fn binding(&mut self, variable: &Variable, value: impl FnOnce(&mut Self) -> Outcome<()>) -> Outcome<()> {
        self.form(&local_name('v', variable.number), |it| {
            if variable.assigned.get() { it.helper("%variable", value) } else { value(it) }
        })
    }

    /// `siblings` are the names of parameters to put before the function's own.
    fn lambda(&mut self, lambda: &Lambda, siblings: &[String]) -> Outcome<()> {
        let incoming =
            |variable: &Variable| local_name(if variable.assigned.get() { 'a' } else { 'v' }, variable.number);
        let fixed = siblings
            .iter()
            .cloned()
            .chain(lambda.parameters.iter().map(|it| incoming(it)))
            .collect::<Vec<_>>()
            .join(" ");
        let formals = match &lambda.rest {
            Some(rest) if fixed.is_empty() => local_name('r', rest.number),
            Some(rest) => format!("({fixed} . {})", local_name('r', rest.number)),
            None => format!("({fixed})"),
        };
        let assigned =
            lambda.parameters.iter().filter(|variable| variable.assigned.get()).map(|variable| (variable, false));
        let rebound: Vec<_> = assigned.chain(lambda.rest.iter().map(|rest| (rest, true))).collect();
        self.form(&format!("lambda {formals}"), |it| {
            if rebound.is_empty() {
                return it.expression(&lambda.body);
            }
            it.open_let(rebound, |it, (variable, is_rest)| {
                it.binding(variable, |it| match is_rest {
                    true => it.helper("%rest", |it| it.say(local_name('r', variable.number))),
                    false => it.say(incoming(variable)),
                })
            })?;
            it.expression(&lambda.body)?;
            it.say(")")
        })
    }
}
