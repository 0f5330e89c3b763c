//! Finds out whether a program can play, and with what slips.

use std::fmt::Display;
use std::io;
use std::sync::Arc;

use super::Slip;
use super::showcase::{self, Showcase, sample_opening, trial_seconds};
use super::slip::SlipKind;
use crate::board::{Board, Game};
use crate::entrant::{Call, Entrant, Fault, FaultKind, Function, Launcher, Names, Session, WireValue};
use crate::submission::Submission;
use crate::syntax::Diagnostic;

const QUICK_TRIAL_SECONDS: f64 = 0.25;

/// An entrant that can play, with its own names for the course's functions.
#[derive(Clone)]
pub struct AdmittedProgram {
    pub entrant: Arc<Entrant>,
    pub prefix: String,
    pub is_built_in: bool,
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
    pub(super) marks_change_state: bool,
    /// Whether it left a trial move unmarked.
    pub(super) unmarked: bool,
}

impl AdmittedProgram {
    /// The inner error says why the submission cannot play.
    pub(super) fn admit(
        launcher: &Launcher,
        submission: &Submission,
        game: Game,
        is_built_in: bool,
        with_showcase: bool,
    ) -> io::Result<Result<AdmittedProgram, Diagnostic>> {
        let mut session = match Session::load(launcher, submission)? {
            Ok(session) => session,
            Err(reason) => return Ok(Err(reason)),
        };
        let mut program = match Names::of_player(session.entrant()) {
            Ok(names) => AdmittedProgram::new(session.entrant(), names, is_built_in),
            Err(why) => return Ok(Err(with_failed_form(why, session.entrant()))),
        };
        let opening = Board::new(game).after(sample_opening(game)[0]);
        program.warning = program.try_move(&mut session, &opening, trial_seconds(&program.entrant))?;
        if program.warning.is_none() {
            session.reset(0)?;
            // A program that is slow to answer has been waited for once already.
            program.warning = program.try_move(&mut session, &Board::new(game), QUICK_TRIAL_SECONDS)?;
        }
        if with_showcase {
            let (start_game, mark_move, show_game) = (&program.start_game, &program.mark_move, &program.show_game);
            program.showcase = Some(showcase::make(&mut session, game, start_game, mark_move, show_game.as_deref())?);
        }
        Ok(Ok(program))
    }

    fn new(entrant: &Arc<Entrant>, names: Names, is_built_in: bool) -> AdmittedProgram {
        let mut slips = Vec::new();
        for (name, proper) in Function::TO_PLAY.map(|function| (names.of(function), names.proper(function))) {
            if name != proper {
                let message = format!("{name} should be spelt {proper}");
                slips.push(Slip::in_function(SlipKind::Case, entrant, &name, message));
            }
        }
        slips.extend(entrant.failed_forms.iter().map(Slip::of_loading));
        AdmittedProgram {
            entrant: entrant.clone(),
            is_built_in,
            start_game: names.of(Function::StartGame),
            mark_move: names.of(Function::MarkMove),
            make_move: names.of(Function::MakeMove),
            show_game: names.global(Function::ShowGame).map(|global| global.name.clone()),
            prefix: names.prefix,
            slips,
            showcase: None,
            warning: None,
            marks_change_state: false,
            unmarked: false,
        }
    }

    /// Asks for a move, and tells what went wrong. After an opening move it also learns whether moves are marked.
    fn try_move(&mut self, session: &mut Session, opening: &Board, seconds: f64) -> io::Result<Option<Diagnostic>> {
        let move_seconds = self.entrant.launcher().move_seconds();
        if let Err(fault) = session.call_within(move_seconds, &self.start_game, &[])?.result {
            return Ok(warning_of(fault));
        }
        let mut watch = |function, arguments: &[_], seconds| {
            session.call(Call { watch: true, ..Call::new(function, arguments, seconds) })
        };
        for &cell in opening.moves() {
            let reply = watch(&self.mark_move, &[WireValue::move_to(opening.game(), cell)], move_seconds)?;
            match reply.result {
                Ok(_) => self.marks_change_state = reply.changed_state,
                Err(fault) => return Ok(warning_of(fault)),
            }
        }
        let reply = watch(&self.make_move, &[], seconds)?;
        let value = match reply.result {
            Ok(value) => value,
            Err(fault) => return Ok(warning_of(fault)),
        };
        self.unmarked |= self.marks_change_state && !opening.moves().is_empty() && !reply.changed_state;
        Ok(value.cell_on(opening).err().map(|refused| Diagnostic {
            location: self.entrant.location_of(&self.make_move).map(Box::new),
            ..Diagnostic::new(format!("in a trial, {}'s first move {refused}", self.make_move))
        }))
    }

    pub(super) fn unmarked_slip(&self) -> Slip {
        let message = format!("{} does not mark its move with {}", self.make_move, self.mark_move);
        Slip::in_function(SlipKind::Unmarked, &self.entrant, &self.make_move, message)
    }
}

/// The games allow more time than a trial, so running out of it is no reason to warn.
fn warning_of(fault: Fault) -> Option<Diagnostic> {
    let message = format!("a trial game fails: {}", fault.diagnostic.message);
    if fault.kind == FaultKind::Time { None } else { Some(Diagnostic { message, ..*fault.diagnostic }) }
}

/// A function is often missing because the form that defines it failed.
fn with_failed_form(why: impl Display, entrant: &Entrant) -> Diagnostic {
    let Some(form) = entrant.failed_forms.iter().min_by_key(|form| !form.definition) else {
        return Diagnostic::new(why.to_string());
    };
    let message = format!("{why}, and a form fails: {}", form.fault.diagnostic.message);
    Diagnostic { message, ..*form.fault.diagnostic.clone() }
}
