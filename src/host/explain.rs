//! Puts an error in the user's terms: where it arose, and who was waiting.

use std::ptr;
use std::rc::Rc;

use steel::SteelErr;

use super::context::{self, Context};
use super::error::ExceptionKind;
use super::frames::CallerKind;
use super::ir::{GlobalUse, Site};
use super::value::Procedure;
use super::{CallFrame, ErrorKind, Exception, Value, backtrace_notes, machine};
use crate::syntax::{Diagnostic, Span, mistakes, nearest};
use crate::terminal::clipped;

/// With this many calls unfinished, it is recursion that used the memory.
const DEEP: usize = 50_000;
const FRAME_LIMIT: usize = 32;
const DETAILED_CALLS: usize = 3;
const ARGUMENT_LIMIT: usize = 8;
/// In characters.
const ARGUMENT_LENGTH: usize = 30;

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
        if error.kind == ErrorKind::Memory && self.frames.borrow().callers().nth(DEEP).is_some() {
            error.diagnostic.message = "recursion too deep; does it ever reach a base case?".into();
        }
        let diagnostic = &mut error.diagnostic;
        diagnostic.location = site.as_ref().map_or(&*self.form.borrow(), |site| &site.span).location().map(Box::new);
        diagnostic.function = site.as_ref().and_then(|site| site.function.as_deref()).map(str::to_owned);
        // Where a limit stops a program is a matter of chance, and compiled code may be between two calls then.
        let detailed_calls = if error.kind == ErrorKind::Raised { DETAILED_CALLS } else { 0 };
        error.frames = self.backtrace(site.as_deref(), detailed_calls).into();
        diagnostic.notes.extend(backtrace_notes(&error.frames, diagnostic.function.as_deref()));
        exception
    }

    /// The innermost calls of top-level functions in detail, and the nearest call of each other function that waits.
    /// One that made a tail call is not waiting.
    fn backtrace(&self, failed_at: Option<&Site>, mut detailed_calls: usize) -> Vec<CallFrame> {
        let (mut backtrace, mut loop_site): (Vec<CallFrame>, _) = (Vec::new(), None);
        for (depth, caller) in self.frames.borrow().callers().enumerate() {
            let site = loop_site.take().unwrap_or(if depth == 0 { failed_at } else { caller.site });
            if matches!(caller.role, CallerKind::InnerLoop) {
                loop_site = Some(site);
            }
            let Some(function) = caller.owner else { continue };
            let mut arguments = None;
            if let CallerKind::Definition { parameters, has_rest } = caller.role
                && detailed_calls > 0
                // With no arguments to show, the failed function's line would only repeat the error's place.
                && !(parameters.is_empty() && site.map(ptr::from_ref) == failed_at.map(ptr::from_ref))
            {
                detailed_calls -= 1;
                arguments = Some(argument_texts(&parameters, has_rest));
            }
            if arguments.is_some() || backtrace.iter().all(|frame| frame.function != function) {
                backtrace.push(CallFrame {
                    function: function.into(),
                    arguments,
                    line: site.map(|site| site.span.line()),
                });
            }
            if backtrace.len() == FRAME_LIMIT {
                break;
            }
        }
        backtrace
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
        let mut diagnostic = Diagnostic::undefined(name);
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

fn argument_texts(parameters: &[&Value], has_rest: bool) -> Vec<String> {
    let (fixed, rest) = parameters.split_at(parameters.len() - usize::from(has_rest));
    let arguments = fixed.iter().copied().chain(rest.iter().flat_map(|list| list.items()));
    arguments.take(ARGUMENT_LIMIT).map(|argument| clipped(&argument.brief(), ARGUMENT_LENGTH)).collect()
}
