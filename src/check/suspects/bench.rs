//! One loaded copy of a program, in which definitions are changed and cases are run again and again.

use std::collections::BTreeSet;
use std::io;

use super::code::{Code, PROBE};
use crate::check::example::Calls;
use crate::check::outline::constant;
use crate::entrant::{Call, Fault, Session, WireValue};
use crate::syntax::{Edit, Reader};

/// For making the definitions again, with whatever tables they compute.
const DEFINITION_SECONDS: f64 = 0.25;
/// Gives the numbers of the branches that were entered since its last call.
const TAKE_REACHED: &str = "%take-reached";

/// Calls that are ready to be made.
#[derive(Clone, PartialEq)]
pub struct Script {
    calls: Vec<(String, Vec<WireValue>)>,
    /// The variable that is looked at in the end, if that is the last step.
    variable: Option<String>,
}

/// What the last step of a script gave and printed, unless some step failed.
pub type Observation = Result<(WireValue, String), Fault>;

/// The branches that a script entered: in the calls of one function, and in the others.
#[derive(Default)]
pub struct Coverage {
    pub own: BTreeSet<usize>,
    pub others: BTreeSet<usize>,
}

pub struct Bench<'a> {
    session: Session,
    code: &'a Code<'a>,
    /// The definitions that are not as the program has them.
    changed: Vec<usize>,
    /// The work of the longest call in the last script.
    pub longest_call: f64,
}

impl Script {
    pub fn of(Calls(texts): &Calls) -> Script {
        let mut script = Script { calls: Vec::new(), variable: None };
        for text in texts {
            let form = Reader::without_spans(text.as_str(), 0).read().ok().flatten();
            match form.as_ref().and_then(|form| form.as_form()) {
                Some((name, operands)) => {
                    script.calls.push((name.into(), operands.iter().filter_map(constant).collect()))
                }
                None => script.variable = Some(text.clone()),
            }
        }
        script
    }
}

impl<'a> Bench<'a> {
    pub fn new(session: Session, code: &'a Code<'a>) -> Bench<'a> {
        Bench { session, code, changed: Vec::new(), longest_call: 0.0 }
    }

    /// Has the program note the branches that it enters. Gives those that its definitions do, unless it can't be done.
    pub fn add_probes(&mut self) -> io::Result<Option<BTreeSet<usize>>> {
        self.changed = (0..self.code.definitions.len()).collect();
        let probes = format!(
            "(define %entered (make-vector {} #f)) (define %reached '())
             (define ({PROBE} n) (unless (vector-ref %entered n) (vector-set! %entered n #t) (set! %reached (cons n %reached))))
             (define ({TAKE_REACHED}) (begin0 %reached (vector-fill! %entered #f) (set! %reached '())))",
            self.code.branches.len()
        );
        let text = format!("{probes} {} ({TAKE_REACHED})", self.code.probed_text());
        Ok(self.session.evaluate(&text, DEFINITION_SECONDS)?.ok().map(|reached| numbers(&reached).collect()))
    }

    /// Makes this the only edit. The variables are defined afresh, as on loading. Tells whether all that worked.
    pub fn edit(&mut self, definition: usize, edit: &Edit) -> io::Result<bool> {
        let changed = std::mem::replace(&mut self.changed, vec![definition]);
        let mut text = String::new();
        for (index, own) in self.code.definitions.iter().enumerate() {
            if index == definition {
                text += &own.form.span.edited(edit);
            } else if own.parameters.is_none() || changed.contains(&index) {
                text += own.form.span.text();
            }
        }
        let has_worked = self.session.evaluate(&text, DEFINITION_SECONDS)?.is_ok();
        if !has_worked {
            self.changed.extend(changed);
        }
        Ok(has_worked)
    }

    /// Each call may take so many seconds of work.
    pub fn run(&mut self, script: &Script, seconds: f64) -> io::Result<Observation> {
        self.longest_call = 0.0;
        let observation = self.call_each(&script.calls, seconds)?;
        self.look(script, observation)
    }

    /// Like `run`, once there are probes. `function` is the one whose calls are the coverage's own.
    pub fn cover(&mut self, script: &Script, function: &str, seconds: f64) -> io::Result<(Observation, Coverage)> {
        let (mut observation, mut coverage) = (Ok((WireValue::Void, String::new())), Coverage::default());
        self.longest_call = 0.0;
        for calls in script.calls.chunk_by(|one, next| (one.0 == function) == (next.0 == function)) {
            observation = self.call_each(calls, seconds)?;
            let reached = self.session.call_within(DEFINITION_SECONDS, TAKE_REACHED, &[])?.result;
            let branches = if calls[0].0 == function { &mut coverage.own } else { &mut coverage.others };
            branches.extend(reached.iter().flat_map(numbers));
            // A worker that fills its memory is replaced, and the probes go with it.
            if reached.is_err() {
                self.add_probes()?;
            }
            if observation.is_err() {
                break;
            }
        }
        Ok((self.look(script, observation)?, coverage))
    }

    fn call_each(&mut self, mut calls: &[(String, Vec<WireValue>)], seconds: f64) -> io::Result<Observation> {
        loop {
            let batch = calls.iter().map(|(function, arguments)| Call::new(function, arguments, seconds));
            let mut replies = self.session.call_batch(batch.collect())?;
            calls = &calls[replies.len()..];
            self.longest_call = replies.iter().map(|reply| reply.seconds).fold(self.longest_call, f64::max);
            match replies.pop() {
                None => return Ok(Err(Fault::out_of_time(seconds))),
                Some(last) if calls.is_empty() || last.result.is_err() => {
                    return Ok(last.result.map(|value| (value, last.output)));
                }
                Some(_) => {}
            }
        }
    }

    fn look(&mut self, script: &Script, observation: Observation) -> io::Result<Observation> {
        let (Some(variable), Ok(_)) = (&script.variable, &observation) else { return Ok(observation) };
        Ok(self.session.evaluate(variable, DEFINITION_SECONDS)?.map(|value| (value, String::new())))
    }
}

fn numbers(list: &WireValue) -> impl Iterator<Item = usize> + use<> {
    let numbers = list.as_move().map(|list| list.numbers().to_vec());
    numbers.into_iter().flatten().map(|number| number as usize)
}
