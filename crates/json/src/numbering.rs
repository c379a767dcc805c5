//! Gives each distinct text a number, counting from 0.
//!
//! A map with `String` keys would allocate for each, hash them all again as it grows, and in wasm compare them a byte
//! at a time.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::scan::same_bytes;

#[derive(Debug, Default)]
pub struct Numbering {
    /// One after the other.
    texts: Vec<u8>,
    /// Where each ends.
    ends: Vec<usize>,
    /// A hash and a number.
    table: HashTable<(u32, u32)>,
    state: RandomState,
}

/// The table looks at both ends of a hash.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Numbering {
    fn hash(&self, text: &str) -> u32 {
        let mut hasher = self.state.build_hasher();
        hasher.write(text.as_bytes());
        hasher.finish() as u32
    }

    fn find_by(&self, hash: u32, text: &str) -> Option<usize> {
        let is_text = |number: usize| {
            let start = number.checked_sub(1).map_or(0, |before| self.ends[before]);
            same_bytes(&self.texts[start..self.ends[number]], text.as_bytes())
        };
        let found = self.table.find(widened(hash), |&(own, number)| own == hash && is_text(number as usize));
        found.map(|&(_, number)| number as usize)
    }

    pub fn find(&self, text: &str) -> Option<usize> {
        self.find_by(self.hash(text), text)
    }

    /// A text that is new gets the next number.
    pub fn number(&mut self, text: &str) -> usize {
        let (hash, next) = (self.hash(text), self.ends.len());
        self.find_by(hash, text).unwrap_or_else(|| {
            self.texts.extend_from_slice(text.as_bytes());
            self.ends.push(self.texts.len());
            self.table.insert_unique(widened(hash), (hash, next as u32), |&(hash, _)| widened(hash));
            next
        })
    }
}

/// A map from texts, in the order in which they came.
#[derive(Debug)]
pub struct ByText<T> {
    keys: Numbering,
    values: Vec<T>,
}

impl<T> Default for ByText<T> {
    fn default() -> Self {
        Self { keys: Numbering::default(), values: Vec::new() }
    }
}

impl<T> ByText<T> {
    pub fn get(&self, key: &str) -> Option<&T> {
        self.keys.find(key).map(|number| &self.values[number])
    }

    pub fn get_or_add(&mut self, key: &str, make: impl FnOnce() -> T) -> &mut T {
        let number = self.keys.number(key);
        if number == self.values.len() {
            self.values.push(make());
        }
        &mut self.values[number]
    }

    pub fn values(&self) -> &[T] {
        &self.values
    }

    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }
}

#[cfg(test)]
mod tests {
    proptest::proptest! {
        #[test]
        fn equal_texts_share_a_number(texts in proptest::collection::vec("[aé]{0,6}", 0..200)) {
            let (mut numbering, mut seen) = (super::Numbering::default(), Vec::new());
            for text in &texts {
                let known = seen.iter().position(|other| *other == text);
                assert_eq!(numbering.find(text), known);
                assert_eq!(numbering.number(text), known.unwrap_or(seen.len()));
                seen.extend(known.is_none().then_some(text));
            }
        }
    }
}
