//! Every way in which the search avoids work must leave values as they are.

use super::naive::{self, Minimax, endgames, positions};
use crate::engine::bitboard::Bitboard;
use crate::engine::bounds::{mover_cannot_win, undominated_moves};
use crate::engine::cell_set::CellSet;
use crate::engine::forcing::ForcingSearch;
use crate::engine::geometry::LINES;
use crate::engine::symmetry::{Symmetry, canonical, distinct_moves};
use crate::engine::{Budget, Engine, GameValue};

fn small_positions() -> impl Iterator<Item = Bitboard> {
    endgames(9).take(400).chain(endgames(10).take(100)).chain(positions(55).take(100))
}

fn middle_games() -> impl Iterator<Item = Bitboard> {
    [8, 11, 14, 19, 26, 35].into_iter().flat_map(|markers| positions(markers).take(60))
}

fn symmetries() -> impl Iterator<Item = Symmetry> {
    (0..192).map(Symmetry::selected_by)
}

#[test]
fn the_lines_are_the_boards_and_192_different_symmetries_keep_them() {
    let sorted = |mut lines: Vec<CellSet>| {
        lines.sort_unstable();
        lines
    };
    let images: Vec<_> = symmetries().map(|symmetry| LINES.map(|line| symmetry.apply(line)).to_vec()).collect();
    assert_eq!(images[0], LINES);
    for (index, image) in images.iter().enumerate() {
        assert_eq!(sorted(image.clone()), sorted(naive::LINES.clone()));
        assert!(!images[..index].contains(image));
    }
}

#[test]
fn symmetric_positions_share_their_canonical_form() {
    for board in positions(2).take(10).chain(positions(7).take(10)) {
        let (least, _) = canonical(board.cells());
        for image in symmetries().map(|symmetry| board.cells().map(|cells| symmetry.apply(cells))) {
            let (found, symmetry) = canonical(image);
            assert_eq!((found, image.map(|cells| symmetry.apply(cells))), (least, least));
        }
    }
}

#[test]
fn distinct_moves_lead_to_each_position_once() {
    for board in (0..5).flat_map(|markers| positions(markers).take(20)) {
        let reached = |moves: CellSet| {
            let mut forms: Vec<_> = moves.iter().map(|cell| canonical(board.after(cell).cells()).0).collect();
            forms.sort_unstable();
            forms.dedup();
            forms
        };
        assert_eq!(reached(distinct_moves(board.cells(), board.empty())), reached(board.empty()));
    }
    assert_eq!(distinct_moves([CellSet::EMPTY; 2], CellSet::ALL).len(), 2);
}

#[test]
fn a_side_that_the_bounds_stop_cannot_win() {
    let stopped: Vec<_> = small_positions().filter(mover_cannot_win).collect();
    assert!(stopped.len() > 100);
    for board in stopped {
        assert_ne!(Minimax::default().value(board.cells()), GameValue::Win, "{board:?}");
    }
}

#[test]
fn an_undominated_move_is_as_good_as_any() {
    for board in small_positions() {
        let mut minimax = Minimax::default();
        let best = undominated_moves(&board).iter().map(|cell| minimax.after(board.cells(), cell)).max();
        assert_eq!(best, Some(minimax.value(board.cells())), "{board:?}");
    }
}

#[test]
fn the_shortest_sequence_wins_and_none_is_shorter() {
    let mut forcing = ForcingSearch::new();
    let mut long_ones = 0;
    for board in middle_games() {
        let sequence = forcing.shortest(&board, u64::MAX);
        let moves = sequence.map_or(usize::MAX, |sequence| sequence.moves().len().div_ceil(2));
        assert!(sequence.is_none_or(|sequence| naive::replays(board.cells(), sequence.moves().step_by(2))));
        assert!(!naive::forces_win(board.cells(), (moves - 1).min(5)), "{board:?}");
        assert_eq!(forcing.thorough(&board, u64::MAX).is_some(), sequence.is_some());
        long_ones += usize::from(sequence.is_some() && moves > 4);
    }
    assert!(long_ones > 10);
}

#[test]
fn a_sequence_survives_any_marker_outside_its_zone() {
    let mut forcing = ForcingSearch::new();
    let mut tried = 0;
    for board in middle_games() {
        let Some(sequence) = forcing.quick(&board) else { continue };
        for cell in (board.empty() & !sequence.zone(&board)).iter() {
            let cells = [board.mover.cells, board.waiter.cells.with(cell)];
            assert!(naive::replays(cells, sequence.moves().step_by(2)), "{board:?} with {cell}");
            tried += 1;
        }
    }
    assert!(tried > 1000);
}

#[test]
fn moves_struck_out_as_unsafe_lose() {
    let mut struck = 0;
    for board in small_positions() {
        let safe = Engine::new().run(Budget::UNLIMITED, |search| search.safe_moves(&board, board.empty()));
        let mut minimax = Minimax::default();
        for cell in (board.empty() & !safe).iter() {
            assert_eq!(minimax.after(board.cells(), cell), GameValue::Loss, "{board:?} with {cell}");
            struck += 1;
        }
    }
    assert!(struck > 300);
}

#[test]
fn values_and_moves_agree_with_minimax() {
    let mut seen = Vec::new();
    for board in small_positions() {
        let mut minimax = Minimax::default();
        let value = minimax.value(board.cells());
        Engine::new().run(Budget::UNLIMITED, |search| {
            let ((solved, cell), (chosen, _)) = (search.solve(&board).unwrap(), search.choose(&board));
            let achieved = [cell, chosen].map(|cell| minimax.after(board.cells(), cell));
            assert_eq!((solved, achieved), (value, [value; 2]), "{board:?}");
            for (cell, rated) in search.rate_moves(&board) {
                assert_eq!(rated, Some(minimax.after(board.cells(), cell)), "{board:?} with {cell}");
            }
        });
        seen.push(value);
    }
    assert!([GameValue::Win, GameValue::Draw, GameValue::Loss].iter().all(|value| seen.contains(value)));
}
