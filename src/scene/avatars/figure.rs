//! A torso, a neck and arms on a skeleton.

use super::parts::{Finish, PARTS, Painter, placed, spanning};
use crate::avatar::{Arm, Pose, Skeleton};
use glam::{Affine3A, Vec3};

/// How far a forearm is drawn out after a hand that is beyond the arm's reach, in metres.
/// A body's size is only a guess, and a hand must be seen where its owner feels it to be.
const STRETCH: f32 = 0.2;

pub(super) fn torso(painter: &mut Painter, skeleton: &Skeleton) {
    let chest = skeleton.chest.matrix() * Affine3A::from_scale(Vec3::splat(painter.scale));
    painter.add(&PARTS.torso, chest * placed([1.0, 1.0, 0.68], [0.0; 3]), Finish::Suit);
    // A badge shows from afar which way the body faces.
    let badge = placed([0.04, 0.04, 0.014], [0.0, -0.085, -0.113]);
    painter.add(&PARTS.ball, chest * badge, Finish::Shell).casts_shadow = false;
}

pub(super) fn neck(painter: &mut Painter, skeleton: &Skeleton) {
    painter.bone(&PARTS.neck, [skeleton.chest.position, skeleton.neck], Finish::Joint);
}

/// Draws an arm, and gives the wrist at its end.
pub(super) fn arm(painter: &mut Painter, arm: Arm) -> Pose {
    let wrist = arm.wrist.position.move_towards(arm.goal, STRETCH);
    painter.bone(&PARTS.upper_arm, [arm.shoulder, arm.elbow], Finish::Suit);
    painter.bone(&PARTS.forearm, [arm.elbow, wrist], Finish::Suit);

    let radius = 0.028 * painter.scale;
    let up_the_arm = |distance| wrist.move_towards(arm.elbow, distance * radius);
    let cuff = spanning([up_the_arm(0.3), up_the_arm(2.0)], 1.0, radius);
    painter.add(&PARTS.ring, cuff, Finish::Shell).casts_shadow = false;
    Pose { position: wrist, ..arm.wrist }
}
