//! What can go wrong with a GPU, and what to do about it.

use ash::vk;

/// A failure of Vulkan, in one line that ends with a remedy where there is one.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The Vulkan library could not be opened.
    #[error(
        "no Vulkan loader was found; install it (Debian: libvulkan1; Windows: your GPU's driver; \
         macOS: brew install molten-vk)"
    )]
    NoLoader,
    /// The loader knows of no GPU.
    #[error(
        "no Vulkan driver was found; install your GPU's, or the software one \
         (Debian: mesa-vulkan-drivers)"
    )]
    NoDriver,
    /// Validation was asked for, but its layer is not installed.
    #[error(
        "the Vulkan validation layer is missing; install it (Debian: vulkan-validationlayers) \
         or unset LISSOM_VALIDATE"
    )]
    NoValidationLayer,
    /// `LISSOM_GPU` names no GPU.
    #[error("no GPU has `{wanted}` in its name; unset LISSOM_GPU or name one of: {found}")]
    NoSuchGpu {
        /// The value of the variable.
        wanted: String,
        /// The names of the GPUs.
        found: String,
    },
    /// The driver lacks something essential.
    #[error("{driver} lacks {missing}; update the driver or use another GPU")]
    Unsuitable {
        /// The GPU's name.
        driver: String,
        /// What it lacks.
        missing: String,
    },
    /// An image is empty, or larger than this GPU allows.
    #[error("this GPU cannot hold a {width}x{height} image; keep each side from 1 to {most}")]
    ImageSize {
        /// In pixels.
        width: u32,
        /// In pixels.
        height: u32,
        /// The longest side allowed.
        most: u32,
    },
    /// An image cannot be made as it is described, or does not suit what it is used for.
    #[error("this image needs {needs}: {desc:?}")]
    #[non_exhaustive]
    UnfitImage {
        /// The image.
        desc: super::ImageDesc,
        /// What it lacks.
        needs: &'static str,
    },
    /// A frame was asked for with this many eyes.
    #[error("a frame has one or two eyes, but {0} were given")]
    Eyes(usize),
    /// There is no room for a buffer or an image.
    #[error("the GPU is out of memory; use a smaller picture, smaller textures or lighter models")]
    OutOfMemory,
    /// The driver reset the GPU. Only a new [`Gpu`](super::Gpu) can go on.
    #[error("the GPU stopped responding; start again, with a lighter scene if it recurs")]
    DeviceLost,
    /// A [`Creator`](super::Creator) refused, for the reason that it gives.
    #[error("{0}")]
    Creator(String),
    /// Any other result.
    #[error("the Vulkan driver failed with {0:?}; check that it is up to date")]
    Vulkan(vk::Result),
}

impl From<vk::Result> for Error {
    fn from(result: vk::Result) -> Self {
        match result {
            vk::Result::ERROR_INCOMPATIBLE_DRIVER => Self::NoDriver,
            vk::Result::ERROR_DEVICE_LOST => Self::DeviceLost,
            vk::Result::ERROR_OUT_OF_HOST_MEMORY | vk::Result::ERROR_OUT_OF_DEVICE_MEMORY => {
                Self::OutOfMemory
            }
            other => Self::Vulkan(other),
        }
    }
}
