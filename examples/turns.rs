//! Two players take turns at a row of stones, with one lock between them.
//!
//! Each takes one to three stones, and whoever takes the last wins. The server knows nothing of the
//! game: its rules run in the process of whoever holds the lock.
//!
//!     cargo run --example turns                 in a room of its own
//!     cargo run --example turns ADDR CODE       in any room, where others can watch

use anyhow::{Result, bail};
use lissom::document::{Document, Edit, Id, Label, Object, Shape};
use lissom::geometry::Sphere;
use lissom::glam::Vec3;
use lissom::net::{Code, Door, Hold, Link, Lock, Server, Setup, Status};
use std::{sync::mpsc, thread, time::Duration};

const STONES: usize = 13;
const FRAMES_TO_THINK: u32 = 20;

fn main() -> Result<()> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => play_both()?,
        [address, code] => play_in(address, &code.parse()?)?,
        _ => bail!("give an address and a code, or nothing"),
    };
    Ok(())
}

/// Plays in a room that only this machine can reach.
pub fn play_both() -> Result<[Vec<usize>; 2]> {
    let server = Server::start(Setup::default(), Door::at(([127, 0, 0, 1], 0).into()))?;
    play_in(&server.invitation().address, &server.door().code)
}

/// Returns how many stones each player took in each of their turns.
pub fn play_in(address: &str, code: &Code) -> Result<[Vec<usize>; 2]> {
    let [ada, bo] = ["Ada", "Bo"].map(|name| Link::join(address, code, name, |_| {}));
    let [ada, bo] = [ada?, bo?].map(|link| thread::spawn(|| play(link)));
    let [ada, bo] = [ada, bo].map(|player| player.join().expect("a player does not panic"));
    Ok([ada?, bo?])
}

fn play(mut link: Link) -> Result<Vec<usize>> {
    let (turn, (note, moves), mut frames) = (Lock::named("turn"), mpsc::channel(), 0);
    // A grant comes after the last holder's edits, so the winner always sees the game as it stands.
    link.on_lock(&turn, move |link, _winner| {
        frames += 1;
        let thinking = frames % FRAMES_TO_THINK != 0;
        if !thinking && may_move(link) {
            _ = note.send(take_stones(link));
        }
        thinking
    });
    while !is_over(link.confirmed()) {
        if let Status::Ended(reason) = link.status() {
            bail!(reason);
        }
        if may_move(&link) && link.hold(&turn) == Hold::Free {
            link.request(&turn);
        }
        link.pump();
        thread::sleep(Duration::from_millis(11));
    }
    Ok(moves.try_iter().collect())
}

fn stones(scene: &Document) -> Vec<Id> {
    (0..STONES).filter_map(|index| scene.named(&format!("stone {index}"))).collect()
}

/// The sign that tells who moved last. There is none before the first move.
fn sign(scene: &Document) -> Option<(Id, &str)> {
    let id = scene.named("last move")?;
    let Shape::Label(label) = &scene.get(id)?.shape else { return None };
    Some((id, &label.text))
}

fn is_over(scene: &Document) -> bool {
    sign(scene).is_some() && stones(scene).is_empty()
}

fn may_move(link: &Link) -> bool {
    let own = format!("{} takes", link.name());
    !is_over(link.document())
        && sign(link.document()).is_none_or(|(_, text)| !text.starts_with(&own))
}

fn take_stones(link: &mut Link) -> usize {
    if sign(link.document()).is_none() {
        for index in 0..STONES {
            let stone = Object::from(Sphere::default().radius(0.04));
            place(
                link,
                stone,
                &format!("stone {index}"),
                Vec3::new(index as f32 * 0.1 - 0.6, 1.2, -1.0),
            );
        }
    }
    let stones = stones(link.document());
    let count = (stones.len() % 4).max(1);
    stones.iter().rev().take(count).for_each(|&id| link.submit(Edit::Remove { id }));
    let text = match stones.len().saturating_sub(count) {
        0 => format!("{} takes the last {count}, and wins", link.name()),
        left => format!("{} takes {count}, and leaves {left}", link.name()),
    };
    println!("{text}");
    place(link, Label::default().text(text).into(), "last move", Vec3::new(0.0, 1.4, -1.0));
    count
}

/// Adds an object, or replaces the one with its name.
fn place(link: &mut Link, mut object: Object, name: &str, position: Vec3) {
    object.transform.position = position;
    let object = object.name(name).into();
    let edit = match link.document().named(name) {
        Some(id) => Edit::Replace { id, object },
        None => Edit::Add { id: link.new_id(), object },
    };
    link.submit(edit);
}
