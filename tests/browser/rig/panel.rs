//! Works the panel by its captions, on any device, from what a report says that it shows.

use glam::{Vec2, Vec3};
use serde::Deserialize;

/// The colour of its cards.
pub const PAPER: [u8; 3] = [0x17, 0x1b, 0x22];
/// From the left of a row's caption to just inside its first field.
const TO_FIELD: f32 = 120.0;
/// The right edge of the column that numbers a list's rows.
const ROW_NUMBERS: f32 = 50.0;
/// How far one scroll goes, which leaves a few rows in sight.
const SCROLL: f32 = 120.0;

/// The `panel` of a report. Places are in points, from the top left.
#[derive(Clone, Debug, Deserialize, PartialEq)]
pub struct Panel {
    pub size: Vec2,
    /// From back to front.
    pub texts: Vec<Caption>,
    #[serde(flatten)]
    pub in_room: Option<InRoom>,
}

#[derive(Clone, Debug, Deserialize, PartialEq)]
pub struct Caption {
    pub text: String,
    pub min: Vec2,
    pub max: Vec2,
}

/// Where a headset's panel is. Each axis is a point long.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
pub struct InRoom {
    pub pinned: bool,
    pub corner: Vec3,
    pub right: Vec3,
    pub down: Vec3,
}

impl Caption {
    pub fn middle(&self) -> Vec2 {
        self.min.midpoint(self.max)
    }
}

impl Panel {
    /// The frontmost with exactly these words, which is a menu's if one is open.
    pub fn find(&self, words: &str) -> Option<&Caption> {
        self.texts.iter().rfind(|it| it.text == words && !self.is_key(it))
    }

    /// A row's caption. The number of a list's row is told from a value by standing at the left.
    fn row(&self, words: &str) -> Option<&Caption> {
        match words.parse::<u32>() {
            Ok(_) => self.texts.iter().find(|it| it.text == words && it.min.x < ROW_NUMBERS),
            Err(_) => self.find(words),
        }
    }

    pub fn shows(&self, part: &str) -> bool {
        self.texts.iter().any(|it| it.text.contains(part))
    }

    /// What follows a caption on its line, from left to right.
    pub fn beside(&self, caption: &Caption) -> Vec<&Caption> {
        let is_beside = |it: &&Caption| {
            (it.min.y..it.max.y).contains(&caption.middle().y)
                && (caption.max.x..caption.min.x + 430.0).contains(&it.min.x)
        };
        let mut found: Vec<_> = self.texts.iter().filter(is_beside).collect();
        found.sort_by(|a, b| a.min.x.total_cmp(&b.min.x));
        found
    }

    /// A key of a headset's keyboard, which lies below the rest and below the bar that pins it.
    pub fn key(&self, caption: &str) -> Option<&Caption> {
        self.texts.iter().find(|it| it.text == caption && self.is_key(it))
    }

    fn is_key(&self, caption: &Caption) -> bool {
        caption.min.y > self.size.y + 40.0
    }

    /// A place as the pointers of the rigs take it, from (−1, −1) at the bottom left to (1, 1).
    pub fn in_window(&self, at: Vec2) -> Vec2 {
        (at / self.size * 2.0 - 1.0) * Vec2::new(1.0, -1.0)
    }

    /// A point of the room that is some metres in front of a place.
    pub fn in_front(&self, at: Vec2, height: f32) -> Vec3 {
        let InRoom { corner, right, down, .. } = self.in_room.expect("it is in a headset");
        corner + at.x * right + at.y * down + height * down.cross(right).normalize()
    }
}

/// Someone at the panel. A device supplies the first two methods, and one with keys the next three.
pub trait PanelUser {
    /// Waits for frames that have seen all input until now. None while the panel is closed.
    fn panel(&mut self) -> Option<Panel>;

    /// Presses at the first place, moves through the others, and lets go.
    fn stroke(&mut self, panel: &Panel, path: &[Vec2]);

    /// Moves the page down by some points.
    fn scroll(&mut self, panel: &Panel, at: Vec2, by: f32) {
        // The last step is still, or the page would coast on.
        self.stroke(panel, &[0.0, 0.3, 1.0, 1.0, 1.0].map(|share| at + Vec2::Y * by * share));
    }

    /// Types over all that is in the field that has the focus.
    fn write(&mut self, text: &str) {
        self.tap_key("Clear");
        let mut panel = self.steady();
        for letter in text.chars() {
            let caption = match letter {
                ' ' => "Space".into(),
                '\n' => "Enter".into(),
                _ => letter.to_string(),
            };
            for layer in ["Shift", "Symbols", "Shift", "Symbols"] {
                if panel.key(&caption).is_none() {
                    self.tap_key(layer);
                    panel = self.steady();
                }
            }
            let key = panel.key(&caption).unwrap_or_else(|| panic!("no key has `{letter}`"));
            self.stroke(&panel, &[key.middle()]);
            if panel.key("q").is_none() {
                panel = self.steady();
            }
        }
    }

    fn enter(&mut self) {
        self.tap_key("Enter");
    }

    /// Presses a key of a headset's keyboard.
    #[track_caller]
    fn tap_key(&mut self, caption: &str) {
        let panel = self.steady();
        let key = panel.key(caption).unwrap_or_else(|| panic!("no key `{caption}` in {panel:?}"));
        self.stroke(&panel, &[key.middle()]);
    }

    /// The panel, once it is open and its words have stopped moving.
    #[track_caller]
    fn steady(&mut self) -> Panel {
        let places = |panel: &Panel| Vec::from_iter(panel.texts.iter().map(|it| it.min.y));
        let mut last = None;
        for _ in 0..200 {
            let Some(now) = self.panel().filter(|it| !it.texts.is_empty()) else { continue };
            if last.replace(places(&now)) == Some(places(&now)) {
                return now;
            }
        }
        panic!("the panel is closed, or never rests");
    }

    /// Waits for some words to show.
    #[track_caller]
    fn until_panel_shows(&mut self, part: &str) -> Panel {
        let found = (0..600).find_map(|_| self.panel().filter(|panel| panel.shows(part)));
        found.unwrap_or_else(|| panic!("no `{part}` in {:?}", self.panel()))
    }

    /// Scrolls down the page, and then up it, until a caption is in sight.
    #[track_caller]
    fn reveal(&mut self, words: &str) -> (Panel, Caption) {
        self.reveal_by(words, Panel::find)
    }

    #[track_caller]
    fn reveal_by(
        &mut self,
        words: &str,
        find: for<'a> fn(&'a Panel, &str) -> Option<&'a Caption>,
    ) -> (Panel, Caption) {
        let mut panel = self.steady();
        for by in [-SCROLL, SCROLL] {
            loop {
                if let Some(caption) = find(&panel, words).cloned() {
                    return (panel, caption);
                }
                // In the margin before the captions, and below the list of objects.
                let foot = if panel.in_room.is_some() { 420.0 } else { 0.44 * panel.size.y };
                self.scroll(&panel, Vec2::new(23.0, foot.max(300.0) - by.max(0.0) / 2.0), by);
                let before = std::mem::replace(&mut panel, self.steady());
                if before.texts == panel.texts {
                    break;
                }
            }
        }
        panic!("no `{words}` among {:?}", Vec::from_iter(panel.texts.iter().map(|it| &it.text)));
    }

    #[track_caller]
    fn tap(&mut self, words: &str) -> &mut Self {
        let (panel, caption) = self.reveal(words);
        self.stroke(&panel, &[caption.middle()]);
        self
    }

    /// Presses one of the fields beside a caption, counted from 0. The first need have no words.
    #[track_caller]
    fn tap_beside(&mut self, caption: &str, index: usize) -> &mut Self {
        let (panel, caption) = self.reveal_by(caption, Panel::row);
        let blank = caption.middle().with_x(caption.min.x + TO_FIELD);
        let field = panel.beside(&caption).get(index).map(|it| it.middle());
        self.stroke(&panel, &[field.or((index == 0).then_some(blank)).expect("there is a field")]);
        self
    }

    /// Types over one of the fields beside a caption, and presses Enter.
    #[track_caller]
    fn fill(&mut self, caption: &str, index: usize, text: &str) -> &mut Self {
        self.tap_beside(caption, index).write(text);
        self.enter();
        self
    }
}
