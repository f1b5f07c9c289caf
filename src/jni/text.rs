//! Strings, which cross as UTF-16: JNI's own "modified UTF-8" spells NUL and emoji in its own way.

use super::env::{Env, Java, Object, jni};
use crate::ffi::text::{schedm_label_t, schedm_str_t};
use jni_sys::jsize;
use smallvec::SmallVec;

/// A `String`.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct JavaString(pub Object);

/// A copy of a string as UTF-8, or of an id's bytes.
pub struct Text(pub SmallVec<[u8; 128]>);

impl Text {
    /// A lone surrogate is encoded as any other number is. So the checks refuse it as invalid UTF-8,
    /// and two ids that differ in one stay apart.
    fn from_utf16(units: &[u16]) -> Text {
        if units.iter().all(|&unit| unit < 0x80) {
            return Text(units.iter().map(|&unit| unit as u8).collect());
        }
        let mut bytes = SmallVec::new();
        for decoded in char::decode_utf16(units.iter().copied()) {
            match decoded.map_err(|error| error.unpaired_surrogate()) {
                Ok(character) => bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
                Err(unit) => bytes.extend([0xED, 0x80 | (unit >> 6) as u8 & 0x3F, 0x80 | unit as u8 & 0x3F]),
            }
        }
        Text(bytes)
    }

    pub fn str(&self) -> schedm_str_t<'_> {
        schedm_str_t::new(&self.0)
    }
}

pub fn strs(texts: &[Text]) -> Vec<schedm_str_t<'_>> {
    texts.iter().map(Text::str).collect()
}

/// From names and values in turn.
pub fn labels(texts: &[Text]) -> Vec<schedm_label_t<'_>> {
    texts.as_chunks().0.iter().map(|[name, value]| schedm_label_t { name: name.str(), value: value.str() }).collect()
}

impl Env {
    pub fn text(self, JavaString(string): JavaString, what: &str) -> Java<Text> {
        self.required(string, what)?;
        // SAFETY: it is a string, and its whole length, which cannot change, fits and fills `units`.
        let units = unsafe {
            let length = jni!(self, GetStringLength, string.0);
            let mut units = SmallVec::<[u16; 128]>::with_capacity(length as usize);
            jni!(self, GetStringRegion, string.0, 0, length, units.as_mut_ptr());
            units.set_len(length as usize);
            units
        };
        Ok(Text::from_utf16(&units))
    }

    pub fn string(self, text: &str) -> Java<JavaString> {
        let units: SmallVec<[u16; 128]> = text.encode_utf16().take(jsize::MAX as usize).collect();
        // SAFETY: the pointer and the length are those of `units`.
        self.made(unsafe { jni!(self, NewString, units.as_ptr(), units.len() as jsize) }).map(JavaString)
    }

    /// From a string of the library's, which is always valid.
    pub fn string_of(self, text: schedm_str_t) -> Java<JavaString> {
        self.string(text.text("").unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::Text;

    #[test]
    fn text_becomes_real_utf8() {
        for text in ["", "root.a", "nul\0", "é", "队列", "\u{1F680}", &"\u{10FFFF}x".repeat(100)] {
            assert_eq!(&Text::from_utf16(&text.encode_utf16().collect::<Vec<_>>()).0[..], text.as_bytes());
        }
    }

    #[test]
    fn lone_surrogates_are_invalid_and_distinct() {
        let texts: std::collections::HashSet<_> = (0xD800..=0xDFFF).map(|unit| Text::from_utf16(&[unit]).0).collect();
        assert_eq!(texts.len(), 0x800);
        assert!(texts.iter().all(|bytes| str::from_utf8(bytes).is_err()));
    }
}
