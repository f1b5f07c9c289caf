//! A queue's verdict, and the time that it has had each one.

use crate::base::clock::Time;
use crate::model::moment::Moment;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Verdict {
    pub limited: bool,
    pub starved: bool,
    pub underused: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Verdicts {
    pub current: Verdict,
    /// When it last became, or ceased to be, limited or starved.
    pub since: Time,
    /// `current` and `since` before that. A move may change a verdict twice in one instant, which is no break.
    earlier: Verdict,
    earlier_since: Time,
    /// Whether it has ever been limited, however briefly.
    pub has_been_limited: bool,
    /// For each verdict its nanoseconds, less the clock's reading while it holds.
    offsets: [u64; 3],
}

/// For each verdict, how long it has held: in nanoseconds, unless `T` says otherwise.
#[derive(Clone, Copy, Debug)]
pub struct Times<T = u64> {
    pub limited: T,
    pub starved: T,
    pub underused: T,
}

/// The clock's reading for each verdict that holds.
fn readings(Verdict { limited, starved, underused }: Verdict, now: Moment) -> [u64; 3] {
    [limited, starved, underused].map(|holds| if holds { now.active } else { 0 })
}

fn is_alike(one: Verdict, other: Verdict) -> bool {
    one.limited == other.limited && one.starved == other.starved
}

impl Verdicts {
    pub fn times(&self, now: Moment) -> Times {
        let readings = readings(self.current, now);
        let [limited, starved, underused] = [0, 1, 2].map(|index| self.offsets[index].wrapping_add(readings[index]));
        Times { limited, starved, underused }
    }

    pub(in crate::model) fn set(&mut self, verdict: Verdict, now: Moment) {
        for ((offset, ended), begun) in
            self.offsets.iter_mut().zip(readings(self.current, now)).zip(readings(verdict, now))
        {
            *offset = offset.wrapping_add(ended).wrapping_sub(begun);
        }
        if !is_alike(verdict, self.current) {
            if self.since != now.real {
                self.earlier = self.current;
                self.earlier_since = self.since;
            }
            self.since = if is_alike(verdict, self.earlier) { self.earlier_since } else { now.real };
        }
        self.current = verdict;
        self.has_been_limited |= verdict.limited;
    }

    pub(in crate::model) fn reset_times(&mut self, now: Moment) {
        self.offsets = readings(self.current, now).map(u64::wrapping_neg);
        self.has_been_limited = self.current.limited;
    }
}
