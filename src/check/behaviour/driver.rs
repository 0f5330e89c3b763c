//! Calls the program under test, and brings it to a position with its own StartGame and MarkMove.
//!
//! The driver remembers the moves that it has marked, so that the next position can go on from them. Any other call
//! might change the game, so after one the next position starts from a new game. Only `query` is exempt.

use std::collections::BTreeSet;
use std::io;

use super::check_time::CheckTime;
use super::{Attempt, Interruption, SetupFailure};
use crate::board::{Board, Cell, Game, Move};
use crate::check::Outline;
use crate::check::example::Calls;
use crate::check::suite::opening;
use crate::entrant::{Entrant, Function, Names, Reply, Session, State, WireValue, call_text};

/// The CPU time for a call that has nothing to think about, unless `--move-seconds` is given.
const QUICK_SECONDS: f64 = 5.0;

/// How a game is begun.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Restart {
    StartGame,
    /// StartGame leaves something of the last game behind, or is not yet known not to.
    Reload,
}

pub struct Driver<'a> {
    pub game: Game,
    pub names: &'a Names,
    pub restart: Restart,
    /// StartGame raises an error, but only after it has done its work.
    pub ignores_start_error: bool,
    pub time: CheckTime,
    session: Session,
    /// The functions that may call `random`.
    random_users: BTreeSet<Function>,
    /// The functions of which a call has passed a limit.
    runaways: BTreeSet<Function>,
    /// The moves since StartGame, if nothing else can have changed the game.
    marked: Option<Vec<Cell>>,
}

impl<'a> Driver<'a> {
    pub fn new(session: Session, game: Game, names: &'a Names, outline: &Outline, check_seconds: u32) -> Driver<'a> {
        let uses_random = |&function: &Function| outline.may_use_random(&names.of(function));
        Driver {
            game,
            names,
            restart: Restart::Reload,
            ignores_start_error: false,
            time: CheckTime::new(check_seconds),
            session,
            random_users: Function::ALL.into_iter().filter(uses_random).collect(),
            runaways: BTreeSet::new(),
            marked: None,
        }
    }

    pub fn entrant(&self) -> &Entrant {
        self.session.entrant()
    }

    pub fn uses_random(&self, function: Function) -> bool {
        self.random_users.contains(&function)
    }

    pub fn has_run_away(&self, function: Function) -> bool {
        self.runaways.contains(&function)
    }

    /// Whether a function takes this many arguments, with a move counted as one in whichever form it takes that.
    pub fn takes(&self, function: Function, count: usize) -> bool {
        self.names.accepts(function, if self.spreads_move(function) { self.spread_count(count) } else { count })
    }

    pub fn can_call(&self, function: Function) -> bool {
        function.arities().iter().any(|&count| self.takes(function, count))
    }

    /// Whether a function wants each number of a move as an argument. That is a fault, but need not end its check.
    fn spreads_move(&self, function: Function) -> bool {
        let mut with_move = function.arities().iter().filter(|&&count| count > 0);
        !with_move.clone().any(|&count| self.names.accepts(function, count))
            && with_move.any(|&count| self.names.accepts(function, self.spread_count(count)))
    }

    fn spread_count(&self, count: usize) -> usize {
        count + self.game.notation().parts().len() - 1
    }

    /// A move in the form in which a function takes it.
    pub fn arguments(&self, function: Function, written: &Move) -> Vec<WireValue> {
        match self.spreads_move(function) {
            true => written.numbers().iter().map(|&number| WireValue::Integer(number)).collect(),
            false => vec![written.clone().into()],
        }
    }

    pub fn call(&mut self, function: Function, arguments: &[WireValue]) -> io::Result<Reply> {
        let launcher = self.entrant().launcher();
        let seconds = match function {
            Function::StartGame | Function::MakeMove => launcher.move_seconds(),
            _ => launcher.limits().move_seconds.unwrap_or(QUICK_SECONDS),
        };
        self.call_within(seconds, function, arguments)
    }

    pub fn call_within(&mut self, seconds: f64, function: Function, arguments: &[WireValue]) -> io::Result<Reply> {
        self.marked = None;
        let reply = self.session.call_within(seconds, &self.names.of(function), arguments)?;
        self.time.charge(reply.seconds);
        self.runaways.extend(reply.result.as_ref().is_err_and(|fault| fault.is_runaway()).then_some(function));
        Ok(reply)
    }

    /// Like `call`, with `random` restarted first if the function may use it.
    pub fn call_seeded(&mut self, function: Function, seed: u32) -> io::Result<Reply> {
        if self.uses_random(function) {
            self.reseed(seed)?;
        }
        self.call(function, &[])
    }

    /// Like `call`, for a function that is trusted to leave the game as it is unless it fails.
    pub fn query(&mut self, function: Function, arguments: &[WireValue]) -> io::Result<Reply> {
        let marked = self.marked.take();
        let reply = self.call(function, arguments)?;
        self.marked = marked.filter(|_| reply.result.is_ok());
        Ok(reply)
    }

    pub fn mark(&mut self, cell: Cell) -> io::Result<Reply> {
        let reply = self.query(Function::MarkMove, &self.arguments(Function::MarkMove, &Move::to(self.game, cell)))?;
        self.marked.iter_mut().for_each(|moves| moves.push(cell));
        Ok(reply)
    }

    /// Restarts `random` as `(random-seed seed)` would.
    pub fn reseed(&mut self, seed: u32) -> io::Result<()> {
        // A worker that can't do this fails the next call too.
        self.session.reseed(seed.into()).map(drop)
    }

    pub fn state(&mut self) -> io::Result<State> {
        Ok(self.session.state()?.unwrap_or_default())
    }

    pub fn reload(&mut self) -> io::Result<()> {
        self.marked = None;
        self.time.charge(self.session.reset(0)?.seconds);
        Ok(())
    }

    /// Calls StartGame, whatever went before.
    pub fn start(&mut self) -> Attempt {
        match self.call_seeded(Function::StartGame, 0)?.result {
            Err(fault) if !self.ignores_start_error || fault.is_runaway() => {
                return Err(
                    SetupFailure { function: Function::StartGame, position: Board::new(self.game), fault }.into()
                );
            }
            _ => self.marked = Some(Vec::new()),
        }
        Ok(())
    }

    /// Brings the program to a position, going on from the last one if that lies on the way.
    pub fn reach(&mut self, position: &Board) -> Attempt {
        if self.time.is_spent() {
            return Err(Interruption::OutOfTime);
        }
        if !self.marked.as_ref().is_some_and(|moves| position.moves().starts_with(moves)) {
            if self.restart == Restart::Reload {
                self.reload()?;
            }
            self.start()?;
        }
        for index in self.marked.as_ref().map_or(0, Vec::len)..position.moves().len() {
            if let Err(fault) = self.mark(position.moves()[index])?.result {
                let position = opening(position, index + 1);
                return Err(SetupFailure { function: Function::MarkMove, position, fault }.into());
            }
        }
        Ok(())
    }

    /// Brings the program to a position in a new game, as the calls of an example do.
    pub fn replay(&mut self, position: &Board) -> Attempt {
        self.marked = None;
        self.reach(position)
    }

    /// Makes the next check independent of the last: it gets all its time, and starts from a new game.
    pub fn begin_check(&mut self) {
        self.time.refill();
        self.marked = None;
    }

    /// A call as it is typed at the prompt.
    pub fn call_text(&self, function: Function, arguments: &[WireValue]) -> String {
        call_text(&self.names.of(function), arguments)
    }

    pub fn mark_text(&self, cell: Cell) -> String {
        self.call_text(Function::MarkMove, &self.arguments(Function::MarkMove, &Move::to(self.game, cell)))
    }

    /// The calls that `replay` makes.
    pub fn calls_to(&self, position: &Board) -> Calls {
        let start = Calls::default().then(self.call_text(Function::StartGame, &[]));
        position.moves().iter().fold(start, |calls, &cell| calls.then(self.mark_text(cell)))
    }
}
