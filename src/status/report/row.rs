//! One queue in a list: its verdict, why its work waits, and its figures.

use super::address::NamedAddress;
use super::claims::shortfalls;
use super::usage::Usage;
use super::why::{Cause, Obstacle};
use super::{Source, seconds};
use crate::base::clock::elapsed;
use crate::base::error::Result;
use crate::judge::Promise;
use crate::status::survey::{Condition, Counts, Severity, Work};
use serde::Serialize;

/// The types that a sentence has room for.
const MOST_SHORTFALLS: usize = 4;

#[derive(Serialize)]
pub struct Row {
    #[serde(flatten)]
    address: NamedAddress,
    depth: u32,
    children: u32,
    condition: Condition,
    /// How long it has been starved or limited, without a break.
    spell: Option<f64>,
    severity: Severity,
    /// That of the work which gives it its condition.
    obstacle: Option<Obstacle>,
    cause: Option<Cause>,
    /// Of its guarantee.
    shortfall: Vec<(u32, f64)>,
    within: Counts,
    /// Nothing unless a task of the ledger waits.
    oldest_wait: Option<f64>,
    /// Nothing until the host has reported any.
    tasks: Option<Work>,
    apps: Option<Work>,
    pub usage: Vec<Usage>,
}

impl Row {
    /// It has no usage yet.
    pub fn new(source: &Source, index: usize) -> Result<Row> {
        let (surveyed, now) = (&source.survey.queues[index], source.survey.now);
        // Its names are in its address, and perhaps in its obstacle's.
        source.charge(size_of::<Row>() + 3 * (surveyed.queue.path().len() + surveyed.queue.partition_name().len()))?;
        let has_verdict = surveyed.condition() >= Condition::Limited;
        let reason = source.reasons(index).first().filter(|_| surveyed.condition() >= Condition::Waiting);
        let shortfalls = shortfalls(surveyed.verdicts, Promise::Guarantee).take(MOST_SHORTFALLS);
        Ok(Row {
            address: NamedAddress::new(source, index),
            depth: surveyed.depth,
            children: surveyed.children,
            condition: surveyed.condition(),
            spell: has_verdict.then(|| seconds(elapsed(surveyed.verdicts.since, now))),
            severity: surveyed.rank.severity,
            obstacle: reason.map(|reason| Obstacle::new(source, reason)),
            cause: reason.and_then(|reason| Cause::beside(source, reason)),
            shortfall: shortfalls.map(|(resource, amount)| (source.types.mention(resource), amount)).collect(),
            within: surveyed.within,
            oldest_wait: surveyed.oldest_wait(now).map(seconds),
            tasks: source.model.reported.tasks.then_some(surveyed.tasks),
            apps: source.model.reported.apps.then_some(surveyed.apps),
            usage: Vec::new(),
        })
    }

    pub fn of_each(source: &Source, indexes: &[usize]) -> Result<Vec<Row>> {
        indexes.iter().map(|&index| Row::new(source, index)).collect()
    }
}
