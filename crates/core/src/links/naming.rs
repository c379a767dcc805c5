//! What the names of types and attributes say about each other.

use std::borrow::Cow;

use heck::ToSnakeCase;

use crate::catalog::entries::InferenceWords;
use crate::json::scan::same_bytes;
use crate::plan::{ID, Resource};
use crate::value::Value;

fn singular(word: &str) -> &str {
    if word.ends_with("ss") { word } else { word.strip_suffix("ies").or(word.strip_suffix(['s', 'y'])).unwrap_or(word) }
}

pub fn same_word(a: &str, b: &str) -> bool {
    a.as_bytes().first() == b.as_bytes().first()
        && (singular(a) == singular(b) || a.strip_suffix("es") == Some(b) || b.strip_suffix("es") == Some(a))
}

pub fn is_among(word: &str, list: &[String]) -> bool {
    list.iter().filter(|known| known.as_bytes().first() == word.as_bytes().first()).any(|known| same_word(known, word))
}

fn is_listed(name: &str, list: &[String]) -> bool {
    list.iter().any(|known| same_bytes(known.as_bytes(), name.as_bytes()))
}

pub fn last_word(name: &str) -> &str {
    name.bytes().rposition(|byte| byte == b'_').map_or(name, |at| &name[at + 1..])
}

/// Documents such as a Kubernetes manifest write `secretKeyRef`.
pub fn snake_case(name: &str) -> Cow<'_, str> {
    if name.bytes().any(|byte| byte.is_ascii_uppercase()) { name.to_snake_case().into() } else { name.into() }
}

/// A type's words without its provider and version.
pub fn type_words(type_name: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    let is_version =
        |word: &str| word.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    type_name.split_once('_').map_or("", |(_, rest)| rest).split('_').filter(move |word| !is_version(word))
}

/// Whether the type's name ends in these words: `acme_security_group` in `security_group`.
pub fn ends_in(type_name: &str, ending: &str) -> bool {
    // Most fail at one letter. A last word in `v` may be a version.
    let [own, wanted] = [type_name, ending].map(|name| last_word(name).bytes().next());
    (own == wanted || own == Some(b'v')) && {
        let mut words = type_words(type_name).rev();
        ending.rsplit('_').all(|word| words.next().is_some_and(|own| same_word(own, word)))
    }
}

/// Whether the child's type carries on where the parent's ends: `acme_queue` and `acme_queue_policy`.
pub fn extends(child_type: &str, parent_type: &str) -> bool {
    let mut child = type_words(child_type);
    child_type.split('_').next() == parent_type.split('_').next()
        && type_words(parent_type).all(|word| child.next() == Some(word))
        && child.next().is_some()
}

/// Whether `part` stands in `whole` on its own, between separators.
pub fn has_segment(whole: &str, part: &str) -> bool {
    /// Up to this length, trying each place costs less than setting a search up. Beyond it, that could be quadratic.
    const SHORT: usize = 256;
    let is_edge = |c: Option<char>| c.is_none_or(|c| !c.is_alphanumeric() && c != '-');
    let stands_at =
        |at: usize| is_edge(whole[..at].chars().next_back()) && is_edge(whole[at + part.len()..].chars().next());
    let is_at =
        |at: &usize| whole.as_bytes()[*at..].get(..part.len()).is_some_and(|own| same_bytes(own, part.as_bytes()));
    match part.bytes().next().filter(|_| part.len() <= whole.len()) {
        None => false,
        Some(first) if part.len() <= SHORT => memchr::memchr_iter(first, whole.as_bytes()).filter(is_at).any(stands_at),
        Some(_) => memchr::memmem::find_iter(whole.as_bytes(), part).any(stands_at),
    }
}

impl InferenceWords {
    /// `queue` for `queue_url`. Empty for `name` alone.
    pub fn stem<'t>(&self, attribute: &'t str) -> &'t str {
        let last = last_word(attribute);
        let start = &attribute[..attribute.len().saturating_sub(last.len() + 1)];
        if is_among(last, &self.link_endings) { start } else { attribute }
    }

    /// Whether the attribute's name ends like the type's: `grantee_user_name` and `acme_user`.
    pub fn is_named_after(&self, attribute: &str, type_name: &str) -> bool {
        ends_in(type_name, last_word(self.stem(attribute)))
            || (attribute.contains('_') && ends_in(type_name, last_word(attribute)))
    }

    /// The words, with abbreviations written out.
    pub fn spelt_out<'t>(&'t self, words: impl Iterator<Item = &'t str>) -> Vec<&'t str> {
        words.flat_map(|word| self.abbreviations.get(word).map_or(word, String::as_str).split('_')).collect()
    }

    /// Whether the attribute's stem is how the type's name ends: `function_name` in `aws_lambda_function`.
    pub fn names_own_type(&self, attribute: &str, type_name: &str) -> bool {
        let stem = self.stem(attribute);
        // The `role` of an `acme_grant_role` is what it grants, not what it is called.
        let is_object =
            || self.is_attachment(type_name) && (stem == attribute || !is_among(last_word(stem), &self.attachments));
        let is_plural = attribute.ends_with('s') && !type_name.ends_with(attribute);
        !stem.is_empty() && !is_plural && ends_in(type_name, stem) && !is_object()
    }

    /// Whether the type's name says that it belongs to what the attribute names: `bucket` in `aws_s3_bucket_acl`.
    pub fn names_owner(&self, attribute: &str, type_name: &str) -> bool {
        let noun = last_word(self.stem(attribute));
        !ends_in(type_name, noun) && type_words(type_name).any(|word| same_word(word, noun))
    }

    pub fn is_common_identity(&self, path: &[impl AsRef<str>]) -> bool {
        let is_path =
            |known: &[String]| known.len() == path.len() && known.iter().zip(path).all(|(a, b)| a == b.as_ref());
        self.identities.iter().any(|known| is_path(&known.0))
    }

    pub fn is_identity(&self, attribute: &str, type_name: &str) -> bool {
        self.is_common_identity(&[attribute]) || self.names_own_type(attribute, type_name)
    }

    /// The first of its `real_names` that it has.
    pub fn real_name<'r>(&self, resource: &'r Resource) -> Option<&'r str> {
        let top_level = self.real_names.iter().filter(|path| path.0.len() == 1);
        top_level.filter_map(|path| resource.object().get(&path.0[0]).as_str()).find(|name| !name.is_empty())
    }

    /// Whether a user makes the value up for this resource, as opposed to pointing at another with it.
    pub fn is_own_name(&self, path: &[String], resource: &Resource) -> bool {
        self.real_names.iter().any(|known| known.0 == path)
            || self.prefix_for(path, resource).is_some()
            || matches!(path, [name] if self.names_own_type(name, &resource.type_name))
    }

    /// The resource's argument that has the provider make this name up.
    pub fn prefix_for(&self, path: &[String], resource: &Resource) -> Option<&[String]> {
        let (_, prefix) = self.name_prefixes.iter().find(|(name, _)| name.0 == path)?;
        [resource.object(), &resource.unknown]
            .iter()
            .any(|values| values.entry(&prefix.0[0]).is_some())
            .then_some(&prefix.0)
    }

    pub fn is_path(&self, attribute: &str) -> bool {
        is_listed(attribute, &self.paths)
    }

    /// Calls `found` with each attribute by which others may name the resource, and its value.
    pub fn each_identity<'r>(&self, resource: &'r Resource, found: impl FnMut(&'r str, &'r str)) {
        self.each_identity_among(resource, |_| true, found);
    }

    /// Only those with a wanted value. Looking a value up costs less than judging a name.
    pub fn each_identity_among<'r>(
        &self,
        resource: &'r Resource,
        is_wanted: impl Fn(&str) -> bool,
        mut found: impl FnMut(&'r str, &'r str),
    ) {
        let (object, type_name) = (resource.object(), &resource.type_name);
        let is_borrowed = self.borrows_id(resource);
        let end_of_id = object
            .get(ID)
            .as_str()
            .filter(|_| !is_borrowed)
            .map(|id| &id[id.bytes().rposition(|byte| byte == b'/' || byte == b':').map_or(0, |at| at + 1)..]);
        // The end of an id is the resource's own name, except in an attachment, whose id joins those of others.
        let is_own_part = |name: &str, text: &str| {
            end_of_id == Some(text)
                && !(self.is_mention(name) || self.names_owner(name, type_name) || self.is_attachment(type_name))
        };
        for (name, value) in object.entries() {
            if let Some(text) = name_in(value).filter(|text| (name != ID || !is_borrowed) && is_wanted(text))
                && (self.is_identity(name, type_name) || is_own_part(name, text))
            {
                found(name, text);
            }
            // An `acme_address_objects` is all of its `object` blocks.
            if type_name.strip_suffix('s').is_some_and(|one| last_word(one) == name) {
                let blocks =
                    value.items().iter().flat_map(|block| self.real_names.iter().map(|path| block.get(&path.0[0])));
                blocks.filter_map(name_in).filter(|text| is_wanted(text)).for_each(|text| found(name, text));
            }
            if let [block @ Value::Map(_)] = value.items() {
                let nested = self.identities.iter().filter(|path| path.0.len() == 2 && path.0[0] == *name);
                nested
                    .filter_map(|path| name_in(block.get(&path.0[1])))
                    .filter(|text| is_wanted(text))
                    .for_each(|text| found(name, text));
            }
        }
    }

    pub fn is_attachment(&self, type_name: &str) -> bool {
        type_words(type_name).any(|word| is_among(word, &self.attachments))
    }

    /// The flag of a server or a service is about something else than what lies in it.
    pub fn is_unforced(&self, type_name: &str, is_off: impl Fn(&String) -> bool) -> bool {
        self.force_flags.iter().any(is_off) && !self.standalone.iter().any(|ending| ends_in(type_name, ending))
    }

    /// Whether the type only adjusts its parent.
    pub fn is_setting(&self, type_name: &str) -> bool {
        self.settings.iter().any(|ending| ends_in(type_name, ending))
    }

    pub fn is_mention(&self, attribute: &str) -> bool {
        is_listed(attribute, &self.mentions)
    }

    /// Whether the attribute holds only descriptions, or data that the cloud passes on unread.
    pub fn is_opaque(&self, attribute: &str, value: &Value) -> bool {
        let is_scope = || value.as_str().is_some() && is_among(attribute, &self.containers);
        self.is_mention(attribute) || (is_listed(attribute, &self.payloads) && !is_scope())
    }

    /// Whether the resource's id is really another's, as an association's is its subnet's.
    pub fn borrows_id(&self, resource: &Resource) -> bool {
        let (object, type_name) = (resource.object(), &resource.type_name);
        let Some(id) = object.get(ID).as_str().filter(|id| !id.is_empty()) else { return false };
        let names_another = |name: &str| {
            let is_link_by_path = id.contains('/') && !["", name].contains(&self.stem(name));
            !self.is_identity(name, type_name)
                && (is_link_by_path || self.names_owner(name, type_name) || self.is_attachment(type_name))
        };
        object.entries().iter().any(|(name, value)| name != ID && value.as_str() == Some(id) && names_another(name))
    }
}

/// An address means the same in every project.
pub fn is_email(text: &str) -> bool {
    text.split_once('@').is_some_and(|(_, host)| host.contains('.'))
}

/// A text or a number: some providers count their ids.
pub fn name_in<'v>(value: &'v Value) -> Option<&'v str> {
    if let Value::Number(number) = value { Some(number) } else { value.as_str().filter(|text| !text.is_empty()) }
}

#[cfg(test)]
mod tests {
    use super::has_segment;

    #[test]
    fn a_segment_stands_between_separators_however_long_it_is() {
        for part in ["rg", &"é".repeat(200)] {
            let found = ["/x/{}/y", "{}", "{}-a/{}", "/x/{}-a", "a{}", ""]
                .map(|whole| has_segment(&whole.replace("{}", part), part));
            assert_eq!(found, [true, true, true, false, false, false]);
        }
        assert!(!has_segment("a//b", ""));
    }
}
