//! A story's sentences. They count moves from 1.

use super::{Described, ForcedWin, Miss, MissKind, Review};
use crate::board::{Board, Cell, Move};
use crate::engine::{GameValue, TurningPoint};

pub struct Narrator<'a> {
    pub board: &'a Board,
    pub opening: usize,
    pub names: [&'a str; 2],
}

impl Narrator<'_> {
    pub fn summary(&self, review: &Review) -> Option<String> {
        if let Some(turn) = review.turning_point {
            return Some(self.turning_point(turn));
        }
        let values = &review.values[self.opening..];
        let start = values[0].filter(|_| values.iter().all(|&value| value == values[0]))?;
        let side = start.winner()?;
        let (winner, loser) = (self.names[side.index()], self.names[(!side).index()]);
        let since = if self.opening == 0 { "start" } else { "opening" };
        Some(format!("{loser} never had a chance: the game was lost from the {since}, and {winner} never let it slip."))
    }

    fn turning_point(&self, turn @ TurningPoint { first, last, before, after, .. }: TurningPoint) -> String {
        let (name, played, instead) = (self.names[last % 2], self.played(last), self.instead(turn));
        let (from, to) = (first + 1, last + 1);
        let (left, spoils) =
            if after == GameValue::Loss { ("was lost", "loses") } else { ("could not win", "does not win") };
        match before {
            GameValue::Loss if first == last => {
                format!("Lost by move {to}: {played}, which loses. Whether any other move holds is not known.")
            }
            GameValue::Loss => format!(
                "Lost by move {to}: {played}, which loses. If there was a way out, it was between moves {from} and {to}."
            ),
            _ if first < last => format!(
                "Thrown away between moves {from} and {to}: {name} {left} after move {to}, though at move {from} {instead}."
            ),
            _ => format!("Thrown away at move {to}: {played}, which {spoils}, where {instead}."),
        }
    }

    /// The better move, and what it does.
    fn instead(&self, turn: TurningPoint) -> String {
        let keeps = if turn.before == GameValue::Win { "wins" } else { "does not lose" };
        match turn.better {
            Some(number) => format!("{} {keeps}", self.moves_text(&[number], "")),
            None => format!("a move that takes a longer search to find {keeps}"),
        }
    }

    /// Nothing if the turning point has told all that there is.
    pub fn thrown_wins(&self, review: &Review, side: usize) -> Option<Described<TurningPoint>> {
        let thrown: Vec<_> = review.thrown_wins.iter().filter(|turn| turn.first % 2 == side).collect();
        let is_told = |turn: &TurningPoint| review.turning_point.is_some_and(|told| told.first == turn.first);
        let fact = **thrown.iter().rfind(|turn| !is_told(turn))?;
        let occasion = |&turn: &TurningPoint| match (turn.first + 1, turn.last + 1) {
            (from, to) if from == to => format!("at move {to}, where {}", self.instead(turn)),
            (from, to) => format!("between moves {from} and {to}, where at move {from} {}", self.instead(turn)),
        };
        let times = if thrown.len() == 1 { String::new() } else { format!(" {} times:", thrown.len()) };
        let occasions = thrown.into_iter().map(occasion).collect::<Vec<_>>().join("; ");
        Some(Described { fact, text: format!("{} threw away a win{times} {occasions}.", self.names[side]) })
    }

    pub fn miss(&self, &Miss { index, kind, ref cells }: &Miss) -> String {
        let (any, other) = (self.moves_text(cells, " or "), self.names[1 - index % 2]);
        let failure = match kind {
            MissKind::Win => format!("missed the win at {any}"),
            MissKind::Block => format!("did not block {any}"),
            MissKind::Support => format!("let {other} win on top of it"),
            MissKind::Fork => format!("missed the fork at {any}"),
            MissKind::ForkBlock => format!("let {other} fork at {any}"),
        };
        format!("Move {}: {}, and {failure}.", index + 1, self.played(index))
    }

    pub fn forced_win(&self, &ForcedWin { index, ref cells }: &ForcedWin) -> String {
        let rounds = cells.chunks(2).map(|round| match round.len() {
            2 => self.moves_text(round, " forces "),
            _ => format!("{} completes a line", self.moves_text(round, "")),
        });
        let rounds = rounds.collect::<Vec<_>>().join(", ");
        format!("From move {}, {} could win by force: {rounds}.", index + 1, self.names[index % 2])
    }

    fn played(&self, index: usize) -> String {
        format!("{} played {}", self.names[index % 2], self.move_text(self.board.moves()[index]))
    }

    fn moves_text(&self, numbers: &[usize], separator: &str) -> String {
        numbers.iter().map(|number| self.move_text(Cell::from_index(number - 1))).collect::<Vec<_>>().join(separator)
    }

    fn move_text(&self, cell: Cell) -> String {
        match Move::to(self.board.game(), cell) {
            Move::Number(column) => format!("column {column}"),
            list => list.to_string(),
        }
    }
}
