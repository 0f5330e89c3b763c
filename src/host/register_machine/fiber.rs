//! The stack of the compiled calls that one call from Steel led to, and the roots that keep its values alive.
//!
//! It is on the heap, so recursion is limited only by memory.

use std::cell::{Cell, RefCell};
use std::hint::assert_unchecked;
use std::iter::successors;
use std::ops::Range;
use std::rc::Rc;

use super::code::{Activation, ActivationKind, Instruction, Operand};
use super::liveness::Liveness;
use super::unchecked::{Cursor, Register, Registers, Window};
use crate::host::Value;
use crate::host::ir::{FrameKind, FrameView, Group};
use crate::host::value::{Holder, Slot, Tracer};

/// How many roots may be added between two sweeps of a fiber that is busy.
const NEW_ROOTS: usize = 256;

/// All the code that was compiled under the same assumptions about globals.
#[derive(Default)]
pub struct Generation {
    pub number: u64,
    /// Each with its group, whose address must not be reused while it is a key.
    pub code: RefCell<Vec<(Rc<Group>, Vec<Instruction>)>>,
    pub largest_frame: Cell<usize>,
}

impl Generation {
    pub fn holds(&self, place: Cursor) -> bool {
        self.code.borrow().iter().any(|(_, instructions)| place.is_in(instructions))
    }
}

#[derive(Default)]
pub struct Fiber {
    pub(super) registers: Registers,
    /// The calls that wait for a result, outermost first.
    pub(super) returns: Vec<Cursor>,
    roots: Vec<Value>,
    /// The outermost frames have waited since the last sweep, and keep the roots that it gave them. Where each one's end.
    settled: Vec<usize>,
    /// Those whose code it may be in, the latest last.
    pub(super) generations: Vec<Rc<Generation>>,
    pub(super) suspension: Option<Suspension>,
    pub(super) last_library_call: Option<Cursor>,
}

/// Where a frame left off.
#[derive(Clone, Copy)]
pub struct Suspension {
    pub at: Cursor,
    /// The index of the frame's first register.
    pub base: usize,
    /// How many frames wait for it.
    pub depth: usize,
    /// Whether the instruction is a call that is under way.
    pub is_calling: bool,
}

/// Frames.
impl Fiber {
    /// Does nothing unless there is room.
    #[inline(always)]
    pub(super) fn push_frame(&mut self, call: Cursor, window: Window, size: usize) -> Option<()> {
        self.registers.room(window, size)?;
        (self.returns.len() != self.returns.capacity()).then(|| self.returns.push(call))
    }

    /// The same frame, with room for so many registers and for one more call.
    pub(super) fn reserve_frame(&mut self, window: Window, size: usize) -> Window {
        self.returns.reserve(1);
        self.registers.reserve(window, size)
    }

    /// Gives the call that made the frame.
    #[inline(always)]
    pub(super) fn pop_frame(&mut self) -> Option<Cursor> {
        if self.returns.len() == self.settled.len() {
            self.settled.pop()?;
        }
        self.returns.pop()
    }

    /// Drops the frames that were called from the one at this depth.
    pub(super) fn unwind_to(&mut self, depth: usize) {
        self.returns.truncate(depth);
        self.settled.truncate(depth);
    }

    pub(super) fn position(&self, at: Cursor, window: Window, is_calling: bool) -> Suspension {
        Suspension { at, base: self.registers.base_of(window), depth: self.returns.len(), is_calling }
    }

    /// # Safety
    /// `at` must be the running instruction, and `window` its frame.
    pub(super) unsafe fn suspend(&mut self, at: Cursor, window: Window, is_calling: bool) {
        // Whatever runs meanwhile may overwrite the places that the registers were read from.
        self.sweep(window, if is_calling { at.get().frame } else { at.get().info().top });
        self.suspension = Some(self.position(at, window, is_calling));
    }

    /// A frame, and those that wait for it.
    pub(super) fn outwards(&self, innermost: Suspension) -> impl Iterator<Item = Suspension> {
        successors(Some(innermost), |callee| {
            let depth = callee.depth.checked_sub(1)?;
            let at = self.returns[depth];
            // SAFETY: the fiber holds the code of all its cursors.
            Some(Suspension { at, base: callee.base - unsafe { at.get() }.frame.index(), depth, is_calling: true })
        })
    }

    /// Clears it, and keeps its capacity.
    pub(super) fn clear(&mut self) {
        self.release_roots(0..self.roots.len());
        self.unwind_to(0);
        self.generations.clear();
    }

    /// The calls that are under way, innermost first. `on_steel` is what Steel's frame says of the outermost, if that is
    /// a loop.
    pub(super) fn frames<'a>(
        &'a self,
        from: Suspension,
        on_steel: &'a FrameKind,
    ) -> impl Iterator<Item = FrameView<'a>> {
        self.outwards(from).flat_map(move |Suspension { at, base, is_calling, .. }| {
            // SAFETY: the fiber holds the code of all its cursors.
            let info = unsafe { at.get() }.info();
            let inlined = successors(info.callers.as_ref(), |caller| caller.outer.as_ref());
            let all = [(&info.running, &info.site)].into_iter().chain(inlined.map(|at| (&at.activation, &at.site)));
            // A function that has made a tail call is gone.
            all.skip(usize::from(is_calling && info.is_tail)).map(move |(activation, site)| FrameView {
                owner: activation.prototype.owner.as_ref(),
                site: site.as_deref(),
                kind: self.frame_kind(activation, base, on_steel),
            })
        })
    }

    fn frame_kind(&self, Activation { prototype, kind }: &Activation, base: usize, on_steel: &FrameKind) -> FrameKind {
        let value = |operand: &Operand| match operand {
            // SAFETY: an activation's parameters are in use for as long as it lasts.
            Operand::Register(register) => unsafe { self.registers.get(base, *register) }.clone(),
            Operand::Constant(value) => value.clone(),
        };
        match kind {
            ActivationKind::Call(operands) if prototype.is_definition => {
                FrameKind::Definition { parameters: operands.iter().map(value).collect(), has_rest: prototype.has_rest }
            }
            ActivationKind::Call(_) => FrameKind::Other,
            ActivationKind::InnerLoop => FrameKind::InnerLoop,
            ActivationKind::LoopFromSteel => on_steel.clone(),
        }
    }
}

/// Roots.
impl Fiber {
    #[inline(always)]
    pub(super) fn room_for_root(&self) -> Option<()> {
        (self.roots.len() != self.roots.capacity()).then_some(())
    }

    /// Keeps a value alive for a register.
    #[inline(always)]
    pub(super) fn root(&mut self, value: Value) -> Slot {
        let slot = Slot::of(&value);
        if !slot.is_immediate() {
            self.roots.push(value);
        }
        slot
    }

    /// # Safety
    /// There must be room for a root.
    #[inline(always)]
    pub(super) unsafe fn adopt(&mut self, value: Value) {
        assert_unchecked(self.roots.len() < self.roots.capacity());
        self.roots.push(value);
    }

    #[inline(always)]
    fn root_all(&mut self, values: &[Value]) {
        for value in values {
            self.root(value.clone());
        }
    }

    /// The newest go first, so that each finds its parts still held, and is freed without recursion.
    fn release_roots(&mut self, roots: Range<usize>) {
        self.roots.drain(roots).rev().for_each(drop);
    }

    /// Replaces the roots of the frames that have run since the last sweep with those of their registers.
    ///
    /// # Safety
    /// `window` must be the running frame, with just the registers below `top` in use.
    #[inline(never)]
    pub(super) unsafe fn sweep(&mut self, window: Window, top: Register) {
        let old = self.settled.last().copied().unwrap_or(0)..self.roots.len();
        let unsettled = self.settled.len()..self.returns.len();
        let mut frame =
            self.returns[unsettled.clone()].iter().fold(window, |frame, call| frame.caller(call.get().frame));
        for depth in unsettled {
            let callee = self.returns[depth].get().frame;
            self.root_all(frame.row(Register::FIRST..callee));
            self.settled.push(self.roots.len() - old.len());
            frame = frame.callee(callee);
        }
        self.root_all(window.row(Register::FIRST..top));
        let added = old.len();
        self.release_roots(old);
        // Many fibers may wait at once, so only a busy one gets much room.
        self.roots.reserve((2 * added).clamp(4, NEW_ROOTS));
    }

    /// Empties each register that no instruction will read, and sweeps every frame. The `kept` registers are spared.
    ///
    /// # Safety
    /// `innermost` must be the fiber's innermost frame.
    #[cold]
    pub(super) unsafe fn drop_dead_values(
        &mut self,
        innermost: Suspension,
        kept: Range<Register>,
        liveness: &mut Liveness,
    ) {
        let in_use =
            |frame: Suspension| if frame.is_calling { frame.at.get().frame } else { frame.at.get().info().top };
        let outermost = self.registers.window(0);
        for frame in self.outwards(innermost) {
            let window = outermost.above(frame.base);
            for register in (0..in_use(frame).index()).map(|index| Register::FIRST.plus(index)) {
                let is_kept = frame.depth == innermost.depth && kept.contains(&register);
                if window.get(register).has_parts()
                    && !is_kept
                    && !liveness.is_live(register, frame.at, frame.is_calling)
                {
                    window.set(register, Slot::of(&Value::gone()));
                }
            }
        }
        self.settled.clear();
        self.sweep(outermost.above(innermost.base), in_use(innermost).max(kept.end));
    }
}

impl Holder for Fiber {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.values(&self.roots);
    }
}
