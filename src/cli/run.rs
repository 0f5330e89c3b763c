use std::path::PathBuf;
use std::process::ExitCode;

use super::top_level::{self, INTERRUPTED, SchemeFlags, TopLevel};
use super::{Failure, repl};
use crate::host::{Error, ErrorKind};
use crate::syntax::Source;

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
}

pub fn run(arguments: Arguments, flags: SchemeFlags) -> Result<ExitCode, Failure> {
    top_level::exit_code(|| {
        let (mut top_level, prompt) = repl::start(flags, arguments.interactive)?;
        let outcome = run_all(&mut top_level, &arguments);
        if let Err(error) = &outcome {
            top_level.report(error)?;
        }
        match outcome {
            _ if arguments.interactive => repl::converse(top_level, prompt),
            Err(Error { kind: ErrorKind::Interrupted, .. }) => Ok(INTERRUPTED),
            _ => Ok(top_level.finish()?),
        }
    })
}

fn run_all(top_level: &mut TopLevel, arguments: &Arguments) -> Result<(), Error> {
    for path in &arguments.files {
        let program = top_level.interpreter.open(path)?;
        top_level.run(&program)?;
    }
    for text in &arguments.expressions {
        let program = top_level.interpreter.prepare(&Source::typed("<expression>", 1, text.clone()))?;
        top_level.run(&program)?;
    }
    Ok(())
}
