//! What Play asks about a position.

use qubic::board::{Outcome, Side};
use qubic::engine::{Budget, GameValue};
use qubic::internals::Board;
use qubic::internals::report::replay::winning_line;
use qubic::players::advice;
use serde_json::{Value, json};

use crate::{Answer, News, Refusal, numbers};

fn index(side: Side) -> usize {
    usize::from(side == Side::O)
}

pub fn position(board: &Board) -> Value {
    json!({
        "legal": numbers(&Vec::from_iter(board.legal_moves())),
        "turn": index(board.turn()),
        "winner": board.outcome().and_then(Outcome::winner).map(index),
        "line": winning_line(board),
    })
}

pub fn hint(board: &Board, seed: u64) -> Answer {
    let hint = advice::hint(board, seed, Budget::MOVE).ok_or_else(|| Refusal::saying("the game is over"))?;
    Ok(json!({
        "cell": hint.cell.number(),
        "purpose": hint.reason.text(!board.turn()),
        "lines": Vec::from_iter(hint.lines.iter().map(|line| numbers(line))),
    }))
}

/// Tells what each round has decided, so that the easy cells do not wait for the hard ones.
pub fn values(board: &Board, news: &News) -> Value {
    for budget in [Budget::MOVE, advice::ANALYSIS_BUDGET] {
        let rated = advice::values(board, budget);
        let word = |value: Option<GameValue>| value.map_or("unknown".into(), |value| value.to_string());
        news.tell(Vec::from_iter(rated.iter().map(|&(cell, value)| (cell.number(), word(value)))));
        if rated.iter().all(|(_, value)| value.is_some()) {
            break;
        }
    }
    Value::Null
}

/// The whole game, from its first move.
pub fn forced_win(board: &Board) -> Value {
    let end = advice::forced_win(board, advice::ANALYSIS_BUDGET)
        .map(|moves| moves.into_iter().fold(board.clone(), |board, cell| board.after(cell)));
    end.map(|end| json!({"cells": numbers(end.moves()), "line": winning_line(&end)})).into()
}
