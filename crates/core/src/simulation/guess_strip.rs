//! Strips without a rule: an update removes an entry that looks like what a child manages.

use super::world::World;
use std::borrow::Cow;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::decide::Decision;
use super::inline::canonical;
use crate::catalog::entries::InferenceWords;
use crate::catalog::{Confidence, Effect};
use crate::crowd::FEW;
use crate::links::Edge;
use crate::links::naming::{ends_in, extends, last_word, name_in, same_word, type_words};
use crate::plan::{Action, ID, Resource};
use crate::value::{self, Value};

/// A block that agrees with a child in this many fields is the child's, whatever it is called.
const ENOUGH_FIELDS: usize = 3;

/// A block, a list element or a scalar, with the top-level argument that it stands in.
type Entry<'r> = (&'r str, &'r Value<'r>);

/// Some entries of the parent's arguments, as numbers into `all`.
#[derive(Default)]
struct Entries<'r> {
    all: Vec<Entry<'r>>,
    by_value: HashMap<String, Vec<usize>>,
    /// By argument, and then by the fields that its entries have.
    by_field: HashMap<&'r str, BTreeMap<&'r str, Field>>,
}

#[derive(Default)]
struct Field {
    by_value: HashMap<String, Vec<usize>>,
    /// How many of the argument's entries have it.
    count: usize,
}

/// The arguments that an update changes.
#[derive(Default)]
pub(super) struct Edits<'r> {
    removed: Entries<'r>,
    remaining: Entries<'r>,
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

fn values_in<'v>(entry: &'v Value<'v>) -> impl Iterator<Item = Cow<'v, str>> {
    texts(entry).chain(entry.entries().iter().flat_map(|(_, field)| texts(field)))
}

/// The fields of a block that say what it is.
fn telling_fields<'v>(entry: &'v Value<'v>, words: &InferenceWords) -> impl Iterator<Item = &'v value::Entry<'v>> {
    entry.entries().iter().filter(|(field, _)| !words.untelling.iter().any(|name| name == field))
}

/// The child's values under this field's name, or a longer form of it.
fn counterparts<'v>(field: &'v str, child: &'v Resource<'v>) -> impl Iterator<Item = Cow<'v, str>> {
    let is_longer_form = move |name: &str| name.strip_suffix(field).is_some_and(|start| start.ends_with('_'));
    let attributes = child.before.entries().iter().filter(move |(name, _)| name == field || is_longer_form(name));
    attributes.flat_map(|(_, own)| texts(own))
}

impl<'r> Entries<'r> {
    fn add(&mut self, argument: &'r str, entries: Vec<&'r Value<'r>>, words: &InferenceWords) {
        let fields = self.by_field.entry(argument).or_default();
        for &entry in &entries {
            let number = self.all.len();
            self.all.push((argument, entry));
            values_in(entry).for_each(|text| self.by_value.entry(text.into_owned()).or_default().push(number));
            for (name, value) in telling_fields(entry, words).filter(|(_, value)| texts(value).next().is_some()) {
                let field = fields.entry(name).or_default();
                field.count += 1;
                texts(value).for_each(|text| field.by_value.entry(text.into_owned()).or_default().push(number));
            }
        }
        // Only a field that every entry has rules out those that are not listed under a value.
        fields.retain(|_, field| field.count == entries.len());
    }

    /// Some entries, among which are all that hold this value and agree with the child.
    fn candidates(&self, text: &str, child: &Resource) -> Cow<'_, [usize]> {
        let holding = self.by_value.get(text).map_or(&[][..], Vec::as_slice);
        if holding.len() <= FEW {
            return holding.into();
        }
        // A protocol or a port is in most entries, so each argument is searched by the field that tells them apart best.
        let mut found = Vec::new();
        let mut rest = holding;
        while let Some(&first) = rest.first() {
            let argument = self.all[first].0;
            let (own, later) = rest.split_at(rest.partition_point(|&at| self.all[at].0 == argument));
            let by_field = self.by_field.get(argument).into_iter().flatten().filter_map(|(name, field)| {
                let mut ours = counterparts(name, child).peekable();
                ours.peek()?;
                Some(Vec::from_iter(ours.filter_map(|text| field.by_value.get(text.as_ref())).map(Vec::as_slice)))
            });
            let size = |lists: &Vec<&[usize]>| lists.iter().map(|list| list.len()).sum::<usize>();
            let fewest = by_field.chain([vec![own]]).min_by_key(size).unwrap_or_default();
            found.extend(fewest.into_iter().flatten().filter(|at| own.binary_search(at).is_ok()));
            rest = later;
        }
        found.into()
    }
}

impl<'r> Edits<'r> {
    pub fn of(parent: &'r Resource<'r>, words: &InferenceWords) -> Self {
        let mut edits = Self::default();
        for name in parent.changed_attributes() {
            let (before, after) = (parent.before.get(name), parent.after().get(name));
            if words.is_opaque(name, before) || parent.unknown.get(name).is_true() || before.is_empty() {
                continue;
            }
            let kept: HashSet<String> = members(after).iter().map(canonical).collect();
            edits.remaining.add(name, members(after).iter().collect(), words);
            edits.removed.add(
                name,
                members(before).iter().filter(|entry| !kept.contains(&canonical(entry))).collect(),
                words,
            );
            if after.is_empty() && !matches!(before, Value::Bool(_)) {
                edits.emptied.push((name, &members(before)[0]));
            }
        }
        edits
    }
}

/// How many of a block's fields have the child's value. `None` if one has another.
fn agreement(entry: &Value, child: &Resource, words: &InferenceWords) -> Option<usize> {
    let mut agreeing = 0;
    for (field, value) in telling_fields(entry, words) {
        let (theirs, ours): (Vec<_>, Vec<_>) = (texts(value).collect(), counterparts(field, child).collect());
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
            || (shares_word && attribute == ID)
            || (same_word(noun(argument), noun(attribute)) && (self.is_attachment || (shares_word && self.is_owned)))
    }

    /// The argument that loses an entry with the child's values, and whether the names bear that out.
    fn lost_entry<'r>(&self, edits: &Edits<'r>, may_compare: &dyn Fn(usize) -> bool) -> Option<(bool, &'r str)> {
        let may_be_key =
            |(name, value): &&value::Entry| !self.words.is_opaque(name, value) && value != self.parent.before.get(ID);
        let attributes = self.child.before.entries().iter().filter(may_be_key);
        let mut found = None;
        for (name, text) in attributes.flat_map(|(name, value)| texts(value).map(move |text| (name, text))) {
            let [removed, remaining] =
                [&edits.removed, &edits.remaining].map(|side| side.candidates(&text, self.child));
            if removed.is_empty() || !may_compare(removed.len() + remaining.len()) {
                continue;
            }
            let mut best_kept = HashMap::<&str, Option<usize>>::default();
            for (argument, entry) in remaining.iter().map(|&at| edits.remaining.all[at]) {
                let best = best_kept.entry(argument).or_default();
                *best = agreement(entry, self.child, self.words).max(*best);
            }
            for (argument, entry) in removed.iter().map(|&at| edits.removed.all[at]) {
                let kept = best_kept.get(argument).copied().flatten();
                let Some(agreeing) = agreement(entry, self.child, self.words).filter(|&own| Some(own) > kept) else {
                    continue;
                };
                let is_sure = self.is_about(argument, name) || (self.is_part && agreeing >= ENOUGH_FIELDS);
                found = found.max((is_sure || (self.is_part && agreeing > 0)).then_some((is_sure, argument)));
            }
        }
        found
    }

    /// An argument that is named like the child's type and loses all that it had.
    fn emptied_argument<'r>(&self, edits: &Edits<'r>) -> Option<&'r str> {
        let is_child_itself = |(argument, entry): &&Entry| {
            self.words.stem(argument).split('_').all(|word| self.is_subject(word))
                && agreement(entry, self.child, self.words).is_some()
        };
        edits.emptied.iter().filter(|_| self.is_part).find(is_child_itself).map(|(argument, _)| *argument)
    }
}

pub fn guess_strip(world: &World, edge: Edge, edits: &Edits) -> Option<(Decision, Vec<String>)> {
    let (parent, child) = (&world.plans.resources[edge.parent], &world.plans.resources[edge.child]);
    let (words, signs) = (&world.catalog.inference, edge.link.inferred.as_deref());
    let [parent_type, child_type] = [edge.parent, edge.child].map(|id| world.types.of(id));
    let is_known = |&rule: &usize| world.catalog.rules[rule].is_about(&parent_type.names, &child_type.names);
    if parent_type.inline_rules.iter().any(is_known) || signs.is_some_and(|signs| signs.secondary) {
        return None;
    }
    let is_attachment = words.is_attachment(&child.type_name);
    let is_part = is_attachment || extends(&child.type_name, &parent.type_name);
    let is_owned = is_part || signs.is_some_and(|signs| signs.wording.owner);
    let suspect = Suspect { parent, child, words, is_attachment, is_part, is_owned };
    let emptied = suspect.emptied_argument(edits).map(|argument| (true, argument));
    let (is_sure, argument) =
        suspect.lost_entry(edits, &|entries| world.may_compare(entries, edge.child)).max(emptied)?;
    let by_rule = edge.link.matches.iter().map(|found| found.reach.confidence()).min();
    let link = signs.map(|signs| signs.link_confidence()).or(by_rule).unwrap_or_default();
    let own = if is_sure && child.action != Action::Update { Confidence::Likely } else { Confidence::Possible };
    let effect = if is_part && !is_attachment { Effect::Deletes } else { Effect::Detaches };
    Some((
        Decision { effect, confidence: link.weakest(own), rule: None, remarks: Vec::new() },
        vec![argument.to_owned()],
    ))
}
