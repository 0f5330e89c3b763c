//! Any text is refused, or gives data that read back as they are written. Its variants have the same lines.
#![no_main]

use qubic::internals::syntax::{Program, Reader, Source};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let program = match Program::read(&Source::typed("fuzz", 1, text.into())) {
        Ok(program) => program,
        Err(error) => return drop(error.to_string()),
    };
    program.warnings().iter().for_each(|warning| drop(warning.to_string()));
    for variant in [program.repaired_text(), program.text_without_tests()] {
        assert_eq!(variant.split('\n').count(), text.split('\n').count());
    }
    for form in program.forms.iter().filter(|form| form.find_refusal().is_none()) {
        let written = form.to_string();
        let again = Reader::unplaced(written.as_str(), 0).read();
        assert_eq!(again.ok().flatten().map(|datum| datum.to_string()), Some(written));
    }
});
