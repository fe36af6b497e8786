//! A browser's touch screen, and the panel as a finger works it.

use super::{Browser, Panel, PanelUser, View};
use lissom::glam::Vec2;
use serde_json::json;

impl Browser {
    /// A phone of this many CSS pixels.
    pub fn phone(width: u32, height: u32) -> Self {
        let viewport = json!({ "width": width, "height": height });
        Self::chromium_with(
            json!({ "viewport": viewport, "deviceScaleFactor": 2, "isMobile": true, "hasTouch": true }),
        )
    }

    /// Puts the fingers at these places in the window, through the browser's own touch screen.
    pub fn touch(&mut self, kind: &str, places: &[Vec2]) -> View {
        let pixels = places.iter().map(|&place| self.pixel(place)).enumerate();
        let points: Vec<_> =
            pixels.map(|(id, at)| json!({ "id": id, "x": at.x, "y": at.y })).collect();
        self.run(&format!(
            "page.screen ??= await context.newCDPSession(page);
             await page.screen.send('Input.dispatchTouchEvent', {})",
            json!({ "type": kind, "touchPoints": points })
        ));
        self.settle()
    }
}

/// Someone who works a page's panel by touch.
pub struct Finger<'a>(pub &'a mut Browser);

impl PanelUser for Finger<'_> {
    fn panel(&mut self) -> Option<Panel> {
        self.0.settle().panel
    }

    fn stroke(&mut self, panel: &Panel, path: &[Vec2]) {
        // A slow frame would make a tap a long press.
        if let [at] = path {
            let Vec2 { x, y } = self.0.pixel(panel.in_window(*at));
            return self.0.run(&format!("await page.touchscreen.tap({x}, {y})"));
        }
        self.0.touch("touchStart", &[panel.in_window(path[0])]);
        path[1..].iter().for_each(|at| _ = self.0.touch("touchMove", &[panel.in_window(*at)]));
        self.0.touch("touchEnd", &[]);
    }

    /// As a screen's keyboard does, which comes up only for an input that has the focus.
    fn write(&mut self, text: &str) {
        self.0.settle();
        assert_eq!(self.0.evaluate::<String>("document.activeElement.id"), "typing");
        self.0.press("Control+a");
        self.0.run(&format!("await page.keyboard.insertText({})", json!(text)));
        self.0.settle();
    }

    fn enter(&mut self) {
        self.0.press("Enter");
    }
}
