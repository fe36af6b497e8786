//! Hashing descriptions, floats and all, to tell quickly whether one has changed.

use super::asset::Asset;
use glam::{Affine3A, Vec2, Vec3, Vec3A};
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Like [`Hash`], with each float taken by its bits. `parameters!` implements it wherever all the
/// fields do.
#[cfg_attr(not(feature = "scene"), allow(dead_code, reason = "only a scene looks for changes"))]
pub(crate) trait ContentHash {
    fn hash_content(&self, state: &mut impl Hasher);
}

/// Implements [`ContentHash`] for types that have no floats, or by listing all of a struct's fields.
macro_rules! content_hash {
    ($($type:ty),*) => {$(
        impl $crate::parameter::ContentHash for $type {
            #[inline(always)]
            fn hash_content(&self, state: &mut impl std::hash::Hasher) {
                std::hash::Hash::hash(self, state);
            }
        }
    )*};
    ($name:ident { $($field:ident),* }) => {
        impl $crate::parameter::ContentHash for $name {
            #[inline(always)]
            fn hash_content(&self, state: &mut impl std::hash::Hasher) {
                let Self { $($field),* } = self;
                $($crate::parameter::ContentHash::hash_content($field, state);)*
            }
        }
    };
}

pub(crate) use content_hash;

content_hash!(bool, u32, usize, String, Arc<str>, Asset);

macro_rules! by_bits {
    ($($type:ty),*) => {$(
        impl ContentHash for $type {
            #[inline(always)]
            fn hash_content(&self, state: &mut impl Hasher) {
                self.to_array().iter().for_each(|part| part.hash_content(state));
            }
        }
    )*};
}

by_bits!(Vec2, Vec3, Vec3A);

impl ContentHash for f32 {
    #[inline(always)]
    fn hash_content(&self, state: &mut impl Hasher) {
        state.write_u32(self.to_bits());
    }
}

impl ContentHash for Affine3A {
    #[inline(always)]
    fn hash_content(&self, state: &mut impl Hasher) {
        self.to_cols_array().hash_content(state);
    }
}

impl<T: ContentHash> ContentHash for Option<T> {
    #[inline(always)]
    fn hash_content(&self, state: &mut impl Hasher) {
        self.is_some().hash(state);
        self.iter().for_each(|inner| inner.hash_content(state));
    }
}

impl<T: ContentHash, const N: usize> ContentHash for [T; N] {
    #[inline(always)]
    fn hash_content(&self, state: &mut impl Hasher) {
        self.iter().for_each(|item| item.hash_content(state));
    }
}

impl<T: ContentHash> ContentHash for Vec<T> {
    #[inline(always)]
    fn hash_content(&self, state: &mut impl Hasher) {
        state.write_u32(self.len() as u32);
        self.iter().for_each(|item| item.hash_content(state));
    }
}

impl<T: ContentHash> ContentHash for BTreeMap<String, T> {
    fn hash_content(&self, state: &mut impl Hasher) {
        self.len().hash(state);
        for (key, value) in self {
            key.hash(state);
            value.hash_content(state);
        }
    }
}
