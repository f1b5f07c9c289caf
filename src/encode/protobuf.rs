//! The Prometheus protobuf format: one length-delimited `MetricFamily` after another.
//!
//! A family's length comes first, so the family has to be held until it is complete. It is held as
//! encoded bytes, and one `Metric` is refilled for every series, since a tree of the `prometheus`
//! crate's messages is several times larger.

use crate::base::label::Label;
use crate::base::number::Number;
use crate::instruments::{Distribution, Kind, Layout, NATIVE_SCHEMA};
use crate::view::sample::{Header, HistogramSample, Sink};
use prometheus::proto::{Bucket, LabelPair, Metric, MetricFamily, MetricType};
use protobuf::{CodedOutputStream, Message, UnknownFields, UnknownValue};
use std::io::{self, Write};

/// Field numbers of `io.prometheus.client`. The crate's `Histogram` predates the native ones.
mod field {
    pub const FAMILY_METRIC: u32 = 4;
    pub const SCHEMA: u32 = 5;
    pub const ZERO_THRESHOLD: u32 = 6;
    pub const ZERO_COUNT: u32 = 7;
    pub const POSITIVE_SPAN: u32 = 12;
    pub const POSITIVE_DELTA: u32 = 13;
    pub const SPAN_OFFSET: u32 = 1;
    pub const SPAN_LENGTH: u32 = 2;
}

/// 2^-128, as in the other clients. Being above 0, it marks even an empty histogram as native.
const ZERO_THRESHOLD: f64 = 1.0 / u128::MAX as f64;

/// Series are held in pieces of about this size, so that a large family is never copied to grow.
const PIECE: usize = 64 * 1024;

pub struct ProtobufEncoder<'a> {
    out: &'a mut dyn Write,
    /// After a failure nothing more is encoded or written.
    written: io::Result<()>,
    /// Without its series, which are in `full_pieces` and then `piece`.
    family: MetricFamily,
    full_pieces: Vec<Box<[u8]>>,
    piece: Vec<u8>,
    metric: Metric,
}

impl<'a> ProtobufEncoder<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        let (family, full_pieces, piece, metric) = Default::default();
        ProtobufEncoder { out, written: Ok(()), family, full_pieces, piece, metric }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.attempt(Self::write_family);
        self.written
    }

    fn attempt(&mut self, step: impl FnOnce(&mut Self) -> io::Result<()>) {
        if self.written.is_ok() {
            self.written = step(self);
        }
    }

    fn write_family(&mut self) -> io::Result<()> {
        if self.piece.is_empty() {
            return Ok(());
        }
        let full_pieces = std::mem::take(&mut self.full_pieces);
        let series_bytes = full_pieces.iter().map(|piece| piece.len()).sum::<usize>() + self.piece.len();
        self.out.write_all(&encoded(|stream| {
            stream.write_raw_varint64(self.family.compute_size() + series_bytes as u64)?;
            self.family.write_to_with_cached_sizes(stream)
        })?)?;
        full_pieces.into_iter().try_for_each(|piece| self.out.write_all(&piece))?;
        self.out.write_all(&self.piece)?;
        self.piece.clear();
        Ok(())
    }

    /// Adds `metric`, whose value has been set, to the family.
    fn add_series(&mut self, labels: &[&Label]) -> io::Result<()> {
        self.metric.label.resize_with(labels.len(), LabelPair::new);
        for (pair, label) in self.metric.label.iter_mut().zip(labels) {
            label.name().clone_into(pair.name.get_or_insert_default());
            label.value().clone_into(pair.value.get_or_insert_default());
        }
        if self.piece.len() >= PIECE {
            self.full_pieces.push(self.piece.as_slice().into());
            self.piece.clear();
        }
        let mut stream = CodedOutputStream::vec(&mut self.piece);
        stream.write_message(field::FAMILY_METRIC, &self.metric)?;
        Ok(stream.flush()?)
    }
}

impl Sink for ProtobufEncoder<'_> {
    fn family(&mut self, Header { name, help, kind, .. }: Header) {
        self.attempt(Self::write_family);
        self.metric.clear();
        self.family.set_name(name.to_owned());
        self.family.set_help(help.to_owned());
        self.family.set_type(match kind {
            Kind::Counter => MetricType::COUNTER,
            Kind::Gauge => MetricType::GAUGE,
            Kind::Histogram => MetricType::HISTOGRAM,
        });
    }

    fn sample(&mut self, labels: &[&Label], value: Number) {
        match self.family.type_() {
            MetricType::COUNTER => self.metric.counter.mut_or_insert_default().set_value(value.to_f64()),
            _ => self.metric.gauge.mut_or_insert_default().set_value(value.to_f64()),
        }
        self.attempt(|encoder| encoder.add_series(labels));
    }

    fn histogram(&mut self, labels: &[&Label], histogram: HistogramSample) {
        let message = self.metric.histogram.mut_or_insert_default();
        message.clear();
        message.set_sample_count(histogram.count());
        message.set_sample_sum(histogram.shown_sum().to_f64());
        // The `+Inf` bucket is implied by the count.
        let buckets = histogram.buckets.bounds.iter().zip(histogram.cumulative());
        message.bucket.extend(buckets.map(|(&bound, count)| Bucket {
            cumulative_count: Some(count),
            upper_bound: Some(histogram.buckets.shown(bound.into()).to_f64()),
            ..Bucket::default()
        }));
        let native = histogram.slots.map_or(Ok(()), |slots| add_native(message.mut_unknown_fields(), slots));
        self.attempt(|encoder| native.and_then(|()| encoder.add_series(labels)));
    }
}

fn add_native(fields: &mut UnknownFields, (layout, distribution): (&Layout, &Distribution)) -> io::Result<()> {
    let mut zeros = 0;
    // A classic bound cuts a native bucket into two slots, which are joined again here.
    let mut buckets: Vec<(i32, u64)> = Vec::with_capacity(distribution.slots.len());
    for &(slot, count) in &distribution.slots {
        match (layout.native_index(slot), buckets.last_mut()) {
            (None, _) => zeros += count,
            (Some(index), Some(last)) if last.0 == index => last.1 += count,
            (Some(index), _) => buckets.push((index, count)),
        }
    }
    fields.add_value(field::SCHEMA, UnknownValue::sint32(NATIVE_SCHEMA));
    fields.add_value(field::ZERO_THRESHOLD, UnknownValue::double(ZERO_THRESHOLD));
    fields.add_varint(field::ZERO_COUNT, zeros);
    let mut end_of_last_span = 0;
    for span in buckets.chunk_by(|below, above| below.0 + 1 == above.0) {
        let message = encoded(|stream| {
            stream.write_sint32(field::SPAN_OFFSET, span[0].0 - end_of_last_span)?;
            stream.write_uint32(field::SPAN_LENGTH, span.len() as u32)
        })?;
        fields.add_length_delimited(field::POSITIVE_SPAN, message);
        end_of_last_span = span[span.len() - 1].0 + 1;
    }
    let mut last_count = 0;
    for (_, count) in buckets {
        fields.add_value(field::POSITIVE_DELTA, UnknownValue::sint64(count.wrapping_sub(last_count) as i64));
        last_count = count;
    }
    Ok(())
}

fn encoded(write: impl FnOnce(&mut CodedOutputStream) -> protobuf::Result<()>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut stream = CodedOutputStream::vec(&mut bytes);
    write(&mut stream)?;
    stream.flush()?;
    drop(stream);
    Ok(bytes)
}
