//! Gzip, as pages use it.

use flate2::Compression;
use flate2::write::GzEncoder;
use std::io::{self, Write};

/// What a compressor holds while it works, rounded up.
pub const WORKING_BYTES: usize = 384 * 1024;

pub struct Gzip<W: Write>(GzEncoder<W>);

impl<W: Write> Gzip<W> {
    pub fn new(out: W) -> Self {
        Gzip(GzEncoder::new(out, Compression::new(2)))
    }

    pub fn finish(self) -> io::Result<W> {
        self.0.finish()
    }
}

impl<W: Write> Write for Gzip<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
