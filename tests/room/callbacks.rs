//! The lock API of a `Link`: frame by frame in a room of one, and then against `lissom serve`.

#[allow(dead_code, reason = "its `main` is not called here")]
#[path = "../../examples/turns.rs"]
mod turns;

use crate::scene::{handle, scene, set, x_of};
use lissom::document::Assets;
use lissom::net::{Hold, Link, Lock, Order};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::{sync::mpsc, thread, time::Duration};

fn alone() -> Link {
    Link::alone(scene(), Assets::new(), "Ada")
}

#[test]
fn a_callback_runs_once_a_frame_with_the_winners_id_until_it_says_no() {
    let (mut link, turn, (tell, calls)) = (alone(), Lock::named("turn"), mpsc::channel());
    let mut frames = 0;
    link.on_lock(&turn, move |_, winner| {
        frames += 1;
        tell.send(winner).unwrap();
        frames % 3 != 0
    });
    let (me, frame) = (link.me(), |link: &mut Link| {
        link.pump();
        calls.try_iter().collect::<Vec<_>>()
    });
    for _ in 0..2 {
        assert_eq!(frame(&mut link), []);
        link.request(&turn);
        for hold in [Hold::Mine, Hold::Mine, Hold::Free] {
            link.request(&turn);
            assert_eq!((frame(&mut link), link.hold(&turn)), (vec![me], hold));
        }
    }
}

#[test]
fn a_request_inside_a_callback_counts_for_the_next_frame() {
    let (mut link, (tell, calls)) = (alone(), mpsc::channel());
    for (name, next) in [("a", "b"), ("b", "a")] {
        let tell = tell.clone();
        link.on_lock(&Lock::named(name), move |link, _| {
            tell.send(name).unwrap();
            link.request(&Lock::named(next));
            false
        });
    }
    link.request(&Lock::named("a"));
    for expected in ["a", "b", "a"] {
        link.pump();
        assert_eq!(calls.try_iter().collect::<Vec<_>>(), [expected]);
    }
}

#[test]
fn a_callbacks_edit_is_not_made_once_its_lock_has_gone() {
    let (mut link, turn) = (alone(), Lock::named("turn"));
    link.on_lock(&turn, |link, _| {
        link.submit(set(&handle(1), 1.0));
        link.teach(Order::TakeBack(Lock::named("turn")));
        link.submit(set(&handle(1), 2.0));
        true
    });
    link.request(&turn);
    link.pump();
    link.submit(set(&handle(2), 3.0));
    link.pump();
    assert_eq!([1, 2].map(|index| x_of(link.confirmed(), &handle(index))), [1.0, 3.0]);
    assert_eq!(link.hold(&turn), Hold::Free);
}

struct Serving(Child);

impl Drop for Serving {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

/// Fails if the game does not end by itself.
fn in_time<T: Send + 'static>(game: impl FnOnce() -> T + Send + 'static) -> T {
    let (tell, ended) = mpsc::channel();
    thread::spawn(move || tell.send(game()));
    ended.recv_timeout(Duration::from_secs(180)).unwrap()
}

/// Whoever moves first leaves a multiple of 4 each time, and so takes the last stone.
#[track_caller]
fn check_game(moves: [Vec<usize>; 2]) {
    let [first, second] = if moves[0].len() > moves[1].len() { [0, 1] } else { [1, 0] };
    assert_eq!([&moves[first][..], &moves[second]], [&[1, 3, 3, 3][..], &[1, 1, 1]]);
}

#[test]
fn the_example_plays_itself_to_the_end() {
    check_game(in_time(|| turns::play_both().unwrap()));
}

#[test]
fn the_example_plays_against_a_plain_serve() {
    let mut serve = Command::new(env!("CARGO_BIN_EXE_lissom"));
    serve.args(["serve", "--listen", "127.0.0.1:0"]).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut server = Serving(serve.spawn().unwrap());
    let ready = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    check_game(in_time(move || {
        let (address, code) = ready.split_once(' ').unwrap();
        turns::play_in(address, &code.parse().unwrap()).unwrap()
    }));
}
