//! Compiled calls that have been set aside, while Steel makes a call for them or because they have failed.

use std::ops::Range;
use std::rc::Rc;

use super::fiber::{Fiber, Suspension};
use super::liveness::Liveness;
use crate::host::ir::{FrameKind, FrameView};
use crate::host::value::Tracer;

/// A fiber that a continuation shares is copied whole only up to so many frames.
const COPIED_FRAMES: usize = 16;

/// A frame of a fiber, with those that wait for it. Copies share the fiber.
#[derive(Clone)]
pub struct Waiting {
    fiber: Rc<Fiber>,
    innermost: Suspension,
}

impl Waiting {
    pub(super) fn new(mut fiber: Fiber) -> Waiting {
        Waiting { innermost: fiber.suspension.take().expect("the fiber is suspended"), fiber: Rc::new(fiber) }
    }

    /// Splits off the innermost frame of a shared fiber, so that to go on with it takes no copy of all the others.
    pub fn split(&mut self) -> Option<Waiting> {
        if self.innermost.depth < COPIED_FRAMES || Rc::strong_count(&self.fiber) == 1 {
            return None;
        }
        let inner = Waiting::new(self.copy(1));
        self.innermost = self.fiber.outwards(self.innermost).nth(1)?;
        Some(inner)
    }

    /// A suspended fiber of just these frames.
    pub(super) fn into_fiber(self) -> Fiber {
        match Rc::try_unwrap(self.fiber) {
            Ok(mut fiber) => {
                fiber.unwind_to(self.innermost.depth);
                fiber.suspension = Some(self.innermost);
                fiber
            }
            Err(fiber) => Waiting { fiber, ..self }.copy(self.innermost.depth + 1),
        }
    }

    fn copy(&self, frames: usize) -> Fiber {
        let Waiting { fiber, innermost } = self;
        let outermost = fiber.outwards(*innermost).take(frames).last().unwrap_or(*innermost);
        let largest_frame = fiber.generations.iter().map(|generation| generation.largest_frame.get()).max();
        let mut copy = Fiber::default();
        copy.registers = fiber.registers.copy(outermost.base..innermost.base + largest_frame.unwrap_or(0));
        copy.returns = fiber.returns[outermost.depth..innermost.depth].to_vec();
        copy.generations = fiber.generations.clone();
        let window = copy.registers.window(innermost.base - outermost.base);
        // SAFETY: the copy has the same frames and code, and the original keeps the values alive until it has its roots.
        unsafe { copy.suspend(innermost.at, window, true) };
        copy
    }

    pub fn frames<'a>(&'a self, on_steel: &'a FrameKind) -> impl Iterator<Item = FrameView<'a>> {
        self.fiber.frames(self.innermost, on_steel)
    }

    pub fn trace(&self, tracer: &mut Tracer) {
        tracer.holder(&self.fiber);
    }

    /// Lets go of what the calls will not use again, unless a continuation shares them.
    pub fn drop_dead_values(&mut self, liveness: &mut Liveness) {
        if let Some(fiber) = Rc::get_mut(&mut self.fiber) {
            fiber.unwind_to(self.innermost.depth);
            // SAFETY: that is its innermost frame now.
            unsafe { fiber.drop_dead_values(self.innermost, Range::default(), liveness) }
        }
    }
}
