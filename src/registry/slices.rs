//! Going through many series while holding the store's lock for only a few at a time.

use super::Registry;
use super::store::key::{self, Key, QueueSerial};
use super::store::{Entry, Table};
use crate::base::error::Result;
use crate::base::label::Label;
use crate::instruments::{Family, Kind, Owner};
use parking_lot::MappedRwLockWriteGuard;
use std::ops::Bound;
use std::sync::Arc;

/// Each of these takes about a tenth of a millisecond.
const ENTRIES_VISITED: usize = 512;
const SCALARS_CHANGED: usize = 64;
const HISTOGRAMS_CHANGED: usize = 8;

impl Registry {
    /// The families that have series, of those that are wanted.
    pub(super) fn families_in_use(&self, wanted: impl Fn(&Family) -> bool) -> Result<Vec<Arc<Family>>> {
        let store = self.store()?;
        let tables = store.tables.iter().filter(|table| table.len() > 0 && wanted(&table.family));
        Ok(tables.map(|table| table.family.clone()).collect())
    }

    /// Visits the entries whose keys start with `prefix`, in order. One that is opened meanwhile may be missed.
    pub(super) fn visit(&self, family: &Family, prefix: &[u8], mut visit: impl FnMut(&Key, &Arc<Entry>)) -> Result<()> {
        let mut resume_after: Option<Key> = None;
        loop {
            let store = self.store()?;
            let start = resume_after.as_deref().map_or(Bound::Included(prefix), Bound::Excluded);
            let entries = store.tables[family.id].entries_from(start).take_while(|(key, _)| key.starts_with(prefix));
            let last_of_slice = entries.inspect(|(key, entry)| visit(key, entry)).nth(ENTRIES_VISITED - 1);
            match last_of_slice.map(|(key, _)| key.clone()) {
                Some(key) => resume_after = Some(key),
                None => return Ok(()),
            }
        }
    }

    /// Visits the entries that have all of these labels, in the queues given, which are in order, or else in all.
    pub(super) fn visit_matching(
        &self,
        family: &Family,
        queues: Option<&[QueueSerial]>,
        labels: &[Label],
        mut visit: impl FnMut(&Key, &Arc<Entry>),
    ) -> Result<()> {
        let mut visit_if_matching = |key: &Key, entry: &Arc<Entry>| {
            let is_in_queues = queues.is_none_or(|queues| queues.binary_search(&key::queue_of(key)).is_ok());
            if is_in_queues && labels.iter().all(|label| entry.labels.contains(label)) {
                visit(key, entry);
            }
        };
        let queues = if family.declared.owner == Owner::Registry { Some(&[0][..]) } else { queues };
        let entries = self.store()?.tables[family.id].len();
        // It goes through whichever there are fewer of, the queues or the entries.
        let Some(queues) = queues.filter(|queues| queues.len() < entries) else {
            return self.visit(family, &[], visit_if_matching);
        };
        // Values for the leading labels narrow the search, so removing series one by one stays linear.
        let given = |name: &String| labels.iter().find(|label| label.name() == name).map(Label::value);
        let leading: Vec<&str> = family.declared.labels.iter().map_while(given).collect();
        queues.iter().try_for_each(|&queue| self.visit(family, &key::probe(queue, &leading), &mut visit_if_matching))
    }

    pub(super) fn matching_keys(
        &self,
        family: &Family,
        queues: Option<&[QueueSerial]>,
        labels: &[Label],
    ) -> Result<Vec<Key>> {
        let mut keys = Vec::new();
        self.visit_matching(family, queues, labels, |key, _| keys.push(key.clone()))?;
        Ok(keys)
    }

    /// Changes the entries with these keys. Callers that wait for the lock get it between slices.
    pub(super) fn change_each(
        &self,
        family: &Family,
        keys: &[Key],
        mut change: impl FnMut(&mut Table, &Key),
    ) -> Result<()> {
        for slice in keys.chunks(if family.kind() == Kind::Histogram { HISTOGRAMS_CHANGED } else { SCALARS_CHANGED }) {
            let mut store = self.store_mut()?;
            slice.iter().for_each(|key| change(&mut store.tables[family.id], key));
            MappedRwLockWriteGuard::unlock_fair(store);
        }
        Ok(())
    }
}
