//! Recording and submitting work.

use super::owned::{Handle, Kept, Owned};
use super::{Error, Gpu};
use ash::vk;
use std::sync::Arc;

/// Orders a submission against a swapchain.
pub struct Semaphore {
    owned: Arc<Owned>,
    raw: vk::Semaphore,
}

impl Semaphore {
    /// An unsignalled one.
    pub fn new(gpu: &Gpu) -> Result<Self, Error> {
        // SAFETY: the default description is complete.
        let raw = unsafe { gpu.device().create_semaphore(&Default::default(), None) }?;
        Ok(Self { owned: Arc::new(Owned::new(gpu, Handle::Semaphore(raw))), raw })
    }

    /// The Vulkan handle.
    pub fn raw(&self) -> vk::Semaphore {
        self.raw
    }
}

/// One submission's worth of work, to be recorded again and again. It keeps all that the work
/// uses until the GPU has finished it. For several frames in flight, keep several.
pub struct Commands {
    pool: vk::CommandPool,
    buffer: vk::CommandBuffer,
    fence: vk::Fence,
    running: bool,
    kept: Vec<Kept>,
    owned: [Owned; 2],
}

impl Commands {
    /// An idle one.
    pub fn new(gpu: &Gpu) -> Result<Self, Error> {
        let device = gpu.device();
        let info = vk::CommandPoolCreateInfo::default()
            .flags(vk::CommandPoolCreateFlags::TRANSIENT)
            .queue_family_index(gpu.family_index());
        // SAFETY: the descriptions are complete, and no one else has the pool.
        unsafe {
            let pool = device.create_command_pool(&info, None)?;
            let pool_owner = Owned::new(gpu, Handle::CommandPool(pool));
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool);
            let buffer = device.allocate_command_buffers(&info.command_buffer_count(1))?[0];
            let fence = device.create_fence(&Default::default(), None)?;
            let owned = [pool_owner, Owned::new(gpu, Handle::Fence(fence))];
            Ok(Self { pool, buffer, fence, running: false, kept: Vec::new(), owned })
        }
    }

    /// Whether the last submission has finished, so that [`record`](Self::record) will not wait.
    pub fn is_done(&mut self) -> Result<bool, Error> {
        // SAFETY: the fence is ours.
        let done = !self.running || unsafe { self.gpu().device().get_fence_status(self.fence) }?;
        if done {
            self.wait()?;
        }
        Ok(done)
    }

    /// Waits for the last submission, and lets go of all that it used.
    pub fn wait(&mut self) -> Result<(), Error> {
        if self.running {
            // SAFETY: the fence is ours and was submitted; it is reset only once it has signalled.
            unsafe {
                self.gpu().device().wait_for_fences(&[self.fence], true, u64::MAX)?;
                self.gpu().device().reset_fences(&[self.fence])?;
            }
            self.running = false;
        }
        self.kept.clear();
        Ok(())
    }

    /// Waits for the last submission, and starts the next.
    pub fn record(&mut self) -> Result<Recorder<'_>, Error> {
        self.wait()?;
        let once = vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT;
        let info = vk::CommandBufferBeginInfo::default().flags(once);
        // SAFETY: the pool's only buffer is not running.
        unsafe {
            self.gpu().device().reset_command_pool(self.pool, Default::default())?;
            self.gpu().device().begin_command_buffer(self.buffer, &info)?;
        }
        Ok(Recorder { raw: self.buffer, labelled: false, commands: self })
    }

    fn gpu(&self) -> &Gpu {
        &self.owned[0].gpu
    }
}

impl Drop for Commands {
    fn drop(&mut self) {
        // A lost device has stopped using everything too.
        let _ = self.wait();
    }
}

/// Work being recorded. Dropping it abandons the work.
pub struct Recorder<'a> {
    commands: &'a mut Commands,
    pub(super) raw: vk::CommandBuffer,
    /// Whether a debug label has been begun and not ended.
    pub(super) labelled: bool,
}

impl Recorder<'_> {
    /// The device that will do the work.
    pub fn gpu(&self) -> &Gpu {
        self.commands.gpu()
    }

    /// Sends the work to the GPU, without waiting for it.
    pub fn submit(self) -> Result<(), Error> {
        self.submit_between(None, None)
    }

    /// Sends work that touches no image until `wait` signals, and signals `signal` when done.
    pub fn submit_between(
        mut self,
        wait: Option<&Semaphore>,
        signal: Option<&Semaphore>,
    ) -> Result<(), Error> {
        self.end_label();
        for semaphore in wait.iter().chain(&signal) {
            self.keep(semaphore.owned.clone());
        }
        let (waits, signals) = (wait.map(Semaphore::raw), signal.map(Semaphore::raw));
        let (stages, buffers) = (wait.map(|_| vk::PipelineStageFlags::ALL_COMMANDS), [self.raw]);
        let info = vk::SubmitInfo::default()
            .wait_semaphores(waits.as_slice())
            .wait_dst_stage_mask(stages.as_slice())
            .command_buffers(&buffers)
            .signal_semaphores(signals.as_slice());
        let gpu = self.gpu();
        // SAFETY: the buffer is recording outside any pass, all it uses is kept, the fence is
        // reset, and the queue is locked for the call.
        unsafe {
            gpu.device().end_command_buffer(self.raw)?;
            let queue = gpu.lock_queue();
            gpu.device().queue_submit(*queue, &[info], self.commands.fence)?;
        }
        self.commands.running = true;
        Ok(())
    }

    pub(super) fn keep(&mut self, part: Kept) {
        self.commands.kept.push(part);
    }
}
