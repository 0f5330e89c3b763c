//! Works out how WillWinP wants to be told whose move it is.

use indexmap::IndexSet;

use super::convention::{MarkerPlace, MarkerSense};
use super::snapshot::means_yes;
use super::{Attempt, Convention, Interruption, Markers, Subject, layout};
use crate::board::{Board, Move, Side};
use crate::check::suite::{Ending, Family, before_last};
use crate::entrant::Function::WillWinP;
use crate::entrant::{Fault, WireValue};

/// A wrong guess may send a correct program into a loop.
const GUESS_SECONDS: f64 = 1.0;
/// The value of an empty cell often does. After more such guesses than this, the program itself is the likelier cause.
const HARMLESS_RUNAWAYS: usize = 2;
/// How many wins of each side a guess is tried on, if the board has so many.
const PROBES: usize = 6;
const PLACES: [MarkerPlace; 2] = [MarkerPlace::Last, MarkerPlace::First];

/// The convention under which the program does best. The markers in its board are trusted unless others work better.
pub fn convention(subject: &mut Subject, given: Option<&Markers>) -> Attempt<Convention> {
    if !subject.driver.takes(WillWinP, 2) {
        return Ok(Convention::MoveAlone);
    }
    let stored = layout::stored_markers(subject)?;
    let mut search = MarkerSearch::new(subject, stored);
    for sense in [MarkerSense::Players, MarkerSense::Turn] {
        let known = given.or(search.stored.as_ref()).cloned();
        for place in PLACES {
            search.consider(known.clone(), place, sense)?;
        }
        for place in PLACES {
            if given.is_none() && !search.is_done() {
                let guess = search.guess(place, sense)?;
                search.consider(guess, place, sense)?;
            }
        }
    }
    search.conclude(given.is_some())
}

/// A move that would win for one side, and not for the other.
#[derive(Clone)]
struct SampleWin {
    position: Board,
    written: Move,
}

impl SampleWin {
    /// An ending's last move, if it would have won so many moves earlier too.
    fn of(ending: &Ending, moves_back: usize) -> Option<SampleWin> {
        let (position, winner) = (before_last(&ending.before, moves_back), ending.before.turn());
        let written = Move::to(position.game(), ending.last);
        let cell = position.cell_of(&written).ok()?;
        let wins = |side| position.line_completed_by(side, cell).is_some();
        (wins(winner) && !wins(!winner)).then_some(SampleWin { position, written })
    }
}

/// How WillWinP does with one marker.
#[derive(Default)]
struct Score {
    /// The wins of the marker's side that were seen.
    wins: usize,
    /// The other side's wins that were not claimed.
    refusals: usize,
    ran_away: bool,
}

struct MarkerSearch<'s, 'a> {
    subject: &'s mut Subject<'a>,
    stored: Option<Markers>,
    /// The first player's wins and the second's, each on its turn.
    by_player: [Vec<SampleWin>; 2],
    /// Wins of the side to move, and of the other.
    by_turn: [Vec<SampleWin>; 2],
    /// With its share of right answers.
    best: Option<(f64, Convention)>,
    /// The guesses that passed a limit.
    runaways: Vec<(WireValue, MarkerPlace)>,
}

impl<'s, 'a> MarkerSearch<'s, 'a> {
    fn new(subject: &'s mut Subject<'a>, stored: Option<Markers>) -> Self {
        let (suite, count) = (subject.suite, subject.driver.budget.games_for(PROBES));
        // Programs seldom miss straight lines.
        let is_straight =
            |ending: &&Ending| ending.line().is_some_and(|line| Family::of(suite.game, line).is_straight());
        let samples = |winner: Side, moves_back: usize| {
            let endings = suite.endings.iter().filter(is_straight).filter(move |ending| ending.before.turn() == winner);
            endings.filter_map(move |ending| SampleWin::of(ending, moves_back))
        };
        let sides = [Side::X, Side::O];
        let by_player = sides.map(|side| samples(side, 0).take(count).collect());
        let both = |back| sides.into_iter().flat_map(|side| samples(side, back).take(count.div_ceil(2))).collect();
        MarkerSearch { subject, stored, by_player, by_turn: [both(0), both(1)], best: None, runaways: Vec::new() }
    }

    /// The wins of the side that one of the two markers stands for.
    fn wins(&self, sense: MarkerSense, index: usize) -> &[SampleWin] {
        if sense == MarkerSense::Players { &self.by_player[index] } else { &self.by_turn[index] }
    }

    fn is_done(&self) -> bool {
        self.best.as_ref().is_some_and(|&(share, _)| share == 1.0)
    }

    /// Whether the board gives this marker another meaning. Ignoring that would excuse a mix-up of the sides.
    fn contradicts(&self, marker: &WireValue, sense: MarkerSense, index: usize) -> bool {
        self.stored.as_ref().is_some_and(|Markers(stored)| match sense {
            MarkerSense::Players => stored[1 - index] == *marker,
            MarkerSense::Turn => stored.contains(marker),
        })
    }

    fn consider(&mut self, markers: Option<Markers>, place: MarkerPlace, sense: MarkerSense) -> Attempt {
        let fits = |markers: &Markers| sense == MarkerSense::Players || !self.contradicts(&markers.0[0], sense, 0);
        let Some(markers) = markers.filter(|markers| fits(markers) && !self.is_done()) else { return Ok(()) };
        let mut right = 0;
        for (index, marker) in markers.0.iter().enumerate() {
            let score = self.score(marker, place, sense, index)?;
            right += score.wins + score.refusals;
        }
        let share = right as f64 / (2 * (self.wins(sense, 0).len() + self.wins(sense, 1).len())) as f64;
        if self.best.as_ref().is_none_or(|&(best, _)| share > best) {
            self.best = Some((share, Convention::WithMarker(markers, place, sense)));
        }
        Ok(())
    }

    /// The values in the program's state and text.
    fn candidates(&mut self) -> Attempt<IndexSet<WireValue>> {
        let mut candidates = layout::stored_values(self.subject)?;
        candidates.extend(self.subject.outline.constants.iter().cloned().chain([true, false].map(WireValue::Boolean)));
        Ok(candidates)
    }

    /// For each side, the value that finds most of its wins and none of the other side's.
    fn guess(&mut self, place: MarkerPlace, sense: MarkerSense) -> Attempt<Option<Markers>> {
        let (candidates, mut chosen) = (self.candidates()?, Vec::new());
        for index in [0, 1] {
            let [wins, refusals] = [index, 1 - index].map(|index| self.wins(sense, index).len());
            let mut best = (0, None);
            for candidate in &candidates {
                if self.contradicts(candidate, sense, index) || self.runaways.contains(&(candidate.clone(), place)) {
                    continue;
                }
                let score = self.score(candidate, place, sense, index)?;
                // On the smallest boards O can never win, so it is enough that its marker claims none of X's wins.
                let is_perfect = (score.wins, score.refusals) == (wins, refusals);
                if is_perfect || score.refusals == refusals && score.wins > best.0 {
                    best = (score.wins, Some(candidate.clone()));
                }
                self.runaways.extend(score.ran_away.then(|| (candidate.clone(), place)));
                if is_perfect || score.ran_away && self.runaways.len() > HARMLESS_RUNAWAYS {
                    break;
                }
            }
            let Some(marker) = best.1 else { return Ok(None) };
            chosen.push(marker);
        }
        Ok(<[WireValue; 2]>::try_from(chosen).ok().filter(|[a, b]| a != b).map(Markers))
    }

    fn score(&mut self, marker: &WireValue, place: MarkerPlace, sense: MarkerSense, index: usize) -> Attempt<Score> {
        let mut score = Score::default();
        for whose in [index, 1 - index] {
            for win in self.wins(sense, whose).to_vec() {
                match self.ask(&win, marker, place)? {
                    Ok(answer) if whose == index => score.wins += usize::from(means_yes(&answer)),
                    Ok(answer) => score.refusals += usize::from(!means_yes(&answer)),
                    Err(fault) if fault.exceeded_limit() => return Ok(Score { ran_away: true, ..score }),
                    Err(_) => {}
                }
            }
        }
        Ok(score)
    }

    fn ask(&mut self, win: &SampleWin, marker: &WireValue, place: MarkerPlace) -> Attempt<Result<WireValue, Fault>> {
        let driver = &mut self.subject.driver;
        driver.replay(&win.position)?;
        let arguments = place.insert(marker, driver.arguments(WillWinP, &win.written));
        let seconds = GUESS_SECONDS.min(driver.entrant().launcher().move_seconds());
        Ok(driver.call_within(seconds, WillWinP, &arguments)?.result)
    }

    /// What WillWinP replies about one win for each marker, up to a call that passes a limit.
    fn replies(&mut self, markers: &[WireValue], place: MarkerPlace) -> Attempt<Vec<Result<WireValue, String>>> {
        let (win, mut replies) = (self.by_player.concat().swap_remove(0), Vec::new());
        for marker in markers {
            match self.ask(&win, marker, place)? {
                Err(fault) if fault.exceeded_limit() => break,
                reply => replies.push(reply.map_err(|fault| fault.diagnostic.message)),
            }
        }
        Ok(replies)
    }

    /// Whether the errors that WillWinP raises change with the marker, which suggests that it wants others.
    fn objects_to(&mut self, markers: &Markers, place: MarkerPlace) -> Attempt<bool> {
        Ok(matches!(&self.replies(&markers.0, place)?[..], [a, b] if a.as_ref().err() != b.as_ref().err()))
    }

    fn conclude(mut self, is_given: bool) -> Attempt<Convention> {
        // An optional second argument need not be a marker.
        if self.subject.driver.takes(WillWinP, 1) && self.best.as_ref().is_none_or(|&(share, _)| share <= 0.25) {
            return Ok(Convention::MoveAlone);
        }
        match self.best.take() {
            Some((share, convention)) if share > 0.0 || is_given => return Ok(convention),
            Some((_, Convention::WithMarker(markers, place, sense))) if !self.objects_to(&markers, place)? => {
                return Ok(Convention::WithMarker(markers, place, sense));
            }
            None if self.loops_and_has_usual_markers() || self.ignores_marker()? => {
                return Ok(Convention::usual(Markers::default()));
            }
            _ => {}
        }
        Err(Interruption::UnknownMarkers)
    }

    /// A loop hides whether any marker could work, but a program with `'X` and `'O` in its text has told us its own.
    fn loops_and_has_usual_markers(&self) -> bool {
        let is_in_text = |marker| self.subject.outline.constants.contains(marker);
        !self.runaways.is_empty() && Markers::default().0.iter().all(is_in_text)
    }

    /// Whether no marker could make WillWinP right: all the program's values get one reply, and it makes no others.
    fn ignores_marker(&mut self) -> Attempt<bool> {
        let makes_text = |name: &str| ["string", "symbol", "char", "format"].iter().any(|part| name.contains(part));
        let may_make_markers = self.subject.outline.may_use(&self.subject.driver.names.of(WillWinP), makes_text);
        let candidates: Vec<_> = self.candidates()?.into_iter().collect();
        let replies = self.replies(&candidates, MarkerPlace::Last)?;
        Ok(!may_make_markers && replies.len() == candidates.len() && replies.iter().all(|reply| *reply == replies[0]))
    }
}
