#![no_main]

use lissom_fuzz::{authority, write_seeds};

libfuzzer_sys::fuzz_target!(
    init: write_seeds("authority", authority::seeds()),
    |input: &[u8]| authority::check(input)
);
