//! A function that returns a `Result` answers bad arguments with it. `tests/gpu` has the GPU's.

use crate::triangle;
use lissom::app::{LESSONS, Launch, open_scene};
use lissom::avatar::{Limb, Proportions};
use lissom::document::{Alpha, Appearance, Asset, AssetHash, Assets, Document, Id, Image, Texture};
use lissom::files::{self, Progress, Solid};
use lissom::geometry::Mesh;
use lissom::net::{Code, Door, Link, Server, Setup};
use lissom::parameter::{Parameters, Value};
use lissom::prelude::*;
use lissom::scene::{Scene, Stack};
use std::sync::Arc;

const ODD: [f32; 7] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1.0, 0.0, 1e-44];
const TEXTS: [&str; 12] = [
    "",
    " ",
    "\0",
    "#",
    "#é1",
    "#€€",
    "ééé",
    ".",
    "..",
    "a..b",
    "0.99999999999999999999",
    "\u{202e}",
];

fn broken_meshes() -> [Mesh; 5] {
    let damages: [fn(&mut Mesh); 5] = [
        |mesh| mesh.triangles.clear(),
        |mesh| mesh.vertices.clear(),
        |mesh| mesh.triangles[0][1] = u32::MAX,
        |mesh| mesh.vertices[0].position.x = f32::NAN,
        |mesh| mesh.vertices[0].uv.x = f32::INFINITY,
    ];
    damages.map(|damage| {
        let mut mesh = triangle();
        damage(&mut mesh);
        mesh
    })
}

fn broken_images() -> [Image; 6] {
    let most = u32::MAX;
    [(0, 0, 0), (0, 1, 4), (2, 2, 15), (1, 1, 8), (most, most, 4), (1 << 31, 1 << 31, 0)]
        .map(|(width, height, bytes)| Image { width, height, rgba: vec![0; bytes] })
}

fn one_object(object: Object) -> Document {
    Document::new(Settings::default(), [object]).unwrap()
}

#[test]
fn broken_images_and_meshes_are_not_written() {
    let folder = tempfile::tempdir().unwrap();
    for image in broken_images() {
        assert!(files::encode_png(&image).is_err());
        assert!(files::write_png(&image, folder.path().join("a.png")).is_err());
        let mut look = Appearance::default();
        look.normal_texture = Some(Texture::from(Arc::new(image)));
        assert!(files::encode_glb(&[Solid::new("a", triangle(), look.into())]).is_err());
    }
    for mesh in broken_meshes() {
        assert!(App::new().with_mesh(mesh.clone(), Object::default()).scene_at(0.0).is_err());
        let solids = [Solid::new("a", mesh, Arc::default())];
        assert!(files::encode_glb(&solids).is_err());
        for name in ["a.glb", "a.obj", "a.stl"] {
            assert!(files::export(&solids, folder.path().join(name)).is_err());
        }
    }
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn odd_numbers_in_a_solid_give_an_error_or_a_file_that_opens() {
    let changes: [fn(&mut Solid, &mut Appearance, f32); 10] = [
        |solid, _, odd| solid.mesh.vertices[0].normal = Vec3::splat(odd),
        |solid, _, odd| solid.mesh.vertices[0].du = Vec3::splat(odd),
        |solid, _, odd| solid.time = odd.into(),
        |_, look, odd| look.color.x = odd,
        |_, look, odd| (look.metallic, look.roughness) = (odd, odd),
        |_, look, odd| look.emission.y = odd,
        |_, look, odd| look.normal_strength = odd,
        |_, look, odd| look.alpha = Alpha::Cutout(odd),
        |_, look, odd| look.paint.as_mut().unwrap().pattern.layer.frequency = odd.into(),
        |_, look, odd| {
            let pattern = &mut look.paint.as_mut().unwrap().pattern;
            (pattern.layer.octaves, pattern.channels) = (odd as u32, odd as u32);
            (pattern.layer.persistence, pattern.layer.lacunarity) = (odd, odd);
        },
    ];
    for (index, change) in changes.into_iter().enumerate() {
        for odd in ODD {
            let (mut solid, mut look) =
                (Solid::new("a", triangle(), Arc::default()), Appearance::default());
            let pattern = Pattern::default().at(Coordinates::Position).animating(true);
            look.paint = Some(Paint::default().pattern(pattern));
            look.normal_texture =
                Some(Arc::new(Image { width: 1, height: 1, rgba: vec![9; 4] }).into());
            change(&mut solid, &mut look, odd);
            solid.appearance = look.into();
            if let Ok(glb) = files::encode_glb(&[solid]) {
                let text = String::from_utf8_lossy(&glb);
                assert!(!text.contains("null"), "change {index} to {odd}");
                files::decode_model(&glb, &Progress::default()).unwrap();
            }
        }
    }
}

#[test]
#[allow(deprecated)]
fn paths_that_name_no_file_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (image, solids) = (
        Image { width: 1, height: 1, rgba: vec![0; 4] },
        [Solid::new("a", triangle(), Arc::default())],
    );
    let mut opened = files::parse("[[object]]\nsphere = {}", "", "").unwrap();
    let scene = Scene::at(&opened, 0.0);
    let inside = [".", "..", "a\0.glb", "missing/a.glb", "missing/..", &"é".repeat(3000)];
    for path in inside.map(|name| folder.path().join(name)).into_iter().chain(["".into()]) {
        assert!(files::open(&path).is_err() && open_scene(Some(&path)).is_err(), "{path:?}");
        assert!(App::open(&path).scene_at(0.0).is_err());
        assert!(
            files::write_png(&image, &path).is_err()
                && files::write_whole(&path, |_| Ok(())).is_err()
        );
        assert!(files::export(&solids, &path).is_err() && scene.export(&path).is_err());
        assert!(opened.source.save(&opened.document, &opened.assets, &path).is_err());
        let model = one_object(Object::model(path.to_str().unwrap()));
        assert!(files::load_assets(&model, &path).is_err());
        assert!(files::parse("[[object]]\nmodel = 'none.glb'", "\0", &path).is_err());
    }
    let absent = one_object(Asset::Hash(AssetHash([7; 32])).into());
    assert!(opened.source.save(&absent, &Assets::new(), folder.path().join("a.toml")).is_err());
}

#[test]
fn text_and_bytes_that_mean_nothing_are_refused() {
    for text in TEXTS {
        assert!(text.parse::<Color>().is_err() && text.parse::<Spacing>().is_err(), "{text:?}");
        assert_eq!(text.parse::<Code>().is_ok(), text.chars().count() >= 4);
        assert!(files::decode_image(text.as_bytes()).is_err());
        assert!(files::decode_model(text.as_bytes(), &Progress::default()).is_err());
        assert!(Launch::parse([text]).is_err() && Launch::parse(["--listen", text]).is_err());
        let mut object = Object::from(Tube::default());
        for name in [text.to_owned(), format!("tube.through.{text}"), format!("position.{text}")] {
            assert!(object.set(&name.as_str().into(), Value::Choice(255)).is_err());
            assert!(object.find(&format!("{name}?")).is_err());
        }
        let mut lesson = LESSONS[0];
        (lesson.name, lesson.text) = (text, "[[");
        assert!(lesson.open().is_err());
    }
}

#[test]
fn lengths_that_no_body_has_are_refused() {
    for odd in [f32::NAN, f32::INFINITY, -1.0, 0.0] {
        assert!(Limb::new(odd, 0.3).is_err() && Limb::new(0.3, odd).is_err());
        for index in 0..4 {
            let mut lengths = [1.6, 0.4, 0.3, 0.25];
            lengths[index] = odd;
            let [a, b, c, d] = lengths;
            assert!(Proportions::new(a, b, c, d).is_err(), "{lengths:?}");
        }
    }
}

/// Every setting of every kind of shape and deformer, at each odd value.
#[test]
fn a_setting_that_a_document_refuses_is_safe_to_export() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.stl");
    let shapes = ["tube", "ribbon", "box", "sphere", "cylinder", "torus", "plane", "limb", "sweep"];
    let deformers = lissom::geometry::DeformerKind::KEYS.iter().filter(|key| **key != "shader");
    let texts = (shapes.iter().map(|key| format!("{key} = {{}}")))
        .chain(["revolve = { radii = [0.1, 0.2] }".into()])
        .chain(
            deformers.map(|key| format!("box = {{ segments = 2 }}\ndeform = [{{ {key} = {{}} }}]")),
        );
    let mut written = 0;
    for text in texts {
        let opened = files::parse(&format!("[[object]]\nname = 'it'\n{text}"), "", "").unwrap();
        let sound = opened.document.objects().next().unwrap().1;
        for (entry, odd) in
            sound.entries().into_iter().flat_map(|it| ODD.map(|odd| (it.clone(), odd)))
        {
            let mut object = Object::clone(sound);
            let node = entry
                .param
                .keys()
                .try_fold(&mut object as &mut dyn Parameters, |node, key| node.part_mut(key));
            let node = node.unwrap();
            if !(node.assign(Value::Number(odd)) || node.assign(Value::Whole(odd as u32))) {
                continue;
            }
            let checked =
                Document::with_ids(Settings::default(), [(Id::in_scene(0), object.clone().into())]);
            assert!(checked.is_err() || !odd.is_nan() || matches!(entry.value, Value::Whole(_)));
            if checked.is_err() && (object.shape != sound.shape || object.deform != sound.deform) {
                // Only a system can put this in a scene.
                let mut scene = Scene::at(&opened, odd.into());
                let entity = scene.named("it").unwrap();
                scene.world_mut().insert(entity, (object.shape, Stack(object.deform))).unwrap();
                scene.update(0.0);
                written += usize::from(scene.export(&path).is_ok());
            }
        }
    }
    assert!(written > 0);
}

/// Each of these is refused as it is read, before any name is looked up or any socket is opened.
#[test]
fn malformed_addresses_are_refused() {
    let code = "abcd".parse().unwrap();
    for address in
        ["", " ", ":", "/", "1.2.3", "1.2.3.4:99999", "é:é", "http://", "https://é", "http://[::1"]
    {
        let refusal = Link::join(address, &code, "Ada", |_| ()).map(drop).unwrap_err();
        assert!(matches!(refusal, lissom::net::Error::Address { .. }), "{refusal}");
    }
}

#[test]
fn a_room_refuses_what_it_cannot_share_and_takes_any_name() {
    let door = || Door::at("127.0.0.1:0".parse().unwrap());
    let unread = || one_object(Object::model("unread.glb"));
    let absent = || one_object(Asset::Hash(AssetHash([7; 32])).into());
    let mut server = Server::start(Setup::default(), door()).unwrap();
    for document in [unread, absent] {
        assert!(Server::start(Setup::new(document(), Assets::new()), door()).is_err());
        assert!(Link::host(Setup::new(document(), Assets::new()), door(), "Ada").is_err());
        assert!(server.revise(document(), Assets::new()).is_err());
    }
    let to = server.invitation();
    assert!(Server::start(Setup::default(), Door::at(to.address.parse().unwrap())).is_err());
    for name in ["", "\0\n", &"é".repeat(100_000)] {
        let mut guest = Link::join(&to.address, &to.code, name, |_| ()).unwrap();
        assert!(guest.start_hosting(door()).is_err());
        let mut host = Link::host(Setup::default(), door(), name).unwrap();
        assert!(host.start_hosting(door()).is_err());
        assert!(guest.close().is_ok() && host.close().is_ok());
        assert!(host.start_hosting(door()).is_err() && host.close().is_ok());
    }
    assert!(server.close().is_ok() && server.close().is_ok());
    assert!(server.revise(Document::default(), Assets::new()).is_err());
}
