//! Packs a stack and walks it: the twin of `stack.glsl`.
//!
//! Each deformer gives a point's new place and the Jacobian J of that map. Tangents are multiplied
//! by J, and normals by its cofactor matrix, which unlike the inverse transpose exists when J is
//! singular. Both are exact to rounding. Bounds are conservative: each step maps a box to a box.
//!
//! Each step has a header (kind, rows, where its axis space starts, where its mask starts), then
//! its own rows. The count is negative if it mirrors, and a start is zero if there is no such part.

use super::{Curve, Deformer, DeformerId, Moved, mask};
use crate::geometry::interface::shared;
use crate::geometry::vector::{cofactors, outer, unit_or};
use crate::geometry::{Bounds, Transform, Vertex};
use glam::{Affine3A, Mat3, Vec3, Vec4};

shared! {
    pub(super) fn declare;
    /// A step leaves alone what it would send further than this, so that nothing overflows.
    const FURTHEST: f32 = 1e9;
    pub(super) const AFFINE_ROWS: usize = 3;
}

/// The bits of all the kinds that need no shader of a user's.
pub(crate) const BUILT_IN: u32 =
    ((1 << DeformerId::ALL.len()) - 1) & !(1 << DeformerId::Custom as u32);
/// The bits of the commonest kinds. Mixtures of these share a pipeline without the others' code.
const COMMON: u32 = (1 << DeformerId::Custom as u32) - 1;
/// The bits of the kinds that can part two vertices which differ only in texture coordinates.
pub(crate) const READ_UV: u32 = 1 << DeformerId::Displace as u32 | 1 << DeformerId::Custom as u32;
/// Stacks with more kinds than this share two pipelines, as there is no end to their mixtures.
const MOST_SPECIALIZED: u32 = 3;

/// What a stack does to a shape as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Summary {
    /// A bit for each kind of deformer whose code it needs.
    pub kinds: u32,
    /// About the largest second derivative of a position, per metre.
    pub curvature: f32,
    /// About the most that it enlarges the shape, less 1.
    pub growth: f32,
    pub mirrored: bool,
    /// Whether a mask mirrors only part of it, which then shows its back.
    pub partly_mirrored: bool,
    pub animated: bool,
    /// About how long it takes over one vertex, in undeformed vertices.
    pub cost: u32,
}

/// Appends the rows of a stack, for a shape that fills `rest`.
pub(crate) fn pack(stack: &[Deformer], rest: Bounds, time: f64, rows: &mut Vec<Vec4>) -> Summary {
    let (mut summary, rest) = (Summary::default(), rest.or_origin());
    for deformer in stack {
        let start = rows.len();
        rows.push(Vec4::ZERO);
        let space = (deformer.space != Transform::default()).then(|| Space::new(&deformer.space));
        let own_rest = space.map_or(rest, |space| rest.transformed(&space.axes_from_object));
        let Some((id, mut effect)) = deformer.kind.pack(own_rest, time, rows) else {
            rows.truncate(start);
            continue;
        };
        let mut header = Vec4::new((id as u8).into(), 0.0, 0.0, 0.0);
        if let Some(space) = space {
            header.z = (rows.len() - start) as f32;
            space.pack(rows);
            let scale = deformer.space.scale.0.abs();
            effect.curvature *= scale.max_element() / scale.min_element().powi(2);
        }
        if let Some(mask) = &deformer.mask {
            header.w = (rows.len() - start) as f32;
            // How far the masked part moves is not known here; a tenth of the shape is typical.
            effect.curvature += mask.pack(rows) * rest.size().length() / 10.0;
            summary.partly_mirrored |= std::mem::take(&mut effect.mirrors);
        }
        header.y = (rows.len() - start) as f32 * if effect.mirrors { -1.0 } else { 1.0 };
        rows[start] = header;
        summary.kinds |= 1 << id as u32;
        summary.curvature = (summary.curvature + effect.curvature).min(1e30);
        summary.growth = ((1.0 + summary.growth) * effect.gain.max(1.0) - 1.0).min(100.0);
        summary.mirrored ^= effect.mirrors;
        summary.animated |= effect.animated;
        summary.cost += deformer.kind.cost();
    }
    if summary.kinds.count_ones() > MOST_SPECIALIZED {
        summary.kinds |= if summary.kinds & BUILT_IN & !COMMON == 0 { COMMON } else { BUILT_IN };
    }
    summary
}

/// Sends a vertex through the packed steps.
pub(crate) fn apply(rows: &[Vec4], rest: &Vertex) -> Vertex {
    steps(rows).fold(*rest, |at, step| step.apply(&at, rest))
}

/// A box around wherever the packed steps send the points of `rest`.
pub(crate) fn bounds(rows: &[Vec4], rest: Bounds) -> Bounds {
    if rest.is_empty() { rest } else { steps(rows).fold(rest, |from, step| step.bounds(from)) }
}

/// [`bounds`], made tighter by following slices of the box on their own.
pub(crate) fn bounds_in_slices(rows: &[Vec4], rest: Bounds) -> Bounds {
    const SLICES: u8 = 8;
    if rest.is_empty() || rows.is_empty() {
        return rest;
    }
    // Most deformers vary along y, so it wins unless another side is much longer.
    let axis = (rest.size() * Vec3::new(1.0, 2.0, 1.0)).max_position();
    let cut = |index: u8| {
        let part = f32::from(index) / f32::from(SLICES);
        rest.min[axis] * (1.0 - part) + rest.max[axis] * part
    };
    (0..SLICES).fold(Bounds::EMPTY, |all, index| {
        let mut slice = rest;
        let (from, to) = (cut(index), cut(index + 1));
        (slice.min[axis], slice.max[axis]) = (from.min(to), from.max(to));
        all.union(bounds(rows, slice))
    })
}

/// The point that the first curve lays at the fraction `w` of its path, with its x and y axes.
pub(crate) fn spine(rows: &[Vec4], w: f32) -> Option<[Vec3; 3]> {
    let step = steps(rows).find(|step| step.id == DeformerId::Curve)?;
    let [position, x, y] = Curve::spine(step.rows, w);
    let back = step.space.map_or(Affine3A::IDENTITY, |space| space.axes_from_object.inverse());
    Some([back.transform_point3(position), back.transform_vector3(x), back.transform_vector3(y)])
}

/// The axis space of a step.
#[derive(Clone, Copy)]
struct Space {
    axes_from_object: Affine3A,
    /// The inverse, for vectors.
    object_from_axes: Mat3,
}

impl Space {
    fn new(space: &Transform) -> Self {
        let (turn, scale) = (Mat3::from_quat(space.orientation()), space.scale.0);
        let inward = Mat3::from_diagonal(scale.recip()) * turn.transpose();
        Self {
            axes_from_object: Affine3A::from_mat3_translation(inward, inward * -space.position),
            object_from_axes: turn * Mat3::from_diagonal(scale),
        }
    }

    fn pack(&self, rows: &mut Vec<Vec4>) {
        pack_affine(&self.axes_from_object, rows);
        rows.extend([0, 1, 2].map(|column| self.object_from_axes.col(column).extend(0.0)));
    }

    fn read(rows: &[Vec4]) -> Self {
        let object_from_axes = read_affine(&rows[AFFINE_ROWS..]).matrix3.into();
        Self { axes_from_object: read_affine(rows), object_from_axes }
    }

    fn enter(&self, vertex: &Vertex) -> Vertex {
        let inward = &self.axes_from_object;
        Vertex {
            position: inward.transform_point3(vertex.position),
            normal: (self.object_from_axes.transpose() * vertex.normal).normalize_or(vertex.normal),
            du: inward.transform_vector3(vertex.du),
            dv: inward.transform_vector3(vertex.dv),
            ..*vertex
        }
    }
}

/// Appends three rows: the columns of the matrix, with the translation down their last place.
pub(super) fn pack_affine(map: &Affine3A, rows: &mut Vec<Vec4>) {
    rows.extend([0, 1, 2].map(|column| map.matrix3.col(column).extend(map.translation[column])));
}

pub(super) fn read_affine(rows: &[Vec4]) -> Affine3A {
    let [x, y, z] = [rows[0], rows[1], rows[2]];
    let matrix = Mat3::from_cols(x.truncate(), y.truncate(), z.truncate());
    Affine3A::from_mat3_translation(matrix, Vec3::new(x.w, y.w, z.w))
}

struct Step<'a> {
    id: DeformerId,
    rows: &'a [Vec4],
    space: Option<Space>,
    mask: Option<&'a [Vec4]>,
    /// −1 if it mirrors.
    side: f32,
}

fn steps(mut rows: &[Vec4]) -> impl Iterator<Item = Step<'_>> {
    std::iter::from_fn(move || {
        let (header, own) = (*rows.first()?, rows);
        rows = &rows[header.y.abs() as usize..];
        let part = |start: f32| (start != 0.0).then(|| &own[start as usize..]);
        let (space, mask) = (part(header.z).map(Space::read), part(header.w));
        Some(Step {
            id: DeformerId::ALL[header.x as usize],
            rows: &own[1..],
            space,
            mask,
            side: header.y.signum(),
        })
    })
}

fn in_reach(vector: Vec3) -> bool {
    vector.abs().cmplt(Vec3::splat(FURTHEST)).all()
}

impl Step<'_> {
    fn moved(&self, at: &Vertex, rest: &Vertex) -> Moved {
        let Some(space) = &self.space else {
            return self.id.apply(self.rows, at, rest);
        };
        let inner = space.enter(at);
        let moved = self.id.apply(self.rows, &inner, &space.enter(rest));
        let (outward, inward) =
            (space.object_from_axes, Mat3::from(space.axes_from_object.matrix3));
        // Only the change is brought back, so what does not move stays exactly where it was.
        let position = at.position + outward * (moved.position - inner.position);
        Moved { position, jacobian: outward * moved.jacobian * inward }
    }

    fn apply(&self, at: &Vertex, rest: &Vertex) -> Vertex {
        let Moved { mut position, mut jacobian } = self.moved(at, rest);
        if let Some(rows) = self.mask {
            let ((weight, gradient), change) =
                (mask::weight(rows, at.position), position - at.position);
            position = at.position + change * weight;
            jacobian =
                jacobian * weight + Mat3::IDENTITY * (1.0 - weight) + outer(change, gradient);
        }
        if !in_reach(position) {
            return *at;
        }
        // Where the surface is crushed to a line, the normal only turns with it.
        let turned = unit_or(jacobian * at.normal, at.normal);
        let carry =
            |vector: Vec3| Some(jacobian * vector).filter(|v| in_reach(*v)).unwrap_or(vector);
        let normal = unit_or(cofactors(jacobian) * at.normal * self.side, turned);
        Vertex { position, normal, du: carry(at.du), dv: carry(at.dv), ..*at }
    }

    fn bounds(&self, from: Bounds) -> Bounds {
        let mut to = match &self.space {
            None => self.id.bounds(self.rows, from),
            Some(Space { axes_from_object: inward, object_from_axes: outward }) => {
                let inner = self.id.bounds(self.rows, from.transformed(inward));
                let origin = *outward * -Vec3::from(inward.translation);
                let rounding = 1e-5 * (origin.abs().max_element() + from.distances()[1]);
                inner
                    .transformed(&Affine3A::from_mat3_translation(*outward, origin))
                    .grown(rounding)
            }
        };
        if to.is_empty() || !in_reach(to.min) || !in_reach(to.max) {
            return Bounds::of([Vec3::ZERO]).grown(FURTHEST).union(from);
        }
        if let Some(rows) = self.mask {
            let [least, most] = mask::weights(rows, from).map(|weight| {
                Bounds::of([from.min.lerp(to.min, weight), from.max.lerp(to.max, weight)])
            });
            to = least.union(most);
        }
        to.grown(1e-5 * to.distances()[1])
    }
}
