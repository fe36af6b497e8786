//! Position, rotation and scale, as people write them.

use super::{Deformer, PerAxis};
use crate::parameter::{Invalid, parameters};
use glam::{Affine3A, EulerRot, Quat, Vec3};

parameters! {
    /// Where something stands in its parent's space: scaled, then turned, then moved.
    #[derive(Copy)]
    pub struct Transform {
        /// In metres.
        position: Vec3 = Vec3::ZERO;
        /// Degrees about x, y and z, composed as Y·X·Z.
        rotation: Vec3 = Vec3::ZERO, as Rotation;
        /// A factor for each axis. A negative one mirrors.
        scale: PerAxis = PerAxis(Vec3::ONE);
    }
    checked by Transform::check_scale;
    inline in Deformer.space;
}

impl Transform {
    /// The smallest size of a scale factor.
    pub const LEAST_SCALE: f32 = 1e-6;

    /// The nearest transform to a matrix, which loses any shear.
    pub fn from_matrix(matrix: &Affine3A) -> Self {
        let (scale, orientation, position) = matrix.to_scale_rotation_translation();
        Self { position, rotation: Self::angles_of(orientation), scale: PerAxis(scale) }
    }

    /// The `rotation` that gives this orientation.
    pub fn angles_of(orientation: Quat) -> Vec3 {
        let (y, x, z) = orientation.normalize().to_euler(EulerRot::YXZ);
        Vec3::new(x, y, z).map(f32::to_degrees)
    }

    /// The rotation as a quaternion.
    pub fn orientation(&self) -> Quat {
        let angles = self.rotation.map(f32::to_radians);
        Quat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z)
    }

    /// The map into the parent's space.
    #[inline]
    pub fn matrix(&self) -> Affine3A {
        if self.rotation == Vec3::ZERO {
            let translation = self.position.into();
            return Affine3A { translation, ..Affine3A::from_scale(self.scale.0) };
        }
        Affine3A::from_scale_rotation_translation(self.scale.0, self.orientation(), self.position)
    }

    /// The same, with each number that only rounding keeps from a short decimal made that decimal.
    #[cfg(feature = "core")]
    pub(crate) fn tidied(self) -> Self {
        let tidy = |per_unit: f32, noise: f32| {
            move |value: f32| {
                let short = (value * per_unit).round() / per_unit + 0.0;
                if (short - value).abs() <= noise { short } else { value }
            }
        };
        let scale = self.scale.0.map(|it| if it.abs() < 0.01 { it } else { tidy(1e4, 1e-6)(it) });
        let (position, rotation) =
            (self.position.map(tidy(1e4, 1e-6)), self.rotation.map(tidy(100.0, 1e-4)));
        Self { position, rotation, scale: PerAxis(scale) }
    }

    fn check_scale(&self) -> Result<(), Invalid> {
        if self.scale.0.abs().min_element() >= Self::LEAST_SCALE {
            return Ok(());
        }
        let problem = format!("flattens it; use factors of {} or more in size", Self::LEAST_SCALE);
        Err(Invalid::new("scale", problem))
    }
}
