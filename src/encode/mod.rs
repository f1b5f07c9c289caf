//! Formats. An encoder is a `Sink` that writes bytes.

pub mod jmx;
pub mod lookup;
mod protobuf;
#[cfg(test)]
mod tests;
mod text;

use self::protobuf::ProtobufEncoder;
use crate::view::sample::Sink;
use std::io::{self, Write};
use text::{Dialect, TextEncoder};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Text(Dialect),
    Protobuf,
}

impl Format {
    pub const TEXT: Format = Format::Text(Dialect::Prometheus);
    pub const OPEN_METRICS: Format = Format::Text(Dialect::OpenMetrics);

    pub fn content_type(self) -> &'static str {
        match self {
            Format::TEXT => "text/plain; version=0.0.4; charset=utf-8",
            Format::OPEN_METRICS => "application/openmetrics-text; version=1.0.0; charset=utf-8",
            Format::Protobuf => prometheus::PROTOBUF_FORMAT,
        }
    }

    /// Writes a whole page of the families that `fill` gives.
    pub fn encode(self, out: &mut dyn Write, fill: impl FnOnce(&mut dyn Sink)) -> io::Result<()> {
        match self {
            Format::Text(dialect) => {
                let mut encoder = TextEncoder::new(dialect, out);
                fill(&mut encoder);
                encoder.finish()
            }
            Format::Protobuf => {
                let mut encoder = ProtobufEncoder::new(out);
                fill(&mut encoder);
                encoder.finish()
            }
        }
    }
}
