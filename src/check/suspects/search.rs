//! Tries edits on the calls of a finding, the likeliest first, and sorts out those that break other cases.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::io;

use super::bench::{Bench, Coverage, Observation, Script};
use super::code::{Code, Part};
use super::edits::Editor;
use crate::check::behaviour::{Case, Expected};
use crate::entrant::{Allowance, Function, Names};
use crate::syntax::Edit;

/// The work for one call of the program as it stands: in a finding's calls, and in the other cases.
const EXAMPLE_SECONDS: f64 = 0.2;
const SAMPLE_SECONDS: f64 = 0.03;
/// An edit often makes an endless loop. So a call gets only this many times the work of its function's longest so far.
const PATIENCE: f64 = 8.0;
/// What an edit that has mended every case leaves to the search for others.
const SECONDS_AFTER_SUCCESS: f64 = 0.5;
/// How likely a branch is to blame, at the least.
const FAINT: f64 = 0.03;

/// A case, with how the program does on it as it stands.
pub struct Baseline {
    pub function: Function,
    script: Script,
    expected: Expected,
    observation: Observation,
    passes: bool,
    coverage: Coverage,
}

/// An edit that mends a finding's calls, and breaks none of the cases.
pub struct Candidate {
    pub part: usize,
    pub edit: Edit,
    /// Those of the findings whose calls it mends, by their indices among the examples.
    pub examples: Vec<usize>,
    mended_samples: usize,
}

pub struct Search<'a> {
    pub code: &'a Code<'a>,
    pub editor: Editor<'a>,
    pub bench: Bench<'a>,
    pub allowance: Allowance,
    pub examples: Vec<Baseline>,
    /// The one that has last sorted out an edit comes first.
    pub samples: Vec<Baseline>,
    /// For each function, the work of its longest call that passed.
    pub longest_calls: BTreeMap<Function, f64>,
}

impl Search<'_> {
    /// Runs the findings' cases and the samples, with probes in the program.
    pub fn measure(&mut self, names: &Names, examples: Vec<Case>, samples: Vec<Case>) -> io::Result<()> {
        for example in examples {
            let baseline = self.baseline(names, example, EXAMPLE_SECONDS)?;
            self.examples.push(baseline);
        }
        let mut endless = Vec::new();
        for sample in samples {
            // Two such calls tell enough, and each takes all its time.
            if endless.iter().filter(|&&function| function == sample.function).count() < 2 {
                let baseline = self.baseline(names, sample, SAMPLE_SECONDS)?;
                if baseline.observation.as_ref().is_err_and(|fault| fault.exceeded_limit()) {
                    endless.push(baseline.function);
                }
                self.samples.push(baseline);
            }
        }
        Ok(())
    }

    fn baseline(
        &mut self,
        names: &Names,
        Case { function, calls, expected }: Case,
        seconds: f64,
    ) -> io::Result<Baseline> {
        let script = Script::of(&calls);
        let (observation, coverage) = self.bench.cover(&script, &names.of(function), seconds)?;
        if observation.is_ok() {
            let longest = self.longest_calls.entry(function).or_default();
            *longest = longest.max(self.bench.longest_call);
        }
        let mut baseline = Baseline { function, script, expected, observation, passes: false, coverage };
        baseline.passes =
            baseline.accepts(&baseline.observation, |other| Ok(self.bench.cover(other, "", seconds)?.0))?;
        Ok(baseline)
    }

    /// The edits that mend an example, the best first. `in_tables` is what it may rely on without calling it.
    pub fn candidates(
        &mut self,
        example: usize,
        in_tables: impl Fn(&Part) -> bool,
        seconds: f64,
    ) -> io::Result<Vec<Candidate>> {
        let (mut candidates, mut end) = (Vec::new(), self.allowance.spent() + seconds);
        let function = self.examples[example].function;
        self.samples.sort_by_key(|sample| sample.function != function);
        let failing = self.samples.iter().filter(|sample| !sample.passes).count();
        for (part, edit) in self.edits_in_order(example, in_tables) {
            if self.allowance.spent() > end {
                break;
            }
            if self.bench.edit(self.code.parts[part].definition, &edit)?
                && passes(&mut self.bench, &self.examples[example], &self.longest_calls)?
                && let Some(mended_samples) = self.mended_samples()?
            {
                let mut examples = Vec::new();
                for (index, example) in self.examples.iter().enumerate() {
                    if passes(&mut self.bench, example, &self.longest_calls)? {
                        examples.push(index);
                    }
                }
                if mended_samples == failing && failing > 0 {
                    end = end.min(self.allowance.spent() + SECONDS_AFTER_SUCCESS);
                }
                candidates.push(Candidate { part, edit, examples, mended_samples });
            }
        }
        candidates.sort_by_key(|candidate| Reverse((candidate.mended_samples, candidate.examples.len())));
        Ok(candidates)
    }

    /// How many of the failing samples pass now, unless one that passed fails.
    fn mended_samples(&mut self) -> io::Result<Option<usize>> {
        let mut mended = 0;
        for passed in [true, false] {
            for index in 0..self.samples.len() {
                if self.samples[index].passes != passed {
                    continue;
                } else if passes(&mut self.bench, &self.samples[index], &self.longest_calls)? {
                    mended += usize::from(!passed);
                } else if passed {
                    self.samples[..=index].rotate_right(1);
                    return Ok(None);
                }
            }
        }
        Ok(Some(mended))
    }

    fn edits_in_order(&self, example: usize, in_tables: impl Fn(&Part) -> bool) -> Vec<(usize, Edit)> {
        let Coverage { own, others } = &self.examples[example].coverage;
        let suspicions: BTreeMap<usize, f64> = own.iter().map(|&branch| (branch, self.suspicion(branch))).collect();
        let greatest = suspicions.values().copied().fold(FAINT, f64::max);
        let mut edits = Vec::new();
        for (index, part) in self.code.parts.iter().enumerate() {
            let suspicion = match part.branch {
                Some(branch) if let Some(&suspicion) = suspicions.get(&branch) => suspicion.max(FAINT),
                _ if in_tables(part) => greatest / 2.0,
                Some(branch) if others.contains(&branch) => greatest / 4.0,
                _ => continue,
            };
            edits
                .extend(self.editor.edits_of(part).into_iter().map(|(weight, edit)| (weight * suspicion, index, edit)));
        }
        edits.sort_by(|one, other| other.0.total_cmp(&one.0));
        edits.into_iter().map(|(_, part, edit)| (part, edit)).collect()
    }

    /// Ochiai's measure, up to a constant: it is high if the failing cases enter a branch and the passing ones do not.
    fn suspicion(&self, branch: usize) -> f64 {
        let entering = self.examples.iter().chain(&self.samples).filter(|case| case.coverage.own.contains(&branch));
        entering.clone().filter(|case| !case.passes).count() as f64 / (entering.count() as f64).sqrt()
    }

    /// The branches that an example enters and no passing case does, if its function passes any.
    pub fn reached_only_by_failures(&self, example: usize) -> Vec<usize> {
        let (example, passing) = (&self.examples[example], self.samples.iter().filter(|sample| sample.passes));
        let cleared: BTreeSet<_> =
            passing.clone().flat_map(|sample| sample.coverage.own.iter().chain(&sample.coverage.others)).collect();
        let has_passed = passing.clone().any(|sample| sample.function == example.function);
        example.coverage.own.iter().filter(|branch| has_passed && !cleared.contains(branch)).copied().collect()
    }
}

impl Baseline {
    /// Whether it goes wrong on the bench too, as it did in the check.
    pub fn fails(&self) -> bool {
        !self.passes
    }

    fn accepts(
        &self,
        observation: &Observation,
        run: impl FnOnce(&Script) -> io::Result<Observation>,
    ) -> io::Result<bool> {
        let Ok(seen @ (value, _)) = observation else { return Ok(false) };
        Ok(match &self.expected {
            Expected::OneOf(values) => values.contains(value),
            Expected::Unlike(calls) => run(&Script::of(calls))?.is_ok_and(|other| other != *seen),
            Expected::Change => *observation != self.observation,
        })
    }
}

/// Whether a case passes in the program as it is on the bench.
fn passes(bench: &mut Bench, case: &Baseline, longest_calls: &BTreeMap<Function, f64>) -> io::Result<bool> {
    let least = if case.function == Function::MakeMove { 0.01 } else { 0.002 };
    let seconds =
        longest_calls.get(&case.function).map_or(0.0, |longest| PATIENCE * longest).clamp(least, EXAMPLE_SECONDS);
    case.accepts(&bench.run(&case.script, seconds)?, |other| bench.run(other, seconds))
}
