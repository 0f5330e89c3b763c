//! Finds out who can play, and with what slips.

use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::competitor::{Kind, Program};
use super::{BuiltIn, Competitor, Reason, Showcase, Slip, map_in_parallel};
use crate::board::{Position, Shape};
use crate::entrant::{self, Entrant, FailedForm, Game, Launcher, PLAYING_FUNCTIONS, Session};
use crate::syntax::Diagnostic;
use crate::terminal::clipped;

/// CPU time for a call that no game depends on.
const TRIAL_SECONDS: f64 = 5.0;
/// The most characters of a greeting or a picture.
const SHOWCASE_LENGTH: usize = 20_000;

/// Someone who is put forward to play.
#[derive(Clone, Debug)]
pub enum Entry {
    File(PathBuf),
    BuiltIn(BuiltIn),
    Human,
}

/// A file that cannot play.
pub struct Exclusion {
    pub name: String,
    pub path: PathBuf,
    pub reason: Diagnostic,
}

#[derive(Default)]
pub struct Field {
    pub competitors: Vec<Competitor>,
    pub excluded: Vec<Exclusion>,
}

impl Field {
    /// Loads each named entry, and tells `progress` of each. Showcases are made only if they are wanted.
    pub fn admit(
        entries: &[(String, Entry)],
        launcher: &Launcher,
        game: Game,
        showcases: bool,
        jobs: NonZeroUsize,
        progress: impl FnMut(),
    ) -> io::Result<Field> {
        let admit = |(name, entry): &(String, Entry)| {
            let kind = match entry {
                Entry::BuiltIn(built_in) => Ok(Kind::BuiltIn(*built_in)),
                Entry::Human => Ok(Kind::Human),
                Entry::File(path) => audition(launcher, path, game, showcases)?
                    .map(|program| Kind::Program(Box::new(program)))
                    .map_err(|reason| Exclusion { name: name.clone(), path: path.clone(), reason }),
            };
            Ok(kind.map(|kind| Competitor { name: name.clone(), kind }))
        };
        let mut field = Field::default();
        for verdict in map_in_parallel(entries, jobs, admit, progress)? {
            match verdict {
                Ok(competitor) => field.competitors.push(competitor),
                Err(exclusion) => field.excluded.push(exclusion),
            }
        }
        Ok(field)
    }
}

fn audition(launcher: &Launcher, path: &Path, game: Game, showcase: bool) -> io::Result<Result<Program, Diagnostic>> {
    let (mut session, mut program) = match Session::open(launcher, path)?.and_then(identify) {
        Ok(identified) => identified,
        Err(reason) => return Ok(Err(reason)),
    };
    // Faults are left for the games, where each is recorded with its calls.
    if session.call(&program.start_game, &[])?.result.is_ok() {
        let opening: Vec<_> = sample(game).moves().iter().take(1).map(|&cell| game.move_to(cell)).collect();
        program.marks_show =
            session.call_watching(&program.mark_move, &opening)?.result.is_ok_and(|it| it.changed_state);
        program.unmarked = program.marks_show
            && session
                .call_watching_within(trial_seconds(program.entrant.launcher()), &program.make_move, &[])?
                .result
                .is_ok_and(|it| !it.changed_state);
    }
    if showcase {
        program.showcase = Some(exhibit(&mut session, &program, game)?);
    }
    Ok(Ok(program))
}

fn trial_seconds(launcher: &Launcher) -> f64 {
    launcher.move_seconds().min(TRIAL_SECONDS)
}

fn identify(session: Session) -> Result<(Session, Program), Diagnostic> {
    let entrant = session.entrant().clone();
    let stem = entrant.path.file_stem().unwrap_or_default().to_string_lossy();
    let prefix = entrant::prefix(&entrant.globals, &stem).map_err(|why| explained(why, &entrant))?;
    let name_of = |role| entrant::function(&entrant.globals, &prefix, role).map(|global| global.name.clone());
    let names = PLAYING_FUNCTIONS.map(|role| name_of(role).unwrap_or_default());
    let misspelt = PLAYING_FUNCTIONS.iter().zip(&names).filter(|(role, name)| **name != format!("{prefix}{role}"));
    let misspelt = misspelt.map(|(role, name)| {
        Slip::in_function("case", Reason::Error, &entrant, name, format!("{name} should be spelt {prefix}{role}"))
    });
    let slips = misspelt.chain(entrant.failed_forms.iter().map(load_slip)).collect();
    let ([start_game, mark_move, make_move], show_game) = (names, name_of("ShowGame"));
    let (showcase, marks_show, unmarked) = (None, false, false);
    Ok((
        session,
        Program { entrant, prefix, showcase, start_game, mark_move, make_move, show_game, slips, marks_show, unmarked },
    ))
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

fn load_slip(form: &FailedForm) -> Slip {
    let message = format!("a top-level form fails: {}", form.fault.diagnostic.message);
    let diagnostic = Diagnostic { location: form.location.clone().map(Box::new), ..Diagnostic::new(message) };
    Slip { kind: "load", reason: form.fault.cause.into(), diagnostic }
}

/// An opening with both markers on several rows, columns and planes.
fn sample(game: Game) -> Position {
    let shape = game.shape();
    let numbers = if shape == Shape::Cube { [1, 22, 4, 43, 64, 27, 49] } else { [4, 3, 11, 5, 10, 18, 12] };
    Position::from_moves(shape, numbers.into_iter().filter_map(|number| shape.cell(number))).expect("a legal opening")
}

fn exhibit(session: &mut Session, program: &Program, game: Game) -> io::Result<Showcase> {
    session.reset(0)?;
    let mut printed = |function: &str, arguments: &[_]| {
        let reply = session.call_within(trial_seconds(program.entrant.launcher()), function, arguments)?;
        let output = clipped(&reply.output, SHOWCASE_LENGTH);
        io::Result::Ok(reply.result.map(|_| output.clone()).map_err(|fault| {
            format!("{output}\n[{function} failed: {}]", fault.diagnostic.message).trim_start().to_owned()
        }))
    };
    let greeting = printed(&program.start_game, &[])?.unwrap_or_else(|failure| failure);
    for &cell in sample(game).moves() {
        if let Err(board) = printed(&program.mark_move, &[game.move_to(cell)])? {
            return Ok(Showcase { greeting, board });
        }
    }
    let board = match &program.show_game {
        Some(show_game) => printed(show_game, &[])?.unwrap_or_else(|failure| failure),
        None => "[no ShowGame]".into(),
    };
    Ok(Showcase { greeting, board })
}
