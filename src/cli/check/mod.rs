//! `qubic check`

mod grades;
mod grading;
mod one_program;
mod output;
mod verdicts;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{self, ExitCode};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use grades::Export;
use grading::Grading;
use output::{Format, Output};
use verdicts::Verdicts;

use super::entrant_flags::{EntrantFlags, LimitFlags};
use super::failure::{Failure, INTERRUPTED, usage};
use super::out_folder::OutFolder;
use super::parallel::JobsFlag;
use super::submissions::{self, ClassFlags};
use super::top_level::SchemeFlags;
use crate::check::{CHECK_SECONDS, Config, Graded, Markers, Severity};
use crate::entrant::{Function, Runtime};
use crate::host::Interrupter;
use crate::report::check::{gradescope, summary};
use crate::submission::{Choices, Class, Grouping, Student};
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

    /// Do not look for the places that cause the findings, as with `suspects = false` in the config
    #[arg(long)]
    no_suspects: bool,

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
    let is_for_author = arguments.format == Format::Text && grading.folder.is_none() && grading.export.is_none();
    if let ([only], true) = (&grading.class.submissions[..], is_for_author) {
        let interrupter = Interrupter::default();
        interrupt_on_ctrl_c(Arc::new(OnceLock::from(interrupter.clone())), "Interrupted");
        let graded = one_program::check(grading.grader, only.name.clone(), only.read().0, &interrupter)?;
        return Ok(graded.map_or(INTERRUPTED.into(), |graded| status(&[graded])));
    }
    let output = Output::new(arguments.format, grading.class.submissions.len(), grading.folder.is_some(), start);
    let searching = Arc::<OnceLock<Interrupter>>::default();
    if grading.folder.is_some() {
        interrupt_on_ctrl_c(searching.clone(), "Interrupted; the same command will go on from here");
    }
    let class = grading.check_all(&output, arguments.format, &arguments.jobs)?;
    let status = status(&class);
    // The files come first, as whoever reads our output may stop early.
    let mut saved = match (&mut grading.folder, &grading.export) {
        (Some((out, _)), export) => {
            grades::save(out, Some((&grading.grader, class.clone())), &arguments.remove, export.as_ref())?
        }
        (None, Some(export)) => export.fill_beside(class.clone())?,
        (None, None) => Saved { class: class.clone(), notices: Vec::new(), gradebook: Vec::new() },
    };
    let interrupter = searching.get_or_init(Interrupter::default);
    grading.search_all(class, &mut saved, &output, &arguments.jobs, interrupter)?;
    finish(output, saved)?;
    Ok(if interrupter.is_set() { INTERRUPTED.into() } else { status })
}

/// What `(check-program)` asks for.
pub fn at_prompt(path: PathBuf, flags: &SchemeFlags, interrupter: &Interrupter) -> Result<(), Failure> {
    let SchemeFlags { config, compilation, .. } = flags;
    let trees = submissions::trees(&[path], None)?;
    let class = Class::of(trees, Grouping::AsOne, &Choices::default(), &config.spelling).map_err(usage)?;
    let only = class.submissions.first().ok_or(workflow::Error::NoPrograms)?;
    let launcher = LimitFlags::usual(*compilation).launcher(Runtime::Steel, config).map_err(usage)?;
    one_program::check(Grader::new(launcher, config.clone(), None), only.name.clone(), only.read().0, interrupter)?;
    Ok(())
}

/// Ctrl-C uses the interrupter once there is one. Before that, or for a second time, it ends us, which is safe too.
fn interrupt_on_ctrl_c(interrupter: Arc<OnceLock<Interrupter>>, last_words: &'static str) {
    _ = ctrlc::set_handler(move || match interrupter.get().filter(|interrupter| !interrupter.is_set()) {
        Some(interrupter) => interrupter.interrupt(),
        None => {
            _ = writeln!(io::stderr(), "\n{last_words}");
            process::exit(INTERRUPTED.into());
        }
    });
}

fn status(class: &[Graded]) -> ExitCode {
    let passed = class.iter().all(|graded| graded.score().is_some() && graded.verdict.count(Severity::Error) == 0);
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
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
        let mut config = self.options.course.config()?.only(&self.only);
        // A sheet on standard output has no place for them.
        config.suspects &= !self.no_suspects && (self.format != Format::Csv || self.out.is_some());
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
        if folder.has_own_assignment() && self.options.course.typed().is_empty() {
            let advice = "give that again, or --game qubic for the original assignment";
            return Err(usage(format!("{} was graded with --config or --game; {advice}", out.path.display())));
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
