//! Compiled pipelines, kept on disk.

use crate::stage::*;
use lissom::glam::Vec3;
use lissom::gpu::{Gpu, Request, validation_messages};
use lissom::render::{Options, Renderer};
use std::fs;
use std::path::{Path, PathBuf};

/// Draws a white square on a new device, closes that, and gives the files in its cache.
fn draw_with(cache: &Path) -> Vec<PathBuf> {
    let mut stage = Stage::new();
    stage.add(square(1.0, Vec3::ZERO, unlit(Vec3::ONE)));
    let mut request = Request::default();
    (request.validate, request.cache) = (true, Some(cache.into()));
    stage.renderer = Renderer::new(&Gpu::new(&request).unwrap(), Options::pictures()).unwrap();
    assert_eq!(stage.shoot("cached").green(Vec3::ZERO), 255);
    drop(stage);
    assert_eq!(validation_messages(), 0);
    let entries = fs::read_dir(cache.join("pipelines")).into_iter().flatten();
    entries.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn the_drivers_data_is_saved_and_a_damaged_file_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let [file] = &draw_with(folder.path())[..] else { panic!("there should be one file") };
    // After our checksum comes Vulkan's header: its length, and its version.
    let is_whole = |bytes: &[u8]| bytes.len() >= 64 && bytes[32..40] == [32, 0, 0, 0, 1, 0, 0, 0];
    let saved = fs::read(file).unwrap();
    assert!(is_whole(&saved));
    for damaged in [&saved[..40], &[0xff; 4096], &[]] {
        fs::write(file, damaged).unwrap();
        assert_eq!(draw_with(folder.path()), std::slice::from_ref(file));
        assert!(is_whole(&fs::read(file).unwrap()));
    }
}

#[test]
fn a_folder_that_cannot_be_made_stops_nothing() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(draw_with(file.path()).is_empty());
}

#[test]
fn the_library_keeps_no_cache_unless_it_is_asked_to() {
    let asked = std::env::var_os("LISSOM_CACHE").filter(|folder| !folder.is_empty());
    assert_eq!(Request::default().cache, asked.map(PathBuf::from));
}
