//! Bytes that must wait before they can be sent: charged to the budget, and compressed if they are many.

use super::gzip;
use crate::base::budget::Charge;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::Arc;

const SMALLEST_PIECE: usize = 4 * 1024;
const LARGEST_PIECE: usize = 64 * 1024;
/// What a reader of compressed bytes holds, rounded up.
const INFLATING_BYTES: usize = 128 * 1024;

/// Bytes in pieces, so that growing copies nothing and the charge is the real cost.
struct Pieces {
    pieces: Vec<Vec<u8>>,
    charge: Charge,
    what: &'static str,
}

impl Write for Pieces {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.pieces.last().is_none_or(|piece| piece.len() == piece.capacity()) {
            let size = self.pieces.last().map_or(bytes.len(), |piece| 2 * piece.len());
            let size = size.clamp(SMALLEST_PIECE, LARGEST_PIECE);
            self.charge.grow(size, self.what)?;
            let mut piece = Vec::new();
            piece.try_reserve_exact(size)?;
            self.pieces.push(piece);
        }
        let last = self.pieces.len() - 1;
        let piece = &mut self.pieces[last];
        let taken = bytes.len().min(piece.capacity() - piece.len());
        piece.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct Spool {
    plain: Pieces,
    most_plain: usize,
    /// All that came after the plain bytes.
    packed: Option<GzEncoder<Pieces>>,
    length: usize,
}

impl Spool {
    /// Keeps the first `most_plain` bytes as they are. `what` names the bytes in a refusal.
    pub fn new(charge: Charge, most_plain: usize, what: &'static str) -> Spool {
        Spool { plain: Pieces { pieces: Vec::new(), charge, what }, most_plain, packed: None, length: 0 }
    }

    pub fn finish(self) -> io::Result<Spooled> {
        let mut packed = self.packed.map(GzEncoder::finish).transpose()?;
        if let Some(packed) = &mut packed {
            packed.charge.shrink(gzip::WORKING_BYTES);
        }
        Ok(Spooled { plain: Arc::new(self.plain), packed: packed.map(Arc::new), length: self.length })
    }

    fn packed(&mut self) -> io::Result<&mut GzEncoder<Pieces>> {
        Ok(match &mut self.packed {
            Some(packed) => packed,
            none => {
                let (mut charge, what) = (self.plain.charge.another(), self.plain.what);
                charge.grow(gzip::WORKING_BYTES + INFLATING_BYTES, what)?;
                none.insert(gzip::compressor(Pieces { pieces: Vec::new(), charge, what }))
            }
        })
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let taken = match self.most_plain.saturating_sub(self.length) {
            0 => self.packed()?.write(bytes)?,
            room => self.plain.write(&bytes[..bytes.len().min(room)])?,
        };
        self.length += taken;
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A finished spool, held once however many are reading it.
pub struct Spooled {
    plain: Arc<Pieces>,
    packed: Option<Arc<Pieces>>,
    length: usize,
}

pub type Reader = Box<dyn BufRead + Send>;

impl Spooled {
    pub fn length(&self) -> usize {
        self.length
    }

    pub fn reader(&self) -> Reader {
        let start = |of: &Arc<Pieces>| PieceReader { of: of.clone(), piece: 0, offset: 0 };
        match &self.packed {
            None => Box::new(start(&self.plain)),
            Some(packed) => {
                let inflated = BufReader::with_capacity(LARGEST_PIECE, GzDecoder::new(start(packed)));
                Box::new(start(&self.plain).chain(inflated))
            }
        }
    }

    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut reader = self.reader();
        while let bytes @ [_, ..] = reader.fill_buf()? {
            let count = bytes.len();
            out.write_all(bytes)?;
            reader.consume(count);
        }
        Ok(())
    }
}

struct PieceReader {
    of: Arc<Pieces>,
    piece: usize,
    offset: usize,
}

impl BufRead for PieceReader {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        Ok(self.of.pieces.get(self.piece).map_or(&[], |piece| &piece[self.offset..]))
    }

    fn consume(&mut self, count: usize) {
        self.offset += count;
        if self.of.pieces.get(self.piece).is_some_and(|piece| self.offset == piece.len()) {
            self.piece += 1;
            self.offset = 0;
        }
    }
}

impl Read for PieceReader {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(into)?;
        self.consume(count);
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::budget::Budget;

    fn lines(count: usize) -> Vec<u8> {
        (0..count).flat_map(|number| format!("series{{number=\"{number}\"}} 1\n").into_bytes()).collect()
    }

    #[test]
    fn bytes_come_back_wherever_the_plain_part_ends() {
        let (budget, all) = (Budget::new(u64::MAX), lines(8000));
        for length in [0, 1, SMALLEST_PIECE, LARGEST_PIECE + 1, all.len()] {
            for most_plain in [0, 1, SMALLEST_PIECE, LARGEST_PIECE, usize::MAX] {
                let mut spool = Spool::new(budget.open(), most_plain, "a test");
                all[..length].chunks(3000).for_each(|chunk| spool.write_all(chunk).unwrap());
                let (spooled, mut copy) = (spool.finish().unwrap(), Vec::new());
                spooled.write_to(&mut copy).unwrap();
                assert!(spooled.length() == length && copy == all[..length], "{length} {most_plain}");
            }
        }
        assert_eq!(budget.used(), 0);
    }

    #[test]
    fn what_is_too_large_plain_fits_compressed() {
        let (budget, all) = (Budget::new(1 << 20), lines(60_000));
        let fill = |most_plain| Spool::new(budget.open(), most_plain, "a test").write_all(&all);
        assert_eq!(fill(usize::MAX).unwrap_err().kind(), io::ErrorKind::OutOfMemory);
        fill(1000).unwrap();
    }
}
