use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::*;
use crate::board::{Outcome, Side};
use crate::engine::GameValue;
use crate::players::Strategy;
use crate::players::tactics::TacticalSearch;

fn story(game: &str, moves: &[i64]) -> Story {
    let board = Board::numbered(game, moves).unwrap();
    Story::new(&board, 0, Review::of(&board, 0, 400_000), ["a", "b"])
}

fn played_out(game: &str, strategy: Strategy, seed: u64) -> Board {
    let (mut board, mut rng) = (Board::new(game.parse().unwrap()), Xoshiro256PlusPlus::seed_from_u64(seed));
    while let Some(cell) = strategy.choose(&board, &mut rng) {
        board.play(cell).unwrap();
    }
    board
}

#[test]
fn the_turning_point_is_the_last_chance_that_was_thrown_away() {
    for (game, moves, summary) in [
        ("3x3", &[1, 2, 5, 9, 7, 3, 4][..], "at move 2: b played (1 2), which loses, where (2 2) does not lose."),
        ("3x3", &[1, 4, 2, 5, 9, 7, 3], "at move 6: b played (3 1), which loses, where (2 3) wins."),
        ("3x3", &[1, 3, 2, 5, 7, 4, 6, 8, 9], "at move 4: b played (2 2), which does not win, where (2 3) wins."),
        ("qubic", &[1, 17, 2, 18, 3, 19, 64, 62, 4], "at move 8: b played (4 2 4), which loses, where (1 4 2) wins."),
    ] {
        assert_eq!(story(game, moves).summary.unwrap(), format!("Thrown away {summary}"));
    }
}

#[test]
fn a_game_that_was_lost_from_the_start_has_no_turning_point() {
    let story = story("3x4", &[]);
    assert_eq!((story.summary, story.turning_point), (None, None));
    let board = Board::numbered("qubic", &[1, 2]).unwrap();
    let story = Story::new(&board, 0, Review::of(&board, 0, 0), ["a", "b"]);
    assert!(story.summary.unwrap().starts_with("b never had a chance"));
}

#[test]
fn where_no_chance_is_proven_the_range_says_so() {
    let story = story("connect4", &[3, 10, 4, 11, 5, 2, 6]);
    let summary =
        "Lost by move 4: b played column 4, which loses. If there was a way out, it was between moves 2 and 4.";
    assert_eq!(story.summary.unwrap(), summary);
    let win = "From move 5, a could win by force: column 2 forces column 1, column 5 completes a line.";
    assert_eq!((story.forced_win.unwrap().text.as_str(), story.calls.len()), (win, 0));
}

#[test]
fn each_kind_of_miss_is_told() {
    for (game, moves, text) in [
        ("3x3", &[1, 4, 2, 5, 9][..], "Move 5: a played (3 3), and missed the win at (1 3)."),
        ("3x3", &[1, 4, 2, 9], "Move 4: b played (3 3), and did not block (1 3)."),
        ("4x4,line=3,gravity", &[1, 2, 6, 4, 3, 7], "Move 6: b played column 3, and let a win on top of it."),
        ("qubic", &[2, 23, 3, 42, 5, 56, 9, 62, 30], "Move 9: a played (4 2 2), and missed the fork at (1 1 1)."),
        ("qubic", &[2, 23, 3, 42, 5, 56, 9, 62], "Move 8: b played (4 2 4), and let a fork at (1 1 1)."),
    ] {
        assert_eq!(story(game, moves).misses.last().unwrap().text, text);
    }
}

#[test]
fn every_lost_game_has_a_story_however_little_work_is_allowed() {
    for (seed, game) in ["qubic", "connect4", "5x5,line=4", "3x3x3", "3x3x3,gravity"].repeat(4).into_iter().enumerate()
    {
        let board = played_out(game, [Strategy::Random, Strategy::Blocker][seed % 2], seed as u64);
        let review = Review::of(&board, 0, [0, Review::GLANCE][seed / 10]);
        assert!(review.fits(&board, 0) && !review.fits(&Board::new(board.game()), 0));
        assert_eq!(serde_json::from_str::<Review>(&serde_json::to_string(&review).unwrap()).unwrap(), review);
        let story = Story::new(&board, 0, review, ["a", "b"]);
        if let Some(winner) = board.outcome().and_then(Outcome::winner) {
            assert!(story.summary.is_some(), "{game} {seed}");
            assert_eq!(Side::of_move(story.forced_win.unwrap().fact.index), winner, "{game} {seed}");
        }
    }
}

#[test]
fn values_and_turning_points_agree_with_an_exact_search() {
    let mut tactics = TacticalSearch::default();
    for seed in 0..30 {
        let board = played_out("3x3", Strategy::Random, seed);
        // What each move was worth to the side that made it, and the most that another would have been.
        let mut worth = |before: &Board, cell| tactics.value_of(before, cell).unwrap();
        let mut rated = Vec::new();
        for (before, &played) in board.history().iter().zip(board.moves()) {
            let best = before.legal_moves().map(|cell| worth(before, cell)).max().unwrap();
            rated.push((worth(before, played), best));
        }
        let review = Review::of(&board, 0, 400_000);
        for (index, &(value, _)) in rated.iter().enumerate() {
            let mover = Side::of_move(index);
            let winner = (value != GameValue::Draw).then(|| if value == GameValue::Win { mover } else { !mover });
            assert_eq!(review.values[index + 1].unwrap().winner(), winner, "{seed}");
        }
        let last_mistake = rated.iter().rposition(|(played, best)| played < best);
        assert_eq!(review.turning_point.map(|turn| (turn.first, turn.last)), last_mistake.zip(last_mistake), "{seed}");
        let is_thrown = |&index: &usize| rated[index].1 == GameValue::Win && rated[index].0 < GameValue::Win;
        let thrown: Vec<_> = (0..rated.len()).filter(is_thrown).collect();
        assert_eq!(review.thrown_wins.iter().map(|turn| turn.first).collect::<Vec<_>>(), thrown, "{seed}");
        for turn in review.thrown_wins.into_iter().chain(review.turning_point) {
            let better = board.game().cell(turn.better.unwrap() as i64).unwrap();
            assert_eq!(worth(&board.history()[turn.first], better), turn.before, "{seed}");
        }
    }
}

#[test]
fn nobody_is_blamed_for_the_opening() {
    // O's first move loses, and its second lets X fork.
    let board = Board::numbered("3x3", &[1, 2, 5, 9, 7, 3, 4]).unwrap();
    let story = Story::new(&board, 4, Review::of(&board, 4, 400_000), ["a", "b"]);
    let summary = "b never had a chance: the game was lost from the opening, and a never let it slip.";
    assert_eq!((story.summary.unwrap().as_str(), story.turning_point, story.key_position), (summary, None, 4));
    assert!(story.misses.iter().all(|miss| miss.fact.index >= 4) && story.forced_win.unwrap().fact.index == 4);
}
