//! A closed profile carried along a path.

use super::outline::{self, Outline, OutlineOptions, repeats};
use super::{Generated, Packed, Profile, ShapeKind, Surface, caps, colors, joins, knots, tube};
use crate::geometry::pattern::Color;
use crate::geometry::rail::{Footprint, Joints, Rail, RailOptions, Start, Station};
use crate::geometry::tessellation::{
    Girth, GridVertex, Layout, LodRequirement, POLE, Tessellation,
};
use crate::geometry::vector::unit_or;
use crate::geometry::{Frame, Handle, Join, Path, Spacing, Track, Vertex};
use crate::parameter::{Invalid, Value, parameters};
use glam::{Affine3A, Mat3, Vec2, Vec2Swizzles, Vec3, Vec4};

parameters! {
    /// A closed profile along a path, such as a beam, a rail or a picture frame.
    pub struct Sweep {
        /// The points of its cross-section, in metres, either way round. Seen from ahead, x is to
        /// the right and y is up.
        profile: Vec<Vec2> = SQUARE.map(Vec2::from).to_vec(), within -1e6..=1e6;
        /// Whether a spline joins those points, with a corner only at one that is written twice.
        smooth: bool = false;
        /// The direction of the profile's y at the start, as nearly as the path allows.
        up: Vec3 = Vec3::Y;
        /// Multiples of the profile's size, spread evenly from end to end and joined smoothly.
        scales: Vec<f32> = Vec::new(), within 0.0..=1e3;
        /// Colours spread evenly from end to end and blended. The material's colour multiplies them.
        colors: Vec<Color> = Vec::new(), within 0.0..=1.0;
        /// Whether flat faces close the ends of an open path.
        caps: bool = true;
        /// How it turns the corners of its path.
        join: Join = Join::Mitre;
        /// How the cross-section turns. In the fixed frame, the profile's y keeps to the z axis.
        frame: Frame = Frame::Follow;
        /// How the texture, `scales` and `colors` are spread, and the rings if `segments` is given.
        spacing: Spacing = Spacing::Parameter;
        /// The number of faces along it. By default it suits the size on screen.
        segments: Option<u32> = None, within 1..=2048, start |_| 16;
    }
    inline {
        /// The line that the profile's origin runs along.
        path: Path;
    }
    checked by Sweep::check_lists;
}

const SQUARE: [[f32; 2]; 4] = [[-0.05, -0.05], [0.05, -0.05], [0.05, 0.05], [-0.05, 0.05]];
/// Takes a point of the profile to the axes of a section, whose x is to the left when seen from ahead.
const MIRROR: Vec2 = Vec2::new(-1.0, 1.0);

impl Sweep {
    /// A profile along a path.
    pub fn new(profile: impl IntoIterator<Item = impl Into<Vec2>>, path: Path) -> Self {
        Self { profile: profile.into_iter().map(Into::into).collect(), path, ..Self::default() }
    }

    fn check_lists(&self) -> Result<(), Invalid> {
        let (count, most) = (self.profile.len(), Profile::MOST_POINTS);
        if !(3..=most).contains(&count) {
            let plural = if count == 1 { "" } else { "s" };
            let problem = format!("has {count} point{plural}, but needs 3 to {most}");
            return Err(Invalid::new("profile", problem));
        }
        colors::check(&self.colors)
    }

    /// The profile along a section's axes, clockwise from its first point.
    fn clockwise(&self) -> impl Iterator<Item = Vec2> {
        let (points, count) = (&self.profile, self.profile.len());
        let from_first = |index: usize| points[index] - points[0];
        let area: f32 = (2..count).map(|at| from_first(at - 1).perp_dot(from_first(at))).sum();
        // Repeats of the first point stay at the start and at the end.
        let is_other = |point: &Vec2| !repeats(*point, points[0]);
        let low = points.iter().position(is_other).unwrap_or(count);
        let high = points.iter().rposition(is_other).unwrap_or(0);
        (0..count).map(move |at| {
            let is_reversed = area < 0.0 && (low..=high).contains(&at);
            points[if is_reversed { low + high - at } else { at }] * MIRROR
        })
    }

    fn rail_options(&self, start: Start, radius: f32) -> RailOptions {
        RailOptions {
            frame: self.frame,
            spacing: self.spacing,
            rail_from_path: Mat3::IDENTITY,
            start,
            radius,
            measured: false,
        }
    }

    /// Appends its outline, and gives what that stays within and what its faces must follow.
    fn pack_outline(&self, rows: &mut Vec<Vec4>) -> (Footprint, LodRequirement) {
        let start = rows.len();
        OutlineOptions { smooth: self.smooth, closed: true }.pack(self.clockwise(), rows);
        let outline = Outline::read(&rows[start..]);
        let (corners @ [min, max], around) = outline.measure(None);
        // A span lies within its Bézier control points.
        let furthest = (0..outline.spans).map(|index| outline.span(index)).map(|span| {
            let [from, to] = [(span[0], 3.0), (span[1], -3.0)].map(|(knot, third)| {
                let value = Vec2::new(knot.x, knot.y);
                value.length().max((value + Vec2::new(knot.z, knot.w) / third).length())
            });
            from.max(to)
        });
        let radius = furthest.fold(0.0, f32::max).min(max.max(-min).length());
        (Footprint { radius, corners, is_filled: false }, around)
    }

    fn pack_scales(&self, closed: bool, rows: &mut Vec<Vec4>) -> knots::Measures {
        let scales = if self.scales.is_empty() { &[1.0][..] } else { &self.scales };
        knots::pack(scales.iter().map(|&scale| Vec2::new(scale, 0.0)), closed, rows)
    }
}

impl Generated for Sweep {
    /// The profile's points are grabbed at the start of the path, unless that follows an object.
    fn handles(&self) -> Vec<Handle> {
        let (mut handles, points) = (self.path.handles(), &self.path.points);
        let steering = points.iter().take(2).chain(points.last().filter(|_| self.path.closed));
        let scale = self.scales.first().copied().unwrap_or(1.0);
        if steering.chain(&self.path.start_direction).any(|it| it.follow.is_some()) || scale == 0.0
        {
            return handles;
        }
        let mut rows = Vec::new();
        self.rail_options(Start::Up(self.up), 0.0).pack(&self.path, &mut rows);
        let start = Rail::read(&rows).section(0.0);
        let axes = Mat3::from_cols(start.x * -scale, start.z * scale, start.tangent);
        let track = Track::Plane(Affine3A::from_mat3_translation(axes, start.position));
        handles.extend(self.profile.iter().enumerate().map(|(index, point)| {
            Handle::on(format!("profile.{index}"), track, Value::Vector(point.extend(0.0)))
        }));
        handles
    }
}

impl Packed for Sweep {
    fn pack(&self, rows: &mut Vec<Vec4>) -> Surface {
        self.pack_from(Start::Up(self.up), rows)
    }
}

impl Sweep {
    /// Packs it as a ribbon with a thickness: its x axis starts along `side`, and each side of its
    /// profile has the whole width of the texture.
    pub(super) fn pack_as_ribbon(&self, side: Vec3, rows: &mut Vec<Vec4>) -> Surface {
        let (start, surface) = (rows.len(), self.pack_from(Start::Side(side), rows));
        let outline_at = start + starts(&rows[start..]).x as usize;
        outline::repeat_texture(&mut rows[outline_at..]);
        Surface { is_shell: true, ..surface }
    }

    /// The rows begin as a tube's do, with scales for radii. Just before those is (where the outline
    /// starts, where its triangles do, where any joints do, the profile's radius). Colours are last.
    fn pack_from(&self, first_section: Start, rows: &mut Vec<Vec4>) -> Surface {
        let start = rows.len();
        rows.push(Vec4::ZERO);
        // The rail needs the greatest radius, but only the rail can say whether scales wrap round.
        let [open, looped] = [false, true].map(|closed| self.pack_scales(closed, rows));
        let (least, most) = (open.min.x.min(looped.min.x).max(0.0), open.max.x.max(looped.max.x));
        rows.truncate(start + 1);
        let (own, around) = self.pack_outline(rows);
        let (outline_rows, radius) = (rows.len() - start - 1, own.radius * most);
        let envelope = self.rail_options(first_section, radius).pack(&self.path, rows);
        rows[start + 1..].rotate_left(outline_rows);
        let outline_at = rows.len() - outline_rows;

        let rail @ Rail { segments, polyline, closed, .. } = Rail::read(&rows[start + 1..]);
        let is_joined = rail.has_corners();
        let snaps = is_joined || polyline || self.segments.is_none();
        let fewest = joins::least_faces(&rail, radius).max(if closed { 3 } else { 1 });
        let (triangles_at, is_capped) = (rows.len(), self.caps && !closed);
        let cap_triangles = if is_capped { caps::pack(outline_at, rows) as u16 } else { 0 };
        let starts_at = rows.len();
        let [outline, triangles] = [outline_at, triangles_at].map(|at| (at - start) as f32);
        rows.push(Vec4::new(outline, triangles, 0.0, own.radius));
        let scales = self.pack_scales(closed, rows);
        let scales_at = (starts_at + 1 - start) as f32;
        rows[start] = Vec4::new(radius, scales.spans as f32, scales_at, snaps.into());

        let along = LodRequirement {
            chord_error: envelope.chord_error + scales.chord_error * own.radius,
            least: fewest.try_into().unwrap_or(u16::MAX),
            ..LodRequirement::straight(envelope.length, self.segments)
        };
        let requirements = [
            LodRequirement {
                chord_error: around.chord_error * most,
                length: around.length * most,
                ..around
            },
            along.in_segments(if snaps { segments } else { 1 }),
            LodRequirement::UNUSED,
        ];
        let creases = Outline::read(&rows[outline_at..]).creases as u16;
        let girth = Girth::Outline { creases, cap_triangles };
        let mut surface = Surface {
            kind: ShapeKind::Sweep,
            bounds: envelope.bounds,
            open: !is_capped && !closed,
            tessellation: Some(Tessellation::new(Layout::Swept, requirements, girth)),
            ..Surface::default()
        };
        if is_joined {
            rows[starts_at].z = (rows.len() - start) as f32;
            let [min, max] = own.corners;
            let corners = [(min * least).min(min * most), (max * least).max(max * most)];
            joins::pack(
                &mut surface,
                start + 1,
                self.join,
                Footprint { radius, corners, ..own },
                rows,
            );
        }
        Surface { color_rows: colors::pack(&self.colors, closed, rows), ..surface }
    }
}

fn starts(rows: &[Vec4]) -> Vec4 {
    rows[rows[0].z as usize - 1]
}

pub(super) fn joints(rows: &[Vec4]) -> Option<Joints<'_>> {
    let start = starts(rows).z as usize;
    (start != 0).then(|| Joints::read(Rail::read(&rows[1..]), &rows[start..]))
}

pub(super) fn vertex(rows: &[Vec4], given: &Vertex) -> Vertex {
    let (grid, rail, snaps) = (GridVertex::read(given), Rail::read(&rows[1..]), rows[0].w != 0.0);
    let station = joints(rows).map(|joints| joints.station(&grid)).unwrap_or_else(|| {
        let t = if snaps { grid.snapped(rail.segments) } else { rail.locate(grid.v) };
        Station::plain(rail.section(t), t)
    });
    let section = &station.section;
    let v = if snaps { tube::snapped_v(&rail, section, station.t) } else { grid.v };
    let (scale, growth) = tube::radius_at(rows, v);
    let [outline_at, triangles_at, _, radius] = starts(rows).to_array();
    let outline = Outline::read(&rows[outline_at as usize..]);
    if grid.cap != 0.0 {
        let point = caps::point(&outline, &rows[triangles_at as usize..], &grid);
        let on_disc = GridVertex { around: point.yx() / radius.max(POLE), rim: 1.0, ..grid };
        let axes = Mat3::from_cols(section.x, section.tangent, section.z);
        return on_disc.cap_vertex(station.point(point * scale), axes, radius * scale);
    }
    let point = outline.point(grid.around.x as u32, grid.around.y as u32);
    let across = |pair: Vec2| section.x * pair.x + section.z * pair.y;
    let (offset, around) = (point.position * scale, across(point.slope));
    let dv = section.flow(offset.x, offset.y) + across(point.position) * growth;
    // Inside a bend tighter than the profile, the wall is folded and hidden, as a tube's is.
    let heading = across(unit_or(point.slope.extend(0.0), Vec3::X).truncate());
    let outward = unit_or(heading.cross(section.tangent), Vec3::Z);
    let normal = unit_or(heading.cross(dv), outward);
    Vertex {
        position: station.point(offset),
        normal: if normal.dot(outward) < -1e-3 { -normal } else { normal },
        uv: Vec2::new(point.along, v),
        du: around * scale.max(POLE),
        dv,
        color: GridVertex::WHITE,
    }
}
