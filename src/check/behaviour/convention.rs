//! How WillWinP is told whose move it is.

use std::fmt;
use std::str::FromStr;

use crate::board::Side;
use crate::check::outline::constant;
use crate::entrant::WireValue;
use crate::syntax::{Program, Source};

/// How WillWinP takes its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Convention {
    /// It answers for the side to move.
    MoveAlone,
    WithMarker(Markers, MarkerPlace, MarkerSense),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkerPlace {
    Last,
    First,
}

/// Whom the two markers stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkerSense {
    /// The first player and the second, as `'X` and `'O` do.
    Players,
    /// The side to move and the other, as `'me` and `'them` do.
    Turn,
}

impl Convention {
    pub fn usual(markers: Markers) -> Convention {
        Convention::WithMarker(markers, MarkerPlace::Last, MarkerSense::Players)
    }

    /// Adds to a move's arguments the marker for `side`, when it is `turn`'s move.
    pub fn with_marker(&self, arguments: Vec<WireValue>, side: Side, turn: Side) -> Vec<WireValue> {
        let Convention::WithMarker(markers, place, sense) = self else { return arguments };
        let first = if *sense == MarkerSense::Players { Side::X } else { turn };
        place.insert(&markers.0[usize::from(side != first)], arguments)
    }
}

impl MarkerPlace {
    pub fn insert(self, marker: &WireValue, mut arguments: Vec<WireValue>) -> Vec<WireValue> {
        arguments.insert(if self == MarkerPlace::First { 0 } else { arguments.len() }, marker.clone());
        arguments
    }
}

/// The two values by which WillWinP tells the sides apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Markers(pub(super) [WireValue; 2]);

impl Default for Markers {
    fn default() -> Markers {
        Markers(["X", "O"].map(|name| WireValue::Symbol(name.into())))
    }
}

impl fmt::Display for Markers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} and {}", self.0[0].expression(), self.0[1].expression())
    }
}

#[derive(Debug, thiserror::Error)]
#[error(r#"expected two different Scheme values, such as X,O or 1,2 or "r","b""#)]
pub struct BadMarkers;

impl FromStr for Markers {
    type Err = BadMarkers;

    fn from_str(text: &str) -> Result<Markers, BadMarkers> {
        let read = |text: &str| match &Program::read(&Source::typed("marker", 1, text.into())).ok()?.forms[..] {
            [datum] => constant(datum),
            _ => None,
        };
        let split = |(at, _)| Some([read(&text[..at])?, read(&text[at + 1..])?]);
        let pair = text.match_indices([',', ' ']).filter(|_| text.len() < 200).find_map(split);
        pair.filter(|[a, b]| a != b).map(Markers).ok_or(BadMarkers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_are_read_as_scheme_data() {
        let shown = |text: &str| text.parse::<Markers>().map(|markers| markers.to_string()).ok();
        for (text, markers) in [
            ("X,O", "'X and 'O"),
            ("'X 'O", "'X and 'O"),
            ("1, -1", "1 and -1"),
            (r#"",","●""#, r#""," and "●""#),
            (r#"("r"),(#\b)"#, r#"'("r") and '(#\b)"#),
        ] {
            assert_eq!(shown(text).as_deref(), Some(markers));
        }
        assert_eq!(["", "X", "X,X", "X,O,Z", "(X,O"].map(shown), [const { None }; 5]);
    }
}
