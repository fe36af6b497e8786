//! An empty mesh, and a spawned object that is wrong, are told of with their cause.

use crate::{assert_says, triangle, warnings_of};
use lissom::files::{self, Solid};
use lissom::geometry::{Bounds, Form, Mesh, Source};
use lissom::prelude::*;
use lissom::scene::Scene;

fn form(shape: impl Into<Shape>, stack: &[Deformer]) -> Form {
    Form::new(Source::Generated(shape.into().generated().unwrap()), stack, 0.0)
}

fn tube<const N: usize>(points: [Vec3; N]) -> Tube {
    Tube::along(Path::through(points))
}

#[test]
fn try_mesh_refuses_what_mesh_logs() {
    let flat = Source::Mesh { bounds: Bounds::EMPTY, scale: 0.0, offset: Vec3::ZERO };
    let cases = [
        (form(Sphere::default().radius(-1.0), &[]), "`radius` is -1"),
        (form(Sphere::default().radius(f32::NAN), &[]), "`radius` is nan"),
        (form(Cuboid::default().size(f32::INFINITY), &[]), "`size"),
        (form(tube([]), &[]), "`through` has 0 points"),
        (form(tube([Vec3::X]), &[]), "`through` has 1 point"),
        (form(tube([Vec3::X, Vec3::NAN]), &[]), "`through.1"),
        (form(tube([Vec3::X, Vec3::Y]).sides(0), &[]), "`sides` is 0"),
        (form(tube([Vec3::X, Vec3::Y]).radii([0.1, -0.1]), &[]), "`radii.1` is -0.1"),
        (form(tube([Vec3::X, Vec3::Y]).radius(0.0), &[]), "no area"),
        (form(Ribbon::along(Path::through([Vec3::X; 2])), &[]), "no area"),
        (form(Revolve::new(&[0.1, 0.2, 0.3], &[0.0]), &[]), "`heights` has 1 number, but needs 3"),
        (form(Revolve::new(&[], &[]), &[]), "`radii` has 0"),
        (
            form(Sphere::default(), &[Bend::default().angle(f32::NAN).into()]),
            "`deform.0.bend.angle`",
        ),
        (Form::new(Source::mesh(&triangle()), &[], 0.0), "source is a mesh"),
        (Form::new(flat, &[], 0.0), "`scale` is 0"),
    ];
    for (index, (form, cause)) in cases.into_iter().enumerate() {
        let Err(refusal) = form.try_mesh(None) else { panic!("case {index} gives a mesh") };
        assert!(refusal.to_string().contains(cause), "{refusal}");
        assert_says(&warnings_of(|| _ = form.mesh(None)), &[&[file!(), &refusal.to_string()]]);
    }
}

#[test]
fn a_sound_form_gives_the_same_mesh_either_way_and_no_word() {
    let (model, stack) = (triangle(), [Twist::default().into()]);
    let mut reused = form(Sphere::default().radius(-1.0), &[]);
    reused.build(Source::mesh(&model), &stack, 0.0);
    let said = warnings_of(|| {
        for form in [&form(Torus::default(), &stack), &reused] {
            assert_eq!(form.try_mesh(Some(&model)), Ok(form.mesh(Some(&model))));
        }
    });
    assert_says(&said, &[]);
    let vast = Source::Mesh { bounds: model.bounds(), scale: f32::MAX, offset: Vec3::MAX };
    let refusal = Form::new(vast, &[], 0.0).try_mesh(Some(&model)).unwrap_err();
    assert!(refusal.problem.contains("not finite"), "{refusal}");
    let broken = Mesh { triangles: vec![[0, 1, 9]], ..model };
    assert_eq!(reused.try_mesh(Some(&broken)).unwrap_err().param.as_str(), "model.triangles.0");
}

#[test]
fn an_export_names_what_it_leaves_out() {
    let solids = [("whole", triangle()), ("hollow", Mesh::default())];
    let solids = solids.map(|(name, mesh)| Solid::new(name, mesh, Default::default()));
    assert_says(&warnings_of(|| _ = files::encode_glb(&solids).unwrap()), &[&["`hollow`"]]);

    let ball = |name| Object::from(Sphere::default()).name(name);
    let thread = Object::from(tube([Vec3::X, Vec3::Y]).radius(0.0)).name("thread");
    let app = App::new().with(ball("ball")).with(ball("inverted")).with(ball("lost")).with(thread);
    let app = app.system(|tick| {
        let lost = Shape::Model("missing.glb".into());
        for (name, shape) in [("inverted", Sphere::default().radius(-1.0).into()), ("lost", lost)] {
            let entity = tick.scene.named(name).unwrap();
            tick.scene.world_mut().insert_one(entity, shape).unwrap();
        }
    });
    let (scene, folder) = (app.scene_at(0.0).unwrap(), tempfile::tempdir().unwrap());
    let expected: [&[&str]; 4] = [
        &["`inverted`", "radius` is -1"],
        &["`lost`", "not loaded"],
        &["`inverted`", "no triangles"],
        &["`thread`", "no triangles"],
    ];
    assert_says(&warnings_of(|| scene.export(folder.path().join("a.stl")).unwrap()), &expected);
    assert_says(&warnings_of(|| _ = scene.solids()), &expected);
}

#[test]
fn an_invalid_spawned_object_is_told_of_once_for_each_line() {
    let mut scene = Scene::new();
    let said = warnings_of(|| {
        for _ in 0..3 {
            scene.spawn(Sphere::default());
            scene.spawn(Sphere::default().radius(-1.0));
            scene.spawn(Object::from(Sphere::default()).opacity(2.0));
            scene.update(0.0);
        }
    });
    let place = format!("{}:{}:", file!(), line!() - 5);
    assert_says(&said, &[&[&place, "`sphere.radius` is -1"], &[file!(), "`opacity` is 2"]]);
}

#[test]
fn a_name_is_told_of_only_if_it_stays_unknown() {
    let (mut scene, ball) = (Scene::new(), || Object::from(Sphere::default()));
    let said = warnings_of(|| {
        scene.spawn(ball().parent("stand"));
        (0..3).for_each(|_| _ = scene.spawn(ball().parent("stnad")));
        scene.spawn(Tube::along(Path::through(["stand", "hand"].map(Point::from))));
        scene.update(1000.0);
        scene.update(1001.0);
        scene.spawn(ball().name("stand"));
    });
    assert_says(&said, &[]);
    let said = warnings_of(|| (1002..1010).for_each(|time| scene.update(time.into())));
    assert_says(&said, &[&[file!(), "`parent` is `stnad`", "`stand`"], &["`follow` is `hand`"]]);

    let picture = App::new().system(move |tick| _ = tick.scene.spawn(ball().parent("nothing")));
    assert_says(&warnings_of(|| _ = picture.scene_at(0.0).unwrap()), &[&[file!(), "`nothing`"]]);
}
