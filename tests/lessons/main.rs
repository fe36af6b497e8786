//! Each lesson against its golden image. `LISSOM_BLESS=1` writes the images instead.

mod collect;
mod golden;
mod steps;
mod studio;

use golden::golden;
use lissom::app::{LESSONS, Lesson};
use lissom::files::{self, Opened};
use lissom::geometry::{Form, Source};
use lissom::scene::DrawList;
use std::sync::Arc;
use studio::{photograph, similarity};

const ALIKE: f64 = 0.9;

fn lesson(name: &str) -> &'static Lesson {
    LESSONS.iter().find(|lesson| lesson.name == name).unwrap()
}

fn reworded(name: &str, from: &str, to: &str) -> Opened {
    assert!(lesson(name).text.contains(from));
    files::parse(&lesson(name).text.replace(from, to), name, ".").unwrap()
}

#[test]
fn each_lesson_looks_as_it_did() {
    let unlike = LESSONS.iter().map(|lesson| lesson.name).filter(|&name| {
        let picture = photograph(&lesson(name).open().unwrap(), |_| {});
        picture.save(format!("{}/{name}.png", env!("CARGO_TARGET_TMPDIR"))).unwrap();
        if std::env::var_os("LISSOM_BLESS").is_some() {
            picture.save(golden(name)).unwrap();
        }
        similarity(&picture, name) < ALIKE
    });
    assert_eq!(unlike.collect::<Vec<_>>(), [""; 0], "see {}", env!("CARGO_TARGET_TMPDIR"));
}

#[test]
fn a_flipped_normal_is_noticed() {
    let with_normals_times = |sign: f32| {
        let bake_first = |list: &mut DrawList| {
            let item = &mut list.items[0];
            let mut mesh = item.form.mesh(item.mesh.as_deref());
            mesh.vertices.iter_mut().for_each(|vertex| vertex.normal *= sign);
            item.form = Arc::new(Form::new(Source::mesh(&mesh), &[], 0.0));
            item.mesh = Some(Arc::new(mesh));
        };
        similarity(&photograph(&lesson("bezier").open().unwrap(), bake_first), "bezier")
    };
    assert!(with_normals_times(1.0) >= ALIKE, "baking alone must not show");
    assert!(with_normals_times(-1.0) < ALIKE);
}

#[test]
fn bumps_turned_into_dents_are_noticed() {
    let dented = reworded("bump", "bump = { amount = ", "bump = { amount = -");
    assert!(similarity(&photograph(&dented, |_| {}), "bump") < ALIKE);
}

#[test]
fn curl_turned_off_is_noticed() {
    let straight = reworded("curl", "strength = 0.22", "strength = 0");
    assert!(similarity(&photograph(&straight, |_| {}), "curl") < ALIKE);
}
