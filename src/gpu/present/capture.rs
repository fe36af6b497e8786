//! Carrying a picture to another device, without ever making the thread that drew it wait.
//!
//! It crosses in a buffer: one that both devices share if they are on the same GPU, and otherwise
//! one in host memory. The reader waits for the writer's fence, so the two queues never meet.

use crate::gpu::external::SharedBuffer;
use crate::gpu::{Buffer, Commands, Error, Gpu, Image, ImageDesc, Memory, Region, SharingId, Use};
use ash::vk::{self, ImageUsageFlags as Usage};
use glam::UVec2;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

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

/// A copy that may still be on its way. Any thread may give it to a [`Receiver`].
pub struct Capture {
    slot: Arc<Mutex<Slot>>,
    size: UVec2,
}

struct Slot {
    commands: Commands,
    store: Option<Store>,
}

struct Store {
    image: Image,
    reader: Option<SharingId>,
    transfer: TransferBuffer,
}

enum TransferBuffer {
    Shared(SharedBuffer),
    Host(Buffer),
}

impl Capturer {
    /// One that holds no memory until it is used.
    pub fn new(gpu: &Gpu) -> Result<Self, Error> {
        let slot = Slot { commands: Commands::new(gpu)?, store: None };
        Ok(Self { slot: Arc::new(Mutex::new(slot)), gpu: gpu.clone() })
    }

    /// Starts to copy parts of an image in [`Use::Color`], which it leaves so, into a picture of
    /// this size, for a [`Receiver::sharing_id`]. None if the last copy has not been finished with.
    pub fn start(
        &mut self,
        source: &Image,
        blits: &[Blit],
        size: UVec2,
        reader: Option<SharingId>,
    ) -> Result<Option<Capture>, Error> {
        if Arc::strong_count(&self.slot) > 1 {
            return Ok(None);
        }
        let Slot { commands, store } = &mut *lock(&self.slot);
        if !commands.is_done()? {
            return Ok(None);
        }
        let fitting = store.take().filter(|it| (it.image.size(), it.reader) == (size, reader));
        let Store { image, transfer, .. } =
            store.insert(fitting.map_or_else(|| Store::new(&self.gpu, size, reader), Ok)?);
        let mut recorder = commands.record()?;
        recorder.label(c"mirror");
        recorder.barrier(source, Use::Color, Use::Source);
        recorder.barrier(image, Use::Nothing, Use::Destination);
        for blit in blits {
            recorder.blit(source, blit.from, image, blit.to);
        }
        recorder.barrier(source, Use::Source, Use::Color);
        recorder.barrier(image, Use::Destination, Use::Source);
        match transfer {
            TransferBuffer::Host(buffer) => recorder.download(image, image.layer(0), buffer),
            TransferBuffer::Shared(shared) => {
                recorder.download(image, image.layer(0), &shared.buffer);
                recorder.release(&shared.buffer);
            }
        }
        recorder.submit()?;
        Ok(Some(Capture { slot: self.slot.clone(), size }))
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

impl Store {
    fn new(gpu: &Gpu, size: UVec2, reader: Option<SharingId>) -> Result<Self, Error> {
        let usage = Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let image = Image::new(gpu, ImageDesc::new(size, Capture::FORMAT, usage))?.named("mirror");
        let shared = reader.and_then(|reader| {
            SharedBuffer::new(gpu, bytes(size), reader).inspect_err(note_unshared).ok()?
        });
        let transfer = match shared {
            Some(shared) => TransferBuffer::Shared(shared),
            None => TransferBuffer::Host(Buffer::new(
                gpu,
                bytes(size),
                Default::default(),
                Memory::Readback,
            )?),
        };
        Ok(Self { image, reader, transfer })
    }
}

impl Capture {
    /// That of its pixels.
    pub const FORMAT: vk::Format = vk::Format::R8G8B8A8_SRGB;

    /// In pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }
}

/// Takes [`Capture`]s onto a device of its own.
pub struct Receiver {
    commands: Commands,
    sharing_id: Option<SharingId>,
    /// With the store that it shares its memory with.
    imported: Option<(Weak<()>, Buffer)>,
}

impl Receiver {
    /// One that holds no memory until it is used.
    pub fn new(gpu: &Gpu) -> Result<Self, Error> {
        Ok(Self { commands: Commands::new(gpu)?, sharing_id: gpu.sharing_id(), imported: None })
    }

    /// What [`Capturer::start`] needs to know. It turns to none if sharing fails.
    pub fn sharing_id(&self) -> Option<SharingId> {
        self.sharing_id
    }

    /// Whether the last picture came without leaving the GPU.
    pub fn shares_memory(&self) -> bool {
        self.imported.is_some()
    }

    /// Waits for a capture, and copies it into an image of its size and format. That is left in
    /// [`Use::Color`], and holds black if the capture has been lost.
    pub fn receive(&mut self, capture: Capture, into: &Image) -> Result<(), Error> {
        let mut recorder = self.commands.record()?;
        recorder.label(c"mirror");
        recorder.barrier(into, Use::Nothing, Use::Destination);
        let mut slot = lock(&capture.slot);
        slot.commands.wait()?;
        let known = self.imported.take();
        match &slot.store {
            Some(Store { transfer: TransferBuffer::Host(buffer), .. }) => {
                recorder.upload(&buffer.read(bytes(capture.size)), into, into.layer(0))?
            }
            Some(Store { transfer: TransferBuffer::Shared(shared), image, .. }) => {
                let known = known.filter(|(store, _)| store.ptr_eq(&image.watch()));
                let import = || shared.import(recorder.gpu()).inspect_err(note_unshared).ok();
                self.imported = known.or_else(|| Some((image.watch(), import()?)));
                match &self.imported {
                    Some((_, buffer)) => {
                        recorder.acquire(buffer);
                        recorder.unpack(buffer, into, into.layer(0));
                    }
                    None => {
                        self.sharing_id = None;
                        recorder.clear(into, BLACK);
                    }
                }
            }
            None => recorder.clear(into, BLACK),
        }
        // This device's queue may block, and the capturer must never wait for it.
        drop(slot);
        recorder.barrier(into, Use::Destination, Use::Color);
        recorder.submit()?;
        // Dropping the capture lets the capturer write to the buffer again.
        if self.imported.is_some() {
            self.commands.wait()?;
        }
        Ok(())
    }
}

const BLACK: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

fn note_unshared(error: &Error) {
    log::debug!("the mirror's memory cannot be shared: {error}");
}

fn bytes(size: UVec2) -> usize {
    4 * size.x as usize * size.y as usize
}

fn lock(slot: &Mutex<Slot>) -> MutexGuard<'_, Slot> {
    slot.lock().unwrap_or_else(PoisonError::into_inner)
}
