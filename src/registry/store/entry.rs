//! What a family's table has for one key.

use crate::base::label::Label;
use crate::instruments::{Instrument, Pulled, Reading};
use crate::registry::Series;
use parking_lot::Mutex;
use std::sync::Arc;

/// A page shares the entries, and reads their cells later, with no lock of the registry's. Whoever changes
/// a shared entry first leaves the page a reading of it, so the page sees none of the change.
pub struct Entry {
    pub labels: Arc<[Label]>,
    /// When the counts began, the inherited ones included, in nanoseconds since 1970.
    pub start_time: i64,
    /// Nothing where the entry only holds what it inherited.
    pub(in crate::registry) series: Option<Arc<Series>>,
    /// What removals and resets in the queue's subtree took from series with these labels.
    pub(super) inherited: Option<Reading>,
    /// Stands in for the cells once the table has moved on.
    frozen: Mutex<Option<Reading>>,
}

impl Entry {
    pub(super) fn new(labels: Arc<[Label]>, start_time: i64) -> Entry {
        Entry { labels, start_time, series: None, inherited: None, frozen: Mutex::new(None) }
    }

    pub(super) fn with_series(self, series: Arc<Series>) -> Entry {
        Entry { series: Some(series), ..self }
    }

    pub(super) fn instrument(&self) -> Option<&Instrument> {
        self.series.as_ref().map(|series| &series.instrument)
    }

    /// Nothing for a pull gauge that gave no value.
    pub fn read(&self, pulled: &Pulled, with_window: bool) -> Option<Reading> {
        let frozen = self.frozen.lock();
        let own = frozen.clone().or_else(|| self.instrument()?.read(pulled, with_window));
        drop(frozen);
        Reading::sum(own.into_iter().chain(self.inherited.clone()))
    }

    /// The entry, to change. If a page shares it, the page keeps the old one, frozen.
    pub(super) fn unshare(entry: Arc<Entry>) -> Entry {
        Arc::try_unwrap(entry).unwrap_or_else(|shared| {
            let mut frozen = shared.frozen.lock();
            *frozen = shared.instrument().and_then(|instrument| instrument.read(&Pulled::default(), true));
            let copy = Entry::new(shared.labels.clone(), shared.start_time);
            Entry { series: shared.series.clone(), inherited: shared.inherited.clone(), ..copy }
        })
    }

    pub(super) fn is_reserved(&self) -> bool {
        self.series.as_ref().is_some_and(|series| series.is_reserved)
    }

    /// What it takes of `max_series_bytes`, beside its series.
    pub(super) fn bytes(&self) -> usize {
        // The entry with its place in the table, and the allocator's headers.
        const ENTRY: usize = size_of::<Entry>() + 112;
        // The key holds the values a second time.
        let labels: usize = self.labels.iter().map(|label| label.bytes() + label.value().len()).sum();
        ENTRY + labels + self.inherited.as_ref().map_or(0, Reading::heap_bytes)
    }
}
