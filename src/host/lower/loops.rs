//! Finding the local functions that are loops; see [`Group::is_loop`].

use std::rc::Rc;

use crate::host::ir::{Group, Local, Node, Prototype, Site, Statement};
use crate::syntax::with_stack;

/// Marks a group if it is one of loops. `entry` is the rest of the block that binds it.
pub fn mark(group: &Group, entry: &Node) {
    let is_loop = |member: &Rc<Prototype>| !member.has_rest && is_only_tail_called(group, &member.body);
    if group.members.iter().all(is_loop) && is_only_tail_called(group, entry) {
        let site = if let Node::Call(call) = entry { call.origin.site.clone() } else { None };
        set_site(group, entry, &site);
    }
}

/// Loops that stand in the entry may go on to this group's, so all of them have one site.
fn set_site(group: &Group, entry: &Node, site: &Option<Rc<Site>>) {
    group.loop_site.replace(Some(site.clone()));
    let mut tails = vec![entry];
    while let Some(tail) = tails.pop() {
        match tail {
            Node::Cond(clauses, otherwise) => {
                tails.extend(clauses.iter().flat_map(|clause| &clause.result).chain([&**otherwise]))
            }
            Node::And(tests) => tails.extend(tests.last()),
            Node::Block(statements, result) => {
                if let Some(Statement::Functions(inner)) = statements.last()
                    && inner.is_loop()
                {
                    inner.loop_site.replace(Some(site.clone()));
                }
                tails.push(result);
            }
            _ => {}
        }
    }
}

/// Whether each mention of the group's names is a call in tail position, with the right number of operands.
fn is_only_tail_called(group: &Group, node: &Node) -> bool {
    let in_tail = |node: &Node| with_stack(|| is_only_tail_called(group, node));
    let is_absent = |node: &Node| !mentions(group, node);
    match node {
        Node::Call(call)
            if let Node::Local(local) = call.operator
                && let Some(index) = group.names.iter().position(|name| *name == local) =>
        {
            !call.spreads
                && call.operands.len() == group.members[index].parameters.len()
                && call.operands.iter().all(is_absent)
        }
        Node::Cond(clauses, otherwise) => {
            clauses.iter().all(|clause| is_absent(&clause.test) && clause.result.iter().all(in_tail))
                && in_tail(otherwise)
        }
        Node::And(tests) if let [others @ .., last] = &tests[..] => others.iter().all(is_absent) && in_tail(last),
        Node::Block(statements, result) => {
            let allows = |statement: &Statement| match statement {
                Statement::Run(node) | Statement::Bind(_, node) => is_absent(node),
                Statement::Functions(inner) if !has_any(group, &inner.captures) => true,
                Statement::Functions(inner) => {
                    inner.is_loop() && inner.members.iter().all(|member| in_tail(&member.body))
                }
            };
            statements.iter().all(allows) && in_tail(result)
        }
        _ => is_absent(node),
    }
}

fn mentions(group: &Group, node: &Node) -> bool {
    node.descendants().any(|node| match node {
        Node::Local(local) => group.names.contains(local),
        Node::Lambda(inner) => has_any(group, &inner.captures),
        Node::Block(statements, _) => statements
            .iter()
            .any(|statement| matches!(statement, Statement::Functions(inner) if has_any(group, &inner.captures))),
        _ => false,
    })
}

fn has_any(group: &Group, captures: &[Local]) -> bool {
    captures.iter().any(|local| group.names.contains(local))
}
