//! Where a picture is seen from.

use crate::avatar::Pose;
use crate::document::Camera;
use crate::geometry::vector::perpendicular;
use glam::{Mat3, Mat4, Quat, UVec2, Vec2, Vec3, Vec4};

/// The angles from straight ahead to each edge of a view, in radians, as OpenXR gives them: `left`
/// and `down` are usually negative.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Fov {
    pub left: f32,
    pub right: f32,
    pub up: f32,
    pub down: f32,
}

impl Fov {
    /// A centred view, `degrees` from top to bottom, with square pixels in an image of this size.
    pub fn vertical(degrees: f32, size: UVec2) -> Self {
        let up = degrees.to_radians() / 2.0;
        let right = (up.tan() * size.x as f32 / size.y.max(1) as f32).atan();
        Self { left: -right, right, up, down: -up }
    }

    /// The middle of the view and its top right corner's offset from there, one metre ahead.
    pub(super) fn window(self) -> (Vec2, Vec2) {
        let low = Vec2::new(self.left.tan(), self.down.tan());
        let high = Vec2::new(self.right.tan(), self.up.tan());
        (low.midpoint(high), (high - low) / 2.0)
    }
}

/// One view of the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    /// In world space. It looks along −Z.
    pub pose: Pose,
    /// How far it sees to each side.
    pub fov: Fov,
}

impl Eye {
    /// The usual distance between a person's eyes, in metres.
    pub const SPACING: f32 = 0.064;

    /// The upright view of a scene's camera, for an image of this size.
    pub fn of(camera: &Camera, size: UVec2) -> Self {
        let back = camera.look_at.map_or(Vec3::Z, |at| (camera.eye - at).normalize_or(Vec3::Z));
        let right = perpendicular(back, Vec3::Y.cross(back).normalize_or(Vec3::X));
        let orientation = Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back));
        Self { pose: Pose::new(camera.eye, orientation), fov: Fov::vertical(camera.fov, size) }
    }

    /// A left and a right eye, either side of this one.
    pub fn pair(self) -> [Self; 2] {
        [-0.5, 0.5].map(|side| {
            let position = self.pose.point(Vec3::X * side * Self::SPACING);
            Self { pose: Pose { position, ..self.pose }, ..self }
        })
    }

    /// Into Vulkan's clip space, where y runs down, and depth from 1 at `near` to 0 at infinity.
    pub fn clip_from_world(&self, near: f32) -> Mat4 {
        let (middle, half) = self.fov.window();
        let clip_from_eye = Mat4::from_cols(
            Vec4::X / half.x,
            Vec4::NEG_Y / half.y,
            Vec4::new(middle.x / half.x, -middle.y / half.y, 0.0, -1.0),
            Vec4::Z * near,
        );
        clip_from_eye * Mat4::from(self.pose.inverse().matrix())
    }

    /// Takes (x, y, 1, 0) on screen to a ray that is one metre deep, and (0, 0, 0, 1) to the eye.
    pub(super) fn ray_from_clip(&self) -> Mat4 {
        let (middle, half) = self.fov.window();
        let rays = Mat3::from_cols(Vec3::X * half.x, Vec3::NEG_Y * half.y, middle.extend(-1.0));
        Mat4::from(self.pose.matrix()) * Mat4::from_mat3(rays)
    }
}
