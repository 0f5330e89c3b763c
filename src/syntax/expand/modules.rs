//! `require` and `provide`. A required file has a top level of its own, and runs once.

use std::rc::Rc;

use super::library_names::{LIBRARIES, WITH_RACKET_MATCH, library_name};
use super::scope::{Binding, identifier};
use super::template::{boolean, derived, form};
use super::{Expander, FUEL, Form, Scope};
use crate::syntax::testing::Framework;
use crate::syntax::{Clause, Datum, Diagnostic, Expr, Global, Identifier, Name, Program, Result, Span, with_stack};

pub type Exports = Vec<(Name, Binding)>;

/// How many files one top-level form may include, directly or not.
const MAX_INCLUDES: usize = 100;

impl Expander {
    pub(super) fn require(&mut self, form: &Form) -> Result<Expr> {
        let mut steps = Vec::new();
        for specification in form.operands {
            self.has_required_racket_base |= matches!(specification.as_name(), Some("racket" | "racket/base"));
            for (name, binding) in self.imports(specification, &mut steps)? {
                steps.extend(self.import(Identifier::new(&name), binding, form));
            }
        }
        steps.push(Expr::Void);
        Ok(Expr::sequence(steps))
    }

    /// The forms of another file, as if they stood here.
    pub(super) fn include(&mut self, form: &Form) -> Result<Datum> {
        let [path] = form.operands else { return Err(form.malformed()) };
        let name = if let Some(("file", [name])) = path.as_form() { name } else { path };
        let source = self.files.read_for(form.span, name.as_string().ok_or_else(|| form.malformed())?)?;
        let left = self.fuel.checked_sub(FUEL / MAX_INCLUDES);
        self.fuel = left.ok_or_else(|| form.refuse(&format!("{name} ends up including itself")))?;
        let program = Program::read(&source)?;
        if program.is_module {
            return Err(form.refuse(&format!("{name} has a header; use require for it")));
        }
        source.language.set(form.span.source().language());
        self.read_deferred_for(&program.forms);
        Ok(form!(form.span, ("begin"[program.forms])))
    }

    fn import(&mut self, name: Identifier, binding: Binding, form: &Form) -> Option<Expr> {
        let is_plain_built_in = match &binding {
            Binding::Global(global) => global.is_built_in() && global.name == name.name,
            Binding::Macro(rules) => {
                matches!(self.public.own(&name), Some(Binding::Macro(own)) if Rc::ptr_eq(rules, &own))
            }
            other => other.is_built_in() && self.public.own(&name).is_some(),
        };
        match (form.scope.own(&name), binding) {
            _ if is_plain_built_in => None,
            // Code may be using the name already, so its variable must get the value.
            (Some(Binding::Global(own)), Binding::Global(given)) if !own.is_built_in() && !self.is_exported(&own) => {
                let defined_here =
                    own.declaration.borrow().as_ref().is_some_and(|span| Rc::ptr_eq(span.source(), form.span.source()));
                (!defined_here).then(|| {
                    own.declaration.replace(Some(form.span.clone()));
                    Expr::Define(own, Box::new(Expr::Global(given, form.span.clone())))
                })
            }
            (_, binding) => {
                form.scope.bind(name, binding);
                None
            }
        }
    }

    /// Whether a global belongs to a required file, so that defining the name must leave it alone.
    pub(super) fn is_exported(&self, global: &Rc<Global>) -> bool {
        let mut exports = self.modules.values().flatten().flatten();
        exports.any(|(_, binding)| matches!(binding, Binding::Global(exported) if Rc::ptr_eq(exported, global)))
    }

    /// What a specification brings in. The code of any file that has not run yet goes to `steps`.
    fn imports(&mut self, specification: &Datum, steps: &mut Vec<Expr>) -> Result<Exports> {
        let span = &specification.span;
        with_stack(|| match specification.as_form() {
            Some(("file", [name])) => self.imports(name, steps),
            Some(("rename", [inner, new, old])) => self.imports(&form!(span, ("only-in" inner (old new))), steps),
            Some(("only", operands)) => self.imports(&form!(span, ("only-in"[operands])), steps),
            Some(("all-except", operands)) => self.imports(&form!(span, ("except-in"[operands])), steps),
            Some(("prefix-in" | "prefix", [prefix, inner])) => {
                let prefix = &identifier(prefix)?.name;
                let exports = self.imports(inner, steps)?;
                Ok(exports.into_iter().map(|(name, binding)| (format!("{prefix}{name}").into(), binding)).collect())
            }
            Some((how @ ("only-in" | "rename-in" | "except-in"), [inner, names @ ..])) => {
                let mut others = self.imports(inner, steps)?;
                let chosen = names.iter().map(|name| take(&mut others, name)).collect::<Result<Exports>>()?;
                Ok(match how {
                    "only-in" => chosen,
                    "except-in" => others,
                    _ => [chosen, others].concat(),
                })
            }
            _ if specification.as_string().is_some() => self.module(specification, steps),
            _ => {
                let name = library_name(specification);
                self.has_required_racket_match |= WITH_RACKET_MATCH.contains(&name.as_str());
                self.library_exports(&name)
                    .ok_or_else(|| span.diagnostic(format!("require: {name} is not supported")).unsupported())
            }
        })
    }

    /// The built-ins, and those that the library defines as `LIBRARY:name` because it means something else by them.
    fn library_exports(&mut self, library: &str) -> Option<Exports> {
        match Framework::of_library(library) {
            Some(framework) => self.read_deferred(framework.library),
            None => self.read_deferred(LIBRARIES.split_whitespace().find(|known| *known == library)?),
        }
        let mut exports = self.public.unmarked();
        for (name, binding) in self.library.unmarked() {
            if let Some(own_name) = name.strip_prefix(library).and_then(|rest| rest.strip_prefix(':')) {
                exports.push((own_name.into(), binding));
            }
        }
        Some(exports)
    }

    fn module(&mut self, name: &Datum, steps: &mut Vec<Expr>) -> Result<Exports> {
        let source = self.files.read_for(&name.span, name.as_string().unwrap_or_default())?;
        let key = source.path().map(|path| self.files.identity(path)).unwrap_or_default();
        if let Some(known) = self.modules.get(&key) {
            return known
                .clone()
                .ok_or_else(|| name.span.diagnostic(format!("require: {name} ends up requiring itself")));
        }
        self.modules.insert(key.clone(), None);
        let exports = Program::read(&source).and_then(|program| self.expand_module(&program, steps));
        match &exports {
            Ok(exports) => self.modules.insert(key, Some(exports.clone())),
            Err(_) => self.modules.remove(&key),
        };
        exports
    }

    fn expand_module(&mut self, program: &Program, steps: &mut Vec<Expr>) -> Result<Exports> {
        let top = Scope::top_level(Some(&self.public));
        self.declare_in(&program.forms, &top);
        let forms = program.forms_with_tests_last();
        let own_steps = forms.iter().map(|datum| self.top_level(datum, &top)).collect::<Result<Vec<_>>>()?;
        if forms.iter().any(|form| form.has_part(&captures_continuation)) {
            steps.push(self.each_once(own_steps));
        } else {
            steps.extend(own_steps);
        }
        let mut specifications = Vec::new();
        for form in &program.forms {
            if let Some(("provide" | "#%provide", operands)) = form.as_form() {
                specifications.extend(operands);
            }
        }
        if !program.is_module && specifications.is_empty() {
            return Ok(definitions(&top));
        }
        match specifications.into_iter().map(|entry| self.exports(entry, &top)).collect::<Result<Vec<_>>>() {
            Ok(exports) => Ok(exports.concat()),
            // A name that seems to be missing may come from a form that we lack.
            Err(error) => Err(self.first_refusal(&program.forms, &top).unwrap_or(error)),
        }
    }

    fn first_refusal(&mut self, forms: &[Datum], top: &Scope) -> Option<Diagnostic> {
        let expansions = forms.iter().filter_map(|form| self.head_expand(form, top).ok());
        let refusal = expansions.map(|(form, _)| form).find(Datum::is_refusal)?;
        Some(refusal.span.diagnostic(refusal.children()[1].as_string()?).unsupported())
    }

    /// As in Racket, a continuation that returns to an earlier step goes on with those that have not begun.
    fn each_once(&mut self, steps: Vec<Expr>) -> Expr {
        let truth = |truth| Expr::Constant(boolean(truth, &Span::nowhere()));
        let (mut flags, mut guarded) = (Vec::new(), Vec::new());
        for step in steps {
            let has_begun = self.new_variable("begun");
            has_begun.assigned.set(true);
            let skip = Clause { test: Expr::Local(has_begun.clone(), Span::nowhere()), result: None };
            let begin = Expr::SetLocal(has_begun.clone(), Box::new(truth(true)));
            guarded.push(Expr::Cond(vec![skip], Box::new(Expr::Begin(vec![begin, step]))));
            flags.push((has_begun, truth(false)));
        }
        Expr::Let(flags, Box::new(Expr::sequence(guarded)))
    }

    fn exports(&self, specification: &Datum, top: &Scope) -> Result<Exports> {
        let export = |entry: &Datum| {
            let (inner, outer) = renaming(entry)?;
            let binding = self.binding_of(inner, top).filter(|binding| !binding.is_undeclared());
            Ok((outer, binding.ok_or_else(|| inner.span.diagnostic(format!("provide: {inner} is not defined")))?))
        };
        match specification.as_form() {
            None => Ok(vec![export(specification)?]),
            Some(("all-defined-out" | "all-defined", [])) => Ok(definitions(top)),
            Some(("rename-out", entries)) => entries.iter().map(export).collect(),
            Some(("struct-out", [name])) => {
                // The names that a struct defines all stand where its own name does.
                let place = |binding: &Binding| match binding {
                    Binding::Global(global) => global.declaration.borrow().as_ref().map(|span| span.bytes()),
                    _ => None,
                };
                let descriptor = export(&derived(name, "struct:{}"))?.1;
                Ok(definitions(top).into_iter().filter(|(_, binding)| place(binding) == place(&descriptor)).collect())
            }
            Some((other, _)) => {
                Err(specification.span.diagnostic(format!("provide: {other} is not supported")).unsupported())
            }
        }
    }
}

fn captures_continuation(name: &Datum) -> bool {
    matches!(name.as_name(), Some("call/cc" | "call-with-current-continuation" | "let/cc"))
}

fn definitions(top: &Scope) -> Exports {
    top.unmarked().into_iter().filter(|(_, binding)| binding.is_user_defined()).collect()
}

/// The old and the new name in `name` or `[old new]`.
fn renaming(entry: &Datum) -> Result<(&Datum, Name)> {
    let (old, new) = if let Some([old, new]) = entry.as_list() { (old, new) } else { (entry, entry) };
    Ok((old, identifier(new)?.name.clone()))
}

fn take(exports: &mut Exports, entry: &Datum) -> Result<(Name, Binding)> {
    let (old, new) = renaming(entry)?;
    let taken = exports.extract_if(.., |(name, _)| Some(&**name) == old.as_name()).last();
    Ok((new, taken.ok_or_else(|| old.span.diagnostic(format!("require: {old} is not provided")))?.1))
}
