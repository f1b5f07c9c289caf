//! The amounts that a pass works out for a queue.

use crate::model::collections::{Shared, allocated};
use crate::model::names::ResourceId;
use smallvec::SmallVec;

/// An amount that a pass works out for a queue, in each type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Figure {
    GuaranteedShortfall,
    FairShareShortfall,
    Borrowed,
}

pub type FigureAmount = ((Figure, ResourceId), f64);

/// In order of figure and type. They never change, so the model and its captures share them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figures(Option<Shared<[FigureAmount]>>);

impl Figures {
    fn all(&self) -> &[FigureAmount] {
        self.0.as_deref().unwrap_or_default()
    }

    /// The next pass's. Each stays once it has been above 0, so that its series falls to 0 and does not vanish.
    #[must_use]
    pub fn followed_by(&self, found: impl Iterator<Item = FigureAmount>) -> Figures {
        let mut next: SmallVec<[FigureAmount; 16]> = self.all().iter().map(|&(key, _)| (key, 0.0)).collect();
        for (key, amount) in found.filter(|&(_, amount)| amount > 0.0) {
            match next.binary_search_by_key(&key, |&(key, _)| key) {
                Ok(index) => next[index].1 = amount,
                Err(index) => next.insert(index, (key, amount)),
            }
        }
        if next[..] == *self.all() { self.clone() } else { Figures(Some(next[..].into())) }
    }

    /// In order of type.
    pub fn of(&self, wanted: Figure) -> impl Iterator<Item = (ResourceId, f64)> {
        self.all()
            .iter()
            .filter_map(move |&((figure, resource), amount)| (figure == wanted).then_some((resource, amount)))
    }

    pub fn amount(&self, figure: Figure, resource: ResourceId) -> f64 {
        self.all().binary_search_by_key(&(figure, resource), |&(key, _)| key).map_or(0.0, |index| self.all()[index].1)
    }

    pub(super) fn is_shared(&self) -> bool {
        self.0.as_ref().is_some_and(|all| !all.is_unique())
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.as_deref().map_or(0, |all| allocated(size_of::<usize>() + size_of_val(all)))
    }
}
