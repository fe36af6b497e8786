//! Opening a link, moving it between authorities, and closing it.

use super::{Backend, Link};
use crate::document::{Assets, Document};
use crate::jobs::Jobs;
use crate::room::{Event, Output, Replica, Role};
use crate::session::{AuthorityHost, Code, Error, Network, remote::Remote};
use std::{collections::BTreeMap, time::Duration};

/// How long, in all, a link that closes waits to reconnect, and in how many steps.
const LAST_ATTEMPT: (Duration, u32) = (Duration::from_secs(2), 200);

impl Link {
    /// A room of one that reads no clock, for [`Self::pump_at`]. Its ids follow from `seed`, which
    /// is also the secret by which a room knows this person: it must be random if the room is ever
    /// opened to others.
    pub fn alone_seeded(document: Document, assets: Assets, name: &str, seed: u128) -> Self {
        Self::alone_in(AuthorityHost::new(document, assets, seed, Jobs::inline()), name, seed)
    }

    /// A room of one around an authority that nobody has joined.
    #[doc(hidden)]
    pub fn alone_in(host: AuthorityHost, name: &str, seed: u128) -> Self {
        let mut link = Self::new(Replica::new(seed, name), Backend::Detached);
        link.enter(host);
        link.pump_at(Duration::ZERO);
        link
    }

    /// Starts to join a room. Pump it until [`Self::has_joined`], or until it has
    /// ended, when [`Self::close`] says why. `address` is for messages, and `seed` must be random.
    #[doc(hidden)]
    pub fn join_through(
        network: Box<dyn Network>,
        address: &str,
        code: Code,
        name: &str,
        seed: u128,
    ) -> Self {
        let (mut remote, replica) =
            (Remote::new(network, address, code, seed), Replica::new(seed, name));
        remote.connect(Duration::ZERO, &replica);
        Self::new(replica, Backend::Remote(Box::new(remote)))
    }

    /// Counts as the room's host from now on, for a room in memory, whose authority is beside it.
    pub(in crate::session) fn count_as_host(&mut self) {
        if let Backend::Remote(remote) = &mut self.backend {
            remote.is_hosting = true;
        }
    }

    /// Whether the scene and its assets have all come, and the link has not ended.
    #[doc(hidden)]
    pub fn has_joined(&self) -> bool {
        match &self.backend {
            Backend::Remote(remote) => remote.has_joined,
            backend => !matches!(backend, Backend::Ended(_)),
        }
    }

    /// Lets go of everything, sends what is unsent, and waits for the last save. Dropping a link
    /// does the same, but cannot say that the save, or the room that it hosted, has failed.
    pub fn close(&mut self) -> Result<(), Error> {
        let seemed_connected = self.replica.is_connected();
        self.receive();
        if seemed_connected && !self.is_settled() {
            self.await_reconnection();
        }
        if matches!(self.backend, Backend::Ended(_)) {
            return self.failure.take().map_or(Ok(()), Err);
        }
        self.replica.leave();
        self.flush();
        self.end("you have left the room".into())
    }

    /// A program that has not pumped since its connection broke has had no attempt to get back in.
    fn await_reconnection(&mut self) {
        let (wait, steps) = LAST_ATTEMPT;
        for _ in 0..steps {
            let Backend::Remote(remote) = &mut self.backend else { return };
            if self.replica.is_connected() || !remote.network.pause(wait / steps) {
                return;
            }
            self.receive();
        }
    }

    fn new(replica: Replica, backend: Backend) -> Self {
        Self {
            replica,
            assets: Assets::new(),
            now: Duration::ZERO,
            #[cfg(feature = "net")]
            clock: None,
            backend,
            callbacks: BTreeMap::new(),
            calling_back: None,
            failure: None,
        }
    }

    /// Joins an authority that this link then runs.
    fn enter(&mut self, mut host: AuthorityHost) {
        let joined = host.authority.join(self.now, self.replica.join_request(), Role::Teacher);
        joined.expect("an empty room has a seat");
        // Assets that were shared while the authority was on its way go to it now.
        host.share(self.assets.clone());
        self.assets.extend(host.authority.assets().clone());
        self.backend = Backend::Alone(Box::new(host));
        self.receive();
    }

    fn end(&mut self, reason: String) -> Result<(), Error> {
        let is_connected = self.replica.is_connected();
        self.replica.hang_up();
        match std::mem::replace(&mut self.backend, Backend::Ended(reason)) {
            Backend::Alone(mut host) => host.finish(),
            Backend::Remote(mut remote) => {
                // There is no goodbye to wait for.
                if !is_connected {
                    remote.network.disconnect();
                }
                remote.network.close()
            }
            Backend::Detached | Backend::Ended(_) => Ok(()),
        }
    }

    /// Ends the link against this person's will.
    fn fail(&mut self, error: &Error) {
        self.replica.hang_up();
        _ = self.end(error.to_string());
        self.replica.report(Event::Ended(error.to_string()));
    }

    /// Hands on what the replica has to say.
    pub(super) fn flush(&mut self) {
        let (now, replica) = (self.now, &mut self.replica);
        match &mut self.backend {
            Backend::Alone(host) => {
                let me = replica.me().id;
                while let Some(message) = replica.poll() {
                    host.authority.handle(now, me, message);
                }
                if let Some(uplink) = replica.poll_datagram() {
                    host.authority.handle_datagram(now, me, uplink);
                }
            }
            Backend::Remote(remote) => remote.flush(now, replica),
            Backend::Detached | Backend::Ended(_) => {}
        }
    }

    /// Takes in what the authority has said.
    pub(super) fn receive(&mut self) {
        let (now, replica) = (self.now, &mut self.replica);
        match &mut self.backend {
            Backend::Alone(host) => {
                while let Some(output) = host.authority.poll() {
                    match output {
                        Output::One(_, message) | Output::All(message) => {
                            replica.handle(now, message)
                        }
                        Output::Datagram(_, downlink) => replica.handle_datagram(now, downlink),
                    }
                }
            }
            Backend::Remote(remote) => {
                if let Err(error) = remote.receive(replica, &mut self.assets) {
                    // Being sent away is no failure of this program.
                    let is_failure = remote.is_hosting || !remote.has_joined;
                    self.fail(&error);
                    self.failure = is_failure.then_some(error);
                }
            }
            Backend::Detached | Backend::Ended(_) => {}
        }
    }
}

/// For the shell that hosts.
#[cfg(feature = "net")]
impl Link {
    /// The authority, in a room of one.
    pub(crate) fn authority_host(&self) -> Result<&AuthorityHost, Error> {
        match &self.backend {
            Backend::Alone(host) => Ok(host),
            _ => Err(Error::NotAlone),
        }
    }

    /// The shell's own network, if the link has one of this type.
    pub(crate) fn network<N: Network>(&self) -> Option<&N> {
        let Backend::Remote(remote) = &self.backend else { return None };
        (&*remote.network as &dyn std::any::Any).downcast_ref()
    }

    pub(crate) fn network_mut<N: Network>(&mut self) -> Option<&mut N> {
        let Backend::Remote(remote) = &mut self.backend else { return None };
        (&mut *remote.network as &mut dyn std::any::Any).downcast_mut()
    }

    /// Gives the authority of a room of one to `serve`, which returns a network on which this
    /// person is connected to it already.
    pub(crate) fn hand_over(
        &mut self,
        teacher_code: Code,
        serve: impl FnOnce(AuthorityHost) -> Result<Box<dyn Network>, Error>,
    ) -> Result<(), Error> {
        self.flush();
        self.receive();
        self.authority_host()?.check_shareable()?;
        if let Backend::Alone(host) = std::mem::replace(&mut self.backend, Backend::Detached) {
            let network = serve(*host).inspect_err(|error| self.fail(error))?;
            let remote = Remote::hosting(network, teacher_code, self.replica.join_request().key);
            self.backend = Backend::Remote(Box::new(remote));
        }
        Ok(())
    }

    /// Gives up the network of a link that hosts. Edits then wait for [`Self::take_back`].
    pub(crate) fn detach<N: Network>(&mut self) -> Option<Box<N>> {
        self.flush();
        self.network::<N>().filter(|_| self.status() == super::Status::Hosting)?;
        self.replica.hang_up();
        let Backend::Remote(remote) = std::mem::replace(&mut self.backend, Backend::Detached)
        else {
            return None;
        };
        (remote.network as Box<dyn std::any::Any>).downcast().ok()
    }

    /// Carries on alone with the authority that was hosted, or ends if that has failed.
    pub(crate) fn take_back(&mut self, host: Result<AuthorityHost, Error>) -> Result<(), Error> {
        if !matches!(self.backend, Backend::Detached) {
            return host?.finish();
        }
        let mut host = host.inspect_err(|error| self.fail(error))?;
        host.authority.reopen();
        self.enter(host);
        self.flush();
        for event in self.replica.events().into_iter().filter(|it| *it != Event::ConnectionBack) {
            self.replica.report(event);
        }
        Ok(())
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        _ = self.close();
    }
}
