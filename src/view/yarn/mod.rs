//! The beans of a Hadoop YARN ResourceManager, served at `/jmx`.

mod attributes;
mod beans;
mod capacity;
mod columns;
mod object_name;
mod users;

pub use beans::{Bean, beans, charge};
pub use object_name::Pattern;

use crate::base::error::Result;
use crate::base::label::Label;
use crate::model::{Phase, StateKind};
use crate::registry::Registry;
use crate::snapshot::Snapshot;
use crate::view::sample::{Header, Labels, Sink};
use attributes::Attribute;
use std::collections::BTreeMap;

pub fn declare(registry: &Registry) -> Result<()> {
    let mut model = registry.model()?;
    model.declare_state(StateKind::Set, columns::AVAILABLE, Phase::Setting)?;
    model.declare_state(StateKind::Task, columns::RESERVED, Phase::Waiting)?;
    Ok(())
}

/// An attribute is a family. Its samples have the labels `bean`, `type` (Java's) and, on a queue's own bean, `queue`.
pub fn write(snapshot: &Snapshot, sink: &mut dyn Sink) -> Result<u64> {
    let _charge = charge(snapshot)?;
    let (beans, collisions) = beans(snapshot);
    let labels_of =
        |bean: &Bean| (Label::new("bean", &bean.name()), bean.queue_path().map(|path| Label::new("queue", path)));
    let labels: Vec<_> = beans.iter().map(labels_of).collect();
    let mut write_family = |family: &mut dyn Iterator<Item = (usize, Attribute)>| {
        let mut java_type = None;
        for (index, attribute) in family {
            let java_type = java_type.get_or_insert_with(|| {
                sink.family(Header { name: &attribute.name, help: attribute.help, unit: "", kind: attribute.kind });
                Label::new("type", attribute.java_type)
            });
            let (bean, queue) = &labels[index];
            sink.sample(&[bean, &*java_type].into_iter().chain(queue).collect::<Labels>(), attribute.value);
        }
    };
    // A column is read at a time, so that they are never all in memory. Partitions and users have some of a queue's.
    for column in [&columns::SCHEDULER, &columns::CLUSTER, &columns::QUEUE].into_iter().flat_map(|sort| sort.columns())
    {
        let having = beans.iter().enumerate().filter(|(_, bean)| bean.sort.has(column));
        write_family(&mut having.filter_map(|(index, bean)| Some((index, bean.read(snapshot, column)?))));
    }
    let mut others: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut others_charge = snapshot.budget.open();
    for (index, bean) in beans.iter().enumerate() {
        for attribute in bean.other_attributes(snapshot) {
            others_charge.grow(size_of::<(usize, Attribute)>() + attribute.name.len(), "YARN's attributes")?;
            let family = (attribute.name.clone(), attribute.kind as u8, attribute.java_type);
            others.entry(family).or_default().push((index, attribute));
        }
    }
    others.into_values().for_each(|family| write_family(&mut family.into_iter()));
    Ok(collisions)
}
