//! Colours along tubes and ribbons against their Rust twin.

use crate::cases::random::Random;
use crate::forms::sampled;
use crate::rig::colors_in_shader;
use lissom::document::{Color, Shape};
use lissom::geometry::{Frame, Tube};
use lissom::glam::{Affine3A, Vec4};
use lissom::scene::Item;
use std::sync::Arc;

#[test]
fn colours_along_each_kind_of_path_with_and_without_a_stack() {
    let mut codes = std::collections::BTreeSet::new();
    for seed in 0..90 {
        let mut random = Random::ordinary(seed);
        let colors = (0..=seed % 7).map(|_| Color::from_srgb(random.vector(0.5) + 0.5));
        let colors: Vec<_> = colors.collect();
        let shape = match random.shape(["ribbon", "tube", "sweep"][seed as usize % 3]) {
            _ if seed % 10 == 0 => Tube::default().frame(Frame::Fixed).colors(colors).into(),
            Shape::Tube(tube) => tube.colors(colors).into(),
            Shape::Ribbon(ribbon) => ribbon.colors(colors).into(),
            Shape::Sweep(sweep) => sweep.colors(colors).into(),
            other => panic!("{other:?} has no path"),
        };
        let stack = if seed % 4 == 0 { vec![random.dressed("twist")] } else { Vec::new() };
        let (form, mesh) = sampled(&shape, &stack);
        codes.insert(form.variant().shape);
        let item = Item::new(Arc::new(form), Affine3A::IDENTITY, Arc::default());
        for (given, shader) in mesh.vertices.iter().zip(colors_in_shader(&item, &mesh)) {
            let rust = Vec4::from(item.form.apply(given).color.map(f32::from)) / 65535.0;
            assert!(rust.abs_diff_eq(shader, 1e-4), "{rust} is not {shader} on {shape:?}");
        }
    }
    assert!(codes.into_iter().eq([1, 2, 3, 6, 7, 9]));
}
