//! Numbered values that a snapshot shares until the next write copies them.

/// It has no weak count, so a write learns by a plain load that no snapshot shares the value.
pub type Shared<T> = triomphe::Arc<T>;

const CHUNK: usize = 256;

pub trait Footprint {
    /// About how much memory it takes, and so a copy.
    fn bytes(&self) -> usize {
        size_of_val(self)
    }
}

impl Footprint for u64 {}

/// A slab's values at one instant. Making one copies a pointer for each `CHUNK` values.
pub struct Frozen<T>(Vec<Shared<[Option<Shared<T>>; CHUNK]>>);

impl<T> Default for Frozen<T> {
    fn default() -> Self {
        Frozen(Vec::new())
    }
}

impl<T> Frozen<T> {
    #[inline(always)]
    pub fn get(&self, slot: u32) -> Option<&Shared<T>> {
        self.0.get(slot as usize / CHUNK)?[slot as usize % CHUNK].as_ref()
    }

    #[inline(always)]
    fn cell(&mut self, slot: u32) -> &mut Option<Shared<T>> {
        &mut unshare(&mut self.0[slot as usize / CHUNK])[slot as usize % CHUNK]
    }

    /// The slab does not see the change.
    pub fn get_mut(&mut self, slot: u32) -> &mut T
    where
        T: Clone,
    {
        unshare(self.cell(slot).as_mut().expect("the slot is in use"))
    }

    /// In order of slot.
    pub fn iter(&self) -> impl Iterator<Item = &Shared<T>> {
        self.0.iter().flat_map(|chunk| chunk.iter().flatten())
    }
}

pub struct Slab<T> {
    values: Frozen<T>,
    free_slots: Vec<u32>,
    len: usize,
    /// All that writes have copied so far, since a snapshot had it.
    pub copied_bytes: usize,
    /// By slot, each value's bytes when it was last measured, and their sum.
    measured: Vec<usize>,
    measured_bytes: usize,
    /// The one value that may have changed since it was measured.
    last_written: u32,
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Slab {
            values: Frozen::default(),
            free_slots: Vec::new(),
            len: 0,
            copied_bytes: 0,
            measured: Vec::new(),
            measured_bytes: 0,
            last_written: 0,
        }
    }
}

impl<T: Clone + Footprint> Slab<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bytes(&self) -> usize {
        let slots =
            self.values.0.len() * CHUNK * 2 * size_of::<usize>() + self.free_slots.capacity() * size_of::<u32>();
        let before = self.measured.get(self.last_written as usize).copied().unwrap_or(0);
        slots + self.measured_bytes - before + self.try_get(self.last_written).map_or(0, |value| value.bytes())
    }

    /// Measures the value that was written last, while it is still in the processor's cache.
    #[inline(always)]
    fn begin_write(&mut self, slot: u32) {
        let last = std::mem::replace(&mut self.last_written, slot);
        if last != slot {
            let bytes = self.try_get(last).map_or(0, |value| value.bytes());
            self.measured_bytes += bytes;
            self.measured_bytes -= std::mem::replace(&mut self.measured[last as usize], bytes);
        }
    }

    /// Whether a write to the value would copy it.
    pub fn is_shared(&self, slot: u32) -> bool {
        !self.values.0[slot as usize / CHUNK].is_unique() || !self.get(slot).is_unique()
    }

    pub fn freeze(&self) -> Frozen<T> {
        Frozen(self.values.0.clone())
    }

    #[inline(always)]
    pub fn try_get(&self, slot: u32) -> Option<&Shared<T>> {
        self.values.get(slot)
    }

    #[inline(always)]
    pub fn get(&self, slot: u32) -> &Shared<T> {
        self.try_get(slot).expect("the slot is in use")
    }

    #[inline(always)]
    pub fn get_mut(&mut self, slot: u32) -> &mut T {
        self.begin_write(slot);
        let value = self.values.cell(slot).as_mut().expect("the slot is in use");
        if !value.is_unique() {
            self.copied_bytes = self.copied_bytes.wrapping_add(value.bytes());
        }
        unshare(value)
    }

    /// `make` is given the value's slot.
    pub fn insert(&mut self, make: impl FnOnce(u32) -> T) -> u32 {
        let slot = self.free_slots.pop().unwrap_or(self.len as u32);
        if slot as usize == self.values.0.len() * CHUNK {
            self.values.0.push(Shared::new([const { None }; CHUNK]));
            self.measured.resize(self.values.0.len() * CHUNK, 0);
        }
        self.begin_write(slot);
        *self.values.cell(slot) = Some(Shared::new(make(slot)));
        self.len += 1;
        slot
    }

    pub fn remove(&mut self, slot: u32) -> Shared<T> {
        self.begin_write(slot);
        self.free_slots.push(slot);
        self.len -= 1;
        self.values.cell(slot).take().expect("the slot is in use")
    }
}

/// `make_mut`, with the copy kept out of the callers' code.
#[inline(always)]
fn unshare<T: Clone>(value: &mut Shared<T>) -> &mut T {
    #[cold]
    fn copy<T: Clone>(value: &mut Shared<T>) {
        Shared::make_mut(value);
    }
    if !value.is_unique() {
        copy(value);
    }
    Shared::get_mut(value).expect("only the slab shares its values")
}
