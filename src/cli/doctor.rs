//! `lissom doctor`: what this machine can do, and how to mend what it cannot.

use lissom::desktop::Window;
use lissom::gpu::{Gpu, Request, vk};
use lissom::net::{self, DEFAULT_PORT};
use lissom::xr::{self, Runtime};
use std::io::{Write, stdout};
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};

enum Finding {
    Good(String),
    /// Lissom runs, but cannot do everything.
    Limited(String),
}

use Finding::{Good, Limited};

/// Prints a line for each part. It fails only if nothing can be drawn at all.
pub fn run() -> anyhow::Result<()> {
    let gpu = Gpu::new(&Request::default());
    let vulkan = gpu.as_ref().map_or_else(|error| Limited(error.to_string()), vulkan);
    let display = display(gpu.as_ref().ok());
    let findings = [("Vulkan", vulkan)].into_iter().chain(openxr());
    for (part, finding) in findings.chain([("Display", display), ("Network", network())]) {
        match finding {
            Good(account) => writeln!(stdout(), "ok    {part}: {account}")?,
            Limited(account) => writeln!(stdout(), "note  {part}: {account}")?,
        }
    }
    Ok(gpu.map(drop)?)
}

fn vulkan(gpu: &Gpu) -> Finding {
    let version = gpu.properties().api_version;
    let (major, minor) = (vk::api_version_major(version), vk::api_version_minor(version));
    let account = format!("{}, version {major}.{minor}", gpu.name());
    match gpu.is_software() {
        true => Limited(format!("{account}, draws slowly in software; install your GPU's driver")),
        false => Good(account),
    }
}

/// A window may need another GPU than `best`, which draws pictures.
fn display(best: Option<&Gpu>) -> Finding {
    let drawn_by = Window::new().and_then(|it| it.examine_gpu(|gpu| gpu.name().to_owned()));
    match (drawn_by, best.map(Gpu::name)) {
        (Err(error), _) => Limited(error.to_string()),
        (Ok(name), Some(best)) if name != best => Limited(format!(
            "windows are drawn by {name}, as {best} cannot reach this screen; \
             connect the screen to it, or update its driver"
        )),
        (Ok(_), _) => Good("windows can be opened".into()),
    }
}

/// The loader, the runtime and the headset, as far as the first that is missing.
fn openxr() -> Vec<(&'static str, Finding)> {
    let missing = |error: xr::Error| Limited(error.to_string());
    let loader = ("OpenXR loader", Good("installed".into()));
    let (name, runtime) = match Runtime::connect().and_then(|it| Ok((it.name()?, it))) {
        Ok(found) => found,
        Err(error @ xr::Error::NoLoader) => return vec![(loader.0, missing(error))],
        Err(error) => return vec![loader, ("OpenXR runtime", missing(error))],
    };
    let headset = runtime.system().and_then(|system| {
        let hands = if system.tracks_hands() { "with" } else { "without" };
        Ok(format!("{}, {hands} hand tracking", system.name()?))
    });
    vec![loader, ("OpenXR runtime", Good(name)), ("Headset", headset.map_or_else(missing, Good))]
}

/// Whether a room could be hosted here. It accepts nothing and sends nothing.
fn network() -> Finding {
    let any = SocketAddr::from((Ipv4Addr::UNSPECIFIED, DEFAULT_PORT));
    if let Err(error) = UdpSocket::bind(any) {
        return Limited(format!(
            "port {DEFAULT_PORT} cannot be opened ({error}); to host, name another with --listen"
        ));
    }
    match net::reachable(any).first().map(SocketAddr::ip).filter(|ip| !ip.is_loopback()) {
        Some(ip) => Good(format!(
            "others can join at {ip}, if the firewall lets in UDP or TCP port {DEFAULT_PORT}"
        )),
        None => Limited("this machine is on no network; join one to share a room".into()),
    }
}
