//! Links two resources that write to one object without naming each other: one has a whole list, such as a group's
//! members, and the other one entry of it.

use foldhash::{HashMap, HashSet};

use super::naming::{last_word, name_in, same_word, type_words};
use super::{Builder, Indirect};
use crate::crowd::FEW;
use crate::limit::Limit;
use crate::plan::{ID, Id};
use crate::value::{Entry, Value};

/// The noun by which a resource names the object, that name, and a value that the change takes out of a list.
type Loss<'r> = (&'r str, &'r str, &'r str);

/// The names in a list of strings or blocks.
fn names_in<'v>(list: &'v Value) -> impl Iterator<Item = &'v str> {
    list.items()
        .iter()
        .flat_map(|item| [item].into_iter().chain(item.entries().iter().map(|(_, field)| field)))
        .filter_map(name_in)
}

impl<'c> Builder<'c, '_> {
    pub(super) fn link_second_writers(&mut self, parents: &[Id]) {
        let (plans, words) = (self.plans, &self.catalog.inference);
        let mut losses = HashMap::<Loss, Vec<(Id, &str)>>::default();
        for (id, resource) in parents.iter().map(|&id| (id, &plans.resources[id])) {
            let may_lose = resource.managed && resource.action.changes() && resource.deposed.is_none();
            for (_, noun, object) in if may_lose { self.owners(id) } else { Vec::new() } {
                let lists = resource.before.entries().iter().filter(|(name, list)| !words.is_opaque(name, list));
                for (argument, list) in lists.filter(|(name, _)| !resource.unknown.get(name).is_true()) {
                    let kept: HashSet<&str> = names_in(resource.after().get(argument)).collect();
                    for lost in names_in(list).filter(|name| !kept.contains(name) && *name != object) {
                        losses.entry((noun, object, lost)).or_default().push((id, argument));
                    }
                }
            }
        }
        let nouns: HashSet<&str> = losses.keys().map(|(noun, ..)| *noun).collect();
        for of_type in self.types.all.iter().filter(|found| type_words(found.name()).any(|word| nouns.contains(word))) {
            for &child in of_type.resources.iter().filter(|&&id| plans.resources[id].exists()) {
                let resource = &plans.resources[child];
                for (attribute, noun, object) in self.owners(child) {
                    let own = resource
                        .before
                        .entries()
                        .iter()
                        .filter(|(name, value)| name != ID && !words.is_opaque(name, value));
                    for (name, value) in own.filter_map(|(name, value)| Some((name, name_in(value)?))) {
                        let writers = losses.get(&(noun, object, value)).map_or(&[][..], Vec::as_slice);
                        (writers.len() > FEW).then(|| plans.cut(Limit::Comparisons, child));
                        for &(parent, argument) in writers.iter().take(FEW) {
                            if self.is_second_writer(parent, argument, child, name) {
                                let (attribute, argument) = (attribute.to_owned(), argument.to_owned());
                                self.link_indirectly(parent, child, Indirect::SecondWriter { attribute, argument });
                            }
                        }
                    }
                }
            }
        }
    }

    /// Each attribute that names what the resource's type belongs to, with its noun and its value.
    fn owners(&self, id: Id) -> Vec<(&'c str, &'c str, &'c str)> {
        let (words, resource) = (&self.catalog.inference, &self.plans.resources[id]);
        let named = resource.before.entries().iter().filter_map(|(name, value)| Some((name.as_ref(), name_in(value)?)));
        let owners = named.filter(|(name, _)| words.names_owner(name, &resource.type_name));
        let mut owners = owners.map(|(name, value)| (name, last_word(words.stem(name)), value));
        let first = owners.by_ref().take(FEW).collect();
        owners.next().inspect(|_| self.plans.cut(Limit::Comparisons, id));
        first
    }

    /// Whether the parent's list is of such things as the child, and the two agree in all else that both say.
    fn is_second_writer(&self, parent: Id, argument: &str, child: Id, attribute: &str) -> bool {
        let (words, [ours, theirs]) = (&self.catalog.inference, [parent, child].map(|id| &self.plans.resources[id]));
        let noun = last_word(words.stem(argument));
        let is_list_of = type_words(&theirs.type_name).any(|word| same_word(word, noun))
            || same_word(last_word(words.stem(attribute)), noun);
        let disagrees = |(name, value): &Entry| {
            let other = theirs.before.entry(name).filter(|_| name != argument && !words.is_mention(name));
            let is_block = |value: &Value| !value.at(0).entries().is_empty();
            let differs = other.is_some_and(|other| match name_in(value).zip(name_in(other)) {
                Some((ours, theirs)) => ours != theirs,
                // A condition on only one of them makes another entry.
                None => (is_block(value) || is_block(other)) && value != other,
            });
            let is_written = |resource| self.plans.sets(resource, &[name.to_string()]) != Some(false);
            differs && !words.is_common_identity(&[name]) && (is_written(theirs) || is_written(ours))
        };
        let places = [parent, child].map(|id| self.places.of(id));
        is_list_of
            && ours.prefix() == theirs.prefix()
            && ours.type_name != theirs.type_name
            && places[0].home == places[1].home
            && places[0].agrees_with(places[1], &super::place::ScopeSet::All)
            && !ours.before.entries().iter().any(disagrees)
            && self.types.of(parent).rules_for(self.types.of(child), self.catalog).all(|(_, rule)| rule.fallback)
    }
}
