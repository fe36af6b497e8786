//! The game of `examples/game.rs`, hosted from a native headset and played with a browser.

use crate::browsers::browser;
use crate::rig::{self, Client, Monado, Program, RIGHT, wait_for};
use lissom::glam::{Quat, Vec3};
use lissom::interact::{desk_projection, look_at};
use serde_json::Value;
use std::path::PathBuf;
use std::process::Command;

const HAND: Vec3 = Vec3::new(0.25, 1.3, -0.45);

/// With this test's features, so that only the example is compiled, if anything is.
fn build() -> PathBuf {
    let on = [
        ("glsl", cfg!(feature = "glsl")),
        ("tracy", cfg!(feature = "tracy")),
        ("web", cfg!(feature = "web")),
    ];
    let features =
        on.iter().filter(|it| it.1).fold("system-tests".to_owned(), |all, it| all + "," + it.0);
    if std::env::var_os("WITH_MONADO").is_none() {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--quiet", "--example", "game", "--features", &features]);
        assert!(cargo.current_dir(env!("CARGO_MANIFEST_DIR")).status().unwrap().success());
    }
    PathBuf::from(env!("CARGO_BIN_EXE_lissom")).with_file_name("examples/game")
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
    let game = build();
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
        monado.eyes().save("game-in-a-headset");
        mo.screenshot("game-in-a-browser");
        hana.program.interrupt();
        assert!(!hana.program.stderr().contains("examples/game.rs"), "it made a mistake");
    });
}
