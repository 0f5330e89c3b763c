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
/// What the first accepted edit leaves to the search for others.
const SECONDS_AFTER_SUCCESS: f64 = 0.3;
/// The share of a search that the small edits have to themselves.
const SMALL_EDITS_SHARE: f64 = 0.4;
/// Listing edits is not counted as work, so a large program has those of only so many parts listed.
const MOST_PARTS: usize = 1_500;
/// How likely a branch is to blame, at the least.
const FAINT: f64 = 0.03;
/// How much less likely it is if a function without findings relies on it too.
const SHARED_WITH_SOUND: f64 = 0.25;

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
    /// How many of the samples and examples that it bears on still fail.
    failures: usize,
}

/// What the checker says of a candidate.
pub enum Ruling {
    Mends,
    /// With cases that it gets wrong, if any are known.
    Fails(Vec<Case>),
}

/// An edit of the part with this index, and how soon to try it.
type Trial = (f64, usize, Edit);

/// The search for one example.
struct Hunt<'a> {
    example: usize,
    judge: &'a mut dyn FnMut(&Candidate) -> io::Result<Ruling>,
    /// The parts whose edits the checker has accepted.
    named: Vec<usize>,
    /// The cases for which it has refused others.
    objections: Vec<Baseline>,
    /// The candidates that leave samples failing. That is in order only if the program has a second fault.
    partial: Vec<Candidate>,
    /// The definitions in which some edit has mended the example.
    promising: BTreeSet<usize>,
}

pub struct Search<'a> {
    pub code: &'a Code<'a>,
    pub names: &'a Names,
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
    pub fn measure(&mut self, examples: Vec<Case>, samples: Vec<Case>) -> io::Result<()> {
        for example in examples {
            let baseline = self.baseline(example, EXAMPLE_SECONDS)?;
            self.examples.push(baseline);
        }
        let mut endless = Vec::new();
        for sample in samples {
            // Two such calls tell enough, and each takes all its time.
            if endless.iter().filter(|&&function| function == sample.function).count() < 2 {
                let baseline = self.baseline(sample, SAMPLE_SECONDS)?;
                if baseline.observation.as_ref().is_err_and(|fault| fault.exceeded_limit()) {
                    endless.push(baseline.function);
                }
                self.samples.push(baseline);
            }
        }
        Ok(())
    }

    fn baseline(&mut self, Case { function, calls, expected }: Case, seconds: f64) -> io::Result<Baseline> {
        let script = Script::of(&calls);
        let (observation, coverage) = self.bench.cover(&script, &self.names.of(function), seconds)?;
        if observation.is_ok() {
            let longest = self.longest_calls.entry(function).or_default();
            *longest = longest.max(self.bench.longest_call);
        }
        let mut baseline = Baseline { function, script, expected, observation, passes: false, coverage };
        baseline.passes =
            baseline.accepts(&baseline.observation, |other| Ok(self.bench.cover(other, "", seconds)?.0))?;
        Ok(baseline)
    }

    /// Puts the edits that mend an example to `judge`. `in_tables` is what the example may rely on without calling it.
    pub fn hunt(
        &mut self,
        example: usize,
        in_tables: impl Fn(&Part) -> bool,
        seconds: f64,
        judge: &mut dyn FnMut(&Candidate) -> io::Result<Ruling>,
    ) -> io::Result<()> {
        let function = self.examples[example].function;
        self.samples.sort_by_key(|sample| sample.function != function);
        let (suspicions, start) = (self.suspicions(example, in_tables), self.allowance.spent());
        let (named, objections, partial, promising) = Default::default();
        let mut hunt = Hunt { example, judge, named, objections, partial, promising };
        let mut trials = Vec::new();
        for &(part, suspicion) in &suspicions {
            let edits = self.editor.edits_of(&self.code.parts[part]);
            trials.extend(edits.into_iter().map(|(weight, edit)| (weight * suspicion, part, edit)));
        }
        self.try_edits(&mut hunt, &mut trials, start + SMALL_EDITS_SHARE * seconds)?;
        if hunt.named.is_empty() {
            for &(part, suspicion) in &suspicions {
                // Where some edit has mended the example, be it at the cost of other cases, the fault is often near.
                let is_promising = hunt.promising.contains(&self.code.parts[part].definition);
                let suspicion = if is_promising { suspicion } else { suspicion / 3.0 };
                let edits = self.editor.additions_to(part);
                trials.extend(edits.into_iter().map(|(weight, edit)| (weight * suspicion, part, edit)));
            }
            trials.extend(hunt.partial.iter().take(2).flat_map(|first| self.second_edits(first)));
            self.try_edits(&mut hunt, &mut trials, start + seconds)?;
        }
        for candidate in std::mem::take(&mut hunt.partial) {
            if hunt.named.is_empty() && self.bench.edit(self.code.parts[candidate.part].definition, &candidate.edit)? {
                self.put_to_judge(&mut hunt, &candidate)?;
            }
        }
        Ok(())
    }

    /// Takes the likeliest of them, until the work has come to `end`.
    fn try_edits(&mut self, hunt: &mut Hunt, trials: &mut Vec<Trial>, mut end: f64) -> io::Result<()> {
        let (parts, function) = (&self.code.parts, self.examples[hunt.example].function);
        let line = |part: usize| (parts[part].definition, parts[part].shown().line());
        trials.sort_by(|one, other| other.0.total_cmp(&one.0));
        trials.reverse();
        while let Some((_, part, edit)) = trials.pop_if(|_| self.allowance.spent() < end) {
            if hunt.named.iter().any(|&named| line(named) == line(part))
                || !self.bench.edit(parts[part].definition, &edit)?
                || !passes(&mut self.bench, &self.examples[hunt.example], &self.longest_calls)?
            {
                continue;
            }
            hunt.promising.insert(parts[part].definition);
            let fewest = hunt.partial.iter().map(|candidate| candidate.failures).min().unwrap_or(usize::MAX);
            let Some(mut failures) = self.still_failing(function, fewest)? else { continue };
            let mut examples = Vec::new();
            for (index, example) in self.examples.iter().enumerate() {
                if passes(&mut self.bench, example, &self.longest_calls)? {
                    examples.push(index);
                } else if example.function == function {
                    failures += 1;
                }
            }
            let candidate = Candidate { part, edit, examples, failures };
            if failures > 0 {
                hunt.partial.push(candidate);
            } else if self.put_to_judge(hunt, &candidate)? && hunt.named.len() == 1 {
                end = self.allowance.spent() + SECONDS_AFTER_SUCCESS;
            }
        }
        hunt.partial.sort_by_key(|candidate| (candidate.failures, Reverse(candidate.examples.len())));
        Ok(())
    }

    /// Whether the edit on the bench is accepted. A check takes long, so no objection has to be raised twice.
    fn put_to_judge(&mut self, hunt: &mut Hunt, candidate: &Candidate) -> io::Result<bool> {
        for objection in &hunt.objections {
            if !passes(&mut self.bench, objection, &self.longest_calls)? {
                return Ok(false);
            }
        }
        let Ruling::Fails(cases) = (hunt.judge)(candidate)? else {
            hunt.named.push(candidate.part);
            return Ok(true);
        };
        for case in cases {
            hunt.objections.push(self.baseline(case, EXAMPLE_SECONDS)?);
        }
        Ok(false)
    }

    /// A candidate's edit together with each other on its line, as one slip may have been made twice.
    fn second_edits(&self, first: &Candidate) -> Vec<Trial> {
        let place = &self.code.parts[first.part].datum.span;
        let is_beside = |part: &&Part| {
            part.definition == self.code.parts[first.part].definition && part.datum.span.line() == place.line()
        };
        let seconds = self.code.parts.iter().filter(is_beside).flat_map(|part| self.editor.edits_of(part));
        let both = |(weight, second): (f64, Edit)| {
            let mut edits = [&first.edit, &second];
            edits.sort_by_key(|edit| edit.bytes.start);
            let between = place.source().text().get(edits[0].bytes.end..edits[1].bytes.start)?;
            let text = [&edits[0].text, between, &edits[1].text].concat();
            Some((
                self.samples.len() as f64 * weight,
                first.part,
                Edit { bytes: edits[0].bytes.start..edits[1].bytes.end, text },
            ))
        };
        seconds.filter_map(both).collect()
    }

    /// How many samples still fail, of a function or through the edit, unless it breaks one or they are over `most`.
    fn still_failing(&mut self, function: Function, most: usize) -> io::Result<Option<usize>> {
        let mut count = 0;
        for index in 0..self.samples.len() {
            let sample = &self.samples[index];
            let Some(wrong) = wrong_outcome(&mut self.bench, sample, &self.longest_calls)? else { continue };
            let has_changed = wrong.as_ref().ok() != sample.observation.as_ref().ok();
            count += usize::from(sample.function == function || has_changed);
            if sample.passes || sample.function == function && has_changed || count > most {
                self.samples[..=index].rotate_right(1);
                return Ok(None);
            }
        }
        Ok(Some(count))
    }

    /// The parts that an example ran, each with how likely it is to blame.
    fn suspicions(&self, example: usize, in_tables: impl Fn(&Part) -> bool) -> Vec<(usize, f64)> {
        let Coverage { own, others } = &self.examples[example].coverage;
        let of_branches: BTreeMap<usize, f64> = own.iter().map(|&branch| (branch, self.suspicion(branch))).collect();
        let greatest = of_branches.values().copied().fold(FAINT, f64::max);
        let suspicion = |part: &Part| match part.branch {
            Some(branch) if let Some(&suspicion) = of_branches.get(&branch) => Some(suspicion.max(FAINT)),
            _ if in_tables(part) => Some(greatest / 2.0),
            Some(branch) if others.contains(&branch) => Some(greatest / 4.0),
            _ => None,
        };
        let parts = self.code.parts.iter().enumerate();
        let mut suspicions: Vec<_> = parts.filter_map(|(index, part)| Some((index, suspicion(part)?))).collect();
        if suspicions.len() > MOST_PARTS {
            suspicions.sort_by(|one, other| other.1.total_cmp(&one.1));
            suspicions.truncate(MOST_PARTS);
        }
        suspicions
    }

    /// Ochiai's measure, up to a constant: it is high if the failing cases enter a branch and the passing ones do not.
    fn suspicion(&self, branch: usize) -> f64 {
        let entering = self.examples.iter().chain(&self.samples).filter(|case| case.coverage.own.contains(&branch));
        let is_sound = |case: &Baseline| self.examples.iter().all(|example| example.function != case.function);
        let weight = if entering.clone().any(is_sound) { SHARED_WITH_SOUND } else { 1.0 };
        weight * entering.clone().filter(|case| !case.passes).count() as f64 / (entering.count() as f64).sqrt()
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
    Ok(wrong_outcome(bench, case, longest_calls)?.is_none())
}

fn wrong_outcome(
    bench: &mut Bench,
    case: &Baseline,
    longest_calls: &BTreeMap<Function, f64>,
) -> io::Result<Option<Observation>> {
    let least = if case.function == Function::MakeMove { 0.01 } else { 0.001 };
    let seconds =
        longest_calls.get(&case.function).map_or(0.0, |longest| PATIENCE * longest).clamp(least, EXAMPLE_SECONDS);
    let observation = bench.run(&case.script, seconds)?;
    Ok((!case.accepts(&observation, |other| bench.run(other, seconds))?).then_some(observation))
}
