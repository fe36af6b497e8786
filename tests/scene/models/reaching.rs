//! Inverse kinematics on the joints of a skin.

use super::{creature::creature, meshes, try_open, with_creature};
use crate::assert_near;
use crate::support::{Folder, TRIANGLE_OBJ, assert_says};
use lissom::document::{Document, Object};
use lissom::glam::{Vec3, vec3};
use lissom::scene::Scene;
use lissom::{files, parameter::Parameters};

const ARM: &str = "joints = ['Shoulder', 'Elbow', 'Wrist']";

/// The prop's corner, which is 0.1 beyond the wrist, and the direction from the wrist to it.
fn hand(scene: &Scene) -> (Vec3, Vec3) {
    let [corner, _, ahead] = meshes(scene)[0].corners().nth(64).map(|[a, b, c]| [a, c, b]).unwrap();
    (corner, (ahead - corner).normalize())
}

#[test]
fn the_wrist_reaches_the_target_and_the_elbow_turns_to_the_pole() {
    let (shoulder, target) = (Vec3::Y, vec3(0.6, 1.5, 0.8));
    for (pole, play) in [(vec3(0.0, -3.0, 0.0), ""), (vec3(4.0, 1.0, -2.0), "play = 'all'")] {
        let keys = format!("ik = [{{ {ARM}, target = {target}, pole = {pole} }}]\n{play}");
        let (corner, ahead) = hand(&Scene::at(&with_creature(&keys), 0.4));
        assert_near(corner - 0.1 * ahead, target, 1e-4);
        let (elbow, axis) = (target - ahead, (target - shoulder).normalize());
        assert!((elbow.distance(shoulder) - 1.0).abs() < 1e-4);
        let side = |point: Vec3| (point - shoulder).reject_from(axis).normalize();
        assert_near(side(elbow), side(pole), 1e-3);
    }
    let (corner, _) =
        hand(&Scene::at(&with_creature(&format!("ik = [{{ {ARM}, target = [0, 1, -9] }}]")), 0.0));
    assert_near(corner, [0.0, 1.0, -2.1], 1e-4);
}

#[test]
fn its_handles_start_where_the_limb_is_however_the_model_stands() {
    for stands in ["", "fit = 0.5\nup = 'z'\nposition = [1, 2, 3]"] {
        let plain = Scene::at(&with_creature(stands), 0.0);
        let posed = Scene::at(
            &with_creature(&format!("{stands}\nhandles = true\nik = [{{ {ARM} }}]")),
            0.0,
        );
        let [target, pole] = posed.grips() else { panic!("{:?}", posed.grips()) };
        assert_eq!([target, pole].map(|it| it.handle.param.as_str()), ["ik.0.target", "ik.0.pole"]);
        let (corner, ahead) = hand(&plain);
        assert_near(hand(&posed).0, corner, 2e-3);
        assert_near((corner - target.handle.position).normalize(), ahead, 0.05);
    }
}

#[test]
fn what_is_dragged_is_saved_though_the_file_did_not_have_its_key() {
    let folder = Folder::new();
    folder.write("creature.glb", creature().glb());
    let text = format!(
        "[[object]]\nmodel = 'creature.glb'\nplay = 'Wave'\nsliders = ['time']\nik = [{{ {ARM} }}]\n"
    );
    let path = folder.write("scene.toml", text);
    let mut opened = files::open(&path).unwrap();
    let (id, object) = opened.document.objects().next().unwrap();
    let mut dragged = Object::clone(object);
    dragged.set(&"ik.0.target".into(), vec3(0.5, 1.5, 0.25).into()).unwrap();
    dragged.set(&"play.time".into(), 0.75.into()).unwrap();
    let document =
        Document::with_ids((**opened.document.settings()).clone(), [(id, dragged.clone().into())]);
    opened.source.save(&document.unwrap(), &opened.assets, &path).unwrap();
    assert_eq!(**files::open(&path).unwrap().document.objects().next().unwrap().1, dragged);
}

#[test]
fn mistakes_are_named() {
    let refusal = |joints: &str| {
        try_open("creature.glb", creature().glb(), &format!("ik = [{{ joints = {joints} }}]"))
            .unwrap_err()
    };
    assert_says(refusal("['Shoulder', 'elbow', 'Wrist']"), "no such joint; did you mean `Elbow`");
    assert_says(refusal("['Wrist', 'Elbow', 'Shoulder']"), "must run down one limb");
    assert_says(refusal("['Shoulder', 'Elbow']"), "give three");
    assert_says(
        try_open("a.obj", TRIANGLE_OBJ, &format!("ik = [{{ {ARM} }}]")).unwrap_err(),
        "no skin",
    );
}
