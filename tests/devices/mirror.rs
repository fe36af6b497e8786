//! What the headset and its mirror show, and that the mirror never holds the headset up.

use crate::rig::{self, Client, HOSE, Monado, Picture, Program, Window, tool, wait_for};
use lissom::glam::{Quat, Vec2, Vec3};

/// An unlit wall of byte 188, which is linear 0.5, and an orange ball far enough ahead for both eyes to agree on it.
pub const WALL: &str = r##"
sun = { shadows = false }
floor = { visible = false }
sky = { background = "#000" }

[[object]]
box = { size = [400, 100, 1] }
position = [0, 1.6, -101]
color = "#bcbcbc"
unlit = true

[[object]]
sphere = { radius = 4 }
position = [0, 1.6, -90]
color = "#ff8000"
unlit = true
"##;

fn middle(pixels: impl IntoIterator<Item = Vec2>) -> Vec2 {
    let pixels: Vec<_> = pixels.into_iter().collect();
    pixels.iter().sum::<Vec2>() / pixels.len() as f32
}

/// Where the ball is in each half of a picture, from −1 to 1 across that half.
pub fn ball_in_each_eye(picture: &Picture) -> [f32; 2] {
    let in_half =
        |half: f32| picture.orange().into_iter().filter(move |at| (2.0 * at.x).floor() == half);
    [0.0, 1.0].map(|half| 4.0 * middle(in_half(half)).x - 2.0 * half - 1.0)
}

#[test]
fn colours_and_lopsided_eyes_reach_the_headset_and_the_mirror_unchanged() {
    rig::inside(|| {
        let mut monado = Monado::start();
        let mut client = Client::run(WALL, "--headset");
        let window = Window::of(&client.program, 0, [960, 540]);
        window.hide_panel();
        let grey =
            |picture: &Picture, x| picture.at(x, 0.45).iter().all(|byte| byte.abs_diff(188) <= 1);
        window.until_shown("byte 188 in the mirror", |picture| {
            grey(picture, 0.4) && !picture.orange().is_empty()
        });
        wait_for("byte 188 in both eyes", || {
            Some(monado.eyes()).filter(|it| grey(it, 0.2) && grey(it, 0.7))
        });
        let mut render = Program::start(
            "render",
            &["render", "scene.toml", "-o", "wall.png", "--size", "160x90"],
            |_| {},
        );
        assert!(render.end().success() && grey(&Picture::of_png("wall.png"), 0.4));

        window.input("key m");
        let angles = [-0.948912, 0.894034, 0.970919, -0.975546];
        let [left, right] = [angles[0], angles[1]].map(f32::tan);
        let across = |angle: f32| (2.0 * angle.tan() - left - right) / (right - left);
        assert!((across(0.0) - 0.05695).abs() < 1e-4);
        for cant in [0.0, 0.2] {
            monado.lenses(angles, cant);
            window.until_shown("straight ahead in its place in each eye", |picture| {
                let mut places =
                    ball_in_each_eye(picture).into_iter().zip([cant, -cant].map(across));
                // That is half a pixel.
                places.all(|(found, expected)| (found - expected).abs() < 0.002)
            });
        }

        window.input("key F12");
        wait_for("a screenshot", || std::fs::metadata("lissom-001.png").ok());
        let shot = Picture::of_png("lissom-001.png");
        assert!(grey(&shot, 0.25) && (ball_in_each_eye(&shot)[1] - across(-0.2)).abs() < 0.002);
        let keys = ["F11", "F11", "F11", "Escape"];
        assert_eq!(keys.map(|key| window.full_screen_after(key)), [true, false, true, false]);
        client.program.interrupt();
        assert!(client.program.stderr().contains("an eye with depth"));
    });
}

#[test]
fn the_steadied_view_is_level_and_the_free_camera_sees_the_wearer() {
    rig::inside(|| {
        let mut monado = Monado::start_unseen();
        let mut client = Client::run(WALL, "--headset");
        let window = Window::of(&client.program, 0, [320, 200]);
        window.hide_panel();
        let is_wall = |pixel: [u8; 3]| pixel.iter().all(|byte| byte.abs_diff(188) <= 1);
        let slope = |picture: &Picture| {
            let wall = picture.find(is_wall);
            let side = |left| middle(wall.iter().copied().filter(|at| (at.x < 0.5) == left)).y;
            (side(true) - side(false)).abs()
        };
        for hand in [rig::LEFT, rig::RIGHT] {
            monado.tracked(hand, false, false);
        }
        monado.head(Vec3::new(0.0, 1.6, -1.0), Quat::from_rotation_z(0.4));
        window.until_shown("one eye, tilted with the head", |picture| slope(picture) > 0.1);
        window.input("key m key m");
        window.until_shown("a level view", |picture| {
            slope(picture) < 0.01 && !picture.orange().is_empty()
        });

        // The camera starts at the seat, from where the wearer's head hides the ball.
        window.input("key m");
        window.until_shown("the wearer", |picture| {
            !picture.find(is_wall).is_empty() && picture.orange().is_empty()
        });
        window.input("keydown d");
        window.until_shown("the ball again", |picture| !picture.orange().is_empty());
        assert!(rig::near(client.settle().head(), Vec3::new(0.0, 1.6, -1.0)));
        client.program.interrupt();
    });
}

#[test]
fn the_headset_runs_on_while_its_mirror_is_hidden_or_the_whole_display_is_frozen() {
    rig::inside(|| {
        let _monado = Monado::start_unseen();
        let mut client = Client::run(HOSE, "--headset");
        let window = Window::of(&client.program, 0, [320, 200]);
        let shows_hose = |picture: &Picture| picture.orange().len() > 50;
        window.until_shown("the mirror", shows_hose);
        let mut runs_on = |what| {
            let frames = client.settle().frames;
            client.until(what, |view| view.in_headset && view.frames > frames + 30);
        };

        window.xdotool("windowunmap", &[]);
        runs_on("frames with the mirror hidden");
        window.xdotool("windowmap", &[]);

        // Every call to the window system now blocks, which is the worst that any window can do.
        let display = std::env::var("DISPLAY_PID").unwrap();
        tool("kill", &["-STOP", &display]);
        runs_on("frames with the display frozen");
        tool("kill", &["-CONT", &display]);
        window.until_shown("the mirror again", shows_hose);
        client.program.interrupt();
    });
}
