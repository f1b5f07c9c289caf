//! What a queue is promised, how much of that it is owed, and who has it.

use super::Source;
use super::address::Address;
use crate::base::error::Result;
use crate::base::number::Fixed;
use crate::judge::Promise;
use crate::model::{ResourceId, Verdicts};
use crate::status::survey::greatest;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;

const MOST_CLAIMS: usize = 12;
const MOST_BORROWERS: usize = 5;
const MOST_USERS: usize = 3;

#[derive(Serialize)]
pub struct Claim {
    promise: &'static str,
    resource: u32,
    promised: f64,
    held: f64,
    shortfall: f64,
    /// Those that borrow most, if it is short, and how many borrow.
    borrowers: Vec<Borrower>,
    borrower_count: usize,
}

#[derive(Serialize)]
struct Borrower {
    #[serde(flatten)]
    address: Address,
    borrowed: f64,
    held: f64,
    /// Those that hold most of the type, and how many hold any.
    users: Vec<(String, f64)>,
    user_count: usize,
}

pub fn shortfalls(verdicts: &Verdicts, promise: Promise) -> impl Iterator<Item = (ResourceId, f64)> {
    verdicts.figures.of(promise.shortfall()).filter(|&(_, amount)| amount > 0.0)
}

/// The index of the dimension `user`, or else of the first.
pub fn user_dimension(source: &Source) -> Option<usize> {
    let dimensions = &source.model.names.dimensions;
    dimensions.iter().position(|dimension| dimension.name == "user").or((!dimensions.is_empty()).then_some(0))
}

/// One for each type of each promise, with those that it is short of first.
pub fn claims(source: &Source, index: usize) -> Result<Vec<Claim>> {
    let queue = source.survey.queues[index].queue;
    let mut promised = Vec::new();
    for promise in Promise::ALL {
        let short: BTreeMap<_, _> = shortfalls(source.survey.queues[index].verdicts, promise).collect();
        for entry in queue.own.sets.in_force(promise.setting()) {
            promised.push((promise, entry.resource(), entry.amount(), short.get(&entry.resource()).copied()));
        }
    }
    promised.sort_by_key(|&(.., shortfall)| shortfall.is_none());
    let claim = |(promise, resource, promised, shortfall): (Promise, ResourceId, Fixed, Option<f64>)| {
        let loans = Loans { source, promise, resource };
        let (borrowers, borrower_count) = if shortfall.is_some() { loans.borrowers(index)? } else { (Vec::new(), 0) };
        Ok(Claim {
            promise: if promise == Promise::Guarantee { "guaranteed" } else { "fair_share" },
            resource: source.types.mention(resource),
            promised: promised.to_f64(),
            held: source.survey.judge.held(queue, resource).to_f64(),
            shortfall: shortfall.unwrap_or(0.0),
            borrowers,
            borrower_count,
        })
    };
    promised.into_iter().take(MOST_CLAIMS).map(claim).collect()
}

/// Of one type, beyond one promise.
struct Loans<'s, 'a> {
    source: &'s Source<'a>,
    promise: Promise,
    resource: ResourceId,
}

impl Loans<'_, '_> {
    /// For each queue of the survey, how much it borrows as the lender sees it, apart from what its children do.
    ///
    /// Within a branch that keeps to its own promise, nobody borrows from the lender.
    fn seen_from(&self, lender: usize) -> Vec<Fixed> {
        let Loans { source: Source { survey, .. }, promise, resource } = *self;
        let top = survey.queues[lender].queue.top;
        let ancestors: Vec<_> = survey.ancestors(lender).filter(|&up| survey.queues[up].queue.top == top).collect();
        let (mut with_children, mut own) =
            (vec![Fixed::ZERO; survey.queues.len()], vec![Fixed::ZERO; survey.queues.len()]);
        for (index, surveyed) in survey.queues.iter().enumerate() {
            let (queue, Some(parent)) = (surveyed.queue, surveyed.parent) else { continue };
            if index == lender || queue.top != top || ancestors.contains(&index) {
                continue;
            }
            let borrowed = survey.judge.borrowed(queue, promise, resource);
            with_children[index] =
                if ancestors.contains(&parent) { borrowed } else { borrowed.min(with_children[parent]) };
            own[index] = with_children[index];
            own[parent] = (own[parent] - own[index]).max(Fixed::ZERO);
        }
        // With roll-up off, a parent's own amount repeats its children's.
        for ancestor in ancestors.into_iter().filter(|_| survey.roll_up) {
            own[ancestor] = survey.queues[ancestor].queue.own.held.amount(resource);
        }
        own
    }

    /// The largest, and how many there are.
    fn borrowers(&self, lender: usize) -> Result<(Vec<Borrower>, usize)> {
        let (survey, loans) = (&self.source.survey, self.seen_from(lender));
        let borrowing = || (0..loans.len()).filter(|&index| loans[index] > Fixed::ZERO);
        let borrower = |index: usize| {
            let queue = survey.queues[index].queue;
            let is_ancestor = survey.ancestors(lender).any(|ancestor| ancestor == index);
            let held = if is_ancestor { loans[index] } else { self.source.survey.judge.held(queue, self.resource) };
            let users = self.users(&if is_ancestor { vec![index] } else { survey.subtree(index) })?;
            let largest = users.iter().take(MOST_USERS).map(|&(user, held)| (user.to_owned(), held.to_f64()));
            Ok(Borrower {
                address: Address::of(queue),
                borrowed: loans[index].to_f64(),
                held: held.to_f64(),
                users: largest.collect(),
                user_count: users.len(),
            })
        };
        let largest = greatest(borrowing(), MOST_BORROWERS, |index| loans[index]);
        Ok((largest.into_iter().map(borrower).collect::<Result<_>>()?, borrowing().count()))
    }

    /// Those that hold the type in these queues, whose indexes rise. The largest holder is first.
    fn users(&self, queues: &[usize]) -> Result<Vec<(&str, Fixed)>> {
        let Some(dimension) = user_dimension(self.source) else { return Ok(Vec::new()) };
        let (mut by_user, mut charge) = (BTreeMap::<&str, Fixed>::new(), self.source.registry.budget.open());
        for row in self.source.model.dimensions[dimension].0.iter() {
            let held = row.values.holding.resources.get(self.resource).filter(|&&held| held > Fixed::ZERO);
            let is_within = |index| queues.binary_search(&index).is_ok();
            if let Some(&held) = held.filter(|_| self.source.survey.index_of(row.queue).is_some_and(is_within)) {
                charge.grow(3 * size_of::<(&str, Fixed)>(), "the status report")?;
                *by_user.entry(row.label.value()).or_default() += held;
            }
        }
        let mut users: Vec<_> = by_user.into_iter().collect();
        users.sort_by_key(|&(_, held)| Reverse(held));
        Ok(users)
    }
}
