//! What the tests of this folder share.

use crate::base::error::Result;
use crate::base::options::Options;
use crate::http::message::Request;
use crate::http::routes;
use crate::model::{Amounts, QueueKey, Report, StateKind};
use crate::registry::Registry;
use std::collections::BTreeMap;
use std::sync::Arc;

pub const SECOND: i64 = 1_000_000_000;

/// A registry on a manual clock that starts at 0.
pub fn registry(options: Options) -> Arc<Registry> {
    crate::view::setup::new_registry(Options { manual_clock: Some(0), ..options }, None).unwrap()
}

pub fn page(registry: &Registry, target: &str) -> String {
    let mut body = Vec::new();
    (routes::page(registry, &Request::get(target)).unwrap().body)(&mut body).unwrap();
    String::from_utf8(body).unwrap()
}

/// The native page, by the text before each value.
pub fn samples(registry: &Registry) -> BTreeMap<String, f64> {
    let page = page(registry, "/metrics");
    let mut samples = BTreeMap::new();
    for (series, value) in page.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.rsplit_once(' ')) {
        assert!(samples.insert(series.to_owned(), value.parse().unwrap()).is_none(), "{series} is there twice");
    }
    samples
}

/// The empty path is the cluster. As in a replay, `NAME/PATH` is in a partition, unless `/` is the separator.
pub fn queue(registry: &Registry, name: &str) -> QueueKey {
    let in_partition = name.split_once('/').filter(|_| registry.options.separator != "/");
    let registered = registry.change(|model, now| {
        let (top, path) = match in_partition {
            Some((partition, path)) => (model.register_partition(partition, now)?, path),
            None => (QueueKey::CLUSTER, name),
        };
        if path.is_empty() { Ok(top) } else { model.register_queue(top, path, now) }
    });
    registered.unwrap()
}

pub fn amounts(registry: &Registry, named: impl IntoIterator<Item = (&'static str, f64)>) -> Amounts {
    let mut model = registry.model().unwrap();
    let given: Vec<_> =
        named.into_iter().map(|(name, amount)| (model.register_resource(name).unwrap(), amount)).collect();
    let mut amounts = Amounts::default();
    amounts.fill(given.into_iter(), &registry.options.limits).unwrap();
    amounts
}

pub fn report<'a>(registry: &Registry, kind: StateKind, id: &'a str, state: &str) -> Report<'a> {
    Report::new(kind, id.as_bytes(), registry.model().unwrap().names().find_state(kind, state).unwrap().id)
}

impl Registry {
    /// For tests that do not care whether a detail was dropped.
    pub fn report(&self, queue: QueueKey, report: &Report) -> Result<()> {
        self.take_report(queue, report).map(drop)
    }
}
