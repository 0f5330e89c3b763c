//! What `qubic match` and `qubic tournament` share.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::entrant_flags::EntrantFlags;
use super::parallel::map_in_parallel;
use super::results_folder::ResultsFolder;
use super::submissions::number_repeats;
use super::{Failure, all_cores, human};
use crate::report;
use crate::terminal::printable;
use crate::tournament::{BUILT_IN, Entry, Fixture, Pool, Record, Settings, Tournament, game_count};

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
    /// Whom a word of the command line stands for, unless it is a path.
    pub fn entry(&self, word: &Path) -> Result<Option<(String, Entry)>, Failure> {
        let text = word.to_string_lossy();
        let refuse = |why: &str| Err(Failure::Usage(format!("{} {why}", printable(&text))));
        let game = self.options.board.game;
        let entry = match text.strip_prefix(BUILT_IN).map(|name| Entry::built_in(name, game)) {
            None if text == "human" => Entry::Human(human::seat),
            None if !word.exists() && Entry::built_ins(game).any(|name| name == text) => {
                return refuse(&format!("is no file; did you mean {BUILT_IN}{text}?"));
            }
            None => return Ok(None),
            Some(Ok(entry)) => entry,
            Some(Err(why)) => return refuse(&why.to_string()),
        };
        Ok(Some((text.into(), entry)))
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
        let folder = folder.map(|path| self.open_folder(path, &mut tournament)).transpose()?;
        if plays {
            tournament.add(self.play(&tournament, folder.as_ref())?);
        }
        // The files come first, as whoever reads our output may stop early.
        let written = folder.map(|folder| folder.write_reports(&tournament).map(|()| folder.shown("report.html")));
        let mut out = anstream::stdout().lock();
        match (self.arguments.json, plays) {
            (true, _) => report::json::results(&mut out, &tournament)?,
            (false, true) => report::text::results(&mut out, &tournament)?,
            (false, false) => report::text::field(&mut out, &tournament)?,
        }
        if let Some(report) = written.transpose()? {
            writeln!(io::stderr(), "\nReplays are in {report}")?;
        }
        if enough || self.arguments.dry_run {
            Ok(ExitCode::SUCCESS)
        } else {
            Err(Failure::Failed("a game needs two entrants that can play".into()))
        }
    }

    fn admit(&mut self) -> Result<Tournament, Failure> {
        if game_count(self.entries.len(), self.games) > Tournament::GAME_LIMIT {
            return Err(Failure::Usage(format!("that is more than the limit of {} games", Tournament::GAME_LIMIT)));
        }
        number_repeats(self.entries.iter_mut().map(|(name, _)| name));
        let Arguments { options, strict, dry_run, out, .. } = &self.arguments;
        let launcher = options.launcher().map_err(|error| Failure::Failed(error.to_string()))?;
        let bar = progress_bar("Loading", self.entries.len(), 0);
        let (game, with_showcases) = (options.board.game, out.is_some() && !dry_run);
        let admit = |(name, entry): &(String, Entry)| entry.admit(name, &launcher, game, with_showcases);
        let admissions = map_in_parallel(&self.entries, self.arguments.jobs(), admit, |_| {
            bar.inc(1);
            Ok(())
        })?;
        // A drawn seed is short enough to retype.
        let seed = self.seed.unwrap_or_else(|| rand::random::<u32>().into());
        let settings = Settings { strict: *strict, ..Settings::new(game, &launcher, self.games, seed) };
        Ok(Tournament::new(settings, admissions.into_iter().collect()))
    }

    fn open_folder(&self, path: &Path, tournament: &mut Tournament) -> Result<ResultsFolder, Failure> {
        let folder = ResultsFolder::open(path, tournament, self.seed.is_some())?;
        if !tournament.records.is_empty() {
            writeln!(io::stderr(), "Resuming after {} of {} games", tournament.records.len(), tournament.game_count())?;
        }
        // Without a handler Ctrl-C ends us just as safely, only in silence.
        _ = ctrlc::set_handler(|| {
            _ = writeln!(io::stderr(), "\nInterrupted; the same command will resume from here");
            process::exit(130);
        });
        Ok(folder)
    }

    /// Plays the games that are still missing, and puts each in the folder as it ends.
    fn play(&self, tournament: &Tournament, folder: Option<&ResultsFolder>) -> io::Result<Vec<Record>> {
        let (fixtures, jobs) = (tournament.remaining(), self.arguments.jobs());
        let pool = Pool::new(jobs.get());
        let play = |fixture: &Fixture, screen: Option<&mut dyn Write>| {
            let record = tournament.play(fixture, &pool, screen)?;
            Ok(if folder.is_some() { tournament.reviewed(record) } else { record })
        };
        let keep = |record: &Record| folder.map_or(Ok(()), |folder| folder.add(record));
        if self.watch {
            let (mut stdout, mut stderr) = (anstream::stdout(), anstream::stderr());
            let screen: &mut dyn Write = if self.arguments.json { &mut stderr } else { &mut stdout };
            let watched = |fixture| play(fixture, Some(&mut *screen)).and_then(|record| keep(&record).map(|()| record));
            return fixtures.iter().map(watched).collect();
        }
        let bar = progress_bar("Playing", tournament.game_count(), tournament.records.len());
        map_in_parallel(&fixtures, jobs, |fixture| play(fixture, None), |record| keep(record).map(|()| bar.inc(1)))
    }
}

/// A bar on standard error, if that is a terminal.
fn progress_bar(doing: &'static str, total: usize, done: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {elapsed}").expect("a valid template");
    let bar = ProgressBar::new(total as u64).with_style(style).with_message(doing).with_position(done as u64);
    bar.enable_steady_tick(Duration::from_millis(250));
    bar.with_finish(ProgressFinish::AndClear)
}
