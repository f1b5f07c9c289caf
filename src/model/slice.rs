//! Work that grows with the data is done in slices, and other callers get the lock between them.

/// Tests use short slices, so that small inputs take several.
pub(super) const STEPS: usize = if cfg!(test) { 4 } else { 256 };

/// The slice is used up. Calling again with a new one goes on from there.
#[derive(Debug)]
pub struct Unfinished;

pub type Progress<T = ()> = Result<T, Unfinished>;

pub struct Slice {
    steps_left: usize,
}

impl Default for Slice {
    fn default() -> Self {
        Slice { steps_left: STEPS }
    }
}

impl Slice {
    /// Asks leave for one step, such as a task or a queue. The model must be consistent at each call.
    #[inline(always)]
    pub fn step(&mut self) -> Progress {
        self.steps_left = self.steps_left.checked_sub(1).ok_or(Unfinished)?;
        Ok(())
    }

    /// Notes that a step was dearer than most, by so many amounts. It never takes the next step away, so that
    /// work that needs two steps to get anywhere does.
    #[inline(always)]
    pub fn weigh(&mut self, amounts: usize) {
        self.steps_left -= (amounts / 8).min(self.steps_left.saturating_sub(1));
    }
}
