//! What the fuzz targets assert.

use std::path::Path;

use crate::host::built_in_names;
use crate::syntax::{Files, Program, Reader, Source, decode, decode_text};

/// Any bytes, be they WXME, are refused, or give text with plain line breaks.
pub fn decoder(bytes: &[u8]) {
    assert!(!decode_text(bytes).contains('\r'));
    assert!(!decode(bytes).is_ok_and(|text| text.contains(['\r', '\0'])));
}

/// Any text is refused, or gives data that read back as they are written. Its variants have the same lines.
pub fn reader(text: &str) {
    let program = match Program::read(&Source::typed("fuzz", 1, text.into())) {
        Ok(program) => program,
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    assert!(program.warnings().iter().all(|warning| !warning.to_string().is_empty()));
    for variant in [program.repaired_text(), program.text_without_tests()] {
        assert_eq!(variant.split('\n').count(), text.split('\n').count());
    }
    for form in program.forms.iter().filter(|form| form.find_refusal().is_none()) {
        let written = form.to_string();
        let again = Reader::without_spans(written.as_str(), 0).read();
        assert_eq!(again.ok().flatten().map(|datum| datum.to_string()), Some(written));
    }
}

/// Any program is expanded or refused, within the expander's limits. It may include and require itself.
pub fn expander(text: &str) {
    let files = Files::Open([("a".into(), text.into())].into());
    if let Ok(program) = files.read(Path::new("a")).and_then(|source| Program::read(&source)) {
        let survey = built_in_names(files).survey(&program.forms_to_run());
        assert!(survey.errors.iter().all(|error| !error.to_string().is_empty()));
    }
}
