//! The calls that are under way. Steel's own trace does not tell reliably which function a frame belongs to.

use std::iter::successors;
use std::mem;
use std::rc::Rc;

use super::Value;
use super::ir::{FrameKind, FrameView, Group};
use super::on_steel::{SteelCall, SteelFunction};
use super::register_machine::Fiber;
use super::value::MaybeSite;
use crate::syntax::Name;

/// A stack, innermost call first. Copies share it, so that a continuation can keep one.
#[derive(Clone, Default)]
pub struct Frames(Option<Rc<Frame>>);

#[derive(Clone)]
pub struct Frame {
    pub procedure: Value,
    /// The procedure's text, if that is what Steel is running.
    code: Option<Rc<SteelFunction>>,
    /// Where the next frame out waits.
    called_at: MaybeSite,
    pub kind: FrameKind,
    /// The compiled calls that this one has become, while they wait for Steel or have failed.
    pub fiber: Option<Box<Fiber>>,
    pub callers: Frames,
}

impl Frames {
    pub fn running_code(&self) -> Option<&Rc<SteelFunction>> {
        self.0.as_ref()?.code.as_ref()
    }

    #[inline]
    pub fn top(&self) -> &Frame {
        self.0.as_ref().expect("Steel runs only inside a call")
    }

    /// It is a copy if a continuation shares the frame.
    #[inline]
    pub fn top_mut(&mut self) -> &mut Frame {
        Rc::make_mut(self.0.as_mut().expect("Steel runs only inside a call"))
    }

    /// Starts a call. A tail call takes its caller's place. `group` is that of a closure.
    #[inline]
    pub fn enter(
        &mut self,
        procedure: Value,
        code: Option<Rc<SteelFunction>>,
        group: Option<&Group>,
        call: &SteelCall,
    ) {
        let loops = group.filter(|group| group.is_loop.get());
        if call.is_tail {
            let frame = self.top_mut();
            frame.procedure = procedure;
            frame.code = code;
            if loops.is_none() {
                frame.kind = FrameKind::Other;
            }
            return;
        }
        let (called_at, kind) = match loops {
            Some(group) => (group.loop_site.borrow().clone(), FrameKind::InnerLoop),
            None => (call.origin.site.clone(), FrameKind::Other),
        };
        self.0 = Some(Rc::new(Frame { procedure, code, called_at, kind, fiber: None, callers: mem::take(self) }));
    }

    #[inline]
    pub fn leave(&mut self) {
        self.0 = self.0.take().and_then(|frame| frame.callers.0.clone());
    }

    /// The calls of both back ends, innermost first. That one's site is not known here, unless it is compiled.
    pub fn iter(&self) -> impl Iterator<Item = FrameView<'_>> {
        let mut waits_at = None;
        successors(self.0.as_deref(), |frame| frame.callers.0.as_deref()).flat_map(move |frame| {
            let site = mem::replace(&mut waits_at, frame.called_at.as_deref());
            let closure = frame.procedure.as_closure().filter(|_| frame.fiber.is_none());
            let owner = closure.map(|closure| closure.prototype().owner.as_ref());
            let own = owner.map(|owner| FrameView { owner, site, kind: frame.kind.clone() });
            frame.fiber.iter().flat_map(|fiber| fiber.frames(&frame.kind)).chain(own)
        })
    }

    /// The innermost of the user's definitions that is under way.
    pub fn running_owner(&self) -> Option<Name> {
        self.iter().find_map(|frame| frame.owner).cloned()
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
