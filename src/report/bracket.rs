//! The playoff as report.html draws it.
//!
//! The presentation plays its games in order, so each part says after which game it may be shown. 0 is from the start.

use super::results::Played;
use crate::terminal::printable;
use crate::tournament::{Record, Seeded, Tie, Tournament};

pub struct Bracket {
    /// Each round's name and ties.
    pub rounds: Vec<(String, Vec<TieCard>)>,
    pub champion: Option<Revealed>,
}

pub struct TieCard {
    /// `None` until an earlier tie has been decided.
    pub sides: [Option<TieSide>; 2],
    pub decision: Option<Revealed>,
}

pub struct TieSide {
    pub seed: usize,
    pub name: Revealed,
    pub links: Vec<Link>,
}

pub struct Revealed {
    pub text: String,
    pub after: usize,
}

/// One side's score in a game, which leads to its replay.
pub struct Link {
    pub number: usize,
    pub score: &'static str,
    pub class: String,
}

impl Link {
    pub fn of(Played { record, side }: Played) -> Link {
        let (score, result) = [("0", "lost"), ("½", "drawn"), ("1", "won")][record.half_points(side)];
        let class = format!("{result}{}", if record.forfeit.is_some() { " forfeit" } else { "" });
        Link { number: record.number, score, class }
    }
}

impl Bracket {
    pub fn of(tournament: &Tournament) -> Option<Bracket> {
        let playoff = tournament.playoff.as_ref()?;
        // The last game of each competitor in the ties that have been laid out so far.
        let mut last_games = vec![0; tournament.field.competitors.len()];
        let mut rounds = Vec::new();
        for round in playoff.rounds() {
            let cards = round.ties.iter().map(|tie| TieCard::of(tournament, tie, &last_games)).collect();
            for record in round.ties.iter().flat_map(|tie| tie.records) {
                for player in record.players {
                    last_games[player] = record.number;
                }
            }
            rounds.push((round.name, cards));
        }
        let champion = playoff.champion().map(|champion| name(tournament, champion, &last_games));
        Some(Bracket { rounds, champion })
    }
}

impl TieCard {
    fn of(tournament: &Tournament, tie: &Tie, last_games: &[usize]) -> TieCard {
        let side = |Seeded { competitor, seed }| {
            let link =
                |record: &Record| Link::of(Played { record, side: usize::from(record.players[1] == competitor) });
            TieSide {
                seed,
                name: name(tournament, competitor, last_games),
                links: tie.records.iter().map(link).collect(),
            }
        };
        let decision = tie.result().zip(tie.records.last()).map(|((winner, _, how), last)| Revealed {
            text: printable(&format!("{} wins {how}.", tournament.name(winner.competitor))),
            after: last.number,
        });
        TieCard { sides: tie.sides.map(|seeded| seeded.map(side)), decision }
    }
}

fn name(tournament: &Tournament, competitor: usize, last_games: &[usize]) -> Revealed {
    Revealed { text: printable(tournament.name(competitor)), after: last_games[competitor] }
}
