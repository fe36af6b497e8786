//! Formulas while their scene is edited, reloaded and saved.

use super::{DE_CASTELJAU, place, radius, scene_of, set, show};
use crate::person::{Person, pair, until};
use crate::{assert_near, document};
use lissom::document::{Document, Edit, EditError, Id, Object, PersonId};
use lissom::files::canonical_json;
use lissom::geometry::{Bend, Path, Sphere, Tube, Twist};
use lissom::glam::Vec3;
use lissom::net::Link;
use lissom::parameter::{Data, Parameters};
use std::sync::Arc;
use std::time::{Duration, Instant};

fn change(
    it: &mut Document,
    name: &str,
    how: impl FnOnce(Object) -> Object,
) -> Result<(), EditError> {
    let id = it.named(name).unwrap();
    it.apply(&Edit::Replace { id, object: Arc::new(how(Object::clone(it.get(id).unwrap()))) })
}

/// As someone who joins would open it.
#[track_caller]
fn reopened(document: &Document) -> Document {
    let sent = |object| serde_json::from_value(serde_json::to_value(object).unwrap()).unwrap();
    let objects = document.objects().map(|(_, object)| sent(object));
    Document::new(Default::default(), objects).unwrap()
}

#[test]
fn formulas_follow_a_rename_to_any_name() {
    let mut document = document(DE_CASTELJAU);
    let before = place(&scene_of(&document), "p");
    let longest = "'".repeat(200);
    for mut name in ["curve", "t", "a"] {
        for new in ["curve (Ada O'Neil)", "time", "self", "2", "x.y \"\\\n", "名", &longest, name]
        {
            change(&mut document, name, |it| it.name(new)).unwrap();
            assert_eq!(place(&scene_of(&reopened(&document)), "p"), before, "as {new}");
            name = new;
        }
    }
    assert_eq!(document, crate::document(DE_CASTELJAU));

    let mut own = crate::document("[[object]]\nname = 'a'\nformulas.position.x = 'a.scale.x'");
    change(&mut own, "a", |it| it.name("b")).unwrap();
    assert_eq!(place(&scene_of(&own), "b").x, 1.0);
}

#[test]
fn whatever_is_removed_the_rest_stays_where_it_is() {
    let text = r#"object = [
        { name = "t", slider = { range = [-1, 1], value = -0.5 } },
        { name = "half", value = 0, formulas.value = "t^2 + 0.25" },
        { name = "curve", tube = {}, rotation = [0, 0, 30], formulas.position = "[1, t, 0]" },
        { name = "on", parent = "curve", formulas.position = "along(curve, half + curve.radius)" },
        { name = "child", parent = "on", position = [0, 0, 1] },
        { name = "line", tube.polyline = [[0, 0, 0], "on"] },
        { name = "end", formulas.position = "mix(line.polyline.1, curve.bezier.3, half) + [child.x, 0, 0]" },
    ]"#;
    let names = ["t", "half", "curve", "on", "child", "line", "end"];
    let before = scene_of(&document(text));
    for gone in names {
        let (mut removed, mut unnamed) = (document(text), document(text));
        removed.apply(&Edit::Remove { id: removed.named(gone).unwrap() }).unwrap();
        change(&mut unnamed, gone, |it| it.name(None)).unwrap();
        for after in [removed, unnamed].map(|it| scene_of(&reopened(&it))) {
            for name in names.into_iter().filter(|name| *name != gone) {
                assert_near(place(&after, name), place(&before, name), 1e-5);
            }
        }
    }
}

#[test]
fn a_formula_at_its_limits_stays_valid_when_values_replace_its_names() {
    let zero = "0".repeat(200);
    let formula = format!(
        "{}{}t + length(a){} + [t, {zero}, {zero}].y",
        "t+".repeat(87),
        "(".repeat(15),
        ")".repeat(15)
    );
    let text = format!(
        "object = [{{ name = 't', value = -0.123456 }}, {{ name = 'a', position = [-3, 0, -4] }}, \
         {{ name = 'it', formulas.position.x = '{formula}' }}]"
    );
    let mut document = document(&text);
    for name in ["t", "a"] {
        document.apply(&Edit::Remove { id: document.named(name).unwrap() }).unwrap();
    }
    assert_near(
        place(&scene_of(&reopened(&document)), "it"),
        [5.0 - 88.0 * 0.123456, 0.0, 0.0],
        1e-4,
    );
}

const READ: &str = r#"object = [
    { name = "pipe", tube.polyline = [[0, 0, 0], [0, 1, 0], [0, 2, 0]], roughness = 0.25, deform = [{ bend.angle = 30 }] },
    { name = "it", formulas.position = "[pipe.angle, pipe.polyline.2.y, pipe.roughness]" },
]"#;

#[test]
fn a_number_that_goes_leaves_its_value_and_one_that_gets_a_namesake_is_still_read() {
    let mut document = document(READ);
    let (mut scene, id) = (scene_of(&document), document.named("pipe").unwrap());
    let line = Tube::along(Path::polyline([Vec3::ZERO, Vec3::X]));
    change(&mut document, "pipe", |mut it| {
        it.shape = line.into();
        it.deformed(Twist::default())
    })
    .unwrap();
    document.apply(&Edit::Assign { id, param: "roughness".into(), data: None }).unwrap();
    set(&mut document, "pipe", "deform.0.bend.angle", 45.0);
    show(&mut scene, &document);
    for scene in [scene, scene_of(&reopened(&document))] {
        assert_eq!(place(&scene, "it"), Vec3::new(45.0, 2.0, 0.25));
    }
}

#[test]
fn a_room_mends_formulas_as_a_document_does() {
    let mut expected = document(READ);
    let mut link = Link::alone(expected.clone(), Default::default(), "Ada");
    let id = expected.named("pipe").unwrap();
    let edit = Edit::Assign { id, param: "roughness".into(), data: None };
    expected.apply(&edit).unwrap();
    link.submit(edit);
    link.pump();
    assert_eq!(link.confirmed(), &expected);
}

#[test]
fn an_edit_that_would_break_a_formula_changes_nothing() {
    let text = r#"object = [
        { name = "a", sphere = {}, formulas.position = "b" },
        { name = "b", tube.polyline = [[0, 0, 0]], roughness = 1, formulas.roughness = "0.5" },
        { name = "c", formulas.position = "b.polyline.0" },
    ]"#;
    let mut document = document(text);
    let (b, id) = (document.named("b").unwrap(), Id { creator: PersonId(1), serial: 0 });
    let add = |formula| {
        let object = Object::from(Sphere::default()).name("new").formulas([("radius", formula)]);
        Edit::Add { id, object: Arc::new(object) }
    };
    let assign = |param: &str, data| Edit::Assign { id: b, param: param.into(), data };
    let following = |it: Object| Object::from(Tube::along(Path::polyline(["c"]))).name(it.name);
    let refusals = [
        (change(&mut document, "b", |it| it.parent("a")), "cycle: `a.position` -> `a.position`"),
        (change(&mut document, "b", following), "cycle: `c.position` -> `c.position`"),
        (change(&mut document, "b", |it| it.formulas([("position", "a")])), "cycle"),
        (document.apply(&add("nobody")), "no object has that name"),
        (document.apply(&add("a.height")), "names no parameter"),
        (document.apply(&add("new.radius")), "cycle"),
        (document.apply(&assign("roughness", None)), "has no number"),
        (document.apply(&assign("formulas", Some(Data::new(serde_json::json!({}))))), "a formula"),
    ];
    for (result, cause) in refusals {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(document, crate::document(text));
}

#[test]
fn a_running_scene_takes_up_a_new_formula_and_lets_go_of_an_old_one() {
    for steps in ["", "[[step]]\ntitle = 'One'\n"] {
        let mut document = document(&format!("{steps}[[object]]\nname = 'a'\nsphere.radius = 0.5"));
        let mut scene = scene_of(&document);
        for (formula, expected) in [(Some("2"), 2.0), (Some("3"), 3.0), (None, 0.5)] {
            let formulas: lissom::document::Formulas =
                formula.map(|it| ("radius", it)).into_iter().collect();
            change(&mut document, "a", |it| it.formulas(formulas).deformed(Bend::default()))
                .unwrap();
            show(&mut scene, &document);
            assert_eq!(radius(&scene, "a"), expected);
        }
    }
}

#[test]
fn a_reload_carries_any_version_of_a_file_to_any_other() {
    let versions = [
        "",
        "object = [{ name = 'a', formulas.position.x = 'b.scale.x' }, { name = 'b', formulas.position.y = 'a.scale.y' }]",
        "object = [{ name = 'a', formulas.scale.y = 'b.position.y' }, { name = 'b', sphere = {} }]",
        "object = [{ name = 'a' }, { name = 'b', sphere = {}, formulas.position.y = 'a.scale.y' }]",
        "object = [{ name = 'a', formulas.scale.y = 'c.radius' }, { name = 'c', sphere = {} }]",
        "object = [{ name = 'a', formulas.scale.y = 'c.size.x' }, { name = 'c', box = {} }]",
    ];
    let sorted = |it: &Document| {
        let mut objects = Vec::from_iter(it.objects().map(|(_, object)| Object::clone(object)));
        objects.sort_by_key(|object| object.name.clone());
        objects
    };
    for (before, after) in
        versions.iter().flat_map(|a| versions.map(|b| (document(a), document(b))))
    {
        let (mut room, mut serials) = (before.clone(), 0..);
        let new_id = || Id { creator: PersonId(1), serial: serials.next().unwrap() };
        before.merging(&before, &after, new_id).iter().for_each(|edit| room.apply(edit).unwrap());
        assert_eq!(sorted(&room), sorted(&after));
    }
}

#[test]
fn a_save_keeps_each_formula_as_it_was_written() {
    let text = "[[object]]\nname = \"t\"\nvalue = 1\n\n[[object]]\nsphere = {}\n\n[object.formulas]\n\
                position.x = \"t\" # nested\n\"position.y\" = \"2 * t\" # quoted\nradius = \"0.1\"\n";
    let folder = tempfile::tempdir().unwrap();
    let (path, mut opened) = (folder.path().join("room.toml"), crate::opened(text));
    change(&mut opened.document, "t", |it| it.name("u")).unwrap();
    opened.source.save(&opened.document, &opened.assets, &path).unwrap();
    assert_eq!(std::fs::read_to_string(path).unwrap(), text.replace("t\"", "u\""));

    let respelt = text.replace("position.x", "'position.x'").replace("radius", "sphere.radius");
    assert_eq!(canonical_json(&document(&respelt)), canonical_json(&document(text)));
}

#[test]
fn formulas_keep_their_numbers_when_a_named_pattern_is_copied_in() {
    let text = r#"object = [
        { name = "grain", pattern = {} },
        { name = "a", box = {}, paint.pattern = "grain", deform = [{ displace.pattern = { seed = 1 } }], formulas = { seed = "4", position.x = "self.seed" } },
        { name = "b", formulas.position = "[a.x, a.seed, 0]" },
    ]"#;
    let mut document = document(text);
    document.apply(&Edit::Remove { id: document.named("grain").unwrap() }).unwrap();
    assert_eq!(place(&scene_of(&reopened(&document)), "b"), Vec3::new(4.0, 4.0, 0.0));
}

#[test]
fn an_edit_that_lengthens_a_path_leaves_its_readers_their_point() {
    let text = r#"object = [
        { name = "a", tube.polyline = [[0, 0, 0]], deform = [{ curve.polyline = [[0, 0, 0], [0, 2, 0]] }] },
        { name = "b", formulas.position = "a.polyline.1" },
    ]"#;
    let mut document = document(text);
    let id = document.named("a").unwrap();
    document.apply(&Edit::Extend { id, points: vec![Vec3::X] }).unwrap();
    assert_eq!(place(&scene_of(&reopened(&document)), "b"), 2.0 * Vec3::Y);
}

#[test]
fn a_formula_that_reads_a_copy_out_of_sight_stops_no_other() {
    let text = r#"object = [
        { name = "work", each = "person" },
        { name = "work (Bo)", copy = { of = "work", owners = ["Bo"] }, position = [5, 0, 0] },
        { name = "it", position = [1, 0, 0], formulas.position = { x = "'work (Bo)'.x", y = "2" } },
    ]"#;
    assert_eq!(place(&scene_of(&document(text)), "it"), Vec3::new(1.0, 2.0, 0.0));
}

#[test]
fn a_students_copy_of_a_construction_follows_their_own_slider() {
    let text = r#"object = [
        { name = "work", each = "person", position = [0, 1, -1] },
        { name = "p", parent = "work", formulas.position = "along(curve, t)" },
        { name = "curve", parent = "work", tube = {}, formulas.radius = "0.01 + p.y / 100" },
        { name = "t", parent = "work", slider.value = 0.5 },
    ]"#;
    let (mut teacher, mut student) = pair();
    teacher.switch(document(text), &Default::default());
    let deadline = Instant::now() + Duration::from_secs(60);
    let id = loop {
        [&mut teacher, &mut student].into_iter().for_each(Link::pump);
        let own = student.document().named("t (Ben)");
        match own.filter(|_| student.document().len() == 8) {
            Some(id) => break id,
            None => assert!(Instant::now() < deadline, "no copy came"),
        }
        std::thread::sleep(Duration::from_millis(2));
    };
    student.submit(Edit::Set { id, param: "slider.value".into(), value: 0.25.into() });
    let (mut teacher, mut student) = (Person::at_desk(teacher), Person::at_desk(student));
    until([&mut teacher, &mut student], |[teacher, _]| {
        let value = teacher.document().get(id).and_then(|it| it.get(&"slider.value".into()));
        value.is_some_and(|entry| entry.value == 0.25.into())
    });
    student.step();
    assert_near(place(student.participant.scene(), "p (Ben)"), [0.0, 1.25, -1.0], 1e-6);
    assert_near(place(teacher.participant.scene(), "p"), [0.0, 1.5, -1.0], 1e-6);
}
