//! Loading Vulkan and making an instance, by ourselves or through an XR runtime.

use super::{Error, pipeline_cache, validation};
use ash::{ext, khr, vk};
use std::ffi::CStr;
use std::path::PathBuf;

/// What a [`Gpu`](super::Gpu) needs beyond drawing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// Such as those that a window's surface needs.
    pub instance_extensions: Vec<&'static CStr>,
    /// Such as the swapchain's.
    pub device_extensions: Vec<&'static CStr>,
    /// Turns on the validation layer, with its checks of synchronisation. The default is whether
    /// `LISSOM_VALIDATE` is set.
    pub validate: bool,
    /// The folder under which compiled pipelines are kept between runs.
    #[doc(hidden)]
    pub cache: Option<PathBuf>,
    /// Lets a test make the GPU pass for a lesser one.
    #[doc(hidden)]
    pub lower_limits: fn(&mut vk::PhysicalDeviceLimits),
}

impl Default for Request {
    fn default() -> Self {
        let validate = validation::asked_for();
        Self {
            instance_extensions: Vec::new(),
            device_extensions: Vec::new(),
            validate,
            cache: pipeline_cache::folder(),
            lower_limits: |_| (),
        }
    }
}

/// Someone else, such as an XR runtime, who makes the instance and the device and names the GPU.
///
/// # Safety
/// Each handle must be valid and made from the description given, which may be added to. The
/// [`Gpu`](super::Gpu) owns it from then on.
pub unsafe trait Creator {
    /// Stands in for `vkCreateInstance`.
    fn instance(
        &self,
        entry: &ash::Entry,
        info: &vk::InstanceCreateInfo,
    ) -> Result<vk::Instance, Error>;

    /// The GPU to use.
    fn physical_device(&self, instance: vk::Instance) -> Result<vk::PhysicalDevice, Error>;

    /// Stands in for `vkCreateDevice`.
    fn device(
        &self,
        entry: &ash::Entry,
        physical: vk::PhysicalDevice,
        info: &vk::DeviceCreateInfo,
    ) -> Result<vk::Device, Error>;
}

pub(super) struct Instance {
    pub raw: ash::Instance,
    pub entry: ash::Entry,
    /// Whether objects can be named.
    pub has_debug_utils: bool,
    messenger: Option<(ext::debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
}

impl Instance {
    pub fn new(request: &Request, creator: Option<&dyn Creator>) -> Result<Self, Error> {
        let entry = load().ok_or(Error::NoLoader)?;
        let mut extensions = request.instance_extensions.clone();
        let mut flags = vk::InstanceCreateFlags::empty();
        // SAFETY: a query with no arguments.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) }?;
        if has_extension(&offered, khr::portability_enumeration::NAME) {
            extensions.push(khr::portability_enumeration::NAME);
            flags |= vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
        }
        if let Some(missing) = extensions.iter().find(|name| !has_extension(&offered, name)) {
            // Surface extensions come from drivers, so a loader with none lacks them all.
            if !has_extension(&offered, khr::surface::NAME) {
                return Err(Error::NoDriver);
            }
            let missing = missing.to_string_lossy().into_owned();
            return Err(Error::Unsuitable { driver: "the Vulkan driver".into(), missing });
        }
        if request.validate {
            // SAFETY: a query with no arguments.
            let layers = unsafe { entry.enumerate_instance_layer_properties() }?;
            if !layers.iter().any(|layer| layer.layer_name_as_c_str() == Ok(validation::LAYER)) {
                return Err(Error::NoValidationLayer);
            }
            extensions.push(ext::validation_features::NAME);
        }
        let has_debug_utils = request.validate || has_extension(&offered, ext::debug_utils::NAME);
        if has_debug_utils && !extensions.contains(&ext::debug_utils::NAME) {
            extensions.push(ext::debug_utils::NAME);
        }

        let extensions: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
        let application = vk::ApplicationInfo::default()
            .application_name(c"Lissom")
            .engine_name(c"Lissom")
            .api_version(vk::API_VERSION_1_1);
        let layers = [validation::LAYER.as_ptr()];
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        let mut early_messenger = validation::messenger();
        let mut info = vk::InstanceCreateInfo::default()
            .flags(flags)
            .application_info(&application)
            .enabled_extension_names(&extensions);
        if request.validate {
            info = info.enabled_layer_names(&layers);
            info = info.push_next(&mut checks).push_next(&mut early_messenger);
        }
        let raw = match creator {
            Some(creator) => {
                let handle = creator.instance(&entry, &info)?;
                // SAFETY: `Creator` promises a valid instance.
                unsafe { ash::Instance::load(entry.static_fn(), handle) }
            }
            // SAFETY: all that `info` points to is still in scope.
            None => unsafe { entry.create_instance(&info, None) }?,
        };

        let mut instance = Self { raw, entry, has_debug_utils, messenger: None };
        if request.validate {
            let utils = ext::debug_utils::Instance::new(&instance.entry, &instance.raw);
            // SAFETY: the extension is enabled, and the callback is a plain function.
            let raw =
                unsafe { utils.create_debug_utils_messenger(&validation::messenger(), None) }?;
            instance.messenger = Some((utils, raw));
        }
        Ok(instance)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the device owns the instance, and is destroyed first.
        unsafe {
            if let Some((utils, messenger)) = &self.messenger {
                utils.destroy_debug_utils_messenger(*messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

/// macOS has no Vulkan of its own, and does not search the folders that installers put it in.
/// MoltenVK also works with no loader, so it can be handed out beside the program.
const MACOS_LIBRARIES: [&str; 5] = [
    "@executable_path/libMoltenVK.dylib",
    "/usr/local/lib/libvulkan.1.dylib",
    "/opt/homebrew/lib/libMoltenVK.dylib",
    "/usr/local/lib/libMoltenVK.dylib",
    "/opt/local/lib/libMoltenVK.dylib",
];

fn load() -> Option<ash::Entry> {
    let mut elsewhere = MACOS_LIBRARIES.iter().filter(|_| cfg!(target_os = "macos"));
    // SAFETY: these libraries are trusted as the program is, and the entry keeps one open.
    unsafe {
        ash::Entry::load().ok().or_else(|| elsewhere.find_map(|at| ash::Entry::load_from(at).ok()))
    }
}

pub(super) fn has_extension(offered: &[vk::ExtensionProperties], name: &CStr) -> bool {
    offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}
