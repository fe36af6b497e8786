//! The snippets, links and pictures of the README and `docs`. Rust snippets are doctests.

use std::path::{Path, PathBuf};
use std::process::Command;

fn pages() -> Vec<(PathBuf, String)> {
    let mut pages = crate::files("docs", "md");
    pages.push(("README.md".into(), include_str!("../../README.md").into()));
    pages
}

/// The language and the text of each fenced block.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

fn links(page: &str) -> impl Iterator<Item = &str> {
    let prose = page.split("```").step_by(2);
    let targets = prose.flat_map(|text| text.split("](").skip(1));
    targets.map(|rest| rest.split(')').next().unwrap()).filter(|link| !link.contains("://"))
}

#[test]
fn every_scene_in_the_manual_opens() {
    let mut faults = Vec::new();
    for (path, page) in pages() {
        let is_scene = |(language, text): &(&str, &str)| {
            language.starts_with("toml") && !text.contains("[dependencies]")
        };
        let mut so_far = String::new();
        for (language, text) in blocks(&page).filter(is_scene) {
            so_far += text;
            let text = if language == "toml continued" { &so_far } else { text };
            let opened = lissom::files::parse(text, &path.to_string_lossy(), "docs/scenes");
            faults.extend(opened.err().map(|error| error.to_string()));
        }
    }
    let scenes = crate::files("docs/scenes", "toml").into_iter();
    faults
        .extend(scenes.filter_map(|(path, _)| Some(lissom::files::open(path).err()?.to_string())));
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn every_shader_in_the_manual_is_one_that_a_scene_uses() {
    let shaders = crate::files("docs/scenes", "glsl");
    for (path, page) in pages() {
        for (_, text) in blocks(&page).filter(|block| block.0 == "glsl") {
            assert!(shaders.iter().any(|(_, file)| file == text), "{}: {text}", path.display());
        }
    }
}

#[test]
fn every_page_with_rust_in_it_is_a_doctest() {
    let crate_root = include_str!("../../src/lib.rs");
    for (path, page) in pages() {
        let name = path.file_name().unwrap().to_str().unwrap();
        let has_rust = blocks(&page).any(|(language, _)| language.starts_with("rust"));
        assert!(!has_rust || crate_root.contains(name), "add {name} to src/lib.rs");
    }
}

#[test]
fn every_command_in_the_manual_has_the_flags_that_it_is_given() {
    let mut faults = Vec::new();
    for (path, page) in pages() {
        let lines = blocks(&page).filter(|block| block.0 == "sh").flat_map(|it| it.1.lines());
        for line in lines.filter_map(|line| line.trim().strip_prefix("lissom ")) {
            let mut words = line.split(" #").next().unwrap().split_whitespace();
            let command = [words.next().unwrap(), "--help"];
            let help = Command::new(env!("CARGO_BIN_EXE_lissom")).args(command).output().unwrap();
            let text = String::from_utf8(help.stdout).unwrap();
            let has = |flag| text.split([' ', ',', '\n']).any(|word| word == flag);
            if !help.status.success() || !words.filter(|word| word.starts_with("--")).all(has) {
                faults.push(format!("{}: lissom {line}", path.display()));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn every_link_leads_somewhere() {
    let anchor = |heading: &str| {
        let kept = heading.chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c));
        kept.collect::<String>().trim().to_lowercase().replace(' ', "-")
    };
    let mut faults = Vec::new();
    for (path, page) in pages() {
        for link in links(&page) {
            let (file, place) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let text = std::fs::read_to_string(&target).unwrap_or_default();
            let mut anchors = text.lines().filter(|line| line.starts_with('#')).map(anchor);
            if !target.exists() || !(place.is_empty() || anchors.any(|found| found == place)) {
                faults.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn the_readme_lists_every_page_and_every_picture_is_shown() {
    let readme: Vec<_> = links(include_str!("../../README.md")).map(Path::new).collect();
    for (path, _) in crate::files("docs", "md") {
        assert!(readme.contains(&path.as_path()), "the README does not list {}", path.display());
    }
    let pages = pages();
    for (path, _) in crate::files("docs/pictures", "png") {
        let name = format!("pictures/{}", path.file_name().unwrap().display());
        assert!(pages.iter().any(|(_, page)| page.contains(&name)), "no page shows {name}");
    }
}
