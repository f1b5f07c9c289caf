//! The captured series of instruments, given to their queues and summed upward.

use super::Selection;
use super::queues::ShownQueue;
use crate::base::label::Label;
use crate::instruments::{Family, FamilyReading, Owner, Reading};
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct ShownSeries {
    /// An index in `Snapshot::queues`: 0 for the cluster, and in a family without queues.
    pub queue: usize,
    pub labels: Arc<[Label]>,
    pub reading: Reading,
    /// When it began to count from 0, in nanoseconds since 1970.
    pub start_time: i64,
}

pub struct ShownFamily {
    pub family: Arc<Family>,
    /// In order of queue, then of labels. Empty if the family was not selected.
    pub series: Vec<ShownSeries>,
    unanswered: Vec<Arc<[Label]>>,
}

impl ShownFamily {
    /// Whether a series with these label values is missing because its pull gauge was late or failed.
    pub fn is_unanswered(&self, values: &[&str]) -> bool {
        self.unanswered.iter().any(|labels| labels.iter().map(Label::value).eq(values.iter().copied()))
    }

    /// The reading with these label values, outside any queue.
    pub fn get(&self, values: &[&str]) -> Option<&Reading> {
        let has_values = |series: &&ShownSeries| series.labels.iter().map(Label::value).eq(values.iter().copied());
        self.series.iter().take_while(|series| series.queue == 0).find(has_values).map(|series| &series.reading)
    }
}

pub(super) fn show(
    FamilyReading { family, series, unanswered }: FamilyReading,
    queues: &[ShownQueue],
    indexes: &[usize],
    selection: &Selection,
    roll_up: bool,
    start_time: i64,
) -> ShownFamily {
    let placed = series.into_iter().filter_map(|series| {
        let queue = queues.binary_search_by_key(&series.queue, |shown| shown.queue.key.serial).ok()?;
        Some(ShownSeries { queue, labels: series.labels, reading: series.reading, start_time })
    });
    let summed = roll_up && family.declared.owner == Owner::SummedQueue;
    let mut series = if summed { sum_upward(placed, queues, start_time) } else { placed.collect() };
    series.retain(|series| queues[series.queue].is_selected(selection));
    series.iter_mut().for_each(|series| series.queue = indexes[series.queue]);
    ShownFamily { series, family, unanswered }
}

fn sum_upward(series: impl Iterator<Item = ShownSeries>, queues: &[ShownQueue], start_time: i64) -> Vec<ShownSeries> {
    let mut open: BTreeMap<_, _> = series.map(|series| ((series.queue, series.labels), series.reading)).collect();
    let mut complete = Vec::new();
    while let Some(((queue, labels), reading)) = open.pop_last() {
        if let Some(parent) = queues[queue].parent {
            open.entry((parent, labels.clone()))
                .and_modify(|sum| sum.absorb(&reading))
                .or_insert_with(|| reading.clone());
        }
        complete.push(ShownSeries { queue, labels, reading, start_time });
    }
    complete.reverse();
    complete
}
