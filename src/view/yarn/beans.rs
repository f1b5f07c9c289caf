//! Which beans there are, what they are called, and which attributes each has.

use super::attributes::{self, Attribute, Column};
use super::object_name::quoted_if_needed;
use crate::snapshot::{ShownFamily, ShownQueue, Snapshot};
use crate::view::sample::Labels;
use hashbrown::HashSet;
use std::borrow::Cow;
use std::fmt::Write;

pub struct Bean<'a> {
    /// The name of Hadoop's metrics source, such as `QueueMetrics,q0=root`.
    pub source: String,
    /// The tag that says what the bean is about, and its value.
    pub tag: (&'static str, &'a str),
    /// The cluster, for a bean that is not a queue's.
    pub(super) queue: &'a ShownQueue,
    pub(super) columns: &'static [Column],
    hosts: Vec<Attribute<'a>>,
}

impl<'a> Bean<'a> {
    pub fn name(&self) -> String {
        format!("Hadoop:service=ResourceManager,name={}", self.source)
    }

    pub fn attributes(&self, snapshot: &Snapshot) -> impl Iterator<Item = Attribute<'a>> {
        let columns = self.columns.iter().map(|column| column.read(snapshot, self.queue.values()));
        columns.chain(self.other_attributes(snapshot))
    }

    /// Those that not every bean of its sort has.
    pub(super) fn other_attributes(&self, snapshot: &Snapshot) -> impl Iterator<Item = Attribute<'a>> {
        self.custom_resources(snapshot).into_iter().chain(self.hosts.iter().cloned())
    }

    fn custom_resources(&self, snapshot: &Snapshot) -> Vec<Attribute<'a>> {
        self.queue.parent.map_or_else(Vec::new, |_| attributes::custom_resources(snapshot, self.queue.values()))
    }

    /// Drops each of the host's attributes whose name is taken, and says how many that was.
    fn drop_collisions(&mut self, snapshot: &Snapshot) -> usize {
        let offered = self.hosts.len();
        if offered > 0 {
            let fields = ["name", "modelerType", self.tag.0, "tag.Context", "tag.Hostname"];
            let fixed = fields.into_iter().chain(self.columns.iter().map(|column| column.0)).map(Cow::from);
            let custom = self.custom_resources(snapshot).into_iter().map(|attribute| attribute.name);
            let mut taken: HashSet<_> = fixed.chain(custom).collect();
            self.hosts.retain(|attribute| taken.insert(attribute.name.clone()));
        }
        offered - self.hosts.len()
    }
}

fn queue_source(path: &str, separator: &str) -> String {
    path.split(separator).enumerate().fold("QueueMetrics".to_owned(), |mut source, (depth, segment)| {
        // Writing to a string cannot fail.
        let _ = write!(source, ",q{depth}={}", quoted_if_needed(segment));
        source
    })
}

/// The scheduler's bean, and then one for each of `Snapshot::queues`, where the cluster's is `ClusterMetrics`.
/// The number is that of the collisions.
pub fn beans(snapshot: &Snapshot) -> (Vec<Bean<'_>>, u64) {
    let bean = |source, tag, queue, columns| Bean { source, tag, queue, columns, hosts: Vec::new() };
    let singleton = |tag: &'static str, columns| {
        bean(tag.trim_start_matches("tag.").to_owned(), (tag, "ResourceManager"), snapshot.cluster(), columns)
    };
    let mut beans = vec![
        singleton("tag.CapacitySchedulerMetrics", &attributes::SCHEDULER[..]),
        singleton("tag.ClusterMetrics", &attributes::CLUSTER[..]),
    ];
    beans.extend(snapshot.queues[1..].iter().map(|queue| {
        let path = queue.queue.path();
        bean(queue_source(path, &snapshot.options.separator), ("tag.Queue", path), queue, &attributes::QUEUE[..])
    }));
    for ShownFamily { family, series, .. } in &snapshot.families {
        let Some(pattern) = &family.view_name else { continue };
        for series in series {
            let bean = &mut beans[1 + series.queue];
            let labels: Labels = bean.queue.label().into_iter().chain(series.labels.iter()).collect();
            if let Some(name) = pattern.expand(&labels, str::to_owned) {
                bean.hosts.extend(attributes::of_reading(&name, family.help(), &series.reading));
            }
        }
    }
    let collisions: usize = beans.iter_mut().map(|bean| bean.drop_collisions(snapshot)).sum();
    (beans, collisions as u64)
}
