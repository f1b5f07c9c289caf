//! The captured series of instruments: read, given to their queues, and summed upward.

use super::queues::ShownQueue;
use super::{Detail, Selection};
use crate::base::budget::Charge;
use crate::base::error::Result;
use crate::base::label::Label;
use crate::instruments::{BuiltIn, Family, Owner, Pulled, Reading};
use crate::registry::{Entry, FamilyCapture, Registry};
use std::collections::{BTreeMap, btree_map};
use std::sync::Arc;

const READINGS: &str = "the values of the series";
const SUMS: &str = "the sums of the series";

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
    _charge: Charge,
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

/// One built-in family, without a snapshot. No pull gauge runs, so their series are missing.
pub fn read_built_in(registry: &Registry, built_in: BuiltIn) -> Result<ShownFamily> {
    let (family, mut charge) = (registry.store()?.built_in(built_in).clone(), registry.budget.open());
    let captured = registry.capture_family(family, &mut charge)?;
    let reader =
        Reader { queues: &[], indexes: &[], selection: &Selection::ALL, roll_up: false, pulled: &Pulled::default() };
    reader.show(captured, charge)
}

pub(super) struct Reader<'a> {
    /// All that were captured.
    pub queues: &'a [ShownQueue],
    /// For each of those that is selected, its index in the snapshot.
    pub indexes: &'a [usize],
    pub selection: &'a Selection,
    pub roll_up: bool,
    pub pulled: &'a Pulled,
}

impl Reader<'_> {
    pub fn show(&self, FamilyCapture { family, entries }: FamilyCapture, mut charge: Charge) -> Result<ShownFamily> {
        let is_summed = self.roll_up && family.declared.owner == Owner::SummedQueue;
        let (mut series, mut sums, mut unanswered) = (Vec::new(), Sums::default(), Vec::new());
        if !is_summed {
            charge.grow(entries.len() * size_of::<ShownSeries>(), READINGS)?;
            series.reserve_exact(entries.len());
        }
        for (serial, entry) in entries {
            let Some(queue) = self.shown_in(serial, is_summed) else { continue };
            let Some(reading) = self.read(&family, &entry) else {
                unanswered.push(entry.labels.clone());
                continue;
            };
            let read = ShownSeries { queue, labels: entry.labels.clone(), reading, start_time: entry.start_time };
            let bytes = read.reading.heap_bytes();
            if is_summed {
                sums.add(read, bytes, &mut charge)?;
            } else {
                charge.grow(bytes, READINGS)?;
                series.push(read);
            }
        }
        if is_summed {
            series = sums.sum_upward(self.queues, &mut charge)?;
        }
        series
            .iter_mut()
            .filter(|series| series.queue != 0)
            .for_each(|series| series.queue = self.indexes[series.queue]);
        Ok(ShownFamily { family, series, unanswered, _charge: charge })
    }

    /// The index of the queue that shows a series: its own, or for a sum its nearest selected ancestor.
    fn shown_in(&self, serial: u64, is_summed: bool) -> Option<usize> {
        if serial == 0 {
            return Some(0);
        }
        let own = super::place_of(self.queues, serial)?;
        let mut upward = std::iter::successors(Some(own), |&index| self.queues[index].parent.filter(|_| is_summed));
        upward.find(|&index| self.queues[index].is_selected(self.selection))
    }

    fn read(&self, family: &Family, entry: &Entry) -> Option<Reading> {
        let reading = entry.read(self.pulled, self.selection.detail == Detail::LastWindow)?;
        Some(match &family.layout {
            Some(layout) if self.selection.detail == Detail::ClassicBuckets => reading.in_classic_buckets(layout),
            _ => reading,
        })
    }
}

type QueueAndLabels = (usize, Arc<[Label]>);

/// Readings, each with its start time.
#[derive(Default)]
struct Sums(BTreeMap<QueueAndLabels, (Reading, i64)>);

impl Sums {
    /// `unpaid` is what the term's reading adds to the page if it is kept as it is.
    fn add(&mut self, term: ShownSeries, unpaid: usize, charge: &mut Charge) -> Result<()> {
        match self.0.entry((term.queue, term.labels)) {
            btree_map::Entry::Vacant(free) => {
                // In a tree whose nodes may be half empty, and then in a list that may be.
                charge.grow(unpaid + 2 * size_of::<ShownSeries>(), SUMS)?;
                free.insert((term.reading, term.start_time));
                Ok(())
            }
            btree_map::Entry::Occupied(mut taken) => {
                let (sum, start_time) = taken.get_mut();
                let paid = sum.own_heap_bytes();
                sum.absorb(&term.reading);
                *start_time = term.start_time.min(*start_time);
                charge.grow(sum.own_heap_bytes().saturating_sub(paid), SUMS)
            }
        }
    }

    fn sum_upward(mut self, queues: &[ShownQueue], charge: &mut Charge) -> Result<Vec<ShownSeries>> {
        let mut complete = Vec::new();
        // Children come after their parents, so the last sum has all of its terms.
        while let Some(((queue, labels), (reading, start_time))) = self.0.pop_last() {
            if let Some(parent) = queues[queue].parent {
                let term = ShownSeries { queue: parent, labels: labels.clone(), reading: reading.clone(), start_time };
                self.add(term, 0, charge)?;
            }
            complete.push(ShownSeries { queue, labels, reading, start_time });
        }
        complete.reverse();
        Ok(complete)
    }
}
