//! A cursor over JSON text, which reads a plan in one pass.
//!
//! A plan holds each resource's values up to four times. `serde_json` has to tokenise every copy, and checks no depth
//! in what it leaves raw. This cursor steps over a copy, or compares it as bytes, and always enforces [`MAX_DEPTH`].

mod string;

use std::borrow::Cow;
use std::ops::Range;

use crate::scan::{self, Lookahead, same_bytes};
use crate::value::{Entry, Value};

pub const MAX_DEPTH: usize = 100;

/// What is wrong, and at which offset.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    Malformed(usize),
    TooDeep(usize),
    /// Valid so far, but not the object or list that the caller asked for.
    WrongShape(usize),
    OutOfMemory,
}

pub type Read<T = ()> = Result<T, Fault>;

pub struct Cursor<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    /// The members of the lists and maps that are being read, so that each takes one allocation of the exact size.
    items: Vec<Value<'a>>,
    entries: Vec<Entry<'a>>,
    /// See [`Self::shared`]. Empty until the text turns out to be long.
    keys: Vec<&'a str>,
    keys_read: usize,
    /// See [`Self::knowing`].
    passed: Option<Range<usize>>,
}

/// Dense JSON takes many times its size once it is read, so whatever grows with the input grows without a panic.
#[inline(always)]
pub fn push<T>(list: &mut Vec<T>, item: T) -> Read {
    list.try_reserve(1).map_err(|_| Fault::OutOfMemory)?;
    list.push(item);
    Ok(())
}

fn split_off<T>(stack: &mut Vec<T>, start: usize) -> Read<Vec<T>> {
    let mut members = Vec::new();
    members.try_reserve_exact(stack.len() - start).map_err(|_| Fault::OutOfMemory)?;
    members.extend(stack.drain(start..));
    Ok(members)
}

/// The offset of the first byte from `from` on that is not white space.
#[inline]
pub fn skip_space(bytes: &[u8], mut from: usize) -> usize {
    while let Some(b' ' | b'\n' | b'\r' | b'\t') = bytes.get(from) {
        from += 1;
    }
    from
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, at: usize) -> Self {
        let (items, entries, keys) = Default::default();
        Self { text, at, depth: 0, items, entries, keys, keys_read: 0, passed: None }
    }

    /// It will not scan again what a [`Lookahead`] has passed in this text.
    pub fn knowing(self, passed: Option<Range<usize>>) -> Self {
        Self { passed, ..self }
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    /// The next byte that is not white space, which the cursor moves to.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<u8> {
        match self.text.as_bytes().get(self.at) {
            Some(&byte) if byte > b' ' => Some(byte),
            _ => {
                self.at = skip_space(self.text.as_bytes(), self.at);
                self.text.as_bytes().get(self.at).copied()
            }
        }
    }

    #[inline(always)]
    fn take(&mut self, wanted: u8) -> bool {
        let is_there = self.peek() == Some(wanted);
        self.at += usize::from(is_there);
        is_there
    }

    #[inline(always)]
    fn expect(&mut self, wanted: u8) -> Read {
        if self.take(wanted) { Ok(()) } else { Err(Fault::Malformed(self.at)) }
    }

    /// Steps over this exact text, if it comes next.
    #[inline]
    fn take_text(&mut self, wanted: &str) -> bool {
        self.peek();
        let is_there =
            self.text.as_bytes()[self.at..].get(..wanted.len()).is_some_and(|next| same_bytes(next, wanted.as_bytes()));
        self.at += if is_there { wanted.len() } else { 0 };
        is_there
    }

    /// Steps over the next value if it repeats this object or list, which was read before, byte for byte.
    pub fn take_repeat(&mut self, earlier: &str) -> bool {
        earlier.ends_with(['}', ']']) && self.take_text(earlier)
    }

    /// What `read` returns, and the text that it passed.
    #[inline]
    pub fn spanned<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<(T, &'a str)> {
        self.peek();
        let start = self.at;
        Ok((read(self)?, &self.text[start..self.at]))
    }

    /// Steps into an object or a list, and says whether it has members. `null` counts as one without.
    #[inline]
    fn enter(&mut self, opener: u8) -> Read<bool> {
        if !self.take(opener) {
            let start = self.at;
            return if self.skip()? == "null" { Ok(false) } else { Err(Fault::WrongShape(start)) };
        }
        if self.depth == MAX_DEPTH {
            return Err(Fault::TooDeep(self.at - 1));
        }
        let has_members = !self.take(scan::closer_of(opener));
        self.depth += usize::from(has_members);
        Ok(has_members)
    }

    /// Whether another member follows. If none does, it steps out.
    #[inline(always)]
    fn has_more(&mut self, closer: u8) -> Read<bool> {
        if self.take(b',') {
            return Ok(true);
        }
        self.depth -= 1;
        self.expect(closer).map(|()| false)
    }

    /// Calls `member` with each key of an object. It must read or skip the value.
    #[inline]
    pub fn object(&mut self, mut member: impl FnMut(&mut Self, Cow<'a, str>) -> Read) -> Read {
        let mut has_more = self.enter(b'{')?;
        while has_more {
            let key = self.string()?;
            self.expect(b':')?;
            member(self, key)?;
            has_more = self.has_more(b'}')?;
        }
        Ok(())
    }

    /// Calls `item` before each item of a list. It must read or skip the item.
    #[inline]
    pub fn list(&mut self, mut item: impl FnMut(&mut Self) -> Read) -> Read {
        let mut has_more = self.enter(b'[')?;
        while has_more {
            item(self)?;
            has_more = self.has_more(b']')?;
        }
        Ok(())
    }

    /// Tries `read`. A value of another shape is skipped instead, and its offset returned.
    pub fn attempt(&mut self, read: impl FnOnce(&mut Self) -> Read) -> Read<Option<usize>> {
        let place = (self.at, self.depth);
        match read(self) {
            Err(Fault::WrongShape(offset)) => {
                (self.at, self.depth) = place;
                self.skip().map(|_| Some(offset))
            }
            result => result.map(|()| None),
        }
    }

    #[inline(always)]
    pub fn value(&mut self) -> Read<Value<'a>> {
        match self.peek() {
            Some(b'"') => self.string().map(Value::Text),
            Some(b'{') => self.map(),
            Some(b'[') => self.items(),
            _ => self.literal(),
        }
    }

    fn map(&mut self) -> Read<Value<'a>> {
        let start = self.entries.len();
        self.object(|json, key| {
            let entry = (if let Cow::Borrowed(key) = key { json.shared(key).into() } else { key }, json.value()?);
            push(&mut json.entries, entry)
        })?;
        Ok(Value::from_entries(split_off(&mut self.entries, start)?))
    }

    /// For a value that many entries repeat, such as a type's name.
    pub fn common_value(&mut self) -> Read<Value<'a>> {
        Ok(match self.value()? {
            Value::Text(Cow::Borrowed(text)) => Value::Text(self.shared(text).into()),
            other => other,
        })
    }

    /// An earlier occurrence of the key, where one is at hand. Every later pass compares keys, and those few places
    /// stay in the processor's cache.
    #[inline(always)]
    fn shared(&mut self, key: &'a str) -> &'a str {
        const SLOTS: usize = 4096;
        self.keys_read += 1;
        if self.keys_read == SLOTS {
            self.keys = vec![""; SLOTS];
        }
        let byte = |at: usize| usize::from(key.as_bytes().get(at).copied().unwrap_or(0));
        let slot = key.len() * 131 + byte(0) * 37 + byte(key.len() / 2) * 7 + byte(key.len().wrapping_sub(1)) * 521;
        let Some(known) = self.keys.get_mut(slot % SLOTS) else { return key };
        if !same_bytes(known.as_bytes(), key.as_bytes()) {
            *known = key;
        }
        known
    }

    fn items(&mut self) -> Read<Value<'a>> {
        let start = self.items.len();
        self.list(|json| json.value().and_then(|item| push(&mut json.items, item)))?;
        Ok(Value::List(split_off(&mut self.items, start)?.into()))
    }

    /// A number, `true`, `false` or `null`.
    fn literal(&mut self) -> Read<Value<'a>> {
        match self.peek() {
            Some(b'n') if self.take_text("null") => Ok(Value::Null),
            Some(b't') if self.take_text("true") => Ok(Value::Bool(true)),
            Some(b'f') if self.take_text("false") => Ok(Value::Bool(false)),
            Some(b'-' | b'0'..=b'9') => self.spanned(Self::number).map(|((), text)| Value::Number(text)),
            _ => Err(self.broken_word()),
        }
    }

    /// A word that the end of the text cuts short is at fault there, not at its start.
    #[cold]
    fn broken_word(&self) -> Fault {
        let is_cut = ["null", "true", "false"].iter().any(|word| word.starts_with(self.text[self.at..].trim_end()));
        Fault::Malformed(if is_cut { self.text.len() } else { self.at })
    }

    fn number(&mut self) -> Read {
        let bytes = self.text.as_bytes();
        let after = |at: usize, signs: &[u8]| at + usize::from(bytes.get(at).is_some_and(|byte| signs.contains(byte)));
        let digits = |at: usize| match bytes[at..].iter().take_while(|byte| byte.is_ascii_digit()).count() {
            0 => Err(Fault::Malformed(at)),
            length => Ok(at + length),
        };
        self.at = digits(after(self.at, b"-"))?;
        if bytes.get(self.at) == Some(&b'.') {
            self.at = digits(self.at + 1)?;
        }
        if let Some(b'e' | b'E') = bytes.get(self.at) {
            self.at = digits(after(self.at + 1, b"+-"))?;
        }
        Ok(())
    }

    /// Steps over a value and returns its text. Inside an object or a list, only brackets and quotes are checked.
    pub fn skip(&mut self) -> Read<&'a str> {
        let (next, start) = (self.peek(), self.at);
        match next {
            Some(b'{' | b'[') => match self.nested_end() {
                Some(end) => self.at = end,
                None => self.skip_with_care()?,
            },
            Some(b'"') => self.skip_string()?,
            _ => drop(self.literal()?),
        }
        Ok(&self.text[start..self.at])
    }

    #[inline(always)]
    fn nested_end(&self) -> Option<usize> {
        match &self.passed {
            Some(passed) if passed.start == self.at && self.depth <= Lookahead::LEVELS => Some(passed.end),
            _ => scan::nested_end(self.text.as_bytes(), self.at, MAX_DEPTH - self.depth),
        }
    }

    /// Finds the exact place of a fault.
    #[cold]
    fn skip_with_care(&mut self) -> Read {
        match self.peek() {
            Some(b'{') => self.object(|json, _| json.skip_with_care()),
            Some(b'[') => self.list(Self::skip_with_care),
            _ => self.skip().map(drop),
        }
    }
}

#[cfg(test)]
mod tests;

impl<'a> Value<'a> {
    /// `None` unless the whole text is one value.
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut json = Cursor::new(text, 0);
        json.value().ok().filter(|_| json.peek().is_none())
    }
}
