//! Names as YuniKorn spells them, each given out once.

use crate::instruments::Kind;
use crate::view::sample::{Header, Sink};
use std::collections::HashSet;

/// Any text as part of a family's name. Different texts can give the same.
pub fn spell(text: &str) -> String {
    let guard = text.starts_with(|first: char| first.is_ascii_digit()).then_some('_');
    let kept = |byte: u8| if byte.is_ascii_alphanumeric() || byte == b':' { char::from(byte) } else { '_' };
    guard.into_iter().chain(text.bytes().map(kept)).collect()
}

pub struct Page<'a> {
    sink: &'a mut dyn Sink,
    taken: HashSet<String>,
    /// The families that were left out.
    pub collisions: u64,
}

impl<'a> Page<'a> {
    pub fn new(sink: &'a mut dyn Sink) -> Page<'a> {
        Page { sink, taken: HashSet::new(), collisions: 0 }
    }

    /// Writes a family, unless its name is taken. One without samples takes its name too, so that a
    /// name does not change hands when its first owner begins to count.
    pub fn family(&mut self, kind: Kind, name: &str, help: &str, samples: impl FnOnce(&mut dyn Sink)) {
        let suffixes: &[_] = if kind == Kind::Histogram { &["", "_bucket", "_sum", "_count"] } else { &[""] };
        let names: Vec<_> = suffixes.iter().map(|suffix| [name, suffix].concat()).collect();
        if names.iter().any(|name| self.taken.contains(name)) {
            self.collisions += 1;
            return;
        }
        self.taken.extend(names);
        self.sink.family(Header { name, help, unit: "", kind });
        samples(self.sink);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_works_on_bytes() {
        for (text, spelled) in [
            ("root.team-a.etl", "root_team_a_etl"),
            ("9lives", "_9lives"),
            ("root.café", "root_caf__"),
            ("/gc/heap/allocs:bytes", "_gc_heap_allocs:bytes"),
            ("A__b", "A__b"),
            ("", ""),
        ] {
            assert_eq!(spell(text), spelled);
        }
    }
}
