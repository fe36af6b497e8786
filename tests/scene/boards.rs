//! Labels and slides as things to stack in panels and to export.

use crate::person::{Person, until};
use crate::{assert_near, drawn, scene_at};
use lissom::document::{Alpha, Image, Shading};
use lissom::files;
use lissom::net::{Door, Link, Setup};
use lissom::scene::Scene;

#[test]
fn a_slide_fits_the_board_and_exports_as_its_picture() {
    let folder = tempfile::tempdir().unwrap();
    for (width, height, alpha, half) in [(32, 18, 255, [0.8, 0.45]), (10, 20, 128, [0.25, 0.5])] {
        let rgba = [9, 9, 9, alpha].repeat((width * height) as usize);
        let path = folder.path().join("slide.png");
        std::fs::write(&path, files::encode_png(&Image { width, height, rgba }).unwrap()).unwrap();
        let scene = Scene::at(&files::open(&path).unwrap(), 0.0);
        let list = drawn(&scene, &[]);
        assert!(matches!(&list.items[..], [item] if !item.casts_shadow));

        let glb = files::encode_glb(&scene.solids()).unwrap();
        let model = files::decode_model(&glb, &Default::default()).unwrap();
        assert_near(model.bounds().max, [half[0], 1.4 + half[1], -1.5], 1e-5);
        assert_near(model.bounds().min, [-half[0], 1.4 - half[1], -1.5], 1e-5);
        let look = &model.parts[0].appearance;
        assert_eq!(look.color_texture.as_ref().unwrap().image.width, width);
        assert_eq!((look.shading, look.alpha == Alpha::Opaque), (Shading::Unlit, alpha == 255));
    }
}

#[test]
fn a_row_of_markup_gets_the_height_that_it_needs_whatever_its_anchor() {
    let gap = |label: &str| {
        let text = format!(
            "object = [{{ name = 'p', panel = {{}} }}, {{ parent = 'p', label = {{ {label} }} }},
            {{ parent = 'p', label = {{ text = 'next' }} }}]"
        );
        let list = drawn(&scene_at(&text, 0.0), &[]);
        let [row, next] = [0, 1].map(|index| list.texts[index].world_from_text.translation.y);
        (row - next).abs()
    };
    let line = gap("text = 'a'");
    assert_eq!(gap("text = 'a', anchor = 'top'"), line);
    // Four rows of a matrix are 4.8 ems of TeX, and the middle of a row moves by half its growth.
    let tall = gap(r"markup = true, text = '$$\begin{matrix}1\\2\\3\\4\end{matrix}$$'");
    let ems = 2.0 * (tall - line) / 0.05 + 1.3;
    assert!((5.7..6.1).contains(&ems), "{ems}");
}

#[test]
fn a_board_that_moves_allocates_nothing() {
    let text = r"[[object]]
        label = { markup = true, text = '- $\frac{a}{b}$' }
        parent = 'p'
        animate = [{ parameter = 'rotation.y', amplitude = 0.01 }]
        [[object]]
        name = 'p'
        panel = {}";
    let mut scene = scene_at(text, 0.0);
    scene.update(0.1);
    assert_eq!(allocation_counter::measure(|| scene.update(0.2)).count_total, 0);
}

#[test]
fn a_live_value_in_markup_is_marked_as_one_argument() {
    let text = r"[[object]]
        label = { markup = true, text = '$\frac{1}{=t:1}$' }
        fields.t = 'time'";
    let list = drawn(&scene_at(text, 2.5), &[]);
    assert_eq!(&*list.texts[0].text, "$\\frac{1}\u{2068}2.5\u{2069}$");
}

#[test]
fn someone_who_joins_gets_a_slides_picture() {
    let opened = files::open("docs/pictures/labels.png").unwrap();
    let setup = Setup::new(opened.document, opened.assets);
    let host = Link::host(setup, Door::at("127.0.0.1:0".parse().unwrap()), "Ada").unwrap();
    let invitation = host.invitation().unwrap();
    let mut ben =
        Person::at_desk(Link::join(&invitation.address, &invitation.code, "Ben", |_| {}).unwrap());
    until([&mut ben], |[ben]| {
        let textures = ben.frame.draw_list.items.iter().flat_map(|it| &it.appearance.color_texture);
        textures.map(|texture| texture.image.width).eq([1280])
    });
}
