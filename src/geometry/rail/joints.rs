//! Carries a section through the corners of a rail: the twin of `joints.glsl`.
//!
//! Each corner has rings of its own, its *join*, in which the section turns from one leg's direction
//! to the next. The outside of the turn is swept round, or runs on to a mitre. The inside is
//! *trimmed* where the two legs meet, so the surface does not cross itself. Where the legs are too
//! short or too curved for that, they overlap, and the inside closes on the axis of the turn. Either
//! way no face is inside out.
//!
//! The rows are (joins, reach), then a [`Joint`] for the start of each segment and for the end. The
//! join at a loop's first point is made at its end.

use super::{Rail, Section};
use crate::geometry::interface::shared;
use crate::geometry::tessellation::GridVertex;
use crate::geometry::vector::circle;
use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

shared! {
    pub(crate) fn declare as JOINTS;
    /// For each joint.
    pub(super) const ROWS: usize = 5;
    /// The kinds of joint. A gentle one is no corner, and has one ring that stands for both sides.
    pub(super) const GENTLE: f32 = 0.0;
    pub(super) const ROUND: f32 = 1.0;
    pub(super) const MITRE: f32 = 2.0;
}

/// Where two segments meet, or a path ends.
#[derive(Clone, Copy)]
pub(super) struct Joint {
    pub position: Vec3,
    /// The fraction of the path's length that lies behind it.
    pub distance: f32,
    /// Halfway through the turn.
    pub tangent: Vec3,
    pub joins_before: u32,
    /// The section's first axis halfway through the turn, of unit length.
    pub x: Vec3,
    /// Half of the angle that the path turns by, in turns.
    pub half: f32,
    /// The direction of the inside of the turn, along the section's axes.
    pub inward: Vec2,
    pub kind: f32,
    pub trimmed: bool,
    /// Of the path, as it arrives and as it leaves.
    pub speeds: Vec2,
    /// The turns by which the segment that leaves it must roll to meet the next joint.
    pub roll: f32,
    /// How far the section is stretched if it has only one ring.
    pub mitre: f32,
}

impl Joint {
    pub fn write(&self) -> [Vec4; ROWS] {
        [
            self.position.extend(self.distance),
            self.tangent.extend(self.joins_before as f32),
            self.x.extend(self.half),
            self.inward.extend(self.kind).extend(self.trimmed.into()),
            self.speeds.extend(self.roll).extend(self.mitre),
        ]
    }

    pub fn read(rows: &[Vec4]) -> Self {
        Self {
            position: rows[0].xyz(),
            distance: rows[0].w,
            tangent: rows[1].xyz(),
            joins_before: rows[1].w as u32,
            x: rows[2].xyz(),
            half: rows[2].w,
            inward: rows[3].xy(),
            kind: rows[3].z,
            trimmed: rows[3].w != 0.0,
            speeds: rows[4].xy(),
            roll: rows[4].z,
            mitre: rows[4].w,
        }
    }

    /// The section from −1, where the path arrives, to 1, where it leaves.
    pub fn section(&self, side: f32) -> Section {
        let (z, by) = (self.x.cross(self.tangent), circle(self.half * side));
        let inward = self.x * self.inward.x + z * self.inward.y;
        let tangent = self.tangent * by.x + inward * by.y;
        let change = inward * (by.x - 1.0) - self.tangent * by.y;
        Section {
            position: self.position,
            tangent,
            x: self.x + change * self.inward.x,
            z: z + change * self.inward.y,
            velocity: tangent * if side < 0.0 { self.speeds.x } else { self.speeds.y },
            dx: Vec3::ZERO,
            dz: Vec3::ZERO,
            distance: self.distance,
            regular: true,
        }
    }

    /// The direction of the inside of the turn in one of its sections.
    pub fn inside(&self, section: &Section) -> Vec3 {
        section.x * self.inward.x + section.z * self.inward.y
    }

    /// How far along a leg the plane of the mitre is, for each metre towards the inside.
    pub fn slant(&self) -> f32 {
        let by = circle(self.half);
        by.y / by.x.max(1e-6)
    }

    /// What slants a leg's sections towards the plane of the mitre, along this direction.
    fn shear(&self, along: Vec3) -> Fold {
        let inner = if self.trimmed { along * self.slant() } else { Vec3::ZERO };
        let outer = if self.kind == ROUND { Vec3::ZERO } else { inner };
        Fold { inward: self.inward, inner, outer }
    }

    /// The ring at a step of a join that has so many faces.
    fn station(&self, t: f32, step: u32, faces: u32) -> Station {
        let middle = self.section(0.0);
        let inside = self.inside(&middle);
        let across = |stretch: f32| {
            let extra = inside * (stretch - 1.0);
            [middle.x + extra * self.inward.x, middle.z + extra * self.inward.y]
        };
        if faces == 0 {
            let [x, z] = across(self.mitre);
            return Station::plain(Section { x, z, ..middle }, t);
        }
        // The first and last faces close the inside of legs that overlap.
        let side = match faces {
            _ if self.kind == MITRE => {
                if 2 * step > faces {
                    1.0
                } else {
                    -1.0
                }
            }
            ..=2 => 2.0 * GridVertex::fraction(step as f32, faces) - 1.0,
            _ => 2.0 * GridVertex::fraction(step.max(1) as f32 - 1.0, faces - 2) - 1.0,
        };
        let section = self.section(side);
        let (square, mitred) = (self.inside(&section), inside / circle(self.half).x.max(1e-6));
        let from_leg = step.min(faces - step);
        let inner = match self.trimmed {
            true => mitred,
            false if from_leg == 0 => square,
            false => Vec3::ZERO,
        };
        let is_pointed = self.kind == MITRE && (self.trimmed || from_leg >= 2);
        let fold =
            Fold { inward: self.inward, inner, outer: if is_pointed { mitred } else { square } };
        Station { section, t, across: across(0.0), folds: [fold, Fold::NONE] }
    }
}

/// Moves the two sides of a section apart, for each metre that they lie towards the inside of a turn.
#[derive(Clone, Copy)]
struct Fold {
    inward: Vec2,
    inner: Vec3,
    outer: Vec3,
}

impl Fold {
    const NONE: Self = Self { inward: Vec2::ZERO, inner: Vec3::ZERO, outer: Vec3::ZERO };

    fn shift(&self, offset: Vec2) -> Vec3 {
        let depth = offset.dot(self.inward);
        // What is on the axis of the turn must not be parted by rounding.
        let depth = if depth * depth > 1e-8 * offset.length_squared() { depth } else { 0.0 };
        (if depth > 0.0 { self.inner } else { self.outer }) * depth
    }
}

/// Where one ring of a grid is.
#[derive(Clone, Copy)]
pub(crate) struct Station {
    /// It gives the ring's normals and derivatives. Near a corner, the ring's points lie off it.
    pub section: Section,
    pub t: f32,
    across: [Vec3; 2],
    folds: [Fold; 2],
}

impl Station {
    /// A ring that lies in its section.
    pub fn plain(section: Section, t: f32) -> Self {
        Self { section, t, across: [section.x, section.z], folds: [Fold::NONE; 2] }
    }

    /// The point at an offset along the section's axes.
    pub fn point(&self, offset: Vec2) -> Vec3 {
        let ([x, z], [first, second]) = (self.across, &self.folds);
        let across = x * offset.x + z * offset.y + first.shift(offset) + second.shift(offset);
        self.section.position + across
    }
}

/// Reads the packed joints of a rail.
#[derive(Clone, Copy)]
pub(crate) struct Joints<'a> {
    pub rail: Rail<'a>,
    rows: &'a [Vec4],
}

/// A ring's place among the joints.
struct Place {
    /// The last joint that is not after it.
    joint: u32,
    /// The faces of that joint's join, and how many of them are before the ring.
    faces: u32,
    step: u32,
    /// The part of the next segment that is before the ring.
    part: f32,
}

impl<'a> Joints<'a> {
    pub fn read(rail: Rail<'a>, rows: &'a [Vec4]) -> Self {
        Self { rail, rows }
    }

    /// No point of a ring is further than this from the rail.
    pub fn reach(&self) -> f32 {
        self.rows[0].y
    }

    fn joint(&self, index: u32) -> Joint {
        Joint::read(&self.rows[1 + ROWS * index as usize..])
    }

    /// The joins take the faces that the grid has for them, as far as it leaves one for each
    /// segment. The segments share the rest evenly, and spare ones gather at the end.
    fn place(&self, grid: &GridVertex) -> Place {
        let (segments, joins) = (self.rail.segments, self.rows[0].x as u32);
        if grid.rings < segments {
            return Place { joint: grid.snapped(segments) as u32, faces: 0, step: 0, part: 0.0 };
        }
        let faces = grid.join_faces.min((grid.rings - segments) / joins.max(1));
        let each = (grid.rings - joins * faces) / segments;
        let first =
            |joint: u32| joint * each + self.rows[2 + ROWS * joint as usize].w as u32 * faces;
        let (mut joint, mut high) = (0, segments + 1);
        while high - joint > 1 {
            let middle = (joint + high) / 2;
            *if first(middle) <= grid.ring { &mut joint } else { &mut high } = middle;
        }
        let faces = if self.joint(joint).kind == GENTLE { 0 } else { faces };
        let step = grid.ring - first(joint) + if joint == 0 { faces } else { 0 };
        let beyond = if joint == segments { 0 } else { step.saturating_sub(faces) };
        Place { joint, faces, step: step.min(faces), part: beyond as f32 / each as f32 }
    }

    /// The t of a ring.
    pub fn locate(&self, grid: &GridVertex) -> f32 {
        let Place { joint, part, .. } = self.place(grid);
        joint as f32 + part
    }

    pub fn station(&self, grid: &GridVertex) -> Station {
        let (Place { joint, faces, step, part }, rail) = (self.place(grid), &self.rail);
        let (from, t) = (self.joint(joint), joint as f32 + part);
        if part == 0.0 && (rail.polyline || from.kind != GENTLE) {
            return from.station(t, step, faces);
        }
        if part == 0.0 {
            return Station::plain(rail.section(t), t);
        }
        let to = self.joint(joint + 1);
        let (chord, share) = (to.position - from.position, to.distance - from.distance);
        let (section, along) = if rail.polyline {
            let (position, distance) = (from.position + chord * part, from.distance + share * part);
            (Section { position, distance, ..from.section(1.0) }, part)
        } else {
            // By distance, as the parameter may stand still at a corner.
            let section = rail.section(t);
            let along = (section.position - from.position).dot(chord);
            (section, (along / chord.length_squared().max(1e-30)).clamp(0.0, 1.0))
        };
        let rate = if rail.arc_length { 1.0 / share.max(1e-9) } else { rail.segments as f32 };
        let section = section.rolled(from.roll * part, from.roll * rate);
        let folds =
            [from.shear(section.tangent * (1.0 - along)), to.shear(section.tangent * -along)];
        Station { folds, ..Station::plain(section, t) }
    }
}
