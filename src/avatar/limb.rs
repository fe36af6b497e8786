//! Exact inverse kinematics for two bones: an arm or a leg.

use glam::{DVec3, Vec3};

/// Two bones joined by a hinge.
///
/// ```
/// use lissom::{avatar::Limb, glam::Vec3};
///
/// let arm = Limb::new(0.3, 0.25)?;
/// let reach = arm.reach(Vec3::ZERO, Vec3::new(0.0, 0.0, -0.4), Vec3::NEG_Y);
/// assert!(reach.reached && reach.joint.y < 0.0);
/// # Ok::<(), lissom::avatar::BadLength>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limb {
    upper: f32,
    lower: f32,
}

/// Where a [`Limb`] ends up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reach {
    /// The elbow or knee.
    pub joint: Vec3,
    /// The wrist or ankle: the nearest point to the target that the limb can touch.
    pub end: Vec3,
    /// Whether the end is within 10 µm of the target.
    pub reached: bool,
    /// The unit direction in which the joint sticks out, or would if the limb were bent.
    /// As the next frame's hint, it keeps the joint from flipping.
    pub bend: Vec3,
}

/// A measurement of a body that cannot be one.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the {name} is {found}, but must be from {least} to {most} metres")]
pub struct BadLength {
    name: &'static str,
    found: f32,
    least: f32,
    most: f32,
}

impl BadLength {
    pub(super) fn check(name: &'static str, found: f32, least: f32, most: f32) -> Result<(), Self> {
        if (least..=most).contains(&found) {
            Ok(())
        } else {
            Err(Self { name, found, least, most })
        }
    }
}

impl Limb {
    /// A limb with these bone lengths, each from 1 µm to 1,000 km.
    pub fn new(upper: f32, lower: f32) -> Result<Self, BadLength> {
        BadLength::check("upper bone's length", upper, 1e-6, 1e6)?;
        BadLength::check("lower bone's length", lower, 1e-6, 1e6)?;
        Ok(Self { upper, lower })
    }

    pub(super) fn of_known_lengths(upper: f32, lower: f32) -> Self {
        Self { upper, lower }
    }

    /// Reaches from `root` for `target`, with the joint sticking out as near to `hint` as it can.
    ///
    /// The joint is on the circle where two spheres meet, found in closed form by the law of
    /// cosines and Heron's formula, in double precision.
    ///
    /// Both bones always keep their lengths, and finite input never gives NaN. The limb points
    /// straight at a target that is too far, and folds flat for one that is too near. A zero hint
    /// means −Y, and one along the limb gives way to the world axis furthest from it.
    pub fn reach(self, root: Vec3, target: Vec3, hint: Vec3) -> Reach {
        // Near full stretch the joint moves with the square root of the slack, which would turn
        // single precision's rounding into a visible tremble.
        let (a, b) = (f64::from(self.upper), f64::from(self.lower));
        let (root, target, hint) = (root.as_dvec3(), target.as_dvec3(), hint.as_dvec3());
        let hint = if hint.length() < 1e-6 { DVec3::NEG_Y } else { hint.normalize() };
        let (direction, distance) = (target - root).normalize_and_length();

        let (joint, end, bend) = if distance < 1e-6 {
            (a * hint, (a - b) * hint, hint)
        } else {
            let (near, far) = ((a - b).abs(), a + b);
            let d = distance.clamp(near, far);
            let along = (d * d + (a - b) * far) / (2.0 * d);
            let out = ((far - d) * (far + d) * (d - near) * (d + near)).sqrt() / (2.0 * d);
            let bend = across(direction, hint);
            (along * direction + out * bend, d * direction, bend)
        };
        Reach {
            joint: (root + joint).as_vec3(),
            end: (root + end).as_vec3(),
            reached: (root + end).distance(target) <= 1e-5,
            bend: bend.as_vec3(),
        }
    }
}

fn across(direction: DVec3, hint: DVec3) -> DVec3 {
    let rest = hint.reject_from_normalized(direction);
    if rest.length() > 1e-4 {
        return rest.normalize();
    }
    DVec3::AXES[direction.abs().min_position()].reject_from_normalized(direction).normalize()
}
