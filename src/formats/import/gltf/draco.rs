//! Primitives that are compressed with Draco, as accessors that stand for parts of a stream.

use crate::formats::error::{Error, Result, refuse};
use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, MeshDecoder, PointIndex};
use gltf_json::accessor::{ComponentType, Type};
use gltf_json::mesh::{Mode, Semantic};
use gltf_json::validation::Checked::{self, Valid};
use gltf_json::{self as json, Index};
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};

pub(super) const EXTENSION: &str = "KHR_draco_mesh_compression";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Settings {
    buffer_view: Index<json::buffer::View>,
    attributes: BTreeMap<Checked<Semantic>, u32>,
}

/// Where an accessor's elements are.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Source {
    pub view: Index<json::buffer::View>,
    /// The stream's number for an attribute, or nothing for its indices.
    pub attribute: Option<u32>,
    /// How many triangles the primitive was counted as, which the stream must not pass.
    pub triangles: u64,
}

/// What an accessor reads, tightly packed.
pub(super) struct Array {
    pub bytes: Vec<u8>,
    pub count: usize,
    pub component: ComponentType,
    pub width: usize,
}

/// A stream's arrays, by [`Source::attribute`].
pub(super) type Decoded = BTreeMap<Option<u32>, Array>;

/// The source of each accessor that a compressed primitive uses, by the accessor's number.
///
/// An accessor that two streams share is copied, so that each has one source.
pub(super) fn sources(root: &mut json::Root) -> Result<HashMap<usize, Source>> {
    let (accessors, mut sources) = (&mut root.accessors, HashMap::new());
    for primitive in root.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        let settings = primitive.extensions.as_ref().and_then(|all| all.others.get(EXTENSION));
        let positions = primitive.attributes.get(&Valid(Semantic::Positions));
        let positions = positions.and_then(|index| accessors.get(index.value()));
        // A file may hold a plain copy too, which is quicker to read.
        let (Some(settings), Some(positions @ json::Accessor { buffer_view: None, .. })) =
            (settings, positions)
        else {
            continue;
        };
        let Ok(Settings { buffer_view: view, attributes }) = Settings::deserialize(settings) else {
            refuse!("a mesh's Draco settings are damaged; export the model again");
        };
        // A stream always holds indexed triangles, and a closed surface has two for each vertex.
        let mut unstated = json::Accessor { type_: Valid(Type::Scalar), ..outline(positions) };
        unstated.count.0 = unstated.count.0.saturating_mul(6);
        let indices = primitive.indices.get_or_insert_with(|| Index::push(accessors, unstated));
        let corners = accessors.get(indices.value()).map_or(0, |given| given.count.0);
        primitive.mode = Valid(Mode::Triangles);

        let compressed = primitive.attributes.iter_mut();
        let compressed =
            compressed.filter_map(|(name, at)| Some((Some(*attributes.get(name)?), at)));
        for (attribute, index) in compressed.chain([(None, indices)]) {
            let Some(given) = accessors.get(index.value()) else { continue };
            let source = Source { view, attribute, triangles: corners / 3 };
            if sources.get(&index.value()).is_some_and(|other| *other != source) {
                let copy = outline(given);
                *index = Index::push(accessors, copy);
            }
            sources.insert(index.value(), source);
        }
    }
    Ok(sources)
}

/// A copy of an accessor, without the parts that could be large.
fn outline(given: &json::Accessor) -> json::Accessor {
    let extras = Default::default();
    json::Accessor {
        name: None,
        min: None,
        max: None,
        sparse: None,
        extensions: None,
        extras,
        ..*given
    }
}

/// Decodes a stream. `reserve` is asked for the memory of each array.
pub(super) fn decode(
    bytes: &[u8],
    triangles: u64,
    reserve: impl Fn(u64) -> Result<()>,
) -> Result<Decoded> {
    const MOST_BYTES_A_VERTEX: u64 = 256;
    let most_bytes = triangles.saturating_add(1024).saturating_mul(3 * MOST_BYTES_A_VERTEX);
    let limits = DecodeLimits::default()
        .with_max_faces(triangles)
        .with_max_decoded_bytes(most_bytes.min(crate::formats::limits::ASSET_BYTES as u64));
    let mut mesh = draco_core::Mesh::new();
    let decoded =
        MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh);
    decoded.map_err(|error| match error.kind() {
        ErrorKind::LimitExceeded => damaged("it holds more than its mesh claims"),
        _ => damaged(error.message()),
    })?;

    let count = 3 * mesh.num_faces();
    reserve(4 * count as u64)?;
    let bytes = mesh.faces().as_flattened().iter().flat_map(|point| point.0.to_le_bytes());
    let indices = Array { bytes: bytes.collect(), count, component: ComponentType::U32, width: 1 };
    let (mut arrays, count) = (Decoded::from([(None, indices)]), mesh.num_points());
    for attribute in (0..mesh.num_attributes()).filter_map(|at| mesh.try_attribute(at).ok()) {
        let component = match attribute.data_type() {
            DataType::Int8 => ComponentType::I8,
            DataType::Uint8 => ComponentType::U8,
            DataType::Int16 => ComponentType::I16,
            DataType::Uint16 => ComponentType::U16,
            DataType::Int32 | DataType::Uint32 => ComponentType::U32,
            DataType::Float32 => ComponentType::F32,
            _ => continue,
        };
        let width = usize::from(attribute.num_components());
        let (size, values) = (component.size() * width, attribute.buffer().data());
        reserve(count as u64 * size as u64)?;
        let mut bytes = Vec::new();
        for point in 0..count as u32 {
            let at = attribute.mapped_index(PointIndex(point)).0 as usize;
            let value = values.get(at.saturating_mul(size)..).and_then(|rest| rest.get(..size));
            bytes.extend_from_slice(value.ok_or_else(|| damaged("a vertex has no value"))?);
        }
        arrays.insert(Some(attribute.unique_id()), Array { bytes, count, component, width });
    }
    Ok(arrays)
}

pub(super) fn damaged(cause: &str) -> Error {
    Error::new(format!(
        "its Draco data is cut short or damaged ({cause}); copy or export the model again"
    ))
}
