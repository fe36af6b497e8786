//! Buffer views that are compressed with meshoptimizer.

use crate::formats::error::{Result, refuse};
use bytemuck::{cast_slice, cast_slice_mut};
use gltf_json::{self as json, Index, Value};
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde::Deserialize;

pub(super) const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// Where a view's compressed bytes are, and what they hold.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Stream {
    pub buffer: Index<json::Buffer>,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    byte_stride: u16,
    count: u32,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

/// A view's contents, in words so that the filters find them aligned.
pub(super) struct Decoded {
    words: Vec<u32>,
    length: usize,
}

impl Decoded {
    pub fn bytes(&self) -> &[u8] {
        &cast_slice(&self.words)[..self.length]
    }
}

/// What a buffer or a view says in either extension.
pub(super) fn settings(owner: &Value) -> Option<&Value> {
    EXTENSIONS.iter().find_map(|name| owner["extensions"].get(name))
}

impl Stream {
    /// How many bytes it decodes to, if it is well formed and long enough to hold them.
    pub fn length(&self) -> Result<u64> {
        let (count, stride) = (u64::from(self.count), u64::from(self.byte_stride));
        let is_sound = match (self.mode, self.filter) {
            (Mode::Attributes, Filter::None | Filter::Exponential) => {
                stride % 4 == 0 && (4..=256).contains(&stride)
            }
            (Mode::Attributes, Filter::Octahedral | Filter::Color) => matches!(stride, 4 | 8),
            (Mode::Attributes, Filter::Quaternion) => stride == 8,
            (Mode::Triangles, Filter::None) => matches!(stride, 2 | 4) && count % 3 == 0,
            (Mode::Indices, Filter::None) => matches!(stride, 2 | 4),
            _ => false,
        };
        if !is_sound {
            refuse!("its meshopt stride, count and mode do not agree; export the model again");
        }
        let least = match self.mode {
            // A byte can say that four bytes are the same throughout a block of 256 elements.
            Mode::Attributes => count * stride / 1024,
            Mode::Triangles => count / 3,
            Mode::Indices => count,
        };
        if least > self.byte_length {
            refuse!(
                "its meshopt data claims {count} elements, which {} bytes cannot hold; \
                 export the model again",
                self.byte_length
            );
        }
        Ok(count * stride)
    }

    pub fn decode(&self, source: &[u8]) -> Result<Decoded> {
        let (length, stride) = (self.length()? as usize, usize::from(self.byte_stride));
        let (count, mut words) = (self.count as usize, Vec::new());
        if words.try_reserve_exact(length.div_ceil(4)).is_err() {
            refuse!("there is not enough memory to decompress it; simplify the model");
        }
        words.resize(length.div_ceil(4), 0_u32);
        let is_whole = match (self.mode, stride) {
            (Mode::Attributes, _) => {
                vertexcodec::decode_vertex_buffer(cast_slice_mut(&mut words), count, stride, source)
                    .is_ok()
            }
            (_, 2) => self.decode_indices::<u16>(&mut cast_slice_mut(&mut words)[..count], source),
            _ => self.decode_indices(&mut words, source),
        };
        if !is_whole {
            refuse!("its meshopt data is cut short or damaged; copy or export the model again");
        }
        let all = &mut words[..];
        match (self.filter, stride) {
            (Filter::None, _) => {}
            (Filter::Octahedral, 4) => vertexfilter::decode_filter_oct8(cast_slice_mut(all)),
            (Filter::Octahedral, _) => vertexfilter::decode_filter_oct16(cast_slice_mut(all)),
            (Filter::Quaternion, _) => vertexfilter::decode_filter_quat(cast_slice_mut(all)),
            (Filter::Exponential, _) => vertexfilter::decode_filter_exp(all),
            (Filter::Color, 4) => vertexfilter::decode_filter_color8(cast_slice_mut(all)),
            (Filter::Color, _) => vertexfilter::decode_filter_color16(cast_slice_mut(all)),
        }
        Ok(Decoded { words, length })
    }

    fn decode_indices<T: indexcodec::IndexWrite>(&self, into: &mut [T], source: &[u8]) -> bool {
        match self.mode {
            Mode::Triangles => indexcodec::decode_index_buffer(into, source).is_ok(),
            _ => indexcodec::decode_index_sequence(into, source).is_ok(),
        }
    }
}
