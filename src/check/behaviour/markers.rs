//! Works out how WillWinP wants to be told whose move it is.

use std::fmt;
use std::str::FromStr;

use super::question::Convention;
use super::snapshot::means_yes;
use super::{Attempt, Interruption, Question, Subject, layout};
use crate::board::{Move, Side};
use crate::check::Suite;
use crate::check::suite::{Ending, Family};
use crate::entrant::Function::WillWinP;
use crate::entrant::{Fault, WireValue};
use crate::syntax::{Datum, Kind, Program, Source};

/// A wrong guess may send a correct program into a loop.
const GUESS_SECONDS: f64 = 1.0;
/// How many wins of each side a guess is tried on, if the board has so many.
const PROBES: usize = 6;

/// The markers of the first player and the second.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Markers(pub(super) [WireValue; 2]);

impl Markers {
    pub(super) fn of(&self, side: Side) -> WireValue {
        self.0[usize::from(side == Side::O)].clone()
    }
}

impl Default for Markers {
    fn default() -> Markers {
        Markers(["X", "O"].map(|name| WireValue::Symbol(name.into())))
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

fn constant(datum: &Datum) -> Option<WireValue> {
    if let Some(("quote", [quoted])) = datum.as_form() {
        return constant(quoted);
    }
    match &datum.kind {
        Kind::Boolean(truth) => Some(WireValue::Boolean(*truth)),
        Kind::Number(number) => number.to_string().parse().ok().map(WireValue::Integer),
        Kind::Character(character) => Some(WireValue::Character(*character)),
        Kind::String(text) => Some(WireValue::String(text.to_string())),
        Kind::Symbol(identifier) => Some(WireValue::Symbol(identifier.name.to_string())),
        Kind::List(items) => items.iter().map(constant).collect::<Option<_>>().map(WireValue::List),
        _ => None,
    }
}

type ArgumentOrder = fn(Markers) -> Convention;
const ORDERS: [ArgumentOrder; 2] = [Convention::MarkerLast, Convention::MarkerFirst];

/// The convention under which the program does best. The markers in its board are trusted unless others work better.
pub fn convention(subject: &mut Subject, given: Option<&Markers>) -> Attempt<Convention> {
    if !subject.driver.takes(WillWinP, 2) {
        return Ok(Convention::MoveAlone);
    }
    let stored = if given.is_some() { given.cloned() } else { layout::stored_markers(subject)? };
    let mut best: Option<(usize, Convention)> = None;
    for order in ORDERS {
        consider(subject, stored.clone().map(order), &mut best)?;
    }
    for order in ORDERS {
        if given.is_none() && !is_perfect(subject.suite, &best) {
            let guess = guess(subject, order, stored.as_ref())?;
            consider(subject, guess.map(order), &mut best)?;
        }
    }
    // An optional second argument need not be a marker.
    let does_badly = best.as_ref().is_none_or(|&(total, _)| 4 * total <= perfect_total(subject.suite));
    if subject.driver.takes(WillWinP, 1) && does_badly {
        return Ok(Convention::MoveAlone);
    }
    match best {
        Some((total, convention)) if total > 0 || given.is_some() || !objects_to(subject, &convention)? => {
            Ok(convention)
        }
        _ => Err(Interruption::Unchecked("was not checked: its markers are unknown; give them with --markers".into())),
    }
}

/// Whether the errors that a program raises change with the marker, which suggests that it wants others.
fn objects_to(subject: &mut Subject, convention: &Convention) -> Attempt<bool> {
    let win = subject.suite.wins()[0];
    let mut complaint = |side| -> Attempt<Option<String>> {
        Ok(ask(subject, win, side, convention)?.err().map(|fault| fault.diagnostic.message))
    };
    Ok(complaint(Side::X)? != complaint(Side::O)?)
}

/// Each probe is asked about for both sides.
fn perfect_total(suite: &Suite) -> usize {
    2 * (probes(suite, Side::X).count() + probes(suite, Side::O).count())
}

fn is_perfect(suite: &Suite, best: &Option<(usize, Convention)>) -> bool {
    best.as_ref().is_some_and(|&(total, _)| total == perfect_total(suite))
}

fn consider(subject: &mut Subject, convention: Option<Convention>, best: &mut Option<(usize, Convention)>) -> Attempt {
    let Some(convention) = convention.filter(|_| !is_perfect(subject.suite, best)) else { return Ok(()) };
    let total = score(subject, &convention, Side::X)?.total() + score(subject, &convention, Side::O)?.total();
    if best.as_ref().is_none_or(|&(best_total, _)| total > best_total) {
        *best = Some((total, convention));
    }
    Ok(())
}

/// For each side, the value from the program's state or text that finds its wins and none of the other side's.
fn guess(subject: &mut Subject, order: ArgumentOrder, stored: Option<&Markers>) -> Attempt<Option<Markers>> {
    let mut candidates = layout::stored_values(subject)?;
    let written = subject.outline.constants.iter().filter(|constant| !candidates.contains(constant));
    candidates.extend(Vec::from_iter(written.cloned()));
    candidates.extend([true, false].map(WireValue::Boolean));
    let mut chosen = Vec::new();
    for side in [Side::X, Side::O] {
        let [wins, refusals] = [side, !side].map(|winner| probes(subject.suite, winner).count());
        let mut best = (0, None);
        // Taking the other side's marker for this one's would excuse a program that swaps them.
        for candidate in candidates.iter().filter(|&value| stored.is_none_or(|stored| stored.of(!side) != *value)) {
            let score = score(subject, &order(Markers([candidate.clone(), candidate.clone()])), side)?;
            // On the smallest boards O can never win, so it is enough that its marker claims none of X's wins.
            let is_perfect = (score.wins, score.refusals) == (wins, refusals);
            if is_perfect || score.refusals == refusals && score.wins > best.0 {
                best = (score.wins, Some(candidate.clone()));
            }
            if is_perfect || score.ran_away {
                break;
            }
        }
        chosen.extend(best.1);
    }
    Ok(<[WireValue; 2]>::try_from(chosen).ok().filter(|[a, b]| a != b).map(Markers))
}

/// How WillWinP does on the probes when it is asked about one side.
#[derive(Default)]
struct Score {
    /// The side's own wins that were seen.
    wins: usize,
    /// The other side's wins that were not claimed.
    refusals: usize,
    ran_away: bool,
}

impl Score {
    fn total(&self) -> usize {
        self.wins + self.refusals
    }
}

fn score(subject: &mut Subject, convention: &Convention, side: Side) -> Attempt<Score> {
    let mut score = Score::default();
    for winner in [side, !side] {
        for win in probes(subject.suite, winner) {
            match ask(subject, win, side, convention)? {
                Ok(answer) if winner == side => score.wins += usize::from(means_yes(&answer)),
                Ok(answer) => score.refusals += usize::from(!means_yes(&answer)),
                Err(fault) if fault.is_runaway() => return Ok(Score { ran_away: true, ..score }),
                Err(_) => {}
            }
        }
    }
    Ok(score)
}

/// Wins along straight lines, which programs seldom miss, whose last cell would not win for the other side too.
fn probes(suite: &Suite, winner: Side) -> impl Iterator<Item = &Ending> {
    let is_plain = move |ending: &&Ending| {
        ending.before.turn() == winner
            && ending.line().is_some_and(|line| Family::of(suite.game, line).is_straight())
            && ending.before.line_completed_by(!winner, ending.last).is_none()
    };
    suite.endings.iter().filter(is_plain).take(PROBES)
}

/// Asks whether the last move of an ending would win for a side.
fn ask(
    subject: &mut Subject,
    ending: &Ending,
    side: Side,
    convention: &Convention,
) -> Attempt<Result<WireValue, Fault>> {
    let driver = &mut subject.driver;
    driver.replay(&ending.before)?;
    let question = Question::WouldWin(Move::to(driver.game, ending.last), side, convention);
    Ok(driver.call_within(GUESS_SECONDS, WillWinP, &question.arguments(driver, &ending.before))?.result)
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
