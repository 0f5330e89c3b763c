//! The book, and the verifier that vouches for it.

use std::collections::BTreeMap;

use crate::board::{Board, Cell, Game, Side};
use crate::engine::book::{Book, EMBEDDED};
use crate::engine::cell_set::CellSet;
use crate::engine::prove::Proof;
use crate::engine::verify::{Refutation, verify};
use crate::engine::{Budget, Engine};

fn verify_book(book: &[u8]) -> Result<u64, Refutation> {
    Engine::new().verify(&Board::new(Game::QUBIC), &Proof { winner: Side::X, book: book.into(), moves: 0 })
}

#[test]
fn the_embedded_book_is_small_and_beats_every_defence() {
    assert!(EMBEDDED.len() < 200_000);
    assert!(verify_book(EMBEDDED).unwrap() > 100_000);
}

#[test]
fn a_book_that_lacks_a_move_is_refuted() {
    let only_the_opening = Book::write(&BTreeMap::from([([CellSet::EMPTY; 2], 0)]));
    assert_eq!(verify_book(&only_the_opening), Err(Refutation([0b01, 0b10])));
}

#[test]
fn strategies_that_cheat_or_lose_are_refuted() {
    assert_eq!(verify([0, 0], true, [|_| vec![64]]), Err(Refutation([0, 0])));
    assert_eq!(verify([0, 0], true, [|_| vec![0]]), Err(Refutation([0b01, 0b10])));
    let lowest_empty = |[x, o]: [u64; 2]| vec![(x | o).trailing_ones() as usize];
    assert!(verify([0, 0], true, [lowest_empty; 2]).is_err());
}

#[test]
fn filling_the_last_cell_is_no_win() {
    let draw = include_str!("../../../tests/tournament/draw.txt").split_whitespace();
    let cells: Vec<_> = draw.map(|number| number.parse::<usize>().unwrap() - 1).collect();
    let [x, o] = [0, 1].map(|side| cells[side..63].iter().step_by(2).map(|cell| 1 << cell).sum());
    assert!(verify([o, x], true, [|_| vec![cells[63]]]).is_err());
}

#[test]
fn other_versions_and_cut_records_are_not_read() {
    assert!(Book::read(b"qubic book 1\n").is_some());
    assert!(Book::read(b"qubic book 2\n").is_none());
    assert!(Book::read(&EMBEDDED[..EMBEDDED.len() - 1]).is_none());
}

#[test]
#[ignore = "asks the engine for two million moves"]
fn the_engines_own_choices_beat_every_defence_on_no_budget() {
    let mut seeds = 0..;
    let choose = move |cube: [u64; 2]| {
        let [x, o] = cube.map(CellSet);
        let moves = x.iter().zip(o.iter()).flat_map(|(x, o)| [x, o]).map(Cell::from_index);
        let position = Board::from_moves(Game::QUBIC, moves).unwrap();
        vec![Engine::new().choose(&position, seeds.next().unwrap(), Budget::work(0)).unwrap().cell.index()]
    };
    assert!(verify([0, 0], true, [choose.clone(), choose]).unwrap() > 100_000);
}
