//! The texts that a task may have. A host that gives none pays for none.

use crate::model::collections::{TextId, Texts};
use std::sync::Arc;

pub const LONGEST: usize = 256;

/// At most `LONGEST` bytes of the text, in whole characters.
#[inline(always)]
pub fn cut(text: &str) -> &str {
    if text.len() <= LONGEST {
        return text;
    }
    (0..=LONGEST).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}

/// One value for each of a task's texts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Named<T> {
    pub app: T,
    pub name: T,
    pub note: T,
    /// Who a report of its present run said would preempt it.
    pub preemptor: T,
}

impl<T> Named<T> {
    #[inline(always)]
    fn each(&self) -> [&T; 4] {
        [&self.app, &self.name, &self.note, &self.preemptor]
    }

    #[inline(always)]
    fn each_mut(&mut self) -> [&mut T; 4] {
        [&mut self.app, &mut self.name, &mut self.note, &mut self.preemptor]
    }

    #[inline(always)]
    pub fn map<'a, U>(&'a self, change: impl Fn(&'a T) -> U) -> Named<U> {
        let Named { app, name, note, preemptor } = self;
        Named { app: change(app), name: change(name), note: change(note), preemptor: change(preemptor) }
    }
}

impl<'a> Named<&'a str> {
    /// Each text, or the other's where it is empty.
    pub fn or(mut self, other: &Named<&'a str>) -> Self {
        self.each_mut()
            .into_iter()
            .zip(other.each())
            .filter(|(own, _)| own.is_empty())
            .for_each(|(own, other)| *own = other);
        self
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.each().iter().all(|text| text.is_empty())
    }
}

#[derive(Default)]
pub struct TaskTexts {
    pub stored: Named<Texts>,
    /// Whether any task has had a text.
    pub is_used: bool,
}

impl TaskTexts {
    pub fn of(&self, task: u32) -> Named<Option<Arc<str>>> {
        self.stored.map(|texts| texts.of(task).cloned())
    }

    pub fn ids_of(&self, task: u32) -> Named<Option<TextId>> {
        self.stored.map(|texts| texts.id_of(task))
    }

    /// Whether the task has each text that is given.
    #[inline(always)]
    pub fn has(&self, task: u32, given: &Named<&str>) -> bool {
        let is_stored = |texts: &Texts, given: &str| texts.of(task).is_some_and(|text| **text == *given);
        self.stored
            .each()
            .into_iter()
            .zip(given.each())
            .all(|(texts, given)| given.is_empty() || is_stored(texts, given))
    }

    /// Puts the given texts in place of the ids, which the caller must then `set`. Without room it takes only those
    /// that are stored already, and says whether that was all of them.
    pub fn choose(&mut self, ids: &mut Named<Option<TextId>>, given: &Named<&str>, has_room: bool) -> bool {
        self.is_used = true;
        let mut took_all = true;
        for ((texts, id), given) in self.stored.each_mut().into_iter().zip(ids.each_mut()).zip(given.each()) {
            if !given.is_empty() {
                let found = texts.find(given).or_else(|| has_room.then(|| texts.add(given)));
                took_all &= found.is_some();
                *id = found.or(*id);
            }
        }
        took_all
    }

    #[inline(always)]
    pub fn set(&mut self, task: u32, ids: &Named<Option<TextId>>) {
        if self.is_used {
            self.stored.each_mut().into_iter().zip(ids.each()).for_each(|(texts, id)| texts.set(task, *id));
        }
    }

    pub fn bytes(&self) -> usize {
        self.stored.each().into_iter().map(Texts::bytes).sum()
    }
}
