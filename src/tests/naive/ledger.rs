//! The rules of a report, one step after another.

use super::event::{DIMENSIONS, Name, Set, TYPES, Told, phase};
use super::model::{Counters, Naive, is_within, noun, raise};
use crate::base::number::Number;
use crate::model::{Phase, StateKind};
use std::collections::BTreeMap;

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
    pub app: Option<Name>,
    name: Option<Name>,
    note: Option<Name>,
    pub spread: bool,
    /// Of each task, in units times seconds.
    unsaved: BTreeMap<Name, f64>,
    /// The marks that had been taken at its last report.
    pub seen: usize,
    /// A list whose mark is below this is stale.
    pub outdates: usize,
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

    /// Tasks that join have done no work, and those that leave take theirs along.
    fn grown_to(&self, count: i64) -> Live {
        let share = (self.count as f64 / count as f64).min(1.0);
        let unsaved = self.unsaved.iter().map(|(name, work)| (*name, work * share)).collect();
        Live { count, unsaved, ..self.clone() }
    }

    /// Adds to the unsaved work.
    fn work(&mut self, nanos: i64) {
        for (name, amount) in &self.resources {
            *self.unsaved.entry(name).or_default() += *amount.max(&0) as f64 / 1000.0 * nanos as f64 / 1e9;
        }
    }

    pub fn total(&self, resource: Name) -> i64 {
        self.resources.get(resource).unwrap_or(&0) * self.count
    }
}

pub struct Row {
    pub path: Name,
    pub value: Name,
    pub idle_since: Option<i64>,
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
                Phase::Holding => {
                    live.run += nanos;
                    live.work(nanos);
                }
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
    fn take(&mut self, kind: StateKind, id: Name, most: Option<i64>, outdates: usize) -> Option<Live> {
        let live = self.live.get_mut(&(noun(kind), id))?;
        let taken = Live { count: most.map_or(live.count, |most| most.min(live.count)), ..live.clone() };
        live.count -= taken.count;
        live.seen = self.marks;
        live.outdates = live.outdates.max(outdates);
        Some(taken)
    }

    fn note_ending(&mut self, id: (Name, Name), outdates: usize) {
        let known = self.ended.entry(id).or_default();
        *known = outdates.max(*known);
    }

    /// An id that has no task left has ended.
    fn forget_empty_ids(&mut self) {
        for (id, live) in self.live.clone().into_iter().filter(|(_, live)| live.count == 0) {
            self.note_ending(id, live.outdates);
            self.live.remove(&id);
        }
    }

    pub fn find(&self, text: Name) -> Vec<String> {
        let tasks = self.live.iter().filter(|(_, live)| live.kind == StateKind::Task);
        let found = tasks.filter(|((_, id), task)| [Some(*id), task.app, task.name].contains(&Some(text)));
        found.map(|((_, id), task)| format!("{id} {:?} {}", [task.app, task.name, task.note], task.spread)).collect()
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
        if told.by.is_some() || told.state == "evicted" || old.by.is_some() && told.state != "finished" {
            self.count_preemption(old, told);
        }
    }

    fn count_preemption(&mut self, victims: &Live, told: &Told) {
        let (path, count) = (victims.path, victims.count as f64);
        self.count(path, "preempted_total", "", count);
        for (name, unsaved) in victims.unsaved.iter().filter(|_| !told.kept) {
            self.count(path, "lost_resource_seconds_total", &format!("resource=\"{name}\""), unsaved * count);
        }
        let mut by = told.by.or(victims.by).unwrap_or("(unknown)");
        let pairs = self.queues.iter().flat_map(|(path, queue)| queue.pairs.iter().map(move |pair| (*path, pair)));
        let named = pairs.filter(|(_, (by, _))| **by != OTHER);
        let named: Vec<_> = named.map(|(path, (by, &(_, rose, order)))| (order, rose, path, *by)).collect();
        if by != OTHER && named.len() == self.max_pairs && !self.queues[path].pairs.contains_key(by) {
            match named.into_iter().min() {
                Some((_, rose, path, by)) if self.now - rose >= HOUR => drop(self.queue(path).pairs.remove(by)),
                _ => by = OTHER,
            }
        }
        self.pair_rises += 1;
        let (now, order, pair) = (self.now, self.pair_rises, self.queue(path).pairs.entry(by).or_default());
        *pair = (pair.0 + count, now, order);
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
        let cause =
            (phase == Phase::Waiting).then(|| told.cause.or(old.and_then(|old| old.cause)).unwrap_or("unknown"));
        let count = told.count.or(old.map(|old| old.count)).unwrap_or(1);
        let for_the_same_reason =
            old.filter(|old| if cause.is_some() { old.cause == cause } else { old.state == told.state });
        let goes_on = match phase {
            Phase::Holding => age.is_none() && !told.kept,
            Phase::Paused => told.kept || same_run.is_none(),
            _ => false,
        };
        let is_shrunk = same_run.is_some_and(|old| count < old.count);
        let mut new = Live {
            kind: told.kind,
            path: told.path,
            state: told.state,
            resources: old.filter(|_| told.resources.is_empty()).map_or(&told.resources, |old| &old.resources).clone(),
            held_as: told.held_as.unwrap_or("allocated"),
            count,
            together: told.together || old.is_some_and(|old| old.together),
            cause,
            wait: match phase {
                Phase::Waiting => age.or(told.waited.map(|waited| waited.max(0))).or(wait).or(Some(0)),
                Phase::Paused => age.filter(|&age| age > 0).or(wait),
                _ => None,
            },
            run: age.or(same_run.map(|old| old.run)).unwrap_or(0),
            by: (told.by.filter(|_| !is_shrunk).or(same_run.and_then(|old| old.by)))
                .filter(|_| phase == Phase::Holding && !told.spared),
            values,
            app: told.app.or(old.and_then(|old| old.app)),
            name: told.name.or(old.and_then(|old| old.name)),
            note: told.note.or(for_the_same_reason.and_then(|old| old.note)).filter(|_| phase != Phase::Holding),
            spread: told.spread || old.is_some_and(|old| old.spread),
            unsaved: old.filter(|_| goes_on).map(|old| old.grown_to(count).unsaved).unwrap_or_default(),
            seen: self.marks,
            outdates: told.mark.unwrap_or(self.marks + 1),
        };
        new.work(age.filter(|_| phase == Phase::Holding).unwrap_or(0));
        new
    }

    pub fn report(&mut self, told: &Told) -> bool {
        let (id, outdates) = ((noun(told.kind), told.id), told.mark.unwrap_or(self.marks + 1));
        let known = self.live.get(&id).map(|live| &live.outdates).or(self.ended.get(&id));
        if known.is_some_and(|&known| outdates < known) {
            return true;
        }
        self.take_report(told, outdates)
    }

    fn take_report(&mut self, told: &Told, outdates: usize) -> bool {
        let (id, ends) = ((noun(told.kind), told.id), phase(told.state) == Phase::Ended);
        let own = self.take(told.kind, told.id, told.count.filter(|_| ends), outdates);
        if ends && own.is_none() {
            self.note_ending(id, outdates);
        }
        let mut old = own.or_else(|| self.take(told.kind, told.from?, told.count.or(Some(1)), outdates));
        let path = old.as_ref().filter(|_| told.is_orphan).map_or(told.path, |old| old.path);
        let told = &Told { path, ..told.clone() };
        let new = match &old {
            None if told.existing || ends => return told.existing,
            Some(old) if ends => Live { state: told.state, ..old.clone() },
            _ => self.updated(old.as_ref(), told),
        };
        self.adjusted += usize::from(!ends && (told.is_orphan || old.is_none() && told.from.is_some()));
        if told.restored_age.is_none() {
            if let Some(old) = &mut old {
                self.count_growth(old, new.count - old.count);
                if old.holds() && new.count < old.count && told.by.is_some() {
                    self.count_preemption(&Live { count: old.count - new.count, ..old.clone() }, told);
                }
                *old = old.grown_to(new.count);
            }
            self.count_transition(old.as_ref(), &new, told);
        }
        if !ends {
            let seen =
                new.counted_as().into_iter().flat_map(|state| new.resources.keys().map(move |name| (state, *name)));
            self.queue(new.path).seen.extend(seen);
            self.live.insert(id, new);
        }
        self.forget_empty_ids();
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
                Some(ending) => assert!(self.take_report(&Told::plain(kind, id, "", ending), mark)),
                None => drop(self.take(kind, id, None, mark)),
            }
            self.forget_empty_ids();
        }
    }
}
