//! The numbers that hold for a whole frame.

use super::Eye;
use super::cull::Viewer;
use super::shadow::ShadowFit;
use crate::document::Settings;
use crate::geometry::interface::shared;
use crate::scene::DrawList;
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};
use std::f32::consts::TAU;

/// At full strength, the sun and the sky together light white paper to a little over white.
const SUN: f32 = 0.95;
const SKY: f32 = 1.3;
/// Eyes discount the colour of ambient light; undiluted, a clear sky would dye shadows deep blue.
const SKY_SATURATION: f32 = 0.45;

shared! {
    /// `frame` in the shaders, laid out by the rules of std140.
    #[derive(Clone, Copy, Pod, Zeroable)]
    pub struct Uniforms {
        clip_from_world: [Mat4; 2],
        /// The last column is the eye.
        ray_from_clip: [Mat4; 2],
        shadow_from_world: Mat4,
        pub viewport: Vec2,
        near: f32,
        line_width: f32,
        to_sun: Vec3,
        /// In metres, or 0 when there is no shadow map.
        shadow_texel: f32,
        sunlight: Vec3,
        shadow_bias: f32,
        sky_top: Vec3,
        sky_strength: f32,
        sky_horizon: Vec3,
        shadow_size: f32,
        /// The light that the floor sends back.
        ground: Vec3,
        pixel_angle: f32,
        floor_color: Vec3,
        floor_grid: f32,
        haze: Vec3,
        /// How far a surface is lifted before its shadow is read, for each metre from the eye.
        shadow_slack: f32,
        ambient: [Vec4; 3],
        /// How far an environment is turned, in turns, and a factor on its light.
        environment: Vec4,
    }
}

impl Uniforms {
    pub(super) fn new(
        list: &DrawList,
        eyes: [Eye; 2],
        &Viewer { frustum, tolerance, .. }: &Viewer,
        size: UVec2,
        near: f32,
        shadow: Option<ShadowFit>,
    ) -> Self {
        let Settings { sun, sky, floor, .. } = &*list.settings;
        let (top, horizon, floor_color) =
            (sky.top.linear(), sky.horizon.linear(), floor.color.linear());
        let to_sun = sun.direction.normalize_or(Vec3::Y);
        let sunlight = sun.color.linear() * sun.strength * SUN;

        // The sky is mix(top, horizon, (1 − y)⁴). Weighted by the cosine, the horizon's share of it
        // is 1/15 on a surface that faces up, and 0.2486 on an upright one.
        let shed = |horizon_share: f32| {
            let light = top.lerp(horizon, horizon_share);
            let grey = Vec3::splat(light.dot(Vec3::new(0.2126, 0.7152, 0.0722)));
            grey.lerp(light, SKY_SATURATION) * sky.strength * SKY
        };
        let (up, haze, turn) = match &list.environment {
            Some((it, angle)) => (it.above * sky.strength, it.horizon.min(Vec3::ONE), angle / TAU),
            None => (shed(1.0 / 15.0), horizon, 0.0),
        };
        let ground = floor_color * (up + sunlight * to_sun.y.max(0.0));
        let side = shed(0.2486).midpoint(ground);
        let ambient = [side, (up - ground) / 2.0, up.midpoint(ground) - side];

        let shadow = shadow.unwrap_or_default();
        Self {
            clip_from_world: eyes.map(|eye| eye.clip_from_world(near)),
            ray_from_clip: eyes.map(|eye| eye.ray_from_clip()),
            shadow_from_world: shadow.shadow_from_world,
            viewport: size.as_vec2(),
            near,
            line_width: (size.y as f32 / 480.0).clamp(1.25, 2.5),
            to_sun,
            shadow_texel: shadow.texel,
            sunlight,
            shadow_bias: shadow.bias,
            sky_top: top,
            sky_strength: sky.strength * SKY,
            sky_horizon: horizon,
            shadow_size: (shadow.width / shadow.texel.max(f32::MIN_POSITIVE)).round(),
            ground,
            pixel_angle: frustum.pixel_angle,
            floor_color,
            floor_grid: f32::from(floor.grid),
            haze: sky.background.map_or(haze, |color| color.linear()),
            shadow_slack: 2.0 * tolerance * frustum.pixel_angle,
            ambient: ambient.map(|term| term.extend(0.0)),
            environment: Vec4::new(turn, sky.strength, 0.0, 0.0),
        }
    }
}
