//! `lissom bots`.

mod bot;
mod poses;

use anyhow::bail;
use bot::{Bot, Counts};
use lissom::net::{self, Code, Link, Status, Transport};
use lissom::room::limits::{PEOPLE, TICK};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{io::Write, thread};

/// Bots that join or leave at the same time.
const AT_ONCE: usize = 16;
/// Long enough to come back from a dropped connection.
const SETTLE_WITHIN: Duration = Duration::from_secs(20);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
pub struct Args {
    /// The room's address, or its page's URL.
    #[arg(value_name = "ADDR")]
    address: String,
    /// The room's code.
    #[arg(allow_hyphen_values = true)]
    code: Code,
    /// How many bots join.
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..=PEOPLE as i64))]
    count: u16,
    /// For how long they move and drag, once all have joined.
    #[arg(long, value_name = "S", default_value = "10", value_parser = seconds)]
    seconds: Duration,
    /// Joins by the WebSocket that browsers use.
    #[arg(long)]
    websocket: bool,
    /// Prints the result as JSON.
    #[arg(long)]
    json: bool,
}

impl Args {
    fn join(&self, name: &str) -> Result<Link, net::Error> {
        lissom::app::join_as((&self.address, self.websocket), &self.code, name, |_| {})
    }
}

#[derive(Default, serde::Serialize)]
struct Report {
    joined: usize,
    grants: usize,
    refusals: usize,
    /// Whether every bot ended with the scene that the authority gives a newcomer.
    converged: bool,
    /// Updates a second that a bot got from another person, over all pairs while both were there.
    pose_hz: f64,
    seconds: f64,
    reconnections: usize,
    over_tcp: usize,
    over_websocket: usize,
    /// The median, over the bots, of their quickest round trip.
    round_trip_ms: Option<f64>,
    grant_ms_p50: Option<f64>,
    grant_ms_p99: Option<f64>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    ctrlc::set_handler(|| INTERRUPTED.store(true, Relaxed))?;
    // A bot takes a few, and macOS starts with 256.
    _ = rlimit::increase_nofile_limit(4096);
    let (mut bots, failure) = join_all(&args);
    let mut report = Report { joined: bots.len(), ..Report::default() };
    if failure.is_none() && !bots.is_empty() {
        log::info!("{} bots have joined", bots.len());
        play(&mut bots, args.seconds, &mut report);
        report.converged = converge(&mut bots, &args, &mut report.reconnections);
    }
    let ended = bots.iter().find_map(|bot| match bot.link.status() {
        Status::Ended(reason) => Some(reason),
        _ => None,
    });
    thread::scope(|scope| {
        for share in bots.chunks_mut(usize::from(args.count).div_ceil(AT_ONCE)) {
            scope.spawn(|| share.iter_mut().for_each(|bot| _ = bot.link.close()));
        }
    });
    let Report { joined, grants, refusals, pose_hz, converged, .. } = report;
    if args.json {
        writeln!(std::io::stdout(), "{}", serde_json::to_string(&report)?)?;
    } else if failure.is_none() {
        let agreed = if converged { "all agree" } else { "NOT all agree" };
        let counts = format!("{joined} joined, {grants} grants, {refusals} refusals");
        writeln!(
            std::io::stdout(),
            "{counts}, {pose_hz:.1} poses a second; {agreed} with the room"
        )?;
    }
    match (failure, ended) {
        (Some(error), _) if joined == 0 => Err(error.into()),
        (Some(error), _) => bail!("only {joined} of {} bots joined: {error}", args.count),
        (None, Some(reason)) => bail!("a bot could not stay: {reason}"),
        (None, None) => Ok(()),
    }
}

/// The first goes alone, so that a wrong code is one guess and not hundreds.
fn join_all(args: &Args) -> (Vec<Bot>, Option<net::Error>) {
    let (next, failed) = (AtomicUsize::new(0), AtomicBool::new(false));
    let join_next = || {
        let number = next.fetch_add(1, Relaxed);
        let stopped = failed.load(Relaxed) || INTERRUPTED.load(Relaxed);
        (number < args.count.into() && !stopped).then(|| {
            let link = args.join(&name_of(number));
            failed.fetch_or(link.is_err(), Relaxed);
            link.map(|link| Bot::new(link, number as u64, args.count.into()))
        })
    };
    let mut results = Vec::from_iter(join_next());
    thread::scope(|scope| {
        let joiners =
            [(); AT_ONCE].map(|()| scope.spawn(|| Vec::from_iter(std::iter::from_fn(join_next))));
        results.extend(joiners.into_iter().flat_map(|joiner| joiner.join().unwrap_or_default()));
    });
    let mut failure = None;
    let bots = results.into_iter().filter_map(|r| r.map_err(|error| failure = Some(error)).ok());
    (bots.collect(), failure)
}

/// Frames are spread over the tick, as those of separate machines would be.
fn play(bots: &mut [Bot], length: Duration, report: &mut Report) {
    let ids = bots.iter().map(|bot| bot.link.me()).collect();
    let count_poses = |bots: &mut [Bot], time: f32| {
        for bot in bots {
            bot.link.pump();
            bot.count_poses(time, &ids);
        }
    };
    count_poses(bots, 0.0);
    let (start, step) = (Instant::now(), TICK / bots.len() as u32);
    let (mut due, mut counts) = (start, Counts::default());
    while start.elapsed() < length && !INTERRUPTED.load(Relaxed) {
        for bot in bots.iter_mut() {
            let now = Instant::now();
            // Sleeps shorter than this cost more than they spread.
            if due > now + Duration::from_millis(1) {
                thread::sleep(due - now);
            }
            due = (due + step).max(now - TICK.min(now - start));
            bot.frame(start.elapsed().as_secs_f32(), &ids, &mut counts);
        }
    }
    report.seconds = start.elapsed().as_secs_f64();
    count_poses(bots, report.seconds as f32);
    let tallies = || bots.iter().map(|bot| bot.poses.tally());
    let seconds: f64 = tallies().map(|tally| tally.seconds).sum();
    if seconds > 0.0 {
        report.pose_hz = tallies().map(|tally| tally.updates).sum::<u64>() as f64 / seconds;
    }
    (report.grants, report.refusals) = (counts.grant_waits.len(), counts.refusals);
    report.reconnections = counts.reconnections;
    let over = |by| bots.iter().filter(|bot| bot.link.status() == Status::Joined(by)).count();
    (report.over_tcp, report.over_websocket) = (over(Transport::Tcp), over(Transport::WebSocket));
    let mut round_trips: Vec<_> = bots.iter().filter_map(|bot| bot.link.round_trip()).collect();
    report.round_trip_ms = percentile_ms(&mut round_trips, 50);
    report.grant_ms_p50 = percentile_ms(&mut counts.grant_waits, 50);
    report.grant_ms_p99 = percentile_ms(&mut counts.grant_waits, 99);
}

/// A witness who joins only now has the authority's own scene, and none of the bots' history. It is
/// the first bot, come back with a new replica, so that the class has nobody new on its register.
fn converge(bots: &mut [Bot], args: &Args, reconnections: &mut usize) -> bool {
    bots.iter_mut().for_each(Bot::release);
    let deadline = Instant::now() + SETTLE_WITHIN;
    let mut agree = |bots: &mut [Bot]| loop {
        bots.iter_mut().for_each(|bot| bot.link.pump());
        // One may have come back since its last frame.
        let late = bots.iter_mut().flat_map(|bot| bot.link.events());
        *reconnections += late.filter(|event| *event == net::Event::ConnectionBack).count();
        let ended = bots.iter().any(|bot| matches!(bot.link.status(), Status::Ended(_)));
        let done = bots.iter().all(|Bot { link, .. }| {
            link.is_settled()
                && matches!(link.status(), Status::Joined(_))
                && link.confirmed() == bots[0].link.confirmed()
        });
        match done {
            false if !ended && Instant::now() < deadline => thread::sleep(TICK),
            result => return result,
        }
    };
    if !agree(bots) {
        return false;
    }
    match args.join(&name_of(0)) {
        // One bot alone can be compared only with what it had.
        Ok(witness) => {
            let before = std::mem::replace(&mut bots[0].link, witness);
            agree(bots) && (bots.len() > 1 || before.confirmed() == bots[0].link.confirmed())
        }
        Err(error) => {
            log::warn!("nobody could join to check the scene: {error}");
            false
        }
    }
}

fn name_of(number: usize) -> String {
    format!("Bot {}", number + 1)
}

fn percentile_ms(times: &mut [Duration], percent: usize) -> Option<f64> {
    times.sort();
    let place = (times.len() * percent).div_ceil(100).checked_sub(1)?;
    Some(times[place].as_micros() as f64 / 1000.0)
}

fn seconds(typed: &str) -> Result<Duration, &'static str> {
    let seconds = typed.trim().parse().ok().filter(|seconds| (0.0..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("use a number of seconds from 0 to 1000000")
}
