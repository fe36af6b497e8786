//! Says why a form's mesh is empty, or is not the one that was meant.

use super::{Form, Source};
use crate::geometry::{Deformer, DeformerKind, Displace, Mesh};
use crate::parameter::{Invalid, Parameters};
use std::panic::Location;

/// Checks the limits and rules that a scene file would be held to.
pub(super) fn check(source: Source<'_>, stack: &[Deformer]) -> Result<(), Invalid> {
    match source {
        Source::Generated(shape) => shape.check_settings()?,
        Source::Mesh { scale, .. } if !(scale > 0.0 && scale.is_finite()) => {
            return Err(Invalid::new("scale", format!("is {scale}, but must be above 0")));
        }
        Source::Mesh { offset, .. } if !offset.is_finite() => {
            return Err(Invalid::new("offset", format!("is {offset}, but must be finite")));
        }
        Source::Mesh { .. } => {}
    }
    stack.iter().enumerate().try_for_each(|(index, deformer)| {
        let checked = deformer.validate().and_then(|()| check_link(deformer));
        checked.map_err(|invalid| invalid.inside(index).inside("deform"))
    })
}

/// Refuses a link to a named pattern, unless a scene has copied that pattern's settings into it.
fn check_link(deformer: &Deformer) -> Result<(), Invalid> {
    let DeformerKind::Displace(Displace { pattern, .. }) = &deformer.kind else { return Ok(()) };
    if pattern.link().is_some() && pattern.has_settings_of(&Default::default()) {
        let problem = "is a name, which only a scene can look up; give the pattern itself";
        return Err(Invalid::new("displace.pattern", problem));
    }
    Ok(())
}

impl Form {
    /// Like [`mesh`](Self::mesh), with an error in place of a mesh that is empty or not finite, or
    /// that comes from a shape or a deformer which a scene file would refuse.
    ///
    /// ```
    /// use lissom::geometry::{Form, Source, Sphere};
    ///
    /// let ball = Form::new(Source::Generated(&Sphere::default().radius(-1.0)), &[], 0.0);
    /// assert!(ball.try_mesh(None).unwrap_err().to_string().starts_with("`radius` is -1"));
    /// ```
    pub fn try_mesh(&self, model: Option<&Mesh>) -> Result<Mesh, Invalid> {
        self.check_description()?;
        let mesh = match (self.export_grid(Self::EXPORT_TOLERANCE), model) {
            (Some(grid), _) => self.tessellated(grid),
            (None, Some(model)) => {
                model.validate().map_err(|invalid| invalid.inside("model"))?;
                self.deformed(model.clone())
            }
            (None, None) => Mesh::default(),
        };
        self.check_result(&mesh).map(|()| mesh)
    }

    /// The same mesh, once the log has whatever is wrong with it.
    #[track_caller]
    pub(super) fn reported(&self, mesh: Mesh) -> Mesh {
        if let Err(invalid) = self.check_description().and_then(|()| self.check_result(&mesh)) {
            log::warn!("{}: {invalid}", Location::caller());
        }
        mesh
    }

    fn check_description(&self) -> Result<(), Invalid> {
        self.fault.as_deref().cloned().map_or(Ok(()), Err)
    }

    fn check_result(&self, mesh: &Mesh) -> Result<(), Invalid> {
        let problem = if mesh.triangles.is_empty() && self.detail().is_none() {
            "the mesh is empty, as the form's source is a mesh and none with triangles was given"
        } else if mesh.triangles.is_empty() {
            "the mesh is empty, as the shape has no area; check its size, its path and its deformers"
        } else if !mesh.vertices.iter().all(|vertex| vertex.position.is_finite()) {
            "the mesh has a vertex that is not finite; check the time, the shape and its deformers"
        } else {
            return Ok(());
        };
        Err(Invalid::new("", problem))
    }
}
