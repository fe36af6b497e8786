//! Numbers that swing with the room's clock.

use crate::parameter::{choices, parameters};
use std::f64::consts::TAU;

choices! {
    /// The course of one period of an animation. Each starts at 0.
    pub enum Wave {
        /// Smoothly to 1, to −1 and back.
        #[default]
        Sine = "sine",
        /// The same at a steady speed.
        Triangle = "triangle",
        /// Steadily up to 1, then over again: with an amplitude of 360, a wheel.
        Saw = "saw",
    }
}

parameters! {
    /// A periodic offset to one number of an object. Handles still edit the number underneath.
    pub struct Animation {
        /// The number's full name, or an ending of it that is unique, such as `angle`.
        parameter: String = String::new();
        /// The greatest offset.
        amplitude: f32 = 1.0;
        /// Seconds for one cycle.
        period: f32 = 4.0, within 0.01..=1e6;
        /// The part of a cycle that it runs ahead by.
        phase: f32 = 0.0;
        /// The course of a cycle.
        wave: Wave = Wave::Sine;
    }
}

impl Animation {
    /// The offset at a time in seconds.
    pub fn offset(&self, time: f64) -> f32 {
        let cycle = (time / f64::from(self.period) + f64::from(self.phase)).rem_euclid(1.0);
        let height = match self.wave {
            Wave::Sine => (TAU * cycle).sin(),
            Wave::Triangle => 1.0 - 4.0 * ((cycle + 0.25).fract() - 0.5).abs(),
            Wave::Saw => cycle,
        };
        self.amplitude * height as f32
    }
}
