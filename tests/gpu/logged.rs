//! Gathers what Lissom logs on the thread of each test.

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

/// What this test has been warned of since it last asked, or since it began to listen.
pub fn warnings() -> Vec<String> {
    listen();
    WARNINGS.take()
}

pub fn listen() {
    _ = log::set_logger(&Listener);
    log::set_max_level(log::LevelFilter::Warn);
}
