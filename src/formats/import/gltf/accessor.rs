//! Reads glTF's typed arrays. The gltf crate's own reader knows no quantised types, and trusts sizes.

use super::{File, draco};
use crate::formats::error::{Result, refuse};
use glam::Vec4;
use gltf_json::accessor::{ComponentType, Type};
use gltf_json::{self as json, Index, validation::Checked::Valid};

/// An array whose every element is known to lie inside its buffer.
pub(super) struct Accessor<'a> {
    pub count: usize,
    /// Components in each element.
    pub width: usize,
    normalized: bool,
    file: &'a File<'a>,
    index: Index<json::Accessor>,
    /// Absent in a file that is for counting.
    data: Option<Data<'a>>,
}

struct Data<'a> {
    /// Absent when all elements but the sparse ones are zero.
    dense: Option<Elements<'a>>,
    sparse: Option<Sparse<'a>>,
}

struct Sparse<'a> {
    indices: Elements<'a>,
    values: Elements<'a>,
}

#[derive(Clone, Copy)]
struct Elements<'a> {
    bytes: &'a [u8],
    count: usize,
    stride: usize,
    component: ComponentType,
}

impl<'a> Accessor<'a> {
    /// The accessor at `index`, whose elements must have one of the `widths`.
    pub fn new(file: &'a File, index: Index<json::Accessor>, widths: &[usize]) -> Result<Self> {
        let given = file.get(index, "accessor")?;
        let (Valid(_), Valid(shape)) = (given.component_type, given.type_) else {
            refuse!("accessor {index} has an unknown type; export the model again");
        };
        let width = shape.multiplicity();
        if !widths.contains(&width) || shape == Type::Mat2 {
            refuse!("accessor {index} has the wrong type for its use; export the model again");
        }
        let (count, normalized) = (given.count.0.min(u32::MAX.into()) as usize, given.normalized);
        let mut accessor = Self { count, width, normalized, file, index, data: None };
        let data = accessor.find_data(!file.is_for_counting)?;
        if !file.is_for_counting {
            // Draco joins and splits vertices, and some exporters give the count from before that.
            accessor.count = data.dense.map_or(count, |dense| dense.count);
            accessor.data = Some(data);
        }
        Ok(accessor)
    }

    /// Checks where the elements are. Their bytes are left out unless they are `wanted`.
    fn find_data(&self, wanted: bool) -> Result<Data<'a>> {
        let Self { file, index, width, .. } = *self;
        let given = file.get(index, "accessor")?;
        let elements = |view: Index<json::buffer::View>,
                        offset: u64,
                        count: u64,
                        component: ComponentType,
                        width: usize| {
            let size = component.size() * width;
            let stride = file.get(view, "buffer view")?.byte_stride.map_or(size, |s| s.0.max(size));
            let length = file.view_length(view)?;
            let needed = (count.saturating_sub(1).saturating_mul(stride as u64))
                .saturating_add(if count == 0 { 0 } else { size as u64 })
                .saturating_add(offset);
            if needed > length {
                refuse!(
                    "accessor {index} claims {count} elements, which need {needed} bytes, \
                     but its buffer view holds {length}; export the model again"
                );
            }
            let bytes = if wanted { &file.view(view)?[offset as usize..] } else { &[] };
            Ok(Elements { bytes, count: count as usize, stride, component })
        };

        let (count, offset) = (given.count.0, given.byte_offset.unwrap_or_default().0);
        let draco = file.compressed.draco_source(index.value());
        let dense = match (draco, given.buffer_view, given.component_type) {
            (Some(source), ..) if wanted => Some(self.decompress(source)?),
            (Some(source), ..) => file.view_length(source.view).map(|_| None)?,
            (None, Some(view), Valid(kind)) => Some(elements(view, offset, count, kind.0, width)?),
            _ if count > file.most_elements() as u64 => refuse!(
                "accessor {index} claims {count} elements but has no data; export the model again"
            ),
            _ => None,
        };
        let Some(json::accessor::sparse::Sparse { count, indices, values, .. }) = &given.sparse
        else {
            return Ok(Data { dense, sparse: None });
        };
        let (Valid(index_type), Valid(kind)) = (indices.component_type, given.component_type)
        else {
            refuse!("accessor {index} has an unknown index type; export the model again");
        };
        let sparse = Sparse {
            indices: elements(
                indices.buffer_view,
                indices.byte_offset.0,
                count.0,
                index_type.0,
                1,
            )?,
            values: elements(values.buffer_view, values.byte_offset.0, count.0, kind.0, width)?,
        };
        Ok(Data { dense, sparse: Some(sparse) })
    }

    fn decompress(&self, source: draco::Source) -> Result<Elements<'a>> {
        let array = self.file.compressed.draco_array(source, self.file.view(source.view)?)?;
        if array.width < self.width {
            return Err(draco::damaged("an attribute has the wrong type"));
        }
        let (component, stride) = (array.component, array.component.size() * array.width);
        Ok(Elements { bytes: &array.bytes, count: array.count, stride, component })
    }

    /// The same array, with whole numbers standing for fractions whatever the file says.
    pub fn normalized(self) -> Self {
        Self { normalized: true, ..self }
    }

    /// The element at `at`, padded with zeros, or four of its components from `first` on.
    pub fn vector(&self, at: usize, first: usize) -> Vec4 {
        let mut vector = Vec4::ZERO;
        if let Some((elements, at)) = self.locate(at) {
            for component in first..self.width.min(first + 4) {
                vector[component - first] = elements.number(at, component, self.normalized);
            }
        }
        vector
    }

    /// The element at `at` of an array of indices.
    pub fn index(&self, at: usize) -> u32 {
        self.locate(at).map_or(0, |(elements, at)| elements.bits(at, 0))
    }

    fn locate(&self, at: usize) -> Option<(Elements<'a>, usize)> {
        match &self.data {
            Some(data) => data.locate(at),
            None => self.find_data(true).ok()?.locate(at),
        }
    }
}

impl<'a> Data<'a> {
    fn locate(&self, at: usize) -> Option<(Elements<'a>, usize)> {
        if let Some(sparse) = &self.sparse {
            let (mut low, mut high) = (0, sparse.indices.count);
            while low < high {
                let middle = low.midpoint(high);
                match (sparse.indices.bits(middle, 0) as usize).cmp(&at) {
                    std::cmp::Ordering::Less => low = middle + 1,
                    std::cmp::Ordering::Greater => high = middle,
                    std::cmp::Ordering::Equal => return Some((sparse.values, middle)),
                }
            }
        }
        self.dense.filter(|dense| at < dense.count).map(|dense| (dense, at))
    }
}

impl Elements<'_> {
    fn bits(&self, at: usize, component: usize) -> u32 {
        use ComponentType::*;
        let (bytes, start) = (self.bytes, at * self.stride);
        match self.component {
            I8 | U8 => bytes[start + component].into(),
            I16 | U16 => {
                let at = start + 2 * component;
                u16::from_le_bytes([bytes[at], bytes[at + 1]]).into()
            }
            U32 | F32 => {
                let at = start + 4 * component;
                u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]])
            }
        }
    }

    fn number(&self, at: usize, component: usize, normalized: bool) -> f32 {
        let bits = self.bits(at, component);
        let (whole, greatest) = match self.component {
            ComponentType::F32 => return f32::from_bits(bits),
            ComponentType::I8 => (f32::from(bits as i8), 127.0),
            ComponentType::U8 => (bits as f32, 255.0),
            ComponentType::I16 => (f32::from(bits as i16), 32767.0),
            ComponentType::U16 => (bits as f32, 65535.0),
            ComponentType::U32 => (bits as f32, u32::MAX as f32),
        };
        if normalized { (whole / greatest).max(-1.0) } else { whole }
    }
}
