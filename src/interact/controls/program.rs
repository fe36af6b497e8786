//! What a program's systems ask of the controls.

use super::Controls;
use crate::avatar::{Proportions, Side};
use crate::document::Edit;
use crate::interact::toolbar::Toolbar;
use crate::interact::{Gesture, Pointer3d, Pulse, desk::DeskRig, look_at};
use crate::parameter::{Data, Param};
use crate::session::Link;
use glam::Vec3;
use hecs::Entity;

impl Controls {
    pub fn toolbar(&self) -> &Toolbar {
        &self.tools.toolbar
    }

    pub fn toolbar_mut(&mut self) -> &mut Toolbar {
        &mut self.tools.toolbar
    }

    /// Says whether to find what each pointer is over in every frame, or only as a button moves.
    pub fn track_hover(&mut self, always: bool) {
        self.tools.tracks_hover = always;
    }

    pub fn pointers(&self) -> impl Iterator<Item = Pointer3d> {
        self.interactors.iter().filter_map(|interactor| interactor.pointer.pointer)
    }

    pub fn take_gestures(&mut self) -> impl Iterator<Item = Gesture> {
        self.interactors.iter_mut().flat_map(|interactor| interactor.gestures.made.drain(..))
    }

    /// The new values of the private widgets that have been used.
    pub fn take_private_changes(&mut self) -> impl Iterator<Item = (Entity, Param, Data)> {
        self.tools.private_changes.drain(..)
    }

    /// Makes an edit of a program's tool. Those of one press of the trigger are one step to undo.
    pub fn submit_for_tool(&mut self, link: &mut Link, edit: Edit) {
        self.tools.history.submit_in_step(link, edit);
    }

    /// Call it after a frame's systems.
    pub fn end_tool_step(&mut self) {
        if !self.has_open_step && !self.pointers().any(|pointer| pointer.trigger.held) {
            self.tools.history.close_step();
        }
    }

    pub fn pulse(&mut self, side: Side, pulse: Pulse) {
        self.interactors[side as usize].pulse = Some(pulse);
    }

    pub fn move_to(&mut self, feet: Vec3, facing: Vec3) {
        let eye = look_at(feet + Vec3::Y * Proportions::USUAL_EYE_HEIGHT, facing);
        self.desk = DeskRig::at(eye);
        self.class.guide.follow(false);
        self.headset.stand_at(eye);
        self.headset.world_from_tracking.position.y += feet.y;
    }
}
