//! The transcripts in the README and the manual. They work in any folder.

use tempfile::tempdir;

use crate::common::{Run, qubic, qubic_in};

const PAGES: [&str; 3] =
    [include_str!("../../README.md"), include_str!("../../docs/console.md"), include_str!("../../docs/engine.md")];

/// The text of each fenced block of a language.
fn blocks(language: &str) -> Vec<&'static str> {
    let fenced = PAGES.iter().flat_map(|page| page.split("```").skip(1).step_by(2));
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
fn the_prompts_transcripts_are_real() {
    let elsewhere = tempdir().unwrap();
    let transcripts = blocks("scheme");
    assert_eq!(transcripts.len(), 2);
    for transcript in transcripts {
        let (typed, shown): (Vec<_>, Vec<_>) =
            transcript.split_inclusive('\n').partition(|line| line.starts_with("> "));
        let input: String = typed.iter().map(|line| &line[2..]).collect();
        let run = Run::of(qubic().current_dir(&elsewhere).args(["--seed", "1"]).write_stdin(input));
        assert_eq!(run.clean_output(), shown.concat());
    }
}

/// A line of three dots stands for lines that are left out.
#[test]
fn the_commands_transcripts_are_real() {
    let elsewhere = tempdir().unwrap();
    let examples: Vec<_> = blocks("console").into_iter().flat_map(|block| block.split("$ qubic ").skip(1)).collect();
    assert!(!examples.is_empty());
    for example in examples {
        let (command, shown) = example.split_once('\n').unwrap();
        let output =
            qubic_in(&elsewhere, &Vec::from_iter(shlex::split(command).unwrap().iter().map(String::as_str))).output;
        let output = output.replace('\\', "/");
        match shown.split_once("...\n") {
            Some((start, end)) => assert!(output.starts_with(start) && output.ends_with(end), "{output}"),
            None => assert_eq!(output, shown),
        }
    }
}
