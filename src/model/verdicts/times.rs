//! A queue's verdicts and figures, and the time that it has had each verdict.

use super::{Answer, Figures};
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
    /// When it last became, or ceased to be, starved; or limited, while it is not starved.
    pub since: Time,
    /// `current` and `since` before that. Two passes may change a verdict twice in one instant, which is no break.
    earlier: Verdict,
    earlier_since: Time,
    /// Whether it has ever been limited, however briefly.
    pub has_been_limited: bool,
    /// For each verdict its nanoseconds, less the clock's reading while it holds.
    offsets: [u64; 3],
    pub figures: Figures,
    /// Where the longest wait that starves it began. Direct sums have none.
    pub starved_since: Option<Time>,
    pub has_had_starved_wait: bool,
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
    one.starved == other.starved && (one.starved || one.limited == other.limited)
}

impl Verdicts {
    pub fn times(&self, now: Moment) -> Times {
        let readings = readings(self.current, now);
        let [limited, starved, underused] = [0, 1, 2].map(|index| self.offsets[index].wrapping_add(readings[index]));
        Times { limited, starved, underused }
    }

    pub(super) fn agree_with(&self, answer: &Answer) -> bool {
        self.current == answer.verdict && self.starved_since == answer.starved_since && self.figures == answer.figures
    }

    /// Takes all of the answer but its figures, whose bytes the table counts.
    pub(super) fn set(&mut self, answer: &Answer, now: Moment) {
        self.set_verdict(answer.verdict, now);
        self.starved_since = answer.starved_since;
        self.has_had_starved_wait |= answer.starved_since.is_some();
    }

    fn set_verdict(&mut self, verdict: Verdict, now: Moment) {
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

    pub(super) fn reset_times(&mut self, now: Moment) {
        self.offsets = readings(self.current, now).map(u64::wrapping_neg);
        self.has_been_limited = self.current.limited;
    }
}
