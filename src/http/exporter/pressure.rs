//! Who gives way when connections or memory run short.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use mio::Token;

use super::connection::Connection;
use super::workers;

pub type Connections = HashMap<Token, Connection>;

/// When others wait for its memory, how long a client may pause, and how long it may take in all.
const PAUSE_ALLOWED: Duration = Duration::from_millis(500);
const TRANSFER_ALLOWED: Duration = Duration::from_secs(2);
/// A client that moved this recently is probably not idle, only in the middle of its turn.
const JUST_MOVED: Duration = Duration::from_millis(100);

/// The connection to drop for a new one: the one idle for longest.
///
/// A flood of requests must not push out the few clients that are busy sending or reading, so then the oldest
/// request goes instead.
pub fn least_needed(connections: &Connections) -> Option<Token> {
    let oldest = |awaits_answer| {
        let kind = connections.iter().filter(|(_, connection)| connection.awaits_answer() == awaits_answer);
        kind.map(|(&token, connection)| (connection.since, token)).min()
    };
    let requests = connections.values().filter(|connection| connection.awaits_answer()).count();
    let is_flood = requests * 2 > connections.len();
    let idle = oldest(false).filter(|(since, _)| !is_flood || since.elapsed() > JUST_MOVED);
    idle.or_else(|| oldest(true)).map(|(_, token)| token)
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
