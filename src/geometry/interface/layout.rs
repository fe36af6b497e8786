//! Structs whose bytes a shader reads: vertex inputs, uniform blocks and the like.
#![cfg_attr(not(feature = "scene"), allow(dead_code, reason = "only frame plans have any"))]

use super::Include;
use glam::{Mat4, Vec2, Vec3, Vec4};

/// How one vertex attribute is stored.
#[allow(missing_docs, reason = "they are named as in WebGPU")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Float32,
    Float32x2,
    Float32x3,
    Float32x4,
    Uint32,
    Uint32x2,
    Uint32x4,
    Unorm8x4,
    Unorm16x4,
}

/// What a Rust type is in GLSL.
pub(crate) struct Type {
    name: &'static str,
    /// How many attributes it takes as a vertex input: one for each column of a matrix.
    columns: usize,
    format: Format,
    bytes: usize,
}

/// A type that a field of a [`Layout`] may have.
pub(crate) trait Typed {
    const TYPE: Type;
}

macro_rules! types {
    ($($type:ty: $name:literal, $columns:literal x $format:ident;)*) => {$(
        impl Typed for $type {
            const TYPE: Type =
                Type { name: $name, columns: $columns, format: Format::$format, bytes: size_of::<Self>() };
        }
    )*};
}

types! {
    f32: "float", 1 x Float32;
    u32: "uint", 1 x Uint32;
    Vec2: "vec2", 1 x Float32x2;
    Vec3: "vec3", 1 x Float32x3;
    Vec4: "vec4", 1 x Float32x4;
    [f32; 4]: "vec4", 1 x Float32x4;
    [Vec2; 2]: "vec4", 1 x Float32x4;
    [u8; 4]: "vec4", 1 x Unorm8x4;
    [u16; 4]: "vec4", 1 x Unorm16x4;
    [u32; 2]: "uvec2", 1 x Uint32x2;
    [u32; 4]: "uvec4", 1 x Uint32x4;
    [Vec3; 2]: "mat2x3", 2 x Float32x3;
    Mat4: "mat4", 4 x Float32x4;
    [Vec4; 3]: "vec4[3]", 3 x Float32x4;
    [Mat4; 2]: "mat4[2]", 8 x Float32x4;
}

/// One field of a [`Layout`].
pub(crate) struct Member {
    pub name: &'static str,
    pub glsl: Type,
    pub offset: usize,
}

/// A struct that was declared with [`shared!`](super::shared).
pub(crate) trait Layout: bytemuck::Pod {
    const MEMBERS: &[Member];
}

/// What a back end needs to know of one vertex buffer. The default is no buffer.
#[derive(Clone, Debug, Default)]
pub struct BufferLayout {
    /// Bytes from one vertex or instance to the next.
    pub stride: u32,
    /// The format and offset of each attribute, in the order of their locations.
    pub attributes: Vec<(Format, u32)>,
}

impl BufferLayout {
    pub(crate) fn of<T: Layout>() -> Self {
        let columns = |&Member { glsl: Type { columns, format, bytes, .. }, offset, .. }| {
            (0..columns).map(move |column| (format, (offset + column * bytes / columns) as u32))
        };
        let attributes = T::MEMBERS.iter().flat_map(columns).collect();
        Self { stride: size_of::<T>() as u32, attributes }
    }
}

impl Include {
    /// The inputs of a vertex shader: the members of each buffer, with a prefix on their names.
    /// They start at a location, and it gives the next.
    pub fn inputs(&mut self, mut location: usize, buffers: &[(&str, &[Member])]) -> usize {
        for (prefix, members) in buffers {
            for Member { name, glsl, .. } in *members {
                self.line(format_args!(
                    "layout(location = {location}) in {} {prefix}{name};",
                    glsl.name
                ));
                location += glsl.columns;
            }
        }
        location
    }

    /// An interface block. The offsets are Rust's, so GLSL refuses any that it cannot align.
    pub fn block<T: Layout>(&mut self, qualifiers: &str, block: &str, instance: &str) {
        self.line(format_args!("layout({qualifiers}) uniform {block} {{"));
        for Member { name, glsl, offset } in T::MEMBERS {
            self.line(format_args!("    layout(offset = {offset}) {} {name};", glsl.name));
        }
        self.line(format_args!("}} {instance};"));
    }

    /// A specialisation constant for each member, whose id is its place.
    pub fn specialization<T: Layout>(&mut self) {
        for (id, Member { name, glsl, .. }) in T::MEMBERS.iter().enumerate() {
            let (name, type_name) = (name.to_uppercase(), glsl.name);
            self.line(format_args!("layout(constant_id = {id}) const {type_name} {name} = 0;"));
        }
    }

    /// The parameter row of each member, as `PREFIX_NAME`.
    pub fn rows<T: Layout>(&mut self, prefix: &str) {
        for Member { name, offset, .. } in T::MEMBERS {
            self.constant(&format!("{prefix}_{}", name.to_uppercase()), offset / size_of::<Vec4>());
        }
    }
}
