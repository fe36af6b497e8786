//! Makes a decoded model ready to draw and to pick.

use crate::document::{Appearance, Image, Model, Object, Rig, Texture, Upright};
use crate::geometry::pose::morphs::WIDTH_BITS;
use crate::geometry::{Axis, Bounds, Mesh, ModelMesh, MorphTable, PickTree, subdivide};
use crate::profile::zone;
use crate::scene::ModelPart;
use glam::Affine3A;
use std::sync::Arc;

/// What an entity needs done to its model.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::scene) struct Preparation {
    pub is_subdivided: bool,
    pub is_posed: bool,
    pub up: Axis,
}

impl Preparation {
    pub fn of(object: &Object) -> Self {
        Self {
            is_subdivided: object.subdivide && !object.deform.is_empty(),
            is_posed: object.is_posed(),
            up: object.up.unwrap_or_default(),
        }
    }
}

pub(in crate::scene) struct Prepared {
    pub parts: Vec<PreparedPart>,
    /// Of its default pose.
    pub upright: Upright,
    /// If its meshes must be posed.
    pub rig: Option<Arc<Rig>>,
}

pub(in crate::scene) struct PreparedPart {
    pub appearance: Arc<Appearance>,
    pub tree: Arc<PickTree>,
    pub origin: Arc<ModelPart>,
}

impl Prepared {
    pub fn new(model: &Model, Preparation { is_subdivided, is_posed, up }: Preparation) -> Self {
        zone!("prepare a model");
        let (given, upright) = (model.shown_parts(), model.upright(up, is_posed));
        // A program may have changed the parts since they were decoded.
        let rig = model.rig.clone().filter(|rig| is_posed && rig.meshes.len() == given.len());
        let original = |index| original(model, index, rig.as_deref(), &upright.turn);
        let originals: Vec<_> = (0..given.len()).map(original).collect();
        let meshes = if is_subdivided {
            subdivide::model_for_bending(&originals)
        } else {
            originals.clone()
        };

        let boxes: Vec<_> = originals.iter().map(|it| it.bounds()).collect();
        let bounds = boxes.iter().copied().fold(Bounds::EMPTY, Bounds::union);
        let widest_face = meshes.iter().map(|it| subdivide::widest_face(it)).fold(0.0, f32::max);
        let morphs = rig.as_ref().map(|rig| morph_texture(&rig.morphs));
        let part = |(index, (mesh, original)): (usize, (ModelMesh, ModelMesh))| {
            let is_moved = rig.is_some() && !original.auxiliary.is_empty();
            let is_morphed = || original.auxiliary.iter().any(|it| it.morphs().next().is_some());
            let origin = ModelPart {
                mesh: Arc::downgrade(&mesh.mesh),
                auxiliary: mesh.auxiliary.clone(),
                morphs: morphs.clone().filter(|_| is_morphed()),
                own_bounds: boxes[index],
                joint_bounds: if is_moved { original.joint_bounds() } else { Vec::new() },
                bounds,
                has_neighbours: given.len() > 1,
                widest_face,
                is_thickened: given[index].appearance.is_thickened,
                has_colors: original.vertices.iter().any(|vertex| vertex.color != [u16::MAX; 4]),
                original,
            };
            PreparedPart {
                appearance: given[index].appearance.clone(),
                tree: Arc::new(PickTree::of(mesh, rig.is_some())),
                origin: Arc::new(origin),
            }
        };
        let parts = meshes.into_iter().zip(originals).enumerate().map(part).collect();
        Self { parts, upright, rig }
    }
}

/// One part before it is subdivided. It is turned upright here, unless its pose will do that.
fn original(model: &Model, index: usize, rig: Option<&Rig>, turn: &Affine3A) -> ModelMesh {
    let part = &model.shown_parts()[index];
    let mut whole = ModelMesh::from(rig.map_or(&part.mesh, |rig| &rig.meshes[index]).clone());
    let auxiliary = model.auxiliary.get(index).filter(|it| it.len() == whole.vertices.len());
    if let Some(auxiliary) = auxiliary.filter(|_| rig.is_some() || part.appearance.uses_second_uv())
    {
        whole.auxiliary = auxiliary.clone();
    }
    match rig.filter(|_| !whole.auxiliary.is_empty()) {
        Some(rig) => whole.morphs = rig.morphs.clone(),
        None if *turn != Affine3A::IDENTITY => {
            Mesh::transform(Arc::make_mut(&mut whole.mesh), turn)
        }
        None => {}
    }
    whole
}

fn morph_texture(table: &MorphTable) -> Texture {
    let (width, words) = (1 << WIDTH_BITS, table.words());
    let height = (words.len() as u32).div_ceil(width).max(1);
    let mut rgba: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    rgba.resize(4 * (width * height) as usize, 0);
    Arc::new(Image { width, height, rgba }).into()
}
