use steel::{SteelErr, rerrs};

use super::*;
use crate::syntax::{Arity, Files, Source};

static FAULTY: Extension = Extension {
    natives: &[],
    redefining: &[Native {
        names: &["fail"],
        arity: Arity::exactly(0),
        function: |_| unreachable!("only Steel calls it"),
        overwrites: false,
        for_steel: |_| Err(SteelErr::new(rerrs::ErrorKind::Generic, "unforeseen".into())),
    }],
    library: &[],
};

struct Silent;

impl Console for Silent {
    fn write(&mut self, _: &str) -> std::io::Result<()> {
        Ok(())
    }
}

/// No program can provoke one, so this test is not with the others in `tests/host/internal_errors.rs`.
#[test]
fn an_error_of_steels_own_is_internal_and_cannot_be_caught() {
    let text = "(with-handlers ([void void]) (for ([i 200]) (when (= i 199) (fail))))";
    for compilation in [Compilation::Off, Compilation::Hot, Compilation::All] {
        let mut interpreter = Interpreter::new(Box::new(Silent), Files::Open(Default::default()), Some(&FAULTY));
        interpreter.set_compilation(compilation);
        let program = interpreter.prepare(&Source::typed("<text>", 1, text.into())).unwrap();
        assert_eq!(interpreter.evaluate_all(&program.forms).unwrap_err().kind, ErrorKind::Internal);
    }
}
