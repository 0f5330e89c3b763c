//! What `qubic match` and `qubic tournament` share.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};
use std::time::Duration;

use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{Failure, all_cores};
use crate::entrant::{self, Game};
use crate::report;
use crate::terminal::printable;
use crate::tournament::{BuiltIn, Conduct, Entry, Field, Journal, Settings, Tournament};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    options: entrant::Options,

    /// Make slips forfeit: a name in the wrong case, an unmarked move, a top-level form that fails
    #[arg(long)]
    strict: bool,

    /// Only show the entrants, their slips and the exclusions
    #[arg(long)]
    dry_run: bool,

    /// Games to play at once [default: all cores]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    /// Keep each game in DIR, resume from there, and write standings.csv and report.html
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Arguments {
    /// Whom a word of the command line stands for.
    pub fn entry(&self, word: &Path) -> Result<Entry, Failure> {
        let text = word.to_string_lossy();
        let refuse = |why: &str| Err(Failure::Usage(format!("{} {why}", printable(&text))));
        match text.strip_prefix("builtin:").map(|name| BuiltIn::from_str(name, false)) {
            None if text == "human" => Ok(Entry::Human),
            None if !word.exists() && BuiltIn::from_str(&text, false).is_ok() => {
                refuse(&format!("is no file; did you mean builtin:{text}?"))
            }
            None => Ok(Entry::File(word.into())),
            Some(Ok(BuiltIn::Perfect)) if self.options.game != Game::Qubic => refuse("plays only qubic"),
            Some(Ok(built_in)) => Ok(Entry::BuiltIn(built_in)),
            Some(Err(_)) => refuse("is unknown; there are builtin:random, builtin:blocker and builtin:perfect"),
        }
    }

    fn jobs(&self) -> NonZeroUsize {
        self.jobs.unwrap_or_else(all_cores)
    }
}

pub struct Contest {
    pub entries: Vec<(String, Entry)>,
    /// For each pair.
    pub games: usize,
    pub watch: bool,
    pub seed: Option<u64>,
    pub arguments: Arguments,
}

impl Contest {
    pub fn run(mut self) -> Result<ExitCode, Failure> {
        let mut tournament = self.admit()?;
        let enough = tournament.field.competitors.len() >= 2;
        let plays = enough && !self.arguments.dry_run;
        let folder = self.arguments.out.as_deref().filter(|_| plays);
        let mut journal = folder.map(|folder| self.open_journal(folder, &mut tournament)).transpose()?;
        if plays {
            self.play(&mut tournament, journal.as_mut())?;
        }
        // The files come first, as whoever reads our output may stop early.
        let written = folder.map(|folder| (folder, report::write_files(folder, &tournament)));
        let mut out = anstream::stdout().lock();
        match (self.arguments.json, plays) {
            (true, _) => report::json::results(&mut out, &tournament)?,
            (false, true) => report::text::results(&mut out, &tournament)?,
            (false, false) => report::text::field(&mut out, &tournament)?,
        }
        if let Some((folder, written)) = written {
            written
                .map_err(|error| unusable(folder, format!("{error}; the same command will write the results again")))?;
            writeln!(io::stderr(), "\nReplays are in {}", printable(&folder.join("report.html").to_string_lossy()))?;
        }
        if enough || self.arguments.dry_run {
            Ok(ExitCode::SUCCESS)
        } else {
            Err(Failure::Failed("a game needs two entrants that can play".into()))
        }
    }

    fn admit(&mut self) -> Result<Tournament, Failure> {
        if Tournament::games_among(self.entries.len(), self.games) > Tournament::GAME_LIMIT {
            return Err(Failure::Usage(format!("that is more than the limit of {} games", Tournament::GAME_LIMIT)));
        }
        entrant::number_repeats(self.entries.iter_mut().map(|(name, _)| name));
        let Arguments { options, strict, dry_run, out, .. } = &self.arguments;
        let launcher = options.launcher().map_err(|error| Failure::Failed(error.to_string()))?;
        let bar = progress_bar("Loading", self.entries.len(), 0);
        let showcases = out.is_some() && !dry_run;
        let field =
            Field::admit(&self.entries, &launcher, options.game, showcases, self.arguments.jobs(), || bar.inc(1))?;
        let settings = Settings {
            game: options.game,
            runtime: options.runtime,
            move_seconds: launcher.move_seconds(),
            memory_mb: options.limits.memory_mb,
            games: self.games,
            strict: *strict,
            // Short enough to retype.
            seed: self.seed.unwrap_or_else(|| rand::random::<u32>().into()),
        };
        Ok(Tournament { settings, field, records: Vec::new() })
    }

    fn open_journal(&self, folder: &Path, tournament: &mut Tournament) -> Result<Journal, Failure> {
        if !folder.join(Journal::FILE).exists()
            && let Some(name) = report::FILES.iter().find(|name| folder.join(name).exists())
        {
            return Err(unusable(folder, format!("it has a {name} but no journal, and was left as it is")));
        }
        let journal =
            Journal::open(folder, tournament, self.seed.is_some()).map_err(|error| unusable(folder, error))?;
        if !tournament.records.is_empty() {
            writeln!(io::stderr(), "Resuming after {} of {} games", tournament.records.len(), tournament.game_count())?;
        }
        // Without a handler Ctrl-C ends us just as safely, only in silence.
        _ = ctrlc::set_handler(|| {
            _ = writeln!(io::stderr(), "\nInterrupted; the same command will resume from here");
            process::exit(130);
        });
        Ok(journal)
    }

    fn play(&self, tournament: &mut Tournament, mut journal: Option<&mut Journal>) -> io::Result<()> {
        let (mut stdout, mut stderr) = (anstream::stdout(), anstream::stderr());
        let screen: &mut dyn Write = if self.arguments.json { &mut stderr } else { &mut stdout };
        let bar = match self.watch {
            true => ProgressBar::hidden(),
            false => progress_bar("Playing", tournament.game_count(), tournament.records.len()),
        };
        let conduct =
            Conduct { jobs: self.arguments.jobs(), review: journal.is_some(), watch: self.watch.then_some(screen) };
        tournament.play(conduct, |record| {
            bar.inc(1);
            journal.as_mut().map_or(Ok(()), |journal| journal.add(record))
        })
    }
}

fn unusable(folder: &Path, why: impl std::fmt::Display) -> Failure {
    Failure::Failed(format!("cannot use {}: {why}", printable(&folder.to_string_lossy())))
}

/// A bar on standard error, if that is a terminal.
fn progress_bar(doing: &'static str, total: usize, done: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {elapsed}").expect("a valid template");
    let bar = ProgressBar::new(total as u64).with_style(style).with_message(doing).with_position(done as u64);
    bar.enable_steady_tick(Duration::from_millis(250));
    bar.with_finish(ProgressFinish::AndClear)
}
