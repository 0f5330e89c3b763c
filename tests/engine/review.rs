use qubic::board::{Board, Game, Outcome, Side};
use qubic::engine::{Budget, Engine, GameValue, Unplayable};

use crate::game;

/// X has two twos that cross at cell 1.
const FORK: &str = "2 23 3 42 5 56 9 62";

#[test]
fn a_forcing_sequence_is_spelt_out_to_the_last_move() {
    let mut position = game(FORK);
    let sequence = Engine::new().forcing_sequence(&position).unwrap().unwrap();
    assert_eq!((sequence.len(), sequence[0].number()), (3, 1));
    sequence.into_iter().for_each(|cell| position.play(cell).unwrap());
    assert_eq!(position.outcome().and_then(Outcome::winner), Some(Side::X));
    assert_eq!(Engine::new().forcing_sequence(&game("1 2")), Ok(None));
}

#[test]
fn analysis_rates_every_empty_cell() {
    let rated = Engine::new().analyze(&game("1 17 2 18 3 19"), Budget::work(100_000)).unwrap();
    assert_eq!(rated.len(), 58);
    for rated in rated.iter().filter(|rated| rated.cell.number() != 20) {
        assert_eq!(rated.value, Some(if rated.cell.number() == 4 { GameValue::Win } else { GameValue::Loss }));
    }
}

#[test]
fn the_first_blunder_is_found_for_either_side() {
    // X leaves its line unfinished and O's unblocked; O then does the same.
    let played = game("1 17 2 18 3 19 64 62 4");
    let find = |side| Engine::new().first_blunder(&played, side, Budget::work(0)).unwrap().unwrap();
    let summary = |side| {
        let blunder = find(side);
        (blunder.index, blunder.side, blunder.played.number(), blunder.before, blunder.after)
    };
    assert_eq!(summary(Some(Side::X)), (6, Side::X, 64, GameValue::Win, GameValue::Loss));
    assert_eq!(summary(Some(Side::O)), (7, Side::O, 62, GameValue::Win, GameValue::Loss));
    assert_eq!((find(None), find(None).better.number()), (find(Some(Side::X)), 4));
}

#[test]
fn a_blunder_is_looked_for_only_on_the_cube() {
    let board = Board::new(Game::CONNECT_FOUR);
    assert_eq!(Engine::new().first_blunder(&board, None, Budget::MOVE), Err(Unplayable::NotTheCube));
}

#[test]
fn a_perfect_game_has_no_blunder() {
    let mut position = game("");
    while let Ok(chosen) = Engine::new().choose(&position, 5, Budget::work(20_000)) {
        position.play(chosen.cell).unwrap();
    }
    assert_eq!(Engine::new().first_blunder(&position, None, Budget::MOVE), Ok(None));
}
