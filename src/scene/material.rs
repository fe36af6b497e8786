//! An entity's material, and the sharing of those that differ only in colour.

use super::Item;
use super::assets::AssetCache;
use super::chunk::new_version;
use crate::document::{Appearance, Color, Material};
use crate::parameter::ContentHash;
use glam::{Affine3A, Vec3, Vec4};
use std::hash::Hasher;
use std::sync::Arc;

/// A material is shared with this many of the latest others.
const REMEMBERED: usize = 16;

/// An entity's [`Material`]. It is kept behind methods so that a change is noticed, and so that
/// entities which differ only in colour share the rest and are drawn together.
#[derive(Clone, Debug)]
pub struct MeshMaterial {
    color: Option<Color>,
    /// The linear RGBA of its instances, once it has an item.
    rgba: [f32; 4],
    /// Its colour is white, or absent.
    base: Arc<Material>,
    /// An item with the appearance of `base`.
    item: Option<Arc<Item>>,
    /// Tells that item from every other, as its address may be used again.
    serial: u64,
    /// Whether that is there, with all its images.
    is_resolved: bool,
}

impl Default for MeshMaterial {
    fn default() -> Self {
        Material::default().into()
    }
}

impl From<Material> for MeshMaterial {
    fn from(material: Material) -> Self {
        let (color, base) = split(material);
        Self {
            color,
            rgba: [1.0; 4],
            base: Arc::new(base),
            item: None,
            serial: 0,
            is_resolved: false,
        }
    }
}

fn split(mut material: Material) -> (Option<Color>, Material) {
    (material.color.as_mut().map(|color| std::mem::replace(color, Color::WHITE)), material)
}

impl MeshMaterial {
    /// A copy of the material.
    pub fn get(&self) -> Material {
        let mut material = Material::clone(&self.base);
        material.color = self.color;
        material
    }

    /// Replaces the material.
    pub fn set(&mut self, material: Material) {
        let (color, base) = split(material);
        if *self.base != base {
            (self.base, self.is_resolved) = (Arc::new(base), false);
        }
        if self.color != color {
            self.recolor(color);
        }
    }

    /// Its colour, unless that comes from its model or is the default.
    pub fn color(&self) -> Option<Color> {
        self.color
    }

    /// Changes only the colour, which costs a spawned tube, box or the like next to nothing.
    pub fn set_color(&mut self, color: Color) {
        match self.color {
            Some(_) => self.recolor(Some(color)),
            None => self.set(self.get().color(color)),
        }
    }

    /// All of it but the colour.
    pub(super) fn base(&self) -> &Material {
        &self.base
    }

    /// Whether one is an unchanged clone of the other.
    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.base, &other.base) && self.color == other.color
    }

    #[inline]
    pub(super) fn is_resolved(&self) -> bool {
        self.is_resolved
    }

    /// The item that it shares, after its serial number, and its own colour.
    #[inline]
    pub(super) fn instance(&self) -> Option<(u64, &Item, Vec4)> {
        Some((self.serial, self.item.as_ref()?, self.rgba.into()))
    }

    /// Hashes all that its [instance](Self::instance) depends on, and whether that is up to date.
    #[inline(always)]
    pub(super) fn hash_instance(&self, state: &mut impl Hasher) {
        self.rgba.hash_content(state);
        state.write_u64(2 * self.serial + u64::from(self.is_resolved));
    }

    /// What multiplies the colour of the item that it shares.
    pub(super) fn tint(&self) -> Vec4 {
        self.color.map_or(Vec3::ONE, Color::linear).extend(1.0)
    }

    fn recolor(&mut self, color: Option<Color>) {
        self.color = color;
        if let Some(item) = &self.item {
            self.rgba = (item.color() * self.tint()).into();
        }
    }
}

/// The latest materials to have been resolved.
#[derive(Default)]
pub(super) struct RecentMaterials(Vec<MeshMaterial>);

impl RecentMaterials {
    pub fn resolve(&mut self, material: &mut MeshMaterial, assets: &mut AssetCache) {
        let known = self.0.iter().position(|known| known.base == material.base);
        let known = known.unwrap_or_else(|| {
            let (appearance, is_resolved) =
                assets.appearance(&material.base, &Appearance::default(), None);
            let item = Some(Arc::new(Item::new(Arc::default(), Affine3A::IDENTITY, appearance)));
            self.0.truncate(REMEMBERED);
            self.0.insert(
                0,
                MeshMaterial { item, serial: new_version(), is_resolved, ..material.clone() },
            );
            0
        });
        let own = std::mem::replace(material, self.0[known].clone());
        material.recolor(own.color);
    }

    /// Forgets those that no entity has, and those whose images must be looked for again.
    pub fn sweep(&mut self) {
        self.0.retain(|known| known.is_resolved && Arc::strong_count(&known.base) > 1);
    }
}
