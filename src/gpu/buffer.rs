//! Buffers.

use super::owned::{Handle, Owned};
use super::{Error, Gpu};
use ash::vk;
use bytemuck::Pod;
use gpu_allocator::MemoryLocation;
use std::sync::Arc;

/// Where a buffer lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// The fastest for the GPU, filled by copies.
    Device,
    /// Written by the CPU.
    Upload,
    /// Read by the CPU.
    Readback,
}

/// Bytes that the GPU can reach.
pub struct Buffer {
    pub(super) owned: Arc<Owned>,
    pub(super) raw: vk::Buffer,
    pub(super) size: usize,
}

impl Buffer {
    /// A buffer of at least `size` bytes with unknown contents, which copies may read and write.
    pub fn new(
        gpu: &Gpu,
        size: usize,
        usage: vk::BufferUsageFlags,
        memory: Memory,
    ) -> Result<Self, Error> {
        let size = size.max(16);
        let copies = vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(size as u64).usage(usage | copies);
        let location = match memory {
            Memory::Device => MemoryLocation::GpuOnly,
            Memory::Upload => MemoryLocation::CpuToGpu,
            Memory::Readback => MemoryLocation::GpuToCpu,
        };
        let device = gpu.device();
        // SAFETY: the buffer is new, and is bound once to memory that meets its requirements.
        unsafe {
            let raw = device.create_buffer(&info, None)?;
            let mut owned = Owned::new(gpu, Handle::Buffer(raw));
            let memory = owned.allocate(device.get_buffer_memory_requirements(raw), location)?;
            device.bind_buffer_memory(raw, memory.memory(), memory.offset())?;
            Ok(Self { owned: Arc::new(owned), raw, size })
        }
    }

    /// An [`Upload`](Memory::Upload) buffer that holds `data`.
    pub fn holding<T: Pod>(
        gpu: &Gpu,
        data: &[T],
        usage: vk::BufferUsageFlags,
    ) -> Result<Self, Error> {
        let mut buffer = Self::new(gpu, size_of_val(data), usage, Memory::Upload)?;
        buffer.write(0, data);
        Ok(buffer)
    }

    /// In bytes.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Copies `data` in at a byte offset. Commands that are still running may see old or new data.
    ///
    /// # Panics
    /// If it does not fit, or the buffer is in [`Memory::Device`].
    pub fn write<T: Pod>(&mut self, offset: usize, data: &[T]) {
        let bytes: &[u8] = bytemuck::cast_slice(data);
        let start = self.mapped(offset, bytes.len());
        // SAFETY: the range is mapped and in bounds, and no reference to it exists.
        unsafe { start.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    }

    /// All of it, for several threads to write. Reading it can be very slow.
    ///
    /// # Panics
    /// If the buffer is in [`Memory::Device`].
    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: the range is mapped for as long as the buffer lives, and `self` is its only way in.
        unsafe { std::slice::from_raw_parts_mut(self.mapped(0, self.size), self.size) }
    }

    /// Copies `count` values out from the start, once the commands that write them are done.
    ///
    /// # Panics
    /// If it holds fewer, or the buffer is in [`Memory::Device`].
    pub fn read<T: Pod>(&self, count: usize) -> Vec<T> {
        let mut values = vec![T::zeroed(); count];
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut values);
        let start = self.mapped(0, bytes.len());
        // SAFETY: the range is mapped and in bounds, and any bits are a valid `T`.
        unsafe { start.copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len()) };
        values
    }

    pub(super) fn check_range(&self, offset: usize, length: usize) {
        let fits = offset.checked_add(length).is_some_and(|end| end <= self.size);
        assert!(fits, "{length} bytes at {offset} overrun a buffer of {}", self.size);
    }

    fn mapped(&self, offset: usize, length: usize) -> *mut u8 {
        self.check_range(offset, length);
        self.owned.mapped().expect("the CPU cannot reach device memory").wrapping_add(offset)
    }
}
