//! 3MF: everything that a package builds, in metres and with y up.

mod modifiers;
mod package;
mod part;
mod xml;

use super::attributes::{bare_vertex, check_positions, plain_appearance};
use super::tangents::{self, Tangents};
use super::{Builder, normals, origin::origin_of, size::check_triangles, weld::Welder};
use crate::document::{Alpha, Appearance, Image, Texture};
use crate::formats::error::{Error, Result, refuse};
use crate::formats::{Progress, limits};
use crate::geometry::Vertex;
use glam::{DAffine3, DMat3, DVec3, Vec4};
use package::Package;
use part::{Component, Group, Object, Part, Triangle};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// How deep components may be nested.
const DEEPEST: usize = 64;

/// The model parts that the build uses.
struct Parts {
    /// The root is the first.
    all: Vec<Part>,
    places: HashMap<String, usize>,
}

/// What the triangles of one of the model's meshes share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Look {
    Plain,
    Colored,
    Translucent,
    Textured { part: u16, image: u32 },
}

/// Counts its triangles, and gives the builder its textures.
pub(super) fn measure(model: &[u8], builder: &mut Builder) -> Result<usize> {
    let package = Package::open(model)?;
    let parts = Parts::read(&package, builder)?;
    let mut seen = HashSet::new();
    for image in parts.all.iter().flat_map(|part| part.images.values()) {
        if seen.insert(&image.key) {
            texture(&package, image, builder)?;
        }
    }
    parts.size(0, &parts.all[0].build, 0, &mut HashMap::new())
}

pub(super) fn decode(model: &[u8], builder: &mut Builder, progress: &Progress) -> Result<()> {
    let package = Package::open(model)?;
    let mut parts = Parts::read(&package, builder)?;
    modifiers::remove(&package, &mut parts.all[0])?;
    progress.reach(1, 2);

    let (root, mut corners) = (&parts.all[0], [DVec3::INFINITY, DVec3::NEG_INFINITY]);
    let upright = DAffine3::from_mat3(DMat3::from_cols(DVec3::X, -DVec3::Z, DVec3::Y) * root.unit);
    parts.visit(0, &root.build, upright, 0, &mut |_, object, transform| {
        for point in object.vertices.iter().map(|&vertex| transform.transform_point3(vertex)) {
            corners = [corners[0].min(point), corners[1].max(point)];
        }
        Ok(())
    })?;
    builder.origin = origin_of(corners);

    let (mut welder, recentred) = (Welder::new(0), DAffine3::from_translation(-builder.origin));
    parts.visit(0, &root.build, recentred * upright, 0, &mut |part, object, transform| {
        welder.restart(object.vertices.len());
        let is_mirrored = transform.matrix3.determinant() < 0.0;
        object.triangles.iter().try_for_each(|triangle| {
            let (look, mut corners) = parts.corners(part, object, triangle, transform)?;
            if is_mirrored {
                corners.swap(1, 2);
            }
            welder.add(look, corners);
            Ok(())
        })
    })?;
    let mut textures = HashMap::new();
    for (look, mut mesh) in welder.finish() {
        check_positions(&mesh)?;
        normals::smooth(&mut mesh);
        tangents::derive(&mut mesh, Tangents::Averaged);
        let mut appearance = plain_appearance(matches!(look, Look::Colored | Look::Translucent));
        if look == Look::Translucent {
            appearance.alpha = Alpha::Blend;
        } else if let Look::Textured { part, image } = look {
            let image = &parts.all[usize::from(part)].images[&image];
            if !textures.contains_key(&image.key) {
                textures.insert(&image.key, texture(&package, image, builder)?);
            }
            if let Some(found) = textures[&image.key].clone() {
                let texture =
                    Texture { wrap: image.wrap, pixelated: image.pixelated, ..found.into() };
                appearance =
                    Appearance { color: Vec4::ONE, color_texture: Some(texture), ..appearance };
            }
        }
        builder.add(mesh, appearance);
    }
    Ok(())
}

fn texture(
    package: &Package,
    image: &part::Image,
    builder: &mut Builder,
) -> Result<Option<Arc<Image>>> {
    let missing = || Error::new("it is missing; export the model again");
    builder.color_image(image.key.as_bytes(), package.read(&image.key)?.ok_or_else(missing))
}

impl Parts {
    fn read(package: &Package, builder: &mut Builder) -> Result<Self> {
        let mut parts = Self { all: Vec::new(), places: HashMap::new() };
        let (mut wanted, mut entries) = (vec![package::root(package)?], 0);
        while let Some(key) = wanted.pop() {
            if parts.places.contains_key(&key) {
                continue;
            }
            if parts.all.len() == limits::MODEL_FILES {
                refuse!("it has over {} parts; export it as one GLB", limits::MODEL_FILES);
            }
            let Some(xml) = package.read(&key)? else {
                refuse!("its part `{key:.80}` is missing; export the model again");
            };
            let part = Part::read(&xml, &mut entries, builder)?;
            let components = part.objects.values().flat_map(|object| &object.components);
            wanted.extend(components.chain(&part.build).filter_map(|it| it.part.clone()));
            parts.places.insert(key, parts.all.len());
            parts.all.push(part);
        }
        Ok(parts)
    }

    /// The object that a component of this part uses, and the part that has it.
    fn object(&self, part: usize, component: &Component, depth: usize) -> Result<(usize, &Object)> {
        let (part, id) =
            (component.part.as_ref().map_or(part, |key| self.places[key]), component.object);
        match self.all[part].objects.get(&id) {
            None => refuse!("it refers to object {id}, which does not exist; export it again"),
            _ if depth == DEEPEST => {
                refuse!(
                    "object {id} holds itself, or is nested over {DEEPEST} deep; export it again"
                )
            }
            Some(object) => Ok((part, object)),
        }
    }

    /// The triangles that the components make. Each object is counted once, however often it is used.
    fn size(
        &self,
        part: usize,
        components: &[Component],
        depth: usize,
        known: &mut HashMap<(usize, u32), usize>,
    ) -> Result<usize> {
        let mut total = 0;
        for component in components {
            let (part, object) = self.object(part, component, depth)?;
            if !known.contains_key(&(part, component.object)) {
                let inside = self.size(part, &object.components, depth + 1, known)?;
                // An object with no mesh counts too, since visiting it takes time.
                known.insert((part, component.object), inside + object.size.max(1));
            }
            total += known[&(part, component.object)];
            check_triangles(total)?;
        }
        Ok(total)
    }

    /// Visits each object that the components show, with its part and its map to the model.
    fn visit(
        &self,
        part: usize,
        components: &[Component],
        outer: DAffine3,
        depth: usize,
        visitor: &mut dyn FnMut(usize, &Object, DAffine3) -> Result<()>,
    ) -> Result<()> {
        for component in components {
            let (part, object) = self.object(part, component, depth)?;
            if !object.is_hidden {
                let transform = outer * component.transform;
                visitor(part, object, transform)?;
                self.visit(part, &object.components, transform, depth + 1, visitor)?;
            }
        }
        Ok(())
    }

    /// A triangle's corners with their numbers. Properties that do not exist leave it plain.
    fn corners(
        &self,
        part: usize,
        object: &Object,
        triangle: &Triangle,
        transform: DAffine3,
    ) -> Result<(Look, [(usize, Vertex); 3])> {
        let (numbers, count) = (triangle.corners.map(|it| it as usize), object.vertices.len());
        if let Some(number) = numbers.iter().find(|&&number| number >= count) {
            refuse!(
                "a triangle uses vertex {number} of a mesh that has {count}; export the model again"
            );
        }
        let place = |number: usize| transform.transform_point3(object.vertices[number]).as_vec3();
        let mut corners = numbers.map(|number| (number, bare_vertex(place(number))));
        let Part { groups, images, .. } = &self.all[part];
        let mut properties = triangle.properties.and_then(|(id, at)| Some((groups.get(&id)?, at)));
        if let Some((Group::Layers { group, places }, at)) = properties {
            properties = groups.get(group).zip(pick(places, at));
        }
        let look = match properties {
            Some((Group::Colors(colors), at)) if let Some(colors) = pick(colors, at) => {
                corners.iter_mut().zip(colors).for_each(|(corner, color)| corner.1.color = color);
                let is_opaque = colors.iter().all(|color| color[3] == u16::MAX);
                if is_opaque { Look::Colored } else { Look::Translucent }
            }
            Some((Group::Uvs { image, uvs }, at))
                if let Some(uvs) = pick(uvs, at).filter(|_| images.contains_key(image)) =>
            {
                corners.iter_mut().zip(uvs).for_each(|(corner, uv)| corner.1.uv = uv);
                Look::Textured { part: part as u16, image: *image }
            }
            _ => Look::Plain,
        };
        Ok((look, corners))
    }
}

fn pick<T: Copy>(list: &[T], places: [u32; 3]) -> Option<[T; 3]> {
    let [a, b, c] = places.map(|place| list.get(place as usize).copied());
    Some([a?, b?, c?])
}
