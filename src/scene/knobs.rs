//! The look of a handle in each of its states.

use super::{DrawList, Item, Style};
use crate::document::Appearance;
use crate::geometry::{Cuboid, Cylinder, Form, Generated, Source, Sphere, Torus};
use glam::{Affine3A, Quat, Vec3, Vec4};
use std::sync::Arc;

/// What a handle is to the person looking at it. Each state has its own outline as well as colour.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum KnobState {
    /// A small white ball.
    #[default]
    Free,
    /// A larger yellow ball.
    Hovered,
    /// A green ball in a ring.
    Mine,
    /// A cube in the holder's linear colour, in a red ring.
    Theirs(Vec3),
}

impl KnobState {
    /// Its name in a report.
    pub fn word(self) -> &'static str {
        match self {
            KnobState::Free => "free",
            KnobState::Hovered => "hovered",
            KnobState::Mine => "mine",
            KnobState::Theirs(_) => "theirs",
        }
    }
}

/// Unit shapes that all handles, rails and pointers share, so that they draw as instances.
pub struct Knobs {
    ball: Arc<Form>,
    cube: Arc<Form>,
    ring: Arc<Form>,
    #[cfg(feature = "core")]
    hoop: Arc<Form>,
    rod: Arc<Form>,
    #[cfg(feature = "core")]
    cone: Arc<Form>,
    look: Arc<Appearance>,
}

impl Default for Knobs {
    fn default() -> Self {
        let form = |shape: &dyn Generated| Arc::new(Form::new(Source::Generated(shape), &[], 0.0));
        Self {
            ball: form(&Sphere::default().radius(1.0)),
            cube: form(&Cuboid::default().size(1.6)),
            ring: form(&Torus::default().radius(1.9).tube_radius(0.17)),
            #[cfg(feature = "core")]
            hoop: form(&Torus::default().radius(1.0).tube_radius(0.014)),
            #[cfg(feature = "core")]
            cone: form(
                &crate::geometry::Revolve::new(&[0.0, 1.0, 0.0], &[0.0, 0.0, 1.0]).smooth(false),
            ),
            rod: form(&Cylinder::default().radius(1.0).height(1.0)),
            look: Arc::new(Appearance { color: Vec4::ONE, roughness: 0.35, ..Default::default() }),
        }
    }
}

impl Knobs {
    /// Metres. A handle that someone else holds has a ring, a hand and a name round it.
    pub(super) const LARGEST_HELD: f32 = 0.022;

    /// How near a ray must pass to a handle. Far away it grows, to stay big enough to click.
    pub fn radius(distance: f32) -> f32 {
        (0.0085 * distance).max(0.013)
    }

    /// A softly glowing ball of a linear colour.
    pub fn ball(&self, center: Vec3, radius: f32, color: Vec3) -> Item {
        self.item(&self.ball, Vec3::splat(radius), Quat::IDENTITY, center, color)
    }

    /// A softly glowing rod between two points.
    pub fn rod(&self, [from, to]: [Vec3; 2], radius: f32, color: Vec3) -> Item {
        let (direction, length) = (to - from).normalize_and_length();
        let size = Vec3::new(radius, length.max(1e-5), radius);
        let turn = Quat::from_rotation_arc(Vec3::Y, direction);
        self.item(&self.rod, size, turn, from.midpoint(to), color)
    }

    /// A softly glowing ring about a unit axis.
    pub fn ring(&self, center: Vec3, axis: Vec3, radius: f32, color: Vec3) -> Item {
        let turn = Quat::from_rotation_arc(Vec3::Y, axis);
        self.item(&self.ring, Vec3::splat(radius / 1.9), turn, center, color)
    }

    /// The same, but thin.
    #[cfg(feature = "core")]
    pub(crate) fn hoop(&self, center: Vec3, axis: Vec3, radius: f32, color: Vec3) -> Item {
        let turn = Quat::from_rotation_arc(Vec3::Y, axis);
        self.item(&self.hoop, Vec3::splat(radius), turn, center, color)
    }

    #[cfg(feature = "core")]
    pub(crate) fn cone(&self, [base, tip]: [Vec3; 2], radius: f32, color: Vec3) -> Item {
        let (direction, length) = (tip - base).normalize_and_length();
        let turn = Quat::from_rotation_arc(Vec3::Y, direction);
        self.item(&self.cone, Vec3::new(radius, length, radius), turn, base, color)
    }

    #[cfg(feature = "core")]
    pub(crate) fn cube(&self, center: Vec3, turn: Quat, reach: f32, color: Vec3) -> Item {
        self.item(&self.cube, Vec3::splat(reach / 0.8), turn, center, color)
    }

    fn item(&self, form: &Arc<Form>, size: Vec3, turn: Quat, center: Vec3, color: Vec3) -> Item {
        let place = Affine3A::from_scale_rotation_translation(size, turn, center);
        Item {
            tint: color.extend(1.0),
            glow: 0.3 * color,
            casts_shadow: false,
            ..Item::new(form.clone(), place, self.look.clone())
        }
    }

    /// Adds a knob to a draw list, at a size that suits an eye.
    pub fn draw(&self, center: Vec3, state: KnobState, eye: Vec3, list: &mut DrawList) {
        const GREEN: Vec3 = Vec3::new(0.05, 0.85, 0.2);
        const RED: Vec3 = Vec3::new(0.95, 0.04, 0.03);
        let (towards_eye, distance) = (eye - center).normalize_and_length();
        let (form, size, color, ring) = match state {
            KnobState::Free => (&self.ball, 1.0, Vec3::splat(0.9), None),
            KnobState::Hovered => (&self.ball, 1.45, Vec3::new(1.0, 0.7, 0.03), None),
            KnobState::Mine => (&self.ball, 1.25, GREEN, Some(GREEN)),
            KnobState::Theirs(color) => (&self.cube, 1.25, color, Some(RED)),
        };
        // Any larger, and the handles of a distant scene would hide it. They are as easy to click.
        let most = if matches!(state, KnobState::Theirs(_)) { Self::LARGEST_HELD } else { 0.035 };
        let radius = size * Self::radius(distance).min(most);
        let knob = self.item(form, Vec3::splat(radius), Quat::IDENTITY, center, color);
        let ring = ring.map(|color| self.ring(center, towards_eye, 1.9 * radius, color));
        let revealed = |item| Item { style: Style::Revealed, ..item };
        list.items.extend([knob].into_iter().chain(ring).map(revealed));
    }
}
