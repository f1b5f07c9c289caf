//! What is stuck in the whole registry, whichever queue is viewed or searched for.

use super::Source;
use super::listing::Listing;
use super::row::Row;
use crate::base::error::Result;
use crate::model::{ResourceId, StateId};
use crate::status::survey::{Condition, Counts};
use serde::Serialize;

const STARVED_ROWS: usize = 8;
const LIMITED_ROWS: usize = 4;

#[derive(Serialize)]
pub struct Overview {
    counts: Counts,
    // Without these three, that no queue is starved or at its limit says nothing.
    has_guarantees: bool,
    has_limits: bool,
    knows_demand: bool,
    starved: Vec<Row>,
    limited: Vec<Row>,
    longest_waiting: Option<Row>,
}

impl Overview {
    pub fn new(source: &Source) -> Result<Overview> {
        let survey = &source.survey;
        let sets = || survey.queues.iter().map(|surveyed| &surveyed.queue.own.sets);
        let any_has = |setting| sets().any(|sets| sets.in_force(setting).next().is_some());
        let worst = |condition, rows| Row::of_each(source, &Listing::in_condition(survey, condition, rows).queues);
        Ok(Overview {
            counts: survey.queues[0].counts(),
            has_guarantees: any_has(StateId::GUARANTEED),
            has_limits: any_has(StateId::MAX),
            knows_demand: source.model.reported.ledger_tasks
                || sets().any(|sets| !sets.of(StateId::PENDING).is_empty()),
            starved: worst(Condition::Starved, STARVED_ROWS)?,
            limited: worst(Condition::Limited, LIMITED_ROWS)?,
            longest_waiting: survey.queues[0].longest_wait.map(|(_, index)| Row::new(source, index)).transpose()?,
        })
    }

    /// The types that hold these queues back, those of the worst first.
    pub fn scarce_types(&self) -> impl Iterator<Item = ResourceId> {
        let rows = self.starved.iter().chain(&self.limited).chain(&self.longest_waiting);
        rows.filter_map(|row| row.cause.as_ref()?.resource())
    }
}
