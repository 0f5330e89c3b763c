//! Works out how WillWinP wants to be told whose move it is.

use std::fmt;
use std::str::FromStr;

use super::look::means_yes;
use super::question::Convention;
use super::{Attempt, Question, Stop, Subject, layout};
use crate::board::Side;
use crate::check::Function::WillWinP;
use crate::check::suite::{Ending, Family};
use crate::entrant::Value;
use crate::syntax::{Datum, Kind, Program, Source};

/// A wrong guess may send a correct program into a loop.
const GUESS_SECONDS: f64 = 1.0;
/// How many wins of each side a guess is tried on.
const PROBES: usize = 6;

/// The markers of the first player and the second.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Markers(pub(super) [Value; 2]);

impl Markers {
    pub(super) fn of(&self, side: Side) -> Value {
        self.0[usize::from(side == Side::O)].clone()
    }
}

impl Default for Markers {
    fn default() -> Markers {
        Markers(["X", "O"].map(|name| Value::Symbol(name.into())))
    }
}

impl fmt::Display for Markers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} and {}", self.0[0].expression(), self.0[1].expression())
    }
}

impl FromStr for Markers {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Markers, Self::Err> {
        let read = |text: &str| match &Program::read(&Source::typed("marker", 1, text.into())).ok()?.forms[..] {
            [datum] => constant(datum),
            _ => None,
        };
        let split = |(at, _)| Some([read(&text[..at])?, read(&text[at + 1..])?]);
        let pair = text.match_indices([',', ' ']).filter(|_| text.len() < 200).find_map(split);
        pair.filter(|[a, b]| a != b)
            .map(Markers)
            .ok_or(r#"expected two different Scheme values, such as X,O or 1,2 or "r","b""#)
    }
}

fn constant(datum: &Datum) -> Option<Value> {
    if let Some(("quote", [quoted])) = datum.as_form() {
        return constant(quoted);
    }
    match &datum.kind {
        Kind::Boolean(truth) => Some(Value::Boolean(*truth)),
        Kind::Number(number) => number.to_string().parse().ok().map(Value::Integer),
        Kind::Character(character) => Some(Value::Character(*character)),
        Kind::String(text) => Some(Value::String(text.to_string())),
        Kind::Symbol(identifier) => Some(Value::Symbol(identifier.name.to_string())),
        Kind::List(items) => items.iter().map(constant).collect::<Option<_>>().map(Value::List),
        _ => None,
    }
}

type Order = fn(Markers) -> Convention;
const ORDERS: [Order; 2] = [Convention::MarkerLast, Convention::MarkerFirst];

/// The convention under which the program does best. The markers in its board are trusted unless others work better.
pub fn convention(subject: &mut Subject, given: Option<&Markers>) -> Attempt<Convention> {
    let more = if subject.spreads(WillWinP) { 2 } else { 0 };
    if !subject.accepts(WillWinP, 2 + more) {
        return Ok(Convention::MoveAlone);
    }
    let stored = if given.is_some() { given.cloned() } else { layout::stored_markers(subject)? };
    let mut best: Option<(usize, Convention)> = None;
    for order in ORDERS {
        consider(subject, stored.clone().map(order), &mut best)?;
    }
    for order in ORDERS {
        if given.is_none() && !is_perfect(&best) {
            let guess = guess(subject, order, stored.as_ref())?;
            consider(subject, guess.map(order), &mut best)?;
        }
    }
    // An optional second argument need not be a marker.
    if subject.accepts(WillWinP, 1 + more) && best.as_ref().is_none_or(|&(score, _)| score <= PROBES) {
        return Ok(Convention::MoveAlone);
    }
    match best {
        Some((score, convention)) if score > 0 || given.is_some() || !objects_to(subject, &convention)? => {
            Ok(convention)
        }
        _ => Err(Stop::Unchecked("was not checked: its markers are unknown; give them with --markers".into())),
    }
}

/// Whether the errors that a program raises change with the marker, which suggests that it wants others.
fn objects_to(subject: &mut Subject, convention: &Convention) -> Attempt<bool> {
    let (game, ending) = (subject.suite.game, subject.suite.wins()[0]);
    let mut complaint = |side| -> Attempt<Option<String>> {
        subject.reach(&ending.before)?;
        let arguments =
            Question::WouldWin(game.move_to(ending.last), side, convention).arguments(subject, &ending.before);
        Ok(subject.call_within(GUESS_SECONDS, WillWinP, &arguments)?.result.err().map(|fault| fault.diagnostic.message))
    };
    Ok(complaint(Side::X)? != complaint(Side::O)?)
}

fn is_perfect(best: &Option<(usize, Convention)>) -> bool {
    best.as_ref().is_some_and(|&(score, _)| score == 2 * Score::PERFECT.total())
}

fn consider(subject: &mut Subject, convention: Option<Convention>, best: &mut Option<(usize, Convention)>) -> Attempt {
    let Some(convention) = convention.filter(|_| !is_perfect(best)) else { return Ok(()) };
    let total = score(subject, &convention, Side::X)?.total() + score(subject, &convention, Side::O)?.total();
    if best.as_ref().is_none_or(|&(score, _)| total > score) {
        *best = Some((total, convention));
    }
    Ok(())
}

/// For each side, the value from the program's state or text that finds its wins and none of the other side's.
fn guess(subject: &mut Subject, order: Order, stored: Option<&Markers>) -> Attempt<Option<Markers>> {
    let mut candidates = layout::stored_values(subject)?;
    candidates.extend(Vec::from_iter(subject.outline.constants.iter().filter(|it| !candidates.contains(it)).cloned()));
    candidates.extend([true, false].map(Value::Boolean));
    let mut chosen = Vec::new();
    for side in [Side::X, Side::O] {
        let mut best = (0, None);
        // Taking the other side's marker for this one's would excuse a program that swaps them.
        for candidate in candidates.iter().filter(|&it| stored.is_none_or(|stored| stored.of(!side) != *it)) {
            let score = score(subject, &order(Markers([candidate.clone(), candidate.clone()])), side)?;
            if score.refusals == PROBES && score.wins > best.0 {
                best = (score.wins, Some(candidate.clone()));
            }
            if score == Score::PERFECT || score.ran_away {
                break;
            }
        }
        chosen.extend(best.1);
    }
    Ok(<[Value; 2]>::try_from(chosen).ok().filter(|[a, b]| a != b).map(Markers))
}

#[derive(Default, PartialEq, Eq)]
struct Score {
    /// The side's own wins that were seen.
    wins: usize,
    /// The other side's wins that were not claimed.
    refusals: usize,
    ran_away: bool,
}

impl Score {
    const PERFECT: Score = Score { wins: PROBES, refusals: PROBES, ran_away: false };

    fn total(&self) -> usize {
        self.wins + self.refusals
    }
}

fn score(subject: &mut Subject, convention: &Convention, side: Side) -> Attempt<Score> {
    let (suite, mut score) = (subject.suite, Score::default());
    for winner in [side, !side] {
        let is_plain = |it: &&Ending| {
            let line = it.before.line_completed_by(winner, it.last).filter(|_| it.before.turn() == winner);
            line.is_some_and(|line| Family::of(suite.game.shape(), line).is_straight())
                && it.before.line_completed_by(!winner, it.last).is_none()
        };
        for Ending { before, last, .. } in suite.endings.iter().filter(is_plain).take(PROBES) {
            subject.forget();
            subject.reach(before)?;
            let arguments = Question::WouldWin(suite.game.move_to(*last), side, convention).arguments(subject, before);
            match subject.call_within(GUESS_SECONDS, WillWinP, &arguments)?.result {
                Ok(answer) if winner == side => score.wins += usize::from(means_yes(&answer)),
                Ok(answer) => score.refusals += usize::from(!means_yes(&answer)),
                Err(fault) if fault.is_runaway() => return Ok(Score { ran_away: true, ..score }),
                Err(_) => {}
            }
        }
    }
    Ok(score)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_are_read_as_scheme_data() {
        let shown = |text: &str| text.parse::<Markers>().map(|markers| markers.to_string()).ok();
        for (text, markers) in [
            ("X,O", "'X and 'O"),
            ("'X 'O", "'X and 'O"),
            ("1, -1", "1 and -1"),
            (r#"",","●""#, r#""," and "●""#),
            (r#"("r"),(#\b)"#, r#"'("r") and '(#\b)"#),
        ] {
            assert_eq!(shown(text).as_deref(), Some(markers));
        }
        assert_eq!(["", "X", "X,X", "X,O,Z", "(X,O"].map(shown), [const { None }; 5]);
    }
}
