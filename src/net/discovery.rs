//! Finding rooms on the local network by mDNS. Where multicast is blocked, the list stays empty.

use crate::room::plain_text;
use mdns_sd::{IfKind, Receiver, ServiceDaemon, ServiceEvent, ServiceInfo};
use std::{collections::BTreeMap, io, net::SocketAddr, time::Duration};

const SERVICE: &str = "_lissom._udp.local.";
const MOST_LISTED: usize = 256;
/// In characters, so that it fits a TXT record's 255 bytes.
const TITLE: usize = 60;

/// A room that says it is on this network. Only its code can show that it is the right one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Nearby {
    /// What it calls itself.
    pub title: String,
    /// What to join.
    pub address: String,
}

/// Listens for rooms until it is dropped.
pub struct Browser {
    _daemon: Daemon,
    events: Receiver<ServiceEvent>,
    rooms: BTreeMap<String, Nearby>,
}

impl Browser {
    /// Starts to ask the network for rooms.
    pub fn start() -> io::Result<Self> {
        let daemon = Daemon::start()?;
        let events = daemon.0.browse(SERVICE).map_err(io::Error::other)?;
        Ok(Self { _daemon: daemon, events, rooms: BTreeMap::new() })
    }

    /// The rooms heard of so far, by title. It never waits.
    pub fn rooms(&mut self) -> Vec<Nearby> {
        for event in self.events.try_iter() {
            match event {
                ServiceEvent::ServiceResolved(room) if self.rooms.len() < MOST_LISTED => {
                    let ips = room.addresses.iter().map(|ip| ip.to_ip_addr());
                    let Some(ip) = ips.min_by_key(|ip| (ip.is_ipv6(), *ip)) else { continue };
                    let address = SocketAddr::new(ip, room.port).to_string();
                    let title = plain_text(room.get_property_val_str("title").unwrap_or(""), TITLE);
                    self.rooms.insert(room.fullname, Nearby { title, address });
                }
                ServiceEvent::ServiceRemoved(_, name) => _ = self.rooms.remove(&name),
                _ => {}
            }
        }
        let mut rooms: Vec<_> = self.rooms.values().cloned().collect();
        rooms.sort_by(|a, b| (&a.title, &a.address).cmp(&(&b.title, &b.address)));
        // A room that restarted is listed under its old name too, until that expires.
        rooms.dedup();
        rooms
    }
}

/// Tells the network of a room, by its title and never its code, until it is dropped.
pub(super) struct Announcement {
    daemon: Daemon,
    name: String,
}

impl Announcement {
    /// None for a room on loopback, which nobody else could reach.
    pub fn start(bound: SocketAddr, title: &str) -> io::Result<Option<Self>> {
        let ip = bound.ip().to_canonical();
        if ip.is_loopback() {
            return Ok(None);
        }
        let daemon = Daemon::start()?;
        let instance = format!("lissom-{:08x}", super::random() as u32);
        let (host, title) = (format!("{instance}.local."), plain_text(title, TITLE));
        let register = || {
            if !ip.is_unspecified() {
                daemon.0.disable_interface(IfKind::All)?;
                daemon.0.enable_interface(IfKind::Addr(ip))?;
            } else if ip.is_ipv4() {
                daemon.0.disable_interface(IfKind::IPv6)?;
            }
            let properties = [("title", title.as_str())];
            let info =
                ServiceInfo::new(SERVICE, &instance, &host, (), bound.port(), &properties[..])?;
            let name = info.get_fullname().to_owned();
            daemon.0.register(info.enable_addr_auto()).map(|()| name)
        };
        let name = register().map_err(io::Error::other)?;
        Ok(Some(Self { daemon, name }))
    }
}

impl Drop for Announcement {
    fn drop(&mut self) {
        if let Ok(done) = self.daemon.0.unregister(&self.name) {
            _ = done.recv_timeout(Duration::from_millis(300));
        }
    }
}

struct Daemon(ServiceDaemon);

impl Daemon {
    fn start() -> io::Result<Self> {
        let daemon = Self(ServiceDaemon::new().map_err(io::Error::other)?);
        let loopback = vec![IfKind::LoopbackV4, IfKind::LoopbackV6];
        daemon.0.disable_interface(loopback).map_err(io::Error::other)?;
        Ok(daemon)
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        _ = self.0.shutdown();
    }
}
