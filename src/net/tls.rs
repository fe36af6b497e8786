//! TLS 1.3 for QUIC and TCP alike.
//!
//! A room has no name that a certificate could vouch for. Its certificate is made up at start, and
//! what shows that it is the right room is the proof of the code, bound to this session.

use super::{congestion::FlooredCubic, verifier::AnyKeyThatSigns};
use quinn::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use rustls::crypto::{CryptoProvider, ring};
use rustls::{pki_types::PrivatePkcs8KeyDer, version::TLS13};
use std::{io, sync::Arc, time::Duration};

pub(super) const NAME: &str = "lissom";
/// A connection that carries nothing for this long is over.
pub(super) const IDLE: Duration = Duration::from_secs(10);
pub(super) const KEEP_ALIVE: Duration = Duration::from_secs(1);
/// Bytes in flight. It bounds how long a lock's answer can wait behind a model.
pub(super) const WINDOW: u32 = 256 << 10;

pub(super) fn server() -> io::Result<(quinn::ServerConfig, Arc<rustls::ServerConfig>)> {
    let made = rcgen::generate_simple_self_signed([NAME.into()]).map_err(io::Error::other)?;
    let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
    let mut tls = rustls::ServerConfig::builder_with_provider(provider())
        .with_protocol_versions(&[&TLS13])
        .and_then(|builder| {
            builder.with_no_client_auth().with_single_cert(vec![made.cert.into()], key.into())
        })
        .map_err(io::Error::other)?;
    tls.alpn_protocols = vec![NAME.into()];
    tls.send_tls13_tickets = 0;
    let tls = Arc::new(tls);
    let crypto = QuicServerConfig::try_from(tls.clone()).map_err(io::Error::other)?;
    let mut quic = quinn::ServerConfig::with_crypto(Arc::new(crypto));
    quic.transport_config(transport(1)?).max_incoming(1024).incoming_buffer_size(16 << 10);
    Ok((quic, tls))
}

pub(super) fn client() -> io::Result<(quinn::ClientConfig, Arc<rustls::ClientConfig>)> {
    let provider = provider();
    let mut tls = rustls::ClientConfig::builder_with_provider(provider.clone())
        .with_protocol_versions(&[&TLS13])
        .map_err(io::Error::other)?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(AnyKeyThatSigns(provider)))
        .with_no_client_auth();
    tls.alpn_protocols = vec![NAME.into()];
    let tls = Arc::new(tls);
    let crypto = QuicClientConfig::try_from(tls.clone()).map_err(io::Error::other)?;
    let mut quic = quinn::ClientConfig::new(Arc::new(crypto));
    quic.transport_config(transport(0)?);
    Ok((quic, tls))
}

/// Its warning is about post-quantum key exchange. The provider that has one is a much larger build.
#[allow(deprecated)]
fn provider() -> Arc<CryptoProvider> {
    Arc::new(ring::default_provider())
}

fn transport(streams: u8) -> io::Result<Arc<quinn::TransportConfig>> {
    // Both ends send every tick, so an acknowledgement that waits a tick needs no packet of its own.
    let mut acknowledgements = quinn::AckFrequencyConfig::default();
    acknowledgements.ack_eliciting_threshold(8u8.into());
    acknowledgements.max_ack_delay(Some(Duration::from_millis(50)));
    let mut config = quinn::TransportConfig::default();
    config
        .max_concurrent_bidi_streams(streams.into())
        .max_concurrent_uni_streams(0u8.into())
        .max_idle_timeout(Some(IDLE.try_into().map_err(io::Error::other)?))
        .keep_alive_interval(Some(KEEP_ALIVE))
        .initial_rtt(Duration::from_millis(60))
        .stream_receive_window(WINDOW.into())
        .receive_window(WINDOW.into())
        .send_window(WINDOW.into())
        .datagram_receive_buffer_size(Some(32 << 10))
        // A few ticks' worth: older motion is better dropped than sent.
        .datagram_send_buffer_size(8 << 10)
        .congestion_controller_factory(Arc::new(FlooredCubic))
        .ack_frequency_config(Some(acknowledgements));
    Ok(Arc::new(config))
}
