#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| qubic::fuzzing::expander(input));
