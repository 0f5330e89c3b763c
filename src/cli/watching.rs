//! Games on the terminal, at a pace that a class can follow.

use std::io::{self, BufRead, IsTerminal, Write};
use std::thread;
use std::time::Duration;

use console::{Key, Term};

use crate::tournament::Screen;

const TERMINAL_PACE: Duration = Duration::from_millis(500);

/// The error of a game that the user has broken off with Ctrl-C.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Stopped;

#[derive(clap::Args)]
#[group(skip)]
pub struct WatchFlags {
    /// Show each move through the programs' own ShowGame
    #[arg(long)]
    watch: bool,

    /// Watch, with this pause after each move [default: 0.5 on a terminal]
    #[arg(long, value_name = "SECONDS", value_parser = pace)]
    pace: Option<Duration>,

    /// Watch, and wait for a key after each move, or for a line from a pipe; C plays on to the end of the game
    #[arg(long)]
    step: bool,
}

impl WatchFlags {
    /// `None` unless the games are to be shown. A person who plays must see them, and sets the pace by playing.
    pub fn screen(&self, has_human: bool, on_stderr: bool) -> Option<PacedScreen> {
        let is_terminal = if on_stderr { io::stderr().is_terminal() } else { io::stdout().is_terminal() };
        let pace = self.pace.unwrap_or(if is_terminal && !has_human { TERMINAL_PACE } else { Duration::ZERO });
        let is_watched = self.watch || self.pace.is_some() || self.step || has_human;
        is_watched.then_some(PacedScreen { pace, stepping: self.step, on_stderr })
    }
}

fn pace(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=600.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number from 0 to 600")
}

/// Each game is shown on a copy of its own, so stepping starts again with the next game.
#[derive(Clone, Copy)]
pub struct PacedScreen {
    pace: Duration,
    stepping: bool,
    on_stderr: bool,
}

impl Write for PacedScreen {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.on_stderr { anstream::stderr().write_all(bytes) } else { anstream::stdout().write_all(bytes) }?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

impl Screen for PacedScreen {
    fn pause(&mut self) -> io::Result<()> {
        if self.stepping {
            self.stepping = wait_for_step()?;
        } else {
            thread::sleep(self.pace);
        }
        Ok(())
    }
}

/// Whether to wait after the next move too. Without a terminal, each line of input is a step.
fn wait_for_step() -> io::Result<bool> {
    let terminal = Term::stderr();
    if !terminal.is_term() || !io::stdin().is_terminal() {
        return Ok(io::stdin().lock().lines().next().transpose()?.is_some_and(|line| !line.eq_ignore_ascii_case("c")));
    }
    terminal.write_str("Space: next move   C: play on   Ctrl-C: stop")?;
    let key = terminal.read_key_raw()?;
    terminal.clear_line()?;
    match key {
        Key::CtrlC => Err(io::Error::other(Stopped)),
        key => Ok(!matches!(key, Key::Char('c' | 'C'))),
    }
}
