//! The sizes past which a file is refused.

use crate::geometry::Mesh;

/// The most bytes in a scene file.
pub const SCENE_BYTES: usize = 64 << 20;
/// The most bytes in an image file, or in a model together with the files it refers to.
pub const ASSET_BYTES: usize = 512 << 20;
/// The most triangles in a model, counting every use of a mesh.
pub const TRIANGLES: usize = Mesh::MOST_TRIANGLES;
/// The greatest size of a model's coordinates, in its own units.
pub const COORDINATE: f32 = Mesh::GREATEST_COORDINATE;
/// The most pixels along either side of an image.
pub const IMAGE_SIDE: u32 = 8192;
/// The most pixels in all of a model's textures, which is sixteen of 4096 × 4096.
pub const MODEL_PIXELS: usize = 1 << 28;
/// The most pixels in all of a scene's images and its models' textures, which take 2 GiB.
pub(super) const SCENE_PIXELS: usize = 1 << 29;
/// The most triangles in all of a scene's models, counting each file once.
pub(super) const SCENE_TRIANGLES: usize = 64_000_000;
/// The most joints that a scene poses, counting each object.
pub(super) const SCENE_JOINTS: usize = 1_000_000;
/// The environment variable that lifts those three limits, so that no save is ever out of reach.
pub(crate) const LIFT_VARIABLE: &str = "LISSOM_LARGE_SCENES";
/// The most files that one model may refer to.
pub const MODEL_FILES: usize = 4096;
/// The most bytes in a shader.
pub const SHADER_BYTES: usize = 1 << 20;

/// The most triangles that an export stores.
#[cfg(feature = "scene")]
pub(super) const EXPORT_TRIANGLES: u64 = 64_000_000;
/// The most triangles in one exported shape, whose mesh is in memory all at once.
#[cfg(feature = "scene")]
pub(super) const EXPORT_SHAPE_TRIANGLES: u64 = 16_000_000;
/// The most steps in an export. A step is one deformer, morph or octave, at one vertex or pixel.
#[cfg(feature = "scene")]
pub(super) const EXPORT_STEPS: u64 = 1_000_000_000;
