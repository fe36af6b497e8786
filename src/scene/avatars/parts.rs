//! The few shapes that every avatar is put together from.
//!
//! They are made once, for a body of the usual size. Posing someone only places them, so a whole
//! class draws as instances of the same grids.

use crate::avatar::Proportions;
use crate::document::Appearance;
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
    /// From the origin to +Y, widening to a radius of 1.
    pub beam: Arc<Form>,
    /// About Z, and open towards −Z for the face.
    pub helmet: Arc<Form>,
    pub smile: Arc<Form>,
    /// About Y, from between the shoulders.
    pub torso: Arc<Form>,
    /// Each from its first joint along +Y.
    pub neck: Bone,
    pub upper_arm: Bone,
    pub forearm: Bone,
    /// About Z, from the wrist. It is flattened where it is placed.
    pub palm: Arc<Form>,
    fingers: Vec<Arc<Form>>,
    satin: Arc<Appearance>,
    glass: Arc<Appearance>,
}

pub(super) struct Bone {
    form: Arc<Form>,
    length: f32,
}

pub(super) static PARTS: LazyLock<Parts> = LazyLock::new(Parts::new);

impl Parts {
    fn new() -> Self {
        let size = Proportions::default();
        let bone = |length, radii| Bone { form: form(&capsule(length, radii), &[]), length };
        let finger = capsule(FINGER_LENGTH - 0.01, [0.0118, 0.0102]);
        let bent = |step: usize| {
            let angle = FINGER_BEND * step as f32 / FINGER_STEPS as f32;
            form(&finger, &[Bend::default().angle(angle).bottom(0.022).top(0.07).into()])
        };
        let look = |roughness| {
            Arc::new(Appearance { color: Vec4::ONE, roughness, ..Appearance::default() })
        };
        let smile =
            [[-0.017, 0.0, 0.0], [-0.009, -0.011, 0.0], [0.009, -0.011, 0.0], [0.017, 0.0, 0.0]];
        Self {
            ball: form(&Sphere::default().radius(1.0), &[]),
            ring: form(&Torus::default().radius(1.0).tube_radius(0.27), &[]),
            beam: form(&Revolve::new(&[0.35, 1.0], &[0.0, 1.0]).caps(true), &[]),
            helmet: form(&turned(HELMET).axis(Axis::Z).caps(true), &[]),
            smile: form(&Tube::along(Path::bezier(smile)).radius(0.0026).frame(Frame::Fixed), &[]),
            torso: form(&turned(TORSO), &[]),
            neck: bone(0.125, [0.042, 0.036]),
            upper_arm: bone(size.upper_arm(), [0.054, 0.04]),
            forearm: bone(size.forearm(), [0.041, 0.026]),
            palm: form(&turned(PALM).axis(Axis::Z), &[]),
            fingers: (0..=FINGER_STEPS).map(bent).collect(),
            satin: look(0.42),
            glass: look(0.2),
        }
    }

    /// A finger along +Y that bends towards +X, from 0 for straight to 1 for a fist.
    pub fn finger(&self, bend: f32) -> &Arc<Form> {
        &self.fingers[FINGER_STEPS.min((bend * FINGER_STEPS as f32).round() as usize)]
    }
}

/// Outlines, as radius and height.
#[rustfmt::skip]
const HELMET: &[[f32; 2]] = &[
    [0.078, -0.070], [0.086, -0.083], [0.099, -0.074], [0.114, -0.042], [0.119, 0.002],
    [0.110, 0.048], [0.084, 0.087], [0.050, 0.109], [0.020, 0.1175], [0.0, 0.118],
];
#[rustfmt::skip]
const TORSO: &[[f32; 2]] = &[
    [0.0, -0.6], [0.025, -0.597], [0.066, -0.565], [0.104, -0.485], [0.133, -0.36], [0.158, -0.22],
    [0.174, -0.1], [0.171, -0.015], [0.135, 0.04], [0.07, 0.066], [0.0, 0.072],
];
#[rustfmt::skip]
const PALM: &[[f32; 2]] = &[
    [0.0, -0.1], [0.02, -0.0985], [0.039, -0.09], [0.047, -0.072], [0.045, -0.045],
    [0.036, -0.015], [0.022, 0.008], [0.0, 0.015],
];

fn form(shape: &dyn Generated, stack: &[Deformer]) -> Arc<Form> {
    Arc::new(Form::new(Source::Generated(shape), stack, 0.0))
}

fn turned(outline: &[[f32; 2]]) -> Revolve {
    let (radii, heights): (Vec<f32>, Vec<f32>) = outline.iter().map(|&[r, h]| (r, h)).unzip();
    Revolve::new(&radii, &heights)
}

/// What is wrapped around two balls, one at the origin and one at `length` along +Y.
fn capsule(length: f32, [first, last]: [f32; 2]) -> Revolve {
    // Points crowd towards the ends by degrees, as the spline would overshoot a sudden change.
    const SPANS: usize = 12;
    let point = |index: usize| {
        let t = index as f32 / SPANS as f32;
        let eased = t * t * t * (t * (6.0 * t - 15.0) + 10.0);
        let height = eased * (first + length + last) - first;
        let within = height.clamp(0.0, length);
        let radius = first + (last - first) * within / length;
        let inside = (radius * radius - (height - within).powi(2)).max(0.0).sqrt();
        [if index % SPANS == 0 { 0.0 } else { inside }, height]
    };
    turned(&(0..=SPANS).map(point).collect::<Vec<_>>())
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
}

/// Adds one person's parts to a draw list.
pub(super) struct Painter<'a> {
    pub list: &'a mut DrawList,
    /// Linear.
    pub color: Vec3,
    /// The person's size beside the usual body.
    pub scale: f32,
    pub audience: Audience,
}

impl Painter<'_> {
    pub fn add(&mut self, form: &Arc<Form>, place: Affine3A, finish: Finish) -> &mut Item {
        let (look, tint, glow) = match finish {
            Finish::Suit => (&PARTS.satin, self.color, Vec3::ZERO),
            Finish::Shell => (&PARTS.satin, Vec3::new(0.86, 0.84, 0.8), Vec3::ZERO),
            Finish::Joint => (&PARTS.satin, Vec3::new(0.05, 0.055, 0.07), Vec3::ZERO),
            Finish::Visor => (&PARTS.glass, Vec3::new(0.006, 0.009, 0.018), Vec3::ZERO),
            Finish::Lit(tinge) => {
                (&PARTS.satin, Vec3::ZERO, Vec3::ONE.lerp(self.brightest(), tinge))
            }
        };
        self.list.items.push_mut(Item {
            tint: tint.extend(1.0),
            glow,
            audience: self.audience,
            casts_shadow: !matches!(finish, Finish::Lit(_) | Finish::Visor),
            ..Item::new(form.clone(), place, look.clone())
        })
    }

    /// The person's colour as a light.
    pub fn brightest(&self) -> Vec3 {
        (self.color + 1e-3) / (self.color.max_element() + 1e-3)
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
