//! Where each card stands, in a window of any size or in a headset.

use super::style::{self, DRAWER_WIDTH, GAP};
use super::{Panel, Platform, WindowState, bars, class_bar, drawer, edit_bar};
use crate::interact::{Overview, Tool};
use egui::{Context, Rect};

impl Panel {
    /// Shows the bars, the drawer and the hints. Gives what is left for messages and for the meter.
    pub(super) fn show_cards(
        &mut self,
        context: &Context,
        whole: Rect,
        overview: &Overview,
        window: &mut WindowState,
        platform: &mut dyn Platform,
    ) -> (Rect, Rect) {
        let interface = &overview.document.settings().interface;
        let has_own_column = self.page.is_some() && drawer::needs_own_column(whole);
        let foot = whole.with_min_x(if has_own_column { Self::WIDTH } else { whole.left() });
        let mut free = whole.with_max_y(self.show_bars(context, foot, overview, window));
        let above_bars = free;
        let (is_beside, top) = self.show_edit_bar(context, free, has_own_column, overview, window);
        free.max.y = top;
        let drawer = match interface.panel || self.page.is_some() {
            true => {
                let place = match (has_own_column, is_beside) {
                    (true, _) => whole,
                    (_, true) => above_bars,
                    _ => free,
                };
                self.show_drawer(context, place, overview, window, platform)
            }
            false if window.in_headset => Rect::from_min_max(free.max, free.max),
            false => Rect::from_min_max(free.min, free.min),
        };
        if !window.projector {
            self.invitation.show_enlarged(context, overview);
        }
        // Its hints and its invitation stand in the room.
        if window.in_headset {
            // The scene would flicker in the gaps between the cards.
            let sheet = whole.with_min_y(drawer.top()).with_max_y(context.content_rect().bottom());
            if drawer.top() < whole.bottom() {
                context.layer_painter(egui::LayerId::background()).rect_filled(
                    sheet,
                    10,
                    style::PAPER,
                );
            }
            return (whole.with_max_y(drawer.top() - GAP), whole);
        }
        let (beside, mut corner) = (free.with_min_x(drawer.right() + GAP), whole);
        if beside.width() > DRAWER_WIDTH {
            corner = match window.projector {
                true => beside,
                false => self.invitation.show(context, beside, overview),
            };
            free = if self.page.is_some() { beside } else { free };
        } else if self.page.is_none() && !window.projector {
            corner =
                self.invitation.show(context, free.with_min_y(drawer.bottom() + GAP), overview);
        }
        if interface.hints && window.mirror.is_none() && self.page.is_none() {
            free = self.hints.show(context, free, overview, window.touch);
        }
        (free, corner)
    }

    /// Says whether it stands clear of the drawer, and so takes none of its height. Gives the y above it.
    fn show_edit_bar(
        &mut self,
        context: &Context,
        place: Rect,
        page_has_own_column: bool,
        overview: &Overview,
        window: &WindowState,
    ) -> (bool, f32) {
        // In the middle, it would hide what stands on a table.
        let is_beside = place.right() > 2.0 * Self::WIDTH - 2.0 * GAP;
        let own = if is_beside {
            place.with_min_x(place.right() - Self::WIDTH + 2.0 * GAP)
        } else {
            place
        };
        let has_room = is_beside && !page_has_own_column;
        let (has_numbers, parts) =
            (has_room || self.page.is_none(), (&mut self.adjustment, &mut self.requests));
        let bar = edit_bar::show(context, own, overview, has_numbers, parts);
        (is_beside, bar.map_or(place.bottom(), |bar| bar.top() - gap(window)))
    }

    /// Stacks the bars at the foot of a place, and gives the y above them.
    fn show_bars(
        &mut self,
        context: &Context,
        mut place: Rect,
        overview: &Overview,
        window: &WindowState,
    ) -> f32 {
        if overview.toolbar.is_shown() {
            let (bar, hide) = bars::tools(context, place, overview, window, &mut self.requests);
            place.max.y = bar.top() - gap(window);
            if hide {
                self.hidden = true;
                self.toasts.notify(context, "press H to bring the panel back".into());
            }
        }
        if window.in_headset && overview.document.settings().interface.panel {
            place.max.y = self.show_tabs_as_bar(context, place, overview, window);
        }
        // On a phone, a page and a third bar would leave little of the scene.
        let whole = context.content_rect();
        let is_phone = drawer::is_upright_phone(whole) || drawer::needs_own_column(whole);
        if is_phone && !window.in_headset && self.page.is_some() && overview.tool == Tool::Edit {
            return place.bottom();
        }
        if let Some(bar) =
            class_bar::show(context, place, overview, window.touch, &mut self.requests)
        {
            place.max.y = bar.top() - gap(window);
        }
        place.bottom()
    }
}

/// Between the bars. In a headset they are one sheet.
fn gap(window: &WindowState) -> f32 {
    if window.in_headset { 0.0 } else { GAP }
}
