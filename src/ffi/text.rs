//! Strings and labels.

use super::arguments::{address, array};
use crate::api::options::MOST_SAMPLE_LABELS;
use crate::base::error::{ErrorKind, Result, ensure, quoted};
use crate::base::limit::Limit;
use crate::base::limits::Limits;
use crate::base::options::MAX_LABELS;
use std::cell::OnceCell;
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

    #[inline(always)]
    pub fn bytes(self, what: &str) -> Result<&'a [u8]> {
        // SAFETY: the fields are private, so they come from `new` or from a caller bound by the header.
        unsafe { array(self.data.cast(), self.len, what) }
    }

    #[inline(always)]
    pub fn text(self, what: &str) -> Result<&'a str> {
        if self.len == 0 { Ok("") } else { self.decode(what) }
    }

    fn decode(self, what: &str) -> Result<&'a str> {
        let bytes = self.bytes(what)?;
        let invalid = |_| ErrorKind::InvalidUtf8.because(format!("{what} is not valid UTF-8: {}", quoted(bytes)));
        str::from_utf8(bytes).map_err(invalid)
    }

    /// A detail of a report, which must not be lost for a bad byte. Those are replaced.
    #[inline(always)]
    pub fn detail(self, what: &str, mended: &'a Mended) -> Result<&'a str> {
        if self.len == 0 { Ok("") } else { self.bytes(what).map(|bytes| mended.text_of(bytes)) }
    }

    /// A copy of a setting, if it is given.
    #[cfg(feature = "exporter")]
    pub fn setting(self, what: &str) -> Result<Option<String>> {
        let text = self.text(what)?;
        crate::api::pages::check_passing(text, what)?;
        Ok((!text.is_empty()).then(|| text.to_owned()))
    }
}

/// Keeps the copies of texts whose bad bytes have been replaced, each in a link of its own.
/// cbindgen:ignore
pub struct Mended {
    /// A copy stops here, which is past the length at which the model cuts or drops a text.
    longest: usize,
    kept: OnceCell<Box<(String, Mended)>>,
}

impl Mended {
    #[inline(always)]
    pub fn new(limits: &Limits) -> Mended {
        const PAST_ANY_CUT: usize = 1024;
        Mended { longest: limits.get(Limit::TextBytes) as usize + PAST_ANY_CUT, kept: OnceCell::new() }
    }

    fn text_of<'a>(&'a self, bytes: &'a [u8]) -> &'a str {
        str::from_utf8(bytes).unwrap_or_else(|_| {
            self.keep(String::from_utf8_lossy(&bytes[..bytes.len().min(self.longest)]).into_owned())
        })
    }

    #[cold]
    fn keep(&self, text: String) -> &str {
        match self.kept.get() {
            Some(link) => link.1.keep(text),
            None => &self.kept.get_or_init(|| Box::new((text, Mended { kept: OnceCell::new(), ..*self }))).0,
        }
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
