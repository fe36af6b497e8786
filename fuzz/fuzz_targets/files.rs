#![no_main]

#[path = "../../tests/files/fuzzed.rs"]
mod fuzzed;
#[path = "../../tests/files/writers.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod writers;

extern crate without_features as lissom;

libfuzzer_sys::fuzz_target!(
    init: lissom_fuzz::sow("files", fuzzed::seeds().into_iter().map(|(_, seed)| seed).collect()),
    |input: &[u8]| {
        fuzzed::check(input);
    }
);
