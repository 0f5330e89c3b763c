//! Finding the local functions that are loops; see [`Group::is_loop`].

use std::rc::Rc;

use crate::host::ir::{Group, Local, Prototype, Statement, Term};
use crate::host::value::MaybeSite;
use crate::syntax::with_stack;

/// Marks a group if it is one of loops. `entry` is the rest of the block that binds it.
pub fn mark(group: &Group, entry: &Term) {
    let is_loop = |member: &Rc<Prototype>| !member.has_rest && is_only_tail_called(group, &member.body);
    if group.members.iter().all(is_loop) && is_only_tail_called(group, entry) {
        let site = if let Term::Call(call) = entry { call.origin.site.clone() } else { None };
        set_site(group, entry, &site);
    }
}

/// Loops that stand in the entry may go on to this group's, so all of them have one site.
fn set_site(group: &Group, entry: &Term, site: &MaybeSite) {
    group.is_loop.set(true);
    group.loop_site.replace(site.clone());
    for tail in entry.tails() {
        if let Term::Block(statements, _) = tail
            && let Some(Statement::Functions(inner)) = statements.last()
            && inner.is_loop.get()
        {
            inner.loop_site.replace(site.clone());
        }
    }
}

/// Whether each mention of the group's names is a call in tail position, with the right number of operands.
fn is_only_tail_called(group: &Group, term: &Term) -> bool {
    let in_tail = |term: &Term| with_stack(|| is_only_tail_called(group, term));
    let is_absent = |term: &Term| !mentions(group, term);
    match term {
        Term::Call(call)
            if let Term::Local(local) = call.operator
                && let Some(index) = group.names.iter().position(|name| *name == local) =>
        {
            !call.spreads
                && call.operands.len() == group.members[index].parameters.len()
                && call.operands.iter().all(is_absent)
        }
        Term::Cond(clauses, otherwise) => {
            clauses.iter().all(|clause| is_absent(&clause.test) && clause.result.iter().all(in_tail))
                && in_tail(otherwise)
        }
        Term::And(tests) if let [others @ .., last] = &tests[..] => others.iter().all(is_absent) && in_tail(last),
        Term::Block(statements, result) => {
            let allows = |statement: &Statement| match statement {
                Statement::Run(term) | Statement::Bind(_, term) => is_absent(term),
                Statement::Functions(inner) if !has_any(group, &inner.captures) => true,
                Statement::Functions(inner) => {
                    inner.is_loop.get() && inner.members.iter().all(|member| in_tail(&member.body))
                }
            };
            statements.iter().all(allows) && in_tail(result)
        }
        _ => is_absent(term),
    }
}

fn mentions(group: &Group, term: &Term) -> bool {
    let captures = |statement: &_| matches!(statement, Statement::Functions(inner) if has_any(group, &inner.captures));
    term.descendants().any(|term| match term {
        Term::Local(local) => group.names.contains(local),
        Term::Lambda(inner) => has_any(group, &inner.captures),
        Term::Block(statements, _) => statements.iter().any(captures),
        _ => false,
    })
}

fn has_any(group: &Group, captures: &[Local]) -> bool {
    captures.iter().any(|local| group.names.contains(local))
}
