//! What is stuck in the whole registry, whichever queue is viewed or searched for.

use super::Source;
use super::listing::Listing;
use super::row::Row;
use crate::base::error::Result;
use crate::model::StateId;
use crate::status::survey::{Condition, Counts, Survey};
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

/// The queues that an overview names, each kind with its worst first.
pub struct Worst {
    starved: Vec<usize>,
    limited: Vec<usize>,
    longest_waiting: Option<usize>,
}

impl Worst {
    pub fn of(survey: &Survey) -> Worst {
        Worst {
            starved: Listing::in_condition(survey, Condition::Starved, STARVED_ROWS).queues,
            limited: Listing::in_condition(survey, Condition::Limited, LIMITED_ROWS).queues,
            longest_waiting: survey.queues[0].longest_wait.map(|(_, index)| index),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = usize> {
        self.starved.iter().chain(&self.limited).chain(&self.longest_waiting).copied()
    }
}

impl Overview {
    pub fn new(source: &Source, worst: &Worst) -> Result<Overview> {
        let survey = &source.survey;
        let sets = || survey.queues.iter().map(|surveyed| &surveyed.queue.own.sets);
        let any_has = |setting| sets().any(|sets| sets.in_force(setting).next().is_some());
        Ok(Overview {
            counts: survey.queues[0].counts(),
            has_guarantees: any_has(StateId::GUARANTEED),
            has_limits: any_has(StateId::MAX),
            knows_demand: source.model.reported.ledger_tasks
                || sets().any(|sets| !sets.of(StateId::PENDING).is_empty()),
            starved: Row::of_each(source, &worst.starved)?,
            limited: Row::of_each(source, &worst.limited)?,
            longest_waiting: worst.longest_waiting.map(|index| Row::new(source, index)).transpose()?,
        })
    }
}
