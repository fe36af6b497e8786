//! Edits to a document, and the links between its objects.

use crate::{assert_near, document, refusal};
use lissom::document::{Document, Edit, EditError, Id, Object, PersonId};
use lissom::glam::Vec3;
use lissom::parameter::Value;
use std::sync::Arc;

const SINK: &str = r#"
[[object]]
name = "sink"
position = [1, 0, 0]
rotation = [0, 90, 0]

[[object]]
name = "tap"
parent = "sink"
position = [0, 1, -1]
scale = 2

[[object]]
name = "knob"
parent = "tap"
position = [0, 0.1, 0]

[[object]]
name = "hose"
tube = { through = [[0, 0, 0], { follow = "tap", offset = [0, 0.25, 0] }] }
"#;

fn changed(scene: &Document, name: &str, change: impl FnOnce(&mut Object)) -> Edit {
    let id = scene.named(name).unwrap();
    let mut object = Object::clone(scene.get(id).unwrap());
    change(&mut object);
    Edit::Replace { id, object: Arc::new(object) }
}

#[test]
fn a_cycle_is_refused_by_the_names_of_its_members() {
    let object = |name: &str, link: &str| format!("[[object]]\nname = \"{name}\"\n{link}\n");
    let parents = [("x", "a"), ("a", "b"), ("b", "c"), ("c", "a")];
    let message = refusal(&parents.map(|(n, p)| object(n, &format!("parent = \"{p}\""))).concat());
    assert!(
        message.contains("cycle: `a` -> `b` -> `c` -> `a`") && !message.contains("`x`"),
        "{message}"
    );
    let follows = |other: &str| format!("tube = {{ through = [[0, 0, 0], \"{other}\"] }}");
    let message = refusal(&(object("a", &follows("b")) + &object("b", &follows("a"))));
    assert!(message.contains("cycle: `a` -> `b` -> `a`"), "{message}");
}

#[test]
fn a_chain_as_long_as_a_scene_does_not_overflow_the_stack() {
    let link = |n: usize| {
        Object::default().name(n.to_string()).parent((n < 19_999).then(|| (n + 1).to_string()))
    };
    assert_eq!(Document::new(Default::default(), (0..20_000).map(link)).unwrap().len(), 20_000);
}

#[test]
fn a_refused_edit_leaves_the_document_as_it_was() {
    let mut scene = document(SINK);
    let stray = Id { creator: PersonId(7), serial: 0 };
    let orphan = Object::default().name("new").parent("nobody");
    let edits = [
        changed(&scene, "sink", |sink| sink.parent = Some("knob".into())),
        changed(&scene, "sink", |sink| sink.name = Some("tap".into())),
        Edit::Add { id: stray, object: Arc::new(orphan) },
        Edit::Add { id: Id::in_scene(0), object: Arc::default() },
        Edit::Extend { id: Id::in_scene(3), points: vec![Vec3::NAN] },
        Edit::Extend { id: Id::in_scene(0), points: vec![Vec3::ONE] },
    ];
    for edit in edits {
        assert!(matches!(scene.apply(&edit), Err(EditError::Invalid(_))), "{edit:?}");
        assert_eq!(scene, document(SINK));
        assert_eq!(scene.named("new"), None);
    }
    assert_eq!(scene.apply(&Edit::Remove { id: stray }), Err(EditError::Gone));
}

#[test]
fn removing_an_object_leaves_its_children_and_followers_in_place() {
    let mut scene = document(SINK);
    let [tap, knob, hose] = ["tap", "knob", "hose"].map(|name| scene.named(name).unwrap());
    scene.apply(&Edit::Remove { id: tap }).unwrap();
    assert_eq!(scene.get(knob).unwrap().parent.as_deref(), Some("sink"));
    assert_near(scene.world_from(knob).translation.into(), [0.0, 1.2, 0.0], 1e-5);
    let end = &scene.get(hose).unwrap().shape.path().unwrap().points()[1];
    assert_eq!(end.follow, None);
    assert_near(end.at, [0.0, 1.5, 0.0], 1e-5);
    assert_eq!((scene.named("tap"), scene.named("hose")), (None, Some(hose)));
}

#[test]
fn links_follow_a_change_of_name() {
    let mut scene = document(SINK);
    scene.apply(&changed(&scene, "tap", |tap| tap.name = Some("faucet".into()))).unwrap();
    assert_eq!(scene, document(&SINK.replace("\"tap\"", "\"faucet\"")));
}

#[test]
fn an_inverse_takes_its_edit_back() {
    let mut scene = document(SINK);
    let hose = scene.named("hose").unwrap();
    let edits = [
        Edit::Set { id: hose, param: "tube.through.0.y".into(), value: Value::Number(2.0) },
        Edit::Extend { id: hose, points: vec![Vec3::ONE] },
        Edit::Add { id: Id { creator: PersonId(1), serial: 0 }, object: Arc::default() },
        Edit::Remove { id: hose },
        changed(&scene, "tap", |tap| tap.name = Some("faucet".into())),
    ];
    for edit in edits {
        let back = scene.inverse(&edit).unwrap();
        scene.apply(&edit).unwrap();
        assert_ne!(scene, document(SINK));
        scene.apply(&back).unwrap();
        assert_eq!(scene, document(SINK), "{edit:?}");
    }
}
