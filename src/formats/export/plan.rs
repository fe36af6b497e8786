//! Decides which meshes the export of a scene needs, before any is made.

use super::contents::{Contents, NO_AREA, Object, Part, Placement};
use super::lazy_mesh::LazyMesh;
use super::{Bed, Export, ExportFormat, ExportOptions, Solid, Warnings, budget};
use crate::document::Appearance;
use crate::formats::error::{Error, Result};
use crate::geometry::{Deformer, Form, Grid, Mesh, ModelMesh, Variant};
use glam::{Affine3A, Vec3};
use std::collections::HashMap;
use std::{borrow::Cow, sync::Arc};

/// A GLB with no more triangles than this shares nothing, so that each vertex is in world space
/// even for a program that ignores nodes.
const SHARE_ABOVE: u64 = 250_000;

/// An object of a scene at one moment, not yet tessellated.
pub(crate) struct Posed {
    pub name: String,
    pub world_from_object: Affine3A,
    pub stack: Vec<Deformer>,
    pub parts: Vec<PosedPart>,
    /// The form of its only part at a standard size, and the scale that gives the real one.
    pub standard: Option<(Form, f32)>,
    pub time: f64,
    /// The remedy, should it turn out to be an open surface.
    pub to_close: &'static str,
}

pub(crate) struct PosedPart {
    pub form: Arc<Form>,
    pub model: Option<ModelMesh>,
    pub appearance: Arc<Appearance>,
    pub object_from_part: Affine3A,
}

impl Posed {
    /// Its parts in full detail.
    pub fn solids(&self, warnings: &Warnings) -> Vec<Solid> {
        let solid = |part: &PosedPart| Solid {
            name: self.name.clone(),
            mesh: self.in_world(part).mesh(),
            appearance: part.appearance.clone(),
            time: self.time,
            auxiliary: part.model.as_ref().map(|it| it.auxiliary.clone()).unwrap_or_default(),
        };
        let solids: Vec<_> = self.parts.iter().map(solid).collect();
        if solids.iter().any(|solid| solid.mesh.triangles.is_empty()) {
            warnings.about(&self.name, NO_AREA);
        }
        solids
    }

    fn in_world<'a>(&'a self, part: &'a PosedPart) -> LazyMesh<'a> {
        let world_from_part = self.world_from_object * part.object_from_part;
        LazyMesh::new(self, &part.form, part.model.as_ref(), world_from_part, world_from_part)
    }

    /// A part's mesh as other objects may share it, which a node then places.
    fn in_node<'a>(&'a self, part: &'a PosedPart) -> LazyMesh<'a> {
        let form = self.standard.as_ref().map_or(&*part.form, |(form, _)| form);
        let world_from_part = self.world_from_node() * part.object_from_part;
        LazyMesh::new(self, form, part.model.as_ref(), part.object_from_part, world_from_part)
    }

    fn world_from_node(&self) -> Affine3A {
        let scale = self.standard.as_ref().map_or(1.0, |(_, scale)| *scale);
        self.world_from_object * Affine3A::from_scale(Vec3::splat(scale))
    }

    /// None if it is sheared, which glTF forbids, or so large that a reader would overflow.
    fn placement(&self) -> Option<Placement> {
        let given = self.world_from_node();
        let (scale, rotation, translation) = given.to_scale_rotation_translation();
        let rotation = rotation.normalize();
        let rebuilt = Affine3A::from_scale_rotation_translation(scale, rotation, translation);
        let is_same = |axis: usize| {
            given.matrix3.col(axis).distance(rebuilt.matrix3.col(axis)) < 1e-5 * scale[axis].abs()
        };
        let in_range = |vector: Vec3| vector.abs().cmplt(Vec3::splat(1e12)).all();
        ((0..3).all(is_same) && in_range(scale) && in_range(translation)).then_some(Placement {
            scale,
            rotation,
            translation,
        })
    }
}

/// All that a mesh and its attributes in a GLB depend on.
#[derive(PartialEq, Eq, Hash)]
struct MeshKey<'a> {
    rows: &'a [u32],
    variant: Variant,
    /// Those at both ends of the range, which tell a fixed grid from one that may get coarser.
    grids: [Option<Grid>; 2],
    model: Option<*const Mesh>,
    transform: [u32; 12],
    attributes: [bool; 4],
}

impl<'a> MeshKey<'a> {
    fn new(lazy: &LazyMesh<'a>, appearance: &Appearance) -> Self {
        Self {
            rows: bytemuck::cast_slice(lazy.form.parameter_rows()),
            variant: lazy.form.variant(),
            grids: [lazy.grid, lazy.form.export_grid(budget::COARSEST)],
            model: lazy.model.map(|model| Arc::as_ptr(&model.mesh)),
            transform: lazy.transform.to_cols_array().map(f32::to_bits),
            attributes: [
                appearance.v_runs_down,
                appearance.normal_map().is_some(),
                appearance.uses_second_uv(),
                appearance.vertex_colors,
            ],
        }
    }
}

impl<'a> Export<'a> {
    /// Tessellates more coarsely if full detail is past the limits, and refuses if that is too.
    pub fn of_posed(
        scene: &'a [Posed],
        format: ExportFormat,
        options: &ExportOptions,
        warnings: Warnings,
    ) -> Result<Self> {
        let (objects, mut meshes) = plan(scene, format);
        budget::fit(&mut meshes, &objects, format, &warnings)?;
        let is_for_slicer = options.print || format == ExportFormat::ThreeMf;
        let mesh = if is_for_slicer { LazyMesh::sealed_mesh } else { LazyMesh::mesh };
        let make = Box::new(move |number: usize| Cow::Owned(mesh(&meshes[number])));
        let contents = Contents { objects, make, warnings };
        let bed = options.print.then(|| Bed::under(&contents, options.height)).transpose();
        Ok(Self { contents, format, bed: bed.map_err(|error| Error::new(error.to_string()))? })
    }
}

fn plan(scene: &[Posed], format: ExportFormat) -> (Vec<Object<'_>>, Vec<LazyMesh<'_>>) {
    let all_parts = || scene.iter().flat_map(|posed| posed.parts.iter().map(move |p| (posed, p)));
    let triangles: u64 = all_parts().map(|(posed, part)| posed.in_world(part).triangles()).sum();
    let mut uses: HashMap<MeshKey, usize> = HashMap::new();
    if format == ExportFormat::Glb && triangles > SHARE_ABOVE {
        for (posed, part) in all_parts() {
            *uses.entry(MeshKey::new(&posed.in_node(part), &part.appearance)).or_default() += 1;
        }
    }

    let (mut objects, mut meshes, mut numbers) = (Vec::new(), Vec::new(), HashMap::new());
    for posed in scene {
        let is_repeated = |part: &PosedPart| {
            let key = MeshKey::new(&posed.in_node(part), &part.appearance);
            uses.get(&key).is_some_and(|&count| count > 1)
        };
        let is_shared = !uses.is_empty() && posed.parts.iter().any(is_repeated);
        let placement = is_shared.then(|| posed.placement()).flatten();
        let mut parts = Vec::new();
        for part in &posed.parts {
            let mut mesh = meshes.len();
            if placement.is_some() {
                let lazy = posed.in_node(part);
                mesh = *numbers.entry(MeshKey::new(&lazy, &part.appearance)).or_insert(mesh);
                match meshes.get_mut(mesh) {
                    Some(LazyMesh { size, .. }) => *size = lazy.size.max(*size),
                    None => meshes.push(lazy),
                }
            } else {
                meshes.push(posed.in_world(part));
            }
            let auxiliary = part.model.as_ref().map_or(&[][..], |model| &model.auxiliary);
            parts.push(Part { mesh, appearance: &part.appearance, auxiliary, time: posed.time });
        }
        objects.push(Object { name: &posed.name, parts, placement, to_close: posed.to_close });
    }
    (objects, meshes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Displace, Sphere};

    fn ball(radius: f32, stack: Vec<Deformer>) -> Posed {
        let part = PosedPart {
            form: Form::new((&Sphere::default().radius(radius)).into(), &stack, 0.0).into(),
            model: None,
            appearance: Arc::default(),
            object_from_part: Affine3A::IDENTITY,
        };
        let (name, world_from_object) = ("ball".into(), Affine3A::IDENTITY);
        Posed {
            name,
            world_from_object,
            stack,
            parts: vec![part],
            standard: None,
            time: 0.0,
            to_close: "",
        }
    }

    /// The triangles of each mesh in full detail, and as it is exported.
    fn triangles(scene: &[Posed]) -> [Vec<u64>; 2] {
        let (objects, mut meshes) = plan(scene, ExportFormat::Stl);
        let full = meshes.iter().map(LazyMesh::triangles).collect();
        budget::fit(&mut meshes, &objects, ExportFormat::Stl, &Warnings::default()).unwrap();
        [full, meshes.iter().map(LazyMesh::triangles).collect()]
    }

    #[test]
    fn small_shapes_lose_their_detail_first_and_only_in_a_crowd() {
        let mut scene = vec![ball(1.0, Vec::new())];
        scene.resize_with(1001, || ball(0.01, Vec::new()));
        let [full, exported] = triangles(&scene);
        assert_eq!(full, exported);

        scene.resize_with(10_001, || ball(0.01, Vec::new()));
        let [full, exported] = triangles(&scene);
        assert_eq!(exported[0], full[0]);
        assert!(exported[1] < full[1] && exported.iter().sum::<u64>() <= 24_000_000);
    }

    #[test]
    fn heavy_stacks_get_fewer_vertices_to_deform() {
        let rough =
            Displace::default().pattern(crate::geometry::pattern::Pattern::default().octaves(10));
        let scene: Vec<_> = (0..60).map(|_| ball(0.5, vec![rough.clone().into(); 32])).collect();
        let [full, exported] = triangles(&scene);
        // A grid has about half as many vertices as triangles.
        let steps = |triangles: &[u64]| triangles.iter().sum::<u64>() / 2 * 32 * 11;
        let most = crate::formats::limits::EXPORT_STEPS;
        assert!(steps(&full) > most && steps(&exported) <= most, "{full:?} {exported:?}");
    }
}
