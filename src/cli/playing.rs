//! Plays a tournament's games on other threads. This one keeps the results, shows the standings and waits for Ctrl-C.

use std::io;
use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{mem, process, thread};

use console::Term;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::parallel::map_in_parallel;
use super::results_folder::ResultsFolder;
use super::watching::PacedScreen;
use crate::report;
use crate::tournament::{Fixture, Pool, Record, Screen, Tournament};

/// The exit status after Ctrl-C.
pub const INTERRUPTED: u8 = 130;
const REFRESH: Duration = Duration::from_millis(250);

/// The error of a game that the user has broken off with Ctrl-C, where that arrives as a key.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Stopped;

enum Event {
    Played(Box<Record>),
    /// All the games that were started together have ended, or one could not be played.
    Over(io::Result<()>),
    CtrlC,
}

pub struct Playing<'a> {
    pub jobs: NonZeroUsize,
    pub screen: Option<PacedScreen>,
    pub folder: Option<&'a ResultsFolder>,
    pub anonymous: bool,
}

impl Playing<'_> {
    /// Plays the games that are missing, and puts each in the folder as it ends. Ctrl-C leaves the rest unplayed.
    pub fn play(&self, tournament: &mut Tournament) -> io::Result<()> {
        let (sender, events) = mpsc::channel();
        report_ctrl_c(sender.clone());
        let bar = if self.screen.is_some() {
            ProgressBar::hidden()
        } else {
            progress_bar("Playing", tournament.game_count())
        };
        let pool = Arc::new(Pool::new(self.jobs.get()));
        // The round robin comes first, then each round of the playoff.
        while !tournament.is_finished() {
            self.start(tournament.clone(), pool.clone(), sender.clone())?;
            match self.collect(tournament, &events, &bar) {
                Err(error) if error.get_ref().is_some_and(|cause| cause.is::<Stopped>()) => break,
                result => result?,
            }
        }
        Ok(())
    }

    /// Nobody waits for the threads, so Ctrl-C takes effect even in the middle of a long move.
    fn start(&self, tournament: Tournament, pool: Arc<Pool>, events: Sender<Event>) -> io::Result<()> {
        let (screen, wants_review) = (self.screen, self.folder.is_some());
        let jobs = if screen.is_some() { NonZeroUsize::MIN } else { self.jobs };
        let play_all = move || {
            let play = |fixture: &Fixture| {
                let mut screen = screen;
                let record =
                    tournament.play(fixture, &pool, screen.as_mut().map(|screen| screen as &mut dyn Screen))?;
                let record = if wants_review { tournament.reviewed(record) } else { record };
                events.send(Event::Played(Box::new(record))).map_err(|_| io::Error::other(Stopped))
            };
            let all = panic::catch_unwind(AssertUnwindSafe(|| {
                map_in_parallel(&tournament.remaining(), jobs, play, |()| Ok(()))
            }));
            drop(pool);
            _ = events
                .send(Event::Over(all.unwrap_or_else(|_| Err(io::Error::other("the referee crashed"))).map(drop)));
        };
        thread::Builder::new().spawn(play_all).map(drop)
    }

    /// Adds records to the tournament until the games that were started are over.
    fn collect(&self, tournament: &mut Tournament, events: &Receiver<Event>, bar: &ProgressBar) -> io::Result<()> {
        let (mut fresh, mut last_refresh) = (Vec::new(), Instant::now());
        self.show(tournament, bar)?;
        let outcome = loop {
            match events.recv_timeout(REFRESH) {
                Ok(Event::Played(record)) => {
                    self.folder.map_or(Ok(()), |folder| folder.add(&record))?;
                    fresh.push(*record);
                }
                Ok(Event::Over(outcome)) => break outcome,
                Ok(Event::CtrlC) => break Err(io::Error::other(Stopped)),
                Err(_) => {}
            }
            if !bar.is_hidden() && !fresh.is_empty() && last_refresh.elapsed() >= REFRESH {
                tournament.add(mem::take(&mut fresh));
                self.show(tournament, bar)?;
                last_refresh = Instant::now();
            }
        };
        tournament.add(fresh);
        outcome
    }

    /// Puts as much of the standings over the bar as the terminal has room for.
    fn show(&self, tournament: &Tournament, bar: &ProgressBar) -> io::Result<()> {
        if bar.is_hidden() {
            return Ok(());
        }
        let (rows, columns) = Term::stderr().size();
        let mut table = Vec::new();
        report::text::leaders(&mut table, &tournament.shown(self.anonymous), usize::from(rows).saturating_sub(6))?;
        let cut = |line| format!("{}\n", console::truncate_str(line, columns.into(), "…"));
        let table = String::from_utf8_lossy(&table);
        // A terminal's echo of Ctrl-C makes the first line stay behind, so that one is empty.
        bar.set_prefix(String::from_iter([""].into_iter().chain(table.lines()).map(cut)));
        bar.set_position(tournament.played_count() as u64);
        Ok(())
    }
}

/// A second Ctrl-C ends us at once. The journal is safe at any moment.
fn report_ctrl_c(events: Sender<Event>) {
    let mut events = Some(events);
    // Without a handler Ctrl-C ends us just as safely, only without results.
    _ = ctrlc::set_handler(move || {
        if events.take().is_none_or(|events| events.send(Event::CtrlC).is_err()) {
            process::exit(INTERRUPTED.into());
        }
    });
}

/// A bar on standard error, if that is a terminal. Its prefix is whole lines that stand above it.
pub fn progress_bar(doing: &'static str, total: usize) -> ProgressBar {
    let template = format!("{{prefix}}\n{doing} {{wide_bar}} {{pos}}/{{len}}, {{elapsed}}");
    let bar =
        ProgressBar::new(total as u64).with_style(ProgressStyle::with_template(&template).expect("a valid template"));
    bar.enable_steady_tick(REFRESH);
    bar.with_finish(ProgressFinish::AndClear)
}
