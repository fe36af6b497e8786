//! A shape with its stack, packed as the vertex shader reads it.

mod cut;
mod grid;
mod search;
mod target;
mod tree;

pub(super) use cut::{Cut, Need};
pub use grid::Grid;
pub(super) use grid::{Layout, Slot};
pub use tree::PickTree;

use super::deform::stack::{self, Summary};
use super::rail::Cubic;
use super::shape::{Code, Surface, pack_scaled};
use super::vector::unit_or;
use super::{Bounds, Deformer, Generated, Mesh, Vertex, across};
use cut::{Fineness, Purpose};
use glam::{Vec3, Vec4};

/// What a stack deforms.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// A shape that the vertex shader generates.
    Generated(&'a dyn Generated),
    /// A mesh, whose positions p become `p * scale + offset` before the stack.
    Mesh {
        /// The box around the whole model, before `scale` and `offset`.
        bounds: Bounds,
        /// Above zero.
        scale: f32,
        /// In metres.
        offset: Vec3,
    },
}

impl Source<'_> {
    /// A mesh as it is.
    pub fn mesh(mesh: &Mesh) -> Self {
        Self::Mesh { bounds: mesh.bounds(), scale: 1.0, offset: Vec3::ZERO }
    }
}

impl<'a, T: Generated> From<&'a T> for Source<'a> {
    fn from(shape: &'a T) -> Self {
        Self::Generated(shape)
    }
}

/// The values of the vertex shader's specialisation constants 0 and 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variant {
    /// Which code makes the surface, from 0 to 5.
    pub shape: u32,
    /// A bit for each group of deformers whose code is needed, from 0 to 7.
    pub stack: u32,
}

/// A shape with its stack, as the rows that the vertex shader reads. Its methods read the same rows.
///
/// ```
/// use lissom::geometry::{Bend, Form, Path, Source, Tube};
///
/// let pipe = Tube::along(Path::through([[0.0, 0.0, 0.0], [0.0, 1.0, 0.0]])).radius(0.05);
/// let bend = Bend::default().angle(90.0).into();
/// let mesh = Form::new(Source::Generated(&pipe), &[bend], 0.0).mesh(None);
/// assert!((mesh.bounds().max.x - std::f32::consts::FRAC_2_PI).abs() < 1e-5);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Form {
    /// A header (where the stack starts, where it ends), the shape, then the stack.
    rows: Vec<Vec4>,
    surface: Surface,
    stack: Summary,
    bounds: Bounds,
}

impl Default for Form {
    /// The form of an empty mesh, which leaves any other where it is.
    fn default() -> Self {
        Self::new(Source::mesh(&Mesh::default()), &[], 0.0)
    }
}

impl Form {
    /// A shape under a stack of deformers, at `time` in seconds.
    pub fn new(source: Source<'_>, stack: &[Deformer], time: f64) -> Self {
        let (rows, bounds) = (Vec::with_capacity(5), Bounds::EMPTY);
        let mut form =
            Self { rows, surface: Surface::default(), stack: Summary::default(), bounds };
        form.build(source, stack, time);
        form
    }

    /// Becomes [`Self::new`], without allocating unless it needs more rows than it has held.
    pub fn build(&mut self, source: Source<'_>, stack: &[Deformer], time: f64) {
        self.rows.clear();
        self.rows.push(Vec4::ZERO);
        self.surface = match source {
            Source::Generated(shape) => shape.pack(&mut self.rows),
            Source::Mesh { bounds, scale, offset } => {
                pack_scaled(Vec3::splat(scale), offset, &mut self.rows);
                Surface { bounds: self.fitted(bounds), ..Surface::default() }
            }
        };
        (self.stack, self.bounds) = (Summary::default(), self.surface.bounds);
        if !stack.is_empty() {
            let start = self.rows.len();
            self.stack = stack::pack(stack, self.surface.bounds, time, &mut self.rows);
            self.rows[0] = Vec4::new(start as f32, self.rows.len() as f32, 0.0, 0.0);
            self.bounds = stack::bounds_in_slices(self.steps(), self.surface.bounds);
        }
    }

    /// A box of a mesh, after its scale and offset.
    fn fitted(&self, bounds: Bounds) -> Bounds {
        let fit = |corner: Vec3| corner * self.rows[1].truncate() + self.rows[2].truncate();
        if bounds.is_empty() { bounds } else { Bounds::of([fit(bounds.min), fit(bounds.max)]) }
    }

    fn steps(&self) -> &[Vec4] {
        &self.rows[self.rows[0].x as usize..self.rows[0].y as usize]
    }

    /// What the vertex shader reads. Offsets within it count from its first row.
    #[inline]
    pub fn records(&self) -> &[Vec4] {
        &self.rows
    }

    /// Which parts of the vertex shader it needs.
    #[inline]
    pub fn variant(&self) -> Variant {
        Variant { shape: self.surface.code as u32, stack: self.stack.groups }
    }

    /// Whether the stack makes a mirror image, so that front faces run clockwise.
    #[inline]
    pub fn mirrored(&self) -> bool {
        self.stack.mirrored
    }

    /// Whether the back of the surface can be seen, as that of a ribbon or an open vase can.
    #[inline]
    pub fn two_sided(&self) -> bool {
        self.surface.open || self.stack.partly_mirrored
    }

    /// A box around the shape before the stack.
    #[inline]
    pub fn rest_bounds(&self) -> Bounds {
        self.surface.bounds
    }

    /// A box around the deformed shape, which may be larger than it need be.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Whether it depends on the time that it was built for.
    #[inline]
    pub fn animated(&self) -> bool {
        self.stack.animated
    }

    /// A grid that stays within about `tolerance` metres of the surface, or none for a mesh.
    ///
    /// Counts that the shape fixes are kept. The others rise in steps, so that few grids arise.
    #[inline]
    pub fn grid(&self, tolerance: f32) -> Option<Grid> {
        Some(self.surface.cut.as_ref()?.grid(&self.fineness(tolerance, Purpose::Draw)))
    }

    #[inline]
    fn fineness(&self, tolerance: f32, purpose: Purpose) -> Fineness {
        let (mut tolerance, mut density) = (tolerance.max(1e-9), 0.0);
        if self.stack.sharpness > 0.0 {
            // A crease is never smooth enough, so faces stop shrinking at a few tolerances across.
            let shortest = (4.0 * tolerance).max(self.surface.bounds.size().length() / 400.0);
            density = (self.stack.sharpness / (8.0 * tolerance)).sqrt().min(1.0 / shortest);
        }
        tolerance /= 1.0 + self.stack.growth;
        Fineness { tolerance, density, purpose }
    }

    /// The grid for one shape alone, within a fraction of its size.
    fn own_grid(&self, fraction: f32, purpose: Purpose) -> Option<Grid> {
        let tolerance = self.surface.bounds.size().length() * fraction;
        Some(self.surface.cut.as_ref()?.grid(&self.fineness(tolerance, purpose)))
    }

    /// What the vertex shader makes of a vertex of the mesh, or of a grid's template.
    pub fn apply(&self, vertex: &Vertex) -> Vertex {
        stack::apply(self.steps(), &self.rest(vertex))
    }

    /// The same vertex before the stack.
    pub fn rest(&self, vertex: &Vertex) -> Vertex {
        self.surface.code.apply(&self.rows[1..], vertex)
    }

    /// The deformed triangles, facing outward. Give the `model` if the source was a mesh.
    ///
    /// A generated shape is cut to within about 1/4000 of its size. Its seams and rims meet
    /// exactly, and it has no triangle with two corners in one place.
    pub fn mesh(&self, model: Option<&Mesh>) -> Mesh {
        match self.own_grid(2.5e-4, Purpose::Export) {
            Some(grid) => self.mesh_on(grid),
            None => self.deformed(model.cloned().unwrap_or_default()),
        }
    }

    /// The deformed triangles of a generated shape on one of its [grids](Self::grid).
    pub fn mesh_on(&self, grid: Grid) -> Mesh {
        let Mesh { vertices, mut triangles } = self.deformed(grid.template());
        triangles.retain(|triangle| {
            let [a, b, c] = triangle.map(|index| vertices[index as usize].position);
            a != b && b != c && c != a
        });
        Mesh { vertices, triangles }
    }

    fn deformed(&self, mut mesh: Mesh) -> Mesh {
        for vertex in &mut mesh.vertices {
            *vertex = self.apply(vertex);
            // Turns −0 into 0, for programs that join vertices by their bits.
            vertex.position += 0.0;
        }
        if self.mirrored() {
            mesh.reverse_winding();
        }
        mesh
    }

    /// `count` frames (position, N, T, B), from end to end of its own path or else of its first
    /// curve deformer, as the stack leaves them. Without a path there are none.
    pub fn frames(&self, count: usize) -> impl Iterator<Item = (Vec3, Vec3, Vec3, Vec3)> {
        let (code, rows) = (self.surface.code, &self.rows[1..]);
        let frame = move |index: usize| {
            let w = index as f32 / (count.max(2) - 1) as f32;
            let section = match code.rail(rows) {
                Some(rail) => Some(rail.section(rail.locate(w))),
                None => (code == Code::PlainTube).then(|| Cubic::read(rows).fixed_section(w)),
            };
            // A cylinder is packed as a plain tube, but it is its deformer's path that matters.
            let spine = stack::spine(self.steps(), w).filter(|_| code.rail(rows).is_none());
            let [position, du, dv] = spine.or(section.map(|at| [at.position, at.x, at.tangent]))?;
            let rest = Vertex { du, dv, ..Vertex::new(position, unit_or(du.cross(dv), Vec3::Z)) };
            let moved = stack::apply(self.steps(), &rest);
            let tangent = unit_or(moved.dv, unit_or(moved.normal.cross(moved.du), Vec3::Y));
            let x = across(tangent, moved.du);
            Some((moved.position, x, tangent, x.cross(tangent)))
        };
        (0..count).map_while(frame)
    }

    /// The degrees of twist that are spread round a closed tube or ribbon to make its ends meet.
    pub fn seam_twist(&self) -> f32 {
        self.surface.code.rail(&self.rows[1..]).map_or(0.0, |rail| rail.twist * 360.0)
    }
}
