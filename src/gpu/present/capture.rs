//! Copying a picture off a GPU without ever making the thread that draws with it wait.

use crate::gpu::{Buffer, Commands, Error, Gpu, Image, ImageDesc, Memory, Region, Use};
use ash::vk::{self, ImageUsageFlags as Usage};
use glam::UVec2;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A part of the source, and the part of the copy that it is stretched over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blit {
    /// In the source.
    pub from: Region,
    /// In the copy.
    pub to: Region,
}

/// Makes one [`Capture`] at a time.
pub struct Capturer {
    slot: Arc<Mutex<Slot>>,
    gpu: Gpu,
}

/// A copy that may still be on its way. Any thread may read it.
pub struct Capture(Arc<Mutex<Slot>>);

struct Slot {
    commands: Commands,
    store: Option<(Image, Buffer)>,
}

impl Capturer {
    /// One that holds no memory until it is used.
    pub fn new(gpu: &Gpu) -> Result<Self, Error> {
        let slot = Slot { commands: Commands::new(gpu)?, store: None };
        Ok(Self { slot: Arc::new(Mutex::new(slot)), gpu: gpu.clone() })
    }

    /// Starts to copy parts of an image in [`Use::Color`], which it leaves so, into a picture of
    /// this size. None if the last copy has not been finished with.
    pub fn start(
        &mut self,
        source: &Image,
        blits: &[Blit],
        size: UVec2,
    ) -> Result<Option<Capture>, Error> {
        if Arc::strong_count(&self.slot) > 1 {
            return Ok(None);
        }
        let Slot { commands, store } = &mut *lock(&self.slot);
        if !commands.is_done()? {
            return Ok(None);
        }
        let (image, buffer) = match store.take().filter(|(image, _)| image.size() == size) {
            Some(fitting) => store.insert(fitting),
            None => {
                let usage = Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
                let desc = ImageDesc::new(size, vk::Format::R8G8B8A8_SRGB, usage);
                let buffer =
                    Buffer::new(&self.gpu, bytes(size), Default::default(), Memory::Readback);
                store.insert((Image::new(&self.gpu, desc)?, buffer?))
            }
        };
        let mut recorder = commands.record()?;
        recorder.barrier(source, Use::Color, Use::Source);
        recorder.barrier(image, Use::Nothing, Use::Destination);
        for blit in blits {
            recorder.blit(source, blit.from, image, blit.to);
        }
        recorder.barrier(source, Use::Source, Use::Color);
        recorder.barrier(image, Use::Destination, Use::Source);
        recorder.download(image, image.layer(0), buffer);
        recorder.submit()?;
        Ok(Some(Capture(self.slot.clone())))
    }
}

impl Drop for Capturer {
    fn drop(&mut self) {
        // A capture that is never read must not keep the source, which may be a runtime's.
        let mut slot = lock(&self.slot);
        let _ = slot.commands.wait();
        slot.store = None;
    }
}

impl Capture {
    /// Waits for the copy, and gives its size and its sRGB pixels, four bytes each, from the top
    /// left. None if its [`Capturer`] is gone.
    pub fn read(self) -> Result<Option<(UVec2, Vec<u8>)>, Error> {
        let mut slot = lock(&self.0);
        slot.commands.wait()?;
        Ok(slot
            .store
            .as_ref()
            .map(|(image, buffer)| (image.size(), buffer.read(bytes(image.size())))))
    }
}

fn bytes(size: UVec2) -> usize {
    4 * size.x as usize * size.y as usize
}

fn lock(slot: &Mutex<Slot>) -> MutexGuard<'_, Slot> {
    slot.lock().unwrap_or_else(PoisonError::into_inner)
}
