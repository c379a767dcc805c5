//! Scans sixteen bytes at a time, with SIMD. Most strings in a plan are too short for `memchr` to pay off.
//!
//! A mask has a bit for each byte, the lowest for the first.

use std::ops::Range;

use wide::u8x16;

const LANES: usize = 16;
const BLOCK: usize = 64;

/// Past the end, it reads as zeros.
#[inline(always)]
fn lanes_at(bytes: &[u8], at: usize) -> u8x16 {
    u8x16::from_array(bytes.get(at..).and_then(<[u8]>::first_chunk).copied().unwrap_or_else(|| padded(bytes, at)))
}

#[cold]
fn padded<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    std::array::from_fn(|offset| bytes.get(at + offset).copied().unwrap_or(0))
}

#[inline(always)]
fn equals(lanes: u8x16, byte: u8) -> u8x16 {
    lanes.simd_eq(u8x16::splat(byte))
}

/// In ASCII, each closing bracket stands two after its opener.
#[inline]
pub(crate) fn closer_of(opener: u8) -> u8 {
    opener + 2
}

/// `==` in wasm is a call that compares a byte at a time.
#[inline]
pub fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len() && same_bytes_of_one_length(a, b)
}

/// Reads both ends, which may overlap, so that no byte is left to compare on its own.
fn same_bytes_of_one_length(a: &[u8], b: &[u8]) -> bool {
    #[inline(always)]
    fn same_ends<const N: usize>(a: &[u8], b: &[u8], number: fn([u8; N]) -> u64) -> bool {
        let ends = |bytes: &[u8]| Some((number(*bytes.first_chunk()?), number(*bytes.last_chunk()?)));
        ends(a) == ends(b)
    }
    match a.len() {
        0..4 => a.iter().zip(b).all(|(a, b)| a == b),
        4..8 => same_ends(a, b, |bytes| u32::from_le_bytes(bytes).into()),
        8..=16 => same_ends(a, b, u64::from_le_bytes),
        length => {
            let lanes = |bytes: &[u8], at: usize| lanes_at(bytes, at.min(length - LANES));
            (0..length).step_by(LANES).all(|at| lanes(a, at).simd_eq(lanes(b, at)).to_bitmask() == 0xffff)
        }
    }
}

/// How many bytes both start with.
fn common_length(a: &[u8], b: &[u8]) -> usize {
    let mut at = 0;
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        let same = u8x16::from_array(*a).simd_eq(u8x16::from_array(*b)).to_bitmask();
        if same != 0xffff {
            return at + same.trailing_ones() as usize;
        }
        at += LANES;
    }
    at + a[at..].iter().zip(&b[at..]).take_while(|(a, b)| a == b).count()
}

/// The same as `a.cmp(b)`.
pub fn compare(a: &str, b: &str) -> std::cmp::Ordering {
    let at = common_length(a.as_bytes(), b.as_bytes());
    a.as_bytes().get(at).cmp(&b.as_bytes().get(at))
}

/// `make_ascii_lowercase`, built for speed.
#[inline(never)]
pub fn make_lower(text: &mut str) {
    text.make_ascii_lowercase();
}

/// The offset of the first byte that is one of these, or else of the end.
pub fn find_either(text: &str, [a, b]: [u8; 2]) -> usize {
    let (whole, rest) = text.as_bytes().as_chunks::<LANES>();
    for (number, lanes) in whole.iter().map(|lanes| u8x16::from_array(*lanes)).enumerate() {
        let found = (equals(lanes, a) | equals(lanes, b)).to_bitmask();
        if found != 0 {
            return number * LANES + found.trailing_zeros() as usize;
        }
    }
    text.len() - rest.len() + rest.iter().take_while(|&&byte| byte != a && byte != b).count()
}

/// Whether every byte is a printable ASCII character.
pub fn is_printable_ascii(text: &str) -> bool {
    // Without an early exit, the compiler tests many bytes at once.
    text.bytes().fold(true, |is_plain, byte| is_plain & (0x20..0x7f).contains(&byte))
}

/// The offset of the next quote, backslash or control character, or else of the end.
#[inline(always)]
pub(crate) fn plain_end(bytes: &[u8], mut at: usize) -> usize {
    loop {
        let lanes = lanes_at(bytes, at);
        let stops = (equals(lanes, b'"') | equals(lanes, b'\\') | equals(lanes & u8x16::splat(0xe0), 0)).to_bitmask();
        if stops != 0 {
            return at + stops.trailing_zeros() as usize;
        }
        at += LANES;
    }
}

/// Finds the brackets outside strings, a block at a time.
#[derive(Debug, Default)]
struct Brackets {
    /// All ones inside a string.
    in_string: u64,
    /// 1 after a block that ends in the middle of an escape.
    escaped: u64,
}

impl Brackets {
    #[inline(always)]
    fn next(&mut self, block: &[u8; BLOCK]) -> u64 {
        let (mut quotes, mut backslashes, mut brackets) = (0, 0, 0);
        for (part, lanes) in block.as_chunks::<LANES>().0.iter().enumerate() {
            let (lanes, mask) =
                (u8x16::from_array(*lanes), |found: u8x16| u64::from(found.to_bitmask()) << (part * LANES));
            // `[` and `]` are `{` and `}` but for one bit.
            let folded = lanes | u8x16::splat(0x20);
            quotes |= mask(equals(lanes, b'"'));
            backslashes |= mask(equals(lanes, b'\\'));
            brackets |= mask(equals(folded, b'{') | equals(folded, b'}'));
        }
        let mut escaped = std::mem::take(&mut self.escaped);
        backslashes &= !escaped;
        while backslashes != 0 {
            let first = backslashes & backslashes.wrapping_neg();
            (escaped, self.escaped) = (escaped | first << 1, first >> 63);
            backslashes &= !(first | first << 1);
        }
        // Each bit becomes the parity of the quotes up to it.
        let inside = [1, 2, 4, 8, 16, 32].iter().fold(quotes & !escaped, |bits, shift| bits ^ bits << shift);
        let inside = inside ^ self.in_string;
        self.in_string = 0_u64.wrapping_sub(inside >> 63);
        brackets & !inside & !escaped
    }
}

/// The brackets that are open, a bit for each, and where the search is.
#[derive(Debug, Default)]
struct Nest {
    brackets: Brackets,
    braces: u128,
    depth: usize,
    at: usize,
}

/// The offset after the object or list that opens at `at`. `None` if its brackets do not match within `levels`.
pub(crate) fn nested_end(bytes: &[u8], at: usize, levels: usize) -> Option<usize> {
    let mut nest = Nest { at, ..Nest::default() };
    while nest.at < bytes.len() {
        if nest.advance(bytes, levels)? {
            return Some(nest.at);
        }
    }
    None
}

/// An object or a list that is stepped over while its text is still arriving. See [`Cursor::knowing`](crate::Cursor::knowing).
#[derive(Debug)]
pub struct Lookahead {
    start: usize,
    /// `None` once it has closed, or has turned out not to match.
    nest: Option<Nest>,
    end: Option<usize>,
}

impl Lookahead {
    /// It gives up on a value that is deeper, so its answer holds for one that lies within as many levels.
    pub(crate) const LEVELS: usize = crate::MAX_DEPTH / 2;

    /// `start` is the offset of the opening bracket.
    pub fn new(start: usize) -> Self {
        Self { start, nest: Some(Nest { at: start, ..Nest::default() }), end: None }
    }

    /// `arrived` is all of the text so far. A block that is not whole waits for the next call.
    pub fn go_on(&mut self, arrived: &[u8]) {
        let blocks = &arrived[..arrived.len() - arrived.len().saturating_sub(self.start) % BLOCK];
        while let Some(nest) = self.nest.as_mut().filter(|nest| nest.at < blocks.len()) {
            match nest.advance(blocks, Self::LEVELS) {
                Some(false) => {}
                closed => (self.end, self.nest) = (closed.map(|_| nest.at), None),
            }
        }
    }

    pub fn span(&self) -> Option<Range<usize>> {
        self.end.map(|end| self.start..end)
    }
}

impl Nest {
    /// Returns whether the outermost bracket has closed.
    ///
    /// It goes only so far, since a browser moves to optimised code between calls, and never within one.
    #[inline(never)]
    fn advance(&mut self, bytes: &[u8], levels: usize) -> Option<bool> {
        let (mut at, stop) = (self.at, bytes.len().min(self.at + (1 << 16)));
        let (mut braces, mut depth, mut last) = (self.braces, self.depth, None);
        while at < stop {
            let block = bytes[at..].first_chunk().unwrap_or_else(|| last.insert(padded(bytes, at)));
            let mut found = self.brackets.next(block);
            while found != 0 {
                let offset = found.trailing_zeros() as usize % BLOCK;
                let (is_opener, is_brace) = (block[offset] & 2 != 0, u128::from(block[offset] & 0x20 != 0));
                match is_opener {
                    true if depth == levels => return None,
                    true => (braces, depth) = (braces << 1 | is_brace, depth + 1),
                    false if braces & 1 != is_brace => return None,
                    false if depth == 1 => {
                        self.at = at + offset + 1;
                        return Some(true);
                    }
                    false => (braces, depth) = (braces >> 1, depth - 1),
                }
                found &= found - 1;
            }
            at += BLOCK;
        }
        (self.at, self.braces, self.depth) = (at, braces, depth);
        Some(false)
    }
}

#[cfg(test)]
mod tests {
    proptest::proptest! {
        #[test]
        fn texts_compare_as_usual(start in "[a-c]{0,40}", a in "[a-cé]{0,20}", b in "[a-cé]{0,20}") {
            let (a, b) = (start.clone() + &a, start + &b);
            assert_eq!(super::compare(&a, &b), a.cmp(&b));
        }

        #[test]
        fn the_first_of_two_bytes_is_found(text in "[a-zé.\\[]{0,60}") {
            assert_eq!(super::find_either(&text, [b'.', b'[']), text.find(['.', '[']).unwrap_or(text.len()));
        }

        #[test]
        fn one_other_byte_is_noticed_wherever_it_is(bytes in proptest::collection::vec(0..9_u8, 1..70)) {
            assert!(super::same_bytes(&bytes, &bytes.clone()) && !super::same_bytes(&bytes, &bytes[1..]));
            for at in 0..bytes.len() {
                assert!(!super::same_bytes(&bytes, &[&bytes[..at], &[9], &bytes[at + 1..]].concat()));
            }
        }
    }
}
