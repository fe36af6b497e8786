//! One mesh of an export, which can be counted before it is made.

use super::plan::Posed;
use crate::geometry::{Deformer, DeformerKind, Form, Grid, Mesh, ModelMesh};
use glam::{Affine3A, DVec4};
use std::collections::HashMap;

/// A mesh that is tessellated only when it is written.
pub(super) struct LazyMesh<'a> {
    pub owner: &'a Posed,
    pub form: &'a Form,
    pub model: Option<&'a ModelMesh>,
    pub grid: Option<Grid>,
    /// What is done to its vertices after the stack.
    pub transform: Affine3A,
    /// The diagonal of its largest copy in the world, in metres.
    pub size: f32,
}

impl<'a> LazyMesh<'a> {
    pub fn new(
        owner: &'a Posed,
        form: &'a Form,
        model: Option<&'a ModelMesh>,
        transform: Affine3A,
        world_from_form: Affine3A,
    ) -> Self {
        let scale = (0..3).map(|axis| world_from_form.matrix3.col(axis).length());
        let size = form.rest_bounds().size().length() * scale.fold(0.0, f32::max);
        Self { owner, form, model, grid: form.export_grid(Form::EXPORT_TOLERANCE), transform, size }
    }

    pub fn mesh(&self) -> Mesh {
        let mut mesh = match self.grid {
            Some(grid) => self.form.tessellated(grid),
            None => self.form.deformed(self.posed_model()),
        };
        mesh.transform(&self.transform);
        mesh
    }

    /// Its mesh, with no crack where a deformer has moved the two sides of an edge or a seam apart.
    /// Vertices that were in one place before the stack go to the mean of their places after it.
    pub fn sealed_mesh(&self) -> Mesh {
        let moves_along_normals = |deformer: &Deformer| match &deformer.kind {
            DeformerKind::Inflate(inflate) => inflate.thickness != 0.0,
            kind => matches!(kind, DeformerKind::Displace(_)),
        };
        if !self.owner.stack.iter().any(moves_along_normals) {
            return self.mesh();
        }
        let given = self.grid.map_or_else(|| self.posed_model(), Grid::template);
        let place = |vertex| (self.form.rest(vertex).position + 0.0).to_array().map(f32::to_bits);
        let places: Vec<_> = given.vertices.iter().map(place).collect();
        let (mut mesh, mut sums) = (self.mesh(), HashMap::<_, DVec4>::new());
        for (vertex, place) in mesh.vertices.iter().zip(&places) {
            *sums.entry(place).or_default() += vertex.position.as_dvec3().extend(1.0);
        }
        for (vertex, place) in mesh.vertices.iter_mut().zip(&places) {
            vertex.position = sums[place].project().as_vec3();
        }
        mesh
    }

    fn posed_model(&self) -> Mesh {
        self.model.map(|model| self.form.posed_mesh(model)).unwrap_or_default()
    }

    pub fn triangles(&self) -> u64 {
        self.counts()[1]
    }

    /// Its vertices and its triangles.
    pub fn counts(&self) -> [u64; 2] {
        let of_model = |mesh: &ModelMesh| [mesh.vertices.len() as u64, mesh.triangles.len() as u64];
        self.grid.map(Grid::template_size).or(self.model.map(of_model)).unwrap_or_default()
    }
}
