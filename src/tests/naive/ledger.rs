//! The rules of a report, one step after another.

use super::event::{DIMENSIONS, Name, Set, TYPES, Told, phase};
use super::model::{Counters, Naive, is_within, noun, raise};
use crate::base::number::Number;
use crate::model::{Phase, StateKind};

const OTHER: Name = "(other)";
const HOUR: i64 = 3_600_000_000_000;

#[derive(Clone)]
pub struct Live {
    pub kind: StateKind,
    pub path: Name,
    pub state: Name,
    pub resources: Set,
    held_as: Name,
    pub count: i64,
    pub together: bool,
    pub cause: Option<Name>,
    /// Nanoseconds, in the course of a wait.
    pub wait: Option<i64>,
    run: i64,
    by: Option<Name>,
    pub values: [Option<Name>; 2],
    /// The marks that had been taken at its last report.
    seen: usize,
}

impl Live {
    pub fn phase(&self) -> Phase {
        phase(self.state)
    }

    fn holds(&self) -> bool {
        self.kind == StateKind::Task && self.phase() == Phase::Holding
    }

    pub fn is_held(&self) -> bool {
        self.holds() && self.held_as != "revocable_allocated"
    }

    pub fn counted_as(&self) -> Option<Name> {
        self.holds().then_some(self.held_as).or((self.phase() == Phase::Waiting).then_some("pending"))
    }

    pub fn total(&self, resource: Name) -> i64 {
        self.resources.get(resource).unwrap_or(&0) * self.count
    }
}

pub struct Row {
    pub path: Name,
    pub value: Name,
    idle_since: Option<i64>,
    pub counters: Counters,
}

impl Naive {
    pub fn count_entries(&mut self, path: Name, kind: StateKind, state: Name, count: i64) {
        self.count(path, &format!("{}_entered_total", noun(kind)), &format!("state=\"{state}\""), count as f64);
    }

    /// What a histogram's samples rise by.
    fn observation(&self, family: &str, nanos: i64, count: i64) -> Vec<(String, String, f64)> {
        let bounds =
            self.bounds.iter().filter(|&&bound| nanos as u64 <= bound).map(|&bound| Number::seconds(bound).to_string());
        let buckets = bounds.chain(["+Inf".to_owned()]).map(|bound| ("bucket", format!("le=\"{bound}\""), 1.0));
        let samples = buckets.chain([("count", String::new(), 1.0), ("sum", String::new(), nanos as f64 / 1e9)]);
        samples.map(|(suffix, labels, more)| (format!("{family}_{suffix}"), labels, more * count as f64)).collect()
    }

    fn observe(&mut self, path: Name, family: &str, nanos: i64, count: i64) {
        self.observation(family, nanos, count)
            .into_iter()
            .for_each(|(name, labels, more)| self.count(path, &name, &labels, more));
    }

    pub fn tasks_of(&self, dimension: usize, row: &Row) -> Vec<&Live> {
        self.tasks().filter(|task| task.path == row.path && task.values[dimension] == Some(row.value)).collect()
    }

    pub fn advance_ledger(&mut self, nanos: i64, seconds: f64) {
        for task in self.tasks().cloned().collect::<Vec<_>>() {
            if let Some(cause) = task.cause {
                self.count(
                    task.path,
                    "waiting_seconds_total",
                    &format!("cause=\"{cause}\""),
                    task.count as f64 * seconds,
                );
            }
        }
        for dimension in 0..DIMENSIONS.len() {
            for (index, name) in (0..self.rows[dimension].len()).flat_map(|index| TYPES.map(|name| (index, name))) {
                let tasks =
                    self.tasks_of(dimension, &self.rows[dimension][index]).into_iter().filter(|task| task.is_held());
                let held = tasks.map(|task| task.total(name)).sum::<i64>().max(0) as f64 / 1000.0;
                let counters = &mut self.rows[dimension][index].counters;
                raise(counters, "resource_seconds_total", &format!("resource=\"{name}\""), held * seconds);
            }
        }
        for live in self.live.values_mut() {
            match live.phase() {
                Phase::Waiting => live.wait = live.wait.map(|wait| wait + nanos),
                Phase::Holding => live.run += nanos,
                _ => {}
            }
        }
    }

    pub fn note_idle_rows(&mut self) {
        for dimension in 0..DIMENSIONS.len() {
            for index in 0..self.rows[dimension].len() {
                let is_idle = self.tasks_of(dimension, &self.rows[dimension][index]).is_empty();
                let since = &mut self.rows[dimension][index].idle_since;
                *since = is_idle.then_some(since.unwrap_or(self.now));
            }
        }
    }

    /// Gives the value that the task ends up with.
    fn choose_row(&mut self, dimension: usize, path: Name, value: Name) -> Name {
        let (rows, now) = (&mut self.rows[dimension], self.now);
        if rows.iter().any(|row| (row.path, row.value) == (path, value)) {
            return value;
        }
        if value != OTHER && rows.iter().filter(|row| row.value != OTHER).count() == DIMENSIONS[dimension].1 {
            let named = rows.iter().enumerate().filter(|(_, row)| row.value != OTHER);
            match named.filter_map(|(index, row)| Some((row.idle_since?, index))).min() {
                Some((since, index)) if now - since >= HOUR => drop(rows.remove(index)),
                _ => return self.choose_row(dimension, path, OTHER),
            }
        }
        rows.push(Row { path, value, idle_since: None, counters: Counters::new() });
        value
    }

    /// Takes up to so many tasks out of a live id.
    fn take(&mut self, kind: StateKind, id: Name, most: Option<i64>) -> Option<Live> {
        let live = self.live.get_mut(&(noun(kind), id))?;
        let taken = Live { count: most.map_or(live.count, |most| most.min(live.count)), ..live.clone() };
        live.count -= taken.count;
        live.seen = self.marks;
        self.live.retain(|_, live| live.count > 0);
        Some(taken)
    }

    fn count_growth(&mut self, old: &Live, growth: i64) {
        self.count_entries(old.path, old.kind, old.state, growth.max(0));
        if old.holds() {
            self.count(
                old.path,
                if growth > 0 { "allocations_total" } else { "releases_total" },
                "",
                growth.abs() as f64,
            );
        }
    }

    fn count_release(&mut self, old: &Live, told: &Told) {
        self.count(old.path, "releases_total", "", old.count as f64);
        self.observe(old.path, "run_seconds", old.run, old.count);
        if told.by.is_none() && told.state != "evicted" && (old.by.is_none() || told.state == "finished") {
            return;
        }
        self.count(old.path, "preempted_total", "", old.count as f64);
        for name in TYPES.into_iter().filter(|_| !told.kept) {
            let lost = old.total(name).max(0) as f64 / 1000.0 * old.run as f64 / 1e9;
            self.count(old.path, "lost_resource_seconds_total", &format!("resource=\"{name}\""), lost);
        }
        let by = told.by.or(old.by).unwrap_or("(unknown)");
        let has_room = self.queues.values().flat_map(|queue| queue.pairs.keys()).filter(|by| **by != OTHER).count()
            < self.max_pairs;
        let pairs = &mut self.queue(old.path).pairs;
        *pairs.entry(if has_room || pairs.contains_key(by) { by } else { OTHER }).or_default() += old.count as f64;
    }

    fn count_transition(&mut self, old: Option<&Live>, new: &Live, told: &Told) {
        if old.is_none_or(|old| old.state != new.state) {
            self.count_entries(new.path, new.kind, new.state, new.count);
            *self.statuses.entry(new.state).or_default() += if told.reason.is_empty() { 0.0 } else { new.count as f64 };
        }
        if let Some(old) = old.filter(|old| old.holds() && !new.holds()) {
            self.count_release(old, told);
        }
        if new.kind == StateKind::Task && new.phase() == Phase::Ended && old.is_some_and(|old| old.wait.is_some()) {
            self.count(new.path, "abandoned_total", "", new.count as f64);
        }
        if new.phase() != Phase::Holding || old.is_some_and(|old| old.phase() == Phase::Holding) {
            return;
        }
        self.count(new.path, "allocations_total", "", if new.holds() { new.count as f64 } else { 0.0 });
        if let Some(wait) = told.waited.map(|waited| waited.max(0)).or(old.and_then(|old| old.wait)) {
            self.observe(new.path, if new.holds() { "wait_seconds" } else { "app_wait_seconds" }, wait, new.count);
            let samples = self.observation("wait_seconds", wait, new.count);
            if let Some(row) =
                self.rows[0].iter_mut().find(|row| row.path == new.path && Some(row.value) == new.values[0])
            {
                samples.into_iter().for_each(|(name, labels, more)| raise(&mut row.counters, &name, &labels, more));
            }
        }
    }

    /// What a report of a live state makes of the tasks.
    fn updated(&mut self, old: Option<&Live>, told: &Told) -> Live {
        let (phase, age) = (phase(told.state), told.restored_age.map(|age| age.max(0)));
        let (wait, same_run) = (old.and_then(|old| old.wait), old.filter(|old| old.phase() == Phase::Holding));
        let values = [0, 1].map(|dimension| {
            let value = told.dimensions[dimension].or(old.and_then(|old| old.values[dimension]))?;
            Some(self.choose_row(dimension, told.path, value))
        });
        Live {
            kind: told.kind,
            path: told.path,
            state: told.state,
            resources: old.filter(|_| told.resources.is_empty()).map_or(&told.resources, |old| &old.resources).clone(),
            held_as: told.held_as.unwrap_or("allocated"),
            count: told.count.or(old.map(|old| old.count)).unwrap_or(1),
            together: told.together || old.is_some_and(|old| old.together),
            cause: (phase == Phase::Waiting).then(|| told.cause.or(old.and_then(|old| old.cause)).unwrap_or("unknown")),
            wait: match phase {
                Phase::Waiting => age.or(told.waited.map(|waited| waited.max(0))).or(wait).or(Some(0)),
                Phase::Paused => wait,
                _ => None,
            },
            run: age.or(same_run.map(|old| old.run)).unwrap_or(0),
            by: told.by.or(same_run.and_then(|old| old.by)).filter(|_| phase == Phase::Holding),
            values,
            seen: self.marks,
        }
    }

    pub fn report(&mut self, told: &Told) -> bool {
        let ends = phase(told.state) == Phase::Ended;
        let own = self.take(told.kind, told.id, told.count.filter(|_| ends));
        let mut old = own.or_else(|| self.take(told.kind, told.from?, told.count.or(Some(1))));
        let new = match &old {
            None if told.existing || ends => return told.existing,
            Some(old) if ends => Live { state: told.state, ..old.clone() },
            _ => self.updated(old.as_ref(), told),
        };
        if told.restored_age.is_none() {
            if let Some(old) = &mut old {
                self.count_growth(old, new.count - old.count);
                old.count = new.count;
            }
            self.count_transition(old.as_ref(), &new, told);
        }
        if !ends {
            let seen =
                new.counted_as().into_iter().flat_map(|state| new.resources.keys().map(move |name| (state, *name)));
            self.queue(new.path).seen.extend(seen);
            self.live.insert((noun(told.kind), told.id), new);
        }
        true
    }

    pub fn sweep(&mut self, top: Name, kind: Option<StateKind>, ending: Option<Name>, mark: usize) {
        if mark == 0 {
            return;
        }
        self.last_sweep = Some(self.now);
        let Some(kind) = kind else {
            return self.nodes.retain(|_, (node, seen)| *seen >= mark || !is_within(node.top, top));
        };
        let unseen =
            self.live.iter().filter(|(_, live)| live.kind == kind && live.seen < mark && is_within(live.path, top));
        for (id, count) in unseen.map(|((_, id), live)| (*id, live.count)).collect::<Vec<_>>() {
            self.swept += if kind == StateKind::Task { count } else { 0 };
            match ending {
                Some(ending) => assert!(self.report(&Told::plain(kind, id, "", ending))),
                None => drop(self.take(kind, id, None)),
            }
        }
    }
}
