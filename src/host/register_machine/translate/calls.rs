//! Calls: as jumps, inlined, direct, or of a value that is known only when they run.

use std::cell::Cell;
use std::mem;
use std::rc::Rc;

use super::known::{KnownFunction, Origin, StaticValue};
use super::{Destination, ExprPosition, LoopStart, OpenFunction, Translator};
use crate::host::ir::{Application, GlobalCell, Group, Local, Prototype, Term};
use crate::host::register_machine::code::*;
use crate::host::register_machine::operations::Op;
use crate::host::register_machine::unchecked::Register;
use crate::host::value::{MaybeSite, Procedure};
use crate::host::{FromValue, Native, Value};

/// The most terms in a function that is inlined.
const INLINED_SIZE: usize = 120;
/// The most in a `lambda`, whose closure is saved too, or in a built-in, most of which falls away.
const INLINED_LAMBDA_SIZE: usize = 400;
const INLINED_DEPTH: usize = 16;
/// How deep a built-in such as `map` is inlined inside itself.
const NESTED_BUILT_INS: usize = 3;
/// Nothing more is inlined in code of this many instructions.
const INLINING_BUDGET: usize = 3_000;

enum CallPlan {
    /// The callee's code is around the call, which is in tail position there.
    Jump(LoopStart),
    Inline(KnownFunction),
    Direct(KnownFunction),
    Native(&'static Native),
    /// A call of a continuation, which goes to the destination of its `call/cc`.
    Escape(Destination),
    Value,
}

impl Translator<'_> {
    pub(super) fn call(&mut self, call: &Application, position: ExprPosition) {
        match (&call.operator, &call.operands[..]) {
            (_, [Term::Lambda(receiver)]) if call.captures_continuation && self.may_be_virtual(Origin::of(call)) => {
                let function = self.known_function(receiver);
                let continuation = StaticValue::Continuation(position.destination, Origin::of(call));
                return self.inline(&function, vec![continuation], &None, position);
            }
            (Term::Constant(operator), [list])
                if call.spreads
                    && let Ok(&Procedure::Native(native)) = operator.get()
                    && let Some(StaticValue::Arguments(operands)) = self.static_value(list) =>
            {
                return self.apply_native(native, &operands, &None, position.destination);
            }
            _ => {}
        }
        let (plan, relied_on) = self.plan(call, position);
        let operands = match &plan {
            // A backtrace shows the arguments of the user's definitions, so those must exist.
            CallPlan::Inline(function) if relied_on.is_none() && !function.prototype().is_definition => {
                let arguments = call.operands.iter().map(|term| self.known_value(term)).collect();
                return self.inline(function, arguments, &call.origin.site, position);
            }
            CallPlan::Jump(start) => self.next_parameters(&call.operands, start.first_parameter),
            // A global is read after the operands. Any other operator cannot change meanwhile.
            CallPlan::Value if !matches!(call.operator, Term::Global(_)) => {
                let operator = self.term_in_register(&call.operator);
                let first = self.top;
                for operand in &call.operands {
                    self.push_term(operand);
                }
                return self.call_value(operator, first, call, position);
            }
            CallPlan::Inline(_) | CallPlan::Native(_) | CallPlan::Escape(_) | CallPlan::Value => {
                call.operands.iter().map(|term| self.operand(term)).collect()
            }
            CallPlan::Direct(_) => call.operands.iter().map(|term| self.push_term(term)).collect::<Vec<_>>(),
        };
        let (top, site) = (self.top, &call.origin.site);
        let changed = self.listing.new_label();
        let needs_generic_call = relied_on.is_some() || matches!(plan, CallPlan::Value);
        if let Some(cell) = relied_on {
            self.guard(cell, changed);
        }
        match plan {
            CallPlan::Jump(start) => self.jump_to_loop(start, operands.clone(), site),
            CallPlan::Inline(function) => {
                self.inline(&function, operands.iter().cloned().map(StaticValue::Value).collect(), site, position)
            }
            CallPlan::Escape(destination) => self.deliver(&operands[0], destination),
            CallPlan::Direct(function) => self.call_known(&function, &operands, site, position),
            CallPlan::Native(native) => {
                self.record_library_call(site);
                self.apply_native(native, &operands, site, position.destination);
            }
            CallPlan::Value => {}
        }
        if let Term::Global(used) = &call.operator
            && needs_generic_call
        {
            self.listing.put_label(changed);
            self.top = top;
            let operator = self.push_with(|this, destination| this.read_global(used, destination));
            let first = self.push_all(&operands);
            self.call_value(operator, first, call, position);
        }
    }

    /// With the global on whose value the plan relies.
    fn plan<'c>(&self, call: &'c Application, position: ExprPosition) -> (CallPlan, Option<&'c GlobalCell>) {
        let (value, relied_on) = match &call.operator {
            _ if call.spreads => return (CallPlan::Value, None),
            Term::Local(local) if let StaticValue::Loop(start) = self.scope[local] => {
                return (CallPlan::Jump(start), None);
            }
            Term::Local(local)
                if let StaticValue::Continuation(destination, _) = self.scope[local]
                    && call.operands.len() == 1 =>
            {
                return (CallPlan::Escape(destination), None);
            }
            Term::Local(local) if let StaticValue::Function(function) = &self.scope[local] => {
                return (self.plan_known_call(function.clone(), call, position), None);
            }
            operator if let Some(Operand::Constant(value)) = self.as_operand(operator) => (value, None),
            Term::Global(used) if let Some(value) = used.cell.stable_value() => (value, Some(&*used.cell)),
            _ => return (CallPlan::Value, None),
        };
        let plan = match <&Procedure>::from_value(&value) {
            Some(Procedure::Native(native)) => CallPlan::Native(native),
            Some(Procedure::Closure(closure)) => {
                let (group, index) = (Group::of(&closure.environment.code), closure.index);
                let captured = closure.environment.captured.iter().cloned().map(Operand::Constant);
                let captured = Some(captured.map(StaticValue::Value).collect());
                let closure = Some(Operand::Constant(value.clone()));
                self.plan_known_call(KnownFunction { group, index, closure, captured }, call, position)
            }
            _ => CallPlan::Value,
        };
        let relied_on = relied_on.filter(|_| !matches!(plan, CallPlan::Value));
        (plan, relied_on)
    }

    fn plan_known_call(&self, function: KnownFunction, call: &Application, position: ExprPosition) -> CallPlan {
        let prototype = function.prototype();
        let is_foreign = prototype.interpreter != self.running.prototype.interpreter;
        if !prototype.arity.accepts(call.operands.len()) || prototype.is_top_level || is_foreign {
            return CallPlan::Value;
        }
        let mut open = self.open_functions.iter().filter(|open| Rc::ptr_eq(open.function.prototype(), prototype));
        let open_count = open.clone().count();
        let can_jump = |open: &&OpenFunction| {
            let has_same_callers = open.callers.as_ref().map(Rc::as_ptr) == self.callers.as_ref().map(Rc::as_ptr);
            let is_same_closure = open.function.shares_closure_with(&function);
            position.is_tail && open.destination == position.destination && has_same_callers && is_same_closure
        };
        let is_plain_built_in = || !prototype.is_user_code && !is_recursive(&function) && open_count < NESTED_BUILT_INS;
        match open.find(can_jump).and_then(|open| open.start) {
            Some(start) if !prototype.has_rest => CallPlan::Jump(start),
            _ if (open_count == 0 || is_plain_built_in()) && self.can_inline(&function) => CallPlan::Inline(function),
            _ => CallPlan::Direct(function),
        }
    }

    fn can_inline(&self, function: &KnownFunction) -> bool {
        let prototype = function.prototype();
        let is_lambda = function.closure.is_none() && function.group.names.is_empty();
        let size = if is_lambda || !prototype.is_user_code { INLINED_LAMBDA_SIZE } else { INLINED_SIZE };
        let is_small = prototype.body.descendants().nth(size).is_none();
        let has_room = self.open_functions.len() <= INLINED_DEPTH && self.listing.instructions.len() < INLINING_BUDGET;
        is_small && has_room && !function.group.is_loop.get()
    }

    /// An error inside the library is laid on the user's latest call of it.
    fn record_library_call(&mut self, site: &MaybeSite) {
        if site.is_some() {
            self.emit(self.fallible(Op::RecordLibraryCall {}, site));
        }
    }

    /// The values of a function's parameters, the last of which may be a list of several arguments.
    fn parameters(&mut self, prototype: &Prototype, arguments: &[Operand], site: &MaybeSite) -> Vec<Operand> {
        if !prototype.is_user_code {
            self.record_library_call(site);
        }
        if !prototype.has_rest {
            return arguments.to_vec();
        }
        let (fixed, others) = arguments.split_at(prototype.parameters.len() - 1);
        if others.is_empty() {
            return [fixed, &[Operand::Constant(Value::NULL)]].concat();
        }
        let list = self.push_with(|this, destination| this.list(others, destination));
        [fixed, &[Operand::Register(list)]].concat()
    }

    fn call_known(
        &mut self,
        function: &KnownFunction,
        arguments: &[Operand],
        site: &MaybeSite,
        position: ExprPosition,
    ) {
        let parameters = self.parameters(function.prototype(), arguments, site);
        let first = if function.prototype().has_rest { self.push_all(&parameters) } else { self.on_top(&parameters) };
        if function.group.needs_closure() {
            let closure = self.closure_of(function);
            self.push(&closure);
        }
        let callee =
            Rc::new(DirectCallee { code: function.group.clone(), index: function.index, cache: Cell::new(None) });
        let op = match position.destination {
            Destination::Return => Op::TailCall { callee, arguments: first..self.top },
            _ => Op::Call { callee, arguments: first..self.top },
        };
        self.finish_call(op, first, self.debug_info(site), position);
    }

    fn call_value(&mut self, callee: Register, first: Register, call: &Application, position: ExprPosition) {
        let is_tail = position.destination == Destination::Return;
        let op = Op::CallValue { callee, arguments: first..self.top, spreads: call.spreads, is_tail };
        let info = DebugInfo { callee_name: call.origin.name.clone(), ..self.debug_info(&call.origin.site) };
        self.finish_call(op, first, info, position);
    }

    fn finish_call(&mut self, op: Op, frame: Register, info: DebugInfo, position: ExprPosition) {
        let info = Some(Rc::new(DebugInfo { is_tail: position.is_tail, ..info }));
        let call = Instruction { frame, info, ..op.into() };
        if matches!(call.op, Op::TailCall { .. }) {
            return self.emit(call);
        }
        // The callee's registers start at its arguments, so those hold nothing afterwards.
        self.top = frame;
        self.produce(call, position.destination);
    }

    fn inline(
        &mut self,
        function: &KnownFunction,
        mut known: Vec<StaticValue>,
        site: &MaybeSite,
        position: ExprPosition,
    ) {
        let prototype = function.prototype().clone();
        let (mut parameters, mut first, is_recursive) = (Vec::new(), None, is_recursive(function));
        if prototype.is_user_code && (prototype.is_definition || prototype.has_rest) || is_recursive {
            let arguments: Vec<_> = known.iter().map(|argument| self.operand_for(argument)).collect();
            parameters = self.parameters(&prototype, &arguments, site);
            self.try_nth(function, &parameters, position.destination);
            // A function that may jump back to its start changes its parameters, so they get registers of their own.
            if is_recursive {
                first = Some(self.top);
                parameters = parameters.iter().map(|parameter| Operand::Register(self.push(parameter))).collect();
            }
            known = parameters.iter().cloned().map(StaticValue::Value).collect();
        } else {
            if !prototype.is_user_code {
                self.record_library_call(site);
            }
            if prototype.has_rest {
                let others = known.split_off(prototype.parameters.len() - 1);
                let others: Vec<_> = others.iter().map(|argument| self.operand_for(argument)).collect();
                known.push(StaticValue::arguments(&others));
            }
        }
        let activation = Activation { prototype, kind: ActivationKind::Call(parameters) };
        let outer_scope = mem::take(&mut self.scope);
        self.within(activation, site, position, |this, position| this.function_body(function, known, first, position));
        self.scope = outer_scope;
    }

    /// Has `write` translate the body of an activation that is called in this position.
    fn within(
        &mut self,
        activation: Activation,
        site: &MaybeSite,
        position: ExprPosition,
        write: impl FnOnce(&mut Self, ExprPosition),
    ) {
        let running = mem::replace(&mut self.running, Rc::new(activation));
        let callers = self.callers.clone();
        if !position.is_tail {
            let caller = InlinedCaller { activation: running.clone(), site: site.clone(), outer: callers.clone() };
            self.callers = Some(Rc::new(caller));
        }
        write(self, ExprPosition { is_tail: true, ..position });
        self.running = running;
        self.callers = callers;
    }

    /// With `first_parameter`, the parameters are in a row of the function's own registers.
    pub(super) fn function_body(
        &mut self,
        function: &KnownFunction,
        parameters: Vec<StaticValue>,
        first_parameter: Option<Register>,
        position: ExprPosition,
    ) {
        let (group, prototype) = (&function.group, function.prototype());
        self.scope.extend(prototype.parameters.iter().copied().zip(parameters));
        self.bind_members(function);
        match (&function.captured, &function.closure) {
            (Some(captured), _) => self.scope.extend(group.captures.iter().copied().zip(captured.iter().cloned())),
            (None, &Some(Operand::Register(closure))) if !group.captures.is_empty() => {
                self.emit(Instruction { dest: self.top, ..Op::Unpack { closure }.into() });
                self.bind_to_new_registers(&group.captures);
            }
            (None, _) => {}
        }
        let label = self.listing.new_label();
        self.listing.put_label(label);
        if self.counts_calls && prototype.is_definition {
            self.emit(self.fallible(Op::CountCall {}, &None));
        }
        let start = first_parameter.map(|first_parameter| LoopStart { label, first_parameter, top: self.top });
        let (destination, callers) = (position.destination, self.callers.clone());
        self.open_functions.push(OpenFunction { function: function.clone(), start, destination, callers });
        self.term(&prototype.body, position);
        self.open_functions.pop();
    }

    fn bind_to_new_registers(&mut self, locals: &[Local]) {
        for local in locals {
            let register = self.allocate();
            self.scope.insert(*local, StaticValue::Value(Operand::Register(register)));
        }
    }

    /// Local functions that are only ever called in tail position need no closure, and their calls are jumps.
    pub(super) fn loops(&mut self, group: &Rc<Group>, entry: &Term, position: ExprPosition) {
        let first_parameter = self.top;
        let mut starts = Vec::new();
        for (name, member) in group.names.iter().zip(&group.members) {
            let top = first_parameter.plus(member.parameters.len());
            let start = LoopStart { label: self.listing.new_label(), first_parameter, top };
            self.scope.insert(*name, StaticValue::Loop(start));
            starts.push(start);
        }
        self.term(entry, position);
        let members = |this: &mut Self, position| {
            for (member, start) in group.members.iter().zip(starts) {
                this.top = first_parameter;
                this.bind_to_new_registers(&member.parameters);
                this.listing.put_label(start.label);
                this.term(&member.body, position);
            }
        };
        if position.is_tail {
            return members(self, position);
        }
        let activation = Activation { prototype: group.members[0].clone(), kind: ActivationKind::InnerLoop };
        self.within(activation, &group.loop_site.borrow(), position, members);
    }

    /// Computes the operands of a jump. The last that takes code goes straight to its parameter, if no other is there.
    /// An earlier one may not, since an error in a later one would show the changed parameter.
    fn next_parameters(&mut self, terms: &[Term], first_parameter: Register) -> Vec<Operand> {
        let mut operands: Vec<_> = terms.iter().map(|term| self.as_operand(term)).collect();
        let last = operands.iter().rposition(Option::is_none);
        for (index, term) in terms.iter().enumerate() {
            let parameter = first_parameter.plus(index);
            let is_read = operands.iter().flatten().any(|operand| operand.is_in(parameter));
            if Some(index) == last && parameter < self.top && !is_read {
                self.then(|this, next| this.term(term, Destination::Register(parameter, next).into()));
                operands[index] = Some(Operand::Register(parameter));
            } else if operands[index].is_none() || parameter == self.top {
                operands[index] = Some(self.push_term(term));
            }
        }
        operands.into_iter().flatten().collect()
    }

    fn jump_to_loop(&mut self, start: LoopStart, operands: Vec<Operand>, site: &MaybeSite) {
        self.copy_all(operands, start.first_parameter);
        self.frame_end = self.frame_end.max(start.top);
        let info = Some(Rc::new(DebugInfo { top: start.top, ..self.debug_info(site) }));
        self.emit(Instruction { target: start.label.0, info, ..Op::Loop {}.into() });
    }
}

fn is_recursive(function: &KnownFunction) -> bool {
    let mut terms = function.prototype().body.descendants();
    terms.any(|term| matches!(term, Term::Call(call) if function.group.is_called_by(function.index, call)))
}
