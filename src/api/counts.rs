//! What a host counts itself, without ids or handles.

use super::instruments::nanos;
use super::{CountedState, Queue, Registry, Result, TaskState};
use crate::instruments::BuiltIn;
use crate::model::Move;
use std::time::Duration;

impl Queue {
    /// Moves so many tasks, or applications, from one state to another. One of the two may be missing. A count can
    /// go below zero, and a move from a state to itself raises only its counter of entries.
    pub fn move_count<S: CountedState>(&self, from: Option<S>, to: Option<S>, count: u64) -> Result<()> {
        let moved = Move { from: from.map(S::id), to: to.map(S::id), count, counted: true };
        self.change(|model, key, now| model.move_count(key, moved, now))
    }

    /// As [`move_count`](Self::move_count), but it changes the gauges only, and not the counter of entries.
    pub fn move_uncounted<S: CountedState>(&self, from: Option<S>, to: Option<S>, count: u64) -> Result<()> {
        let moved = Move { from: from.map(S::id), to: to.map(S::id), count, counted: false };
        self.change(|model, key, now| model.move_count(key, moved, now))
    }

    /// Sets how many tasks, or applications, are in a state that is not an ending, apart from the ledger's.
    pub fn set_count(&self, state: impl CountedState, count: i64) -> Result<()> {
        self.change(|model, key, now| model.set_count(key, state.id(), count, now))
    }

    /// Counts allocations of containers that are not in the ledger.
    pub fn count_allocations(&self, count: u64) -> Result<()> {
        self.change(|model, key, now| model.count_containers(key, count, 0, now))
    }

    /// Counts releases of containers that are not in the ledger.
    pub fn count_releases(&self, count: u64) -> Result<()> {
        self.change(|model, key, now| model.count_containers(key, 0, count, now))
    }
}

impl Registry {
    /// Counts one task status. It moves no task.
    pub fn count_task_status(&self, state: TaskState, source: &str, reason: &str) -> Result<()> {
        self.update(|core| core.change(|model, now| model.count_status(state.0, source, reason, now)))
    }

    /// Counts one message. It looks the type up; a [`message_counter`](Self::message_counter) is quicker.
    pub fn count_message(&self, message_type: &str) -> Result<()> {
        self.update(|core| core.write_built_in(BuiltIn::Messages, &[message_type], 1))
    }

    /// Records one latency. It looks the operation up; a [`latency_timer`](Self::latency_timer) is quicker.
    pub fn record_latency(&self, operation: &str, latency: Duration) -> Result<()> {
        self.update(|core| core.write_built_in(BuiltIn::Latency, &[operation], nanos(latency)))
    }

    /// Sets the number of nodes in a state, which is any name.
    pub fn set_nodes(&self, state: &str, count: u64) -> Result<()> {
        self.update(|core| core.write_built_in(BuiltIn::Nodes, &[state], count))
    }

    /// Sets the number of frameworks in a state, which is any name.
    pub fn set_frameworks(&self, state: &str, count: u64) -> Result<()> {
        self.update(|core| core.write_built_in(BuiltIn::Frameworks, &[state], count))
    }
}
