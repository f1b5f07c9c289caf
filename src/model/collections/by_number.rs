//! A value for each record of a table, kept apart from it so that only those who need one pay for it.

/// A write makes at most one chunk, and copies no value.
const CHUNK: usize = 4096;

/// A value is the default until it is written.
#[derive(Default)]
pub struct ByNumber<T> {
    chunks: Vec<Option<Box<[T]>>>,
    chunks_made: usize,
}

impl<T: Default> ByNumber<T> {
    /// Nothing where no value near it has been written.
    #[inline(always)]
    pub fn try_get(&self, number: u32) -> Option<&T> {
        Some(&self.chunks.get(number as usize / CHUNK)?.as_ref()?[number as usize % CHUNK])
    }

    #[inline(always)]
    pub fn get(&self, number: u32) -> T
    where
        T: Copy,
    {
        self.try_get(number).copied().unwrap_or_default()
    }

    #[inline(always)]
    pub fn get_mut(&mut self, number: u32) -> &mut T {
        let chunk = number as usize / CHUNK;
        if self.chunks.len() <= chunk {
            self.chunks.resize_with(chunk + 1, || None);
        }
        let values = self.chunks[chunk].get_or_insert_with(|| {
            self.chunks_made += 1;
            std::iter::repeat_with(T::default).take(CHUNK).collect()
        });
        &mut values[number as usize % CHUNK]
    }

    /// Without what the values point to.
    pub fn bytes(&self) -> usize {
        self.chunks_made * CHUNK * size_of::<T>()
    }
}
