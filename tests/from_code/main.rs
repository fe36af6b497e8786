//! What a program makes in code, and what it is told of its mistakes.

mod added;
mod lines;
mod meshes;
mod mistakes;
mod named_patterns;
mod refusals;

use lissom::scene::{DrawList, Scene};
use std::cell::RefCell;

thread_local!(static WARNINGS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

struct Listener;

impl log::Log for Listener {
    fn enabled(&self, about: &log::Metadata) -> bool {
        about.target().starts_with("lissom")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            WARNINGS.with_borrow_mut(|all| all.push(record.args().to_string()));
        }
    }

    fn flush(&self) {}
}

/// What is logged on this thread while it runs.
fn warnings_of(work: impl FnOnce()) -> Vec<String> {
    _ = log::set_logger(&Listener);
    log::set_max_level(log::LevelFilter::Warn);
    WARNINGS.take();
    work();
    WARNINGS.take()
}

/// Asserts one message for each list of words, which holds them all.
#[track_caller]
fn assert_says(said: &[String], expected: &[&[&str]]) {
    let holds = |(said, words): (&String, &&[&str])| words.iter().all(|it| said.contains(it));
    assert!(said.len() == expected.len() && said.iter().zip(expected).all(holds), "{said:#?}");
}

fn drawn(scene: &Scene) -> DrawList {
    let mut list = DrawList::default();
    scene.draw(&[], &mut list);
    list
}
