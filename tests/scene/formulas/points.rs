//! Points that are constructed from others.

use super::{DE_CASTELJAU, place, scene_of, set, shape, show, text};
use crate::{assert_near, document, scene_at};
use lissom::document::Shape;
use lissom::glam::Vec3;

fn bernstein([a, b, c, d]: [Vec3; 4], t: f32) -> Vec3 {
    let s = 1.0 - t;
    a * s.powi(3) + b * 3.0 * s * s * t + c * 3.0 * s * t * t + d * t.powi(3)
}

#[test]
fn de_casteljau_agrees_with_the_closed_form_in_the_frame_of_each_drag() {
    let extra = r#"{ name = "on", formulas.position = "along(curve, t)" }, { name = "says", label"#;
    let mut document = document(&DE_CASTELJAU.replace("{ label", extra));
    let mut scene = scene_of(&document);
    assert_eq!(text(&scene, "says"), "B(0.40) = (-0.20, 1.65)");
    let mut random = fastrand::Rng::with_seed(7);
    for t in [0.0, 0.1, 0.37, 0.5, 0.93, 1.0] {
        let points = [(); 4].map(|()| Vec3::new(random.f32(), random.f32(), random.f32()));
        for (index, point) in points.into_iter().enumerate() {
            set(&mut document, "curve", &format!("tube.bezier.{index}"), point);
        }
        set(&mut document, "t", "slider.value", t);
        show(&mut scene, &document);
        assert_near(place(&scene, "p"), bernstein(points, t), 1e-6);
        assert_near(place(&scene, "on"), bernstein(points, t), 1e-6);
        // The last line is drawn between this frame's points.
        let mut shapes = scene.world().query::<&Shape>();
        let line =
            shapes.iter().filter_map(Shape::path).find(|path| path.points.len() == 2).unwrap();
        assert_near(line.points[0].at.lerp(line.points[1].at, t), bernstein(points, t), 1e-6);
    }
}

#[test]
fn points_meet_across_parents_deformers_and_followers() {
    let text = r#"object = [
        { name = "left", position = [1, 0, 0], scale = 2, formulas.rotation.y = "90" },
        { name = "right", position = [0, 5, 0], rotation = [0, 0, 90], scale = 0.5 },
        { name = "peg", formulas.position = "[1, 4, 0]" },
        { name = "line", parent = "left", tube.polyline = [[1, 0, 0], { follow = "peg", offset = [0, 0, 2] }] },
        { name = "between", parent = "right", formulas.position = "mix(line.polyline.0, line.polyline.1, 0.25)" },
        { name = "along", parent = "right", formulas.position = "along(line, 0.25)" },
        { name = "bent", parent = "right", cylinder = {}, deform = [{ curve.through = [[0, 0, 0], [0, 1, 0]], position = [3, 0, 0] }], formulas."through.1" = "peg" },
        { name = "tip", formulas.position = "along(bent, 1)" },
        { name = "arm", position = [0, 1, 0], limb = {}, formulas.target = "between" },
    ]"#;
    let scene = scene_at(text, 0.0);
    assert_near(place(&scene, "between"), [1.0, 1.0, -1.0], 1e-5);
    assert_near(place(&scene, "along"), [1.0, 1.0, -1.0], 1e-5);
    assert_near(place(&scene, "tip"), [1.0, 4.0, 0.0], 1e-5);
    let Shape::Limb(limb) = shape(&scene, "arm") else { panic!() };
    assert_near(limb.target.at, [1.0, 0.0, -1.0], 1e-5);
}

#[test]
fn each_segment_of_each_kind_of_path_has_an_equal_share() {
    let square = "[[0, 0, 0], [1, 0, 0], [1, 4, 0], [0, 4, 0]]";
    let cases = [
        (format!("polyline = {square}"), 0.5, [1.0, 2.0, 0.0]),
        (format!("polyline = {square}"), 7.0, [0.0, 4.0, 0.0]),
        (format!("polyline = {square}, closed = true"), -0.125, [0.0, 2.0, 0.0]),
        (format!("through = {square}"), 2.0 / 3.0, [1.0, 4.0, 0.0]),
        (format!("through = {square}, closed = true"), 1.25, [1.0, 0.0, 0.0]),
        (format!("bezier = {square}, closed = true"), 0.25, [0.75, 2.0, 0.0]),
        (format!("bezier = {square}, closed = true"), 0.75, [-1.0, 2.0, 0.0]),
        ("polyline = [[1, 2, 3]]".into(), 0.5, [1.0, 2.0, 3.0]),
    ];
    for (path, t, expected) in cases {
        let text = format!(
            "object = [{{ name = 'c', tube = {{ {path} }} }}, {{ name = 'p', formulas.position = 'along(c, {t})' }}]"
        );
        assert_near(place(&scene_at(&text, 0.0), "p"), expected, 1e-5);
    }
}

#[test]
fn a_point_along_a_spline_is_inside_the_tube_that_is_drawn() {
    let text = r#"object = [
        { name = "c", scale = [1, 3, 1], tube = { through = [[0, 0, 0], [1, 0.2, 0], "peg"], end_direction = { follow = "peg", offset = [0, 1, 0] }, radius = 0.0001, segments = 256 } },
        { name = "peg", position = [1, 2, 1], rotation = [0, 0, 90] },
        { name = "p", formulas.position = "along(c, time)" },
    ]"#;
    for time in [0.2, 0.6, 0.9] {
        let scene = scene_at(text, time);
        let (mesh, point) = (&scene.solids()[0].mesh, place(&scene, "p"));
        assert!(mesh.vertices.iter().any(|it| it.position.distance(point) < 0.012), "{point}");
    }
}

#[test]
fn the_manuals_arm_reaches_its_target_or_points_at_it() {
    let page = include_str!("../../../docs/formulas.md");
    let arm = page.split("```toml").find(|block| block.contains("\"elbow\"")).unwrap();
    let hand = "[[object]]\nname = 'hand'\nparent = 'elbow'\nposition = [0.25, 0, 0]";
    let mut document = document(&format!("{}{hand}", arm.split("```").next().unwrap()));
    let near = Vec3::new(-0.2, 1.1, -1.0);
    for (target, reached) in [(near, near), (Vec3::new(0.0, 3.0, -1.0), Vec3::new(0.0, 1.85, -1.0))]
    {
        set(&mut document, "target", "position", target);
        assert_near(place(&scene_of(&document), "hand"), reached, 1e-5);
    }
}
