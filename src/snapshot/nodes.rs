//! Adds the nodes that were reported by id to those that the host only counted.

use super::{ShownFamily, ShownQueue, ShownSeries};
use crate::instruments::Reading;
use crate::model::Names;

pub(super) fn add_reported(counted: &mut ShownFamily, queues: &[ShownQueue], names: &Names) {
    for (state, &count) in queues[0].nodes().into_iter().flat_map(|nodes| nodes.states.iter()) {
        let (label, reading) = (&names.node_states[usize::from(state)], Reading::Gauge(count as f64));
        match counted.series.iter_mut().find(|series| series.labels[0] == *label) {
            Some(series) => series.reading.absorb(&reading),
            None => {
                counted.series.push(ShownSeries { queue: 0, labels: [label.clone()].into(), reading, start_time: 0 })
            }
        }
    }
}
