//! What a class costs: `lissom serve --save` with the gallery or an exercise, and `lissom bots`
//! across a virtual cable, by QUIC and by WebSocket. It needs Linux, `unshare`, `ip` and `nft`, and
//! fails if a target is missed.
//!
//!     cargo bench --bench room [-- SECONDS]

#[path = "../tests/net/cpu.rs"]
mod cpu;
#[path = "../tests/namespaces/network.rs"]
mod network;
#[path = "room/visits.rs"]
mod visits;

use cpu::cpu_seconds;
use network::{HOST, Network};
use std::io::{BufRead, BufReader, Read};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};
use visits::Scheme;

/// Left out at each end of a run, so that every bot moves throughout what is counted.
const MARGIN: Duration = Duration::from_secs(2);

const EXERCISE: &str = r#"
[[object]]
name = "curve"
tube = { bezier = [[-0.5, 1.1, -1.3], [-0.3, 1.7, -1.3], [0.3, 1.1, -1.3], [0.5, 1.7, -1.3]] }
handles = true
each = "person"
"#;

#[derive(Clone, Copy, PartialEq)]
enum Load {
    Quic {
        people: u32,
        loss: u32,
    },
    /// 30 bots by QUIC, each with a copy of an exercise, so that none waits for another.
    Exercise,
    /// 30 bots by WebSocket, and perhaps wave upon wave of first visits by this scheme.
    WebSocket {
        visits: Option<Scheme>,
    },
}

struct Figures {
    kbit_each: f64,
    pose_hz: f64,
    cores: f64,
    megabytes: f64,
    grants: f64,
    /// The 99th percentile of the wait for a grant, less one round trip.
    grant_ms: f64,
    converged: bool,
}

fn main() -> ExitCode {
    let network = match Network::enter() {
        Ok(network) => network,
        Err(mut again) => {
            let status = again.args(env::args().skip(1)).status().expect("`unshare` is installed");
            return if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
        }
    };
    let seconds = env::args().find_map(|argument| argument.parse().ok()).unwrap_or(40);
    println!(
        "people  loss  by         visits  kbit/s each  poses/s  server cores  server MB  grants  \
         p99 - round trip"
    );
    let run = |load| measure(&network, load, Duration::from_secs(seconds));
    let [class, hall, lossy] =
        [(30, 0), (200, 0), (30, 20)].map(|(people, loss)| run(Load::Quic { people, loss }));
    let [browsers, by_http, by_https] = [None, Some(Scheme::Http), Some(Scheme::Https)]
        .map(|visits| run(Load::WebSocket { visits }));
    let exercise = run(Load::Exercise);
    let all = [&exercise, &class, &hall, &lossy, &browsers, &by_http, &by_https];
    let targets = [
        ("every run converges", all.iter().all(|run| run.converged)),
        ("30 people see each other at 30 Hz", class.pose_hz > 29.0),
        ("at most 320 kbit/s a person with 30", class.kbit_each <= 320.0),
        ("at most 350 kbit/s a person in an exercise", exercise.kbit_each <= 350.0),
        ("30 Hz in an exercise", exercise.pose_hz > 29.0),
        ("at most 600 kbit/s a person with 200", hall.kbit_each <= 600.0),
        ("under one core and 200 MB with 200", hall.cores < 1.0 && hall.megabytes < 200.0),
        ("a grant within a round trip and 5 ms with 30", class.grant_ms < 5.0),
        ("30 browsers see each other at 30 Hz", browsers.pose_hz > 29.0),
        ("at most 400 kbit/s a browser with 30", browsers.kbit_each <= 400.0),
        ("the same wait for a grant by WebSocket", browsers.grant_ms < 5.0),
        ("the same wait during first visits", by_http.grant_ms.max(by_https.grant_ms) < 5.0),
    ];
    targets.iter().filter(|(_, met)| !met).for_each(|(target, _)| println!("missed: {target}"));
    if targets.iter().all(|(_, met)| *met) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn measure(network: &Network, load: Load, length: Duration) -> Figures {
    let (people, loss, by, visits) = match load {
        Load::Quic { people, loss } => (people, loss, "QUIC", None),
        Load::Exercise => (30, 0, "own copies", None),
        Load::WebSocket { visits } => (30, 0, "WebSocket", visits),
    };
    let mut server = network.serve();
    if load == Load::Exercise {
        fs::write("/run/exercise.toml", EXERCISE).unwrap();
        server.arg("/run/exercise.toml");
    }
    server.env("XDG_DATA_HOME", "/run");
    server.args(["--code", "bench", "--save", "/run/room.toml", "--fresh"]);
    let mut server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    first_line(server.stdout.as_mut().unwrap());

    let seconds = (length + 2 * MARGIN).as_secs();
    let arguments = format!("bots {HOST} bench --count {people} --seconds {seconds} --json");
    let mut bots = Command::new(env!("CARGO_BIN_EXE_lissom"));
    bots.args(arguments.split(' ')).env("XDG_STATE_HOME", "/run");
    bots.args(matches!(load, Load::WebSocket { .. }).then_some("--websocket"));
    bots.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut bots = bots.spawn().unwrap();
    let joined = first_line(bots.stderr.as_mut().unwrap());
    assert!(joined.contains("have joined"), "{joined}");
    if loss > 0 {
        network.lose(loss);
    }

    thread::sleep(MARGIN);
    let (start, bytes, busy) = (Instant::now(), network.bytes(), cpu_seconds(server.id()));
    let mut waves = Vec::new();
    while let Some(left) = length.checked_sub(start.elapsed()) {
        match visits {
            Some(scheme) => waves.push(visits::wave(HOST, scheme, 30)),
            None => thread::sleep(left),
        }
    }
    let (bytes, busy) = (network.bytes() - bytes, cpu_seconds(server.id()) - busy);
    let elapsed = start.elapsed().as_secs_f64();

    let report = bots.wait_with_output().unwrap().stdout;
    let report: serde_json::Value = serde_json::from_slice(&report).unwrap();
    let number = |key: &str| report[key].as_f64().unwrap();
    let megabytes = peak_megabytes(server.id());
    server.kill().and_then(|()| server.wait()).unwrap();
    network.mend();
    let figures = Figures {
        kbit_each: bytes as f64 * 8.0 / 1000.0 / elapsed / f64::from(people),
        pose_hz: number("pose_hz"),
        cores: busy / elapsed,
        megabytes,
        grants: number("grants"),
        grant_ms: number("grant_ms_p99") - number("round_trip_ms"),
        converged: report["converged"] == true,
    };
    let Figures { kbit_each, pose_hz, cores, grants, grant_ms, .. } = figures;
    // The cable's counters cannot tell the visits' bytes from the bots'.
    let kbit = if visits.is_some() { "-".into() } else { format!("{kbit_each:.0}") };
    let scheme = visits.map_or("none".into(), |scheme| format!("{scheme:?}").to_uppercase());
    println!(
        "{people:6} {loss:4}%  {by:10} {scheme:6} {kbit:>12} {pose_hz:8.1} {cores:13.2} \
         {megabytes:10.0} {grants:7} {grant_ms:14.1} ms"
    );
    if let Some(bytes) = waves.first() {
        let (each, seconds) = (*bytes as f64 / 30e6, elapsed / waves.len() as f64);
        println!(
            "{:24}30 visits of {each:.2} MB took {seconds:.2} s, {} times over",
            "",
            waves.len()
        );
    }
    figures
}

fn first_line(pipe: impl Read) -> String {
    BufReader::new(pipe).lines().next().expect("it prints a line").unwrap()
}

fn peak_megabytes(process: u32) -> f64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    peak.trim_end_matches("kB").trim().parse::<f64>().unwrap() * 1024.0 / 1e6
}
