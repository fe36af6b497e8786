//! The overlay that shows where a frame's time goes.

use super::style::{self, DIM};
use super::window_state::WindowState;
use crate::interact::Overview;
use egui::{Align2, Area, Context, Label, Rect, RichText, Ui};
use std::time::Duration;

/// Figures are means over this many seconds, and hold still for as long.
const PERIOD: f64 = 0.5;
const WIDTH: f32 = 190.0;
const CPU: [&str; 5] = ["Room", "Edits", "Scene", "Draw list", "Cull and sort"];
const GPU: [&str; 2] = ["Shadows", "Eyes"];

#[derive(Default)]
pub(super) struct Meter {
    pub shown: bool,
    tally: Option<Tally>,
    /// A line with no figure is a heading.
    lines: Vec<(&'static str, String)>,
}

/// What has been counted since a period began.
struct Tally {
    began: f64,
    pictures: u64,
    traffic: [u64; 2],
    times: [Duration; CPU.len() + GPU.len()],
    samples: u32,
}

impl Meter {
    /// Shows it in the top right corner of a place.
    pub fn show(
        &mut self,
        context: &Context,
        place: Rect,
        overview: &Overview,
        window: &WindowState,
    ) {
        if !self.shown {
            return *self = Self::default();
        }
        self.count(context.time(), overview, window);
        let area = Area::new("meter".into()).pivot(Align2::RIGHT_TOP).fixed_pos(place.right_top());
        area.interactable(false).show(context, |ui| {
            style::card().inner_margin(12).show(ui, |ui| {
                ui.set_width(WIDTH);
                (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (1.0, 14.0);
                if self.lines.is_empty() {
                    style::hint(ui, "Measuring…");
                }
                self.lines.iter().for_each(|(caption, figure)| line(ui, caption, figure));
            });
        });
    }

    fn count(&mut self, now: f64, overview: &Overview, window: &WindowState) {
        let (stages, rendered, traffic) = (overview.stages, window.rendered, window.traffic);
        let latest = rendered.latest;
        let tally = self.tally.get_or_insert(Tally {
            began: now,
            pictures: rendered.pictures,
            traffic,
            times: Default::default(),
            samples: 0,
        });
        let cpu = [stages.room, stages.edits, stages.scene, stages.draw_list, latest.prepare];
        let times = cpu.into_iter().chain([latest.gpu_shadows, latest.gpu_eyes]);
        tally.times.iter_mut().zip(times).for_each(|(sum, time)| *sum += time);
        tally.samples += 1;
        let Some(tally) = self.tally.take_if(|tally| now - tally.began >= PERIOD) else { return };

        let per_second = |count: u64| count as f64 / (now - tally.began);
        let frames = match rendered.pictures - tally.pictures {
            0 => "at rest".into(),
            count => format!("{:.0}/s", per_second(count)),
        };
        self.lines = vec![
            ("Frames", frames),
            ("Size", format!("{} × {}", latest.size.x, latest.size.y)),
            ("Draws", (latest.draws + latest.shadow_draws).to_string()),
            ("Triangles", latest.triangles.to_string()),
            ("In shadows", latest.shadow_triangles.to_string()),
        ];
        let mut means = tally.times.iter().map(|sum| (*sum / tally.samples).as_secs_f64());
        for (heading, passes) in [("CPU", &CPU[..]), ("GPU", &GPU)] {
            self.lines.push((heading, String::new()));
            let timed = passes.iter().zip(&mut means);
            self.lines.extend(timed.map(|(&pass, mean)| (pass, format!("{:.2} ms", 1e3 * mean))));
        }
        self.lines.push(("Network", String::new()));
        for (way, caption) in ["Sent", "Received"].into_iter().enumerate() {
            let bytes = per_second(traffic[way] - tally.traffic[way]);
            self.lines.push((caption, format!("{:.0} kbit/s", 8e-3 * bytes)));
        }
    }
}

fn line(ui: &mut Ui, caption: &str, figure: &str) {
    if figure.is_empty() {
        return style::heading(ui, caption);
    }
    ui.horizontal(|ui| {
        ui.label(RichText::new(caption).size(13.0).color(DIM));
        style::at_the_end(ui, |ui| ui.add(Label::new(RichText::new(figure).monospace()).extend()));
    });
}
