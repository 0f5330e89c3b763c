//! A program's output, with its terminal colours as CSS.

use serde::Serialize;

use crate::terminal::{Piece, Scanner};

/// Text in one style.
#[derive(Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Run {
    /// CSS classes, which suit the theme.
    pub classes: String,
    /// CSS declarations, made of our own words and of numbers only.
    pub style: String,
    /// It has no control characters but tabs and line breaks.
    pub text: String,
}

/// The sixteen colours that a terminal names, the bright ones last.
const NAMED_COLOURS: [u32; 16] = [
    0x000000, 0xcd3131, 0x0d9c5f, 0xd7c910, 0x2462c8, 0xbc3fbc, 0x11a8cd, 0xe5e5e5, 0x666666, 0xf14c4c, 0x23d18b,
    0xf5f543, 0x3b8eea, 0xd670d6, 0x29c8eb, 0xffffff,
];

#[derive(Clone, Copy)]
enum Colour {
    /// One of a terminal's 256.
    Indexed(u8),
    Rgb([u8; 3]),
}

impl Colour {
    /// The colour that follows code 38 or 48: `5;index` or `2;red;green;blue`.
    fn read(mut numbers: impl Iterator<Item = u16>) -> Option<Colour> {
        let mut byte = || u8::try_from(numbers.next()?).ok();
        match byte()? {
            5 => byte().map(Colour::Indexed),
            2 => Some(Colour::Rgb([byte()?, byte()?, byte()?])),
            _ => None,
        }
    }

    fn rgb(self) -> [u8; 3] {
        match self {
            Colour::Rgb(parts) => parts,
            Colour::Indexed(index @ ..16) => [16, 8, 0].map(|shift| (NAMED_COLOURS[usize::from(index)] >> shift) as u8),
            Colour::Indexed(index @ 16..232) => {
                [36, 6, 1].map(|unit| [0, 95, 135, 175, 215, 255][usize::from((index - 16) / unit % 6)])
            }
            Colour::Indexed(grey) => [8 + 10 * (grey - 232); 3],
        }
    }

    fn css(self) -> String {
        let [red, green, blue] = self.rgb();
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    /// Black or white, whichever can be read on this colour.
    fn contrasting(self) -> Colour {
        let [red, green, blue] = self.rgb().map(u32::from);
        Colour::Rgb([if 3 * red + 6 * green + blue > 1280 { 0 } else { 255 }; 3])
    }
}

#[derive(Default)]
struct Pen {
    bold: bool,
    underlined: bool,
    reversed: bool,
    ink: Option<Colour>,
    paper: Option<Colour>,
}

impl Pen {
    fn follow(&mut self, parameters: &[Vec<u16>]) {
        let mut parameters = parameters.iter().map(Vec::as_slice);
        while let Some(&[code, ref parts @ ..]) = parameters.next() {
            let named = |first: u8| Some(Colour::Indexed(first + (code % 10) as u8));
            // A colour's parts are joined to its code by colons, perhaps with a colour space, or follow as parameters.
            let mut extended = || match parts {
                [] => Colour::read(parameters.by_ref().flatten().copied()),
                &[2, _space, red, green, blue] => Colour::read([2, red, green, blue].into_iter()),
                _ => Colour::read(parts.iter().copied()),
            };
            match code {
                0 => *self = Pen::default(),
                1 | 22 => self.bold = code == 1,
                4 | 24 => self.underlined = code == 4,
                7 | 27 => self.reversed = code == 7,
                30..=37 => self.ink = named(0),
                90..=97 => self.ink = named(8),
                40..=47 => self.paper = named(0),
                100..=107 => self.paper = named(8),
                38 => self.ink = extended(),
                48 => self.paper = extended(),
                39 => self.ink = None,
                49 => self.paper = None,
                _ => {}
            }
        }
    }

    /// The classes and the style. On the page's own background a named colour is a class, which suits the theme.
    /// On a background of the program's, both colours are exact, so that they stay as far apart as in a terminal.
    fn look(&self) -> (String, String) {
        let effects = [(self.bold, "bold"), (self.underlined, "underlined"), (self.reversed, "reversed")];
        let mut classes = Vec::from_iter(effects.iter().filter(|(is_on, _)| *is_on).map(|(_, name)| name.to_string()));
        let style = match if self.reversed { (self.paper, self.ink) } else { (self.ink, self.paper) } {
            (ink, Some(paper)) => {
                format!("color:{};background:{}", ink.unwrap_or(paper.contrasting()).css(), paper.css())
            }
            (Some(Colour::Indexed(index @ ..16)), None) if !self.reversed => {
                classes.push(format!("ink{}", index % 8));
                String::new()
            }
            (Some(ink), None) => format!("color:{}", ink.css()),
            (None, None) => String::new(),
        };
        (classes.join(" "), style)
    }
}

/// Reads output as it comes. A colour, or half of an escape sequence, carries over from one piece to the next.
#[derive(Default)]
pub struct Painter {
    scanner: Scanner,
    pen: Pen,
}

impl Painter {
    /// The runs of the next piece.
    pub fn paint(&mut self, output: &str) -> Vec<Run> {
        let mut runs: Vec<Run> = Vec::new();
        let (mut classes, mut style) = self.pen.look();
        for piece in self.scanner.scan(output) {
            match (piece, runs.last_mut()) {
                (Piece::Style(parameters), _) => {
                    self.pen.follow(&parameters);
                    (classes, style) = self.pen.look();
                }
                (Piece::Character(character), Some(run)) if run.classes == classes && run.style == style => {
                    run.text.push(character);
                }
                (Piece::Character(character), _) => {
                    runs.push(Run { classes: classes.clone(), style: style.clone(), text: character.into() });
                }
            }
        }
        runs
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
        let runs = runs("me\x1b[1;31mX\x1b[22m\x1b[2JY\x1b[mmore");
        let runs: Vec<_> = runs.iter().map(|run| (run.classes.as_str(), run.text.as_str())).collect();
        assert_eq!(runs, [("", "me"), ("bold ink1", "X"), ("ink1", "Y"), ("", "more")]);
    }

    #[test]
    fn every_way_to_give_a_colour_is_followed() {
        for (codes, classes, style) in [
            ("38;5;1", "ink1", ""),
            ("38;5;208;1", "bold", "color:#ff8700"),
            ("38:5:244", "", "color:#808080"),
            ("38;2;1;2;3;48;5;231", "", "color:#010203;background:#ffffff"),
            ("38:2::1:2:3;4", "underlined", "color:#010203"),
            ("30;47", "", "color:#000000;background:#e5e5e5"),
            ("103", "", "color:#000000;background:#f5f543"),
            ("7", "reversed", ""),
            ("7;31", "reversed", "color:#ffffff;background:#cd3131"),
            ("7;27;38;5;999", "", ""),
            ("48;2;1", "", ""),
        ] {
            let run = runs(&format!("\x1b[{codes}mX")).remove(0);
            assert_eq!((run.classes.as_str(), run.style.as_str()), (classes, style), "{codes}");
        }
    }

    #[test]
    fn a_sequence_may_come_in_pieces() {
        let mut painter = Painter::default();
        let runs = ["\x1b", "[32", "mgo"].map(|piece| painter.paint(piece));
        assert_eq!(
            runs,
            [vec![], vec![], vec![Run { classes: "ink2".into(), style: String::new(), text: "go".into() }]]
        );
    }
}
