//! What a match comes to, in sentences.

use crate::story::MissKind;
use crate::terminal::{counted, printable};
use crate::tournament::{MatchReview, Tournament, repeats};

/// How many games differed, the score with its margin, and what follows. Only a finished match has any.
///
/// `openings` is how the reader asks for openings, up to their length.
pub fn conclusion(tournament: &Tournament, openings: &str) -> Vec<String> {
    let Some(result) = tournament.match_score() else { return Vec::new() };
    let name = |competitor| printable(tournament.name(competitor));
    let (games, with_sides) = (tournament.records.len(), repeats(&tournament.records).len());
    let mut variety = format!("{} out of {games}", counted(result.different_games, "different game"));
    if games > 1 && result.different_games == 1 {
        variety += ": every game was the same";
    } else if games > 2 && with_sides == 2 {
        variety += ": every game with the same starter was the same";
    }
    let counted_games = if games > 1 && games % 2 == 1 { " in the pairs of games, without the last one" } else { "" };
    let margin = if result.margin < 1.0 {
        format!("with a margin of error of ±{:.0}%", 100.0 * result.margin)
    } else {
        "in too few different games for a margin of error".into()
    };
    let score = format!("{} scored {:.0}%{counted_games}, {margin}.", name(0), 100.0 * result.score);
    let mut sentences = vec![variety + ".", score];
    if let Some(stronger) = result.stronger() {
        sentences.push(format!("The difference is real: {} is stronger, with 95% confidence.", name(stronger)));
        return sentences;
    }
    sentences.push(if result.score == 0.5 {
        "This shows no real difference, and does not rule one out.".into()
    } else {
        "The difference may be luck, so this does not show which is stronger.".into()
    });
    let has_openings = tournament.settings.openings > 0;
    sentences.push(if !has_openings && (result.different_games < games || games <= 2) {
        format!("To tell them apart, play a long match with {openings} 4, so that no game is repeated.")
    } else if with_sides < games {
        String::from("A repeated game is no new evidence. Longer openings give more different ones.")
    } else {
        "More games may tell them apart.".into()
    });
    sentences
}

/// The learner's mistakes over all the games.
pub fn tally(tournament: &Tournament, review: &MatchReview) -> String {
    let count =
        |kinds: &[MissKind], noun| counted(review.misses.iter().filter(|kind| kinds.contains(kind)).count(), noun);
    format!(
        "In {}, {} missed {}, {} and {}, allowed {}, and threw away {}.",
        counted(tournament.records.len(), "game"),
        printable(tournament.name(review.learner)),
        count(&[MissKind::Win], "win"),
        count(&[MissKind::Block, MissKind::Support], "block"),
        count(&[MissKind::Fork], "fork"),
        count(&[MissKind::ForkBlock], "fork"),
        counted(review.thrown_games, "won game"),
    )
}
