//! What `qubic match` and `qubic tournament` share.

use std::io::{self, ErrorKind, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::entrant_flags::EntrantFlags;
use super::failure::{Failure, INTERRUPTED, usage};
use super::human;
use super::journal_file::{self, JournalFile};
use super::out_folder::OutFolder;
use super::parallel::{JobsFlag, map_in_parallel};
use super::playing::{self, Playing};
use super::submissions::{self, ClassFlags};
use super::watching::WatchFlags;
use crate::check::Config;
use crate::report;
use crate::story::Review;
use crate::submission::{Class, number_repeats};
use crate::terminal::{counted, printable};
use crate::tournament::journal::ResumeOptions;
use crate::tournament::{BUILT_IN, BuiltIn, Entry, EntryKind, Record, Tournament, repeats};
use crate::workflow::{Arrangements, Event, Identity, Plan, Registration, Roster, Storage};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    pub options: EntrantFlags,

    /// Make slips forfeit: a name in the wrong case, an unmarked move, a top-level form that fails
    #[arg(long)]
    strict: bool,

    /// Only show the entrants, their slips and the exclusions
    #[arg(long)]
    pub dry_run: bool,

    #[command(flatten)]
    jobs: JobsFlag,

    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,

    /// Keep each game in DIR, resume from there, and write standings.csv and report.html
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// After a change, keep the games in --out whose two programs are the same, and play the rest
    #[arg(long, requires = "out")]
    update: bool,

    /// A heading for the results; --out remembers it
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// Show the students as Entrant 1, 2 and so on, with nothing that names them; --out keeps the key in aliases.csv
    #[arg(long, conflicts_with_all = ["watch", "pace", "step"])]
    anonymous: bool,

    /// Show the names again, in a folder that was --anonymous
    #[arg(long, conflicts_with = "anonymous")]
    named: bool,

    #[command(flatten)]
    watching: WatchFlags,
}

impl Arguments {
    /// Whom a word of the command line stands for, unless it is a path.
    pub fn entry(&self, word: &Path, config: &Config) -> Result<Option<Entry>, Failure> {
        let (text, game) = (word.to_string_lossy(), config.game());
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

    /// What `--out` remembers, as these flags change it.
    pub fn arrangements(&self) -> Result<Arrangements, Failure> {
        let mut arrangements = match &self.out {
            Some(path) => OutFolder::at(path).open()?.arrangements().clone(),
            None => Arrangements::default(),
        };
        arrangements.is_anonymous = self.anonymous || arrangements.is_anonymous && !self.named;
        if let Some(title) = &self.title {
            arrangements.title.clone_from(title);
        }
        if arrangements.is_anonymous && self.watching.screen(false, false).is_some() {
            return Err(usage("these results are anonymous, and watching would show who is who; add --named"));
        }
        Ok(arrangements)
    }

    /// The programs at these paths.
    pub fn roster(&self, paths: &[PathBuf], flags: &ClassFlags, config: &Config) -> Result<Roster, Failure> {
        let trees = submissions::trees(paths, self.out.as_deref())?;
        // The entrants of a version 1 journal must be found and named as they were then.
        if self.out.as_deref().is_some_and(journal_file::began_as_version_1) {
            return Ok(Roster::file_by_file(&trees));
        }
        Ok(Roster::read(&Class::of(trees, flags.grouping(), &config.students, &config.spelling).map_err(usage)?))
    }
}

pub struct Contest {
    pub config: Config,
    pub entries: Vec<Entry>,
    /// For each pair.
    pub games: usize,
    /// How many random moves each game starts with.
    pub openings: usize,
    pub arrangements: Arrangements,
    /// Entrants to disqualify and to let back in, as the user named them.
    pub exclude: Vec<String>,
    pub include: Vec<String>,
    /// Whether to end with the review of a match.
    pub review: bool,
    pub seed: Option<u64>,
}

impl Contest {
    pub fn run(mut self, arguments: &Arguments) -> Result<ExitCode, Failure> {
        let has_human = self.entries.iter().any(|entry| matches!(entry.kind, EntryKind::Human(_)));
        let readmitted = self.exclude_and_include()?;
        let options = ResumeOptions { takes_seed: self.seed.is_none(), update: arguments.update, readmitted };
        let (wants_review, jobs) = (self.review, arguments.jobs.count());
        let print = |event: &Event, as_text: fn(&Tournament) -> String| {
            let render = if arguments.json { report::json::results } else { as_text };
            write!(anstream::stdout(), "{}", render(&event.shown()))
        };

        let mut event = self.admit(arguments, jobs)?;
        if arguments.dry_run {
            print(&event, report::text::field)?;
            return Ok(ExitCode::SUCCESS);
        }
        if let Err(too_few) = event.is_playable() {
            _ = print(&event, report::text::field);
            return Err(too_few.into());
        }
        let folder = arguments.out.as_deref().map(|path| open_folder(path, &mut event, options)).transpose()?;
        let journal = folder.as_ref().map(|(_, journal)| journal);
        let playing = Playing { jobs, screen: arguments.watching.screen(has_human, arguments.json), journal };
        match playing.play(&mut event) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe && folder.is_some() => {
                let message = "the output was closed before the games were over; the same command will resume";
                return Err(Failure::Failed(message.into()));
            }
            played => played?,
        }

        // The files come first, as whoever reads our output may stop early.
        let written = folder.map(|(mut out, _)| write_files(&mut out, &event)).transpose();
        let printed = print(&event, report::text::results);
        let report = written?;
        for line in report.iter().flatten() {
            remark(line);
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
            writeln!(out, "\n{}", match_review(event.shown().into_owned(), jobs)?)?;
        }
        Ok(ExitCode::SUCCESS)
    }

    /// Returns the names of those who are let back in.
    fn exclude_and_include(&mut self) -> Result<Vec<String>, Failure> {
        number_repeats(self.entries.iter_mut().map(|entry| &mut entry.name));
        let class = Identity::of_entries(&self.entries);
        let mut set = |flag: &str, who: &String| {
            let name = self.arrangements.set_disqualified(&class, who, flag == "--exclude");
            name.map_err(|why| usage(format!("{flag}: {why}")))
        };
        for who in &self.exclude {
            set("--exclude", who)?;
        }
        self.include.iter().map(|who| set("--include", who)).collect()
    }

    fn admit(self, arguments: &Arguments, jobs: NonZeroUsize) -> Result<Event, Failure> {
        let is_reported = arguments.out.is_some() && !arguments.dry_run;
        let plan = Plan {
            game: self.config.game(),
            games: self.games,
            openings: self.openings,
            // A drawn seed is short enough to retype.
            seed: self.seed.unwrap_or_else(|| rand::random::<u32>().into()),
            is_strict: arguments.strict,
            arrangements: self.arrangements,
            is_reported,
        };
        let launcher = arguments.options.launcher(&self.config).map_err(|error| Failure::Failed(error.to_string()))?;
        let registration = Registration::open(plan, launcher, self.entries)?;
        let bar = playing::progress_bar("Loading", registration.entries.len());
        let admit = |entry: &Entry| registration.admit(entry, is_reported).inspect(|_| bar.inc(1));
        Ok(registration.close(map_in_parallel(&registration.entries, jobs, admit)?).titled_by(&self.config))
    }
}

/// The arrangements are kept at once, so that they outlast a crash.
fn open_folder(path: &Path, event: &mut Event, options: ResumeOptions) -> Result<(OutFolder, JournalFile), Failure> {
    let mut out = OutFolder::at(path);
    out.lock()?;
    let (journal, changes) = JournalFile::open(path, event, options).map_err(|why| out.unusable(why))?;
    let mut folder = out.open()?;
    folder.arrangements().clone_from(&event.plan.arrangements);
    folder.save_memory()?;
    if let missing @ 1.. = folder.missing_from(event) {
        let students = counted(missing, "student");
        remark(&format!("warning: the graded work of {students} is not in this tournament; give every download"));
    }
    let (kept, all) = (event.tournament.played_count(), event.tournament.game_count());
    if !changes.is_empty() {
        remark(&format!("Updating: keeping {kept} of {all} games"));
    } else if kept > 0 {
        remark(&format!("Resuming after {kept} of {all} games"));
    }
    if !event.plan.arrangements.is_anonymous {
        for change in changes {
            remark(&format!("  {}", printable(&change)));
        }
    }
    Ok((out, journal))
}

/// Returns what to say of them.
fn write_files(out: &mut OutFolder, event: &Event) -> Result<Vec<String>, Failure> {
    let mut lines = vec![format!("\nReplays are in {}", printable(&out.shown(Event::REPORT)))];
    let mut folder = out.open()?;
    let saved = folder.keep_event(event).and_then(|()| folder.save());
    let saved =
        saved.map_err(|error| Failure::Failed(format!("{error}; the same command will write the results again")))?;
    lines.extend(saved.notices.iter().map(|notice| printable(notice)));
    Ok(lines)
}

/// The match must be finished.
fn match_review(mut tournament: Tournament, jobs: NonZeroUsize) -> io::Result<String> {
    let games = repeats(&tournament.records);
    let bar = playing::progress_bar("Reviewing", games.len());
    let review = |&(record, _): &(&Record, usize)| {
        let reviewed = record.clone().reviewed(&tournament.settings, Review::THOROUGH);
        bar.inc(1);
        Ok(reviewed)
    };
    for record in map_in_parallel(&games, jobs, review)? {
        tournament.records[record.number - 1].review = record.review;
    }
    Ok(report::story::match_review(&tournament))
}

/// Tells the user something on the side. The games go on even if nobody listens.
fn remark(text: &str) {
    _ = writeln!(io::stderr(), "{text}");
}
