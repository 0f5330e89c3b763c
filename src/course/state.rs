//! What the course's natives keep for one interpreter.

use std::cell::RefCell;
use std::path::PathBuf;

use super::following::FollowedGames;
use super::recent_games::RecentGames;
use super::{Assignment, primitives};
use crate::board::{Cell, Move, Side};
use crate::host::{self, Value};

pub struct State {
    pub assignment: Assignment,
    pub greeting: Value,
    pub recent_games: RefCell<RecentGames>,
    pub followed_games: RefCell<FollowedGames>,
    /// What `(check-program)` has asked the prompt's host to check.
    pub file_to_check: RefCell<Option<PathBuf>>,
    /// The move that takes each cell. Lists of moves share these.
    moves: Vec<Value>,
    markers: [Value; 2],
}

impl State {
    pub fn new(assignment: Assignment) -> State {
        let game = assignment.game;
        let moves = game.cells().map(|cell| match Move::to(game, cell) {
            Move::Number(column) => column.into(),
            Move::List(numbers) => Value::list(numbers),
        });
        State {
            assignment,
            greeting: Value::string(&primitives::greeting(game)),
            recent_games: RefCell::new(RecentGames::new(game)),
            followed_games: RefCell::new(FollowedGames::new()),
            file_to_check: RefCell::default(),
            moves: moves.collect(),
            markers: [Side::X, Side::O].map(|side| Value::symbol(&side.to_string())),
        }
    }

    /// Uses that of the interpreter which is running.
    #[inline(always)]
    pub fn with<T>(work: impl FnOnce(&State) -> T) -> T {
        host::with_extension_state(work)
    }

    pub fn move_to(&self, cell: Cell) -> Value {
        self.moves[cell.index()].clone()
    }

    pub fn marker(&self, side: Side) -> Value {
        self.markers[side.index()].clone()
    }
}
