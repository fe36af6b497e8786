//! Keeps the loader and the runtimes from filling the terminal.
//!
//! They print a page about every failure to connect, which for us is an ordinary state that is
//! checked every few seconds, and not all of them have a setting that stops it.

/// Runs `work` with C's and C++'s standard error sent nowhere, unless debug logging is on.
///
/// Rust writes to descriptor 2 directly, and that is neither locked nor redirected. So whatever
/// other threads log, print or panic with appears at once, however long a runtime takes to start.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(super) fn without_c_stderr<T>(work: impl FnOnce() -> T) -> T {
    let _capture = (!log::log_enabled!(log::Level::Debug)).then(glibc::Capture::begin);
    work()
}

/// Runs `work`. Other C libraries have no one stream that can be told from Rust's.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(super) fn without_c_stderr<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc {
    use libc::STDERR_FILENO;
    use std::ffi::{c_int, c_void};
    use std::fs::File;
    use std::os::fd::AsRawFd;

    /// The start of a `FILE`, which `<bits/types/struct_FILE.h>` makes a part of glibc's ABI.
    #[repr(C)]
    struct Stream {
        flags: c_int,
        pointers: [*mut c_void; 13],
        descriptor: c_int,
    }

    unsafe extern "C" {
        static mut stderr: *mut Stream;
        fn flockfile(stream: *mut Stream);
        fn funlockfile(stream: *mut Stream);
    }

    /// While it lasts, C's `stderr` writes to the file that it holds. `freopen` would not do, as it
    /// puts the new file on descriptor 2.
    pub struct Capture(File);

    impl Capture {
        /// None if the stream has been sent elsewhere already.
        pub fn begin() -> Option<Self> {
            let nowhere = File::options().write(true).open("/dev/null").ok()?;
            redirect(STDERR_FILENO, nowhere.as_raw_fd()).then(|| Self(nowhere))
        }
    }

    impl Drop for Capture {
        fn drop(&mut self) {
            redirect(self.0.as_raw_fd(), STDERR_FILENO);
        }
    }

    fn redirect(from: c_int, to: c_int) -> bool {
        // SAFETY: `stderr` is a `FILE`, whose lock keeps out all who write to it. `to` stays open
        // for as long as the stream names it.
        unsafe {
            let stream = stderr;
            flockfile(stream);
            let expected = (*stream).descriptor == from;
            if expected {
                (*stream).descriptor = to;
            }
            funlockfile(stream);
            expected
        }
    }

    #[cfg(test)]
    mod tests {
        use std::io::Write;
        use std::{process::Command, sync::mpsc, thread, time::Duration};

        const CHILD: &str = "LISSOM_TEST_STDERR_CAPTURE";

        fn print_in_c(text: &std::ffi::CStr) {
            // SAFETY: the text ends in a zero, and the stream is open.
            unsafe { libc::fputs(text.as_ptr(), super::stderr.cast()) };
        }

        #[test]
        fn a_library_is_silenced_while_other_threads_neither_wait_nor_lose_lines() {
            if std::env::var_os(CHILD).is_some() {
                crate::xr::stderr_capture::without_c_stderr(|| {
                    print_in_c(c"a runtime starts\n");
                    let (done, finished) = mpsc::channel();
                    thread::spawn(move || done.send(writeln!(std::io::stderr(), "a frame logs")));
                    finished.recv_timeout(Duration::from_secs(60)).unwrap().unwrap();
                });
                return print_in_c(c"a driver warns\n");
            }
            let output = Command::new(std::env::current_exe().unwrap())
                .args([thread::current().name().unwrap(), "--exact"])
                .env(CHILD, "1")
                .output()
                .unwrap();
            assert!(output.status.success(), "{output:?}");
            assert_eq!(String::from_utf8_lossy(&output.stderr), "a frame logs\na driver warns\n");
        }
    }
}
