//! Bump patterns, against bumps that are really there.

use crate::stage::*;
use lissom::document::Shading;
use lissom::geometry::Displace;
use lissom::geometry::pattern::{Bump, Pattern};
use lissom::glam::Vec3;
use std::sync::Arc;

#[test]
fn a_bump_shades_like_the_displacement_by_the_same_pattern() {
    let mut stage = Stage::new();
    stage.camera = stage.camera.eye(Vec3::Z * 100.0).fov(1.1);
    let (mesh, plain) = (Arc::new(sheet(2.0, 96)), look(Shading::Simple, Vec3::ONE));
    for at in ["uv", "position"] {
        let settings = serde_json::json!({ "at": at, "frequency": 3, "octaves": 1 });
        let pattern: Pattern = serde_json::from_value(settings).unwrap();
        let mut shoot = |stack: &[_], bump| {
            let mut look = plain.clone();
            look.bump = bump;
            stage.list.items = vec![model(mesh.clone(), stack, Vec3::ZERO, look)];
            stage.shoot("bump")
        };
        let flat = shoot(&[], None);
        let lift = Displace::default().amount(0.2).pattern(pattern.clone());
        let displaced = shoot(&[lift.into()], None);
        assert!(displaced.difference(&flat) > 5.0);
        for per_vertex in [false, true] {
            let bump = Bump::default().amount(0.2).pattern(pattern.clone()).per_vertex(per_vertex);
            let difference = shoot(&[], Some(bump)).difference(&displaced);
            assert!(difference < 0.6, "{difference} at {at}, per vertex: {per_vertex}");
        }
    }
}
