//! The sample programs. They are embedded, so that the manual's examples work outside the checkout too.

#[cfg(feature = "cli")]
use std::path::Path;

pub const REFERENCE: &str = include_str!("../../scheme/players/reference.scm");

/// Each one's path in the checkout, and its text.
#[cfg(feature = "cli")]
const SAMPLES: [(&str, &str); 4] = [
    ("scheme/players/blocker.scm", include_str!("../../scheme/players/blocker.scm")),
    ("scheme/players/random.scm", include_str!("../../scheme/players/random.scm")),
    ("scheme/players/reference.scm", REFERENCE),
    ("scheme/tournament.scm", include_str!("../../scheme/tournament.scm")),
];

/// The sample at this path, unless the disk has a file there.
#[cfg(feature = "cli")]
pub fn text(path: &Path) -> Option<&'static str> {
    let wanted = path.strip_prefix(".").unwrap_or(path);
    SAMPLES.into_iter().find(|(sample, _)| wanted == *sample && !path.exists()).map(|(_, text)| text)
}

/// The samples in this folder, unless the disk has a folder there.
#[cfg(feature = "cli")]
pub fn within(folder: &Path) -> Vec<&'static Path> {
    let wanted = folder.strip_prefix(".").unwrap_or(folder);
    let paths = SAMPLES.into_iter().map(|(path, _)| Path::new(path));
    paths.filter(|path| path.parent() == Some(wanted) && !folder.exists()).collect()
}
