//! `letrec` without cycles.
//!
//! Values are freed by counting references, so a function that held itself would leak at each entry to a named
//! `let`. Local functions that call each other therefore get each other as extra arguments.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Emitter, local_name};
use crate::host::{Object, Outcome};
use crate::syntax::{Expr, Lambda, Variable};

type Binding = (Rc<Variable>, Expr);

#[derive(Clone)]
pub enum Storage {
    /// A function of `count` parameters that takes these variables before them.
    Function { siblings: Rc<[usize]>, count: usize },
    /// Mentioned before it has its value, so it lives in a box from the start.
    Early,
}

impl Emitter<'_> {
    pub(super) fn letrec(&mut self, bindings: &[Binding], body: &Expr) -> Outcome<()> {
        let mentions = mentions(bindings);
        let groups = groups(bindings, &mentions);
        let early = early_bindings(bindings, &mentions, &groups);
        let boxed: Vec<_> =
            bindings.iter().zip(&early).filter(|(_, early)| **early).map(|((variable, _), _)| variable).collect();
        self.storage.extend(boxed.iter().map(|variable| (variable.number, Storage::Early)));
        let mut open = 0;
        if !boxed.is_empty() {
            let undefined = self.linker.constant(Object::Undefined.into());
            self.open_let(boxed, |it, variable| {
                it.form(&local_name('v', variable.number), |it| it.helper("%variable", |it| it.say(&undefined)))
            })?;
            open += 1;
        }
        for group in groups {
            let (boxed, plain): (Vec<usize>, Vec<usize>) = group.clone().partition(|&index| early[index]);
            let is_called_within = |index: &usize| mentions[group.clone()].iter().flatten().any(|other| other == index);
            let siblings: Rc<[usize]> =
                plain.iter().filter(|it| is_called_within(it)).map(|&it| bindings[it].0.number).collect();
            if !plain.is_empty() {
                self.open_group(&plain.iter().map(|&index| &bindings[index]).collect::<Vec<_>>(), &siblings)?;
                open += 1;
            }
            for (variable, value) in boxed.iter().map(|&index| &bindings[index]) {
                self.word("(begin");
                self.store(variable, value)?;
                open += 1;
            }
        }
        self.expression(body)?;
        self.say(")".repeat(open))
    }

    fn open_group(&mut self, members: &[&Binding], siblings: &Rc<[usize]>) -> Outcome<()> {
        for binding in members {
            let storage = function(binding)
                .map(|it| Storage::Function { siblings: siblings.clone(), count: it.parameters.len() });
            self.storage.extend(storage.map(|storage| (binding.0.number, storage)));
        }
        self.open_let(members, |it, binding @ (variable, value)| {
            let Some(lambda) = function(binding) else { return it.binding(variable, |it| it.expression(value)) };
            let names: Vec<_> = siblings.iter().map(|_| it.temporary()).collect();
            it.aliases.extend(siblings.iter().copied().zip(names.iter().cloned()));
            it.binding(variable, |it| it.lambda(lambda, &names))?;
            it.aliases.retain(|number, _| !siblings.contains(number));
            Ok(())
        })
    }
}

/// The function that a binding holds for good.
fn function((variable, value): &Binding) -> Option<&Lambda> {
    match value {
        Expr::Lambda(lambda) if lambda.rest.is_none() && !variable.assigned.get() => Some(lambda),
        _ => None,
    }
}

/// For each binding, the indices of those that its value mentions.
fn mentions(bindings: &[Binding]) -> Vec<Vec<usize>> {
    let indices: FxHashMap<_, _> =
        bindings.iter().enumerate().map(|(index, (variable, _))| (variable.number, index)).collect();
    let mentioned_by = |(_, value): &Binding| {
        let mut found = Vec::new();
        value.each_local(&mut |variable| found.extend(indices.get(&variable.number)));
        found
    };
    bindings.iter().map(mentioned_by).collect()
}

/// Cuts the bindings into single values, and the shortest runs of functions that mention no later one of the same stretch.
fn groups(bindings: &[Binding], mentions: &[Vec<usize>]) -> Vec<Range<usize>> {
    let mut groups = Vec::new();
    let mut start = 0;
    while start < bindings.len() {
        let mut end = start + 1;
        let mut next = start;
        while next < end && function(&bindings[start]).is_some() {
            let reachable =
                |&&later: &&usize| later >= end && bindings[end..=later].iter().all(|it| function(it).is_some());
            end = mentions[next].iter().filter(reachable).max().map_or(end, |last| last + 1);
            next += 1;
        }
        groups.push(start..end);
        start = end;
    }
    groups
}

/// Which bindings are mentioned before they have their value, other than by a function of their own group.
fn early_bindings(bindings: &[Binding], mentions: &[Vec<usize>], groups: &[Range<usize>]) -> Vec<bool> {
    let mut early = vec![false; bindings.len()];
    for group in groups {
        let first_unready = if function(&bindings[group.start]).is_some() { group.end } else { group.start };
        mentions[group.clone()]
            .iter()
            .flatten()
            .filter(|&&index| index >= first_unready)
            .for_each(|&index| early[index] = true);
    }
    early
}
