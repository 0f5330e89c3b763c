//! What goes into Moodle's comments column, which it shows as HTML.

use crate::check::{Graded, Status};
use crate::report::check::text;

/// It tells a comment of ours, in a worksheet that was exported after an import, from one of the instructor's.
const SIGNATURE: &str = "(Checked by qubic.)";

pub(super) fn may_replace(cell: &str) -> bool {
    cell.is_empty() || cell.starts_with(char::is_numeric) && cell.ends_with(SIGNATURE)
}

pub(super) fn of(graded: &Graded, is_unicode: bool) -> String {
    let total = graded.total().unwrap_or_default().max(0.0);
    let mut sentences = vec![format!("{total} of {} points.", graded.verdict.possible())];
    if let Some(adjustment) = graded.adjustment {
        sentences.push(format!("That includes an adjustment of {adjustment:+}."));
    }
    let failed = text::items(&graded.verdict, Status::Failed);
    match graded.obstacle() {
        Some(why) => sentences.push(format!("Not checked: {why}.")),
        None if !failed.is_empty() => sentences.push(format!("Failed: {failed}.")),
        None => {}
    }
    sentences.extend([graded.comment.clone(), SIGNATURE.into()]);
    sentences.retain(|sentence| !sentence.is_empty());
    let escaped = |character: char| match character {
        '\n' => "<br>".into(),
        _ if "<>&".contains(character) || !is_unicode && !character.is_ascii() => {
            format!("&#{};", u32::from(character))
        }
        _ => String::from(character),
    };
    sentences.join(" ").chars().map(escaped).collect()
}
