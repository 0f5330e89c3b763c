use std::path::PathBuf;
use std::process::ExitCode;

use super::session::{self, INTERRUPTED, Session};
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

pub fn run(arguments: Arguments, seed: Option<u64>) -> Result<ExitCode, Failure> {
    session::host(|| {
        let (mut session, prompt) = repl::start(seed, arguments.interactive)?;
        let outcome = run_all(&mut session, &arguments);
        if let Err(error) = &outcome {
            session.report(error)?;
        }
        match outcome {
            _ if arguments.interactive => repl::converse(session, prompt),
            Err(Error { kind: ErrorKind::Interrupted, .. }) => Ok(INTERRUPTED),
            _ => Ok(session.finish()?),
        }
    })
}

fn run_all(session: &mut Session, arguments: &Arguments) -> Result<(), Error> {
    for path in &arguments.files {
        let program = session.interpreter.open(path)?;
        session.run(&program)?;
    }
    for text in &arguments.expressions {
        let program = session.interpreter.prepare(&Source::typed("<expression>", 1, text.clone()))?;
        session.run(&program)?;
    }
    Ok(())
}
