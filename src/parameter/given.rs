//! What setters accept in place of a setting's own type.

use super::asset::Asset;
use glam::{Vec2, Vec3};

/// A value that a setter takes for a setting of type `T`, as a scene file would write it.
///
/// That is a `T`, the value alone for an `Option`, an array for a vector or a list, or a `&str`
/// for text. [`Into`] would not do, since it leaves the type of a literal such as `12` open.
///
/// ```
/// use lissom::prelude::*;
///
/// let short = Object::from(Tube::default().sides(12).radii([0.1, 0.2])).name("pipe").scale(2.0);
/// let tube = Tube::default().sides(Some(12)).radii(vec![0.1, 0.2]);
/// assert_eq!(short, Object::from(tube).name(Some("pipe".to_owned())).scale(Vec3::splat(2.0)));
/// ```
pub trait Given<T> {
    /// The setting's value.
    fn into_setting(self) -> T;
}

impl<T> Given<T> for T {
    fn into_setting(self) -> T {
        self
    }
}

impl<T> Given<Option<T>> for T {
    fn into_setting(self) -> Option<T> {
        Some(self)
    }
}

impl<T, const N: usize> Given<Vec<T>> for [T; N] {
    fn into_setting(self) -> Vec<T> {
        self.into()
    }
}

/// Lets setters of `$setting`, optional or not, take each `$given` that it has a `From` for.
macro_rules! given {
    ($setting:ty: $($given:ty),*) => {$(
        impl $crate::parameter::Given<$setting> for $given {
            fn into_setting(self) -> $setting {
                self.into()
            }
        }

        impl $crate::parameter::Given<Option<$setting>> for $given {
            fn into_setting(self) -> Option<$setting> {
                Some(self.into())
            }
        }
    )*};
}

pub(crate) use given;

given!(String: &str);
given!(Asset: &str, String);
given!(Vec2: [f32; 2]);
given!(Vec3: [f32; 3]);
