//! Makes the same seeded calls under Steel and under Racket, up to the first difference.

use std::fmt;
use std::io;

use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};

use super::behaviour::{Convention, Driver, Question, Subject, learn_convention, off_board};
use super::example::{Calls, seed_call};
use super::suite::{Ending, LONGEST_GAME, every_move};
use super::{CHECK_SECONDS, Markers, Outline, ParsedProgram, Suite};
use crate::board::{Board, Cell, Move, Side};
use crate::entrant::{Entrant, Fault, FaultKind, Function, Launcher, Names, Reply, Session, State, WireValue};
use crate::submission::Submission;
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
                if *failed > 0 {
                    write!(f, "\n{failed} of them failed under both; `qubic check` shows why.")?;
                }
                Ok(())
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
enum EarlyEnd {
    Found(Comparison),
    Io(io::Error),
}

impl From<io::Error> for EarlyEnd {
    fn from(error: io::Error) -> EarlyEnd {
        EarlyEnd::Io(error)
    }
}

/// `launchers` are Steel's and Racket's.
pub fn compare(
    submission: &Submission,
    launchers: [&Launcher; 2],
    suite: &Suite,
    games: u32,
    markers: Option<&Markers>,
) -> io::Result<Comparison> {
    let sessions = match [Session::load(launchers[0], submission)?, Session::load(launchers[1], submission)?] {
        [Ok(steel), Ok(racket)] => [steel, racket],
        [Err(refusal), Err(_)] => return Ok(Comparison::Inconclusive(format!("neither loads the file: {refusal}"))),
        either => {
            let [steel, racket] =
                either.map(|load| load.map_or_else(|refusal| refusal.to_string(), |_| "it loads".into()));
            return Ok(Comparison::Differs { what: "the outcome", calls: Calls::default(), steel, racket });
        }
    };
    let entrants = sessions.each_ref().map(|session| session.entrant().clone());
    let names = Names::closest(&entrants[0].globals, &entrants[0].sources).unwrap_or_default();
    let outline = ParsedProgram::of(&entrants[0].sources).map(|parsed| Outline::of(&parsed)).unwrap_or_default();
    let driver = |session| Driver::new(session, suite.game, &names, &outline, CHECK_SECONDS);
    let lacks = Default::default();
    let mut subject = Subject::new(driver(Session::new(entrants[0].clone())), &outline, suite, &lacks);
    let convention = learn_convention(&mut subject, markers)?;
    let drivers = sessions.map(driver);
    let mut both = Lockstep { suite, drivers, convention, calls: Calls::default(), count: 0, failed: 0 };
    match both.compare_loading([&entrants[0], &entrants[1]]).and_then(|()| both.play(games)) {
        Ok(()) if both.count == 0 => {
            Ok(Comparison::Inconclusive("the file defines none of the assignment's functions".into()))
        }
        Ok(()) => Ok(Comparison::Same { calls: both.count, failed: both.failed }),
        Err(EarlyEnd::Found(comparison)) => Ok(comparison),
        Err(EarlyEnd::Io(error)) => Err(error),
    }
}

/// The program under Steel and under Racket.
struct Lockstep<'a> {
    suite: &'a Suite,
    drivers: [Driver<'a>; 2],
    convention: Convention,
    /// The calls since the programs were last loaded.
    calls: Calls,
    count: usize,
    failed: usize,
}

impl Lockstep<'_> {
    fn compare_loading(&self, entrants: [&Entrant; 2]) -> Result<(), EarlyEnd> {
        let lines = |entrant: &Entrant| {
            Vec::from_iter(entrant.failed_forms.iter().map(|form| form.location.as_ref().map(|at| at.line)))
        };
        if lines(entrants[0]) != lines(entrants[1]) {
            let failures = |entrant: &Entrant| {
                entrant.failed_forms.iter().map(|form| form.fault.to_string()).reduce(|a, b| format!("{a}\n{b}"))
            };
            return Err(self.difference(
                "the forms that fail",
                entrants.map(|entrant| failures(entrant).unwrap_or("none".into())),
            ));
        }
        // What a form prints before its time runs out depends on the runtime's speed.
        let ran_away = entrants[0].failed_forms.iter().any(|form| form.fault.exceeded_limit());
        if ran_away { Ok(()) } else { self.compare_output(entrants.map(|entrant| &*entrant.output)) }
    }

    fn play(&mut self, games: u32) -> Result<(), EarlyEnd> {
        let suite = self.suite;
        let mut rng = suite.rng();
        for game in 0..games {
            self.start(rng.random_range(0..1_000_000))?;
            self.play_game(if game % 2 == 0 { Side::X } else { Side::O }, &mut rng)?;
        }
        self.start(0)?;
        for written in every_move(suite.game).chain(off_board(suite.game)) {
            self.ask(&suite.empty(), Question::IsLegal(written))?;
        }
        for game in suite.endings.iter().take(ENDINGS).map(Ending::end).chain([suite.long_games[0].clone()]) {
            self.start(0)?;
            game.moves().iter().try_fold(suite.empty(), |position, &cell| self.mark(&position, cell))?;
            self.call(Function::ShowGame, &[])?;
        }
        Ok(())
    }

    fn start(&mut self, seed: u32) -> Result<(), EarlyEnd> {
        self.calls = Calls(vec![seed_call(seed)]);
        self.drivers.iter_mut().try_for_each(|driver| driver.reload().and_then(|()| driver.reseed(seed)))?;
        self.call(Function::StartGame, &[]).map(drop)
    }

    /// The program plays one side, and the other moves at random.
    fn play_game(&mut self, own_side: Side, rng: &mut impl Rng) -> Result<(), EarlyEnd> {
        let mut position = self.suite.empty();
        while let Some(random) = position.legal_moves().choose(rng).filter(|_| position.moves().len() < LONGEST_GAME) {
            self.call(Function::ShowGame, &[])?;
            if position.turn() != own_side {
                position = self.mark(&position, random)?;
                continue;
            }
            let made = self.call(Function::MakeMove, &[])?;
            let Some(cell) = made.and_then(|value| value.cell_on(&position).ok()) else { break };
            position = position.after(cell);
            self.ask(&position, Question::HasWon)?;
        }
        self.call(Function::ShowGame, &[]).map(drop)
    }

    /// Marks a move, with the predicates asked about it before and after.
    fn mark(&mut self, position: &Board, cell: Cell) -> Result<Board, EarlyEnd> {
        let (written, convention) = (Move::to(self.suite.game, cell), self.convention.clone());
        self.ask(position, Question::IsLegal(written.clone()))?;
        self.ask(position, Question::WouldWin(written.clone(), position.turn(), &convention))?;
        self.call(Function::MarkMove, &self.drivers[0].arguments(Function::MarkMove, &written))?;
        let marked = position.after(cell);
        self.ask(&marked, Question::HasWon)?;
        Ok(marked)
    }

    fn ask(&mut self, position: &Board, question: Question) -> Result<(), EarlyEnd> {
        self.call(question.function(), &question.arguments(&self.drivers[0], position)).map(drop)
    }

    /// The value that both gave, if they gave one. Two errors agree, however they are worded.
    fn call(&mut self, function: Function, arguments: &[WireValue]) -> Result<Option<WireValue>, EarlyEnd> {
        if !self.drivers[0].can_call(function) {
            return Ok(None);
        }
        self.count += 1;
        self.calls.0.push(self.drivers[0].call_text(function, arguments));
        let replies = [self.drivers[0].call(function, arguments)?, self.drivers[1].call(function, arguments)?];
        let outcome =
            |reply: &Reply| reply.result.as_ref().map_or_else(|fault| fault.to_string(), WireValue::to_string);
        if let Some(side) = replies.iter().position(|reply| reply.result.as_ref().is_err_and(Fault::exceeded_limit)) {
            let (runtime, fault) = (["Steel", "Racket"][side], outcome(&replies[side]));
            let why = format!("the last of these calls passed a limit.\n\n{}\n\n{runtime}: {fault}", self.calls);
            return Err(EarlyEnd::Found(Comparison::Inconclusive(why)));
        }
        let [steel, racket] =
            replies.each_ref().map(|reply| reply.result.as_ref().map_err(|fault| fault.kind == FaultKind::Exit));
        if steel != racket {
            return Err(self.difference("the value", replies.each_ref().map(outcome)));
        }
        self.compare_output(replies.each_ref().map(|reply| &*reply.output))?;
        self.compare_states()?;
        self.failed += usize::from(steel.is_err());
        Ok(steel.ok().cloned())
    }

    fn compare_output(&self, outputs: [&str; 2]) -> Result<(), EarlyEnd> {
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

    fn compare_states(&mut self) -> Result<(), EarlyEnd> {
        let states: [State; 2] = [self.drivers[0].state()?, self.drivers[1].state()?];
        let differs = |(name, value): &(&String, &WireValue)| states[1].get(*name).is_some_and(|other| other != *value);
        match states[0].iter().find(differs) {
            Some((name, _)) => {
                Err(self.difference("the state", states.each_ref().map(|state| format!("{name} is {}", state[name]))))
            }
            None => Ok(()),
        }
    }

    fn difference(&self, what: &'static str, [steel, racket]: [String; 2]) -> EarlyEnd {
        EarlyEnd::Found(Comparison::Differs { what, calls: self.calls.clone(), steel, racket })
    }
}
