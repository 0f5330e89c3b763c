//! Setting up the built-in names, and looking names up from outside.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::body::definition_parts;
use super::scope::{Binding, MarkOrigin, identifier};
use super::special::{SPECIAL_FORMS, SpecialKind, UNSUPPORTED};
use super::unsupported::UNSUPPORTED_FORMS;
use super::{Expander, FUEL, Form, Scope};
use crate::syntax::datum::Mark;
use crate::syntax::{Datum, Diagnostic, Expr, Files, Global, Identifier, Name, Origin, Program, Result, Source};

/// What becomes of code that uses a built-in, when a later entry or file defines the same name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Replaceability {
    /// It keeps the built-in, as in Racket.
    Fixed,
    /// It gets the new definition. In Racket the name would have been undefined, and so bound late.
    Replaceable,
}

/// A library text is read once for each thread, since a tournament makes an interpreter for each side of each game.
fn forms_of(text: &'static str) -> Result<Rc<[Datum]>> {
    thread_local! {
        static READ: RefCell<HashMap<*const str, Rc<[Datum]>>> = RefCell::default();
    }
    if let Some(forms) = READ.with_borrow(|read| read.get(&std::ptr::from_ref(text)).cloned()) {
        return Ok(forms);
    }
    let forms: Rc<[Datum]> = Program::read(&Source::library(text))?.forms.into();
    READ.with_borrow_mut(|read| read.insert(text, forms.clone()));
    Ok(forms)
}

impl Expander {
    /// A top level with the special forms. The `deferred` libraries, each a name and a text, are read when needed.
    pub fn new(files: Files, deferred: HashMap<&'static str, &'static str>) -> Expander {
        let (library, public) = (Scope::top_level(None), Scope::top_level(None));
        let specials = SPECIAL_FORMS.iter().map(|special| (special.name, special));
        for (name, special) in specials.chain(UNSUPPORTED_FORMS.split_whitespace().map(|name| (name, &UNSUPPORTED))) {
            library.bind(Identifier::new(name), Binding::SpecialForm(special));
            if !name.starts_with('%') {
                public.bind(Identifier::new(name), Binding::SpecialForm(special));
            }
        }
        let origin = |is_built_in| MarkOrigin { covers: Mark::NONE, scope: library.clone(), is_built_in };
        let top = Scope::top_level(Some(&public));
        Expander {
            marks: vec![origin(false), origin(true)],
            kept_marks: 2,
            top_levels: vec![top.clone()],
            top,
            library,
            public,
            deferred,
            replaceable: HashSet::new(),
            files,
            modules: HashMap::new(),
            globals: Vec::new(),
            variable_count: 0,
            depth: 0,
            fuel: FUEL,
            has_required_racket_match: false,
            has_required_racket_base: false,
            survey: None,
            latest_sources: HashMap::new(),
            awaited: HashMap::new(),
            passes_producers: false,
            entry_hooks: Box::new(|_, _| None),
            within: None,
        }
    }

    /// Adds built-ins: the host's functions, each with its index, and the definitions in `texts`.
    /// Programs see the functions that do not start with `%`, and what the texts `provide`.
    pub fn extend(&mut self, natives: &[(usize, &str)], texts: &[&'static str], kind: Replaceability) -> Result<()> {
        let library = self.library.clone();
        let mut provided = Vec::new();
        for &(index, name) in natives {
            self.add_global(Identifier::new(name), Origin::Native(index), &library);
            if !name.starts_with('%') {
                provided.push(Identifier::new(name));
            }
        }
        for text in texts {
            for datum in forms_of(text)?.iter() {
                self.install(datum, &mut provided)?;
            }
        }
        for name in provided {
            let binding =
                library.own(&name).ok_or_else(|| Diagnostic::new(format!("the library lacks {}", name.name)))?;
            if kind == Replaceability::Replaceable {
                self.replaceable.insert(name.clone());
            }
            self.public.bind(name, binding);
        }
        Ok(())
    }

    /// The variable through which a program reaches a global: one of its own, if the global is a replaceable built-in.
    pub(super) fn variable_for(&mut self, global: Rc<Global>, name: &Datum, scope: &Scope) -> Rc<Global> {
        let may_be_replaced = global.is_built_in() && !name.span.is_library();
        match name.as_identifier() {
            Some(name) if may_be_replaced && self.replaceable.contains(name) => self.own_global(name, scope.top()),
            _ => global,
        }
    }

    fn install(&mut self, datum: &Datum, provided: &mut Vec<Identifier>) -> Result<()> {
        let library = self.library.clone();
        let (datum, special) = self.head_expand(datum, &library)?;
        let form = Form::new(&datum, special.ok_or_else(|| datum.span.diagnostic("not a definition"))?, &library);
        match form.special.kind {
            SpecialKind::Provide => provided.extend(form.operands.iter().filter_map(Datum::as_identifier).cloned()),
            SpecialKind::DefineSyntax => self.define_syntax(&form)?,
            SpecialKind::Begin => form.operands.iter().try_for_each(|datum| self.install(datum, provided))?,
            _ => {
                let (name, value) = definition_parts(&form)?;
                if library.own(identifier(&name)?).is_some() {
                    return Err(name.span.diagnostic(format!("the library defines {name} twice")));
                }
                self.add_global(identifier(&name)?.clone(), Origin::Library(value), &library);
            }
        }
        Ok(())
    }

    /// The value in a built-in's [`Origin::Library`].
    pub fn expand_built_in(&mut self, value: &Datum) -> Result<Expr> {
        self.fuel = FUEL;
        self.expression(value, &self.library.clone())
    }

    /// The forms of a library text for the program's top level. A name for which there is an `own_name` becomes that,
    /// and is the program's; every other name means the built-in.
    pub fn instantiate(&mut self, text: &'static str, own_name: &dyn Fn(&str) -> Option<String>) -> Result<Vec<Datum>> {
        let mark = self.private_mark();
        self.keep_marks();
        let rename = |identifier: &Identifier| match own_name(&identifier.name) {
            Some(name) => Identifier::new(&name),
            None => Identifier { name: identifier.name.clone(), mark },
        };
        Ok(forms_of(text)?.iter().map(|form| form.map_identifiers(&rename)).collect())
    }

    /// The variable that a name means at the program's top level.
    pub fn global(&self, name: &str) -> Option<Rc<Global>> {
        let name = Identifier::new(name);
        self.top.own(&name).or_else(|| self.public.own(&name))?.into_global()
    }

    /// Whether a name means a built-in at the program's top level.
    pub fn means_built_in(&self, name: &str) -> bool {
        self.global(name).is_some_and(|global| Binding::Global(global).is_built_in())
    }

    /// A built-in variable, even a private one.
    pub fn built_in(&self, name: &str) -> Option<Rc<Global>> {
        self.library.own(&Identifier::new(name))?.into_global()
    }

    /// Every global of the program and of the files that it requires, in order of first mention.
    pub fn program_globals(&self) -> impl Iterator<Item = &Rc<Global>> {
        self.globals.iter().filter(|global| !global.is_built_in())
    }

    /// The names that mean something at the top level: the program's own first, then the built-ins.
    pub fn names(&self) -> Vec<Name> {
        let means_something = |binding: &Binding| match binding {
            Binding::SpecialForm(special) => !special.is_unsupported(),
            other => !other.is_undeclared(),
        };
        let entries = self.top.unmarked().into_iter().chain(self.public.unmarked());
        entries.filter(|(_, binding)| means_something(binding)).map(|(name, _)| name).collect()
    }
}
