//! The calls that are under way. Steel's own trace does not tell reliably which function a frame belongs to.

use std::iter::successors;
use std::rc::Rc;

use super::Value;
use super::ir::Prototype;

/// A stack, innermost call first. Copies share it, so that a continuation can keep one.
#[derive(Clone, Default)]
pub struct Frames(Option<Rc<Frame>>);

struct Frame {
    procedure: Value,
    callers: Frames,
}

impl Frames {
    /// The procedure that is running.
    #[inline]
    pub fn procedure(&self) -> Option<&Value> {
        Some(&self.0.as_ref()?.procedure)
    }

    /// Starts a call. A tail call takes its caller's place.
    #[inline]
    pub fn enter(&mut self, procedure: Value, is_tail: bool) {
        if is_tail {
            if let Some(frame) = self.0.as_mut().and_then(Rc::get_mut) {
                return frame.procedure = procedure;
            }
            self.leave();
        }
        self.0 = Some(Rc::new(Frame { procedure, callers: Frames(self.0.take()) }));
    }

    #[inline]
    pub fn leave(&mut self) {
        self.0 = self.0.take().and_then(|frame| frame.callers.0.clone());
    }

    /// The functions that are running or waiting, innermost first.
    pub fn prototypes(&self) -> impl Iterator<Item = &Prototype> {
        let frames = successors(self.0.as_deref(), |frame| frame.callers.0.as_deref());
        frames.filter_map(|frame| Some(frame.procedure.as_closure()?.prototype()))
    }
}

impl Drop for Frames {
    /// A loop, since the stack may be millions deep.
    fn drop(&mut self) {
        while let Some(mut frame) = self.0.take().and_then(Rc::into_inner) {
            self.0 = frame.callers.0.take();
        }
    }
}
