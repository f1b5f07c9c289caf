//! The dimensions by which a queue's tasks are broken down.

use super::Names;
use crate::base::error::{ErrorKind, Result, ensure, quoted};
use crate::base::label::is_label_name;

pub const MAX_DIMENSIONS: usize = 4;
const DEFAULT_ROWS: u64 = 10_000;
const MAX_ROWS: u64 = 10_000_000;

/// The other labels of a dimension's families, and the one that Prometheus keeps for summaries.
const TAKEN_LABELS: [&str; 6] = ["partition", "queue", "phase", "resource", "le", "quantile"];

#[derive(Clone, Debug, PartialEq)]
pub struct Dimension {
    pub name: String,
    /// Over all queues.
    pub rows: u64,
    pub keeps_waits: bool,
}

impl Dimension {
    /// 0 rows are the default.
    pub fn new(name: &str, rows: u64, keeps_waits: bool) -> Result<Dimension> {
        let is_legal = is_label_name(name) && !TAKEN_LABELS.contains(&name);
        ensure!(is_legal, InvalidArgument, "{} is not a legal name for a dimension", quoted(name));
        ensure!(rows <= MAX_ROWS, InvalidArgument, "a dimension has at most {MAX_ROWS} rows, not {rows}");
        Ok(Dimension { name: name.to_owned(), rows: if rows == 0 { DEFAULT_ROWS } else { rows }, keeps_waits })
    }
}

impl Names {
    pub fn find_dimension(&self, name: &str) -> Result<usize> {
        let found = self.dimensions.iter().position(|dimension| dimension.name == name);
        found.ok_or_else(|| ErrorKind::UnknownDimension.because(format!("unknown dimension {}", quoted(name))))
    }

    /// The index that an identical dimension already has, or nothing if this one can be added.
    pub(in crate::model) fn check_new_dimension(&self, new: &Dimension) -> Result<Option<usize>> {
        if let Ok(index) = self.find_dimension(&new.name) {
            let is_same = self.dimensions[index] == *new;
            ensure!(is_same, Conflict, "the dimension {} was declared with other options", quoted(&new.name));
            return Ok(Some(index));
        }
        ensure!(self.dimensions.len() < MAX_DIMENSIONS, InvalidArgument, "more than {MAX_DIMENSIONS} dimensions");
        Ok(None)
    }
}
