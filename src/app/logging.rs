//! The program's logger.

use std::io::Write;

/// Shows Lissom's messages, and whatever `LISSOM_LOG` asks for, unless a logger is set already.
pub fn log_to_stderr() {
    let filter = env_logger::Env::new().filter_or("LISSOM_LOG", "lissom=info");
    _ = env_logger::Builder::from_env(filter)
        .format(|out, record| match record.level() {
            log::Level::Warn => writeln!(out, "warning: {}", record.args()),
            _ => writeln!(out, "{}", record.args()),
        })
        .try_init();
}
