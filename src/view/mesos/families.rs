//! The keys that come from instruments: the built-in families, and those that this view declares.

use super::keys::{About, Keys};
use crate::base::error::Result;
use crate::base::label::Label;
use crate::instruments::Declaration;
use crate::instruments::Kind::{self, Counter, Gauge};
use crate::registry::Registry;
use crate::snapshot::{ShownFamily, Snapshot};
use std::sync::Arc;

struct Mapping {
    /// On the native page, less the namespace.
    name: &'static str,
    /// The kind and the help. A built-in family has its own.
    declared: Option<(Kind, &'static str)>,
    /// Each label, with the values that have a key from the start.
    labels: &'static [(&'static str, &'static [&'static str])],
    /// The key of a series, less `master/`.
    key: fn(&[&str]) -> String,
}

const MESSAGES: &[&str] = &[
    "authenticate",
    "deactivate_framework",
    "decline_offers",
    "executor_to_framework",
    "exited_executor",
    "framework_to_executor",
    "kill_task",
    "launch_tasks",
    "reconcile_tasks",
    "register_framework",
    "register_slave",
    "reregister_framework",
    "reregister_slave",
    "resource_request",
    "revive_offers",
    "status_update",
    "status_update_acknowledgement",
    "suppress_offers",
    "unregister_framework",
    "unregister_slave",
    "update_slave",
];

const VALIDATED: &[&str] =
    &["executor_to_framework", "framework_to_executor", "status_update", "status_update_acknowledgement"];

const REMOVALS: &str = "node_removals_total";

static MAPPINGS: [Mapping; 12] = [
    Mapping { name: "leader", declared: None, labels: &[], key: |_| "elected".to_owned() },
    Mapping {
        name: "nodes",
        declared: None,
        labels: &[("state", &["connected", "disconnected", "active", "inactive", "unreachable"])],
        key: |values| format!("slaves_{}", values[0]),
    },
    Mapping {
        name: "frameworks",
        declared: None,
        labels: &[("state", &["connected", "disconnected", "active", "inactive"])],
        key: |values| format!("frameworks_{}", values[0]),
    },
    Mapping {
        name: "messages_total",
        declared: None,
        labels: &[("type", MESSAGES)],
        key: |values| format!("messages_{}", values[0]),
    },
    Mapping {
        name: "validated_messages_total",
        declared: Some((Counter, "Messages that were checked, by whether they passed.")),
        labels: &[("type", VALIDATED), ("result", &["valid", "invalid"])],
        key: |values| {
            format!("{}_{}{}", values[1], values[0], if values[0].contains("_to_") { "_messages" } else { "s" })
        },
    },
    Mapping {
        name: "dropped_messages_total",
        declared: Some((Counter, "Messages that were thrown away unread.")),
        labels: &[],
        key: |_| "dropped_messages".to_owned(),
    },
    Mapping {
        name: "node_registrations_total",
        declared: Some((Counter, "Nodes that joined, for the first time or again.")),
        labels: &[("type", &["registration", "reregistration"])],
        key: |values| format!("slave_{}s", values[0]),
    },
    Mapping {
        name: REMOVALS,
        declared: Some((Counter, "Nodes that were taken out of the cluster.")),
        labels: &[("reason", &["unhealthy", "unregistered", "registered"])],
        key: |values| format!("slave_removals/reason_{}", values[0]),
    },
    Mapping {
        name: "node_recovery_removals_total",
        declared: Some((Counter, "Nodes that were given up because they stayed away after a failover.")),
        labels: &[],
        key: |_| "recovery_slave_removals".to_owned(),
    },
    Mapping {
        name: "node_unreachable_transitions_total",
        declared: Some((Counter, "Steps in marking a node as unreachable.")),
        labels: &[("stage", &["scheduled", "completed", "canceled"])],
        key: |values| format!("slave_unreachable_{}", values[0]),
    },
    Mapping {
        name: "outstanding_offers",
        declared: Some((Gauge, "Offers that await a framework's answer.")),
        labels: &[],
        key: |_| "outstanding_offers".to_owned(),
    },
    Mapping {
        name: "event_queue_length",
        declared: Some((Gauge, "Events that wait for the scheduler's main thread.")),
        labels: &[("type", &["messages", "dispatches", "http_requests"])],
        key: |values| format!("event_queue_{}", values[0]),
    },
];

impl Mapping {
    /// The label values of each series that has a key from the start.
    fn fixed_series(&self) -> Vec<Vec<&'static str>> {
        self.labels.iter().fold(vec![Vec::new()], |series, (_, values)| {
            series.iter().flat_map(|start| values.iter().map(|&value| [&start[..], &[value]].concat())).collect()
        })
    }

    fn is_fixed(&self, values: &[&str]) -> bool {
        self.labels.iter().zip(values).all(|((_, fixed), value)| fixed.contains(value))
    }

    fn add<'a>(&self, shown: &'a ShownFamily, values: &[&str], value: Option<f64>, keys: &mut Keys<'a>) {
        keys.add(format!("master/{}", (self.key)(values)), about(shown), value);
    }
}

pub fn about(shown: &ShownFamily) -> About<'_> {
    About { kind: shown.family.kind(), help: shown.family.help() }
}

/// Counters are opened at 0, so that `rate()` sees their first event. Gauges are left free for pull gauges.
pub fn declare(registry: &Arc<Registry>) -> Result<()> {
    for mapping in &MAPPINGS {
        let labels: Vec<_> = mapping.labels.iter().map(|&(name, _)| name).collect();
        let family = match mapping.declared {
            Some((kind, help)) => registry.store_mut()?.declare(Declaration::new(kind, mapping.name, help, &labels))?,
            None => registry.store()?.find(mapping.name)?,
        };
        if family.kind() == Counter {
            for values in mapping.fixed_series() {
                registry.open(&family, Counter, None, &values)?;
            }
        }
    }
    Ok(())
}

fn mapped(snapshot: &Snapshot) -> impl Iterator<Item = (&'static Mapping, &ShownFamily)> {
    let family = |name| snapshot.families.iter().find(|shown| shown.family.name == name);
    MAPPINGS.iter().filter_map(move |mapping| Some((mapping, family(mapping.name)?)))
}

/// A series that the host never opened reads 0. One whose pull gauge gave no value is left out.
pub fn add_fixed<'a>(snapshot: &'a Snapshot, keys: &mut Keys<'a>) {
    for (mapping, shown) in mapped(snapshot) {
        for values in mapping.fixed_series() {
            let value = shown.get(&values).map_or(0.0, |reading| reading.number().to_f64());
            mapping.add(shown, &values, (!shown.is_unanswered(&values)).then_some(value), keys);
        }
        if mapping.name == REMOVALS {
            let sum = shown.series.iter().fold(0.0, |sum, series| sum + series.reading.number().to_f64());
            keys.add("master/slave_removals".to_owned(), about(shown), sum);
        }
    }
}

/// Other label values get keys of the same shape, which is how later releases of Mesos added theirs.
pub fn add_others<'a>(snapshot: &'a Snapshot, keys: &mut Keys<'a>) {
    for (mapping, shown) in mapped(snapshot) {
        for series in &shown.series {
            let values: Vec<_> = series.labels.iter().map(Label::value).collect();
            if !mapping.is_fixed(&values) {
                mapping.add(shown, &values, Some(series.reading.number().to_f64()), keys);
            }
        }
    }
}
