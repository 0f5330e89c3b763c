//! The stack of the compiled calls that one call from Steel led to.
//!
//! It is on the heap, so recursion is limited only by memory. It can be set aside while Steel makes a call for it, and
//! copied if a continuation returns to it twice.

use std::cell::RefCell;
use std::iter::successors;
use std::mem;
use std::ops::Range;
use std::rc::Rc;

use steel::SteelVal;

use super::code::{Activation, ActivationKind, Cursor, Instruction, Operand};
use super::unchecked::{Register, Registers, Slot, Window};
use crate::host::ir::{FrameKind, FrameView, Group};
use crate::host::{Value, limits};

/// How many roots a frame may keep that it no longer needs. Dropping each at once would cost more.
const SLACK: usize = 16;

/// All the code that was compiled under the same assumptions about globals.
#[derive(Default)]
pub struct Generation {
    pub number: u64,
    /// Each with its group, whose address must not be reused while it is a key.
    pub code: RefCell<Vec<(Rc<Group>, Vec<Instruction>)>>,
}

#[derive(Clone, Default)]
pub struct Fiber {
    pub(super) registers: Registers,
    /// The calls that wait for a result, outermost first.
    returns: Vec<Return>,
    /// The counted references that keep the registers' values alive. Each frame has a stretch.
    roots: Vec<Value>,
    /// Where the running frame's stretch starts.
    first_root: usize,
    /// Each one that it has run in, the latest last.
    generations: Vec<Rc<Generation>>,
    pub(super) suspension: Option<Suspension>,
    pub(super) last_library_call: Option<Cursor>,
}

#[derive(Clone, Copy)]
struct Return {
    call: Cursor,
    first_root: usize,
}

/// Where a fiber left off.
#[derive(Clone, Copy)]
pub struct Suspension {
    pub at: Cursor,
    /// The index of the frame's first register.
    pub base: usize,
    /// Whether the instruction is a call that is under way.
    pub is_calling: bool,
}

impl Fiber {
    /// Keeps a value alive for a register.
    #[inline(always)]
    pub(super) fn root(&mut self, value: Value) -> Slot {
        let slot = Slot::of(&value);
        if is_immediate(&value) {
            mem::forget(value)
        } else {
            self.roots.push(value)
        }
        slot
    }

    #[inline(always)]
    pub(super) fn root_copy(&mut self, value: &Value) -> Slot {
        if !is_immediate(value) {
            self.roots.push(value.clone());
        }
        Slot::of(value)
    }

    #[inline(always)]
    fn root_all(&mut self, values: &[Value]) {
        for value in values {
            self.root_copy(value);
        }
    }

    #[inline(always)]
    pub(super) fn push_frame(&mut self, call: Cursor) {
        self.returns.push(Return { call, first_root: self.first_root });
        self.first_root = self.roots.len();
    }

    /// Gives the call that made the frame. The frame's roots pass to its caller.
    #[inline(always)]
    pub(super) fn pop_frame(&mut self) -> Option<Cursor> {
        let Return { call, first_root } = self.returns.pop()?;
        self.first_root = first_root;
        Some(call)
    }

    pub(super) fn suspend(&mut self, at: Cursor, window: Window, is_calling: bool) {
        self.suspension = Some(Suspension { at, base: self.registers.base_of(window), is_calling });
    }

    /// If the running frame has many roots, replaces them with those of the `live` registers.
    ///
    /// # Safety
    /// `window` must be the running frame. The `live` registers must be in use, and its others are so no longer.
    #[inline(always)]
    pub(super) unsafe fn trim_roots(&mut self, window: Window, live: Range<Register>) {
        if self.roots.len() > self.first_root + SLACK + (live.end.index() - live.start.index()) {
            self.replace_roots(window.row(live));
        }
    }

    #[inline(never)]
    fn replace_roots(&mut self, live: &[Value]) {
        let end = self.roots.len();
        self.root_all(live);
        // The newest go first, so that each finds its parts still held, and is freed without recursion.
        self.roots.drain(self.first_root..end).rev().for_each(release);
    }

    /// Drops the roots that no register of any frame needs.
    ///
    /// # Safety
    /// `window` must be the running frame, with just the registers below `top` in use.
    #[cold]
    pub(super) unsafe fn collect(&mut self, window: Window, top: Register) {
        // This takes a root for each register, for which a deep recursion leaves no room.
        if self.registers.base_of(window) * size_of::<Value>() > limits::ceiling() / 8 {
            return;
        }
        let (old_roots, mut returns) = (mem::take(&mut self.roots), mem::take(&mut self.returns));
        let mut frame = self.registers.window(0);
        for Return { call, first_root } in &mut returns {
            *first_root = self.roots.len();
            self.root_all(frame.row(Register::FIRST..call.get().frame));
            frame = frame.callee(call.get().frame);
        }
        self.returns = returns;
        self.first_root = self.roots.len();
        self.root_all(window.row(Register::FIRST..top));
        old_roots.into_iter().rev().for_each(drop);
    }

    /// If the fiber last ran in an older generation, moves each waiting call to its deoptimised code.
    pub(super) fn deoptimise_frames(&mut self, generation: &Rc<Generation>) {
        if self.generations.last().is_some_and(|latest| Rc::ptr_eq(latest, generation)) {
            return;
        }
        let calls = self.returns.iter_mut().map(|waiting| &mut waiting.call);
        for call in calls.chain(self.suspension.as_mut().map(|suspension| &mut suspension.at)) {
            // SAFETY: the fiber holds the code, in which a call's target is the same call.
            *call = unsafe { call.offset(call.get().target) };
        }
        self.generations.push(generation.clone());
    }

    /// Clears a fiber that is not suspended, and keeps its capacity.
    pub(super) fn clear(&mut self) {
        self.roots.drain(..).rev().for_each(drop);
        self.first_root = 0;
        self.returns.clear();
        self.generations.clear();
    }

    /// The calls that are under way where it left off, innermost first. `on_steel` is what Steel's frame says of the
    /// outermost, if that is a loop.
    pub fn frames<'a>(&'a self, on_steel: &'a FrameKind) -> impl Iterator<Item = FrameView<'a>> {
        // SAFETY: the fiber holds the code of all its cursors.
        let instruction = |at: Cursor| unsafe { at.get() };
        let mut returns = self.returns.iter().rev();
        let caller = move |callee: &Suspension| {
            let at = returns.next()?.call;
            Some(Suspension { at, base: callee.base - instruction(at).frame.index(), is_calling: true })
        };
        successors(self.suspension, caller).flat_map(move |Suspension { at, base, is_calling }| {
            let info = instruction(at).info();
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

/// Drops a value. The usual kinds are spelt out, to save a call.
#[inline(always)]
fn release(value: Value) {
    match value.0 {
        SteelVal::Pair(pair) => drop(pair),
        SteelVal::Custom(custom) => drop(custom),
        SteelVal::SymbolV(name) => drop(name),
        other => drop(other),
    }
}

#[inline(always)]
fn is_immediate(value: &Value) -> bool {
    matches!(value.0, SteelVal::IntV(_) | SteelVal::BoolV(_) | SteelVal::Void | SteelVal::CharV(_))
}
