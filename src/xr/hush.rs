//! Keeps the loader and the runtimes from filling the terminal.
//!
//! They print a page about every failure to connect, which for us is an ordinary state that is
//! checked every few seconds, and not all of them have a setting that stops it.

/// Runs `work` with standard error closed to C libraries, unless debug logging is on.
///
/// Rust code in other threads loses nothing, as it waits for the lock that is held meanwhile.
#[cfg(unix)]
pub(super) fn hushed<T>(work: impl FnOnce() -> T) -> T {
    use std::os::fd::{AsFd, AsRawFd, OwnedFd};

    struct Restore(OwnedFd);

    impl Drop for Restore {
        fn drop(&mut self) {
            redirect(&self.0);
        }
    }

    fn redirect(to: &impl AsRawFd) {
        // SAFETY: `to` is open, and standard error stays an open descriptor throughout.
        unsafe { libc::dup2(to.as_raw_fd(), libc::STDERR_FILENO) };
    }

    if log::log_enabled!(log::Level::Debug) {
        return work();
    }
    let stderr = std::io::stderr().lock();
    let nowhere = std::fs::File::options().write(true).open("/dev/null");
    let (Ok(original), Ok(nowhere)) = (stderr.as_fd().try_clone_to_owned(), nowhere) else {
        return work();
    };
    let _restore = Restore(original);
    redirect(&nowhere);
    work()
}

/// Runs `work`. Each library has a C runtime of its own here, so there is no one stream to close.
#[cfg(not(unix))]
pub(super) fn hushed<T>(work: impl FnOnce() -> T) -> T {
    work()
}
