//! A family's name in the registry's view, in which `{label}` stands for that label's value.

use crate::base::error::{ErrorKind, Result, ensure, quoted};
use crate::base::label::Label;

#[derive(Debug)]
pub struct ViewName {
    /// Text, each time followed by the name of a label.
    pieces: Vec<(String, String)>,
    tail: String,
}

impl ViewName {
    pub fn parse(pattern: &str, labels: &[&str]) -> Result<ViewName> {
        let mut pieces = Vec::new();
        let mut rest = pattern;
        while let Some((text, opened)) = rest.split_once('{') {
            let unclosed = || ErrorKind::InvalidFamily.because(format!("the view name {} lacks a }}", quoted(pattern)));
            let (label, after) = opened.split_once('}').ok_or_else(unclosed)?;
            ensure!(labels.contains(&label), InvalidFamily, "the view name uses {}, which is no label", quoted(label));
            pieces.push((text.to_owned(), label.to_owned()));
            rest = after;
        }
        Ok(ViewName { pieces, tail: rest.to_owned() })
    }

    pub fn uses(&self, label: &str) -> bool {
        self.pieces.iter().any(|(_, used)| used == label)
    }

    /// The name for one series, with each value passed through `spell`. Nothing if a label is
    /// missing, as `queue` is for the cluster.
    pub fn expand(&self, labels: &[&Label], spell: impl Fn(&str) -> String) -> Option<String> {
        let mut name = String::new();
        for (text, used) in &self.pieces {
            name += text;
            name += &spell(labels.iter().find(|label| label.name() == used)?.value());
        }
        Some(name + &self.tail)
    }
}
