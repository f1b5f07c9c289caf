//! The events of a seeded log. Few ids, queues and types, so that they often meet.

use crate::model::{Phase, SetChange, StateKind};
use fastrand::Rng;
use std::collections::BTreeMap;

pub type Name = &'static str;
/// In thousandths.
pub type Set = BTreeMap<Name, i64>;

/// The empty path is the cluster.
pub const PATHS: [Name; 7] = ["", "r", "r.a", "r.a.x", "r.a.y", "r.b", "s"];
pub const TYPES: [Name; 3] = ["cpu", "gpu", "memory"];
pub const USAGE: [Name; 3] = ["allocated", "pending", "reserved"];
const SETS: [Name; 8] = ["allocated", "pending", "reserved", "guaranteed", "guaranteed", "guaranteed", "max", "total"];

/// Tasks and applications are both given these.
pub const STATES: [(Name, Phase); 7] = [
    ("pending", Phase::Waiting),
    ("gated", Phase::Waiting),
    ("running", Phase::Holding),
    ("starting", Phase::Holding),
    ("suspended", Phase::Paused),
    ("failed", Phase::Ended),
    ("killed", Phase::Ended),
];

pub fn phase(state: Name) -> Phase {
    STATES.iter().find(|(name, _)| *name == state).unwrap().1
}

#[derive(Clone, Debug)]
pub struct Told {
    pub kind: StateKind,
    pub id: Name,
    pub path: Name,
    pub state: Name,
    pub resources: Set,
    pub held_as: Option<Name>,
    pub reason: Name,
    pub restored_age: Option<u64>,
}

#[derive(Debug)]
pub enum Event {
    Advance(i64),
    Report(Told),
    ChangeSet {
        path: Name,
        state: Name,
        how: SetChange,
        amounts: Set,
    },
    Move {
        path: Name,
        kind: StateKind,
        from: Option<Name>,
        to: Name,
        count: u64,
        counted: bool,
    },
    SetCount {
        path: Name,
        kind: StateKind,
        state: Name,
        count: i64,
    },
    Containers {
        path: Name,
        allocations: u64,
        releases: u64,
    },
    /// Adds to a host's counter that is summed upward.
    Work {
        path: Name,
        user: Name,
        count: u64,
    },
    Remove(Name),
    /// Of the registry, if there is no path.
    Reset {
        path: Option<Name>,
        counters: bool,
    },
}

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

fn set(random: &mut Rng, least: i64) -> Set {
    let types = TYPES.into_iter().filter(|_| random.bool()).collect::<Vec<_>>();
    types.into_iter().map(|name| (name, random.i64(least..8) * pick(random, &[1, 333, 1000]))).collect()
}

impl Told {
    fn random(random: &mut Rng, kind: StateKind, path: Name, state: Name) -> Told {
        let task = kind == StateKind::Task;
        Told {
            kind,
            id: pick(random, &["a", "b", "c", "d", "e", "f"]),
            path,
            state,
            resources: if task && random.bool() { set(random, 0) } else { Set::new() },
            held_as: (task && random.u8(..6) == 0).then_some("reserved"),
            reason: if task { pick(random, &["", "", "oom"]) } else { "" },
            restored_age: (phase(state) != Phase::Ended && random.u8(..10) == 0).then(|| random.u64(..1 << 42)),
        }
    }
}

impl Event {
    pub fn random(random: &mut Rng) -> Event {
        let path = pick(random, &PATHS);
        let kind = pick(random, &[StateKind::Task, StateKind::Task, StateKind::Task, StateKind::App]);
        let (state, live_state) = (pick(random, &STATES).0, pick(random, &STATES[..5]).0);
        let count = random.u64(..4);
        match random.u8(..100) {
            0..20 => Event::Advance(random.i64(0..1 << 48) >> random.u32(..30)),
            20..60 => Event::Report(Told::random(random, kind, path, state)),
            60..78 => {
                let how = pick(random, &[SetChange::Replace, SetChange::Replace, SetChange::Set, SetChange::Add]);
                Event::ChangeSet { path, state: pick(random, &SETS), how, amounts: set(random, -1) }
            }
            78..83 => Event::Move {
                path,
                kind,
                from: random.bool().then_some(live_state),
                to: state,
                count,
                counted: random.bool(),
            },
            83..85 => Event::SetCount { path, kind, state: live_state, count: random.i64(-2..5) },
            85..88 => Event::Containers { path, allocations: count, releases: random.u64(..4) },
            88..93 => Event::Work { path, user: pick(random, &["u", "v"]), count },
            93..97 => Event::Remove(pick(random, &PATHS[1..])),
            _ => Event::Reset { path: (random.u8(..4) > 0).then_some(path), counters: random.bool() },
        }
    }
}
