//! Headset discovery: polls for a headset, and opens and closes it, away from the frame thread.

use crate::xr::{Error, Headset, Runtime};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

/// The shortest and the longest time between two attempts.
const SOONEST: Duration = Duration::from_secs(2);
const LATEST: Duration = Duration::from_secs(30);
/// How long an attempt that is under way may delay the end of the program.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(10);

/// What is kept from one attempt to the next.
#[derive(Default)]
pub(super) struct Search {
    /// A runtime that has no headset yet.
    runtime: Option<Runtime>,
    last_reason: String,
    last_duration: Duration,
}

impl Search {
    pub fn attempt(&mut self) -> Result<Headset, Error> {
        let began = Instant::now();
        let found = self.open();
        self.last_duration = began.elapsed();
        found
    }

    fn open(&mut self) -> Result<Headset, Error> {
        let runtime = self.runtime.take().map_or_else(Runtime::connect, Ok)?;
        match runtime.system() {
            Ok(system) => {
                let (name, through) = (system.name()?, runtime.name()?);
                let headset = Headset::open(&system)?;
                let [width, height] = headset.eye_size().to_array();
                let depth = if headset.submits_depth() { "with" } else { "without" };
                log::info!(
                    "using the headset: {name}, through {through}, at {width}x{height} an eye {depth} depth"
                );
                Ok(headset)
            }
            Err(Error::NoHeadset) => {
                self.runtime = Some(runtime);
                Err(Error::NoHeadset)
            }
            Err(other) => Err(other),
        }
    }

    fn retry(mut self, mut pause: Duration, stop: &Receiver<()>) -> Option<Headset> {
        loop {
            // A slow failure is a runtime that starts up only to give up, so it is asked less often.
            pause = pause.max((10 * self.last_duration).clamp(SOONEST, LATEST));
            if stop.recv_timeout(std::mem::take(&mut pause)) != Err(RecvTimeoutError::Timeout) {
                return None;
            }
            match self.attempt().map_err(|reason| reason.to_string()) {
                Ok(headset) => return Some(headset),
                Err(reason) if reason == self.last_reason => {}
                Err(reason) => {
                    log::info!("still no headset: {reason}");
                    self.last_reason = reason;
                }
            }
        }
    }
}

/// Delivers at most one headset. The default delivers none.
#[derive(Default)]
pub(super) struct Discovery {
    /// Dropping the sender stops the search.
    channels: Option<(Sender<()>, Receiver<Headset>)>,
}

impl Discovery {
    pub fn found(headset: Headset) -> Self {
        let (found, delivery) = mpsc::channel();
        let _ = found.send(headset);
        Self { channels: Some((mpsc::channel().0, delivery)) }
    }

    /// Goes on with a search whose last attempt failed for a reason that has been told already.
    pub fn resume(mut search: Search, reason: &Error) -> Self {
        search.last_reason = reason.to_string();
        Self::spawn(|stop| search.retry(Duration::ZERO, stop))
    }

    /// Closes a headset, and then looks for another, if it is told how long to wait first.
    pub fn replace(old: Headset, after: Option<Duration>) -> Self {
        Self::spawn(move |stop| {
            old.close();
            Search::default().retry(after?, stop)
        })
    }

    pub fn take(&mut self) -> Option<Headset> {
        self.channels.as_ref()?.1.try_recv().ok()
    }

    fn spawn(work: impl FnOnce(&Receiver<()>) -> Option<Headset> + Send + 'static) -> Self {
        let ((searching, stop), (found, delivery)) = (mpsc::channel(), mpsc::channel());
        std::thread::spawn(move || work(&stop).map(|headset| found.send(headset).is_ok()));
        Self { channels: Some((searching, delivery)) }
    }
}

impl Drop for Discovery {
    fn drop(&mut self) {
        // Drivers crash if the process ends while another thread is inside them.
        let Some((searching, delivery)) = self.channels.take() else { return };
        drop(searching);
        if let Ok(headset) = delivery.recv_timeout(SHUTDOWN_TIMEOUT) {
            headset.close();
        }
    }
}
