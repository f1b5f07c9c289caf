//! What the cluster or a partition has, and what of that is free or not usable.

use super::Source;
use crate::base::number::Fixed;
use crate::model::{Queue, ResourceId, StateId};
use serde::Serialize;
use std::collections::BTreeSet;

const MOST_TYPES: usize = 16;

#[derive(Serialize)]
pub struct Pool {
    partition: Option<String>,
    underused: bool,
    nodes: Vec<(String, u64)>,
    resources: Vec<Room>,
    shapes: Vec<(String, f64)>,
}

#[derive(Serialize)]
struct Room {
    resource: u32,
    usable: f64,
    free: f64,
    unusable: f64,
    /// Nothing for a type that no node has.
    largest_free: Option<f64>,
}

impl Pool {
    /// Nothing if the top has neither nodes nor a total of its own. The scarce type comes first.
    pub fn new(source: &Source, top: &Queue, scarce: Option<ResourceId>) -> Option<Pool> {
        let (totals, names) = (top.nodes.as_deref().filter(|totals| totals.has_nodes()), source.survey.names);
        let states = totals.iter().flat_map(|totals| totals.states.iter()).filter(|&(_, &count)| count > 0);
        let nodes: Vec<_> =
            states.map(|(state, &count)| (names.node_states[usize::from(state)].value().to_owned(), count)).collect();
        let on_nodes = totals.iter().flat_map(|totals| totals.resources.iter()).map(|(resource, _)| resource);
        let in_total = top.own.sets.in_force(StateId::TOTAL).map(|entry| entry.resource());
        let types: BTreeSet<_> =
            on_nodes.chain(in_total).map(|resource| (Some(resource) != scarce, resource)).collect();
        let rooms = types.into_iter().filter_map(|(_, resource)| {
            let supply = source.survey.judge.supply(top, resource).filter(|supply| supply.size > Fixed::ZERO)?;
            let on_nodes = totals.and_then(|totals| totals.resources.get(resource)).filter(|sums| sums.nodes > 0);
            Some(Room {
                resource: source.types.mention(resource),
                usable: supply.usable.to_f64(),
                free: supply.free.to_f64(),
                unusable: supply.unusable.to_f64(),
                largest_free: on_nodes.map(|sums| sums.largest_free.to_f64()),
            })
        });
        let resources: Vec<_> = rooms.take(MOST_TYPES).collect();
        let shapes = names.shapes.iter().zip(0..).filter_map(|(shape, index)| {
            Some((shape.label.value().to_owned(), totals?.fits.get(index).map_or(0.0, |&fits| fits as f64)))
        });
        (!nodes.is_empty() || !resources.is_empty()).then(|| Pool {
            partition: top.partition.as_ref().map(|label| label.value().to_owned()),
            underused: source.model.verdicts.of(top).current.underused,
            nodes,
            resources,
            shapes: shapes.collect(),
        })
    }
}
