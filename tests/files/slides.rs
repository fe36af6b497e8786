//! Slides in scene files, and pictures that open as one.

use crate::support::*;
use lissom::document::{Document, Edit, Object};
use lissom::files::{self, Opened, Source};
use lissom::glam::Vec3;

const BOARD: Vec3 = Vec3::new(0.0, 1.4, -1.5);

fn open(folder: &Folder, text: &str) -> Result<Opened, files::Error> {
    folder.write("slides/two.png", png([255, 0, 0, 255]));
    files::open(folder.write("talk.toml", text))
}

fn positions(document: &Document) -> Vec<Vec3> {
    document.objects().map(|(_, object)| object.transform.position).collect()
}

#[test]
fn a_slide_is_on_the_board_unless_it_is_placed_and_saves_so() {
    let text = r#"object = [
        { slide = "slides\two.png", name = "first" },
        { slide = "slides/two.png", position = [0, 0, 0] },
        { slide = "slides/two.png", parent = "first" },
        { slide = "slides/two.png", parent = "first", position = [0, 1.4, -1.5] },
    ]"#;
    let folder = Folder::new();
    let Opened { document, assets, .. } = open(&folder, text).unwrap();
    assert_eq!(positions(&document), [BOARD, Vec3::ZERO, Vec3::ZERO, BOARD]);
    Source::default().save(&document, &assets, folder.path("joiner/saved.toml")).unwrap();
    assert_eq!(files::open(folder.path("joiner/saved.toml")).unwrap().document, document);
}

#[test]
fn a_change_to_a_slide_is_saved_into_its_file() {
    let changes: [fn(Object) -> Object; 2] =
        [|it| it.position(Vec3::ZERO), |it| it.parent("easel")];
    for change in changes {
        let (folder, text) =
            (Folder::new(), "[[object]]\nname = 'easel'\n[[object]]\nslide = 'slides/two.png'\n");
        let Opened { mut document, assets, mut source, .. } = open(&folder, text).unwrap();
        let (id, slide) = document.objects().last().unwrap();
        let object = change(Object::clone(slide)).into();
        document.apply(&Edit::Replace { id, object }).unwrap();
        source.save(&document, &assets, folder.path("talk.toml")).unwrap();
        assert_eq!(files::open(folder.path("talk.toml")).unwrap().document, document);
        assert_says(folder.read("talk.toml"), "slides/two.png");
    }
}

#[test]
fn a_picture_opens_as_a_slide() {
    let folder = Folder::new();
    let opened = files::open(folder.write("Figure 1.PNG", png([0; 4]))).unwrap();
    let (_, object) = opened.document.objects().next().unwrap();
    assert_eq!((object.shape.key(), object.transform.position), ("slide", BOARD));
    assert!(opened.assets.contains_key(&object.assets().next().unwrap().hash().unwrap()));
}

#[test]
fn a_wrong_slide_is_explained() {
    let folder = Folder::new();
    folder.write("talk.pdf", "%PDF-1.7");
    for (keys, cause) in [
        ("slide = 'slides/tow.png'", "did you mean `two.png`"),
        ("slide = 'talk.pdf'", "PNG"),
        ("texture = 'slides/two.png'\nslide = 'slides/two.png'", "does not apply to a `slide`"),
        ("deform = [{ bend = {} }]\nslide = 'slides/two.png'", "does not apply to a `slide`"),
    ] {
        let message = open(&folder, &format!("[[object]]\n{keys}")).expect_err(keys);
        ["talk.toml:2:", cause].iter().for_each(|words| assert_says(&message, words));
    }
}
