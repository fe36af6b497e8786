//! A person at a desk: a camera, and a pointer that their avatar's right hand follows.

use super::camera::{DeskCamera, look_at};
use super::cursor::Cursor;
use super::interactor::Interactor;
use super::{command::Tool, input::DeskInput, locomotion::floor_pose, tool_state::ToolState};
use crate::avatar::{Hand, Pose, Presence, Side};
use crate::scene::{DrawList, Ray, Scene};
use crate::session::Link;
use glam::{Vec2, Vec3};

const SHOULDER_FROM_EYE: Vec3 = Vec3::new(0.18, -0.22, 0.08);
const ARM_REACH: f32 = 0.52;
const HAND_LENGTH: f32 = 0.12;
/// In metres.
const LONGEST_STRIDE: f32 = 8.0;

pub(super) struct DeskRig {
    pub camera: DeskCamera,
    pub pointing_at: Option<Vec3>,
    was_moving: bool,
}

impl DeskRig {
    pub fn at(eye: Pose) -> Self {
        Self { camera: DeskCamera::at(eye), pointing_at: None, was_moving: false }
    }

    /// Moves the camera, about whatever was in the middle of the view when the move began.
    pub fn steer(&mut self, input: &DeskInput, zoom: f32, elapsed: f32, scene: &Scene) {
        let moving = input.orbit != Vec2::ZERO || input.pan != Vec2::ZERO;
        if moving && !self.was_moving {
            let ahead = scene.pick(self.camera.ray(Vec2::ZERO, 1.0), |_| true);
            ahead.into_iter().for_each(|hit| self.camera.focus_on(hit.point));
        }
        // A drag pauses between frames, so only a click or a walk ends the move.
        let interrupted =
            input.walk != Vec3::ZERO || input.pointer.iter().any(|pointer| pointer.down);
        self.was_moving = (self.was_moving || moving) && !interrupted;
        self.camera.steer(input, zoom, elapsed);
    }

    pub fn update(
        &mut self,
        input: &DeskInput,
        elapsed: f32,
        interactor: &mut Interactor,
        tools: &mut ToolState,
        (link, scene): (&mut Link, &Scene),
    ) {
        let mut push = if interactor.is_idle() { 0.0 } else { input.scroll };
        if link.document().settings().interface.locomotion {
            self.steer(input, input.scroll - push, elapsed, scene);
        }
        tools.brush_depth = self.camera.pivot_distance().min(1.5);
        let mut clicked = None;
        for pointer in &input.pointer {
            let Some(at) = pointer.at else {
                interactor.lose(tools, link);
                interactor.note_button(pointer.down);
                continue;
            };
            let cursor = Cursor {
                side: Side::Right,
                grip: None,
                aim: self.camera.pose(),
                ray: self.camera.ray(at, input.aspect),
                squeeze: false,
                trigger: pointer.down,
                one_button: true,
                push: std::mem::take(&mut push),
                turning: input.turning,
                precise: !input.touch,
                fingertip: None,
                others: [false; 3],
                stick: Vec2::ZERO,
            };
            interactor.update(&cursor, tools, link, scene);
            clicked = tools.destination.take().map(|_| cursor.ray).or(clicked);
        }
        self.pointing_at =
            interactor.cursor.filter(|_| input.pointing).map(|cursor| cursor.spot(scene));
        if let Some(ray) = clicked {
            let eye = self.camera.pose();
            self.camera =
                DeskCamera::at(Pose { position: landing(ray).with_y(eye.position.y), ..eye });
        }
    }

    /// Marks the spot that this person points at, or would go to.
    pub fn draw(
        &self,
        interactor: &Interactor,
        tools: &ToolState,
        scene: &Scene,
        list: &mut DrawList,
    ) {
        let (eye, ink, knobs) = (self.camera.pose().position, tools.ink.linear(), scene.knobs());
        list.items
            .extend(self.pointing_at.map(|spot| knobs.ball(spot, 0.006 * spot.distance(eye), ink)));
        if let Some(cursor) = interactor.cursor.filter(|_| tools.tool() == Tool::Teleport) {
            list.items.push(knobs.ring(landing(cursor.ray) + Vec3::Y * 0.02, Vec3::Y, 0.25, ink));
        }
    }

    pub fn presence(&self, head: Pose, interactor: &Interactor) -> Presence {
        let shoulder = floor_pose(head).point(SHOULDER_FROM_EYE) + Vec3::Y * head.position.y;
        let hand = interactor.focus().or(self.pointing_at).map(|target| {
            let wrist =
                shoulder.move_towards(target.move_towards(shoulder, HAND_LENGTH), ARM_REACH);
            let is_far = wrist.distance(target) > 1.5 * HAND_LENGTH;
            let curls = if is_far { [0.6, 0.0, 0.9, 0.9, 0.9] } else { [0.5, 0.6, 0.65, 0.7, 0.7] };
            let pointing_at = (is_far || self.pointing_at.is_some()).then_some(target);
            Hand { wrist: look_at(wrist, target), curls, pointing_at }
        });
        Presence::new(head, [None, hand])
    }
}

/// The floor under the pointer, or as far that way as one click goes.
fn landing(ray: Ray) -> Vec3 {
    let far = ray.to_plane(Vec3::ZERO, Vec3::Y).unwrap_or(f32::MAX);
    ray.at(far.min(LONGEST_STRIDE)).with_y(0.0)
}
