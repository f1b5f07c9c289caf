//! A value for each record of a table, kept apart from it so that only those who need one pay for it.

/// A write makes at most one chunk, and copies no value.
const CHUNK: usize = 4096;

/// A value is the default until it is written.
#[derive(Default)]
pub struct ByNumber<T>(Vec<Option<Box<[T]>>>);

impl<T: Copy + Default> ByNumber<T> {
    #[inline(always)]
    pub fn get(&self, number: u32) -> T {
        let chunk = self.0.get(number as usize / CHUNK).and_then(Option::as_ref);
        chunk.map_or(T::default(), |chunk| chunk[number as usize % CHUNK])
    }

    #[inline(always)]
    pub fn get_mut(&mut self, number: u32) -> &mut T {
        let chunk = number as usize / CHUNK;
        if self.0.len() <= chunk {
            self.0.resize(chunk + 1, None);
        }
        &mut self.0[chunk].get_or_insert_with(|| vec![T::default(); CHUNK].into())[number as usize % CHUNK]
    }
}
