//! A file that arrives in chunks.

use super::ahead::Ahead;
use super::decode::{Decoding, is_gzip};
use super::{Inputs, Origin, is_saved_plan};
use crate::source::archive::is_archive;
use crate::source::is_source;

/// So many bytes tell gzip and zip from text.
const SIGNATURE: usize = 4;

/// See [`Inputs::expect`]. While the next chunk is on its way, text is decoded and its parsing begun. Anything else is
/// kept as it is.
pub struct Incoming {
    bytes: Vec<u8>,
    text: Option<Decoding>,
    ahead: Ahead,
    may_be_text: bool,
    size: usize,
    room: usize,
}

impl Incoming {
    pub fn is_text(&self) -> bool {
        self.text.is_some()
    }

    pub fn push(&mut self, chunk: &[u8]) {
        match &mut self.text {
            Some(text) => text.push(chunk),
            None => self.keep(chunk),
        }
        if let Some(arrived) = self.text.as_ref().and_then(Decoding::arrived) {
            self.ahead.go_on(arrived.as_bytes());
        }
    }

    /// Until it turns out to be text.
    fn keep(&mut self, chunk: &[u8]) {
        self.bytes.extend_from_slice(chunk);
        if self.may_be_text && self.bytes.len() < SIGNATURE {
            return;
        }
        if self.may_be_text && !is_gzip(&self.bytes) && !is_archive(&self.bytes) {
            self.text.insert(Decoding::new(self.size, self.room)).push(&std::mem::take(&mut self.bytes));
        } else {
            // A growing buffer would leave its old copies in wasm memory, which never shrinks.
            self.bytes.reserve_exact(self.size.saturating_sub(self.bytes.len()));
        }
    }
}

impl Inputs {
    /// Starts a file of this size, which should be within [`Self::room`].
    pub fn expect(&self, name: &str, size: usize) -> Incoming {
        let may_be_text = !is_source(name) && !is_saved_plan(name);
        Incoming { bytes: Vec::new(), text: None, ahead: Ahead::default(), may_be_text, size, room: self.room() }
    }

    /// The text of a plan, by its place among all the files given.
    pub fn plan_text(&self, number: usize) -> Option<&str> {
        let at = self.plans.binary_search_by_key(&number, |file| file.number).ok()?;
        Some(&self.plans[at].text)
    }

    /// Takes a file that has arrived, as `add_bytes` would: that is [`Self::add`] or [`Self::add_any`].
    pub fn add_arrived(
        &mut self,
        name: &str,
        file: Incoming,
        origin: Origin,
        add_bytes: fn(&mut Self, &str, Vec<u8>, Origin),
    ) {
        match file.text {
            Some(text) => self.add_text(name, text.finish(), file.ahead.passed(), origin),
            None => add_bytes(self, name, file.bytes, origin),
        }
    }
}
