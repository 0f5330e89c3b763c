//! Any bytes are refused, or give text with plain line breaks.
#![no_main]

use qubic::internals::syntax::{decode, decode_line};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert!(!decode_line(bytes).contains('\r'));
    if let Ok(text) = decode(bytes) {
        assert!(!text.contains(['\r', '\0']));
    }
});
