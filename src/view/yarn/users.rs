//! The rows of the dimension `user`, summed upward as Hadoop's are.

use crate::model::{DimensionValues, Row};
use crate::snapshot::{Snapshot, place_of};
use std::collections::BTreeMap;

pub type Rows<'a> = Vec<&'a DimensionValues>;

/// Each row with the index of its queue.
pub fn rows(snapshot: &Snapshot) -> impl Iterator<Item = (usize, &Row<DimensionValues>)> {
    let rows = snapshot.names.find_dimension("user").ok().map(|dimension| &snapshot.model.dimensions[dimension].0);
    rows.into_iter()
        .flat_map(|rows| rows.iter())
        .filter_map(|row| Some((place_of(&snapshot.queues, row.queue.serial)?, &**row)))
}

/// By a queue's index and a user, the rows that count there.
pub fn by_queue(snapshot: &Snapshot) -> BTreeMap<(usize, &str), Rows<'_>> {
    let parent = |&index: &usize| snapshot.queues[index].parent.filter(|_| snapshot.options.roll_up);
    let mut users: BTreeMap<_, Rows> = BTreeMap::new();
    for (queue, row) in rows(snapshot) {
        for index in std::iter::successors(Some(queue), parent).filter(|&index| snapshot.queues[index].depth > 0) {
            users.entry((index, row.label.value())).or_default().push(&row.values);
        }
    }
    users
}
