//! Makes the same seeded calls under Steel and under Racket, up to the first difference.

use std::fmt;
use std::io;
use std::path::Path;

use rand::rngs::StdRng;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

use super::behaviour::{self, Convention, Question, Stop, Subject, every_move, off_board};
use super::example::{Calls, seeding};
use super::suite::after;
use super::{CHECK_SECONDS, Function, Markers, Outline, Suite, names_in};
use crate::board::{Cell, Position, Side};
use crate::entrant::{Entrant, Fault, Launcher, Reply, Session, State, Value};
use crate::terminal::{clipped, printable, printable_lines};

/// How many of the suite's wins and near misses are played after the games.
const ENDINGS: usize = 40;

/// How a comparison ended. It displays as the report.
pub enum Comparison {
    Same {
        calls: usize,
        /// How many of them were errors under both.
        failed: usize,
    },
    Differs {
        what: &'static str,
        calls: Calls,
        steel: String,
        racket: String,
    },
    /// There was nothing to compare, or no more.
    Inconclusive(String),
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |text: &str| printable_lines(&clipped(text, 2_000)).replace('\n', "\n        ");
        match self {
            Comparison::Same { calls, failed } => {
                write!(f, "No difference: {calls} calls gave the same values, output and state.")?;
                if *failed == 0 {
                    Ok(())
                } else {
                    write!(f, "\n{failed} of them failed under both; `qubic check` shows why.")
                }
            }
            Comparison::Inconclusive(why) => write!(f, "Not compared in full: {}", printable_lines(why)),
            Comparison::Differs { what, calls, steel, racket } => {
                let when = match calls.0.is_empty() {
                    true => "when the file is loaded.".into(),
                    false => format!("at the last of these calls.\n\n{}", printable_lines(&calls.to_string())),
                };
                write!(
                    f,
                    "Steel and Racket differ in {what} {when}\n\nSteel:  {}\nRacket: {}",
                    shown(steel),
                    shown(racket)
                )
            }
        }
    }
}

/// Why the calls stop early.
enum End {
    Found(Comparison),
    Io(io::Error),
}

impl From<io::Error> for End {
    fn from(error: io::Error) -> End {
        End::Io(error)
    }
}

/// `launchers` are Steel's and Racket's.
pub fn compare(
    path: &Path,
    launchers: [&Launcher; 2],
    suite: &Suite,
    games: u32,
    markers: Option<&Markers>,
) -> io::Result<Comparison> {
    let sessions = match [Session::open(launchers[0], path)?, Session::open(launchers[1], path)?] {
        [Ok(steel), Ok(racket)] => [steel, racket],
        [Err(refusal), Err(_)] => return Ok(Comparison::Inconclusive(format!("neither loads the file: {refusal}"))),
        either => {
            let [steel, racket] = either.map(|it| it.map_or_else(|refusal| refusal.to_string(), |_| "it loads".into()));
            return Ok(Comparison::Differs { what: "the outcome", calls: Calls::default(), steel, racket });
        }
    };
    let entrants = sessions.each_ref().map(|session| session.entrant().clone());
    let (names, outline) = (names_in(&entrants[0]), Outline::read(path)?.unwrap_or_default());
    let subject = |session| Subject::new(session, &names, &outline, suite, CHECK_SECONDS);
    let convention = convention(subject(Session::new(entrants[0].clone())), markers)?;
    let mut pair = Pair { subjects: sessions.map(subject), convention, calls: Calls::default(), count: 0, failed: 0 };
    match pair.compare_loading(entrants.each_ref().map(|it| &**it)).and_then(|()| pair.play(games)) {
        Ok(()) if pair.count == 0 => {
            Ok(Comparison::Inconclusive("the file defines none of the assignment's functions".into()))
        }
        Ok(()) => Ok(Comparison::Same { calls: pair.count, failed: pair.failed }),
        Err(End::Found(comparison)) => Ok(comparison),
        Err(End::Io(error)) => Err(error),
    }
}

/// How to call WillWinP. Any markers will do for a comparison, but the right ones reach more of the program.
fn convention(mut subject: Subject, markers: Option<&Markers>) -> io::Result<Convention> {
    match behaviour::learn_convention(&mut subject, markers) {
        Ok(convention) => Ok(convention),
        Err(Stop::Io(error)) => Err(error),
        Err(_) => Ok(Convention::MarkerLast(markers.cloned().unwrap_or_default())),
    }
}

struct Pair<'a> {
    subjects: [Subject<'a>; 2],
    convention: Convention,
    /// The calls since the programs were last loaded.
    calls: Calls,
    count: usize,
    failed: usize,
}

impl Pair<'_> {
    fn compare_loading(&self, entrants: [&Entrant; 2]) -> Result<(), End> {
        let lines =
            |it: &Entrant| Vec::from_iter(it.failed_forms.iter().map(|form| form.location.as_ref().map(|at| at.line)));
        if lines(entrants[0]) != lines(entrants[1]) {
            let failures = |it: &Entrant| {
                it.failed_forms.iter().map(|form| form.fault.to_string()).reduce(|a, b| format!("{a}\n{b}"))
            };
            return Err(
                self.difference("the forms that fail", entrants.map(|it| failures(it).unwrap_or("none".into())))
            );
        }
        // What a form prints before its time runs out depends on the runtime's speed.
        let ran_away = entrants[0].failed_forms.iter().any(|form| form.fault.is_runaway());
        if ran_away { Ok(()) } else { self.compare_output(entrants.map(|it| &*it.output)) }
    }

    fn play(&mut self, games: u32) -> Result<(), End> {
        let suite = self.subjects[0].suite;
        let mut chance = StdRng::seed_from_u64(suite.seed);
        for game in 0..games {
            self.start(chance.random_range(0..1_000_000))?;
            self.play_game(if game % 2 == 0 { Side::X } else { Side::O }, &mut chance)?;
        }
        self.start(0)?;
        for given in every_move(&self.subjects[0]).into_iter().chain(off_board(suite.game)) {
            self.ask(&suite.empty(), Question::IsLegal(given))?;
        }
        for game in suite.endings.iter().take(ENDINGS).map(|it| it.end()).chain([suite.draws[0].clone()]) {
            self.start(0)?;
            game.moves().iter().try_fold(suite.empty(), |position, &cell| self.mark(&position, cell))?;
            self.call(Function::ShowGame, &[])?;
        }
        Ok(())
    }

    fn start(&mut self, seed: u32) -> Result<(), End> {
        self.calls = Calls(vec![seeding(seed)]);
        self.subjects.iter_mut().try_for_each(|subject| subject.reload().and_then(|()| subject.reseed(seed)))?;
        self.call(Function::StartGame, &[]).map(drop)
    }

    /// The program plays one side, and chance the other.
    fn play_game(&mut self, own_side: Side, chance: &mut StdRng) -> Result<(), End> {
        let suite = self.subjects[0].suite;
        let mut position = suite.empty();
        while let Some(random) = position.legal_moves().choose(chance) {
            self.call(Function::ShowGame, &[])?;
            if position.turn() != own_side {
                position = self.mark(&position, random)?;
                continue;
            }
            let made = self.call(Function::MakeMove, &[])?;
            let Some(cell) = made.and_then(|value| suite.game.cell_of(&position, &value).ok()) else { break };
            position = after(&position, cell);
            self.ask(&position, Question::HasWon)?;
        }
        self.call(Function::ShowGame, &[]).map(drop)
    }

    /// Marks a move, with the predicates asked about it before and after.
    fn mark(&mut self, position: &Position, cell: Cell) -> Result<Position, End> {
        let (given, convention) = (self.subjects[0].suite.game.move_to(cell), self.convention.clone());
        self.ask(position, Question::IsLegal(given.clone()))?;
        self.ask(position, Question::WouldWin(given.clone(), position.turn(), &convention))?;
        self.call(Function::MarkMove, &self.subjects[0].arguments(Function::MarkMove, given))?;
        let marked = after(position, cell);
        self.ask(&marked, Question::HasWon)?;
        Ok(marked)
    }

    fn ask(&mut self, position: &Position, question: Question) -> Result<(), End> {
        self.call(question.function(), &question.arguments(&self.subjects[0], position)).map(drop)
    }

    /// The value that both gave, if they gave one. Two errors agree, however they are worded.
    fn call(&mut self, function: Function, arguments: &[Value]) -> Result<Option<Value>, End> {
        if !self.subjects[0].can_call(function) {
            return Ok(None);
        }
        self.count += 1;
        self.calls.0.push(self.subjects[0].call_text(function, arguments));
        let replies = [self.subjects[0].call(function, arguments)?, self.subjects[1].call(function, arguments)?];
        let outcome = |reply: &Reply| reply.result.as_ref().map_or_else(|fault| fault.to_string(), Value::to_string);
        if let Some(side) = replies.iter().position(|reply| reply.result.as_ref().is_err_and(Fault::is_runaway)) {
            let (runtime, fault) = (["Steel", "Racket"][side], outcome(&replies[side]));
            let why = format!("the last of these calls passed a limit.\n\n{}\n\n{runtime}: {fault}", self.calls);
            return Err(End::Found(Comparison::Inconclusive(why)));
        }
        let [steel, racket] = replies.each_ref().map(|reply| reply.result.as_ref().map_err(|fault| fault.cause));
        if steel != racket {
            return Err(self.difference("the value", replies.each_ref().map(outcome)));
        }
        self.compare_output(replies.each_ref().map(|reply| &*reply.output))?;
        self.compare_states()?;
        self.failed += usize::from(steel.is_err());
        Ok(steel.ok().cloned())
    }

    fn compare_output(&self, outputs: [&str; 2]) -> Result<(), End> {
        if outputs[0] == outputs[1] {
            return Ok(());
        }
        let [steel, racket] = outputs.map(|text| text.split_inclusive('\n'));
        let same = steel.zip(racket).take_while(|(a, b)| a == b).count();
        let line = |text: &str| {
            format!("line {}: {}", same + 1, text.split_inclusive('\n').nth(same).map_or("(none)".into(), printable))
        };
        Err(self.difference("the output", outputs.map(line)))
    }

    fn compare_states(&mut self) -> Result<(), End> {
        let states: [State; 2] = [self.subjects[0].state()?, self.subjects[1].state()?];
        let differs = |(name, value): &(&String, &Value)| states[1].get(*name).is_some_and(|other| other != *value);
        match states[0].iter().find(differs) {
            Some((name, _)) => {
                Err(self.difference("the state", states.each_ref().map(|it| format!("{name} is {}", it[name]))))
            }
            None => Ok(()),
        }
    }

    fn difference(&self, what: &'static str, [steel, racket]: [String; 2]) -> End {
        End::Found(Comparison::Differs { what, calls: self.calls.clone(), steel, racket })
    }
}
