//! Finding the runtime and the headset.

use super::{Error, loader, stderr_capture::without_c_stderr};
use openxr::sys::Result as Code;
use openxr::{ApplicationInfo, ExtensionSet, FormFactor, Instance, SystemId};

/// A connection to the active OpenXR runtime.
pub struct Runtime {
    pub(super) instance: Instance,
}

/// A headset that a runtime has ready.
pub struct System {
    pub(super) instance: Instance,
    pub(super) id: SystemId,
}

impl Runtime {
    /// Connects to the runtime. This may take seconds, if it makes the runtime start.
    pub fn connect() -> Result<Self, Error> {
        without_c_stderr(|| {
            let entry = loader::entry()?;
            // The runtime's library answers this without its service.
            let offered = entry.enumerate_extensions().map_err(|_| Error::NoRuntime)?;
            let application = ApplicationInfo {
                application_name: "Lissom",
                engine_name: "Lissom",
                api_version: openxr::Version::new(1, 0, 0),
                ..ApplicationInfo::default()
            };
            match entry.create_instance(&application, &wanted(&offered), &[], &()) {
                Ok(instance) => Ok(Self { instance }),
                Err(Code::ERROR_RUNTIME_FAILURE | Code::ERROR_INITIALIZATION_FAILED) => {
                    Err(Error::RuntimeStopped)
                }
                Err(Code::ERROR_EXTENSION_NOT_PRESENT) if !offered.khr_vulkan_enable2 => {
                    Err(Error::Lacks("XR_KHR_vulkan_enable2"))
                }
                Err(code) => Err(code.into()),
            }
        })
    }

    /// The runtime's name and version.
    pub fn name(&self) -> Result<String, Error> {
        let properties = self.instance.properties()?;
        Ok(format!("{} {}", properties.runtime_name, properties.runtime_version))
    }

    /// The headset. After [`Error::NoHeadset`] it is worth asking the same runtime again.
    pub fn system(&self) -> Result<System, Error> {
        let id = without_c_stderr(|| self.instance.system(FormFactor::HEAD_MOUNTED_DISPLAY))?;
        Ok(System { instance: self.instance.clone(), id })
    }
}

impl System {
    /// The headset's name.
    pub fn name(&self) -> Result<String, Error> {
        Ok(self.instance.system_properties(self.id)?.system_name)
    }

    /// Whether it can follow fingers.
    pub fn tracks_hands(&self) -> bool {
        self.instance.supports_hand_tracking(self.id).unwrap_or(false)
    }
}

fn wanted(offered: &ExtensionSet) -> ExtensionSet {
    let mut wanted = ExtensionSet::default();
    // Even if it is not offered: only a refusal makes the loader let go of that runtime.
    wanted.khr_vulkan_enable2 = true;
    wanted.khr_composition_layer_depth = offered.khr_composition_layer_depth;
    wanted.khr_generic_controller = offered.khr_generic_controller;
    wanted.khr_visibility_mask = offered.khr_visibility_mask;
    wanted.ext_hand_interaction = offered.ext_hand_interaction;
    wanted.ext_hand_tracking = offered.ext_hand_tracking;
    wanted.ext_hand_tracking_data_source =
        offered.ext_hand_tracking && offered.ext_hand_tracking_data_source;
    wanted.ext_local_floor = offered.ext_local_floor;
    wanted
}
