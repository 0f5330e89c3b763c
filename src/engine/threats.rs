//! The moves that a forcing sequence can go on with.

use super::bitboard::Bitboard;
use super::cell_set::CellSet;
use super::geometry::{Lines, THROUGH, covered_and_crossed, each_line};

/// What a mover who has no three can do by force in one move.
pub enum ForcingMoves {
    /// This cell makes two threes.
    Fork(usize),
    /// Each of these cells, which may be none, makes one three.
    Threats(CellSet),
}

impl ForcingMoves {
    #[inline(always)]
    pub fn of(board: &Bitboard) -> ForcingMoves {
        debug_assert!(board.wins().is_empty());
        let allowed = match board.threats() {
            CellSet::EMPTY => board.empty(),
            threats if threats.has_several() => CellSet::EMPTY,
            block => block,
        };
        let (twos, crossings) = covered_and_crossed(board.open_twos());
        match crossings & allowed {
            CellSet::EMPTY => ForcingMoves::Threats(twos & allowed),
            forks => ForcingMoves::Fork(forks.first()),
        }
    }
}

/// The two empty cells of each of the mover's open twos. A marker on either forces a block on the other.
#[inline(always)]
pub fn pairs(board: &Bitboard) -> impl Iterator<Item = [usize; 2]> {
    let empty = board.empty();
    each_line(board.open_twos()).map(move |line| [(line & empty).first(), (line & empty).last()])
}

/// The open lines on which the mover has one marker, and that pass through the empty cells of two open twos.
#[inline(always)]
pub fn bridges(board: &Bitboard) -> Lines {
    let (mut once, mut twice) = (0, 0);
    for pair in pairs(board) {
        let through = THROUGH[pair[0]] | THROUGH[pair[1]];
        (once, twice) = (once | through, twice | once & through);
    }
    twice & board.open_ones()
}

/// Threats with their blocks, the most promising first.
///
/// This is the innermost loop of every search, where a branch that cannot be predicted costs more than the arithmetic
/// that avoids it. So a threat is one number, its promise above its two cells, and an unwanted one is overwritten.
pub struct Threats {
    packed: [u16; 64],
    count: usize,
}

impl Threats {
    /// The playable threats that lie on one of the lines `wanted`.
    #[inline(always)]
    pub fn new(board: &Bitboard, playable: CellSet, wanted: Lines) -> Threats {
        let (ones, bridges) = (board.open_ones(), bridges(board));
        let mut threats = Threats { packed: [0; 64], count: 0 };
        for [low, high] in pairs(board) {
            for (cell, block) in [(low, high), (high, low)] {
                let new_twos = ones & THROUGH[cell];
                let promise = 4 * usize::from(new_twos & bridges != 0) + count_to_three(new_twos);
                threats.packed[threats.count] = (promise << 12 | cell << 6 | block) as u16;
                threats.count += usize::from(playable.contains(cell) & (THROUGH[cell] & wanted != 0));
            }
        }
        threats
    }
}

impl Iterator for Threats {
    type Item = [usize; 2];

    #[inline(always)]
    fn next(&mut self) -> Option<[usize; 2]> {
        self.count = self.count.checked_sub(1)?;
        let mut best = self.packed[self.count];
        for other in &mut self.packed[..self.count] {
            (best, *other) = (best.max(*other), best.min(*other));
        }
        Some([best >> 6, best].map(|bits| usize::from(bits % 64)))
    }
}

#[inline(always)]
fn count_to_three(lines: Lines) -> usize {
    let after_one = lines & lines.wrapping_sub(1);
    let after_two = after_one & after_one.wrapping_sub(1);
    usize::from(lines != 0) + usize::from(after_one != 0) + usize::from(after_two != 0)
}
