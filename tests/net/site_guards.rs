//! A room's HTTP side, against visitors who break the rules or are slow.

use crate::browser::*;
use crate::folder::{Folder, TRIANGLE_OBJ};
use crate::guards::{assert_dropped_for_not_reading, assert_undisturbed};
use crate::peer::{Peer, Verdict};
use crate::rig::*;
use crate::site::{join_by_websocket, serve};
use lissom::net::wire::Message;
use socket2::{Domain, Socket, Type};
use std::io::{ErrorKind, Write};
use std::net::{SocketAddr, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

/// Asks for the module through a small buffer, and reads only the headers.
fn begin_download(address: &str) -> (TcpStream, usize) {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.set_recv_buffer_size(32 << 10).unwrap();
    socket.connect(&address.parse::<SocketAddr>().unwrap().into()).unwrap();
    let socket = crate::peer::patient(socket.into());
    let mut socket = ask(socket, &format!("GET {}", module_path(address)));
    let length = Response::head_from(&mut socket).length();
    assert!(length > 1 << 20, "the module must not fit in the sockets' buffers");
    (socket, length)
}

/// A guess through the WebSocket, whose verdict has yet to be read.
fn guess(address: &str, forwarded_for: &str, code: &str) -> (Peer, TcpStream) {
    let header = format!("X-Forwarded-For: {forwarded_for}");
    let socket = WebSocket::open_with(address, &["Host: room", &header]).unwrap();
    let (raw, mut peer) = (socket.socket.try_clone().unwrap(), Peer::over(socket));
    peer.guess(code);
    (peer, raw)
}

#[test]
fn what_is_oversize_or_malformed_ends_only_its_own_connection() {
    let folder = Folder::new();
    let (_server, address) = serve(&folder, "");
    let (mut ada, mut ben) = (join(&address, "Ada"), join_by_websocket(&address, "Ben"));
    let status = |request: &[u8]| {
        let mut socket = connect(&address);
        socket.write_all(request).unwrap();
        Response::head_from(&mut socket).status
    };
    let with_cookie = |size| format!("GET / HTTP/1.1\r\nCookie: {}\r\n\r\n", "a".repeat(size));
    assert_eq!(status(with_cookie(31 << 10).as_bytes()), 200);
    assert_eq!(status(with_cookie(32 << 10).as_bytes()), 431);
    assert_eq!(status(format!("GET / HTTP/1.1\r\n{}\r\n", "A: b\r\n".repeat(101)).as_bytes()), 431);
    assert_eq!(status(b"\0\xff what\r\n\r\n"), 400);
    assert_eq!(status(b"PUT / HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n"), 405);

    let (too_long, text, ping) = (message_head(BINARY, (64 << 10) + 1), 1, 9);
    for bytes in [
        too_long,
        [&message_head(text, 2)[..], b"hi"].concat(),
        message_head(ping, 0).repeat(100),
        message_head(BINARY, 0).repeat(100),
        [&message_head(BINARY, 8)[..], b"not TLS!"].concat(),
    ] {
        let (start, mut stranger) = (Instant::now(), WebSocket::open(&address).socket);
        stranger.write_all(&bytes).unwrap();
        until_closed(stranger);
        assert!(start.elapsed().as_secs() < 30, "it was dropped only for its silence");
    }
    assert_undisturbed([&mut ada, &mut ben]);
}

#[test]
fn slow_and_silent_visitors_are_dropped_and_hold_nobody_up() {
    let folder = Folder::new();
    let (_server, address) = serve(&folder, "");
    let stalled = [(); 30].map(|()| begin_download(&address));
    let (start, silent) = (Instant::now(), connect(&address));
    let (mut dripping, mut half_tls) = (connect(&address), connect(&address));
    dripping.write_all(b"GET / HTTP/1.1\r\nA: ").unwrap();
    half_tls.write_all(&[0x16, 3, 1]).unwrap();

    let (mut ada, mut ben) = (join(&address, "Ada"), join_by_websocket(&address, "Ben"));
    let whole = get(&address, &module_path(&address));
    assert_eq!(whole.body.len(), whole.length());
    drag_and_watch(&mut ben, &mut ada, 1.0);
    until([&mut ada, &mut ben], |_| dripping.write_all(b"a").is_err());
    assert!(start.elapsed().as_secs() >= 10);
    assert!(until_closed(silent).is_empty() && until_closed(half_tls).is_empty());

    // A download has 20 s.
    carry_on([&mut ada, &mut ben], Duration::from_secs(26).saturating_sub(start.elapsed()));
    let [(first, length), ..] = stalled;
    assert!(until_closed(first).len() < length);
    assert_undisturbed([&mut ada, &mut ben]);
}

/// Only Linux has more than one loopback address unasked.
#[cfg(target_os = "linux")]
#[test]
fn strangers_crowd_out_only_each_other_and_a_class_at_one_address_gets_in() {
    rlimit::increase_nofile_limit(8192).unwrap();
    let folder = Folder::new();
    let (server, address) = serve(&folder, "");
    let (download, length) = begin_download(&address);
    let stranger = |number: usize| {
        let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
        socket.bind(&SocketAddr::from(([127, 0, 0, 2 + number as u8 % 4], 0)).into()).unwrap();
        socket.connect(&address.parse::<SocketAddr>().unwrap().into()).unwrap();
        // This keeps the queue of the port short, since a full one makes each wait a second.
        number.is_multiple_of(100).then(|| get(&address, "/"));
        socket
    };
    let _strangers: Vec<_> = (1..=1200).map(stranger).collect();
    let open = std::fs::read_dir(format!("/proc/{}/fd", server.child.id())).unwrap().count();
    assert!(open < 700, "{open} files are open");
    assert_eq!(until_closed(download).len(), length);

    let path = module_path(&address);
    let student = || {
        assert_eq!(get(&address, &path).body.len(), length);
        join_by_websocket(&address, "Student")
    };
    let class = thread::scope(|scope| {
        [(); 30].map(|()| scope.spawn(student)).map(|student| student.join().unwrap())
    });
    assert_eq!(
        std::collections::HashSet::<_>::from_iter(class.iter().map(|it| it.seat())).len(),
        30
    );
}

#[test]
fn guessing_is_slowed_whatever_address_the_guesser_claims() {
    let folder = Folder::new();
    let (_server, address) = serve(&folder, "--trusted-proxy 192.0.2.9");
    let start = Instant::now();
    for number in 0..41 {
        let (mut guesser, _) = guess(&address, &format!("198.51.100.{number}"), "wrong");
        assert_eq!(guesser.read::<Verdict>(), None);
    }
    assert!(start.elapsed().as_secs_f64() > 4.9, "20 at once, and then 4 a second");
}

#[test]
fn behind_a_trusted_proxy_a_guesser_delays_only_itself() {
    let folder = Folder::new();
    let (_server, address) = serve(&folder, "--trusted-proxy 127.0.0.1");
    // The proxy appends the true address to whatever the guesser claims.
    let wrong = |number| guess(&address, &format!("198.51.100.{number}, 203.0.113.7"), "wrong");
    let guessers: Vec<_> = (0..80).map(wrong).collect();
    let (mut student, _) = guess(&address, "203.0.113.8", CLASS);
    assert!(student.read::<Verdict>().is_some());
    let (_, last) = guessers.last().unwrap();
    last.set_nonblocking(true).unwrap();
    assert_eq!(last.peek(&mut [0]).unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn a_browser_that_never_reads_holds_nobody_up_and_is_dropped() {
    let folder = Folder::new();
    let padding = "# A large model.\n".repeat(100_000);
    folder.write("model.obj", &format!("{padding}{TRIANGLE_OBJ}"));
    folder.write("hose.toml", &format!("{HOSE}\n[[object]]\nmodel = 'model.obj'"));
    let (_server, address) = serve(&folder, "");
    let (mut ada, mut ben) = (join(&address, "Ada"), join_by_websocket(&address, "Ben"));
    let want = Message::Want(ben.assets().keys().copied().collect());
    let slow = WebSocket::open(&address).join("Slow");
    assert_dropped_for_not_reading(slow, want, [&mut ada, &mut ben]);
}
