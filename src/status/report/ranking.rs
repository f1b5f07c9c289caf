//! Who has the resources: a dimension's rows, summed over a subtree.

use super::Source;
use crate::base::error::Result;
use crate::model::{DimensionValues, Frozen, QueueKey, ResourceId, Row};
use serde::Serialize;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

pub const MOST_TYPES: usize = 6;
/// So many of those that hold most, and then the rest of the rows go to those that wait most.
const MOST_HOLDERS: usize = 7;
const MOST_ROWS: usize = 10;

#[derive(Serialize)]
pub struct Ranking {
    dimension: String,
    /// How many values have a task that waits or runs.
    values: usize,
    /// Nothing if they are ranked by their largest part of any type.
    ranked_by: Option<u32>,
    rows: Vec<Ranked>,
}

#[derive(Serialize)]
struct Ranked {
    value: String,
    waiting: i64,
    running: i64,
    held: Vec<(u32, f64)>,
}

#[derive(Clone, Copy, Default)]
struct Share {
    waiting: i64,
    running: i64,
    held: [f64; MOST_TYPES],
}

impl Share {
    fn add(&mut self, values: &DimensionValues, types: &[ResourceId]) {
        self.waiting += values.waiting.tasks;
        self.running += values.holding.tasks;
        for (held, &resource) in self.held.iter_mut().zip(types) {
            *held += values.holding.resources.get(resource).map_or(0.0, |amount| amount.to_f64());
        }
    }

    /// Its largest part of any type.
    fn dominant(&self, of_all: &Share) -> f64 {
        let parts = self.held.iter().zip(of_all.held).filter(|(_, all)| *all > 0.0).map(|(held, all)| held / all);
        parts.fold(0.0, f64::max)
    }
}

impl Ranking {
    pub fn new(
        source: &Source,
        dimension: &str,
        rows: &Frozen<Row<DimensionValues>>,
        is_within: impl Fn(QueueKey) -> bool,
        types: &[ResourceId],
        scarce: Option<ResourceId>,
    ) -> Result<Ranking> {
        let (mut by_value, mut of_all) = (BTreeMap::<&str, Share>::new(), Share::default());
        let live = rows.iter().filter(|row| row.values.waiting.tasks > 0 || row.values.holding.tasks > 0);
        for row in live.filter(|row| is_within(row.queue)) {
            let entry = by_value.entry(row.label.value());
            if let Entry::Vacant(_) = entry {
                // A half-full node of the map, and the list below.
                source.charge(3 * size_of::<(&str, Share)>())?;
            }
            entry.or_default().add(&row.values, types);
            of_all.add(&row.values, types);
        }
        let mut shares: Vec<_> = by_value.into_iter().collect();
        let column = types.iter().position(|&resource| Some(resource) == scarce);
        let weight = |share: &Share| [column.map_or(0.0, |column| share.held[column]), share.dominant(&of_all)];
        shares.sort_by(|(_, one), (_, other)| weight(other).partial_cmp(&weight(one)).expect("amounts are finite"));
        let holders = shares.iter().take(MOST_HOLDERS).take_while(|(_, share)| share.running > 0).count();
        shares[holders..].sort_by_key(|(_, share)| -share.waiting);
        let ranked = shares.iter().take(MOST_ROWS).map(|&(value, Share { waiting, running, held })| {
            let held = types.iter().zip(held).filter(|&(_, held)| held != 0.0);
            let held = held.map(|(&resource, held)| (source.types.mention(resource), held)).collect();
            Ranked { value: value.to_owned(), waiting, running, held }
        });
        Ok(Ranking {
            dimension: dimension.to_owned(),
            values: shares.len(),
            ranked_by: scarce.map(|resource| source.types.mention(resource)),
            rows: ranked.collect(),
        })
    }
}
