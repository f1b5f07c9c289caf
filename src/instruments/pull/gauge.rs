//! One pull gauge: at most one call in flight, and a callback that is dropped once, after the last.

use parking_lot::{Condvar, Mutex};
use std::time::Instant;

/// Nothing is a failure. Dropping it is the host's `release`, so no lock may be held then.
pub type Callback = Box<dyn FnMut() -> Option<f64> + Send>;

/// The right to the result of one call.
#[derive(Clone, Copy, Debug)]
pub struct Ticket {
    call: u64,
    pub asked_at: Instant,
    /// The call was not in flight before, so the holder must see that it is run.
    pub is_new: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Value(f64),
    Failed,
    Late,
    Removed,
}

struct Calls {
    /// A worker takes it out for the length of a call.
    callback: Option<Callback>,
    removed: bool,
    in_flight_since: Option<Instant>,
    finished_calls: u64,
    last: Option<f64>,
}

pub struct PullGauge {
    state: Mutex<Calls>,
    changed: Condvar,
}

impl PullGauge {
    pub fn new(callback: Callback) -> PullGauge {
        let state =
            Calls { callback: Some(callback), removed: false, in_flight_since: None, finished_calls: 0, last: None };
        PullGauge { state: Mutex::new(state), changed: Condvar::new() }
    }

    /// Asks for a call, or joins the one in flight.
    pub fn request(&self, now: Instant) -> Ticket {
        let mut state = self.state.lock();
        let is_new = state.in_flight_since.is_none();
        Ticket { call: state.finished_calls + 1, asked_at: *state.in_flight_since.get_or_insert(now), is_new }
    }

    /// Makes the call that was asked for.
    pub fn run(&self) {
        let Some(mut callback) = self.state.lock().callback.take() else { return };
        let value = callback().filter(|value| value.is_finite());
        let mut state = self.state.lock();
        state.last = value;
        state.in_flight_since = None;
        state.finished_calls += 1;
        self.changed.notify_all();
        if state.removed {
            drop(state);
            drop(callback);
        } else {
            state.callback = Some(callback);
        }
    }

    pub fn wait(&self, ticket: Ticket, deadline: Instant) -> Outcome {
        let mut state = self.state.lock();
        self.changed.wait_while_until(
            &mut state,
            |state| !state.removed && state.finished_calls < ticket.call,
            deadline,
        );
        match state.last {
            _ if state.removed => Outcome::Removed,
            _ if state.finished_calls < ticket.call => Outcome::Late,
            Some(value) => Outcome::Value(value),
            None => Outcome::Failed,
        }
    }

    /// Never waits: a call in flight drops the callback when it returns.
    pub fn remove(&self) {
        let mut state = self.state.lock();
        state.removed = true;
        self.changed.notify_all();
        let callback = state.callback.take();
        drop(state);
        drop(callback);
    }
}
