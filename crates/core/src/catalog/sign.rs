//! What inference goes by where no rule speaks. `docs/detection.md` says how the precisions are measured.

use super::{Confidence, Effect};

/// Under this precision, a sign does not tell a refusal from a loss.
const TELLING_PRECISION: u8 = 70;
const PREFIX: &str = "inference.";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sign {
    // That a value means the parent.
    Named,
    Referred,
    Hinted,
    // What the parent's delete does.
    Part,
    Attachment,
    Content,
    InUse,
    NotForced,
    LookedUp,
    NameGone,
    Released,
    Standalone,
    Dependant,
    // Harms of their own.
    LostEntry,
    PartRecreated,
    SecondWriter,
    Guest,
    SameKey,
    SameName,
    Protected,
}

pub struct SignFacts {
    pub id: &'static str,
    /// Completes "Inferred: …".
    pub meaning: &'static str,
    /// For a sign about a delete.
    pub effect: Option<Effect>,
    /// In percent. It is written here, and not worked out from the loaded rules, so that no new rule moves a guess.
    /// `None` where too few cases show it.
    pub precision: Option<u8>,
}

impl Sign {
    pub const LINKS: [Sign; 3] = [Sign::Named, Sign::Referred, Sign::Hinted];
    pub const OUTCOMES: [Sign; 10] = [
        Sign::Part,
        Sign::Attachment,
        Sign::Content,
        Sign::InUse,
        Sign::NotForced,
        Sign::LookedUp,
        Sign::NameGone,
        Sign::Released,
        Sign::Standalone,
        Sign::Dependant,
    ];
    pub const OTHERS: [Sign; 7] = [
        Sign::LostEntry,
        Sign::PartRecreated,
        Sign::SecondWriter,
        Sign::Guest,
        Sign::SameKey,
        Sign::SameName,
        Sign::Protected,
    ];

    pub fn all() -> impl Iterator<Item = Sign> {
        Self::LINKS.into_iter().chain(Self::OUTCOMES).chain(Self::OTHERS)
    }

    #[rustfmt::skip]
    pub fn facts(self) -> SignFacts {
        use Effect::{Blocks, Deletes, Detaches};
        let (id, effect, precision, meaning) = match self {
            Sign::Named => ("inference.named", None, Some(94), "the attribute is named after the parent's type"),
            Sign::Referred => ("inference.referred", None, Some(100), "a reference or a unique id leads to the parent, and the names of the attribute or the types fit"),
            Sign::Hinted => ("inference.hinted", None, None, "the value is the parent's, and little else says that it is meant"),
            Sign::Part => ("inference.part", Some(Deletes), Some(81), "the child's type or id says that it is a part of the parent"),
            Sign::Attachment => ("inference.attachment", Some(Deletes), Some(80), "the child is a grant, a binding or the like"),
            Sign::Content => ("inference.content", Some(Detaches), Some(71), "the child is a record, a setting or another thing that lives in something"),
            Sign::InUse => ("inference.in_use", Some(Blocks), Some(81), "clouds seldom delete such a parent while it is in use"),
            Sign::NotForced => ("inference.not_forced", Some(Blocks), Some(53), "the parent has a flag such as `force_destroy`, and it is off"),
            Sign::LookedUp => ("inference.looked_up", Some(Effect::None), Some(72), "such a parent is looked up by name or only copied from, so a new one will do"),
            Sign::NameGone => ("inference.name_gone", Some(Detaches), Some(81), "such a parent is looked up by name, and the plan creates none of that name"),
            Sign::Released => ("inference.released", Some(Blocks), Some(60), "the child lists the parent until after its delete, which many services refuse"),
            Sign::Standalone => ("inference.standalone", Some(Blocks), Some(62), "the child is a server, a cluster or another thing that stands on its own"),
            Sign::Dependant => ("inference.dependant", Some(Detaches), Some(48), "the child names the parent, and nothing says more"),
            Sign::LostEntry => ("inference.lost_entry", None, Some(95), "the update removes an entry that has the child's values"),
            Sign::PartRecreated => ("inference.part_recreated", None, None, "the child names a block of the parent that the update removes, or can only replace"),
            Sign::SecondWriter => ("inference.second_writer", None, None, "both write to one object, and the change removes the entry that has the child's values"),
            Sign::Guest => ("inference.guest", None, None, "the child lives inside the parent, and its provider reaches it there"),
            Sign::SameKey => ("inference.same_key", None, Some(86), "the id or identity of such an object is made of arguments, and the two agree in them"),
            Sign::SameName => ("inference.same_name", None, None, "the two have one name, which many services want to be unique"),
            Sign::Protected => ("inference.protected", None, None, "it has a flag such as `deletion_protection`, and that is on"),
        };
        SignFacts { id, meaning, effect, precision }
    }

    /// Whether it tells a refusal from a loss. A child that is `Released` cannot be lost.
    pub fn is_telling(self) -> bool {
        self == Sign::Released || self.facts().precision.is_none_or(|precision| precision >= TELLING_PRECISION)
    }

    /// The most that a finding which rests on it can be.
    pub fn confidence(self) -> Confidence {
        match self {
            Sign::Hinted | Sign::Standalone | Sign::SameName => Confidence::Possible,
            _ => Confidence::Likely,
        }
    }

    pub fn record(self) -> Option<String> {
        self.facts().precision.map(|percent| format!("It is right in {percent}% of the known cases."))
    }
}

pub fn is_sign(id: &str) -> bool {
    id.starts_with(PREFIX)
}
