//! Drives the panel with made-up events, by the words that it shows, against a real participant.

mod class;
mod editing;
mod files;
mod hints;
mod inspector;
mod rooms;
mod saving;
mod schema;

use super::{Panel, WindowState};
use crate::app::{Participant, hosting::Flags};
use crate::desktop::NativePlatform;
use crate::document::{Document, Object};
use crate::interact::{Input, Overview};
use crate::net::{Link, Status};
use crate::parameter::{Parameters, Value};
use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, vec2};
use std::time::{Duration, Instant};

/// Only a failing test waits it out.
const DEADLINE: Duration = Duration::from_secs(90);

const SCENE: &str = r##"
[[object]]
name = "hose"
tube = { bezier = [[0, 1, -1], [0, 1.3, -1], [0.3, 1.5, -1], "tap"], radius = 0.03 }
color = "#d9822b"
handles = true

[[object]]
name = "tap"
cylinder = { radius = 0.05, height = 0.4 }
position = [0.6, 1.5, -1]
deform = [{ bend = { angle = 40, bottom = -0.2, top = 0.2 } }]
sliders = ["angle"]

[[object]]
name = "vase"
revolve = { radii = [0.11, 0.23], heights = [0, 0.37] }
handles = true
"##;

/// Someone at a window that is tall enough to need no scrolling.
struct Seat {
    participant: Participant,
    panel: Panel,
    view: WindowState,
    platform: NativePlatform,
    context: Context,
    window: Rect,
    /// What the last pass showed, from back to front.
    texts: Vec<(String, Rect)>,
    passes: u32,
    pointer: Pos2,
}

impl Seat {
    fn new(name: &str, scene: &str) -> Self {
        let opened = crate::files::parse(scene, "scene.toml", ".").unwrap();
        let mut participant =
            Participant::new(Link::alone(opened.document.clone(), opened.assets.clone(), name));
        participant.adopt(opened);
        participant
            .host_with(Flags { listen: Some(([127, 0, 0, 1], 0).into()), ..Flags::default() });
        let (view, window) =
            (WindowState::default(), Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 2400.0)));
        let mut seat = Self {
            participant,
            panel: Panel::default(),
            platform: NativePlatform::without_discovery(),
            view,
            context: Context::default(),
            window,
            texts: Vec::new(),
            passes: 0,
            pointer: Pos2::ZERO,
        };
        seat.rest();
        seat
    }

    fn hosting(name: &str) -> Self {
        Self::hosting_scene(name, SCENE)
    }

    fn hosting_scene(name: &str, scene: &str) -> Self {
        let mut seat = Self::new(name, scene);
        seat.click("Room").click("Host this scene");
        until([&mut seat], |[seat]| seat.shows("Stop hosting"));
        seat
    }

    /// Someone who has typed an address, a code and their name, and pressed Enter.
    fn requesting_to_join(name: &str, address: &str, code: &str) -> Self {
        let mut seat = Self::new("login", "");
        seat.press(Modifiers::COMMAND, Key::J)
            .write(address)
            .press(Modifiers::NONE, Key::Tab)
            .write(code);
        seat.type_beside("Your name", name);
        seat
    }

    fn joining(name: &str, host: &mut Seat) -> Self {
        let (address, code) =
            (host.beside("Address")[0].0.clone(), host.beside("Code")[0].0.clone());
        let mut seat = Self::requesting_to_join(name, &address, &code);
        until([host, &mut seat], |[host, seat]| {
            matches!(seat.overview().status, Status::Joined(_))
                && host.overview().people.iter().any(|it| it.name == name)
        });
        seat
    }

    fn pass(&mut self, input: RawInput) {
        self.passes += 1;
        let input = RawInput {
            screen_rect: Some(self.window),
            time: Some(0.1 * f64::from(self.passes)),
            ..input
        };
        let (overview, mut commands) = (self.overview(), Vec::new());
        let mut output = self.context.run_ui(input, |ui| {
            commands.extend(self.panel.show(ui, &overview, &mut self.view, &mut self.platform))
        });
        output.textures_delta.clear();
        let texts = output.shapes.iter().filter_map(|clipped| {
            let Shape::Text(text) = &clipped.shape else { return None };
            let place = text.galley.rect.translate(text.pos.to_vec2());
            clipped.clip_rect.contains(place.center()).then(|| (text.galley.text().into(), place))
        });
        self.texts = texts.collect();
        commands.into_iter().for_each(|command| self.participant.command(command));
        self.participant.frame(&Input::default());
    }

    fn send(&mut self, event: Event) -> &mut Self {
        self.pass(RawInput { events: vec![event], ..RawInput::default() });
        self
    }

    /// Lets the room answer, and the layout settle.
    fn rest(&mut self) -> &mut Self {
        (0..4).for_each(|_| self.pass(RawInput::default()));
        self
    }

    fn overview(&self) -> Overview {
        self.participant.overview()
    }

    fn document(&self) -> &Document {
        self.participant.link().document()
    }

    fn object(&self, name: &str) -> &Object {
        self.document().get(self.document().named(name).unwrap()).unwrap()
    }

    fn number(&self, object: &str, param: &str) -> f32 {
        self.value(object, param).number().unwrap()
    }

    fn value(&self, object: &str, param: &str) -> Value {
        self.object(object).get(&param.into()).unwrap().value
    }

    fn shows(&self, part: &str) -> bool {
        self.texts.iter().any(|(text, _)| text.contains(part))
    }

    /// Where these exact words first stand.
    #[track_caller]
    fn place(&self, words: &str) -> Rect {
        let found = self.texts.iter().find(|(text, _)| text == words);
        found.unwrap_or_else(|| panic!("no `{words}` among {:?}", self.texts)).1
    }

    /// What else is on a caption's line of the drawer, from left to right.
    #[track_caller]
    fn beside(&self, caption: &str) -> Vec<(String, Rect)> {
        let caption = self.place(caption);
        let is_beside = |place: &Rect| {
            place.y_range().contains(caption.center().y)
                && (caption.right()..400.0).contains(&place.left())
        };
        let mut found: Vec<_> =
            self.texts.iter().filter(|(_, place)| is_beside(place)).cloned().collect();
        found.sort_by(|a, b| a.1.left().total_cmp(&b.1.left()));
        found
    }

    fn point_at(&mut self, place: Pos2) -> &mut Self {
        self.pointer = place;
        self.send(Event::PointerMoved(place))
    }

    fn button(&mut self, pressed: bool) -> &mut Self {
        let (pos, button, modifiers) = (self.pointer, PointerButton::Primary, Modifiers::NONE);
        self.send(Event::PointerButton { pos, button, pressed, modifiers })
    }

    fn click_at(&mut self, place: Pos2) -> &mut Self {
        self.point_at(place).button(true).button(false).send(Event::PointerGone).rest()
    }

    #[track_caller]
    fn click(&mut self, words: &str) -> &mut Self {
        self.click_at(self.place(words).center())
    }

    #[track_caller]
    fn click_beside(&mut self, caption: &str, words: &str) -> &mut Self {
        let found = self.beside(caption).into_iter().find(|(text, _)| text == words);
        self.click_at(found.expect("the words are on that line").1.center())
    }

    /// Presses on the first field beside a caption, and drags it some points to the right.
    #[track_caller]
    fn drag_beside(&mut self, caption: &str, points: f32) -> &mut Self {
        let start = self.beside(caption)[0].1.center();
        self.point_at(start).button(true).point_at(start + vec2(points / 2.0, 0.0));
        self.point_at(start + vec2(points, 0.0)).rest()
    }

    /// Types over the first field beside a caption, and presses Enter.
    #[track_caller]
    fn type_beside(&mut self, caption: &str, text: &str) -> &mut Self {
        self.click_at(self.beside(caption)[0].1.center())
            .press(Modifiers::COMMAND, Key::A)
            .enter(text)
    }

    fn write(&mut self, text: &str) -> &mut Self {
        self.send(Event::Text(text.into()))
    }

    fn enter(&mut self, text: &str) -> &mut Self {
        self.write(text).press(Modifiers::NONE, Key::Enter)
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.send(event(true)).send(event(false)).rest()
    }
}

/// Runs everyone's frames until something holds.
#[track_caller]
fn until<const N: usize>(mut seats: [&mut Seat; N], holds: impl Fn([&Seat; N]) -> bool) {
    let began = Instant::now();
    while !holds(seats.each_ref().map(|seat| &**seat)) {
        assert!(
            began.elapsed() < DEADLINE,
            "gave up waiting, at {:?}",
            seats.map(|seat| seat.texts.clone())
        );
        seats.iter_mut().for_each(|seat| seat.pass(RawInput::default()));
        std::thread::sleep(Duration::from_millis(10));
    }
    seats.iter_mut().for_each(|seat| _ = seat.rest());
}
