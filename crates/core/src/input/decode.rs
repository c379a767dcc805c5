//! Bytes to text: gzip, byte order marks and UTF-16. Sizes are measured before memory is taken.

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;

use super::Problem;

/// The file as text, if that takes at most `room` bytes.
pub fn decode(bytes: Vec<u8>, room: usize) -> Result<String, Problem> {
    let mut bytes = if bytes.starts_with(&[0x1f, 0x8b]) { gunzip(bytes, room)? } else { bytes };
    match bytes.as_slice() {
        _ if bytes.len() > room => Err(Problem::TooLarge),
        [b'P', b'K', 3, 4, ..] => Err(Problem::BinaryPlan),
        [0xff, 0xfe, rest @ ..] | rest @ [1..=0x7f, 0, ..] => utf16(rest, u16::from_le_bytes, room),
        [0xfe, 0xff, rest @ ..] | rest @ [0, 1..=0x7f, ..] => utf16(rest, u16::from_be_bytes, room),
        _ => {
            if bytes.starts_with(&[0xef, 0xbb, 0xbf]) {
                bytes.drain(..3);
            }
            // A log line in a Windows code page must not cost the plan beside it.
            String::from_utf8(bytes).or_else(|error| without_invalid_bytes(error.into_bytes()))
        }
    }
}

fn gunzip(packed: Vec<u8>, room: usize) -> Result<Vec<u8>, Problem> {
    let unpacked = || MultiGzDecoder::new(packed.as_slice()).take(room as u64 + 1);
    let size = io::copy(&mut unpacked(), &mut io::sink()).map_err(|_| Problem::BadGzip)? as usize;
    if size > room {
        return Err(Problem::TooLarge);
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size).map_err(|_| Problem::OutOfMemory)?;
    unpacked().read_to_end(&mut bytes).map_err(|_| Problem::BadGzip)?;
    Ok(bytes)
}

fn utf16(bytes: &[u8], unit: impl Fn([u8; 2]) -> u16, room: usize) -> Result<String, Problem> {
    let chars = || char::decode_utf16(bytes.as_chunks().0.iter().map(|pair| unit(*pair))).map(|c| c.unwrap_or('?'));
    let size: usize = chars().map(char::len_utf8).sum();
    if size > room {
        return Err(Problem::TooLarge);
    }
    let mut text = String::new();
    text.try_reserve_exact(size).map_err(|_| Problem::OutOfMemory)?;
    text.extend(chars());
    Ok(text)
}

/// Works in place, where `from_utf8_lossy` can take three times the size again.
fn without_invalid_bytes(mut bytes: Vec<u8>) -> Result<String, Problem> {
    let mut at = 0;
    while let Err(error) = str::from_utf8(&bytes[at..]) {
        at += error.valid_up_to();
        bytes[at] = b'?';
    }
    String::from_utf8(bytes).map_err(|_| Problem::NotJson)
}
