//! One interpreter's top level: what its names mean, and the values of its globals.

use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;

use super::ir::{GlobalCell, Prototype};
use super::value::{ExceptionKind, MaybeSite, Procedure};
use super::{Exception, Fallible, Native, Value};
use crate::syntax::{Diagnostic, Expander, Global, Span, mistakes, nearest};

pub struct Namespace {
    pub expander: Expander,
    /// Tells this interpreter's functions from any other's.
    pub interpreter: u64,
    /// Whether a global that compiled code relies on has been invalidated, and that code not yet discarded.
    pub has_stale_code: bool,
    /// What each index of [`crate::syntax::Origin::Native`] stands for.
    pub natives: Vec<Value>,
    /// By the global's number. A global gets its cell when code first mentions it.
    pub cells: FxHashMap<usize, Rc<GlobalCell>>,
    /// Cells whose first value takes running code, each with the function that sets it. These are called in order
    /// before each top-level form, until one form gets past them.
    pub pending: Vec<(Rc<GlobalCell>, Value)>,
}

impl Namespace {
    pub fn new(expander: Expander, natives: Vec<Value>) -> Namespace {
        static INTERPRETERS: AtomicU64 = AtomicU64::new(0);
        let interpreter = INTERPRETERS.fetch_add(1, Ordering::Relaxed);
        let (cells, pending) = Default::default();
        Namespace { expander, interpreter, has_stale_code: false, natives, cells, pending }
    }

    /// The value of a global whose definition has run.
    pub fn value_of(&self, global: &Global) -> Option<Value> {
        self.cells.get(&global.number).filter(|cell| cell.is_defined.get())?.get()
    }

    pub fn native(&self, name: &str) -> &'static Native {
        let named = |value: &Value| match value.get() {
            Ok(&Procedure::Native(native)) if native.names[0] == name => Some(native),
            _ => None,
        };
        self.natives.iter().find_map(named).expect("the language has this native")
    }

    /// A host can pass any value to any interpreter, but a function needs the globals and the machine of its own.
    #[inline]
    pub fn check_same_interpreter(&self, prototype: &Prototype) -> Fallible<()> {
        if prototype.interpreter != self.interpreter {
            return Err(Exception::plain("this function belongs to another interpreter"));
        }
        Ok(())
    }

    /// Places a refused call. Where the operator is no function, a beginner's usual slips are looked for.
    #[cold]
    pub fn refused_call(&self, mut exception: Exception, operator: &Value, site: &MaybeSite) -> Exception {
        if let Some(site) = site
            && !operator.is::<&Procedure>()
            && let Some(note) = mistakes::uncallable_note(&site.span, |name| self.expander.built_in(name).is_some())
        {
            exception.0.error.diagnostic.notes = vec![note];
        }
        exception.at(site)
    }

    /// The error for a variable that has no value.
    #[cold]
    pub fn undefined(&self, name: &str, site: &MaybeSite, is_assignment: bool) -> Exception {
        let all_names = self.expander.names();
        let names = all_names.iter().map(AsRef::as_ref);
        let mut diagnostic = Diagnostic::undefined(name);
        if let Some(declaration) = self.expander.global(name).and_then(|global| global.declaration.borrow().clone()) {
            diagnostic.notes.push(format!("its definition on line {} has not run", declaration.line()));
        } else if is_assignment {
            diagnostic.message.insert_str(0, "set!: ");
            if let Some(near) = nearest(name, names) {
                diagnostic.notes.push(format!("did you mean {near}?"));
            }
            diagnostic.notes.push(format!("set! changes a variable that exists; first write (define {name} '())"));
        } else {
            let span = site.as_ref().map_or_else(Span::nowhere, |site| site.span.clone());
            diagnostic.notes.extend(mistakes::undefined_note(name, &span, names));
        }
        Exception::new(ExceptionKind::Contract, diagnostic).at(site)
    }
}
