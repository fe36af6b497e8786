//! A person's body in about 25 bytes.
//!
//! The head is placed to 1 mm and the wrists to 1.25 mm, and orientations are kept to 0.6°. Fingers
//! and height change rarely, so they come last and can be left off.

use crate::avatar::{Hand, Pose, Presence};
use glam::{Quat, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::f32::consts::FRAC_1_SQRT_2;

/// The longest body, which is also the most that a list of motions can say.
const CAPACITY: usize = 63;
const DETAIL_BYTES: usize = 5;
/// Past this many metres from the origin, a position is refused.
const FARTHEST: f32 = 1e6;

/// Evenly spaced numbers, of which `zero` is the one that stands for 0.
#[derive(Clone, Copy)]
struct Scale {
    bits: u32,
    step: f32,
    zero: u32,
}

const ACROSS: Scale = Scale::centred(15, 0.001);
const HEAD: [Scale; 3] = [ACROSS, Scale { bits: 12, step: 0.001, zero: 500 }, ACROSS];
const WRIST: [Scale; 3] = [Scale::centred(11, 0.00125); 3];
const TARGET: [Scale; 3] = [Scale::centred(14, 0.004); 3];
const TURN: Scale = Scale::centred(9, FRAC_1_SQRT_2 / 255.0);
const CURL: Scale = Scale { bits: 3, step: 1.0 / 7.0, zero: 0 };
const HEIGHT: Scale = Scale { bits: 10, step: 0.0025, zero: 0 };
/// A farther target is brought this near, in the same direction.
const TARGET_REACH: f32 = 32.0;

impl Scale {
    const fn centred(bits: u32, step: f32) -> Self {
        Self { bits, step, zero: 1 << (bits - 1) }
    }

    fn code(self, number: f32) -> u32 {
        (((number / self.step).round() + self.zero as f32) as u32).min((1 << self.bits) - 1)
    }

    fn number(self, code: u32) -> f32 {
        (code as f32 - self.zero as f32) * self.step
    }

    fn nearest(scales: [Self; 3], point: Vec3) -> Vec3 {
        Vec3::from_array([0, 1, 2].map(|axis| scales[axis].number(scales[axis].code(point[axis]))))
    }

    fn covers(scales: [Self; 3], point: Vec3) -> bool {
        Self::nearest(scales, point).abs_diff_eq(point, scales[0].step * 0.6)
    }
}

/// A [`Presence`] as it travels. The default is nobody's body.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Packed {
    bytes: [u8; CAPACITY],
    length: u8,
}

impl Default for Packed {
    fn default() -> Self {
        Self { bytes: [0; CAPACITY], length: 0 }
    }
}

impl Packed {
    /// Packs a body. A hand that is not finite is left out, and such a head leaves nothing.
    pub fn new(presence: &Presence) -> Self {
        let Some(head) = plausible(presence.head) else { return Self::default() };
        let hands = presence.hands.map(|hand| {
            let hand = hand?;
            let pointing_at =
                hand.pointing_at.filter(|at| at.abs().cmple(Vec3::splat(FARTHEST)).all());
            Some(Hand { wrist: plausible(hand.wrist)?, pointing_at, ..hand })
        });
        let rounded = Scale::nearest(HEAD, head.position);
        let near = Scale::covers(HEAD, head.position)
            && hands.iter().flatten().all(|h| Scale::covers(WRIST, h.wrist.position - rounded));
        let origin = if near { rounded } else { head.position };

        let mut out = Writer::default();
        out.put(near.into(), 1);
        for hand in &hands {
            out.put(hand.is_some().into(), 1);
            out.put(hand.is_some_and(|hand| hand.pointing_at.is_some()).into(), 1);
        }
        out.pose(head, near.then_some((HEAD, Vec3::ZERO)));
        for hand in hands.iter().flatten() {
            out.pose(hand.wrist, near.then_some((WRIST, origin)));
            if let Some(target) = hand.pointing_at {
                out.point((target - origin).clamp_length_max(TARGET_REACH), TARGET);
            }
        }
        out.at = out.at.next_multiple_of(8);
        out.number(presence.eye_height, HEIGHT);
        for curl in hands.iter().flat_map(|hand| hand.unwrap_or_default().curls) {
            out.number(curl, CURL);
        }
        Self { length: (out.at / 8) as u8, ..out.packed }
    }

    /// The body, or none if the bytes are not one. Details that were left off come from `earlier`.
    pub fn unpack(&self, earlier: Option<&Presence>) -> Option<Presence> {
        let (mut presence, mut from) = self.read_poses()?;
        match self.len() - from.at / 8 {
            DETAIL_BYTES => {
                presence.eye_height = from.number(HEIGHT)?;
                for hand in &mut presence.hands {
                    for finger in 0..5 {
                        let curl = from.number(CURL)?;
                        hand.iter_mut().for_each(|hand| hand.curls[finger] = curl);
                    }
                }
            }
            0 => {
                let earlier = earlier?;
                presence.eye_height = earlier.eye_height;
                for (hand, before) in presence.hands.iter_mut().zip(earlier.hands) {
                    hand.iter_mut().for_each(|hand| hand.curls = before.unwrap_or_default().curls);
                }
            }
            _ => return None,
        }
        Some(presence)
    }

    /// A whole body parted into its poses and its details.
    pub(super) fn split(&self) -> (Self, [u8; DETAIL_BYTES]) {
        match self.bytes().split_last_chunk() {
            Some((poses, details)) => (Self::from_bytes(poses).unwrap_or_default(), *details),
            None => (*self, [0; DETAIL_BYTES]),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.length.into()
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes[..self.len()]
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let mut packed = Self { length: bytes.len().try_into().ok()?, ..Self::default() };
        packed.bytes.get_mut(..bytes.len())?.copy_from_slice(bytes);
        Some(packed)
    }

    fn read_poses(&self) -> Option<(Presence, Reader<'_>)> {
        let mut from = Reader { bytes: self.bytes(), at: 0 };
        let near = from.take(1)? == 1;
        let flags = [from.take(2)?, from.take(2)?];
        let head = from.pose(near.then_some((HEAD, Vec3::ZERO)))?;
        let mut presence = Presence { head, ..Presence::default() };
        for (hand, flags) in presence.hands.iter_mut().zip(flags).filter(|(_, f)| f & 1 == 1) {
            let wrist = from.pose(near.then_some((WRIST, head.position)))?;
            let pointing_at =
                if flags & 2 == 2 { Some(head.position + from.point(TARGET)?) } else { None };
            *hand = Some(Hand { wrist, pointing_at, ..Hand::default() });
        }
        from.at = from.at.next_multiple_of(8);
        Some((presence, from))
    }
}

fn plausible(pose: Pose) -> Option<Pose> {
    Pose::checked(pose.position, pose.orientation)
        .filter(|pose| pose.position.abs().max_element() <= FARTHEST)
}

#[derive(Default)]
struct Writer {
    packed: Packed,
    at: usize,
}

impl Writer {
    fn put(&mut self, code: u32, bits: u32) {
        let shifted = (u64::from(code) << (self.at % 8)).to_le_bytes();
        for (byte, part) in self.packed.bytes[self.at / 8..].iter_mut().zip(shifted) {
            *byte |= part;
        }
        self.at += bits as usize;
    }

    fn number(&mut self, number: f32, scale: Scale) {
        self.put(scale.code(number), scale.bits);
    }

    fn point(&mut self, point: Vec3, scales: [Scale; 3]) {
        (0..3).for_each(|axis| self.number(point[axis], scales[axis]));
    }

    /// The largest part of a unit quaternion follows from the other three.
    fn pose(&mut self, pose: Pose, grid: Option<([Scale; 3], Vec3)>) {
        match grid {
            Some((scales, origin)) => self.point(pose.position - origin, scales),
            None => (0..3).for_each(|axis| self.put(pose.position[axis].to_bits(), 32)),
        }
        let parts = glam::Vec4::from(pose.orientation);
        let largest = parts.abs().max_position();
        self.put(largest as u32, 2);
        for other in (0..4).filter(|&part| part != largest) {
            self.number(parts[other] * parts[largest].signum(), TURN);
        }
    }
}

struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl Reader<'_> {
    fn take(&mut self, bits: u32) -> Option<u32> {
        let end = self.at + bits as usize;
        let bytes = self.bytes.get(self.at / 8..end.div_ceil(8))?;
        let word = bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let code = word >> (self.at % 8) & ((1 << bits) - 1);
        self.at = end;
        Some(code as u32)
    }

    fn number(&mut self, scale: Scale) -> Option<f32> {
        Some(scale.number(self.take(scale.bits)?))
    }

    fn point(&mut self, [x, y, z]: [Scale; 3]) -> Option<Vec3> {
        Some(Vec3::new(self.number(x)?, self.number(y)?, self.number(z)?))
    }

    fn pose(&mut self, grid: Option<([Scale; 3], Vec3)>) -> Option<Pose> {
        let position = match grid {
            Some((scales, origin)) => origin + self.point(scales)?,
            None => {
                Vec3::from([self.take(32)?, self.take(32)?, self.take(32)?].map(f32::from_bits))
            }
        };
        let largest = self.take(2)? as usize;
        let others = self.point([TURN; 3])?;
        let mut parts =
            [others.x, others.y, others.z, (1.0 - others.length_squared()).max(0.0).sqrt()];
        parts[largest..].rotate_right(1);
        plausible(Pose::new(position, Quat::from_array(parts)))
    }
}

impl std::fmt::Debug for Packed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Packed({:02x?})", self.bytes())
    }
}

impl Serialize for Packed {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(self.bytes())
    }
}

impl<'de> Deserialize<'de> for Packed {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::from_bytes(<&[u8]>::deserialize(from)?)
            .ok_or_else(|| de::Error::custom("the body is too long"))
    }
}
