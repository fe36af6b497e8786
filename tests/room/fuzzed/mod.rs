//! What the targets in `fuzz/` run, tried here on seeded inputs so that it keeps working.

mod authority;
pub mod samples;
mod wire;

use fastrand::Rng;

#[test]
fn the_decoder_and_a_replica_survive_damaged_messages() {
    let (mut rng, seeds) = (Rng::with_seed(1), wire::seeds());
    seeds.iter().for_each(|seed| wire::check(seed));
    for _ in 0..3000 {
        let parts = (0..rng.usize(1..4)).map(|_| rng.choice(&seeds).unwrap().clone());
        let mut input = parts.collect::<Vec<_>>().concat();
        for _ in 0..rng.usize(..3) {
            let place = rng.usize(..input.len());
            input[place] = rng.u8(..);
        }
        wire::check(&input);
    }
}

#[test]
fn the_authority_survives_random_messages() {
    let mut rng = Rng::with_seed(1);
    authority::seeds().iter().for_each(|seed| authority::check(seed));
    for _ in 0..300 {
        authority::check(&(0..600).map(|_| rng.u8(..)).collect::<Vec<_>>());
    }
}
