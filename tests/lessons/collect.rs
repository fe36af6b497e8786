//! `lissom collect`, on a save and a register of format version 1 and on names that are hard to keep.

use crate::steps::lissom;
use lissom::files;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

const SAVE: &str = include_str!("class/monday.toml");
const REGISTER: &str = include_str!("class/monday.toml.register");

fn collect(save: &str, register: Option<&str>) -> (tempfile::TempDir, Vec<Vec<String>>) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("monday.toml"), save).unwrap();
    register
        .iter()
        .for_each(|text| fs::write(folder.path().join("monday.toml.register"), text).unwrap());
    let output = lissom(folder.path(), "collect monday.toml -o out/new");
    assert!(output.status.success(), "{output:?}");
    let mut table = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_path(folder.path().join("out/new/class.csv"))
        .unwrap();
    (folder, table.deserialize().map(Result::unwrap).collect())
}

fn listing(folder: &Path) -> BTreeSet<String> {
    fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn each_student_has_a_scene_of_their_own_work_a_picture_and_a_row() {
    let (folder, table) = collect(SAVE, Some(REGISTER));
    let expected = [
        "name|file|arrived (UTC)|last seen (UTC)|minutes|group|handed in: curve|handed in at (UTC): curve|handed in: brick|handed in at (UTC): brick|Why, then?",
        "Ada|Ada.toml|2027-01-15 08:00:00|2027-01-15 08:50:00|50.0|1|yes|2027-01-15 08:20:00|no||'1/8",
        "Cy|Cy.toml|2027-01-15 08:00:00|2027-01-15 08:00:30|0.5||no||no||",
        "Zoë|Zoë.toml|2027-01-15 08:01:40|2027-01-15 08:50:00|45.0|1|no||no||-1",
    ];
    assert_eq!(table.iter().map(|row| row.join("|")).collect::<Vec<_>>(), expected);
    let out = folder.path().join("out/new");
    assert_eq!(listing(&out).len(), 7);
    for (name, x, strokes, steps) in [("Ada", 0.5, 0, 2), ("Zoë", -0.5, 1, 2), ("Cy", 0.0, 0, 1)] {
        let work = files::open(out.join(format!("{name}.toml"))).unwrap().document;
        let object = |name| work.get(work.named(name).unwrap()).unwrap();
        assert_eq!(object("ball").transform.position.x, x);
        assert_eq!(
            (object("ball").parent.as_deref(), object("curve").followed().next()),
            (Some("curve"), Some("ball"))
        );
        assert_eq!(work.len(), 4 + strokes);
        let picture = image::open(out.join(format!("{name}.png"))).unwrap().into_rgb8();
        assert_eq!(picture.dimensions(), (1280, 720 * steps));
        let red = picture.enumerate_pixels().filter(|(.., it)| it.0 == [255, 0, 0]);
        let columns: Vec<_> = red.map(|(column, ..)| column as f32 / 640.0 - 1.0).collect();
        let middle = columns.iter().sum::<f32>() / columns.len() as f32;
        assert!(
            name == "Cy" || (middle - 0.8 * x).abs() < 0.05,
            "the ball of {name} is at {middle}"
        );
    }
}

#[test]
fn a_save_with_no_register_still_gives_the_work() {
    let (_folder, table) = collect(SAVE, None);
    assert_eq!(table[1].join("|"), "Ada|Ada.toml||||1|yes||no||");
    assert_eq!(table.len(), 3);
}

#[test]
fn names_stay_text_in_file_names_and_in_the_table() {
    let names = [
        ("../../up", "../../up", "_._.._up"),
        ("=1+1", "'=1+1", "=1+1"),
        ("@x;=y", "'@x;'=y", "@x;=y"),
        ("-rf", "'-rf", "_rf"),
        ("007", "'007", "007"),
        ("a \"b\", c:\\", "a \"b\", c:\\", "a _b_, c__"),
        ("Ada", "Ada", "Ada"),
        ("ada", "ada", "ada (2)"),
        ("con.x", "con.x", "_con.x"),
        ("李 明", "李 明", "李 明"),
    ];
    let student = |(name, ..): &(&str, _, _)| format!("[[student]]\nname = '{name}'\n");
    let register = names.iter().map(student).fold("version = 1\n".to_owned(), |all, it| all + &it);
    let (folder, table) = collect("floor = { visible = false }", Some(&register));
    let files = names.iter().flat_map(|(.., stem)| [format!("{stem}.toml"), format!("{stem}.png")]);
    assert_eq!(
        listing(&folder.path().join("out/new")),
        files.chain(["class.csv".into()]).collect()
    );
    assert_eq!(
        table[1..].iter().map(|row| &*row[0]).collect::<BTreeSet<_>>(),
        names.map(|it| it.1).into()
    );
    assert!(table.iter().flatten().all(|cell| !cell.starts_with(['=', '+', '-', '@'])));
    assert_eq!(listing(folder.path()).len(), 3);
}

#[test]
fn it_writes_over_no_save_and_says_what_is_wrong_with_one() {
    let folder = tempfile::tempdir().unwrap();
    let said = |arguments| String::from_utf8(lissom(folder.path(), arguments).stderr).unwrap();
    fs::write(folder.path().join("Ada.toml"), SAVE).unwrap();
    assert!(said("collect Ada.toml -o .").contains("the work of 2 students"));
    assert!(
        fs::read_to_string(folder.path().join("Ada.toml")).unwrap() == SAVE
            && folder.path().join("Ada (2).toml").exists()
    );
    assert!(said("collect Zoë.toml -o x").contains("no student has been in `Zoë.toml`"));
    for (register, words) in [
        ("version = 2", "it is version 2"),
        ("student = 3\nversion = 1", "cannot read `Ada.toml.register`"),
    ] {
        fs::write(folder.path().join("Ada.toml.register"), register).unwrap();
        assert!(said("collect Ada.toml -o x").contains(words));
    }
}
