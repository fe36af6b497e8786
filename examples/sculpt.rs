//! A tool of your own: drag the clay to pull it. Each stroke is one step to undo, and others see it.

use lissom::geometry::Mesh;
use lissom::interact::Pointer3d;
use lissom::prelude::*;
use std::f32::consts::{PI, TAU};

const CENTER: Vec3 = vec3(0.0, 1.45, -0.8);

/// The clay as it was when the trigger went down, and where.
struct Stroke {
    before: Mesh,
    from: Vec3,
    side: lissom::avatar::Side,
}

fn main() -> lissom::Result {
    app()?.run()
}

/// The program, for `main` to run and for a test to use.
pub fn app() -> lissom::Result<App> {
    let ball = Mesh::surface([96, 48], |u, v| {
        let (around, up) = (TAU * (u - 0.5), PI * (v - 0.5));
        CENTER + 0.2 * vec3(around.sin() * up.cos(), up.sin(), around.cos() * up.cos())
    })?;
    let clay = Object::default().name("clay").color(Color::hex(0xc47a54)).roughness(0.7);
    let interface = Interface::default().tools(false).hint("*Drag* the clay to pull it.");
    let mut stroke = None;
    Ok(App::new()
        .settings(Settings::default().interface(interface))
        .with_mesh(ball, clay)
        .with(widget::slider("Brush", 0.03..=0.3, 0.12).private(true).position([0.45, 1.45, -0.8]))
        .tool("Pull", move |tick| {
            for pointer in tick.pointers() {
                pull(tick, pointer, &mut stroke);
            }
        }))
}

fn pull(tick: &mut Tick, pointer: &Pointer3d, stroke: &mut Option<Stroke>) -> Option<()> {
    let (clay, radius) = (tick.scene.named("clay")?, tick.value::<f32>("Brush")?);
    let touched = pointer.over.filter(|over| over.entity == clay);
    if pointer.trigger.pressed && touched.is_some() {
        // The room has the mesh, so a stroke starts from whatever undo has left.
        let before = tick.scene.solids().into_iter().find(|solid| solid.name == "clay")?.mesh;
        *stroke = Some(Stroke { before, from: pointer.tip, side: pointer.side });
    }
    let Stroke { before, from, .. } = stroke.as_ref().filter(|it| it.side == pointer.side)?;

    // A hand that is away from the clay pulls the point that is nearest to it.
    let points = || before.vertices.iter().map(|vertex| vertex.position);
    let middle = points().min_by(|a, b| a.distance(*from).total_cmp(&b.distance(*from)))?;
    let pulled = points().map(|point| {
        let nearness = (1.0 - point.distance_squared(middle) / (radius * radius)).max(0.0);
        point + (pointer.tip - from) * nearness * nearness
    });
    let mesh = Mesh::new(pulled, before.triangles.clone()).ok()?;
    let model = Shape::Model(tick.scene.add_mesh(mesh).ok()?);

    if pointer.trigger.held {
        // A component changes at once and for this person alone, which suits every frame.
        *tick.scene.world_mut().query_one_mut::<&mut Shape>(clay).ok()? = model;
    } else {
        // An edit goes to everyone, and a tool's edits can be undone.
        tick.change("clay", |clay| clay.shape = model);
        *stroke = None;
    }
    Some(())
}
