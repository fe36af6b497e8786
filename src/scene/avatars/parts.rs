//! The few shapes that every avatar is put together from.
//!
//! They are made once, for a body of the usual size. Posing someone only places them, so a whole
//! class draws as instances of the same grids.

use crate::avatar::Proportions;
use crate::document::{Appearance, Shading};
use crate::geometry::{Axis, Bend, Deformer, Dome, Form, Frame, Generated, Path, Revolve};
use crate::geometry::{Source, Sphere, Torus, Tube};
use crate::scene::{Audience, DrawList, Item};
use glam::{Affine3A, Quat, Vec3, Vec4};
use std::sync::{Arc, LazyLock};

/// From its knuckle to its tip.
pub(super) const FINGER_LENGTH: f32 = 0.085;
/// Degrees that the two outer joints of a finger bend by, in a fist.
const FINGER_BEND: f32 = 165.0;
/// From one of this many bends to the next, a fingertip moves by about a millimetre.
const FINGER_STEPS: usize = 64;

pub(super) struct Parts {
    /// Of radius 1.
    pub ball: Arc<Form>,
    /// The half of that below the origin.
    dome: Arc<Form>,
    /// Of radius 1, about Y.
    pub ring: Arc<Form>,
    /// The same, thinner, and a little thicker than that.
    pub pointer_ring: Arc<Form>,
    pub pointer_outline: Arc<Form>,
    /// From the origin to +Y, widening to a radius of 1.
    pub beam: Arc<Form>,
    /// About Z, and open towards −Z for the face.
    pub helmet: Arc<Form>,
    pub smile: Arc<Form>,
    /// About Y, from between the shoulders.
    pub torso: Arc<Form>,
    /// Each from its first joint along +Y. Its open ends are hidden in the joints.
    pub neck: Bone,
    pub upper_arm: Bone,
    pub forearm: Bone,
    /// About Z, from the wrist. It is flattened where it is placed.
    pub palm: Arc<Form>,
    fingers: Vec<Arc<Form>>,
    satin: Arc<Appearance>,
    glass: Arc<Appearance>,
    pub unlit: Arc<Appearance>,
}

pub(super) struct Bone {
    form: Arc<Form>,
    length: f32,
}

pub(super) static PARTS: LazyLock<Parts> = LazyLock::new(Parts::new);

impl Parts {
    fn new() -> Self {
        let size = Proportions::default();
        let bone = |length: f32, radii: &[f32]| {
            let height = |index| length * index as f32 / (radii.len() - 1) as f32;
            let heights: Vec<f32> = (0..radii.len()).map(height).collect();
            Bone { form: form(&Revolve::new(radii, &heights), &[]), length }
        };
        let finger = revolved(FINGER);
        let bent = |step: usize| {
            let angle = FINGER_BEND * step as f32 / FINGER_STEPS as f32;
            form(&finger, &[Bend::default().angle(angle).bottom(0.022).top(0.07).into()])
        };
        let look = |roughness| {
            // Whatever is open ends within another part.
            Arc::new(Appearance {
                color: Vec4::ONE,
                roughness,
                front_only: true,
                ..Appearance::default()
            })
        };
        let ring = |thickness| form(&Torus::default().radius(1.0).tube_radius(thickness), &[]);
        let smile =
            [[-0.017, 0.0, 0.0], [-0.009, -0.011, 0.0], [0.009, -0.011, 0.0], [0.017, 0.0, 0.0]];
        Self {
            ball: form(&Sphere::default().radius(1.0), &[]),
            dome: form(&Dome, &[]),
            ring: ring(0.27),
            pointer_ring: ring(0.14),
            pointer_outline: ring(0.22),
            beam: form(&Revolve::new(&[0.35, 1.0], &[0.0, 1.0]).caps(true), &[]),
            helmet: form(&revolved(HELMET).axis(Axis::Z).caps(true), &[]),
            smile: form(&Tube::along(Path::bezier(smile)).radius(0.0026).frame(Frame::Fixed), &[]),
            torso: form(&revolved(TORSO), &[]),
            neck: bone(0.14, &[0.046, 0.037, 0.04]),
            upper_arm: bone(size.upper_arm(), &[0.047, 0.046, 0.035]),
            forearm: bone(size.forearm(), &[0.035, 0.038, 0.027]),
            palm: form(&revolved(PALM).axis(Axis::Z), &[]),
            fingers: (0..=FINGER_STEPS).map(bent).collect(),
            satin: look(0.42),
            glass: look(0.2),
            unlit: Arc::new(Appearance {
                shading: Shading::Unlit,
                ..Appearance::clone(&look(1.0))
            }),
        }
    }

    /// A finger along +Y that bends towards +X, from 0 for straight to 1 for a fist.
    pub fn finger(&self, bend: f32) -> &Arc<Form> {
        &self.fingers[FINGER_STEPS.min((bend * FINGER_STEPS as f32).round() as usize)]
    }
}

/// As radius and height. The span that sags most sets the rings of all, so they sag alike.
type Outline = [[f32; 2]; 9];

#[rustfmt::skip]
const HELMET: Outline = [
    [0.078, -0.072], [0.0879, -0.0813], [0.0988, -0.0746], [0.1149, -0.0336], [0.1177, 0.0198],
    [0.1034, 0.061], [0.0695, 0.0976], [0.0311, 0.1161], [0.0, 0.118],
];
#[rustfmt::skip]
const TORSO: Outline = [
    [0.0, -0.58], [0.0336, -0.5737], [0.0763, -0.5255], [0.122, -0.4027], [0.1656, -0.1856],
    [0.1683, -0.0403], [0.1427, 0.0211], [0.0776, 0.0603], [0.0, 0.068],
];
#[rustfmt::skip]
const PALM: Outline = [
    [0.0, -0.099], [0.0237, -0.0976], [0.0388, -0.0907], [0.0456, -0.0779], [0.0463, -0.0539],
    [0.0386, -0.0228], [0.0265, 0.0002], [0.0163, 0.0081], [0.0, 0.011],
];
#[rustfmt::skip]
const FINGER: Outline = [
    [0.0, -0.0115], [0.0075, -0.0083], [0.0102, -0.0038], [0.0121, 0.0144], [0.0113, 0.0443],
    [0.0105, 0.0698], [0.0079, 0.0814], [0.0049, 0.0846], [0.0, FINGER_LENGTH],
];

fn form(shape: &dyn Generated, stack: &[Deformer]) -> Arc<Form> {
    Arc::new(Form::new(Source::Generated(shape), stack, 0.0))
}

fn revolved(outline: Outline) -> Revolve {
    Revolve::new(&outline.map(|[radius, _]| radius), &outline.map(|[_, height]| height))
}

/// What a part is made of.
#[derive(Clone, Copy)]
pub(super) enum Finish {
    /// The person's colour.
    Suit,
    /// Warm white.
    Shell,
    /// Dark grey.
    Joint,
    /// Nearly black, and glossy.
    Visor,
    /// A light: white, tinged by this much of the person's colour. It casts no shadow.
    Lit(f32),
    /// The person's colour, which shows in any light. It casts no shadow.
    Marker,
}

/// Adds one person's parts to a draw list.
pub(super) struct Painter<'a> {
    pub list: &'a mut DrawList,
    /// Linear.
    pub color: Vec3,
    /// The person's size beside the usual body.
    pub scale: f32,
    pub audience: Audience,
    /// A shadow fades with its part.
    pub opacity: f32,
}

impl<'a> Painter<'a> {
    pub fn new(list: &'a mut DrawList, color: Vec3, scale: f32) -> Self {
        Self { list, color, scale, audience: Audience::Everyone, opacity: 1.0 }
    }

    /// Draws some parts at an opacity, unless that is zero.
    pub fn faded(&mut self, opacity: f32, draw: impl FnOnce(&mut Self)) {
        if opacity > 0.0 {
            self.opacity = opacity;
            draw(self);
        }
    }

    pub fn add(&mut self, form: &Arc<Form>, place: Affine3A, finish: Finish) -> &mut Item {
        let (look, tint, glow) = match finish {
            Finish::Suit => (&PARTS.satin, self.color, Vec3::ZERO),
            Finish::Shell => (&PARTS.satin, Vec3::new(0.86, 0.84, 0.8), Vec3::ZERO),
            Finish::Joint => (&PARTS.satin, Vec3::new(0.05, 0.055, 0.07), Vec3::ZERO),
            Finish::Visor => (&PARTS.glass, Vec3::new(0.006, 0.009, 0.018), Vec3::ZERO),
            Finish::Marker => (&PARTS.satin, self.color, 0.35 * self.color),
            Finish::Lit(tinge) => {
                (&PARTS.satin, Vec3::ZERO, Vec3::ONE.lerp(self.brightest(), tinge))
            }
        };
        self.list.items.push_mut(Item {
            tint: tint.extend(self.opacity),
            glow,
            audience: self.audience,
            casts_shadow: !matches!(finish, Finish::Lit(_) | Finish::Visor | Finish::Marker),
            ..Item::new(form.clone(), place, look.clone())
        })
    }

    /// The person's colour as a light.
    pub fn brightest(&self) -> Vec3 {
        (self.color + 1e-3) / (self.color.max_element() + 1e-3)
    }

    /// Adds a ball, whose radius is that of the usual body's.
    pub fn ball(&mut self, center: Vec3, radius: f32, finish: Finish) -> &mut Item {
        self.add(&PARTS.ball, placed([radius * self.scale; 3], center.into()), finish)
    }

    /// Adds the half of a placed ball that bulges along one of its own axes.
    pub fn dome(&mut self, place: Affine3A, axis: Vec3, finish: Finish) -> &mut Item {
        let turn = Affine3A::from_quat(Quat::from_rotation_arc(Vec3::NEG_Y, axis));
        self.add(&PARTS.dome, place * turn, finish)
    }

    /// Lays a bone between two joints, stretching it if they are further apart than its own.
    pub fn bone(&mut self, bone: &Bone, ends: [Vec3; 2], finish: Finish) {
        self.add(&bone.form, spanning(ends, bone.length, self.scale), finish);
    }
}

/// Takes the origin and a point `length` along +Y to two ends, and scales the width.
pub(super) fn spanning([from, to]: [Vec3; 2], length: f32, width: f32) -> Affine3A {
    let (direction, distance) = (to - from).normalize_and_length();
    let size = Vec3::new(width, distance.max(1e-4) / length, width);
    Affine3A::from_scale_rotation_translation(
        size,
        Quat::from_rotation_arc(Vec3::Y, direction),
        from,
    )
}

/// Scales along each axis, then moves.
pub(super) fn placed(size: [f32; 3], center: [f32; 3]) -> Affine3A {
    Affine3A::from_scale_rotation_translation(size.into(), Quat::IDENTITY, center.into())
}
