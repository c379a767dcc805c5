//! Text that may be shown. Only this module can make it from a plan's value, so a field of this type holds no secret.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::{count, cut_end};

/// ```compile_fail
/// let value = String::from("hunter2");
/// let shown: orphanmap_core::Redacted = value.as_str().into();
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Redacted(pub(super) String);

/// Pieces in a row: literals and other redacted text.
macro_rules! redacted {
    ($($piece:expr),+ $(,)?) => {
        $crate::redact::Redacted::join([$($crate::redact::Redacted::from($piece)),+], "")
    };
}
pub(crate) use redacted;

impl Redacted {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(crate) fn join(pieces: impl IntoIterator<Item = Self>, joint: &'static str) -> Self {
        Self(pieces.into_iter().map(|piece| piece.0).collect::<Vec<_>>().join(joint))
    }

    /// "2 blocks".
    pub(crate) fn count(n: usize, noun: &Self) -> Self {
        Self(count(n, noun))
    }

    pub(crate) fn cut_end(&self, most: usize) -> Self {
        Self(cut_end(self, most))
    }

    /// An old and a new text, with only `context` characters of what they start and end with alike.
    pub(crate) fn differences(old: &Self, new: &Self, context: usize) -> [Self; 2] {
        let [old, new] = [old, new].map(|text| text.chars().collect::<Vec<_>>());
        let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
        let [start, end] = [start, end].map(|alike| if alike > 2 * context { alike - context } else { 0 });
        let gap = |left_out: usize| (left_out > 0).then_some('…');
        [old, new].map(|text| {
            Self(gap(start).into_iter().chain(text[start..text.len() - end].iter().copied()).chain(gap(end)).collect())
        })
    }
}

/// A plan's text is borrowed from its file, so it cannot pass for a literal.
impl From<&'static str> for Redacted {
    fn from(literal: &'static str) -> Self {
        Self(literal.to_owned())
    }
}

impl From<&Redacted> for Redacted {
    fn from(text: &Redacted) -> Self {
        text.clone()
    }
}

/// A count or a position. A plan's numbers are kept as text.
impl From<usize> for Redacted {
    fn from(n: usize) -> Self {
        Self(n.to_string())
    }
}

impl From<Redacted> for String {
    fn from(text: Redacted) -> Self {
        text.0
    }
}

impl std::ops::Deref for Redacted {
    type Target = String;

    fn deref(&self) -> &String {
        &self.0
    }
}

impl AsRef<str> for Redacted {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl PartialEq<str> for Redacted {
    fn eq(&self, other: &str) -> bool {
        self.0 == other
    }
}

impl PartialEq<&str> for Redacted {
    fn eq(&self, other: &&str) -> bool {
        self.0 == *other
    }
}

impl PartialEq<String> for Redacted {
    fn eq(&self, other: &String) -> bool {
        self.0 == *other
    }
}

impl fmt::Display for Redacted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Redacted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

crate::prose::plain_pieces!(Redacted);
