//! The file that holds one driver's pipeline cache: a checksum, and then the driver's own bytes.
//!
//! Drivers crash on data that is damaged or is another's, so the checksum is keyed by the driver.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

const EXTENSION: &str = "vkcache";
const MOST_BYTES: usize = 64 << 20;
/// Each update of a driver leaves a file behind, so only the newest few are kept.
const MOST_FILES: usize = 4;

pub(super) struct CacheFile {
    folder: PathBuf,
    key: blake3::Hash,
}

impl CacheFile {
    /// `driver` is all that tells one GPU, and one build of its driver, from another.
    pub fn new(cache: &Path, driver: &[u8]) -> Self {
        Self { folder: cache.join("pipelines"), key: blake3::hash(driver) }
    }

    /// What was last written for this driver, if it is there and whole.
    pub fn read(&self) -> Option<Vec<u8>> {
        let (mut file, mut data) = (File::open(self.path()).ok()?, Vec::new());
        let mut checksum = [0; blake3::OUT_LEN];
        file.read_exact(&mut checksum).ok()?;
        file.take(MOST_BYTES as u64).read_to_end(&mut data).ok()?;
        (self.checksum(&data) == checksum).then_some(data)
    }

    /// Replaces the file in one step. A cache cannot be pruned, so one that has grown too large
    /// is deleted, and the next run starts afresh.
    pub fn write(&self, data: &[u8]) -> io::Result<()> {
        if data.len() > MOST_BYTES {
            return fs::remove_file(self.path());
        }
        fs::create_dir_all(&self.folder)?;
        // With this ending, one that a crash leaves behind is cleared away like any other.
        let mut file =
            tempfile::NamedTempFile::with_suffix_in(format!(".{EXTENSION}"), &self.folder)?;
        file.write_all(self.checksum(data).as_bytes())?;
        file.write_all(data)?;
        file.persist(self.path())?;
        self.remove_oldest()
    }

    fn remove_oldest(&self) -> io::Result<()> {
        let paths = fs::read_dir(&self.folder)?.flatten().map(|entry| entry.path());
        let mut others: Vec<_> = paths
            .filter(|path| path.extension() == Some(EXTENSION.as_ref()) && *path != self.path())
            .collect();
        others
            .sort_by_cached_key(|path| Reverse(path.metadata().and_then(|it| it.modified()).ok()));
        others.iter().skip(MOST_FILES - 1).try_for_each(fs::remove_file)
    }

    fn path(&self) -> PathBuf {
        self.folder.join(&self.key.to_hex()[..16]).with_extension(EXTENSION)
    }

    fn checksum(&self, data: &[u8]) -> blake3::Hash {
        blake3::keyed_hash(self.key.as_bytes(), data)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::{Duration, SystemTime};

    #[test]
    fn a_file_that_is_cut_short_changed_or_another_drivers_is_ignored() {
        let folder = tempfile::tempdir().unwrap();
        let [ours, theirs] = [b"1", b"2"].map(|driver| CacheFile::new(folder.path(), driver));
        assert_eq!(ours.read(), None);
        ours.write(b"pipelines").unwrap();
        assert_eq!(ours.read().unwrap(), b"pipelines");

        let whole = fs::read(ours.path()).unwrap();
        fs::write(theirs.path(), &whole).unwrap();
        assert_eq!(theirs.read(), None);
        for at in 0..whole.len() {
            let mut changed = whole.clone();
            changed[at] ^= 1;
            for damaged in [&whole[..at], &changed] {
                fs::write(ours.path(), damaged).unwrap();
                assert_eq!(ours.read(), None);
            }
        }
    }

    #[test]
    fn a_cache_that_outgrows_its_bound_starts_afresh() {
        let folder = tempfile::tempdir().unwrap();
        let file = CacheFile::new(folder.path(), b"driver");
        file.write(b"pipelines").unwrap();
        file.write(&vec![0; MOST_BYTES + 1]).unwrap();
        assert!(!file.path().exists());
    }

    #[test]
    fn only_the_newest_drivers_files_are_kept_and_nothing_else_is_touched() {
        let folder = tempfile::tempdir().unwrap();
        let notes = folder.path().join("pipelines/notes.txt");
        fs::create_dir(notes.parent().unwrap()).unwrap();
        File::create(&notes).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        let files = [1, 2, 3, 4, 5, 6].map(|version| {
            let file = CacheFile::new(folder.path(), &[version]);
            file.write(b"pipelines").unwrap();
            let written = SystemTime::UNIX_EPOCH + Duration::from_secs(100 * u64::from(version));
            File::options().write(true).open(file.path()).unwrap().set_modified(written).unwrap();
            file
        });
        assert_eq!(files.map(|file| file.read().is_some()), [false, false, true, true, true, true]);
        assert!(notes.exists());
    }
}
