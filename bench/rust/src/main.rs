//! The worker for the Rust clients: the text page of the tree that bench/cpp/tree.hpp describes.

mod peers;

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

fn serve<P: Peer>(queues: usize) -> io::Result<()> {
    let series = (queues * STATES.len() * TYPES.len()) as f64;
    let heap_before = heap_bytes();
    let peer = P::new();
    let mut sum = change(&peer, queues, 0);
    peer.render(&mut String::new());
    let bytes = (heap_bytes() - heap_before) / series;
    let (mut out, mut page) = (io::stdout(), String::new());
    for (round, _) in io::stdin().lines().enumerate() {
        sum = change(&peer, queues, round + 1);
        page.clear();
        let start = Instant::now();
        peer.render(&mut page);
        let nanos = start.elapsed().as_nanos() as f64;
        let (ns, ms, megabytes) = (nanos / series, nanos / 1e6, page.len() as f64 / 1e6);
        writeln!(out, "ns={ns} ms={ms} series={series} megabytes={megabytes} bytes={bytes}")?;
    }
    write!(out, "{sum}\n{page}")
}

fn main() -> io::Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let words: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match (&words[..], words.last().and_then(|queues| queues.parse().ok())) {
        (["text", "prometheus-client", _], Some(queues)) => serve::<PrometheusClient>(queues)?,
        (["text", "prometheus", _], Some(queues)) => serve::<Prometheus>(queues)?,
        _ => {
            eprintln!("usage: bench-rust text prometheus-client|prometheus QUEUES");
            return Ok(ExitCode::from(2));
        }
    }
    Ok(ExitCode::SUCCESS)
}
