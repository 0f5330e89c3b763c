//! The program under test: calling it, and bringing it to a position.

use std::collections::BTreeSet;
use std::io;

use crate::board::{Cell, Position};
use crate::check::suite::opening;
use crate::check::{Finding, Function, Names, Outline, Suite};
use crate::entrant::{Entrant, Fault, Game, Reply, Session, State, Value};

/// The CPU time for a call that has nothing to think about, unless `--move-seconds` is given.
const QUICK_SECONDS: f64 = 5.0;

/// Why a check cannot go on.
pub enum Stop {
    Io(io::Error),
    /// A call failed while a position was being set up.
    Broken(Box<Breakdown>),
    /// This function is known to be of no use for setting up positions.
    Blocked(Function),
    Runaway,
    OutOfTime,
    Unchecked(String),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Stop {
        Stop::Io(error)
    }
}

pub type Attempt<T = ()> = Result<T, Stop>;

pub struct Breakdown {
    pub function: Function,
    /// It ends with the move that failed.
    pub position: Position,
    pub fault: Fault,
}

/// How a game is begun.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Restart {
    StartGame,
    /// StartGame leaves something of the last game behind, or is not yet known not to.
    Reload,
}

pub struct Subject<'a> {
    pub names: &'a Names,
    pub outline: &'a Outline,
    pub suite: &'a Suite,
    pub findings: Vec<Finding>,
    /// The functions that an example shows to be faulty.
    pub proven: BTreeSet<Function>,
    /// The function whose faults rule out setting up positions.
    pub obstacle: Option<Function>,
    pub restart: Restart,
    /// StartGame raises an error, but only after it has done its work.
    pub starts_noisily: bool,
    /// A failure in setting up a position has been reported.
    pub has_broken_down: bool,
    /// The globals that hold the board. It is empty if the board is kept where we can't see it.
    pub board_globals: Vec<String>,
    /// The functions that are no witnesses to what the others do, for hanging or for saying nothing useful.
    pub unreliable: BTreeSet<Function>,
    pub check_seconds: u32,
    seconds_left: f64,
    /// The functions that may call `random`.
    gamblers: BTreeSet<Function>,
    session: Session,
    /// The moves since StartGame, if nothing else can have changed the game.
    reached: Option<Vec<Cell>>,
}

impl<'a> Subject<'a> {
    pub fn new(session: Session, names: &'a Names, outline: &'a Outline, suite: &'a Suite, check_seconds: u32) -> Self {
        Subject {
            names,
            outline,
            suite,
            findings: Vec::new(),
            proven: BTreeSet::new(),
            obstacle: None,
            restart: Restart::Reload,
            starts_noisily: false,
            has_broken_down: false,
            board_globals: Vec::new(),
            unreliable: BTreeSet::new(),
            check_seconds,
            seconds_left: check_seconds.into(),
            gamblers: Function::ALL.into_iter().filter(|&it| outline.may_use_chance(&names.of(it))).collect(),
            session,
            reached: None,
        }
    }

    pub fn entrant(&self) -> &Entrant {
        self.session.entrant()
    }

    pub fn accepts(&self, function: Function, count: usize) -> bool {
        self.names.functions.get(&function).and_then(|global| global.arity).is_some_and(|arity| arity.accepts(count))
    }

    /// Whether a function wants a move as three numbers. That is a fault, but need not end its check.
    pub fn spreads(&self, function: Function) -> bool {
        let accepts =
            |more: usize| function.arities().iter().any(|&count| count > 0 && self.accepts(function, count + more));
        self.suite.game == Game::Qubic && !accepts(0) && accepts(2)
    }

    pub fn can_call(&self, function: Function) -> bool {
        function.arities().iter().any(|&count| self.accepts(function, count)) || self.spreads(function)
    }

    pub fn arguments(&self, function: Function, given: Value) -> Vec<Value> {
        match given {
            Value::List(numbers) if self.spreads(function) => numbers,
            given => vec![given],
        }
    }

    pub fn call(&mut self, function: Function, arguments: &[Value]) -> io::Result<Reply> {
        let launcher = self.session.entrant().launcher();
        let seconds = match function {
            Function::StartGame | Function::MakeMove => launcher.move_seconds(),
            _ => launcher.limits().move_seconds.unwrap_or(QUICK_SECONDS),
        };
        self.call_within(seconds, function, arguments)
    }

    pub fn call_within(&mut self, seconds: f64, function: Function, arguments: &[Value]) -> io::Result<Reply> {
        let reply = self.session.call_within(seconds, &self.names.of(function), arguments)?;
        self.seconds_left -= reply.seconds;
        if let Err(fault) = &reply.result {
            self.forget();
            self.unreliable.extend(fault.is_runaway().then_some(function));
        }
        Ok(reply)
    }

    pub fn mark(&mut self, cell: Cell) -> io::Result<Reply> {
        let reply =
            self.call(Function::MarkMove, &self.arguments(Function::MarkMove, self.suite.game.move_to(cell)))?;
        self.reached.iter_mut().for_each(|moves| moves.push(cell));
        Ok(reply)
    }

    /// Restarts `random` as `(random-seed seed)` would.
    pub fn reseed(&mut self, seed: u32) -> io::Result<()> {
        // A worker that can't do this fails the next call too.
        self.session.reseed(seed.into()).map(drop)
    }

    pub fn reseed_for(&mut self, function: Function, seed: u32) -> io::Result<()> {
        if self.gambles(function) { self.reseed(seed) } else { Ok(()) }
    }

    pub fn gambles(&self, function: Function) -> bool {
        self.gamblers.contains(&function)
    }

    pub fn state(&mut self) -> io::Result<State> {
        Ok(self.session.state()?.unwrap_or_default())
    }

    /// Makes the next position start from a new game.
    pub fn forget(&mut self) {
        self.reached = None;
    }

    pub fn reload(&mut self) -> io::Result<()> {
        self.forget();
        self.seconds_left -= self.session.reset(0)?.seconds;
        Ok(())
    }

    /// Calls StartGame, whatever went before.
    pub fn start(&mut self) -> Attempt<Reply> {
        self.reseed_for(Function::StartGame, 0)?;
        let reply = self.call(Function::StartGame, &[])?;
        if let Some(fault) = reply.result.as_ref().err().filter(|fault| !self.starts_noisily || fault.is_runaway()) {
            return Err(broken(Function::StartGame, self.suite.empty(), fault.clone()));
        }
        self.reached = Some(Vec::new());
        Ok(reply)
    }

    /// Brings the program to a position, going on from the last one if that lies on the way.
    pub fn reach(&mut self, position: &Position) -> Attempt {
        if !self.has_time() {
            return Err(Stop::OutOfTime);
        }
        if !self.reached.as_ref().is_some_and(|moves| position.moves().starts_with(moves)) {
            if self.restart == Restart::Reload {
                self.reload()?;
            }
            self.start()?;
        }
        for index in self.reached.as_ref().map_or(0, Vec::len)..position.moves().len() {
            if let Err(fault) = self.mark(position.moves()[index])?.result {
                return Err(broken(Function::MarkMove, opening(position, index + 1), fault));
            }
        }
        Ok(())
    }

    pub fn has_time(&self) -> bool {
        self.seconds_left > 0.0
    }

    pub fn renew_budget(&mut self) {
        self.seconds_left = self.check_seconds.into();
    }

    /// Grants time for finding a short example, whatever has been spent.
    pub fn allow_for_example(&mut self) {
        self.seconds_left = self.seconds_left.max(f64::from(self.check_seconds) / 10.0);
    }

    /// Finishes work that has been begun, even if the time has run out meanwhile.
    pub fn on_credit<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let credit = f64::from(self.check_seconds) - self.seconds_left;
        self.seconds_left += credit;
        let result = work(self);
        self.seconds_left -= credit;
        result
    }
}

fn broken(function: Function, position: Position, fault: Fault) -> Stop {
    Stop::Broken(Box::new(Breakdown { function, position, fault }))
}
