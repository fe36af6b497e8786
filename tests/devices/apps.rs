//! The examples as programs, with real devices.

use crate::browsers::browser;
use crate::rig::{self, Client, Monado, Program, RIGHT, Window, wait_for};
use lissom::glam::{Quat, Vec2, Vec3};
use lissom::interact::{desk_projection, look_at};
use serde_json::Value;
use std::path::PathBuf;
use std::process::Command;

const HAND: Vec3 = Vec3::new(0.25, 1.3, -0.45);

/// With this test's features, so that only the example is compiled, if anything is.
fn build(example: &str) -> PathBuf {
    let on = [
        ("glsl", cfg!(feature = "glsl")),
        ("tracy", cfg!(feature = "tracy")),
        ("web", cfg!(feature = "web")),
    ];
    let features =
        on.iter().filter(|it| it.1).fold("system-tests".to_owned(), |all, it| all + "," + it.0);
    if std::env::var_os("WITH_MONADO").is_none() {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--quiet", "--example", example, "--features", &features]);
        assert!(cargo.current_dir(env!("CARGO_MANIFEST_DIR")).status().unwrap().success());
    }
    PathBuf::from(env!("CARGO_BIN_EXE_lissom")).with_file_name("examples").join(example)
}

fn named<'a>(objects: &'a [Value], name: &str) -> &'a Value {
    objects.iter().find(|object| object["name"] == name).unwrap()
}

fn mole(objects: &[Value]) -> Vec3 {
    let place =
        |name| serde_json::from_value::<Vec3>(named(objects, name)["position"].clone()).unwrap();
    place("board") + place("mole")
}

#[test]
fn a_native_headset_and_a_browser_play_the_game_together() {
    let game = build("game");
    rig::inside(|| {
        let mut monado = Monado::start();
        let arguments = ["--headset", "--host", "--listen", "127.0.0.1:0", "--name", "Hana"];
        let program = Program::start_at(
            &game,
            "Hana",
            &[&arguments[..], &["--report", "Hana.json"]].concat(),
            |it| {
                it.env_remove("DISPLAY");
            },
        );
        let mut hana = Client::watching(program, "Hana.json".into());
        let start = hana.until("her hands", |view| view.wrists()[1].is_some()).widgets[0].position;
        let said = hana.program.stdout() + &hana.program.stderr();
        let link = said.split_whitespace().find(|word| word.starts_with("http://")).unwrap();
        let mut mo = browser([800, 450]);
        let seen = mo.join(link, "Mo");
        assert_eq!(
            (seen.tool.as_str(), named(&seen.objects, "Seconds")["value"].as_u64()),
            ("Grab", Some(0))
        );

        // Mo chooses with the mouse, and Hana hears of it.
        for pace in ["Fast", "Slow"] {
            let option = seen.widgets.iter().find(|it| it.sets == pace).unwrap();
            mo.point_at(option.window.unwrap());
            mo.run("await page.mouse.down(); await page.mouse.up()");
            hana.until("the choice", |view| {
                named(&view.objects, "Pace")["choice"]["value"] == pace
            });
        }

        // The software driver is slow, and the mole may hop or the round end under a click.
        let scores = wait_for("both to score in one round", || {
            let view = mo.settle();
            let scores = named(&view.objects, "Scores")["value"].clone();
            if scores["Hana"].is_u64() && scores["Mo"].is_u64() {
                return Some(scores);
            } else if named(&view.objects, "Seconds")["value"] == 0 {
                // Hana presses Start with the tip of her controller.
                for depth in [0.1, -0.02, 0.1] {
                    monado.hand(RIGHT, start + Vec3::Z * depth);
                    hana.settle();
                }
            } else if scores["Hana"].is_null() {
                let towards = mole(&view.objects) - HAND;
                monado.turned_hand(
                    RIGHT,
                    HAND,
                    Quat::from_rotation_arc(Vec3::NEG_Z, towards.normalize()),
                );
                for amount in [1.0, 0.0] {
                    monado.trigger(RIGHT, amount);
                    hana.until_fresh("a frame", |_| true);
                }
            } else {
                let (head, forward) = view.people[0].head.zip(view.people[0].forward).unwrap();
                mo.point_at(
                    desk_projection(look_at(head, head + forward), 16.0 / 9.0, mole(&view.objects))
                        .unwrap(),
                );
                mo.run("await page.mouse.down(); await page.mouse.up()");
            }
            None
        });
        hana.until("the same scores", |view| named(&view.objects, "Scores")["value"] == scores);
        hana.settle();
        hana.settle();
        monado.eyes().save("game-in-a-headset");
        mo.screenshot("game-in-a-browser");
        hana.program.interrupt();
        assert!(!hana.program.stderr().contains("examples/game.rs"), "it made a mistake");
    });
}

#[test]
fn a_programs_own_tool_works_with_a_real_mouse_and_keys() {
    let sculpt = build("sculpt");
    rig::inside(|| {
        let arguments = ["--desktop", "--report", "Ada.json", "--save", "saved.toml"];
        let mut ada = Client::watching(
            Program::start_at(&sculpt, "Ada", &arguments, |_| {}),
            "Ada.json".into(),
        );
        let window = Window::of(&ada.program, 0, [800, 450]);
        let clay = |view: &rig::View| named(&view.objects, "clay")["model"].clone();
        let round = clay(&ada.until("its tool", |view| view.tool == "Pull"));
        ada.settle();
        window.point_at(Vec2::new(0.0, 0.0));
        window.input("mousedown 1");
        for at in [Vec2::ZERO, Vec2::new(-0.15, 0.5)] {
            window.point_at(at);
            ada.settle();
        }
        window.input("mouseup 1");
        let pulled = clay(&ada.until("the stroke", |view| clay(view) != round));
        let is_clay = |[r, _, b]: [u8; 3]| r > b.saturating_add(40);
        window
            .until_shown("the spike", |it| it.find(is_clay).iter().any(|at| at.y < 0.3))
            .save("sculpt");

        window.input("key ctrl+z");
        ada.until("the undo", |view| clay(view) == round);
        window.input("key ctrl+y key 1");
        ada.until("the redo", |view| clay(view) == pulled && view.tool == "Grab");
        ada.program.interrupt();
        let saved = lissom::App::open("saved.toml").scene_at(0.0).unwrap().solids();
        assert!(saved[0].mesh.bounds().max.y > 1.75, "the mesh is saved with the room");
    });
}
