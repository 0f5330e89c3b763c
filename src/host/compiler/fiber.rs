//! The stack of the compiled calls that one call from Steel led to.
//!
//! It is on the heap, so recursion is limited only by memory. It can be set aside while Steel makes a call for it, and
//! copied if a continuation returns to it twice.

use std::iter::successors;
use std::mem;
use std::rc::Rc;

use steel::SteelVal;

use super::code::{ActivationRecord, Generation, Instruction, Operand};
use crate::host::frames::{Caller, CallerKind};
use crate::host::unchecked::{Cursor, Register, Registers, Slot, Window};
use crate::host::{Value, limits};

/// How many values a frame may keep alive that it no longer needs. Letting go of each at once would cost more.
const SLACK: usize = 16;

pub type Address = Cursor<Instruction>;

#[derive(Clone, Default)]
pub struct Fiber {
    pub registers: Registers,
    /// The calls that wait for a result, outermost first.
    pub returns: Vec<Return>,
    /// The counted references that keep the registers' values alive. Each frame has a stretch.
    owners: Vec<Value>,
    /// Where the running frame's stretch starts.
    first_owner: usize,
    /// The latest of these is the one that the addresses were last brought up to date with.
    generations: Vec<Rc<Generation>>,
    /// Where it last left off.
    pub stop: Option<Suspension>,
    /// The latest instruction that noted a call of the library.
    pub noted: Option<Address>,
}

#[derive(Clone, Copy)]
pub struct Return {
    pub call: Address,
    first_owner: usize,
}

#[derive(Clone, Copy)]
pub struct Suspension {
    pub at: Address,
    /// The index of the frame's first register.
    pub base: usize,
    /// Whether the instruction is a call that is under way.
    pub is_calling: bool,
}

impl Fiber {
    /// Keeps a value alive for a register.
    #[inline(always)]
    pub fn hold(&mut self, value: Value) -> Slot {
        let slot = Slot::of(&value);
        if is_immediate(&value) {
            mem::forget(value)
        } else {
            self.owners.push(value)
        }
        slot
    }

    #[inline(always)]
    pub fn hold_copy(&mut self, value: &Value) -> Slot {
        if !is_immediate(value) {
            self.owners.push(value.clone());
        }
        Slot::of(value)
    }

    #[inline(always)]
    pub fn push_frame(&mut self, call: Address) {
        self.returns.push(Return { call, first_owner: self.first_owner });
        self.first_owner = self.owners.len();
    }

    /// Gives the call that made the frame. What the frame held passes to its caller.
    #[inline(always)]
    pub fn pop_frame(&mut self) -> Option<Address> {
        let Return { call, first_owner } = self.returns.pop()?;
        self.first_owner = first_owner;
        Some(call)
    }

    /// If the running frame holds much, lets go of all but the registers from `first` up to `end`.
    #[inline(always)]
    pub fn tidy(&mut self, window: Window, first: Register, end: Register) {
        if self.owners.len() > self.first_owner + SLACK + (end.index() - first.index()) {
            self.keep_only(window.row(first, end));
        }
    }

    #[inline(never)]
    fn keep_only(&mut self, live: &[Value]) {
        let end = self.owners.len();
        live.iter().for_each(|value| _ = self.hold_copy(value));
        // The newest go first, so that each finds its parts still held, and is freed without recursion.
        self.owners.drain(self.first_owner..end).rev().for_each(release);
    }

    /// Lets go of all that no register of any frame holds. The running one uses those below `top`.
    #[cold]
    pub fn collect(&mut self, window: Window, top: Register) {
        // This takes a reference for each register, for which a deep recursion leaves no room.
        if self.registers.base_of(window) * size_of::<Value>() > limits::ceiling() / 8 {
            return;
        }
        let (old_owners, mut returns) = (mem::take(&mut self.owners), mem::take(&mut self.returns));
        let mut frame = self.registers.window(0);
        for Return { call, first_owner } in &mut returns {
            *first_owner = self.owners.len();
            frame.row(Register::FIRST, call.get().a).iter().for_each(|value| _ = self.hold_copy(value));
            frame = frame.from(call.get().a);
        }
        (self.returns, self.first_owner) = (returns, self.owners.len());
        window.row(Register::FIRST, top).iter().for_each(|value| _ = self.hold_copy(value));
        old_owners.into_iter().rev().for_each(drop);
    }

    /// If the code was compiled under assumptions that no longer hold, moves each waiting call to its cautious version.
    pub fn catch_up_with(&mut self, generation: &Rc<Generation>) {
        if self.generations.last().is_none_or(|latest| !Rc::ptr_eq(latest, generation)) {
            let calls = self.returns.iter_mut().map(|waiting| &mut waiting.call);
            calls.chain(self.stop.as_mut().map(|stop| &mut stop.at)).for_each(|call| *call = call.moved(call.get().to));
            self.generations.push(generation.clone());
        }
    }

    /// Makes it as good as new, but for the room that it has.
    pub fn clear(&mut self) {
        self.owners.drain(..).rev().for_each(drop);
        self.returns.clear();
        self.generations.clear();
        (self.first_owner, self.stop, self.noted) = (0, None, None);
    }

    /// The functions that are under way where it left off, innermost first. `on_steel` is what Steel's frame says of
    /// the outermost, if that is a loop.
    pub fn callers<'a>(&'a self, on_steel: impl Fn() -> CallerKind<'a> + Copy) -> impl Iterator<Item = Caller<'a>> {
        let mut returns = self.returns.iter().rev();
        let outer = move |inner: &Suspension| {
            let call = returns.next()?.call;
            Some(Suspension { at: call, base: inner.base - call.get().a.index(), is_calling: true })
        };
        successors(self.stop, outer).flat_map(move |Suspension { at, base, is_calling }| {
            let place = at.get().place();
            let running = (!(is_calling && place.is_tail)).then_some((&place.running, &place.site));
            let waiting = successors(place.waiting.as_ref(), |waiting| waiting.outer.as_ref());
            running.into_iter().chain(waiting.map(|waiting| (&waiting.activation, &waiting.site))).map(
                move |(activation, site)| {
                    let prototype = &*activation.prototype;
                    let value = |operand: &'a Operand| match operand {
                        Operand::Register(register) => self.registers.get(base, *register),
                        Operand::Constant(value) => value,
                    };
                    let role = match &activation.record {
                        ActivationRecord::Parameters(operands) if prototype.is_definition => CallerKind::Definition {
                            parameters: operands.iter().map(value).collect(),
                            has_rest: prototype.has_rest,
                        },
                        ActivationRecord::Parameters(_) => CallerKind::Other,
                        ActivationRecord::InnerLoop => CallerKind::InnerLoop,
                        ActivationRecord::OnSteel => on_steel(),
                    };
                    Caller { owner: prototype.owner.as_deref(), site: site.as_deref(), role }
                },
            )
        })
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
    matches!(value.0, SteelVal::IntV(_) | SteelVal::BoolV(_) | SteelVal::Void | SteelVal::CharV(_) | SteelVal::NumV(_))
}
