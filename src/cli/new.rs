use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use super::course_flags::CourseFlags;
use super::failure::{Failure, usage};
use super::files::cannot_write;
use crate::course::{self, Initials};
use crate::terminal::printable;

/// Start a program from the assignment's skeleton, ready to load
#[derive(clap::Args)]
pub struct Arguments {
    /// The prefix of your functions, such as JEJ
    initials: Initials,

    /// The file to make, which must not exist yet [default: print the skeleton]
    file: Option<PathBuf>,

    #[command(flatten)]
    course: CourseFlags,
}

pub fn run(Arguments { initials, file, course }: Arguments) -> Result<ExitCode, Failure> {
    let skeleton = course::skeleton(&initials, &course.config()?.assignment(), &course.typed());
    let Some(path) = file else {
        io::stdout().write_all(skeleton.as_bytes())?;
        return Ok(ExitCode::SUCCESS);
    };
    let shown = printable(&path.to_string_lossy());
    match File::create_new(&path).and_then(|mut file| file.write_all(skeleton.as_bytes())) {
        Ok(()) => writeln!(io::stdout(), "Made {shown}. Check it with: qubic check {shown}{}", course.typed())?,
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            return Err(usage(format!("{shown} exists already, and was left as it is; give another name")));
        }
        Err(error) => return Err(cannot_write(&path, error).into()),
    }
    Ok(ExitCode::SUCCESS)
}
