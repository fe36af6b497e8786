//! Makes a mesh from a function of two parameters.

use super::build::{is_in_range, out_of_range};
use super::{Mesh, Vertex};
use crate::geometry::vector::{direction_or, perpendicular};
use crate::parameter::Invalid;
use glam::{Vec2, Vec3};

impl Mesh {
    /// The surface that `point(u, v)` traces as each runs from 0 to 1, on so many `faces` along u
    /// and along v. Its texture coordinates are u and v, and its vertices are in rows of equal v.
    ///
    /// Its front is the side from which u runs to the right and v up. Opposite edges that meet, and
    /// an edge that shrinks to a point, are closed exactly and shaded smoothly.
    ///
    /// ```
    /// use lissom::{geometry::Mesh, glam::vec3};
    ///
    /// let hills = Mesh::surface([64, 64], |u, v| vec3(u, 0.1 * (9.0 * u * v).sin(), -v))?;
    /// assert!(hills.vertices.iter().all(|vertex| vertex.normal.y > 0.0));
    /// # Ok::<(), lissom::parameter::Invalid>(())
    /// ```
    pub fn surface<P: Into<Vec3>>(
        faces: [u32; 2],
        mut point: impl FnMut(f32, f32) -> P,
    ) -> Result<Self, Invalid> {
        let sheet = Sheet::new(faces)?;
        let mut positions = Vec::with_capacity(sheet.len());
        for Vec2 { x: u, y: v } in (0..sheet.len()).map(|index| sheet.uv(index)) {
            let position = point(u, v).into();
            if !is_in_range(position) {
                let problem = out_of_range(position);
                return Err(Invalid::new("point", format!("at u = {u}, v = {v} {problem}")));
            }
            positions.push(position);
        }

        let joins = sheet.joins(&positions);
        for Join { vertices, .. } in &joins {
            vertices.iter().for_each(|&index| positions[index] = positions[vertices[0]]);
        }
        let mut triangles = sheet.triangles();
        triangles.retain(|triangle| {
            let [a, b, c] = triangle.map(|index| positions[index as usize]);
            a != b && b != c && c != a
        });
        let steps: Vec<_> = (0..sheet.len()).map(|index| sheet.steps(&positions, index)).collect();
        let mut normals: Vec<_> = (0..sheet.len()).map(|at| sheet.area(&steps, at)).collect();
        if triangles.is_empty() || normals.iter().all(|&sum| sum == Vec3::ZERO) {
            return Err(Invalid::new("point", "traces no area; let it vary with both u and v"));
        }
        joins.iter().for_each(|join| join.share(&mut normals));

        let vertex = |index: usize| {
            let normal = direction_or(normals[index], Vec3::Y);
            let [du, dv] = across(normal, sheet.derivatives(steps[index], index));
            let (position, uv) = (positions[index], sheet.uv(index));
            Vertex { position, normal, uv, du, dv, color: [u16::MAX; 4] }
        };
        Ok(Self { vertices: (0..sheet.len()).map(vertex).collect(), triangles })
    }
}

/// Two derivatives in the plane across a normal. One that vanishes, as at a pole, is made up.
fn across(normal: Vec3, derivatives: [Vec3; 2]) -> [Vec3; 2] {
    let [du, dv] = derivatives.map(|it| it.reject_from_normalized(normal));
    if du.normalize_or_zero().cross(dv.normalize_or_zero()).length() > 1e-3 {
        return [du, dv];
    }
    let du = if du.length() > dv.length() { du } else { dv.cross(normal) };
    let du = if du.length_squared().is_normal() { du } else { perpendicular(normal, Vec3::X) };
    [du, normal.cross(du)]
}

/// Vertices that are one point of the surface.
struct Join {
    vertices: Vec<usize>,
    /// Whether the front of the first meets the back of the second, as on a Möbius strip.
    is_twisted: bool,
}

impl Join {
    fn share(&self, normals: &mut [Vec3]) {
        let side = |index| if self.is_twisted && index != self.vertices[0] { -1.0 } else { 1.0 };
        let sum: Vec3 = self.vertices.iter().map(|&index| normals[index] * side(index)).sum();
        self.vertices.iter().for_each(|&index| normals[index] = sum * side(index));
    }
}

/// A grid of so many faces.
#[derive(Clone, Copy)]
struct Sheet {
    columns: usize,
    rows: usize,
}

impl Sheet {
    fn new([columns, rows]: [u32; 2]) -> Result<Self, Invalid> {
        let most = Mesh::MOST_TRIANGLES as u64 / 2;
        if !(1..=most).contains(&(u64::from(columns) * u64::from(rows))) {
            let problem = format!("is {columns} × {rows}, but must come to 1 to {most} in all");
            return Err(Invalid::new("faces", problem));
        }
        Ok(Self { columns: columns as usize, rows: rows as usize })
    }

    fn len(self) -> usize {
        (self.columns + 1) * (self.rows + 1)
    }

    fn index(self, column: usize, row: usize) -> usize {
        row * (self.columns + 1) + column
    }

    fn place(self, index: usize) -> (usize, usize) {
        (index % (self.columns + 1), index / (self.columns + 1))
    }

    fn uv(self, index: usize) -> Vec2 {
        let (column, row) = self.place(index);
        Vec2::new(column as f32 / self.columns as f32, row as f32 / self.rows as f32)
    }

    fn triangles(self) -> Vec<[u32; 3]> {
        let mut triangles = Vec::with_capacity(2 * self.columns * self.rows);
        for (column, row) in (0..self.rows).flat_map(|j| (0..self.columns).map(move |i| (i, j))) {
            let (low, high) = (self.index(column, row) as u32, self.index(column, row + 1) as u32);
            triangles.extend([[low, low + 1, high + 1], [low, high + 1, high]]);
        }
        triangles
    }

    /// A vertex's neighbours before and after it, along u and along v. At an edge, it is its own.
    fn neighbours(self, index: usize) -> [[usize; 2]; 2] {
        let (i, j) = self.place(index);
        [
            [self.index(i.saturating_sub(1), j), self.index(self.columns.min(i + 1), j)],
            [self.index(i, j.saturating_sub(1)), self.index(i, self.rows.min(j + 1))],
        ]
    }

    /// From one neighbour to the other. Those on the two sides of a seam add up to a whole one.
    fn steps(self, positions: &[Vec3], index: usize) -> [Vec3; 2] {
        self.neighbours(index).map(|[before, after]| positions[after] - positions[before])
    }

    /// The cross product of a vertex's steps. A pole has none round it, and takes the next ring's.
    fn area(self, steps: &[[Vec3; 2]], index: usize) -> Vec3 {
        let step = |axis: usize| match (steps[index][axis], self.neighbours(index)[1 - axis]) {
            (Vec3::ZERO, [before, after]) => steps[before][axis] + steps[after][axis],
            (own, _) => own,
        };
        step(0).cross(step(1))
    }

    fn derivatives(self, steps: [Vec3; 2], index: usize) -> [Vec3; 2] {
        let spans = self.neighbours(index).map(|[before, after]| self.uv(after) - self.uv(before));
        [steps[0] / spans[0].x, steps[1] / spans[1].y]
    }

    /// The poles come first, so that a seam which ends at one is not counted twice in its normal.
    fn joins(self, positions: &[Vec3]) -> Vec<Join> {
        // The sine of a whole turn is not quite 0 in an `f32`.
        let slack = 4e-6 * positions.iter().fold(0.0, |most, it| it.abs().max_element().max(most));
        let meet = |(&a, &b): (&usize, &usize)| positions[a].abs_diff_eq(positions[b], slack);
        let opposites: [[Vec<usize>; 2]; 2] = [
            [0, self.rows].map(|row| (0..=self.columns).map(|i| self.index(i, row)).collect()),
            [0, self.columns].map(|at| (0..=self.rows).map(|j| self.index(at, j)).collect()),
        ];
        let is_pole = |edge: &Vec<usize>| edge.iter().all(|index| meet((index, &edge[0])));
        let poles = opposites.iter().flatten().filter(|edge| is_pole(edge));
        let mut joins: Vec<_> =
            poles.map(|edge| Join { vertices: edge.clone(), is_twisted: false }).collect();
        for [first, mut second] in opposites.into_iter().filter(|[first, _]| !is_pole(first)) {
            for is_twisted in [false, true] {
                if first.iter().zip(&second).all(meet) {
                    let pairs = first.iter().zip(&second);
                    joins.extend(pairs.map(|(&a, &b)| Join { vertices: vec![a, b], is_twisted }));
                    break;
                }
                second.reverse();
            }
        }
        joins
    }
}
