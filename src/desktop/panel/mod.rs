//! The panel over the window's picture.

use super::{Mirror, keys};
use crate::interact::{Command, Overview};

/// How long a line of news stays, in seconds.
const NEWS_LASTS: f64 = 6.0;

/// What the panel knows of the window itself.
pub(super) struct View {
    /// Present while a headset is mirrored. The panel may change it.
    pub mirror: Option<Mirror>,
    /// A line to show for a while, given once.
    pub news: Option<String>,
}

#[derive(Default)]
pub(super) struct Panel {
    pub hidden: bool,
    /// The latest news, and when it came.
    news: Option<(String, f64)>,
}

impl Panel {
    /// Lays out the panel in `ui`, which is the whole window, and gives what the person asked for.
    pub fn show(&mut self, ui: &mut egui::Ui, _: &Overview, view: &mut View) -> Vec<Command> {
        self.show_news(ui, view.news.take());
        if !self.hidden {
            let window = egui::Window::new("Keys").default_open(false).resizable(false);
            window.default_pos([8.0, 8.0]).show(ui.ctx(), |ui| {
                view.mirror.iter_mut().for_each(|mirror| mirror_modes(ui, mirror));
                key_list(ui);
            });
        }
        Vec::new()
    }

    fn show_news(&mut self, ui: &egui::Ui, fresh: Option<String>) {
        let now = ui.input(|input| input.time);
        let old = self.news.take().filter(|(_, since)| now - since < NEWS_LASTS);
        self.news = fresh.map(|news| (news, now)).or(old);
        if let Some((news, _)) = &self.news {
            let area =
                egui::Area::new("news".into()).anchor(egui::Align2::CENTER_BOTTOM, [0.0, -12.0]);
            area.interactable(false).show(ui.ctx(), |ui| {
                egui::Frame::popup(ui.style()).show(ui, |ui| ui.label(news));
            });
        }
    }
}

fn mirror_modes(ui: &mut egui::Ui, mirror: &mut Mirror) {
    ui.horizontal(|ui| {
        for (mode, caption) in Mirror::ALL {
            ui.selectable_value(mirror, mode, caption);
        }
    });
    ui.separator();
}

fn key_list(ui: &mut egui::Ui) {
    egui::Grid::new("keys").striped(true).show(ui, |ui| {
        for (keys, effect) in keys::HELP {
            ui.strong(*keys);
            ui.label(*effect);
            ui.end_row();
        }
    });
}
