//! The driver's compiled pipelines, which can be kept on disk from one run to the next.

use super::Error;
use super::cache_file::CacheFile;
use ash::vk;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Mutex, OnceLock};
use std::thread::JoinHandle;
use std::time::Duration;

/// Pipelines come in bursts, so a save waits for a pause this long.
const PAUSE: Duration = Duration::from_secs(2);

static FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// Has each GPU that is opened from now on keep its pipelines under this folder, unless
/// `LISSOM_CACHE` says otherwise. Only the first call counts.
pub fn keep_pipelines_in(folder: PathBuf) {
    let _ = FOLDER.set(folder);
}

pub(super) fn folder() -> Option<PathBuf> {
    match std::env::var_os("LISSOM_CACHE") {
        Some(named) => (!named.is_empty()).then(|| named.into()),
        None => FOLDER.get().cloned(),
    }
}

/// It must be dropped before its device is destroyed.
pub(super) struct PipelineCache {
    live: Cache,
    saver: Option<(SyncSender<()>, JoinHandle<()>)>,
}

impl PipelineCache {
    pub fn new(device: &ash::Device, file: Option<CacheFile>) -> Result<Self, Error> {
        let live =
            Cache::new(device, &file.as_ref().and_then(CacheFile::read).unwrap_or_default())?;
        let saver = file.and_then(|file| {
            let ((changed, changes), device, raw) =
                (mpsc::sync_channel(1), device.clone(), live.raw);
            let thread = std::thread::Builder::new().name("pipeline cache".into());
            Some((changed, thread.spawn(move || keep_saving(&device, raw, &file, &changes)).ok()?))
        });
        Ok(Self { live, saver })
    }

    pub fn raw(&self) -> vk::PipelineCache {
        self.live.raw
    }

    /// Has it saved soon, on another thread.
    pub fn note_change(&self) {
        if let Some((changed, _)) = &self.saver {
            let _ = changed.try_send(());
        }
    }
}

impl Drop for PipelineCache {
    fn drop(&mut self) {
        if let Some((changed, thread)) = self.saver.take() {
            drop(changed);
            let _ = thread.join();
        }
    }
}

fn keep_saving(
    device: &ash::Device,
    live: vk::PipelineCache,
    file: &CacheFile,
    changes: &Receiver<()>,
) {
    while changes.recv().is_ok() {
        while changes.recv_timeout(PAUSE).is_ok() {}
        if let Err(error) = save(device, live, file) {
            log::debug!("the pipeline cache was not saved: {error}");
        }
    }
}

/// A headset and each window have a device of their own but one file, so a save adds to it.
fn save(
    device: &ash::Device,
    live: vk::PipelineCache,
    file: &CacheFile,
) -> Result<(), Box<dyn std::error::Error>> {
    static SAVING: Mutex<()> = Mutex::new(());
    let _turn = SAVING.lock();
    let old = file.read().unwrap_or_default();
    let merged = Cache::new(device, &old)?;
    // SAFETY: no one else has `merged`, and `live` outlasts this thread and locks itself.
    let new = unsafe {
        device.merge_pipeline_caches(merged.raw, &[live])?;
        device.get_pipeline_cache_data(merged.raw)?
    };
    if new != old {
        file.write(&new)?;
    }
    Ok(())
}

struct Cache {
    raw: vk::PipelineCache,
    device: ash::Device,
}

impl Cache {
    /// One that holds `data`, or nothing if the driver refuses that.
    fn new(device: &ash::Device, data: &[u8]) -> Result<Self, Error> {
        let create = |data| {
            let info = vk::PipelineCacheCreateInfo::default().initial_data(data);
            // SAFETY: the data is empty, or its checksum shows that this driver gave it.
            unsafe { device.create_pipeline_cache(&info, None) }
        };
        Ok(Self { raw: create(data).or_else(|_| create(&[]))?, device: device.clone() })
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        // SAFETY: the cache is ours, no call is using it, and the device is still there.
        unsafe { self.device.destroy_pipeline_cache(self.raw, None) };
    }
}
