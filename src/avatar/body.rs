//! An upper body from a head and two wrists.

use super::elbow::Elbow;
use super::shoulders::Shoulders;
use super::stance::Stance;
use super::tracking::Tracking;
use super::weights::Weights;
use super::{Pose, Presence, Proportions, Side, Skeleton};
use glam::Vec3;

/// From between the shoulders to the bottom of the spine, for the usual body.
const SPINE: f32 = 0.48;
/// Seconds in which everything has settled.
const FOR_EVER: f32 = 1e6;

/// Follows one person from frame to frame, and fills in what a headset cannot see of them.
///
/// It uses only the past, at any frame rate, and takes the floor to be at y = 0. Both bones of each
/// arm keep their lengths. An arm whose hand is not tracked sinks to the side.
///
/// ```
/// use lissom::avatar::{Body, Hand, Pose, Presence};
/// use lissom::glam::{Quat, Vec3};
///
/// let pose = |x, y, z| Pose::new(Vec3::new(x, y, z), Quat::IDENTITY);
/// let right = Hand::at(pose(0.2, 1.2, -0.3));
/// let presence = Presence::new(pose(0.0, 1.6, 0.0), [None, Some(right)]);
///
/// let [left, right] = Body::new().solve(&presence, 1.0 / 90.0).arms;
/// assert!(left.wrist.position.y < 0.9 && right.elbow.y < right.shoulder.y);
/// ```
#[derive(Clone, Debug)]
pub struct Body {
    measured: Option<Proportions>,
    weights: Weights,
    /// The last head that was finite.
    head: Pose,
    state: Option<State>,
}

/// It holds no place on the floor, so a teleport disturbs nothing.
#[derive(Clone, Debug)]
struct State {
    stance: Stance,
    trackings: [Tracking; 2],
    elbows: [Elbow; 2],
}

impl Default for Body {
    fn default() -> Self {
        Self { measured: None, weights: Weights::FITTED, head: Pose::IDENTITY, state: None }
    }
}

impl Body {
    /// A body that takes its size from [`Presence::eye_height`].
    pub fn new() -> Self {
        Self::default()
    }

    /// A body of a known size.
    pub fn measured(proportions: Proportions) -> Self {
        Self { measured: Some(proportions), ..Self::default() }
    }

    /// The same body with other weights, for the program that fits them.
    #[doc(hidden)]
    pub fn with_weights(self, weights: Weights) -> Self {
        Self { weights, ..self }
    }

    /// The joints now, `elapsed` seconds after the last call.
    ///
    /// A wrist that is not finite counts as lost, and such a head stays where it last was.
    pub fn solve(&mut self, presence: &Presence, elapsed: f32) -> Skeleton {
        if self.state.is_none() {
            // As if they had always stood so, or the arms would twitch as they settled.
            (0..4).for_each(|_| _ = self.step(presence, FOR_EVER));
            return self.step(presence, FOR_EVER);
        }
        self.step(presence, if elapsed > 0.0 { elapsed.min(FOR_EVER) } else { 0.0 })
    }

    fn step(&mut self, presence: &Presence, elapsed: f32) -> Skeleton {
        let size =
            self.measured.unwrap_or_else(|| Proportions::from_eye_height(presence.eye_height));
        self.head = usable(presence.head).unwrap_or(self.head);
        let seen = presence.hands.map(|hand| usable(hand?.wrist));
        let State { stance, trackings, elbows } = self.state.get_or_insert_with(|| State {
            stance: Stance::new(size),
            trackings: Side::BOTH.map(Tracking::new),
            elbows: Side::BOTH.map(Elbow::new),
        });

        stance.follow(self.head, size, elapsed);
        for (tracking, seen) in trackings.iter_mut().zip(seen) {
            tracking.follow(seen, stance, elapsed);
        }
        let wrists =
            |shoulders| trackings.each_ref().map(|tracking| tracking.wrist(shoulders, size));

        let forearms = elbows.each_ref().map(Elbow::usual_forearm);
        let first_guess = wrists(Shoulders::plain(stance, size));
        let mut shoulders =
            Shoulders::predicted(&self.weights, stance, size, first_guess, forearms);
        let wrists = wrists(shoulders);
        let joints = shoulders.reach(wrists.map(|wrist| wrist.position), size);
        let chest = shoulders.chest(stance.lean);
        let arms = [0, 1].map(|i| {
            let (ends, tracked) = ((joints[i], wrists[i]), trackings[i].weight());
            elbows[i].place(&self.weights, chest, ends, size, tracked, elapsed)
        });
        // Most of a tilt of the shoulders comes from a curve in the back, and the hips stay under it.
        let (down, across) = (chest.orientation * Vec3::NEG_Y, shoulders.facing() * Vec3::X);
        let down = (down - 0.65 * down.project_onto_normalized(across)).normalize();
        let hips = chest.position + down * SPINE * size.scale();
        Skeleton { proportions: size, head: self.head, neck: stance.neck, chest, hips, arms }
    }
}

fn usable(pose: Pose) -> Option<Pose> {
    let near = pose.position.abs().max_element() < 1e7;
    Pose::checked(pose.position, pose.orientation).filter(|_| near)
}
