//! Guesses at which moves are best and how hard they are to prove. No value depends on them, only the time it takes.
//!
//! The numbers were fitted to make the search fast on random positions, none of which is in the benchmark.

use super::bitboard::Bitboard;
use super::cell_set::CellSet;
use super::geometry::{Lines, each_line};
use super::table::{Goal, ProofNumbers};

/// What a cell gains from each open line through it: an untouched one, and the mover's and the waiter's ones and twos.
struct Weights {
    untouched: u16,
    own: [u16; 2],
    other: [u16; 2],
}

const ATTACK: Weights = Weights { untouched: 47, own: [109, 105], other: [30, 153] };
const DEFENCE: Weights = Weights { untouched: 34, own: [112, 130], other: [64, 165] };

/// Moves, the most promising first.
pub struct MoveOrder {
    scores: [u16; 64],
    left: CellSet,
}

impl MoveOrder {
    pub fn new(board: &Bitboard, goal: Goal, moves: CellSet) -> MoveOrder {
        let mut order = MoveOrder { scores: [0; 64], left: moves };
        if moves.has_several() {
            let weights = if goal == Goal::Win { ATTACK } else { DEFENCE };
            order.reward(board.open_lines() & !board.mover.ones, weights.untouched);
            for (side, [one, two]) in [(*board, weights.own), (board.passed(), weights.other)] {
                order.reward(side.open_ones(), one);
                order.reward(side.open_twos(), two);
            }
        }
        order
    }

    pub fn remaining(&self) -> usize {
        self.left.len() as usize
    }

    fn reward(&mut self, lines: Lines, weight: u16) {
        for line in each_line(lines) {
            for cell in line.iter() {
                self.scores[cell] += weight;
            }
        }
    }
}

impl Iterator for MoveOrder {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let cell = self.left.iter().min_by_key(|&cell| !self.scores[cell])?;
        self.left = self.left.without(cell);
        Some(cell)
    }
}

/// The proof numbers to start from, for the side that moves next, after the mover's best-looking move.
///
/// The more open lines the side that plays for a win has, the easier its win and the harder the other's defence.
pub fn initial_numbers(board: &Bitboard, goal: Goal) -> ProofNumbers {
    let attacker = if goal == Goal::Win { *board } else { board.passed() };
    let count = |lines: Lines| lines.count_ones() as f32;
    let (twos, lines) = (count(attacker.open_twos()), count(attacker.open_lines()));
    let ones = count(attacker.open_ones());
    let counterplay = count(attacker.passed().open_twos());
    let attack = exp2(6.1 - 0.9 * twos - 0.14 * ones - 0.065 * lines + 1.05 * counterplay);
    let defence = exp2(-8.7 + 0.35 * twos + 0.23 * ones + 0.13 * lines);
    match goal {
        Goal::Win => ProofNumbers { proof: defence, disproof: attack },
        Goal::AvoidLoss => ProofNumbers { proof: attack, disproof: defence },
    }
}

/// Roughly 2ˣ, and never zero or infinite. Unlike `f32::exp2` it is the same on every machine, as games must be.
fn exp2(x: f32) -> f32 {
    const ONE: f32 = (1 << 23) as f32;
    f32::from_bits(((x.clamp(-40.0, 40.0) + 127.0) * ONE) as u32)
}
