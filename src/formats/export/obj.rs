//! Wavefront OBJ. Rust prints the shortest digits that read back as the same `f32`.

use super::contents::{Contents, nothing_to_export};
use crate::{document::Appearance, geometry::Mesh};
use glam::Vec3;
use std::collections::{HashMap, hash_map::Entry};
use std::io::{self, Write};

pub(super) fn write(contents: &Contents, file: &mut dyn Write) -> io::Result<()> {
    writeln!(file, "# Lissom")?;
    let mut writer = Writer { file, numbers: HashMap::new(), positions: 0, vertices: 0 };
    for object in &contents.objects {
        let mut begun = false;
        for part in &object.parts {
            let Some(mesh) = contents.mesh(object.name, part)? else { continue };
            if !std::mem::replace(&mut begun, true) {
                writer.begin_object(object.name)?;
            }
            writer.part(&mesh, part.appearance)?;
        }
    }
    if writer.vertices == 0 { Err(nothing_to_export()) } else { Ok(()) }
}

struct Writer<'a> {
    file: &'a mut dyn Write,
    /// An object's vertices share a position wherever they can, so that a closed solid stays closed.
    numbers: HashMap<[u32; 3], usize>,
    positions: usize,
    vertices: usize,
}

impl Writer<'_> {
    fn begin_object(&mut self, name: &str) -> io::Result<()> {
        let is_plain = |c: char| !c.is_whitespace() && !c.is_control() && !matches!(c, '\\' | '#');
        let name: String = name.chars().map(|c| if is_plain(c) { c } else { '_' }).collect();
        self.numbers = HashMap::new();
        writeln!(self.file, "o {}", if name.is_empty() { "object" } else { &name })
    }

    fn part(&mut self, mesh: &Mesh, appearance: &Appearance) -> io::Result<()> {
        let positions = mesh.vertices.iter().map(|vertex| self.position(vertex.position));
        let positions = positions.collect::<io::Result<Vec<_>>>()?;
        for vertex in &mesh.vertices {
            let v = if appearance.v_runs_down { 1.0 - vertex.uv.y } else { vertex.uv.y };
            writeln!(self.file, "vt {} {v}", vertex.uv.x)?;
        }
        for vertex in &mesh.vertices {
            let [x, y, z] = (vertex.normal.normalize_or(Vec3::Y) + 0.0).to_array();
            writeln!(self.file, "vn {x} {y} {z}")?;
        }
        for triangle in &mesh.triangles {
            let [(a, i), (b, j), (c, k)] = triangle
                .map(|index| (positions[index as usize], self.vertices + index as usize + 1));
            writeln!(self.file, "f {a}/{i}/{i} {b}/{j}/{j} {c}/{k}/{k}")?;
        }
        self.vertices += mesh.vertices.len();
        Ok(())
    }

    /// The number of a position, which is written if it is new.
    fn position(&mut self, position: Vec3) -> io::Result<usize> {
        let [x, y, z] = (position + 0.0).to_array();
        match self.numbers.entry([x, y, z].map(f32::to_bits)) {
            Entry::Occupied(number) => Ok(*number.get()),
            Entry::Vacant(number) => {
                writeln!(self.file, "v {x} {y} {z}")?;
                self.positions += 1;
                Ok(*number.insert(self.positions))
            }
        }
    }
}
