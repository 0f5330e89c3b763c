//! The console game's reply on its largest board.

mod timing;

use timing::{median, qubic, succeed};

const REPLIES: u32 = 50;

fn main() {
    let launch = |code: &str| median(5, || succeed(qubic().args(["run", "--seed", "1", "-e", code])));
    // A few marks leave almost every line open, which is the most work.
    let board = "(define board (markCell (markCell (markCell (makeBoard 30) 1 'X) 40 'O) 77 'X))";
    for level in ["computerMove", "smartComputerMove", "strongComputerMove"] {
        let replies = |count| format!("{board} (for ([n {count}]) (displayBoard (markCell board ({level} board) 'O)))");
        let each = launch(&replies(REPLIES)).saturating_sub(launch(&replies(0))) / REPLIES;
        println!("{level} on 30×30, with the board drawn: {each:.1?} a reply");
    }
}
