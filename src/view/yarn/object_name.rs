//! JMX's object names, `domain:key=value,...`, and the patterns that select them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use wildmatch::WildMatch;

/// As `ObjectName.quote`, if the text cannot stand bare as a value.
pub fn quoted_if_needed(text: &str) -> Cow<'_, str> {
    if !text.contains([',', '=', ':', '"', '*', '?', '\n']) {
        return text.into();
    }
    format!("\"{}\"", crate::base::label::escape(text).replace('*', r"\*").replace('?', r"\?")).into()
}

/// A value as it is written, quotes and all, which is how JMX compares it.
struct Value<'a> {
    text: &'a str,
    is_pattern: bool,
}

struct Parsed<'a> {
    domain: &'a str,
    properties: BTreeMap<&'a str, Value<'a>>,
    /// Whether a lone `*` admits further keys.
    is_open: bool,
}

/// The value at the start of the text.
fn value(text: &str) -> Option<Value<'_>> {
    if !text.starts_with('"') {
        let text = text.split(',').next()?;
        return (!text.contains(['=', ':', '"', '\n'])).then(|| Value { text, is_pattern: text.contains(['*', '?']) });
    }
    let (mut bytes, mut is_pattern) = (text.bytes().enumerate().skip(1), false);
    loop {
        match bytes.next()? {
            (end, b'"') => return Some(Value { text: &text[..=end], is_pattern }),
            (_, b'\n') => return None,
            (_, b'\\') if !br#"\?*"n"#.contains(&bytes.next()?.1) => return None,
            (_, byte) => is_pattern |= matches!(byte, b'*' | b'?'),
        }
    }
}

fn parse(text: &str) -> Option<Parsed<'_>> {
    let (domain, mut rest) =
        text.split_once(':').filter(|(domain, rest)| !domain.contains('\n') && !rest.is_empty())?;
    let mut parsed = Parsed { domain, properties: BTreeMap::new(), is_open: false };
    while !rest.is_empty() {
        if let Some(after) = rest.strip_prefix('*').filter(|_| !parsed.is_open) {
            parsed.is_open = true;
            rest = if after.is_empty() { after } else { after.strip_prefix(',')? };
            continue;
        }
        let is_key = |key: &str| !key.is_empty() && !key.contains(['*', '?', ',', ':', '\n']);
        let (key, after) = rest.split_once('=').filter(|(key, _)| is_key(key))?;
        let value = value(after)?;
        let after = &after[value.text.len()..];
        rest = if after.is_empty() { after } else { after.strip_prefix(',').filter(|more| !more.is_empty())? };
        if parsed.properties.insert(key, value).is_some() {
            return None;
        }
    }
    Some(parsed)
}

enum Wanted {
    Exactly(String),
    Like(WildMatch),
}

pub struct Pattern {
    domain: WildMatch,
    properties: Vec<(String, Wanted)>,
    is_open: bool,
}

impl Pattern {
    /// Nothing if it is malformed. The empty pattern matches every name.
    pub fn parse(text: &str) -> Option<Pattern> {
        let Parsed { domain, properties, is_open } = parse(if text.is_empty() { "*:*" } else { text })?;
        let wanted = |Value { text, is_pattern }| match is_pattern {
            true => Wanted::Like(WildMatch::new(text)),
            false => Wanted::Exactly(text.to_owned()),
        };
        let properties = properties.into_iter().map(|(key, value)| (key.to_owned(), wanted(value))).collect();
        Some(Pattern { domain: WildMatch::new(domain), properties, is_open })
    }

    pub fn matches(&self, name: &str) -> bool {
        parse(name).is_some_and(|Parsed { domain, properties, .. }| {
            let has = |(key, wanted): &(String, Wanted)| {
                properties.get(key.as_str()).is_some_and(|value| match wanted {
                    Wanted::Exactly(text) => text == value.text,
                    Wanted::Like(pattern) => pattern.matches(value.text),
                })
            };
            self.domain.matches(domain)
                && (self.is_open || self.properties.len() == properties.len())
                && self.properties.iter().all(has)
        })
    }
}
