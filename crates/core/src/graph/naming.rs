//! What the names of types and attributes say about each other.

use crate::catalog::entries::InferenceWords;
use crate::plan::Resource;

fn singular(word: &str) -> &str {
    if word.ends_with("ss") { word } else { word.strip_suffix("ies").or(word.strip_suffix(['s', 'y'])).unwrap_or(word) }
}

fn same_word(a: &str, b: &str) -> bool {
    singular(a) == singular(b) || a.strip_suffix("es") == Some(b) || b.strip_suffix("es") == Some(a)
}

/// A type's words without its provider and version.
pub fn type_words(type_name: &str) -> impl DoubleEndedIterator<Item = &str> {
    let is_version =
        |word: &str| word.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    type_name.split_once('_').map_or("", |(_, rest)| rest).split('_').filter(move |word| !is_version(word))
}

impl InferenceWords {
    /// `queue` for `queue_url`. Empty for `name` alone.
    pub fn stem<'t>(&self, attribute: &'t str) -> &'t str {
        let (start, last) = attribute.rsplit_once('_').unwrap_or(("", attribute));
        if self.link_endings.iter().any(|ending| same_word(ending, last)) { start } else { attribute }
    }

    /// Whether the attribute's name ends like the type's: `grantee_user_name` and `acme_user`.
    pub fn is_named_after(&self, attribute: &str, type_name: &str) -> bool {
        let Some(noun) = type_words(type_name).next_back() else { return false };
        let ends_so = |name: &str| name.rsplit('_').next().is_some_and(|word| same_word(word, noun));
        ends_so(self.stem(attribute)) || (attribute.contains('_') && ends_so(attribute))
    }

    /// Whether the attribute's stem is how the type's name ends: `function_name` in `aws_lambda_function`.
    pub fn names_own_type(&self, attribute: &str, type_name: &str) -> bool {
        let stem = self.stem(attribute);
        let mut words = type_words(type_name).rev();
        // The `role` of an `acme_grant_role` is what it grants, not what it is called.
        let is_object = || self.is_attachment(type_name) && !self.is_attachment(&format!("_{stem}"));
        !stem.is_empty() && stem.rsplit('_').all(|word| words.next() == Some(word)) && !is_object()
    }

    pub fn is_identity(&self, attribute: &str, type_name: &str) -> bool {
        self.identities.iter().any(|path| path.0 == [attribute]) || self.names_own_type(attribute, type_name)
    }

    /// Calls `found` with each attribute by which others may name the resource, and its value.
    pub fn each_identity<'r>(&self, resource: &'r Resource, mut found: impl FnMut(&'r str, &'r str)) {
        let object = resource.object();
        let id = object.get("id").as_str().filter(|_| !self.borrows_id(resource));
        // The end of an id is the resource's own name, except in an attachment, whose id joins those of others.
        let own_part =
            id.and_then(|id| id.rsplit(['/', ':']).next()).filter(|_| !self.is_attachment(&resource.type_name));
        for (name, value) in object.entries() {
            if let Some(text) = value.as_str().filter(|text| !text.is_empty() && (name != "id" || id.is_some()))
                && (self.is_identity(name, &resource.type_name) || (own_part == Some(text) && !self.is_mention(name)))
            {
                found(name, text);
            }
            if let [block] = value.items() {
                let nested = self.identities.iter().filter(|path| path.0.len() == 2 && path.0[0] == *name);
                nested.filter_map(|path| block.get(&path.0[1]).as_str()).for_each(|text| found(name, text));
            }
        }
    }

    pub fn is_attachment(&self, type_name: &str) -> bool {
        type_words(type_name).any(|word| self.attachments.iter().any(|known| same_word(known, word)))
    }

    pub fn is_mention(&self, attribute: &str) -> bool {
        self.mentions.iter().any(|mention| mention == attribute)
    }

    /// Whether the resource's id is really another's, as an association's is its subnet's.
    pub fn borrows_id(&self, resource: &Resource) -> bool {
        let object = resource.object();
        let id = object.get("id");
        !id.is_empty()
            && object.entries().iter().any(|(name, value)| value == id && !self.is_identity(name, &resource.type_name))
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
    let is_edge = |c: Option<char>| c.is_none_or(|c| !c.is_alphanumeric() && c != '-');
    let mut places = whole.match_indices(part).take(16);
    !part.is_empty()
        && places
            .any(|(at, _)| is_edge(whole[..at].chars().next_back()) && is_edge(whole[at + part.len()..].chars().next()))
}
