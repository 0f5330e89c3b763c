//! A student's program in a game: the calls of the class tournament, and the faults that they can end in.

use std::io;

use super::admitted_program::AdmittedProgram;
use super::pool::Pool;
use super::record::MoveStats;
use super::reproduction::{is_hidden_by_prelude, load_call, loads_plainly, notes_on_loading};
use super::seat::{Seat, SeatError};
use super::{Forfeit, Reason, Settings, Slip};
use crate::board::{Board, Cell};
use crate::entrant::{Call, RefusedMove, Reply, Runtime, Session, WireValue, call_text, keep_output};
use crate::syntax::Diagnostic;
use crate::terminal::{clipped, command_or_page};

const RACKET_MAY_BE_FASTER: &str = command_or_page(
    "a search can take longer in qubic than in Racket; `--runtime racket` gives Racket's verdict",
    "a search can take longer here than in Racket",
);

pub struct ProgramSeat<'a> {
    program: &'a AdmittedProgram,
    settings: &'a Settings,
    pool: &'a Pool,
    session: Session,
    seed: u64,
    /// The calls since the program was loaded.
    calls: Vec<(&'a str, Option<WireValue>)>,
    /// A move of its own that it has marked, and so need not be told of.
    marked: Option<Cell>,
    /// Its ShowGame, unless that has failed.
    show_game: Option<&'a str>,
    output: String,
    /// How many bytes of the output have been passed on.
    output_taken: usize,
    last_output: String,
    tally: MoveStats,
}

impl<'a> ProgramSeat<'a> {
    pub fn new(program: &'a AdmittedProgram, settings: &'a Settings, seed: u64, pool: &'a Pool) -> ProgramSeat<'a> {
        ProgramSeat {
            program,
            settings,
            pool,
            session: pool.take(&program.entrant),
            seed,
            calls: Vec::new(),
            marked: None,
            show_game: program.show_game.as_deref(),
            output: String::new(),
            output_taken: 0,
            last_output: String::new(),
            tally: MoveStats::default(),
        }
    }

    fn send(&mut self, function: &str, argument: &Option<WireValue>, watch: bool) -> io::Result<Reply> {
        let seconds = self.program.entrant.launcher().move_seconds();
        self.session.call(Call { watch, ..Call::new(function, argument.as_slice(), seconds) })
    }

    fn call(&mut self, function: &'a str, argument: Option<WireValue>) -> Result<(), SeatError> {
        let reply = self.send(function, &argument, false)?;
        self.calls.push((function, argument));
        self.accept(reply).map(drop)
    }

    /// Keeps what a call printed, and turns its fault into a forfeit.
    fn accept<T>(&mut self, reply: Reply<T>) -> Result<T, SeatError> {
        keep_output(&mut self.output, &reply.output);
        self.last_output = reply.output;
        reply.result.map_err(|fault| {
            let (reason, without_prelude) = (Reason::from(&fault.kind), is_hidden_by_prelude(&fault));
            SeatError::Forfeit(reason, self.forfeit(reason, *fault.diagnostic, without_prelude))
        })
    }

    fn forfeit(&self, reason: Reason, mut diagnostic: Diagnostic, without_prelude: bool) -> Box<Forfeit> {
        let mut forfeit = Box::new(Forfeit::saying(&diagnostic.message));
        // The reference is a solution to the assignment, so none of its text is shown.
        if self.program.is_built_in {
            return forfeit;
        }
        let (entrant, load_failures) = (&self.program.entrant, self.session.load_failures());
        if reason == Reason::Time && self.settings.runtime == Runtime::Steel {
            diagnostic.notes.push(RACKET_MAY_BE_FASTER.into());
        }
        if diagnostic.location.is_none()
            && let Some(&(function, _)) = self.calls.last()
        {
            diagnostic.location = entrant.location_of(function).map(Box::new);
            diagnostic.function = Some(function.into());
        }
        if !self.settings.strict {
            diagnostic.notes.extend(notes_on_loading(entrant, load_failures));
        }
        // Under `--strict` a form that fails is itself the fault, and a plain `load` shows it.
        let is_plain =
            self.settings.strict && self.calls.is_empty() || !without_prelude && loads_plainly(entrant, load_failures);
        forfeit.calls = vec![format!("(random-seed {})", self.seed), load_call(entrant, is_plain)];
        forfeit.calls.extend(self.calls.iter().map(|(function, argument)| call_text(function, argument.as_slice())));
        forfeit.diagnostic = diagnostic;
        forfeit.output = clipped(&self.last_output, 500);
        forfeit
    }

    fn forfeit_for_slip(&self, slip: &Slip) -> SeatError {
        let diagnostic = slip
            .diagnostic
            .clone()
            .with_note(command_or_page("this forfeits only under `--strict`", "this does not forfeit"));
        SeatError::Forfeit(slip.reason, self.forfeit(slip.reason, diagnostic, false))
    }

    fn forfeit_for_move(&self, board: &Board, value: &WireValue, refused: RefusedMove) -> SeatError {
        let diagnostic = Diagnostic::new(format!("{}'s move {refused}", self.program.make_move));
        let mut forfeit = self.forfeit(Reason::Illegal, diagnostic, false);
        forfeit.bad_move = Some(refused.reason);
        // A move that would be legal on an empty board names a cell or a stack that is full.
        if let Ok(cell) = value.cell_on(&Board::new(board.game())) {
            forfeit.tried = board.game().stack(cell).last().map(Cell::number);
        }
        SeatError::Forfeit(Reason::Illegal, forfeit)
    }

    /// Gets back to where the game stands, after a call that may have cost the program its state.
    fn replay_calls(&mut self) -> io::Result<()> {
        self.session.reset(self.seed)?;
        for (function, argument) in self.calls.clone() {
            self.send(function, &argument, false)?;
        }
        Ok(())
    }
}

impl Seat for ProgramSeat<'_> {
    fn start(&mut self) -> Result<(), SeatError> {
        if let Some(slip) = self.program.slips.iter().find(|slip| self.settings.strict && slip.is_certain) {
            return Err(self.forfeit_for_slip(slip));
        }
        self.calls.clear();
        let loaded = self.session.reset(self.seed)?;
        self.accept(loaded)?;
        if let Some(form) = self.session.load_failures().first().filter(|_| self.settings.strict) {
            return Err(self.forfeit_for_slip(&Slip::of_loading(form)));
        }
        self.call(&self.program.start_game, None)
    }

    fn make_move(&mut self, board: &Board) -> Result<Cell, SeatError> {
        let reply = self.send(&self.program.make_move, &None, true)?;
        self.calls.push((&self.program.make_move, None));
        self.tally.add_move(reply.seconds);
        let is_unmarked = self.program.marks_change_state && !reply.changed_state;
        let value = self.accept(reply)?;
        let cell = value.cell_on(board).map_err(|refused| self.forfeit_for_move(board, &value, refused))?;
        self.tally.unmarked |= is_unmarked;
        self.marked = if is_unmarked { None } else { Some(cell) };
        if is_unmarked && self.settings.strict {
            return Err(self.forfeit_for_slip(&self.program.unmarked_slip()));
        }
        Ok(cell)
    }

    fn notify(&mut self, cell: Cell) -> Result<(), SeatError> {
        if self.marked.take() == Some(cell) {
            return Ok(());
        }
        self.call(&self.program.mark_move, Some(WireValue::move_to(self.settings.game, cell)))
    }

    /// A program needs no ShowGame to play, so a broken one is only reported.
    fn show(&mut self) -> io::Result<bool> {
        let Some(show_game) = self.show_game else { return Ok(false) };
        let reply = self.send(show_game, &None, false)?;
        let shown = !keep_output(&mut self.output, &reply.output).is_empty();
        let Err(fault) = reply.result else {
            // It may have drawn random numbers or changed the program's state.
            self.calls.push((show_game, None));
            return Ok(shown);
        };
        self.show_game = None;
        keep_output(&mut self.output, &format!("\n{show_game} failed, which forfeits nothing: {fault}\n"));
        self.replay_calls()?;
        Ok(false)
    }

    fn take_output(&mut self) -> String {
        let start = std::mem::replace(&mut self.output_taken, self.output.len());
        self.output[start..].into()
    }

    fn tally(&self) -> MoveStats {
        self.tally
    }
}

impl Drop for ProgramSeat<'_> {
    fn drop(&mut self) {
        self.pool.give_back(&mut self.session);
    }
}
