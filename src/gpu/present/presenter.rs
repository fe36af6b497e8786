//! Acquiring, painting and presenting a window's images.

use super::surface::{Surface, Swapchain};
use crate::gpu::{Commands, Error, Framebuffer, Gpu, Image, Pass, PassDesc};
use crate::gpu::{Recorder, Semaphore, Use};
use ash::vk;
use glam::UVec2;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use std::sync::Arc;
use std::time::Duration;

/// Shows frames in a window, in step with its screen. It follows the window's size by itself.
pub struct Presenter {
    /// The one to use next comes first. The CPU records it while the GPU runs the other.
    frames: [InFlight; 2],
    chain: Option<Chain>,
    pass: Pass,
    surface: Arc<Surface>,
}

struct InFlight {
    commands: Commands,
    /// Free again once those commands, which wait for it, have finished.
    acquired: Semaphore,
}

// The swapchain waits for the GPU as it goes, so it goes before the semaphores.
struct Chain {
    images: Vec<(Image, Framebuffer)>,
    swapchain: Arc<Swapchain>,
    /// One for each image, since only acquiring that image again shows that its present is over.
    painted: Vec<Semaphore>,
    made_for: UVec2,
    stale: bool,
}

impl Presenter {
    /// How long to wait for an image. A covered window may never have one.
    const ACQUIRE_TIMEOUT: Duration = Duration::from_millis(100);

    /// Opens a GPU for a window. Call it on the window's thread; the result may move to another.
    pub fn open<W>(window: Arc<W>) -> Result<Self, Error>
    where
        W: HasDisplayHandle + HasWindowHandle + Send + Sync + 'static,
    {
        let surface = Arc::new(Surface::open(window)?);
        let in_flight = || -> Result<_, Error> {
            let gpu = &surface.gpu;
            Ok(InFlight { commands: Commands::new(gpu)?, acquired: Semaphore::new(gpu)? })
        };
        Ok(Self {
            frames: [in_flight()?, in_flight()?],
            chain: None,
            pass: Pass::new(&surface.gpu, PassDesc::color(surface.format.format))?,
            surface,
        })
    }

    /// The window's GPU.
    pub fn gpu(&self) -> &Gpu {
        &self.surface.gpu
    }

    /// The pass that frames are painted in.
    pub fn pass(&self) -> &Pass {
        &self.pass
    }

    /// Has `paint` draw one frame of a window of this size, and shows it. If the window cannot
    /// take a frame just now, `paint` is not called. It waits only for the last frame but one, and
    /// for the screen.
    pub fn present(
        &mut self,
        size: UVec2,
        paint: impl FnOnce(&mut Recorder, &Framebuffer) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if size.min_element() == 0 {
            return Ok(());
        }
        self.fit(size)?;
        let InFlight { commands, acquired } = &mut self.frames[0];
        commands.wait()?;
        let Some(chain) = self.chain.as_mut().filter(|chain| !chain.stale) else { return Ok(()) };
        let (swapchains, raw) = (&self.surface.swapchains, chain.swapchain.raw);
        let timeout = Self::ACQUIRE_TIMEOUT.as_nanos() as u64;
        // SAFETY: the swapchain is not retired, and the semaphore's last wait has finished.
        let next = unsafe {
            swapchains.acquire_next_image(raw, timeout, acquired.raw(), vk::Fence::null())
        };
        let index = match next {
            Ok((index, _)) => index,
            Err(vk::Result::NOT_READY | vk::Result::TIMEOUT) => return Ok(()),
            Err(error) => return chain.note(Err(error)),
        };

        let (image, framebuffer) = &chain.images[index as usize];
        let painted = &chain.painted[index as usize];
        let mut recorder = commands.record()?;
        paint(&mut recorder, framebuffer)?;
        recorder.barrier(image, Use::Color, Use::Present);
        recorder.submit_between(Some(acquired), Some(painted))?;
        self.frames.swap(0, 1);

        let (waits, chains, indices) = ([painted.raw()], [raw], [index]);
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&waits)
            .swapchains(&chains)
            .image_indices(&indices);
        let queue = self.surface.gpu.lock_queue();
        // SAFETY: the image is acquired and will be in the layout for this; the queue is locked.
        chain.note(unsafe { swapchains.queue_present(*queue, &info) })
    }

    fn fit(&mut self, size: UVec2) -> Result<(), Error> {
        if self.chain.as_ref().is_some_and(|chain| !chain.stale && chain.made_for == size) {
            return Ok(());
        }
        // The old swapchain must go before its semaphores, so no commands may still keep it.
        self.frames.iter_mut().try_for_each(|frame| frame.commands.wait())?;
        let old = self.chain.as_ref().map(|chain| &*chain.swapchain);
        let Some(swapchain) = Swapchain::new(&self.surface, size, old)?.map(Arc::new) else {
            self.chain = None;
            return Ok(());
        };
        let (mut images, mut painted) = (Vec::new(), Vec::new());
        for image in swapchain.images()? {
            let image = image.named(format_args!("window {}", images.len()));
            let framebuffer = Framebuffer::new(&self.pass, &[&image])?.named("window");
            images.push((image, framebuffer));
            painted.push(Semaphore::new(self.gpu())?);
        }
        self.chain = Some(Chain { images, swapchain, painted, made_for: size, stale: false });
        Ok(())
    }
}

impl Chain {
    /// Takes in whether the swapchain has stopped fitting its window, which is no error.
    fn note(&mut self, suboptimal: Result<bool, vk::Result>) -> Result<(), Error> {
        self.stale = match suboptimal {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => true,
            other => other?,
        };
        Ok(())
    }
}
