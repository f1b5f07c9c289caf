//! Obstacles and verdicts, by their definition alone: each task is tried on each node.

use super::event::{CAUSES, Name, Node, Set, TOPS, TYPES, UNLIMITED};
use super::ledger::Live;
use super::model::{Naive, parent};
use std::collections::BTreeMap;

/// Amounts are in thousandths elsewhere, and in billionths here.
const FINER: i64 = 1_000_000;

/// Whether so many of an ask fit, each a millionth smaller.
fn fits(times: i64, ask: i64, room: i64) -> bool {
    i128::from(times) * i128::from(ask) * 999_999 <= i128::from(room) * 1_000_000
}

fn of(set: &Set, name: Name) -> i64 {
    set.get(name).map_or(0, |amount| amount.max(&0) * FINER)
}

/// A queue, and then its ancestors in its pool.
fn lineage(path: Name) -> Vec<Name> {
    std::iter::successors(Some(path), |path| parent(path).filter(|_| !TOPS.contains(path))).collect()
}

pub fn top(path: Name) -> Name {
    lineage(path).pop().unwrap()
}

/// A task, a gang or a direct sum.
#[derive(Default)]
pub struct Work {
    pub path: Name,
    pub tasks: i64,
    wait: Option<i64>,
    ask: Set,
    whole: Set,
    /// Each distinct ask that needs places, and how many.
    parts: BTreeMap<Set, i64>,
    causes: Vec<Name>,
}

impl Naive {
    pub fn held(&self, shown: Name, resource: Name) -> i64 {
        self.paths().into_iter().filter(|path| self.shows(shown, path)).map(|path| self.own_held(path, resource)).sum()
    }

    pub fn in_force(&self, path: Name, setting: Name, resource: Name) -> Option<i64> {
        self.direct(path, setting, resource).filter(|amount| (0..UNLIMITED).contains(amount))
    }

    /// What is left of a setting, in billionths.
    fn left(&self, path: Name, setting: Name, name: Name) -> Option<i64> {
        Some((self.in_force(path, setting, name)? - self.held(path, name)) * FINER)
    }

    fn ask(&self, amount: impl Fn(Name) -> i64) -> Set {
        let weighed = TYPES.into_iter().filter(|name| self.ignored != Some(name) && amount(name) > 0);
        weighed.map(|name| (name, amount(name))).collect()
    }

    fn work_of(&self, tasks: &[&Live]) -> Work {
        let at_once = |task: &Live| if task.together { task.count } else { 1 };
        let sum = |times: &dyn Fn(&Live) -> i64| {
            self.ask(|name| tasks.iter().map(|task| of(&task.resources, name) * times(task)).sum())
        };
        let mut parts = BTreeMap::new();
        for task in tasks.iter().filter(|task| !task.spread) {
            *parts.entry(self.ask(|name| of(&task.resources, name))).or_default() += at_once(task);
        }
        Work {
            path: tasks[0].path,
            tasks: tasks.iter().map(|task| task.count).sum(),
            wait: tasks.iter().filter_map(|task| task.wait).max(),
            ask: sum(&at_once),
            whole: sum(&|task| task.count),
            parts,
            causes: tasks.iter().filter_map(|task| task.cause).collect(),
        }
    }

    pub fn all_work(&self) -> Vec<Work> {
        let mut gangs = BTreeMap::<_, Vec<&Live>>::new();
        for (index, task) in self.tasks().filter(|task| task.cause.is_some()).enumerate() {
            let gang = task.app.filter(|_| task.together).ok_or(index);
            gangs.entry((task.path, gang)).or_default().push(task);
        }
        let summed = self.paths().into_iter().filter(|path| self.roll_up || self.children(path).is_empty());
        let sums = summed.map(|path| {
            let whole = self.ask(|name| self.direct(path, "pending", name).unwrap_or(0) * FINER);
            Work { path, ask: whole.keys().map(|name| (*name, 1)).collect(), whole, ..Work::default() }
        });
        gangs.values().map(|tasks| self.work_of(tasks)).chain(sums.filter(|sum| !sum.ask.is_empty())).collect()
    }

    pub fn nodes_in(&self, top: Name) -> Vec<&Node> {
        self.nodes.values().map(|(node, _)| node).filter(|node| node.top == top || node.also == Some(top)).collect()
    }

    fn is_on_nodes(&self, path: Name, name: Name) -> bool {
        self.nodes_in(top(path)).iter().any(|node| node.capacity.contains_key(name) || node.free.contains_key(name))
    }

    /// The size, the usable amount and what is free, unless the type is unknown.
    fn supply(&self, path: Name, name: Name) -> Option<[i64; 3]> {
        let nodes = self.nodes_in(top(path));
        let active = || nodes.iter().filter(|node| node.state == "active");
        if self.is_on_nodes(path, name) {
            let size = nodes.iter().map(|node| of(&node.capacity, name)).sum();
            let usable = active().map(|node| of(&node.capacity, name)).sum();
            return Some([size, usable, active().map(|node| of(&node.free, name)).sum()]);
        }
        match self.in_force(top(path), "total", name) {
            Some(total) => Some([total * FINER, total * FINER, self.left(top(path), "total", name)?]),
            None => (!nodes.is_empty()).then_some([0; 3]),
        }
    }

    fn lacks(&self, work: &Work, name: Name, freed: i64) -> bool {
        self.supply(work.path, name).is_some_and(|[.., free]| !fits(1, work.ask[name], free + freed))
    }

    /// How many of an ask a node has places for, up to `most`. With nothing `freed`, the node is empty.
    fn places_on(&self, node: &Node, work: &Work, (ask, most): (&Set, i64), freed: Option<&Set>) -> i64 {
        let room = |name: Name| {
            let (capacity, free) = (of(&node.capacity, name), of(&node.free, name));
            freed.map_or(capacity, |freed| free.max(capacity.min(free + freed.get(name).unwrap_or(&0))))
        };
        let placed = || ask.iter().filter(|(name, _)| self.is_on_nodes(work.path, name));
        (1..=most).take_while(|&times| placed().all(|(name, amount)| fits(times, *amount, room(name)))).count() as i64
    }

    fn has_places(&self, work: &Work, freed: Option<&Set>) -> bool {
        let nodes = self.nodes_in(top(work.path));
        work.parts.iter().all(|(ask, &wanted)| {
            let nodes = nodes.iter().filter(|node| freed.is_none() || node.state == "active");
            !ask.keys().any(|name| self.is_on_nodes(work.path, name))
                || nodes.map(|node| self.places_on(node, work, (ask, wanted), freed)).sum::<i64>() >= wanted
        })
    }

    fn max_stands_in_way(&self, work: &Work, path: Name, freed: &Set) -> bool {
        work.ask.iter().any(|(name, ask)| {
            let (Some(left), freed) = (self.left(path, "max", name), *freed.get(name).unwrap_or(&0)) else {
                return false;
            };
            let max = self.in_force(path, "max", name).unwrap() * FINER;
            let is_the_end = self.lacks(work, name, freed) && max >= self.supply(path, name).unwrap()[1];
            !fits(1, *ask, left + freed) && !is_the_end
        })
    }

    /// The obstacle, and the limiting queue.
    pub fn obstacle(&self, work: &Work) -> (Name, Option<Name>) {
        let is_over_size =
            |(name, ask): (&Name, &i64)| self.supply(work.path, name).is_some_and(|[size, ..]| !fits(1, *ask, size));
        let limiting = lineage(work.path).into_iter().find(|path| self.max_stands_in_way(work, path, &Set::new()));
        let limiting = limiting.or(work.causes.contains(&"queue_limit").then_some(work.path));
        let obstacle = match () {
            _ if work.causes.iter().any(|cause| *cause != "queue_limit" && CAUSES.contains(&(cause, true))) => "barred",
            _ if work.ask.iter().any(is_over_size) || !self.has_places(work, None) => "too_large",
            _ if limiting.is_some() => return ("limit", limiting),
            _ if work.ask.keys().any(|name| self.lacks(work, name, 0)) => "full",
            _ if !self.has_places(work, Some(&Set::new())) => "fragmented",
            _ if work.causes.contains(&"placement") => "placement",
            _ => "none",
        };
        (obstacle, None)
    }

    fn covered(&self, path: Name, promise: Name, name: Name) -> i64 {
        let held = self.held(path, name).max(0);
        match self.in_force(path, promise, name) {
            _ if TOPS.contains(&path) => held,
            Some(promised) => held.min(promised),
            None => self.children(path).into_iter().map(|child| self.covered(child, promise, name)).sum(),
        }
    }

    pub fn borrowed(&self, path: Name, name: Name) -> i64 {
        let is_promised = |other: Name| top(other) == top(path) && self.in_force(other, "guaranteed", name).is_some();
        let counts = self.ignored != Some(name) && self.paths().into_iter().any(is_promised);
        if counts { (self.held(path, name) - self.covered(path, "guaranteed", name)).max(0) } else { 0 }
    }

    fn others_borrow(&self, path: Name, up_to: Option<Name>, promise: Name) -> Set {
        let lineage = lineage(path);
        let steps = || lineage.windows(2).take_while(|step| Some(step[0]) != up_to);
        let term = |step: &[Name], name| {
            let siblings = self.children(step[1]).into_iter().filter(|child| *child != step[0]);
            let covered: i64 = siblings.map(|child| self.covered(child, promise, name)).sum();
            (self.held(step[1], name) - self.held(step[0], name) - covered).max(0)
        };
        TYPES.map(|name| (name, steps().map(|step| term(step, name)).sum::<i64>() * FINER)).into()
    }

    pub fn starves(&self, work: &Work, path: Name, promise: Name) -> bool {
        let promised: Vec<_> =
            work.ask.iter().filter_map(|(name, ask)| Some((*ask, self.left(path, promise, name)?))).collect();
        if !lineage(work.path).contains(&path)
            || promised.is_empty()
            || !promised.iter().all(|&(ask, left)| fits(1, ask, left))
        {
            return false;
        }
        let (obstacle, limiting) = self.obstacle(work);
        let freed = self.others_borrow(path, limiting, promise);
        match obstacle {
            "none" => !work.causes.contains(&"priority"),
            "full" | "fragmented" => {
                !work.ask.keys().any(|name| self.lacks(work, name, freed[name])) && self.has_places(work, Some(&freed))
            }
            "limit" => {
                lineage(path)[1..].contains(&limiting.unwrap())
                    && !self.max_stands_in_way(work, limiting.unwrap(), &freed)
            }
            "placement" => self.nodes_in(top(path)).into_iter().filter(|node| node.state == "active").any(|node| {
                let places = |ask: &Set, freed: &Set| self.places_on(node, work, (ask, 1), Some(freed));
                work.parts.keys().any(|ask| places(ask, &Set::new()) == 0 && places(ask, &freed) == 1)
            }),
            _ => false,
        }
    }

    pub fn verdicts(&self, path: Name, all_work: &[Work]) -> Vec<Name> {
        let could_start = |work: &Work| {
            let is_known = work.ask.keys().all(|name| self.supply(path, name).is_some());
            top(work.path) == path && !work.ask.is_empty() && is_known && self.obstacle(work).0 == "none"
        };
        let verdicts = [
            ("starved", all_work.iter().any(|work| self.starves(work, path, "guaranteed"))),
            (
                "limited",
                all_work.iter().any(|work| lineage(work.path).contains(&path) && self.obstacle(work).1 == Some(path)),
            ),
            ("underused", all_work.iter().any(could_start)),
        ];
        verdicts.into_iter().filter(|(_, holds)| *holds).map(|(name, _)| name).collect()
    }

    pub fn starved_wait(&self, path: Name, all_work: &[Work]) -> i64 {
        let starving = all_work.iter().filter(|work| self.starves(work, path, "guaranteed"));
        starving.filter_map(|work| work.wait).max().unwrap_or(0)
    }

    pub fn shortfall(&self, path: Name, promise: Name, name: Name, all_work: &[Work]) -> f64 {
        if self.in_force(path, promise, name).is_none() {
            return 0.0;
        }
        let starving: Vec<_> =
            all_work.iter().filter(|work| work.ask.contains_key(name) && self.starves(work, path, promise)).collect();
        let sum = |name: Name| starving.iter().filter_map(|work| work.whole.get(name)).sum::<i64>() as f64;
        let freed = self.others_borrow(path, None, promise);
        let factors = TYPES.into_iter().filter(|other| sum(other) > 0.0).filter_map(|other| {
            let in_pool = self.supply(path, other).map_or(i64::MAX, |[.., free]| free.max(0) + freed[other]);
            Some(self.left(path, promise, other)?.min(in_pool) as f64 / sum(other))
        });
        sum(name) * factors.fold(1.0, f64::min) / 1e9
    }
}
