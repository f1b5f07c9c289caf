//! What a family is, and whether a declaration of one is legal.

use super::cells::{Cells, Shape};
use super::histogram::Histogram;
use super::scalar::Counter;
use super::view_name::ViewName;
use crate::base::buckets::{Buckets, Scale};
use crate::base::decimal;
use crate::base::error::{Result, ensure, quoted};
use crate::base::label::{is_label_name, is_plain_name};
use crate::base::layout::{Layout, MAX_VALUE};
use crate::base::limit::Limit;
use crate::base::options::{MAX_LABELS, Options};
use crate::base::words::WordPool;
use std::sync::Arc;

pub const MAX_BUCKETS: usize = 256;

/// What a family's series are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A number that only rises.
    Counter,
    /// A finite number.
    Gauge,
    /// A distribution, of numbers or of durations.
    Histogram,
}

impl Kind {
    /// A name's stem, and what may follow that in any of the formats.
    fn spellings(self, name: &str) -> (&str, &'static [&'static str]) {
        match self {
            Kind::Counter => (name.strip_suffix("_total").unwrap_or(name), &["", "_total", "_created"]),
            Kind::Gauge => (name, &[""]),
            Kind::Histogram => (name, &["", "_bucket", "_sum", "_count", "_created"]),
        }
    }

    /// Every name that a family of this kind takes up.
    pub(crate) fn claimed_names(self, name: &str) -> Vec<String> {
        let (stem, suffixes) = self.spellings(name);
        suffixes.iter().map(|suffix| format!("{stem}{suffix}")).collect()
    }

    /// Whether `other` is one of the `claimed_names`.
    pub(crate) fn claims(self, name: &str, other: &str) -> bool {
        let (stem, suffixes) = self.spellings(name);
        other.strip_prefix(stem).is_some_and(|suffix| suffixes.contains(&suffix))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Registry,
    Queue,
    /// Parents show the sum of their subtree.
    SummedQueue,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    /// Without the namespace. The unit, and a counter's `_total`, are added if they are missing.
    pub name: String,
    pub help: String,
    pub unit: String,
    pub kind: Kind,
    /// A histogram that takes nanoseconds and shows seconds.
    pub timed: bool,
    /// A histogram that takes doubles. Its buckets are their bits.
    pub fractional: bool,
    pub labels: Vec<String>,
    /// Empty gives the default bounds.
    pub buckets: Vec<u64>,
    pub quantiles: bool,
    pub striped: bool,
    pub owner: Owner,
    pub view_name: Option<String>,
}

impl Declaration {
    pub fn new(kind: Kind, name: &str, help: &str, labels: &[&str]) -> Declaration {
        Declaration {
            name: name.to_owned(),
            help: help.to_owned(),
            unit: String::new(),
            kind,
            timed: false,
            fractional: false,
            labels: labels.iter().map(|&label| label.to_owned()).collect(),
            buckets: Vec::new(),
            quantiles: true,
            striped: false,
            owner: Owner::Registry,
            view_name: None,
        }
    }

    fn check(&self, options: &Options) -> Result<()> {
        ensure!(is_plain_name(&self.name), InvalidFamily, "{} is not a legal family name", quoted(&self.name));
        let unit = &self.unit;
        ensure!(unit.is_empty() || is_plain_name(unit), InvalidFamily, "{} is not a legal unit", quoted(unit));
        let in_seconds = unit.is_empty() || unit == "seconds";
        ensure!(!self.timed || in_seconds, InvalidFamily, "a timer is shown in seconds, not {}", quoted(unit));
        self.check_labels()?;
        options.check_free_labels(&self.labels)?;
        let buckets = &self.buckets;
        ensure!(self.kind == Kind::Histogram || buckets.is_empty(), InvalidFamily, "only a histogram has buckets");
        ensure!(buckets.len() <= MAX_BUCKETS, InvalidFamily, "more than {MAX_BUCKETS} buckets");
        let is_legal = |&bits: &u64| (0.0..=decimal::LARGEST).contains(&f64::from_bits(bits));
        ensure!(
            !self.fractional || buckets.iter().all(is_legal),
            InvalidFamily,
            "a bucket bound is not from 0 to 2^63"
        );
        ensure!(buckets.is_sorted_by(|below, above| below < above), InvalidFamily, "the bucket bounds do not rise");
        ensure!(buckets.iter().all(|&bound| bound <= MAX_VALUE), InvalidFamily, "a bucket bound is beyond 2^63");
        Ok(())
    }

    fn check_labels(&self) -> Result<()> {
        ensure!(self.labels.len() <= MAX_LABELS, InvalidFamily, "more than {MAX_LABELS} labels");
        for (index, label) in self.labels.iter().enumerate() {
            ensure!(is_label_name(label), InvalidFamily, "{} is not a legal label name", quoted(label));
            ensure!(!self.labels[..index].contains(label), InvalidFamily, "the label {} is given twice", quoted(label));
            let bucket_label = self.kind == Kind::Histogram && label == "le";
            ensure!(!bucket_label, InvalidFamily, "the label \"le\" is reserved for a histogram's buckets");
            let queue_label = self.owner != Owner::Registry && label == "queue";
            ensure!(!queue_label, InvalidFamily, "a family of queues already has the label \"queue\"");
        }
        Ok(())
    }

    fn unit(&self) -> &str {
        if self.timed { "seconds" } else { &self.unit }
    }

    fn page_name(&self) -> String {
        let counter = self.kind == Kind::Counter;
        let mut name = self.name.strip_suffix("_total").filter(|_| counter).unwrap_or(&self.name).to_owned();
        let unit = format!("_{}", self.unit());
        if !self.unit().is_empty() && !name.ends_with(&unit) {
            name += &unit;
        }
        name + if counter { "_total" } else { "" }
    }

    fn scale(&self) -> Scale {
        match (self.timed, self.fractional) {
            (true, _) => Scale::Nanoseconds,
            (_, true) => Scale::Fractional,
            _ => Scale::Whole,
        }
    }

    fn bounds(&self) -> Vec<u64> {
        let powers_of_ten = |powers: std::ops::RangeInclusive<u32>| powers.map(|power| 10u64.pow(power));
        match (self.buckets.is_empty(), self.scale()) {
            (false, _) => self.buckets.clone(),
            (true, Scale::Whole) => powers_of_ten(0..=12).collect(),
            (true, Scale::Fractional) => powers_of_ten(0..=12).map(|ten| (ten as f64 / 1000.0).to_bits()).collect(),
            // 10 µs to 50 s in steps of 1, 2.5 and 5, then 100 s and 1,000 s.
            (true, Scale::Nanoseconds) => powers_of_ten(4..=10)
                .flat_map(|ten| [ten, ten / 2 * 5, ten * 5])
                .chain(powers_of_ten(11..=12))
                .collect(),
        }
    }
}

#[derive(Debug)]
pub struct Family {
    pub id: usize,
    pub declared: Declaration,
    /// As on the page, less the namespace. Queues show it after `queue_`.
    pub name: String,
    pub view_name: Option<ViewName>,
    /// A histogram's.
    pub layout: Option<Arc<Layout>>,
    shape: Shape,
    /// Where its series get their cells.
    pub words: Arc<WordPool>,
}

impl Family {
    pub fn new(id: usize, declared: Declaration, options: &Options) -> Result<Family> {
        declared.check(options)?;
        let queue = (declared.owner != Owner::Registry).then_some("queue");
        let labels: Vec<&str> = declared.labels.iter().map(String::as_str).chain(queue).collect();
        let view_name = declared.view_name.as_deref().map(|pattern| ViewName::parse(pattern, &labels)).transpose()?;
        let layout = (declared.kind == Kind::Histogram)
            .then(|| Arc::new(Layout::new(Buckets::in_scale(declared.bounds(), declared.scale()), declared.quantiles)));
        let shape = match &layout {
            Some(layout) => Histogram::shape(layout, declared.striped),
            None if declared.kind == Kind::Counter => Shape::new(Counter::WORDS, declared.striped),
            None => Shape::new(0, false),
        };
        Ok(Family {
            id,
            name: declared.page_name(),
            view_name,
            layout,
            shape,
            words: WordPool::new(shape.words(), options.limits.get(Limit::SeriesBytes)),
            declared,
        })
    }

    /// About the memory that it takes without any series.
    pub fn bytes(&self) -> usize {
        // The store and the family each keep two more copies of its name.
        let names = self.claimed_names().len() + 4;
        let Declaration { help, labels, view_name, .. } = &self.declared;
        let texts: usize =
            labels.iter().chain([help]).chain(view_name).map(|text| text.len() + size_of::<String>()).sum();
        let layout = self.layout.as_ref().map_or(0, |layout| layout.bytes());
        size_of::<Family>() + names * (self.name.len() + size_of::<String>()) + texts + layout
    }

    pub fn kind(&self) -> Kind {
        self.declared.kind
    }

    pub fn help(&self) -> &str {
        if self.declared.help.is_empty() { &self.name } else { &self.declared.help }
    }

    pub fn unit(&self) -> &str {
        self.declared.unit()
    }

    pub fn claimed_names(&self) -> Vec<String> {
        let mut names = self.kind().claimed_names(&self.name);
        if self.declared.owner != Owner::Registry {
            names.extend(self.kind().claimed_names(&format!("queue_{}", self.name)));
        }
        names
    }

    /// Whether a name is one of the `claimed_names`.
    pub fn claims(&self, name: &str) -> bool {
        let in_queues = name.strip_prefix("queue_").filter(|_| self.declared.owner != Owner::Registry);
        in_queues.into_iter().chain([name]).any(|name| self.kind().claims(&self.name, name))
    }

    pub(super) fn new_cells(&self) -> Result<Cells> {
        Ok(Cells::new(self.words.take()?, self.shape))
    }
}
