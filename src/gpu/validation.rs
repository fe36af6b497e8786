//! Prints and counts what the validation layer reports.

use ash::vk;
use std::ffi::{CStr, c_void};
use std::sync::atomic::{AtomicUsize, Ordering};

pub(super) const LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

static MESSAGES: AtomicUsize = AtomicUsize::new(0);

/// How many faults validation has reported in this process.
pub fn validation_messages() -> usize {
    MESSAGES.load(Ordering::Relaxed)
}

pub(super) fn asked_for() -> bool {
    std::env::var_os("LISSOM_VALIDATE").is_some_and(|value| !value.is_empty() && value != "0")
}

pub(super) fn report(message: &str) {
    MESSAGES.fetch_add(1, Ordering::Relaxed);
    eprintln!("vulkan validation: {message}");
}

pub(super) fn messenger() -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
    type Severity = vk::DebugUtilsMessageSeverityFlagsEXT;
    vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::WARNING | Severity::ERROR)
        .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
        .pfn_user_callback(Some(on_message))
}

unsafe extern "system" fn on_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes a valid structure whose message lasts for this call.
    let message = unsafe { (*data).message_as_c_str() };
    report(&message.unwrap_or_default().to_string_lossy());
    vk::FALSE
}
