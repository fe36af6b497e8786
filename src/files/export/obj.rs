//! Wavefront OBJ.

use super::Solid;
use glam::Vec3;
use std::collections::{HashMap, hash_map::Entry};
use std::io::{self, Write};

/// Rust prints the shortest digits that read back as the same `f32`, and never an exponent.
pub(super) fn write(solids: &[Solid], file: &mut dyn Write) -> io::Result<()> {
    writeln!(file, "# Lissom")?;
    let (mut positions, mut vertices) = (0, 0);
    for Solid { name, mesh, appearance } in solids.iter().filter(|s| !s.mesh.triangles.is_empty()) {
        let is_plain = |c: char| !c.is_whitespace() && !c.is_control() && !matches!(c, '\\' | '#');
        let name: String = name.chars().map(|c| if is_plain(c) { c } else { '_' }).collect();
        writeln!(file, "o {}", if name.is_empty() { "object" } else { &name })?;

        // Vertices that differ only in normal or uv share a position, so a closed solid stays closed.
        let (mut numbers, mut position_of) =
            (HashMap::new(), Vec::with_capacity(mesh.vertices.len()));
        for vertex in &mesh.vertices {
            let [x, y, z] = (vertex.position + 0.0).to_array();
            position_of.push(match numbers.entry([x, y, z].map(f32::to_bits)) {
                Entry::Occupied(number) => *number.get(),
                Entry::Vacant(number) => {
                    writeln!(file, "v {x} {y} {z}")?;
                    positions += 1_usize;
                    *number.insert(positions)
                }
            });
        }
        for vertex in &mesh.vertices {
            let v = if appearance.v_runs_down { 1.0 - vertex.uv.y } else { vertex.uv.y };
            writeln!(file, "vt {} {v}", vertex.uv.x)?;
        }
        for vertex in &mesh.vertices {
            let [x, y, z] = (vertex.normal.normalize_or(Vec3::Y) + 0.0).to_array();
            writeln!(file, "vn {x} {y} {z}")?;
        }
        for triangle in &mesh.triangles {
            let [(a, i), (b, j), (c, k)] =
                triangle.map(|index| (position_of[index as usize], vertices + index as usize + 1));
            writeln!(file, "f {a}/{i}/{i} {b}/{j}/{j} {c}/{k}/{k}")?;
        }
        vertices += mesh.vertices.len();
    }
    Ok(())
}
