//! All the families of a registry.

use super::built_in::BuiltIn;
use super::family::{Declaration, Family, Kind, Owner};
use super::pull::{PullGauge, Pulled};
use super::series::{Instrument, Reading};
use super::shelf::{Discarded, QueueSerial, SeriesKey, SeriesReading, Shelf, Use};
use crate::base::error::{ErrorKind, Result, ensure, quoted};
use crate::base::label::Label;
use crate::base::limit::Limit;
use crate::base::limits::Limits;
use crate::base::options::Options;
use hashbrown::{HashMap, HashSet};
use std::sync::Arc;

pub struct FamilyReading {
    pub family: Arc<Family>,
    pub series: Vec<SeriesReading>,
    /// The labels of the series whose pull gauges were late or failed.
    pub unanswered: Vec<Arc<[Label]>>,
}

pub type ClaimedNames = HashSet<String>;

pub struct Store {
    options: Arc<Options>,
    shelves: Vec<Shelf>,
    /// By the name that was declared, and by the name on the page.
    ids: HashMap<String, usize>,
    claimed_names: HashSet<String>,
    pub declared_names: Arc<ClaimedNames>,
    used: Use,
}

impl Store {
    /// `reserved` are the names that the model's own families take up on the page.
    pub fn new(options: Arc<Options>, reserved: impl Iterator<Item = String>) -> Result<Store> {
        let claimed_names = reserved.collect();
        let mut store = Store {
            options,
            shelves: Vec::new(),
            ids: HashMap::new(),
            claimed_names,
            declared_names: Arc::default(),
            used: Use::default(),
        };
        for built_in in BuiltIn::ALL {
            store.declare(built_in.declaration())?;
        }
        Ok(store)
    }

    /// Declaring the very same family again gives the first.
    pub fn declare(&mut self, declaration: Declaration) -> Result<Arc<Family>> {
        let known = self.ids.get(&declaration.name).map(|&id| &self.shelves[id].family);
        if let Some(same) = known.filter(|family| family.declared == declaration) {
            return Ok(same.clone());
        }
        let family = Arc::new(Family::new(self.shelves.len(), declaration, &self.options)?);
        let claims = family.claimed_names();
        for name in &claims {
            ensure!(
                !self.claimed_names.contains(name),
                Conflict,
                "the name {} is taken by another family",
                quoted(name)
            );
        }
        ensure!(known.is_none(), Conflict, "another family was declared as {}", quoted(&family.declared.name));
        self.options.limits.admit(Limit::Families, self.shelves.len() + 1, "families")?;
        Arc::make_mut(&mut self.declared_names).extend(claims.clone());
        self.claimed_names.extend(claims);
        self.ids.extend([(family.name.clone(), family.id), (family.declared.name.clone(), family.id)]);
        self.shelves.push(Shelf::new(family.clone()));
        Ok(family)
    }

    pub fn find(&self, name: &str) -> Result<Arc<Family>> {
        let found = self.ids.get(name).map(|&id| self.shelves[id].family.clone());
        found.ok_or_else(|| ErrorKind::UnknownFamily.because(format!("unknown family {}", quoted(name))))
    }

    pub fn built_in(&self, built_in: BuiltIn) -> &Arc<Family> {
        &self.shelves[built_in as usize].family
    }

    pub fn get(&self, family: &Family, key: &SeriesKey) -> Option<&Instrument> {
        self.shelves[family.id].get(key)?.instrument.as_ref()
    }

    pub fn open(
        &mut self,
        family: &Family,
        key: &SeriesKey,
        values: &[&str],
        pull: Option<&Arc<PullGauge>>,
    ) -> Result<Instrument> {
        self.shelves[family.id].open(key, values, pull, &mut self.used, &self.options.limits)
    }

    /// The sum of one series over some queues, with what they inherited.
    pub fn sum(&self, family: &Family, key: &SeriesKey, queues: impl Iterator<Item = QueueSerial>) -> Option<Reading> {
        let (shelf, none_pulled) = (&self.shelves[family.id], Pulled::default());
        Reading::sum(queues.filter_map(|queue| shelf.get(&key.in_queue(queue))?.read(&none_pulled)))
    }

    pub fn remove_matching(
        &mut self,
        family: &Family,
        queue: Option<QueueSerial>,
        labels: &[Label],
        heir: Option<QueueSerial>,
    ) -> Discarded {
        let (shelf, mut discarded) = (&mut self.shelves[family.id], Discarded::default());
        for key in shelf.matching(queue, labels) {
            shelf.remove(&key, heir, &mut self.used, &mut discarded);
        }
        discarded
    }

    /// Removes a pull gauge's series, unless another has taken its place.
    pub fn remove_pull_gauge(&mut self, family: &Family, key: &SeriesKey, gauge: &Arc<PullGauge>) -> Discarded {
        let mut discarded = Discarded::default();
        if matches!(self.get(family, key), Some(Instrument::Pull(present)) if Arc::ptr_eq(present, gauge)) {
            self.shelves[family.id].remove(key, None, &mut self.used, &mut discarded);
        }
        discarded
    }

    pub fn remove_queues(&mut self, mut queues: Vec<QueueSerial>, heir: Option<QueueSerial>) -> Discarded {
        queues.sort_unstable();
        let mut discarded = Discarded::default();
        for shelf in self.shelves.iter_mut().filter(|shelf| shelf.family.declared.owner != Owner::Registry) {
            for key in shelf.of_queues(&queues) {
                shelf.remove(&key, heir, &mut self.used, &mut discarded);
            }
        }
        discarded
    }

    /// Zeroes the counters and histograms of one queue, or all that there are.
    pub fn reset_counts(&mut self, queue: Option<QueueSerial>, heir: Option<QueueSerial>) {
        for shelf in
            self.shelves.iter_mut().filter(|shelf| queue.is_none() || shelf.family.declared.owner != Owner::Registry)
        {
            for key in shelf.matching(queue, &[]) {
                shelf.reset_counts(&key, heir, &mut self.used);
            }
        }
    }

    pub fn reset_state_gauges(&self) {
        for built_in in [BuiltIn::Nodes, BuiltIn::Frameworks] {
            for instrument in self.shelves[built_in as usize].instruments() {
                if let Instrument::Gauge(gauge) = instrument {
                    gauge.set(0.0);
                }
            }
        }
    }

    pub fn close_windows(&self) {
        let histograms = self.shelves.iter().filter(|shelf| shelf.family.kind() == Kind::Histogram);
        for instrument in histograms.flat_map(Shelf::instruments) {
            if let Instrument::Histogram(histogram) = instrument {
                histogram.close_window();
            }
        }
    }

    pub fn pull_gauges(&self, wanted: &dyn Fn(&Family) -> bool) -> Vec<Arc<PullGauge>> {
        self.shelves
            .iter()
            .filter(|shelf| wanted(&shelf.family))
            .flat_map(Shelf::pull_gauges)
            .take(self.used.pull_gauges)
            .collect()
    }

    /// Every family, in the order of declaration.
    pub fn read(&self, wanted: &dyn Fn(&Family) -> bool, pulled: &Pulled) -> Vec<FamilyReading> {
        self.shelves
            .iter()
            .map(|shelf| FamilyReading {
                family: shelf.family.clone(),
                series: if wanted(&shelf.family) { shelf.read(pulled) } else { Vec::new() },
                unanswered: if wanted(&shelf.family) { shelf.unanswered(pulled) } else { Vec::new() },
            })
            .collect()
    }

    pub fn note_use(&self, used: &mut Limits) {
        used.set(Limit::Series, self.used.series as u64);
        used.set(Limit::SeriesBytes, self.used.bytes as u64);
        used.set(Limit::PullGauges, self.used.pull_gauges as u64);
        used.set(Limit::Families, self.shelves.len() as u64);
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.pull_gauges(&|_| true).iter().for_each(|gauge| gauge.remove());
    }
}
