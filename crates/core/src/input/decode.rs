//! Bytes to text: UTF-8, or what a byte order mark says, also inside gzip.

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;

use super::Problem;

/// The file as text, if that takes at most `room` bytes.
pub fn decode(bytes: Vec<u8>, room: usize) -> Result<String, Problem> {
    let bytes = if bytes.starts_with(&[0x1f, 0x8b]) { gunzip(bytes, room)? } else { bytes };
    match bytes.as_slice() {
        _ if bytes.len() > room => Err(Problem::TooLarge),
        [b'P', b'K', 3, 4, ..] => Err(Problem::BinaryPlan),
        _ => Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
            .filter(|text| text.len() <= room)
            .ok_or(Problem::TooLarge),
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
