//! Clips of nodes, skins and morph targets.

use super::creature::{clip, creature};
use super::reference::{Reference, difference};
use super::{meshes, try_open, with_creature};
use crate::support::{Folder, TRIANGLE_OBJ, assert_says, decode, pointers};
use lissom::files;
use lissom::geometry::{Bend, Form, Source};
use lissom::glam::Vec3;
use lissom::scene::{DrawList, Posing, Ray, Scene};
use serde_json::json;

#[track_caller]
fn assert_posed(scene: &Scene, clips: &[(usize, f64)]) {
    let off = difference(&meshes(scene), &Reference::new(&creature().glb()).triangles(clips));
    assert!(off < 2e-5, "{clips:?} is out by {off} of its size");
}

#[test]
fn each_clip_loops_on_the_clock_as_the_specification_says() {
    let model = decode(creature().glb());
    assert_eq!(Vec::from_iter(model.clips()), ["Wave", "Swell"]);
    assert!(model.warnings.is_empty(), "{:?}", model.warnings);
    assert_eq!(Reference::new(&creature().glb()).clips()[0], ("Wave".into(), 2.0));
    for time in [0.0, 0.2, 0.45, 0.9, 1.3, 1.9, 86_400.7] {
        let at = |keys| Scene::at(&with_creature(keys), time);
        assert_posed(&at(""), &[]);
        assert_posed(&at("play = false"), &[]);
        assert_posed(&at("play = true"), &[(0, time % 2.0)]);
        assert_posed(&at("play = 'Swell'"), &[(1, time % 1.0)]);
        assert_posed(&at("play = 'all'"), &[(0, time % 2.0), (1, (time % 2.0).min(1.0))]);
        assert_posed(
            &at("play = { speed = -0.5, time = 1 }"),
            &[(0, (1.0 - time / 2.0).rem_euclid(2.0))],
        );
        assert_posed(&at("play = { time = 2 }"), &[(0, 2.0)]);
        assert_posed(&at("play = true\nformulas = { 'play.time' = '0.25 + 0.5' }"), &[(0, 0.75)]);
    }
}

#[test]
fn a_running_scene_moves_on_and_a_held_one_stays_the_same_picture() {
    for (keys, is_still) in [("play = true", false), ("play = { time = 0.4 }", true)] {
        let mut scene = Scene::at(&with_creature(keys), 0.0);
        let [before, after] = [0.1, 0.4].map(|time| {
            let mut list = DrawList::default();
            scene.update(time);
            scene.draw(&[], &mut list);
            list
        });
        assert_eq!(before.shows_the_same_as(&after), is_still);
        assert_posed(&scene, &[(0, 0.4)]);
    }
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let limb = "ik = [{ joints = ['Shoulder', 'Elbow', 'Wrist'] }]";
    let opened =
        with_creature(&format!("play = 'all'\n{limb}\ndeform = [{{ bend = {{ angle = 30 }} }}]"));
    let (mut scene, mut list) = (Scene::at(&opened, 0.0), DrawList::default());
    let mut frames = |times: std::ops::Range<u32>| {
        for time in times {
            scene.update(0.01 * f64::from(time));
            scene.draw(&[], &mut list);
        }
    };
    frames(0..5);
    assert_eq!(allocation_counter::measure(|| frames(5..20)).count_total, 0);
}

#[test]
fn a_system_can_change_the_clip_and_take_it_away() {
    let mut scene = Scene::at(&with_creature("name = 'it'\nplay = { time = 1 }"), 0.0);
    let entity = scene.named("it").unwrap();
    scene.world_mut().get::<&mut Posing>(entity).unwrap().play = "Swell".into();
    scene.update(0.5);
    assert_posed(&scene, &[(1, 0.5)]);
    scene.world_mut().remove_one::<Posing>(entity).unwrap();
    scene.update(0.5);
    scene.finish_loading();
    assert_posed(&scene, &[]);
}

#[test]
fn the_pose_comes_before_the_stack_whose_range_stays_that_of_the_default_pose() {
    let straight = Scene::at(&with_creature("play = 'all'"), 0.6);
    let keys = "play = 'all'\nsubdivide = false\ndeform = [{ bend = { angle = 70 } }]";
    let bounds = decode(creature().glb()).bounds();
    let source = Source::Mesh { bounds, scale: 1.0, offset: Vec3::ZERO };
    let bend = Form::new(source, &[Bend::default().angle(70.0).into()], 0.0);
    let mut scene = Scene::at(&with_creature(keys), 0.0);
    [0.3, 0.6].into_iter().for_each(|time| scene.update(time));
    for (bent, posed) in meshes(&scene).iter().zip(meshes(&straight)) {
        for (found, given) in bent.vertices.iter().zip(&posed.vertices) {
            crate::assert_near(found.position, bend.apply(given).position, 1e-5);
        }
    }
}

#[test]
fn slicing_does_not_change_the_surface_of_a_pose() {
    for (clip, time) in [("Wave", 0.5), ("Wave", 1.9), ("Swell", 0.7)] {
        let [coarse, fine] = ["", "deform = [{ bend = { angle = 0 } }]"]
            .map(|stack| Scene::at(&with_creature(&format!("play = '{clip}'\n{stack}")), time));
        let vertices = &meshes(&fine)[0].vertices;
        assert!(vertices.len() > 10 * meshes(&coarse)[0].vertices.len());
        for vertex in vertices {
            let hit = coarse.touch(vertex.position, 0.1, |_| true).unwrap();
            assert!(hit.distance < 3e-4, "{clip} at {time}: {hit:?}");
        }
    }
}

#[test]
fn bounds_hold_it_and_picking_finds_it_where_it_is_posed_and_bent() {
    let opened =
        with_creature("play = 'all'\nfit = 1\nup = 'z'\ndeform = [{ twist = { angle = 50 } }]");
    for time in [0.1, 0.5, 1.8] {
        let (scene, mut list) = (Scene::at(&opened, time), DrawList::default());
        scene.draw(&[], &mut list);
        let around = list.items[0].form.bounds();
        assert!(around.size().length() < 3.0, "{around:?}");
        for [a, b, c] in meshes(&scene).iter().flat_map(|mesh| mesh.corners().step_by(7)) {
            let (middle, outward) = ((a + b + c) / 3.0, (b - a).cross(c - a));
            assert_eq!(middle.clamp(around.min, around.max), middle);
            if outward.length() > 1e-6 {
                let ray = Ray {
                    origin: middle + outward.normalize() * 1e-3,
                    direction: -outward.normalize(),
                };
                assert!(
                    scene.pick(ray, |_| true).is_some_and(|hit| hit.distance < 1.1e-3),
                    "{ray:?}"
                );
            }
        }
    }
}

#[test]
fn a_slider_for_the_time_spans_the_clip_and_holds_it() {
    for name in ["time", "play.time"] {
        let scene = Scene::at(&with_creature(&format!("play = 'Wave'\nsliders = ['{name}']")), 0.7);
        let [knob] = scene.grips() else { panic!("{:?}", scene.grips()) };
        assert_eq!(
            (knob.handle.param.as_str(), knob.limits.min, knob.limits.max),
            ("play.time", 0.0, 2.0)
        );
        assert_posed(&scene, &[(0, 0.0)]);
    }
}

#[test]
fn flat_faces_keep_their_own_normals_as_they_morph() {
    let mut file = creature();
    file.primitive()["attributes"].as_object_mut().unwrap().remove("NORMAL");
    (file.json["nodes"][0]["skin"], file.json["meshes"][0]["weights"]) =
        (json!(null), json!([0, 0]));
    let swell = file.primitive()["targets"][0].clone();
    let none = file.floats("VEC3", &[0.0; 108]);
    file.primitive()["targets"] = json!([swell, { "POSITION": none }]);
    let scene = Scene::at(
        &try_open("flat.glb", file.glb(), "play = { clip = 'Swell', time = 1 }").unwrap(),
        0.0,
    );
    let mesh = &meshes(&scene)[0];
    for (triangle, [a, b, c]) in mesh.triangles.iter().zip(mesh.corners()).take(64) {
        crate::assert_near(
            mesh.vertices[triangle[0] as usize].normal,
            (b - a).cross(c - a).normalize(),
            0.01,
        );
    }
}

#[test]
fn lines_move_with_their_joints_and_are_exported_only_from_a_model_with_no_faces() {
    let mut file = creature();
    let mut lines = file.primitive().clone();
    lines["mode"] = json!(3);
    file.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(lines.clone());
    let with_faces = Scene::at(&try_open("both.glb", file.glb(), "play = 'all'").unwrap(), 0.5);
    assert_posed(&with_faces, &[(0, 0.5), (1, 0.5)]);

    (file.json["meshes"][0]["primitives"], file.json["scenes"][0]["nodes"]) =
        (json!([lines]), json!([0]));
    let alone =
        meshes(&Scene::at(&try_open("lines.glb", file.glb(), "play = 'all'").unwrap(), 0.5));
    let faces = Scene::at(&with_creature("play = 'all'"), 0.5);
    assert!(alone[0].vertices.iter().all(|it| faces.touch(it.position, 0.01, |_| true).is_some()));
}

#[test]
fn clips_of_one_name_are_told_apart_and_the_later_of_two_channels_counts() {
    let mut file = creature();
    file.json["animations"][1]["name"] = json!("Wave");
    let channels = file.json["animations"][0]["channels"].as_array_mut().unwrap();
    channels.insert(0, json!({ "sampler": 2, "target": { "node": 5, "path": "translation" } }));
    let at = |keys| Scene::at(&try_open("twins.glb", file.glb(), keys).unwrap(), 0.5);
    assert_posed(&at("play = 'Wave'"), &[(0, 0.5)]);
    assert_posed(&at("play = 'Wave 2'"), &[(1, 0.5)]);
}

#[test]
fn a_part_that_appears_late_keeps_its_shape() {
    let mut file = creature();
    let times = Vec::from_iter((0..300u16).map(|key| f32::from(key) / 100.0));
    let scales =
        Vec::from_iter(times.iter().flat_map(|&it| [if it < 2.8 { 1e-6 } else { 1.0 }; 3]));
    file.json["animations"] =
        json!([clip(&mut file, "Late", &[(5, "scale", "STEP", &times, &scales)])]);
    file.json["nodes"][5]["scale"] = json!([1e-6, 1e-6, 1e-6]);
    let scene = Scene::at(&try_open("late.glb", file.glb(), "play = true").unwrap(), 2.9);
    assert!(
        difference(&meshes(&scene), &Reference::new(&file.glb()).triangles(&[(0, 2.9)])) < 2e-5
    );
}

#[test]
fn too_much_to_pose_or_to_morph_is_refused() {
    let (folder, mut file) = (Folder::new(), creature());
    file.json["nodes"].as_array_mut().unwrap().resize(8000, json!({}));
    file.json["skins"][0] = json!({ "joints": Vec::from_iter(7..8000) });
    file.json["scenes"][0]["nodes"] = json!(Vec::from_iter([0, 1].into_iter().chain(10..8000)));
    folder.write("many.glb", file.glb());
    let crowd = |count, play| {
        let object = format!("[[object]]\nmodel = 'many.glb'\nplay = {play}\n");
        files::open(folder.write("crowd.toml", object.repeat(count)))
    };
    assert!(crowd(100, true).is_ok() && crowd(200, false).is_ok());
    assert_says(crowd(200, true).unwrap_err(), "past 1000000 moving joints");

    let mut file = creature();
    file.primitive()["targets"] = json!(vec![json!({}); 5000]);
    let places = file.floats("VEC3", &[0.0; 3 * 5000]);
    let copies = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } });
    file.json["nodes"][0] = json!({ "mesh": 0, "extensions": copies });
    assert_says(try_open("copies.glb", file.glb(), "").unwrap_err(), "morph targets between them");
}

#[test]
fn each_way_to_write_it_is_saved_as_it_was() {
    for play in ["true", "\"Swell\"", "{ clip = \"Swell\", speed = 2 }"] {
        let folder = Folder::new();
        folder.write("creature.glb", creature().glb());
        let opened = files::open(
            folder.write("a.toml", format!("[[object]]\nmodel = 'creature.glb'\nplay = {play}\n")),
        )
        .unwrap();
        let object = opened.document.objects().next().unwrap().1;
        let sent: lissom::document::Object =
            serde_json::from_str(&serde_json::to_string(object).unwrap()).unwrap();
        assert_eq!(sent, **object);
        files::Source::default()
            .save(&opened.document, &opened.assets, folder.path("b.toml"))
            .unwrap();
        assert_says(folder.read("b.toml"), &format!("play = {play}"));
    }
}

#[test]
fn mistakes_are_named() {
    let refusal = |keys| try_open("creature.glb", creature().glb(), keys).unwrap_err();
    assert_says(refusal("play = 'wave'"), "scene.toml:3");
    assert_says(refusal("play = 'wave'"), "no such clip; did you mean `Wave`");
    assert_says(refusal("play = 2"), "a clip's name in quotes");
    assert_says(refusal("play = { sped = 2 }"), "`speed`");
    assert_says(crate::refusal("[[object]]\nbox = {}\nplay = true"), "only to a `model`");
    let mirrored = "[[object]]\nbox = {}\nnormal_map = 'a.png'\ntiling = [1, -1]";
    assert_says(crate::refusal(mirrored), "would invert the `normal_map`");
    let statue = try_open("statue.obj", TRIANGLE_OBJ, "play = true").unwrap();
    assert_says(&statue.warnings[0], "has no animation");
}

#[test]
fn a_damaged_clip_is_left_out_and_the_rest_plays() {
    let clean = creature();
    let scalars = |numbers: &[f32]| {
        let mut file = clean.clone();
        let input = file.accessor(bytemuck::cast_slice(numbers), 5126, "SCALAR", numbers.len());
        file.json["animations"][0]["samplers"][0]["input"] = json!(input);
        file
    };
    let mut damaged = vec![
        scalars(&[]),
        scalars(&[0., 2., 1.]),
        scalars(&[0., f32::NAN, 1.]),
        scalars(&[0., 1., 2., 3.]),
    ];
    for (place, value) in [
        ("/channels/0/sampler", json!(9)),
        ("/channels/0/target/node", json!(99)),
        ("/samplers/0/output", json!(999)),
        ("/samplers", json!("none")),
    ] {
        *damaged.push_mut(clean.clone()).json["animations"][0].pointer_mut(place).unwrap() = value;
    }
    for file in damaged {
        let opened = try_open("damaged.glb", file.glb(), "play = true").unwrap();
        assert_says(&opened.warnings[0], "animation 1 is left out");
        assert_posed(&Scene::at(&opened, 0.5), &[(1, 0.5)]);
    }
}

#[test]
fn no_number_in_a_rig_can_make_it_panic() {
    let (clean, mut all, mut loaded) = (creature(), Vec::new(), 0);
    for key in ["nodes", "skins", "animations", "meshes", "scenes"] {
        pointers(&clean.json[key], format!("/{key}"), &mut all);
    }
    all.retain(|place| clean.json.pointer(place).unwrap().is_number());
    let keys =
        "play = 'all'\nik = [{ joints = ['Shoulder', 'Elbow', 'Wrist'], target = [1, 1, 1] }]";
    for (place, value) in all.iter().flat_map(|it| [0.0, 1.0, 5.0, -1e30].map(|value| (it, value)))
    {
        let mut file = clean.clone();
        *file.json.pointer_mut(place).unwrap() = json!(value);
        let Ok(opened) = try_open("odd.glb", file.glb(), keys) else { continue };
        let scene = Scene::at(&opened, 0.6);
        scene.pick(Ray { origin: Vec3::new(0.5, 1.0, 3.0), direction: Vec3::NEG_Z }, |_| true);
        loaded += usize::from(!meshes(&scene).is_empty());
    }
    assert!(loaded > all.len(), "only {loaded} were tried to the end");
}
