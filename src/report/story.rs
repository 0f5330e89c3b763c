//! A game's story as text.

use super::match_::tally;
use crate::board::{Board, Move, Outcome};
use crate::story::{Story, Winner};
use crate::terminal::{filled, printable};
use crate::tournament::{Loss, MatchReview, Tournament};

const WIDTH: usize = 100;
/// Each move takes this many columns of the strip.
const MOVE_WIDTH: usize = 3;
const MOVES_PER_LINE: usize = 30;

/// The tally of a match, and then the story of each of the learner's different losses.
pub fn match_review(tournament: &Tournament) -> String {
    let review = MatchReview::of(tournament);
    let mut paragraphs = vec![wrapped(&tally(tournament, &review))];
    for Loss { record, story, times } in &review.losses {
        let (game, names) = (tournament.settings.game, tournament.names(record.players));
        let Some(board) = record.board(game) else { continue };
        let mut heading = format!("Game {}, with {} as X: {}", record.number, names[0], record.verdict(game, names));
        if *times > 1 {
            heading += &format!(" The same game was played {times} times.");
        }
        paragraphs.extend([printable(&heading), text(&board, story)]);
    }
    paragraphs.join("\n\n")
}

/// The story in paragraphs, with no line break after the last. It ends with the story's calls, if it has any.
pub fn text(board: &Board, story: &Story) -> String {
    let mut paragraphs = vec![moves(board), strip(story)];
    if story.opening > 0 {
        paragraphs[0] += &format!("\nThe opening, which neither side chose, ends with move {}.", story.opening);
    }
    paragraphs.extend(story.summary.as_deref().map(wrapped));
    paragraphs.push(key_move(board, story));
    paragraphs.extend(story.thrown_wins.iter().map(|thrown| wrapped(&thrown.text)));
    if !story.misses.is_empty() {
        paragraphs.push(story.misses.iter().map(|miss| wrapped(&miss.text)).collect::<Vec<_>>().join("\n"));
    }
    paragraphs.extend(story.forced_win.as_ref().map(|win| wrapped(&win.text)));
    if !story.calls.is_empty() {
        let calls: String = story.calls.iter().map(|call| format!("\n  {}", printable(call))).collect();
        paragraphs.push(format!(
            "To look at the position before move {}, run qubic and paste:{calls}",
            story.key_position + 1
        ));
    }
    paragraphs.join("\n\n")
}

fn wrapped(sentence: &str) -> String {
    filled(words(&printable(sentence)), WIDTH).join("\n")
}

/// The words of a sentence, with a move such as `(1 2 3)` as one.
fn words(sentence: &str) -> impl Iterator<Item = &str> {
    let mut in_list = false;
    sentence.split(move |character| {
        in_list = character == '(' || in_list && character != ')';
        character == ' ' && !in_list
    })
}

fn moves(board: &Board) -> String {
    let numbered = |(cell, number)| format!("{number}. {} ", Move::to(board.game(), cell));
    let ending = match board.outcome() {
        Some(Outcome::Win { side, .. }) => format!("{side} wins."),
        Some(Outcome::Draw) => "A draw.".into(),
        None => format!("{} to move.", board.turn()),
    };
    let words = Vec::from_iter(board.moves().iter().copied().zip(1..).map(numbered).chain([ending]));
    Vec::from_iter(filled(words.iter().map(String::as_str), WIDTH).iter().map(|line| line.trim_end())).join("\n")
}

/// A letter for each position, with carets under the turning point.
fn strip(story: &Story) -> String {
    let letter = |number: usize| match story.values[number] {
        Some(Winner::X) => "X",
        Some(Winner::O) => "O",
        Some(Winner::Draw) => "=",
        None => "?",
    };
    let turns_at = |number: usize| {
        story.turning_point.is_some_and(|turn| (turn.first + 1..=turn.last + 1).step_by(2).any(|own| own == number))
    };
    let mut lines = vec!["Who wins with best play (= is a draw, ? was not decided):".to_owned()];
    for numbers in Vec::from_iter(story.opening..story.values.len()).chunks(MOVES_PER_LINE) {
        let line = |label: &str, field: &dyn Fn(usize) -> String| {
            let fields = String::from_iter(numbers.iter().map(|&number| format!("{:>MOVE_WIDTH$}", field(number))));
            format!("{label:10}{fields}").trim_end().to_owned()
        };
        // From 100 on a number would touch the one before it, so only its last two digits are shown.
        lines.push(line("after move", &|number| {
            if number < 100 { number.to_string() } else { format!("{:02}", number % 100) }
        }));
        lines.push(line("winner", &|number| letter(number).into()));
        lines.push(line("", &|number| if turns_at(number) { "^" } else { "" }.into()));
    }
    lines.retain(|line| !line.is_empty());
    lines.join("\n")
}

/// The board just after the move that the story is about.
fn key_move(board: &Board, story: &Story) -> String {
    let number = board.moves().len().min(story.key_position + 1);
    let better = story.turning_point.filter(|turn| turn.first == turn.last).and_then(|turn| turn.better);
    let drawing = board.history()[number].marked_drawing(|cell| (Some(cell.number()) == better).then_some('*'));
    format!("After move {number}{}:\n{drawing}", if better.is_some() { ", with * on the better cell" } else { "" })
}
