//! Bytes to text: gzip, byte order marks and UTF-16.

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;

use super::Problem;

/// The file as text, if that takes at most `room` bytes.
pub fn decode(bytes: Vec<u8>, room: usize) -> Result<String, Problem> {
    let mut bytes = if bytes.starts_with(&[0x1f, 0x8b]) { gunzip(&bytes, room)? } else { bytes };
    if bytes.len() > room {
        return Err(Problem::TooLarge);
    }
    let text = match bytes.as_slice() {
        [b'P', b'K', 3, 4, ..] => return Err(Problem::BinaryPlan),
        [0xff, 0xfe, rest @ ..] | rest @ [1..=0x7f, 0, ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] | rest @ [0, 1..=0x7f, ..] => utf16(rest, u16::from_be_bytes),
        _ => {
            if bytes.starts_with(&[0xef, 0xbb, 0xbf]) {
                bytes.drain(..3);
            }
            // A log line in a Windows code page must not cost the plan beside it.
            String::from_utf8(bytes).unwrap_or_else(|error| without_invalid_bytes(error.as_bytes()))
        }
    };
    if text.len() > room { Err(Problem::TooLarge) } else { Ok(text) }
}

/// Measures first and allocates once, so that a zip bomb is refused without the memory it asks for.
fn gunzip(packed: &[u8], room: usize) -> Result<Vec<u8>, Problem> {
    let mut limited = MultiGzDecoder::new(packed).take(room as u64 + 1);
    let size = io::copy(&mut limited, &mut io::sink()).map_err(|_| Problem::BadGzip)? as usize;
    if size > room {
        return Err(Problem::TooLarge);
    }
    let mut bytes = vec![0; size];
    MultiGzDecoder::new(packed).read_exact(&mut bytes).map_err(|_| Problem::BadGzip)?;
    Ok(bytes)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]));
    let mut text = String::with_capacity(bytes.len() / 2);
    text.extend(char::decode_utf16(units).map(|c| c.unwrap_or('?')));
    text
}

/// Like `from_utf8_lossy`, which can triple the size.
fn without_invalid_bytes(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().first().map(|_| '?'));
    }
    text
}
