//! `qubic check`

mod folder;
mod output;

use std::fs::File;
use std::io::{self, Read, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};
use std::time::Instant;
use std::{env, mem};

use folder::GradesFolder;
pub(super) use folder::replace;
use output::{Format, Output};

use super::entrant_flags::EntrantFlags;
use super::parallel::{map_in_parallel, with_retries};
use super::submissions::{self, ClassFlags};
use super::{Failure, all_cores};
use crate::check::{CHECK_SECONDS, Checker, Config, Markers, Severity, Suite, Verdict};
use crate::entrant::Function;
use crate::report::check::account::Account;
use crate::report::check::gradebook::{self, Gradebook};
use crate::report::check::{Graded, gradescope, hand_back, sheet};
use crate::submission::{Choices, Class, Grouping, Work};
use crate::terminal::printable;

/// Compare programs with the assignment, and show each fault with calls that reproduce it
#[derive(clap::Args)]
pub struct Arguments {
    /// Files, folders to search for .scm, .rkt and .ss, or a course site's download, zipped or not
    #[arg(value_name = "PATH", required_unless_present = "print_config")]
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
    #[arg(long, conflicts_with_all = ["paths", "config"])]
    print_config: bool,

    /// Only show whose program is which, and why each other file is skipped
    #[arg(long)]
    dry_run: bool,

    /// Write grades.csv and feedback files to DIR, and check only what is new or changed since the last time
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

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

    /// Programs to check at once [default: all cores]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

/// A run for which all that the user gave has proved usable.
struct Grading {
    class: Class,
    checker: Checker,
    folder: Option<GradesFolder>,
    /// With the path of its filled copy.
    gradebook: Option<(Gradebook, PathBuf)>,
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
    // Without a seed, a file still gets the same grade every time.
    let grading = arguments.prepare(seed.unwrap_or(0)).inspect_err(|failure| {
        if arguments.format == Format::Gradescope {
            _ = writeln!(io::stdout(), "{:#}", gradescope::of_our_failure(&failure.to_string(), start.elapsed()));
        }
    })?;
    let output = Output::new(arguments.format, grading.class.works.len(), start);
    let class = grading.check_all(&output, arguments.jobs.unwrap_or_else(all_cores))?;
    // The files come first, as whoever reads our output may stop early.
    let written = grading.write_files(&class);
    let printed = output.finish(&class);
    written?.iter().try_for_each(|line| writeln!(io::stderr(), "{line}"))?;
    printed?;
    let passed = class.iter().all(|graded| graded.score().is_some() && graded.verdict.count(Severity::Error) == 0);
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Arguments {
    fn class(&self, choices: &Choices) -> Result<Class, Failure> {
        let trees = submissions::trees(&self.paths, self.out.as_deref())?;
        match self.format {
            Format::Gradescope => submissions::class(trees, Grouping::AsOne, &Choices::default()),
            _ => submissions::class(trees, self.class.grouping(), choices),
        }
    }

    fn dry_run(&self) -> Result<(), Failure> {
        let class = self.class(&self.class.config()?.students)?;
        self.gradebook(&class)?;
        let (mut account, mut out) = (Account::of(&class), io::stdout().lock());
        class.works.iter().for_each(|work| drop(account.read(work)));
        account.write_programs(&mut out)?;
        Ok(account.write_remarks(&mut out)?)
    }

    fn prepare(&self, seed: u64) -> Result<Grading, Failure> {
        let mut config = self.class.config()?.only(&self.only);
        let class = self.class(&mem::take(&mut config.students))?;
        submissions::warn(Account::of(&class).overlooked())?;
        if class.works.is_empty() {
            return Err(usage("there is no .scm, .rkt or .ss file to check"));
        }
        let (gradebook, launcher) = (self.gradebook(&class)?, self.options.launcher().map_err(usage)?);
        let (markers, check_seconds) = (self.markers.clone(), self.check_seconds);
        let open = |path: &Path| {
            // Another build of qubic may find other faults, and almost surely has another length.
            let build = (env!("CARGO_PKG_VERSION"), env::current_exe()?.metadata()?.len());
            GradesFolder::open(path, format!("{:?}", (build, &config, &self.options, &markers, check_seconds, seed)))
        };
        let unusable = |path: &Path, why| Failure::Failed(printable(&format!("cannot use {}: {why}", path.display())));
        let folder = self.out.as_deref().map(|path| open(path).map_err(|why| unusable(path, why))).transpose()?;
        let suite = Suite::new(self.options.board.game, seed);
        Ok(Grading { class, checker: Checker { launcher, suite, config, markers, check_seconds }, folder, gradebook })
    }

    fn gradebook(&self, class: &Class) -> Result<Option<(Gradebook, PathBuf)>, Failure> {
        let (Some(path), Some(column)) = (&self.gradebook, &self.column) else { return Ok(None) };
        let mut bytes = Vec::new();
        let read =
            File::open(path).and_then(|file| file.take(gradebook::BYTE_LIMIT as u64 + 1).read_to_end(&mut bytes));
        let gradebook = read.map_err(|error| error.to_string()).and_then(|_| Gradebook::read(&bytes, column));
        let gradebook = gradebook.and_then(|gradebook| gradebook.suits(&class.sites).map(|()| gradebook));
        let gradebook = gradebook.map_err(|why| usage(printable(&format!("cannot use {}: {why}", path.display()))))?;
        let extension = path.extension().unwrap_or("csv".as_ref()).display();
        let name = format!("{}-filled.{extension}", path.file_stem().unwrap_or_default().display());
        Ok(Some((gradebook, self.out.as_ref().map_or_else(|| path.with_file_name(&name), |out| out.join(&name)))))
    }
}

impl Grading {
    /// Each result is kept, written and shown as it ends. Only its points and headlines stay in memory.
    fn check_all(&self, output: &Output, jobs: NonZeroUsize) -> io::Result<Vec<Graded>> {
        let works = &self.class.works;
        let feedback_paths = hand_back::feedback_paths(works.iter().map(|work| (&*work.name, work.student.as_ref())));
        if self.folder.is_some() {
            // Without a handler Ctrl-C ends us just as safely, only in silence.
            _ = ctrlc::set_handler(|| {
                _ = writeln!(io::stderr(), "\nInterrupted; the same command will go on from here");
                process::exit(130);
            });
        }
        let grade = |&index: &usize| {
            let (graded, was_kept) = self.grade(&works[index], output)?;
            if let Some(folder) = &self.folder {
                folder.write(&feedback_paths[index], hand_back::feedback(&graded)?.as_bytes())?;
            }
            match output.show(index, &graded, was_kept) {
                Err(error) if self.folder.is_none() && self.gradebook.is_none() => Err(error),
                _ => Ok(graded.without_evidence()),
            }
        };
        map_in_parallel(&Vec::from_iter(0..works.len()), jobs, grade, |_| Ok(()))
    }

    /// The result, and whether it was kept from an earlier run.
    fn grade(&self, work: &Work, output: &Output) -> io::Result<(Graded, bool)> {
        let (checker, (submission, _)) = (&self.checker, work.read());
        if let Some(verdict) = self.folder.as_ref().and_then(|folder| folder.kept(&submission)) {
            return Ok((Graded::new(&work.name, &submission, verdict), true));
        }
        output.now_checking(&work.name, None);
        let progress = |so_far: Verdict| output.now_checking(&work.name, checker.next_function(&so_far));
        let verdict = match with_retries(|| checker.check(&submission, progress)) {
            Ok(verdict) => {
                self.folder.iter().try_for_each(|folder| folder.keep(&submission, &verdict)).map(|()| verdict)?
            }
            Err(why) => Verdict::of_our_failure(&submission.path, &checker.config, why),
        };
        Ok((Graded::new(&work.name, &submission, verdict), false))
    }

    /// Writes the grade sheet and the gradebook, and returns what to say of them.
    fn write_files(&self, class: &[Graded]) -> io::Result<Vec<String>> {
        let (mut lines, shown) = (Vec::new(), |path: &Path| printable(&path.to_string_lossy()));
        if let Some(folder) = &self.folder {
            folder.write(hand_back::GRADES, &sheet::annotated(class)?)?;
            let [grades, feedback] =
                [hand_back::GRADES, hand_back::FEEDBACK].map(|name| shown(&folder.path.join(name)));
            lines.push(format!("\nThe grades are in {grades}, and the feedback in {feedback}"));
        }
        if let Some((gradebook, path)) = &self.gradebook {
            let filled = gradebook.fill(class);
            replace(path, &filled.bytes)?;
            lines.push(format!("\nGrades put in {}: {}", shown(path), filled.grades));
            lines.extend(filled.remarks);
        }
        Ok(lines)
    }
}

pub(super) fn usage(why: impl ToString) -> Failure {
    Failure::Usage(why.to_string())
}
