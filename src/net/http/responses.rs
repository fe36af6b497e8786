//! The three things that a room serves: its page, the client's module and the WebSocket.

use super::Site;
use crate::{page::Embedded, session::PageUrl};
use base64::{Engine, engine::general_purpose::STANDARD};
use bytes::Bytes;
use flate2::bufread::GzEncoder;
use hyper::body::{Frame, Incoming, SizeHint};
use hyper::header::{self, HeaderName};
use hyper::http::response::Builder;
use hyper::{Method, Response, StatusCode};
use ring::digest::{SHA1_FOR_LEGACY_USE_ONLY, digest};
use std::io::Read;
use std::net::{IpAddr, SocketAddr};
use std::task::{Context, Poll};
use std::{convert::Infallible, pin::Pin, sync::Arc};
use tokio::sync::Notify;

/// From RFC 6455, section 1.3.
const WEBSOCKET_GUID: &str = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
const CHUNK: usize = 16 << 10;

type Request = hyper::Request<Incoming>;

/// What one request is answered from.
pub(super) struct Visit {
    pub site: Arc<Site>,
    pub title: String,
    pub peer: IpAddr,
    /// Told when the request has come, and whenever more of the response is taken.
    pub progress: Arc<Notify>,
}

impl Visit {
    pub fn respond(&self, request: &Request) -> Response<Body> {
        let client = Embedded::get();
        match request.uri().path().strip_prefix('/') {
            _ if ![Method::GET, Method::HEAD].contains(request.method()) => {
                let head = Response::builder().header(header::ALLOW, "GET, HEAD");
                self.refuse(head, StatusCode::METHOD_NOT_ALLOWED, "A room takes no uploads.")
            }
            Some("") => {
                let head = Response::builder()
                    .header(header::CONTENT_TYPE, "text/html; charset=utf-8")
                    .header(header::CACHE_CONTROL, "no-store");
                let page = client.room_page(&self.title);
                match lists(request, header::ACCEPT_ENCODING, "gzip") {
                    true => self.finish(head.header(header::CONTENT_ENCODING, "gzip"), gzip(&page)),
                    false => self.finish(head, page.into()),
                }
            }
            Some(name) if name == client.module_name => {
                let head = Response::builder()
                    .header(header::CONTENT_TYPE, "application/wasm")
                    .header(header::CONTENT_ENCODING, "gzip")
                    .header(header::CACHE_CONTROL, "public, max-age=31536000, immutable");
                self.finish(head, Bytes::from_static(&client.module))
            }
            Some("room") => self.upgrade(request),
            _ => self.refuse(Response::builder(), StatusCode::NOT_FOUND, "There is no such page."),
        }
    }

    /// The client for whom the trusted proxy asks. Only the last address is the proxy's own word.
    pub fn forwarded_for(&self, request: &Request) -> Option<IpAddr> {
        self.site.trusted_proxy.filter(|ip| ip.to_canonical() == self.peer.to_canonical())?;
        let list = request.headers().get_all("x-forwarded-for").iter().next_back()?;
        let last = list.to_str().ok()?.rsplit(',').next()?.trim();
        last.parse().or_else(|_| last.parse().map(|it: SocketAddr| it.ip())).ok()
    }

    fn upgrade(&self, request: &Request) -> Response<Body> {
        let is_websocket = request.method() == Method::GET
            && lists(request, header::CONNECTION, "upgrade")
            && lists(request, header::UPGRADE, "websocket")
            && lists(request, header::SEC_WEBSOCKET_VERSION, "13");
        let head = Response::builder();
        if !self.is_from_our_page(request) {
            return self.refuse(head, StatusCode::FORBIDDEN, "Only the room's own page may join.");
        }
        let head = head.header(header::UPGRADE, "websocket");
        let Some(key) = text(request, header::SEC_WEBSOCKET_KEY).filter(|_| is_websocket) else {
            let head = head.header(header::SEC_WEBSOCKET_VERSION, "13");
            return self.refuse(head, StatusCode::UPGRADE_REQUIRED, "This is a WebSocket.");
        };
        let accept = digest(&SHA1_FOR_LEGACY_USE_ONLY, [key, WEBSOCKET_GUID].concat().as_bytes());
        let head = head
            .status(StatusCode::SWITCHING_PROTOCOLS)
            .header(header::CONNECTION, "upgrade")
            .header(header::SEC_WEBSOCKET_ACCEPT, STANDARD.encode(accept));
        self.with_body(head, Bytes::new())
    }

    /// Another site's page must not try codes from a visitor's browser. A request with no `Origin`
    /// is not a browser's.
    fn is_from_our_page(&self, request: &Request) -> bool {
        if !request.headers().contains_key(header::ORIGIN) {
            return true;
        }
        let origin = text(request, header::ORIGIN).and_then(|it| it.parse::<PageUrl>().ok());
        origin.is_some_and(|origin| {
            // A proxy may have taken TLS off, so the scheme here says nothing.
            let scheme = if origin.is_secure { "https" } else { "http" };
            let host = text(request, header::HOST);
            let host = host.and_then(|host| format!("{scheme}://{host}").parse().ok());
            host.iter().chain(&self.site.public_url).any(|ours| origin.has_origin_of(ours))
        })
    }

    fn refuse(&self, head: Builder, status: StatusCode, why: &'static str) -> Response<Body> {
        let head = head
            .status(status)
            .header(header::CONTENT_TYPE, "text/plain; charset=utf-8")
            .header(header::CACHE_CONTROL, "no-store");
        self.finish(head, why.into())
    }

    /// A connection has one request, so none stands idle.
    fn finish(&self, head: Builder, bytes: Bytes) -> Response<Body> {
        let policy = format!("{}; frame-ancestors 'none'", Embedded::get().policy());
        let head = head
            .header(header::CONNECTION, "close")
            .header(header::CONTENT_LENGTH, bytes.len())
            .header(header::CONTENT_SECURITY_POLICY, policy)
            .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
            .header(header::REFERRER_POLICY, "no-referrer");
        self.with_body(head, bytes)
    }

    fn with_body(&self, head: Builder, rest: Bytes) -> Response<Body> {
        let body = Body { rest, progress: self.progress.clone() };
        head.body(body).expect("no header holds a visitor's text")
    }
}

fn text(request: &Request, name: HeaderName) -> Option<&str> {
    request.headers().get(name)?.to_str().ok()
}

fn lists(request: &Request, name: HeaderName, word: &str) -> bool {
    let words = text(request, name).unwrap_or_default().split(',');
    words.map(str::trim).any(|it| it.eq_ignore_ascii_case(word))
}

fn gzip(page: &str) -> Bytes {
    let (mut encoder, mut packed) =
        (GzEncoder::new(page.as_bytes(), Default::default()), Vec::new());
    encoder.read_to_end(&mut packed).expect("memory can always be read");
    packed.into()
}

/// Bytes that are handed over in pieces, so that a reader who has stopped is noticed.
pub(super) struct Body {
    rest: Bytes,
    progress: Arc<Notify>,
}

impl hyper::body::Body for Body {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        _: &mut Context,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        self.progress.notify_one();
        let length = self.rest.len().min(CHUNK);
        Poll::Ready((length > 0).then(|| Ok(Frame::data(self.rest.split_to(length)))))
    }

    fn is_end_stream(&self) -> bool {
        self.rest.is_empty()
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.rest.len() as u64)
    }
}
