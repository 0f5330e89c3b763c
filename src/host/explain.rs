//! Turns Steel's errors into the user's terms.

use indexmap::IndexSet;
use steel::SteelErr;
use steel::rerrs::ErrorKind as SteelErrorKind;

use super::error::Cause;
use super::lower::{Action, Site};
use super::runtime::{self, LAST_CALL, Runtime};
use super::{ErrorKind, Fault, Value, limits};
use crate::syntax::{Diagnostic, Global, nearest, unsupported_note};

/// With this many calls unfinished, it is recursion that used the memory.
const DEEP: usize = 50_000;
const CALLERS_SHOWN: usize = 4;

impl Runtime {
    /// `look_up` gives a global's value, where that can be had.
    pub fn explain(&self, error: &SteelErr, look_up: &dyn Fn(&Global) -> Option<Value>) -> Fault {
        let thrown = runtime::take_thrown();
        let is_stopped = limits::memory_exceeded() || self.interrupter.is_raised();
        let linker = self.linker.borrow();
        let near = error.span().and_then(|span| linker.site_near(span));
        // A stop can come at any instruction; other errors come at a call, or inside the library.
        let site = near.filter(|(_, exact)| *exact || is_stopped).map(|(site, _)| site).or(LAST_CALL.get());
        let site = site.map(|site| linker.site(site));
        let depth = error.stack_trace().as_ref().map_or(0, |trace| trace.trace().len());
        let mut fault = match thrown {
            _ if self.interrupter.is_raised() => Fault::interrupted(),
            _ if depth > DEEP && (limits::memory_exceeded() || error.to_string().contains("stack overflow")) => {
                Fault::new(ErrorKind::Memory, Cause::Plain, "recursion too deep; does it ever reach a base case?")
            }
            _ if limits::memory_exceeded() => Fault::out_of_memory(),
            Some(fault) if matches!(fault.0.cause, Cause::Undefined) => self.undefined(site),
            Some(fault) => fault,
            None => self.failed_call(error, site, look_up),
        };
        let diagnostic = &mut fault.0.error.diagnostic;
        if diagnostic.location.is_none() {
            diagnostic.location = site.map_or(&*self.form.borrow(), |site| &site.span).location().map(Box::new);
            diagnostic.function = site.and_then(|site| site.function.as_deref()).map(str::to_owned);
            diagnostic.notes.extend(self.callers(error, diagnostic.function.as_deref()));
        }
        fault
    }

    /// Names some of the user's functions that were waiting for the failed one. Steel's trace has no tail calls,
    /// and tells only the function of a frame, not its place.
    fn callers(&self, error: &SteelErr, failed: Option<&str>) -> Option<String> {
        let linker = self.linker.borrow();
        let frames = error.stack_trace().as_ref()?.trace().iter().rev().take(DEEP);
        let functions =
            frames.filter_map(|frame| linker.site(linker.site_near((*frame.span())?)?.0).function.as_deref());
        let names: IndexSet<&str> = functions.filter(|name| Some(*name) != failed).collect();
        (!names.is_empty()).then(|| {
            format!("while running {}", names.into_iter().take(CALLERS_SHOWN).collect::<Vec<_>>().join(", within "))
        })
    }

    /// Steel itself objects only to a call: of what is no function, or with the wrong number of arguments.
    fn failed_call(&self, error: &SteelErr, site: Option<&Site>, look_up: &dyn Fn(&Global) -> Option<Value>) -> Fault {
        let Some(Action::Call { operator: Some(global), count }) = site.map(|site| &site.action) else {
            return vague(error);
        };
        if self.linker.borrow().defined(global).is_none() && error.kind() == SteelErrorKind::BadSyntax {
            return self.undefined(site);
        }
        let fault =
            look_up(global).and_then(|value| super::builtins::check_callable(&value, *count, Some(&global.name)).err());
        fault.unwrap_or_else(|| vague(error))
    }

    fn undefined(&self, site: Option<&Site>) -> Fault {
        let (name, is_assignment) = match site.map(|site| &site.action) {
            Some(Action::Read(name)) => (name, false),
            Some(Action::Assign(name)) => (name, true),
            Some(Action::Call { operator: Some(global), .. }) => (&global.name, false),
            _ => return Fault::plain("a variable is used before its definition"),
        };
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
            diagnostic.notes.extend(unsupported_note(name).map(str::to_owned).or(near));
        }
        diagnostic.into()
    }
}

fn vague(error: &SteelErr) -> Fault {
    let message = match error.kind() {
        SteelErrorKind::ArityMismatch => "a function was called with the wrong number of arguments",
        SteelErrorKind::BadSyntax => "something that is not a function was called",
        _ => return Fault::plain("qubic could not run this; that is a fault in qubic, not in your program"),
    };
    Fault::new(ErrorKind::Raised, Cause::Contract, message)
}
