//! A label that is escaped once, when it is made.

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label {
    text: Box<str>,
    name_len: usize,
    /// Kept only where escaping changed the value.
    raw: Option<Box<str>>,
}

impl Label {
    pub fn new(name: &str, value: &str) -> Label {
        let raw = value.contains(['\\', '"', '\n']).then(|| Box::from(value));
        let escaped = raw.as_deref().map(escape);
        let text = [",", name, "=\"", escaped.as_deref().unwrap_or(value), "\""].concat();
        Label { text: text.into(), name_len: name.len(), raw }
    }

    pub fn name(&self) -> &str {
        &self.text[1..=self.name_len]
    }

    pub fn value(&self) -> &str {
        self.raw.as_deref().unwrap_or_else(|| &self.text[self.name_len + 3..self.text.len() - 1])
    }

    /// `,name="escaped value"`, as the text formats write it.
    pub fn text(&self) -> &str {
        &self.text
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

/// Joins texts into a map key. UTF-8 never holds the separator, so different lists give different keys.
pub fn push_key(key: &mut impl Extend<u8>, texts: &[&str]) {
    for text in texts {
        key.extend(text.bytes());
        key.extend([0xFF]);
    }
}
