//! The history and the windows: what a tick does, and when.

use super::{Registry, closed};
use crate::clock::{Clock, Time};
use crate::error::{Cause, Result, ensure};
use crate::history::{History, MAX_CAPACITY, MISSING, Record};
use crate::log::Level;
use crate::model::{Model, Running};
use crate::options::{HistoryOptions, Options};
use crate::ticker::{Period, Ticker};
use parking_lot::{MappedMutexGuard, MutexGuard};
use std::sync::Arc;
use std::time::Duration;

/// How long a tick waits for the model before it stores missing values.
const MODEL_PATIENCE: Duration = Duration::from_secs(1);
/// Anything shorter would keep the ticker spinning.
const SHORTEST_PERIOD: Duration = Duration::from_millis(1);

#[derive(Default)]
pub(super) struct Timetable {
    /// Nothing until history is first started. It outlasts a stop.
    history: Option<History>,
    sampling: Option<Period>,
    windows: Option<Period>,
}

fn period(now: Time, length: Duration) -> Result<Period> {
    ensure!(length >= SHORTEST_PERIOD, InvalidArgument, "a period of {length:?} is shorter than {SHORTEST_PERIOD:?}");
    Ok(Period::starting(now, length))
}

impl Timetable {
    pub fn new(options: &Options, now: Time) -> Result<Timetable> {
        let windows = options.window.map(|length| period(now, length)).transpose()?;
        let mut timetable = Timetable { windows, ..Timetable::default() };
        if let Some(history) = options.history {
            timetable.start_history(history, now)?;
        }
        Ok(timetable)
    }

    fn start_history(&mut self, HistoryOptions { period: length, capacity }: HistoryOptions, now: Time) -> Result<()> {
        ensure!(
            capacity <= MAX_CAPACITY,
            InvalidArgument,
            "a history of {capacity} records is more than {MAX_CAPACITY}"
        );
        self.sampling = Some(period(now, length)?);
        self.history.get_or_insert_default().resize(capacity);
        Ok(())
    }

    fn until_due(&self, now: Time) -> Option<Duration> {
        self.sampling.iter().chain(&self.windows).map(|period| period.until_due(now)).min()
    }

    fn history(&mut self) -> Result<&mut History> {
        self.history.as_mut().ok_or_else(|| Cause::Absent.because("history is off in this registry"))
    }
}

impl Registry {
    fn timetable(&self) -> Result<MappedMutexGuard<'_, Timetable>> {
        MutexGuard::try_map(self.timetable.lock(), Option::as_mut).map_err(|_| closed())
    }

    /// Starting again changes the period and the capacity, and keeps the records that fit.
    pub fn start_history(self: &Arc<Self>, options: HistoryOptions) -> Result<()> {
        self.timetable()?.start_history(options, self.clock.now())?;
        self.restart_ticker()
    }

    pub fn stop_history(self: &Arc<Self>) -> Result<()> {
        self.timetable()?.sampling = None;
        self.restart_ticker()
    }

    pub fn history(&self) -> Result<Vec<Record>> {
        Ok(self.timetable()?.history()?.records())
    }

    pub fn add_history(&self, apps: i64, containers: i64) -> Result<()> {
        self.timetable()?.history()?.push(Record { time: self.clock.wall(self.clock.now()), apps, containers });
        Ok(())
    }

    pub fn set_time(&self, time: Time) -> Result<()> {
        self.clock.set(time)?;
        self.run_due_ticks().map(drop)
    }

    /// Leaves a thread running if, and only if, the real clock has something to wait for.
    pub(super) fn restart_ticker(self: &Arc<Self>) -> Result<()> {
        let timetable = self.timetable()?;
        let needed = matches!(self.clock, Clock::Real) && timetable.until_due(self.clock.now()).is_some();
        let registry = Arc::downgrade(self);
        let ticker = needed.then(|| Ticker::start(move || registry.upgrade()?.run_due_ticks().ok()?)).transpose();
        let ticker =
            ticker.map_err(|error| Cause::System.because(format!("cannot start the ticker thread: {error}")))?;
        let old = std::mem::replace(&mut *self.ticker.lock(), ticker);
        // The old thread may be waiting for the timetable, so it is joined after that is let go.
        drop(timetable);
        drop(old);
        Ok(())
    }

    /// Gives the time until the next tick, if there is to be one.
    fn run_due_ticks(&self) -> Result<Option<Duration>> {
        let mut timetable = self.timetable()?;
        let now = self.clock.now();
        // After two, every further window is as empty as the second.
        for _ in timetable.windows.iter_mut().flat_map(|windows| windows.take_due(now, 2)) {
            self.store()?.close_windows();
        }
        let warning = self.sample(&mut timetable, now);
        let pause = timetable.until_due(self.clock.now());
        drop(timetable);
        if let Some(warning) = warning {
            self.log.write(Level::Warning, &warning);
        }
        Ok(pause)
    }

    /// Stores the records that have fallen due, and gives what should be logged about them.
    fn sample(&self, timetable: &mut Timetable, now: Time) -> Option<String> {
        let history = timetable.history.as_mut()?;
        let due = timetable.sampling.as_mut()?.take_due(now, history.capacity());
        if due.len() == 0 {
            return None;
        }
        let running = self.model.try_lock_for(MODEL_PATIENCE).and_then(|model| model.as_ref().map(Model::running));
        let Running { apps, containers } = running.unwrap_or(Running { apps: MISSING, containers: MISSING });
        due.for_each(|time| history.push(Record { time: self.clock.wall(time), apps, containers }));
        match running {
            None => Some(format!("history: the model could not be read, so {MISSING} is stored")),
            Some(_) => (containers < 0)
                .then(|| format!("history: {containers} running containers; releases exceed allocations")),
        }
    }
}
