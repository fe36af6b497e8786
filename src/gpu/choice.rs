//! Which GPU to use, and whether it will do.

use super::instance::has_extension;
use super::{Error, Request};
use ash::{khr, vk};
use std::ffi::CStr;

/// A GPU that has all we need.
pub(super) struct Candidate {
    pub raw: vk::PhysicalDevice,
    pub name: String,
    pub properties: vk::PhysicalDeviceProperties,
    pub features: vk::PhysicalDeviceFeatures,
    pub family_index: u32,
    pub family: vk::QueueFamilyProperties,
    /// The device extensions to enable.
    pub extensions: Vec<&'static CStr>,
}

impl Candidate {
    /// The fastest kind of GPU that will do, among those that `LISSOM_GPU` allows.
    pub fn best(instance: &ash::Instance, request: &Request) -> Result<Self, Error> {
        // SAFETY: the instance is valid.
        let all = unsafe { instance.enumerate_physical_devices() }.unwrap_or_default();
        // SAFETY: the handles come from this instance.
        let describe = |raw| (raw, unsafe { instance.get_physical_device_properties(raw) });
        let mut all: Vec<_> = all.into_iter().map(describe).collect();
        if let Some(wanted) = std::env::var("LISSOM_GPU").ok().filter(|_| !all.is_empty()) {
            let found = all.iter().map(|(_, it)| name_of(it)).collect::<Vec<_>>().join(", ");
            all.retain(|(_, it)| name_of(it).to_lowercase().contains(&wanted.to_lowercase()));
            if all.is_empty() {
                return Err(Error::NoSuchGpu { wanted, found });
            }
        }
        all.sort_by_key(|(_, properties)| match properties.device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => 0,
            vk::PhysicalDeviceType::INTEGRATED_GPU => 1,
            vk::PhysicalDeviceType::CPU => 3,
            _ => 2,
        });
        let mut first_refusal = None;
        for (raw, _) in all {
            match Self::examine(instance, raw, request) {
                Ok(candidate) => return Ok(candidate),
                Err(refusal) => first_refusal = first_refusal.or(Some(refusal)),
            }
        }
        Err(first_refusal.unwrap_or(Error::NoDriver))
    }

    pub fn examine(
        instance: &ash::Instance,
        raw: vk::PhysicalDevice,
        request: &Request,
    ) -> Result<Self, Error> {
        // SAFETY: queries of a GPU of this instance.
        let (properties, features, families, offered) = unsafe {
            (
                instance.get_physical_device_properties(raw),
                instance.get_physical_device_features(raw),
                instance.get_physical_device_queue_family_properties(raw),
                instance.enumerate_device_extension_properties(raw)?,
            )
        };
        let name = name_of(&properties);
        let lacks = |what: &str| Error::Unsuitable { driver: name.clone(), missing: what.into() };
        // Multiview is a required feature from 1.1 on.
        if properties.api_version < vk::API_VERSION_1_1 {
            return Err(lacks("Vulkan 1.1"));
        }
        let (family_index, family) = (0..)
            .zip(families)
            .find(|(_, family)| family.queue_flags.contains(vk::QueueFlags::GRAPHICS))
            .ok_or_else(|| lacks("a graphics queue"))?;
        let mut extensions = request.device_extensions.clone();
        extensions.push(khr::create_renderpass2::NAME);
        if let Some(missing) = extensions.iter().find(|name| !has_extension(&offered, name)) {
            return Err(lacks(&missing.to_string_lossy()));
        }
        let optional = [khr::portability_subset::NAME, khr::depth_stencil_resolve::NAME];
        extensions.extend(optional.into_iter().filter(|name| has_extension(&offered, name)));
        Ok(Self { raw, name, properties, features, family_index, family, extensions })
    }
}

fn name_of(properties: &vk::PhysicalDeviceProperties) -> String {
    properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned()
}
