//! Poses an entity's model: its clip first, and then its limbs.

use crate::document::rig::{Posture, duration};
use crate::document::{IkChain, Object, Play, Rig, Upright};
use crate::geometry::Form;
use glam::Vec3;

/// How an entity's model is posed. The fields are those of [`Object`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Posing {
    /// The clip that plays.
    pub play: Play,
    /// The limbs that reach.
    pub ik: Vec<IkChain>,
}

impl Posing {
    pub(super) fn of(object: &Object) -> Option<Self> {
        object.is_posed().then(|| Self { play: object.play.clone(), ik: object.ik.clone() })
    }

    pub(super) fn is_running(&self) -> bool {
        self.play.0.as_ref().is_some_and(|playback| playback.is_running())
    }
}

/// What posing one entity keeps from frame to frame.
#[derive(Default)]
pub(super) struct Poser {
    posture: Posture,
    has_warned: bool,
}

impl Poser {
    pub fn update(
        &mut self,
        (rig, upright): (&Rig, &Upright),
        Posing { play, ik }: &Posing,
        fit: Option<f32>,
        clock: f64,
    ) {
        let Self { posture, has_warned } = self;
        // A scene file is checked when it is read, so these come from a program or from the panel.
        let mut warn = |key: &str, problem: &str| {
            if !std::mem::replace(has_warned, true) {
                log::warn!("a model is not posed as asked: its `{key}` {problem}");
            }
        };
        let (clips, time) = play.0.as_ref().map_or((&[][..], 0.0), |playback| {
            let named = rig.clips_named(playback.clip.as_deref());
            let clips = named.inspect_err(|problem| warn("play", problem)).unwrap_or_default();
            (clips, playback.time_in(duration(clips), clock))
        });
        rig.animate(clips, time, &upright.turn, posture);

        let (scale, offset) = upright.placement(fit);
        let in_model = |point: Vec3| (point - offset) / scale;
        for IkChain { joints, target, pole } in ik {
            match (rig.chain(joints), target) {
                (Ok(chain), Some(target)) => {
                    posture.reach(rig, chain, in_model(*target), pole.map(in_model))
                }
                (Ok(_), None) => {}
                (Err(problem), _) => warn("joints", &problem),
            }
        }
        rig.pack(&upright.turn, posture);
    }

    /// Gives the model's form the latest pose.
    pub fn add_to(&self, form: &mut Form) {
        let (pose, bounds) = self.posture.pose();
        form.add_pose(pose, bounds);
    }
}
