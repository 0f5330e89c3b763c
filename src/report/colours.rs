//! A program's output, with its terminal colours as CSS classes.

use std::mem;

use anstyle_parse::{Params, Parser, Perform};
use serde::Serialize;

use crate::terminal::steers;

/// Text in one style.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Run {
    pub classes: String,
    pub text: String,
}

#[derive(Default)]
struct Pen {
    bold: bool,
    ink: Option<u16>,
    paper: Option<u16>,
}

impl Pen {
    /// Follows the codes for bold and the eight basic colours.
    fn follow(&mut self, codes: impl Iterator<Item = u16>) {
        for code in codes {
            match code {
                0 => *self = Pen::default(),
                1 | 22 => self.bold = code == 1,
                30..=37 | 90..=97 => self.ink = Some(code % 10),
                40..=47 | 100..=107 => self.paper = Some(code % 10),
                39 => self.ink = None,
                49 => self.paper = None,
                // The numbers that follow are a colour's parts, not codes.
                38 | 48 => break,
                _ => {}
            }
        }
    }

    fn classes(&self) -> String {
        let colours = [self.ink.map(|ink| format!("ink{ink}")), self.paper.map(|paper| format!("paper{paper}"))];
        colours.into_iter().flatten().chain(self.bold.then(|| "bold".into())).collect::<Vec<_>>().join(" ")
    }
}

/// Reads output as it comes. A colour, or half of an escape sequence, carries over from one piece to the next.
#[derive(Default)]
pub struct Painter {
    parser: Parser,
    canvas: Canvas,
}

#[derive(Default)]
struct Canvas {
    pen: Pen,
    classes: String,
    runs: Vec<Run>,
}

impl Painter {
    pub fn paint(&mut self, output: &str) -> Vec<Run> {
        output.bytes().for_each(|byte| self.parser.advance(&mut self.canvas, byte));
        mem::take(&mut self.canvas.runs)
    }
}

impl Canvas {
    fn add(&mut self, character: char) {
        match self.runs.last_mut().filter(|run| run.classes == self.classes) {
            Some(run) => run.text.push(character),
            None => self.runs.push(Run { classes: self.classes.clone(), text: character.into() }),
        }
    }
}

impl Perform for Canvas {
    fn print(&mut self, character: char) {
        if !steers(character) {
            self.add(character);
        }
    }

    fn execute(&mut self, byte: u8) {
        if matches!(byte, b'\n' | b'\t') {
            self.add(byte.into());
        }
    }

    fn csi_dispatch(&mut self, parameters: &Params, intermediates: &[u8], overflowed: bool, action: u8) {
        if action == b'm' && intermediates.is_empty() && !overflowed {
            self.pen.follow(parameters.iter().flatten().copied());
            self.classes = self.pen.classes();
        }
    }
}

pub fn runs(output: &str) -> Vec<Run> {
    Painter::default().paint(output.trim_matches('\n'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_last_until_they_are_switched_off() {
        let runs = runs("me\x1b[1;31mX\x1b[44m\x1b[2JY\x1b[m\x1b[38;5;1mmore");
        let runs: Vec<_> = runs.iter().map(|run| (run.classes.as_str(), run.text.as_str())).collect();
        assert_eq!(runs, [("", "me"), ("ink1 bold", "X"), ("ink1 paper4 bold", "Y"), ("", "more")]);
    }

    #[test]
    fn a_sequence_may_come_in_pieces() {
        let mut painter = Painter::default();
        let runs = ["\x1b", "[32", "mgo"].map(|piece| painter.paint(piece));
        assert_eq!(runs, [vec![], vec![], vec![Run { classes: "ink2".into(), text: "go".into() }]]);
    }
}
