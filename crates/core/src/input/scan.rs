//! Finds where a JSON value ends and where its members lie, without building it.
//!
//! This one pass enforces the nesting limit, and lets the reader leave `planned_values` unopened.

use super::Problem;
use super::error::Position;

const MAX_DEPTH: usize = 100;
/// More members than any plan, wrapper or list of plans has.
const MAX_MEMBERS: usize = 100_000;

/// A value in an object or a list.
#[derive(Debug, Clone, Copy)]
pub struct Member<'a> {
    /// Empty in a list.
    pub key: &'a str,
    pub text: &'a str,
    pub start: usize,
}

#[derive(Debug)]
pub struct Container<'a> {
    pub members: Vec<Member<'a>>,
    pub start: usize,
    pub end: usize,
}

impl<'a> Container<'a> {
    pub fn member(&self, key: &str) -> Option<Member<'a>> {
        self.members.iter().find(|member| member.key == key && member.text != "null").copied()
    }

    pub fn has(&self, key: &str) -> bool {
        self.members.iter().any(|member| member.key == key)
    }
}

/// A fault at an offset. Finding its line takes a pass over the text, so that waits until it is shown.
#[derive(Debug, Clone, Copy)]
pub enum Fault {
    CutOff,
    Malformed(usize),
    TooDeep(usize),
    TooManyMembers,
}

impl Fault {
    pub fn problem(self, text: &str) -> Problem {
        match self {
            Fault::CutOff => Problem::CutOff(Position::of(text, text.trim_end().len())),
            Fault::Malformed(at) if text.get(at..).is_some_and(|rest| rest.trim().is_empty()) => {
                Fault::CutOff.problem(text)
            }
            Fault::Malformed(at) => Problem::Malformed(Position::of(text, at)),
            Fault::TooDeep(at) => Problem::TooDeep(Position::of(text, at)),
            Fault::TooManyMembers => Problem::NotAPlan,
        }
    }
}

/// Reads the object or list that opens at `start`.
pub fn container(text: &str, start: usize) -> Result<Container<'_>, Fault> {
    let bytes = text.as_bytes();
    let is_object = bytes.get(start) == Some(&b'{');
    let closer = if is_object { b'}' } else { b']' };
    let mut members = Vec::new();
    let mut at = skip_space(bytes, start + 1);
    while *bytes.get(at).ok_or(Fault::CutOff)? != closer {
        if members.len() == MAX_MEMBERS {
            return Err(Fault::TooManyMembers);
        }
        if !members.is_empty() {
            at = skip_space(bytes, expect(bytes, at, b',')?);
        }
        let mut key = "";
        if is_object {
            let key_start = expect(bytes, at, b'"')?;
            let key_end = string_end(bytes, key_start)?;
            key = &text[key_start..key_end - 1];
            at = skip_space(bytes, expect(bytes, skip_space(bytes, key_end), b':')?);
        }
        let end = value_end(bytes, at)?;
        members.push(Member { key, text: &text[at..end], start: at });
        at = skip_space(bytes, end);
    }
    Ok(Container { members, start, end: at + 1 })
}

pub fn skip_space(bytes: &[u8], from: usize) -> usize {
    from + bytes.iter().skip(from).take_while(|byte| byte.is_ascii_whitespace()).count()
}

fn expect(bytes: &[u8], at: usize, wanted: u8) -> Result<usize, Fault> {
    if *bytes.get(at).ok_or(Fault::CutOff)? == wanted { Ok(at + 1) } else { Err(Fault::Malformed(at)) }
}

fn value_end(bytes: &[u8], start: usize) -> Result<usize, Fault> {
    match bytes.get(start).ok_or(Fault::CutOff)? {
        b'"' => string_end(bytes, start + 1),
        b'{' | b'[' => nested_end(bytes, start),
        _ => match bytes[start..].iter().take_while(|b| b.is_ascii_alphanumeric() || b"+-.".contains(b)).count() {
            0 => Err(Fault::Malformed(start)),
            length => Ok(start + length),
        },
    }
}

fn nested_end(bytes: &[u8], start: usize) -> Result<usize, Fault> {
    let mut closers = [0; MAX_DEPTH - 1];
    let mut depth = 0;
    let mut at = start;
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        match byte {
            b'"' => at = string_end(bytes, at)?,
            b'{' | b'[' => {
                // In ASCII, each closer stands two after its opener.
                *closers.get_mut(depth).ok_or(Fault::TooDeep(at - 1))? = byte + 2;
                depth += 1;
            }
            b'}' | b']' => {
                depth -= 1;
                if closers[depth] != byte {
                    return Err(Fault::Malformed(at - 1));
                }
                if depth == 0 {
                    return Ok(at);
                }
            }
            _ => {}
        }
    }
    Err(Fault::CutOff)
}

/// The offset after the closing quote of the string whose content starts at `at`.
#[inline(always)]
fn string_end(bytes: &[u8], mut at: usize) -> Result<usize, Fault> {
    loop {
        at += plain_run(bytes.get(at..).ok_or(Fault::CutOff)?);
        match bytes.get(at).ok_or(Fault::CutOff)? {
            b'"' => return Ok(at + 1),
            b'\\' => at += 2,
            _ => return Err(Fault::Malformed(at)),
        }
    }
}

/// How many bytes precede the first quote, backslash or control character. Most strings are too short for
/// `memchr` to pay off, so this tests eight bytes at a time in a register.
#[inline(always)]
fn plain_run(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let below = |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit)) & !word;
    let equal = |word: u64, byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
    let mut rest = bytes;
    while let Some((chunk, tail)) = rest.split_first_chunk::<8>() {
        let word = u64::from_le_bytes(*chunk);
        let stops = (equal(word, b'"') | equal(word, b'\\') | below(word, 0x20)) & (ONES << 7);
        if stops != 0 {
            return bytes.len() - rest.len() + stops.trailing_zeros() as usize / 8;
        }
        rest = tail;
    }
    bytes.len() - rest.len() + rest.iter().take_while(|&&byte| byte != b'"' && byte != b'\\' && byte >= 0x20).count()
}
