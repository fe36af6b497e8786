//! A flat strip that does not twist.

use super::{Generated, Packed, ShapeKind, Surface, colors};
use crate::geometry::pattern::Color;
use crate::geometry::rail::{Rail, RailOptions};
use crate::geometry::tessellation::{
    Girth, GridVertex, Layout, LodRequirement, POLE, Tessellation,
};
use crate::geometry::vector::perpendicular;
use crate::geometry::{Frame, Handle, Path, Spacing, Vertex};
use crate::parameter::{Invalid, parameters};
use glam::{Mat3, Vec2, Vec3, Vec4};

parameters! {
    /// A flat strip along a path, which turns as little as it can.
    pub struct Ribbon {
        /// In metres.
        width: f32 = 0.1, within 0.0..=1e6;
        /// Colours spread evenly from end to end and blended. The material's colour multiplies them.
        colors: Vec<Color> = Vec::new(), within 0.0..=1.0;
        /// The direction of its width at the start, as nearly as the path allows.
        side: Vec3 = Vec3::X;
        /// The number of faces along it. By default it suits the size on screen.
        segments: Option<u32> = None, within 1..=2048, start |_| 16;
    }
    inline {
        /// Its centre line.
        path: Path;
    }
    checked by Ribbon::check_colors;
}

impl Ribbon {
    /// A ribbon along a path.
    pub fn along(path: Path) -> Self {
        Self { path, ..Self::default() }
    }

    fn check_colors(&self) -> Result<(), Invalid> {
        colors::check(&self.colors)
    }
}

impl Generated for Ribbon {
    fn handles(&self) -> Vec<Handle> {
        self.path.handles()
    }
}

impl Packed for Ribbon {
    /// The rows are (width, whether rungs snap), a rail and colours.
    fn pack(&self, rows: &mut Vec<Vec4>) -> Surface {
        let start = rows.len();
        rows.push(Vec4::ZERO);
        let options = RailOptions {
            frame: Frame::Follow,
            spacing: Spacing::Parameter,
            rail_from_path: Mat3::IDENTITY,
            side: Some(self.side),
            radius: self.width / 2.0,
            measured: true,
        };
        let sweep = options.pack(&self.path, rows);
        let Rail { segments, polyline, closed, .. } = Rail::read(&rows[start + 1..]);
        let snaps = polyline || self.segments.is_none();
        rows[start] = Vec4::new(self.width, snaps.into(), 0.0, 0.0);

        let multiple = if snaps { segments } else { 1 };
        let along = LodRequirement {
            chord_error: sweep.chord_error,
            ..LodRequirement::straight(sweep.length, self.segments)
        }
        .in_segments(multiple);
        let requirements =
            [LodRequirement::straight(self.width, None), along, LodRequirement::UNUSED];
        let tessellation =
            Some(Tessellation { layout: Layout::Sheet, requirements, girth: Girth::Other });
        let (bounds, color_rows) = (sweep.bounds, colors::pack(&self.colors, closed, rows));
        Surface {
            kind: ShapeKind::Ribbon,
            bounds,
            open: true,
            lacks_frames: false,
            color_rows,
            tessellation,
        }
    }
}

pub(super) fn vertex(rows: &[Vec4], given: &Vertex) -> Vertex {
    let (grid, rail, width) = (GridVertex::read(given), Rail::read(&rows[1..]), rows[0].x);
    let t = if rows[0].y != 0.0 { grid.snapped(rail.segments) } else { rail.locate(grid.v) };
    let section = rail.section(t);
    Vertex {
        position: section.point((grid.u - 0.5) * width, 0.0),
        normal: perpendicular(section.tangent, section.z),
        uv: Vec2::new(grid.u, section.distance),
        du: section.x * width.max(POLE),
        dv: section.tangent * rail.length.max(POLE),
        color: GridVertex::WHITE,
    }
}

/// How far along its ribbon a vertex is, in the path's parameter. Its texture goes by distance.
pub(super) fn along(rows: &[Vec4], given: &Vertex) -> f32 {
    let (grid, segments) = (GridVertex::read(given), Rail::read(&rows[1..]).segments);
    if rows[0].y != 0.0 { GridVertex::fraction(grid.snapped(segments), segments) } else { grid.v }
}
