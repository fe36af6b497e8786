//! A save keeps the written form, and opens again as the same scene.

use crate::{assets::write_loose_gltf, support::*};
use lissom::document::{Document, Id, Object, PersonId, Settings};
use lissom::files::{self, Opened, Source, canonical_json};
use lissom::geometry::{Bend, Path, Ribbon};
use lissom::glam::Vec3;
use lissom::parameter::{Parameters, Value};
use std::sync::Arc;

const WRITTEN: &str = r##"# About the whole file.

# The hose.
[[object]]
name   = 'hose'    # aligned
color  = "#F80"
scale  = 2
tube = { radius = 3e-2, bezier = [
    [0, 1, -1],      # start
    [0, 1.30, -1],
    [0.3, 1.5, -1],
    "tap",
] }

[sun]   # between objects
strength = 1.50

# The tap.
[[object]]
name = "tap"
sliders = ["angle"]
revolve.radii = [0.1, 0.2, 0.1]

  [[object.deform]]
  bend = { angle = 10 }   # gently

  [[object.deform]]
  [object.deform.displace]
  amount = 0.010

[[object]]
box = {}
# handles = true
"##;

type Objects = Vec<(Id, Object)>;

struct Session {
    folder: Folder,
    opened: Opened,
}

impl Session {
    fn new(text: &str) -> Self {
        let folder = Folder::new();
        let opened =
            files::open(folder.write("scene.toml", text)).unwrap_or_else(|e| panic!("{e}"));
        Self { folder, opened }
    }

    /// The text of the opened scene after `change`, checked to mean just that.
    #[track_caller]
    fn save(&mut self, name: &str, change: impl FnOnce(&mut Settings, &mut Objects)) -> String {
        let Opened { document, assets, source, .. } = &mut self.opened;
        let mut settings = Settings::clone(document.settings());
        let mut objects =
            document.objects().map(|(id, object)| (id, Object::clone(object))).collect();
        change(&mut settings, &mut objects);
        let changed =
            Document::with_ids(settings, objects.into_iter().map(|(id, o)| (id, Arc::new(o))))
                .unwrap();
        source.save(&changed, assets, self.folder.path(name)).unwrap();
        let text = self.folder.read(name);
        let again = files::open(self.folder.path(name)).unwrap_or_else(|e| panic!("{e}\n{text}"));
        assert_eq!(canonical_json(&again.document), canonical_json(&changed), "{text}");
        text
    }
}

fn stroke(serial: u32, points: impl IntoIterator<Item = Vec3>) -> (Id, Object) {
    let mut ribbon = Ribbon::default();
    ribbon.path = Path::polyline(points);
    (Id { creator: PersonId(7), serial }, Object::from(ribbon).drawn_by("Ann \"\n]]\u{1b}"))
}

#[test]
fn an_unchanged_scene_is_saved_byte_for_byte() {
    for text in [WRITTEN.into(), WRITTEN.replace('\n', "\r\n"), "title = 'empty'\n".into()] {
        assert_eq!(Session::new(&text).save("scene.toml", |_, _| {}), text);
    }
}

#[test]
fn only_the_values_that_differ_change() {
    let vector = |x, y, z| Value::Vector(Vec3::new(x, y, z));
    let cases = [
        (0, "tube.bezier.0", vector(0.1, 1., -1.), "[0, 1, -1], ", "[0.1, 1, -1], "),
        (0, "tube.bezier.1.z", Value::Number(1. / 3.), "1.30, -1]", "1.30, 0.33333334]"),
        (
            0,
            "tube.bezier.3",
            vector(0., 1., 0.),
            "    \"tap\",",
            "    { follow = \"tap\", offset = [0, 1, 0] },",
        ),
        (0, "scale", vector(3., 3., 3.), "scale  = 2", "scale  = 3"),
        (0, "scale.y", Value::Number(0.7), "scale  = 2", "scale  = [2, 0.7, 2]"),
        (0, "color", vector(0., 0., 1.), "\"#F80\"", "\"#0000ff\""),
        (1, "deform.0.bend.angle", Value::Number(-45.5), "angle = 10 }", "angle = -45.5 }"),
        (1, "deform.0.bend.top", Value::Number(2.), "angle = 10 }", "angle = 10, top = 2 }"),
        (1, "deform.1.displace.amount", Value::Number(0.3), "0.010", "0.3"),
        (1, "revolve.radii.1", Value::Number(0.25), "0.2, 0.1]", "0.25, 0.1]"),
        (2, "position.x", Value::Number(1.), "box = {}\n", "box = {}\nposition = [1, 0, 0]\n"),
    ];
    let mut session = Session::new(WRITTEN);
    for (index, param, value, before, after) in cases {
        let saved = session
            .save("out.toml", |_, objects| objects[index].1.set(&param.into(), value).unwrap());
        assert_eq!(saved, WRITTEN.replace(before, after), "{param}");
    }
    let saved = session
        .save("out.toml", |settings, _| (settings.sun.strength, settings.floor.grid) = (2., false));
    assert_eq!(saved, format!("floor = {{ grid = false }}\n{}", WRITTEN.replace("1.50", "2")));
}

#[test]
fn objects_and_deformers_come_and_go() {
    let mut session = Session::new(WRITTEN);
    let saved =
        session.save("out.toml", |_, objects| objects.push(stroke(0, [Vec3::ZERO, Vec3::Y * 0.1])));
    let added = saved.strip_prefix(WRITTEN).unwrap_or_else(|| panic!("{saved}"));
    assert!(
        added.starts_with(
            "\n[[object]]\nribbon = { polyline = [[0, 0, 0], [0, 0.1, 0]] }\ndrawn_by = "
        ),
        "{added}"
    );
    assert!(!added.contains("position") && !added.contains("handles"), "{added}");

    let saved = session.save("out.toml", |_, objects| _ = objects.remove(0));
    let (hose, sun) = (WRITTEN.find("\n# The hose").unwrap(), WRITTEN.find("\n[sun]").unwrap());
    assert_eq!(saved, [&WRITTEN[..hose], &WRITTEN[sun..]].concat());
    assert_says(
        session.save("out.toml", |_, objects| objects.reverse()),
        "# The tap.\n[[object]]\nname = \"tap\"",
    );
    assert_says(session.save("out.toml", |_, objects| objects.clear()), "# About the whole file.");

    let saved = session.save("out.toml", |_, objects| {
        objects[1].1.sliders.0.clear();
        objects[1].1.deform.remove(0);
    });
    assert!(saved.contains("  amount = 0.010") && !saved.contains("gently"), "{saved}");
    let saved = session.save("out.toml", |_, objects| {
        objects[1].1.sliders.0.clear();
        objects[1].1.deform.push(Bend::default().angle(5.).into());
    });
    assert!(
        saved.contains("# gently") && saved.contains("[[object.deform]]\nbend = { angle = 5 }\n"),
        "{saved}"
    );
}

#[test]
fn any_edits_to_any_layout_open_again_the_same() {
    let inline = "object = [{ name = 'a', sphere = {} }, { ribbon = { through = ['a', [1, 1, 1]] } }]\n[sky]";
    let mut random = fastrand::Rng::with_seed(4);
    for text in [WRITTEN, inline, "[[object]]\nbox = {} # no line end"] {
        let mut session = Session::new(text);
        for round in 0..25 {
            session.save("out.toml", |settings, objects| {
                settings.sky.strength = random.f32();
                let place = random.usize(..=objects.len());
                objects.insert(
                    place,
                    stroke(round, [Vec3::splat(7.038531e-26), Vec3::splat(random.f32() * 1e6)]),
                );
                for _ in 0..12 {
                    let (_, object) = random.choice(objects.iter_mut()).unwrap();
                    let entry = random.choice(object.entries()).unwrap();
                    let value = match entry.value {
                        Value::Flag(flag) => Value::Flag(!flag),
                        Value::Choice(_) => Value::Choice(random.u8(..3)),
                        Value::Whole(_) => Value::Whole(random.u32(..9)),
                        Value::Vector(_) => {
                            Value::Vector(Vec3::new(random.f32(), random.f32(), 0.5))
                        }
                        _ => Value::Number(random.f32()),
                    };
                    // An edit that is refused changes nothing.
                    _ = object.set(&entry.param, value);
                }
            });
        }
    }
}

#[test]
fn paths_are_rebased_and_each_object_keeps_its_own() {
    let folder = Folder::new();
    let absolute = folder.write("models/c.obj", TRIANGLE_OBJ);
    folder.write("models/a.obj", TRIANGLE_OBJ);
    folder.write("models/b.obj", TRIANGLE_OBJ);
    let text = format!(
        "[[object]]\nmodel = './models\\a.obj' # mine\n[[object]]\nmodel = \"models/b.obj\"\n[[object]]\nmodel = '{}'\n",
        absolute.display()
    );
    let mut session =
        Session { opened: files::open(folder.write("scene.toml", &text)).unwrap(), folder };
    assert_eq!(session.save("beside.toml", |_, _| {}), text);
    let rebased = text
        .replace("'./models\\a.obj'", "\"../../models/a.obj\"")
        .replace("\"models/b", "\"../../models/b");
    assert_eq!(session.save("saves/today/out.toml", |_, _| {}), rebased);

    std::fs::remove_file(session.folder.path("models/a.obj")).unwrap();
    assert!(
        !session.save("beside.toml", |_, _| {}).contains("\\a.obj"),
        "a lost model is written out"
    );

    session.opened = files::open(session.folder.path("models/b.obj")).unwrap();
    assert_says(session.save("bare.toml", |_, _| {}), "model = \"models/b.obj\"");
}

#[test]
fn a_joiners_copy_brings_its_assets_under_safe_names() {
    let host = Folder::new();
    write_loose_gltf(&host, "a");
    host.write("b.glb", rich_gltf().glb());
    let text = "[[object]]\nmodel = 'a/model.gltf'\n[[object]]\nmodel = 'b.glb'\ntexture = 'a/maps/a b.png'";
    let mut opened = files::open(host.write("scene.toml", text)).unwrap();
    opened.source = Source::default();
    drop(host);

    let mut session = Session { folder: Folder::new(), opened };
    assert!(
        session.save("copy.toml", |_, _| {}).starts_with("version = 1\n\n[[object]]\nmodel = ")
    );
    let mut endings = Vec::new();
    for name in session.folder.names().iter().filter(|name| *name != "copy.toml") {
        let (stem, ending) = name.split_once('.').unwrap();
        assert!(
            session.opened.assets.keys().any(|hash| hash.to_string().starts_with(stem)),
            "{name}"
        );
        endings.push(ending.to_owned());
        std::fs::remove_file(session.folder.path(name)).unwrap();
    }
    endings.sort();
    assert_eq!(endings, ["glb", "lissom-model", "png"]);
    session.save("copy.toml", |_, _| {});
}

#[test]
fn a_failed_write_leaves_the_last_good_file_and_nothing_else() {
    let Session { folder, mut opened } = Session::new(WRITTEN);
    let error = files::write_atomically(&folder.path("scene.toml"), |file| {
        file.write_all(&[b'x'; 200_000])?;
        Err(std::io::ErrorKind::StorageFull.into())
    });
    assert_says(error.unwrap_err(), "the disk is full");
    let mut save = |path| opened.source.save(&opened.document, &opened.assets, path).unwrap_err();
    assert_says(save(folder.path("").join("gone/out.toml")), "folder does not exist");
    assert_says(save(folder.path("model.glb")), ".toml");
    assert_eq!(
        (folder.read("scene.toml"), folder.names()),
        (WRITTEN.into(), vec!["scene.toml".into()])
    );
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive_a_save() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let mut session = Session::new(WRITTEN);
    let (real, link) = (session.folder.path("scene.toml"), session.folder.path("link.toml"));
    let mode = |path: &std::path::Path| path.metadata().unwrap().permissions().mode() & 0o777;
    session.save("new.toml", |_, _| {});
    assert_eq!(mode(&session.folder.path("new.toml")), mode(&real));

    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();
    let saved = session.save("link.toml", |_, objects| objects.truncate(2));
    assert_eq!(
        (link.is_symlink(), mode(&real), session.folder.read("scene.toml")),
        (true, 0o640, saved)
    );
}
