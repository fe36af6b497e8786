//! A window under Xvfb, with a real pointer and keyboard.

use super::{Picture, Program, tool, wait_for};
use lissom::glam::{UVec2, Vec2};
use std::process::Command;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt, EventMask,
};

pub struct Window {
    id: String,
    size: UVec2,
}

impl Window {
    /// Finds a program's window, and moves it `left` pixels from the edge of the screen.
    pub fn of(program: &Program, left: u32, size: [u32; 2]) -> Self {
        Self::titled(program, ".", left, size)
    }

    /// Likewise, for the one whose title matches a regular expression.
    pub fn titled(program: &Program, title: &str, left: u32, size: [u32; 2]) -> Self {
        let id = wait_for("a window", || search(program, title).into_iter().next());
        let mut window = Self { id, size: size.into() };
        window.resize(size);
        window.xdotool("windowmove", &[&left.to_string(), "0"]);
        window.xdotool("windowfocus", &[]);
        window
    }

    pub fn count(program: &Program) -> usize {
        search(program, ".").len()
    }

    pub fn resize(&mut self, size: [u32; 2]) {
        self.size = size.into();
        self.xdotool("windowsize", &[&size[0].to_string(), &size[1].to_string()]);
    }

    /// Does to the window one of the things that xdotool can.
    pub fn xdotool(&self, verb: &str, arguments: &[&str]) {
        tool("xdotool", &[&[verb, &self.id], arguments].concat());
    }

    /// From (−1, −1) at the bottom left to (1, 1).
    pub fn point_at(&self, at: Vec2) {
        let pixel = ((at * Vec2::new(1.0, -1.0) + 1.0) / 2.0 * self.size.as_vec2()).round();
        let [x, y] = pixel.to_array().map(|it| it.to_string());
        tool("xdotool", &["mousemove", "--window", &self.id, &x, &y]);
    }

    /// Presses and releases buttons and keys, as in `mousedown 1` or `key ctrl+z`.
    pub fn input(&self, script: &str) {
        tool("xdotool", &script.split(' ').collect::<Vec<_>>());
    }

    /// Leaves the whole window to the scene. It takes the focus.
    pub fn hide_panel(&self) {
        self.xdotool("windowfocus", &[]);
        self.input("key h");
    }

    /// Presses a key, and gives whether the window then asks to fill the screen or to stop. There
    /// is no window manager here, so this listens in its place.
    pub fn full_screen_after(&self, key: &str) -> bool {
        let (server, screen) = x11rb::connect(Some(":1")).unwrap();
        let listen = ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY);
        let root = server.setup().roots[screen].root;
        server.change_window_attributes(root, &listen).unwrap().check().unwrap();
        let wanted = [atom(&server, "_NET_WM_STATE"), atom(&server, "_NET_WM_STATE_FULLSCREEN")];
        self.input(&format!("key {key}"));
        wait_for("a request to the window manager", || {
            std::iter::from_fn(|| server.poll_for_event().unwrap()).find_map(|event| {
                let Event::ClientMessage(message) = event else { return None };
                let [add, state, ..] = message.data.as_data32();
                ([message.type_, state] == wanted).then_some(add == 1)
            })
        })
    }

    /// Clicks the close button, by sending what a window manager would.
    pub fn close(&self) {
        let (server, _) = x11rb::connect(Some(":1")).unwrap();
        let (window, request) =
            (self.id.parse().unwrap(), [atom(&server, "WM_DELETE_WINDOW"), 0, 0, 0, 0]);
        let message = ClientMessageEvent::new(32, window, atom(&server, "WM_PROTOCOLS"), request);
        server.send_event(false, window, EventMask::NO_EVENT, message).unwrap().check().unwrap();
    }

    pub fn picture(&self) -> Picture {
        Picture::of_window(":1", &["-id", &self.id])
    }

    /// Waits until the window shows something.
    #[track_caller]
    pub fn until_shown(&self, what: &str, shows: impl Fn(&Picture) -> bool) -> Picture {
        wait_for(what, || Some(self.picture()).filter(&shows))
    }
}

fn search(program: &Program, title: &str) -> Vec<String> {
    let search = ["search", "--all", "--onlyvisible", "--pid", &program.id(), "--name", title];
    let found = Command::new("xdotool").args(search).output().unwrap().stdout;
    String::from_utf8(found).unwrap().lines().map(Into::into).collect()
}

fn atom(server: &impl Connection, name: &str) -> u32 {
    server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
}
