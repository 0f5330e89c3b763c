//! Calls: as jumps, inlined, direct, or of a value that is known only when they run.

use std::mem;
use std::rc::Rc;

use super::{Destination, ExprPosition, Knowledge, KnownFunction, LoopStart, OpenFunction, Translator};
use crate::host::compiler::code::{
    Activation, ActivationRecord, ArgumentCount, Fallback, Instruction, Op, Operand, Waiting,
};
use crate::host::ir::{Application, GlobalCell, Group, Node, Prototype, Site};
use crate::host::unchecked::Register;
use crate::host::value::Procedure;
use crate::host::{FromValue, Native, Value};

/// The most nodes in a function that is inlined.
const INLINED_SIZE: usize = 120;
const INLINED_DEPTH: usize = 8;
/// Nothing more is inlined in code of this many instructions.
const INLINING_BUDGET: usize = 3_000;

enum CallPlan {
    /// The callee's code is around the call, which is in tail position there.
    Jump(LoopStart),
    Inline(KnownFunction),
    Direct(KnownFunction),
    Native(&'static Native),
    Value,
}

impl Translator {
    pub(super) fn call(&mut self, call: &Application, position: ExprPosition) {
        let (plan, relied_on) = self.plan(call, position);
        let operands = match &plan {
            CallPlan::Jump(start) => self.next_parameters(&call.operands, start.first_parameter),
            // A global is read after the operands. Any other operator cannot change meanwhile.
            CallPlan::Value if !matches!(call.operator, Node::Global(_)) => {
                let operator = self.in_register(&call.operator);
                let first = self.top;
                call.operands.iter().for_each(|node| _ = self.push_node(node));
                return self.call_value(operator, first, call, position);
            }
            CallPlan::Inline(_) | CallPlan::Native(_) | CallPlan::Value => {
                call.operands.iter().map(|node| self.operand(node)).collect()
            }
            CallPlan::Direct(_) => call.operands.iter().map(|node| self.push_node(node)).collect::<Vec<_>>(),
        };
        let (top, site) = (self.top, &call.origin.site);
        let changed = relied_on.map(|cell| self.guard(cell));
        let is_generic = matches!(plan, CallPlan::Value);
        match plan {
            CallPlan::Jump(start) => self.go_round(start, operands.clone(), site),
            CallPlan::Inline(function) => self.inline(&function, &operands, site, position),
            CallPlan::Direct(function) => self.call_directly(&function, &operands, site, position),
            CallPlan::Native(native) => {
                self.note(site);
                self.apply_native(native, &operands, site, position.destination);
            }
            CallPlan::Value => {}
        }
        if let Node::Global(used) = &call.operator
            && (is_generic || changed.is_some())
        {
            changed.inspect(|changed| self.listing.put_label(*changed));
            self.top = top;
            let operator = self.pushed(|translator, destination| translator.read_global(used, destination));
            let first = self.push_all(&operands);
            self.call_value(operator, first, call, position);
        }
    }

    /// With the global on whose value the plan relies.
    fn plan<'c>(&self, call: &'c Application, position: ExprPosition) -> (CallPlan, Option<&'c GlobalCell>) {
        let (value, relied_on) = match &call.operator {
            _ if call.spreads => return (CallPlan::Value, None),
            Node::Local(local) if let Knowledge::Loop(start) = self.scope[local] => {
                return (CallPlan::Jump(start), None);
            }
            Node::Local(local) if let Knowledge::Function(function) = &self.scope[local] => {
                return (self.plan_for(function.clone(), call, position), None);
            }
            operator if let Some(Operand::Constant(value)) = self.at_hand(operator) => (value, None),
            Node::Global(used) if let Some(value) = used.cell.steady_value() => (value, Some(&*used.cell)),
            _ => return (CallPlan::Value, None),
        };
        let plan = match <&Procedure>::from_value(&value) {
            Some(Procedure::Native(native)) => CallPlan::Native(native),
            Some(Procedure::Closure(closure)) => {
                let (group, index) = (closure.environment.group.clone(), closure.index);
                self.plan_for(KnownFunction { group, index, closure: Operand::Constant(value.clone()) }, call, position)
            }
            _ => CallPlan::Value,
        };
        let relied_on = relied_on.filter(|_| !matches!(plan, CallPlan::Value));
        (plan, relied_on)
    }

    fn plan_for(&self, function: KnownFunction, call: &Application, position: ExprPosition) -> CallPlan {
        let prototype = function.prototype();
        let is_foreign = prototype.interpreter != self.running.prototype.interpreter;
        if !prototype.arity.accepts(call.operands.len()) || prototype.is_top_level || is_foreign {
            return CallPlan::Value;
        }
        let mut open = self.open_functions.iter().filter(|open| Rc::ptr_eq(open.function.prototype(), prototype));
        let can_jump = |open: &&OpenFunction| {
            let has_same_callers = open.waiting.as_ref().map(Rc::as_ptr) == self.waiting.as_ref().map(Rc::as_ptr);
            let is_same_closure = match (&open.function.closure, &function.closure) {
                _ if !function.group.needs_closure() => true,
                (Operand::Register(one), Operand::Register(other)) => one == other,
                (Operand::Constant(one), Operand::Constant(other)) => one.is_eqv(other),
                _ => false,
            };
            position.is_tail && open.destination == position.destination && has_same_callers && is_same_closure
        };
        match open.clone().find(can_jump).and_then(|open| open.start) {
            Some(start) if !prototype.has_rest => CallPlan::Jump(start),
            _ if open.next().is_none() && self.has_room_for(&function) => CallPlan::Inline(function),
            _ => CallPlan::Direct(function),
        }
    }

    fn has_room_for(&self, function: &KnownFunction) -> bool {
        let is_small = function.prototype().body.descendants().nth(INLINED_SIZE).is_none();
        let has_room = self.open_functions.len() <= INLINED_DEPTH && self.listing.instructions.len() < INLINING_BUDGET;
        is_small && has_room && !function.group.is_loop()
    }

    /// An error inside the library is laid on the user's latest call of it.
    fn note(&mut self, site: &Option<Rc<Site>>) {
        if site.is_some() {
            self.emit(Instruction { place: self.place(site, Fallback::None), ..Instruction::bare(Op::Note) });
        }
    }

    /// The values of a function's parameters, the last of which may be a list of several arguments.
    fn parameters(&mut self, prototype: &Prototype, arguments: &[Operand], site: &Option<Rc<Site>>) -> Vec<Operand> {
        if !prototype.is_users {
            self.note(site);
        }
        if !prototype.has_rest {
            return arguments.to_vec();
        }
        let (fixed, others) = arguments.split_at(prototype.parameters.len() - 1);
        if others.is_empty() {
            return [fixed, &[Operand::Constant(Value::NULL)]].concat();
        }
        let list = self.pushed(|translator, destination| translator.list(others, destination));
        [fixed, &[Operand::Register(list)]].concat()
    }

    fn call_directly(
        &mut self,
        function: &KnownFunction,
        arguments: &[Operand],
        site: &Option<Rc<Site>>,
        position: ExprPosition,
    ) {
        let parameters = self.parameters(function.prototype(), arguments, site);
        let first = if function.prototype().has_rest { self.push_all(&parameters) } else { self.on_top(&parameters) };
        if function.group.needs_closure() {
            self.push(&function.closure);
        }
        let place = self.call_place(site, position.is_tail, Fallback::Function(function.group.clone(), function.index));
        let op = if position.destination == Destination::Return { Op::TailCall } else { Op::Call };
        self.finish_call(
            Instruction { place, ..Instruction::new(op(function.prototype().clone()), first, self.top) },
            position,
        );
    }

    fn call_value(&mut self, operator: Register, first: Register, call: &Application, position: ExprPosition) {
        let arguments =
            if call.spreads { ArgumentCount::Listed } else { ArgumentCount::Counted(call.operands.len() as u32) };
        let place = self.call_place(
            &call.origin.site,
            position.is_tail,
            call.origin.name.clone().map_or(Fallback::None, Fallback::Name),
        );
        let op = if position.destination == Destination::Return { Op::TailCallValue } else { Op::CallValue };
        let when = call.origin.site.is_some();
        self.finish_call(Instruction { place, when, ..Instruction::new(op(arguments), first, operator) }, position);
    }

    fn finish_call(&mut self, call: Instruction, position: ExprPosition) {
        if position.destination == Destination::Return {
            return self.emit(call);
        }
        // The callee's registers start at its arguments, so those hold nothing afterwards.
        self.top = call.a;
        self.produce(call, position.destination);
    }

    fn inline(
        &mut self,
        function: &KnownFunction,
        arguments: &[Operand],
        site: &Option<Rc<Site>>,
        position: ExprPosition,
    ) {
        let prototype = function.prototype().clone();
        let (mut meanings, mut parameters, mut first): (Vec<_>, _, _) = (Vec::new(), Vec::new(), None);
        if prototype.has_rest && !prototype.is_users {
            self.note(site);
            let (fixed, others) = arguments.split_at(prototype.parameters.len() - 1);
            meanings.extend(fixed.iter().cloned().map(Knowledge::Value).chain([Knowledge::arguments(others)]));
        } else {
            parameters = self.parameters(&prototype, arguments, site);
            self.try_nth(function, &parameters, position.destination);
            // A function that may jump back to its start changes its parameters, so they get registers of their own.
            if calls_itself(function) {
                first = Some(self.top);
                parameters = parameters.iter().map(|parameter| Operand::Register(self.push(parameter))).collect();
            }
            meanings.extend(parameters.iter().cloned().map(Knowledge::Value));
        }
        let activation = Activation { prototype, record: ActivationRecord::Parameters(parameters) };
        let outer_scope = mem::take(&mut self.scope);
        self.within(activation, site, position, |translator, position| {
            translator.function_body(function, meanings, first, position);
        });
        self.scope = outer_scope;
    }

    /// Has `write` translate the body of an activation that is called in this position.
    fn within(
        &mut self,
        activation: Activation,
        site: &Option<Rc<Site>>,
        position: ExprPosition,
        write: impl FnOnce(&mut Self, ExprPosition),
    ) {
        let (running, waiting) = (mem::replace(&mut self.running, Rc::new(activation)), self.waiting.clone());
        if !position.is_tail {
            self.waiting =
                Some(Rc::new(Waiting { activation: running.clone(), site: site.clone(), outer: waiting.clone() }));
        }
        write(self, ExprPosition { is_tail: true, ..position });
        (self.running, self.waiting) = (running, waiting);
    }

    /// With `first_parameter`, the parameters are in a row of the function's own registers.
    pub(super) fn function_body(
        &mut self,
        function: &KnownFunction,
        parameters: Vec<Knowledge>,
        first_parameter: Option<Register>,
        position: ExprPosition,
    ) {
        let (group, prototype) = (&function.group, function.prototype());
        self.scope.extend(prototype.parameters.iter().copied().zip(parameters));
        self.name_members(group, &function.closure);
        match &function.closure {
            _ if group.captures.is_empty() => {}
            Operand::Constant(closure) => {
                let captured = closure.as_closure().into_iter().flat_map(|closure| &closure.environment.captured);
                self.scope.extend(
                    group.captures.iter().copied().zip(captured.cloned().map(Operand::Constant).map(Knowledge::Value)),
                );
            }
            Operand::Register(closure) => {
                self.emit(Instruction { d: self.top, ..Instruction::new(Op::Unpack, *closure, *closure) });
                for local in &group.captures {
                    let register = self.take();
                    self.scope.insert(*local, Knowledge::Value(Operand::Register(register)));
                }
            }
        }
        let label = self.listing.new_label();
        self.listing.put_label(label);
        if self.counts_calls && prototype.is_definition {
            self.emit(Instruction { place: self.place(&None, Fallback::None), ..Instruction::bare(Op::Count) });
        }
        let start = first_parameter.map(|first_parameter| LoopStart { label, first_parameter, top: self.top });
        let (destination, waiting) = (position.destination, self.waiting.clone());
        self.open_functions.push(OpenFunction { function: function.clone(), start, destination, waiting });
        self.node(&prototype.body, position);
        self.open_functions.pop();
    }

    /// Local functions that are only ever called in tail position need no closure, and their calls are jumps.
    pub(super) fn loops(&mut self, group: &Rc<Group>, entry: &Node, position: ExprPosition) {
        let first_parameter = self.top;
        let mut starts = Vec::new();
        for (name, member) in group.names.iter().zip(&group.members) {
            let top = first_parameter.plus(member.parameters.len());
            starts.push(LoopStart { label: self.listing.new_label(), first_parameter, top });
            self.scope.insert(*name, Knowledge::Loop(starts[starts.len() - 1]));
        }
        self.node(entry, position);
        let members = |translator: &mut Self, position| {
            for (member, start) in group.members.iter().zip(starts) {
                translator.top = first_parameter;
                for parameter in &member.parameters {
                    let register = translator.take();
                    translator.scope.insert(*parameter, Knowledge::Value(Operand::Register(register)));
                }
                translator.listing.put_label(start.label);
                translator.node(&member.body, position);
            }
        };
        if position.is_tail {
            return members(self, position);
        }
        let activation = Activation { prototype: group.members[0].clone(), record: ActivationRecord::InnerLoop };
        self.within(activation, &group.loop_site(), position, members);
    }

    /// Computes the operands of a jump. The last that takes code goes straight to its parameter, if no other is there.
    /// An earlier one may not, since an error in a later one would show the changed parameter.
    fn next_parameters(&mut self, nodes: &[Node], first_parameter: Register) -> Vec<Operand> {
        let mut operands: Vec<_> = nodes.iter().map(|node| self.at_hand(node)).collect();
        let last = operands.iter().rposition(Option::is_none);
        for (index, node) in nodes.iter().enumerate() {
            let parameter = first_parameter.plus(index);
            let is_read =
                operands.iter().any(|operand| matches!(operand, Some(Operand::Register(at)) if *at == parameter));
            if Some(index) == last && parameter < self.top && !is_read {
                self.then(|translator, next| translator.node(node, Destination::Register(parameter, next).into()));
                operands[index] = Some(Operand::Register(parameter));
            } else if operands[index].is_none() || parameter == self.top {
                operands[index] = Some(self.push_node(node));
            }
        }
        operands.into_iter().flatten().collect()
    }

    /// Gives the parameters their new values as if all at once, and jumps.
    fn go_round(&mut self, start: LoopStart, operands: Vec<Operand>, site: &Option<Rc<Site>>) {
        let is_in = |operand: &Operand, register| matches!(operand, Operand::Register(at) if *at == register);
        let moves =
            operands.into_iter().enumerate().map(|(index, operand)| (operand, start.first_parameter.plus(index)));
        let mut moves: Vec<_> = moves.filter(|(operand, parameter)| !is_in(operand, *parameter)).collect();
        let spare = self.top.max(start.top);
        let (a, d) = loop {
            match moves[..] {
                [] => break (Register::FIRST, Register::FIRST),
                [(Operand::Register(from), to)] => break (from, to),
                _ => {}
            }
            match moves.iter().position(|(_, to)| !moves.iter().any(|(from, _)| is_in(from, *to))) {
                Some(free) => {
                    let (from, to) = moves.remove(free);
                    self.copy(&from, to);
                }
                // The moves form circles. One is opened by moving a value aside.
                None => {
                    let blocked = moves[0].1;
                    self.copy(&Operand::Register(blocked), spare);
                    moves
                        .iter_mut()
                        .filter(|(from, _)| is_in(from, blocked))
                        .for_each(|(from, _)| *from = Operand::Register(spare));
                }
            }
        };
        self.highest = self.highest.max(start.top);
        let place = self.place(site, Fallback::None);
        self.emit(Instruction { d, to: start.label.0, place, ..Instruction::new(Op::Loop, a, start.top) });
    }
}

fn calls_itself(function: &KnownFunction) -> bool {
    function
        .prototype()
        .body
        .descendants()
        .any(|node| matches!(node, Node::Call(call) if names(&call.operator, function)))
}

/// Whether an operator in a function's body means that function, as things stand.
pub(super) fn names(operator: &Node, function: &KnownFunction) -> bool {
    match operator {
        Node::Local(local) => function.group.names.get(function.index) == Some(local),
        Node::Global(used) => {
            let value = used.cell.value.borrow();
            value
                .as_ref()
                .and_then(Value::as_closure)
                .is_some_and(|closure| Rc::ptr_eq(closure.prototype(), function.prototype()))
        }
        _ => false,
    }
}
