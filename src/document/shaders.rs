//! Where an object uses shaders of the user's own.

use super::{Asset, Material, Object};
use crate::geometry::pattern::{Bump, Paint, Pattern};
use crate::geometry::{Deformer, DeformerKind, Shader};
use crate::parameter::Param;

/// What a shader is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Deformer,
    Displace,
    Paint,
    Bump,
    /// In a named pattern, and so used for whatever links to that.
    Named,
}

/// One use of a shader.
#[derive(Clone, Copy)]
pub(crate) struct ShaderUse<'a> {
    pub shader: &'a Shader,
    pub role: Role,
    /// Its place in the stack, if it has one.
    step: usize,
    curls: bool,
}

impl ShaderUse<'_> {
    /// The shader's name within its object.
    pub fn param(&self) -> Param {
        let (step, curl) = (self.step, if self.curls { "curl." } else { "" });
        Param::from(match self.role {
            Role::Deformer => format!("deform.{step}.shader"),
            Role::Displace => format!("deform.{step}.displace.pattern.{curl}shader"),
            Role::Paint => format!("paint.pattern.{curl}shader"),
            Role::Bump => format!("bump.pattern.{curl}shader"),
            Role::Named => format!("pattern.{curl}shader"),
        })
    }

    /// Whether it changes the shape, and not only the look.
    #[cfg(feature = "scene")]
    pub fn shapes(&self) -> bool {
        matches!(self.role, Role::Deformer | Role::Displace)
    }
}

fn in_pattern(pattern: &Pattern, role: Role, step: usize) -> [Option<ShaderUse<'_>>; 2] {
    let curl = pattern.curl.as_ref().and_then(|curl| curl.layer.shader.as_ref());
    [(pattern.layer.shader.as_ref(), false), (curl, true)]
        .map(|(shader, curls)| Some(ShaderUse { shader: shader?, role, step, curls }))
}

/// The shaders of a stack and of a material, in order.
pub(crate) fn shader_uses<'a>(
    stack: &'a [Deformer],
    material: &'a Material,
) -> impl Iterator<Item = ShaderUse<'a>> + Clone {
    let steps = stack.iter().enumerate().map(|(step, deformer)| match &deformer.kind {
        DeformerKind::Custom(custom) => {
            let (shader, role) = (&custom.shader, Role::Deformer);
            [Some(ShaderUse { shader, role, step, curls: false }), None]
        }
        DeformerKind::Displace(displace) => in_pattern(&displace.pattern, Role::Displace, step),
        _ => [None; 2],
    });
    let paint = material.paint.iter().map(|paint| in_pattern(&paint.pattern, Role::Paint, 0));
    let bump = material.bump.iter().map(|bump| in_pattern(&bump.pattern, Role::Bump, 0));
    steps.chain(paint).chain(bump).flatten().flatten()
}

/// The files of the same shaders in the same order, to change them.
pub(super) fn shader_files_mut<'a>(
    stack: &'a mut [Deformer],
    paint: &'a mut Option<Paint>,
    bump: &'a mut Option<Bump>,
    named: Option<&'a mut Pattern>,
) -> impl Iterator<Item = &'a mut Asset> {
    fn layers(Pattern { layer, curl, .. }: &mut Pattern) -> [Option<&mut Shader>; 2] {
        [layer.shader.as_mut(), curl.as_mut().and_then(|curl| curl.layer.shader.as_mut())]
    }
    let steps = stack.iter_mut().map(|deformer| match &mut deformer.kind {
        DeformerKind::Custom(custom) => [Some(&mut custom.shader), None],
        DeformerKind::Displace(displace) => layers(&mut displace.pattern),
        _ => [None, None],
    });
    let paint = paint.iter_mut().map(|paint| layers(&mut paint.pattern));
    let bump = bump.iter_mut().map(|bump| layers(&mut bump.pattern));
    steps
        .chain(paint)
        .chain(bump)
        .chain(named.map(layers))
        .flatten()
        .flatten()
        .map(|shader| &mut shader.file)
}

impl Object {
    pub(crate) fn shaders(&self) -> impl Iterator<Item = ShaderUse<'_>> {
        let named = self.shape.pattern().map(|pattern| in_pattern(pattern, Role::Named, 0));
        shader_uses(&self.deform, &self.material).chain(named.into_iter().flatten().flatten())
    }
}
