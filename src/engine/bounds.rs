//! Shortcuts that show, without a search, that a side cannot win or that a move need not be tried.

use super::bitboard::Bitboard;
use super::cell_set::CellSet;
use super::geometry::{Lines, THROUGH, covered, covered_and_crossed, each_line};

/// Whether the waiter can keep the mover from every line.
///
/// The waiter only blocks in these strategies, and they stop the mover even if play goes on until the cube is full.
/// So the waiter's own threats cannot matter: they could only end the game earlier, with the mover still short.
pub fn mover_cannot_win(board: &Bitboard) -> bool {
    let empty = board.empty();
    let lines = without_private_pairs(board.open_lines(), empty);
    potential_is_low(board, lines) || has_pairing(lines, empty)
}

/// Drops each line with two empty cells that lie on none of the other lines: the waiter answers one with the other.
fn without_private_pairs(mut lines: Lines, empty: CellSet) -> Lines {
    loop {
        let (once, twice) = covered_and_crossed(lines);
        let private = once & !twice & empty;
        let (mut seen, mut paired) = (0, 0);
        for cell in private.iter() {
            paired |= seen & THROUGH[cell] & lines;
            seen |= THROUGH[cell];
        }
        if paired == 0 {
            return lines;
        }
        lines &= !paired;
    }
}

/// The Erdős–Selfridge bound. A line with `n` of the mover's markers weighs 2ⁿ, so a complete one weighs 16. If the
/// waiter always takes the cell with most weight through it, the total never again passes what it was on the
/// waiter's first turn.
fn potential_is_low(board: &Bitboard, lines: Lines) -> bool {
    let own = &board.mover;
    let weight = |lines: Lines| {
        let count = |held: Lines| (lines & held).count_ones();
        lines.count_ones() + count(own.ones) + 2 * count(own.twos) + 4 * count(own.threes)
    };
    let total = weight(lines);
    total < 16 && board.empty().iter().all(|cell| total + weight(lines & THROUGH[cell]) < 16)
}

/// Whether each line can be given two empty cells of its own, of which the waiter will get one.
fn has_pairing(lines: Lines, empty: CellSet) -> bool {
    if 2 * lines.count_ones() > (covered(lines) & empty).len() {
        return false;
    }
    let mut pairing = Pairing { owner: [CellSet::EMPTY; 64], free: empty, tried: CellSet::EMPTY };
    each_line(lines).all(|line| {
        (0..2).all(|_| {
            pairing.tried = CellSet::EMPTY;
            pairing.give_cell_to(line & empty)
        })
    })
}

/// A matching of cells to lines, grown by augmenting paths.
struct Pairing {
    /// For each cell given away, the empty cells of the line that has it.
    owner: [CellSet; 64],
    free: CellSet,
    tried: CellSet,
}

impl Pairing {
    fn give_cell_to(&mut self, line: CellSet) -> bool {
        if line.intersects(self.free) {
            let cell = (line & self.free).first();
            self.free = self.free.without(cell);
            self.owner[cell] = line;
            return true;
        }
        let candidates = line & !self.tried;
        self.tried |= candidates;
        let Some(cell) = candidates.iter().find(|&cell| self.give_cell_to(self.owner[cell])) else { return false };
        self.owner[cell] = line;
        true
    }
}

/// The empty cells, less those that another is at least as good as.
///
/// Call a line live if either side could complete it. If every live line through `b` passes through `a`, then the mover
/// can take `a` and follow any strategy for `b` with the two cells exchanged: each line that it would have completed it
/// still completes, and the waiter completes none that is new. Both sides' lines count, so this covers threats too.
pub fn undominated_moves(board: &Bitboard) -> CellSet {
    let live = board.open_lines() | board.passed().open_lines();
    let empty = board.empty();
    let junctions = covered_and_crossed(live).1 & empty;
    let isolated = each_line(live).filter(|line| !line.intersects(junctions));
    let moves = isolated.fold(junctions, |moves, line| moves.with((line & empty).first()));
    if moves.is_empty() { empty.iter().take(1).collect() } else { moves }
}
