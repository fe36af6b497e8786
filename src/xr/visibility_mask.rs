//! Asks the runtime what the lenses hide.

use super::headset::STEREO;
use crate::render::VisibilityMask;
use glam::Vec2;
use openxr::{Session, VisibilityMaskTypeKHR, Vulkan};

/// A mask only saves work, so an eye that the runtime has none for is drawn whole.
pub(super) fn fetch(session: &Session<Vulkan>) -> VisibilityMask {
    if session.instance().exts().khr_visibility_mask.is_none() {
        return VisibilityMask::default();
    }
    VisibilityMask([0, 1].map(|eye| {
        let hidden = VisibilityMaskTypeKHR::HIDDEN_TRIANGLE_MESH;
        let mesh = session.get_visibility_mask_khr(STEREO, eye, hidden);
        let mesh = mesh.inspect_err(|error| log::debug!("no visibility mask was given: {error}"));
        mesh.map(|mesh| triangles(&mesh.vertices, &mesh.indices)).unwrap_or_default()
    }))
}

/// Leaves out any with a corner that is missing or not finite.
fn triangles(vertices: &[openxr::Vector2f], indices: &[u32]) -> Vec<[Vec2; 3]> {
    let corner = |index: u32| {
        vertices.get(index as usize).map(|it| Vec2::new(it.x, it.y)).filter(|at| at.is_finite())
    };
    let triangle = |&[a, b, c]: &[u32; 3]| Some([corner(a)?, corner(b)?, corner(c)?]);
    indices.as_chunks().0.iter().filter_map(triangle).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn broken_triangles_are_left_out() {
        let vertices = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (f32::NAN, 0.0)]
            .map(|(x, y)| openxr::Vector2f { x, y });
        let indices = [0, 1, 4, 0, 1, 2, 0, 1, 3, 0, 1];
        assert_eq!(triangles(&vertices, &indices), [[Vec2::ZERO, Vec2::X, Vec2::Y]]);
    }
}
