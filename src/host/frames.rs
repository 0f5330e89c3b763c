//! The calls that are under way. Steel's own trace does not tell reliably which function a frame belongs to.

use std::iter::successors;
use std::rc::Rc;

use super::Value;
use super::compiler::Fiber;
use super::ir::Site;
use crate::syntax::Name;

/// A stack, innermost call first. Copies share it, so that a continuation can keep one.
#[derive(Clone, Default)]
pub struct Frames(Option<Rc<CallFrame>>);

#[derive(Clone)]
struct CallFrame {
    procedure: Value,
    /// Where the next frame out waits.
    called_at: Option<Rc<Site>>,
    record: FrameRecord,
    /// The compiled calls that this one has become, while they wait for Steel or have failed.
    fiber: Option<Box<Fiber>>,
    callers: Frames,
}

#[derive(Clone)]
enum FrameRecord {
    Definition { parameters: Box<[Value]>, has_rest: bool },
    InnerLoop,
    Other,
}

/// A function that is running or waiting. One that has made a tail call is neither.
pub struct Caller<'a> {
    /// The user's top-level definition that it is, or stands in.
    pub owner: Option<&'a str>,
    /// Where it waits.
    pub site: Option<&'a Site>,
    pub role: CallerKind<'a>,
}

pub enum CallerKind<'a> {
    /// A call of the owner, or a loop with which the owner ends.
    Definition {
        parameters: Vec<&'a Value>,
        has_rest: bool,
    },
    /// A loop in the next function out, which waits for it.
    InnerLoop,
    Other,
}

impl Frames {
    /// The procedure that is running.
    #[inline]
    pub fn procedure(&self) -> Option<&Value> {
        Some(&self.0.as_ref()?.procedure)
    }

    /// Starts a call. A tail call takes its caller's place.
    #[inline]
    pub fn enter(&mut self, procedure: Value, site: &Option<Rc<Site>>, is_tail: bool) {
        let group = procedure.as_closure().map(|closure| &closure.environment.group).filter(|group| group.is_loop());
        if let Some(frame) = self.0.as_mut().filter(|_| is_tail).map(Rc::make_mut) {
            if group.is_none() {
                frame.record = FrameRecord::Other;
            }
            return frame.procedure = procedure;
        }
        let (called_at, record) = match group {
            Some(group) => (group.loop_site(), FrameRecord::InnerLoop),
            None => (site.clone(), FrameRecord::Other),
        };
        self.0 = Some(Rc::new(CallFrame { procedure, called_at, record, fiber: None, callers: Frames(self.0.take()) }));
    }

    #[inline]
    pub fn leave(&mut self) {
        self.0 = self.0.take().and_then(|frame| frame.callers.0.clone());
    }

    /// Keeps the running function's parameters, for the report of an error.
    pub fn record_parameters(&mut self, parameters: &[Value], has_rest: bool) {
        if let Some(frame) = self.0.as_mut().map(Rc::make_mut) {
            frame.record = FrameRecord::Definition { parameters: parameters.into(), has_rest };
        }
    }

    pub fn put_fiber(&mut self, fiber: Box<Fiber>) {
        if let Some(frame) = self.0.as_mut().map(Rc::make_mut) {
            frame.fiber = Some(fiber);
        }
    }

    /// It is a copy if a continuation shares the frame.
    pub fn take_fiber(&mut self) -> Option<Box<Fiber>> {
        Rc::make_mut(self.0.as_mut()?).fiber.take()
    }

    pub fn has_fiber(&self) -> bool {
        self.0.as_ref().is_some_and(|frame| frame.fiber.is_some())
    }

    /// Innermost first. That one's site is not known here, unless it is compiled.
    pub fn callers(&self) -> impl Iterator<Item = Caller<'_>> {
        let mut waits_at = None;
        successors(self.0.as_deref(), |frame| frame.callers.0.as_deref()).flat_map(move |frame| {
            let role = || match &frame.record {
                FrameRecord::Definition { parameters, has_rest } => {
                    CallerKind::Definition { parameters: parameters.iter().collect(), has_rest: *has_rest }
                }
                FrameRecord::InnerLoop => CallerKind::InnerLoop,
                FrameRecord::Other => CallerKind::Other,
            };
            let site = std::mem::replace(&mut waits_at, frame.called_at.as_deref());
            let closure = frame.procedure.as_closure().filter(|_| frame.fiber.is_none());
            let own = closure.map(|closure| Caller { owner: closure.prototype().owner.as_deref(), site, role: role() });
            frame.fiber.iter().flat_map(move |fiber| fiber.callers(role)).chain(own)
        })
    }

    /// The innermost of the user's definitions that is under way.
    pub fn running_owner(&self) -> Option<Name> {
        self.callers().find_map(|caller| caller.owner).map(Into::into)
    }

    /// The same, but for the innermost frame.
    pub fn waiting_owner(&self) -> Option<Name> {
        self.0.as_ref()?.callers.running_owner()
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
