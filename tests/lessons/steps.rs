//! `render --step`, and several scenes as the steps of one lesson.

use std::path::Path;
use std::process::{Command, Output};

pub fn lissom(folder: &Path, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lissom"));
    command.args(arguments.split(' ')).current_dir(folder).env("XDG_STATE_HOME", folder);
    command.output().unwrap()
}

fn render(folder: &Path, arguments: &str) -> image::RgbImage {
    let output = lissom(folder, &format!("render {arguments} --size 160x90 -o out.png"));
    assert!(output.status.success(), "{output:?}");
    image::open(folder.join("out.png")).unwrap().into_rgb8()
}

#[test]
fn each_of_several_scenes_is_a_step_that_looks_as_the_scene_does_alone() {
    let folder = tempfile::tempdir().unwrap();
    let own = r##"
sky = { background = "#400000" }
step = [{ view = { eye = [0, 1, 2] } }, { show = ["uv"] }]
object = [
  { name = "hose", sphere = { radius = 0.3 }, position = [0, 1.4, -1], steps = [2] },
  { tube = { polyline = ["hose", [1, 1, -1]] } },
]"##;
    std::fs::write(folder.path().join("own.toml"), own).unwrap();
    let alone = ["hose", "own.toml", "own.toml --step 2", "bend", "hose"];
    for (step, alone) in (1..).zip(alone) {
        let together = render(folder.path(), &format!("hose own.toml bend hose --step {step}"));
        assert!(together == render(folder.path(), alone), "step {step} is not `{alone}`");
    }
    assert!(render(folder.path(), alone[1]) != render(folder.path(), alone[2]));
}

#[test]
fn a_step_that_is_not_there_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let cases = [
        (
            "step = [{}, {}]",
            "render a.toml --step 3 -o a.png",
            "there is no step 3; this scene has 2",
        ),
        ("step = [{}, {}]", "export a.toml --step 0 -o a.glb", "there is no step 0"),
        (
            "step = [{}]\n[[object]]\nsteps = [1, 2]",
            "check a.toml",
            "a.toml:3:13: `steps.1` names step 2, but the scene has 1",
        ),
        ("[[object]]\nsteps = [0]", "check a.toml", "must be a number from 1"),
        ("[[object]]\nsteps = [1]", "check a.toml", "begin each with a line `[[step]]`"),
        ("[step]\ntitle = 'One'", "check a.toml", "begin each step with `[[step]]`"),
        (
            "[[object]]\npoll = { question = 'Why?', options = ['So'] }",
            "check a.toml",
            "use 2 to 8",
        ),
    ];
    for (scene, arguments, words) in cases {
        std::fs::write(folder.path().join("a.toml"), scene).unwrap();
        let output = lissom(folder.path(), arguments);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && said.contains(words), "{scene}: {said}");
    }
}
