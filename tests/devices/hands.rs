//! What someone in a headset can do. None of it needs a window.

use crate::rig::{self, Client, HOSE, LEFT, Monado, PanelUser, RIGHT, Ray, TIP, View, near};
use lissom::document::Shape;
use lissom::glam::{Quat, Vec3};

/// Runs a test on someone alone in a scene, and then has them leave with Ctrl-C.
fn wearing(scene: &str, test: impl FnOnce(&mut Monado, &mut Client)) {
    let mut monado = Monado::start_unseen();
    let mut client = Client::run_without_display(scene, "--headset");
    client.until("both hands", |view| view.wrists().iter().all(Option::is_some));
    test(&mut monado, &mut client);
    client.program.interrupt();
}

fn held(view: &View) -> bool {
    view.tip().holder.is_some()
}

/// Takes the tip from where it is, and moves it.
fn drag(monado: &mut Monado, client: &mut Client, to: Vec3) {
    monado.squeeze(RIGHT, 0.0);
    monado.hand(RIGHT, client.settle().tip().position);
    client.settle();
    monado.squeeze(RIGHT, 1.0);
    client.until("the grab", held);
    monado.hand(RIGHT, to);
    client.until("the drag", |view| near(view.tip().position, to));
}

fn press(monado: &mut Monado, client: &mut Client, undo: bool) {
    monado.buttons(RIGHT, undo, !undo);
    client.settle();
    monado.buttons(RIGHT, false, false);
    client.settle();
}

#[test]
fn a_controller_grabs_within_eight_centimetres_or_from_afar_and_undoes_it() {
    rig::inside(|| {
        let moved = TIP + Vec3::new(0.1, -0.2, 0.3);
        wearing(HOSE, |monado, client| {
            for (gap, grabs) in [(0.085, false), (0.075, true)] {
                monado.hand(RIGHT, TIP + Vec3::X * gap);
                client.settle();
                monado.squeeze(RIGHT, 1.0);
                assert_eq!(held(&client.settle()), grabs, "at {gap} m");
                monado.squeeze(RIGHT, 0.0);
                client.until("the release", |view| !held(view));
            }

            let behind = TIP + Vec3::Z * 0.8;
            monado.hand(RIGHT, behind);
            client.settle();
            monado.trigger(RIGHT, 1.0);
            client.until("the grab from afar", held);
            let turn = Quat::from_rotation_y(-0.5);
            monado.turned_hand(RIGHT, behind, turn);
            let swung = behind + turn * Vec3::NEG_Z * 0.8;
            client.until("the tip to stay on the ray", |view| near(view.tip().position, swung));
            monado.trigger(RIGHT, 0.0);
            client.until("the release", |view| !held(view));

            press(monado, client, true);
            client.until("the undo", |view| near(view.tip().position, TIP));
            press(monado, client, false);
            client.until("the redo", |view| near(view.tip().position, swung));
            drag(monado, client, moved);
        });
        assert!(near(rig::points(&rig::saved()[0])[3], moved), "Ctrl-C in mid-drag saves the drag");
    });
}

#[test]
fn holding_an_index_controller_grabs_nothing_and_a_light_squeeze_grabs_what_it_points_at() {
    rig::inside(|| {
        wearing(HOSE, |monado, client| {
            monado.hand(RIGHT, TIP + Vec3::Z * 0.8);
            client.settle();
            for (force, grabs) in [(0.1, false), (0.25, false), (0.3, true), (0.2, true)] {
                monado.squeeze(RIGHT, force);
                assert_eq!(held(&client.settle()), grabs, "at a force of {force}");
            }
            monado.squeeze(RIGHT, 0.15);
            client.until("the release", |view| !held(view));
        });
    });
}

#[test]
fn a_bare_hand_grabs_by_pinching() {
    rig::inside(|| {
        wearing(HOSE, |monado, client| {
            // Where Monado's fingertips meet, from its wrist.
            let pinch = Vec3::new(-0.03, -0.053, -0.088);
            monado.tracked(RIGHT, false, true);
            monado.hand(RIGHT, TIP - pinch);
            let open = client.settle();
            assert!(!held(&open) && near(open.wrists()[1].unwrap(), TIP - pinch));
            monado.curl(RIGHT, 0.7);
            client.until("the pinch", held);
            let to = TIP + Vec3::new(0.2, 0.1, 0.2);
            monado.hand(RIGHT, to - pinch);
            client.until("the tip to follow", |view| view.tip().position.distance(to) < 0.002);
            monado.curl(RIGHT, 0.0);
            let released = client.until("the release", |view| !held(view));
            assert!(released.tip().position.distance(to) < 0.002, "opening the hand moved the tip");
        });
    });
}

#[test]
fn a_hand_that_is_lost_in_mid_drag_leaves_its_handle_where_it_was() {
    rig::inside(|| {
        wearing(HOSE, |monado, client| {
            let far = Vec3::new(1.0, 0.5, 0.0);
            let no_orientation = Quat::from_xyzw(0.0, 0.0, 0.0, 0.0);
            type Change<'a> = &'a dyn Fn(&mut Monado);
            let ways: [(&str, Change, Change); 3] = [
                ("tracking", &|it| it.tracked(RIGHT, false, false), &|it| {
                    it.tracked(RIGHT, true, true)
                }),
                ("a pose of NaN", &|it| it.turned_hand(RIGHT, Vec3::NAN, no_orientation), &|_| ()),
                // Monado goes on tracking the fingers, as when a controller is put down.
                ("the controller", &|it| it.toggle_input(), &|it| it.toggle_input()),
            ];
            for (step, (cause, lose, find)) in (1..).zip(ways) {
                let last = TIP + Vec3::X * 0.1 * step as f32;
                drag(monado, client, last);
                lose(monado);
                let lost = client.until(cause, |view| !held(view));
                assert_eq!(lost.wrists()[1].is_some(), cause == "the controller");
                assert!(near(lost.tip().position, last), "{cause}");
                monado.hand(RIGHT, far);
                find(monado);
                client.until("the hand again", |view| view.wrists()[1].is_some());
                let found = client.settle();
                assert!(!held(&found) && near(found.tip().position, last), "{cause}");
            }

            let before = client.settle();
            monado.head(Vec3::NAN, no_orientation);
            assert!(near(client.settle().head(), before.head()));
            monado.head(Vec3::new(0.1, 1.5, 0.0), Quat::IDENTITY);
            client.until("the head again", |view| near(view.head(), Vec3::new(0.1, 1.5, 0.0)));
        });
    });
}

#[test]
fn the_wrist_picks_a_brush_whose_stroke_can_be_undone() {
    rig::inside(|| {
        let stroke = [0.0, 1.0, 2.0, 3.0].map(|step| Vec3::new(0.3 + 0.05 * step, 1.2, -0.5));
        wearing(HOSE, |monado, client| {
            Ray(monado, client).look_at_wrist().tap("Ribbon").lower_wrist();
            client.until("the ribbon tool", |view| view.tool == "Ribbon");

            monado.hand(RIGHT, stroke[0]);
            client.settle();
            monado.trigger(RIGHT, 1.0);
            for point in stroke {
                monado.hand(RIGHT, point);
                client.settle();
            }
            monado.trigger(RIGHT, 0.0);
            assert_eq!(client.settle().objects.len(), 2);
            press(monado, client, true);
            client.until("the undo", |view| view.objects.len() == 1);
            press(monado, client, false);
            client.until("the redo", |view| view.objects.len() == 2);
        });
        let ribbon = &rig::saved()[1];
        assert!(matches!(ribbon.shape, Shape::Ribbon(_)));
        // A straight stroke needs only its ends.
        let drawn = rig::points(ribbon);
        assert!(
            drawn.len() == 2 && near(drawn[0], stroke[0]) && near(drawn[1], stroke[3]),
            "{drawn:?}"
        );
    });
}

#[test]
fn teleports_turns_and_recentres_move_the_person_and_not_the_scene() {
    rig::inside(|| {
        wearing(HOSE, |monado, client| {
            let held_at = TIP + Vec3::Y * 0.1;
            drag(monado, client, held_at);
            let stepped = Vec3::new(0.4, 1.6, 0.3);
            monado.head(stepped, Quat::IDENTITY);
            client.until("the step", |view| near(view.head(), stepped));
            monado.recentre();
            client.until("the recentre", |view| near(view.head(), Vec3::Y * 1.6));
            let recentred = client.settle();
            assert!(held(&recentred) && near(recentred.tip().position, held_at));
            monado.squeeze(RIGHT, 0.0);

            let mut flick = |x, y| {
                monado.stick(LEFT, x, y);
                client.settle();
                monado.stick(LEFT, 0.0, 0.0);
                client.settle()
            };
            let hopped = flick(0.0, 1.0).head();
            assert!(hopped.z < -3.0 && (hopped.y - 1.6).abs() < 1e-3, "landed at {hopped}");
            let turned = flick(1.0, 0.0);
            let right = Quat::from_rotation_y(-30_f32.to_radians()) * Vec3::NEG_Z;
            assert!(near(turned.head(), hopped) && near(turned.forward(), right));
            assert!(near(turned.tip().position, held_at));
        });
    });
}

#[test]
fn one_hand_carries_an_object_and_two_turn_and_scale_it() {
    rig::inside(|| {
        let (start, lifted) = (Vec3::new(1.0, 1.2, -0.5), Vec3::new(1.0, 1.4, -0.5));
        let scene = format!(
            "{HOSE}[[object]]\nsphere = {{ radius = 0.1 }}\nposition = {start}\nmovable = true"
        );
        wearing(&scene, |monado, client| {
            let mut grasp = |hand, from, to| {
                monado.hand(hand, from);
                client.settle();
                monado.squeeze(hand, 1.0);
                client.settle();
                monado.hand(hand, to);
                client.settle();
            };
            let side = Vec3::X * 0.1;
            grasp(RIGHT, start + side, lifted + side);
            grasp(LEFT, lifted - side, lifted - Vec3::Y * 0.2);
            monado.hand(RIGHT, lifted + Vec3::Y * 0.2);
            client.settle();
        });
        let ball = rig::saved()[1].transform;
        assert!(near(ball.position, lifted) && near(ball.scale.0, Vec3::splat(2.0)), "{ball:?}");
        assert!(near(ball.orientation() * Vec3::X, Vec3::Y), "{ball:?}");
    });
}
