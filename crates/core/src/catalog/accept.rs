//! `[[accept]]`: what a team has seen and lets pass.

use foldhash::HashMap;
use serde::Deserialize;
use toml::value::{Date, Datetime};

use super::citation::paragraph;
use super::pattern::Glob;
use super::{Catalog, Kind, Mechanism};
use crate::text::printable;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Covered {
    Orphaned,
    Stripped,
    Blocked,
    NotJudged,
}

/// A day, as a TOML date or as a string.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Day(Date);

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Acceptance {
    parent: Option<Glob>,
    child: Option<Glob>,
    kind: Option<Covered>,
    mechanism: Option<Mechanism>,
    rule: Option<Glob>,
    /// A resource that may be destroyed. Such an entry accepts no finding.
    loss: Option<Glob>,
    /// A `*` in its addresses is only a star.
    #[serde(default)]
    exact: bool,
    /// The last day on which it holds.
    pub expires: Option<Day>,
    #[serde(deserialize_with = "paragraph")]
    reason: String,
    #[serde(skip)]
    pub file: String,
    #[serde(skip)]
    pub line: usize,
}

/// What an entry can accept.
#[derive(Debug, Clone, Copy)]
pub enum Item<'i> {
    Finding { mechanism: Mechanism, rule: Option<&'i str>, parent: &'i str, child: &'i str },
    NotJudged { parent: &'i str, child: &'i str },
    Loss(&'i str),
}

/// The entries that hold today. Most name one address, so only the rest are tried on every item.
#[derive(Debug, Clone, Default)]
pub struct Accepts {
    pub all: Vec<Acceptance>,
    by_address: HashMap<String, Vec<usize>>,
    general: Vec<usize>,
}

impl Accepts {
    fn index(&mut self) {
        for (at, entry) in self.all.iter().enumerate() {
            let named = [&entry.loss, &entry.child, &entry.parent].into_iter().flatten();
            match named.into_iter().find(|glob| entry.exact || glob.is_literal()) {
                Some(address) => self.by_address.entry(address.as_str().to_owned()).or_default().push(at),
                None => self.general.push(at),
            }
        }
    }

    /// The positions of the entries that cover it, in no order.
    pub fn covering(&self, item: Item) -> impl Iterator<Item = usize> {
        let addresses = match item {
            Item::Finding { parent, child, .. } | Item::NotJudged { parent, child } => [parent, child],
            Item::Loss(address) => [address; 2],
        };
        let named = addresses.into_iter().filter_map(|address| self.by_address.get(address)).flatten();
        named.chain(&self.general).copied().filter(move |&at| self.all[at].covers(item))
    }
}

impl Day {
    pub fn parse(text: &str) -> Option<Self> {
        text.parse::<Datetime>().ok()?.date.map(Self)
    }
}

impl TryFrom<toml::Value> for Day {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let day = value.as_datetime().and_then(|moment| moment.date).map(Self);
        day.or_else(|| Self::parse(value.as_str()?)).ok_or("expected a date such as 2027-03-31")
    }
}

impl std::fmt::Display for Day {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl Acceptance {
    fn covers(&self, item: Item) -> bool {
        let names =
            |glob: &Glob, address: &str| if self.exact { glob.as_str() == address } else { glob.matches(address) };
        let is_between = |parent, child| {
            let mut sides = [(&self.parent, parent), (&self.child, child)].into_iter();
            sides.all(|(glob, address)| glob.as_ref().is_none_or(|glob| names(glob, address)))
        };
        match item {
            Item::Loss(address) => self.loss.as_ref().is_some_and(|glob| names(glob, address)),
            Item::NotJudged { parent, child } => self.kind == Some(Covered::NotJudged) && is_between(parent, child),
            Item::Finding { mechanism, rule, parent, child } => {
                let kind = match mechanism.kind() {
                    Kind::Orphaned => Covered::Orphaned,
                    Kind::Stripped => Covered::Stripped,
                    Kind::Blocked => Covered::Blocked,
                };
                self.loss.is_none()
                    && self.kind.is_none_or(|accepted| accepted == kind)
                    && self.mechanism.is_none_or(|accepted| accepted == mechanism)
                    && self.rule.as_ref().is_none_or(|glob| rule.is_some_and(|id| glob.matches(id)))
                    && is_between(parent, child)
            }
        }
    }

    pub(super) fn mistake(&self) -> Option<&'static str> {
        let names_finding = self.parent.is_some() || self.child.is_some() || self.rule.is_some();
        if self.loss.is_some() && (names_finding || self.kind.is_some() || self.mechanism.is_some()) {
            Some("expected only a `reason` beside `loss`; a finding takes an entry of its own")
        } else if self.loss.is_none() && !names_finding {
            Some("expected the address of a `child`, a `parent` or both, or a `rule`, or a `loss`")
        } else if self.kind == Some(Covered::NotJudged) && (self.rule.is_some() || self.mechanism.is_some()) {
            Some("what is not judged has no `rule` or `mechanism`; expected a `parent` or a `child`")
        } else {
            self.reason.trim().is_empty().then_some("expected a `reason` that is not empty")
        }
    }
}

impl Catalog {
    /// The reason for which it is accepted.
    pub(crate) fn accepts(&self, item: Item) -> Option<String> {
        let entry = &self.accepted.all[self.accepted.covering(item).min()?];
        let until = entry.expires.map(|day| format!(" (until {day})")).unwrap_or_default();
        Some(format!("{}{until}", printable(&entry.reason)))
    }

    /// Sets aside the entries that have expired. Without a date, that is all that can.
    pub(super) fn expire(&mut self, today: Option<Day>) {
        let is_over = |entry: &mut Acceptance| entry.expires.is_some_and(|last| today.is_none_or(|today| last < today));
        self.expired = self.accepted.all.extract_if(.., is_over).collect();
        self.accepted.index();
        self.today = today;
    }
}
