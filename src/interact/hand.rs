//! One hand's input, from a controller, from joints, or from both.
//!
//! OpenXR and WebXR define the grip and the aim alike, so both shells pass theirs on unchanged.

use super::{input::HandInput, joints::Joints};
use crate::avatar::{Pose, Side, wrist_from_grip};
use crate::geometry::vector::shortest_arc;
use glam::{Quat, Vec2, Vec3};

/// What the buttons and poses of one hand read.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Controller {
    pub grip: Pose,
    pub aim: Pose,
    pub squeeze: f32,
    /// Absent on a controller with one button, which is also how runtimes present a bare hand.
    pub trigger: Option<f32>,
    pub stick: Vec2,
    pub undo: bool,
    pub redo: bool,
    pub stick_down: bool,
}

/// Fixes a pinch's point to its wrist, or parting the fingers would move what they let go of.
#[derive(Default)]
pub(crate) struct Pinch {
    from_wrist: Option<Vec3>,
    last: Vec3,
}

impl Pinch {
    pub fn steady(&mut self, mut hand: HandInput) -> HandInput {
        // It takes hold before a grab begins, and lasts for one frame after a grab ends.
        let held =
            hand.one_button && hand.squeeze > if self.from_wrist.is_some() { 0.3 } else { 0.5 };
        if let Some(from_wrist) = self.from_wrist {
            // The wrist itself shifts as the fingers open.
            hand.grip.position = if held { hand.wrist.point(from_wrist) } else { self.last };
        }
        self.last = hand.grip.position;
        self.from_wrist =
            held.then(|| self.from_wrist.unwrap_or(hand.wrist.inverse().point(self.last)));
        hand
    }
}

/// None for a hand that nothing tracks.
pub(crate) fn combine(
    side: Side,
    controller: Option<Controller>,
    joints: Option<&Joints>,
    head: Option<Pose>,
) -> Option<HandInput> {
    Some(match (controller, joints) {
        (None, None) => return None,
        (None, Some(joints)) => bare(joints, shoulder_ray(side, joints, head)),
        (Some(controller), None) => holding(side, controller),
        (Some(controller @ Controller { trigger: None, .. }), Some(joints)) => {
            let squeeze = unit(controller.squeeze).max(joints.pinch());
            HandInput { squeeze, ..bare(joints, controller.aim) }
        }
        (Some(controller), Some(joints)) => {
            // Whatever its sensors make of the fingers, a hand that grabs is closed.
            let hand = holding(side, controller);
            HandInput { curls: joints.curls().map(|curl| curl.max(0.8 * hand.squeeze)), ..hand }
        }
    })
}

fn holding(side: Side, controller: Controller) -> HandInput {
    let squeeze = unit(controller.squeeze);
    let trigger = controller.trigger.map_or(0.0, unit);
    let stick = Some(controller.stick).filter(|stick| stick.is_finite()).unwrap_or_default();
    let thumb_busy = controller.undo || controller.redo || stick != Vec2::ZERO;
    // Fingers that rest around a controller are never straight.
    let around = 0.35 + 0.6 * squeeze;
    let thumb = if thumb_busy { 0.7 } else { 0.25 + 0.5 * squeeze };
    let index = 0.15 + 0.7 * trigger.max(0.8 * squeeze);
    HandInput {
        grip: controller.grip,
        aim: controller.aim,
        wrist: wrist_from_grip(side, controller.grip),
        curls: [thumb, index, around, around, around],
        squeeze,
        trigger,
        one_button: controller.trigger.is_none(),
        stick,
        undo: controller.undo,
        redo: controller.redo,
        stick_down: controller.stick_down,
        fingertip: None,
    }
}

fn bare(joints: &Joints, aim: Pose) -> HandInput {
    HandInput {
        grip: Pose::new(joints.pinch_point(), joints.wrist().orientation),
        aim,
        wrist: joints.wrist(),
        curls: joints.curls(),
        squeeze: joints.pinch(),
        one_button: true,
        fingertip: Some(joints.fingertip()),
        ..HandInput::default()
    }
}

fn unit(value: f32) -> f32 {
    if value.is_finite() { value.clamp(0.0, 1.0) } else { 0.0 }
}

/// A ray from the shoulder through the knuckle, which is far steadier than one along the hand.
fn shoulder_ray(side: Side, joints: &Joints, head: Option<Pose>) -> Pose {
    let wrist = joints.wrist();
    let along = head.and_then(|head| {
        let right = (head.orientation * Vec3::X).with_y(0.0).normalize_or_zero();
        let shoulder = head.position + 0.15 * side.sign() * right - 0.2 * Vec3::Y;
        (joints.knuckle() - shoulder).try_normalize()
    });
    let turn = along.map_or(Quat::IDENTITY, |along| shortest_arc(wrist.forward(), along, Vec3::Y));
    Pose::new(joints.knuckle(), (turn * wrist.orientation).normalize())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::interact::joints::tests::posed;

    #[test]
    fn a_bare_hand_grabs_between_its_fingertips_and_aims_from_the_shoulder() {
        let joints = posed(Vec3::new(0.19, 1.4, -0.4), 0.0, Some(0.0));
        let head = Pose::new(Vec3::new(0.0, 1.6, 0.0), Quat::IDENTITY);
        let hand = combine(Side::Right, None, Some(&joints), Some(head)).unwrap();
        assert!(hand.squeeze == 1.0 && hand.one_button);
        assert!(hand.grip.position.abs_diff_eq(Vec3::new(0.142, 1.4, -0.54), 1e-5));
        assert!(hand.aim.forward().abs_diff_eq(Vec3::NEG_Z, 1e-4));
    }

    #[test]
    fn fingers_that_meet_around_a_controller_do_not_grab() {
        let joints = posed(Vec3::ONE, 1.4, Some(0.0));
        let controller = Controller { trigger: Some(0.0), ..Controller::default() };
        let hand = combine(Side::Left, Some(controller), Some(&joints), None).unwrap();
        assert_eq!((hand.squeeze, hand.grip, hand.curls[2]), (0.0, Pose::IDENTITY, 1.0));
    }

    #[test]
    fn buttons_that_read_nonsense_are_at_rest() {
        let (squeeze, trigger, stick) = (f32::NAN, Some(f32::INFINITY), Vec2::NAN);
        let controller = Controller { squeeze, trigger, stick, ..Controller::default() };
        let hand = combine(Side::Left, Some(controller), None, None).unwrap();
        assert_eq!((hand.squeeze, hand.trigger, hand.stick), (0.0, 0.0, Vec2::ZERO));
        assert!(hand.curls.iter().all(|curl| curl.is_finite()));
    }
}
