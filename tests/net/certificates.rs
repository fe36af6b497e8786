//! HTTPS, with a certificate that the room makes or is given.

use crate::browser::{Response, ask, connect};
use crate::site::{link, serve};
use crate::{folder::Folder, peer::tls_client};
use base64::{Engine, engine::general_purpose::STANDARD};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use rustls::client::{WebPkiServerVerifier, danger::ServerCertVerifier};
use rustls::pki_types::{CertificateDer, UnixTime};
use std::{fs, io, time::Duration};

const KEPT: &str = "data/lissom/certificates/127.0.0.1.pem";

/// Fetches the page as a browser does after its warning, and returns the room's certificates.
pub fn https(address: &str) -> io::Result<Vec<CertificateDer<'static>>> {
    let (mut tls, mut socket) = (tls_client(&["h2", "http/1.1"]), connect(address));
    tls.complete_io(&mut socket)?;
    let chain = tls.peer_certificates().unwrap().to_vec();
    let page = Response::from(&mut ask(rustls::Stream::new(&mut tls, &mut socket), "GET /"));
    assert!(page.text().contains("<title>Hoses</title>"));
    Ok(chain)
}

/// Whether a client that trusts `root` would take the chain for this name, so many days from now.
fn is_valid(chain: &[CertificateDer], root: &CertificateDer, name: &str, days: u64) -> bool {
    let mut roots = rustls::RootCertStore::empty();
    roots.add(root.clone()).unwrap();
    #[allow(deprecated, reason = "it warns of what the key exchange lacks")]
    let provider = rustls::crypto::ring::default_provider().into();
    let verifier =
        WebPkiServerVerifier::builder_with_provider(roots.into(), provider).build().unwrap();
    let then =
        UnixTime::since_unix_epoch(Duration::from_secs(UnixTime::now().as_secs() + days * 86400));
    verifier
        .verify_server_cert(&chain[0], &chain[1..], &name.try_into().unwrap(), &[], then)
        .is_ok()
}

fn pem(label: &str, der: &[u8]) -> String {
    format!("-----BEGIN {label}-----\n{}\n-----END {label}-----\n", STANDARD.encode(der))
}

/// Elsewhere the data folder cannot be moved.
#[cfg(target_os = "linux")]
#[test]
fn the_self_signed_certificate_is_kept_until_it_is_old_or_damaged() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new();
    let of_a_lesson = || https(&serve(&folder, "").1).unwrap();
    let first = of_a_lesson();
    for name in ["127.0.0.1", "::1", "localhost"] {
        assert!(is_valid(&first, &first[0], name, 0), "{name}");
    }
    // Apple's limit is 825 days.
    assert_eq!(
        [800, 824].map(|days| is_valid(&first, &first[0], "localhost", days)),
        [true, false]
    );
    assert_eq!(fs::metadata(folder.path(KEPT)).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(of_a_lesson(), first);

    let kept = folder.read(KEPT);
    folder.write(
        KEPT,
        &format!("Made by Lissom at 1000000000\n{}", kept.split_once('\n').unwrap().1),
    );
    let renewed = of_a_lesson();
    folder.write(KEPT, &kept[..kept.len() / 2]);
    let mended = of_a_lesson();
    assert!(renewed != first && mended != first && of_a_lesson() == mended);
}

#[cfg(target_os = "linux")]
#[test]
fn a_certificate_that_cannot_be_kept_stops_no_lesson() {
    let folder = Folder::new();
    folder.write("data", "a file, where the folder should be");
    let (server, address) = serve(&folder, "");
    assert_eq!(https(&address).unwrap(), https(&address).unwrap());
    server.says("certificate cannot be kept");
}

#[test]
fn a_given_certificate_is_served_with_its_chain_and_names_the_link() {
    let folder = Folder::new();
    let authority = |name: &str| {
        let mut params = CertificateParams::default();
        params.distinguished_name.push(rcgen::DnType::CommonName, name);
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params
    };
    let new_key = || KeyPair::generate().unwrap();
    let root = CertifiedIssuer::self_signed(authority("Root"), new_key()).unwrap();
    let middle = CertifiedIssuer::signed_by(authority("Middle"), new_key(), &root).unwrap();
    let (key, names) = (new_key(), ["*.a.example".into(), "room.a.example".into()]);
    let leaf = CertificateParams::new(names).unwrap().signed_by(&key, &middle).unwrap();
    folder
        .write("chain.pem", &(pem("CERTIFICATE", leaf.der()) + &pem("CERTIFICATE", middle.der())));
    folder.write("key.pem", &pem("PRIVATE KEY", &key.serialize_der()));

    let (server, address) = serve(&folder, "--cert chain.pem --key key.pem");
    assert!(is_valid(&https(&address).unwrap(), root.der(), "room.a.example", 0));
    let port = address.rsplit(':').next().unwrap();
    assert_eq!(link(&server), format!("https://room.a.example:{port}/#class"));
    assert!(!folder.path(KEPT).exists());

    folder.write("other.pem", &pem("PRIVATE KEY", &new_key().serialize_der()));
    folder.write("locked.pem", &pem("ENCRYPTED PRIVATE KEY", b"secret"));
    folder.write("junk.pem", &(pem("CERTIFICATE", b"junk") + &pem("PRIVATE KEY", b"junk")));
    for (flags, words) in [
        ("--cert chain.pem", "--key"),
        ("--cert missing.pem --key key.pem", "cannot use `missing.pem`"),
        ("--cert key.pem --key chain.pem", "`key.pem`: it holds no certificate"),
        ("--cert chain.pem --key locked.pem", "no passphrase"),
        ("--cert chain.pem --key other.pem", "`other.pem`: it is not the key of"),
        ("--cert junk.pem --key key.pem", "`junk.pem`: it is not an X.509 certificate"),
        ("--cert chain.pem --key junk.pem", "`junk.pem`: its type or its size"),
    ] {
        folder.serve(flags).finish().assert_failed_with(words);
    }
}
