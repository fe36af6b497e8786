//! Pictures from the real Vulkan driver, under validation.
