//! Secrets and room codes from the operating system's randomness.

use super::Code;

/// Leaves out 0, 1, i, l and o, which look alike on a projector.
const ALPHABET: &[u8] = b"23456789abcdefghjkmnpqrstuvwxyz";

/// Bits that nobody can guess.
pub(crate) fn random() -> u128 {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("the operating system gives random numbers");
    u128::from_le_bytes(bytes)
}

impl Code {
    /// A code for a class: 6 characters, or about 30 bits.
    pub fn random() -> Self {
        Self::of_length(6)
    }

    /// A code for a teacher, who need not read it off a wall: 10 characters.
    pub fn random_long() -> Self {
        Self::of_length(10)
    }

    fn of_length(length: usize) -> Self {
        let pick = |_| ALPHABET[(random() % ALPHABET.len() as u128) as usize] as char;
        String::from_iter((0..length).map(pick)).parse().expect("it is a code's length")
    }
}
