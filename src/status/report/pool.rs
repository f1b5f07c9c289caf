//! The nodes of the cluster or of a partition.

use super::Source;
use crate::model::Queue;
use serde::Serialize;

const MOST_TYPES: usize = 16;

#[derive(Serialize)]
pub struct Pool {
    partition: Option<String>,
    nodes: Vec<(String, u64)>,
    resources: Vec<Room>,
    shapes: Vec<(String, f64)>,
}

/// Over the active nodes.
#[derive(Serialize)]
struct Room {
    resource: u32,
    capacity: f64,
    free: f64,
    largest_free: f64,
}

impl Pool {
    /// Nothing if the top has no nodes of its own.
    pub fn new(source: &Source, top: &Queue) -> Option<Pool> {
        let (totals, names) = (top.nodes.as_deref()?, source.survey.names);
        let states = totals.states.iter().filter(|&(_, &count)| count > 0);
        let nodes: Vec<_> =
            states.map(|(state, &count)| (names.node_states[usize::from(state)].value().to_owned(), count)).collect();
        let resources = totals.resources.iter().take(MOST_TYPES).map(|(resource, amounts)| Room {
            resource: source.types.mention(resource),
            capacity: amounts.capacity.to_f64(),
            free: amounts.free.to_f64(),
            largest_free: amounts.largest_free.to_f64(),
        });
        let shapes = names.shapes.iter().zip(0..).map(|(shape, index)| {
            (shape.label.value().to_owned(), totals.fits.get(index).map_or(0.0, |&fits| fits as f64))
        });
        (!nodes.is_empty()).then(|| Pool {
            partition: top.partition.as_ref().map(|label| label.value().to_owned()),
            nodes,
            resources: resources.collect(),
            shapes: shapes.collect(),
        })
    }
}
