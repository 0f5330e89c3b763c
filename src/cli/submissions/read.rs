//! From a program's path to its bytes, and those of the files that it loads.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use crate::submission::Submission;
use crate::syntax::{SOURCE_LIMIT, samples};

pub fn read(path: &Path) -> Submission {
    let folder = Path::new(".").join(path.parent().unwrap_or(path));
    // A link may not lead out of the program's folder.
    let helper = |name: &Path| {
        let file = folder.join(name).canonicalize().ok()?;
        file.starts_with(folder.canonicalize().ok()?).then(|| read_bounded(&file).ok())?
    };
    match samples::text(path).map_or_else(|| read_bounded(path), |text| Ok(text.into())) {
        Ok(bytes) => Submission::of(path, &bytes, helper),
        Err(error) if error.kind() == ErrorKind::NotFound => Submission::unreadable(path, "there is no such file"),
        Err(error) => Submission::unreadable(path, error),
    }
}

/// Stops just past the limit, which is enough for the file to be refused.
fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a named pipe would wait for a writer.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(SOURCE_LIMIT as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn only_named_files_of_the_own_folder_are_taken() {
        let root = tempfile::tempdir().unwrap();
        let own = root.path().join("own");
        fs::create_dir_all(own.join("lib")).unwrap();
        let outside = root.path().join("outside.scm");
        let main = format!(
            r#"(require (only-in "./lib/a.rkt" f)) (load "../outside.scm") (load "link.scm") (load {outside:?})"#
        );
        for (name, text) in
            [("main.scm", &*main), ("lib/a.rkt", r#"(load "b.scm")"#), ("lib/b.scm", r#"(load "a.rkt")"#)]
        {
            fs::write(own.join(name), text).unwrap();
        }
        fs::write(own.join("unasked.scm"), "1").unwrap();
        fs::write(&outside, "1").unwrap();
        std::os::unix::fs::symlink(&outside, own.join("link.scm")).unwrap();
        let names: Vec<_> =
            read(&own.join("main.scm")).bundle.unwrap().files.into_iter().map(|file| file.name).collect();
        assert_eq!(names, ["main.scm", "lib/a.rkt", "lib/b.scm"]);
    }
}
