//! The menu that appears on looking at the back of the left wrist, as at a watch.

use super::camera::look_at;
use super::cursor::Cursor;
use super::{command::Command, toolbar::Toolbar};
use crate::avatar::Pose;
use crate::document::Facing;
use crate::scene::{DrawList, Text};
use glam::{Vec2, Vec3, Vec4};
use std::sync::Arc;

const COLUMNS: usize = 4;
const CELL: Vec2 = Vec2::new(0.075, 0.042);
const ABOVE_WRIST: f32 = 0.13;

#[derive(Default)]
pub(super) struct WristMenu {
    buttons: Vec<(Arc<str>, Command)>,
    /// Its middle, with +Z towards the eyes, while it shows.
    place: Option<Pose>,
    hovered: Option<usize>,
}

impl WristMenu {
    /// Gives it a button for each tool. With nothing to choose from, it has none at all.
    pub fn offer(&mut self, toolbar: &Toolbar) {
        let tools = || toolbar.captions().zip(0..).map(|(name, at)| (name, Command::ToolAt(at)));
        let others =
            || [("Undo", Command::Undo), ("Redo", Command::Redo), ("Seat", Command::ResetView)];
        let all = || tools().chain(others()).filter(|_| toolbar.is_shown());
        if !all().map(|button| button.0).eq(self.buttons.iter().map(|button| &*button.0)) {
            self.buttons = all().map(|(caption, command)| (caption.into(), command)).collect();
        }
    }

    /// Shows or hides it. It takes a more deliberate look to open than to keep open.
    pub fn follow(&mut self, head: Option<Pose>, wrist: Option<Pose>) {
        let (facing, gaze) = if self.place.is_some() { (0.45, 0.7) } else { (0.8, 0.92) };
        self.hovered = None;
        self.place = head.zip(wrist).and_then(|(head, wrist)| {
            let towards_eyes = (head.position - wrist.position).try_normalize()?;
            let shown = (wrist.orientation * Vec3::Y).dot(towards_eyes) > facing
                && head.forward().dot(-towards_eyes) > gaze;
            let center = wrist.position + Vec3::Y * ABOVE_WRIST;
            shown.then(|| look_at(center, center + (center - head.position)))
        });
    }

    /// Highlights the button that a hand touches or points at, and returns it with the spot.
    pub fn hover(&mut self, cursor: &Cursor) -> Option<(usize, Vec3)> {
        let place = self.place?;
        let menu_from_world = place.inverse();
        let touch = cursor.grip.map(|grip| grip.position);
        let touch = touch.filter(|point| menu_from_world.point(*point).z.abs() < 0.03);
        let aimed =
            cursor.ray.to_plane(place.position, place.forward()).map(|far| cursor.ray.at(far));
        let under = |spot: Vec3| {
            let local = menu_from_world.point(spot).truncate();
            let inside = |&index: &usize| (local - center(index)).abs().cmple(CELL / 2.0).all();
            Some(((0..self.buttons.len()).find(inside)?, spot))
        };
        let found = touch.and_then(under).or(aimed.and_then(under));
        self.hovered = found.map(|(index, _)| index);
        found
    }

    pub fn command(&self, button: usize) -> Command {
        self.buttons[button].1.clone()
    }

    pub fn draw(&self, chosen: usize, list: &mut DrawList) {
        let Some(place) = self.place else { return };
        for (index, (caption, command)) in self.buttons.iter().enumerate() {
            let at = Pose { position: place.point(center(index).extend(0.0)), ..place };
            let plain = Text::new(caption.clone(), Vec3::ZERO, 0.017);
            let plate = match command {
                _ if self.hovered == Some(index) => Vec4::new(0.55, 0.3, 0.0, 0.95),
                Command::ToolAt(place) if *place == chosen => Vec4::new(0.02, 0.2, 0.6, 0.95),
                _ => plain.plate,
            };
            list.texts.push(Text {
                world_from_text: at.matrix(),
                facing: Facing::Fixed,
                plate,
                ..plain
            });
        }
    }
}

fn center(button: usize) -> Vec2 {
    let (column, row) = ((button % COLUMNS) as f32, (button / COLUMNS) as f32);
    Vec2::new(column - (COLUMNS - 1) as f32 / 2.0, 0.5 - row) * CELL
}
