//! What `qubic match` and `qubic tournament` share.

use std::io::{self, ErrorKind, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::entrant_flags::EntrantFlags;
use super::parallel::map_in_parallel;
use super::playing::{self, Playing};
use super::results_folder::{self, ResultsFolder};
use super::watching::WatchFlags;
use super::{Failure, all_cores, human, review};
use crate::report;
use crate::submission::{Submission, number_repeats};
use crate::syntax::nearest;
use crate::terminal::printable;
use crate::tournament::journal::Leeway;
use crate::tournament::{BUILT_IN, Entry, Settings, Tournament, game_count};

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
    pub out: Option<PathBuf>,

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

    /// Whether `--out` holds a version 1 journal, whose entrants must be found and named as they were then.
    pub fn resumes_version_1(&self) -> bool {
        self.out.as_deref().is_some_and(results_folder::began_as_version_1)
    }

    fn jobs(&self) -> NonZeroUsize {
        self.jobs.unwrap_or_else(all_cores)
    }
}

pub struct Contest {
    pub entries: Vec<(String, Entry)>,
    /// For each pair.
    pub games: usize,
    /// How many go on to a playoff, or 0.
    pub playoff: usize,
    /// Entrants as the user named them.
    pub disqualified: Vec<String>,
    /// Whether to end with the story of each lost game.
    pub review: bool,
    pub seed: Option<u64>,
    pub arguments: Arguments,
}

impl Contest {
    pub fn run(mut self) -> Result<ExitCode, Failure> {
        let mut tournament = self.admit()?;
        if self.arguments.dry_run {
            self.print(&tournament, report::text::field)?;
            return Ok(ExitCode::SUCCESS);
        }
        let competitors = tournament.field.competitors.len();
        if competitors < self.playoff.max(2) {
            _ = self.print(&tournament, report::text::field);
            return Err(Failure::Failed(match competitors {
                0 | 1 => "a game needs two entrants that can play".into(),
                _ => format!("--playoff {} needs that many entrants, and {competitors} can play", self.playoff),
            }));
        }
        let folder = self.arguments.out.as_deref().map(|path| self.open_folder(path, &mut tournament)).transpose()?;
        self.play(&mut tournament, folder.as_ref())?;
        // The files come first, as whoever reads our output may stop early.
        let written = folder.map(|folder| folder.write_reports(&tournament, self.arguments.anonymous)).transpose();
        let printed = self.print(&tournament, report::text::results);
        let report = written?;
        if let Some(report) = &report {
            remark(&format!("\nReplays are in {report}"));
        }
        if !tournament.is_finished() {
            remark(if report.is_some() {
                "Interrupted; the same command will resume from here"
            } else {
                "Interrupted"
            });
            return Ok(ExitCode::from(playing::INTERRUPTED));
        }
        printed?;
        if self.review {
            let out: &mut dyn Write = if self.arguments.json { &mut io::stderr() } else { &mut io::stdout() };
            review::losses(out, &tournament.shown(self.arguments.anonymous), self.arguments.jobs())?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn print(
        &self,
        tournament: &Tournament,
        as_text: fn(&mut Vec<u8>, &Tournament) -> io::Result<()>,
    ) -> io::Result<()> {
        let render = if self.arguments.json { report::json::results } else { as_text };
        let mut text = Vec::new();
        render(&mut text, &tournament.shown(self.arguments.anonymous))?;
        anstream::stdout().write_all(&text)
    }

    fn admit(&mut self) -> Result<Tournament, Failure> {
        if game_count(self.entries.len(), self.games) > Tournament::GAME_LIMIT {
            return Err(Failure::Usage(format!("that is more than the limit of {} games", Tournament::GAME_LIMIT)));
        }
        number_repeats(self.entries.iter_mut().map(|(name, _)| name));
        let disqualified =
            self.disqualified.iter().map(|who| self.entrant_called(who)).collect::<Result<Vec<_>, _>>()?;
        let Arguments { options, strict, dry_run, out, title, .. } = &self.arguments;
        let launcher = options.launcher().map_err(|error| Failure::Failed(error.to_string()))?;
        let bar = playing::progress_bar("Loading", self.entries.len());
        let (game, with_showcases) = (options.board.game, out.is_some() && !dry_run);
        let admit = |(name, entry): &(String, Entry)| match disqualified.contains(&name.as_str()) {
            true => Ok(Err(entry.disqualify(name))),
            false => entry.admit(name, &launcher, game, with_showcases),
        };
        let admissions = map_in_parallel(&self.entries, self.arguments.jobs(), admit, |_| {
            bar.inc(1);
            Ok(())
        })?;
        // A drawn seed is short enough to retype.
        let seed = self.seed.unwrap_or_else(|| rand::random::<u32>().into());
        let settings = Settings { strict: *strict, ..Settings::new(game, &launcher, self.games, seed) };
        let mut tournament = Tournament::new(settings, admissions.into_iter().collect()).with_playoff(self.playoff);
        tournament.title = title.clone().unwrap_or(tournament.title);
        Ok(tournament)
    }

    /// The name of the one entrant with this name, id or file. A slip of the pen must not let anyone play on.
    fn entrant_called(&self, who: &str) -> Result<&str, Failure> {
        let names = || self.entries.iter().map(|(name, _)| name.as_str());
        let has_id_or_file = |entry: &Entry| match entry {
            Entry::Program(Submission { path, student, .. }) => {
                path == Path::new(who) || student.as_ref().is_some_and(|student| student.id == who)
            }
            _ => false,
        };
        let by_id_or_file =
            || self.entries.iter().find(|(_, entry)| has_id_or_file(entry)).map(|(name, _)| name.as_str());
        if let Some(name) = names().find(|&name| name == who).or_else(by_id_or_file) {
            return Ok(name);
        }
        let holding = names().find(|known| known.to_lowercase().contains(&who.to_lowercase()));
        let advice = nearest(who, names()).or(holding).map(|known| format!("did you mean `{known}`?"));
        let advice = advice.as_deref().unwrap_or("--dry-run lists them");
        Err(Failure::Usage(printable(&format!("--exclude: no entrant is called `{who}`; {advice}"))))
    }

    fn open_folder(&self, path: &Path, tournament: &mut Tournament) -> Result<ResultsFolder, Failure> {
        let leeway = Leeway { takes_seed: self.seed.is_none(), update: self.arguments.update };
        let (folder, changes) = ResultsFolder::open(path, tournament, leeway)?;
        let (kept, all) = (tournament.played_count(), tournament.game_count());
        if !changes.is_empty() {
            remark(&format!("Updating: keeping {kept} of {all} games"));
            let named = changes.iter().filter(|_| !self.arguments.anonymous);
            named.for_each(|change| remark(&format!("  {}", printable(change))));
        } else if kept > 0 {
            remark(&format!("Resuming after {kept} of {all} games"));
        }
        Ok(folder)
    }

    fn play(&self, tournament: &mut Tournament, folder: Option<&ResultsFolder>) -> Result<(), Failure> {
        let Arguments { watching, json, anonymous, .. } = &self.arguments;
        let has_human = self.entries.iter().any(|(_, entry)| matches!(entry, Entry::Human(_)));
        let screen = watching.screen(has_human, *json);
        let playing = Playing { jobs: self.arguments.jobs(), screen, folder, anonymous: *anonymous };
        playing.play(tournament).map_err(|error| match error.kind() {
            ErrorKind::BrokenPipe if folder.is_some() => {
                Failure::Failed("the output was closed before the games were over; the same command will resume".into())
            }
            _ => error.into(),
        })
    }
}

/// Tells the user something on the side. The games go on even if nobody listens.
fn remark(text: &str) {
    _ = writeln!(io::stderr(), "{text}");
}
