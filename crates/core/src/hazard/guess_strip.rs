//! Strips without a rule: an update removes an entry that looks like what a child manages.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::Context;
use super::decide::Decision;
use super::inline::canonical;
use crate::catalog::entries::InferenceWords;
use crate::catalog::{Confidence, Effect};
use crate::graph::Edge;
use crate::graph::naming::{ends_in, extends, last_word, name_in, same_word, type_words};
use crate::plan::{Action, Resource};
use crate::value::{self, Value};

/// A value that more entries share, such as a protocol, does not tell them apart.
const MAX_SHARING: usize = 8;
/// A block that agrees with a child in this many fields is the child's, whatever it is called.
const ENOUGH_FIELDS: usize = 3;

/// A block, a list element or a scalar, with the top-level argument that it stands in.
type Entry<'r> = (&'r str, &'r Value<'r>);
type ByValue<'r> = HashMap<String, Vec<Entry<'r>>>;

/// The arguments that an update changes, by the values in their entries.
#[derive(Default)]
pub(super) struct Edits<'r> {
    removed: ByValue<'r>,
    remaining: ByValue<'r>,
    /// The arguments that lose all they had, each with its first entry.
    emptied: Vec<Entry<'r>>,
}

fn members<'v>(value: &'v Value<'v>) -> &'v [Value<'v>] {
    if let Value::List(items) = value { items } else { std::slice::from_ref(value) }
}

/// The texts and numbers of a scalar or a list, with documents in a form that ignores their layout.
fn texts<'v>(value: &'v Value<'v>) -> impl Iterator<Item = Cow<'v, str>> {
    let normal = |member: &'v Value<'v>| match member.embedded() {
        Some(_) => Some(canonical(member).into()),
        None => name_in(member).filter(|text| *text != "0").map(Cow::Borrowed),
    };
    members(value).iter().filter_map(normal)
}

fn add<'r>(index: &mut ByValue<'r>, (argument, entry): Entry<'r>) {
    for text in texts(entry).chain(entry.entries().iter().flat_map(|(_, field)| texts(field))) {
        let sharing = index.entry(text.into_owned()).or_default();
        sharing.extend((sharing.len() < MAX_SHARING).then_some((argument, entry)));
    }
}

impl<'r> Edits<'r> {
    pub(super) fn of(parent: &'r Resource<'r>, words: &InferenceWords) -> Self {
        let mut edits = Self::default();
        for name in parent.changed_attributes() {
            let (before, after) = (parent.before.get(name), parent.after().get(name));
            if words.is_opaque(name, before) || parent.unknown.get(name).is_true() || before.is_empty() {
                continue;
            }
            let kept: HashSet<String> = members(after).iter().map(canonical).collect();
            members(after).iter().for_each(|entry| add(&mut edits.remaining, (name, entry)));
            let removed = members(before).iter().filter(|entry| !kept.contains(&canonical(entry)));
            removed.for_each(|entry| add(&mut edits.removed, (name, entry)));
            if after.is_empty() && !matches!(before, Value::Bool(_)) {
                edits.emptied.push((name, &members(before)[0]));
            }
        }
        edits
    }
}

/// How many of a block's fields have the child's value. `None` if one has another.
fn agreement(entry: &Value, child: &Resource) -> Option<usize> {
    let mut agreeing = 0;
    for (field, value) in entry.entries().iter().filter(|(field, _)| field != "id" && field != "description") {
        let theirs: Vec<_> = texts(value).collect();
        let is_longer_form = |name: &str| name.strip_suffix(field.as_ref()).is_some_and(|start| start.ends_with('_'));
        let counterparts = child.before.entries().iter().filter(|(name, _)| name == field || is_longer_form(name));
        let ours: Vec<_> = counterparts.flat_map(|(_, own)| texts(own)).collect();
        if ours.iter().any(|text| theirs.contains(text)) {
            agreeing += 1;
        } else if !theirs.is_empty() && !ours.is_empty() {
            return None;
        }
    }
    Some(agreeing)
}

/// A linked child whose entry an update may remove.
struct Suspect<'s> {
    parent: &'s Resource<'s>,
    child: &'s Resource<'s>,
    words: &'s InferenceWords,
    is_attachment: bool,
    /// It is an attachment, or its type extends the parent's.
    is_part: bool,
    /// It is a part, or its link names its owner.
    is_owned: bool,
}

impl Suspect<'_> {
    /// Whether the word says what the child's type is about: `firewall` in `acme_server_firewall_link`.
    fn is_subject(&self, word: &str) -> bool {
        let has_word = |resource: &Resource| {
            let own = || type_words(&resource.type_name);
            own().chain(self.words.spelt_out(own())).any(|own| same_word(own, word))
        };
        ends_in(&self.child.type_name, word) || (has_word(self.child) && !has_word(self.parent))
    }

    /// Whether the parent's argument and the child's attribute speak of one thing.
    fn is_about(&self, argument: &str, attribute: &str) -> bool {
        let noun = |name| last_word(self.words.stem(name));
        let shares_word = self.words.stem(argument).split('_').any(|word| self.is_subject(word));
        self.is_subject(noun(argument))
            || self.is_subject(last_word(argument))
            || (shares_word && attribute == "id")
            || (same_word(noun(argument), noun(attribute)) && (self.is_attachment || (shares_word && self.is_owned)))
    }

    /// The argument that loses an entry with the child's values, and whether the names bear that out.
    fn lost_entry<'r>(&self, edits: &Edits<'r>) -> Option<(bool, &'r str)> {
        let may_be_key =
            |(name, value): &&value::Entry| !self.words.is_opaque(name, value) && value != self.parent.before.get("id");
        let attributes = self.child.before.entries().iter().filter(may_be_key);
        let mut found = None;
        for (name, text) in attributes.flat_map(|(name, value)| texts(value).map(move |text| (name, text))) {
            let remaining = edits.remaining.get(text.as_ref()).map_or(&[][..], Vec::as_slice);
            for &(argument, entry) in edits.removed.get(text.as_ref()).into_iter().flatten() {
                let Some(agreeing) = agreement(entry, self.child) else { continue };
                let stays = |&(other, kept): &Entry| other == argument && agreement(kept, self.child) >= Some(agreeing);
                if remaining.len() < MAX_SHARING && !remaining.iter().any(stays) {
                    let is_sure = self.is_about(argument, name) || (self.is_part && agreeing >= ENOUGH_FIELDS);
                    found = found.max((is_sure || (self.is_part && agreeing > 0)).then_some((is_sure, argument)));
                }
            }
        }
        found
    }

    /// An argument that is named like the child's type and loses all that it had.
    fn emptied_argument<'r>(&self, edits: &Edits<'r>) -> Option<&'r str> {
        let is_child_itself = |(argument, entry): &&Entry| {
            self.words.stem(argument).split('_').all(|word| self.is_subject(word))
                && agreement(entry, self.child).is_some()
        };
        edits.emptied.iter().filter(|_| self.is_part).find(is_child_itself).map(|(argument, _)| *argument)
    }
}

impl Context<'_, '_> {
    pub(super) fn guess_strip(&self, edge: Edge, edits: &Edits) -> Option<(Decision, Vec<String>)> {
        let (parent, child) = (&self.estate.resources[edge.parent], &self.estate.resources[edge.child]);
        let (words, signs) = (&self.catalog.inference, edge.link.inferred.as_deref());
        let [parent_type, child_type] = [edge.parent, edge.child].map(|id| self.types.of(id));
        let is_known = |&rule: &usize| self.catalog.rules[rule].is_about(&parent_type.names, &child_type.names);
        if parent_type.inline_rules.iter().any(is_known) || signs.is_some_and(|signs| signs.secondary) {
            return None;
        }
        let is_attachment = words.is_attachment(&child.type_name);
        let is_part = is_attachment || extends(&child.type_name, &parent.type_name);
        let is_owned = is_part || signs.is_some_and(|signs| signs.wording.owner);
        let suspect = Suspect { parent, child, words, is_attachment, is_part, is_owned };
        let emptied = suspect.emptied_argument(edits).map(|argument| (true, argument));
        let (is_sure, argument) = suspect.lost_entry(edits).max(emptied)?;
        let by_rule = edge.link.matches.iter().map(|found| found.reach.confidence()).min();
        let link = signs.map(|signs| signs.link_confidence()).or(by_rule).unwrap_or_default();
        let own = if is_sure && child.action != Action::Update { Confidence::Likely } else { Confidence::Possible };
        let effect = if is_part && !is_attachment { Effect::Deletes } else { Effect::Detaches };
        Some((
            Decision { effect, confidence: link.max(own), rule: None, remarks: Vec::new() },
            vec![argument.to_owned()],
        ))
    }
}
