//! One frame of a session, in which everything happens at one predicted display time.

use super::headset::STEREO;
use super::space::{from_xr, to_xr};
use super::{Error, Headset};
use crate::avatar::{Pose, Side};
use crate::gpu::{self, Image};
use crate::interact::HeadsetInput;
use crate::render::{Eye, Fov, Quality, Target, VisibilityMask};
use crate::scene::DrawList;
use glam::UVec2;
use openxr::{CompositionLayerProjection, CompositionLayerProjectionView, ViewStateFlags, sys};
use std::time::{Duration, Instant};

/// What has just been drawn for a headset.
pub struct Drawn<'a> {
    /// With a layer for each eye, in [`Use::Color`](gpu::Use::Color).
    pub image: &'a Image,
    /// How much of each layer, from the top left, holds the picture.
    pub size: UVec2,
    /// In world space.
    pub eyes: &'a [Eye; 2],
    /// The parts that were left out.
    pub mask: &'a VisibilityMask,
}

/// A frame that has begun. If it is dropped without [`end`](Self::end), it ends showing nothing.
pub struct XrFrame<'a> {
    headset: &'a mut Headset,
    state: openxr::FrameState,
    began: Instant,
    shown_at: Instant,
    /// The eyes, in tracking space, that the released images were drawn from.
    drawn: Option<[Eye; 2]>,
    ended: bool,
}

impl<'a> XrFrame<'a> {
    pub(super) fn begin(headset: &'a mut Headset) -> Result<Self, Error> {
        let graphics = &mut headset.graphics;
        let state = graphics.waiter.wait()?;
        let queue = graphics.gpu.lock_queue();
        graphics.stream.begin()?;
        drop(queue);
        let began = Instant::now();
        let shown_at = headset.clock.place(state.predicted_display_time, began);
        Ok(Self { headset, state, began, shown_at, drawn: None, ended: false })
    }

    /// The head and the hands as they will be when this frame is seen. None while the runtime
    /// shows none of our frames, as when the headset lies on a table. Call it once.
    pub fn input(&mut self) -> Result<Option<HeadsetInput>, Error> {
        let time = self.state.predicted_display_time;
        let Headset { hands, tracking, lifecycle, .. } = &mut *self.headset;
        if !lifecycle.visible() {
            return Ok(None);
        }
        hands.sync()?;
        let head = tracking.head(time)?;
        let mut input = HeadsetInput {
            head,
            hands: [None; 2],
            recentred: tracking.recentred_by(time),
            shown_at: Some(self.shown_at),
            ..HeadsetInput::default()
        };
        if lifecycle.focused() {
            for side in Side::BOTH {
                input.hands[side as usize] = hands.read(side, tracking, head, time)?;
            }
        }
        // A runtime may recentre first and tell afterwards. These poses may then be from either
        // side of the jump, so this frame and the next both allow for it.
        self.headset.listen()?;
        input.recentred |= self.headset.tracking.recentre_is_due(time);
        Ok(Some(input))
    }

    /// Vibrates a controller, at a strength from 0 to 1.
    pub fn vibrate(&self, side: Side, strength: f32, seconds: f32) -> Result<(), Error> {
        self.headset.hands.vibrate(side, strength, seconds)
    }

    /// Draws both eyes, and lends the image to `mirror`, which must leave it in
    /// [`Use::Color`](gpu::Use::Color). It does neither, and gives false, if no one would see the
    /// frame or the head is lost. Call it once.
    pub fn draw(
        &mut self,
        list: &DrawList,
        world_from_tracking: Pose,
        mirror: impl FnOnce(Drawn) -> Result<(), gpu::Error>,
    ) -> Result<bool, Error> {
        let Some(eyes) = self.eyes()? else { return Ok(false) };
        let in_world = eyes.map(|eye| Eye { pose: world_from_tracking * eye.pose, ..eye });
        // Taken here, since the waits for the runtime's images are no work of ours.
        let simulated = self.began.elapsed();
        let Headset { renderer, adaptive_quality, budget, mask, color, depth, .. } =
            &mut *self.headset;
        let color_image = color.acquire()?;
        let depth_image = depth.as_ref().map(|depth| depth.acquire()).transpose()?;
        let target = Target { depth: depth_image.as_ref(), ..Target::from(&color_image) };
        let work = renderer.draw(list, &in_world, target)?;
        let period = self.state.predicted_display_period.as_nanos().unsigned_abs();
        let quality = adaptive_quality.observe_each(
            simulated + renderer.cpu_time(),
            work.gpu_shadows + work.gpu_eyes,
            budget.observe(Duration::from_nanos(period)),
        );
        // Jagged edges crawl as a head moves, and another number of samples needs new pipelines.
        renderer.options.quality = Quality { smooth_edges: true, ..quality };
        mirror(Drawn { image: &color_image, size: work.size, eyes: &in_world, mask })?;
        color.release()?;
        depth.as_ref().map(|depth| depth.release()).transpose()?;
        if work.size != self.headset.work.size {
            log::debug!("each eye is drawn at {}x{}", work.size.x, work.size.y);
        }
        (self.drawn, self.headset.work) = (Some(eyes), work);
        Ok(true)
    }

    /// Hands the runtime what was drawn, if anything was.
    pub fn end(mut self) -> Result<(), Error> {
        self.submit()
    }

    /// Located as late as they can be, since the prediction improves as the frame goes on.
    fn eyes(&self) -> Result<Option<[Eye; 2]>, Error> {
        if !self.state.should_render {
            return Ok(None);
        }
        let (session, space) = (&self.headset.graphics.session, &self.headset.tracking.space);
        let (flags, views) =
            session.locate_views(STEREO, self.state.predicted_display_time, space)?;
        let valid = ViewStateFlags::POSITION_VALID | ViewStateFlags::ORIENTATION_VALID;
        Ok(match views[..] {
            [left, right] if flags.contains(valid) => eye(left).zip(eye(right)).map(Into::into),
            _ => None,
        })
    }

    fn submit(&mut self) -> Result<(), Error> {
        self.ended = true;
        let Headset { renderer, graphics, color, depth, tracking, blend, work, .. } =
            &mut *self.headset;
        let time = self.state.predicted_display_time;
        let _queue = graphics.gpu.lock_queue();
        let Some(eyes) = self.drawn else { return Ok(graphics.stream.end(time, *blend, &[])?) };
        let near = renderer.options.near;
        let depths =
            [0, 1].map(|layer| Some(depth_info(depth.as_ref()?.eye(layer, work.size), near)));
        let views = [0, 1].map(|layer| {
            let Eye { pose, fov } = eyes[layer];
            let view = sys::CompositionLayerProjectionView {
                ty: sys::CompositionLayerProjectionView::TYPE,
                next: depths[layer].as_ref().map_or(std::ptr::null(), std::ptr::from_ref).cast(),
                pose: to_xr(pose),
                fov: openxr::Fovf {
                    angle_left: fov.left,
                    angle_right: fov.right,
                    angle_up: fov.up,
                    angle_down: fov.down,
                },
                sub_image: color.eye(layer as u32, work.size),
            };
            // SAFETY: the swapchains and `depths` stay where they are until the frame has ended.
            unsafe { CompositionLayerProjectionView::from_raw(view) }
        });
        let layer = CompositionLayerProjection::new().space(&tracking.space).views(&views);
        Ok(graphics.stream.end(time, *blend, &[&layer])?)
    }
}

impl Drop for XrFrame<'_> {
    fn drop(&mut self) {
        if !self.ended {
            self.drawn = None;
            // Whatever cut the frame short is the error worth reporting.
            let _ = self.submit();
        }
    }
}

/// Our depth is reversed and infinite: 1 is the near plane, and 0 is infinitely far. OpenXR allows
/// an infinite distance, but Virtual Desktop's runtime divides it by itself. So 0 is said to be
/// merely very far, which puts something 100 m away a thousandth too near.
fn depth_info(sub_image: sys::SwapchainSubImage, near: f32) -> sys::CompositionLayerDepthInfoKHR {
    const FARTHEST: f32 = 1e5;
    sys::CompositionLayerDepthInfoKHR {
        ty: sys::CompositionLayerDepthInfoKHR::TYPE,
        next: std::ptr::null(),
        sub_image,
        min_depth: 0.0,
        max_depth: 1.0,
        near_z: FARTHEST,
        far_z: near,
    }
}

fn eye(view: openxr::View) -> Option<Eye> {
    let openxr::Fovf { angle_left: left, angle_right: right, angle_up: up, angle_down: down } =
        view.fov;
    let open =
        [left, right, up, down].iter().all(|angle| angle.abs() < std::f32::consts::FRAC_PI_2);
    let pose = from_xr(view.pose).filter(|_| open && left != right && up != down)?;
    Some(Eye { pose, fov: Fov { left, right, up, down } })
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Vec3;
    use sys::Handle;

    #[test]
    fn a_runtime_that_builds_a_projection_from_our_planes_finds_the_true_distances() {
        let near = crate::render::Options::default().near;
        let (swapchain, image_rect) = (sys::Swapchain::NULL, Default::default());
        let image = sys::SwapchainSubImage { swapchain, image_rect, image_array_index: 0 };
        let sys::CompositionLayerDepthInfoKHR { near_z, far_z, .. } = depth_info(image, near);
        // The usual perspective matrix has depth = offset ÷ distance − scale.
        let (scale, offset) = (far_z / (near_z - far_z), far_z * near_z / (near_z - far_z));
        let eye = Eye { pose: Pose::IDENTITY, fov: Fov::vertical(90.0, UVec2::ONE) };
        for distance in [near, 0.5, 3.0, 100.0] {
            let depth = eye.clip_from_world(near).project_point3(Vec3::NEG_Z * distance).z;
            let found = offset / (depth + scale);
            assert!((found / distance - 1.0).abs() < 1.1e-3, "{found} for {distance} m");
        }
    }
}
