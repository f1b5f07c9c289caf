//! Strings and labels.

use super::arguments::{address, array};
use crate::api::options::MOST_SAMPLE_LABELS;
use crate::base::error::{ErrorKind, Result, ensure, quoted};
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

    /// A copy of a setting, if it is given.
    #[cfg(feature = "exporter")]
    pub fn setting(self, what: &str) -> Result<Option<String>> {
        let text = self.text(what)?;
        crate::api::pages::check_passing(text, what)?;
        Ok((!text.is_empty()).then(|| text.to_owned()))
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

    /// One more than a sample can have is enough for the API to refuse them.
    pub fn pairs(labels: &[schedm_label_t<'a>]) -> Result<Vec<(&'a str, &'a str)>> {
        let pair =
            |label: &schedm_label_t<'a>| Ok((label.name.text("a label name")?, label.value.text("a label value")?));
        labels.iter().take(MOST_SAMPLE_LABELS + 1).map(pair).collect()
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
