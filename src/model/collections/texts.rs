//! A text for some of a table's records. Equal texts are stored once, and their records can be listed.

use super::link::Link;
use super::{ByNumber, Index, allocated};
use std::num::NonZeroU32;
use std::sync::Arc;

/// Stands for a text while some record has it. It counts from 1.
pub type TextId = NonZeroU32;

#[derive(Default)]
struct Entry {
    text: Option<Arc<str>>,
    /// The first record that has the text. In a free entry, the next free one.
    first: Link,
}

#[derive(Clone, Copy, Default)]
struct Member {
    text: Option<TextId>,
    previous: Link,
    next: Link,
}

#[derive(Default)]
pub struct Texts {
    index: Index,
    entries: ByNumber<Entry>,
    entries_made: u32,
    first_free: Link,
    members: ByNumber<Member>,
    text_bytes: usize,
}

fn bytes_of(text: &str) -> usize {
    allocated(2 * size_of::<usize>() + text.len())
}

impl Texts {
    #[inline(always)]
    pub fn id_of(&self, record: u32) -> Option<TextId> {
        self.members.get(record).text
    }

    #[inline(always)]
    pub fn of(&self, record: u32) -> Option<&Arc<str>> {
        self.text(self.id_of(record)?.get())
    }

    #[inline(always)]
    fn text(&self, entry: u32) -> Option<&Arc<str>> {
        self.entries.try_get(entry)?.text.as_ref()
    }

    pub fn find(&self, text: &str) -> Option<TextId> {
        TextId::new(self.index.find(text, |entry| self.text(entry).is_some_and(|known| **known == *text))?)
    }

    pub fn records_with(&self, text: &str) -> impl Iterator<Item = u32> {
        let first = self.find(text).and_then(|id| self.entries.try_get(id.get())?.first.get());
        std::iter::successors(first, |&record| self.members.get(record).next.get())
    }

    /// Stores a text that `find` did not find. The caller then gives it to a record.
    pub fn add(&mut self, text: &str) -> TextId {
        let entry = self.first_free.get().unwrap_or(self.entries_made + 1);
        self.entries_made = self.entries_made.max(entry);
        let new = Entry { text: Some(text.into()), first: Link::default() };
        self.first_free = std::mem::replace(self.entries.get_mut(entry), new).first;
        self.index.insert(text, entry);
        self.text_bytes += bytes_of(text);
        TextId::new(entry).expect("entries count from 1")
    }

    /// A text goes with the last record that had it.
    #[inline(always)]
    pub fn set(&mut self, record: u32, text: Option<TextId>) {
        if self.id_of(record) != text {
            self.unlink(record);
            text.into_iter().for_each(|text| self.link(record, text));
        }
    }

    fn link(&mut self, record: u32, text: TextId) {
        let next = std::mem::replace(&mut self.entries.get_mut(text.get()).first, Link::to(record));
        *self.members.get_mut(record) = Member { text: Some(text), previous: Link::default(), next };
        if let Some(next) = next.get() {
            self.members.get_mut(next).previous = Link::to(record);
        }
    }

    fn unlink(&mut self, record: u32) {
        let Member { text: Some(id), previous, next } = std::mem::take(self.members.get_mut(record)) else { return };
        if let Some(next) = next.get() {
            self.members.get_mut(next).previous = previous;
        }
        match (previous.get(), next.get()) {
            (Some(previous), _) => self.members.get_mut(previous).next = next,
            (None, Some(_)) => self.entries.get_mut(id.get()).first = next,
            (None, None) => self.free(id.get()),
        }
    }

    fn free(&mut self, entry: u32) {
        let free = Entry { text: None, first: std::mem::replace(&mut self.first_free, Link::to(entry)) };
        let text = std::mem::replace(self.entries.get_mut(entry), free).text.expect("the entry is in use");
        self.index.remove(&*text, entry);
        self.text_bytes -= bytes_of(&text);
    }

    pub fn bytes(&self) -> usize {
        self.index.bytes() + self.entries.bytes() + self.members.bytes() + self.text_bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_follow_a_vector_of_texts_and_keep_none_that_no_record_has() {
        let mut random = fastrand::Rng::with_seed(7);
        let (mut texts, mut given) = (Texts::default(), [None; 12]);
        for _ in 0..3000 {
            let (record, text) = (random.u32(..12), random.choice([None, Some("a"), Some("b"), Some("c")]).unwrap());
            let id = text.map(|text| texts.find(text).unwrap_or_else(|| texts.add(text)));
            texts.set(record, id);
            given[record as usize] = text;
            assert!((0..12).map(|record| texts.of(record).map(|text| &**text)).eq(given));
            for text in ["a", "b", "c"] {
                let mut listed: Vec<_> = texts.records_with(text).collect();
                listed.sort_unstable();
                assert_eq!(texts.find(text).is_some(), !listed.is_empty());
                assert!((0..12).filter(|&record| given[record as usize] == Some(text)).eq(listed));
            }
        }
        assert!(texts.entries_made <= 4);
    }
}
