//! `qubic --help`: the commands by who uses them, with examples.

use anstyle::Style;
use clap::Command;

struct Audience {
    heading: &'static str,
    commands: &'static [&'static str],
    /// What follows `qubic`, and what that does.
    examples: &'static [(&'static str, &'static str)],
}

const AUDIENCES: [Audience; 4] = [
    Audience {
        heading: "For students",
        commands: &["handout", "new", "run", "check", "match", "review"],
        examples: &[
            ("new JEJ jej.scm", "start a program"),
            ("run -i jej.scm", "try it at the prompt"),
            ("check jej.scm", "see what to mend"),
            ("match jej.scm builtin:blocker --review", "play it, and learn why it lost"),
        ],
    },
    Audience {
        heading: "For instructors",
        commands: &["handout", "check", "tournament", "autograder", "compare"],
        examples: &[
            ("handout --config course.toml", "print the assignment for your class"),
            ("check class.zip --out grades", "grade the course site's download"),
            ("tournament class.zip --out results", "play it, and write a report"),
        ],
    },
    Audience {
        heading: "For players",
        commands: &["play", "best", "solve", "prove", "openings"],
        examples: &[("play --cube", "take on the engine"), ("solve 1 17 2 18 3 19", "who wins after these moves?")],
    },
    Audience { heading: "For your shell", commands: &["completions"], examples: &[] },
];

/// Clap can only list commands under one heading, so the template lists them itself.
pub fn grouped(qubic: Command) -> Command {
    const HEADING: Style = Style::new().bold().underline();
    const LITERAL: Style = Style::new().bold();
    let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n\n");
    for Audience { heading, commands, examples } in AUDIENCES {
        template += &format!("{HEADING}{heading}:{HEADING:#}\n");
        for name in commands {
            let about = qubic.find_subcommand(name).and_then(Command::get_about).expect("a listed command exists");
            template += &format!("  {LITERAL}{name:<12}{LITERAL:#} {about}\n");
        }
        if !examples.is_empty() {
            template.push('\n');
        }
        template.extend(examples.iter().map(|(arguments, purpose)| format!("    qubic {arguments:<40} # {purpose}\n")));
        template.push('\n');
    }
    qubic.help_template(
        template + &format!("{HEADING}Options:{HEADING:#}\n{{options}}\n\n`qubic COMMAND --help` tells more."),
    )
}

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, Parser};

    use super::*;
    use crate::cli::Arguments;

    #[test]
    fn every_command_is_listed() {
        let help = grouped(Arguments::command()).render_help().to_string();
        for command in Arguments::command().get_subcommands().filter(|command| !command.is_hide_set()) {
            assert!(help.contains(&format!("\n  {} ", command.get_name())), "{}", command.get_name());
        }
    }

    #[test]
    fn every_example_is_accepted() {
        for (example, _) in AUDIENCES.iter().flat_map(|audience| audience.examples) {
            let words = ["qubic"].into_iter().chain(example.split(' '));
            assert!(Arguments::try_parse_from(words).is_ok(), "{example}");
        }
    }
}
