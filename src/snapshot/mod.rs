//! Everything a page shows, at one instant, rolled up. Making one holds no lock beyond the capture.

mod families;
mod nodes;
mod queues;
mod selection;

pub use families::{ShownFamily, ShownSeries, read_built_in};
pub use queues::{ShownQueue, place_of};
pub use selection::{Detail, Selection};

use crate::base::budget::{Budget, Charge};
use crate::base::clock::{Time, elapsed};
use crate::base::error::Result;
use crate::base::health::Health;
use crate::base::limits::Limits;
use crate::base::options::Options;
use crate::instruments::{BuiltIn, Family};
use crate::model::{Capture, Names, QueueKey, Watch};
use crate::registry::{Registry, RegistryCapture};
use std::sync::Arc;

pub struct Snapshot {
    pub options: Arc<Options>,
    pub now: Time,
    /// When the registry was made, in nanoseconds since 1970.
    pub start_time: i64,
    /// Likewise, or when all its counters were last reset.
    pub counters_start_time: i64,
    /// Nanoseconds since the registry was made, on a clock that no step of the wall clock moves.
    pub uptime: u64,
    pub names: Arc<Names>,
    /// The cluster, then the selected queues in the order of their registration, but parents first.
    pub queues: Vec<ShownQueue>,
    /// All else that the model has.
    pub model: Capture,
    /// In the order of their declaration.
    pub families: Vec<ShownFamily>,
    pub health: Arc<Health>,
    pub used: Limits,
    /// For what a view builds on top of the snapshot.
    pub budget: Arc<Budget>,
    _charge: Charge,
}

impl Snapshot {
    /// Runs the selected pull gauges first.
    pub fn take(registry: &Registry, selection: Selection) -> Result<Snapshot> {
        let options = registry.options.clone();
        let mut charge = registry.budget.open();
        let pull_timeout = selection.pull_timeout.unwrap_or(options.pull_timeout);
        let wanted = |family: &Family| selection.includes(&options.namespace, family);
        let RegistryCapture { model, families, pulled, counters_start_time, used } =
            registry.capture(&wanted, pull_timeout, &mut charge)?;
        let mut queues = queues::arrange(&model, &mut charge)?;
        let roll_up = options.roll_up;
        if roll_up {
            queues::roll_up(&mut queues, &model, &selection, &mut charge)?;
        }
        let indexes = queues::selected_indexes(&queues, &selection);
        let reader =
            families::Reader { queues: &queues, indexes: &indexes, selection: &selection, roll_up, pulled: &pulled };
        let mut families: Vec<_> =
            families.into_iter().map(|family| reader.show(family, registry.budget.open())).collect::<Result<_>>()?;
        nodes::add_reported(&mut families[BuiltIn::Nodes as usize], &queues, &model.names);
        queues::keep_selected(&mut queues, &selection);
        Ok(Snapshot {
            now: model.now.real,
            start_time: registry.start_time,
            counters_start_time,
            uptime: elapsed(registry.started, model.now.real),
            names: model.names.clone(),
            model,
            health: registry.health.clone(),
            budget: registry.budget.clone(),
            _charge: charge,
            families,
            queues,
            options,
            used,
        })
    }

    pub fn cluster(&self) -> &ShownQueue {
        &self.queues[0]
    }

    /// The queue with this key, unless it is too deep to be selected.
    pub fn queue(&self, key: QueueKey) -> Option<&ShownQueue> {
        place_of(&self.queues, key.serial).map(|index| &self.queues[index])
    }

    /// Whoever keeps the snapshot for a client checks this as it goes, and lets go at an error.
    pub fn watch(&self) -> Watch {
        self.model.watch.clone()
    }

    /// A time of the registry's clock in nanoseconds since 1970, the same in every snapshot.
    pub fn since_1970(&self, time: Time) -> i64 {
        self.start_time.saturating_add_unsigned(self.uptime).saturating_sub(self.now - time)
    }

    pub fn built_in(&self, built_in: BuiltIn) -> &ShownFamily {
        &self.families[built_in as usize]
    }

    /// Whether a host's family takes up this name in any format, selected or not. It lacks the namespace.
    pub fn host_claims(&self, name: &str) -> bool {
        self.families[BuiltIn::ALL.len()..].iter().any(|shown| shown.family.claims(name))
    }
}
