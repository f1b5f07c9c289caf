//! The families that were declared with a name for this view.

use super::page::{Page, spell};
use crate::instruments::Owner;
use crate::snapshot::{ShownFamily, Snapshot};
use crate::view::sample::Labels;
use std::collections::BTreeMap;

pub fn write(snapshot: &Snapshot, has_place: &[bool], page: &mut Page) {
    for ShownFamily { family, series, .. } in &snapshot.families {
        let Some(pattern) = &family.view_name else { continue };
        // The labels that go into the name split the series into the page's families.
        let mut parts = BTreeMap::<_, Vec<_>>::new();
        for series in series.iter().filter(|series| has_place[series.queue] || family.declared.owner == Owner::Registry)
        {
            let labels = snapshot.queues[series.queue].label().into_iter().chain(series.labels.iter());
            let (in_name, kept): (Labels, Labels) = labels.partition(|label| pattern.uses(label.name()));
            let queue = if pattern.uses("queue") { series.queue } else { 0 };
            parts.entry((queue, in_name)).or_default().push((kept, &series.reading));
        }
        for ((_, in_name), series) in parts {
            let Some(name) = pattern.expand(&in_name, spell).filter(|name| !name.is_empty()) else { continue };
            page.family(family.kind(), &spell(&name), family.help(), |sink| {
                series.iter().for_each(|(labels, reading)| sink.reading(labels, reading, family.layout.as_deref()));
            });
        }
    }
}
