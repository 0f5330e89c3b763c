//! Puts an error in the user's terms: where it arose, and who was waiting.

use std::ptr;

use steel::SteelErr;

use super::context::Context;
use super::ir::FrameKind;
use super::value::{SourceSite, THROWN};
use super::{CallFrame, ErrorKind, Exception, Value, backtrace_notes};
use crate::terminal::clipped;

/// With this many calls unfinished, it is recursion that used the memory.
const DEEP: usize = 50_000;
const FRAME_LIMIT: usize = 32;
/// How many frames are searched for the backtrace of an error that is caught.
const CAUGHT_FRAMES: usize = 100;
const DETAILED_CALLS: usize = 3;
const ARGUMENT_LIMIT: usize = 8;
/// In characters.
const ARGUMENT_LENGTH: usize = 30;

impl Context {
    /// The exception that a Steel error stands for.
    pub fn exception_for(&self, error: &SteelErr) -> Exception {
        let mut exception = THROWN.take().unwrap_or_else(|| ErrorKind::Internal.into());
        if exception.0.site.is_none()
            && let Some(running) = self.frames.borrow().running_code()
        {
            exception.0.site = self.steel.failed_site(error, running);
        }
        exception
    }

    pub fn locate(&self, exception: Exception) -> Exception {
        self.locate_within(exception, usize::MAX)
    }

    /// A program may catch any number of errors, so the time for each must not grow with the stack.
    pub fn locate_caught(&self, exception: Exception) -> Exception {
        self.locate_within(exception, CAUGHT_FRAMES)
    }

    /// An error inside the library is laid on the user's latest call of it.
    fn locate_within(&self, mut exception: Exception, frames: usize) -> Exception {
        let site = exception.0.site.take().or_else(|| self.last_library_call.borrow().clone());
        let error = &mut exception.0.error;
        if error.diagnostic.location.is_some() {
            return exception;
        }
        if error.kind == ErrorKind::Memory && self.frames.borrow().iter().nth(DEEP).is_some() {
            error.diagnostic.message = "recursion too deep; does it ever reach a base case?".into();
        }
        let diagnostic = &mut error.diagnostic;
        diagnostic.location = site.as_ref().map_or(&*self.form.borrow(), |site| &site.span).location().map(Box::new);
        diagnostic.function = site.as_ref().and_then(|site| site.function.as_deref()).map(str::to_owned);
        // Where a limit stops a program is a matter of chance, and compiled code may be between two calls then.
        let detailed_calls = if error.kind == ErrorKind::Raised { DETAILED_CALLS } else { 0 };
        error.frames = self.backtrace(site.as_deref(), detailed_calls, frames).into();
        diagnostic.notes.extend(backtrace_notes(&error.frames, diagnostic.function.as_deref()));
        exception
    }

    /// The innermost calls of top-level functions in detail, and the nearest call of each other function that waits.
    /// One that made a tail call is not waiting.
    fn backtrace(&self, failed_at: Option<&SourceSite>, mut detailed_calls: usize, frames: usize) -> Vec<CallFrame> {
        let (mut backtrace, mut loop_site): (Vec<CallFrame>, _) = (Vec::new(), None);
        for (depth, frame) in self.frames.borrow().iter().take(frames).enumerate() {
            let site = loop_site.take().unwrap_or(if depth == 0 { failed_at } else { frame.site });
            if matches!(frame.kind, FrameKind::InnerLoop) {
                loop_site = Some(site);
            }
            let Some(function) = frame.owner else { continue };
            let mut arguments = None;
            if let FrameKind::Definition { parameters, has_rest } = frame.kind
                && detailed_calls > 0
                // With no arguments to show, the failed function's line would only repeat the error's place.
                && !(parameters.is_empty() && site.map(ptr::from_ref) == failed_at.map(ptr::from_ref))
            {
                detailed_calls -= 1;
                arguments = Some(argument_texts(&parameters, has_rest));
            }
            if arguments.is_some() || backtrace.iter().all(|listed| *listed.function != **function) {
                let line = site.map(|site| site.span.line());
                backtrace.push(CallFrame { function: function.to_string(), arguments, line });
            }
            if backtrace.len() == FRAME_LIMIT {
                break;
            }
        }
        backtrace
    }
}

fn argument_texts(parameters: &[Value], has_rest: bool) -> Vec<String> {
    let (fixed, rest) = parameters.split_at(parameters.len() - usize::from(has_rest));
    let arguments = fixed.iter().chain(rest.iter().flat_map(|list| list.items()));
    let text = |argument: &Value| if argument.is_eq(&Value::gone()) { "…".into() } else { argument.brief() };
    arguments.take(ARGUMENT_LIMIT).map(|argument| clipped(&text(argument), ARGUMENT_LENGTH)).collect()
}
