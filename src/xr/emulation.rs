//! Bare hands that a runtime presents as controllers.

use super::tracker::JointSource;
use crate::interact::hand::Controller;

/// Tells a controller that a runtime emulates with a bare hand from one that is held.
///
/// Virtual Desktop presents a bare hand as a Touch controller, whose trigger is the pinch and whose
/// B or Y is a touch of the palm. Only the source of the joints gives it away.
#[derive(Default)]
pub(super) struct Emulation {
    /// Whether the controller has proved real, though the fingers around it are tracked optically.
    ruled_out: bool,
}

impl Emulation {
    /// Leaves an emulated controller with one button, as other runtimes present a bare hand.
    pub fn strip(
        &mut self,
        controller: Option<Controller>,
        fingers: Option<JointSource>,
    ) -> Option<Controller> {
        let unobstructed = fingers == Some(JointSource::Seen);
        let Some(Controller { grip, aim, squeeze, trigger: Some(pinch), stick, .. }) =
            controller.filter(|_| unobstructed)
        else {
            // Optical tracking may lose the fingers for a moment, and that says nothing new.
            self.ruled_out &= controller.is_some() && fingers.is_none();
            return controller;
        };
        // No gesture stands for these two.
        self.ruled_out |= squeeze > 0.3 || stick.length() > 0.3;
        let one_button = Controller { grip, aim, squeeze: pinch, ..Controller::default() };
        if self.ruled_out { controller } else { Some(one_button) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::avatar::Side;
    use crate::interact::{HandInput, hand::combine, joints::tests::posed};
    use glam::{Vec2, Vec3};

    /// The hand that a Touch controller makes, beside joints of which the runtime says this.
    fn touch(emulation: &mut Emulation, controller: Controller, unobstructed: bool) -> HandInput {
        let joints = posed(Vec3::ONE, 0.0, Some(0.08));
        let source = if unobstructed { JointSource::Seen } else { JointSource::Unknown };
        let controller = Controller { trigger: controller.trigger.or(Some(0.0)), ..controller };
        let controller = emulation.strip(Some(controller), Some(source));
        combine(Side::Right, controller, Some(&joints), None).unwrap()
    }

    #[test]
    fn a_bare_hand_that_is_presented_as_a_controller_grabs_by_pinching_and_never_redoes() {
        let gestures = Controller { trigger: Some(1.0), redo: true, ..Controller::default() };
        let bare = touch(&mut Emulation::default(), gestures, true);
        assert_eq!((bare.squeeze, bare.one_button, bare.redo), (1.0, true, false));
        assert!(bare.grip.position.distance(Vec3::ONE) < 0.2, "it holds between its fingertips");

        let held = touch(&mut Emulation::default(), gestures, false);
        assert_eq!(
            (held.squeeze, held.trigger, held.one_button, held.redo),
            (0.0, 1.0, false, true)
        );
    }

    #[test]
    fn a_controller_in_a_hand_that_cameras_see_is_real_from_its_first_squeeze_or_stick() {
        let rest = Controller::default();
        for proof in [Controller { squeeze: 0.4, ..rest }, Controller { stick: Vec2::Y, ..rest }] {
            let mut emulation = Emulation::default();
            let steps = [(rest, true), (proof, true), (rest, true), (rest, false), (rest, true)];
            let bare = steps.map(|(it, seen)| touch(&mut emulation, it, seen).one_button);
            assert_eq!(bare, [true, false, false, false, true]);
        }
    }
}
