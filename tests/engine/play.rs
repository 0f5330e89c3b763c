use qubic::board::{Board, Cell, Outcome, Side};
use qubic::engine::{Budget, Engine, GameValue};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;

use crate::{game, recorded_values};

const BRIEF: Budget = Budget::work(50_000);

fn play_out(mut choose: impl FnMut(&Board) -> Cell) -> Option<Side> {
    let mut position = game("");
    while position.outcome().is_none() {
        position.play(choose(&position)).unwrap();
    }
    position.outcome().and_then(Outcome::winner)
}

#[test]
fn the_first_player_beats_the_engine_on_no_budget_with_a_new_seed_each_move() {
    let mut seeds = 0..;
    for _ in 0..20 {
        let winner = play_out(|position| {
            let budget = if position.turn() == Side::X { Budget::work(0) } else { BRIEF };
            Engine::new().choose(position, seeds.next().unwrap(), budget).unwrap().cell
        });
        assert_eq!(winner, Some(Side::X));
    }
}

#[test]
fn the_second_player_beats_an_opponent_who_only_wins_and_blocks() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for seed in 0..20 {
        let winner = play_out(|position| {
            let completing =
                |side| position.legal_moves().find(|&cell| position.line_completed_by(side, cell).is_some());
            match position.turn() {
                Side::X => {
                    completing(Side::X).or(completing(Side::O)).or(position.legal_moves().choose(&mut rng)).unwrap()
                }
                Side::O => Engine::new().choose(position, seed, BRIEF).unwrap().cell,
            }
        });
        assert_eq!(winner, Some(Side::O));
    }
}

#[test]
fn a_seed_repeats_its_move_and_seeds_vary_the_opening() {
    let choose = |moves, seed| Engine::new().choose(&game(moves), seed, BRIEF).unwrap().cell;
    assert!((0..5).all(|seed| choose("2 3 9", seed) == choose("2 3 9", seed)));
    let openings: std::collections::BTreeSet<_> = (0..200).map(|seed| choose("", seed)).collect();
    assert_eq!(openings.len(), 16);
}

#[test]
fn a_line_is_completed_before_one_is_blocked_even_in_a_lost_game() {
    let choose = |moves| Engine::new().choose(&game(moves), 7, BRIEF).unwrap().cell.number();
    assert_eq!(choose("1 17 2 18 3 19"), 4);
    assert_eq!(choose("1 17 2 18 3"), 4);
    assert!([4, 13].contains(&choose("2 23 3 42 5 56 9 62 1")));
}

#[test]
fn drawn_games_stay_drawn() {
    for (mut position, _) in recorded_values().filter(|(_, value)| *value == "draw") {
        while let Ok(chosen) = Engine::new().choose(&position, 3, Budget::MOVE) {
            assert_eq!(chosen.value, Some(GameValue::Draw));
            position.play(chosen.cell).unwrap();
        }
        assert_eq!(position.outcome(), Some(Outcome::Draw));
    }
}

#[test]
fn a_lost_game_is_defended_where_no_forcing_sequence_follows_if_that_can_be_done() {
    let engine = Engine::new();
    let holds = |position: &Board, cell| {
        let mut next = position.clone();
        next.play(cell).unwrap();
        engine.forcing_sequence(&next) == Ok(None)
    };
    for (position, _) in recorded_values().filter(|(_, value)| *value == "loss").step_by(4) {
        let chosen = engine.choose(&position, 0, Budget::MOVE).unwrap().cell;
        let could_hold = position.legal_moves().any(|cell| holds(&position, cell));
        assert_eq!(holds(&position, chosen), could_hold, "{:?}", position.moves());
    }
}

#[test]
fn a_win_that_needs_quiet_moves_is_found_and_kept() {
    let engine = Engine::new();
    for (mut position, _) in recorded_values().filter(|(_, value)| *value == "win").step_by(5) {
        position.play(engine.choose(&position, 0, Budget::MOVE).unwrap().cell).unwrap();
        assert_eq!(engine.solve(&position, Budget::UNLIMITED).unwrap().unwrap().0, GameValue::Loss);
    }
}
