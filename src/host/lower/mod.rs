//! From the expander's forms to the functions of [`super::ir`].

mod letrec;
mod loops;

use std::cell::OnceCell;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::ir::{Application, CallSite, GlobalCell, GlobalUse, Group, Local, Prototype, Recordable, Statement, Term};
use super::namespace::Namespace;
use super::value::{Closure, MaybeSite, Procedure, SourceSite};
use super::{ErrorKind, Exception, Fallible, FromValue, Object, Value};
use crate::syntax::{Arity, Clause, Datum, Expr, Global, Lambda, Name, Origin, Span, Variable, with_stack};
use letrec::{LetBinding, Schedule};

impl Namespace {
    /// A function of no arguments that runs a top-level form.
    pub fn lower(&mut self, form: &Datum) -> Fallible {
        let expression = self.expander.expand(form)?;
        let mut lowering = Lowering::new(self, true);
        let body = lowering.expression(&expression)?;
        if let Expr::Define(global, _) = &expression {
            lowering.enter_definition(global);
        }
        lowering.namespace.pending.retain(|(cell, _)| !cell.has_value());
        let mut prologue = Vec::new();
        for (_, function) in &lowering.namespace.pending {
            let operator = Term::Constant(function.clone());
            let (operands, spreads, captures_continuation, origin) = Default::default();
            let call = Application { operator, operands, spreads, captures_continuation, origin };
            prologue.push(Statement::Run(Term::Call(Box::new(call))));
        }
        Ok(lowering.thunk(block(prologue, body)))
    }

    /// A function that counts as the user's definition of `owner`, though no global holds it.
    pub fn lower_function(&mut self, owner: &Name, lambda: &Lambda) -> Fallible {
        Lowering { owner: Some(owner.clone()), ..Lowering::new(self, true) }.defined_function(lambda, None)
    }

    /// A global's cell. A built-in is defined here, when it is first mentioned.
    pub fn cell(&mut self, global: &Rc<Global>) -> Fallible<Rc<GlobalCell>> {
        if let Some(cell) = self.cells.get(&global.number) {
            return Ok(cell.clone());
        }
        let cell = Rc::new(GlobalCell::new(global));
        self.cells.insert(global.number, cell.clone());
        let mut library = Lowering::new(self, false);
        let value = match &global.origin {
            Origin::Native(index) => Term::Constant(library.namespace.natives[*index].clone()),
            Origin::Library(definition) => {
                let definition = library.namespace.expander.expand_built_in(definition)?;
                library.expression(&definition)?
            }
            Origin::Program { shadows: Some(hidden) } if hidden.is_built_in() => {
                library.global(hidden, &Span::nowhere())?
            }
            Origin::Program { shadows: Some(hidden) } if let Some(value) = library.namespace.cell(hidden)?.get() => {
                Term::Constant(value)
            }
            Origin::Program { .. } => return Ok(cell),
        };
        match &value {
            Term::Constant(value) if global.is_built_in() => cell.define(value.clone()),
            Term::Constant(value) => drop(cell.value.replace(Some(value.clone()))),
            _ => {
                let set = if global.is_built_in() { Term::Define } else { Term::SetGlobal };
                let function = library.thunk(set(cell.clone(), Box::new(value)));
                self.pending.push((cell.clone(), function));
            }
        }
        Ok(cell)
    }
}

/// The lowering of one top-level form, or of one built-in.
struct Lowering<'a> {
    namespace: &'a mut Namespace,
    /// By the expander's number for each.
    variables: FxHashMap<usize, Binding>,
    local_count: u32,
    /// What each of the functions around this point captures, outermost first.
    captures: Vec<IndexSet<Local, FxBuildHasher>>,
    is_user_code: bool,
    /// The user's top-level definition that is being lowered.
    owner: Option<Name>,
}

#[derive(Clone, Copy)]
struct Binding {
    local: Local,
    /// How many functions stand around its binding.
    depth: usize,
    /// It may be read before it has a value.
    is_used_early: bool,
}

fn block(statements: Vec<Statement>, result: Term) -> Term {
    if statements.is_empty() { result } else { Term::Block(statements, Box::new(result)) }
}

/// Such a function counts as ours, so that an error in it is laid on the user's call.
fn is_made_by_struct(Lambda { body, .. }: &Lambda) -> bool {
    let Expr::Call { operator, span, .. } = body else { return false };
    span.is_library() && matches!(&**operator, Expr::Global(native, _) if native.name.contains("struct"))
}

impl<'a> Lowering<'a> {
    fn new(namespace: &'a mut Namespace, is_user_code: bool) -> Lowering<'a> {
        let (variables, captures) = Default::default();
        Lowering { namespace, variables, local_count: 0, captures, is_user_code, owner: None }
    }

    fn expression(&mut self, expression: &Expr) -> Fallible<Term> {
        with_stack(|| match expression {
            Expr::Void => Ok(Term::Constant(Value::void())),
            Expr::Constant(datum) => Ok(Term::Constant(datum.into())),
            Expr::Local(variable, span) => self.read(variable, span),
            Expr::Global(global, span) => self.global(global, span),
            Expr::SetLocal(variable, value) => self.store(variable, value),
            Expr::SetGlobal(global, value, span) => self.assignment(global, value, span),
            Expr::Define(global, value) => self.definition(global, value),
            Expr::Cond(clauses, otherwise) => self.cond(clauses, otherwise),
            Expr::And(tests) => self.expressions(tests).map(Term::And),
            Expr::Lambda(lambda) => self.lambda(lambda),
            Expr::Begin(steps) => self.sequence(steps),
            Expr::Call { operator, operands, span } => self.call(operator, operands, span),
            Expr::Let(bindings, body) => self.let_(bindings, body),
            Expr::Letrec(bindings, body) => self.letrec(bindings, body),
        })
    }

    fn expressions(&mut self, expressions: &[Expr]) -> Fallible<Vec<Term>> {
        expressions.iter().map(|expression| self.expression(expression)).collect()
    }

    fn sequence(&mut self, steps: &[Expr]) -> Fallible<Term> {
        let mut steps = self.expressions(steps)?;
        let last = steps.pop().unwrap_or_else(|| Term::Constant(Value::void()));
        Ok(block(steps.into_iter().map(Statement::Run).collect(), last))
    }

    fn cond(&mut self, clauses: &[Clause<Expr>], otherwise: &Expr) -> Fallible<Term> {
        let lower = |clause: &Clause<Expr>| {
            let test = self.expression(&clause.test)?;
            Ok(Clause { test, result: clause.result.as_ref().map(|result| self.expression(result)).transpose()? })
        };
        Ok(Term::Cond(clauses.iter().map(lower).collect::<Fallible<_>>()?, Box::new(self.expression(otherwise)?)))
    }

    fn site(&self, span: &Span) -> MaybeSite {
        (!span.is_library()).then(|| Rc::new(SourceSite { span: span.clone(), function: self.owner.clone() }))
    }

    /// A call of one of the natives that lowered code relies on.
    fn helper(&mut self, name: &str, operands: Vec<Term>, site: MaybeSite) -> Fallible<Term> {
        let global = self.namespace.expander.built_in(name).ok_or(ErrorKind::Internal)?;
        match self.namespace.cell(&global)?.get().as_ref().and_then(<&Procedure>::from_value) {
            Some(Procedure::Native(native)) => Ok(Term::Native(native, operands, site)),
            _ => Err(ErrorKind::Internal.into()),
        }
    }
}

/// Globals.
impl Lowering<'_> {
    /// A built-in never changes, so one that has its value is a constant.
    fn global(&mut self, global: &Rc<Global>, span: &Span) -> Fallible<Term> {
        let cell = self.namespace.cell(global)?;
        Ok(match cell.get() {
            Some(value) if global.is_built_in() => Term::Constant(value),
            _ => Term::Global(GlobalUse { cell, site: self.site(span), is_assignment: false }),
        })
    }

    fn assignment(&mut self, global: &Rc<Global>, value: &Expr, span: &Span) -> Fallible<Term> {
        let cell = self.namespace.cell(global)?;
        self.namespace.has_stale_code |= cell.invalidate();
        let mut statements = Vec::new();
        if !cell.has_value() {
            let check = GlobalUse { cell: cell.clone(), site: self.site(span), is_assignment: true };
            statements.push(Statement::Run(Term::Global(check)));
        }
        Ok(block(statements, Term::SetGlobal(cell, Box::new(self.expression(value)?))))
    }

    fn definition(&mut self, global: &Rc<Global>, value: &Expr) -> Fallible<Term> {
        let cell = self.namespace.cell(global)?;
        let outer = (self.is_user_code, self.owner.take());
        self.enter_definition(global);
        let value = match value {
            Expr::Lambda(lambda) if is_made_by_struct(lambda) => {
                (self.is_user_code, self.owner) = (false, None);
                self.lambda(lambda)?
            }
            Expr::Lambda(lambda) if self.is_user_code => {
                let name = global.declaration.borrow().clone();
                Term::Constant(self.defined_function(lambda, name.map(|name| Recordable::new(name, lambda.clone())))?)
            }
            _ => self.expression(value)?,
        };
        (self.is_user_code, self.owner) = outer;
        Ok(Term::Define(cell, Box::new(value)))
    }

    /// A top-level function has no variables to capture.
    fn defined_function(&mut self, lambda: &Lambda, recordable: Option<Recordable>) -> Fallible {
        let prototype = Prototype { is_definition: true, recordable, ..self.function(lambda)? };
        Ok(Closure::new(Group::new(vec![prototype], Vec::new(), Vec::new()), &[]).into())
    }

    /// The prelude's definitions are the program's globals, yet not the user's code.
    fn enter_definition(&mut self, global: &Global) {
        self.is_user_code = global.declaration.borrow().as_ref().is_some_and(|span| !span.is_library());
        self.owner = self.is_user_code.then(|| global.name.clone());
    }
}

/// Local variables.
impl Lowering<'_> {
    fn new_local(&mut self) -> Local {
        self.local_count += 1;
        Local(self.local_count)
    }

    fn declare(&mut self, variable: &Variable, is_used_early: bool) -> Local {
        let local = self.new_local();
        self.variables.insert(variable.number, Binding { local, depth: self.captures.len(), is_used_early });
        local
    }

    fn bind(&mut self, variable: &Variable, value: Term) -> Fallible<Statement> {
        let value = if variable.assigned.get() { self.helper("%variable", vec![value], None)? } else { value };
        Ok(Statement::Bind(self.declare(variable, false), value))
    }

    /// Has each function between here and the variable's binding capture it.
    fn mention(&mut self, variable: &Variable) -> Fallible<Binding> {
        let binding = self.variables.get(&variable.number).copied();
        let binding =
            binding.ok_or_else(|| Exception::plain(format!("{} is used outside its scope", variable.name)))?;
        for captures in &mut self.captures[binding.depth..] {
            captures.insert(binding.local);
        }
        Ok(binding)
    }

    fn read(&mut self, variable: &Variable, span: &Span) -> Fallible<Term> {
        let Binding { local, is_used_early, .. } = self.mention(variable)?;
        if !is_used_early && !variable.assigned.get() {
            return Ok(Term::Local(local));
        }
        let value = self.helper("%fetch", vec![Term::Local(local)], None)?;
        if !is_used_early {
            return Ok(value);
        }
        self.helper("%defined", vec![value, Term::Constant(Value::symbol(&variable.name))], self.site(span))
    }

    fn store(&mut self, variable: &Variable, value: &Expr) -> Fallible<Term> {
        let operands = vec![Term::Local(self.mention(variable)?.local), self.expression(value)?];
        self.helper("%store!", operands, None)
    }

    fn let_(&mut self, bindings: &[LetBinding], body: &Expr) -> Fallible<Term> {
        let bind = |(variable, value): &LetBinding| self.expression(value).and_then(|value| self.bind(variable, value));
        let statements = bindings.iter().map(bind).collect::<Fallible<_>>()?;
        Ok(block(statements, self.expression(body)?))
    }

    fn letrec(&mut self, bindings: &[LetBinding], body: &Expr) -> Fallible<Term> {
        let Schedule { steps, is_used_early } = Schedule::of(bindings);
        let mut statements = Vec::new();
        for ((variable, _), _) in bindings.iter().zip(&is_used_early).filter(|(_, is_used_early)| **is_used_early) {
            let empty = self.helper("%variable", vec![Term::Constant(Object::Undefined.into())], None)?;
            statements.push(Statement::Bind(self.declare(variable, true), empty));
        }
        for step in steps {
            let (early, plain): (Vec<usize>, Vec<usize>) = step.partition(|&index| is_used_early[index]);
            let function = |&index: &usize| Some((&*bindings[index].0, letrec::function(&bindings[index])?));
            let (variables, lambdas): (Vec<_>, Vec<_>) = plain.iter().filter_map(function).unzip();
            if !lambdas.is_empty() {
                statements.push(Statement::Functions(self.group(&variables, &lambdas)?));
            } else if let [index] = plain[..] {
                let value = self.expression(&bindings[index].1)?;
                statements.push(self.bind(&bindings[index].0, value)?);
            }
            for (variable, value) in early.iter().map(|&index| &bindings[index]) {
                statements.push(Statement::Run(self.store(variable, value)?));
            }
        }
        let body = self.expression(body)?;
        if let Some(Statement::Functions(group)) = statements.last() {
            loops::mark(group, &body);
        }
        Ok(block(statements, body))
    }
}

/// Functions and calls.
impl Lowering<'_> {
    fn lambda(&mut self, lambda: &Lambda) -> Fallible<Term> {
        let group = self.group(&[], &[lambda])?;
        // As in Racket, a `lambda` that captures nothing always gives the same function.
        Ok(if group.captures.is_empty() {
            Term::Constant(Closure::new(group, &[]).into())
        } else {
            Term::Lambda(group)
        })
    }

    fn group(&mut self, variables: &[&Variable], lambdas: &[&Lambda]) -> Fallible<Rc<Group>> {
        // The members need not capture each other, so inside them the names count as bound there.
        self.captures.push(IndexSet::default());
        let names = variables.iter().map(|variable| self.declare(variable, false)).collect();
        let members = lambdas.iter().map(|lambda| self.function(lambda)).collect::<Fallible<_>>()?;
        let captures = self.captures.pop().unwrap_or_default().into_iter().collect();
        for variable in variables {
            self.variables.entry(variable.number).and_modify(|binding| binding.depth -= 1);
        }
        Ok(Group::new(members, names, captures))
    }

    fn function(&mut self, lambda: &Lambda) -> Fallible<Prototype> {
        let (mut parameters, mut boxes) = (Vec::new(), Vec::new());
        for variable in lambda.parameters.iter().chain(&lambda.rest) {
            let incoming = self.declare(variable, false);
            parameters.push(incoming);
            if variable.assigned.get() {
                boxes.push(self.bind(variable, Term::Local(incoming))?);
            }
        }
        let body = block(boxes, self.expression(&lambda.body)?);
        Ok(Prototype { parameters, has_rest: lambda.rest.is_some(), arity: lambda.arity, ..self.prototype(body) })
    }

    /// A function of no parameters.
    fn prototype(&self, body: Term) -> Prototype {
        Prototype {
            parameters: Vec::new(),
            has_rest: false,
            arity: Arity::exactly(0),
            body,
            is_user_code: self.is_user_code,
            owner: self.owner.clone(),
            interpreter: self.namespace.interpreter,
            is_definition: false,
            is_top_level: false,
            recordable: None,
            cache: OnceCell::new(),
        }
    }

    fn thunk(&self, body: Term) -> Value {
        let prototype = Prototype { is_top_level: true, ..self.prototype(body) };
        Closure::new(Group::new(vec![prototype], Vec::new(), Vec::new()), &[]).into()
    }

    fn call(&mut self, operator: &Expr, operands: &[Expr], span: &Span) -> Fallible<Term> {
        let global = if let Expr::Global(global, _) = operator { Some(global) } else { None };
        let is_built_in = |name: &str| global.is_some_and(|global| global.is_built_in() && &*global.name == name);
        let (spreads, captures_continuation) = (is_built_in("%apply"), is_built_in("%call/cc"));
        let (operator, operands) = if spreads { (&operands[0], &operands[1..]) } else { (operator, operands) };
        let (mut operator, operands) = (self.expression(operator)?, self.expressions(operands)?);
        let site = self.site(span);
        let name = global.filter(|global| !global.is_built_in()).map(|global| global.name.clone());
        let mut statements = Vec::new();
        match &mut operator {
            Term::Constant(value) if !spreads && let Ok(&Procedure::Native(native)) = value.get() => {
                return Ok(Term::Native(native, operands, site));
            }
            Term::Constant(_) | Term::Local(_) => {}
            Term::Global(used) if !used.cell.global.assigned.get() => {
                if used.cell.global.declaration.borrow().is_some() {
                    used.site.clone_from(&site);
                } else if !used.cell.has_value() {
                    // A name that is defined nowhere is reported before its operands run.
                    statements.push(Statement::Run(Term::Global(used.clone())));
                }
            }
            // The operator is computed first, as in Racket.
            computed => {
                let local = self.new_local();
                statements.push(Statement::Bind(local, std::mem::replace(computed, Term::Local(local))));
            }
        }
        let call = Application { operator, operands, spreads, captures_continuation, origin: CallSite { site, name } };
        Ok(block(statements, Term::Call(Box::new(call))))
    }
}
