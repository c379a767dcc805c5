//! What the words alone say of a link from one type's attribute to another type. It holds for all their instances.

use super::naming::{ends_in, extends, is_among, last_word, same_word, snake_case, type_words};
use crate::catalog::entries::InferenceWords;
use crate::plan::ID;

/// A shorter word may end another by chance: `ip` in `membership`.
const SHORTEST_IN_COMPOUND: usize = 5;

/// How well an attribute's name fits a type's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Naming {
    #[default]
    No,
    /// It says that it points somewhere, but not at what: `target_id`.
    Pointer,
    /// It shares a word with the type, or stands in a block that is named after it.
    Loose,
    Exact,
}

/// How a parent of this sort treats those that use it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum InUse {
    #[default]
    Unknown,
    /// Clouds do not delete it while it is in use.
    Guarded,
    /// It is looked up by name at each use.
    LookedUp,
    /// It is read once, when its user is created.
    Copied,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Wording {
    pub naming: Naming,
    /// The child's type extends the parent's.
    pub extends: bool,
    /// The child's type is a grant, a binding or the like.
    pub attachment: bool,
    /// It is a grant or the like, which is kept on what it is about and never holds that.
    pub grant: bool,
    /// The two are in one service, or the child knows the parent by its bare name.
    pub near: bool,
    /// The attribute names what the child's type belongs to, or where it lives.
    pub owner: bool,
    /// The attribute could be the child's own name.
    pub own_name: bool,
    /// The attribute says which of several it means: `dead_letter_queue`.
    pub qualified: bool,
    /// The child's type is a rule, a record or another small thing that lives in something.
    pub content: bool,
    /// The child's type only adjusts its parent, which it leaves as empty as it was.
    pub setting: bool,
    /// The child's type is a server, a cluster or another thing that stands on its own.
    pub standalone: bool,
    pub same_provider: bool,
    /// How many words the two types start with alike.
    pub kinship: usize,
    pub in_use: InUse,
}

/// What the words say of one type, whatever it is linked to.
#[derive(Debug)]
pub struct TypeWording {
    name: String,
    grant: bool,
    attachment: bool,
    content: bool,
    setting: bool,
    standalone: bool,
    in_use: InUse,
}

impl TypeWording {
    pub fn new(words: &InferenceWords, name: &str) -> Self {
        let is_a = |endings: &[String]| endings.iter().any(|ending| ends_in(name, ending));
        // A type may run its words together, as in `sslprofile`.
        let noun = type_words(name).next_back().unwrap_or_default();
        let ends_in_compound = |word: &String| word.len() >= SHORTEST_IN_COMPOUND && noun.ends_with(word.as_str());
        Self {
            name: name.to_owned(),
            grant: type_words(name).any(|word| is_among(word, &words.grants)),
            attachment: words.is_attachment(name),
            content: is_a(&words.contents),
            setting: is_a(&words.settings),
            standalone: is_a(&words.standalone),
            in_use: match () {
                () if is_a(&words.copied) => InUse::Copied,
                () if is_a(&words.looked_up) => InUse::LookedUp,
                () if is_a(&words.guarded) || words.guarded.iter().any(ends_in_compound) => InUse::Guarded,
                () => InUse::Unknown,
            },
        }
    }
}

impl Wording {
    pub fn new(words: &InferenceWords, parent: &TypeWording, child: &TypeWording, path: &[&str]) -> Self {
        let (parent_type, child_type) = (parent.name.as_str(), child.name.as_str());
        let steps = Vec::from_iter(path.iter().map(|step| snake_case(step)));
        let path = &Vec::from_iter(steps.iter().map(AsRef::as_ref))[..];
        // In `launch_template.id`, it is the block that tells.
        let attribute = path.iter().rev().find(|step| !words.stem(step).is_empty()).or(path.last()).unwrap_or(&"");
        let stem = words.stem(attribute);
        let is_top = path.len() == 1;
        let naming = match naming(words, attribute, parent_type) {
            Naming::No if path.iter().any(|step| words.is_named_after(step, parent_type)) => Naming::Loose,
            // The `id` in a block is not the resource's own.
            Naming::No if !is_top && path.last() == Some(&ID) => Naming::Pointer,
            naming => naming,
        };
        // The `member` of an `acme_iam_member` points at someone, while a `target_id` names the target itself.
        let is_bare_pointer = naming == Naming::Pointer && (stem == *attribute || words.is_common_identity(path));
        let own_name =
            is_top && words.is_identity(attribute, child_type) && !is_bare_pointer && !words.is_path(attribute);
        // A block that holds the resource's own name also says where it lives.
        let is_about_itself = is_top || words.identities.iter().any(|known| known.0.len() > 1 && known.0[0] == path[0]);
        let is_scope = naming == Naming::Exact && is_among(stem, &words.containers);
        let is_among_words = |word: &str| {
            words
                .spelt_out(type_words(parent_type).chain(type_words(child_type)))
                .iter()
                .any(|own| same_word(own, word))
        };
        let kinship = type_words(parent_type).zip(type_words(child_type)).take_while(|(a, b)| a == b).count();
        Self {
            naming,
            grant: child.grant,
            near: kinship > 0 || stem == *attribute,
            extends: is_top && extends(child_type, parent_type),
            // `acme_team_repository` joins a team and a repository without saying so.
            attachment: (child.attachment && (is_about_itself || !is_scope)) || (own_name && naming == Naming::Exact),
            owner: (is_top && (words.names_owner(attribute, child_type) || words.is_path(attribute)))
                || (is_about_itself && is_scope),
            own_name,
            qualified: naming >= Naming::Loose && !words.spelt_out(stem.split('_')).into_iter().all(is_among_words),
            content: child.content || child.setting,
            setting: child.setting,
            standalone: child.standalone,
            same_provider: parent_type.split('_').next() == child_type.split('_').next(),
            kinship,
            in_use: in_use(words, parent, attribute),
        }
    }

    /// Whether any value in the attribute could be a link at all.
    pub fn may_link(&self) -> bool {
        self.naming != Naming::No || self.extends || self.attachment || self.owner || self.holds()
    }

    /// Whether a user of the parent is taken to block its delete.
    pub fn holds(&self) -> bool {
        self.in_use == InUse::Guarded
    }
}

fn naming(words: &InferenceWords, attribute: &str, type_name: &str) -> Naming {
    let stem = words.stem(attribute);
    let (stem_words, type_words) = (words.spelt_out(stem.split('_')), words.spelt_out(type_words(type_name)));
    let [noun, type_noun] = [&stem_words, &type_words].map(|all| all.last().copied().unwrap_or_default());
    let is_run_together = attribute.strip_prefix(type_noun).is_some_and(|end| is_among(end, &words.link_endings));
    // `cloud_provider_name` names an `acme_cloudprovider_kubernetes`.
    let is_compound =
        stem_words.len() > 1 && type_words.contains(&stem_words[stem_words.len() - 2..].concat().as_str());
    if is_compound || words.is_named_after(attribute, type_name) || same_word(type_noun, noun) || is_run_together {
        Naming::Exact
    } else if is_among(last_word(stem), &words.pointers) {
        Naming::Pointer
    } else if type_words.iter().any(|word| same_word(word, noun))
        || (stem != attribute && stem_words.iter().any(|word| same_word(word, type_noun)))
    {
        Naming::Loose
    } else {
        Naming::No
    }
}

fn in_use(words: &InferenceWords, parent: &TypeWording, attribute: &str) -> InUse {
    // A type may end in a variant that its users leave out.
    let called = last_word(words.stem(attribute));
    let is_variant = || type_words(&parent.name).rev().nth(1).is_some_and(|word| same_word(word, called));
    let is_guarded = parent.in_use == InUse::Guarded
        || (parent.in_use == InUse::Unknown && is_variant() && is_among(called, &words.guarded));
    match is_guarded {
        true if words.name_lists.iter().any(|word| word == last_word(attribute)) => InUse::LookedUp,
        true => InUse::Guarded,
        false => parent.in_use,
    }
}
