//! The two text formats. Their samples are the same; only the comments differ.

use crate::instruments::Kind;
use crate::label::{Label, escape};
use crate::number::Number;
use crate::sample::{Header, HistogramSample, Sink};
use std::io::{self, Write};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    /// Prometheus text 0.0.4.
    Prometheus,
    /// OpenMetrics 1.0.
    OpenMetrics,
}

impl Dialect {
    fn comments(self, Header { name, help, unit, kind }: Header) -> String {
        let kind_name = match kind {
            Kind::Counter => "counter",
            Kind::Gauge => "gauge",
            Kind::Histogram => "histogram",
        };
        if self == Dialect::Prometheus {
            let help = help.replace('\\', r"\\").replace('\n', r"\n");
            return format!("# HELP {name} {help}\n# TYPE {name} {kind_name}\n");
        }
        let name = name.strip_suffix("_total").filter(|_| kind == Kind::Counter).unwrap_or(name);
        let unit = if unit.is_empty() { String::new() } else { format!("# UNIT {name} {unit}\n") };
        format!("# TYPE {name} {kind_name}\n{unit}# HELP {name} {}\n", escape(help))
    }
}

/// Small enough to stay in the processor's cache on its way to the writer.
const CHUNK: usize = 32 * 1024;

pub struct TextEncoder<'a> {
    dialect: Dialect,
    out: &'a mut dyn Write,
    /// After a failure nothing more is written.
    written: io::Result<()>,
    chunk: Vec<u8>,
    name: String,
    /// The family's comments, until its first sample.
    comments: String,
}

impl<'a> TextEncoder<'a> {
    pub fn new(dialect: Dialect, out: &'a mut dyn Write) -> Self {
        let chunk = Vec::with_capacity(2 * CHUNK);
        TextEncoder { dialect, out, written: Ok(()), chunk, name: String::new(), comments: String::new() }
    }

    pub fn finish(mut self) -> io::Result<()> {
        if self.dialect == Dialect::OpenMetrics {
            self.chunk.extend_from_slice(b"# EOF\n");
        }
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
    fn family(&mut self, header: Header) {
        self.comments = self.dialect.comments(header);
        header.name.clone_into(&mut self.name);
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
