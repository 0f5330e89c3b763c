//! A win in which every reply is forced.

use super::bitboard::Bitboard;
use super::cell_set::CellSet;
use super::geometry::covered;

/// The moves of both sides in turn, ending with the one that completes the attacker's line.
#[derive(Clone, Copy, Debug)]
pub struct ForcingSequence {
    /// The last move comes first, since a search learns the moves in that order.
    backwards: [u8; 64],
    length: usize,
}

impl ForcingSequence {
    pub const EMPTY: ForcingSequence = ForcingSequence { backwards: [0; 64], length: 0 };

    /// The sequence of one move, which completes a line.
    pub fn completing(cell: usize) -> ForcingSequence {
        let mut sequence = ForcingSequence::EMPTY;
        sequence.prepend([cell]);
        sequence
    }

    /// The sequence that makes two threats by `fork`, has one blocked, and carries out the other.
    pub fn forking(board: &Bitboard, fork: usize) -> ForcingSequence {
        debug_assert!(board.after(fork).threats().has_several());
        let mut sequence = ForcingSequence::EMPTY;
        for cell in board.after(fork).threats().iter().take(2).chain([fork]) {
            sequence.prepend([cell]);
        }
        sequence
    }

    pub fn prepend<const N: usize>(&mut self, moves: [usize; N]) {
        for cell in moves.into_iter().rev() {
            self.backwards[self.length] = cell as u8;
            self.length += 1;
        }
    }

    pub fn moves(&self) -> impl ExactSizeIterator<Item = usize> {
        self.backwards[..self.length].iter().rev().map(|&cell| usize::from(cell))
    }

    pub fn first_move(&self) -> usize {
        usize::from(self.backwards[self.length - 1])
    }

    pub fn threats_before_fork(&self) -> u8 {
        (self.length.saturating_sub(3) / 2) as u8
    }

    /// The cells on which one more marker of the defender's could spoil this sequence from `board`.
    ///
    /// A marker anywhere else takes no cell of the sequence, and joins no open two that the defender has before any of
    /// the attacker's moves up to the fork. So it blocks nothing and makes no threat, and the sequence still wins.
    pub fn zone(&self, board: &Bitboard) -> CellSet {
        let used: CellSet = self.moves().collect();
        let mut board = board.passed();
        let mut twos = board.open_twos();
        let mut moves = self.moves().take(self.length.saturating_sub(3));
        while let (Some(threat), Some(block)) = (moves.next(), moves.next()) {
            board = Bitboard { mover: board.mover.with(block), waiter: board.waiter.with(threat) };
            twos |= board.open_twos();
        }
        used | covered(twos)
    }
}
