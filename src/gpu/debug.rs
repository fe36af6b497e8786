//! Names and labels, which RenderDoc shows and validation quotes. None of it allocates.

use super::{Buffer, Framebuffer, Gpu, Image, Pipeline, Recorder};
use ash::vk;
use std::ffi::CStr;
use std::fmt::Display;
use std::io::Write;

impl Gpu {
    fn set_name(&self, object: impl vk::Handle, name: impl Display) {
        let Some(utils) = self.debug_utils() else { return };
        let mut room = [0; 256];
        let info = vk::DebugUtilsObjectNameInfoEXT::default()
            .object_handle(object)
            .object_name(c_string(name, &mut room));
        // SAFETY: the object is this device's, and is named by its maker before it is shared.
        let _ = unsafe { utils.set_debug_utils_object_name(&info) };
    }
}

/// As much of a name as fits, in whole characters.
fn c_string(name: impl Display, room: &mut [u8]) -> &CStr {
    let last = room.len() - 1;
    let _ = write!(&mut room[..last], "{name}");
    let end = room[..last].utf8_chunks().next().map_or(0, |chunk| chunk.valid().len());
    room[end] = 0;
    CStr::from_bytes_until_nul(room).unwrap_or_default()
}

impl Buffer {
    /// Names one that has just been made. `format_args!` gives a name with no allocation.
    pub(crate) fn named(self, name: impl Display) -> Self {
        self.owned.gpu.set_name(self.raw, name);
        self
    }
}

impl Pipeline {
    /// Names one that has just been made.
    pub(crate) fn named(self, name: impl Display) -> Self {
        self.owned.gpu.set_name(self.raw, name);
        self
    }
}

impl Framebuffer {
    /// Names one that has just been made.
    pub(crate) fn named(self, name: impl Display) -> Self {
        self.owned.gpu.set_name(self.raw, name);
        self
    }
}

impl Image {
    /// Names one that has just been made.
    pub(crate) fn named(self, name: impl Display) -> Self {
        self.gpu.set_name(self.raw, name);
        self
    }
}

impl Recorder<'_> {
    /// Labels all that is recorded from here to the next label, or to the end.
    pub(crate) fn label(&mut self, name: &CStr) {
        self.end_label();
        let Some(utils) = self.gpu().debug_utils() else { return };
        let label = vk::DebugUtilsLabelEXT::default().label_name(name);
        // SAFETY: recording, and the label is ended before the buffer is.
        unsafe { utils.cmd_begin_debug_utils_label(self.raw, &label) };
        self.labelled = true;
    }

    pub(super) fn end_label(&mut self) {
        if std::mem::take(&mut self.labelled)
            && let Some(utils) = self.gpu().debug_utils()
        {
            // SAFETY: recording, with a label begun.
            unsafe { utils.cmd_end_debug_utils_label(self.raw) };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_is_cut_between_characters() {
        assert_eq!(c_string(format_args!("eye {}", 1), &mut [0; 8]), c"eye 1");
        assert_eq!(c_string("shadow map", &mut [0; 8]), c"shadow ");
        assert_eq!(c_string("éééé", &mut [0; 8]), c"ééé");
    }

    /// The validation layer stands in for RenderDoc: it is told of names in the same way.
    #[cfg(feature = "system-tests")]
    #[test]
    fn a_tool_is_told_an_objects_name_and_the_latest_label() {
        use crate::gpu::{Commands, ImageDesc, Request, validation};
        use std::sync::Mutex;

        static HEARD: Mutex<Vec<String>> = Mutex::new(Vec::new());
        unsafe extern "system" fn listen(
            _: vk::DebugUtilsMessageSeverityFlagsEXT,
            _: vk::DebugUtilsMessageTypeFlagsEXT,
            data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
            _: *mut std::ffi::c_void,
        ) -> vk::Bool32 {
            // SAFETY: the layer passes a valid structure, whose arrays have the lengths it gives.
            unsafe {
                let data = &*data;
                let objects = (0..data.object_count as usize)
                    .filter_map(|at| (*data.p_objects.add(at)).object_name_as_c_str());
                let labels = (0..data.cmd_buf_label_count as usize)
                    .filter_map(|at| (*data.p_cmd_buf_labels.add(at)).label_name_as_c_str());
                let names = objects.chain(labels).map(|name| name.to_string_lossy().into_owned());
                HEARD.lock().unwrap().extend(names);
            }
            // This keeps the faulty call from the driver.
            vk::TRUE
        }

        let gpu = Gpu::new(&Request { validate: true, ..Request::default() }).unwrap();
        let utils = ash::ext::debug_utils::Instance::new(gpu.entry(), gpu.instance());
        let info = validation::messenger().pfn_user_callback(Some(listen));
        // SAFETY: the extension is enabled, and the callback is a plain function.
        let messenger = unsafe { utils.create_debug_utils_messenger(&info, None) }.unwrap();
        let (format, usage) = (vk::Format::R8_UNORM, vk::ImageUsageFlags::SAMPLED);
        let image = Image::new(&gpu, ImageDesc::new(glam::UVec2::ONE, format, usage)).unwrap();
        let mut commands = Commands::new(&gpu).unwrap();
        let mut recorder = commands.record().unwrap();
        recorder.label(c"shadows");
        recorder.label(c"eyes");
        // A fault, since the image is no destination of copies.
        recorder.clear(&image.named(format_args!("texture {}", 7)), [0.0; 4]);
        // SAFETY: recording, and the messenger is ours. The layer stops this second fault too.
        unsafe {
            // Labels come only with a fault of the command buffer's own.
            gpu.device().cmd_set_line_width(recorder.raw, 2.0);
            utils.destroy_debug_utils_messenger(messenger, None);
        }
        let heard = HEARD.lock().unwrap();
        let told = ["texture 7", "eyes", "shadows"].map(|name| heard.iter().any(|it| it == name));
        assert_eq!(told, [true, true, false], "{heard:?}");
    }
}
