//! The events of a seeded log. Few ids, queues and types, so that they often meet.

use crate::model::{Phase, ResetOptions, SetChange, StateKind};
use fastrand::Rng;
use std::collections::BTreeMap;

pub type Name = &'static str;
/// In thousandths.
pub type Set = BTreeMap<Name, i64>;

pub const UNLIMITED: i64 = i64::MAX;

/// The empty path is the cluster, and `p/` and `o/` the tops of partitions. Parents come before their children.
pub const PATHS: [Name; 11] = ["", "r", "r.a", "r.a.x", "r.a.y", "r.b", "s", "p/", "p/r", "p/r.a", "o/"];
pub const TOPS: [Name; 3] = ["", "p/", "o/"];
pub const TYPES: [Name; 3] = ["cpu", "gpu", "memory"];
pub const USAGE: [Name; 4] = ["allocated", "pending", "reserved", "revocable_allocated"];
const SETS: [Name; 10] =
    ["allocated", "pending", "reserved", "guaranteed", "guaranteed", "guaranteed", "max", "max", "total", "fair_share"];
pub const IDS: [Name; 9] = ["a", "b", "c", "d", "e", "f", "g", "h", "i"];

/// Applications, names and notes. One is an id too.
pub const TEXTS: [Name; 3] = ["a", "job", "other job"];

/// Each with whether it is limited. The last is declared.
pub const CAUSES: [(Name, bool); 7] = [
    ("unknown", false),
    ("capacity", false),
    ("placement", false),
    ("priority", false),
    ("queue_limit", true),
    ("user_limit", true),
    ("licence", true),
];

/// Each with its rows. The first keeps waits.
pub const DIMENSIONS: [(Name, usize); 2] = [("user", 4), ("team", 2)];

/// Tasks and applications are both given these. The live ones come first.
pub const STATES: [(Name, Phase); 8] = [
    ("pending", Phase::Waiting),
    ("gated", Phase::Waiting),
    ("running", Phase::Holding),
    ("starting", Phase::Holding),
    ("suspended", Phase::Paused),
    ("finished", Phase::Ended),
    ("evicted", Phase::Ended),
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
    pub restored_age: Option<i64>,
    pub count: Option<i64>,
    pub together: bool,
    pub from: Option<Name>,
    pub waited: Option<i64>,
    pub existing: bool,
    pub cause: Option<Name>,
    pub by: Option<Name>,
    pub kept: bool,
    pub dimensions: [Option<Name>; 2],
    pub app: Option<Name>,
    pub name: Option<Name>,
    pub note: Option<Name>,
    pub spread: bool,
    pub spared: bool,
    /// Counts the marks from 1.
    pub mark: Option<usize>,
    /// It comes through the handle of a child of `path` that has been removed.
    pub is_orphan: bool,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub top: Name,
    pub also: Option<Name>,
    pub state: Name,
    pub capacity: Set,
    pub free: Set,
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
    Rename(Name, Name),
    /// Of the registry, if there is no path.
    Reset {
        path: Option<Name>,
        options: ResetOptions,
    },
    Leader(bool),
    Mark,
    /// Of nodes, if there is no kind. It uses the mark before so many later ones.
    Sweep {
        path: Name,
        kind: Option<StateKind>,
        ending: Option<Name>,
        later_marks: usize,
    },
    /// A removal, if there is no node.
    Node(Name, Option<Node>),
    Shape(Name),
}

pub fn shape(name: Name) -> Set {
    if name == "small" { Set::from([("cpu", 333)]) } else { Set::from([("cpu", 1000), ("gpu", 2)]) }
}

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

/// Gives one of the choices once in so many times.
fn sometimes<T: Copy>(random: &mut Rng, times: u8, choices: &[T]) -> Option<T> {
    (random.u8(..times) == 0).then(|| pick(random, choices))
}

fn set(random: &mut Rng, amounts: std::ops::Range<i64>) -> Set {
    let types = TYPES.into_iter().filter(|_| random.bool()).collect::<Vec<_>>();
    types.into_iter().map(|name| (name, random.i64(amounts.clone()) * pick(random, &[1, 333, 1000, 1000]))).collect()
}

impl Told {
    pub fn plain(kind: StateKind, id: Name, path: Name, state: Name) -> Told {
        Told {
            kind,
            id,
            path,
            state,
            resources: Set::new(),
            held_as: None,
            reason: "",
            restored_age: None,
            count: None,
            together: false,
            from: None,
            waited: None,
            existing: false,
            cause: None,
            by: None,
            kept: false,
            dimensions: [None; 2],
            app: None,
            name: None,
            note: None,
            spread: false,
            spared: false,
            mark: None,
            is_orphan: false,
        }
    }

    fn random(random: &mut Rng, kind: StateKind, path: Name, state: Name, marks: &[usize]) -> Told {
        let lengths = [-5, 0, 1 << 22, random.i64(0..1 << 42)];
        let of_either_kind = Told {
            restored_age: sometimes(random, 10, &lengths).filter(|_| phase(state) != Phase::Ended),
            waited: sometimes(random, 6, &lengths),
            existing: random.u8(..8) == 0,
            mark: random.choice(marks).copied().filter(|_| random.bool()),
            is_orphan: random.u8(..12) == 0,
            ..Told::plain(kind, pick(random, &IDS), path, state)
        };
        if kind == StateKind::App {
            return of_either_kind;
        }
        Told {
            resources: if random.u8(..3) > 0 { set(random, -1..5) } else { Set::new() },
            held_as: sometimes(random, 4, &USAGE),
            reason: pick(random, &["", "", "oom"]),
            count: sometimes(random, 3, &[1, 2, 3, 7]),
            together: random.u8(..8) == 0,
            from: sometimes(random, 3, &IDS),
            cause: sometimes(random, 3, &CAUSES).map(|(name, _)| name),
            by: sometimes(random, 5, &["high", "higher", "(other)"]),
            kept: random.u8(..5) == 0,
            dimensions: [sometimes(random, 2, &["ann", "bo", "cy", "(other)"]), sometimes(random, 4, &["red", "blue"])],
            app: sometimes(random, 4, &TEXTS),
            name: sometimes(random, 4, &TEXTS),
            note: sometimes(random, 4, &TEXTS),
            spread: random.u8(..8) == 0,
            spared: random.u8(..6) == 0,
            ..of_either_kind
        }
    }

    /// Keeps two ids busy, so that their work is saved, suspended, resized and lost, and some reports change nothing.
    fn of_a_long_run(random: &mut Rng, marks: &[usize]) -> Told {
        let state = pick(random, &["running", "running", "running", "running", "suspended", "pending"]);
        Told {
            resources: if random.u8(..4) == 0 { set(random, 1..5) } else { Set::new() },
            count: sometimes(random, 4, &[1, 2, 3, 7]),
            by: sometimes(random, 3, &["high"]),
            kept: random.u8(..if state == "suspended" { 1 } else { 8 }) == 0,
            mark: marks.last().copied().filter(|_| random.u8(..4) == 0),
            ..Told::plain(StateKind::Task, pick(random, &IDS[..2]), "r.a", state)
        }
    }
}

impl Node {
    /// It has every type, and is mostly full.
    fn random(random: &mut Rng, top: Name) -> Node {
        let capacity: Set = TYPES.map(|name| (name, pick(random, &[2000, 4000, 4000]))).into();
        Node {
            top,
            also: sometimes(random, 2, &TOPS[1..]).filter(|_| !top.is_empty()),
            state: pick(random, &["active", "active", "active", "active", "draining", "off"]),
            free: capacity.iter().map(|(name, amount)| (*name, amount / pick(random, &[1, 2, 4, 4, 5000]))).collect(),
            capacity,
        }
    }
}

impl Event {
    /// Promises, nodes, and tasks that wait or borrow, in amounts that nearly fit.
    pub fn of_a_busy_cluster(random: &mut Rng, marks: &[usize]) -> Event {
        let (path, top) = (
            pick(random, &["r.a", "r.a", "r.a.x", "r.b", "r.b", "s", "p/r.a"]),
            pick(random, &["", "", "", "p/", "o/"]),
        );
        let plain = |random: &mut Rng, state| Told {
            resources: set(random, 1..4),
            count: sometimes(random, 2, &[1, 2, 3]),
            ..Told::plain(StateKind::Task, pick(random, &IDS), path, state)
        };
        let setting = |random: &mut Rng, path, state, amounts| Event::ChangeSet {
            path,
            state,
            how: SetChange::Replace,
            amounts: set(random, amounts),
        };
        match random.u8(..24) {
            0..3 => Event::Advance(1 << 30),
            3..7 => Event::Report(Told { path: pick(random, &["r.b", "s", path]), ..plain(random, "running") }),
            7..13 => Event::Report(Told {
                together: random.u8(..5) == 0,
                spread: random.u8(..20) == 0,
                app: sometimes(random, 2, &["job"]),
                cause: sometimes(
                    random,
                    2,
                    &["unknown", "unknown", "placement", "placement", "priority", "queue_limit", "licence"],
                ),
                ..plain(random, "pending")
            }),
            13 => Event::Report(Told::plain(StateKind::Task, pick(random, &IDS), path, "finished")),
            14..17 => {
                let path = pick(random, &["r.a", "r.a", "r.a.x", path]);
                setting(random, path, "guaranteed", 4..12)
            }
            17 => setting(random, path, "fair_share", 2..12),
            18 => {
                let parent = pick(random, &["r", "r", "r.a", "p/r"]);
                setting(random, parent, "max", 3..8)
            }
            19..22 => Event::Node(pick(random, &IDS[..5]), Some(Node::random(random, top))),
            _ => Event::random(random, marks),
        }
    }

    /// `marks` are those that a report may have.
    pub fn random(random: &mut Rng, marks: &[usize]) -> Event {
        let (path, top) = (pick(random, &PATHS), pick(random, &TOPS));
        let kind = pick(random, &[StateKind::Task, StateKind::Task, StateKind::Task, StateKind::Task, StateKind::App]);
        let (state, live_state) = (pick(random, &STATES).0, pick(random, &STATES[..5]).0);
        let count = random.u64(..4);
        match random.u8(..180) {
            0..20 => Event::Advance(random.i64(0..1 << 44) >> pick(random, &[0, 0, 8, 20])),
            20..50 => Event::Report(Told::random(random, kind, path, state, marks)),
            50..75 => Event::Report(Told::random(random, kind, path, live_state, marks)),
            75..103 => {
                let how = pick(random, &[SetChange::Replace, SetChange::Replace, SetChange::Set, SetChange::Add]);
                let state = pick(random, &SETS);
                let mut amounts = set(random, -1..if USAGE.contains(&state) { 4 } else { 12 });
                amounts.extend(sometimes(random, 4, &TYPES).filter(|_| state == "max").map(|name| (name, UNLIMITED)));
                Event::ChangeSet {
                    path: if state == "total" && random.bool() { top } else { path },
                    state,
                    how,
                    amounts,
                }
            }
            103..106 => Event::Move {
                path,
                kind,
                from: random.bool().then_some(live_state),
                to: state,
                count,
                counted: random.bool(),
            },
            106..108 => Event::SetCount { path, kind, state: live_state, count: random.i64(-2..5) },
            108..111 => Event::Containers { path, allocations: count, releases: random.u64(..4) },
            111..115 => Event::Work { path, user: pick(random, &["u", "v"]), count },
            115..118 => Event::Remove(pick(random, &PATHS[1..])),
            118..121 => Event::Reset {
                path: (random.u8(..5) > 0).then_some(path),
                options: ResetOptions { counters: random.bool(), keep_settings: random.bool() },
            },
            121..123 => Event::Leader(random.u8(..4) > 0),
            123..127 => Event::Mark,
            127..131 => {
                let kind = Some(kind).filter(|_| random.u8(..4) > 0);
                let ending = kind.and(sometimes(random, 2, &STATES[5..])).map(|(name, _)| name);
                Event::Sweep {
                    path: if kind.is_some() && random.bool() { path } else { top },
                    kind,
                    ending,
                    later_marks: random.usize(..2),
                }
            }
            131..139 => {
                let node = Node { capacity: set(random, -1..9), free: set(random, -1..5), ..Node::random(random, top) };
                Event::Node(pick(random, &IDS[..6]), Some(node).filter(|_| random.u8(..5) > 0))
            }
            139..149 => Event::Mark,
            149..155 if path.contains('/') => Event::Rename(path, pick(random, &["p/n", "p/n.m", "p/r.a"])),
            149..155 => Event::Rename(path, pick(random, &["n", "s.n", "t.u", "r.a.n", "r.b", "r.a"])),
            155..179 => Event::Report(Told::of_a_long_run(random, marks)),
            _ => Event::Shape(pick(random, &["small", "large"])),
        }
    }
}
