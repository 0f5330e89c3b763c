//! Calls the program under test, and brings it to a position with its own StartGame and MarkMove.
//!
//! The driver remembers the moves that it has marked, so that the next position can go on from them. Any other call
//! might change the game, so after one the next position starts from a new game. Only `ask_each` is exempt.

use std::collections::BTreeSet;
use std::io;

use super::caller::{Caller, own_up_to_crash};
use super::check_time::CheckTime;
use super::question::move_arguments;
use super::{Attempt, Interruption, SetupFailure};
use crate::board::{Board, Cell, Game, Move};
use crate::check::Outline;
use crate::check::example::{Calls, seeding};
use crate::check::suite::opening;
use crate::entrant::{BatchedCall, Entrant, Fault, Function, Names, Reply, Session, State, WireValue, call_text};

/// The CPU time for a call that has nothing to think about, unless `--move-seconds` is given.
const QUICK_SECONDS: f64 = 5.0;

/// How a game is begun.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Restart {
    StartGame,
    /// StartGame leaves something of the last game behind, or is not yet known not to.
    Reload,
}

/// A position to come to, and perhaps a call to make there.
type Stop<'p> = (&'p Board, Option<(Function, Vec<WireValue>)>);

/// Why a call is made.
#[derive(Clone, Copy)]
enum Purpose<'p> {
    Start,
    /// The move with this index in a game.
    Mark(&'p Board, usize),
    Ask,
}

pub struct Driver<'a> {
    pub game: Game,
    pub names: &'a Names,
    pub restart: Restart,
    /// StartGame raises an error, but only after it has done its work.
    pub ignores_start_error: bool,
    pub time: CheckTime,
    caller: Caller,
    /// The functions that may call `random`.
    random_users: BTreeSet<Function>,
    /// The moves since StartGame, if nothing else can have changed the game.
    marked: Option<Vec<Cell>>,
}

impl<'a> Driver<'a> {
    pub fn new(session: Session, game: Game, names: &'a Names, outline: &Outline, check_seconds: u32) -> Driver<'a> {
        let users_of = |builtins: &[&str]| {
            let may_use = |&function: &Function| outline.may_use(&names.of(function), |name| builtins.contains(&name));
            Function::ALL.into_iter().filter(may_use).collect()
        };
        Driver {
            game,
            names,
            restart: Restart::Reload,
            ignores_start_error: false,
            time: CheckTime::new(check_seconds),
            caller: Caller::new(session, users_of(&["sleep"])),
            random_users: users_of(&["random", "shuffle"]),
            marked: None,
        }
    }

    pub fn entrant(&self) -> &Entrant {
        self.caller.session.entrant()
    }

    pub fn uses_random(&self, function: Function) -> bool {
        self.random_users.contains(&function)
    }

    pub fn has_run_away(&self, function: Function) -> bool {
        self.caller.runaways.contains(&function)
    }

    /// Whether a function takes this many arguments, with a move counted as one in whichever form it takes that.
    pub fn takes(&self, function: Function, count: usize) -> bool {
        self.names.accepts(function, if self.spreads_move(function) { self.spread_count(count) } else { count })
    }

    pub fn can_call(&self, function: Function) -> bool {
        function.arities().iter().any(|&count| self.takes(function, count))
    }

    /// Whether a function wants each number of a move as an argument. That is a fault, but need not end its check.
    pub fn spreads_move(&self, function: Function) -> bool {
        let mut with_move = function.arities().iter().filter(|&&count| count > 0);
        !with_move.clone().any(|&count| self.names.accepts(function, count))
            && with_move.any(|&count| self.names.accepts(function, self.spread_count(count)))
    }

    fn spread_count(&self, count: usize) -> usize {
        count + self.game.notation().parts().len() - 1
    }

    /// A move in the form in which a function takes it.
    pub fn arguments(&self, function: Function, written: &Move) -> Vec<WireValue> {
        move_arguments(written, self.spreads_move(function))
    }

    /// A call with its usual limit. `random` is restarted with `seed` first, if the function may use it.
    fn prepared(&self, function: Function, arguments: Vec<WireValue>, seed: Option<u32>) -> (Function, BatchedCall) {
        let launcher = self.entrant().launcher();
        let seconds = match function {
            Function::StartGame | Function::MakeMove => launcher.move_seconds(),
            _ => launcher.limits().move_seconds.unwrap_or(QUICK_SECONDS),
        };
        let seed = seed.filter(|_| self.uses_random(function)).map(u64::from);
        (function, BatchedCall { function: self.names.of(function), arguments, seconds, seed })
    }

    fn prepared_mark(&self, cell: Cell) -> (Function, BatchedCall) {
        self.prepared(Function::MarkMove, self.arguments(Function::MarkMove, &Move::to(self.game, cell)), None)
    }

    fn send_one(&mut self, call: (Function, BatchedCall)) -> io::Result<Reply> {
        self.marked = None;
        Ok(self.caller.send(vec![call], &mut self.time)?.pop().expect("a single call always has a reply"))
    }

    pub fn call(&mut self, function: Function, arguments: &[WireValue]) -> io::Result<Reply> {
        self.send_one(self.prepared(function, arguments.into(), None))
    }

    pub fn call_within(&mut self, seconds: f64, function: Function, arguments: &[WireValue]) -> io::Result<Reply> {
        let (_, call) = self.prepared(function, arguments.into(), None);
        self.send_one((function, BatchedCall { seconds, ..call }))
    }

    /// Like `call`, with `random` restarted first if the function may use it.
    pub fn call_seeded(&mut self, function: Function, seed: u32) -> io::Result<Reply> {
        self.send_one(self.prepared(function, Vec::new(), Some(seed)))
    }

    pub fn mark(&mut self, cell: Cell) -> io::Result<Reply> {
        let marked = self.marked.take();
        let reply = self.send_one(self.prepared_mark(cell))?;
        self.marked = marked.filter(|_| reply.result.is_ok()).map(|moves| [moves, vec![cell]].concat());
        Ok(reply)
    }

    /// Restarts `random` as `(random-seed seed)` would.
    pub fn reseed(&mut self, seed: u32) -> io::Result<()> {
        // A worker that can't do this fails the next call too.
        self.caller.session.reseed(seed.into()).map(drop)
    }

    pub fn state(&mut self) -> io::Result<State> {
        self.caller.session.state()?.or_else(|fault| {
            self.marked = None;
            own_up_to_crash(&fault).map(|()| State::new())
        })
    }

    pub fn reload(&mut self) -> io::Result<()> {
        self.marked = None;
        let seconds = self.caller.session.reset(0)?.seconds;
        // Other loads are few, and a slow one is no function's fault.
        if self.restart == Restart::Reload && self.time.under_check() != Function::StartGame {
            self.time.charge(Function::StartGame, seconds);
        }
        Ok(())
    }

    /// Calls StartGame, whatever went before.
    pub fn start(&mut self) -> Attempt {
        let reply = self.call_seeded(Function::StartGame, 0)?;
        self.note(Purpose::Start, &reply)
    }

    /// Brings the program to a position, going on from the last one if that lies on the way.
    pub fn reach(&mut self, position: &Board) -> Attempt {
        self.check_time()?;
        while self.marked.as_deref() != Some(position.moves()) {
            self.advance([(position, None)])?;
        }
        Ok(())
    }

    /// The replies to as many of these calls as one round trip brings, each made in its position. There may be none.
    ///
    /// The function is trusted to leave the game as it is, unless it fails.
    pub fn ask_each<'p>(
        &mut self,
        function: Function,
        questions: impl Iterator<Item = (&'p Board, Vec<WireValue>)>,
    ) -> Attempt<Vec<Reply>> {
        self.check_time()?;
        self.advance(questions.map(|(position, arguments)| (position, Some((function, arguments)))))
    }

    pub fn check_time(&self) -> Attempt {
        if self.time.is_spent() { Err(Interruption::OutOfTime) } else { Ok(()) }
    }

    /// Sends one batch of the calls that lead through these stops, and gives the replies to the stops' own calls.
    fn advance<'p>(&mut self, stops: impl IntoIterator<Item = Stop<'p>>) -> Attempt<Vec<Reply>> {
        let marked = self.marked.clone();
        let (mut planned, mut plan) = (marked.as_deref(), Vec::new());
        for (position, question) in stops {
            let moves = position.moves();
            let done = planned.filter(|planned| moves.starts_with(planned)).map(<[Cell]>::len);
            let needs_reload = done.is_none() && self.restart == Restart::Reload;
            if plan.len() >= self.caller.batch_size() || needs_reload && !plan.is_empty() {
                break;
            } else if needs_reload {
                self.reload()?;
            }
            plan.extend(
                done.is_none().then(|| (Purpose::Start, self.prepared(Function::StartGame, Vec::new(), Some(0)))),
            );
            let mark = |index| (Purpose::Mark(position, index), self.prepared_mark(moves[index]));
            plan.extend((done.unwrap_or(0)..moves.len()).map(mark));
            plan.extend(question.map(|(function, arguments)| (Purpose::Ask, self.prepared(function, arguments, None))));
            planned = Some(moves);
        }
        let (purposes, calls): (Vec<_>, Vec<_>) = plan.into_iter().unzip();
        let replies = self.caller.send(calls, &mut self.time)?;
        self.marked.take_if(|_| replies.is_empty());
        let mut answers = Vec::new();
        for (purpose, reply) in purposes.into_iter().zip(replies) {
            self.note(purpose, &reply)?;
            answers.extend(matches!(purpose, Purpose::Ask).then_some(reply));
        }
        Ok(answers)
    }

    /// Follows what a call has done to the game.
    fn note(&mut self, purpose: Purpose, reply: &Reply) -> Attempt {
        let marked = self.marked.take();
        let failure = |function, position, fault: &Fault| SetupFailure { function, position, fault: fault.clone() };
        self.marked = match (purpose, &reply.result) {
            (Purpose::Start, Err(fault)) if !self.ignores_start_error || fault.is_runaway() => {
                return Err(failure(Function::StartGame, Board::new(self.game), fault).into());
            }
            (Purpose::Mark(played, index), Err(fault)) => {
                return Err(failure(Function::MarkMove, opening(played, index + 1), fault).into());
            }
            (Purpose::Start, _) => Some(Vec::new()),
            (Purpose::Mark(played, index), Ok(_)) => Some(played.moves()[..=index].into()),
            (Purpose::Ask, result) => marked.filter(|_| result.is_ok()),
        };
        Ok(())
    }

    /// Brings the program to a position in a new game, as the calls of an example do.
    pub fn replay(&mut self, position: &Board) -> Attempt {
        self.marked = None;
        self.reach(position)
    }

    /// Makes the next check independent of the last: it gets all its time, and starts from a new game.
    pub fn begin_check(&mut self, function: Function) {
        self.time.begin(function);
        self.marked = None;
    }

    /// A call as it is typed at the prompt.
    pub fn call_text(&self, function: Function, arguments: &[WireValue]) -> String {
        call_text(&self.names.of(function), arguments)
    }

    pub fn mark_text(&self, cell: Cell) -> String {
        self.call_text(Function::MarkMove, &self.arguments(Function::MarkMove, &Move::to(self.game, cell)))
    }

    /// These calls, and then those that `call_seeded` makes.
    pub fn then_seeded(&self, mut calls: Calls, function: Function, seed: u32) -> Calls {
        calls.0.extend(self.uses_random(function).then(|| seeding(seed)));
        calls.then(self.call_text(function, &[]))
    }

    /// The calls that `replay` makes.
    pub fn calls_to(&self, position: &Board) -> Calls {
        let start = self.then_seeded(Calls::default(), Function::StartGame, 0);
        position.moves().iter().fold(start, |calls, &cell| calls.then(self.mark_text(cell)))
    }

    /// Those, and then the call for a drawing.
    pub fn calls_to_draw(&self, position: &Board) -> Calls {
        self.then_seeded(self.calls_to(position), Function::ShowGame, 0)
    }
}
