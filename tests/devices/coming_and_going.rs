//! Nothing that a headset or its runtime does may end the lesson.

use crate::rig::{self, Client, HOSE, Monado, Program, RIGHT, TIP, Window, near};
use lissom::app::Participant;
use lissom::glam::{Vec2, Vec3};
use lissom::interact::{HandInput, Input};
use lissom::net::{Link, Status};
use std::time::Instant;

fn drag_tip(monado: &mut Monado, client: &mut Client, by: Vec3) -> Vec3 {
    let from = client.until("the headset", |view| view.in_headset && view.wrists()[1].is_some());
    let from = from.tip().position;
    monado.hand(RIGHT, from);
    client.settle();
    monado.squeeze(RIGHT, 1.0);
    client.until("the grab", |view| view.tip().holder.is_some());
    monado.hand(RIGHT, from + by);
    client.until("the drag", |view| near(view.tip().position, from + by));
    from + by
}

#[test]
fn a_late_headset_is_picked_up_and_the_window_stands_in_while_its_runtime_is_dead() {
    rig::inside(|| {
        let (mut server, door) = Program::serve(rig::scene(HOSE));
        let mut client = Client::join("Hana", &door, "");
        let window = Window::of(&client.program, 0, [320, 200]);
        window.until_shown("the hose", |picture| picture.orange().len() > 50);
        window.hide_panel();
        assert!(!client.settle().in_headset);

        let mut monado = Monado::start_unseen();
        let moved = drag_tip(&mut monado, &mut client, Vec3::X * 0.2);
        drop(monado);
        let seen =
            client.until("the window", |view| !view.in_headset && view.tip().holder.is_none());
        assert!(near(seen.tip().position, moved));

        let at = seen.tip().window.unwrap();
        window.point_at(at);
        window.input("mousedown 1");
        window.point_at(at + Vec2::Y * 0.3);
        client.until("the pointer's drag", |view| view.tip().is_at(at + Vec2::Y * 0.3));
        window.input("mouseup 1");
        client.until("the release", |view| view.tip().holder.is_none());

        let mut monado = Monado::start_unseen();
        let moved = drag_tip(&mut monado, &mut client, Vec3::Z * 0.2);
        window.until_shown("the mirror", |picture| picture.orange().len() > 50);
        assert!(client.settle().people.iter().map(|person| &person.name).eq(["Hana"]));
        client.program.interrupt();
        server.interrupt();
        assert!(near(rig::points(&rig::saved()[0])[3], moved));
    });
}

#[test]
fn with_no_display_it_sleeps_in_the_room_until_the_runtime_returns() {
    rig::inside(|| {
        let mut monado = Monado::start_unseen();
        let mut client = Client::run_without_display(HOSE, "--headset");
        for _ in 0..2 {
            drag_tip(&mut monado, &mut client, Vec3::X * 0.1);
            drop(monado);
            let began = Instant::now();
            let before = client.until("the loss", |view| !view.in_headset).frames;
            let after = client.until("idle frames", |view| view.frames >= before + 20).frames;
            let rate = (after - before) as f64 / began.elapsed().as_secs_f64();
            assert!(rate < 25.0, "it spins at {rate} frames a second");
            monado = Monado::start_unseen();
        }
        client.until("the headset", |view| view.in_headset);
        client.program.interrupt();
        assert!(near(rig::points(&rig::saved()[0])[3], TIP + Vec3::X * 0.2));
    });
}

#[test]
fn while_another_program_has_the_headset_the_person_is_at_their_desk() {
    rig::inside(|| {
        let mut monado = Monado::start_unseen();
        let (mut server, door) = Program::serve(rig::scene(HOSE));
        let mut client = Client::join("Hana", &door, "--headset");
        let window = Window::of(&client.program, 0, [320, 200]);
        window.hide_panel();
        client.until("the headset", |view| view.in_headset);
        let mut other =
            Program::start("other", &["run", "scene.toml", "--report", "other.json"], |command| {
                _ = command.env_remove("DISPLAY")
            });
        rig::wait_for("the other program", || std::fs::metadata("other.json").ok());
        monado.show_only(0);
        let moved = drag_tip(&mut monado, &mut client, Vec3::X * 0.2);

        monado.show_only(1);
        let seen = client.until("the desk", |view| !view.in_headset && view.tip().holder.is_none());
        assert!(near(seen.tip().position, moved));
        window.point_at(seen.tip().window.unwrap());
        window.input("mousedown 1");
        client.until("the pointer's grab", |view| view.tip().holder.is_some());
        monado.show_only(0);
        client.until("the headset again", |view| view.in_headset && view.tip().holder.is_none());
        for program in [&mut other, &mut client.program, &mut server] {
            program.interrupt();
        }
    });
}

/// Monado never stops a session by itself, so this begins where `xr`'s state machine leaves off.
#[test]
fn a_headset_that_is_taken_off_twenty_times_never_leaves_the_room() {
    rig::inside(|| {
        let (mut server, [address, code]) = Program::serve(rig::scene(HOSE));
        let link = Link::join(&address, &code.parse().unwrap(), "Hana", |_| ()).unwrap();
        let (me, mut hana) = (link.me(), Participant::new(link));
        let (mut worn, mut hand) = (Input::default(), HandInput::default());
        hand.grip.position = TIP;
        for _ in 0..20 {
            for squeeze in [0.0, 0.0, 1.0] {
                hand.squeeze = squeeze;
                worn.headset.get_or_insert_default().hands[1] = Some(hand);
                hana.frame(&worn);
            }
            for (input, held) in [(&worn, 1), (&Input::default(), 0)] {
                rig::wait_for("the room to follow", || {
                    hana.frame(input);
                    assert!(
                        matches!(hana.link().status(), Status::Joined(_)) && hana.link().me() == me
                    );
                    (hana.link().holders().count() == held).then_some(())
                });
            }
        }
        hana.leave().unwrap();
        server.interrupt();
    });
}
