//! The series of one family.

use super::family::{Family, Kind, Owner};
use super::pull::{PullGauge, Pulled};
use super::series::{Instrument, Reading, Series};
use crate::base::error::{Result, ensure, quoted};
use crate::base::label::{Label, push_key};
use crate::base::limit::Limit;
use crate::base::limits::Limits;
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::Arc;

/// The serial number of a queue. The cluster's, 0, also serves families that have no queues.
pub type QueueSerial = u64;

/// The queue's serial, big-endian so that a queue's series are neighbours, then the label values.
#[derive(Clone)]
pub struct SeriesKey(SmallVec<[u8; 64]>);

impl SeriesKey {
    pub fn new(queue: QueueSerial, values: &[&str]) -> SeriesKey {
        let mut key = SmallVec::from_slice(&queue.to_be_bytes());
        push_key(&mut key, values);
        SeriesKey(key)
    }

    /// The same labels in another queue.
    pub fn in_queue(&self, queue: QueueSerial) -> SeriesKey {
        let mut key = self.clone();
        key.0[..size_of::<QueueSerial>()].copy_from_slice(&queue.to_be_bytes());
        key
    }
}

fn queue_of(key: &[u8]) -> Option<QueueSerial> {
    key.first_chunk().copied().map(QueueSerial::from_be_bytes)
}

/// How much of each limit the series take up.
#[derive(Default)]
pub(super) struct Use {
    pub series: usize,
    pub bytes: usize,
    pub pull_gauges: usize,
}

/// Series that have left the registry. Drop it with no lock held: that releases their callbacks.
#[must_use]
#[derive(Default)]
pub struct Discarded(Vec<Instrument>);

impl Drop for Discarded {
    fn drop(&mut self) {
        for instrument in &self.0 {
            if let Instrument::Pull(gauge) = instrument {
                gauge.remove();
            }
        }
    }
}

pub struct SeriesReading {
    pub queue: QueueSerial,
    pub labels: Arc<[Label]>,
    pub reading: Reading,
}

pub(super) struct Shelf {
    pub family: Arc<Family>,
    series: BTreeMap<Box<[u8]>, Series>,
}

impl Shelf {
    pub fn new(family: Arc<Family>) -> Shelf {
        Shelf { family, series: BTreeMap::new() }
    }

    pub fn get(&self, key: &SeriesKey) -> Option<&Series> {
        self.series.get(&key.0[..])
    }

    pub fn instruments(&self) -> impl Iterator<Item = &Instrument> {
        self.series.values().filter_map(|series| series.instrument.as_ref())
    }

    pub fn pull_gauges(&self) -> impl Iterator<Item = Arc<PullGauge>> {
        let gauges = (self.family.kind() == Kind::Gauge).then(|| self.instruments()).into_iter().flatten();
        gauges
            .filter_map(|instrument| if let Instrument::Pull(gauge) = instrument { Some(gauge.clone()) } else { None })
    }

    fn cell_bytes(&self) -> usize {
        self.family.shape().words() * size_of::<u64>()
    }

    /// Opens a series of cells, which may exist already, or makes one for a pull gauge, which may not.
    pub fn open(
        &mut self,
        key: &SeriesKey,
        values: &[&str],
        pull: Option<&Arc<PullGauge>>,
        used: &mut Use,
        limits: &Limits,
    ) -> Result<Instrument> {
        let (name, label_names) = (&self.family.name, &self.family.declared.labels);
        let (wanted, given) = (label_names.len(), values.len());
        ensure!(
            wanted == given,
            InvalidArgument,
            "the family {} takes {wanted} label values, not {given}",
            quoted(name)
        );
        let known = self.get(key);
        if let Some(instrument) = known.and_then(|series| series.instrument.as_ref()) {
            let shared = pull.is_none() && !matches!(instrument, Instrument::Pull(_));
            ensure!(shared, Conflict, "a pull gauge cannot share its series in the family {}", quoted(name));
            return Ok(instrument.clone());
        }
        let needed = Use {
            series: used.series + usize::from(known.is_none()),
            bytes: used.bytes + self.cell_bytes(),
            pull_gauges: used.pull_gauges + usize::from(pull.is_some()),
        };
        limits.admit(Limit::Series, needed.series, "series")?;
        limits.admit(Limit::SeriesBytes, needed.bytes, "bytes of cells")?;
        limits.admit(Limit::PullGauges, needed.pull_gauges, "pull gauges")?;
        *used = needed;
        let instrument = pull.map_or_else(|| Instrument::new(&self.family), |gauge| Instrument::Pull(gauge.clone()));
        let labels = label_names.iter().zip(values).map(|(name, value)| Label::new(name, value)).collect();
        let series =
            self.series.entry(key.0[..].into()).or_insert(Series { labels, instrument: None, inherited: None });
        Ok(series.instrument.insert(instrument).clone())
    }

    /// The series of one queue, or of all, that have all of these labels.
    pub fn matching(&self, queue: Option<QueueSerial>, labels: &[Label]) -> Vec<SeriesKey> {
        // Values for the leading labels narrow the search, so removing series one by one stays linear.
        let given = |name: &String| labels.iter().find(|label| label.name() == name).map(Label::value);
        let leading: Vec<&str> = self.family.declared.labels.iter().map_while(given).collect();
        let queue = queue.or((self.family.declared.owner == Owner::Registry).then_some(0));
        let prefix = queue.map(|queue| SeriesKey::new(queue, &leading).0).unwrap_or_default();
        let from_prefix = self.series.range::<[u8], _>((Bound::Included(&prefix[..]), Bound::Unbounded));
        from_prefix
            .take_while(|(key, _)| key.starts_with(&prefix))
            .filter(|(_, series)| labels.iter().all(|label| series.labels.contains(label)))
            .map(|(key, _)| SeriesKey(SmallVec::from_slice(key)))
            .collect()
    }

    /// The series of these queues, which are in order. It goes through whichever there are fewer of.
    pub fn of_queues(&self, queues: &[QueueSerial]) -> Vec<SeriesKey> {
        if queues.len() < self.series.len() {
            return queues.iter().flat_map(|&queue| self.matching(Some(queue), &[])).collect();
        }
        let wanted = |key: &[u8]| queue_of(key).is_some_and(|queue| queues.binary_search(&queue).is_ok());
        self.series.keys().filter(|key| wanted(key)).map(|key| SeriesKey(SmallVec::from_slice(key))).collect()
    }

    pub fn remove(&mut self, key: &SeriesKey, heir: Option<QueueSerial>, used: &mut Use, discarded: &mut Discarded) {
        let Some(series) = self.series.remove(&key.0[..]) else { return };
        used.series -= 1;
        self.bequeath(key, &series.labels, || series.legacy(), heir, used);
        if let Some(instrument) = series.instrument {
            used.bytes -= self.cell_bytes();
            used.pull_gauges -= usize::from(matches!(instrument, Instrument::Pull(_)));
            discarded.0.push(instrument);
        }
    }

    pub fn reset_counts(&mut self, key: &SeriesKey, heir: Option<QueueSerial>, used: &mut Use) {
        let Some(mut series) = self.series.remove(&key.0[..]) else { return };
        let legacy = series.reset_counts();
        self.bequeath(key, &series.labels, || legacy, heir, used);
        match series.instrument {
            Some(_) => drop(self.series.insert(key.0[..].into(), series)),
            None => used.series -= 1,
        }
    }

    /// Leaves a series' counts to an ancestor, so that no sum above it falls.
    fn bequeath(
        &mut self,
        key: &SeriesKey,
        labels: &Arc<[Label]>,
        legacy: impl FnOnce() -> Option<Reading>,
        heir: Option<QueueSerial>,
        used: &mut Use,
    ) {
        let Some(heir) = heir.filter(|_| self.family.declared.owner == Owner::SummedQueue) else { return };
        let Some(legacy) = legacy() else { return };
        let heir = self.series.entry(key.in_queue(heir).0[..].into()).or_insert_with(|| {
            used.series += 1;
            Series { labels: labels.clone(), instrument: None, inherited: None }
        });
        heir.inherited = Reading::sum(heir.inherited.take().into_iter().chain([legacy]));
    }

    /// The labels of the series whose pull gauges gave no value.
    pub fn unanswered(&self, pulled: &Pulled) -> Vec<Arc<[Label]>> {
        let gauges = (self.family.kind() == Kind::Gauge).then(|| self.series.values()).into_iter().flatten();
        gauges.filter(|series| series.read(pulled).is_none()).map(|series| series.labels.clone()).collect()
    }

    /// In order of queue, then of labels.
    pub fn read(&self, pulled: &Pulled) -> Vec<SeriesReading> {
        let read = |(key, series): (&[u8], &Series)| {
            Some(SeriesReading { queue: queue_of(key)?, labels: series.labels.clone(), reading: series.read(pulled)? })
        };
        self.series.iter().filter_map(|(key, series)| read((key, series))).collect()
    }
}
