//! `qubic check`

mod grades_folder;
mod output;

use std::fs::File;
use std::io::{self, Read, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};
use std::time::Instant;
use std::{env, mem};

use grades_folder::GradesFolder;
use output::{Format, Output};

use super::entrant_flags::EntrantFlags;
use super::failure::{Failure, INTERRUPTED, cannot_use, usage};
use super::files;
use super::parallel::{all_cores, map_in_parallel};
use super::submissions::{self, ClassFlags};
use crate::check::{CHECK_SECONDS, Config, Graded, Markers, Severity, Verdict};
use crate::entrant::Function;
use crate::report::check::{gradescope, summary};
use crate::submission::{Choices, Class, Grouping, UnreadSubmission};
use crate::terminal::printable;
use crate::workflow::{self, FEEDBACK, GRADES, Gradebook, Grader, Roster};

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
    grader: Grader,
    folder: Option<GradesFolder>,
    /// With the folder for its filled copy.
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
    let grading = arguments.prepare(seed).inspect_err(|failure| {
        if arguments.format == Format::Gradescope {
            _ = writeln!(io::stdout(), "{:#}", gradescope::of_our_failure(&failure.to_string(), start.elapsed()));
        }
    })?;
    let output = Output::new(arguments.format, grading.class.submissions.len(), start);
    let class = grading.check_all(&output, arguments.jobs.unwrap_or_else(all_cores))?;
    // The files come first, as whoever reads our output may stop early.
    let written = grading.write_files(&class);
    let printed = output.finish(&class);
    for line in written? {
        writeln!(io::stderr(), "{line}")?;
    }
    printed?;
    let passed = class.iter().all(|graded| graded.score().is_some() && graded.verdict.count(Severity::Error) == 0);
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Arguments {
    fn class(&self, choices: &Choices) -> Result<Class, Failure> {
        let trees = submissions::trees(&self.paths, self.out.as_deref())?;
        let class = match self.format {
            Format::Gradescope => Class::of(trees, Grouping::AsOne, &Choices::default()),
            _ => Class::of(trees, self.class.grouping(), choices),
        };
        let class = class.map_err(usage)?;
        submissions::warn(class.warnings.clone())?;
        Ok(class)
    }

    fn dry_run(&self) -> Result<(), Failure> {
        let class = self.class(&self.class.config()?.students)?;
        self.gradebook(&class)?;
        let roster = Roster::read(&class);
        writeln!(io::stdout(), "{}", summary::programs(&roster.programs))?;
        Ok(submissions::write_remarks(&mut io::stdout(), &roster)?)
    }

    fn prepare(&self, seed: Option<u64>) -> Result<Grading, Failure> {
        let mut config = self.class.config()?.only(&self.only);
        let class = self.class(&mem::take(&mut config.students))?;
        submissions::warn(Roster::overlooked_in(&class))?;
        if class.submissions.is_empty() {
            return Err(workflow::Error::NoPrograms.into());
        }
        let gradebook = self.gradebook(&class)?;
        let launcher = self.options.launcher().map_err(usage)?;
        let open = |path: &Path| {
            // Another build of qubic may find other faults, and almost surely has another length.
            let build = (env!("CARGO_PKG_VERSION"), env::current_exe()?.metadata()?.len());
            let settings = (build, &config, &self.options, &self.markers, self.check_seconds, seed.unwrap_or(0));
            GradesFolder::open(path, format!("{settings:?}"))
        };
        let folder = match &self.out {
            Some(path) => Some(open(path).map_err(|why| Failure::Failed(cannot_use(path, why)))?),
            None => None,
        };
        let mut grader = Grader::new(launcher, self.options.board.game, config, seed);
        grader.checker.markers = self.markers.clone();
        grader.checker.check_seconds = self.check_seconds;
        Ok(Grading { class, grader, folder, gradebook })
    }

    fn gradebook(&self, class: &Class) -> Result<Option<(Gradebook, PathBuf)>, Failure> {
        let (Some(path), Some(column)) = (&self.gradebook, &self.column) else { return Ok(None) };
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(Gradebook::BYTE_LIMIT as u64 + 1).read_to_end(&mut bytes))
            .map_err(|why| usage(cannot_use(path, why)))?;
        let students = class.submissions.iter().map(|unread| unread.student.as_ref());
        let gradebook = Gradebook::read(path, &bytes, column, students).map_err(|why| usage(cannot_use(path, why)))?;
        Ok(Some((gradebook, self.out.clone().unwrap_or_else(|| path.with_file_name("")))))
    }
}

impl Grading {
    /// Each result is kept, written and shown as it ends. Only its points and headlines stay in memory.
    fn check_all(&self, output: &Output, jobs: NonZeroUsize) -> io::Result<Vec<Graded>> {
        let submissions = &self.class.submissions;
        let feedback_paths =
            workflow::feedback_paths(submissions.iter().map(|unread| (&*unread.name, unread.student.as_ref())));
        if self.folder.is_some() {
            // Without a handler Ctrl-C ends us just as safely, only in silence.
            _ = ctrlc::set_handler(|| {
                _ = writeln!(io::stderr(), "\nInterrupted; the same command will go on from here");
                process::exit(INTERRUPTED.into());
            });
        }
        let grade = |&index: &usize| {
            let (graded, was_kept) = self.grade(&submissions[index], output)?;
            if let Some(folder) = &self.folder {
                folder.write(&feedback_paths[index], &workflow::feedback(&graded))?;
            }
            match output.show(index, &graded, was_kept) {
                Err(error) if self.folder.is_none() && self.gradebook.is_none() => Err(error),
                _ => Ok(graded.without_evidence()),
            }
        };
        map_in_parallel(&(0..submissions.len()).collect::<Vec<_>>(), jobs, grade)
    }

    /// The result, and whether it was kept from an earlier run.
    fn grade(&self, unread: &UnreadSubmission, output: &Output) -> io::Result<(Graded, bool)> {
        let (submission, _) = unread.read();
        if let Some(verdict) = self.folder.as_ref().and_then(|folder| folder.kept(&submission)) {
            return Ok((Graded::new(&unread.name, &submission, verdict), true));
        }
        output.now_checking(&unread.name, None);
        let progress = |so_far: Verdict| output.now_checking(&unread.name, self.grader.checker.next_function(&so_far));
        let graded = self.grader.grade(&unread.name, &submission, progress);
        if let Some(folder) = &self.folder
            && graded.verdict.our_failure.is_none()
        {
            folder.keep(&submission, &graded.verdict)?;
        }
        Ok((graded, false))
    }

    /// Writes the grade sheet and the gradebook, and returns what to say of them.
    fn write_files(&self, class: &[Graded]) -> io::Result<Vec<String>> {
        let mut lines = Vec::new();
        let shown = |path: &Path| printable(&path.to_string_lossy());
        if let Some(folder) = &self.folder {
            folder.write(GRADES, &workflow::grade_sheet(class))?;
            let [grades, feedback] = [GRADES, FEEDBACK].map(|name| shown(&folder.path.join(name)));
            lines.push(format!("\nThe grades are in {grades}, and the feedback in {feedback}"));
        }
        if let Some((gradebook, folder)) = &self.gradebook {
            let filled = gradebook.fill(class);
            let path = folder.join(&filled.name);
            files::replace(&path, &filled.bytes)?;
            lines.push(format!("\nGrades put in {}: {}", shown(&path), filled.grades));
            lines.extend(filled.remarks);
        }
        Ok(lines)
    }
}
