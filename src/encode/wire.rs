//! The protobuf wire format, for field numbers below 16.

use std::ops::{Deref, DerefMut};

const VARINT: u8 = 0;
const FIXED_64: u8 = 1;
const DELIMITED: u8 = 2;

/// A length below this takes one byte.
pub const SHORT: usize = 128;

/// The byte before a field that has a length.
pub const fn delimited(field: u8) -> u8 {
    field << 3 | DELIMITED
}

/// Signed numbers are doubled, and negative ones are odd.
pub fn zigzag(value: i64) -> u64 {
    (value << 1 ^ value >> 63) as u64
}

#[derive(Default)]
pub struct Wire(Vec<u8>);

impl Deref for Wire {
    type Target = Vec<u8>;
    fn deref(&self) -> &Vec<u8> {
        &self.0
    }
}

impl DerefMut for Wire {
    fn deref_mut(&mut self) -> &mut Vec<u8> {
        &mut self.0
    }
}

impl Wire {
    #[inline(always)]
    pub fn varint(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.push(value as u8);
    }

    #[inline(always)]
    pub fn integer(&mut self, field: u8, value: u64) {
        self.push(field << 3 | VARINT);
        self.varint(value);
    }

    #[inline(always)]
    pub fn double(&mut self, field: u8, value: f64) {
        let mut bytes = [field << 3 | FIXED_64; 9];
        bytes[1..].copy_from_slice(&value.to_le_bytes());
        self.extend_from_slice(&bytes);
    }

    pub fn bytes(&mut self, field: u8, bytes: &[u8]) {
        self.push(delimited(field));
        self.varint(bytes.len() as u64);
        self.extend_from_slice(bytes);
    }

    /// Leaves one byte for the length, and moves the content only if that is too little.
    #[inline(always)]
    pub fn message(&mut self, field: u8, fill: impl FnOnce(&mut Wire)) {
        self.extend_from_slice(&[delimited(field), 0]);
        let start = self.len();
        fill(self);
        match self.len() - start {
            length @ ..SHORT => self[start - 1] = length as u8,
            length => self.insert_long_length(start, length),
        }
    }

    #[inline(never)]
    fn insert_long_length(&mut self, start: usize, length: usize) {
        let end = self.len();
        self[start - 1] = length as u8 | 0x80;
        self.varint(length as u64 >> 7);
        let added = self.len() - end;
        self[start..].rotate_right(added);
    }
}
