use std::num::NonZeroUsize;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use qubic::board::{Board, Game};
use qubic::engine::{Budget, Engine, GameValue, Unplayable};

use crate::{game, recorded_values};

/// Far beyond any budget in these tests.
const HARD: &str = "61 13 52 64 53";

fn check_recorded_values(engine: Engine, budget: Budget, step: usize) {
    for (mut game, recorded) in recorded_values().filter(|(_, value)| *value != "unknown").step_by(step) {
        let (value, cell) = engine.solve(&game, budget).unwrap().unwrap();
        assert_eq!(value.to_string(), recorded, "{:?}", game.moves());
        game.play(cell).unwrap();
        if let Ok(reply) = engine.solve(&game, budget) {
            assert_eq!(reply.unwrap().0, !value, "{:?}", game.moves());
        }
    }
}

#[test]
fn recorded_values_are_found_with_moves_that_achieve_them() {
    check_recorded_values(Engine::new(), Budget::UNLIMITED, 1);
}

#[test]
fn threads_and_a_tiny_table_change_no_value() {
    let engine = Engine::new().with_threads(NonZeroUsize::new(3).unwrap()).with_memory_mb(1);
    check_recorded_values(engine, Budget::UNLIMITED, 3);
}

#[test]
fn every_kind_of_budget_ends_a_search_without_a_guess() {
    let stop = AtomicBool::new(true);
    for budget in [Budget::work(100_000), Budget::time(Duration::from_millis(5)), Budget::UNLIMITED.or_until(&stop)] {
        let engine = Engine::new().with_threads(NonZeroUsize::new(2).unwrap());
        assert_eq!(engine.solve(&game(HARD), budget), Ok(None));
        assert_eq!(engine.choose(&game(HARD), 0, budget).unwrap().value, None);
        assert_eq!(engine.analyze(&game(HARD), budget).unwrap().len(), 59);
    }
}

#[test]
fn the_empty_cube_is_won_on_no_budget() {
    let (value, _) = Engine::new().solve(&game(""), Budget::work(0)).unwrap().unwrap();
    assert_eq!(value, GameValue::Win);
}

#[test]
fn finished_games_and_other_boards_are_refused() {
    let solve = |position| Engine::new().solve(&position, Budget::MOVE);
    assert_eq!(solve(game("1 17 2 18 3 19 4")), Err(Unplayable::GameOver));
    assert_eq!(solve(Board::new(Game::CONNECT_FOUR)), Err(Unplayable::NotTheCube));
}
