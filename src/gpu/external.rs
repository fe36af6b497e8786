//! Buffers whose memory two devices on one GPU can both reach.

use super::owned::{Handle, Kept, Owned};
use super::{Buffer, Error, Gpu, Recorder};
use ash::vk::{self, AccessFlags as Access, ExternalMemoryHandleTypeFlags as HandleType};
use ash::{khr, prelude::VkResult};
use std::ffi::CStr;
use std::sync::Arc;

#[cfg(not(windows))]
pub(super) const EXTENSION: &CStr = khr::external_memory_fd::NAME;
#[cfg(windows)]
pub(super) const EXTENSION: &CStr = khr::external_memory_win32::NAME;

const HANDLE_TYPE: HandleType =
    if cfg!(windows) { HandleType::OPAQUE_WIN32 } else { HandleType::OPAQUE_FD };
const USAGE: vk::BufferUsageFlags = vk::BufferUsageFlags::from_raw(
    vk::BufferUsageFlags::TRANSFER_SRC.as_raw() | vk::BufferUsageFlags::TRANSFER_DST.as_raw(),
);

/// Devices can share memory if theirs are equal: the UUIDs of the GPU and of its driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SharingId([[u8; vk::UUID_SIZE]; 2]);

impl Gpu {
    /// None if it can share memory with no other device.
    #[doc(hidden)]
    pub fn sharing_id(&self) -> Option<SharingId> {
        use vk::ExternalMemoryFeatureFlags as Feature;
        let physical = Some(self.physical()).filter(|it| it.extensions.contains(&EXTENSION))?;
        let info =
            vk::PhysicalDeviceExternalBufferInfo::default().usage(USAGE).handle_type(HANDLE_TYPE);
        let mut offered = vk::ExternalBufferProperties::default();
        // SAFETY: a query of our own GPU, which has Vulkan 1.1.
        unsafe {
            self.instance().get_physical_device_external_buffer_properties(
                physical.raw,
                &info,
                &mut offered,
            )
        };
        let features = offered.external_memory_properties.external_memory_features;
        features
            .contains(Feature::EXPORTABLE | Feature::IMPORTABLE)
            .then_some(SharingId(physical.uuids))
    }
}

/// A buffer in device memory, for copies alone, that another device can import.
pub(super) struct SharedBuffer {
    pub buffer: Buffer,
    memory: vk::DeviceMemory,
    id: SharingId,
}

impl SharedBuffer {
    /// None unless this GPU shares memory with the devices that `reader` names.
    pub fn new(gpu: &Gpu, size: usize, reader: SharingId) -> Result<Option<Self>, Error> {
        if gpu.sharing_id() != Some(reader) {
            return Ok(None);
        }
        let (buffer, memory) = create(gpu, size, |info| {
            let mut export = vk::ExportMemoryAllocateInfo::default().handle_types(HANDLE_TYPE);
            // SAFETY: the GPU can export such a buffer.
            unsafe { gpu.device().allocate_memory(&info.push_next(&mut export), None) }
        })?;
        Ok(Some(Self { buffer, memory, id: reader }))
    }

    /// The same memory as a buffer of another device, which may outlast this one.
    pub fn import(&self, into: &Gpu) -> Result<Buffer, Error> {
        if into.sharing_id() != Some(self.id) {
            return Err(vk::Result::ERROR_INVALID_EXTERNAL_HANDLE.into());
        }
        // SAFETY: the GPU and driver are the same, so `create` describes the same allocation.
        Ok(create(into, self.buffer.size(), |info| unsafe { self.allocate_again(into, info) })?.0)
    }

    /// # Safety
    /// `into` has the same [`SharingId`], and `info` has this memory's size and type.
    #[cfg(not(windows))]
    unsafe fn allocate_again(
        &self,
        into: &Gpu,
        info: vk::MemoryAllocateInfo,
    ) -> VkResult<vk::DeviceMemory> {
        use std::os::fd::{FromRawFd, OwnedFd};
        let from = &self.buffer.owned.gpu;
        let exporter = khr::external_memory_fd::Device::new(from.instance(), from.device());
        let wanted = vk::MemoryGetFdInfoKHR::default().memory(self.memory).handle_type(HANDLE_TYPE);
        // SAFETY: the memory is exportable. The descriptor is ours unless the import takes it.
        unsafe {
            let fd = exporter.get_memory_fd(&wanted)?;
            let mut import = vk::ImportMemoryFdInfoKHR::default().handle_type(HANDLE_TYPE).fd(fd);
            let memory = into.device().allocate_memory(&info.push_next(&mut import), None);
            memory.inspect_err(|_| drop(OwnedFd::from_raw_fd(fd)))
        }
    }

    /// # Safety
    /// `into` has the same [`SharingId`], and `info` has this memory's size and type.
    #[cfg(windows)]
    unsafe fn allocate_again(
        &self,
        into: &Gpu,
        info: vk::MemoryAllocateInfo,
    ) -> VkResult<vk::DeviceMemory> {
        use std::os::windows::io::{FromRawHandle, OwnedHandle};
        let from = &self.buffer.owned.gpu;
        let exporter = khr::external_memory_win32::Device::new(from.instance(), from.device());
        let wanted =
            vk::MemoryGetWin32HandleInfoKHR::default().memory(self.memory).handle_type(HANDLE_TYPE);
        // SAFETY: the memory is exportable. The handle is ours, and an import does not take it.
        unsafe {
            let handle = exporter.get_memory_win32_handle(&wanted)?;
            let _closed_after = OwnedHandle::from_raw_handle(handle as _);
            let mut import = vk::ImportMemoryWin32HandleInfoKHR::default()
                .handle_type(HANDLE_TYPE)
                .handle(handle);
            into.device().allocate_memory(&info.push_next(&mut import), None)
        }
    }
}

/// A buffer with memory of its own, as some drivers require of what is shared.
fn create(
    gpu: &Gpu,
    size: usize,
    allocate: impl FnOnce(vk::MemoryAllocateInfo) -> VkResult<vk::DeviceMemory>,
) -> Result<(Buffer, vk::DeviceMemory), Error> {
    let mut external = vk::ExternalMemoryBufferCreateInfo::default().handle_types(HANDLE_TYPE);
    let info =
        vk::BufferCreateInfo::default().size(size as u64).usage(USAGE).push_next(&mut external);
    let device = gpu.device();
    // SAFETY: the buffer is new, and is bound once to memory that was made for it and that it keeps.
    unsafe {
        let raw = device.create_buffer(&info, None)?;
        let owned = Owned::new(gpu, Handle::Buffer(raw));
        let needs = device.get_buffer_memory_requirements(raw);
        let local = gpu.physical().memory_types_with(vk::MemoryPropertyFlags::DEVICE_LOCAL);
        let kind = (needs.memory_type_bits & local).trailing_zeros();
        if kind == u32::BITS {
            return Err(Error::OutOfMemory);
        }
        let mut dedicated = vk::MemoryDedicatedAllocateInfo::default().buffer(raw);
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size);
        let memory = allocate(info.memory_type_index(kind).push_next(&mut dedicated))?;
        let owned = owned.keeping([Arc::new(Owned::new(gpu, Handle::Memory(memory))) as Kept]);
        device.bind_buffer_memory(raw, memory, 0)?;
        Ok((Buffer { owned: Arc::new(owned), raw, size }.named("shared picture"), memory))
    }
}

impl Recorder<'_> {
    /// Gives another device what earlier copies wrote into a shared buffer.
    pub(super) fn release(&mut self, shared: &Buffer) {
        let barrier = vk::BufferMemoryBarrier::default()
            .src_access_mask(Access::TRANSFER_WRITE)
            .src_queue_family_index(self.gpu().family_index())
            .dst_queue_family_index(vk::QUEUE_FAMILY_EXTERNAL);
        self.transfer_ownership(shared, barrier);
    }

    /// Lets later copies read what another device has released, and has finished writing.
    pub(super) fn acquire(&mut self, shared: &Buffer) {
        let barrier = vk::BufferMemoryBarrier::default()
            .dst_access_mask(Access::TRANSFER_READ)
            .src_queue_family_index(vk::QUEUE_FAMILY_EXTERNAL)
            .dst_queue_family_index(self.gpu().family_index());
        self.transfer_ownership(shared, barrier);
    }

    fn transfer_ownership(&mut self, shared: &Buffer, barrier: vk::BufferMemoryBarrier) {
        self.keep(shared.owned.clone());
        let barriers = [barrier.buffer(shared.raw).size(vk::WHOLE_SIZE)];
        let (copies, flags) = (vk::PipelineStageFlags::TRANSFER, vk::DependencyFlags::empty());
        let device = self.gpu().device();
        // SAFETY: recording outside a pass, with the buffer kept.
        unsafe {
            device.cmd_pipeline_barrier(self.raw, copies, copies, flags, &[], &barriers, &[])
        };
    }
}
