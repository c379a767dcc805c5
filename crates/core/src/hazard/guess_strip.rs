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
use crate::value::Value;

/// A value that more entries share, such as a protocol, does not tell them apart.
const MAX_SHARING: usize = 8;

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

impl Context<'_, '_> {
    pub(super) fn guess_strip(&self, edge: Edge, edits: &Edits) -> Option<(Decision, Vec<String>)> {
        let (parent, child) = (&self.estate.resources[edge.parent], &self.estate.resources[edge.child]);
        let words = &self.catalog.inference;
        let names = [edge.parent, edge.child].map(|id| &self.types.of(id).names);
        let is_known = |&rule: &usize| self.catalog.rules[rule].is_about(names[0], names[1]);
        if self.types.of(edge.parent).inline_rules.iter().any(is_known)
            || edge.link.inferred.as_ref().is_some_and(|signs| signs.secondary)
        {
            return None;
        }
        let is_attachment = words.is_attachment(&child.type_name);
        let is_part = is_attachment || extends(&child.type_name, &parent.type_name);
        let is_owned = is_part || edge.link.inferred.as_ref().is_some_and(|signs| signs.wording.owner);
        // `firewall_ids` and `acme_server_firewall` speak of one thing.
        let is_subject = |word: &str| {
            let has_word = |type_name| type_words(type_name).any(|own| same_word(own, word));
            ends_in(&child.type_name, word) || (has_word(&child.type_name) && !has_word(&parent.type_name))
        };
        let noun = |name| last_word(words.stem(name));
        let is_about = |argument| is_subject(noun(argument)) || is_subject(last_word(argument));
        let mut found = None;
        for (name, value) in child.before.entries().iter().filter(|(name, value)| !words.is_opaque(name, value)) {
            for text in texts(value).filter(|_| value != parent.before.get("id")) {
                let remaining = edits.remaining.get(text.as_ref()).map_or(&[][..], Vec::as_slice);
                for &(argument, entry) in edits.removed.get(text.as_ref()).into_iter().flatten() {
                    let Some(agreeing) = agreement(entry, child) else { continue };
                    let stays = |&(other, kept): &Entry| other == argument && agreement(kept, child) >= Some(agreeing);
                    if remaining.len() == MAX_SHARING || remaining.iter().any(stays) {
                        continue;
                    }
                    let is_touched_on = words.stem(argument).split('_').any(is_subject);
                    let is_own_id = name == "id" && is_touched_on;
                    let is_same_thing =
                        same_word(noun(argument), noun(name)) && (is_attachment || (is_touched_on && is_owned));
                    let is_sure = is_about(argument) || is_own_id || is_same_thing || (is_part && agreeing >= 3);
                    found = found.max((is_sure || (is_part && agreeing > 0)).then_some((is_sure, argument)));
                }
            }
        }
        let is_child_itself = |(argument, entry): &&Entry| {
            is_part && words.stem(argument).split('_').all(is_subject) && agreement(entry, child).is_some()
        };
        let (is_sure, argument) =
            found.max(edits.emptied.iter().find(is_child_itself).map(|(argument, _)| (true, *argument)))?;
        let by_rule = edge.link.matches.iter().map(|found| found.reach.confidence()).min();
        let link = edge.link.inferred.as_ref().map(|signs| signs.link_confidence()).or(by_rule).unwrap_or_default();
        let own = if is_sure && child.action != Action::Update { Confidence::Likely } else { Confidence::Possible };
        let effect = if is_attachment || !is_part { Effect::Detaches } else { Effect::Deletes };
        Some((
            Decision { effect, confidence: link.max(own), rule: None, remarks: Vec::new() },
            vec![argument.to_owned()],
        ))
    }
}
