//! Where a resource's values might name another resource.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};
use smallvec::{SmallVec, smallvec};

use super::naming::{last_word, name_in, snake_case};
use super::sieve::Sieve;
use crate::catalog::entries::InferenceWords;
use crate::plan::config::Referent;
use crate::plan::{Action, ID, Plans, Resource, address};
use crate::value::Value;

/// A longer text is a document, not an id made of others. What a document names is listed as not judged.
const LONGEST_ID: usize = 512;

pub type Steps<'r> = SmallVec<[&'r str; 4]>;

/// One text or number in a resource.
pub struct Leaf<'r> {
    pub path: Steps<'r>,
    pub text: &'r str,
    /// It stands in a list or a block.
    pub listed: bool,
    /// The plan gives its top-level attribute another value that it already knows.
    pub is_edited: bool,
    /// That other value, with its names once they are asked for.
    after: (&'r Value<'r>, OnceCell<HashSet<&'r str>>),
}

impl<'r> Leaf<'r> {
    /// Whether the plan takes this text out of the attribute.
    pub fn drops(&self, text: &str) -> bool {
        let (after, names) = &self.after;
        let read = || {
            let mut names = HashSet::default();
            collect_names(after, &mut names);
            names
        };
        self.is_edited && !names.get_or_init(read).contains(text)
    }

    /// The strings that the plan takes out of it, if it is a JSON document.
    pub fn dropped_strings(&self) -> impl Iterator<Item = &'r str> {
        quoted(if self.is_edited { self.text } else { "" }).filter(|text| self.drops(text))
    }
}

fn quoted(text: &str) -> impl Iterator<Item = &str> {
    if text.starts_with(['{', '[']) { text } else { "" }.split('"').skip(1).step_by(2)
}

fn collect_names<'r>(value: &'r Value, names: &mut HashSet<&'r str>) {
    names.extend(name_in(value).into_iter().flat_map(|text| quoted(text).chain([text])));
    let inner = value.items().iter().chain(value.entries().iter().map(|(_, field)| field));
    inner.for_each(|inner| collect_names(inner, names));
}

impl InferenceWords {
    /// Calls `found` with each value that could be a link; with `is_deep`, also with those in blocks, and with
    /// texts that the sieve rules out, since a piece of one may be a link.
    pub(super) fn each_leaf<'r>(
        &self,
        resource: &'r Resource,
        is_deep: bool,
        sieve: &Sieve,
        found: &mut dyn FnMut(&Leaf<'r>),
    ) {
        let depth = if is_deep { usize::MAX } else { 1 };
        for (name, value) in resource.object().entries().iter().filter(|(name, _)| name != ID) {
            let is_beside_the_point = !is_deep && value.as_str().is_some_and(|text| !sieve.may_hold(text));
            if !is_beside_the_point && !value.is_empty() && self.may_hold_link(name, value) {
                let is_edited = resource.action == Action::Update
                    && value != resource.after().get(name)
                    && !resource.unknown.get(name).marks_any();
                self.descend(
                    value,
                    &mut Leaf {
                        path: smallvec![name.as_ref()],
                        text: "",
                        listed: false,
                        is_edited,
                        after: (resource.after().get(name), OnceCell::new()),
                    },
                    depth,
                    found,
                );
            }
        }
    }

    /// Among data that the cloud passes on unread, a block such as `value_from` still names a resource.
    fn may_hold_link(&self, name: &str, value: &Value) -> bool {
        !self.is_opaque(name, value) || (!self.is_mention(name) && !value.at(0).entries().is_empty())
    }

    fn is_reference(&self, block: &str) -> bool {
        self.reference_blocks.iter().any(|word| word == last_word(block))
    }

    fn descend<'r>(&self, value: &'r Value, leaf: &mut Leaf<'r>, depth: usize, found: &mut dyn FnMut(&Leaf<'r>)) {
        leaf.listed |= matches!(value, Value::List(_) | Value::Map(_));
        match value {
            Value::List(items) => items.iter().for_each(|item| self.descend(item, leaf, depth, found)),
            Value::Map(entries) if leaf.path.len() < depth => {
                if self.optional_flags.iter().any(|flag| value.get(flag).is_true()) {
                    return;
                }
                let block = snake_case(leaf.path[leaf.path.len() - 1]);
                // A reference block also says which key to read in what it names.
                let is_reference =
                    self.is_reference(&block) && self.real_names.iter().any(|name| value.entry(&name.0[0]).is_some());
                for (name, inner) in entries.iter().filter(|(_, inner)| !inner.is_empty()) {
                    let is_wanted = match self.payloads.iter().any(|payload| *payload == block) {
                        true => self.is_reference(&snake_case(name)),
                        false => {
                            self.may_hold_link(name, inner)
                                && (!is_reference || self.real_names.iter().any(|known| known.0 == [name.as_ref()]))
                        }
                    };
                    if is_wanted {
                        leaf.path.push(name);
                        self.descend(inner, leaf, depth, found);
                        leaf.path.pop();
                    }
                }
            }
            _ => {
                let is_id = || leaf.path.last().is_some_and(|name| self.stem(name) != *name);
                if let Some(text) = name_in(value)
                    && (value.as_str().is_some() || is_id())
                {
                    leaf.text = text;
                    found(leaf);
                }
            }
        }
    }
}

/// The names and ids that a text may be built from: the parts of a path, an ARN or `db.schema`, and its starts.
/// Only those that pass the sieve.
pub fn pieces<'t>(text: &'t str, sieve: &Sieve) -> Vec<&'t str> {
    let mut all = Vec::new();
    let mut add = |piece: &'t str| {
        if !piece.is_empty() && piece.len() < text.len() && sieve.may_hold(piece) {
            all.push(piece);
        }
    };
    let (mut part, mut word) = (0, 0);
    let mut rest = (text.len() <= LONGEST_ID).then_some(text);
    while let Some(left) = rest {
        let plain = left.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let (at, c) = (text.len() - left.len() + plain, left[plain..].chars().next().unwrap_or(' '));
        rest = text.get(at + c.len_utf8()..);
        if c.is_alphanumeric() || matches!(c, '_' | '-' | '@') {
            continue;
        }
        add(&text[word..at]);
        word = at + c.len_utf8();
        if c != '.' {
            add(&text[std::mem::replace(&mut part, word)..at]);
        }
        if matches!(c, '/' | ':' | '?') {
            add(&text[..at]);
        }
    }
    all.sort_unstable();
    all.dedup();
    all
}

/// Each type with the attributes of it that some expression reads. They may be identities under any name.
pub type Referenced = HashMap<String, Vec<String>>;

pub fn referenced_attributes(plans: &Plans) -> Referenced {
    let mut found = HashSet::default();
    for reference in plans.workspaces.iter().flat_map(|workspace| workspace.config.references()) {
        if let Referent::Block { address: block, attribute, .. } = reference.referent() {
            let [type_name, attribute] =
                [block, attribute].map(|text| address::segments(text).next().map(|first| first.name));
            found.extend(type_name.zip(attribute));
        }
    }
    let mut by_type = Referenced::default();
    for (type_name, attribute) in found {
        by_type.entry(type_name.to_owned()).or_default().push(attribute.to_owned());
    }
    by_type
}
