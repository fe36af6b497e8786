//! One page in a browser of its own, driven through `web/testing/driver.mjs`.

use super::{screenshot_path, wait_for};
use lissom::glam::{Vec2, Vec3};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

const DRIVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/web/testing/driver.mjs");

/// What `window.lissom.report()` gives.
#[derive(Debug, Deserialize)]
pub struct View {
    pub frames: u64,
    pub grants: u32,
    pub refusals: u32,
    pub status: String,
    pub settled: bool,
    pub headset: bool,
    pub tool: String,
    pub step: u32,
    pub handed_in: Option<bool>,
    pub handles: Vec<Handle>,
    pub widgets: Vec<Widget>,
    /// This person first.
    pub people: Vec<Person>,
    pub objects: Vec<Value>,
    pub panel: Option<super::Panel>,
}

impl View {
    /// The last point of the first curve.
    pub fn tip(&self) -> &Handle {
        &self.handles[3]
    }
}

#[derive(Debug, Deserialize)]
pub struct Handle {
    pub position: Vec3,
    /// From (−1, −1) at the bottom left to (1, 1).
    pub window: Option<Vec2>,
    pub holder: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct Widget {
    /// The place of the option, if it answers a poll.
    pub answers: Option<u8>,
    pub object: String,
    pub sets: Value,
    pub position: Vec3,
    pub window: Option<Vec2>,
}

#[derive(Debug, Deserialize)]
pub struct Person {
    pub name: String,
    pub head: Option<Vec3>,
    pub forward: Option<Vec3>,
    pub wrists: [Option<Vec3>; 2],
}

/// Dropping it closes it, and fails the test if the page threw or misused WebGL.
pub struct Browser {
    driver: Child,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Browser {
    pub fn chromium(width: u32, height: u32) -> Self {
        Self::chromium_with(json!({ "viewport": { "width": width, "height": height } }))
    }

    /// With these options for Playwright's `newContext`.
    pub fn chromium_with(options: Value) -> Self {
        Self::start(Command::new("node"), "chromium", options)
    }

    /// Its `page` is Puppeteer's.
    pub fn firefox(width: u32, height: u32) -> Self {
        let mut node = Command::new("xvfb-run");
        node.args(["--auto-servernum", "--server-args=-screen 0 1600x1200x24", "node"]);
        Self::start(node, "firefox", json!({ "viewport": { "width": width, "height": height } }))
    }

    /// `node` is a command that runs Node.js.
    pub fn start(mut node: Command, kind: &str, options: Value) -> Self {
        node.args([DRIVER, kind, &options.to_string()])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut driver = node.spawn().expect("Node.js runs");
        Self { answers: BufReader::new(driver.stdout.take().unwrap()).lines(), driver }
    }

    /// Runs the body of an async function that has `browser`, `context` and `page`.
    #[track_caller]
    pub fn get<T: DeserializeOwned>(&mut self, body: &str) -> T {
        writeln!(self.driver.stdin.as_mut().unwrap(), "{}", json!(body)).unwrap();
        let line = self.answers.next().expect("the driver answers").unwrap();
        match serde_json::from_str::<Result<T, String>>(&line) {
            Ok(Ok(value)) => value,
            Ok(Err(error)) => panic!("{body}\n{error}"),
            Err(error) => panic!("{body}\ngave {line}: {error}"),
        }
    }

    #[track_caller]
    pub fn run(&mut self, body: &str) {
        self.get::<Value>(body);
    }

    /// The value of an expression in the page.
    #[track_caller]
    pub fn evaluate<T: DeserializeOwned>(&mut self, expression: &str) -> T {
        self.get(&format!("return page.evaluate({})", json!(expression)))
    }

    #[track_caller]
    pub fn open(&mut self, url: &str) {
        self.run(&format!("await page.goto({})", json!(url)));
    }

    /// Follows a room's link, gives a name, and waits to be inside.
    #[track_caller]
    pub fn join(&mut self, link: &str, name: &str) -> View {
        self.open(link);
        self.ask_to_join(name);
        self.until("to be in the room", |view| view.status.starts_with("Joined"))
    }

    #[track_caller]
    pub fn ask_to_join(&mut self, name: &str) {
        let name = json!(name);
        self.run(&format!("await page.locator('input[name=name]').fill({name})"));
        self.run("await page.locator('#join').click()");
    }

    /// Waits for the page to see something, and gives that view.
    #[track_caller]
    pub fn until(&mut self, what: &str, holds: impl Fn(&View) -> bool) -> View {
        wait_for(what, || {
            self.assert_no_faults();
            let view: Option<View> = self.evaluate("window.lissom?.report() ?? null");
            view.filter(|view| view.frames > 0 && holds(view))
        })
    }

    /// Waits for whole frames that began after now, which have so seen all input until now.
    #[track_caller]
    pub fn settle(&mut self) -> View {
        let now = self.until("a frame", |_| true).frames;
        self.until("more frames", |view| view.frames > now + 2)
    }

    /// The page's pixel for a place that a report gives.
    pub fn pixel(&mut self, window: Vec2) -> Vec2 {
        let size: Vec2 = self.evaluate("[innerWidth, innerHeight]");
        (window * Vec2::new(0.5, -0.5) + 0.5) * size
    }

    /// Moves the mouse to a place that a report gives.
    pub fn point_at(&mut self, window: Vec2) {
        let Vec2 { x, y } = self.pixel(window);
        self.run(&format!("await page.mouse.move({x}, {y})"));
    }

    /// Drags with the mouse between two places that a report gives, and does not let go.
    pub fn drag(&mut self, from: Vec2, to: Vec2) {
        self.point_at(from);
        self.run("await page.mouse.down()");
        for share in [0.0, 0.5, 1.0] {
            self.point_at(from.lerp(to, share));
            self.settle();
        }
    }

    /// Lets go of the mouse's button, and waits for the room to have the result.
    pub fn release(&mut self) -> View {
        self.run("await page.mouse.up()");
        self.settle();
        self.until("the room's answer", |view| view.settled)
    }

    /// Presses a key, as Playwright names it.
    pub fn press(&mut self, key: &str) {
        self.run(&format!("await page.keyboard.press({})", json!(key)));
        self.settle();
    }

    /// Waits for an element's text to hold these words, and gives all of it.
    #[track_caller]
    pub fn until_text(&mut self, selector: &str, words: &str) -> String {
        let text = format!("document.querySelector({})?.textContent ?? ''", json!(selector));
        wait_for(words, || Some(self.evaluate::<String>(&text)).filter(|it| it.contains(words)))
    }

    /// Waits for a screenshot that shows something.
    #[track_caller]
    pub fn until_shown(
        &mut self,
        name: &str,
        shows: impl Fn(&image::RgbImage) -> bool,
    ) -> image::RgbImage {
        wait_for(name, || Some(self.screenshot(name)).filter(&shows))
    }

    /// Also kept under this name, for people to look at.
    pub fn screenshot(&mut self, name: &str) -> image::RgbImage {
        let path = screenshot_path(name);
        self.run(&format!("await page.screenshot({{ path: {} }})", json!(path)));
        image::open(path).unwrap().into_rgb8()
    }

    #[track_caller]
    fn assert_no_faults(&mut self) {
        assert_eq!(self.get::<Vec<String>>("return faults"), [""; 0]);
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let faults = (!std::thread::panicking()).then(|| self.get::<Vec<String>>("return faults"));
        // The driver closes the browser at the end of its input, which `wait` brings about.
        _ = self.driver.wait();
        assert_eq!(faults.unwrap_or_default(), [""; 0]);
    }
}
