//! The Prometheus text format, 0.0.4.

use crate::instruments::Kind;
use crate::label::Label;
use crate::number::Number;
use crate::sample::{Header, HistogramSample, Sink};
use std::io::{self, Write};

pub const CONTENT_TYPE: &str = "text/plain; version=0.0.4; charset=utf-8";

/// Small enough to stay in the processor's cache on its way to the writer.
const CHUNK: usize = 32 * 1024;

pub struct TextEncoder<'a> {
    out: &'a mut dyn Write,
    /// After a failure nothing more is written.
    written: io::Result<()>,
    chunk: Vec<u8>,
    name: String,
    /// The family's comments, until its first sample.
    comments: String,
}

impl<'a> TextEncoder<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        let chunk = Vec::with_capacity(2 * CHUNK);
        TextEncoder { out, written: Ok(()), chunk, name: String::new(), comments: String::new() }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.flush();
        self.written
    }

    fn flush(&mut self) {
        if self.written.is_ok() {
            self.written = self.out.write_all(&self.chunk);
        }
        self.chunk.clear();
    }

    #[inline(always)]
    fn line(&mut self, suffix: &str, labels: &[&Label], bound: Option<&Label>, value: Number) {
        if !self.comments.is_empty() {
            self.chunk.append(&mut std::mem::take(&mut self.comments).into_bytes());
        }
        let chunk = &mut self.chunk;
        chunk.extend_from_slice(self.name.as_bytes());
        chunk.extend_from_slice(suffix.as_bytes());
        let opening = chunk.len();
        for label in labels.iter().copied().chain(bound) {
            chunk.extend_from_slice(label.text().as_bytes());
        }
        if let Some(first_comma) = chunk.get_mut(opening) {
            *first_comma = b'{';
            chunk.push(b'}');
        }
        chunk.push(b' ');
        value.write(chunk);
        chunk.push(b'\n');
        if chunk.len() >= CHUNK {
            self.flush();
        }
    }
}

impl Sink for TextEncoder<'_> {
    fn family(&mut self, Header { name, help, kind, .. }: Header) {
        let kind = match kind {
            Kind::Counter => "counter",
            Kind::Gauge => "gauge",
            Kind::Histogram => "histogram",
        };
        let help = help.replace('\\', r"\\").replace('\n', r"\n");
        self.comments = format!("# HELP {name} {help}\n# TYPE {name} {kind}\n");
        name.clone_into(&mut self.name);
    }

    fn sample(&mut self, labels: &[&Label], value: Number) {
        self.line("", labels, None, value);
    }

    fn histogram(&mut self, labels: &[&Label], histogram: HistogramSample) {
        for (bound, count) in histogram.buckets.labels.iter().zip(histogram.cumulative()) {
            self.line("_bucket", labels, Some(bound), Number::Count(count));
        }
        self.line("_sum", labels, None, histogram.shown_sum());
        self.line("_count", labels, None, Number::Count(histogram.count()));
    }
}
