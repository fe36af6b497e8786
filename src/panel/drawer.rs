//! The drawer: the tabs and the open page, fitted to a window, a phone or a headset.

use super::bars::{self, Page};
use super::style::{self, DRAWER_WIDTH};
use super::{Panel, Platform, WindowState, inspector, scenes, views};
use crate::interact::Overview;
use egui::{Align2, Area, Context, Rect, ScrollArea, Ui, vec2};

/// In a window of fewer points, the bars make way for the drawer's whole height.
const LOW: f32 = 480.0;
/// The share of a phone's height that it takes, which leaves the middle of the view in sight.
const UPRIGHT_SHARE: f32 = 0.47;
/// Points above a headset's page, for messages.
const HEADROOM: f32 = 44.0;

/// Whether this is a phone on its side.
pub(super) fn needs_own_column(window: Rect) -> bool {
    window.height() < LOW && window.right() > Panel::WIDTH + DRAWER_WIDTH
}

pub(super) fn is_upright_phone(window: Rect) -> bool {
    window.width() < 1.5 * Panel::WIDTH && window.height() > window.width()
}

impl Panel {
    /// Gives the part of the window that it covers.
    pub(super) fn show_drawer(
        &mut self,
        context: &Context,
        place: Rect,
        overview: &Overview,
        window: &mut WindowState,
        platform: &mut dyn Platform,
    ) -> Rect {
        if window.in_headset {
            return self.show_above_bars(context, place, overview, window, platform);
        }
        let whole = context.content_rect();
        let height =
            if is_upright_phone(whole) { UPRIGHT_SHARE * whole.height() } else { place.height() };
        let inner = height.min(place.height()) - style::card().total_margin().sum().y;
        let shown = Area::new("drawer".into()).fixed_pos(place.min).show(context, |ui| {
            style::card().show(ui, |ui| {
                ui.set_max_size(vec2(DRAWER_WIDTH, inner.max(100.0)));
                bars::tabs(ui, &mut self.page, overview, window);
                if let Some(page) = self.page {
                    ui.separator();
                    self.show_scrolling(ui, page, overview, window, platform);
                }
            });
        });
        shown.response.rect
    }

    /// On a wrist, the tabs stay by the tools. Gives the y above them.
    pub(super) fn show_tabs_as_bar(
        &mut self,
        context: &Context,
        place: Rect,
        overview: &Overview,
        window: &WindowState,
    ) -> f32 {
        let area = Area::new("tabs".into()).pivot(Align2::LEFT_BOTTOM);
        let shown = area.fixed_pos(place.left_bottom()).show(context, |ui| {
            style::card().show(ui, |ui| {
                ui.set_width(place.width() - style::card().total_margin().sum().x);
                bars::tabs(ui, &mut self.page, overview, window);
            });
        });
        shown.response.rect.top()
    }

    /// The page fills the place whatever it holds, so that nothing on it moves as it grows.
    fn show_above_bars(
        &mut self,
        context: &Context,
        place: Rect,
        overview: &Overview,
        window: &mut WindowState,
        platform: &mut dyn Platform,
    ) -> Rect {
        let Some(page) = self.page else { return place.with_min_y(place.bottom()) };
        let place = place.with_min_y(place.top() + HEADROOM);
        let inner = place.size() - style::card().total_margin().sum();
        Area::new("drawer".into()).fixed_pos(place.min).show(context, |ui| {
            style::card().show(ui, |ui| {
                ui.set_width(inner.x);
                ui.set_height(inner.y);
                self.show_scrolling(ui, page, overview, window, platform);
            });
        });
        place
    }

    fn show_scrolling(
        &mut self,
        ui: &mut Ui,
        page: Page,
        overview: &Overview,
        window: &mut WindowState,
        platform: &mut dyn Platform,
    ) {
        if page == Page::Objects {
            self.objects.show(ui, overview, &mut self.requests);
        }
        let scrolled = (page, overview.selected.filter(|_| page == Page::Objects));
        let area = ScrollArea::vertical().id_salt(scrolled).auto_shrink([false, true]);
        area.min_scrolled_height(0.0)
            .show(ui, |ui| self.show_page(ui, page, overview, window, platform));
    }

    fn show_page(
        &mut self,
        ui: &mut Ui,
        page: Page,
        overview: &Overview,
        window: &mut WindowState,
        platform: &mut dyn Platform,
    ) {
        let requests = &mut self.requests;
        match page {
            Page::Scene => scenes::show(ui, overview, &mut self.adjustment, requests),
            Page::Objects => inspector::show(ui, overview, &mut self.adjustment, requests),
            Page::Room => self.room.show(
                ui,
                overview,
                (&mut self.invitation, &mut self.toasts),
                platform,
                requests,
            ),
            Page::People => self.people.show(ui, overview, requests),
            Page::Class => self.class.show(ui, overview, requests),
            Page::View => views::show(
                ui,
                overview,
                window,
                platform.is_page(),
                &mut self.meter.shown,
                requests,
            ),
            Page::Keys => views::keys(ui, platform.is_page()),
        }
    }
}
