use std::collections::HashSet;

use sha2::{Digest, Sha256};

use super::long_games::is_quiet;
use super::*;
use crate::board::{Cell, Outcome, Side};

const RELEASED: [Game; 2] = [Game::QUBIC, Game::CONNECT_FOUR];

fn suite(name: &str) -> Suite {
    Suite::new(name.parse().unwrap(), 0)
}

/// A hash of the moves of every position.
fn fingerprint(suite: &Suite) -> String {
    let endings = suite.endings.iter().chain(&suite.long_runs).chain(&suite.crossings).map(Ending::end);
    let siblings = suite.siblings.iter().map(|sibling| &sibling.position);
    let others =
        suite.long_games.iter().chain(&suite.quiet_positions).chain(siblings).chain(suite.swaps.iter().flatten());
    let mut hash = Sha256::new();
    for board in endings.chain(others.chain(&suite.whole_games).chain(&suite.multi_threat_positions).cloned()) {
        hash.update(format!("{:?}", Vec::from_iter(board.moves().iter().map(|cell| cell.number()))));
    }
    hash.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn a_seed_gives_the_suite_that_grades_have_relied_on() {
    let pinned = [
        ("qubic", 0, "f274ef1c70513255"),
        ("qubic", 7, "764b3f49516c124b"),
        ("connect4", 0, "7a18c08e947a98b5"),
        ("connect4", 7, "0b6eb15167bc7f3c"),
        ("5x8,line=4", 0, "c886794ac6943fc2"),
        ("4x4x4,gravity", 0, "43113718b0046df8"),
        ("12x12,line=3", 0, "7e48f19d5de98b1d"),
    ];
    let found = pinned.map(|(name, seed, _)| fingerprint(&Suite::new(name.parse().unwrap(), seed)));
    assert_eq!(found, pinned.map(|(.., hash)| hash));
}

#[test]
fn every_line_is_won_by_both_sides_with_each_cell_that_can_come_last() {
    for (name, ways) in [("qubic", 76 * 4), ("connect4", 48 * 4 + 21), ("3x3", 8 * 3), ("5x8,line=4", 61 * 4)] {
        for seed in 0..3 {
            let suite = Suite::new(name.parse().unwrap(), seed);
            let way = |ending: &&Ending| (ending.before.turn(), ending.line().unwrap(), ending.last);
            assert_eq!(suite.wins().iter().map(way).collect::<HashSet<_>>().len(), 2 * ways, "{name} {seed}");
        }
    }
}

#[test]
fn the_released_games_have_many_near_misses_and_draws_whose_last_cell_no_threat_leads_to() {
    for game in RELEASED {
        let Suite { endings, long_games, siblings, .. } = Suite::new(game, 0);
        for kind in [NearMiss::Mixed, NearMiss::Bent, NearMiss::Wrapped] {
            assert!(endings.iter().filter(|ending| ending.near_miss == Some(kind)).count() > 50, "{game} {kind:?}");
        }
        assert!(long_games.iter().all(|board| board.outcome() == Some(Outcome::Draw)), "{game}");
        assert!(long_games.iter().filter(|draw| is_quiet(&before_last(draw, 1))).count() >= 7, "{game}");
        assert_eq!(siblings.iter().map(|sibling| sibling.cell).collect::<HashSet<_>>().len(), game.cell_count());
    }
}

#[test]
fn the_released_games_have_the_positions_that_real_games_end_in() {
    for (game, seed) in RELEASED.into_iter().flat_map(|game| [(game, 0), (game, 1), (game, 2)]) {
        let Suite { long_runs, crossings, multi_threat_positions, .. } = Suite::new(game, seed);
        let counts = |board: &Board| [board.turn(), !board.turn()].map(|side| board.winning_moves(side).count());
        assert_eq!(counts(&multi_threat_positions[0]), [0, 2], "{game} {seed}");
        for side in [Side::X, Side::O] {
            let has = |kind| multi_threat_positions.iter().any(|board| board.turn() == side && counts(board) == kind);
            assert!([[0, 2], [2, 0], [1, 1]].into_iter().all(has), "{game} {seed} {side}");
            let own = |endings: &[Ending]| endings.iter().filter(|ending| ending.before.turn() == side).count();
            assert!(own(&crossings) >= 8 && (own(&long_runs) >= 8 || game == Game::QUBIC), "{game} {seed} {side}");
        }
    }
}

#[test]
fn where_no_draw_exists_the_long_games_come_close() {
    let lengths: Vec<_> = suite("3x3x3").long_games.iter().map(|board| board.moves().len()).collect();
    assert!(lengths.iter().all(|length| (18..27).contains(length)), "{lengths:?}");
}

#[test]
fn a_large_board_is_sampled_in_every_direction_and_up_to_its_corners() {
    let suite = suite("10x10x10");
    let lines: HashSet<_> = suite.endings.iter().filter_map(Ending::line).collect();
    assert_eq!(HashSet::<_>::from_iter(lines.iter().map(|line| line[1].index() - line[0].index())).len(), 13);
    assert!([0, 999].iter().all(|&corner| lines.iter().any(|line| line.contains(&Cell::from_index(corner)))));
    assert!(suite.endings.len() < 500 && suite.siblings.len() <= 600);
}

/// What the checks take for granted.
fn assert_usable(game: Game) {
    let suite = Suite::new(game, 1);
    let is_won = |board: &Board| board.outcome().and_then(Outcome::winner).is_some();
    assert!(suite.wins().iter().any(|win| Family::of(game, win.line().unwrap()).is_straight()), "{game}");
    for ending in suite.endings.iter().chain(&suite.long_runs).chain(&suite.crossings) {
        assert_eq!(is_won(&ending.end()), ending.near_miss.is_none(), "{game}");
    }
    assert!(suite.long_games.len() >= 3, "{game}");
    assert!(suite.long_games.iter().all(|board| !is_won(board) && board.moves().len() >= 4), "{game}");
    assert!(suite.quiet_positions.iter().all(|board| board.outcome().is_none() && is_quiet(board)), "{game}");
    let markers = |board: &Board| Vec::from_iter(game.cells().map(|cell| board.marker(cell)));
    let boards: HashSet<_> = suite.siblings.iter().map(|sibling| markers(&sibling.position)).collect();
    assert!(boards.len() == suite.siblings.len() && boards.len() > 3, "{game}");
    assert!(suite.swaps.iter().all(|[a, b]| markers(a) != markers(b)), "{game}");
}

/// Every game on boards of these sizes whose line has one of these lengths.
fn games(sizes: &[&str], lengths: &[usize]) -> Vec<Game> {
    let names = sizes.iter().flat_map(|size| lengths.iter().map(move |length| format!("{size},line={length}")));
    names.flat_map(|name| [format!("{name},gravity"), name]).filter_map(|name| name.parse().ok()).collect()
}

#[test]
fn the_smallest_boards_have_usable_suites() {
    games(&["2x3", "3x2", "2x4", "4x2", "5x2", "3x3", "2x2x3", "2x3x2", "3x2x2"], &[3, 4])
        .into_iter()
        .for_each(assert_usable);
}

#[test]
#[ignore = "takes minutes"]
fn boards_up_to_the_limits_have_usable_suites() {
    games(&["8x8", "2x30", "30x2", "30x30", "30x16x2"], &[3, 30]).into_iter().for_each(assert_usable);
    games(&["3x3x3", "2x5x5", "10x10x10"], &[3, 10]).into_iter().for_each(assert_usable);
}
