//! The second window, which the class watches.

use crate::rig::{self, Client, HOSE, Monado, PAPER, Picture, Window};
use lissom::glam::{Quat, Vec2, Vec3};
use lissom::net::{Link, Order};

const BACKDROP: [u8; 3] = [0x20, 0x30, 0x40];
/// In the first window.
const OBJECTS_TAB: Vec2 = Vec2::new(-0.77, 0.89);

fn has_invitation(picture: &Picture) -> bool {
    let amber = picture.find(|pixel| pixel == [0xff, 0xc8, 0x66]);
    amber.iter().filter(|at| at.x > 0.5 && at.y < 0.3).count() > 100
}

/// Whether it has the hose, and nothing at all near its edges.
fn is_clean(picture: &Picture) -> bool {
    let is_inside = |at: &Vec2| (0.25..0.75).contains(&at.x) && (0.4..0.97).contains(&at.y);
    picture.orange().len() > 100 && picture.find(|pixel| pixel != BACKDROP).iter().all(is_inside)
}

#[test]
fn it_shows_the_scene_and_the_invitation_passes_keys_on_and_closes_by_itself() {
    rig::inside(|| {
        let lesson = format!("{HOSE}steps = [1]\n[[step]]\ntitle = 'A'\n[[step]]\ntitle = 'B'");
        let flags = "--desktop --projector --host --listen 127.0.0.1:0 --teacher-code teacher1";
        let arguments =
            Vec::from_iter(["run", rig::scene(&lesson)].into_iter().chain(flags.split(' ')));
        let mut client = Client::start("Ada", &arguments, |_| {});
        let projector = Window::titled(&client.program, "^Projector", 960, [960, 540]);
        let first = Window::titled(&client.program, "^scene.toml", 0, [960, 600]);
        projector.until_shown("the invitation", |it| has_invitation(it) && it.orange().len() > 100);
        let has_panel = |it: &Picture| it.at(0.03, 0.025) == PAPER && it.orange().len() > 100;
        assert!(!has_invitation(&first.until_shown("the panel", has_panel)));

        // The ring of the teacher's pointer is on both, but a selection's corners are not.
        let tip = client.settle().tip().window.unwrap();
        first.point_at(tip);
        first.input("click 1");
        client.settle();
        first.point_at(OBJECTS_TAB);
        first.input("click 1");
        let corners = |it: &Picture| {
            it.find(|[r, g, b]| r > 250 && g.abs_diff(200) < 4 && b.abs_diff(101) < 4)
        };
        first.until_shown("the selection", |it| {
            corners(it).iter().any(|at| at.x > 0.5 && at.y > 0.4)
        });
        first.point_at(Vec2::new(0.05, -0.6));
        first.input("keydown space");
        let ring = |it: &Picture| it.find(|[r, g, b]| r > 240 && g > 220 && b < 30).len() > 100;
        let shown = projector.until_shown("the pointer", ring);
        shown.save("projector");
        assert!(corners(&shown).iter().all(|at| at.y < 0.4));
        first.until_shown("the pointer", ring).save("projector-controls");
        first.input("keyup space");

        let said = client.program.stdout();
        let (address, code) = (said.split(' ').next().unwrap(), "teacher1".parse().unwrap());
        let mut assistant = Link::join(address, &code, "Ben", |_| {}).unwrap();
        assistant.teach(Order::CloseDoor(true));
        assistant.pump();
        projector.until_shown("nothing but the scene", is_clean);
        assistant.teach(Order::CloseDoor(false));
        assistant.close().unwrap();
        projector.until_shown("the invitation again", has_invitation);

        projector.xdotool("windowfocus", &[]);
        projector.input("key Next");
        projector.until_shown("the next step", |picture| picture.orange().len() < 100);
        assert!(projector.full_screen_after("F11"));

        projector.close();
        first.until_shown("the invitation, back in the first window", has_invitation);
        assert_eq!(Window::count(&client.program), 1);
        first.xdotool("windowfocus", &[]);
        first.input("key F8");
        let projector = Window::titled(&client.program, "^Projector", 960, [640, 360]);
        projector.until_shown("the invitation", has_invitation);
        projector.input("key F8");
        rig::wait_for("it to close", || (Window::count(&client.program) == 1).then_some(()));
        client.program.interrupt();
    });
}

#[test]
fn it_follows_a_headset_and_leaves_out_the_wearers_messages() {
    rig::inside(|| {
        let mut monado = Monado::start();
        let arguments = ["run", rig::scene(HOSE), "--headset", "--projector"];
        let mut client = Client::start("Ada", &arguments, |_| {});
        let projector = Window::titled(&client.program, "^Projector", 960, [480, 270]);
        let first = Window::titled(&client.program, "^scene.toml", 0, [320, 200]);
        for hand in [rig::LEFT, rig::RIGHT] {
            monado.tracked(hand, false, false);
        }
        monado.head(Vec3::Y * 1.6, Quat::IDENTITY);
        client.settle();
        rig::scene("a mistake");
        let is_alarm = |[r, g, b]: [u8; 3]| r > 100 && g < 50 && b < 50;
        rig::wait_for("the alarm", || (monado.eyes().find(is_alarm).len() > 100).then_some(()));
        client.settle();
        assert!(projector.picture().find(is_alarm).is_empty());
        projector.until_shown("nothing but the scene", is_clean).save("projector-headset");
        monado.head(Vec3::Y * 1.6, Quat::from_rotation_y(0.6));
        projector.until_shown("the hose, to the right", |picture| {
            !picture.orange().is_empty() && picture.orange().iter().all(|at| at.x > 0.52)
        });
        first.close();
        assert_eq!(client.program.end().code(), Some(0));
    });
}
