//! One probe for all tests, so that each variant of the shader is compiled once.

use lissom::geometry::{Form, Mesh, Vertex};
use lissom::glam::Vec4;
use lissom::gpu::{Gpu, Request, validation_messages};
use lissom::render::Probe;
use lissom::scene::Item;
use std::sync::{LazyLock, Mutex};

fn validated_gpu() -> Gpu {
    let mut request = Request::default();
    request.validate = true;
    Gpu::new(&request).unwrap_or_else(|error| panic!("{error}"))
}

static PROBE: LazyLock<Mutex<Probe>> =
    LazyLock::new(|| Mutex::new(Probe::new(&validated_gpu()).unwrap()));

/// The vertex shader's answer to `Form::apply`, about which validation must be silent.
pub fn in_shader(form: &Form, mesh: &Mesh) -> Vec<Vertex> {
    let made = PROBE.lock().unwrap().form(form, mesh).unwrap();
    assert_eq!(validation_messages(), 0, "validation reported a fault");
    assert_eq!(made.len(), mesh.vertices.len());
    made
}

/// The linear colour that the shaders give each vertex of an item.
pub fn colors_in_shader(item: &Item, mesh: &Mesh) -> Vec<Vec4> {
    let made = PROBE.lock().unwrap().item(item, &mesh.vertices, 0.0).unwrap();
    assert_eq!(validation_messages(), 0, "validation reported a fault");
    made.iter().map(|probed| probed.color).collect()
}

#[test]
fn a_probe_leaves_the_allocator_empty() {
    let gpu = validated_gpu();
    let mesh = crate::cases::random::Random::ordinary(0).cloud(3);
    let made = Probe::new(&gpu).unwrap().form(&Form::default(), &mesh).unwrap();
    assert_eq!(made[2].position, mesh.vertices[2].position);
    assert_eq!((gpu.allocations(), validation_messages()), ((0, 0), 0));
}
