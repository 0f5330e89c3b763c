use std::process::Command;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::fuzzing;
use crate::syntax::{Datum, Program, Source};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/host/data/wxme");
const SAVED: [&str; 4] = ["comments.rkt", "collapsed.scm", "pictures.scm", "drawing.scm"];

fn saved(name: &str) -> Vec<u8> {
    std::fs::read(format!("{FOLDER}/{name}")).unwrap()
}

/// A file with no styles, whose classes are text (0), comment boxes (1), collapsed expressions (2) and videos (3).
fn file(version: &str, count: usize, snips: &str) -> Result<String> {
    let classes = r#"4 7 #"wxtext\0" 3 1 16 #"\"comment-snip.\"\0" 1 0 19 #"drscheme:sexp-snip\0" 0 0 2 #"v\0" 1 0"#;
    text(format!("WXME01{version} ## {classes} 0 0 0 1 0 {count} {snips} 0").as_bytes())
}

#[test]
fn each_versions_long_strings_are_read() {
    assert_eq!(file("08", 1, r#"0 0 0 5 ( #"a\"" #"\316\273\n" ) 0"#).unwrap(), "a\"λ\n");
    assert_eq!(file("09", 2, r#"0 0 0 2 (7 #"a" #"b") 0 0 0 0 2 7 0"#).unwrap(), "abab");
    assert_eq!(file("10", 2, "3 3 0 2 (7 2\n )\n) 0 0 0 2 7 0").unwrap(), "   )");
    assert_eq!(file("07", 0, ""), Err(WxmeError::Version));
}

#[test]
fn a_style_has_fewer_numbers_before_version_11() {
    let style = format!(r#"0 1 #"\0" 0 75 1 #"\0" {}"#, "0.5 ".repeat(28));
    let file = format!(r#"WXME0108 ## 1 7 #"wxtext\0" 3 1 0 0 0 2 {style} 0 1 0 0 0 1 #"a" 0 0"#);
    assert_eq!(text(file.as_bytes()).unwrap(), "a");
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let whole = saved("collapsed.scm");
    for length in (0..whole.trim_ascii_end().len()).step_by(7) {
        assert_eq!(text(&whole[..length]), Err(WxmeError::Damaged), "{length}");
    }
}

#[test]
fn counts_depth_and_repetition_are_bounded() {
    assert_eq!(file("11", usize::MAX, ""), Err(WxmeError::Damaged));
    assert_eq!(file("11", 1, &format!("3 {} 0", usize::MAX)), Err(WxmeError::Damaged));
    assert_eq!(file("11", 1, &format!("0 0 0 1 (0 {}\na\n)", usize::MAX)), Err(WxmeError::Damaged));
    assert_eq!(file("11", 1, &"1 0 0 0 0 0 1 ".repeat(100_000)), Err(WxmeError::TooDeep));
    let long = format!("0 0 0 100000 (0 100000\n{}\n) 0 ", "a".repeat(100_000));
    assert_eq!(file("11", 100, &(long + &"0 0 0 100000 0 0 ".repeat(99))), Err(WxmeError::TooLarge));
}

#[test]
fn an_unknown_snip_cannot_be_passed_in_a_collapsed_expression() {
    assert_eq!(file("11", 1, r#"2 0 0 2 #"(\0" 2 #")\0" 1 2 #"v\0" 0"#), Err(WxmeError::UnknownBox));
}

#[test]
fn mutants_are_read_or_refused() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for whole in SAVED.map(saved) {
        for _ in 0..300 {
            let mut mutant = whole.clone();
            // The snips come last.
            let at = random.random_range(whole.len() * 3 / 4..whole.len());
            let insertion = ["", "9", " 1 ", "-", "(", ")", "\"", "\\", "\0", "\r"][random.random_range(0..10)];
            mutant.splice(at..at + random.random_range(0..2), insertion.bytes());
            fuzzing::decoder(&mutant);
        }
    }
}

#[test]
#[ignore = "needs Racket"]
fn rackets_own_reader_finds_the_same_data() {
    const WRITE_DATA: &str = r#"
        (define port (wxme-port->port (open-input-file (vector-ref (current-command-line-arguments) 0))))
        (read-accept-reader #t)
        (define (plain datum)
          (cond [(list? datum) (map plain datum)] [(object? datum) "picture"] [else datum]))
        (for ([datum (in-port read port)] #:when (pair? datum)) (writeln (plain datum)))"#;
    let data = |text: String| {
        let forms = Program::read(&Source::typed("test", 1, text)).unwrap().forms;
        let written = forms.iter().map(Datum::to_string).collect::<Vec<_>>().join("\n");
        (1..5).fold(written, |written, number| written.replace(&format!("[picture {number}]"), "picture"))
    };
    for name in &SAVED[..3] {
        let arguments = ["-l", "racket", "-l", "wxme", "-e", WRITE_DATA, &format!("{FOLDER}/{name}")];
        let output = Command::new("racket").args(arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        assert_eq!(data(text(&saved(name)).unwrap()), data(String::from_utf8(output.stdout).unwrap()), "{name}");
    }
}
