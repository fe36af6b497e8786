//! Ids, object descriptions and edits: what a scene file says and a room shares.

mod animation;
mod appearance;
mod assign;
mod checks;
mod controls;
mod copying;
#[cfg(feature = "core")]
mod curves;
mod edit;
mod exercise;
mod formula;
mod grabbable;
mod hierarchy;
mod id;
mod index;
mod label;
#[cfg_attr(not(feature = "scene"), allow(dead_code, reason = "only a scene shows them"))]
mod layers;
#[cfg(feature = "app")]
mod lesson;
mod links;
#[cfg(any(feature = "files", feature = "net"))]
#[cfg_attr(
    not(feature = "scene"),
    allow(dead_code, unused_imports, reason = "only a scene lays it out")
)]
pub(crate) mod markup;
mod material;
#[cfg_attr(not(feature = "scene"), allow(dead_code, reason = "only a scene shows one"))]
mod model;
mod object;
mod objects;
mod patterns;
mod play;
#[cfg(feature = "core")]
mod relinking;
mod reload;
#[cfg_attr(not(feature = "scene"), allow(unused, reason = "only a scene poses a model"))]
pub(crate) mod rig;
mod settings;
mod shaders;
mod shape;
mod shorthand;
mod slide;
mod slider;
mod step;
pub mod widget;

pub use crate::geometry::pattern::Color;
pub use crate::parameter::asset::{Asset, AssetHash, AssetKind, Assets};
pub use animation::{Animation, Wave};
pub use appearance::{Alpha, Appearance, Image, Texture, Wrap};
#[cfg(feature = "core")]
pub(crate) use curves::{Curve, Gap};
pub use edit::{Edit, EditError};
pub(crate) use exercise::Exercise;
#[cfg(feature = "core")]
pub(crate) use exercise::sort_key;
pub use exercise::{CopyOf, Each};
pub use formula::Formulas;
#[cfg(feature = "scene")]
pub(crate) use formula::{Evaluation, Geometry, Plan, Store};
pub use id::{Id, PersonId};
pub use label::{Align, Anchor, Facing, Label};
pub(crate) use layers::Layers;
#[cfg(feature = "scene")]
pub(crate) use layers::Map;
#[cfg(feature = "scene")]
pub(crate) use links::{each_follower, has_follower};
pub use material::{Material, Shading};
pub use model::{Model, Part};
#[cfg(feature = "files")]
pub(crate) use model::{Recentred, Upright};
pub use object::{Editors, Object, View};
pub use objects::Document;
#[cfg(feature = "scene")]
pub(crate) use patterns::{patterns_in_stack, patterns_in_stack_mut};
pub use play::{IkChain, Play, Playback};
#[cfg(feature = "files")]
pub(crate) use reload::counterparts;
pub(crate) use reload::{Baseline, Reload, ReloadTarget};
pub(crate) use rig::Rig;
pub use settings::{Camera, Floor, Interface, Settings, Sky, Sun};
#[cfg(feature = "scene")]
pub(crate) use shaders::shader_uses;
#[cfg(feature = "files")]
pub(crate) use shaders::{Role, ShaderUse};
pub use shape::{Limb, Shape};
pub use slider::{Slider, Sliders};
pub use step::Step;
