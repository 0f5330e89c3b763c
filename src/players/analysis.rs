//! What `analyze` shows: a sign for each move, and the prospects in words.

use super::advice::{forced_win, values};
use super::tactics::TacticalSearch;
use crate::board::{Board, Cell, Side};
use crate::engine::{Budget, GameValue};

pub struct Analysis {
    ratings: Vec<(Cell, Option<GameValue>)>,
    /// The key to the signs, and then the prospects, in several lines.
    pub text: String,
}

impl Analysis {
    /// Analyzes an unfinished game. `marker` is what the side to move is called, and `spell` writes a move.
    pub fn of(board: &Board, marker: Side, budget: Budget, spell: impl Fn(Cell) -> String) -> Analysis {
        let ratings = values(board, budget);
        let has = |wanted| ratings.iter().any(|&(_, value)| value == wanted);
        let spell_out = |moves: Vec<Cell>| -> String {
            let line = |round: &[Cell]| match round.get(1) {
                Some(&reply) => format!("\n  {marker} {}, {} {}", spell(round[0]), !marker, spell(reply)),
                None => format!("\n  {marker} {} completes a line.", spell(round[0])),
            };
            moves.chunks(2).map(line).collect()
        };
        let prospects = match TacticalSearch::default().best_forcing_sequence(board) {
            Some(moves) => format!("{marker} wins by force:{}", spell_out(moves)),
            // A win that does not start with a threat has many branches, so one stands for all.
            None if has(Some(GameValue::Win)) => match forced_win(board, budget) {
                Some(moves) => {
                    format!("{marker} wins against every defence. Against the engine's:{}", spell_out(moves))
                }
                None => format!("{marker} wins against every defence."),
            },
            None if has(None) => format!("No win for {marker} was found."),
            None if has(Some(GameValue::Draw)) => format!("{marker} can hold a draw."),
            None => format!("{marker} loses against best play."),
        };
        let text = format!("For {marker} to move: + wins, = draws, - loses, ? was not decided.\n{prospects}");
        Analysis { ratings, text }
    }

    /// The sign of a cell that can be played.
    pub fn sign(&self, cell: Cell) -> Option<char> {
        self.ratings.iter().find(|(rated, _)| *rated == cell).map(|(_, value)| match value {
            Some(GameValue::Win) => '+',
            Some(GameValue::Draw) => '=',
            Some(GameValue::Loss) => '-',
            None => '?',
        })
    }
}
