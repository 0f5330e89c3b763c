//! Taking registers, and getting values to their destinations.

use std::rc::Rc;

use super::{Destination, Translator};
use crate::host::ir::Term;
use crate::host::register_machine::code::{DebugInfo, Instruction, Operand};
use crate::host::register_machine::layout::Label;
use crate::host::register_machine::operations::Op;
use crate::host::register_machine::unchecked::Register;
use crate::host::value::MaybeSite;

impl Translator<'_> {
    pub(super) fn emit(&mut self, instruction: impl Into<Instruction>) {
        let instruction = instruction.into();
        self.frame_end = self.frame_end.max(instruction.dest.plus(1));
        self.listing.instructions.push(instruction);
    }

    pub(super) fn jump(&mut self, label: Label) {
        self.emit(Instruction { target: label.0, ..Op::Jump {}.into() });
    }

    /// Gives `write` the label of what follows its code.
    pub(super) fn then(&mut self, write: impl FnOnce(&mut Self, Label)) {
        let next = self.listing.new_label();
        write(self, next);
        self.listing.put_label(next);
    }

    pub(super) fn debug_info(&self, site: &MaybeSite) -> DebugInfo {
        DebugInfo {
            site: site.clone(),
            running: self.running.clone(),
            callers: self.callers.clone(),
            top: self.top,
            is_tail: false,
            callee_name: None,
            fallback: None,
            is_negated: false,
        }
    }

    pub(super) fn fallible(&self, op: Op, site: &MaybeSite) -> Instruction {
        Instruction { info: Some(Rc::new(self.debug_info(site))), ..op.into() }
    }

    /// The caller fills the register before any instruction that can fail.
    pub(super) fn allocate(&mut self) -> Register {
        let taken = self.top;
        self.top = taken.plus(1);
        self.frame_end = self.frame_end.max(self.top);
        taken
    }

    /// A new register with the value that `write` delivers.
    pub(super) fn push_with(&mut self, write: impl FnOnce(&mut Self, Destination)) -> Register {
        let top = self.top;
        self.then(|this, next| write(this, Destination::Register(top, next)));
        self.top = top;
        self.allocate()
    }

    pub(super) fn push_term(&mut self, term: &Term) -> Operand {
        Operand::Register(self.push_with(|this, destination| this.term(term, destination.into())))
    }

    pub(super) fn push(&mut self, operand: &Operand) -> Register {
        self.copy(operand, self.top);
        self.allocate()
    }

    pub(super) fn operand(&mut self, term: &Term) -> Operand {
        self.as_operand(term).unwrap_or_else(|| self.push_term(term))
    }

    pub(super) fn in_register(&mut self, operand: &Operand) -> Register {
        if let Operand::Register(register) = operand { *register } else { self.push(operand) }
    }

    pub(super) fn term_in_register(&mut self, term: &Term) -> Register {
        let operand = self.operand(term);
        self.in_register(&operand)
    }

    /// Has the topmost registers hold the operands, and gives the first of them.
    pub(super) fn on_top(&mut self, operands: &[Operand]) -> Register {
        if let Some(&Operand::Register(first)) = operands.first()
            && first.plus(operands.len()) == self.top
            && operands.iter().enumerate().all(|(index, operand)| operand.is_in(first.plus(index)))
        {
            return first;
        }
        self.push_all(operands)
    }

    pub(super) fn push_all(&mut self, operands: &[Operand]) -> Register {
        let first = self.top;
        for operand in operands {
            self.push(operand);
        }
        first
    }

    pub(super) fn copy(&mut self, operand: &Operand, dest: Register) {
        let op = match operand {
            _ if operand.is_in(dest) => return,
            Operand::Register(source) => Op::Move { source: *source },
            Operand::Constant(value) => Op::Constant { value: value.clone() },
        };
        self.emit(Instruction { dest, writes_dest: true, ..op.into() });
    }

    /// Gives the registers from `first` on these values, as if all at once.
    pub(super) fn copy_all(&mut self, operands: Vec<Operand>, first: Register) {
        let spare = self.top.max(first.plus(operands.len()));
        let places = (0..).map(|index| first.plus(index));
        let mut moves: Vec<_> = operands.into_iter().zip(places).filter(|(from, to)| !from.is_in(*to)).collect();
        while !moves.is_empty() {
            if let Some(free) = moves.iter().position(|(_, to)| !moves.iter().any(|(from, _)| from.is_in(*to))) {
                let (from, to) = moves.remove(free);
                self.copy(&from, to);
                continue;
            }
            // The moves form cycles. One is opened by moving a value aside.
            let blocked = moves[0].1;
            self.copy(&Operand::Register(blocked), spare);
            for (from, _) in moves.iter_mut().filter(|(from, _)| from.is_in(blocked)) {
                *from = Operand::Register(spare);
            }
        }
        self.frame_end = self.frame_end.max(spare);
    }

    pub(super) fn deliver(&mut self, operand: &Operand, destination: Destination) {
        let top = self.top;
        match (destination, operand) {
            (Destination::Return, _) => {
                let value = self.in_register(operand);
                self.emit(Op::Return { value });
            }
            (Destination::Register(dest, next), _) => {
                self.copy(operand, dest);
                self.jump(next);
            }
            (Destination::Branch(yes, no), Operand::Constant(value)) => {
                self.jump(if value.is_true() { yes } else { no })
            }
            (Destination::Branch(yes, no), _) if yes == no => self.jump(yes),
            (Destination::Branch(..), &Operand::Register(value)) => self.test(Op::IsTrue { value }.into(), destination),
        }
        self.top = top;
    }

    /// Emits an instruction that gives a value.
    pub(super) fn produce(&mut self, instruction: impl Into<Instruction>, destination: Destination) {
        let top = self.top;
        let dest = if let Destination::Register(dest, _) = destination { dest } else { self.allocate() };
        self.emit(Instruction { dest, writes_dest: true, ..instruction.into() });
        self.deliver(&Operand::Register(dest), destination);
        self.top = top;
    }

    /// Emits an instruction that jumps if it holds.
    pub(super) fn test(&mut self, instruction: Instruction, destination: Destination) {
        self.boolean(destination, |this, yes, no| {
            this.emit(Instruction { target: yes.0, ..instruction });
            this.jump(no);
        });
    }

    /// Delivers `#t` or `#f`, as the code of `branch` goes to its first label or its second.
    pub(super) fn boolean(&mut self, destination: Destination, branch: impl FnOnce(&mut Self, Label, Label)) {
        if let Destination::Branch(yes, no) = destination {
            return branch(self, yes, no);
        }
        let (yes, no) = (self.listing.new_label(), self.listing.new_label());
        branch(self, yes, no);
        for (label, truth) in [(yes, true), (no, false)] {
            self.listing.put_label(label);
            self.deliver(&Operand::Constant(truth.into()), destination);
        }
    }
}
