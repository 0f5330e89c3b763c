//! Finds out whether a program can play, and with what slips.

use std::io;
use std::sync::Arc;

use super::showcase::{self, Showcase, sample_opening, trial_seconds};
use super::{Reason, Slip};
use crate::board::Game;
use crate::entrant::{Entrant, FailedForm, Function, Launcher, Names, Session, WireValue};
use crate::submission::Submission;
use crate::syntax::Diagnostic;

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
        program.try_marking(&mut session, game)?;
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
            start_game,
            mark_move,
            make_move,
            show_game,
            slips,
            marks_show,
            unmarked,
        })
    }

    /// Learns whether MakeMove marks its move. Faults are left for the games, where each is recorded with its calls.
    fn try_marking(&mut self, session: &mut Session, game: Game) -> io::Result<()> {
        if session.call(&self.start_game, &[])?.result.is_ok() {
            let first_move = WireValue::move_to(game, sample_opening(game)[0]);
            let marked = session.call_watching(&self.mark_move, &[first_move])?.result;
            self.marks_show = marked.is_ok_and(|returned| returned.changed_state);
        }
        if self.marks_show {
            let made = session.call_watching_within(trial_seconds(session), &self.make_move, &[])?.result;
            self.unmarked = made.is_ok_and(|returned| !returned.changed_state);
        }
        Ok(())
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
