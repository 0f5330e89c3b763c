//! The sample programs. They are embedded, so that the manual's examples work outside the checkout too.

pub const REFERENCE: &str = include_str!("../../scheme/players/reference.scm");

/// Each one's path in the checkout, and its text.
pub const SAMPLES: [(&str, &str); 4] = [
    ("scheme/players/blocker.scm", include_str!("../../scheme/players/blocker.scm")),
    ("scheme/players/random.scm", include_str!("../../scheme/players/random.scm")),
    ("scheme/players/reference.scm", REFERENCE),
    ("scheme/tournament.scm", include_str!("../../scheme/tournament.scm")),
];
