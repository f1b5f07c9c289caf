//! A queue's tasks by user, priority or whatever else the host has declared.

use crate::base::clock::{Time, elapsed};
use crate::base::distribution::Distribution;
use crate::base::layout::Layout;
use crate::base::number::Fixed;
use crate::model::amounts::Amount;
use crate::model::collections::{ByNumber, Footprint, Frozen, IDLE_NANOS, OTHER, Row, Rows, Sparse};
use crate::model::key::QueueKey;
use crate::model::ledger::transition::{Side, TaskRows, Transition};
use crate::model::moment::Moment;
use crate::model::names::{Dimension, Phase, ResourceId};
use crate::model::values::Integrated;
use std::collections::BTreeMap;
use std::num::NonZeroU32;

#[derive(Clone, Debug, Default)]
pub struct PhaseValues {
    pub tasks: i64,
    pub resources: Sparse<ResourceId, Fixed>,
}

#[derive(Clone, Debug, Default)]
pub struct DimensionValues {
    pub waiting: PhaseValues,
    /// Revocable resources included.
    pub holding: PhaseValues,
    pub held: Sparse<ResourceId, Integrated>,
    pub waits: Distribution,
    live_ids: u32,
    /// When it lost its last live task.
    idle_since: Time,
    /// The order in which the rows were made, from 1.
    serial: u64,
}

impl Footprint for DimensionValues {
    fn bytes(&self) -> usize {
        let resources = self.waiting.resources.bytes() + self.holding.resources.bytes();
        size_of::<Self>() + resources + self.held.bytes() + self.waits.bytes()
    }
}

impl DimensionValues {
    #[inline(always)]
    fn gauges(&mut self, side: &Side, tasks: i64, now: Moment) {
        let phase = match (side.standing.cause(), side.standing.held_as()) {
            (Some(_), _) => &mut self.waiting,
            (_, Some(_)) => &mut self.holding,
            _ => return,
        };
        phase.tasks += tasks;
        for (resource, more) in side.times(tasks) {
            *phase.resources.entry(resource) += more;
            if side.standing.is_held() {
                self.held.entry(resource).add(more, now);
            }
        }
    }
}

#[derive(Default)]
struct DimensionRows {
    rows: Rows<DimensionValues>,
    /// The rows that have no live task, by `idle_since` and `serial`.
    idle: BTreeMap<(Time, u64), u32>,
    rows_made: u64,
}

impl DimensionRows {
    fn choose(&mut self, queue: QueueKey, value: &str, dimension: &Dimension, has_room: bool, now: Time) -> u32 {
        if let Some(row) = self.rows.find(queue, value) {
            return row;
        }
        let is_full = |rows: &Rows<_>| !has_room || rows.named() as u64 >= dimension.rows;
        if let Some((&(since, _), &row)) = self.idle.first_key_value()
            && has_room
            && is_full(&self.rows)
            && value != OTHER
            && elapsed(since, now) >= IDLE_NANOS
        {
            self.remove(row);
        }
        self.rows.open(queue, &dimension.name, value, !is_full(&self.rows), now)
    }

    fn remove(&mut self, row: u32) {
        let values = &self.rows.get(row).values;
        self.idle.remove(&(values.idle_since, values.serial));
        self.rows.remove(row);
    }

    fn join(&mut self, row: u32) {
        let values = self.rows.values_mut(row);
        values.live_ids += 1;
        if values.serial == 0 {
            self.rows_made += 1;
            values.serial = self.rows_made;
        } else if values.live_ids == 1 {
            self.idle.remove(&(values.idle_since, values.serial));
        }
    }

    fn leave(&mut self, row: u32, now: Time) {
        let is_named = self.rows.get(row).label.value() != OTHER;
        let values = self.rows.values_mut(row);
        values.live_ids -= 1;
        if values.live_ids == 0 && is_named {
            values.idle_since = now;
            self.idle.insert((now, values.serial), row);
        }
    }
}

/// A task's rows count from 1, which keeps them small.
fn slot(row: NonZeroU32) -> u32 {
    row.get() - 1
}

#[derive(Default)]
pub struct Dimensions {
    dimensions: Vec<DimensionRows>,
    task_rows: ByNumber<TaskRows>,
}

impl Dimensions {
    /// Gives its index.
    pub fn add_dimension(&mut self) -> usize {
        self.dimensions.push(DimensionRows::default());
        self.dimensions.len() - 1
    }

    /// For each dimension, its rows and how many of them count toward its limit.
    pub fn freeze(&self) -> Vec<(Frozen<Row<DimensionValues>>, usize)> {
        self.dimensions.iter().map(|dimension| (dimension.rows.freeze(), dimension.rows.named())).collect()
    }

    pub fn copied_bytes(&self) -> usize {
        self.dimensions.iter().map(|dimension| dimension.rows.copied_bytes()).fold(0, usize::wrapping_add)
    }

    /// What a capture shares.
    pub fn shared_bytes(&self) -> usize {
        self.dimensions.iter().map(|dimension| dimension.rows.shared_bytes()).sum()
    }

    pub fn bytes(&self) -> usize {
        self.task_rows.bytes() + self.dimensions.iter().map(|dimension| dimension.rows.bytes()).sum::<usize>()
    }

    /// Whether the task has each value that is given.
    #[inline(always)]
    pub fn has(&self, task: u32, given: &[&str]) -> bool {
        self.dimensions.is_empty()
            || self.values_of(task).zip(given).all(|(had, given)| given.is_empty() || had == *given)
    }

    /// Whether a row that the task would count in is missing, or has never had one of these types in that phase.
    pub fn lack(&self, task: u32, queue: QueueKey, given: &[&str], phase: Phase, amounts: &[Amount]) -> bool {
        let values = self.values_of(task).zip(given).map(|(had, given)| if given.is_empty() { had } else { given });
        values.zip(&self.dimensions).filter(|(value, _)| !value.is_empty()).any(|(value, dimension)| {
            dimension.rows.find(queue, value).or_else(|| dimension.rows.find(queue, OTHER)).is_none_or(|row| {
                let row = &dimension.rows.get(row).values;
                let had = if phase == Phase::Waiting { &row.waiting } else { &row.holding };
                amounts.iter().any(|amount| had.resources.get(amount.resource).is_none())
            })
        })
    }

    #[inline(always)]
    pub fn rows_of(&self, task: u32) -> TaskRows {
        self.task_rows.get(task)
    }

    /// The task's value in each dimension that has been declared, or an empty one.
    pub fn values_of(&self, task: u32) -> impl Iterator<Item = &str> {
        let rows = self.dimensions.iter().zip(self.rows_of(task));
        rows.map(|(dimension, row)| row.map_or("", |row| dimension.rows.get(slot(row)).label.value()))
    }

    pub fn take_task_rows(&mut self) -> ByNumber<TaskRows> {
        std::mem::take(&mut self.task_rows)
    }

    /// Renews a task's rows where a report gives a value, or moves it to this queue.
    pub fn choose(
        &mut self,
        rows: &mut TaskRows,
        queue: QueueKey,
        given: &[&str],
        declared: &[Dimension],
        has_room: bool,
        now: Time,
    ) {
        for (((row, dimension), given), declared) in rows.iter_mut().zip(&mut self.dimensions).zip(given).zip(declared)
        {
            let chosen = match row.map(|row| dimension.rows.get(slot(row))) {
                Some(last) if last.queue == queue && (given.is_empty() || *given == last.label.value()) => continue,
                Some(last) if given.is_empty() => {
                    let label = last.label.clone();
                    dimension.choose(queue, label.value(), declared, has_room, now)
                }
                None if given.is_empty() => continue,
                _ => dimension.choose(queue, given, declared, has_room, now),
            };
            *row = NonZeroU32::new(chosen + 1);
        }
    }

    #[inline(always)]
    pub fn accumulate(&mut self, transition: &Transition, declared: &[Dimension], layout: &Layout) {
        let (before, after, now) = (transition.before(), transition.after.as_ref(), transition.now);
        for (index, dimension) in self.dimensions.iter_mut().enumerate() {
            let [old, new] = [before, after].map(|side| side.and_then(|side| Some((side, slot(side.rows[index]?)))));
            let stays = old.map(|(_, row)| row) == new.map(|(_, row)| row);
            if let Some((side, row)) = old {
                dimension.rows.values_mut(row).gauges(side, -i64::from(side.standing.count), now);
                if !stays {
                    dimension.leave(row, now.real);
                }
            }
            if let Some((side, row)) = new {
                let values = dimension.rows.values_mut(row);
                values.gauges(side, side.standing.count.into(), now);
                if let Some(wait) =
                    transition.event.and_then(|event| event.wait).filter(|_| declared[index].keeps_waits)
                {
                    values.waits.record(layout, wait, side.standing.count.into());
                }
                if !stays {
                    dimension.join(row);
                }
            }
        }
        if let Some(after) = after.filter(|after| after.rows != self.rows_of(transition.number)) {
            *self.task_rows.get_mut(transition.number) = after.rows;
        }
    }

    /// Zeroes the counters of one of the queue's rows from `from` on, or drops the row if it has no live task.
    /// Gives where to go on from.
    pub fn reset_next(&mut self, queue: u32, from: (usize, u32), now: Moment) -> Option<(usize, u32)> {
        let (index, row) = self.dimensions.iter().enumerate().skip(from.0).find_map(|(index, dimension)| {
            Some((index, dimension.rows.next_in(queue, if index == from.0 { from.1 } else { 0 })?))
        })?;
        let dimension = &mut self.dimensions[index];
        if dimension.rows.get(row).values.live_ids == 0 {
            dimension.remove(row);
        } else {
            let values = dimension.rows.values_mut(row);
            values.held.take_integrals(now);
            values.waits = Distribution::default();
        }
        Some((index, row + 1))
    }
}
