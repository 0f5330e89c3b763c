use crate::board::{Game, Line};

/// Lines that programs tend to get right or wrong together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    Horizontal,
    Vertical,
    Pillars,
    Rising,
    Falling,
    WithinPlane,
    AcrossPlanes,
    Space,
}

impl Family {
    pub fn of(game: Game, line: &Line) -> Family {
        let (a, b) = (game.coordinates(line[0]), game.coordinates(line[1]));
        match (a.row != b.row, a.column != b.column, a.plane != b.plane) {
            (false, _, false) => Family::Horizontal,
            (true, false, false) => Family::Vertical,
            (true, true, false) if !game.is_flat() => Family::WithinPlane,
            (true, true, false) if a.column < b.column => Family::Rising,
            (true, true, false) => Family::Falling,
            (false, false, true) => Family::Pillars,
            (true, true, true) => Family::Space,
            (_, _, true) => Family::AcrossPlanes,
        }
    }

    pub fn is_straight(self) -> bool {
        matches!(self, Family::Horizontal | Family::Vertical | Family::Pillars)
    }

    /// So many of its lines, such as "4 space diagonals". A single one gets no number.
    pub fn counted(self, count: usize) -> String {
        let (noun, place) = match self {
            Family::Horizontal => ("line", " along a row"),
            Family::Vertical => ("line", " up a column"),
            Family::Pillars => ("line", " straight through the planes"),
            Family::Rising => ("rising diagonal", ""),
            Family::Falling => ("falling diagonal", ""),
            Family::WithinPlane => ("diagonal", " within a plane"),
            Family::AcrossPlanes => ("diagonal", " across the planes"),
            Family::Space => ("space diagonal", ""),
        };
        if count == 1 { format!("{noun}{place}") } else { format!("{count} {noun}s{place}") }
    }
}
