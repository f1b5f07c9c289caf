//! The Prometheus protobuf format: one length-delimited `MetricFamily` after another.
//!
//! A family's length comes first, so its series wait in a spool until it is complete.

use super::spool::Spool;
use super::wire::{SHORT, Wire, delimited, zigzag};
use crate::base::budget::Budget;
use crate::base::label::{BLOCK, Label};
use crate::base::number::{BILLION, Number};
use crate::instruments::{Distribution, Kind, Layout};
use crate::view::sample::{Header, HistogramSample, Sink};
use std::io::{self, Write};
use std::sync::Arc;

/// Field numbers of `io.prometheus.client`.
mod field {
    pub const FAMILY_NAME: u8 = 1;
    pub const FAMILY_HELP: u8 = 2;
    pub const FAMILY_TYPE: u8 = 3;
    pub const FAMILY_METRIC: u8 = 4;
    pub const FAMILY_UNIT: u8 = 5;

    pub const METRIC_LABEL: u8 = 1;
    pub const METRIC_GAUGE: u8 = 2;
    pub const METRIC_COUNTER: u8 = 3;
    pub const METRIC_HISTOGRAM: u8 = 7;

    pub const LABEL_NAME: u8 = 1;
    pub const LABEL_VALUE: u8 = 2;

    /// Of a gauge and of a counter.
    pub const VALUE: u8 = 1;
    pub const COUNTER_CREATED: u8 = 3;

    pub const HISTOGRAM_COUNT: u8 = 1;
    pub const HISTOGRAM_SUM: u8 = 2;
    pub const HISTOGRAM_BUCKET: u8 = 3;
    pub const HISTOGRAM_SCHEMA: u8 = 5;
    pub const HISTOGRAM_ZERO_THRESHOLD: u8 = 6;
    pub const HISTOGRAM_ZERO_COUNT: u8 = 7;
    pub const HISTOGRAM_POSITIVE_SPAN: u8 = 12;
    pub const HISTOGRAM_POSITIVE_DELTA: u8 = 13;
    pub const HISTOGRAM_CREATED: u8 = 15;

    pub const BUCKET_CUMULATIVE_COUNT: u8 = 1;
    pub const BUCKET_UPPER_BOUND: u8 = 2;

    pub const SPAN_OFFSET: u8 = 1;
    pub const SPAN_LENGTH: u8 = 2;

    pub const TIMESTAMP_SECONDS: u8 = 1;
    pub const TIMESTAMP_NANOS: u8 = 2;
}

/// Series go to the spool in pieces of about this size, which stay in the processor's cache.
const PIECE: usize = 32 * 1024;
/// A family is compressed beyond this part of the budget.
const PLAIN_SHARE: usize = 8;
/// A length with nothing after it. A page that is cut off between families would otherwise look whole.
const CUT_OFF: [u8; 1] = [0x7F];

pub struct ProtobufEncoder<'a> {
    out: &'a mut dyn Write,
    budget: &'a Arc<Budget>,
    /// After a failure nothing more is written.
    written: io::Result<()>,
    has_begun: bool,
    kind: Kind,
    /// The family's own fields. Its series are in `spool` and then `piece`.
    family: Wire,
    spool: Option<Spool>,
    piece: Wire,
    default_start: i64,
    /// The start time of the next series, and the field that says so.
    start: Option<i64>,
    created: Wire,
    /// Each native bucket's index and count. It is kept for its capacity.
    native: Vec<(i32, u64)>,
}

impl<'a> ProtobufEncoder<'a> {
    pub fn new(out: &'a mut dyn Write, budget: &'a Arc<Budget>, default_start: i64) -> Self {
        ProtobufEncoder {
            out,
            budget,
            written: Ok(()),
            has_begun: false,
            kind: Kind::Gauge,
            family: Wire::default(),
            spool: None,
            piece: Wire::default(),
            default_start,
            start: None,
            created: Wire::default(),
            native: Vec::new(),
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.use_piece(Self::write_family);
        if self.has_begun && self.written.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::OutOfMemory) {
            let _ = self.out.write_all(&CUT_OFF);
        }
        self.written
    }

    #[cold]
    fn use_piece(&mut self, step: fn(&mut Self) -> io::Result<()>) {
        if self.written.is_ok() {
            self.written = step(self);
        }
        self.piece.clear();
    }

    fn spool_piece(&mut self) -> io::Result<()> {
        let new = || Spool::new(self.budget.open(), self.budget.limit() / PLAIN_SHARE, "a protobuf family");
        self.spool.get_or_insert_with(new).write_all(&self.piece)
    }

    fn write_family(&mut self) -> io::Result<()> {
        let spooled = self.spool.take().map(Spool::finish).transpose()?;
        let series_bytes = spooled.as_ref().map_or(0, |spooled| spooled.length()) + self.piece.len();
        if series_bytes == 0 {
            return Ok(());
        }
        let mut opening = Wire::default();
        opening.varint((self.family.len() + series_bytes) as u64);
        opening.extend_from_slice(&self.family);
        self.has_begun = true;
        self.out.write_all(&opening)?;
        if let Some(spooled) = spooled {
            spooled.write_to(self.out)?;
        }
        self.out.write_all(&self.piece)
    }

    #[inline(always)]
    fn make_room(&mut self) {
        if self.piece.len() >= PIECE {
            self.use_piece(Self::spool_piece);
        }
    }
}

impl Sink for ProtobufEncoder<'_> {
    fn family(&mut self, Header { name, help, unit, kind }: Header) {
        self.use_piece(Self::write_family);
        self.kind = kind;
        self.family.clear();
        self.family.bytes(field::FAMILY_NAME, name.as_bytes());
        self.family.bytes(field::FAMILY_HELP, help.as_bytes());
        let metric_type = match kind {
            Kind::Counter => 0,
            Kind::Gauge => 1,
            Kind::Histogram => 4,
        };
        self.family.integer(field::FAMILY_TYPE, metric_type);
        if !unit.is_empty() {
            self.family.bytes(field::FAMILY_UNIT, unit.as_bytes());
        }
        self.start = None;
        self.start_time(self.default_start);
    }

    fn wants(&self, _: &str) -> bool {
        self.written.is_ok()
    }

    fn start_time(&mut self, nanos: i64) {
        if self.kind == Kind::Gauge || self.start.replace(nanos) == Some(nanos) {
            return;
        }
        let created = if self.kind == Kind::Counter { field::COUNTER_CREATED } else { field::HISTOGRAM_CREATED };
        self.created.clear();
        self.created.message(created, |time| {
            time.integer(field::TIMESTAMP_SECONDS, nanos.div_euclid(BILLION as i64) as u64);
            time.integer(field::TIMESTAMP_NANOS, nanos.rem_euclid(BILLION as i64) as u64);
        });
    }

    fn sample(&mut self, labels: &[&Label], value: Number) {
        self.make_room();
        self.piece.message(field::FAMILY_METRIC, |metric| {
            add_labels(metric, labels);
            let value = value.to_f64();
            if self.kind == Kind::Counter {
                metric.message(field::METRIC_COUNTER, |counter| {
                    counter.double(field::VALUE, value);
                    counter.extend_from_slice(&self.created);
                });
            } else {
                metric.message(field::METRIC_GAUGE, |gauge| gauge.double(field::VALUE, value));
            }
        });
    }

    fn histogram(&mut self, labels: &[&Label], histogram: HistogramSample) {
        self.make_room();
        self.piece.message(field::FAMILY_METRIC, |metric| {
            add_labels(metric, labels);
            metric.message(field::METRIC_HISTOGRAM, |message| {
                add_classic(message, histogram);
                if let Some((layout, distribution)) = histogram.slots {
                    add_native(message, layout, distribution, &mut self.native);
                }
                message.extend_from_slice(&self.created);
            });
        });
    }
}

#[inline(always)]
fn add_labels(metric: &mut Wire, labels: &[&Label]) {
    for label in labels {
        let (name, value, blocks) = (label.name().len(), label.value().len(), label.padded.blocks());
        // A short pair is as long as the label's text, `name="value",`, if nothing in that is escaped.
        let pair = name + value + 4;
        if pair >= SHORT || pair != blocks.len() * BLOCK - label.padded.padding() {
            add_any_label(metric, label);
            continue;
        }
        // So the text is copied by blocks, and its `="` becomes the value's tag and length.
        metric.extend_from_slice(&[
            delimited(field::METRIC_LABEL),
            pair as u8,
            delimited(field::LABEL_NAME),
            name as u8,
        ]);
        let text = metric.len();
        blocks.iter().for_each(|block| metric.extend_from_slice(block));
        metric[text + name..][..2].copy_from_slice(&[delimited(field::LABEL_VALUE), value as u8]);
        metric.truncate(text + pair - 2);
    }
}

#[inline(never)]
fn add_any_label(metric: &mut Wire, label: &Label) {
    metric.message(field::METRIC_LABEL, |pair| {
        pair.bytes(field::LABEL_NAME, label.name().as_bytes());
        pair.bytes(field::LABEL_VALUE, label.value().as_bytes());
    });
}

fn add_classic(message: &mut Wire, histogram: HistogramSample) {
    message.integer(field::HISTOGRAM_COUNT, histogram.count());
    message.double(field::HISTOGRAM_SUM, histogram.shown_sum().to_f64());
    // The `+Inf` bucket is implied by the count.
    for (&bound, count) in histogram.buckets.bounds.iter().zip(histogram.cumulative()) {
        message.message(field::HISTOGRAM_BUCKET, |bucket| {
            bucket.integer(field::BUCKET_CUMULATIVE_COUNT, count);
            bucket.double(field::BUCKET_UPPER_BOUND, histogram.buckets.shown_bound(bound).to_f64());
        });
    }
}

fn add_native(message: &mut Wire, layout: &Layout, distribution: &Distribution, buckets: &mut Vec<(i32, u64)>) {
    let mut zeros = 0;
    buckets.clear();
    // A classic bound cuts a native bucket into two slots, which are joined again here.
    for &(slot, count) in &distribution.slots {
        match (layout.native_index(slot), buckets.last_mut()) {
            (None, _) => zeros += count,
            (Some(index), Some(last)) if last.0 == index => last.1 += count,
            (Some(index), _) => buckets.push((index, count)),
        }
    }
    message.integer(field::HISTOGRAM_SCHEMA, zigzag(layout.schema.into()));
    message.double(field::HISTOGRAM_ZERO_THRESHOLD, layout.zero_threshold);
    message.integer(field::HISTOGRAM_ZERO_COUNT, zeros);
    if buckets.is_empty() {
        return;
    }
    let mut end_of_last_span = 0;
    for run in buckets.chunk_by(|below, above| below.0 + 1 == above.0) {
        message.message(field::HISTOGRAM_POSITIVE_SPAN, |span| {
            span.integer(field::SPAN_OFFSET, zigzag((run[0].0 - end_of_last_span).into()));
            span.integer(field::SPAN_LENGTH, run.len() as u64);
        });
        end_of_last_span = run[run.len() - 1].0 + 1;
    }
    message.message(field::HISTOGRAM_POSITIVE_DELTA, |deltas| {
        let mut last_count = 0;
        for &(_, count) in buckets.iter() {
            deltas.varint(zigzag(count.wrapping_sub(last_count) as i64));
            last_count = count;
        }
    });
}
