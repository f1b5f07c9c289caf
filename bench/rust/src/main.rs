//! The worker for the Rust clients: the pages of the tree that bench/cpp/tree.hpp describes, and tasks.

mod peers;
mod tasks;

use peers::{Peer, Prometheus, PrometheusClient, STATES, TYPES};
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Instant;

/// Live bytes, the allocator's own overhead included.
fn heap_bytes() -> f64 {
    // SAFETY: the call has no preconditions.
    let heap = unsafe { libc::mallinfo2() };
    (heap.uordblks + heap.hblkhd) as f64
}

/// Gives every series a new value, and returns their sum.
fn change(peer: &impl Peer, queues: usize, round: usize) -> i64 {
    let (mut series, mut sum) = (0, 0);
    for queue in 0..queues {
        let path = format!("root.tenant{}.queue{}", queue / 100, queue % 100);
        for state in STATES {
            for resource in TYPES {
                let amount = 1 + (series * 7_919 + round as i64 * 104_729) % 999_983;
                peer.set(&path, state, resource, amount);
                (series, sum) = (series + 1, sum + amount);
            }
        }
    }
    sum
}

fn serve<P: Peer>(is_protobuf: bool, queues: usize) -> io::Result<()> {
    let series = (queues * STATES.len() * TYPES.len()) as f64;
    let heap_before = heap_bytes();
    let peer = P::new();
    let mut sum = change(&peer, queues, 0);
    peer.text(&mut String::new());
    let bytes = (heap_bytes() - heap_before) / series;
    let (mut out, mut text, mut protobuf) = (io::stdout(), String::new(), Vec::new());
    for (round, _) in io::stdin().lines().enumerate() {
        sum = change(&peer, queues, round + 1);
        text.clear();
        protobuf.clear();
        let start = Instant::now();
        if is_protobuf {
            peer.protobuf(&mut protobuf)
        } else {
            peer.text(&mut text)
        }
        let nanos = start.elapsed().as_nanos() as f64;
        let (ns, ms, megabytes) = (nanos / series, nanos / 1e6, (text.len() + protobuf.len()) as f64 / 1e6);
        writeln!(out, "ns={ns} ms={ms} series={series} megabytes={megabytes} bytes={bytes}")?;
    }
    write!(out, "{sum}\n{text}")?;
    out.write_all(&protobuf)
}

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let words: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match (&words[..], words.last().and_then(|queues| queues.parse().ok())) {
        ([work @ ("text" | "protobuf"), "prometheus-client", _], Some(queues)) => {
            serve::<PrometheusClient>(*work == "protobuf", queues)?
        }
        ([work @ ("text" | "protobuf"), "prometheus", _], Some(queues)) => {
            serve::<Prometheus>(*work == "protobuf", queues)?
        }
        (["tasks", "schedmetrics", _], Some(count)) => tasks::ours(count)?,
        (["tasks", "prometheus", _], Some(count)) => tasks::prometheus(count)?,
        _ => {
            eprintln!("usage: bench-rust text|protobuf prometheus-client|prometheus QUEUES");
            eprintln!("       bench-rust tasks schedmetrics|prometheus TASKS");
            return Ok(ExitCode::from(2));
        }
    }
    Ok(ExitCode::SUCCESS)
}
