//! What a class costs: `lissom serve --save` with the gallery, and `lissom bots` across a virtual
//! cable. It needs Linux, `unshare`, `ip` and `nft`, and fails if a target is missed.
//!
//!     cargo bench --bench room [-- SECONDS]

#[path = "../tests/net/cpu.rs"]
mod cpu;
#[path = "../tests/namespaces/network.rs"]
mod network;

use cpu::cpu_seconds;
use network::{HOST, Network};
use std::io::{BufRead, BufReader, Read};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

/// Left out at each end of a run, so that every bot moves throughout what is counted.
const MARGIN: Duration = Duration::from_secs(2);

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
        "people  loss  kbit/s each  poses/s  server cores  server MB  grants  p99 - round trip"
    );
    let [class, hall, lossy] = [(30, 0), (200, 0), (30, 20)].map(|(people, loss)| {
        let figures = measure(&network, people, loss, Duration::from_secs(seconds));
        let Figures { kbit_each, pose_hz, cores, megabytes, grants, grant_ms, .. } = figures;
        println!(
            "{people:6} {loss:4}% {kbit_each:12.0} {pose_hz:8.1} {cores:13.2} {megabytes:10.0} \
             {grants:7} {grant_ms:14.1} ms"
        );
        figures
    });
    let targets = [
        ("every run converges", class.converged && hall.converged && lossy.converged),
        ("30 people see each other at 30 Hz", class.pose_hz > 29.0),
        ("at most 320 kbit/s a person with 30", class.kbit_each <= 320.0),
        ("at most 600 kbit/s a person with 200", hall.kbit_each <= 600.0),
        ("under one core and 200 MB with 200", hall.cores < 1.0 && hall.megabytes < 200.0),
        ("a grant within a round trip and 5 ms with 30", class.grant_ms < 5.0),
    ];
    targets.iter().filter(|(_, met)| !met).for_each(|(target, _)| println!("missed: {target}"));
    if targets.iter().all(|(_, met)| *met) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn measure(network: &Network, people: u32, loss: u32, length: Duration) -> Figures {
    let mut server = network.serve();
    server.args(["--code", "bench", "--save", "/run/room.toml", "--fresh"]);
    let mut server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    first_line(server.stdout.as_mut().unwrap());

    let seconds = (length + 2 * MARGIN).as_secs();
    let arguments = format!("bots {HOST} bench --count {people} --seconds {seconds} --json");
    let mut bots = Command::new(env!("CARGO_BIN_EXE_lissom"));
    bots.args(arguments.split(' ')).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut bots = bots.spawn().unwrap();
    let joined = first_line(bots.stderr.as_mut().unwrap());
    assert!(joined.contains("have joined"), "{joined}");
    if loss > 0 {
        network.lose(loss);
    }

    thread::sleep(MARGIN);
    let (start, bytes, busy) = (Instant::now(), network.bytes(), cpu_seconds(server.id()));
    thread::sleep(length);
    let (bytes, busy) = (network.bytes() - bytes, cpu_seconds(server.id()) - busy);
    let elapsed = start.elapsed().as_secs_f64();

    let report = bots.wait_with_output().unwrap().stdout;
    let report: serde_json::Value = serde_json::from_slice(&report).unwrap();
    let number = |key: &str| report[key].as_f64().unwrap();
    let megabytes = peak_megabytes(server.id());
    server.kill().and_then(|()| server.wait()).unwrap();
    network.mend();
    Figures {
        kbit_each: bytes as f64 * 8.0 / 1000.0 / elapsed / f64::from(people),
        pose_hz: number("pose_hz"),
        cores: busy / elapsed,
        megabytes,
        grants: number("grants"),
        grant_ms: number("grant_ms_p99") - number("round_trip_ms"),
        converged: report["converged"] == true,
    }
}

fn first_line(pipe: impl Read) -> String {
    BufReader::new(pipe).lines().next().expect("it prints a line").unwrap()
}

fn peak_megabytes(process: u32) -> f64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    peak.trim_end_matches("kB").trim().parse::<f64>().unwrap() * 1024.0 / 1e6
}
