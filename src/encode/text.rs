//! The two text formats. Their samples are the same; only the comments differ.

use crate::base::label::{BLOCK, Label, Padded, escape};
use crate::base::number::{self, Number};
use crate::instruments::Kind;
use crate::view::sample::{Header, HistogramSample, Sink};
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

/// Gathers small writes for the writer. Its place is passed from call to call, and so stays in a register.
struct Chunk<'a> {
    out: &'a mut dyn Write,
    /// After a failure nothing more is written.
    written: io::Result<()>,
    bytes: Box<[u8; CHUNK]>,
}

impl Chunk<'_> {
    #[cold]
    fn flush(&mut self, end: usize) {
        if self.written.is_ok() {
            self.written = self.out.write_all(&self.bytes[..end]);
        }
    }

    #[inline(always)]
    fn room<const N: usize>(&mut self, at: &mut usize) -> &mut [u8; N] {
        if *at > CHUNK - N {
            self.flush(std::mem::take(at));
        }
        self.bytes[*at..].first_chunk_mut().expect("there is room")
    }

    #[inline(always)]
    fn put(&mut self, at: &mut usize, text: &Padded) {
        for block in text.blocks() {
            self.room::<BLOCK>(at).copy_from_slice(block);
            *at += BLOCK;
        }
        *at -= text.padding();
    }
}

pub struct TextEncoder<'a> {
    dialect: Dialect,
    chunk: Chunk<'a>,
    filled: usize,
    /// For each of `SUFFIXES`, the family's name with it and an opening brace.
    openings: [Padded; 4],
    /// The family's comments, until its first sample.
    comments: Option<Padded>,
}

#[derive(Clone, Copy)]
enum Line {
    Plain,
    Bucket,
    Sum,
    Count,
}

/// By `Line`.
const SUFFIXES: [&str; 4] = ["", "_bucket", "_sum", "_count"];

impl<'a> TextEncoder<'a> {
    pub fn new(dialect: Dialect, out: &'a mut dyn Write) -> Self {
        let chunk = Chunk { out, written: Ok(()), bytes: Box::new([0; CHUNK]) };
        TextEncoder { dialect, chunk, filled: 0, openings: Default::default(), comments: None }
    }

    pub fn finish(mut self) -> io::Result<()> {
        if self.dialect == Dialect::OpenMetrics {
            self.chunk.put(&mut self.filled, &Padded::new("# EOF\n"));
        }
        self.chunk.flush(self.filled);
        self.chunk.written
    }

    #[cold]
    fn write_comments(&mut self) {
        self.chunk.put(&mut self.filled, &self.comments.take().unwrap_or_default());
    }

    #[inline(always)]
    fn line(&mut self, line: Line, labels: &[&Label], bound: Option<&Label>, value: Number) {
        if self.comments.is_some() {
            self.write_comments();
        }
        let (chunk, mut at) = (&mut self.chunk, self.filled);
        chunk.put(&mut at, &self.openings[line as usize]);
        for label in labels {
            chunk.put(&mut at, &label.padded);
        }
        if let Some(bound) = bound {
            chunk.put(&mut at, &bound.padded);
        }
        // Takes back the last label's comma, or the brace if there is no label.
        at -= 1;
        if !labels.is_empty() || bound.is_some() {
            chunk.bytes[at] = b'}';
            at += 1;
        }
        let [blank, room @ ..] = chunk.room::<{ 1 + number::ROOM }>(&mut at);
        *blank = b' ';
        let len = value.write(room);
        room[len] = b'\n';
        self.filled = at + len + 2;
    }
}

impl Sink for TextEncoder<'_> {
    fn family(&mut self, header: Header) {
        self.comments = Some(Padded::new(&self.dialect.comments(header)));
        self.openings = SUFFIXES.map(|suffix| Padded::new(&[header.name, suffix, "{"].concat()));
    }

    fn wants(&self, _: &str) -> bool {
        self.chunk.written.is_ok()
    }

    fn sample(&mut self, labels: &[&Label], value: Number) {
        self.line(Line::Plain, labels, None, value);
    }

    fn histogram(&mut self, labels: &[&Label], histogram: HistogramSample) {
        for (bound, count) in histogram.buckets.labels.iter().zip(histogram.cumulative()) {
            self.line(Line::Bucket, labels, Some(bound), Number::Count(count));
        }
        self.line(Line::Sum, labels, None, histogram.shown_sum());
        self.line(Line::Count, labels, None, Number::Count(histogram.count()));
    }
}
