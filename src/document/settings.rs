//! What a scene says apart from its objects.

use super::checks::{check_count, check_name};
use super::{Color, Step, View};
use crate::parameter::{Invalid, parameters};
use glam::Vec3;

parameters! {
    /// A scene's title, light and surroundings.
    pub struct Settings {
        /// Shown in the window's title and in lists of rooms.
        title: Option<String> = None;
        /// The teaching views that every object shows.
        show: Vec<View> = Vec::new();
        /// Where a picture of the scene is taken from.
        view: Camera = Camera::default();
        /// The direct light.
        sun: Sun = Sun::default();
        /// The backdrop, which is also the ambient light.
        sky: Sky = Sky::default();
        /// The ground at y = 0.
        floor: Floor = Floor::default();
        /// Which of the built-in controls people in the room have.
        interface: Interface = Interface::default();
        /// The steps of a lesson, each under a heading `[[step]]`.
        step: Vec<Step> = Vec::new();
        /// How many students a group has, if not 3.
        group_size: Option<u32> = None, within 1..=250;
    }
    checked by Settings::check_rules;
}

impl Settings {
    fn check_rules(&self) -> Result<(), Invalid> {
        check_count("step", self.step.len(), Step::MOST as usize)?;
        check_name("title", &self.title)
    }
}

parameters! {
    /// A viewpoint.
    #[derive(Copy)]
    pub struct Camera {
        /// Where it is.
        eye: Vec3 = Vec3::new(0.0, 1.6, 0.0);
        /// What it looks at, if not straight along −Z.
        look_at: Option<Vec3> = None;
        /// The vertical field of view, in degrees.
        fov: f32 = 70.0, within 1.0..=170.0, as Angle;
    }
    checked by Camera::check_direction;
}

impl Camera {
    fn check_direction(&self) -> Result<(), Invalid> {
        if self.look_at.is_some_and(|target| target.distance(self.eye) < 1e-6) {
            return Err(Invalid::new("look_at", "is the same point as `eye`; move one of them"));
        }
        Ok(())
    }
}

parameters! {
    /// A light from far away.
    #[derive(Copy)]
    pub struct Sun {
        /// Towards the sun, at any length.
        direction: Vec3 = Vec3::new(-0.5, 0.85, 0.55);
        /// Its colour.
        color: Color = Color::hex(0xfff4e2), within 0.0..=1.0;
        /// Multiplies its light.
        strength: f32 = 1.0, within 0.0..=100.0;
        /// Whether objects cast shadows.
        shadows: bool = true;
    }
    checked by Sun::check_direction;
}

impl Sun {
    fn check_direction(&self) -> Result<(), Invalid> {
        if self.direction.length() < 1e-6 {
            return Err(Invalid::new("direction", "is zero; point it towards the sun"));
        }
        Ok(())
    }
}

parameters! {
    /// The backdrop and ambient light.
    #[derive(Copy)]
    pub struct Sky {
        /// Its colour overhead.
        top: Color = Color::hex(0x4a80c8), within 0.0..=1.0;
        /// Its colour at the horizon.
        horizon: Color = Color::hex(0xd0deea), within 0.0..=1.0;
        /// Multiplies the light that it sheds.
        strength: f32 = 1.0, within 0.0..=100.0;
        /// One exact colour to show instead. The light stays the same.
        background: Option<Color> = None, within 0.0..=1.0;
    }
}

parameters! {
    /// The ground.
    #[derive(Copy)]
    pub struct Floor {
        /// Whether it is drawn.
        visible: bool = true;
        /// Its colour.
        color: Color = Color::hex(0x8a8c90), within 0.0..=1.0;
        /// Whether it has a line every metre.
        grid: bool = true;
    }
}

parameters! {
    /// Which of the built-in controls people have, for a scene that is an app of its own.
    pub struct Interface {
        /// Whether they can draw, erase and undo. Without, they only grab and click.
        tools: bool = true;
        /// Whether the window has the panel with its tabs. Ctrl + J opens it all the same.
        panel: bool = true;
        /// Whether the window gives advice on each tool.
        hints: bool = true;
        /// What to tell a newcomer, in place of that advice.
        hint: Option<String> = None;
        /// Whether keys, the mouse and sticks move them.
        locomotion: bool = true;
    }
    checked by Interface::check_hint;
}

impl Interface {
    fn check_hint(&self) -> Result<(), Invalid> {
        check_name("hint", &self.hint)
    }
}
