//! A queue's verdicts and figures, and the time that it has had each verdict.

use super::{Answer, Figure};
use crate::base::clock::Time;
use crate::model::collections::Sparse;
use crate::model::moment::Moment;
use crate::model::names::ResourceId;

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
    /// Nothing until it has had any.
    figures: Option<Box<Figures>>,
}

/// Each stays once it has been above 0, so that its series falls to 0 and does not vanish.
#[derive(Clone, Debug, Default)]
struct Figures {
    amounts: Sparse<(Figure, ResourceId), f64>,
    starved_since: Option<Time>,
    has_had_starved_wait: bool,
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

    /// In order of type. Those that have been above 0 stay, at 0.
    pub fn figures(&self, wanted: Figure) -> impl Iterator<Item = (ResourceId, f64)> {
        let all = self.figures.iter().flat_map(|figures| figures.amounts.iter());
        all.filter_map(move |((figure, resource), &amount)| (figure == wanted).then_some((resource, amount)))
    }

    pub fn figure(&self, figure: Figure, resource: ResourceId) -> f64 {
        self.figures.as_ref().and_then(|figures| figures.amounts.get((figure, resource))).copied().unwrap_or(0.0)
    }

    /// Where the longest wait that starves it began. Direct sums have none.
    pub fn starved_since(&self) -> Option<Time> {
        self.figures.as_ref()?.starved_since
    }

    pub fn has_had_starved_wait(&self) -> bool {
        self.figures.as_ref().is_some_and(|figures| figures.has_had_starved_wait)
    }

    pub(in crate::model) fn bytes(&self) -> usize {
        self.figures.as_ref().map_or(0, |figures| size_of::<Figures>() + figures.amounts.bytes())
    }

    pub(super) fn agree_with(&self, answer: &Answer) -> bool {
        let amounts = self.figures.iter().flat_map(|figures| figures.amounts.iter());
        self.current == answer.verdict
            && self.starved_since() == answer.starved_since
            && amounts.filter(|&(_, &amount)| amount > 0.0).eq(answer.figures.iter())
    }

    pub(super) fn set(&mut self, answer: &Answer, now: Moment) {
        self.set_verdict(answer.verdict, now);
        if self.figures.is_some() || answer.starved_since.is_some() || answer.figures.iter().len() > 0 {
            let figures = self.figures.get_or_insert_default();
            figures.amounts.iter_mut().for_each(|(_, amount)| *amount = 0.0);
            answer.figures.iter().for_each(|(key, &amount)| *figures.amounts.entry(key) = amount);
            figures.starved_since = answer.starved_since;
            figures.has_had_starved_wait |= answer.starved_since.is_some();
        }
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

    pub(in crate::model) fn reset_times(&mut self, now: Moment) {
        self.offsets = readings(self.current, now).map(u64::wrapping_neg);
        self.has_been_limited = self.current.limited;
    }
}
