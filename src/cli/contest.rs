//! What `qubic match` and `qubic tournament` share.

use std::io::{self, ErrorKind, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::entrant_flags::EntrantFlags;
use super::failure::{Failure, INTERRUPTED, usage};
use super::human;
use super::parallel::{all_cores, map_in_parallel};
use super::playing::{self, Playing};
use super::results_folder::{self, ResultsFolder};
use super::submissions::{self, ClassFlags};
use super::watching::WatchFlags;
use crate::report;
use crate::submission::Class;
use crate::terminal::printable;
use crate::tournament::journal::ResumeOptions;
use crate::tournament::{BUILT_IN, BuiltIn, Entry, EntryKind, Tournament};
use crate::workflow::{Event, Plan, Registration, Roster};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    options: EntrantFlags,

    /// Make slips forfeit: a name in the wrong case, an unmarked move, a top-level form that fails
    #[arg(long)]
    strict: bool,

    /// Only show the entrants, their slips and the exclusions
    #[arg(long)]
    pub dry_run: bool,

    /// Games to play at once [default: all cores]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,

    /// Keep each game in DIR, resume from there, and write standings.csv and report.html
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// After a change, keep the games in --out whose two programs are the same, and play the rest
    #[arg(long, requires = "out")]
    update: bool,

    /// A heading for the results
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// Show the students as Entrant 1, 2 and so on, with nothing that names them; --out keeps the key in aliases.csv
    #[arg(long, conflicts_with_all = ["watch", "pace", "step"])]
    pub anonymous: bool,

    #[command(flatten)]
    watching: WatchFlags,
}

impl Arguments {
    /// Whom a word of the command line stands for, unless it is a path.
    pub fn entry(&self, word: &Path) -> Result<Option<Entry>, Failure> {
        let (text, game) = (word.to_string_lossy(), self.options.board.game);
        if let Some(name) = text.strip_prefix(BUILT_IN) {
            Ok(Some(Entry::built_in(BuiltIn::named(name, game).map_err(usage)?)))
        } else if text == "human" {
            Ok(Some(Entry { name: text.into(), kind: EntryKind::Human(human::seat), bar: None }))
        } else if !word.exists() && BuiltIn::named(&text, game).is_ok() {
            Err(usage(format!("{text} is no file; did you mean {BUILT_IN}{text}?")))
        } else {
            Ok(None)
        }
    }

    /// The programs at these paths.
    pub fn roster(&self, paths: &[PathBuf], flags: &ClassFlags) -> Result<Roster, Failure> {
        let (choices, trees) = (flags.config()?.students, submissions::trees(paths, self.out.as_deref())?);
        // The entrants of a version 1 journal must be found and named as they were then.
        if self.out.as_deref().is_some_and(results_folder::began_as_version_1) {
            return Ok(Roster::file_by_file(&trees));
        }
        Ok(Roster::read(&Class::of(trees, flags.grouping(), &choices).map_err(usage)?))
    }
}

pub struct Contest {
    pub entries: Vec<Entry>,
    /// For each pair.
    pub games: usize,
    /// How many go on to a playoff, or 0.
    pub playoff: usize,
    /// Entrants as the user named them.
    pub disqualified: Vec<String>,
    /// Whether to end with the story of each lost game.
    pub review: bool,
    pub seed: Option<u64>,
}

impl Contest {
    pub fn run(self, arguments: &Arguments) -> Result<ExitCode, Failure> {
        let has_human = self.entries.iter().any(|entry| matches!(entry.kind, EntryKind::Human(_)));
        let (wants_review, options) =
            (self.review, ResumeOptions { takes_seed: self.seed.is_none(), update: arguments.update });
        let jobs = arguments.jobs.unwrap_or_else(all_cores);
        let print = |event: &Event, as_text: fn(&Tournament) -> String| {
            let render = if arguments.json { report::json::results } else { as_text };
            write!(anstream::stdout(), "{}", render(&event.shown()))
        };

        let mut event = self.admit(arguments, jobs)?;
        if arguments.dry_run {
            print(&event, report::text::field)?;
            return Ok(ExitCode::SUCCESS);
        }
        if let Err(too_few) = event.pairings() {
            _ = print(&event, report::text::field);
            return Err(too_few.into());
        }
        let folder = arguments
            .out
            .as_deref()
            .map(|path| open_folder(path, &mut event, options, arguments.anonymous))
            .transpose()?;
        let playing =
            Playing { jobs, screen: arguments.watching.screen(has_human, arguments.json), folder: folder.as_ref() };
        match playing.play(&mut event) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe && folder.is_some() => {
                let message = "the output was closed before the games were over; the same command will resume";
                return Err(Failure::Failed(message.into()));
            }
            played => played?,
        }

        // The files come first, as whoever reads our output may stop early.
        let written = folder.map(|folder| folder.write_files(&event)).transpose();
        let printed = print(&event, report::text::results);
        let report = written?;
        if let Some(report) = &report {
            remark(&format!("\nReplays are in {}", printable(&report.to_string_lossy())));
        }
        if !event.tournament.is_finished() {
            remark(if report.is_some() {
                "Interrupted; the same command will resume from here"
            } else {
                "Interrupted"
            });
            return Ok(INTERRUPTED.into());
        }
        printed?;
        if wants_review {
            let out: &mut dyn Write = if arguments.json { &mut io::stderr() } else { &mut io::stdout() };
            tell_losses(out, &event.shown(), jobs)?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn admit(self, arguments: &Arguments, jobs: NonZeroUsize) -> Result<Event, Failure> {
        let is_reported = arguments.out.is_some() && !arguments.dry_run;
        let plan = Plan {
            game: arguments.options.board.game,
            games: self.games,
            playoff: self.playoff,
            // A drawn seed is short enough to retype.
            seed: self.seed.unwrap_or_else(|| rand::random::<u32>().into()),
            is_strict: arguments.strict,
            title: arguments.title.clone().unwrap_or_default(),
            is_anonymous: arguments.anonymous,
            is_reported,
        };
        let launcher = arguments.options.launcher().map_err(|error| Failure::Failed(error.to_string()))?;
        let mut registration = Registration::open(plan, launcher, self.entries)?;
        for who in &self.disqualified {
            registration.disqualify(who).map_err(|why| usage(format!("--exclude: {why}")))?;
        }
        let bar = playing::progress_bar("Loading", registration.entries.len());
        let admit = |entry: &Entry| registration.admit(entry, is_reported).inspect(|_| bar.inc(1));
        Ok(registration.close(map_in_parallel(&registration.entries, jobs, admit)?))
    }
}

fn open_folder(
    path: &Path,
    event: &mut Event,
    options: ResumeOptions,
    anonymous: bool,
) -> Result<ResultsFolder, Failure> {
    let (folder, changes) = ResultsFolder::open(path, event, options)?;
    let (kept, all) = (event.tournament.played_count(), event.tournament.game_count());
    if !changes.is_empty() {
        remark(&format!("Updating: keeping {kept} of {all} games"));
    } else if kept > 0 {
        remark(&format!("Resuming after {kept} of {all} games"));
    }
    if !anonymous {
        for change in changes {
            remark(&format!("  {}", printable(&change)));
        }
    }
    Ok(folder)
}

fn tell_losses(out: &mut dyn Write, tournament: &Tournament, jobs: NonZeroUsize) -> io::Result<()> {
    // A few games at a time, so that the first stories need not wait for the last.
    for records in tournament.records.chunks(jobs.get()) {
        let lessons = map_in_parallel(records, jobs, |record| Ok(report::story::lesson(tournament, record)))?;
        for lesson in lessons.into_iter().flatten() {
            writeln!(out, "\n{lesson}")?;
        }
    }
    Ok(())
}

/// Tells the user something on the side. The games go on even if nobody listens.
fn remark(text: &str) {
    _ = writeln!(io::stderr(), "{text}");
}
