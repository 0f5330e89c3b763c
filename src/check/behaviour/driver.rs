//! Calls the program under test, and brings it to a position with its own StartGame and MarkMove.
//!
//! The driver remembers the moves that it has marked, so that the next position can go on from them. Any other call
//! might change the game, so after one the next position starts from a new game. Only `ask_each` is exempt.

use std::collections::BTreeSet;
use std::io;

use web_time::Instant;

use super::budget::TimeBudget;
use super::{Attempt, Interruption, SetupFailure};
use crate::board::{Board, Cell, Game, Move};
use crate::check::Outline;
use crate::check::example::{Calls, seed_call};
use crate::check::suite::opening;
use crate::entrant::{Call, Entrant, Fault, Function, Names, Reply, Session, State, WireValue, call_text};

/// The CPU time for a call that has nothing to think about, unless `--move-seconds` is given.
const QUICK_SECONDS: f64 = 5.0;
const SMALLEST_BATCH: usize = 16;
const LARGEST_BATCH: usize = 512;
/// A function that sleeps uses no CPU time, so at least this share of the wall-clock time counts against its check.
const WALL_CLOCK_SHARE: f64 = 0.2;

/// A position to come to, and perhaps a call to make there.
type Waypoint<'p> = (&'p Board, Option<(Function, Vec<WireValue>)>);

/// What a call in a batch is for.
#[derive(Clone, Copy)]
enum CallRole<'p> {
    Start,
    /// The move with this index in a game.
    Mark(&'p Board, usize),
    Ask,
}

pub struct Driver<'a> {
    pub game: Game,
    pub names: &'a Names,
    /// Whether each game needs a fresh load, since StartGame is not known to leave nothing of the last one.
    pub reloads: bool,
    /// StartGame raises an error, but only after it has done its work.
    pub ignores_start_error: bool,
    pub budget: TimeBudget,
    /// The functions of which a call has passed a limit.
    pub runaways: BTreeSet<Function>,
    session: Session,
    /// The functions that may call `random`.
    random_users: BTreeSet<Function>,
    /// The functions that may call `sleep`. The others' time must not depend on how busy the machine is.
    sleepers: BTreeSet<Function>,
    /// How many calls are worth sending together. It is 1 once a batch has been lost, which shows the call to blame.
    pub batch_size: usize,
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
            reloads: true,
            ignores_start_error: false,
            budget: TimeBudget::new(check_seconds.into()),
            runaways: BTreeSet::new(),
            session,
            sleepers: users_of(&["sleep"]),
            batch_size: SMALLEST_BATCH,
            random_users: users_of(&["random", "shuffle"]),
            marked: None,
        }
    }

    pub fn entrant(&self) -> &Entrant {
        self.session.entrant()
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
        if self.spreads_move(function) {
            return written.numbers().iter().map(|&number| WireValue::Integer(number)).collect();
        }
        vec![written.clone().into()]
    }

    fn mark_arguments(&self, cell: Cell) -> Vec<WireValue> {
        self.arguments(Function::MarkMove, &Move::to(self.game, cell))
    }

    /// A call with its usual limit. `random` is restarted with `seed` first, if the function may use it.
    fn prepare(&self, function: Function, arguments: Vec<WireValue>, seed: Option<u32>) -> (Function, Call) {
        let launcher = self.entrant().launcher();
        let seconds = match function {
            Function::StartGame | Function::MakeMove => launcher.move_seconds(),
            _ => launcher.limits().move_seconds.unwrap_or(QUICK_SECONDS),
        };
        let seed = seed.filter(|_| self.random_users.contains(&function)).map(u64::from);
        (function, Call { function: self.names.of(function), arguments, seconds, seed, watch: false })
    }

    /// Makes the first of these calls, as [`Session::call_batch`] does, and charges their time.
    fn send(&mut self, calls: Vec<(Function, Call)>) -> io::Result<Vec<Reply>> {
        let (functions, calls): (Vec<_>, Vec<_>) = calls.into_iter().take(self.batch_size).unzip();
        let begun = Instant::now();
        let replies = self.session.call_batch(calls)?;
        if replies.is_empty() {
            self.batch_size = 1;
            self.marked = None;
        } else if self.batch_size > 1 {
            self.batch_size = (4 * replies.len()).clamp(SMALLEST_BATCH, LARGEST_BATCH);
        }
        // A batch ends soon after a long wait, so that was the last call's.
        let seconds: f64 = replies.iter().map(|reply| reply.seconds).sum();
        let waited = (WALL_CLOCK_SHARE * begun.elapsed().as_secs_f64() - seconds).max(0.0);
        for (index, (function, reply)) in functions.into_iter().zip(&replies).enumerate() {
            let has_slept = index + 1 == replies.len() && self.sleepers.contains(&function);
            self.budget.charge(function, reply.seconds + if has_slept { waited } else { 0.0 });
            if reply.result.as_ref().is_err_and(Fault::exceeded_limit) {
                self.runaways.insert(function);
            }
        }
        Ok(replies)
    }

    fn send_one(&mut self, call: (Function, Call)) -> io::Result<Reply> {
        self.marked = None;
        Ok(self.send(vec![call])?.pop().expect("a single call always has a reply"))
    }

    pub fn call(&mut self, function: Function, arguments: &[WireValue]) -> io::Result<Reply> {
        self.send_one(self.prepare(function, arguments.into(), None))
    }

    pub fn call_within(&mut self, seconds: f64, function: Function, arguments: &[WireValue]) -> io::Result<Reply> {
        self.send_one((function, Call::new(&self.names.of(function), arguments, seconds)))
    }

    /// Like `call`, with `random` restarted first if the function may use it.
    pub fn call_seeded(&mut self, function: Function, seed: u32) -> io::Result<Reply> {
        self.send_one(self.prepare(function, Vec::new(), Some(seed)))
    }

    pub fn mark(&mut self, cell: Cell) -> io::Result<Reply> {
        let marked = self.marked.take();
        let reply = self.call(Function::MarkMove, &self.mark_arguments(cell))?;
        self.marked = marked.filter(|_| reply.result.is_ok()).map(|moves| [moves, vec![cell]].concat());
        Ok(reply)
    }

    /// Restarts `random` as `(random-seed seed)` would.
    pub fn reseed(&mut self, seed: u32) -> io::Result<()> {
        self.session.reseed(seed.into())
    }

    pub fn state(&mut self) -> io::Result<State> {
        let state = self.session.state()?;
        if state.is_err() {
            self.marked = None;
        }
        Ok(state.unwrap_or_default())
    }

    pub fn reload(&mut self) -> io::Result<()> {
        self.marked = None;
        let seconds = self.session.reset(0)?.seconds;
        // Other loads are few, and a slow one is no function's fault.
        if self.reloads && self.budget.under_check != Function::StartGame {
            self.budget.charge(Function::StartGame, seconds);
        }
        Ok(())
    }

    /// Calls StartGame, whatever went before.
    pub fn start(&mut self) -> Attempt {
        let reply = self.call_seeded(Function::StartGame, 0)?;
        self.track(CallRole::Start, &reply)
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
    pub fn ask_each(&mut self, function: Function, questions: Vec<(&Board, Vec<WireValue>)>) -> Attempt<Vec<Reply>> {
        self.check_time()?;
        self.advance(questions.into_iter().map(|(position, arguments)| (position, Some((function, arguments)))))
    }

    pub fn check_time(&self) -> Attempt {
        if self.budget.is_spent() { Err(Interruption::OutOfTime(self.budget.granted)) } else { Ok(()) }
    }

    /// Sends one batch of the calls that lead through these waypoints, and gives the replies to their own calls.
    fn advance<'p>(&mut self, waypoints: impl IntoIterator<Item = Waypoint<'p>>) -> Attempt<Vec<Reply>> {
        let marked = self.marked.clone();
        let (mut planned, mut plan) = (marked.as_deref(), Vec::new());
        for (position, question) in waypoints {
            let moves = position.moves();
            let done = planned.filter(|planned| moves.starts_with(planned)).map(<[Cell]>::len);
            if plan.len() >= self.batch_size || done.is_none() && self.reloads && !plan.is_empty() {
                break;
            }
            if done.is_none() {
                if self.reloads {
                    self.reload()?;
                }
                plan.push((CallRole::Start, self.prepare(Function::StartGame, Vec::new(), Some(0))));
            }
            for (index, &cell) in moves.iter().enumerate().skip(done.unwrap_or(0)) {
                let call = self.prepare(Function::MarkMove, self.mark_arguments(cell), None);
                plan.push((CallRole::Mark(position, index), call));
            }
            if let Some((function, arguments)) = question {
                plan.push((CallRole::Ask, self.prepare(function, arguments, None)));
            }
            planned = Some(moves);
        }
        let (roles, calls): (Vec<_>, Vec<_>) = plan.into_iter().unzip();
        let mut answers = Vec::new();
        for (role, reply) in roles.into_iter().zip(self.send(calls)?) {
            self.track(role, &reply)?;
            if let CallRole::Ask = role {
                answers.push(reply);
            }
        }
        Ok(answers)
    }

    /// Follows what a call has done to the game.
    fn track(&mut self, role: CallRole, reply: &Reply) -> Attempt {
        let marked = self.marked.take();
        self.marked = match (role, &reply.result) {
            (CallRole::Start, Err(fault)) if !self.ignores_start_error || fault.exceeded_limit() => {
                return Err(self.setup_failure(Function::StartGame, Board::new(self.game), fault));
            }
            (CallRole::Start, _) => Some(Vec::new()),
            (CallRole::Mark(played, index), Err(fault)) => {
                return Err(self.setup_failure(Function::MarkMove, opening(played, index + 1), fault));
            }
            (CallRole::Mark(played, index), Ok(_)) => Some(played.moves()[..=index].into()),
            (CallRole::Ask, result) => marked.filter(|_| result.is_ok()),
        };
        Ok(())
    }

    pub fn setup_failure(&self, function: Function, position: Board, fault: &Fault) -> Interruption {
        let name = self.names.of(function);
        Interruption::SetupFailed(Box::new(SetupFailure { function, name, position, fault: fault.clone() }))
    }

    /// Brings the program to a position in a new game, as the calls of an example do.
    pub fn replay(&mut self, position: &Board) -> Attempt {
        self.marked = None;
        self.reach(position)
    }

    /// Makes the next check independent of the last: it gets all its time, and starts from a new game.
    pub fn begin_check(&mut self, function: Function) {
        self.budget.begin(function);
        self.marked = None;
    }

    /// A call as it is typed at the prompt.
    pub fn call_text(&self, function: Function, arguments: &[WireValue]) -> String {
        call_text(&self.names.of(function), arguments)
    }

    /// These calls, and then those that mark these cells.
    pub fn then_marks(&self, mut calls: Calls, cells: impl IntoIterator<Item = Cell>) -> Calls {
        calls.0.extend(cells.into_iter().map(|cell| self.call_text(Function::MarkMove, &self.mark_arguments(cell))));
        calls
    }

    /// These calls, and then those that `call_seeded` makes.
    pub fn then_seeded(&self, mut calls: Calls, function: Function, seed: u32) -> Calls {
        if self.random_users.contains(&function) {
            calls.0.push(seed_call(seed));
        }
        calls.then(self.call_text(function, &[]))
    }

    /// The calls that `replay` makes.
    pub fn calls_to(&self, position: &Board) -> Calls {
        let start = self.then_seeded(Calls::default(), Function::StartGame, 0);
        self.then_marks(start, position.moves().iter().copied())
    }

    /// Those, and then the call for a drawing.
    pub fn calls_to_draw(&self, position: &Board) -> Calls {
        self.then_seeded(self.calls_to(position), Function::ShowGame, 0)
    }
}
