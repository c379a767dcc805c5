//! JSON strings, which are borrowed unless they hold an escape.

use std::borrow::Cow;

use super::{Cursor, Fault, Read};
use crate::scan::plain_end;

impl<'a> Cursor<'a> {
    #[inline(always)]
    pub(super) fn string(&mut self) -> Read<Cow<'a, str>> {
        self.expect(b'"')?;
        let start = self.at;
        let end = plain_end(self.text.as_bytes(), start);
        if self.text.as_bytes().get(end) != Some(&b'"') {
            return self.escaped_string().map(Cow::Owned);
        }
        self.at = end + 1;
        Ok(Cow::Borrowed(&self.text[start..end]))
    }

    pub(super) fn skip_string(&mut self) -> Read {
        self.at = self.closing_quote(self.at + 1)? + 1;
        Ok(())
    }

    fn closing_quote(&self, mut at: usize) -> Read<usize> {
        let bytes = self.text.as_bytes();
        loop {
            at = plain_end(bytes, at);
            match bytes.get(at) {
                Some(b'"') => return Ok(at),
                Some(b'\\') => at = bytes.len().min(at + 2),
                _ => return Err(Fault::Malformed(at)),
            }
        }
    }

    fn escaped_string(&mut self) -> Read<String> {
        let end = self.closing_quote(self.at)?;
        let mut out = String::new();
        out.try_reserve_exact(end - self.at).map_err(|_| Fault::OutOfMemory)?;
        loop {
            let stop = plain_end(self.text.as_bytes(), self.at);
            out.push_str(&self.text[self.at..stop]);
            if stop == end {
                self.at = end + 1;
                return Ok(out);
            }
            let (c, length) = escape(&self.text.as_bytes()[stop..end]).ok_or(Fault::Malformed(stop))?;
            out.push(c);
            self.at = stop + length;
        }
    }
}

/// The character that the escape at the start of `bytes` stands for, and the escape's length.
fn escape(bytes: &[u8]) -> Option<(char, usize)> {
    let simple = match bytes.get(1)? {
        byte @ (b'"' | b'\\' | b'/') => char::from(*byte),
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        _ => {
            let units = [Some(code_unit(bytes)?), code_unit(&bytes[6..])];
            let c = char::decode_utf16(units.into_iter().flatten()).next()?.unwrap_or(char::REPLACEMENT_CHARACTER);
            return Some((c, 6 * c.len_utf16()));
        }
    };
    Some((simple, 2))
}

fn code_unit(bytes: &[u8]) -> Option<u16> {
    let digits = bytes.strip_prefix(b"\\u")?.get(..4)?;
    digits.iter().try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)? as u16))
}
