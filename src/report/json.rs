//! Results for programs. Times stand apart, as the rest is the same on every run with the same seed.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::results::{Results, one_line};
use crate::board::Move;
use crate::submission::Student;
use crate::terminal::steers;
use crate::tournament::{Forfeit, Playoff, Record, Round, Standing, Tie, Tournament};

const VERSION: u32 = 1;

pub fn results(tournament: &Tournament) -> String {
    let results = Results::of(tournament);
    let excluded = tournament.field.excluded.iter();
    let excluded = excluded.map(|file| {
        json!({
            "name": file.name,
            "file": file.path.to_string_lossy(),
            "reason": one_line(&file.bar.reason()),
            "disqualified": file.is_disqualified(),
            "student": student(file.student.as_ref()),
        })
    });
    let document = json!({
        "version": VERSION,
        "title": tournament.title,
        "finished": tournament.is_finished(),
        "settings": tournament.settings,
        "entrants": Value::from_iter((0..results.standings.len()).map(|index| entrant(tournament, index))),
        "standings": Value::from_iter(results.standings.iter().map(|row| standing(&results, row))),
        "playoff": tournament.playoff.as_ref().map(|drawn| playoff(&results, drawn)),
        "match": match_score(tournament),
        "excluded": Value::from_iter(excluded),
        "times": Value::from_iter(results.standings.iter().map(|row| times(&results, row))),
    });
    let document = Document { rest: document, games: &results };
    for_terminal(&serde_json::to_string(&document).expect("every key is a string")) + "\n"
}

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    rest: Value,
    #[serde(serialize_with = "one_by_one")]
    games: &'a Results<'a>,
}

/// A game takes 10 KB as a `Value`, and there may be a million.
fn one_by_one<S: Serializer>(results: &Results, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(results.tournament.records.iter().map(|record| game(results, record)))
}

/// The same JSON, with escapes for the characters in its strings that could steer a terminal.
pub(super) fn for_terminal(json: &str) -> String {
    let escaped = |character: char| match character {
        '\n' => character.into(),
        _ if steers(character) => format!("\\u{:04x}", u32::from(character)),
        _ => String::from(character),
    };
    json.chars().map(escaped).collect()
}

pub(super) fn student(student: Option<&Student>) -> Value {
    student.map(|Student { name, id, late, .. }| json!({"name": name, "id": id, "late": late})).into()
}

fn entrant(tournament: &Tournament, index: usize) -> Value {
    let program = tournament.field.competitors[index].program();
    let slips = tournament.slips(index).into_iter();
    let slips = slips
        .map(|slip| json!({"kind": slip.kind, "message": slip.diagnostic.message, "line": slip.diagnostic.line()}));
    json!({
        "name": tournament.name(index),
        "file": program.map(|program| program.entrant.path.to_string_lossy()),
        "prefix": program.map(|program| &program.prefix),
        "warning": tournament.field.competitors[index].warning().map(one_line),
        "slips": Value::from_iter(slips),
        "student": student(program.and_then(|program| program.entrant.student.as_ref())),
    })
}

fn standing(results: &Results, standing: &Standing) -> Value {
    json!({
        "rank": standing.rank,
        "name": results.name(standing),
        "points": standing.points(),
        "tie_break": standing.tie_break(),
        "wins": standing.wins,
        "draws": standing.draws,
        "losses": standing.losses,
        "forfeits": standing.forfeits,
        "forfeits_received": standing.forfeits_received,
    })
}

fn match_score(tournament: &Tournament) -> Option<Value> {
    let result = tournament.match_score()?;
    Some(json!({
        "different_games": result.different_games,
        "score": result.score,
        "margin": result.margin,
        "stronger": result.stronger().map(|competitor| tournament.name(competitor)),
    }))
}

fn playoff(results: &Results, playoff: &Playoff) -> Value {
    let name = |competitor| results.tournament.name(competitor);
    let tie = |tie: &Tie| {
        let sides = tie.sides.map(|side| {
            side.map(|side| json!({"name": name(side.competitor), "seed": side.seed, "points": tie.points(side)}))
        });
        json!({
            "sides": sides,
            "games": Value::from_iter(tie.records.iter().map(|record| game(results, record))),
            "winner": tie.winner.map(|(winner, _)| name(winner.competitor)),
            "decided_by": tie.winner.map(|(_, decision)| decision),
        })
    };
    let round = |round: &Round| json!({"name": round.name, "ties": Value::from_iter(round.ties.iter().map(tie))});
    json!({"rounds": Value::from_iter(playoff.rounds().iter().map(round)), "champion": playoff.champion().map(name)})
}

fn times(results: &Results, standing: &Standing) -> Value {
    let tally = standing.tally;
    json!({"name": results.name(standing), "mean_seconds": tally.mean_seconds(), "longest_seconds": tally.longest_seconds})
}

fn game(results: &Results, record: &Record) -> Value {
    let tournament = results.tournament;
    let game = tournament.settings.game;
    let cells = record.cells.iter().filter_map(|&number| game.cell(number as i64));
    let [first, second] = tournament.names(record.players);
    json!({
        "number": record.number,
        "first": first,
        "second": second,
        "moves": Value::from_iter(cells.map(|cell| json!(Move::to(game, cell)))),
        "winner": record.winner().map(|winner| tournament.name(winner)),
        "reason": record.reason,
        "fault": record.loser().zip(record.forfeit.as_ref()).map(|(loser, forfeit)| fault(tournament.name(loser), forfeit)),
    })
}

fn fault(entrant: &str, Forfeit { diagnostic, calls, output, .. }: &Forfeit) -> Value {
    json!({
        "entrant": entrant,
        "message": diagnostic.message,
        "notes": diagnostic.notes,
        "file": diagnostic.location.as_ref().map(|location| &location.file),
        "line": diagnostic.line(),
        "source": diagnostic.location.as_ref().map(|location| location.source_line()),
        "calls": calls,
        "output": output,
    })
}
