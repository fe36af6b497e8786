//! Gives egui the hands, as a finger on a touch screen that can also hover.

use super::in_window;
use crate::interact::PanelEvent;
use egui::{Context, Event, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase, vec2};

#[derive(Default)]
pub(super) struct Pointer {
    at: Pos2,
    /// Whether egui has been told of a press. One on a key is not its business.
    is_down: bool,
}

impl Pointer {
    /// A press is a click however long it lasts, unless it has been cancelled.
    pub fn begin_pass(&self, context: &Context, is_cancelled: bool) {
        let longest = if is_cancelled { -1.0 } else { f64::INFINITY };
        context.options_mut(|options| options.input_options.max_click_duration = longest);
    }

    pub fn translate(&mut self, event: PanelEvent, events: &mut Vec<Event>) {
        match event {
            PanelEvent::Move(at) => {
                self.at = in_window(at);
                events.push(Event::PointerMoved(self.at));
            }
            PanelEvent::Press(at) => {
                self.translate(PanelEvent::Move(at), events);
                self.set_button(true, events);
            }
            PanelEvent::Release | PanelEvent::Cancel => self.set_button(false, events),
            PanelEvent::Leave => events.push(Event::PointerGone),
            PanelEvent::Scroll(points) => events.push(Event::MouseWheel {
                unit: MouseWheelUnit::Point,
                delta: vec2(0.0, points),
                phase: TouchPhase::Move,
                modifiers: Modifiers::NONE,
            }),
        }
    }

    fn set_button(&mut self, pressed: bool, events: &mut Vec<Event>) {
        if std::mem::replace(&mut self.is_down, pressed) == pressed {
            return;
        }
        // On a touch screen, a drag scrolls.
        let (device_id, id, pos) = (egui::TouchDeviceId(0), egui::TouchId(0), self.at);
        let phase = if pressed { TouchPhase::Start } else { TouchPhase::End };
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        events.push(Event::Touch { device_id, id, phase, pos, force: None });
        events.push(Event::PointerButton { pos, button, pressed, modifiers });
    }
}
