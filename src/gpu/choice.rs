//! Which GPU to use, and whether it will do.

use super::instance::has_extension;
use super::{Error, Request, external};
use ash::{khr, vk};
use std::ffi::CStr;

/// A GPU that has all we need.
pub(super) struct Candidate {
    pub raw: vk::PhysicalDevice,
    pub name: String,
    pub properties: vk::PhysicalDeviceProperties,
    pub features: vk::PhysicalDeviceFeatures,
    /// Of the GPU, and of its driver.
    pub uuids: [[u8; vk::UUID_SIZE]; 2],
    pub memory: vk::PhysicalDeviceMemoryProperties,
    pub family_index: u32,
    pub family: vk::QueueFamilyProperties,
    /// The device extensions to enable.
    pub extensions: Vec<&'static CStr>,
}

/// Whether a queue family of a GPU can present to the window in question, if there is one.
pub(super) type Presents<'a> = &'a dyn Fn(vk::PhysicalDevice, u32) -> bool;

impl Candidate {
    /// The fastest kind of GPU that will do, among those that `LISSOM_GPU` allows.
    pub fn best(
        instance: &ash::Instance,
        request: &Request,
        presents: Presents,
    ) -> Result<Self, Error> {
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
        let kinds = all.into_iter().map(|(raw, it)| (it.device_type, raw)).collect();
        fastest(kinds, |raw| Self::examine(instance, raw, request, presents))
    }

    pub fn examine(
        instance: &ash::Instance,
        raw: vk::PhysicalDevice,
        request: &Request,
        presents: Presents,
    ) -> Result<Self, Error> {
        // SAFETY: queries of a GPU of this instance.
        let (mut properties, features, families, offered) = unsafe {
            (
                instance.get_physical_device_properties(raw),
                instance.get_physical_device_features(raw),
                instance.get_physical_device_queue_family_properties(raw),
                instance.enumerate_device_extension_properties(raw)?,
            )
        };
        (request.lower_limits)(&mut properties.limits);
        let name = name_of(&properties);
        let lacks = |what: &str| Error::Unsuitable { driver: name.clone(), missing: what.into() };
        // Multiview is a required feature from 1.1 on.
        if properties.api_version < vk::API_VERSION_1_1 {
            return Err(lacks("Vulkan 1.1"));
        }
        let family_index = queue_family(&families, |index| presents(raw, index)).map_err(lacks)?;
        let family = families[family_index as usize];
        let mut extensions = request.device_extensions.clone();
        extensions.push(khr::create_renderpass2::NAME);
        if let Some(missing) = extensions.iter().find(|name| !has_extension(&offered, name)) {
            return Err(lacks(&missing.to_string_lossy()));
        }
        let optional =
            [khr::portability_subset::NAME, khr::depth_stencil_resolve::NAME, external::EXTENSION];
        extensions.extend(optional.into_iter().filter(|name| has_extension(&offered, name)));
        extensions.sort_unstable();
        extensions.dedup();
        let mut ids = vk::PhysicalDeviceIDProperties::default();
        // SAFETY: queries of a GPU of this instance, which has Vulkan 1.1.
        let memory = unsafe {
            let mut query = vk::PhysicalDeviceProperties2::default().push_next(&mut ids);
            instance.get_physical_device_properties2(raw, &mut query);
            instance.get_physical_device_memory_properties(raw)
        };
        let uuids = [ids.device_uuid, ids.driver_uuid];
        Ok(Self {
            raw,
            name,
            properties,
            features,
            uuids,
            memory,
            family_index,
            family,
            extensions,
        })
    }

    /// All that tells this GPU, and this build of its driver, from another.
    pub fn identity(&self) -> Vec<u8> {
        let about = &self.properties;
        let numbers = [about.vendor_id, about.device_id, about.driver_version, usize::BITS];
        [self.uuids.as_flattened(), &about.pipeline_cache_uuid, bytemuck::bytes_of(&numbers)]
            .concat()
    }

    /// A bit for each type of memory that has these properties.
    pub fn memory_types_with(&self, flags: vk::MemoryPropertyFlags) -> u32 {
        memory_types_with(self.memory.memory_types_as_slice(), flags)
    }
}

fn memory_types_with(types: &[vk::MemoryType], flags: vk::MemoryPropertyFlags) -> u32 {
    let fitting = types.iter().enumerate().filter(|(_, it)| it.property_flags.contains(flags));
    fitting.map(|(index, _)| 1 << index).sum()
}

/// The fastest kind of GPU that passes, or else why the fastest of all did not.
fn fastest<G, T>(
    mut gpus: Vec<(vk::PhysicalDeviceType, G)>,
    examine: impl Fn(G) -> Result<T, Error>,
) -> Result<T, Error> {
    gpus.sort_by_key(|(kind, _)| match *kind {
        vk::PhysicalDeviceType::DISCRETE_GPU => 0,
        vk::PhysicalDeviceType::INTEGRATED_GPU => 1,
        vk::PhysicalDeviceType::CPU => 3,
        _ => 2,
    });
    let mut verdicts = gpus.into_iter().map(|(_, gpu)| examine(gpu));
    let first = verdicts.next().ok_or(Error::NoDriver)?;
    first.or_else(|refusal| verdicts.find_map(Result::ok).ok_or(refusal))
}

/// The first family that both draws and presents, or what the GPU lacks.
fn queue_family(
    families: &[vk::QueueFamilyProperties],
    presents: impl Fn(u32) -> bool,
) -> Result<u32, &'static str> {
    let draws =
        |&index: &u32| families[index as usize].queue_flags.contains(vk::QueueFlags::GRAPHICS);
    let mut drawing = (0..families.len() as u32).filter(draws).peekable();
    drawing.peek().ok_or("a graphics queue")?;
    drawing.find(|&index| presents(index)).ok_or("a way to reach this screen")
}

fn name_of(properties: &vk::PhysicalDeviceProperties) -> String {
    properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use vk::{PhysicalDeviceType as Kind, QueueFlags};

    /// The choice on a laptop, given which of each GPU's families can present. The first only copies.
    fn choose([software, integrated, discrete]: [&[u32]; 3]) -> Result<(&'static str, u32), Error> {
        let families = [QueueFlags::TRANSFER, QueueFlags::GRAPHICS, QueueFlags::GRAPHICS]
            .map(|queue_flags| vk::QueueFamilyProperties { queue_flags, ..Default::default() });
        let gpus = vec![
            (Kind::CPU, ("software", software)),
            (Kind::INTEGRATED_GPU, ("integrated", integrated)),
            (Kind::DISCRETE_GPU, ("discrete", discrete)),
        ];
        fastest(gpus, |(name, presenting)| {
            let lacks =
                |what: &str| Error::Unsuitable { driver: name.into(), missing: what.into() };
            Ok((name, queue_family(&families, |it| presenting.contains(&it)).map_err(lacks)?))
        })
    }

    #[test]
    fn lazily_allocated_memory_is_found_where_a_tiled_gpu_lists_it() {
        use vk::MemoryPropertyFlags as Flags;
        let types = [Flags::empty(), Flags::HOST_VISIBLE, Flags::LAZILY_ALLOCATED]
            .map(|it| vk::MemoryType::default().property_flags(it | Flags::DEVICE_LOCAL));
        assert_eq!(memory_types_with(&types, Flags::LAZILY_ALLOCATED), 0b100);
        assert_eq!(memory_types_with(&types[..2], Flags::LAZILY_ALLOCATED), 0);
        assert_eq!(memory_types_with(&types, Flags::DEVICE_LOCAL), 0b111);
    }

    #[test]
    fn a_window_gets_the_fastest_gpu_that_can_draw_and_present_on_one_queue() {
        assert_eq!(choose([&[1], &[1], &[1, 2]]).unwrap(), ("discrete", 1));
        assert_eq!(choose([&[1], &[1], &[2]]).unwrap(), ("discrete", 2));
        assert_eq!(choose([&[1], &[1], &[]]).unwrap(), ("integrated", 1));
        assert_eq!(choose([&[1], &[], &[0]]).unwrap(), ("software", 1));
        let refusal = choose([&[], &[], &[]]).unwrap_err().to_string();
        assert!(refusal.starts_with("discrete lacks a way to reach this screen"), "{refusal}");
    }
}
