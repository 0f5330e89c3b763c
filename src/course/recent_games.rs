//! Reads a list like `XXXGame` without replaying it.
//!
//! Pairs never change, so a list that has been read stands for the same game for as long as we hold it. Play and
//! searches add moves in front of such a list, or go back to a tail of it, and then only the difference is read.

use std::rc::Rc;

use smallvec::SmallVec;

use super::moves::as_target;
use super::primitives::MoveList;
use crate::board::{Cell, Game};
use crate::host::Value;

/// Copies of the prelude may take turns, each with a game of its own.
const KEPT_GAMES: usize = 4;

/// The games that were read last, the latest first.
pub struct RecentGames([RecentGame; KEPT_GAMES]);

struct RecentGame {
    moves: Rc<MoveList>,
    /// The list as it was after each move.
    tails: Vec<Value>,
}

impl RecentGames {
    pub fn new(game: Game) -> RecentGames {
        RecentGames(std::array::from_fn(|_| RecentGame { moves: Rc::new(MoveList::new(game)), tails: Vec::new() }))
    }

    /// The game that a list of moves stands for, if they are legal.
    #[inline(always)]
    pub fn read(&mut self, list: &Value) -> Option<Rc<MoveList>> {
        let is_latest = match self.0[0].tails.last() {
            Some(latest) => latest.is_eqv(list),
            None => list.is_null(),
        };
        if !is_latest {
            self.make_latest(list)?;
        }
        Some(self.0[0].moves.clone())
    }

    #[inline(never)]
    fn make_latest(&mut self, list: &Value) -> Option<()> {
        let game = self.0[0].moves.game();
        let mut unread = SmallVec::<[(&Value, Cell); 8]>::new();
        let mut tail = list;
        let (slot, shared) = loop {
            if tail.is_null() {
                break (KEPT_GAMES - 1, 0);
            }
            let (written, earlier) = tail.as_pair()?;
            let target = as_target(game, written)?;
            if let Some(known) = self.find(tail, target) {
                break known;
            }
            unread.push((tail, target));
            if unread.len() > game.cell_count() {
                return None;
            }
            tail = earlier;
        };
        self.0[..=slot].rotate_right(1);
        let latest = &mut self.0[0];
        let moves = Rc::make_mut(&mut latest.moves);
        moves.truncate(shared);
        latest.tails.truncate(shared);
        for &(tail, target) in unread.iter().rev() {
            moves.play(target).ok()?;
            latest.tails.push(tail.clone());
        }
        Some(())
    }

    /// Which game has this tail, and after how many moves. `target` is the tail's first move.
    fn find(&self, tail: &Value, target: Cell) -> Option<(usize, usize)> {
        for (slot, recent) in self.0.iter().enumerate() {
            if let Some(index) = recent.moves.indices_of(target).find(|&index| recent.tails[index].is_eqv(tail)) {
                return Some((slot, index + 1));
            }
        }
        None
    }
}
