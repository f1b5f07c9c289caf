//! Who gives way when connections or memory run short.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use mio::Token;

use super::connection::Connection;
use super::workers;

pub type Connections = HashMap<Token, Connection>;

/// When others wait for its memory or its place, how long a client may pause, and how long it may take in all.
const PAUSE_ALLOWED: Duration = Duration::from_millis(500);
const TRANSFER_ALLOWED: Duration = Duration::from_secs(2);
/// A client that moved this recently is probably not idle, only in the middle of its turn.
const JUST_MOVED: Duration = Duration::from_millis(100);

/// The connection to drop for a new one: the one that has been idle for longest.
///
/// One that has only just come may be a scraper about to ask. So unless the idle are the largest group, or one of them
/// has had its time, the oldest of the waiting requests goes, or of the clients that are reading, whichever are more.
pub fn least_needed(connections: &Connections) -> Option<Token> {
    let (mut readers, mut requests, mut idle) = (Vec::new(), Vec::new(), Vec::new());
    for (&token, connection) in connections {
        let group = match connection.reading_since() {
            Some(_) => &mut readers,
            None if connection.awaits_answer() => &mut requests,
            None => &mut idle,
        };
        group.push((connection.since, token));
    }
    let has_had_its_time = idle.iter().any(|(since, _)| since.elapsed() > PAUSE_ALLOWED);
    // Of groups that are as large, the last is taken.
    let group = if has_had_its_time { idle } else { [readers, requests, idle].into_iter().max_by_key(Vec::len)? };
    group.into_iter().min().map(|(_, token)| token)
}

/// The client to drop first for its reply's memory, and when it will have had its chance.
pub fn slowest_reader(connections: &Connections, max_connections: usize) -> Option<(Instant, Token)> {
    let pause_allowed = if is_crowded(connections, max_connections) { JUST_MOVED } else { PAUSE_ALLOWED };
    let due = |(&token, connection): (&Token, &Connection)| {
        Some(((connection.since + pause_allowed).min(connection.reading_since()? + TRANSFER_ALLOWED), token))
    };
    connections.iter().filter_map(due).min()
}

/// Whether waiting out every pause would let requests pile up until they were late or evicted.
fn is_crowded(connections: &Connections, max_connections: usize) -> bool {
    let questions: HashSet<_> = connections.values().filter_map(Connection::queued_question).collect();
    questions.len() > workers::COUNT || connections.len() > max_connections / 4 * 3
}
