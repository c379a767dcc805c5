//! Bytes to text: UTF-8, or what a byte order mark says, also inside gzip.

use std::io::{self, Read};

use encoding_rs::{CoderResult, Decoder, UTF_8};
use flate2::read::MultiGzDecoder;

use super::Problem;
use crate::source::archive::is_archive;

/// It stays in the processor's cache.
const PIECE: usize = 1 << 19;

/// Text that is decoded as its bytes come, so that the two are never held side by side.
pub struct Decoding {
    decoder: Decoder,
    piece: String,
    text: Result<String, Problem>,
    room: usize,
}

impl Decoding {
    /// For `size` bytes, whose text may take `room`.
    pub fn new(size: usize, room: usize) -> Self {
        let mut text = String::new();
        let text = match () {
            () if size > room => Err(Problem::TooLarge),
            () if text.try_reserve_exact(size).is_err() => Err(Problem::OutOfMemory),
            () => Ok(text),
        };
        Self { decoder: UTF_8.new_decoder(), piece: String::with_capacity(size.clamp(64, PIECE)), text, room }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.decode(bytes, false);
    }

    /// The text so far, unless it has been refused.
    pub fn arrived(&self) -> Option<&str> {
        self.text.as_deref().ok()
    }

    pub fn finish(mut self) -> Result<String, Problem> {
        self.decode(&[], true);
        self.text.iter_mut().for_each(String::shrink_to_fit);
        self.text
    }

    fn decode(&mut self, mut bytes: &[u8], is_last: bool) {
        while let Ok(text) = &mut self.text {
            self.piece.clear();
            let (outcome, read, _) = self.decoder.decode_to_string(bytes, &mut self.piece, is_last);
            let length = text.len() + self.piece.len();
            if length > self.room {
                self.text = Err(Problem::TooLarge);
            } else if length > text.capacity() && text.try_reserve_exact(self.piece.len() + length / 8).is_err() {
                self.text = Err(Problem::OutOfMemory);
            } else {
                text.push_str(&self.piece);
            }
            match outcome {
                CoderResult::InputEmpty => return,
                CoderResult::OutputFull => bytes = &bytes[read..],
            }
        }
    }
}

impl io::Write for Decoding {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

/// The file as text, if that takes at most `room` bytes.
pub fn decode(bytes: &[u8], room: usize) -> Result<String, Problem> {
    let mut decoding;
    if is_gzip(bytes) {
        let unpacked = || MultiGzDecoder::new(bytes).take(room as u64 + 1);
        let size = io::copy(&mut unpacked(), &mut io::sink()).map_err(|_| Problem::BadGzip)?;
        decoding = Decoding::new(size as usize, room);
        io::copy(&mut unpacked(), &mut decoding).map_err(|_| Problem::BadGzip)?;
    } else {
        decoding = Decoding::new(bytes.len(), room);
        decoding.push(bytes);
    }
    decoding.finish().and_then(|text| if is_archive(text.as_bytes()) { Err(Problem::BinaryPlan) } else { Ok(text) })
}
