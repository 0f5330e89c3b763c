use std::cell::LazyCell;
use std::path::PathBuf;
use std::process::ExitCode;

use super::course_flags::CourseFlags;
use super::failure::{Failure, INTERRUPTED};
use super::lookahead::may_ask_for_advice;
use super::repl;
use super::top_level::{self, SchemeFlags};
use crate::course;
use crate::host::ErrorKind;

/// Run Scheme files, then expressions, printing each top-level value
#[derive(clap::Args)]
#[command(arg_required_else_help = true, group = clap::ArgGroup::new("work").required(true).multiple(true))]
pub struct Arguments {
    /// Files to load, in order, into one environment with the XXX functions
    #[arg(value_name = "FILE", group = "work")]
    files: Vec<PathBuf>,

    /// An expression to evaluate after the files; may be repeated
    #[arg(short, long = "eval", value_name = "EXPR", allow_hyphen_values = true, group = "work")]
    expressions: Vec<String>,

    /// Stay at the prompt afterwards, even after an error
    #[arg(short, long, group = "work")]
    interactive: bool,

    #[command(flatten)]
    pub course: CourseFlags,
}

pub fn run(arguments: Arguments, flags: SchemeFlags) -> Result<ExitCode, Failure> {
    top_level::exit_code(|| {
        let spelling = flags.config.spelling.clone();
        let (mut top_level, terminal) = repl::start(flags, arguments.interactive)?;
        if !arguments.interactive {
            let (files, expressions) = (arguments.files.clone(), arguments.expressions.clone());
            let may_ask = LazyCell::new(move || may_ask_for_advice(&files, &expressions));
            course::follow(&top_level.prompt.interpreter, spelling, move || *may_ask);
        }
        top_level.prompt.run(arguments.files, arguments.expressions);
        match top_level.work()? {
            _ if arguments.interactive => repl::converse(top_level, terminal),
            Some(ErrorKind::Interrupted) => Ok(INTERRUPTED),
            _ => Ok(top_level.finish()?),
        }
    })
}
