//! A student's program in a game: the calls of the class tournament, and the faults that they can end in.

use std::io;

use super::player_program::PlayerProgram;
use super::pool::Pool;
use super::record::Tally;
use super::reproduction::{load_call, loads_plainly, notes_on_loading};
use super::seat::{Seat, Stop};
use super::{BUILT_IN, Forfeit, Reason, Settings, Slip};
use crate::board::{Board, Cell};
use crate::entrant::{Fault, Reply, Returned, Runtime, Session, WireValue, call_text, keep_output};
use crate::syntax::Diagnostic;
use crate::terminal::clipped;

pub struct ProgramSeat<'a> {
    program: &'a PlayerProgram,
    settings: &'a Settings,
    pool: &'a Pool,
    session: Session,
    seed: u64,
    calls: Vec<(&'a str, Option<WireValue>)>,
    /// A move of its own that it has marked, and so need not be told of.
    marked: Option<Cell>,
    /// The taken cell that its move named.
    tried: Option<usize>,
    can_show: bool,
    output: String,
    output_taken: usize,
    last_output: String,
    tally: Tally,
}

impl<'a> ProgramSeat<'a> {
    pub fn new(program: &'a PlayerProgram, settings: &'a Settings, seed: u64, pool: &'a Pool) -> ProgramSeat<'a> {
        ProgramSeat {
            program,
            settings,
            pool,
            session: pool.take(&program.entrant),
            seed,
            calls: Vec::new(),
            marked: None,
            tried: None,
            can_show: true,
            output: String::new(),
            output_taken: 0,
            last_output: String::new(),
            tally: Tally::default(),
        }
    }

    fn call(&mut self, function: &'a str, argument: Option<WireValue>) -> Result<(), Stop> {
        let reply = self.session.call(function, argument.as_slice())?;
        self.calls.push((function, argument));
        self.accept(reply).map(|_| ())
    }

    /// Keeps what a call printed, and turns its fault into a forfeit.
    fn accept<T>(&mut self, reply: Reply<T>) -> Result<T, Stop> {
        keep_output(&mut self.output, &reply.output);
        self.last_output = reply.output;
        reply.result.map_err(|Fault { cause, diagnostic }| self.forfeit(cause.into(), diagnostic))
    }

    fn forfeit(&self, reason: Reason, mut diagnostic: Diagnostic) -> Stop {
        if reason == Reason::Time && self.settings.runtime == Runtime::Steel {
            diagnostic.notes.push("a search takes a few times as long under Steel as under Racket; `--runtime racket` gives Racket's verdict".into());
        }
        if let (None, Some((function, _))) = (&diagnostic.location, self.calls.last()) {
            diagnostic.location = self.program.entrant.location_of(function).map(Box::new);
            diagnostic.function = Some(function.to_string());
        }
        let (entrant, load_failures) = (&self.program.entrant, self.session.load_failures());
        // The reference is a solution to the assignment, so none of its text is shown.
        if entrant.path.to_string_lossy().starts_with(BUILT_IN) {
            return Stop::forfeit(reason, &diagnostic.message);
        }
        // Under `--strict` a form that fails is itself the fault, and a plain `load` shows it.
        let is_plain =
            (self.settings.strict && self.calls.is_empty()) || loads_plainly(entrant, load_failures, &diagnostic);
        if !self.settings.strict {
            diagnostic.notes.extend(notes_on_loading(entrant, load_failures));
        }
        let mut calls = vec![format!("(random-seed {})", self.seed), load_call(entrant, is_plain)];
        calls.extend(self.calls.iter().map(|(function, argument)| call_text(function, argument.as_slice())));
        Stop::Forfeit(
            reason,
            Box::new(Forfeit { diagnostic, calls, output: clipped(&self.last_output, 500), tried: self.tried }),
        )
    }

    fn forfeit_for(&self, slip: &Slip) -> Stop {
        self.forfeit(slip.reason, slip.diagnostic.clone().with_note("this forfeits only under `--strict`"))
    }

    /// Gets back to where the game stands, after a call that may have cost the program its state.
    fn catch_up(&mut self) -> io::Result<()> {
        self.session.reset(self.seed)?;
        self.calls
            .iter()
            .try_for_each(|(function, argument)| self.session.call(function, argument.as_slice()).map(|_| ()))
    }
}

impl Seat for ProgramSeat<'_> {
    fn start(&mut self) -> Result<(), Stop> {
        if let Some(slip) = self.program.slips.iter().find(|slip| self.settings.strict && slip.is_certain) {
            return Err(self.forfeit_for(slip));
        }
        self.calls.clear();
        let loaded = self.session.reset(self.seed)?;
        self.accept(loaded)?;
        if let Some(form) = self.session.load_failures().first().filter(|_| self.settings.strict) {
            return Err(self.forfeit_for(&Slip::of_loading(form)));
        }
        self.call(&self.program.start_game, None)
    }

    fn make_move(&mut self, board: &Board) -> Result<Cell, Stop> {
        let make_move = self.program.make_move.as_str();
        let reply = self.session.call_watching(make_move, &[])?;
        self.calls.push((make_move, None));
        self.tally.add_move(reply.seconds);
        let Returned { value, changed_state } = self.accept(reply)?;
        let named = value.cell_on(&Board::new(board.game())).ok().and_then(|cell| board.game().stack(cell).last());
        self.tried = named.filter(|&cell| board.marker(cell).is_some()).map(Cell::number);
        let refuse = |why| self.forfeit(Reason::Illegal, Diagnostic::new(format!("{make_move}'s move {why}")));
        let cell = value.cell_on(board).map_err(refuse)?;
        let unmarked = self.program.marks_show && !changed_state;
        self.tally.unmarked |= unmarked;
        self.marked = (!unmarked).then_some(cell);
        if unmarked && self.settings.strict { Err(self.forfeit_for(&self.program.unmarked_slip())) } else { Ok(cell) }
    }

    fn notify(&mut self, cell: Cell) -> Result<(), Stop> {
        if self.marked.take() == Some(cell) {
            return Ok(());
        }
        self.call(&self.program.mark_move, Some(WireValue::move_to(self.settings.game, cell)))
    }

    /// A program needs no ShowGame to play, so a broken one is only reported.
    fn show(&mut self) -> io::Result<bool> {
        let Some(show_game) = self.program.show_game.as_deref().filter(|_| self.can_show) else { return Ok(false) };
        let reply = self.session.call(show_game, &[])?;
        let shown = !keep_output(&mut self.output, &reply.output).is_empty();
        let Err(fault) = reply.result else {
            // It may have drawn random numbers or changed the program's state.
            self.calls.push((show_game, None));
            return Ok(shown);
        };
        self.can_show = false;
        keep_output(&mut self.output, &format!("\n{show_game} failed, which forfeits nothing: {fault}\n"));
        self.catch_up()?;
        Ok(false)
    }

    fn take_output(&mut self) -> String {
        let start = std::mem::replace(&mut self.output_taken, self.output.len());
        self.output[start..].into()
    }

    fn tally(&self) -> Tally {
        self.tally
    }
}

impl Drop for ProgramSeat<'_> {
    fn drop(&mut self) {
        let unstarted = Session::new(self.program.entrant.clone());
        self.pool.give_back(std::mem::replace(&mut self.session, unstarted));
    }
}
