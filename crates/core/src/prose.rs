//! Words for people, in which code is set apart. Text from a plan stays text in it, whatever marks it holds.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::text::{cut_end, number};

/// A sentence or a phrase. Reports store it with code between backticks, as Markdown does.
#[derive(Clone, Default)]
pub struct Prose {
    written: String,
    /// Where each piece of code lies in `written`, and how long its fence is on each side.
    code: Vec<(Range<usize>, usize)>,
}

/// What can fill a `{}` of [`prose!`].
pub trait Piece {
    fn prose(&self) -> Cow<'_, Prose>;
}

/// Like `format!` with `{}` alone. Backticks in the template mark code; those in the pieces mark nothing.
#[macro_export]
macro_rules! prose {
    ($template:literal $(, $piece:expr)* $(,)?) => {
        $crate::prose::Prose::fill($template, &[$(&$piece as &dyn $crate::prose::Piece),*])
    };
}

impl Prose {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { written: text.into(), code: Vec::new() }
    }

    pub fn code(text: impl AsRef<str>) -> Self {
        let mut prose = Self::default();
        prose.push_code(text.as_ref());
        prose
    }

    /// Reads the stored form, which rules files and error messages use too. A fence that nothing closes is text.
    pub fn read(written: impl Into<String>) -> Self {
        let written = written.into();
        let mut fences: Vec<Range<usize>> = Vec::new();
        for (at, _) in written.match_indices('`') {
            match fences.last_mut() {
                Some(fence) if fence.end == at => fence.end += 1,
                _ => fences.push(at..at + 1),
            }
        }
        let mut later = foldhash::HashMap::default();
        let mut closers: Vec<Option<usize>> =
            (0..fences.len()).rev().map(|at| later.insert(fences[at].len(), at)).collect();
        closers.reverse();
        let (mut code, mut at) = (Vec::new(), 0);
        while let Some(closer) = closers.get(at) {
            if let Some(closer) = *closer {
                let (inside, fence) = (fences[at].end..fences[closer].start, fences[at].len());
                let text = &written[inside.clone()];
                let pad = usize::from(fence > 1 && text.len() > 1 && text.starts_with(' ') && text.ends_with(' '));
                code.push((inside.start + pad..inside.end - pad, fence + pad));
            }
            at = closer.unwrap_or(at) + 1;
        }
        Self { written, code }
    }

    #[doc(hidden)]
    pub fn fill(template: &'static str, pieces: &[&dyn Piece]) -> Self {
        debug_assert_eq!(template.matches("{}").count(), pieces.len(), "{template}");
        let (mut prose, mut pieces) = (Self::default(), pieces.iter());
        for (part, is_code) in template.split('`').zip([false, true].into_iter().cycle()) {
            let mut filled = Self::default();
            for (at, literal) in part.split("{}").enumerate() {
                (at > 0).then(|| pieces.next()).flatten().inspect(|piece| filled.push(&piece.prose()));
                filled.written.push_str(literal);
            }
            if is_code { prose.push_code(&filled.without_marks()) } else { prose.push(&filled) }
        }
        prose
    }

    pub fn push(&mut self, more: &Self) {
        let shift = self.written.len();
        self.code.extend(more.code.iter().map(|(range, fence)| (range.start + shift..range.end + shift, *fence)));
        self.written.push_str(&more.written);
    }

    fn push_code(&mut self, text: &str) {
        let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let (fence, pad) =
            if longest > 0 || text.is_empty() { ("`".repeat(longest.max(1) + 1), " ") } else { ("`".to_owned(), "") };
        let start = self.written.len() + fence.len() + pad.len();
        self.code.push((start..start + text.len(), fence.len() + pad.len()));
        self.written.extend([&fence, pad, text, pad, &fence]);
    }

    /// Those that are not empty, with this between them.
    pub fn join(parts: impl IntoIterator<Item = Self>, joint: &'static str) -> Self {
        parts.into_iter().filter(|part| !part.is_empty()).fold(Self::default(), |mut whole, part| {
            whole.written.push_str(if whole.is_empty() { "" } else { joint });
            whole.push(&part);
            whole
        })
    }

    /// "a", "a and b", "a, b and c".
    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        let mut items = Vec::from_iter(items);
        let last = items.pop().unwrap_or_default();
        Self::join([Self::join(items, ", "), last], " and ")
    }

    /// Like [`Self::list`], but ends in "and 3 more" after `most` items.
    pub fn short_list(items: impl ExactSizeIterator<Item = Self>, most: usize) -> Self {
        let rest = items.len().saturating_sub(most);
        Self::list(items.take(most).chain((rest > 0).then(|| Self::plain(format!("{} more", number(rest))))))
    }

    /// Its parts, each with whether it is code.
    pub fn spans(&self) -> impl Iterator<Item = (&str, bool)> {
        let starts = std::iter::once(0).chain(self.code.iter().map(|(range, fence)| range.end + fence));
        let parts = starts.zip(self.code.iter().map(Some).chain([None])).flat_map(|(start, code)| match code {
            Some((range, fence)) => {
                [(&self.written[start..range.start - fence], false), (&self.written[range.clone()], true)]
            }
            None => [(&self.written[start..], false), ("", false)],
        });
        parts.filter(|(text, _)| !text.is_empty())
    }

    pub fn without_marks(&self) -> String {
        self.spans().map(|(text, _)| text).collect()
    }

    /// At most so many characters of it, keeping the start.
    pub fn cut_end(&self, mut most: usize) -> Self {
        let mut cut = Self::default();
        for (text, is_code) in self.spans() {
            let kept = cut_end(text, most);
            if is_code {
                cut.push_code(&kept)
            } else {
                cut.written.push_str(&kept)
            }
            let Some(left) = most.checked_sub(text.chars().count()) else { break };
            most = left;
        }
        cut
    }
}

impl Piece for Prose {
    fn prose(&self) -> Cow<'_, Prose> {
        Cow::Borrowed(self)
    }
}

impl<T: Piece + ?Sized> Piece for &T {
    fn prose(&self) -> Cow<'_, Prose> {
        (**self).prose()
    }
}

/// Makes types that display as plain text into pieces.
macro_rules! plain_pieces {
    ($($text:ty),+) => {$(
        impl $crate::prose::Piece for $text {
            fn prose(&self) -> std::borrow::Cow<'_, $crate::prose::Prose> {
                std::borrow::Cow::Owned($crate::prose::Prose::plain(self.to_string()))
            }
        }
    )+};
}
pub(crate) use plain_pieces;

plain_pieces!(str, String, Cow<'_, str>, usize);

impl From<&'static str> for Prose {
    fn from(literal: &'static str) -> Self {
        Self::read(literal)
    }
}

impl From<&Prose> for Prose {
    fn from(prose: &Prose) -> Self {
        prose.clone()
    }
}

impl From<Prose> for String {
    fn from(prose: Prose) -> Self {
        prose.written
    }
}

impl std::ops::Deref for Prose {
    type Target = String;

    fn deref(&self) -> &String {
        &self.written
    }
}

impl PartialEq for Prose {
    fn eq(&self, other: &Self) -> bool {
        self.written == other.written
    }
}

impl Eq for Prose {}

impl PartialEq<str> for Prose {
    fn eq(&self, other: &str) -> bool {
        self.written == other
    }
}

impl PartialEq<&str> for Prose {
    fn eq(&self, other: &&str) -> bool {
        self.written == *other
    }
}

impl PartialEq<String> for Prose {
    fn eq(&self, other: &String) -> bool {
        self.written == *other
    }
}

impl fmt::Display for Prose {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.written.fmt(f)
    }
}

impl fmt::Debug for Prose {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.written.fmt(f)
    }
}

impl Serialize for Prose {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.written.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Prose {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::read)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_backtick_in_code_gets_a_longer_fence() {
        let prose = prose!("`{}` and {} are lost.", r#"a.b["x`y"]"#, Prose::code("c.d"));
        assert_eq!(prose, r#"`` a.b["x`y"] `` and `c.d` are lost."#);
        assert_eq!(
            Vec::from_iter(prose.spans().filter(|(_, is_code)| *is_code)),
            [(r#"a.b["x`y"]"#, true), ("c.d", true)]
        );
        assert_eq!(prose.cut_end(8), r#"`` a.b["x`… ``"#);
    }

    proptest! {
        #[test]
        fn code_comes_back_from_the_stored_form(first in "[` aé]{0,8}", second in "[` aé]{0,8}") {
            let prose = prose!("`{}` or `{}`.", first, second);
            let read = Prose::read(prose.to_string());
            prop_assert_eq!(Vec::from_iter(read.spans()), Vec::from_iter(prose.spans()));
        }

        #[test]
        fn reading_any_text_loses_only_marks(text in "[` aé]{0,16}") {
            let letters = |text: &str| text.replace(['`', ' '], "");
            prop_assert_eq!(letters(&Prose::read(text.clone()).without_marks()), letters(&text));
        }
    }
}
