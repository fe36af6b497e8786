#![no_main]

use lissom_fuzz::{sow, wire};

libfuzzer_sys::fuzz_target!(init: sow("wire", wire::seeds()), |input: &[u8]| wire::check(input));
