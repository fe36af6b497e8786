//! What a room serves to browsers, and the link that leads there.

use crate::browser::{Response, WebSocket, ask, connect, get, module_path, until_closed};
use crate::{folder::Folder, peer::Peer, rig::*};
use lissom::net::{Invitation, Link, Status, Transport};
use std::io::Write;

/// A room with [`HOSE`] and these flags, and its address.
pub fn serve(folder: &Folder, flags: &str) -> (Process, String) {
    let server = folder.serve(&format!("hose.toml --code {CLASS} {flags}"));
    let address = server.invitation().0;
    (server, address)
}

/// The link that it prints.
pub fn link(server: &Process) -> String {
    server.says("browsers open").rsplit(' ').next().unwrap().into()
}

pub fn join_by_websocket(address: &str, name: &str) -> Link {
    Link::join_by_websocket(address, &CLASS.parse().unwrap(), name).unwrap()
}

#[test]
fn it_serves_its_page_and_its_module_and_nothing_else() {
    let folder = Folder::new();
    let (_server, address) = serve(&folder, "");
    let (page, path) = (get(&address, "/?from=chat"), module_path(&address));
    assert_eq!((page.status, page.length()), (200, page.body.len()));
    assert_eq!(page.header("content-type"), "text/html; charset=utf-8");
    assert_eq!(page.header("cache-control"), "no-store");
    assert!(page.text().contains("<title>Hoses</title>"));
    let policy = page.header("content-security-policy");
    let own = policy.strip_suffix("; frame-ancestors 'none'").unwrap();
    assert!(own.starts_with("default-src 'none'") && page.text().contains(own), "{policy}");

    let module = get(&address, &path);
    assert_eq!((module.length(), &module.body[..2]), (module.body.len(), &[0x1f, 0x8b][..]));
    assert_eq!(module.header("content-type"), "application/wasm");
    assert_eq!(module.header("content-encoding"), "gzip");
    assert!(module.header("cache-control").contains("immutable"));
    let head = Response::from(&mut ask(connect(&address), &format!("HEAD {path}")));
    assert_eq!((head.length(), head.body.len()), (module.length(), 0));

    for response in [page, module, get(&address, "/missing")] {
        assert_eq!(response.header("x-content-type-options"), "nosniff");
        assert_eq!(response.header("referrer-policy"), "no-referrer");
    }
    let file = folder.path("hose.toml");
    for path in ["/hose.toml", "/../hose.toml", "/%2e%2e/hose.toml", "//", "/lissom-0.wasm"] {
        assert_eq!(get(&address, path).status, 404, "{path}");
    }
    assert_ne!(get(&address, &format!("/{}", file.display())).status, 200);
    assert_eq!(get(&address, "/room").status, 426);
    assert_eq!(Response::from(&mut ask(connect(&address), "POST /")).status, 405);
}

#[test]
fn the_page_is_compressed_for_whoever_accepts_that() {
    let folder = Folder::new();
    let (_server, address) = serve(&folder, "");
    let mut socket = connect(&address);
    socket.write_all(b"GET / HTTP/1.1\r\nHost: room\r\nAccept-Encoding: br, gzip\r\n\r\n").unwrap();
    let (packed, plain) = (Response::from(&mut socket), get(&address, "/"));
    assert!(packed.header("content-encoding") == "gzip" && 2 * packed.length() < plain.length());
    let unpacked = std::io::read_to_string(flate2::read::GzDecoder::new(&packed.body[..]));
    assert_eq!(unpacked.unwrap(), plain.text());
}

#[test]
fn the_page_has_the_rooms_present_title_as_text() {
    let folder = Folder::new();
    let (server, address) = serve(&folder, "");
    folder.write("hose.toml", &HOSE.replace("Hoses", "</title><script>ö & co"));
    server.says("reloaded");
    let title = "<title>&lt;/title&gt;&lt;script&gt;ö &amp; co</title>";
    assert!(get(&address, "/").text().contains(title));
}

#[test]
fn every_transport_shares_one_port_and_one_room() {
    let folder = Folder::new();
    let (_server, address) = serve(&folder, "");
    let (mut ada, mut ben) = (join(&address, "Ada"), join_by_websocket(&address, "Ben"));
    let mut cy = join_by_websocket(&format!("https://{address}/"), "Cy");
    assert_eq!(ada.status(), Status::Joined(Transport::Quic));
    assert_eq!([ben.status(), cy.status()], [(); 2].map(|()| Status::Joined(Transport::WebSocket)));
    drag_and_watch(&mut ben, &mut ada, 1.0);
    drag_and_watch(&mut ada, &mut cy, -1.0);
    let _by_tcp = Peer::join(&address, "Di");
    until([&mut ada], |[ada]| names_around(ada) == ["Ben", "Cy", "Di"]);

    let bots = folder.start(&format!("bots {address} {CLASS} --websocket --seconds 1 --json"));
    let report = bots.finish().json();
    assert_eq!((&report["over_websocket"], &report["converged"]), (&4.into(), &true.into()));
}

#[test]
fn no_browser_switches_it_all_off() {
    let folder = Folder::new();
    let (server, address) = serve(&folder, "--no-browser");
    assert!(!until_closed(ask(connect(&address), "GET /")).starts_with(b"HTTP"));
    assert!(crate::certificates::https(&address).is_err());
    join(&address, "Ada");
    assert!(!server.kill().stderr.contains("http"));
    folder
        .serve("--no-browser --public-url http://a.example")
        .finish()
        .assert_failed_with("cannot be used");
}

#[test]
fn the_link_is_printed_with_a_qr_code_and_lets_the_program_join() {
    let folder = Folder::new();
    let server = folder.serve("hose.toml --code ö#1/100%");
    let (address, link) = (server.invitation().0, link(&server));
    assert_eq!(link, format!("http://{address}/#%C3%B6%231%2F100%25"));
    server.says("█ ▄▄▄▄▄ █");
    let to = Invitation::parse(&link).unwrap();
    assert_eq!(to.url(), format!("lissom://{address}/ö#1/100%"));
    assert_eq!(Invitation::parse(&to.url()).as_ref(), Some(&to));
    Link::join(&to.address, &to.code, "Ada", |_| {}).unwrap();
}

#[test]
fn a_link_through_a_proxy_keeps_its_url() {
    let parse = |link| Invitation::parse(link).map(|to| to.to_string());
    assert_eq!(parse(" HTTP://[::1]:7457/?a=b#two%20words ").unwrap(), "[::1]:7457 two words");
    assert_eq!(parse("https://A.example/x/y#code").unwrap(), "https://a.example/x/y/ code");
    assert_eq!(parse("http://a.example:80#code").unwrap(), "http://a.example/ code");
    for bad in
        ["http://a.example/", "http://a.example/#ab", "http://a:b/#code", "http://a/#%ff%ff%ff%ff"]
    {
        assert_eq!(parse(bad), None, "{bad}");
    }

    let folder = Folder::new();
    let (server, _) = serve(&folder, "--public-url https://a.example/lissom");
    assert_eq!(link(&server), "https://a.example/lissom/#class");
    folder.serve("--public-url a.example").finish().assert_failed_with("http:// or https://");
    folder.serve("--public-url http://me@a.example").finish().assert_failed_with("a host's name");
}

#[test]
fn only_the_rooms_own_page_may_open_the_websocket() {
    let folder = Folder::new();
    let (_server, address) = serve(&folder, "--public-url https://public.example/lissom/");
    for (host, origin, refusal) in [
        ("10.0.0.1:7457", "http://10.0.0.1:7457", None),
        ("[::1]:7457", "https://[::1]:7457", None),
        ("Room.example:443", "https://room.example", None),
        ("127.0.0.1:7457", "https://public.example", None),
        ("127.0.0.1:7457", "http://public.example", Some(403)),
        ("10.0.0.1:7457", "http://10.0.0.1:8000", Some(403)),
        ("room.example", "http://room.example.other.example", Some(403)),
        ("room.example", "null", Some(403)),
        ("room.example", "http://ö", Some(403)),
    ] {
        let headers = [format!("Host: {host}"), format!("Origin: {origin}")];
        let opened = WebSocket::open_with(&address, &headers.each_ref().map(String::as_str));
        assert_eq!(opened.err(), refusal, "{origin} at {host}");
    }
}
