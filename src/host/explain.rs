//! Puts an error in the user's terms: where it arose, and who was waiting.

use std::rc::Rc;

use indexmap::IndexSet;
use steel::SteelErr;

use super::context::{self, Context};
use super::error::ExceptionKind;
use super::ir::{GlobalUse, Site};
use super::value::Procedure;
use super::{ErrorKind, Exception, Value, machine};
use crate::syntax::{Diagnostic, Span, mistakes, nearest};

/// With this many calls unfinished, it is recursion that used the memory.
const DEEP: usize = 50_000;
const CALLERS_SHOWN: usize = 4;

impl Context {
    /// The exception that a Steel error stands for.
    pub fn explain(&self, error: &SteelErr) -> Exception {
        // Steel gives up by itself at ten million frames.
        let unforeseen = || {
            if error.to_string().contains("stack overflow") {
                Exception::out_of_memory()
            } else {
                Exception::internal()
            }
        };
        let mut exception = context::take_thrown().unwrap_or_else(unforeseen);
        if exception.0.site.is_none() {
            exception.0.site = machine::failed_site(self, error);
        }
        self.locate(exception)
    }

    /// An error inside the library is laid on the user's latest call of it.
    pub fn locate(&self, mut exception: Exception) -> Exception {
        let site = exception.0.site.take().or_else(|| self.last_call.borrow().clone());
        let error = &mut exception.0.error;
        if error.diagnostic.location.is_some() {
            return exception;
        }
        if error.kind == ErrorKind::Memory && self.frames.borrow().prototypes().nth(DEEP).is_some() {
            error.diagnostic.message = "recursion too deep; does it ever reach a base case?".into();
        }
        let diagnostic = &mut error.diagnostic;
        diagnostic.location = site.as_ref().map_or(&*self.form.borrow(), |site| &site.span).location().map(Box::new);
        diagnostic.function = site.as_ref().and_then(|site| site.function.as_deref()).map(str::to_owned);
        diagnostic.notes.extend(self.callers(diagnostic.function.as_deref()));
        exception
    }

    /// Names some of the user's functions that were waiting for the failed one. One that made a tail call is not waiting.
    fn callers(&self, failed: Option<&str>) -> Option<String> {
        let (frames, mut names) = (self.frames.borrow(), IndexSet::new());
        let owners = frames.prototypes().filter_map(|prototype| prototype.owner.as_deref());
        let distinct = owners.filter(|name| Some(*name) != failed && names.insert(*name));
        let shown: Vec<&str> = distinct.take(CALLERS_SHOWN).collect();
        (!shown.is_empty()).then(|| format!("while running {}", shown.join(", within ")))
    }

    /// Places a refused call. Where the operator is no function, a beginner's usual slips are looked for.
    #[cold]
    pub fn refused_call(&self, mut exception: Exception, operator: &Value, site: &Option<Rc<Site>>) -> Exception {
        let is_built_in = |name: &str| self.expander.borrow().built_in(name).is_some();
        if let Some(site) = site.as_ref().filter(|_| !operator.is::<&Procedure>())
            && let Some(note) = mistakes::uncallable_note(&site.span, is_built_in)
        {
            exception.0.error.diagnostic.notes = vec![note];
        }
        exception.at(site)
    }

    #[cold]
    pub fn undefined_global(&self, used: &GlobalUse) -> Exception {
        let span = used.site.as_ref().map_or_else(Span::nowhere, |site| site.span.clone());
        self.undefined(&used.cell.global.name, &span, used.is_assignment).at(&used.site)
    }

    pub fn undefined(&self, name: &str, span: &Span, is_assignment: bool) -> Exception {
        let expander = self.expander.borrow();
        let declaration = expander.global(name).and_then(|global| global.declaration.borrow().clone());
        let names = expander.names();
        let near = nearest(name, names.iter().map(AsRef::as_ref)).map(|near| format!("did you mean {near}?"));
        let mut diagnostic = Diagnostic::new(format!("{name} is not defined"));
        if let Some(declaration) = declaration {
            diagnostic.notes.push(format!("its definition on line {} has not run", declaration.line()));
        } else if is_assignment {
            diagnostic.message.insert_str(0, "set!: ");
            diagnostic.notes.extend(
                near.into_iter()
                    .chain([format!("set! changes a variable that exists; first write (define {name} '())")]),
            );
        } else {
            diagnostic.notes.extend(mistakes::undefined_note(name, span, names.iter().map(AsRef::as_ref)));
        }
        let mut exception = Exception::from(diagnostic);
        exception.0.kind = ExceptionKind::Contract;
        exception
    }
}
