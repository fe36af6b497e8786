#![no_main]

use lissom_fuzz::{wire, write_seeds};

libfuzzer_sys::fuzz_target!(
    init: write_seeds("wire", wire::seeds()),
    |input: &[u8]| wire::check(input)
);
