//! The keys of the host's own families.

use super::families::about;
use super::keys::{About, Keys};
use crate::instruments::{Distribution, Family, Kind, Layout, Owner};
use crate::snapshot::{ShownSeries, Snapshot};
use crate::view::sample::Labels;

const NANOS_IN_MILLISECOND: f64 = 1e6;

const QUANTILES: [(&str, f64); 8] = [
    ("min", 0.0),
    ("p50", 0.5),
    ("p90", 0.9),
    ("p95", 0.95),
    ("p99", 0.99),
    ("p999", 0.999),
    ("p9999", 0.9999),
    ("max", 1.0),
];

pub fn add<'a>(snapshot: &'a Snapshot, keys: &mut Keys<'a>) {
    for shown in &snapshot.families {
        let family = &*shown.family;
        let Some(pattern) = &family.view_name else { continue };
        let cluster_has_all = family.declared.owner == Owner::SummedQueue && !pattern.uses("queue");
        for ShownSeries { queue, labels, reading, .. } in &shown.series {
            if cluster_has_all && *queue != 0 {
                break;
            }
            // Mesos has no partitions, and `default` stands for the queues without one.
            if !["", "default"].contains(&snapshot.queues[*queue].queue.partition_name()) {
                continue;
            }
            let labels: Labels = snapshot.queues[*queue].label().into_iter().chain(labels.iter()).collect();
            let Some(key) = pattern.expand(&labels, str::to_owned) else { continue };
            match reading.distributions().zip(family.layout.as_deref()) {
                None => keys.add(key, about(shown), reading.number().to_f64()),
                Some((kept, layout)) => {
                    let recordings = if snapshot.options.window.is_some() { &kept.last_window } else { &kept.total };
                    add_histogram(key, family, layout, recordings, keys);
                }
            }
        }
    }
}

/// As a Mesos timer, it has its bare key from the first recording and its statistics from the second.
fn add_histogram<'a>(
    mut key: String,
    family: &'a Family,
    layout: &Layout,
    recordings: &Distribution,
    keys: &mut Keys<'a>,
) {
    let timed = family.declared.timed;
    if timed && !key.ends_with("_ms") {
        key += "_ms";
    }
    let unit = if timed { NANOS_IN_MILLISECOND } else { 1.0 };
    let (about, count) = (About { kind: Kind::Gauge, help: family.help() }, recordings.count());
    if count >= 2 {
        keys.add(format!("{key}/count"), about, count as f64);
        for (name, quantile) in QUANTILES.into_iter().filter(|_| layout.has_quantiles()) {
            keys.add(format!("{key}/{name}"), about, recordings.quantile(layout, quantile) / unit);
        }
    }
    keys.add(key, about, (count >= 1).then(|| recordings.mean() / unit));
}
