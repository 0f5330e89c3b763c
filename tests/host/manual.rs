//! Every page of the manual is followed from top to bottom, in a folder of its own.
//!
//! | A block of | Is |
//! |---|---|
//! | `sh` | Commands. Those of `cargo` and our scripts are left to `.ci/run`. |
//! | `console` | Commands after `$`, with what they print. `...` stands for lines that are left out. |
//! | `scheme` | Entries after `>`, with what the prompt prints |
//! | `racket`, `toml` | Entries, or a config. After `<!--in:FILE-->` it is written into that file instead. |
//!
//! A command must exit with 0, or after `<!--exit:N-->` with that.

use std::fs;
use std::path::Path;

use crate::common::{PLAYERS, Run, folder, qubic, qubic_in};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<(String, String)> {
    let names =
        fs::read_dir(format!("{ROOT}/docs")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let paths =
        names.filter(|name| name.ends_with(".md")).map(|name| format!("docs/{name}")).chain(["README.md".into()]);
    paths.map(|path| (path.clone(), fs::read_to_string(format!("{ROOT}/{path}")).unwrap())).collect()
}

/// What the pages take their reader to have.
fn readers_files() -> Vec<(&'static str, Vec<u8>)> {
    let correct = include_str!("../check/programs/nested.scm").replace("SAM", "JEJ");
    let file = |name: &str, text: &str| (name.to_owned(), text.as_bytes().to_vec());
    let class = [
        file("doejane_1101_5001_game.scm", &correct),
        file("royzoe_LATE_1102_5002_zr.scm", &correct),
        file("smithjo_1103_5003_essay.pdf", "%PDF-1.4"),
        file("youngcy_1104_5004_game.scm", &correct),
        file("zhangdi_1105_5005_game.scm", &correct),
    ];
    let sample = |name: &str| fs::read(format!("{PLAYERS}/{name}")).unwrap();
    vec![
        ("jej.scm", correct.replace("(- (caddr d))", "(caddr d)").into()),
        ("new.scm", sample("blocker.scm")),
        ("old.scm", sample("random.scm")),
        ("submissions.zip", qubic::workflow::zip(&class).unwrap()),
        ("late.zip", qubic::workflow::zip(&[file("smithjo_LATE_1103_5006_game.scm", &correct)]).unwrap()),
        ("export.csv", "Student,ID,Qubic (7)\nPoints Possible,,100\n\"Doe, Jane\",1101,\n".into()),
    ]
}

fn is_shown(output: &str, shown: &str) -> bool {
    let (mut parts, output) = (shown.split("...\n"), output.replace('\\', "/"));
    let Some(mut rest) = output.strip_prefix(parts.next().unwrap()) else { return false };
    for part in parts {
        let Some((_, after)) = rest.split_once(part) else { return false };
        rest = if part.is_empty() { "" } else { after };
    }
    rest.is_empty()
}

fn run_command(place: &Path, line: &str, status: i32) -> String {
    let words = shlex::split(line).unwrap();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let (arguments, target) = match &words[..] {
        ["qubic", arguments @ .., ">", target] => (arguments, Some(target)),
        ["qubic", arguments @ ..] => (arguments, None),
        [program, ..] if *program == "cargo" || Path::new(ROOT).join(program).is_file() => return String::new(),
        _ => panic!("cannot run {line}"),
    };
    let run = qubic_in(place, arguments);
    // That command packs the running binary for Gradescope's Linux.
    let is_refused =
        arguments.first() == Some(&"autograder") && !cfg!(all(target_os = "linux", target_arch = "x86_64"));
    assert!(if is_refused { run.errors.contains("--binary") } else { run.status == Some(status) }, "{line}: {run:#?}");
    if let Some(target) = target {
        fs::write(place.join(target), &run.output).unwrap();
    }
    run.output
}

/// Each definition of the block takes the place of the file's definition of that name.
fn write_into(path: &Path, block: &str) {
    let mut text = fs::read_to_string(path).ok().filter(|_| block.starts_with("(define")).unwrap_or_default();
    for header in block.lines().filter(|line| line.starts_with("(define")) {
        if let Some(start) = text.find(header) {
            let length = text[start..].find("\n\n").unwrap_or(text.len() - start);
            text.replace_range(start..start + length, "");
        }
    }
    fs::write(path, format!("{text}\n{block}")).unwrap();
}

fn follow(page: &str) {
    let mut files = readers_files();
    files.retain(|(name, _)| !page.contains(&format!("qubic new JEJ {name}\n")));
    let place = folder(&files);
    let enter =
        |input: String| Run::of(qubic().current_dir(&place).args(["--seed", "1"]).write_stdin(input)).clean_output();
    let pieces: Vec<&str> = page.split("```").collect();
    for [before, block] in pieces.as_chunks().0 {
        let note = |kind: &str| before.lines().last()?.strip_prefix("<!--")?.strip_prefix(kind)?.strip_suffix("-->");
        let status = note("exit:").map_or(0, |status| status.parse().unwrap());
        match block.split_once('\n').unwrap() {
            (_, text) if let Some(file) = note("in:") => write_into(&place.path().join(file), text),
            ("sh", lines) => lines.lines().for_each(|line| drop(run_command(place.path(), line, status))),
            ("console", text) => {
                for (line, shown) in text.split("$ ").skip(1).map(|example| example.split_once('\n').unwrap()) {
                    let output = run_command(place.path(), line, status);
                    assert!(is_shown(&output, shown), "{line} prints:\n{output}");
                }
            }
            ("scheme", text) => {
                let (typed, shown): (Vec<_>, Vec<_>) =
                    text.split_inclusive('\n').partition(|line| line.starts_with("> "));
                assert_eq!(enter(typed.iter().map(|line| &line[2..]).collect()), shown.concat());
            }
            ("racket", text) => drop(enter(text.into())),
            ("toml", text) => {
                fs::write(place.path().join("block.toml"), text).unwrap();
                run_command(place.path(), "qubic new JEJ --config block.toml", 0);
            }
            (language, _) => assert!(["rust", "text", "json"].contains(&language), "a block of {language}"),
        }
    }
}

#[test]
fn every_pages_commands_do_what_it_says() {
    std::thread::scope(|scope| {
        for (path, page) in pages() {
            std::thread::Builder::new().name(path).spawn_scoped(scope, move || follow(&page)).unwrap();
        }
    });
}

#[test]
fn every_link_leads_somewhere() {
    let anchor = |heading: &str| {
        heading.to_lowercase().replace(' ', "-").replace(|c: char| c != '-' && !c.is_alphanumeric(), "")
    };
    for (path, page) in pages() {
        let links = page.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let own = Path::new(ROOT).join(&path);
            let target = if file.is_empty() { own } else { own.with_file_name(file) };
            let has_heading = |text: String| {
                text.lines().any(|line| line.starts_with('#') && anchor(line.trim_start_matches(['#', ' '])) == wanted)
            };
            assert!(
                target.exists() && (wanted.is_empty() || has_heading(fs::read_to_string(&target).unwrap())),
                "{path}: {link}"
            );
        }
    }
}
