//! Opening the series of a family.

use super::store::key;
use super::{Registry, Series};
use crate::base::error::{Result, ensure, quoted};
use crate::instruments::{BuiltIn, Callback, Family, Kind, MAX_VALUE, Owner, PullGauge};
use crate::model::QueueKey;
use std::sync::Arc;

pub(super) fn check_queue(family: &Family, queue: Option<QueueKey>) -> Result<()> {
    let allowed = family.declared.owner != Owner::Registry || queue.is_none_or(|queue| queue == QueueKey::CLUSTER);
    ensure!(allowed, InvalidArgument, "the family {} does not belong to queues", quoted(&family.name));
    Ok(())
}

fn check_shape(family: &Family, kind: Kind, values: &[&str]) -> Result<()> {
    let (name, is) = (&family.name, family.kind());
    ensure!(is == kind, InvalidArgument, "the family {} is a {is:?}, not a {kind:?}", quoted(name));
    let (wanted, given) = (family.declared.labels.len(), values.len());
    ensure!(wanted == given, InvalidArgument, "the family {} takes {wanted} label values, not {given}", quoted(name));
    Ok(())
}

fn write_whole_number(series: &Series, number: u64) -> Result<()> {
    ensure!(series.pull_gauge().is_none(), Conflict, "a pull gauge gives this series its value");
    match series.family.kind() {
        Kind::Counter => series.count(number),
        Kind::Gauge => series.set(number as f64),
        Kind::Histogram => series.record(number),
    };
    Ok(())
}

impl Registry {
    fn admit_values(&self, values: &[&str]) -> Result<()> {
        values.iter().try_for_each(|value| self.options.limits.admit_text(value, "bytes in a label value"))
    }

    /// No queue is the cluster. A series that exists costs a read lock and a lookup, and no allocation.
    pub fn open(
        self: &Arc<Self>,
        family: &Arc<Family>,
        kind: Kind,
        queue: Option<QueueKey>,
        values: &[&str],
    ) -> Result<Arc<Series>> {
        self.open_with(family, kind, queue, values, None)
    }

    pub fn open_pull_gauge(
        self: &Arc<Self>,
        family: &Arc<Family>,
        queue: Option<QueueKey>,
        values: &[&str],
        callback: Callback,
    ) -> Result<Arc<Series>> {
        self.open_with(family, Kind::Gauge, queue, values, Some(&Arc::new(PullGauge::new(callback))))
    }

    pub fn open_built_in(self: &Arc<Self>, built_in: BuiltIn, values: &[&str]) -> Result<Arc<Series>> {
        let family = self.store()?.built_in(built_in).clone();
        self.open(&family, family.kind(), None, values)
    }

    fn open_with(
        self: &Arc<Self>,
        family: &Arc<Family>,
        kind: Kind,
        queue: Option<QueueKey>,
        values: &[&str],
        pull_gauge: Option<&Arc<PullGauge>>,
    ) -> Result<Arc<Series>> {
        check_shape(family, kind, values)?;
        check_queue(family, queue)?;
        let queue = queue.unwrap_or(QueueKey::CLUSTER);
        self.admit_values(values)?;
        let key = key::probe(queue.serial, values);
        if let Some(series) = self.store()?.tables[family.id].shared(&key, pull_gauge.is_some())? {
            return Ok(series.clone());
        }
        let mut store = self.store_mut()?;
        let table = &mut store.tables[family.id];
        if let Some(series) = table.shared(&key, pull_gauge.is_some())? {
            return Ok(series.clone());
        }
        // Asked under the store's lock: a queue's removal looks for its series only after it has left the model.
        let in_partition = match queue {
            QueueKey::CLUSTER => Some(false),
            _ => self.model()?.queue(queue).ok().map(|live| live.partition.is_some()),
        };
        if let Some(in_partition) = in_partition {
            let clashes = in_partition && family.declared.labels.iter().any(|label| label == "partition");
            ensure!(!clashes, Conflict, "the family {} has a label \"partition\" of its own", quoted(&family.name));
            return table.create(self, queue, values, pull_gauge);
        }
        drop(store);
        // A queue can be removed at any time, so opening a series in one gives an orphan, not an error.
        let orphan = Series::new(self, family, queue, key[..].into(), pull_gauge, false)?;
        orphan.mark_removed();
        orphan.give_cells_back();
        Ok(orphan)
    }

    /// Adds to, sets or records in a series of a built-in family, for hosts that keep no handle.
    pub fn write_built_in(self: &Arc<Self>, built_in: BuiltIn, values: &[&str], number: u64) -> Result<()> {
        ensure!(number <= MAX_VALUE, InvalidNumber, "{number} is negative or beyond 2^63");
        self.admit_values(values)?;
        let key = key::probe(QueueKey::CLUSTER.serial, values);
        if let Some(series) = self.store()?.tables[built_in as usize].series(&key) {
            return write_whole_number(series, number);
        }
        write_whole_number(&*self.open_built_in(built_in, values)?, number)
    }
}
