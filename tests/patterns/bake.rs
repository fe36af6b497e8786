//! `lissom bake`.

use lissom::{document::Image, files};
use std::process::Command;

fn bake(args: &[&str]) -> Result<Image, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("scene.toml"), SCENE).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_lissom"));
    command.current_dir(&folder).args(["bake", "-o", "out.png", "--size", "6x6"]).args(args);
    let (output, png) = (command.output().unwrap(), std::fs::read(folder.path().join("out.png")));
    assert_eq!(output.status.success(), png.is_ok());
    let png = png.map_err(|_| String::from_utf8(output.stderr).unwrap())?;
    Ok(files::decode_image(&png).unwrap())
}

/// The first pixel of each row, from the top.
fn column(image: &Image) -> Vec<[u8; 3]> {
    image.rgba.chunks(4 * image.width as usize).map(|row| [row[0], row[1], row[2]]).collect()
}

const WAVES: &str = r#"source = "sine_waves", wave = "v""#;

const SCENE: &str = r##"
[[object]]
name = "wall"
plane = {}
paint = { pattern = { source = "sine_waves", wave = "v" }, ramp = ["#000", "#c80000"] }

[[object]]
name = "sea"
plane = {}
deform = [{ displace = { amount = 0.1, pattern = { source = "sine_waves", wave = "v" } } }]

[[object]]
name = "swell"
pattern = { source = "sine_waves", wave = "v" }

[[object]]
name = "bay"
plane = {}
paint = { pattern = "swell", ramp = ["#000", "#c80000"] }
bump = { pattern = "swell", amount = 0.1, bumpiness = [1, 1, 1] }

[[object]]
name = "plain"
plane = {}
"##;

#[test]
fn colours_and_heights_run_up_the_image() {
    // At the middles of six rows, from the top, the sine is −½, −1, −½, ½, 1 and ½.
    let colors = bake(&[WAVES, "--ramp", "#000,#c80000"]).unwrap();
    assert_eq!(column(&colors), [50, 0, 50, 150, 200, 150].map(|red| [red, 0, 0]));
    assert_eq!(bake(&["scene.toml", "--object", "wall"]).unwrap(), colors);

    let heights = bake(&[WAVES, "--map", "height"]).unwrap();
    assert_eq!(column(&heights), [64, 0, 64, 191, 255, 191].map(|grey| [grey; 3]));
    for pasted in
        [format!("{{ {WAVES} }}"), format!("pattern = {{ {WAVES} }}"), WAVES.replace(", ", "\n")]
    {
        assert_eq!(bake(&[&pasted, "--map", "height"]).unwrap(), heights, "{pasted}");
    }
}

#[test]
fn a_named_pattern_bakes_alone_and_with_its_users_settings() {
    let bake = |object, map| bake(&["scene.toml", "--object", object, "--map", map]).unwrap();
    assert_eq!(bake("swell", "height"), bake("sea", "height"));
    assert_eq!(bake("bay", "color"), bake("wall", "color"));
    assert_eq!(bake("bay", "normal"), bake("sea", "normal"));
}

#[test]
fn a_normal_map_leans_away_from_the_rise() {
    // The slope at the top row is 0.1 · 2π · cos 30° = 0.544, rising up the image.
    let normals = bake(&["scene.toml", "--object", "sea", "--map", "normal"]).unwrap();
    assert_eq!(column(&normals)[..3], [[128, 67, 240], [128, 128, 255], [128, 189, 240]]);
    let wider = bake(&[WAVES, "--map", "normal", "--amount", "0.2", "--width", "2"]).unwrap();
    assert_eq!(wider, normals);
}

#[test]
fn mistakes_are_named() {
    for (args, expected) in [
        (&["octaves = 12"][..], "`octaves` is 12, but must be a number from 1 to 10"),
        (&["frequncy = 2"], "frequency"),
        (&["source = value_noise"], "quote"),
        (&[WAVES, "--amount", "3"], "from -1 to 1"),
        (&[WAVES, "--width", "0"], "--width"),
        (&["scene.toml"], "choose one with --object: wall, sea"),
        (&["scene.toml", "--object", "plain"], "choose one with --object: wall, sea"),
        (&["pattern = 'swell'"], "give its scene"),
        (&["missing.toml"], "missing.toml"),
    ] {
        let error = bake(args).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}
