//! The core owns no thread, socket, file or clock.
//!
//! Building it for the browser does not show that: there the standard library has them all, and
//! they fail only when they are called.

use crate::layers::{code_of, module_of, table, used};

/// What only a shell may name.
#[rustfmt::skip]
const FORBIDDEN: &[&str] = &[
    "thread::", "rayon", "tokio", "std::process", "std::env", "env::var",
    "TcpStream", "TcpListener", "UdpSocket", "to_socket_addrs", "quinn",
    "fs::", "tempfile", "stdin(", ".exists()", ".is_file()", ".is_dir()", ".metadata()",
    ".canonicalize()", ".read_dir()", "path::absolute", "load_system_fonts",
    "Instant::now", "SystemTime", ".elapsed()", "getrandom",
    "ash::", "winit", "openxr",
];

/// The files in core modules whose code is behind a native feature.
const NATIVE: [&str; 3] = ["src/jobs/threads.rs", "src/profile.rs", "src/scene/disk.rs"];

fn faults(code: &str, is_shell: impl Fn(&str) -> bool) -> Vec<&str> {
    let starts_a_word = |word: &str, at: usize| {
        word.starts_with('.') || !code[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_')
    };
    let is_named = |word: &&str| code.match_indices(*word).any(|(at, _)| starts_a_word(word, at));
    let shells = used(code).into_iter().filter(|module| is_shell(module));
    FORBIDDEN.iter().copied().filter(is_named).chain(shells).collect()
}

#[test]
fn the_search_finds_a_clock_a_file_and_a_shell() {
    let code = "use crate::{net::Link, room}; use std::hash::Hash; Instant::now(); path.exists()";
    assert_eq!(faults(code, |module| module == "net"), [".exists()", "Instant::now", "net"]);
}

#[test]
fn the_core_names_no_thread_socket_file_clock_or_shell() {
    let (table, mut checked, mut found) = (table(), 0, Vec::new());
    let is_shell = |module: &str| table.get(module).is_some_and(|it| !it.is_core);
    for (path, text) in crate::files("src", "rs") {
        let is_core = table.get(module_of(&path)).is_some_and(|it| it.is_core);
        let is_test = path.iter().any(|part| part == "tests" || part == "tests.rs");
        if !is_core || is_test || NATIVE.iter().any(|native| path == std::path::Path::new(native)) {
            continue;
        }
        let code = code_of(text.split("#[cfg(test)]\nmod tests {").next().unwrap());
        found.extend(faults(&code, is_shell).iter().map(|it| format!("{}: {it}", path.display())));
        checked += 1;
    }
    assert!(checked > 200, "only {checked} files are in the core");
    assert_eq!(found, [""; 0]);
}
