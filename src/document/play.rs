//! What an object says of its model's pose: the clip that plays, and the limbs that reach.

use super::checks::{check_count, check_name};
use super::{Object, Shape};
use crate::geometry::Handle;
use crate::parameter::{Declaration, Extent, Invalid, Key, Limits, Notation, Parameters};
use crate::parameter::{Written, given, parameters};
use glam::Vec3;
use serde::{Deserializer, Serialize, Serializer, de};

parameters! {
    /// How a model's animation plays. It loops, on the room's clock.
    pub struct Playback {
        /// The clip's name, if not the first one, or "all" for every clip at once.
        clip: Option<String> = None;
        /// Where the clip is when the clock starts, in seconds. Without a `speed`, it holds there.
        time: Option<f32> = None, start |_| 0.0;
        /// Seconds of the clip for each of the clock's.
        speed: Option<f32> = None, within -100.0..=100.0, start |_| 1.0;
    }
}

impl Playback {
    #[cfg(feature = "scene")]
    pub(crate) fn is_running(&self) -> bool {
        self.speed.map_or(self.time.is_none(), |speed| speed != 0.0)
    }

    /// The time within a clip of this duration.
    #[cfg(feature = "scene")]
    pub(crate) fn time_in(&self, duration: f32, clock: f64) -> f32 {
        let speed = if self.is_running() { self.speed.unwrap_or(1.0) } else { 0.0 };
        let time = f64::from(self.time.unwrap_or(0.0)) + f64::from(speed) * clock;
        // The far end of a slider shows the end of the clip, and not its start again.
        let is_within = duration == 0.0 || (0.0..=duration.into()).contains(&time);
        (if is_within { time } else { time.rem_euclid(duration.into()) }) as f32
    }
}

/// Whether a model's animation plays. It is written as a flag, a clip's name or a [`Playback`].
///
/// ```
/// use lissom::{document::Playback, prelude::*};
///
/// let running = Object::model("fox.glb").play("Run");
/// assert_eq!(running, Object::model("fox.glb").play(Playback::default().clip("Run")));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Play(pub Option<Playback>);

impl From<bool> for Play {
    fn from(plays: bool) -> Self {
        Self(plays.then(Playback::default))
    }
}

impl From<&str> for Play {
    fn from(clip: &str) -> Self {
        Playback::default().clip(clip).into()
    }
}

impl From<Playback> for Play {
    fn from(playback: Playback) -> Self {
        Self(Some(playback))
    }
}

given!(Play: bool, &str, Playback);

impl Parameters for Play {
    fn is_optional(&self) -> bool {
        true
    }

    fn parts<'a>(&'a self, visit: &mut dyn FnMut(Key<'a>, &'a dyn Parameters, Option<Limits>)) {
        self.0.parts(visit);
    }

    fn part_mut(&mut self, key: &str) -> Option<&mut dyn Parameters> {
        self.0.part_mut(key)
    }

    fn declaration(&self, key: &str) -> Option<&'static Declaration> {
        self.0.declaration(key)
    }

    fn start(&mut self, name: &str, shape: Extent) -> bool {
        self.0.start(name, shape)
    }
}

impl Serialize for Play {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Some(Playback { clip: Some(clip), time: None, speed: None }) => to.serialize_str(clip),
            Some(playback) if *playback != Playback::default() => playback.serialize(to),
            plain => to.serialize_bool(plain.is_some()),
        }
    }
}

impl Written for Play {
    fn notation() -> Notation {
        Notation::Either(vec![Notation::Flag, Notation::Text, Playback::notation()])
    }

    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(AnyForm)
    }

    fn is_absent(&self) -> bool {
        self.0.is_none()
    }
}

struct AnyForm;

impl<'de> de::Visitor<'de> for AnyForm {
    type Value = Play;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(
            "true, a clip's name in quotes, or a table such as { clip = \"Run\", speed = 2 }",
        )
    }

    fn visit_bool<E>(self, plays: bool) -> Result<Play, E> {
        Ok(plays.into())
    }

    fn visit_str<E>(self, clip: &str) -> Result<Play, E> {
        Ok(clip.into())
    }

    fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<Play, A::Error> {
        Playback::read(de::value::MapAccessDeserializer::new(table)).map(Play::from)
    }
}

parameters! {
    /// Three joints of a model's skin, posed by two-link inverse kinematics on top of any clip.
    pub struct IkChain {
        /// Their names from the root down, such as a shoulder, an elbow and a wrist.
        joints: Vec<String> = Vec::new();
        /// What the last one reaches for, in the object's space. It starts where that joint is.
        target: Option<Vec3> = None;
        /// The point that the middle one bends towards. It starts on the side that it bends to.
        pole: Option<Vec3> = None;
    }
    checked by IkChain::check_joints;
}

impl IkChain {
    const MOST: usize = 16;

    fn check_joints(&self) -> Result<(), Invalid> {
        if self.joints.len() != 3 {
            let problem =
                format!("has {} names; give three, from the root down", self.joints.len());
            return Err(Invalid::new("joints", problem));
        }
        check_name("joints", &self.joints)
    }
}

impl Object {
    #[cfg(feature = "files")]
    pub(crate) fn is_posed(&self) -> bool {
        self.play.0.is_some() || !self.ik.is_empty()
    }

    /// The names of its clip and its joints.
    pub(super) fn rig_names(&self) -> impl Iterator<Item = &String> {
        let clip = self.play.0.iter().flat_map(|playback| &playback.clip);
        clip.chain(self.ik.iter().flat_map(|chain| &chain.joints))
    }

    pub(super) fn ik_handles(&self) -> impl Iterator<Item = Handle> {
        self.ik.iter().enumerate().flat_map(|(index, chain)| {
            let handle = move |(key, point): (&str, Option<Vec3>)| {
                Some(Handle::point(key, point?).inside(index).inside("ik"))
            };
            [("target", chain.target), ("pole", chain.pole)].into_iter().filter_map(handle)
        })
    }

    /// A slider or a formula for a clip's time needs a number to start from.
    pub(super) fn complete_clip_time(&mut self) {
        let sliders = self.sliders.iter().map(|slider| slider.parameter.as_str());
        let animated = self.animate.iter().map(|animation| animation.parameter.as_str());
        let mut names = sliders.chain(animated).chain(self.formulas.texts().map(|it| it.0));
        let means_it =
            |name: &str| matches!(name, "time" | "play.time") && self.find(name).is_err();
        let is_wanted = self.play.0.is_some() && names.any(means_it);
        drop(names);
        if let Some(playback) = self.play.0.as_mut().filter(|_| is_wanted) {
            playback.time = Some(0.0);
        }
    }

    pub(super) fn check_model_keys(&self) -> Result<(), Invalid> {
        check_count("ik", self.ik.len(), IkChain::MOST)?;
        self.play.0.iter().try_for_each(|playback| check_name("play", &playback.clip))?;
        let keys = [
            ("fit", self.fit.is_some(), "; use `scale` here"),
            ("up", self.up.is_some(), "; use `rotation` here"),
            ("play", self.play.0.is_some(), "; use `animate` here"),
            ("ik", !self.ik.is_empty(), "; use a `limb` here"),
        ];
        match keys.into_iter().find(|it| it.1 && !matches!(self.shape, Shape::Model(_))) {
            Some((key, _, remedy)) => {
                Err(Invalid::new(key, format!("applies only to a `model`{remedy}")))
            }
            None => Ok(()),
        }
    }
}
