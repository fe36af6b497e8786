//! The copies of a node's mesh that `EXT_mesh_gpu_instancing` asks for.

use super::{File, accessor::Accessor};
use crate::formats::error::Result;
use crate::geometry::vector::unit_rotation;
use glam::{DAffine3, Vec4};
use gltf_json::{self as json, Index};
use serde::Deserialize;

/// Translations, rotations and scales. With none, there is one copy, which is not moved.
#[derive(Default)]
pub(super) struct Instances<'a>(Option<Box<[Option<Accessor<'a>>; 3]>>);

impl<'a> Instances<'a> {
    pub fn of(file: &'a File, node: &json::Node) -> Result<Self> {
        let given =
            node.extensions.as_ref().and_then(|it| it.others.get("EXT_mesh_gpu_instancing"));
        let Some(given) = given.filter(|_| node.skin.is_none()) else { return Ok(Self(None)) };
        let read = |name: &str, width: usize| {
            let index = Index::deserialize(&given["attributes"][name]).ok();
            index.map(|index| Accessor::new(file, index, &[width])).transpose()
        };
        let rotations = read("ROTATION", 4)?.map(Accessor::normalized);
        Ok(Self(Some(Box::new([read("TRANSLATION", 3)?, rotations, read("SCALE", 3)?]))))
    }

    pub fn count(&self) -> usize {
        let given = self.0.iter().flat_map(|all| all.iter().flatten());
        given.map(|accessor| accessor.count).min().unwrap_or(1)
    }

    pub fn node_from(&self, copy: usize) -> DAffine3 {
        let Some(all) = &self.0 else { return DAffine3::IDENTITY };
        let part =
            |which: usize, absent| all[which].as_ref().map_or(absent, |it| it.vector(copy, 0));
        DAffine3::from_scale_rotation_translation(
            part(2, Vec4::ONE).truncate().as_dvec3(),
            unit_rotation(part(1, Vec4::W)).as_dquat(),
            part(0, Vec4::ZERO).truncate().as_dvec3(),
        )
    }
}
