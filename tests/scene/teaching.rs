//! The teaching views.

use crate::{assert_near, scene_at};
use lissom::document::View;
use lissom::scene::{DrawList, Style};

const TWO: &str = r#"
[[object]]
tube = { radius = 0.1 }
deform = [{ bend = { angle = 90 } }]
show = ["rest"]

[[object]]
sphere = { radius = 1 }
position = [5, 0, 0]
scale = [1, 2, 1]
"#;

fn drawn(views: &[View]) -> DrawList {
    crate::drawn(&scene_at(TWO, 0.0), views)
}

fn count(list: &DrawList, style: Style) -> usize {
    list.items.iter().filter(|item| item.style == style).count()
}

#[test]
fn a_view_shows_for_one_object_or_for_all() {
    let list = drawn(&[]);
    assert_eq!([Style::Solid, Style::Ghost, Style::Wireframe].map(|s| count(&list, s)), [2, 1, 0]);
    let ghost = list.items.iter().find(|item| item.style == Style::Ghost).unwrap();
    assert_near(ghost.form.mesh(None).bounds().max, [0.1, 1.0, 0.1], 0.01);
    assert_eq!(count(&drawn(&[View::Wireframe]), Style::Wireframe), 2);
    assert_eq!(count(&drawn(&[View::Uv]), Style::Uv), 2);
    assert_eq!(drawn(&[View::Polygon]).lines.len(), 3);
}

#[test]
fn drawn_normals_are_perpendicular_to_a_stretched_surface() {
    let list = drawn(&[View::Normals]);
    let on_sphere = list.lines.iter().filter(|line| line.ends[0].x > 3.0 && line.color.z > 0.9);
    let checked = on_sphere.inspect(|line| {
        let [foot, tip] = line.ends;
        let gradient = foot.with_x(foot.x - 5.0).with_y(foot.y / 4.0);
        assert_near((tip - foot).normalize(), gradient.normalize(), 1e-3);
    });
    assert!(checked.count() > 50);
}
