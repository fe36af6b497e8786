//! What scene files mean, and how their mistakes are reported.

use crate::support::*;
use lissom::document::Shape;
use lissom::files::{self, canonical_json, limits};

const CLEAN: &str = r##"[[object]]
name = "hose"
tube = { bezier = [[0.0, 1.0, -1.0], [0.0, 1.3, -1.0], [0.3, 1.5, -1.0], [0.6, 1.5, -1.0]], radius = 0.03 }
color = "#ff8800"
scale = [2.0, 2.0, 2.0]

[[object]]
label = { text = """two
lines""" }
"##;

fn meaning(text: impl AsRef<[u8]>) -> String {
    let opened = files::open(Folder::new().write("scene.toml", text));
    canonical_json(&opened.unwrap_or_else(|error| panic!("{error}")).document)
}

#[test]
fn files_as_people_save_them_mean_the_same() {
    let clean = meaning(CLEAN);
    assert_says(&clean, "\"radius\": 0.03");
    for variant in [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        format!("\n\n# a comment\nversion = 1\n{CLEAN}\n\n[sun]\n"),
        CLEAN.replace('\n', "\r"),
        format!("version = 1.0\n{}", CLEAN.trim_end()),
        CLEAN.replace(".0,", ",").replace(".0]", "]"),
        CLEAN.replace("[0.0,", "[-0.0,").replace("0.03", "3e-2"),
        CLEAN.replace("#ff8800", "#F80").replace("[2.0, 2.0, 2.0]", "2"),
        CLEAN.replace("name = \"hose\"", "handles = false\nname = 'hose'"),
        CLEAN.replace("color =", "unlit = false\nmetallic = 0\nopacity = 1\ncolor ="),
        CLEAN.replace("0.03 }", "0.03, closed = false, frame = 'Follow' }\ndeform = []"),
        CLEAN
            .replace("tube = { bezier", "tube.bezier")
            .replace(", radius = 0.03 }", "\ntube.radius = 0.03"),
    ] {
        assert_eq!(meaning(&variant), clean, "{variant}");
    }
    assert_ne!(meaning(CLEAN.replace("0.03", "0.031")), clean);
    assert_eq!(meaning(""), meaning("object = []"));
}

#[test]
fn two_ways_to_say_one_thing_print_alike() {
    let of_box = |keys: &str| meaning(format!("[[object]]\nbox = {{}}\n{keys}"));
    for (one, other) in [
        ("shading = 'unlit'", "unlit = true"),
        ("show = ['uv', 'rest', 'uv']", "show = ['rest', 'uv']"),
        ("sliders = ['size.x']", "sliders = [{ parameter = 'box.size.x' }]"),
        ("paint.pattern.frequency = [4, 4]", "paint.pattern.frequency = 4"),
    ] {
        assert_eq!(of_box(one), of_box(other), "{one}");
        assert_ne!(of_box(one), of_box(""), "{one}");
    }
    let of_model = |keys: &str| meaning(format!("[[object]]\nmodel = 'builtin:pencil'\n{keys}"));
    assert_ne!(of_model("metallic = 0"), of_model(""), "it overrides the model's own");
}

#[test]
fn every_mistake_has_its_place_cause_and_line() {
    let cases = [
        ("colour = '#fff'", "3:1", "did you mean `color`?"),
        ("sphere = { radus = 1 }", "3:12", "did you mean `radius`?"),
        ("sphere = { radius = nan }", "3:21", "in `é`, `sphere.radius` is nan"),
        ("sphere = { radius = '1' }", "3:21", "the text \"1\" does not fit here; write a number"),
        ("[object.sphere]\nradius = -1", "4:10", "must be a number from"),
        ("position = [1, 2]", "3:12", "expected 3 numbers"),
        ("position = [1, 2, inf]", "3:19", "`position.z` is inf"),
        ("tube = { bezier = [[0, 0, 0], [0, 1, 0]] }", "3:19", "has 2 points"),
        ("tube = { through = [\n  [0, 0, 0],\n  [0, 1e9, 0],\n] }", "5:7", "through.1.y"),
        (
            "box = {}\n[[object.deform]]\nbend = {}\n[[object.deform]]\nbend.angle = nan",
            "7:14",
            "deform.1",
        ),
        ("revolve = { radii = [1, nan] }", "3:25", "nan"),
        ("parent = 'nobody'", "3:10", "nobody"),
        ("[[object]]\nname = 'é'", "4:8", "rename one"),
        ("handles = 'yes'", "3:11", "`true` or `false`"),
        ("color = #ff8800", "3:9", "put a colour in quotes"),
        ("color = “#ff8800”", "3:9", "straight quotes"),
        ("color = red", "3:9", "in quotes"),
        ("scale = .5", "3:9", "as in 0.5"),
        ("scale = 0,5", "3:10", "as in 0.5"),
        ("name = 'again'", "3:1", "[[object]]"),
        ("position = [1, 2, 3", "3:20", "brackets"),
        ("model = 'gone.glb'", "3:9", "no such file"),
        ("model = 'part.fbx'", "3:9", "export the model as GLB"),
        ("tube = {}\nradius = 1", "4:1", "belongs inside `tube = { ... }`"),
        ("tube = { color = '#fff' }", "3:10", "belongs beside `tube`"),
        ("bend = { angle = 5 }", "3:1", "`deform = [{ bend = ... }]`"),
        ("deform = [{ twist = {}, angle = 5 }]", "3:25", "inside `twist"),
        ("title = 'late'", "3:1", "at the top of the file"),
        ("[sun]\nbox = {}", "4:1", "put a line `[[object]]` above it"),
        ("cube = {}", "3:1", "did you mean `box`?"),
        ("handles = True", "3:11", "small letters"),
        ("position = (1, 2, 3)", "3:14", "[1, 2, 3]"),
        ("position = [1 2 3]", "3:13", "commas between"),
        ("box = {},", "3:9", "without a comma"),
        ("scale = 1;", "3:9", "semicolon"),
        ("rotation = [90deg, 0, 0]", "3:15", "metres or degrees"),
        ("// a note", "3:4", "with `#`"),
        ("```", "3:4", "delete this line"),
        ("box: {}", "3:6", "`key = value`"),
        ("[[objects]]", "3:3", "did you mean `object`?"),
    ];
    let folder = Folder::new();
    let mut wrong = Vec::new();
    for (mistake, place, cause) in cases {
        let text = format!("\u{feff}[[object]]\nname = 'é'\n{mistake}\n").replace('\n', "\r\n");
        let error = files::parse(&text, "my scene.toml", folder.path("")).unwrap_err();
        let line = text.lines().nth(error.place().unwrap().line - 1).unwrap();
        let message = error.to_string();
        let placed = message.starts_with(&format!("my scene.toml:{place}: "));
        if !placed || !error.problem().contains(cause) || !message.contains(line) {
            wrong.push(format!("wanted {place} and `{cause}`, but got\n{message}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn an_error_marks_its_spot_by_characters_and_stays_short_and_printable() {
    let error = |text: &str| files::parse(text, "s.toml", ".").unwrap_err().to_string();
    let message = error("object = [{ name = 'éé', fit = 1 }]");
    let [_, line, mark] = message.lines().collect::<Vec<_>>()[..] else { panic!("{message}") };
    assert!(message.starts_with("s.toml:1:32: "), "{message}");
    assert_eq!(line.chars().nth(mark.find('^').unwrap()), Some('1'));

    let points = "[0, 0, 0], ".repeat(500);
    let message = error(&format!("[[object]]\nribbon.through = [{points}[0, 0], {points}]"));
    assert!(message.len() < 400 && message.contains("[0, 0],"), "{message}");
    assert!(!error("title = \"\u{1b}[2J\"").contains('\u{1b}'));
    assert_says(error(&format!("title = {}", "[".repeat(100_000))), "s.toml:1:");
}

#[test]
fn a_file_of_another_kind_is_refused_for_what_it_is() {
    let folder = Folder::new();
    let refusal = |contents: &[u8]| files::open(folder.write("s.toml", contents)).unwrap_err();
    assert_says(
        refusal(b"future = true\nversion = 2"),
        ":2:11: this scene is version 2, but this Lissom reads only version 1",
    );
    assert_says(refusal(b"version = 'one'"), "write `version = 1`");
    assert_says(refusal(b"[object]\nbox = {}"), ":1:1: begin each object with `[[object]]`");
    assert_says(refusal(b"\ntitle = 'caf\xe9'"), ":2:13: this is not UTF-8");
    assert_says(refusal(b"\xff\xfe[\0[\0"), ":1:1: this is not UTF-8");
    assert_says(files::open(folder.path("gone.toml")).unwrap_err(), "no such file");
    assert_says(files::open(folder.path("")).unwrap_err(), "folder");

    for (name, limit) in [("huge.toml", limits::SCENE_BYTES), ("huge.stl", limits::ASSET_BYTES)] {
        std::fs::File::create(folder.path(name)).unwrap().set_len(limit as u64 + 1).unwrap();
        assert_says(
            files::open(folder.path(name)).unwrap_err(),
            &format!("limit is {} MiB", limit >> 20),
        );
    }
}

#[test]
fn a_bare_model_is_exported_bent_in_view_and_within_reach() {
    use lissom::glam::{Affine3A, Vec3};
    for size in
        [[1., 40., 1.], [900., 10., 30.], [0.001, 0.002, 0.02], [3., 3., 3.], [1e-3, 5., 5.]]
    {
        let mut mesh = prism(4, 0.5, 1.0);
        mesh.transform(
            &(Affine3A::from_scale(size.into()) * Affine3A::from_translation(Vec3::ONE)),
        );
        let folder = Folder::new();
        let opened =
            files::open(folder.write("my part.STL", binary_stl("", &mesh))).unwrap().for_export();
        let (_, object) = opened.document.objects().next().unwrap();
        assert!(object.handles && matches!(object.shape, Shape::Model(_)));

        let points: Vec<Vec3> =
            object.deform[0].path().unwrap().points().iter().map(|p| p.at).collect();
        let chord = points[3] - points[0];
        let longest = size.into_iter().fold(0.0, f32::max);
        assert_eq!(size[chord.abs().max_position()], longest, "along its longest axis");
        let [start, bow, ..] =
            [0, 1].map(|at| object.transform.matrix().transform_point3(points[at]));
        let chord = object.transform.matrix().transform_vector3(chord);
        assert!(
            (bow - start).truncate().angle_to(chord.truncate()).abs() > 20_f32.to_radians(),
            "seen to bend"
        );
        for point in points {
            let from_eye = object.transform.matrix().transform_point3(point) - Vec3::Y * 1.6;
            assert!(
                from_eye.length() < 0.8 && from_eye.angle_between(-Vec3::Z) < 35_f32.to_radians(),
                "{from_eye}"
            );
        }
    }
}
