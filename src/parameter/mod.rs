//! Every setting of a shape, deformer or material, reachable by a dotted name.
//!
//! A description is declared once, with each setting's default, limits, kind and start value. Scene
//! files, validation, handles, locks, sliders, animation and the panel all work from that
//! declaration.

pub(crate) mod asset;
mod content_hash;
mod data;
mod declaration;
mod declare;
mod erased;
mod given;
mod leaves;
mod name;
mod notation;
mod part;
mod resolve;
mod spelling;
mod start;
mod tree;
mod value;
mod written;

pub(crate) use content_hash::{ContentHash, content_hash};
pub use data::Data;
pub(crate) use declaration::Declaration;
pub(crate) use declare::{choices, parameters, variants};
pub(crate) use erased::read_erased;
pub use given::Given;
pub(crate) use given::given;
pub use name::{Key, Param};
#[cfg(feature = "files")]
pub(crate) use notation::Field;
pub(crate) use notation::Notation;
pub(crate) use part::Part;
pub(crate) use resolve::{controlled, part_at, resolve};
#[allow(deprecated)]
pub use spelling::did_you_mean;
pub use spelling::suggest;
#[cfg_attr(not(feature = "core"), allow(unused_imports, reason = "only the panel asks"))]
pub(crate) use start::{Extent, start, start_required, to_millimetre};
#[cfg(feature = "scene")]
pub(crate) use tree::descend;
pub(crate) use tree::visit_declared;
pub use tree::{Entry, Invalid, Parameters};
pub use value::{Kind, Limits, Quantity, Value};
pub(crate) use written::{Numbers, Read, Table, Written, read_table, written_by_serde};
