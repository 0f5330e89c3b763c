//! The order in which the bindings of a `letrec` get their values.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::syntax::{Expr, Lambda, Variable};

pub type LetBinding = (Rc<Variable>, Expr);

pub struct Schedule {
    /// The bindings that are made in one step: a single value, or functions that call each other.
    pub steps: Vec<Range<usize>>,
    /// For each binding, whether it is mentioned before its step. Such a one needs a box from the start.
    pub is_used_early: Vec<bool>,
}

impl Schedule {
    pub fn of(bindings: &[LetBinding]) -> Schedule {
        let mentions = mentions(bindings);
        let steps = steps(bindings, &mentions);
        let mut is_used_early = vec![false; bindings.len()];
        for step in &steps {
            let first_unready = if function(&bindings[step.start]).is_some() { step.end } else { step.start };
            for &index in mentions[step.clone()].iter().flatten() {
                is_used_early[index] |= index >= first_unready;
            }
        }
        Schedule { steps, is_used_early }
    }
}

/// The function that a binding holds, if it is never assigned another.
pub fn function((variable, value): &LetBinding) -> Option<&Lambda> {
    match value {
        Expr::Lambda(lambda) if !variable.assigned.get() => Some(lambda),
        _ => None,
    }
}

/// For each binding, the indices of those that its value mentions.
fn mentions(bindings: &[LetBinding]) -> Vec<Vec<usize>> {
    let indices: FxHashMap<_, _> =
        bindings.iter().enumerate().map(|(index, (variable, _))| (variable.number, index)).collect();
    let mentioned_by = |(_, value): &LetBinding| {
        let mut found = Vec::new();
        value.walk(&mut |part| {
            if let Expr::Local(variable, _) | Expr::SetLocal(variable, _) = part {
                found.extend(indices.get(&variable.number));
            }
        });
        found
    };
    bindings.iter().map(mentioned_by).collect()
}

/// A function shares its step with each later function that it mentions, unless a plain value stands between them.
/// So if `f` calls `h`, then `f`, `g` and `h` are one step.
fn steps(bindings: &[LetBinding], mentions: &[Vec<usize>]) -> Vec<Range<usize>> {
    let mut steps = Vec::new();
    let mut start = 0;
    while start < bindings.len() {
        let mut end = start + 1;
        let mut next = start;
        while next < end && function(&bindings[start]).is_some() {
            let can_join =
                |&&later: &&usize| later >= end && bindings[end..=later].iter().all(|other| function(other).is_some());
            end = mentions[next].iter().filter(can_join).max().map_or(end, |last| last + 1);
            next += 1;
        }
        steps.push(start..end);
        start = end;
    }
    steps
}
