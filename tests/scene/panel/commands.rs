//! Every command can be given in a headset. The list is read from the source, so a new one fails
//! here until the panel sends it.

use super::*;
use lissom::interact::Command;
use lissom::net::Role;

/// Those that only a program gives, each with what a person gives in its place.
const STAND_INS: [(&str, &str); 4] = [
    ("Room(SaveCopy", "Room(File(Save"),
    ("Room(Export", "Room(File(Export"),
    ("Teach(Gather", "Gather"),
    ("Teach(Show", "Class(Share"),
];
/// A poll in the room takes this, as `a_click_on_a_poll_answers_it_and_everyone_sees_the_chart` shows.
const ANSWER: &str = "Class(Act(Answer";

const LESSON: &str = r#"
step = [{ title = "Listen", view = {} }, { title = "Work", view = {} }]
object = [
  { name = "ball", sphere = {}, each = "group", steps = [2] },
  { name = "brick", box = {}, position = [2, 1, -2] },
  { tube = { polyline = [[0, 0, 0], [1, 0, 0]] }, drawn_by = "Cat" },
]
"#;

fn source(folder: &Path) -> String {
    let read = |path: PathBuf| match path.is_dir() {
        true => source(&path),
        false => std::fs::read_to_string(path).unwrap(),
    };
    folder.read_dir().unwrap().map(|entry| read(entry.unwrap().path())).collect()
}

/// Each variant as `Debug` begins it, such as `Room(File(Save`.
fn variants(name: &str, source: &str) -> Vec<String> {
    let body = source.split_once(&format!("pub enum {name} {{\n")).expect(name).1;
    let lines = body.split_once("\n}").unwrap().0.lines().filter_map(|it| it.strip_prefix("    "));
    let declared = lines.filter(|line| line.starts_with(char::is_uppercase)).flat_map(|line| {
        let mut words = line.split(|it: char| !it.is_alphanumeric());
        match (words.next().unwrap(), words.next().unwrap_or_default()) {
            (own, inner) if inner.ends_with("Command") || ["Order", "Act"].contains(&inner) => {
                variants(inner, source).iter().map(|it| format!("{own}({it}")).collect()
            }
            (own, _) => vec![own.to_owned()],
        }
    });
    declared.collect()
}

impl Wearer {
    fn tap_each(&mut self, captions: &[&str]) -> &mut Self {
        captions.iter().fold(self, |wearer, caption| wearer.tap(caption))
    }

    fn drag_beside(&mut self, caption: &str) -> &mut Self {
        let (panel, caption) = self.reveal(caption);
        let from = panel.beside(&caption)[0].middle();
        self.stroke(&panel, &[0.0, 30.0, 60.0].map(|by| from + Vec2::X * by));
        self
    }

    /// Lets the other person in the room act.
    fn swap(&mut self) -> &mut Self {
        let mut other = self.company.take().unwrap();
        std::mem::swap(self, &mut other);
        self.company = Some(other);
        self
    }
}

fn alone() -> Wearer {
    let (scene, room) = (crate::document(BENCH), Wearer::hosting("").room);
    let mut ada = Wearer::new(Link::alone_seeded(scene, Default::default(), "Ada", 1), room);
    ada.pin();
    ada
}

fn files_and_rooms() -> Wearer {
    let mut ada = alone();
    ada.tap_each(&["Scene", "New", "Open…", "old.toml", "Save as…", "Save here"]);
    ada.tap_each(&[
        "Export…",
        "Choose a file…",
        "Save here",
        "Objects",
        "Add…",
        "Model…",
        "cup.glb",
    ]);
    ada.tap_each(&["Room", "Host this scene"]).fill("Address", 0, "h").write("c");
    ada.enter();
    ada.client.set_problem(lissom::client::Cause::Command, Some("it went wrong"));
    ada.tap("Close");
    ada.shell.is_page = true;
    ada.client.set_recent_files(["old.toml".into()].into());
    ada.tap_each(&["Scene", "Open…", "Delete", "Delete it"]);
    ada
}

fn editing() -> Wearer {
    let mut ada = alone();
    ada.tap_each(&["View", "Wireframe", "Hide people", "Return to your seat", "Tube"]);
    let (panel, undo) = ada.reveal("Undo");
    let ink = panel.find("Edit").unwrap().middle().midpoint(undo.middle()) - Vec2::X * 8.0;
    ada.stroke(&panel, &[ink]);
    ada.stroke(&panel, &[ink - Vec2::Y * 150.0]);
    ada.tap_each(&["Grab", "Scene", "Sky"]).drag_beside("strength").fill("title", 0, "t");
    ada.tap_each(&["Objects", "hose"]).drag_beside("radius").fill("radius", 0, "0.1");
    ada.tap_beside("end follows", 0).tap("brick").fill("name", 0, "h");
    ada.tap_beside("parent", 0).tap("brick");
    ada.tap_each(&["Add…", "Revolve", "Add point", "Sharp", "Delete point", "Undo", "Redo"]);
    ada.tap_each(&["Go to", "Duplicate", "Delete", "Several", "brick", "All", "y, m"]).write("1");
    ada.enter();
    ada
}

fn teaching() -> [Wearer; 2] {
    let mut ada = Wearer::hosting(LESSON);
    let mut ben = Wearer::new(ada.room.join("Al 2", Role::Student), ada.room.clone());
    ben.pin();
    ada.company = Some(ben.into());
    ada.pin().tap_each(&["Next", "Back", "Class", "Work", "Follow my view", "wireframe"]);
    ada.swap().tap_each(&["Raise hand", "Hand in", "Follow", "Class", "I am stuck", "Room"]);
    ada.fill("Teacher's code", 0, "x").tap_each(&["Leave the room", "Scene", "New"]);
    ada.tap("Leave and open it");
    let id = ada.client.link().document().named("brick").unwrap();
    ada.client.command(Command::Adjust { id, param: "position".into(), value: Vec3::X.into() });
    ada.swap().tap_each(&["Side by side", "Next copy", "Show this to everyone", "Al 2"]);
    ada.tap_each(&["Students may send messages", "Ask a question", "The question"]).write("q");
    ada.tap("An answer on each line").write("a\nb");
    ada.tap_each(&[
        "Ask",
        "2 people",
        "Take back",
        "Clear strokes",
        "Erase them",
        "Gather everyone",
    ]);
    ada.tap_each(&["Freeze editing", "Close the door", "More", "Move to group", "2"]);
    ada.tap_each(&["More", "Carry on as", "Al", "Yes", "More", "Remove", "Send out"]);
    ada.tap_each(&["Reset the scene", "Reset"]);
    [*ada.company.take().unwrap(), ada]
}

#[test]
fn every_command_can_be_given_in_a_headset() {
    let folders =
        ["src/interact", "src/room"].map(|it| Path::new(env!("CARGO_MANIFEST_DIR")).join(it));
    let all = variants("Command", &folders.map(|folder| source(&folder)).concat());
    for known in
        ["Undo", "Adjust", "Room(File(Save", ANSWER].into_iter().chain(STAND_INS.map(|it| it.0))
    {
        assert!(all.iter().any(|variant| variant == known), "`{known}` is not among {all:?}");
    }
    let people = teaching().into_iter().chain([files_and_rooms(), editing()]);
    let given: Vec<_> = people.flat_map(|person| person.commands).collect();
    let is_given = |variant: &str| {
        let variant = STAND_INS.iter().find(|it| it.0 == variant).map_or(variant, |it| it.1);
        let mut rests = given.iter().filter_map(|command| command.strip_prefix(variant));
        rests.any(|rest| !rest.starts_with(char::is_alphanumeric))
    };
    let missing: Vec<_> = all.iter().filter(|it| *it != ANSWER && !is_given(it)).collect();
    assert_eq!(missing, [""; 0], "give each a button, and press it above");
}
