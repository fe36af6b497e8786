//! A WebXR session's frames. The page copies in what the browser says, and this gives it meaning.

mod sources;

use super::{page::PagePlatform, seat::Seat};
use crate::avatar::{Pose, Proportions, Side};
use crate::client::Frame;
use crate::interact::{HeadsetInput, Pulse, joints::Joints};
use crate::plan::{Eye, Fov, Options, Quality, pacing::FramePacing};
use crate::webgl::Target;
use glam::{Mat4, Quat, UVec2, Vec3};
use sources::{Hands, InputSource, Kind};
use std::time::Duration;
use wasm_bindgen::prelude::*;
use web_sys::{WebGlFramebuffer, WebGlTexture};

/// How far ahead a frame is taken to be shown if the browser does not say, and the most that is
/// believed, in milliseconds.
const USUAL_LEAD: f64 = 30.0;
const LONGEST_LEAD: f64 = 250.0;
/// Compiling shaders makes frames late, and lower quality would not help. After this many frames, it
/// is rather a label that never stops changing.
const LONGEST_LOADING: u32 = 150;
/// A little foveation goes unseen. More blurs labels, but less than a lower resolution does.
const FOVEATIONS: [f32; 2] = [0.33, 1.0];

/// One immersive session. A frame gives it the viewer and the sources, calls
/// [`Seat::step_headset`], gives it the views, and then draws.
#[wasm_bindgen]
#[derive(Default)]
pub struct Headset {
    passthrough: bool,
    /// How high above the floor the reference space's origin is.
    origin_height: f32,
    input: HeadsetInput,
    /// Whether the head's position was an estimate.
    was_emulated: bool,
    hands: Hands,
    pulses: [Option<Pulse>; 2],
    /// Between the step and the drawing.
    frame: Option<Frame>,
    /// In tracking space, each with its viewport.
    views: Vec<(Eye, [i32; 4])>,
    pacing: FramePacing,
    /// Whether this frame's time has been noted.
    is_paced: bool,
    /// How many frames in a row have lacked something that is still being made.
    loading_frames: u32,
}

#[wasm_bindgen]
impl Headset {
    /// Without a floor, the reference space is `local`, whose origin is at the eyes.
    #[wasm_bindgen(constructor)]
    pub fn new(passthrough: bool, handheld: bool, has_floor: bool) -> Self {
        Self {
            passthrough,
            origin_height: if has_floor { 0.0 } else { Proportions::USUAL_EYE_HEIGHT },
            input: HeadsetInput { new_space: true, handheld, ..HeadsetInput::default() },
            ..Self::default()
        }
    }

    /// The reference space has been reset.
    pub fn recentre(&mut self) {
        self.input.recentred = true;
    }

    /// The head's matrix, and `emulatedPosition`.
    #[wasm_bindgen(js_name = setViewer)]
    pub fn set_viewer(&mut self, matrix: &[f32], emulated: bool) {
        self.input.head = self.pose(matrix);
        // All poses jump when tracking is regained, and no reset says so.
        self.input.recentred |= std::mem::replace(&mut self.was_emulated, emulated) && !emulated;
    }

    /// An `XRInputSource`. A matrix is empty while it has no pose, and so are a lost hand's joints.
    #[wasm_bindgen(js_name = addSource)]
    #[allow(clippy::too_many_arguments)]
    pub fn add_source(
        &mut self,
        index: usize,
        handedness: &str,
        mode: &str,
        profiles: &str,
        selecting: bool,
        aim: &[f32],
        grip: &[f32],
        buttons: &[f32],
        axes: &[f32],
        joints: Option<Box<[f32]>>,
        radii: &[f32],
    ) {
        let kind = Kind::of(mode, profiles, joints.is_some());
        let needs_joints = joints.is_some() && kind != Kind::Controller;
        let joints = joints.and_then(|matrices| {
            Joints::new(|joint| {
                self.pose(matrices.get(16 * joint..)?).zip(radii.get(joint).copied())
            })
        });
        let Some(aim) = self.pose(aim).or(joints.as_ref().map(Joints::wrist)) else { return };
        if needs_joints && joints.is_none() {
            return;
        }
        let side = match handedness {
            "left" => Some(Side::Left),
            "right" => Some(Side::Right),
            _ => None,
        };
        let controller =
            sources::controller(kind, (aim, self.pose(grip)), selecting, (buttons, axes));
        self.hands.sources.push(InputSource { index, side, kind, controller, joints });
    }

    /// An `XRView`. Views past the first two are left undrawn.
    #[wasm_bindgen(js_name = addView)]
    pub fn add_view(&mut self, matrix: &[f32], projection: &[f32], viewport: &[i32]) {
        if let (Some(pose), Some(fov), &[x, y, width @ (1..), height @ (1..)]) =
            (self.pose(matrix), fov(projection), viewport)
        {
            self.views.push((Eye { pose, fov }, [x, y, width, height]));
        }
    }

    /// Notes when a frame that has the focus is shown, in milliseconds, and the nominal frame rate.
    pub fn pace(&mut self, shown: f64, rate: Option<f64>) {
        let seconds = |seconds| Duration::try_from_secs_f64(seconds).ok();
        let period = rate.and_then(|rate| seconds(rate.recip())).filter(|it| !it.is_zero());
        self.pacing.observe(seconds(shown / 1e3).unwrap_or_default(), period);
        self.is_paced = true;
    }

    /// The share of the recommended width and height to draw at.
    #[wasm_bindgen(getter)]
    pub fn resolution(&self) -> f32 {
        self.pacing.quality().resolution
    }

    /// The layer's `fixedFoveation`.
    #[wasm_bindgen(getter)]
    pub fn foveation(&self) -> f32 {
        FOVEATIONS[usize::from(!self.pacing.quality().fine_shadows)]
    }

    /// The strength and the milliseconds of this frame's haptic pulse for a source, if it has one.
    pub fn pulse(&self, source: usize) -> Option<Box<[f32]>> {
        let pulse = self.pulses[self.hands.indices.iter().position(|&it| it == Some(source))?]?;
        Some([pulse.strength, pulse.seconds * 1e3].into())
    }
}

impl Headset {
    fn pose(&self, matrix: &[f32]) -> Option<Pose> {
        let matrix = Mat4::from_cols_array(matrix.first_chunk()?);
        let position = matrix.w_axis.truncate() + Vec3::Y * self.origin_height;
        Pose::checked(position, Quat::from_mat4(&matrix))
    }

    /// Uses up what the page has said since the last frame.
    fn take_input(&mut self) -> HeadsetInput {
        let input = HeadsetInput { hands: self.hands.read(self.input.head), ..self.input };
        self.input.new_space &= self.input.head.take().is_none();
        self.input.recentred = false;
        input
    }
}

#[wasm_bindgen]
impl Seat {
    /// Whether a texture array's two eyes are drawn in one pass.
    #[wasm_bindgen(js_name = hasMultiview)]
    pub fn has_multiview(&self) -> bool {
        self.renderer.as_ref().is_some_and(|renderer| renderer.has_multiview())
    }

    /// Runs a frame that will be seen in `lead` milliseconds, or NaN if the browser does not say.
    /// What the page has not described since the last one is untracked, and lets go.
    #[wasm_bindgen(js_name = stepHeadset)]
    pub fn step_headset(&mut self, headset: &mut Headset, lead: f64) {
        let lead = if lead.abs() < LONGEST_LEAD { lead.max(0.0) } else { USUAL_LEAD };
        let input = headset.take_input();
        // A browser may slow a session that lacks the focus.
        if !std::mem::take(&mut headset.is_paced) {
            headset.pacing.skip();
        }
        if self.client.panel_is_due() {
            let commands = self.client.lay_out_panel(self.overview(), &mut PagePlatform);
            commands.into_iter().for_each(|command| self.command(command));
        }
        let frame = self.step(Some(input), Duration::from_secs_f64(lead / 1e3));
        headset.pulses = frame.haptics;
        headset.frame = input.head.map(|_| frame);
    }

    /// Draws the frame into an `XRWebGLLayer`.
    #[wasm_bindgen(js_name = drawFramebuffer)]
    pub fn draw_framebuffer(
        &mut self,
        headset: &mut Headset,
        framebuffer: Option<WebGlFramebuffer>,
        antialias: bool,
    ) -> Result<(), JsError> {
        let viewports = [0, 1].map(|eye| headset.views.get(eye).map_or([0; 4], |view| view.1));
        self.draw_views(headset, &Target::Framebuffer { framebuffer, viewports }, antialias)
    }

    /// Draws the frame into a projection layer's texture.
    #[wasm_bindgen(js_name = drawTextureArray)]
    pub fn draw_texture_array(
        &mut self,
        headset: &mut Headset,
        color: WebGlTexture,
        width: u32,
        height: u32,
    ) -> Result<(), JsError> {
        let size = UVec2::new(width, height);
        self.draw_views(headset, &Target::TextureArray { color, size }, true)
    }
}

impl Seat {
    fn draw_views(
        &mut self,
        headset: &mut Headset,
        target: &Target,
        multisample: bool,
    ) -> Result<(), JsError> {
        let views = headset.views.drain(..);
        let (Some(frame), Some(renderer)) = (headset.frame.take(), &mut self.renderer) else {
            return Ok(());
        };
        let in_world =
            |(eye, _): (Eye, _)| Eye { pose: frame.world_from_tracking * eye.pose, ..eye };
        let eyes: Vec<_> = views.take(2).map(in_world).collect();
        if eyes.is_empty() {
            return Ok(());
        }
        // The layer sets the resolution. Jagged edges shimmer in a headset, and save a tiled GPU little.
        let quality = Quality { resolution: 1.0, smooth_edges: true, ..headset.pacing.quality() };
        let at_desk = renderer.options;
        renderer.options = Options { multisample, quality, ..at_desk };
        renderer.passthrough = headset.passthrough;
        let drawn = renderer.draw(&frame.draw_list, &eyes, target);
        (renderer.options, renderer.passthrough) = (at_desk, false);
        headset.loading_frames = if drawn?.waiting > 0 { headset.loading_frames + 1 } else { 0 };
        if (1..LONGEST_LOADING).contains(&headset.loading_frames) {
            headset.pacing.skip();
        }
        Ok(())
    }
}

/// The sides of a projection matrix's frustum. The renderer has its own near and far planes.
fn fov(projection: &[f32]) -> Option<Fov> {
    let Mat4 { x_axis, y_axis, z_axis, .. } = Mat4::from_cols_array(projection.first_chunk()?);
    let [left, right] = [-1.0, 1.0].map(|edge| ((z_axis.x + edge) / x_axis.x).atan());
    let [down, up] = [-1.0, 1.0].map(|edge| ((z_axis.y + edge) / y_axis.y).atan());
    (left < right && down < up && projection.iter().take(10).all(|it| it.is_finite()))
        .then_some(Fov { left, right, up, down })
}
