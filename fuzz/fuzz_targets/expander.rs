//! Any program is expanded or refused, within the expander's limits. It may include and require itself.
#![no_main]

use std::path::Path;

use qubic::internals::host::built_in_names;
use qubic::internals::syntax::{Files, Program};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let files = Files::Open([("a".into(), text.into())].into());
    if let Ok(program) = files.read(Path::new("a")).and_then(|source| Program::read(&source)) {
        let survey = built_in_names(files).survey(&program.forms_to_run());
        survey.errors.iter().for_each(|error| drop(error.to_string()));
    }
});
