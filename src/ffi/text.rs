//! Strings and labels.

use super::arguments::{address, array};
use crate::base::error::{ErrorKind, Result, ensure, quoted};
use crate::base::label::Label;
use crate::base::limits::Limits;
use crate::base::options::MAX_LABELS;
use std::ffi::c_char;
use std::marker::PhantomData;

/// A borrowed string. It needs no NUL at its end, and all zeros is the empty string.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct schedm_str_t<'a> {
    /// UTF-8, except in an id, which is any bytes.
    data: *const c_char,
    /// In bytes.
    len: usize,
    borrowed: PhantomData<&'a [u8]>,
}

impl<'a> schedm_str_t<'a> {
    pub fn new<T: AsRef<[u8]> + ?Sized>(text: &'a T) -> Self {
        schedm_str_t { data: address(text.as_ref()).cast(), len: text.as_ref().len(), borrowed: PhantomData }
    }

    pub fn bytes(self, what: &str) -> Result<&'a [u8]> {
        // SAFETY: the fields are private, so they come from `new` or from a caller bound by the header.
        unsafe { array(self.data.cast(), self.len, what) }
    }

    /// Most optional texts are empty, and a report has seven of them.
    #[inline(always)]
    pub fn text(self, what: &str) -> Result<&'a str> {
        if self.len == 0 { Ok("") } else { self.decode(what) }
    }

    fn decode(self, what: &str) -> Result<&'a str> {
        let bytes = self.bytes(what)?;
        let invalid = |_| ErrorKind::InvalidUtf8.because(format!("{what} is not valid UTF-8: {}", quoted(bytes)));
        str::from_utf8(bytes).map_err(invalid)
    }

    /// A copy, which is made only if the text is within its limit. Nothing for the empty string.
    pub fn optional(self, what: &str, limits: &Limits) -> Result<Option<String>> {
        limits.admit_text(self.bytes(what)?, what)?;
        Ok(Some(self.text(what)?).filter(|text| !text.is_empty()).map(str::to_owned))
    }

    /// Text that is parsed and not kept, and so has a bound of its own, far above what HTTP servers let through.
    pub fn passing(self, what: &str) -> Result<&'a str> {
        const LONGEST: usize = 64 * 1024;
        ensure!(self.len <= LONGEST, InvalidArgument, "{what} is longer than {LONGEST} bytes");
        self.text(what)
    }
}

/// A label of a series.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct schedm_label_t<'a> {
    /// ASCII letters, digits and `_`, not starting with a digit or with `__`.
    pub name: schedm_str_t<'a>,
    /// Any text.
    pub value: schedm_str_t<'a>,
}

impl<'a> schedm_label_t<'a> {
    pub fn new(name: &'a str, value: &'a str) -> Self {
        schedm_label_t { name: schedm_str_t::new(name), value: schedm_str_t::new(value) }
    }

    pub fn copy_all(labels: &[schedm_label_t], limits: &Limits) -> Result<Vec<Label>> {
        ensure!(
            labels.len() <= 2 * MAX_LABELS + 2,
            InvalidArgument,
            "{} labels are more than a sample has",
            labels.len()
        );
        let copy = |label: &schedm_label_t| {
            limits.admit(
                crate::base::limit::Limit::TextBytes,
                label.name.len.max(label.value.len),
                "bytes in a label",
            )?;
            Ok(Label::new(label.name.text("a label name")?, label.value.text("a label value")?))
        };
        labels.iter().map(copy).collect()
    }
}

/// Lends the texts of an array of label names or values. They stay on the stack.
pub fn with_texts<'a, T>(
    strings: &[schedm_str_t<'a>],
    what: &str,
    use_texts: impl FnOnce(&[&'a str]) -> Result<T>,
) -> Result<T> {
    ensure!(strings.len() <= MAX_LABELS, InvalidArgument, "more than {MAX_LABELS} labels");
    let mut texts = [""; MAX_LABELS];
    for (text, string) in texts.iter_mut().zip(strings) {
        *text = string.text(what)?;
    }
    use_texts(&texts[..strings.len()])
}
