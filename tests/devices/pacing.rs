//! What spares a headset's GPU: the visibility mask, a lower resolution, and kept pipelines.

use crate::rig::{self, Client, HOSE, Monado, Picture, Window, wait_for};

/// A grey wall that fills the view, and an orange ball far ahead. Around it are balls of the wall's
/// own grey, which cannot be seen, but are several frames' work for a software driver.
fn heavy_wall() -> String {
    let ball = |index: i32| {
        let shape = "sphere = { radius = 2, around = 128, along = 128 }";
        format!(
            "[[object]]\n{shape}\nposition = [{}, 30, -80]\ncolor = '#bcbcbc'\nunlit = true\n",
            5 * index
        )
    };
    let wall = crate::mirror::WALL.replace("[400, 100, 1]", "[900, 900, 1]");
    wall + &(0..6).map(ball).collect::<String>()
}

fn is_grey(pixel: [u8; 3]) -> bool {
    pixel.iter().all(|byte| byte.abs_diff(188) <= 1)
}

#[test]
fn a_late_headset_draws_fewer_pixels_of_the_same_view_and_none_that_its_lenses_hide() {
    rig::inside(|| {
        let mut monado = Monado::start();
        for hand in [rig::LEFT, rig::RIGHT] {
            monado.tracked(hand, false, false);
        }
        let arguments = ["run", rig::scene(&heavy_wall()), "--headset"];
        let mut client = Client::start("Solo", &arguments, |command| {
            command.env("LISSOM_LOG", "lissom=debug");
        });
        let mut window = Window::of(&client.program, 0, [600, 600]);
        window.hide_panel();
        for news in ["an eye with depth", "each eye is drawn at 240x270", "shares its memory"] {
            wait_for(news, || client.program.stderr().contains(news).then_some(()));
        }
        client.settle();

        let is_ahead = |picture: &Picture| {
            !picture.orange().is_empty()
                && crate::mirror::ball_in_each_eye(picture).iter().all(|across| across.abs() < 0.01)
        };
        let eyes = wait_for("the ball ahead of each eye", || Some(monado.eyes()).filter(is_ahead));
        eyes.save("late-eyes");
        assert!(is_grey(eyes.at(0.25, 0.9)) && is_grey(eyes.at(0.95, 0.5)));

        let is_black = |pixel| pixel == [0; 3];
        let one = window.until_shown("one eye, clear of the mask", |picture| {
            !picture.orange().is_empty() && picture.find(|[red, ..]| red < 150).is_empty()
        });
        one.save("late-one-eye");
        window.input("key m");
        window.resize([960, 540]);
        let both = window.until_shown("both eyes, with their corners left out", |picture| {
            let corners = [0.005, 0.495, 0.505, 0.995].map(|x| [(x, 0.01), (x, 0.99)]);
            is_ahead(picture)
                && corners.as_flattened().iter().all(|&(x, y)| is_black(picture.at(x, y)))
                && [0.25, 0.75].iter().all(|&x| is_grey(picture.at(x, 0.1)))
        });
        both.save("late-both-eyes");
        client.program.interrupt();
    });
}

#[test]
fn the_program_keeps_its_pipelines_in_the_users_cache_folder_unless_told_not_to() {
    rig::inside(|| {
        let cache = std::env::current_dir().unwrap().join("cache");
        for keeps in [false, true] {
            let arguments = ["run", rig::scene(HOSE), "--desktop"];
            let mut client = Client::start("Solo", &arguments, |command| {
                command.env("XDG_CACHE_HOME", &cache).env("LISSOM_CACHE", "");
                if keeps {
                    command.env_remove("LISSOM_CACHE");
                }
            });
            let window = Window::of(&client.program, 0, [320, 200]);
            window.hide_panel();
            window.until_shown("the hose", |picture| picture.orange().len() > 50);
            client.program.interrupt();
            let files = std::fs::read_dir(cache.join("lissom/pipelines")).into_iter().flatten();
            assert_eq!(files.count(), usize::from(keeps));
        }
    });
}
