//! A map in one sorted vector: small, and quick to copy.

#[derive(Clone, Debug)]
pub struct Sparse<K, V>(Vec<(K, V)>);

impl<K, V> Default for Sparse<K, V> {
    fn default() -> Self {
        Sparse::EMPTY
    }
}

impl<K, V> Sparse<K, V> {
    pub const EMPTY: Self = Sparse(Vec::new());
}

impl<K: Copy + Ord, V: Default> Sparse<K, V> {
    /// A short vector is scanned, which is quicker than halving it.
    #[inline(always)]
    fn search(&self, key: K) -> Result<usize, usize> {
        const SHORT: usize = 8;
        let index = match self.0.len() {
            ..=SHORT => self.0.iter().take_while(|(other, _)| *other < key).count(),
            _ => self.0.partition_point(|(other, _)| *other < key),
        };
        if self.0.get(index).is_some_and(|(found, _)| *found == key) { Ok(index) } else { Err(index) }
    }

    #[inline(always)]
    pub fn get(&self, key: K) -> Option<&V> {
        self.search(key).ok().map(|index| &self.0[index].1)
    }

    /// The value, which starts as the default.
    #[inline(always)]
    pub fn entry(&mut self, key: K) -> &mut V {
        let index = self.search(key).unwrap_or_else(|index| self.insert(index, key));
        &mut self.0[index].1
    }

    #[cold]
    fn insert(&mut self, index: usize, key: K) -> usize {
        if self.0.len() == self.0.capacity() {
            // Doubling would leave a third of a large tree's memory unused.
            self.0.reserve_exact(1.max(self.0.len() / 4));
        }
        self.0.insert(index, (key, V::default()));
        index
    }

    /// In order of key.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (K, &V)> {
        self.0.iter().map(|(key, value)| (*key, value))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (K, &mut V)> {
        self.0.iter_mut().map(|(key, value)| (*key, value))
    }

    pub fn retain(&mut self, keep: impl Fn(&V) -> bool) {
        self.0.retain(|(_, value)| keep(value));
    }

    pub fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<(K, V)>()
    }
}
