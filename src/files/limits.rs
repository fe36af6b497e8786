//! The sizes past which a file is refused.

/// The most bytes in a scene file.
pub const SCENE_BYTES: usize = 64 << 20;
/// The most bytes in an image file, or in a model together with the files it refers to.
pub const ASSET_BYTES: usize = 512 << 20;
/// The most triangles in a model, counting every use of a mesh.
pub const TRIANGLES: usize = 8_000_000;
/// The greatest size of a model's coordinates, in its own units.
pub const COORDINATE: f32 = 1e9;
/// The most pixels along either side of an image.
pub const IMAGE_SIDE: u32 = 8192;
/// The most pixels in all of a model's textures, which is sixteen of 4096 × 4096.
pub const MODEL_PIXELS: usize = 1 << 28;
/// The most files that one model may refer to.
pub const MODEL_FILES: usize = 4096;
/// The most bytes in a shader.
pub const SHADER_BYTES: usize = 1 << 20;
