//! Waiting for the background work to end, and what a frame may cost from then on.

use crate::stage::{Shot, Stage};
use std::time::{Duration, Instant};

/// Draws until nothing is waiting any more.
pub fn settle(stage: &mut Stage, name: &str) -> Shot {
    let deadline = Instant::now() + Duration::from_secs(120);
    loop {
        let shot = stage.shoot(name);
        if stage.statistics.waiting == 0 {
            return shot;
        }
        assert!(Instant::now() < deadline, "{:?}", stage.statistics);
    }
}

#[track_caller]
pub fn assert_steady_frames_allocate_nothing(stage: &mut Stage) {
    let (target, eyes) = (stage.renderer.offscreen(stage.size, 1).unwrap(), [stage.eye()]);
    let mut frames = || {
        for _ in 0..4 {
            let drawn = stage.renderer.draw(&stage.list, &eyes, &target).unwrap();
            assert!(drawn.triangles > 0, "an empty frame would show nothing");
        }
    };
    frames();
    assert_eq!(allocation_counter::measure(frames).count_total, 0);
}
