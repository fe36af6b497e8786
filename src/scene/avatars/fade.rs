//! An opacity that eases between nothing and whole.

const SECONDS_OUT: f32 = 0.2;
const SECONDS_IN: f32 = 0.3;

#[derive(Clone, Copy, Default)]
pub(super) struct Fade {
    /// From 0 to 1, at a steady rate.
    level: f32,
    /// The seconds for which it has been wanted without a break.
    wanted_for: f32,
}

impl Fade {
    pub const WHOLE: Self = Self { level: 1.0, wanted_for: f32::MAX };

    /// It returns only once it has been wanted for `delay` seconds, so that it does not flicker.
    pub fn follow(&mut self, wanted: bool, delay: f32, elapsed: f32) {
        self.wanted_for = if wanted { self.wanted_for + elapsed } else { 0.0 };
        let rate = if wanted && self.wanted_for >= delay { SECONDS_IN } else { -SECONDS_OUT };
        self.level = (self.level + elapsed / rate).clamp(0.0, 1.0);
    }

    /// Makes it no more than this far in.
    pub fn limit(&mut self, most: f32) {
        self.level = self.level.min(most.max(0.0));
    }

    pub fn is_wanted(self) -> bool {
        self.wanted_for > 0.0
    }

    pub fn opacity(self) -> f32 {
        self.level * self.level * (3.0 - 2.0 * self.level)
    }
}
