//! A program's output, with its terminal colours as CSS classes.

use crate::terminal::colours_only;

/// Text in one style.
#[derive(Debug, PartialEq, Eq)]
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
    fn follow(&mut self, codes: &str) {
        for code in codes.split(';').filter_map(|code| code.parse().ok()) {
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

pub fn runs(output: &str) -> Vec<Run> {
    let mut pen = Pen::default();
    let filtered = format!("m{}", colours_only(output.trim_matches('\n')));
    let run = |(codes, text): (&str, &str)| {
        pen.follow(codes);
        Run { classes: pen.classes(), text: text.into() }
    };
    filtered
        .split("\x1b[")
        .filter_map(|piece| piece.split_once('m'))
        .map(run)
        .filter(|run| !run.text.is_empty())
        .collect()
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
}
