//! What a shader does to vertices and pixels.

use crate::open;
use lissom::app::Still;
use lissom::files::Opened;
use lissom::geometry::{Form, Source, Vertex};
use lissom::glam::{UVec2, Vec3};
use lissom::gpu::{Gpu, Request, validation_messages};
use lissom::render::{Options, Probe, Renderer};
use lissom::scene::{DrawList, Scene};

const TIME: f64 = 1.25;
const BALL: &str = "[[object]]\nsphere = { around = 12, along = 9 }\n";
const NOISE: &str = "#include \"lissom/pattern.glsl\"
float pattern(vec3 point) { return value_noise(point); }";
const OWN: &str = "shader = { file = \"own.glsl\" }";
const BUILT_IN: &str = "source = \"value_noise\"";

fn gpu() -> Gpu {
    let mut request = Request::default();
    request.validate = true;
    Gpu::new(&request).unwrap_or_else(|error| panic!("{error}"))
}

/// The vertices that the GPU makes of a scene's first object, and those that Rust does.
fn vertices(scene: &Scene) -> [Vec<Vertex>; 2] {
    let mut list = DrawList::default();
    scene.draw(&[], &mut list);
    let item = &list.items[0];
    let template = item.form.grid(1.0).unwrap().template().vertices;
    let probed = Probe::new(&gpu()).unwrap().item(item, &template, TIME).unwrap();
    assert_eq!(validation_messages(), 0, "validation reported a fault");
    [
        probed.iter().map(|it| it.vertex).collect(),
        template.iter().map(|it| item.form.apply(it)).collect(),
    ]
}

fn deformed(step: &str, glsl: &str) -> Opened {
    open(&format!("{BALL}deform = [{{ {step} }}]"), glsl).unwrap_or_else(|error| panic!("{error}"))
}

/// The greatest distances between positions, and between normals.
fn gaps(a: &[Vertex], b: &[Vertex]) -> [f32; 2] {
    assert!(a.iter().all(|it| it.position.is_finite() && it.normal.is_finite()));
    a.iter().zip(b).fold([0.0; 2], |[position, normal], (a, b)| {
        [position.max(a.position.distance(b.position)), normal.max(a.normal.distance(b.normal))]
    })
}

fn assert_agree(own: &str, glsl: &str, built_in: &str) {
    let [found, rest] = vertices(&Scene::at(&deformed(own, glsl), TIME));
    let [_, wanted] = vertices(&Scene::at(&deformed(built_in, ""), TIME));
    let [position, normal] = gaps(&found, &wanted);
    assert!(position < 2e-4 && normal < 0.02, "{own}: {position} m, and {normal} in a normal");
    assert!(gaps(&rest, &wanted)[0] > 0.005, "{built_in} does too little to tell");
}

#[test]
fn the_included_bend_and_curve_agree_with_the_built_in_ones() {
    let returning = |library, call| {
        format!(
            "#include \"lissom/{library}.glsl\"\nvec3 deform(vec3 p, vec3 n, vec2 uv) {{ return {call}; }}"
        )
    };
    let placed = "rotation = [0, 30, 0], mask = { gradient = { from = [0, -1, 0] } }";
    assert_agree(
        &format!("shader = {{ file = \"own.glsl\", parameters = {{ angle = 56 }} }}, {placed}"),
        &returning("bend", "bend(p, angle * time, -1.0, 1.0)"),
        &format!("bend = {{ angle = 70, bottom = -1 }}, {placed}"),
    );
    assert_agree(
        "shader = { file = \"own.glsl\", parameters = { tip = [0.5, 2, 0.3] } }",
        &returning(
            "curve",
            "bezier_bend(p * vec3(1, 0.5, 1) + vec3(0, 0.5, 0), vec3(0, -2, 0), vec3(0, -1, 0), vec3(0, 1, 0), tip)",
        ),
        "curve = { bezier = [[0, -2, 0], [0, -1, 0], [0, 1, 0], [0.5, 2, 0.3]], range = [-1, 1] }",
    );
}

#[test]
fn a_pattern_gets_octaves_tiling_sliding_and_curl_and_can_curl_another() {
    let displace = |main: &str, curl: &str, more: &str| {
        let curl = format!("curl = {{ {curl}, strength = 0.1, frequency = 2 }}");
        let pattern = format!("{main}, seed = 5, frequency = 3, octaves = 2, {more}, {curl}");
        format!("displace = {{ amount = 0.05, pattern = {{ {pattern} }} }}")
    };
    for more in
        ["at = \"position\", tiling = true, sliding = true", "at = \"position\", animating = true"]
    {
        let wanted = displace(BUILT_IN, BUILT_IN, more);
        assert_agree(&displace(OWN, OWN, more), NOISE, &wanted);
    }
}

#[test]
fn a_pattern_paints_and_bumps_each_pixel() {
    let picture = |source: &str| {
        let pattern = format!("pattern = {{ {source}, frequency = 8 }}");
        let look =
            format!("paint = {{ ramp = [\"#000\", \"#fa0\"], {pattern} }}\nbump = {{ {pattern} }}");
        let opened = open(&format!("{BALL}position = [0, 1.6, -1]\n{look}"), NOISE).unwrap();
        let mut still = Still::default();
        still.size = UVec2::splat(96);
        let (list, eyes) = still.compose(&Scene::at(&opened, TIME));
        let mut renderer = Renderer::new(&gpu(), Options::pictures()).unwrap();
        renderer.picture(&list, &eyes, still.size).unwrap().rgba
    };
    let own = picture(OWN);
    let unlike = |other: Vec<u8>| own.iter().zip(other).filter(|(a, b)| a.abs_diff(*b) > 3).count();
    assert!(unlike(picture(BUILT_IN)) < 20);
    assert!(unlike(picture("source = \"gradient_noise\"")) > 2000);
    assert_eq!(validation_messages(), 0, "validation reported a fault");
}

#[test]
fn a_wild_answer_stays_finite_and_within_the_bounds() {
    let wild =
        "vec3 deform(vec3 p, vec3 n, vec2 uv) { return p.y > 0.0 ? p * 1e6 : p / (time - 1.25); }";
    let opened = deformed("shader = { file = \"own.glsl\", reach = 0.25 }", wild);
    let [found, rest] = vertices(&Scene::at(&opened, TIME));
    assert!((gaps(&found, &rest)[0] - 0.25).abs() < 1e-4);
    let object = opened.document.objects().next().unwrap().1;
    let form =
        Form::new(Source::Generated(object.shape.generated().unwrap()), &object.deform, TIME);
    assert!(form.bounds().max.y >= 0.75);
}

#[test]
fn a_joiner_runs_the_rooms_shader_only_on_trust_and_has_its_handles_either_way() {
    let step = "shader = { file = \"own.glsl\", parameters = { by = [0, 0.5, 0] } }";
    let lift = "vec3 deform(vec3 p, vec3 n, vec2 uv) { return p + by; }";
    let opened = open(&format!("{BALL}handles = true\ndeform = [{{ {step} }}]"), lift).unwrap();
    let mut scene = Scene::new();
    let moved = |scene: &mut Scene| {
        scene.sync(&opened.document, &opened.assets);
        scene.update(TIME);
        let [found, rest] = vertices(scene);
        gaps(&found, &rest)[0]
    };
    assert!(moved(&mut scene) < 1e-5);
    let handle = &scene.grips().last().unwrap().handle;
    assert_eq!(
        (handle.param.as_str(), handle.position),
        ("deform.0.shader.parameters.by", Vec3::Y * 0.5)
    );
    scene.trust_shaders();
    assert!((moved(&mut scene) - 0.5).abs() < 1e-5);
}
