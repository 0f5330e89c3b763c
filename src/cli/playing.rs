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

use super::failure::INTERRUPTED;
use super::journal_file::JournalFile;
use super::parallel::map_in_parallel;
use super::watching::{PacedScreen, Stopped};
use crate::report;
use crate::tournament::{Pool, Record, Screen};
use crate::workflow::{Event, Leader, Pairing};

const REFRESH: Duration = Duration::from_millis(250);

enum Message {
    Played(Box<Record>),
    /// All the games that were started together have ended, or one could not be played.
    Over(io::Result<()>),
    CtrlC,
}

pub struct Playing<'a> {
    pub jobs: NonZeroUsize,
    pub screen: Option<PacedScreen>,
    pub journal: Option<&'a JournalFile>,
}

impl Playing<'_> {
    /// Plays the games that are missing, and puts each in the journal as it ends. Ctrl-C leaves the rest unplayed.
    pub fn play(&self, event: &mut Event) -> io::Result<()> {
        let (sender, messages) = mpsc::channel();
        report_ctrl_c(sender.clone());
        let bar = if self.screen.is_some() {
            ProgressBar::hidden()
        } else {
            progress_bar("Playing", event.tournament.game_count())
        };
        let pool = Arc::new(Pool::new(self.jobs.get()));
        // The round robin comes first, then each round of the playoff.
        while !event.tournament.is_finished() {
            self.start(event, pool.clone(), sender.clone())?;
            match self.collect(event, &messages, &bar) {
                Err(error) if error.get_ref().is_some_and(|cause| cause.is::<Stopped>()) => break,
                result => result?,
            }
        }
        Ok(())
    }

    /// Nobody waits for the threads, so Ctrl-C takes effect even in the middle of a long move.
    fn start(&self, event: &Event, pool: Arc<Pool>, messages: Sender<Message>) -> io::Result<()> {
        let screen = self.screen;
        let jobs = if screen.is_some() { NonZeroUsize::MIN } else { self.jobs };
        let pairings = event.pairings().map_err(io::Error::other)?;
        let event = event.without_records();
        let play_all = move || {
            let play = |pairing: &Pairing| {
                let mut screen = screen;
                let game = event.play(pairing, &pool, screen.as_mut().map(|screen| screen as &mut dyn Screen))?;
                messages.send(Message::Played(Box::new(game))).map_err(|_| io::Error::other(Stopped))
            };
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| map_in_parallel(&pairings, jobs, play).map(drop)));
            drop(pool);
            _ = messages.send(Message::Over(outcome.unwrap_or_else(|_| Err(io::Error::other("the referee crashed")))));
        };
        thread::Builder::new().spawn(play_all).map(drop)
    }

    /// Adds games to the event until the games that were started are over.
    fn collect(&self, event: &mut Event, messages: &Receiver<Message>, bar: &ProgressBar) -> io::Result<()> {
        let (mut fresh, mut last_refresh) = (Vec::new(), Instant::now());
        self.show(event, bar)?;
        let outcome = loop {
            match messages.recv_timeout(REFRESH) {
                Ok(Message::Played(game)) => {
                    if let Some(journal) = self.journal {
                        journal.add(&game)?;
                    }
                    fresh.push(*game);
                }
                Ok(Message::Over(outcome)) => break outcome,
                Ok(Message::CtrlC) => break Err(io::Error::other(Stopped)),
                Err(_) => {}
            }
            if !bar.is_hidden() && !fresh.is_empty() && last_refresh.elapsed() >= REFRESH {
                event.tournament.add(mem::take(&mut fresh));
                self.show(event, bar)?;
                last_refresh = Instant::now();
            }
        };
        event.tournament.add(fresh);
        outcome
    }

    /// Puts as much of the standings over the bar as the terminal has room for.
    fn show(&self, event: &Event, bar: &ProgressBar) -> io::Result<()> {
        if bar.is_hidden() {
            return Ok(());
        }
        let (rows, columns) = Term::stderr().size();
        let leaderboard = event.leaderboard();
        let row = |Leader { rank, points, results, name, .. }| {
            vec![rank.to_string(), points.to_string(), results.iter().sum::<usize>().to_string(), name]
        };
        let leaders = leaderboard.rows.into_iter().take(usize::from(rows).saturating_sub(6));
        let table = report::text::leaders(&leaderboard.title, leaders.map(row));
        let cut = |line| format!("{}\n", console::truncate_str(line, columns.into(), "…"));
        // A terminal's echo of Ctrl-C makes the first line stay behind, so that one is empty.
        bar.set_prefix(format!("\n{table}").lines().map(cut).collect::<String>());
        bar.set_position(event.tournament.played_count() as u64);
        Ok(())
    }
}

/// A second Ctrl-C ends us at once. The journal is safe at any moment.
fn report_ctrl_c(messages: Sender<Message>) {
    let mut messages = Some(messages);
    // Without a handler Ctrl-C ends us just as safely, only without results.
    _ = ctrlc::set_handler(move || {
        if messages.take().is_none_or(|messages| messages.send(Message::CtrlC).is_err()) {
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
