//! A label that is escaped once, when it is made.

pub const BLOCK: usize = 32;

/// A text that is padded to whole blocks. A block is copied by two instructions, where a text of any
/// length takes a call, and a page is millions of such copies.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Padded {
    text: Box<str>,
    len: usize,
}

impl Padded {
    pub fn new(text: &str) -> Padded {
        let padding = "\0".repeat(text.len().next_multiple_of(BLOCK) - text.len());
        Padded { text: [text, &padding].concat().into(), len: text.len() }
    }

    pub fn blocks(&self) -> &[[u8; BLOCK]] {
        self.text.as_bytes().as_chunks().0
    }

    pub fn padding(&self) -> usize {
        self.text.len() - self.len
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label {
    /// `name="escaped value",` as the text formats write it.
    pub padded: Padded,
    name_len: usize,
    /// Kept only where escaping changed the value.
    raw: Option<Box<str>>,
}

impl Label {
    pub fn new(name: &str, value: &str) -> Label {
        let raw = value.contains(['\\', '"', '\n']).then(|| Box::from(value));
        let escaped = raw.as_deref().map(escape);
        let text = [name, "=\"", escaped.as_deref().unwrap_or(value), "\","].concat();
        Label { padded: Padded::new(&text), name_len: name.len(), raw }
    }

    /// The memory that it takes, with the allocator's headers.
    pub fn bytes(&self) -> usize {
        const HEADER: usize = 16;
        size_of::<Label>() + self.padded.text.len() + HEADER + self.raw.as_ref().map_or(0, |raw| raw.len() + HEADER)
    }

    pub fn name(&self) -> &str {
        &self.padded.text[..self.name_len]
    }

    pub fn value(&self) -> &str {
        self.raw.as_deref().unwrap_or_else(|| &self.padded.text[self.name_len + 2..self.padded.len - 2])
    }
}

pub fn escape(value: &str) -> String {
    value.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n")
}

/// Whether every Prometheus version takes this as the name of a label, or as part of a family's.
pub fn is_plain_name(name: &str) -> bool {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    name.bytes().all(plain) && name.bytes().next().is_some_and(|first| !first.is_ascii_digit())
}

pub fn is_label_name(name: &str) -> bool {
    is_plain_name(name) && !name.starts_with("__")
}
