//! Scans eight bytes at a time in a register. Most strings in a plan are too short for `memchr` to pay off.
//!
//! Each test leaves the top bit set in every byte of the word that passes it.

const ONES: u64 = u64::MAX / 255;
const TOPS: u64 = ONES << 7;

/// Past the end, it reads as zeros.
#[inline(always)]
fn word_at(bytes: &[u8], at: usize) -> u64 {
    match bytes.get(at..at + 8).and_then(<[u8]>::first_chunk) {
        Some(chunk) => u64::from_le_bytes(*chunk),
        None => last_word(bytes, at),
    }
}

#[cold]
fn last_word(bytes: &[u8], at: usize) -> u64 {
    bytes.iter().skip(at).rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// For a word whose top bits are clear.
#[inline(always)]
fn at_least(word: u64, byte: u8) -> u64 {
    word + ONES * u64::from(0x80 - byte)
}

#[inline(always)]
fn differs(word: u64, byte: u8) -> u64 {
    at_least(word ^ (ONES * u64::from(byte)), 1)
}

/// In ASCII, each closing bracket stands two after its opener.
pub fn closer_of(opener: u8) -> u8 {
    opener + 2
}

/// The offset of the next quote, backslash or control character, or else of the end.
#[inline(always)]
pub fn plain_end(bytes: &[u8], mut at: usize) -> usize {
    loop {
        let word = word_at(bytes, at);
        let low = word & !TOPS;
        // Flipping one bit puts the quote right after the control characters.
        let stops = !(word | at_least(low ^ (ONES * 2), b' ' + 1) & differs(low, b'\\')) & TOPS;
        if stops != 0 {
            return at + stops.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
}

/// The offset after the object or list that opens at `at`. `None` if its brackets do not match within `levels`.
pub fn nested_end(bytes: &[u8], mut at: usize, levels: usize) -> Option<usize> {
    let mut closers = [0; super::MAX_DEPTH];
    let closers = closers.get_mut(..levels)?;
    let mut depth = 0;
    // Has an odd number of bits set inside a string.
    let mut quotes_passed = 0;
    while at < bytes.len() {
        let word = word_at(bytes, at);
        let low = word & !TOPS;
        let quotes = !(word | differs(low, b'"')) & TOPS;
        // `[`, `\` and `]` are `{`, `|` and `}` but for one bit.
        let folded = low | (ONES * 0x20);
        let stops = at_least(folded, b'{') & !(word | at_least(folded, b'}' + 1)) & TOPS;
        if stops == 0 {
            quotes_passed ^= quotes;
            at += 8;
            continue;
        }
        quotes_passed ^= quotes & !stops & (stops - 1);
        at += stops.trailing_zeros() as usize / 8 + 1;
        match bytes[at - 1] {
            b'\\' => at += 1,
            _ if quotes_passed.count_ones() % 2 == 1 => {}
            opener @ (b'{' | b'[') => {
                *closers.get_mut(depth)? = closer_of(opener);
                depth += 1;
            }
            closer if closer != closers[depth - 1] => return None,
            _ if depth == 1 => return Some(at),
            _ => depth -= 1,
        }
    }
    None
}
