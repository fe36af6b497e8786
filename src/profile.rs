//! Zones for the Tracy profiler. Without the `tracy` feature, they compile to nothing.

/// Times the rest of its block.
macro_rules! zone {
    ($name:literal) => {
        #[cfg(feature = "tracy")]
        let _zone = $crate::profile::CLIENT
            .clone()
            .map(|client| client.span(tracy_client::span_location!($name), 0));
    };
}

pub(crate) use zone;

/// Tracy listens on a port of this machine, so it starts only when it is asked to.
#[cfg(feature = "tracy")]
pub(crate) static CLIENT: std::sync::LazyLock<Option<tracy_client::Client>> =
    std::sync::LazyLock::new(|| {
        std::env::var_os("LISSOM_TRACY").map(|_| tracy_client::Client::start())
    });

/// Marks the end of a frame.
#[cfg(feature = "render")]
pub(crate) fn end_frame() {
    #[cfg(feature = "tracy")]
    CLIENT.iter().for_each(tracy_client::Client::frame_mark);
}
