//! The command line: one file a subcommand, each of which parses, calls and prints.

mod autograder;
mod best;
mod check;
mod compare;
mod completions;
mod console;
mod contest;
mod course_flags;
mod entrant_flags;
mod failure;
mod files;
mod games;
mod handout;
mod help;
mod human;
mod journal_file;
mod lookahead;
mod match_;
mod new;
mod openings;
mod out_folder;
mod parallel;
mod play;
mod playing;
mod prove;
mod repl;
mod review;
mod run;
mod solve;
mod submissions;
mod top_level;
mod tournament;
mod watching;

use std::env;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use course_flags::CourseFlags;
use failure::{Failure, usage};

use crate::entrant::confined;
use crate::host::Compilation;
use crate::system;
use crate::terminal::printable_lines;

const STACK: usize = 8 << 20;

/// Hosts the 4×4×4 tic-tac-toe assignment in Scheme. Without a command, it gives a prompt with the XXX functions.
#[derive(Parser)]
#[command(name = "qubic", version)]
struct Arguments {
    /// Make the run repeatable: the same seed gives the same random numbers and games
    #[arg(long, global = true, value_name = "N")]
    seed: Option<u64>,

    /// Which Scheme functions to compile for speed; the results are the same
    #[arg(long, global = true, value_enum, value_name = "WHICH", default_value_t)]
    compile: Compilation,

    #[command(flatten)]
    course: CourseFlags,

    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Arguments),
    New(new::Arguments),
    Play(play::Arguments),
    Check(check::Arguments),
    Handout(handout::Arguments),
    Compare(compare::Arguments),
    Autograder(autograder::Arguments),
    Match(match_::Arguments),
    Tournament(tournament::Arguments),
    Review(review::Arguments),
    Best(best::Arguments),
    Solve(solve::Arguments),
    Prove(prove::Arguments),
    Completions(completions::Arguments),
    Openings(openings::Arguments),
    #[command(hide = true)]
    Worker(system::WorkerArguments),
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    // SAFETY: the binary calls this first, before any other thread exists.
    unsafe { ignore_steel_settings() };
    system::prepare_console();
    // Windows gives its first thread a small stack. Asking now also serves a worker, which cannot learn the size of its
    // stack once it is confined.
    match stacker::maybe_grow(STACK / 2, STACK, || dispatch(arguments())) {
        Ok(status) => status,
        // Whoever read our output has seen enough.
        Err(Failure::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => {
            writeln!(anstream::stderr(), "error: {}", printable_lines(&failure.to_string())).ok();
            ExitCode::from(if matches!(failure, Failure::Usage(_)) { 2 } else { 1 })
        }
    }
}

fn arguments() -> Arguments {
    // Windows's shells leave `*.scm` for the program to expand.
    let matches = help::grouped(Arguments::command()).get_matches_from(wild::args_os());
    Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}

/// Keeps Steel from compiling as the user's own Steel is set up to.
///
/// # Safety
/// No other thread may be running, since this changes the environment.
unsafe fn ignore_steel_settings() {
    for (name, _) in env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"STEEL_")) {
        // SAFETY: the caller has the only thread.
        unsafe { env::remove_var(name) };
    }
}

fn dispatch(Arguments { seed, compile, course, command }: Arguments) -> Result<ExitCode, Failure> {
    if command.is_some() && !course.typed().is_empty() {
        return Err(usage(format!("put{} after the command's name", course.typed())));
    }
    let flags = |course: &CourseFlags| -> Result<_, Failure> {
        Ok(top_level::SchemeFlags { config: course.config()?, seed, compilation: compile })
    };
    match command {
        None => repl::run(flags(&course)?),
        Some(Command::Run(arguments)) => flags(&arguments.course).and_then(|flags| run::run(arguments, flags)),
        Some(Command::New(arguments)) => new::run(arguments),
        Some(Command::Play(arguments)) => play::run(arguments, flags(&course)?),
        Some(Command::Check(arguments)) => check::run(arguments, seed),
        Some(Command::Handout(arguments)) => handout::run(arguments),
        Some(Command::Compare(arguments)) => compare::run(arguments, seed),
        Some(Command::Autograder(arguments)) => autograder::run(arguments, seed),
        Some(Command::Match(arguments)) => match_::run(arguments, seed),
        Some(Command::Tournament(arguments)) => tournament::run(arguments, seed),
        Some(Command::Review(arguments)) => review::run(arguments),
        Some(Command::Best(arguments)) => best::run(arguments, seed),
        Some(Command::Solve(arguments)) => solve::run(arguments),
        Some(Command::Prove(arguments)) => prove::run(arguments),
        Some(Command::Completions(arguments)) => completions::run(arguments),
        Some(Command::Worker(arguments)) => Ok(confined::serve(arguments).map(|()| ExitCode::SUCCESS)?),
        Some(Command::Openings(arguments)) => openings::run(arguments),
    }
}
