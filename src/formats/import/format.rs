//! Tells a model's format, and the files that it asks for.

use super::{gltf, obj, ply, stl, text::lossy_text};
use crate::formats::error::{Result, refuse};
use crate::formats::{foreign, images};

/// A format, told from the contents because a blob has no name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::formats) enum Format {
    Glb,
    Gltf,
    Obj,
    BinaryStl,
    TextStl,
    Ply,
    ThreeMf,
}

impl Format {
    /// How many of a file's first bytes tell its format.
    pub const HEAD: usize = 4096;

    pub fn of(bytes: &[u8]) -> Result<Self> {
        Self::of_head(&bytes[..bytes.len().min(Self::HEAD)], bytes.len())
    }

    /// The format of a file of `length` bytes.
    pub fn of_head(head: &[u8], length: usize) -> Result<Self> {
        let words = lossy_text(head).trim_start().to_ascii_lowercase();
        Ok(match head {
            [] => refuse!("it is empty; copy or export it again"),
            _ if stl::is_whole_binary(head, length) => Format::BinaryStl,
            [b'g', b'l', b'T', b'F', ..] => Format::Glb,
            [b'P', b'K', 3, 4, ..] => Format::ThreeMf,
            _ if ply::is_ply(head) => Format::Ply,
            _ if let Err(error) = foreign::check_not_utf16(head) => return Err(error),
            _ if images::format(head).is_some() => refuse!("it is an image, not a model"),
            _ if words.starts_with("version https://git-lfs") => {
                refuse!("it is only a Git LFS pointer; fetch the model with `git lfs pull`")
            }
            _ if words.starts_with("<!doctype html") || words.starts_with("<html") => {
                refuse!("it is a web page; download the model itself")
            }
            _ if words.starts_with('{') => Format::Gltf,
            _ if words.starts_with("solid") && words.contains("facet normal") => Format::TextStl,
            _ if head.contains(&0) => Format::BinaryStl,
            _ if words.starts_with("solid") => Format::TextStl,
            _ => Format::Obj,
        })
    }

    pub fn extension(self) -> &'static str {
        match self {
            Format::Glb => "glb",
            Format::Gltf => "gltf",
            Format::Obj => "obj",
            Format::BinaryStl | Format::TextStl => "stl",
            Format::Ply => "ply",
            Format::ThreeMf => "3mf",
        }
    }

    /// The other files that a model in this format asks for.
    pub fn references(self, model: &[u8]) -> Result<Vec<Reference>> {
        match self {
            Format::Glb | Format::Gltf => gltf::references(model),
            Format::Obj => Ok(obj::references(model)),
            Format::Ply => ply::references(model),
            Format::BinaryStl | Format::TextStl | Format::ThreeMf => Ok(Vec::new()),
        }
    }
}

/// A file that a model asks for.
pub(in crate::formats) struct Reference {
    /// What the model calls it.
    pub name: Vec<u8>,
    /// Where it should be, from the model's folder.
    pub path: Vec<u8>,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::formats) enum Role {
    Buffer,
    Materials,
    Image,
}

impl Reference {
    pub(super) fn new(path: Vec<u8>, role: Role) -> Self {
        Self { name: path.clone(), path, role }
    }

    /// The textures of the MTL file called `library`.
    pub fn in_materials(library: &[u8], contents: &[u8]) -> Vec<Self> {
        obj::mtl::references(library, contents)
    }
}
