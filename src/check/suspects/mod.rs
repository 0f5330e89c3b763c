//! From a wrong answer to the place that causes it.
//!
//! Small edits of the code that a finding's calls ran are tried on those calls, and then on a sample of other cases.
//! The checker itself has the last word on the best of them. All limits are counted in work, so results repeat.

mod additions;
mod bench;
mod code;
mod edits;
mod near_score;
mod search;

use std::collections::BTreeMap;
use std::{fmt, io};

use bench::Bench;
use code::{Code, Part};
use edits::Editor;
pub use near_score::NearScore;
use search::{Candidate, Ruling, Search};
use serde::{Deserialize, Serialize};

use super::behaviour::{self, Case, Driver, Expected, LEGAL_MOVE, Subject};
use super::outline::constant;
use super::{Checker, Detail, Finding, Outline, ParsedProgram, Rule, Severity, Verdict};
use crate::entrant::{Allowance, Function, Names, Session, WireValue};
use crate::host;
use crate::submission::Submission;
use crate::syntax::{Files, Location, Reader, Span};
use crate::terminal::printable;

const MOST_SUSPECTS: usize = 3;
/// The work, in seconds, after which no edit is tried, after which no check of one begins, and at which all ends.
const SEARCH_SECONDS: f64 = 3.0;
const CONFIRMING_SECONDS: f64 = 3.5;
const LAST_SECONDS: f64 = 8.0;
/// For one call, and for the calls of one function, in the check of an edit.
const CALL_SECONDS: f64 = 0.25;
const CHECK_SECONDS: u32 = 1;
/// The bytes of a program whose edits are still worth listing.
const TEXT_LIMIT: usize = 256 << 10;

/// A place to look for the cause of a finding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suspect {
    pub location: Location,
    /// As in [`Finding::helper`].
    pub helper: Option<String>,
    /// The definition that it lies in.
    pub function: String,
    /// Whether an edit here mends the finding. Otherwise it is only that no passing call comes here.
    pub has_mending_edit: bool,
}

impl fmt::Display for Suspect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.helper.as_ref().map(|helper| format!(" of {helper}")).unwrap_or_default();
        let heading = printable(&format!("line {}{file}, in {}", self.location.line, self.function));
        write!(f, "{heading}\n{}", self.location.marked_line())
    }
}

impl Finding {
    /// Its example, as a case that a mended program passes.
    fn case(&self) -> Option<Case> {
        let function =
            self.function.filter(|_| self.rule == Rule::Behaviour && self.severity != Severity::Unchecked)?;
        self.details.iter().find_map(|detail| {
            let (calls, expected) = match detail {
                Detail::Example(example) if example.expected == LEGAL_MOVE => {
                    (&example.calls, Expected::legal_move(&example.position))
                }
                Detail::Example(example) => {
                    let datum = Reader::without_spans(example.expected.as_str(), 0).read().ok().flatten();
                    let is_move = |value: &WireValue| function == Function::MakeMove && value.as_move().is_some();
                    let is_answer = |value: &WireValue| matches!(value, WireValue::Boolean(_)) || is_move(value);
                    let answer = datum
                        .as_ref()
                        .and_then(constant)
                        .filter(|_| !example.expected.contains('\n'))
                        .filter(is_answer);
                    (&example.calls, answer.map_or(Expected::Change, |answer| Expected::OneOf(vec![answer])))
                }
                Detail::Lookalikes(both) => (&both.games[0].0, Expected::Unlike(both.games[1].0.clone())),
                Detail::Text(_) | Detail::Error(_) => return None,
            };
            Some(Case { function, calls: calls.clone(), expected })
        })
    }
}

impl Verdict {
    /// Whether [`Checker::add_suspects`] has yet to see it, and might add to it.
    pub fn awaits_suspects(&self) -> bool {
        let may_lack_a_bracket = self.prefix.is_none() && self.our_failure.is_none();
        !self.has_been_searched && (may_lack_a_bracket || self.findings.iter().any(|finding| finding.case().is_some()))
    }
}

impl Checker {
    /// Gives the findings their suspects, and changes no points. `for_instructor` adds a [`NearScore`] if there is one.
    ///
    /// Trouble of ours only leaves some of them out.
    pub fn add_suspects(&self, submission: &Submission, verdict: &mut Verdict, for_instructor: bool) {
        if !self.config.suspects || !verdict.awaits_suspects() {
            return;
        }
        let mut mended = Vec::new();
        if submission.sources.iter().flat_map(|sources| &sources.files).map(|file| file.text.len()).sum::<usize>()
            <= TEXT_LIMIT
        {
            _ = self.search(submission, &mut verdict.findings, &mut mended);
        }
        if for_instructor {
            verdict.near_score = self.near_score(submission, verdict, mended);
        }
        verdict.has_been_searched = true;
    }

    /// `mended` gets the place of each best edit, and the program with that edit.
    fn search(
        &self,
        submission: &Submission,
        findings: &mut [Finding],
        mended: &mut Vec<(Span, Submission)>,
    ) -> io::Result<()> {
        let allowance = Allowance::new(LAST_SECONDS);
        let launcher = self.launcher.counting_work(&allowance, CALL_SECONDS);
        let Ok(session) = Session::load(&launcher, submission)? else { return Ok(()) };
        let entrant = session.entrant().clone();
        let (Ok(parsed), Some(names)) =
            (ParsedProgram::of(&entrant.sources), Names::closest(&entrant.globals, &entrant.sources))
        else {
            return Ok(());
        };
        let (outline, code, lacks) = (Outline::of(&parsed), Code::of(&parsed), Default::default());
        let driver = Driver::new(Session::new(entrant), self.suite.game, &names, &outline, CHECK_SECONDS);
        let mut subject = Subject::new(driver, &outline, &self.suite, &lacks);
        let convention = behaviour::learn_convention(&mut subject, self.markers.as_ref())?;
        let samples = behaviour::sample_cases(&self.suite, &subject.driver, &convention);

        let mut order: Vec<usize> = (0..findings.len()).filter(|&index| findings[index].case().is_some()).collect();
        order.sort_by_key(|&index| findings[index].difficulty());
        let built_ins = host::built_in_names(Files::Only(BTreeMap::new())).names();
        let built_ins: Vec<&str> = built_ins.iter().map(AsRef::as_ref).collect();
        let (editor, mut bench) = (Editor::new(&code, &built_ins), Bench::new(session, &code));
        let Some(reached_on_loading) = bench.add_probes()? else { return Ok(()) };
        let (examples, longest_calls) = Default::default();
        let mut search = Search {
            code: &code,
            names: &names,
            editor,
            bench,
            allowance: allowance.clone(),
            examples,
            samples: Vec::new(),
            longest_calls,
        };
        search.measure(order.iter().filter_map(|&index| findings[index].case()).collect(), samples)?;

        let checker = Checker { launcher, check_seconds: CHECK_SECONDS, ..self.clone() };
        let mut inquiry = Inquiry { checker, submission, code: &code, order, findings, mended, allowance };
        for example in 0..inquiry.order.len() {
            if !inquiry.findings[inquiry.order[example]].suspects.is_empty() || !search.examples[example].fails() {
                continue;
            }
            let used = outline.reachable([names.of(search.examples[example].function)], None);
            let in_tables = |part: &Part| {
                let has_run = part.branch.is_none_or(|branch| reached_on_loading.contains(&branch));
                has_run && used.contains(&code.definitions[part.definition].name)
            };
            // Some work is left for later findings, which may have other causes.
            let share = if example + 1 == inquiry.order.len() { 1.0 } else { 0.8 };
            let seconds = share * (SEARCH_SECONDS - inquiry.allowance.spent());
            search.hunt(example, in_tables, seconds, &mut |candidate| inquiry.judge(example, candidate))?;
        }
        for example in (0..inquiry.order.len()).filter(|&example| search.examples[example].fails()) {
            if inquiry.findings[inquiry.order[example]].suspects.is_empty() {
                for branch in search.reached_only_by_failures(example) {
                    inquiry.add(example, code.branches[branch], false);
                }
            }
        }
        Ok(())
    }
}

/// The findings of one program, while they get their suspects.
struct Inquiry<'a> {
    /// It counts work.
    checker: Checker,
    allowance: Allowance,
    submission: &'a Submission,
    code: &'a Code<'a>,
    findings: &'a mut [Finding],
    /// For each example, the index of its finding.
    order: Vec<usize>,
    mended: &'a mut Vec<(Span, Submission)>,
}

impl Inquiry<'_> {
    /// Checks a candidate, and makes it a suspect of the findings that it mends.
    fn judge(&mut self, example: usize, Candidate { part, edit, examples, .. }: &Candidate) -> io::Result<Ruling> {
        if self.allowance.spent() > CONFIRMING_SECONDS || !self.has_room(example, *part) {
            return Ok(Ruling::Fails(Vec::new()));
        }
        let span = &self.code.parts[*part].datum.span;
        let program = self.submission.edited(span.source(), edit);
        let function_of = |other: &usize| self.findings[self.order[*other]].function;
        let check = |functions: &[Function]| {
            let checker = Checker { config: self.checker.config.clone().only(functions), ..self.checker.clone() };
            checker.check(&program, drop).map(|verdict| verdict.findings)
        };
        let own = Vec::from_iter(function_of(&example));
        let mut after = check(&own)?;
        let objections = self.objections(example, &after);
        if !objections.is_empty() {
            return Ok(Ruling::Fails(objections.into_iter().filter_map(Finding::case).collect()));
        }
        let others: Vec<_> = examples.iter().filter_map(function_of).filter(|other| !own.contains(other)).collect();
        if !others.is_empty() {
            after.extend(check(&others)?);
        }
        if self.findings[self.order[example]].suspects.is_empty() {
            self.mended.push((span.clone(), program));
        }
        for &other in examples {
            if self.objections(other, &after).is_empty() {
                self.add(other, *part, true);
            }
        }
        Ok(Ruling::Mends)
    }

    /// What shows that a finding is not gone, or that its function has a new one.
    fn objections<'f>(&self, example: usize, after: &'f [Finding]) -> Vec<&'f Finding> {
        let own = &self.findings[self.order[example]];
        let is_new = |finding: &Finding| {
            let is_old = |old: &Finding| old.summary == finding.summary && old != own;
            (finding.case().is_some() || finding.severity == Severity::Error) && !self.findings.iter().any(is_old)
        };
        let of_function = after.iter().filter(|finding| finding.function == own.function);
        of_function.filter(|finding| is_new(finding) || finding.severity == Severity::Unchecked).collect()
    }

    /// A finding has a few suspects, each on a line of its own.
    fn has_room(&self, example: usize, part: usize) -> bool {
        let (suspects, place) = (&self.findings[self.order[example]].suspects, self.code.parts[part].shown());
        let is_there = |suspect: &Suspect| {
            suspect.location.line == place.line() && suspect.helper == self.submission.helper_name(place)
        };
        suspects.len() < MOST_SUSPECTS && !suspects.iter().any(is_there)
    }

    fn add(&mut self, example: usize, part: usize, has_mending_edit: bool) {
        let Part { definition, .. } = self.code.parts[part];
        let place = self.code.parts[part].shown();
        if let Some(location) = place.location().filter(|_| self.has_room(example, part)) {
            let (helper, function) =
                (self.submission.helper_name(place), self.code.definitions[definition].name.clone());
            self.findings[self.order[example]].suspects.push(Suspect { location, helper, function, has_mending_edit });
        }
    }
}
