//! The secret by which a room knows someone, kept so that they are the same after a restart.

use crate::net::{self, Code, Farewell, Link, Progress, Route};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

/// A key that has not been used for this long is deleted. It is longer than a term.
const KEPT_FOR: Duration = Duration::from_secs(180 * 24 * 3600);

/// Each key that this process has used, with the file whose lock keeps other processes from it.
static HELD: Mutex<BTreeMap<String, (u128, Option<File>)>> = Mutex::new(BTreeMap::new());

/// Like [`Link::join`], as whoever last joined with this name and code from this account.
/// `by_websocket` takes the way that a browser would.
pub fn join_as(
    (address, by_websocket): (&str, bool),
    code: &Code,
    name: &str,
    mut progress: impl FnMut(Progress),
) -> Result<Link, net::Error> {
    progress(Progress::Connecting);
    let mut join = |anew| {
        let route = if by_websocket { Route::by_websocket(address) } else { Route::to(address) };
        Link::join_by(route?, address, code, (name, key_for(code, name, anew)), &mut progress)
    };
    match join(false) {
        // It is the door that keeps someone out, so that a removal by mistake can be undone.
        Err(net::Error::TurnedAway(Farewell::Removed)) => join(true),
        joined => joined,
    }
}

/// Each room has its own, so that no host learns a key that another would accept.
fn key_for(code: &Code, name: &str, anew: bool) -> u128 {
    let label =
        blake3::hash(format!("{}\n{name}", code.password()).as_bytes()).to_hex()[..32].to_owned();
    let mut held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
    let is_first = held.is_empty();
    if anew && let Some((_, Some(file))) = held.remove(&label) {
        _ = file.set_len(0);
    }
    let claim = |label: &String| match claim(label, is_first) {
        Ok((key, file)) => (key, Some(file)),
        // A second window is a second person, and a disk that is read-only keeps nobody out.
        Err(_) => (net::random(), None),
    };
    held.entry(label).or_insert_with_key(claim).0
}

fn claim(label: &str, tidies: bool) -> io::Result<(u128, File)> {
    let folder = super::hosting::state_folder().join("keys");
    fs::create_dir_all(&folder)?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file =
        options.read(true).write(true).create(true).truncate(false).open(folder.join(label))?;
    file.try_lock()?;
    let mut bytes = [0; 16];
    if file.read_exact(&mut bytes).is_err() {
        bytes = net::random().to_le_bytes();
        file.rewind().and_then(|()| file.write_all(&bytes))?;
    }
    _ = file.set_modified(SystemTime::now());
    for entry in fs::read_dir(&folder).into_iter().filter(|_| tidies).flatten().flatten() {
        let age = entry.metadata().and_then(|it| it.modified()).map(|it| it.elapsed());
        if matches!(age, Ok(Ok(age)) if age > KEPT_FOR) {
            _ = fs::remove_file(entry.path());
        }
    }
    Ok((u128::from_le_bytes(bytes), file))
}
