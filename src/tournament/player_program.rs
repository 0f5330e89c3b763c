//! Finds out whether a program can play, and with what slips.

use std::io;
use std::sync::Arc;

use super::showcase::{self, Showcase, sample_opening, trial_seconds};
use super::{Reason, Slip};
use crate::board::{Board, Cell, Game};
use crate::entrant::{Cause, Entrant, FailedForm, Fault, Function, Launcher, Names, Session, WireValue};
use crate::submission::Submission;
use crate::syntax::Diagnostic;

const QUICK_TRIAL_SECONDS: f64 = 0.25;

/// An entrant that can play, with its own names for the course's functions.
#[derive(Clone)]
pub struct PlayerProgram {
    pub entrant: Arc<Entrant>,
    pub prefix: String,
    pub(super) showcase: Option<Showcase>,
    pub(super) start_game: String,
    pub(super) mark_move: String,
    pub(super) make_move: String,
    pub(super) show_game: Option<String>,
    /// What went wrong in a trial before the games, and is likely to forfeit them.
    pub warning: Option<Diagnostic>,
    /// The slips that are there before any move.
    pub(super) slips: Vec<Slip>,
    /// Whether a marked move shows in its state. If not, we cannot tell that one is unmarked.
    pub(super) marks_show: bool,
    /// Whether it left a trial move unmarked.
    pub(super) unmarked: bool,
}

impl PlayerProgram {
    /// The inner error says why the submission cannot play.
    pub(super) fn admit(
        launcher: &Launcher,
        submission: &Submission,
        game: Game,
        with_showcase: bool,
    ) -> io::Result<Result<PlayerProgram, Diagnostic>> {
        let identify = |session: Session| Ok((PlayerProgram::identify(session.entrant().clone())?, session));
        let (mut program, mut session) = match Session::load(launcher, submission)?.and_then(identify) {
            Ok(identified) => identified,
            Err(reason) => return Ok(Err(reason)),
        };
        let second_move =
            program.try_move(&mut session, game, &sample_opening(game)[..1], trial_seconds(&program.entrant))?;
        // A program that is slow to answer has been waited for once already.
        program.warning = match second_move {
            None => session.reset(0).and_then(|_| program.try_move(&mut session, game, &[], QUICK_TRIAL_SECONDS))?,
            warning => warning,
        };
        if with_showcase {
            let (start_game, mark_move, show_game) = (&program.start_game, &program.mark_move, &program.show_game);
            program.showcase = Some(showcase::make(&mut session, game, start_game, mark_move, show_game.as_deref())?);
        }
        Ok(Ok(program))
    }

    fn identify(entrant: Arc<Entrant>) -> Result<PlayerProgram, Diagnostic> {
        let names = Names::of_player(&entrant).map_err(|why| explained(why, &entrant))?;
        let spellings = Function::TO_PLAY.map(|function| (names.of(function), names.proper(function)));
        let misspelt = spellings.iter().filter(|(name, proper)| name != proper).map(|(name, proper)| {
            Slip::in_function("case", Reason::Error, &entrant, name, format!("{name} should be spelt {proper}"))
        });
        let slips = misspelt.chain(entrant.failed_forms.iter().map(Slip::of_loading)).collect();
        let [start_game, mark_move, make_move] = spellings.map(|(name, _)| name);
        let show_game = names.global(Function::ShowGame).map(|global| global.name.clone());
        let (showcase, marks_show, unmarked) = (None, false, false);
        Ok(PlayerProgram {
            entrant,
            prefix: names.prefix,
            showcase,
            warning: None,
            start_game,
            mark_move,
            make_move,
            show_game,
            slips,
            marks_show,
            unmarked,
        })
    }

    /// Asks for a move after this opening, and tells what went wrong. After an opening it learns whether moves are marked.
    fn try_move(
        &mut self,
        session: &mut Session,
        game: Game,
        opening: &[Cell],
        seconds: f64,
    ) -> io::Result<Option<Diagnostic>> {
        let failed = |Fault { cause, diagnostic }| {
            let message = format!("a trial game fails: {}", diagnostic.message);
            // The games allow more time than the trial.
            Ok((cause != Cause::Time).then_some(Diagnostic { message, ..diagnostic }))
        };
        if let Err(fault) = session.call(&self.start_game, &[])?.result {
            return failed(fault);
        }
        let mut board = Board::new(game);
        for &cell in opening {
            board = board.after(cell);
            match session.call_watching(&self.mark_move, &[WireValue::move_to(game, cell)])?.result {
                Ok(returned) => self.marks_show = returned.changed_state,
                Err(fault) => return failed(fault),
            }
        }
        let returned = match session.call_watching_within(seconds, &self.make_move, &[])?.result {
            Ok(returned) => returned,
            Err(fault) => return failed(fault),
        };
        self.unmarked |= self.marks_show && !opening.is_empty() && !returned.changed_state;
        Ok(returned.value.cell_on(&board).err().map(|why| Diagnostic {
            location: self.entrant.location_of(&self.make_move).map(Box::new),
            ..Diagnostic::new(format!("in a trial, {}'s first move {why}", self.make_move))
        }))
    }

    pub(super) fn unmarked_slip(&self) -> Slip {
        let message = format!("{} does not mark its move with {}", self.make_move, self.mark_move);
        Slip::in_function("unmarked", Reason::Illegal, &self.entrant, &self.make_move, message)
    }
}

/// A function is often missing because the form that defines it failed.
fn explained(why: String, entrant: &Entrant) -> Diagnostic {
    match entrant.failed_forms.iter().min_by_key(|form| !form.definition) {
        Some(FailedForm { fault, .. }) => {
            let message = format!("{why}, and a form fails: {}", fault.diagnostic.message);
            Diagnostic { message, ..fault.diagnostic.clone() }
        }
        None => Diagnostic::new(why),
    }
}
