//! What `check` prints while it works, and at the end.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::check::Graded;
use crate::entrant::Function;
use crate::report::check::{gradescope, json, sheet, summary, text};
use crate::terminal::{filled, printable};
use crate::workflow::{self, Overview};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Each finding with calls that show it, and a summary table for several programs
    Text,
    /// The same findings for a program to read
    Json,
    /// A grade sheet with a row for each program
    Csv,
    /// The results.json of one submission
    Gradescope,
}

pub struct Output {
    format: Format,
    count: usize,
    /// Whether the findings go to feedback files, and the table is of all the grades there.
    has_folder: bool,
    start: Instant,
    /// On standard error, if that is a terminal.
    progress: ProgressBar,
    queue: Mutex<Queue>,
}

/// Results that wait for an earlier one, so that a file or a pipe gets the same text for any `--jobs`.
#[derive(Default)]
struct Queue {
    next: usize,
    waiting: BTreeMap<usize, String>,
}

impl Output {
    pub fn new(format: Format, count: usize, has_folder: bool, start: Instant) -> Output {
        let template = if count > 1 { "{pos}/{len} done, {elapsed}; {wide_msg}" } else { "{elapsed}; {wide_msg}" };
        let style = ProgressStyle::with_template(template).expect("a valid template");
        let progress = ProgressBar::new(count as u64).with_style(style).with_finish(ProgressFinish::AndClear);
        progress.enable_steady_tick(Duration::from_millis(250));
        Output { format, count, has_folder, start, progress, queue: Mutex::default() }
    }

    pub fn now_checking(&self, name: &str, function: Option<Function>) {
        let function = function.map(|function| format!(": {function}")).unwrap_or_default();
        self.progress.set_message(format!("checking {}{function}", printable(name)));
    }

    /// Counts a program as done, and says so in a line unless its findings are about to be read.
    pub fn count(&self, graded: &Graded, was_kept: bool) {
        self.progress.inc(1);
        if self.count > 1 && !self.is_read_live() {
            let line = format!("{}{}", summary::brief(graded), if was_kept { " (unchanged)" } else { "" });
            self.remark(&line);
        }
    }

    pub fn remark(&self, text: &str) {
        self.progress.suspend(|| _ = writeln!(io::stderr(), "{text}"));
    }

    /// Starts to count again, for the search for suspects.
    pub fn restart(&self) {
        self.progress.set_position(0);
    }

    pub fn now_searching(&self, name: &str) {
        self.progress.inc(1);
        self.progress.set_message(format!("looking for the causes in {}", printable(name)));
    }

    fn is_read_live(&self) -> bool {
        self.format == Format::Text && io::stdout().is_terminal()
    }

    /// Prints the result with this index in full, as soon as its turn comes.
    pub fn show(&self, index: usize, graded: &Graded) -> io::Result<()> {
        let text = self.in_full(index, graded);
        let Queue { next, waiting } = &mut *self.queue.lock().unwrap_or_else(PoisonError::into_inner);
        waiting.insert(if self.is_read_live() { *next } else { index }, text);
        self.progress.suspend(|| {
            let mut out = anstream::stdout().lock();
            while let Some(text) = waiting.remove(next) {
                *next += 1;
                write!(out, "{text}")?;
            }
            out.flush()
        })
    }

    fn in_full(&self, index: usize, graded: &Graded) -> String {
        match self.format {
            Format::Text if self.count > 1 && self.has_folder => String::new(),
            Format::Text if self.count > 1 || self.has_folder => text::feedback(graded) + "\n",
            Format::Text => text::feedback(graded),
            Format::Json => {
                format!("{}\n{}", if index == 0 { '[' } else { ',' }, json::entry(graded)).replace('\n', "\n  ")
            }
            Format::Csv => String::new(),
            Format::Gradescope => format!("{:#}\n", gradescope::results(&graded.verdict, self.start.elapsed())),
        }
    }

    pub fn finish(self, all: &[Graded]) -> io::Result<()> {
        self.progress.finish_and_clear();
        let (mut out, notes) = (io::stdout().lock(), workflow::class_remarks(all));
        match self.format {
            Format::Text if self.has_folder => return write!(out, "{}\n{}", summary::grades(all), overview(all)),
            Format::Text if self.count > 1 => writeln!(out, "{}", summary::grades(all))?,
            Format::Json if self.count == 0 => writeln!(out, "[]")?,
            Format::Json => writeln!(out, "\n]")?,
            Format::Csv => write!(out, "{}", sheet::plain(all))?,
            Format::Text | Format::Gradescope => {}
        }
        let remarks: &mut dyn Write = if self.format == Format::Text { &mut out } else { &mut io::stderr() };
        if notes.is_empty() { Ok(()) } else { writeln!(remarks, "\n{}", notes.join("\n")) }
    }
}

fn overview(class: &[Graded]) -> String {
    let Overview { faults, concerns } = Overview::of(class);
    let mut text = String::new();
    for (heading, items) in [("Commonest faults", faults), ("Worth a look", concerns)] {
        if !items.is_empty() {
            text += &format!("\n{heading}\n");
        }
        for item in items {
            text += &format!("{}\n", filled(item.split(' '), 116).join("\n    "));
        }
    }
    text
}
