#![no_main]

use lissom_fuzz::{authority, sow};

libfuzzer_sys::fuzz_target!(init: sow("authority", authority::seeds()), |input: &[u8]| authority::check(input));
