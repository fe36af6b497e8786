//! What a PLY file says that it holds.

use crate::formats::error::{Result, refuse};
use crate::formats::import::text::{self, mistake_at, without_bom};
use crate::formats::{limits, names::readable};

const MOST_DECLARATIONS: usize = 4096;

pub(super) struct Header<'a> {
    pub encoding: Encoding,
    pub elements: Vec<Element<'a>>,
    /// The images that MeshLab and scanners name in comments.
    pub textures: Vec<&'a [u8]>,
    pub body: &'a [u8],
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

/// A table, such as that of the vertices.
pub(super) struct Element<'a> {
    pub name: &'a [u8],
    pub count: u64,
    pub properties: Vec<Property<'a>>,
}

pub(super) struct Property<'a> {
    name: &'a [u8],
    pub kind: Kind,
    /// The type of its length, if it is a list.
    pub length: Option<Kind>,
}

/// The type of a number, with its size in bytes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Signed(usize),
    Unsigned(usize),
    Float(usize),
}

impl Kind {
    fn named(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"char" | b"int8" => Self::Signed(1),
            b"uchar" | b"uint8" => Self::Unsigned(1),
            b"short" | b"int16" => Self::Signed(2),
            b"ushort" | b"uint16" => Self::Unsigned(2),
            b"int" | b"int32" => Self::Signed(4),
            b"uint" | b"uint32" => Self::Unsigned(4),
            b"int64" => Self::Signed(8),
            b"uint64" => Self::Unsigned(8),
            b"float" | b"float32" => Self::Float(4),
            b"double" | b"float64" => Self::Float(8),
            _ => return None,
        })
    }

    pub fn size(self) -> usize {
        let (Self::Signed(size) | Self::Unsigned(size) | Self::Float(size)) = self;
        size
    }
}

impl Element<'_> {
    /// The place of the property with this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.properties.iter().position(|it| it.name.eq_ignore_ascii_case(name.as_bytes()))
    }

    /// The places of the first of these sets of properties that it has all of.
    pub fn find_all<const N: usize>(&self, sets: &[[&str; N]]) -> Option<[usize; N]> {
        let mut found = sets.iter().map(|names| names.map(|name| self.find(name)));
        found.find(|all| !all.contains(&None)).map(|all| all.map(Option::unwrap_or_default))
    }
}

pub(in crate::formats::import) fn is_ply(head: &[u8]) -> bool {
    let first = text::lines(without_bom(head)).next().unwrap_or_default();
    first.trim_ascii().eq_ignore_ascii_case(b"ply")
}

impl<'a> Header<'a> {
    pub fn read(file: &'a [u8]) -> Result<Self> {
        let (mut encoding, mut elements, mut textures) = (None, Vec::new(), Vec::new());
        let (mut rest, mut declarations) = (file, 0);
        // Binary data may begin with a line feed, so a line ends as the first one does.
        let first_end = file.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(0);
        let end = if matches!(file[first_end..], [b'\r', b'\n', ..] | [b'\n', ..]) {
            b'\n'
        } else {
            b'\r'
        };
        loop {
            let line =
                rest.iter().position(|&byte| byte == end).and_then(|at| rest.split_off(..=at));
            let Some(line) = line else {
                refuse!("it is cut short, with no `end_header`; copy or export it again");
            };
            let mistake =
                |problem: &str| mistake_at(&file[..file.len() - rest.len()], line, problem);
            let kind = |name| {
                let unknown = || mistake(&format!("`{:.40}` is not a PLY type", readable(name)));
                Kind::named(name).ok_or_else(unknown)
            };
            let words: Vec<_> = text::words(line).take(6).collect();
            let property = match words[..] {
                [b"end_header", ..] => break,
                [b"comment", key, name, ..] if key.eq_ignore_ascii_case(b"TextureFile") => {
                    let name = line[name.as_ptr().addr() - line.as_ptr().addr()..].trim_ascii();
                    textures.push(text::unquoted(name));
                    textures.truncate(limits::MODEL_FILES);
                    continue;
                }
                [b"format", name, ..] => {
                    encoding = Some(match name {
                        b"ascii" => Encoding::Text,
                        b"binary_little_endian" => Encoding::LittleEndian,
                        b"binary_big_endian" => Encoding::BigEndian,
                        _ => return Err(mistake("this is not one of PLY's three formats")),
                    });
                    continue;
                }
                [b"element", name, count] => {
                    let count =
                        readable(count).parse().map_err(|_| mistake("this has no count"))?;
                    elements.push(Element { name, count, properties: Vec::new() });
                    None
                }
                [b"property", b"list", length, item, name, ..] => {
                    Some(Property { name, kind: kind(item)?, length: Some(kind(length)?) })
                }
                [b"property", item, name, ..] => {
                    Some(Property { name, kind: kind(item)?, length: None })
                }
                [b"element" | b"property", ..] => return Err(mistake("this line is not whole")),
                // Exporters also write remarks without the word `comment`.
                _ if !line.contains(&0) => continue,
                _ => return Err(mistake("its header has no end")),
            };
            let Some(element) = elements.last_mut() else {
                return Err(mistake("this property comes before any element"));
            };
            element.properties.extend(property);
            declarations += 1;
            if declarations > MOST_DECLARATIONS {
                refuse!("it declares over {MOST_DECLARATIONS} properties; export it with fewer");
            }
        }
        let Some(encoding) = encoding else {
            refuse!("its header has no `format` line; copy or export it again");
        };
        elements.retain(|element| element.count > 0 && !element.properties.is_empty());
        Ok(Self { encoding, elements, textures, body: rest })
    }
}
