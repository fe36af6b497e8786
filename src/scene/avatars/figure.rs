//! A torso, a neck and arms on a skeleton.

use super::head::CENTER;
use super::parts::{Finish, PARTS, Painter, placed, spanning};
use crate::avatar::{Arm, Pose, Side, Skeleton};
use glam::{Affine3A, Mat3, Quat, Vec3};

/// How far a forearm is drawn out after a hand that is beyond the arm's reach, in metres.
/// A body's size is only a guess, and a hand must be seen where its owner feels it to be.
const STRETCH: f32 = 0.2;

pub(super) fn torso(painter: &mut Painter, skeleton: &Skeleton) {
    // Sheared, so that it meets both shoulders and the hips, as a back that curves would.
    let Skeleton { chest, hips, .. } = *skeleton;
    let spine = Mat3 {
        y_axis: (chest.position - hips).normalize_or(Vec3::Y),
        ..Mat3::from_quat(chest.orientation)
    };
    let chest = Affine3A::from_mat3_translation(spine * painter.scale, chest.position);
    painter.add(&PARTS.torso, chest * placed([1.0, 1.0, 0.68], [0.0; 3]), Finish::Suit);
    // A badge shows from afar which way the body faces.
    let badge = placed([0.036, 0.036, 0.012], [0.0, -0.095, -0.114]);
    painter.dome(chest * badge, Vec3::NEG_Z, Finish::Shell).casts_shadow = false;
    for arm in skeleton.arms {
        painter.ball(arm.shoulder, 0.06, Finish::Shell);
    }
}

pub(super) fn neck(painter: &mut Painter, skeleton: &Skeleton) {
    let within_head = skeleton.neck.midpoint(skeleton.head.point(CENTER * painter.scale));
    painter.bone(&PARTS.neck, [skeleton.chest.position, within_head], Finish::Joint);
}

/// An arm that hangs at the side, with its palm inwards.
pub(super) fn lowered(skeleton: &Skeleton, side: Side) -> Arm {
    let (shoulder, size) = (skeleton.arms[side as usize].shoulder, skeleton.proportions);
    let out = (shoulder - skeleton.chest.position).with_y(0.0).normalize_or(Vec3::X);
    let elbow = shoulder + size.upper_arm() * (0.15 * out - Vec3::Y);
    let goal = elbow - size.forearm() * Vec3::Y;
    let wrist = Pose::new(goal, Quat::from_rotation_axes(out.cross(Vec3::Y), out, Vec3::Y));
    Arm { shoulder, elbow, wrist, goal }
}

/// Where an arm's wrist is drawn.
pub(super) fn wrist(arm: Arm) -> Pose {
    Pose { position: arm.wrist.position.move_towards(arm.goal, STRETCH), ..arm.wrist }
}

pub(super) fn arm(painter: &mut Painter, arm: Arm) {
    let wrist = wrist(arm).position;
    painter.bone(&PARTS.upper_arm, [arm.shoulder, arm.elbow], Finish::Suit);
    painter.bone(&PARTS.forearm, [arm.elbow, wrist], Finish::Suit);
    painter.ball(arm.elbow, 0.041, Finish::Joint);
    painter.ball(wrist, 0.025, Finish::Shell).casts_shadow = false;

    let radius = 0.0265 * painter.scale;
    let up_the_arm = |distance| wrist.move_towards(arm.elbow, distance * radius);
    let cuff = spanning([up_the_arm(0.3), up_the_arm(2.3)], 1.0, radius);
    painter.add(&PARTS.ring, cuff, Finish::Shell).casts_shadow = false;
}
