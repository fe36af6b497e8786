//! The logical device, its queue and its memory.

use super::cache_file::CacheFile;
use super::choice::Candidate;
use super::instance::Instance;
use super::pipeline_cache::PipelineCache;
use super::{Creator, Error, Request, validation};
use ash::{ext, khr, vk};
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};
use gpu_allocator::{AllocationSizes, AllocatorDebugSettings};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A Vulkan device. Clones share it, and it lasts until they and all made from it are dropped.
#[derive(Clone)]
pub struct Gpu(Arc<Context>);

// Fields drop in order: memory and the cache, then the device, then the instance.
struct Context {
    allocator: Mutex<Allocator>,
    pipeline_cache: PipelineCache,
    queue: Mutex<vk::Queue>,
    passes: khr::create_renderpass2::Device,
    debug_utils: Option<ext::debug_utils::Device>,
    device: Device,
    physical: Candidate,
    instance: Arc<Instance>,
    validating: bool,
}

struct Device(ash::Device);

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: every child holds a `Gpu`, so none is left, and no one else has the queue.
        unsafe {
            let _ = self.0.device_wait_idle();
            self.0.destroy_device(None);
        }
    }
}

impl Gpu {
    /// Opens the best GPU there is, or the software driver.
    pub fn new(request: &Request) -> Result<Self, Error> {
        let instance = Instance::new(request, None)?;
        let physical = Candidate::best(&instance.raw, request, &|_, _| true)?;
        Self::open(&Arc::new(instance), physical, request, None)
    }

    /// Opens the GPU that `creator` names, and lets it make the instance and the device.
    #[doc(hidden)]
    pub fn through(creator: &dyn Creator, request: &Request) -> Result<Self, Error> {
        let instance = Instance::new(request, Some(creator))?;
        let raw = creator.physical_device(instance.raw.handle())?;
        let physical = Candidate::examine(&instance.raw, raw, request, &|_, _| true)?;
        Self::open(&Arc::new(instance), physical, request, Some(creator))
    }

    /// Has a surface made, and opens the best GPU that can present to it. The caller owns both.
    pub(super) fn with_surface(
        request: &Request,
        create: impl FnOnce(&ash::Entry, &ash::Instance) -> ash::prelude::VkResult<vk::SurfaceKHR>,
    ) -> Result<(Self, vk::SurfaceKHR), Error> {
        let instance = Arc::new(Instance::new(request, None)?);
        let surface = create(&instance.entry, &instance.raw)?;
        let surfaces = khr::surface::Instance::new(&instance.entry, &instance.raw);
        // SAFETY: a query about a GPU, one of its families and a surface, all of this instance.
        let presents = |gpu, family| unsafe {
            surfaces.get_physical_device_surface_support(gpu, family, surface) == Ok(true)
        };
        Candidate::best(&instance.raw, request, &presents)
            .and_then(|physical| Ok((Self::open(&instance, physical, request, None)?, surface)))
            // SAFETY: nothing has been made from the surface, and its instance is still here.
            .inspect_err(|_| unsafe { surfaces.destroy_surface(surface, None) })
    }

    fn open(
        instance: &Arc<Instance>,
        physical: Candidate,
        request: &Request,
        creator: Option<&dyn Creator>,
    ) -> Result<Self, Error> {
        let device = create_device(instance, &physical, creator)?;
        // SAFETY: the device was made with this queue.
        let queue = unsafe { device.0.get_device_queue(physical.family_index, 0) };
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: device.0.clone(),
            physical_device: physical.raw,
            debug_settings: AllocatorDebugSettings::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(64 << 20, 16 << 20),
        });
        let file = request.cache.as_ref().map(|cache| CacheFile::new(cache, &physical.identity()));
        Ok(Self(Arc::new(Context {
            allocator: Mutex::new(allocator.map_err(|_| Error::OutOfMemory)?),
            pipeline_cache: PipelineCache::new(&device.0, file)?,
            queue: Mutex::new(queue),
            passes: khr::create_renderpass2::Device::new(&instance.raw, &device.0),
            debug_utils: instance
                .has_debug_utils
                .then(|| ext::debug_utils::Device::new(&instance.raw, &device.0)),
            device,
            physical,
            instance: instance.clone(),
            validating: request.validate,
        })))
    }

    /// The GPU's name, as its driver gives it.
    pub fn name(&self) -> &str {
        &self.0.physical.name
    }

    /// Whether the "GPU" is a program on the CPU.
    pub fn is_software(&self) -> bool {
        self.properties().device_type == vk::PhysicalDeviceType::CPU
    }

    /// Whether one pass can draw two eyes. Mesa's software driver claims that it can, but older
    /// releases, Debian 12's among them, draw the second view's clipped triangles into the first.
    #[doc(hidden)]
    pub fn draws_two_views(&self) -> bool {
        !self.is_software() || self.properties().api_version >= vk::make_api_version(0, 1, 4, 0)
    }

    /// Its versions and limits.
    #[doc(hidden)]
    pub fn properties(&self) -> &vk::PhysicalDeviceProperties {
        &self.0.physical.properties
    }

    /// Whether optimally tiled images of this format have all these features.
    pub fn supports(&self, format: vk::Format, features: vk::FormatFeatureFlags) -> bool {
        // SAFETY: a query of our own GPU.
        let offered = unsafe {
            self.instance().get_physical_device_format_properties(self.physical_device(), format)
        };
        offered.optimal_tiling_features.contains(features)
    }

    /// Whether a pass can resolve multisampled depth.
    pub fn resolves_depth(&self) -> bool {
        self.0.physical.extensions.contains(&khr::depth_stencil_resolve::NAME)
    }

    /// Locks the graphics queue, which is queue 0 of its family.
    /// Hold it around any outside call that may use the queue.
    pub(crate) fn lock_queue(&self) -> MutexGuard<'_, vk::Queue> {
        lock(&self.0.queue)
    }

    /// The index of the queue's family.
    pub(crate) fn family_index(&self) -> u32 {
        self.0.physical.family_index
    }

    /// Waits until all that was submitted or presented has finished.
    pub fn wait_idle(&self) -> Result<(), Error> {
        let queue = self.lock_queue();
        // SAFETY: the queue is locked.
        Ok(unsafe { self.device().queue_wait_idle(*queue) }?)
    }

    /// How many buffers and images hold memory, and how many bytes they hold.
    pub fn allocations(&self) -> (usize, u64) {
        let report = self.allocator().generate_report();
        (report.allocations.len(), report.total_allocated_bytes)
    }

    /// Lets go of a GPU whose buffers and images should all be gone. Under validation, any that
    /// are left count as a fault.
    #[doc(hidden)]
    pub fn shut_down(self) {
        self.0.report_leaks();
    }

    /// The loader.
    pub(crate) fn entry(&self) -> &ash::Entry {
        &self.0.instance.entry
    }

    /// The instance.
    pub(crate) fn instance(&self) -> &ash::Instance {
        &self.0.instance.raw
    }

    /// The physical device.
    pub(crate) fn physical_device(&self) -> vk::PhysicalDevice {
        self.0.physical.raw
    }

    /// The logical device.
    pub(crate) fn device(&self) -> &ash::Device {
        &self.0.device.0
    }

    pub(super) fn physical(&self) -> &Candidate {
        &self.0.physical
    }

    pub(super) fn passes(&self) -> &khr::create_renderpass2::Device {
        &self.0.passes
    }

    pub(super) fn debug_utils(&self) -> Option<&ext::debug_utils::Device> {
        self.0.debug_utils.as_ref()
    }

    pub(super) fn pipeline_cache(&self) -> &PipelineCache {
        &self.0.pipeline_cache
    }

    pub(super) fn allocator(&self) -> MutexGuard<'_, Allocator> {
        lock(&self.0.allocator)
    }
}

impl Context {
    fn report_leaks(&self) {
        let left = lock(&self.allocator).generate_report().allocations;
        if self.validating && !left.is_empty() {
            validation::report(&format!("the allocator is not empty at shutdown: {left:?}"));
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.report_leaks();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn create_device(
    instance: &Instance,
    physical: &Candidate,
    creator: Option<&dyn Creator>,
) -> Result<Device, Error> {
    let queues = [vk::DeviceQueueCreateInfo::default()
        .queue_family_index(physical.family_index)
        .queue_priorities(&[1.0])];
    let extensions: Vec<_> = physical.extensions.iter().map(|name| name.as_ptr()).collect();
    let features = vk::PhysicalDeviceFeatures {
        sampler_anisotropy: physical.features.sampler_anisotropy,
        full_draw_index_uint32: physical.features.full_draw_index_uint32,
        ..Default::default()
    };
    let mut multiview = vk::PhysicalDeviceMultiviewFeatures::default().multiview(true);
    let mut portable = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default();
    let mut info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&extensions)
        .enabled_features(&features)
        .push_next(&mut multiview);
    if physical.extensions.contains(&khr::portability_subset::NAME) {
        let mut query = vk::PhysicalDeviceFeatures2::default().push_next(&mut portable);
        // SAFETY: the GPU has Vulkan 1.1 and this extension.
        unsafe { instance.raw.get_physical_device_features2(physical.raw, &mut query) };
        info = info.push_next(&mut portable);
    }
    Ok(Device(match creator {
        Some(creator) => {
            let handle = creator.device(&instance.entry, physical.raw, &info)?;
            // SAFETY: `Creator` promises a valid device of this instance.
            unsafe { ash::Device::load(instance.raw.fp_v1_0(), handle) }
        }
        // SAFETY: all that `info` points to is still in scope.
        None => unsafe { instance.raw.create_device(physical.raw, &info, None) }?,
    }))
}
