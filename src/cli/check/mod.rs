//! `qubic check`

mod grades;
mod output;
mod verdicts;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{self, ExitCode};
use std::time::Instant;

use grades::Export;
use output::{Format, Output};
use verdicts::Verdicts;

use super::entrant_flags::EntrantFlags;
use super::failure::{Failure, INTERRUPTED, usage};
use super::out_folder::OutFolder;
use super::parallel::{JobsFlag, map_in_parallel};
use super::submissions::{self, ClassFlags};
use crate::check::{CHECK_SECONDS, Config, Graded, Markers, Severity, Verdict};
use crate::entrant::{Function, Runtime};
use crate::report::check::{gradescope, summary};
use crate::submission::{Choices, Class, Grouping, Student, UnreadSubmission};
use crate::terminal::printable;
use crate::workflow::{self, Grader, Roster, Saved};

/// Compare programs with the assignment, and show each fault with calls that reproduce it
#[derive(clap::Args)]
pub struct Arguments {
    /// Files, folders to search for .scm, .rkt and .ss, or a course site's download, zipped or not
    #[arg(value_name = "PATH", required_unless_present_any = ["print_config", "out"])]
    paths: Vec<PathBuf>,

    /// Check only this function; give it again for more
    #[arg(long, value_name = "FUNCTION", value_delimiter = ',')]
    only: Vec<Function>,

    /// How to print the results
    #[arg(long, value_enum, default_value = "text")]
    format: Format,

    #[command(flatten)]
    class: ClassFlags,

    /// Print the default for --config
    #[arg(long, conflicts_with_all = ["paths", "config", "game"])]
    print_config: bool,

    /// Only show whose program is which, and why each other file is skipped
    #[arg(long, requires = "paths")]
    dry_run: bool,

    /// Keep the class's grades and feedback in DIR, and check only what has changed; without a PATH, only take up edits
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Take a row out of --out, by its name, id or file
    #[arg(long, value_name = "NAME", requires = "out")]
    remove: Vec<String>,

    /// Write a copy of the course site's gradebook, a CSV file, with the grades in it
    #[arg(long, value_name = "FILE", requires = "column")]
    gradebook: Option<PathBuf>,

    /// The gradebook's column for the grades
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    column: Option<String>,

    /// The markers that WillWinP takes, the first player's first [default: worked out for each file]
    #[arg(long, value_name = "X,O", allow_hyphen_values = true)]
    markers: Option<Markers>,

    #[command(flatten)]
    options: EntrantFlags,

    /// CPU time for all the calls that check one function
    #[arg(long, value_name = "SECONDS", default_value_t = CHECK_SECONDS, value_parser = clap::value_parser!(u32).range(1..))]
    check_seconds: u32,

    #[command(flatten)]
    jobs: JobsFlag,
}

/// A run for which all that the user gave has proved usable.
struct Grading {
    class: Class,
    grader: Grader,
    folder: Option<(OutFolder, Verdicts)>,
    export: Option<Export>,
}

pub fn run(arguments: Arguments, seed: Option<u64>) -> Result<ExitCode, Failure> {
    let start = Instant::now();
    if arguments.print_config {
        io::stdout().write_all(Config::DEFAULT_TEXT.as_bytes())?;
        return Ok(ExitCode::SUCCESS);
    }
    if arguments.dry_run {
        return arguments.dry_run().map(|()| ExitCode::SUCCESS);
    }
    if let (Some(out), []) = (&arguments.out, &arguments.paths[..]) {
        return arguments.refresh(OutFolder::at(out), start).map(|()| ExitCode::SUCCESS);
    }
    let mut grading = arguments.prepare(seed).inspect_err(|failure| {
        if arguments.format == Format::Gradescope {
            _ = writeln!(io::stdout(), "{:#}", gradescope::of_our_failure(&failure.to_string(), start.elapsed()));
        }
    })?;
    let output = Output::new(arguments.format, grading.class.submissions.len(), grading.folder.is_some(), start);
    let class = grading.check_all(&output, &arguments.jobs)?;
    let passed = class.iter().all(|graded| graded.score().is_some() && graded.verdict.count(Severity::Error) == 0);
    // The files come first, as whoever reads our output may stop early.
    let saved = match (&mut grading.folder, &grading.export) {
        (Some((out, _)), export) => {
            grades::save(out, Some((&grading.grader, class)), &arguments.remove, export.as_ref())?
        }
        (None, Some(export)) => export.fill_beside(class)?,
        (None, None) => Saved { class, notices: Vec::new(), gradebook: Vec::new() },
    };
    finish(output, saved)?;
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn finish(output: Output, saved: Saved) -> io::Result<()> {
    let printed = output.finish(&saved.class);
    for lines in [saved.notices, saved.gradebook].iter().filter(|lines| !lines.is_empty()) {
        let lines: Vec<String> = lines.iter().map(|line| printable(line)).collect();
        writeln!(io::stderr(), "\n{}", lines.join("\n"))?;
    }
    printed
}

fn students(class: &Class) -> Vec<&Student> {
    class.submissions.iter().filter_map(|unread| unread.student.as_ref()).collect()
}

impl Arguments {
    fn class(&self, config: &Config) -> Result<Class, Failure> {
        let trees = submissions::trees(&self.paths, self.out.as_deref())?;
        let class = match self.format {
            Format::Gradescope => Class::of(trees, Grouping::AsOne, &Choices::default(), &config.spelling),
            _ => Class::of(trees, self.class.grouping(), &config.students, &config.spelling),
        };
        let class = class.map_err(usage)?;
        submissions::warn(class.warnings.clone())?;
        Ok(class)
    }

    fn dry_run(&self) -> Result<(), Failure> {
        let class = self.class(&self.options.course.config()?)?;
        self.export(&students(&class))?;
        let roster = Roster::read(&class);
        Ok(write!(io::stdout(), "{}\n{}", summary::programs(&roster.programs), submissions::remarks(&roster))?)
    }

    fn prepare(&self, seed: Option<u64>) -> Result<Grading, Failure> {
        let config = self.options.course.config()?.only(&self.only);
        let class = self.class(&config)?;
        submissions::warn(Roster::overlooked_in(&class))?;
        if class.submissions.is_empty() {
            return Err(workflow::Error::NoPrograms.into());
        }
        let mut export = self.export(&students(&class))?;
        let mut grader = Grader::new(self.options.launcher(&config).map_err(usage)?, config, seed);
        grader.checker.markers = self.markers.clone();
        grader.checker.check_seconds = self.check_seconds;
        let mut folder = None;
        if let Some(path) = &self.out {
            folder = self.open_folder(OutFolder::at(path), &grader)?;
            export = export.filter(|_| folder.is_some());
        }
        Ok(Grading { class, grader, folder, export })
    }

    /// `None` if its grades are too good to replace. Whatever is wrong with it is told before the work begins.
    fn open_folder(&self, mut out: OutFolder, grader: &Grader) -> Result<Option<(OutFolder, Verdicts)>, Failure> {
        out.lock()?;
        let mut folder = out.open()?;
        if !self.only.is_empty() && folder.grades_more_than(&grader.checker.config) {
            let path = out.path.display();
            submissions::warn(vec![format!(
                "--only gives part of a grade, so {path} and its gradebook stay as they are"
            )])?;
            return Ok(None);
        }
        folder.adopt_settings(grader).map_err(|why| out.unusable(why))?;
        let verdicts = Verdicts::open(&out.path, grader).map_err(|why| out.unusable(why))?;
        Ok(Some((out, verdicts)))
    }

    /// Carries the sheet's edits to the other files, and checks nothing.
    fn refresh(&self, mut out: OutFolder, start: Instant) -> Result<(), Failure> {
        let class = out.open()?.class();
        if class.is_empty() {
            return Err(usage(format!("{} has no grades yet; give the PATH of the class's work", out.path.display())));
        }
        if self.options.runtime != Runtime::Steel || !self.options.course.typed().is_empty() {
            submissions::warn(vec!["without a PATH nothing is checked again, whatever the settings".into()])?;
        }
        let export = self.export(&class.iter().filter_map(|graded| graded.student.as_ref()).collect::<Vec<_>>())?;
        out.lock()?;
        let saved = grades::save(&mut out, None, &self.remove, export.as_ref())?;
        Ok(finish(Output::new(self.format, 0, true, start), saved)?)
    }

    fn export(&self, students: &[&Student]) -> Result<Option<Export>, Failure> {
        let (Some(path), Some(column)) = (&self.gradebook, &self.column) else { return Ok(None) };
        Export::read(path, column, students).map(Some)
    }
}

impl Grading {
    /// Each result is kept and shown as it ends.
    fn check_all(&self, output: &Output, jobs: &JobsFlag) -> io::Result<Vec<Graded>> {
        if self.folder.is_some() {
            // Without a handler Ctrl-C ends us just as safely, only in silence.
            _ = ctrlc::set_handler(|| {
                _ = writeln!(io::stderr(), "\nInterrupted; the same command will go on from here");
                process::exit(INTERRUPTED.into());
            });
        }
        let grade = |&(index, unread): &(usize, &UnreadSubmission)| {
            let (graded, was_kept) = self.grade(unread, output)?;
            match output.show(index, &graded, was_kept) {
                Err(error) if self.folder.is_none() && self.export.is_none() => Err(error),
                _ => Ok(graded),
            }
        };
        map_in_parallel(&self.class.submissions.iter().enumerate().collect::<Vec<_>>(), jobs.count(), grade)
    }

    /// The result, and whether it was kept from an earlier run.
    fn grade(&self, unread: &UnreadSubmission, output: &Output) -> io::Result<(Graded, bool)> {
        let (submission, _) = unread.read();
        let verdicts = self.folder.as_ref().map(|(_, verdicts)| verdicts);
        if let Some(verdict) = verdicts.and_then(|verdicts| verdicts.kept(&submission)) {
            return Ok((Graded::new(&unread.name, &submission, verdict), true));
        }
        output.now_checking(&unread.name, None);
        let progress = |so_far: Verdict| output.now_checking(&unread.name, self.grader.checker.next_function(&so_far));
        let graded = self.grader.grade(&unread.name, &submission, progress);
        if let Some(verdicts) = verdicts.filter(|_| graded.score().is_some()) {
            verdicts.keep(&submission, &graded.verdict)?;
        }
        Ok((graded, false))
    }
}
