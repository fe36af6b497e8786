//! A joiner's network thread, which makes the connections that its link asks for.

use super::channel::{Attempt, NetworkThread, ThreadEnd};
use super::exchange::{LINGER, SendQueue, exchange};
use super::{Error, Transport, connection::Connection, handshake};
use crate::room::Role;
use crate::session::wire::{Decoder, Message, decode};
use crate::session::{Disconnect, Incoming};
use std::time::{Duration, Instant};
use std::{cell::Cell, io, net::SocketAddr};
use tokio::sync::mpsc::{Receiver, UnboundedReceiver};
use tokio::{sync::oneshot, time};

/// An authority sends several datagrams a second. One that was killed cannot say so over UDP, and
/// this finds it out sooner than QUIC's idle timeout would.
const SILENCE: Duration = Duration::from_secs(4);
/// Long enough to queue behind wrong guesses from the same address.
const VERDICT_WITHIN: Duration = Duration::from_secs(75);
const PROGRESS_EVERY: Duration = Duration::from_millis(30);

pub(super) fn spawn(
    addresses: Vec<SocketAddr>,
    mut attempts: UnboundedReceiver<Attempt>,
) -> Result<NetworkThread, Error> {
    let (stop, stopped) = oneshot::channel();
    let work = async move || {
        let serve = async {
            while let Some(attempt) = attempts.recv().await {
                if attempt.is_due().await {
                    dial(&addresses, attempt).await;
                }
            }
        };
        let stopping = async { time::sleep(stopped.await.unwrap_or_default()).await };
        tokio::select! {
            () = serve => {}
            () = stopping => {}
        }
    };
    let thread = super::runtime().and_then(|runtime| super::spawn(runtime, work));
    Ok(NetworkThread::Client(stop, thread.map_err(Error::System)?))
}

async fn dial(addresses: &[SocketAddr], attempt: Attempt) {
    let to_link = attempt.channels.to_link.clone();
    let Ok((connection, endpoint)) = Connection::dial(addresses).await else {
        return to_link.send(Incoming::Disconnected(Disconnect::Unreachable)).await;
    };
    let ended = run(connection, attempt).await;
    if let Some(endpoint) = endpoint {
        endpoint.close(0u8.into(), &[]);
        _ = time::timeout(LINGER / 20, endpoint.wait_idle()).await;
    }
    let cause = match ended {
        Ok(Ok(())) => return,
        Ok(Err(refusal)) => Disconnect::Refused(refusal),
        Err(error) => Disconnect::Broken(error),
    };
    to_link.send(Incoming::Disconnected(cause)).await;
}

/// Carries one connection until the link disconnects. The inner error is the handshake's.
async fn run(mut connection: Connection, attempt: Attempt) -> io::Result<Result<(), Error>> {
    let Attempt { code, request, channels: ThreadEnd { to_link, from_link }, .. } = attempt;
    let verdict = time::timeout(VERDICT_WITHIN, handshake::join(&mut connection, &code));
    let role = match verdict.await?? {
        Ok(role) => role,
        Err(refusal) => return Ok(Err(refusal)),
    };
    let (queue, transport) = (SendQueue::new(&connection), connection.transport());
    push(&queue, Message::Join(request))?;
    to_link.send(Incoming::Connected(role, transport)).await;

    let (mut decoder, heard) = (Decoder::new(Role::Teacher), Cell::new(Instant::now()));
    let (limit, mut reported) = (decoder.limit(), None::<Instant>);
    let on_frame = async |frame: Vec<u8>| {
        heard.set(Instant::now());
        match decoder.push(&frame)? {
            Some(Message::Alive) => {}
            Some(Message::Downlink(downlink)) => to_link.send_datagram(downlink),
            Some(message) => to_link.send(Incoming::Message(message)).await,
            None if reported.is_some_and(|at| at.elapsed() < PROGRESS_EVERY) => {}
            None => {
                reported = Some(Instant::now());
                if let Some(progress) = decoder.progress() {
                    to_link.send(Incoming::Progress(progress)).await;
                }
            }
        }
        Ok(())
    };
    let on_datagram = |bytes: &[u8]| {
        heard.set(Instant::now());
        to_link.send_datagram(decode(bytes)?);
        Ok(())
    };
    let silence = async {
        while transport == Transport::Tcp || heard.get().elapsed() < SILENCE {
            time::sleep(SILENCE / 8).await;
        }
        Err(io::ErrorKind::TimedOut.into())
    };
    let result = tokio::select! {
        biased;
        result = forward(from_link, &queue) => result,
        result = exchange(connection, &queue, limit, on_frame, on_datagram) => result,
        result = silence => result,
    };
    result.map(Ok)
}

async fn forward(mut from_link: Receiver<Message>, queue: &SendQueue) -> io::Result<()> {
    while let Some(message) = from_link.recv().await {
        match message {
            Message::Uplink(uplink) => queue.datagram(uplink, Message::Uplink),
            message => push(queue, message)?,
        }
    }
    queue.close();
    std::future::pending().await
}

fn push(queue: &SendQueue, message: Message) -> io::Result<()> {
    let fits = queue.push(message);
    queue.flush();
    fits.then_some(()).ok_or_else(|| io::ErrorKind::TimedOut.into())
}
