//! Formats. An encoder is a `Sink` that writes bytes.

pub mod gzip;
pub mod jmx;
pub mod lookup;
pub mod only;
mod protobuf;
pub mod spool;
#[cfg(test)]
mod tests;
mod text;
mod wire;

use self::protobuf::ProtobufEncoder;
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::view::sample::Sink;
use std::io::{self, Write};
use std::sync::Arc;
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
            Format::Protobuf => {
                "application/vnd.google.protobuf; proto=io.prometheus.client.MetricFamily; encoding=delimited"
            }
        }
    }

    /// Writes a whole page of the families that `fill` gives. `start_time` is the registry's.
    pub fn encode(
        self,
        out: &mut dyn Write,
        budget: &Arc<Budget>,
        start_time: i64,
        fill: impl FnOnce(&mut dyn Sink) -> Result<()>,
    ) -> io::Result<()> {
        match self {
            Format::Text(dialect) => {
                let mut encoder = TextEncoder::new(dialect, out);
                fill(&mut encoder)?;
                encoder.finish()
            }
            Format::Protobuf => {
                let mut encoder = ProtobufEncoder::new(out, budget, start_time);
                fill(&mut encoder)?;
                encoder.finish()
            }
        }
    }
}
