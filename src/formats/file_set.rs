//! A scene and its assets as files in memory, with no folders: what a page uploads and downloads.

use super::error::{Error, Result, refuse};
use super::scene::{self, is_scene};
use super::{Opened, Progress, Resolver, limits, names, unzip::Package};
use std::path::{Path, PathBuf};

/// Each file's name and bytes.
#[derive(Default)]
pub(crate) struct FileSet(pub Vec<(String, Vec<u8>)>);

#[cfg(any(feature = "app", feature = "web"))]
impl FileSet {
    /// The scene file, and then its assets.
    pub fn of(
        name: &str,
        document: &crate::document::Document,
        assets: &crate::document::Assets,
        super::Source { writer, paths }: &mut super::Source,
    ) -> Result<Self> {
        let mut files = vec![(name.to_owned(), Vec::new())];
        let mut add = |kind, hash, _| {
            if let Some(name) = scene::builtin::name(hash) {
                return Ok(name.into());
            }
            let (name, bytes) = super::named_asset(kind, hash, assets)?;
            let name = paths.name_of_copy(hash, name);
            if files.iter().all(|(other, _)| *other != name) {
                files.push((name.clone(), bytes.into()));
            }
            Ok(name)
        };
        files[0].1 = writer.write(document, name, &mut add)?.into();
        Ok(Self(files))
    }

    /// One file that holds them all, and its name: the only one, or else a ZIP archive.
    #[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, reason = "only a page downloads"))]
    pub fn into_one(mut self) -> Result<(String, Vec<u8>)> {
        if self.0.len() == 1 {
            return Ok(self.0.remove(0));
        }
        let name = self.main().unwrap_or("scene".as_ref()).with_extension("zip");
        let mut archive = super::zip::Archive::new(Vec::new());
        let added =
            self.0.iter().try_for_each(|(name, it)| archive.add(name, |to| to.write_all(it)));
        let bytes = added.and_then(|()| archive.finish());
        Ok((name.display().to_string(), bytes.map_err(|error| Error::new(error.to_string()))?))
    }
}

impl FileSet {
    /// The files in a ZIP archive, whatever their folders.
    pub fn unzip(bytes: &[u8]) -> Result<Self> {
        let package = Package::open(bytes)?;
        let mut entries: Vec<_> = package.names().collect();
        if entries.len() > limits::MODEL_FILES {
            refuse!("it holds over {} files; unpack it, and open the scene", limits::MODEL_FILES);
        }
        entries.sort_unstable();
        let mut files = Self::default();
        for (key, name) in entries {
            let name = names::last_part(name);
            // A Mac adds a hidden twin of each file.
            // An archive within is left out, so that none can unpack without end.
            if !name.is_empty() && !name.starts_with('.') && !scene::is_archive(name.as_ref()) {
                files.0.push((name.into(), package.read(key)?.unwrap_or_default().into()));
            }
        }
        let opens = |it: &Path| is_scene(it) || scene::is_bare(it);
        if !files.main().is_some_and(opens) {
            refuse!("this archive holds no scene, model or picture");
        }
        Ok(files)
    }

    fn main(&self) -> Option<&Path> {
        main_file(self.0.iter().map(|(name, _)| Path::new(name)))
    }

    pub fn open(&self) -> Result<Opened> {
        let Some(path) = self.main() else { refuse!("no file was chosen") };
        let (name, progress) = (path.display().to_string(), Progress::default());
        if scene::is_archive(path) {
            return Self::unzip(self.bytes(path)?).map_err(|error| error.in_file(&name))?.open();
        }
        let mut opened = match scene::is_bare(path) {
            true => scene::open_bare(self, path, &progress),
            false => scene::parse(self, self.bytes(path)?, &name, Path::new(""), &progress),
        }?;
        // No folder holds these files, so a save must copy them.
        opened.source.paths.imported.extend(opened.assets.keys());
        Ok(opened)
    }

    /// A page is not told which folders its files were in, so only the last part of a path counts.
    fn find(&self, written: &str) -> Option<&(String, Vec<u8>)> {
        let wanted = names::last_part(written);
        let exact = self.0.iter().find(|(name, _)| name == wanted);
        exact.or_else(|| {
            self.0.iter().find(|(name, _)| name.to_lowercase() == wanted.to_lowercase())
        })
    }

    fn bytes(&self, path: &Path) -> Result<&[u8]> {
        let (name, remedy) =
            (path.to_string_lossy(), "choose or drop all of a scene's files at once");
        let missing = || Error::new(format!("`{name}` is not among the files; {remedy}"));
        let (found, bytes) = self.find(&name).ok_or_else(missing)?;
        if self.0.iter().any(|(other, contents)| other == found && contents != bytes) {
            refuse!("two different files are called `{found}`; give each a name of its own");
        }
        Ok(bytes)
    }
}

/// The one to open, of several files: a scene, or else an archive, a model or a picture.
pub(crate) fn main_file<'a>(paths: impl Iterator<Item = &'a Path>) -> Option<&'a Path> {
    let kinds = [is_scene, scene::is_archive, scene::is_model, scene::is_image];
    paths.min_by_key(|path| kinds.iter().take_while(|is_kind| !is_kind(path)).count())
}

impl Resolver for FileSet {
    fn companion(&self, _: &Path, written: &[u8]) -> Option<PathBuf> {
        self.find(&names::readable(written)).map(|(name, _)| Path::new(".").join(name))
    }

    fn read(&self, path: &Path, limit: usize) -> Result<Vec<u8>> {
        let bytes = self.bytes(path)?;
        if bytes.len() > limit {
            refuse!("`{}` is over the limit of {} MiB", path.display(), limit >> 20);
        }
        Ok(bytes.into())
    }

    fn head(&self, path: &Path, count: usize) -> Option<(Vec<u8>, usize)> {
        let bytes = self.bytes(path).ok()?;
        Some((bytes[..count.min(bytes.len())].into(), bytes.len()))
    }
}

#[cfg(all(test, feature = "app"))]
mod tests {
    use super::*;

    fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
        let files = files.iter().map(|(name, bytes)| (name.to_string(), bytes.to_vec()));
        FileSet(files.collect()).into_one().unwrap().1
    }

    fn open(archive: Vec<u8>) -> Result<Opened> {
        FileSet(vec![("work.zip".into(), archive)]).open()
    }

    #[test]
    fn an_archive_opens_whatever_its_folders_and_keeps_its_names_when_saved_again() {
        let scene = b"[[object]]\nmodel = 'parts/My post.obj'";
        let model = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3";
        let files: [(_, &[u8]); _] =
            [("__MACOSX/._a.toml", b"\0"), ("a/a.toml", scene), ("../parts/My post.obj", model)];
        let mut archive = zipped(&files);
        let mut names = Vec::new();
        for _ in 0..2 {
            let Opened { document, assets, mut source, .. } = open(archive).unwrap();
            let saved = FileSet::of("a.toml", &document, &assets, &mut source).unwrap();
            names.push(saved.0[1].0.clone());
            archive = saved.into_one().unwrap().1;
        }
        let expected = format!("My-post-{}.obj", &blake3::hash(model).to_hex()[..8]);
        assert_eq!(names, [expected.as_str(); 2]);
    }

    #[test]
    fn an_archive_that_is_damaged_ambiguous_or_holds_only_another_says_so() {
        let sound = zipped(&[("a.toml", b""), ("notes.txt", b"")]);
        let nested = zipped(&[("inner.zip", &sound), ("notes.txt", b"")]);
        let problem = |archive| open(archive).unwrap_err().to_string();
        let twins = zipped(&[("a/a.toml", b""), ("b/a.toml", b"title = 'b'")]);
        assert!(problem(twins).contains("two different files are called `a.toml`"));
        assert!(problem(nested).contains("holds no scene"));
        assert!(problem(sound[..sound.len() - 9].into()).contains("cut short or damaged"));
    }
}
