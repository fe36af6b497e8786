//! Gloves whose fingers curl, and the pointer that comes from them.

use super::parts::{FINGER_LENGTH, Finish, PARTS, Painter, placed, spanning};
use crate::avatar::{Hand, Pose, Side, settling};
use crate::scene::Line;
use glam::{Affine3A, Mat3, Vec3};

/// Each finger of a right hand from the index on: its knuckle, how it fans out, and its size.
const FINGERS: [(Vec3, f32, f32); 4] = [
    (Vec3::new(-0.0305, 0.0, -0.082), -0.1, 0.98),
    (Vec3::new(-0.01, 0.001, -0.086), 0.0, 1.03),
    (Vec3::new(0.011, 0.0, -0.083), 0.1, 0.97),
    (Vec3::new(0.031, -0.002, -0.076), 0.24, 0.84),
];
/// Radians that a knuckle bends by, in a fist.
const KNUCKLE_BEND: f32 = 1.45;

/// What the fingers of one hand do.
#[derive(Clone, Copy)]
pub(super) struct HandPose {
    curls: [f32; 5],
    pub target: Option<Vec3>,
}

impl HandPose {
    pub const AT_EASE: Self = Self { curls: [0.55, 0.2, 0.26, 0.31, 0.36], target: None };
    pub const HOLDING: Self = Self { curls: [0.3, 0.4, 0.45, 0.5, 0.55], target: None };
    pub const POINTING: Self = Self { curls: [0.6, 0.0, 0.9, 0.9, 0.9], target: None };

    /// Buttons make curls jump, so the fingers take a moment over it.
    pub fn follow(&mut self, hand: Option<Hand>, elapsed: f32) {
        let (goals, seconds) = hand.map_or((Self::AT_EASE.curls, 0.15), |hand| (hand.curls, 0.025));
        let share = settling(elapsed, seconds);
        for (curl, goal) in self.curls.iter_mut().zip(goals).filter(|(_, goal)| !goal.is_nan()) {
            *curl += (goal.clamp(0.0, 1.0) - *curl) * share;
        }
        self.target = hand.and_then(|hand| hand.pointing_at).filter(|at| at.length() < 1e7);
    }

    pub fn draw(&self, painter: &mut Painter, side: Side, wrist: Pose, finish: Finish, mine: bool) {
        let hand = wrist.matrix() * Affine3A::from_scale(Vec3::splat(painter.scale));
        painter.add(&PARTS.palm, hand * placed([1.0, 0.46, 1.0], [0.0, -0.002, 0.0]), finish);

        let [thumb, curls @ ..] = self.curls;
        let fingers = std::array::from_fn::<_, 4, _>(|index| Digit::finger(index, curls[index]));
        for digit in fingers.iter().chain([&Digit::thumb(thumb)]) {
            // Only its owner is near enough to make out the fingers in a hand's shadow.
            let place = hand * digit.place(side);
            painter.add(PARTS.finger(digit.bend), place, finish).casts_shadow = mine;
        }
    }

    /// A beam that widens a little towards its spot, and a line in it that shows from any distance.
    pub fn draw_ray(&self, painter: &mut Painter, side: Side, wrist: Pose) {
        let Some(to) = self.target else { return };
        let knuckle = wrist.point(side.mirror(FINGERS[0].0) * painter.scale);
        let from = knuckle.move_towards(to, FINGER_LENGTH * painter.scale);
        let radius = 0.003 + 0.0008 * from.distance(to).min(20.0);
        painter.add(&PARTS.beam, spanning([from, to], 1.0, radius), Finish::Lit(1.0));
        painter.add(&PARTS.ball, placed([3.0 * radius; 3], to.into()), Finish::Lit(0.8));
        let color = painter.brightest().extend(0.8 * painter.opacity);
        painter.list.lines.push(Line { ends: [from, to], color, revealed: false });
    }
}

/// A finger or the thumb of a right hand, in the wrist's space.
struct Digit {
    root: Vec3,
    along: Vec3,
    /// Roughly the way that it bends.
    inward: Vec3,
    /// Across it and along it.
    size: [f32; 2],
    bend: f32,
}

impl Digit {
    fn finger(index: usize, curl: f32) -> Self {
        let (root, fan, size) = FINGERS[index];
        let (sine, cosine) = (curl * KNUCKLE_BEND).sin_cos();
        let along = Vec3::new(fan * (1.0 - curl), -sine, -cosine);
        Self { root, along, inward: Vec3::new(0.0, -cosine, sine), size: [size; 2], bend: curl }
    }

    /// It swings from beside the palm to across the curled fingers.
    fn thumb(curl: f32) -> Self {
        Self {
            root: Vec3::new(-0.022, -0.006, -0.028),
            along: Vec3::new(-0.75, -0.15, -0.65).lerp(Vec3::new(-0.35, -0.65, -0.7), curl),
            inward: Vec3::new(1.0, -0.3, -0.3),
            size: [1.22, 1.02],
            bend: 0.5 * curl,
        }
    }

    /// A left hand's is turned rather than mirrored, so that both hands draw together.
    fn place(&self, side: Side) -> Affine3A {
        let along = side.mirror(self.along).normalize();
        let inward = side.mirror(self.inward).reject_from_normalized(along).normalize();
        let [width, length] = self.size;
        let axes = Mat3::from_cols(inward * width, along * length, inward.cross(along) * width);
        Affine3A::from_mat3_translation(axes, side.mirror(self.root))
    }
}
