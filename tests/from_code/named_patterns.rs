//! A link to a named pattern gives what the pattern itself would, wherever it is used.

use crate::{assert_says, drawn, warnings_of};
use lissom::document::{Document, Edit, Id};
use lissom::files::{self, Opened};
use lissom::geometry::{Form, Source};
use lissom::net::{Door, Link, Setup};
use lissom::parameter::{Data, Parameters};
use lissom::prelude::*;
use lissom::scene::Scene;
use std::sync::Arc;

const ROCK: &str = "{ at = 'position', frequency = 5, octaves = 2 }";

fn user(pattern: &str) -> String {
    format!(
        "[[object]]\nname = 'ball'\nsphere = {{ around = 12, along = 8 }}\n\
         paint = {{ pattern = {pattern} }}\nbump = {{ pattern = {pattern} }}\n\
         deform = [{{ displace = {{ pattern = {pattern} }} }}]\n"
    )
}

fn linked() -> String {
    format!("{}[[object]]\nname = 'rock'\npattern = {ROCK}\n", user("'rock'"))
}

fn open(text: &str) -> Opened {
    files::parse(text, "test.toml", ".").unwrap_or_else(|error| panic!("{error}"))
}

/// The ball is 0, and the rock 1.
fn id(place: u32) -> Id {
    Id::in_scene(place)
}

fn replace(document: &Document, id: Id, change: impl FnOnce(Object) -> Object) -> Edit {
    Edit::Replace { id, object: Arc::new(change(Object::clone(document.get(id).unwrap()))) }
}

/// The rows that the shaders read for the only thing that is drawn.
fn look(scene: &Scene) -> Vec<[u32; 4]> {
    let list = drawn(scene);
    let [item] = &list.items[..] else { panic!("{} are drawn", list.items.len()) };
    let mut rows = item.form.parameter_rows().to_vec();
    item.appearance.paint.as_ref().unwrap().pack(0.0, &mut rows);
    item.appearance.bump.as_ref().unwrap().pack(0.0, &mut rows);
    rows.iter().map(|row| row.to_array().map(f32::to_bits)).collect()
}

fn at_frequency(frequency: u32) -> Scene {
    Scene::at(&open(&user(&ROCK.replace('5', &frequency.to_string()))), 0.0)
}

#[test]
fn one_edit_changes_every_use_and_the_export() {
    let mut opened = open(&linked());
    let mut scene = Scene::at(&opened, 0.0);
    assert_eq!(look(&scene), look(&at_frequency(5)));
    let edit = Edit::Set { id: id(1), param: "pattern.frequency".into(), value: 9f32.into() };
    opened.document.apply(&edit).unwrap();
    scene.sync(&opened.document, &opened.assets);
    scene.update(0.0);
    assert_eq!(look(&scene), look(&at_frequency(9)));
    let glb = |scene: &Scene| files::encode_glb(&scene.solids()).unwrap();
    assert!(glb(&scene) == glb(&at_frequency(9)) && glb(&scene) != glb(&at_frequency(5)));

    let before = drawn(&scene);
    scene.update(0.0);
    assert!(drawn(&scene).shows_the_same_as(&before), "a still scene would be drawn again");
}

#[test]
fn an_animation_reaches_every_use_in_the_same_frame() {
    let text = linked() + "animate = [{ parameter = 'frequency', amplitude = 2, period = 4 }]";
    assert_eq!(look(&Scene::at(&open(&text), 1.0)), look(&at_frequency(7)));
}

#[test]
fn a_spawned_object_links_to_the_rooms_pattern_or_to_a_spawned_one() {
    let written = open(&linked()).document;
    let [ball, rock] = [id(0), id(1)].map(|id| Object::clone(written.get(id).unwrap()));
    let mut scene = Scene::at(&open(&format!("[[object]]\nname = 'rock'\npattern = {ROCK}")), 0.0);
    scene.spawn(ball);
    scene.update(0.0);
    assert_eq!(look(&scene), look(&at_frequency(5)));
    let Shape::Pattern(pattern) = rock.shape else { panic!() };
    scene.spawn(Object::from(pattern.frequency(9.0)).name("rock"));
    scene.update(0.0);
    assert_eq!(look(&scene), look(&at_frequency(9)));
}

#[test]
fn a_system_sets_a_spawned_pattern_and_its_user() {
    let (written, mut frame) = (open(&linked()).document, 0);
    let app = App::new().system(move |tick| {
        frame += 1;
        if frame == 1 {
            written.objects().for_each(|(_, object)| _ = tick.scene.spawn(Object::clone(object)));
        } else {
            assert!(tick.set("rock", "frequency", 9.0) && tick.set("ball", "position.x", 1.0));
        }
    });
    assert_eq!(look(&app.scene_after(0.1).unwrap()), look(&at_frequency(9)));
}

#[test]
fn a_guest_sees_the_same() {
    let Opened { document, assets, .. } = open(&linked());
    let door = Door::at("127.0.0.1:0".parse().unwrap());
    let host = Link::host(Setup::new(document.clone(), assets), door, "Ada").unwrap();
    let to = host.server().unwrap().invitation();
    let guest = Link::join(&to.address, &to.code, "Ben", |_| ()).unwrap();
    assert_eq!(*guest.document(), document);
}

#[test]
fn links_follow_a_new_name_and_are_saved_as_names() {
    let (mut opened, folder) = (open(&linked()), tempfile::tempdir().unwrap());
    opened.document.apply(&replace(&opened.document, id(1), |it| it.name("stone"))).unwrap();
    assert_eq!(opened.document, open(&linked().replace("'rock'", "'stone'")).document);
    let path = folder.path().join("a.toml");
    opened.source.save(&opened.document, &opened.assets, &path).unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap().matches("pattern = \"stone\"").count(), 3);

    opened.document.apply(&Edit::Remove { id: id(1) }).unwrap();
    opened.source.save(&opened.document, &opened.assets, &path).unwrap();
    assert_eq!(files::open(&path).unwrap().document, opened.document);
}

#[test]
fn however_a_named_pattern_goes_each_use_is_left_a_copy() {
    let (document, copied) = (open(&linked()).document, open(&user(ROCK)).document);
    for edit in [
        Edit::Remove { id: id(1) },
        replace(&document, id(1), |it| it.name(None)),
        replace(&document, id(1), |_| Object::default().name("rock")),
        replace(&document, id(1), |_| Object::default().name("other")),
    ] {
        let mut document = document.clone();
        document.apply(&edit).unwrap();
        assert_eq!(document.get(id(0)), copied.get(id(0)), "{edit:?}");
    }
}

#[test]
fn a_copy_leaves_its_user_valid() {
    let text = "[[object]]\nsphere = {}\nbump = { pattern = 'rock', bumpiness = [1, 2, 3] }\n\
                deform = [{ wave = {} }]\nsliders = ['speed', 'bumpiness.z', 'bumpiness.y']\n\
                [[object]]\nname = 'rock'\npattern = {}";
    let mut document = open(text).document;
    document.apply(&Edit::Remove { id: id(1) }).unwrap();
    let user = document.get(id(0)).unwrap();
    assert_eq!(user.validate(), Ok(()));
    let sliders = user.sliders.iter().map(|slider| &slider.parameter);
    assert!(sliders.eq(["deform.0.wave.speed", "bumpiness.y"]), "{:?}", user.sliders);
}

#[test]
fn no_edit_leaves_a_link_to_nothing() {
    let mut document = open(&linked()).document;
    let before = document.clone();
    let painted =
        |name: &str| Object::from(Sphere::default()).paint(Paint::default().pattern(name));
    let assign =
        |id, param: &str, data: Option<Data>| Edit::Assign { id, param: param.into(), data };
    for edit in [
        Edit::Add { id: id(2), object: painted("ball").into() },
        replace(&document, id(0), |_| painted("sand")),
        replace(&document, id(1), |_| painted("rock").name("rock")),
        replace(&document, id(1), |it| it.paint(Paint::default().pattern("rock"))),
        replace(&document, id(0), |it| {
            it.paint(Paint::default().pattern(Pattern::from("rock").seed(1)))
        }),
        assign(id(0), "paint.pattern", Some("sand".into())),
        assign(id(1), "pattern", None),
        assign(id(1), "pattern", Some("rock".into())),
        Edit::Set { id: id(0), param: "paint.pattern.frequency".into(), value: 2f32.into() },
    ] {
        assert!(document.apply(&edit).is_err() && document == before, "{edit:?}");
    }
}

#[test]
fn a_wrong_name_is_told_of_with_its_place() {
    for (text, expected) in [
        (linked().replacen("'rock'", "'rokc'", 1), ["test.toml:4:", "did you mean `rock`?"]),
        (linked().replacen("'rock'", "'ball'", 1), ["test.toml:4:", "not a `pattern`"]),
        (user("'rock'"), ["test.toml:6:", "no pattern has a name"]),
        (user("{ frequncy = 2 }"), ["test.toml:", "did you mean `frequency`?"]),
    ] {
        assert_says(
            &[files::parse(&text, "test.toml", ".").unwrap_err().to_string()],
            &[&expected],
        );
    }

    let (mut scene, stack) = (Scene::new(), [Displace::default().pattern("ball").into()]);
    let said = warnings_of(|| {
        scene.spawn(Object::from(Sphere::default()).name("ball").deform(stack.clone()));
        scene.finish_loading();
    });
    assert_says(&said, &[&[file!(), "`pattern` is `ball`", "not a pattern"]]);
    let form = Form::new(Source::Generated(&Sphere::default()), &stack, 0.0);
    assert_eq!(form.try_mesh(None).unwrap_err().param.as_str(), "deform.0.displace.pattern");
}

#[test]
fn a_spawned_paint_or_bump_with_a_misspelt_pattern_is_logged() {
    let (ball, rock) = (|| Object::from(Sphere::default()), Object::from(Pattern::default()));
    for user in [
        ball().paint(Paint::default().pattern("rokc")),
        ball().bump(Bump::default().pattern("rokc")),
    ] {
        let mut scene = Scene::new();
        let said = warnings_of(|| {
            scene.spawn(rock.clone().name("rock"));
            scene.spawn(user);
            scene.finish_loading();
        });
        assert_says(&said, &[&[file!(), "`pattern` is `rokc`", "did you mean `rock`?"]]);
    }
}

#[cfg(feature = "glsl")]
#[test]
fn a_named_patterns_shader_is_read_with_the_scene() {
    let text = user("'cells'")
        + "[[object]]\nname = 'cells'\npattern = { shader = { file = 'cells.glsl', parameters = { scatter = 1 } } }";
    let opened = files::parse(&text, "test.toml", "docs/scenes").unwrap();
    assert!(opened.assets.len() == 1 && opened.document.assets().all(|it| it.hash().is_some()));
}
