use std::cmp::Reverse;

use super::Record;
use super::record::MoveStats;

/// The order of the standings, in words.
pub const TIE_BREAK: &str = "A win is 1 point and a draw ½. \
    Ties are broken by the points from games among those tied, then by fewer forfeits given.";

/// One competitor's results.
#[derive(Clone, Debug, Default)]
pub struct Standing {
    pub competitor: usize,
    /// Counted from 1. Those whom the tie-break cannot part share one.
    pub rank: usize,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
    /// Games that it lost by a fault of its own.
    pub forfeits: usize,
    /// Games that it won by the other's fault.
    pub forfeits_received: usize,
    pub tally: MoveStats,
    /// Whether another has the same points.
    is_tied: bool,
    half_points_among_tied: usize,
}

impl Standing {
    pub fn points(&self) -> f64 {
        self.half_points() as f64 / 2.0
    }

    /// Its points against those with the same points as itself, if there are any such.
    pub fn tie_break(&self) -> Option<f64> {
        self.is_tied.then(|| self.half_points_among_tied as f64 / 2.0)
    }

    fn half_points(&self) -> usize {
        2 * self.wins + self.draws
    }

    fn order(&self) -> impl Ord + use<> {
        (Reverse(self.half_points()), Reverse(self.half_points_among_tied), self.forfeits)
    }

    fn count(&mut self, record: &Record, side: usize) {
        let forfeited = usize::from(record.forfeit.is_some());
        match record.winning_side {
            None => self.draws += 1,
            Some(winner) if winner == side => {
                self.wins += 1;
                self.forfeits_received += forfeited;
            }
            Some(_) => {
                self.losses += 1;
                self.forfeits += forfeited;
            }
        }
        self.tally.add(record.tallies[side]);
    }
}

/// The best first.
pub fn standings(competitors: usize, records: &[Record]) -> Vec<Standing> {
    let mut table: Vec<_> = (0..competitors).map(|competitor| Standing { competitor, ..Standing::default() }).collect();
    let sides = || records.iter().flat_map(|record| [(record, 0), (record, 1)]);
    for (record, side) in sides() {
        table[record.players[side]].count(record, side);
    }
    for (record, side) in sides() {
        if table[record.players[0]].half_points() == table[record.players[1]].half_points() {
            table[record.players[side]].half_points_among_tied += record.half_points(side);
        }
    }
    table.sort_by_key(Standing::order);
    for place in 0..table.len() {
        table[place].rank = 1 + table.partition_point(|other| other.order() < table[place].order());
        table[place].is_tied =
            table.iter().filter(|other| other.half_points() == table[place].half_points()).count() > 1;
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tournament::Reason;

    fn ranks(competitors: usize, records: &[Record]) -> Vec<(usize, usize, f64)> {
        standings(competitors, records).iter().map(|row| (row.rank, row.competitor, row.points())).collect()
    }

    #[test]
    fn the_games_among_the_tied_come_before_forfeits() {
        let win = |winner, loser, reason| Record::sample([winner, loser], Some(0), reason);
        let records =
            [win(1, 0, Reason::Line), win(0, 2, Reason::Line), win(2, 1, Reason::Error), win(2, 3, Reason::Line)];
        assert_eq!(ranks(4, &records), [(1, 2, 2.0), (2, 1, 1.0), (3, 0, 1.0), (4, 3, 0.0)]);
        assert!(standings(4, &records).iter().map(Standing::tie_break).eq([None, Some(1.0), Some(0.0), None]));
    }

    #[test]
    fn fewer_forfeits_part_those_still_tied() {
        let records = [Record::sample([0, 1], Some(1), Reason::Error), Record::sample([1, 0], Some(1), Reason::Line)];
        assert_eq!(ranks(2, &records), [(1, 1, 1.0), (2, 0, 1.0)]);
    }

    #[test]
    fn a_full_tie_shares_its_rank() {
        assert_eq!(ranks(3, &[Record::sample([1, 2], None, Reason::Full)]), [(1, 1, 0.5), (1, 2, 0.5), (3, 0, 0.0)]);
    }
}
