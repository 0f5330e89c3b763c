use std::fmt;

use crate::board::{Line, Shape};

/// Lines that programs tend to get right or wrong together. It displays in the plural.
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
    pub fn of(shape: Shape, line: &Line) -> Family {
        let (a, b) = (shape.coordinates(line[0]), shape.coordinates(line[1]));
        match (a.row != b.row, a.column != b.column, a.plane != b.plane) {
            (false, _, false) => Family::Horizontal,
            (true, false, false) => Family::Vertical,
            (true, true, false) if shape == Shape::Cube => Family::WithinPlane,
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

    pub fn size(self, shape: Shape) -> usize {
        shape.lines().all().filter(|line| Family::of(shape, line) == self).count()
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Family::Horizontal => "lines along a row",
            Family::Vertical => "lines up a column",
            Family::Pillars => "lines straight through the planes",
            Family::Rising => "rising diagonals",
            Family::Falling => "falling diagonals",
            Family::WithinPlane => "diagonals within a plane",
            Family::AcrossPlanes => "diagonals across the planes",
            Family::Space => "space diagonals",
        })
    }
}
