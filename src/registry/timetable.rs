//! The history, the windows and the passes: what a tick does, and when.

use super::{Registry, closed};
use crate::base::clock::{Clock, Time, elapsed, nanos};
use crate::base::error::{ErrorKind, Result, ensure};
use crate::base::log::Level;
use crate::base::options::HistoryOptions;
use crate::model::Running;
use crate::registry::history::{History, MAX_CAPACITY, MISSING, Record};
use crate::registry::ticker::{Control, Period, Ticker};
use parking_lot::{MappedMutexGuard, MutexGuard};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

/// How long a tick waits for the model before it stores missing values.
const MODEL_PATIENCE: Duration = Duration::from_secs(1);
/// Anything shorter would keep the ticker spinning.
const SHORTEST_PERIOD: Duration = Duration::from_millis(1);
const PAUSE_AFTER_PANIC: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct Timetable {
    /// Nothing until history is first started. It outlasts a stop.
    history: Option<History>,
    sampling: Option<Period>,
    windows: Option<Period>,
    /// When the next pass falls due. Nothing before the first waiting work, and on a manual clock.
    next_pass: Option<Time>,
    /// Why passes have no ticker, until a page has logged it. The report that found out must run no callback.
    missing_ticker: Option<String>,
    /// There if, and only if, the real clock has something to wait for.
    ticker: Option<Ticker>,
}

struct Ticked {
    /// The time until the next tick, if there is to be one.
    pause: Option<Duration>,
    /// To be logged, now that no lock is held.
    line: Option<(Level, String)>,
}

fn period(now: Time, length: Duration) -> Result<Period> {
    ensure!(length >= SHORTEST_PERIOD, InvalidArgument, "a period of {length:?} is shorter than {SHORTEST_PERIOD:?}");
    Ok(Period::starting(now, length))
}

impl Timetable {
    fn until_due(&self, now: Time) -> Option<Duration> {
        let until_pass = self.next_pass.map(|due| Duration::from_nanos(elapsed(now, due)));
        self.sampling.iter().chain(&self.windows).map(|period| period.until_due(now)).chain(until_pass).min()
    }

    fn history(&mut self) -> Result<&mut History> {
        self.history.as_mut().ok_or_else(|| ErrorKind::Absent.because("history is off in this registry"))
    }
}

impl Registry {
    fn timetable(&self) -> Result<MappedMutexGuard<'_, Timetable>> {
        MutexGuard::try_map(self.timetable.lock(), Option::as_mut).map_err(|_| closed())
    }

    pub(super) fn start_timetable(&self, now: Time) -> Result<()> {
        if let Some(length) = self.options.window {
            let windows = period(now, length)?;
            self.schedule(|timetable| timetable.windows = Some(windows))?;
        }
        self.options.history.map_or(Ok(()), |history| self.start_history(history))
    }

    /// Starting again changes the period and the capacity, and keeps the records that fit.
    pub fn start_history(&self, HistoryOptions { period: length, capacity }: HistoryOptions) -> Result<()> {
        ensure!(
            capacity <= MAX_CAPACITY,
            InvalidArgument,
            "a history of {capacity} records is more than {MAX_CAPACITY}"
        );
        let sampling = period(self.clock.now(), length)?;
        self.schedule(|timetable| {
            timetable.sampling = Some(sampling);
            timetable.history.get_or_insert_default().resize(capacity);
        })
    }

    pub fn stop_history(&self) -> Result<()> {
        let mut timetable = self.timetable()?;
        timetable.sampling = None;
        let idle = if timetable.until_due(self.clock.now()).is_none() { timetable.ticker.take() } else { None };
        // Its thread may be waiting for the timetable, so it is joined after that is let go.
        drop(timetable);
        drop(idle);
        Ok(())
    }

    pub fn history(&self) -> Result<Vec<Record>> {
        Ok(self.timetable()?.history()?.records())
    }

    pub fn thinned_history(&self, most: usize) -> Result<Vec<Record>> {
        Ok(self.timetable()?.history()?.thinned(most))
    }

    pub fn add_history(&self, apps: i64, containers: i64) -> Result<()> {
        self.timetable()?.history()?.push(Record { time: self.wall_time(), apps, containers });
        Ok(())
    }

    pub fn set_time(&self, time: Time) -> Result<()> {
        if matches!(self.clock, Clock::Manual(_)) {
            self.judge_before_move(time)?;
        }
        self.clock.set(time)?;
        if let Some((level, line)) = self.run_due_ticks()?.line {
            self.log.write(level, &line);
        }
        Ok(())
    }

    #[cold]
    pub(super) fn start_passes(&self) {
        if let Err(refusal) = self.schedule(|timetable| timetable.next_pass = Some(self.clock.now()))
            && let Ok(mut timetable) = self.timetable()
        {
            timetable.missing_ticker = Some(refusal.message);
        }
    }

    pub(super) fn log_missing_ticker(&self) -> Result<()> {
        let why = self.timetable()?.missing_ticker.take();
        why.inspect(|why| self.log.write(Level::Error, &format!("verdicts are timed by scrapes alone: {why}")));
        Ok(())
    }

    /// Adds periodic work. The thread comes first, so that a refusal of one changes nothing.
    fn schedule(&self, add: impl FnOnce(&mut Timetable)) -> Result<()> {
        let mut timetable = self.timetable()?;
        match (&timetable.ticker, &self.clock) {
            (_, Clock::Manual(_)) => {}
            (Some(ticker), _) => ticker.wake(),
            (None, _) => {
                let registry = self.this.clone();
                let ticker = Ticker::start(move |control| registry.upgrade()?.tick(control));
                let refused = |error| ErrorKind::System.because(format!("cannot start the ticker thread: {error}"));
                timetable.ticker = Some(ticker.map_err(refused)?);
            }
        }
        add(&mut timetable);
        Ok(())
    }

    /// One turn of the ticker's thread, which outlives a panic.
    fn tick(&self, control: &Control) -> Option<Duration> {
        let ticked = catch_unwind(AssertUnwindSafe(|| self.run_due_ticks())).unwrap_or_else(|_| {
            let line = (Level::Error, "ticker: a tick panicked and was lost".to_owned());
            Ok(Ticked { pause: Some(PAUSE_AFTER_PANIC), line: Some(line) })
        });
        let Ticked { pause, line } = ticked.ok()?;
        if let Some((level, line)) = line {
            control.call_host(|| self.log.write(level, &line));
        }
        pause
    }

    fn run_due_ticks(&self) -> Result<Ticked> {
        let mut timetable = self.timetable()?;
        let now = self.clock.now();
        // After two, every further window is as empty as the second.
        let windows = timetable.windows.as_mut().map_or(0, |windows| windows.take_due(now, 2).len());
        let line = self.sample(&mut timetable, now).map(|warning| (Level::Warning, warning));
        let is_pass_due = timetable.next_pass.is_some_and(|due| due <= now);
        drop(timetable);
        if is_pass_due {
            let pause = self.judge_on_ticker()?;
            self.timetable()?.next_pass = Some(self.clock.now().saturating_add(nanos(pause)));
        }
        (0..windows).try_for_each(|_| self.close_windows())?;
        self.sample_trends();
        let now = self.clock.now();
        Ok(Ticked { pause: self.timetable()?.until_due(now).map(|pause| pause.min(self.until_next_trend(now))), line })
    }

    /// Stores the records that have fallen due, and gives what should be logged about them.
    fn sample(&self, timetable: &mut Timetable, now: Time) -> Option<String> {
        let history = timetable.history.as_mut()?;
        let due = timetable.sampling.as_mut()?.take_due(now, history.capacity());
        if due.len() == 0 {
            return None;
        }
        let running = self.model_within(MODEL_PATIENCE).map(|model| model.running());
        let Running { apps, containers } = running.unwrap_or(Running { apps: MISSING, containers: MISSING });
        due.for_each(|time| history.push(Record { time: self.clock.wall(time), apps, containers }));
        match running {
            None => Some(format!("history: the model could not be read, so {MISSING} is stored")),
            Some(_) => (containers < 0)
                .then(|| format!("history: {containers} running containers; releases exceed allocations")),
        }
    }
}
