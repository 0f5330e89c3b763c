//! The calls that are under way. Steel's own trace does not tell reliably which function a frame belongs to.

use std::iter::successors;
use std::mem;
use std::rc::Rc;

use steel::SteelVal;

use super::Value;
use super::ir::{FrameKind, FrameView, Group};
use super::on_steel::{SteelCall, SteelFunction};
use super::register_machine::{Liveness, Waiting};
use super::value::{Calls, Holder, MaybeSite, Tracer};
use crate::syntax::Name;

/// A stack, innermost call first. Copies share it, so that a continuation can keep one.
#[derive(Clone, Default)]
pub struct Frames(Option<Rc<Frame>>);

#[derive(Clone)]
pub struct Frame {
    pub procedure: Value,
    /// The procedure's text, if that is what Steel is running.
    pub code: Option<Rc<SteelFunction>>,
    /// Whether that text has been started, so that to start it again is a jump.
    pub has_entered: bool,
    /// Where the next frame out waits.
    called_at: MaybeSite,
    pub kind: FrameKind,
    /// The compiled calls that this one has become, while they wait for Steel or have failed.
    pub compiled: Option<Box<Waiting>>,
    /// If it starts a segment of Steel's stack, the continuation that returns to the one below.
    pub way_back: Option<SteelVal>,
    /// How many frames there are from the start of its segment.
    depth: u32,
    /// Whether an error makes it return.
    pub is_handler: bool,
    /// Under `explain`, the number of the recorded call that it is, or works for.
    pub recorded_call: Option<u32>,
    pub callers: Frames,
}

impl Frames {
    #[inline]
    pub fn running_code(&self) -> Option<&Rc<SteelFunction>> {
        self.0.as_ref()?.code.as_ref()
    }

    #[inline]
    pub fn top(&self) -> &Frame {
        self.0.as_ref().expect("Steel runs only inside a call")
    }

    /// It is a copy if a continuation shares the frame.
    #[inline(always)]
    pub fn top_mut(&mut self) -> &mut Frame {
        let top = self.0.as_mut().expect("Steel runs only inside a call");
        // `make_mut` is too large to be inlined.
        if Rc::strong_count(top) == 1 {
            Rc::get_mut(top).expect("a frame has no weak references")
        } else {
            Rc::make_mut(top)
        }
    }

    /// How many frames the running segment has.
    #[inline]
    pub fn depth(&self) -> u32 {
        match &self.0 {
            Some(frame) if frame.way_back.is_none() => frame.depth,
            _ => 0,
        }
    }

    #[inline]
    pub fn recorded_call(&self) -> Option<u32> {
        self.0.as_ref()?.recorded_call
    }

    /// Starts a call. A tail call takes its caller's place. `group` is that of a closure.
    #[inline(always)]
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
            frame.has_entered = false;
            if loops.is_none() {
                frame.kind = FrameKind::Other;
            }
            return;
        }
        let (called_at, kind) = match loops {
            Some(group) => (group.loop_site.borrow().clone(), FrameKind::InnerLoop),
            None => (call.origin.site.clone(), FrameKind::Other),
        };
        let (depth, callers) = (self.depth() + 1, mem::take(self));
        let (compiled, way_back, has_entered, is_handler) = Default::default();
        self.0 = Some(Rc::new(Frame {
            procedure,
            code,
            has_entered,
            called_at,
            kind,
            compiled,
            way_back,
            depth,
            is_handler,
            recorded_call: callers.recorded_call(),
            callers,
        }));
    }

    #[inline]
    pub fn leave(&mut self) {
        self.0 = self.0.take().and_then(|frame| frame.callers.0.clone());
    }

    fn outwards(&self) -> impl Iterator<Item = &Rc<Frame>> {
        successors(self.0.as_ref(), |frame| frame.callers.0.as_ref())
    }

    /// The stack from the innermost handler on.
    pub fn at_handler(&self) -> Option<Frames> {
        self.outwards().find(|frame| frame.is_handler).map(|frame| Frames(Some(frame.clone())))
    }

    /// The calls of both back ends, innermost first. That one's site is not known here, unless it is compiled.
    pub fn iter(&self) -> impl Iterator<Item = FrameView<'_>> {
        let mut waits_at = None;
        self.outwards().flat_map(move |frame| {
            let site = mem::replace(&mut waits_at, frame.called_at.as_deref());
            let owner = frame.procedure.as_closure().map(|closure| closure.prototype().owner.as_ref());
            let own = owner.map(|owner| FrameView { owner, site, kind: frame.kind.clone() });
            frame.compiled.iter().flat_map(|waiting| waiting.frames(&frame.kind)).chain(own)
        })
    }

    /// The innermost of the user's definitions that is under way.
    pub fn running_owner(&self) -> Option<Name> {
        self.iter().find_map(|frame| frame.owner).cloned()
    }

    /// Lets go of what is kept only for a backtrace, in the frames that no continuation shares.
    pub fn drop_dead_values(&mut self) {
        let (mut rest, mut liveness) = (self, Liveness::default());
        while let Some(frame) = rest.0.as_mut().and_then(Rc::get_mut) {
            if let FrameKind::Definition { parameters, .. } = &mut frame.kind {
                for parameter in parameters.iter_mut().filter(|parameter| parameter.has_parts()) {
                    *parameter = Value::gone();
                }
            }
            if let Some(waiting) = &mut frame.compiled {
                waiting.drop_dead_values(&mut liveness);
            }
            rest = &mut frame.callers;
        }
    }
}

impl Calls for Frames {
    fn trace(&self, tracer: &mut Tracer) {
        if let Some(frame) = &self.0 {
            tracer.holder(frame);
        }
    }
}

/// What Steel's own continuation holds cannot be seen.
impl Holder for Frame {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.values([&self.procedure]);
        if let FrameKind::Definition { parameters, .. } = &self.kind {
            tracer.values(parameters);
        }
        if let Some(waiting) = &self.compiled {
            waiting.trace(tracer);
        }
        self.callers.trace(tracer);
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
