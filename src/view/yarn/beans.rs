//! Which beans there are, what they are called, and which attributes each has.

use super::attributes::{self, Attribute, Subject};
use super::columns::{self, Column, PerType, Sort, Source};
use super::object_name::quoted_if_needed;
use super::users;
use crate::base::budget::Charge;
use crate::base::error::Result;
use crate::instruments::BuiltIn;
use crate::snapshot::{ShownFamily, ShownQueue, Snapshot};
use crate::view::sample::Labels;
use hashbrown::{HashMap, HashSet};
use smallvec::{SmallVec, smallvec};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Write;

pub struct Bean<'a> {
    /// The name of Hadoop's metrics source, such as `QueueMetrics,q0=root`.
    source: String,
    /// The attributes that say what the bean is about.
    pub texts: SmallVec<[(&'static str, &'a str); 3]>,
    pub(super) sort: &'static Sort,
    subject: Subject<'a>,
    hosts: Vec<Attribute<'a>>,
}

impl<'a> Bean<'a> {
    fn new(source: &str, sort: &'static Sort, subject: Subject<'a>) -> Bean<'a> {
        Bean { source: source.to_owned(), texts: smallvec![], sort, subject, hosts: Vec::new() }
    }

    fn singleton(tag: &'static str, sort: &'static Sort, snapshot: &'a Snapshot) -> Bean<'a> {
        let mut bean = Bean::new(tag.trim_start_matches("tag."), sort, Subject::of(snapshot.cluster()));
        bean.texts.push((tag, "ResourceManager"));
        bean
    }

    fn with_key(mut self, key: impl std::fmt::Display, value: &str) -> Bean<'a> {
        // Writing to a string cannot fail.
        let _ = write!(self.source, ",{key}={}", quoted_if_needed(value));
        self
    }

    fn in_partition(queue: &'a ShownQueue, sort: &'static Sort, subject: Subject<'a>) -> Bean<'a> {
        let label = if is_default(queue) { "" } else { queue.queue.partition_name() };
        let mut bean = Bean::new("PartitionQueueMetrics", sort, subject).with_key("partition", label);
        bean.texts.push(("tag.Partition", label));
        bean
    }

    /// A partition's top has an empty path.
    fn at_path(mut self, path: &'a str, snapshot: &Snapshot) -> Bean<'a> {
        if path.is_empty() {
            return self;
        }
        self.texts.push(("tag.Queue", path));
        let segments = path.split(&*snapshot.options.separator).enumerate();
        segments.fold(self, |bean, (depth, segment)| bean.with_key(format_args!("q{depth}"), segment))
    }

    fn of_user(mut self, user: &'a str) -> Bean<'a> {
        self.texts.push(("tag.User", user));
        self.with_key("user", user)
    }

    pub fn name(&self) -> String {
        format!("Hadoop:service=ResourceManager,name={}", self.source)
    }

    /// Whether metrics2 makes it, and so adds the tags of the context and the host.
    pub fn is_metrics_source(&self) -> bool {
        !std::ptr::eq(self.sort, &columns::RM_INFO)
    }

    pub fn modeler_type(&self) -> &str {
        if self.is_metrics_source() { &self.source } else { "org.apache.hadoop.yarn.server.resourcemanager.RMInfo" }
    }

    /// The path, on the one bean that stands for a queue.
    pub(super) fn queue_path(&self) -> Option<&'a str> {
        std::ptr::eq(self.sort, &columns::QUEUE).then(|| self.texts[0].1)
    }

    pub fn attributes(&self, snapshot: &Snapshot) -> impl Iterator<Item = Attribute<'a>> {
        self.sort.columns().filter_map(|column| self.read(snapshot, column)).chain(self.other_attributes(snapshot))
    }

    pub(super) fn read(&self, snapshot: &Snapshot, column: &Column) -> Option<Attribute<'a>> {
        self.subject.read(snapshot, column).filter(|attribute| !self.host_has(&attribute.name))
    }

    /// Those that not every bean of its sort has.
    pub(super) fn other_attributes(&self, snapshot: &Snapshot) -> impl Iterator<Item = Attribute<'a>> {
        let custom = self.custom_types(snapshot).map(|(attribute, _)| attribute);
        let shown = custom.filter(|attribute| snapshot.model.stale.is_none() && !self.host_has(&attribute.name));
        shown.chain(self.hosts.iter().cloned())
    }

    fn custom_types(&self, snapshot: &Snapshot) -> impl Iterator<Item = (Attribute<'a>, PerType)> {
        self.subject.custom_types(snapshot).into_iter().flat_map(move |resource| {
            let figures = self.sort.custom_types.iter().copied().flatten();
            figures.map(move |&custom| (self.subject.read_custom(snapshot, custom, resource), custom.1))
        })
    }

    /// The host's attributes are sorted by name.
    fn host_has(&self, name: &str) -> bool {
        self.hosts.binary_search_by(|attribute| (*attribute.name).cmp(name)).is_ok()
    }

    /// Drops each of the host's attributes whose name is taken. Counts those, and ours that yield to one.
    fn settle_collisions(&mut self, snapshot: &Snapshot) -> usize {
        let offered = self.hosts.len();
        if offered == 0 {
            return 0;
        }
        let fields = ["name", "modelerType", self.texts[0].0, "tag.Context", "tag.Hostname"];
        let mut taken: HashSet<_> = fields.into_iter().map(Cow::from).collect();
        let mut yielding = Vec::new();
        let fixed = self.sort.columns().map(|&Column(name, _, source)| (Cow::from(name), source));
        let custom =
            self.custom_types(snapshot).map(|(attribute, figure)| (attribute.name, Source::Amount(figure, "")));
        for (name, source) in fixed.chain(custom) {
            if source.yields_to_host() {
                yielding.push(name);
            } else {
                taken.insert(name);
            }
        }
        self.hosts.retain(|attribute| taken.insert(attribute.name.clone()));
        self.hosts.sort_by(|one, other| one.name.cmp(&other.name));
        offered - self.hosts.len() + yielding.iter().filter(|name| self.host_has(name)).count()
    }
}

/// Whether it is in YARN's nameless partition.
fn is_default(queue: &ShownQueue) -> bool {
    ["", "default"].contains(&queue.queue.partition_name())
}

fn rm_info(snapshot: &Snapshot) -> Bean<'_> {
    let leads = snapshot.built_in(BuiltIn::Leader).get(&[]).is_none_or(|leader| leader.number().to_f64() != 0.0);
    let mut bean = Bean::new("RMInfo", &columns::RM_INFO, Subject::default());
    bean.texts.push(("State", if leads { "active" } else { "standby" }));
    bean
}

/// Adds a `QueueMetrics` for each path. Gives, for each queue, the bean that takes a host's series of it.
fn add_queues<'a>(beans: &mut Vec<Bean<'a>>, snapshot: &'a Snapshot) -> Vec<Option<usize>> {
    let mut bean_of_path = HashMap::new();
    let add = |queue: &'a ShownQueue| {
        let path = queue.label()?.value();
        let index = *bean_of_path.entry(path).or_insert_with(|| {
            beans.push(Bean::new("QueueMetrics", &columns::QUEUE, Subject::default()).at_path(path, snapshot));
            beans.len() - 1
        });
        let subject = &mut beans[index].subject;
        if is_default(queue) {
            subject.queues.push(queue);
        } else {
            subject.elsewhere.push(queue);
        }
        is_default(queue).then_some(index)
    };
    snapshot.queues.iter().map(add).collect()
}

fn add_users<'a>(beans: &mut Vec<Bean<'a>>, snapshot: &'a Snapshot) {
    let mut by_path: BTreeMap<_, Subject> = BTreeMap::new();
    for ((index, user), rows) in users::by_queue(snapshot) {
        let queue = &snapshot.queues[index];
        if is_default(queue) {
            by_path.entry((queue.queue.path(), user)).or_default().rows.extend(&rows);
        }
        if queue.queue.partition.is_some() {
            let bean = Bean::in_partition(queue, &columns::USER, Subject { rows, ..Subject::default() });
            beans.push(bean.at_path(queue.queue.path(), snapshot).of_user(user));
        }
    }
    beans.extend(by_path.into_iter().map(|((path, user), subject)| {
        Bean::new("QueueMetrics", &columns::USER, subject).at_path(path, snapshot).of_user(user)
    }));
}

/// Pays for what `beans` builds: at most two beans for each queue, and for each user at each level above a row.
pub fn charge(snapshot: &Snapshot) -> Result<Charge> {
    let two_beans = |queue: &ShownQueue, more: usize| 2 * (size_of::<Bean>() + 2 * queue.queue.path().len() + more);
    let of_queues = snapshot.queues.iter().map(|queue| two_beans(queue, 0));
    let of_users = users::rows(snapshot).map(|(index, row)| {
        let queue = &snapshot.queues[index];
        queue.depth * two_beans(queue, row.label.value().len())
    });
    let named = snapshot.families.iter().filter(|shown| shown.family.view_name.is_some());
    let of_hosts = named.map(|shown| shown.series.len() * 2 * size_of::<Attribute>());
    snapshot.budget.charge(of_queues.chain(of_users).chain(of_hosts).sum(), "YARN's beans")
}

/// The number is that of the collisions.
pub fn beans(snapshot: &Snapshot) -> (Vec<Bean<'_>>, u64) {
    let mut beans = vec![
        Bean::singleton("tag.CapacitySchedulerMetrics", &columns::SCHEDULER, snapshot),
        Bean::singleton("tag.ClusterMetrics", &columns::CLUSTER, snapshot),
    ];
    let cluster = beans.len() - 1;
    let mut bean_of_queue = add_queues(&mut beans, snapshot);
    bean_of_queue[0] = Some(cluster);
    beans.extend(snapshot.queues.iter().filter(|queue| queue.queue.partition.is_some()).map(|queue| {
        Bean::in_partition(queue, &columns::PARTITION, Subject::of(queue)).at_path(queue.queue.path(), snapshot)
    }));
    add_users(&mut beans, snapshot);
    beans.push(rm_info(snapshot));

    for ShownFamily { family, series, .. } in &snapshot.families {
        let Some(pattern) = &family.view_name else { continue };
        for series in series {
            let Some(index) = bean_of_queue[series.queue] else { continue };
            let labels: Labels =
                snapshot.queues[series.queue].label().into_iter().chain(series.labels.iter()).collect();
            if let Some(name) = pattern.expand(&labels, str::to_owned) {
                beans[index].hosts.extend(attributes::of_reading(&name, family.help(), &series.reading));
            }
        }
    }
    let collisions: usize = beans.iter_mut().map(|bean| bean.settle_collisions(snapshot)).sum();
    (beans, collisions as u64)
}
