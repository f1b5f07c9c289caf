//! Gzip, as pages use it.

use flate2::Compression;
use flate2::write::GzEncoder;
use std::io::Write;

/// What a compressor holds while it works, rounded up.
pub const WORKING_BYTES: usize = 448 * 1024;

/// This library's level 1 has fixed codes, and gives pages a third larger than `gzip -1` does.
/// Level 2 gives smaller ones than that, and level 3 takes twice as long for no gain.
pub fn compressor<W: Write>(out: W) -> GzEncoder<W> {
    GzEncoder::new(out, Compression::new(2))
}
