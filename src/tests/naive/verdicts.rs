//! The verdicts, by their definition alone.

use super::event::{CAUSES, Name, Set, TOPS, TYPES, UNLIMITED};
use super::model::Naive;

/// Amounts are in thousandths elsewhere, and in billionths here.
const FINER: i64 = 1_000_000;

impl Naive {
    pub fn held(&self, shown: Name, resource: Name) -> i64 {
        self.paths().into_iter().filter(|path| self.shows(shown, path)).map(|path| self.own_held(path, resource)).sum()
    }

    pub fn in_force(&self, path: Name, setting: Name, resource: Name) -> Option<i64> {
        self.direct(path, setting, resource).filter(|amount| (0..UNLIMITED).contains(amount))
    }

    /// The ask of each piece of work that could start.
    fn asks(&self, path: Name) -> Vec<Set> {
        let is_eligible = |cause| CAUSES.contains(&(cause, false));
        let own = self.tasks().filter(|task| task.path == path && task.cause.is_some_and(is_eligible));
        let mut asks: Vec<Set> = own
            .map(|task| {
                let at_once = if task.together { task.count } else { 1 };
                task.resources.iter().map(|(name, amount)| (*name, amount * at_once * FINER)).collect()
            })
            .collect();
        if self.roll_up || self.children(path).is_empty() {
            asks.push(TYPES.map(|name| (name, self.direct(path, "pending", name).unwrap_or(0).min(1))).into());
        }
        asks.iter_mut().for_each(|ask| ask.retain(|name, amount| *amount > 0 && self.ignored != Some(name)));
        asks.retain(|ask| !ask.is_empty());
        for child in self.children(path).into_iter().filter(|child| !TOPS.contains(child)) {
            let child = Judged { naive: self, path: child, asks: self.asks(child) };
            if !child.is_limited() {
                asks.extend(child.asks);
            }
        }
        asks
    }

    pub fn verdicts(&self, path: Name) -> Vec<Name> {
        let judged = Judged { naive: self, path, asks: self.asks(path) };
        if judged.is_limited() {
            return vec!["limited"];
        }
        let has_every_type = judged.required().all(|name| self.in_force(path, "total", name).is_some());
        let underused = TOPS.contains(&path) && judged.owes("total") && has_every_type;
        judged.owes("guaranteed").then_some("starved").into_iter().chain(underused.then_some("underused")).collect()
    }
}

struct Judged<'a> {
    naive: &'a Naive,
    path: Name,
    asks: Vec<Set>,
}

impl Judged<'_> {
    fn required(&self) -> impl Iterator<Item = Name> {
        TYPES.into_iter().filter(|name| !self.asks.is_empty() && self.asks.iter().all(|ask| ask.contains_key(name)))
    }

    /// Nothing for a type that is not asked for, or not in force.
    fn has_room(&self, setting: Name, resource: Name) -> Option<bool> {
        let smallest = self.asks.iter().filter_map(|ask| ask.get(resource).copied()).min()?;
        let setting = self.naive.in_force(self.path, setting, resource)?;
        Some(self.naive.held(self.path, resource) * FINER + smallest <= setting * FINER)
    }

    fn blocks(&self, setting: Name) -> bool {
        self.required().any(|name| self.has_room(setting, name) == Some(false))
    }

    fn owes(&self, setting: Name) -> bool {
        !self.blocks(setting) && TYPES.into_iter().any(|name| self.has_room(setting, name) == Some(true))
    }

    fn is_limited(&self) -> bool {
        let waits_for_limit =
            self.naive.tasks().any(|task| task.path == self.path && task.cause == Some("queue_limit"));
        self.blocks("max") || waits_for_limit && self.asks.is_empty()
    }
}
