//! The beans of a Hadoop YARN ResourceManager, served at `/jmx`.

mod attributes;
mod beans;
mod object_name;

pub use attributes::Attribute;
pub use beans::{Bean, beans};
pub use object_name::Pattern;

use crate::base::error::Result;
use crate::base::label::Label;
use crate::model::{Phase, StateKind};
use crate::registry::Registry;
use crate::snapshot::Snapshot;
use crate::view::sample::{Header, Labels, Sink};
use std::collections::BTreeMap;

pub fn declare(registry: &Registry) -> Result<()> {
    let mut model = registry.model()?;
    model.declare_state(StateKind::Set, attributes::AVAILABLE, Phase::Setting)?;
    model.declare_state(StateKind::Task, attributes::RESERVED, Phase::Waiting)?;
    Ok(())
}

/// An attribute is a family. Its samples have the labels `bean`, `type` (Java's) and, on a queue's bean, `queue`.
pub fn write(snapshot: &Snapshot, sink: &mut dyn Sink) -> u64 {
    let (beans, collisions) = beans(snapshot);
    let names: Vec<_> = beans.iter().map(|bean| Label::new("bean", &bean.name())).collect();
    let mut write_family = |family: &mut dyn Iterator<Item = (usize, Attribute)>| {
        let mut java_type = None;
        for (place, attribute) in family {
            let java_type = java_type.get_or_insert_with(|| {
                sink.family(Header { name: &attribute.name, help: attribute.help, unit: "", kind: attribute.kind });
                Label::new("type", attribute.java_type)
            });
            let labels: Labels = [&names[place], &*java_type].into_iter().chain(beans[place].queue.label()).collect();
            sink.sample(&labels, attribute.value);
        }
    };
    // What every bean of a sort has is read a column at a time, so that it is never all in memory.
    let mut first = 0;
    for alike in beans.chunk_by(|one, next| std::ptr::eq(one.columns, next.columns)) {
        for column in alike[0].columns {
            write_family(&mut (first..).zip(alike.iter().map(|bean| column.read(snapshot, bean.queue.values()))));
        }
        first += alike.len();
    }
    let mut others: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (place, bean) in beans.iter().enumerate() {
        for attribute in bean.other_attributes(snapshot) {
            let family = (attribute.name.clone(), attribute.kind as u8, attribute.java_type);
            others.entry(family).or_default().push((place, attribute));
        }
    }
    others.into_values().for_each(|family| write_family(&mut family.into_iter()));
    collisions
}
