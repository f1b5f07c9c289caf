//! A value for each record of a table, kept apart from it so that only those who need one pay for it.

/// Growing copies no value.
const CHUNK: usize = 4096;

/// A value is the default until it is written.
#[derive(Default)]
pub struct ByNumber<T>(Vec<Box<[T]>>);

impl<T: Copy + Default> ByNumber<T> {
    #[inline(always)]
    pub fn get(&self, number: u32) -> T {
        self.0.get(number as usize / CHUNK).map_or(T::default(), |chunk| chunk[number as usize % CHUNK])
    }

    #[inline(always)]
    pub fn get_mut(&mut self, number: u32) -> &mut T {
        let chunk = number as usize / CHUNK;
        if self.0.len() <= chunk {
            self.0.resize_with(chunk + 1, || vec![T::default(); CHUNK].into());
        }
        &mut self.0[chunk][number as usize % CHUNK]
    }
}
