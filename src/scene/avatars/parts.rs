//! The few shapes that every avatar is put together from.
//!
//! They are made once, for a body of the usual size. Posing someone only places them, so a whole
//! class draws as instances of the same grids.

use crate::avatar::Proportions;
use crate::document::{Appearance, Shading};
use crate::geometry::{Axis, Bend, Deformer, Form, Frame, Generated, Path, Revolve};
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
    /// Each from its first joint along +Y. Its flat ends are hidden in the joints.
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
            Bone { form: form(&Revolve::new(radii, &heights).caps(true), &[]), length }
        };
        let finger = turned(FINGER);
        let bent = |step: usize| {
            let angle = FINGER_BEND * step as f32 / FINGER_STEPS as f32;
            form(&finger, &[Bend::default().angle(angle).bottom(0.022).top(0.07).into()])
        };
        let look = |roughness| {
            Arc::new(Appearance { color: Vec4::ONE, roughness, ..Appearance::default() })
        };
        let ring = |thickness| form(&Torus::default().radius(1.0).tube_radius(thickness), &[]);
        let smile =
            [[-0.017, 0.0, 0.0], [-0.009, -0.011, 0.0], [0.009, -0.011, 0.0], [0.017, 0.0, 0.0]];
        Self {
            ball: form(&Sphere::default().radius(1.0), &[]),
            ring: ring(0.27),
            pointer_ring: ring(0.14),
            pointer_outline: ring(0.22),
            beam: form(&Revolve::new(&[0.35, 1.0], &[0.0, 1.0]).caps(true), &[]),
            helmet: form(&turned(HELMET).axis(Axis::Z).caps(true), &[]),
            smile: form(&Tube::along(Path::bezier(smile)).radius(0.0026).frame(Frame::Fixed), &[]),
            torso: form(&turned(TORSO), &[]),
            neck: bone(0.14, &[0.046, 0.037, 0.04]),
            upper_arm: bone(size.upper_arm(), &[0.047, 0.046, 0.035]),
            forearm: bone(size.forearm(), &[0.035, 0.038, 0.027]),
            palm: form(&turned(PALM).axis(Axis::Z), &[]),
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

/// Outlines, as radius and height. With eight spans, none of a shared grid's rings go spare.
type Outline = [[f32; 2]; 9];

#[rustfmt::skip]
const HELMET: Outline = [
    [0.078, -0.072], [0.088, -0.082], [0.104, -0.067], [0.118, -0.02], [0.114, 0.035],
    [0.090, 0.080], [0.054, 0.107], [0.020, 0.1175], [0.0, 0.118],
];
#[rustfmt::skip]
const TORSO: Outline = [
    [0.0, -0.58], [0.032, -0.574], [0.086, -0.51], [0.131, -0.36], [0.166, -0.175],
    [0.17, -0.045], [0.137, 0.028], [0.07, 0.061], [0.0, 0.068],
];
#[rustfmt::skip]
const PALM: Outline = [
    [0.0, -0.099], [0.02, -0.098], [0.038, -0.091], [0.0465, -0.075], [0.0465, -0.053],
    [0.041, -0.029], [0.031, -0.006], [0.017, 0.008], [0.0, 0.011],
];
#[rustfmt::skip]
const FINGER: Outline = [
    [0.0, -0.0115], [0.008, -0.008], [0.0118, 0.004], [0.0115, 0.028], [0.011, 0.054],
    [0.0104, 0.073], [0.0079, 0.0818], [0.0035, 0.0847], [0.0, FINGER_LENGTH],
];

fn form(shape: &dyn Generated, stack: &[Deformer]) -> Arc<Form> {
    Arc::new(Form::new(Source::Generated(shape), stack, 0.0))
}

fn turned(outline: Outline) -> Revolve {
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
