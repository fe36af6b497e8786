//! Two people bend one shape, one of them in a headset.

use crate::rig::{self, Client, Monado, Program, RIGHT, View, Window, near, wait_for};
use lissom::glam::{Quat, Vec2, Vec3};

const SCENE: &str = r##"
[[object]]
name = "hose"
tube = { bezier = [[0, 0.7, -0.9], [0, 0.9, -0.9], [0, 1.1, -0.9], [0, 1.3, -0.9]], radius = 0.035 }
color = "#e8701a"
handles = true
"##;
const TIP: Vec3 = Vec3::new(0.0, 1.3, -0.9);

fn held_by<'a>(name: Option<&'a str>) -> impl Fn(&View) -> bool + 'a {
    move |view| view.tip().holder.as_deref() == name
}

#[test]
fn a_headset_and_a_desk_take_turns_at_one_handle() {
    rig::inside(|| {
        let mut monado = Monado::start();
        let (mut server, door) = Program::serve(rig::scene(SCENE));
        let mut hana = Client::join("Hana", &door, "--headset");
        let mirror = Window::of(&hana.program, 0, [640, 400]);
        hana.until("her hands", |view| view.wrists()[1].is_some());
        let mut dev = Client::join("Dev", &door, "--desktop");
        let desk = Window::of(&dev.program, 700, [640, 400]);
        for window in [&mirror, &desk] {
            window.hide_panel();
        }
        dev.until("both people", |view| view.people.len() == 2);

        // She walks round the hose to face him, takes its tip and bends it.
        let facing_him = Quat::from_rotation_y(3.7);
        monado.head(Vec3::new(-0.3, 1.6, -1.45), facing_him * Quat::from_rotation_x(-0.25));
        monado.turned_hand(rig::LEFT, Vec3::new(0.0, 0.95, -1.5), facing_him);
        let fist = facing_him * Quat::from_rotation_x(1.0);
        monado.turned_hand(RIGHT, TIP + Vec3::X * 0.03, fist);
        hana.settle();
        monado.squeeze(RIGHT, 1.0);
        dev.until("her to hold the tip", held_by(Some("Hana")));
        let hand = Vec3::new(-0.3, 1.35, -0.92);
        for step in 1..=4 {
            monado.turned_hand(RIGHT, TIP.lerp(hand, step as f32 / 4.0), fist);
            hana.settle();
        }
        let seen = dev.until("the tip to follow her hand", |view| near(view.tip().position, hand));
        let her_wrist = seen.people[1].wrists[1].expect("he sees her right hand");
        assert!(her_wrist.distance(hand) < 0.15, "her wrist is at {her_wrist}");

        // He tries the same handle, and is refused.
        let at = seen.tip().window.unwrap();
        desk.point_at(at);
        // While the software driver compiles, one of her frames can outlast a lease.
        hana.until_fresh("her lease to be renewed", held_by(Some("Hana")));
        desk.input("mousedown 1");
        dev.until("a refusal", |view| view.refusals == 1);
        desk.point_at(at + Vec2::new(0.3, 0.2));
        dev.settle();
        desk.input("mouseup 1");
        dev.settle();
        let seen = dev.until("her to go on holding it", held_by(Some("Hana")));
        assert!(seen.grants == 0 && near(seen.tip().position, hand));
        desk.until_shown("the hose", |picture| picture.orange().len() > 500).save("desk");

        // She lets go, and everyone and the file agree on where.
        monado.squeeze(RIGHT, 0.0);
        hana.settle();
        for client in [&mut hana, &mut dev] {
            let seen = client.until("her to let go", held_by(None));
            assert!(near(seen.tip().position, hand), "the tip is at {}", seen.tip().position);
        }
        wait_for("the saved file to agree", || {
            std::fs::metadata("saved.toml")
                .ok()
                .filter(|_| near(rig::points(&rig::saved()[0])[3], hand))
        });
        monado.turned_hand(RIGHT, Vec3::new(-0.5, 1.0, -1.3), facing_him);

        // Now it is his turn.
        desk.point_at(at);
        desk.input("mousedown 1");
        hana.until("him to hold the tip", held_by(Some("Dev")));
        let to = at + Vec2::new(0.4, 0.05);
        desk.point_at(to);
        let seen = dev.until("the tip to follow his pointer", |view| view.tip().is_at(to));
        let moved = seen.tip().position;
        assert!(seen.grants == 1 && moved.distance(hand) > 0.4);
        let seen = hana.until("the tip to move for her", |view| near(view.tip().position, moved));
        let him = &seen.people[1];
        let reach = (him.wrists[1].expect("she sees his arm") - him.head.unwrap()).with_y(0.0);
        assert!(
            reach.length() > 0.3
                && reach.angle_between((moved - him.head.unwrap()).with_y(0.0)) < 0.5
        );
        hana.settle();
        mirror.until_shown("the hose", |picture| picture.orange().len() > 500).save("mirror");
        let eyes = monado.eyes();
        let in_left_eye = eyes.orange().iter().filter(|pixel| pixel.x < 0.5).count();
        assert!(in_left_eye > 500 && eyes.orange().len() - in_left_eye > 500);
        eyes.save("eyes");
        desk.input("mouseup 1");
        hana.until("him to let go", |view| held_by(None)(view) && near(view.tip().position, moved));

        hana.program.interrupt();
        dev.program.interrupt();
        server.interrupt();
        assert!(near(rig::points(&rig::saved()[0])[3], moved));
    });
}
