//! Shortcuts that show, without a search, that a side cannot win or that a move need not be tried.

use super::board::Board;
use super::geometry::{Cells, Lines, THROUGH, covered_and_crossed, each, each_line, first, only, several};

/// Whether the waiter can keep the mover from every line.
///
/// The waiter only blocks in these strategies, and they stop the mover even if play goes on until the cube is full.
/// So the waiter's own threats cannot matter: they could only end the game earlier, with the mover still short.
pub fn mover_cannot_win(board: &Board) -> bool {
    let empty = board.empty();
    let lines = without_private_pairs(board.open_lines(), empty);
    potential_is_low(board, lines) || has_pairing(lines, empty)
}

/// Drops each line with two empty cells that lie on none of the other lines: the waiter answers one with the other.
fn without_private_pairs(mut lines: Lines, empty: Cells) -> Lines {
    loop {
        let (once, twice) = covered_and_crossed(lines);
        let private = once & !twice & empty;
        let (mut seen, mut paired) = (0, 0);
        for cell in each(private) {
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
fn potential_is_low(board: &Board, lines: Lines) -> bool {
    let own = &board.mover;
    let weight = |lines: Lines| {
        let count = |held: Lines| (lines & held).count_ones();
        lines.count_ones() + count(own.ones) + 2 * count(own.twos) + 4 * count(own.threes)
    };
    let total = weight(lines);
    total < 16 && each(board.empty()).all(|cell| total + weight(lines & THROUGH[cell]) < 16)
}

/// Whether each line can be given two empty cells of its own, of which the waiter will get one.
fn has_pairing(lines: Lines, empty: Cells) -> bool {
    if 2 * lines.count_ones() > (super::geometry::covered(lines) & empty).count_ones() {
        return false;
    }
    let mut pairing = Pairing { owner: [0; 64], free: empty, tried: 0 };
    each_line(lines).all(|line| {
        (0..2).all(|_| {
            pairing.tried = 0;
            pairing.give_cell_to(line & empty)
        })
    })
}

/// A matching of cells to lines, grown by augmenting paths.
struct Pairing {
    /// For each cell given away, the empty cells of the line that has it.
    owner: [Cells; 64],
    free: Cells,
    tried: Cells,
}

impl Pairing {
    fn give_cell_to(&mut self, line: Cells) -> bool {
        if line & self.free != 0 {
            let cell = first(line & self.free);
            self.free &= !only(cell);
            self.owner[cell] = line;
            return true;
        }
        let candidates = line & !self.tried;
        self.tried |= candidates;
        let Some(cell) = each(candidates).find(|&cell| self.give_cell_to(self.owner[cell])) else { return false };
        self.owner[cell] = line;
        true
    }
}

/// The empty cells, less those that another is at least as good as.
///
/// Call a line live if either side could complete it. If every live line through `b` passes through `a`, then the mover
/// can take `a` and follow any strategy for `b` with the two cells exchanged: each line that it would have completed it
/// still completes, and the waiter completes none that is new. Both sides' lines count, so this covers threats too.
pub fn undominated_moves(board: &Board) -> Cells {
    let live = board.open_lines() | board.passed().open_lines();
    let empty = board.empty();
    let junctions = covered_and_crossed(live).1 & empty;
    let isolated = each_line(live).filter(|line| line & junctions == 0);
    let moves = isolated.fold(junctions, |moves, line| moves | only(first(line & empty)));
    if moves == 0 && several(empty) {
        only(first(empty))
    } else if moves == 0 {
        empty
    } else {
        moves
    }
}
