//! The menu that appears on looking at the back of the left wrist, as at a watch.

use super::camera::look_at;
use super::cursor::Cursor;
use super::{class_menu, command::Command, toolbar::Toolbar};
use crate::avatar::Pose;
use crate::document::Facing;
use crate::room::Showing;
use crate::scene::{DrawList, Text};
use crate::session::Link;
use glam::{Vec2, Vec3, Vec4};
use std::sync::Arc;

const COLUMNS: usize = 4;
const CELL: Vec2 = Vec2::new(0.075, 0.042);
const ABOVE_WRIST: f32 = 0.13;

#[derive(Default)]
pub(super) struct WristMenu {
    buttons: Vec<(Arc<str>, Command)>,
    /// Those for the class, in rows above the tools: each with its place, and whether it is lit.
    class: Vec<(Arc<str>, Command, Vec2, bool)>,
    /// What they were made for, and how many hands were raised.
    class_state: Option<(class_menu::State, usize)>,
    heading: Option<Arc<str>>,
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

    /// Gives it the buttons for the class. It looks through the scene, so only while the menu shows.
    pub fn offer_class(&mut self, link: &Link, showing: &Showing, hides_people: bool) {
        if self.place.is_none() {
            return self.class_state = None;
        }
        let now @ (state, _) =
            (class_menu::State::of(link, showing, hides_people), link.class().class.hands.len());
        if self.class_state.replace(now) == Some(now) {
            return;
        }
        // A scene that is an app of its own has no class to ask.
        let is_offered = link.document().settings().interface.panel;
        self.class.clear();
        for (row, buttons) in state.rows().into_iter().filter(|_| is_offered).enumerate() {
            let rise = Vec2::Y * CELL.y * (row as f32 + 1.3);
            let placed = buttons.into_iter().enumerate();
            self.class.extend(placed.map(|(at, it)| (it.0.into(), it.1, center(at) + rise, it.2)));
        }
        self.heading = Some(class_menu::heading(link)).filter(|it| !it.is_empty()).map(Arc::from);
    }

    /// Each button's caption, command and place, and whether it is lit.
    fn all(&self, tool: Option<usize>) -> impl Iterator<Item = (&Arc<str>, &Command, Vec2, bool)> {
        let tools = self.buttons.iter().enumerate().map(move |(index, (caption, command))| {
            (
                caption,
                command,
                center(index),
                matches!(command, Command::ToolAt(at) if Some(*at) == tool),
            )
        });
        tools.chain(
            self.class
                .iter()
                .map(|(caption, command, at, is_lit)| (caption, command, *at, *is_lit)),
        )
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
            let inside = |middle: Vec2| (local - middle).abs().cmple(CELL / 2.0).all();
            Some((self.all(None).position(|button| inside(button.2))?, spot))
        };
        let found = touch.and_then(under).or(aimed.and_then(under));
        self.hovered = found.map(|(index, _)| index);
        found
    }

    pub fn command(&self, button: usize) -> Option<Command> {
        self.all(None).nth(button).map(|button| button.1.clone())
    }

    pub fn draw(&self, chosen: usize, list: &mut DrawList) {
        let Some(place) = self.place else { return };
        let text = |caption: &Arc<str>, at: Vec2, size| Text {
            world_from_text: Pose { position: place.point(at.extend(0.0)), ..place }.matrix(),
            facing: Facing::Fixed,
            ..Text::new(caption.clone(), Vec3::ZERO, size)
        };
        for (index, (caption, _, at, is_lit)) in self.all(Some(chosen)).enumerate() {
            let plain = text(caption, at, if caption.len() > 6 { 0.014 } else { 0.017 });
            let plate = match is_lit {
                _ if self.hovered == Some(index) => Vec4::new(0.55, 0.3, 0.0, 0.95),
                true => Vec4::new(0.02, 0.2, 0.6, 0.95),
                false => plain.plate,
            };
            list.texts.push(Text { plate, ..plain });
        }
        if let Some(heading) = &self.heading {
            let (size, width) = (0.011, COLUMNS as f32 * CELL.x);
            let top = self.all(None).map(|button| button.2.y).fold(0.0, f32::max) + 0.7 * CELL.y;
            let height = crate::scene::text_size(heading, size, Some(width)).y;
            list.texts.push(Text {
                width: Some(width),
                ..text(heading, Vec2::Y * (top + height / 2.0), size)
            });
        }
    }
}

fn center(button: usize) -> Vec2 {
    let (column, row) = ((button % COLUMNS) as f32, (button / COLUMNS) as f32);
    Vec2::new(column - (COLUMNS - 1) as f32 / 2.0, 0.5 - row) * CELL
}
