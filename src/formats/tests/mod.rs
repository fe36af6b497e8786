//! A scene from its text to an export, with no disk.

mod far;
mod light;
#[allow(dead_code, reason = "the tests of files use the rest")]
#[path = "../../../tests/files/writers.rs"]
mod writers;

use super::{Error, Export, ExportFormat, Progress, Resolver, Result, Solid, decode_model, scene};
use std::io::Cursor;
use std::path::{Path, PathBuf};

struct Dropped(&'static [(&'static str, &'static str)]);

impl Resolver for Dropped {
    fn companion(&self, folder: &Path, written: &[u8]) -> Option<PathBuf> {
        Some(folder.join(str::from_utf8(written).ok()?))
    }

    fn read(&self, path: &Path, _limit: usize) -> Result<Vec<u8>> {
        let found = self.0.iter().find(|(name, _)| path == Path::new(name));
        found.map(|(_, text)| text.as_bytes().into()).ok_or(Error::new("it was not dropped"))
    }

    fn head(&self, path: &Path, count: usize) -> Option<(Vec<u8>, usize)> {
        let bytes = self.read(path, usize::MAX).ok()?;
        Some((bytes.iter().copied().take(count).collect(), bytes.len()))
    }
}

#[test]
fn a_scene_is_read_written_and_exported_in_memory() {
    let files = Dropped(&[
        ("parts/a.obj", "mtllib a.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
        ("parts/a.mtl", "newmtl red\nKd 1 0 0\n"),
    ]);
    let (text, progress) = ("# Mine\n[[object]]\nmodel = 'parts/a.obj'\n", Progress::default());
    let mut opened = scene::parse(&files, text.as_bytes(), "a", Path::new(""), &progress).unwrap();
    let written =
        opened.source.writer.write(&opened.document, "a", &mut |_, _, typed| Ok(typed.unwrap()));
    assert_eq!(written.unwrap(), text);

    let part = &opened.models.values().next().unwrap().parts[0];
    let solids = [Solid::new("a", (*part.mesh).clone(), part.appearance.clone())];
    let (export, mut glb) = (Export::of_solids(&solids, ExportFormat::Glb), Vec::new());
    export.write(|| Ok(Cursor::new(Vec::new())), &mut glb).unwrap();
    let exported = decode_model(&glb, &progress).unwrap();
    assert_eq!(exported.parts[0].appearance.color.to_array(), [1.0, 0.0, 0.0, 1.0]);
}
