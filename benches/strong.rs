//! The strong player against the blocker at Connect Four, each starting half of the games.

use std::process::Command;

fn main() {
    let arguments = "match builtin:strong builtin:blocker --game connect4 --games 200 --seed 1 --jobs 1".split(' ');
    let output = Command::new(env!("CARGO_BIN_EXE_qubic")).args(arguments).output().unwrap();
    let results = String::from_utf8(output.stdout).unwrap();
    print!("{}", &results[results.find("Standings").expect("the match was played")..]);
}
