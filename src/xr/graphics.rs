//! The Vulkan device of a session, which the runtime chooses and makes.

use super::{Error, System};
use crate::gpu::{self, Creator, Gpu, Request};
use ash::vk::{self, Handle};
use openxr::sys::platform::VkGetInstanceProcAddr;
use openxr::{FrameStream, FrameWaiter, Session, Vulkan};

/// A new session on a new device, which it keeps until its last handle is gone.
pub(super) struct Graphics {
    pub gpu: Gpu,
    pub session: Session<Vulkan>,
    pub waiter: FrameWaiter,
    pub stream: FrameStream<Vulkan>,
}

impl Graphics {
    pub fn open(system: &System) -> Result<Self, Error> {
        // The newest version named here is only the newest that the runtime was tested with.
        let oldest =
            system.instance.graphics_requirements::<Vulkan>(system.id)?.min_api_version_supported;
        let oldest = vk::make_api_version(0, oldest.major().into(), oldest.minor().into(), 0);
        let gpu = Gpu::through(&Factory { system, oldest }, &Request::default())?;
        let binding = openxr::vulkan::SessionCreateInfo {
            instance: gpu.instance().handle().as_raw() as _,
            physical_device: gpu.physical_device().as_raw() as _,
            device: gpu.device().handle().as_raw() as _,
            queue_family_index: gpu.family_index(),
            queue_index: 0,
        };
        let guard = Box::new(gpu.clone());
        // SAFETY: the handles were made through this runtime, and the guard keeps them alive.
        let (session, waiter, stream) =
            unsafe { system.instance.create_session_with_guard(system.id, &binding, guard) }?;
        Ok(Self { gpu, session, waiter, stream })
    }
}

struct Factory<'a> {
    system: &'a System,
    /// The oldest Vulkan that the runtime works with.
    oldest: u32,
}

// SAFETY: the runtime makes each handle from the description given, and leaves it to us.
unsafe impl Creator for Factory<'_> {
    fn instance(
        &self,
        entry: &ash::Entry,
        info: &vk::InstanceCreateInfo,
    ) -> Result<vk::Instance, gpu::Error> {
        let System { instance, id } = self.system;
        // SAFETY: a description's pointers are null or valid while it is borrowed.
        let mut application =
            unsafe { info.p_application_info.as_ref() }.copied().unwrap_or_default();
        application.api_version = application.api_version.max(self.oldest);
        let info = info.application_info(&application);
        // SAFETY: the description is complete, and the requirements have been asked for.
        let made = unsafe {
            instance.create_vulkan_instance(*id, loader(entry), (&raw const info).cast())
        };
        Ok(vk::Instance::from_raw(made.map_err(refused)?.map_err(vk::Result::from_raw)? as u64))
    }

    fn physical_device(&self, vulkan: vk::Instance) -> Result<vk::PhysicalDevice, gpu::Error> {
        let System { instance, id } = self.system;
        // SAFETY: the Vulkan instance was made through this runtime.
        let named = unsafe { instance.vulkan_graphics_device(*id, vulkan.as_raw() as _) };
        Ok(vk::PhysicalDevice::from_raw(named.map_err(refused)? as u64))
    }

    fn device(
        &self,
        entry: &ash::Entry,
        physical: vk::PhysicalDevice,
        info: &vk::DeviceCreateInfo,
    ) -> Result<vk::Device, gpu::Error> {
        let System { instance, id } = self.system;
        let (physical, info) = (physical.as_raw() as _, std::ptr::from_ref(info).cast());
        // SAFETY: the runtime named this GPU, and the description is complete.
        let made = unsafe { instance.create_vulkan_device(*id, loader(entry), physical, info) };
        Ok(vk::Device::from_raw(made.map_err(refused)?.map_err(vk::Result::from_raw)? as u64))
    }
}

fn loader(entry: &ash::Entry) -> VkGetInstanceProcAddr {
    let function = entry.static_fn().get_instance_proc_addr;
    // SAFETY: these are two crates' names for the type of one C function.
    unsafe { std::mem::transmute::<vk::PFN_vkGetInstanceProcAddr, VkGetInstanceProcAddr>(function) }
}

fn refused(code: openxr::sys::Result) -> gpu::Error {
    gpu::Error::Creator(Error::from(code).to_string())
}
