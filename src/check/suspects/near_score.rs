//! What the instructor should know of a low score: that one slip has cost most of it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::check::{Checker, Verdict};
use crate::submission::Submission;
use crate::syntax::{Source, Span, repairs};

/// The share of all points that an edit must gain.
const LEAST_GAIN: f64 = 0.2;
/// Each takes a whole check.
const EDITS_TRIED: usize = 3;

/// The score that a program would have after one edit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NearScore {
    pub score: f64,
    pub line: usize,
    /// As in [`crate::check::Finding::helper`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub helper: Option<String>,
    /// `edit`, `bracket` or `quote`.
    pub change: String,
}

impl fmt::Display for NearScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let NearScore { score, line, helper, change } = self;
        let file = helper.as_ref().map(|helper| format!(" of {helper}")).unwrap_or_default();
        write!(f, "one {change} from {score} points, on line {line}{file}")
    }
}

impl Checker {
    /// The best that one of these `mended` programs scores, or one that a bracket or a quote makes readable.
    pub(super) fn near_score(
        &self,
        submission: &Submission,
        verdict: &Verdict,
        mended: Vec<(Span, Submission)>,
    ) -> Option<NearScore> {
        let mut edited: Vec<_> = mended.into_iter().map(|(place, program)| ("edit", place, program)).collect();
        for file in &submission.sources.as_ref().ok()?.files {
            let source = Source::file(file.path.as_ref(), file.text.clone());
            for repair in repairs(&source) {
                let change = if repair.text == "\"" { "quote" } else { "bracket" };
                edited.push((change, Span::new(&source, repair.bytes.clone()), submission.edited(&source, &repair)));
            }
        }
        let (mut best, mut wanted) = (None, verdict.score() + LEAST_GAIN * verdict.possible() - 1e-6);
        for (change, place, program) in edited.into_iter().take(EDITS_TRIED) {
            if wanted <= verdict.possible()
                && let Ok(after) = self.check(&program, drop)
                && after.score() >= wanted
            {
                wanted = after.score() + 1e-6;
                let (line, helper) = (place.line(), submission.helper_name(&place));
                best = Some(NearScore { score: after.score(), line, helper, change: change.into() });
            }
        }
        best
    }
}
