//! Skinned and morphed models.

use crate::creature::creature;
use crate::scenes::staged;
use crate::stage::{Stage, model};
use lissom::glam::Vec3;
use lissom::render::Probe;
use std::sync::Arc;

fn files() -> [(&'static str, Vec<u8>); 1] {
    [("creature.glb", creature().glb())]
}

#[test]
fn the_vertex_shader_poses_and_bends_as_its_twin_does() {
    for stack in ["", "deform = [{ bend = { angle = 70 } }, { twist = { angle = 40 } }]"] {
        let ik = "ik = [{ joints = ['Shoulder', 'Elbow', 'Wrist'], target = [0.2, 0.4, 0.2] }]";
        let text = format!(
            "[[object]]\nmodel = 'creature.glb'\nplay = 'all'\nfit = 1\nup = 'z'\n{ik}\n{stack}"
        );
        let (stage, scene) = staged(&text, &files(), 0.6);
        let mut probe = Probe::new(stage.renderer.gpu()).unwrap();
        for (item, solid) in stage.list.items.iter().zip(scene.solids()) {
            let made = probe.item(item, &item.mesh.as_ref().unwrap().vertices, 0.0).unwrap();
            assert_eq!(made.len(), solid.mesh.vertices.len());
            for (made, twin) in made.iter().map(|it| it.vertex).zip(&solid.mesh.vertices) {
                assert!(made.position.distance(twin.position) < 1e-5, "{made:?} {twin:?}");
                assert!(made.normal.distance(twin.normal) < 1e-4, "{made:?} {twin:?}");
                assert!(made.du.distance(twin.du) < 1e-4 * twin.du.length(), "{made:?} {twin:?}");
            }
        }
    }
}

#[test]
fn it_looks_and_casts_a_shadow_as_its_export_does_near_and_far() {
    let text = "title = 'Outdoors'\n[[object]]\nmodel = 'creature.glb'\nplay = 'all'\ndeform = [{ bend = { angle = 40 } }]";
    let (mut stage, scene) = staged(text, &files(), 0.6);
    let mut exported = Stage::outdoors(Vec3::ZERO, Vec3::X);
    for solid in scene.solids() {
        exported.add(model(Arc::new(solid.mesh), &[], Vec3::ZERO, (*solid.appearance).clone()));
    }
    let triangles = [256, 48].map(|side| {
        exported.camera = exported.camera.eye([1.0, 2.5, 4.0]).look_at([1.0, 0.8, 0.0]);
        (stage.camera, stage.size, exported.size) =
            (exported.camera, [side; 2].into(), [side; 2].into());
        let (posed, expected) =
            (stage.shoot(&format!("posed-{side}")), exported.shoot("posed-export"));
        assert!(posed.difference(&expected) < 0.4, "{}", posed.difference(&expected));
        stage.statistics.triangles
    });
    assert!(2 * triangles[1] < triangles[0], "its levels of detail are not used: {triangles:?}");
}

#[test]
fn a_herd_in_different_poses_is_drawn_together_in_every_view() {
    let one = |n| {
        format!(
            "[[object]]\nmodel = 'creature.glb'\nfit = 0.3\nplay = {{ time = 0.{n} }}\nposition = [0, -0.{n}, 0]\n"
        )
    };
    let (mut stage, scene) = staged(&String::from_iter((0..9).map(one)), &files(), 0.0);
    stage.shoot("herd");
    assert!(
        stage.statistics.draws <= 4 && stage.statistics.visible == 18,
        "{:?}",
        stage.statistics
    );

    // A view that was not posed would show something beside the posed surface.
    let lit = |stage: &mut Stage| {
        Vec::from_iter(stage.shoot("herd-views").light().filter(|it| it.1 > 0.0).map(|it| it.0))
    };
    let plain = lit(&mut stage);
    stage.show(&scene, &[lissom::document::View::Wireframe]);
    let with_edges = lit(&mut stage);
    assert!(with_edges.len() > plain.len());
    assert!(with_edges.iter().all(|at| plain.iter().any(|it| it.distance(*at) < 3.0)));
}
