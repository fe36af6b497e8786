//! Timing work on the GPU.

use super::owned::{Handle, Owned};
use super::{Error, Gpu, Recorder};
use ash::vk;
use std::sync::Arc;
use std::time::Duration;

/// Queries for each mark. After a pass of two views, Mesa 25's software driver writes two.
const STRIDE: u32 = 2;

/// Notes when the GPU passes each of `N` marks in one submission.
pub struct Timer<const N: usize> {
    owned: Arc<Owned>,
    raw: vk::QueryPool,
    marked: usize,
}

impl<const N: usize> Timer<N> {
    /// Makes one, if the GPU has a clock.
    pub fn new(gpu: &Gpu) -> Result<Option<Self>, Error> {
        if gpu.physical().family.timestamp_valid_bits == 0 {
            return Ok(None);
        }
        let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP);
        // SAFETY: the description is complete.
        let raw =
            unsafe { gpu.device().create_query_pool(&info.query_count(N as u32 * STRIDE), None) }?;
        Ok(Some(Self { owned: Arc::new(Owned::new(gpu, Handle::QueryPool(raw))), raw, marked: 0 }))
    }

    /// Sets the next mark after all work so far. After the last mark it starts again.
    pub fn mark(&mut self, recorder: &mut Recorder) {
        let (index, end) = (self.marked % N, vk::PipelineStageFlags::BOTTOM_OF_PIPE);
        self.marked = index + 1;
        recorder.keep(self.owned.clone());
        let device = recorder.gpu().device();
        // SAFETY: recording outside a pass, with the pool kept and reset before its first query.
        unsafe {
            if index == 0 {
                device.cmd_reset_query_pool(recorder.raw, self.raw, 0, N as u32 * STRIDE);
            }
            device.cmd_write_timestamp(recorder.raw, end, self.raw, index as u32 * STRIDE);
        }
    }

    /// The time from the first mark to each, once the GPU has passed them all.
    pub fn read(&self) -> Option<[Duration; N]> {
        let (gpu, mut ticks) = (&self.owned.gpu, [0u64; N]);
        if self.marked < N {
            return None;
        }
        let wide = vk::QueryResultFlags::TYPE_64;
        for (mark, tick) in (0..).zip(ticks.chunks_mut(1)) {
            // SAFETY: the query is in the pool, and there is room for its result.
            unsafe { gpu.device().get_query_pool_results(self.raw, mark * STRIDE, tick, wide) }
                .ok()?;
        }
        let mask = u64::MAX >> (64 - gpu.physical().family.timestamp_valid_bits);
        let period = f64::from(gpu.properties().limits.timestamp_period);
        let since = |tick: u64| (tick.wrapping_sub(ticks[0]) & mask) as f64 * period;
        Some(ticks.map(|tick| Duration::from_nanos(since(tick) as u64)))
    }
}
