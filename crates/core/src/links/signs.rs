//! Weighs the signs that a child belongs to a parent, and guesses what the parent's delete does to it.

use super::Reach;
use super::wording::{InUse, Naming, Wording};
use crate::catalog::{Confidence, Effect};

/// What the configuration shows of where a value comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    /// A constant, a variable, or something else that does not lead to the parent.
    Literal,
    /// The child depends on the parent, but a local or another resource stands between.
    Indirect,
    /// A reference to the parent, or to a data source of its type.
    Direct,
}

/// A link that no rule's own comparison found.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Inferred {
    /// Where the child holds the value.
    pub path: Vec<String>,
    /// The child's whole text there. It is never shown.
    pub held: String,
    /// The parent's attribute that has the value.
    pub identity: String,
    pub wording: Wording,
    pub tie: Tie,
    /// No other object anywhere is called this.
    pub unique: bool,
    /// The value is surely the parent's own name, not one that it has taken from elsewhere.
    pub plain_identity: bool,
    /// The value is only a piece of the child's text.
    pub partial: bool,
    /// It stands in a list or a block, as things that are used do.
    pub listed: bool,
    /// The child's own id is built from the value.
    pub in_id: bool,
    /// The child's own id starts with the parent's.
    pub beneath: bool,
    /// The child depends on the parent, and the plan edits the attribute that has the value.
    pub edited: bool,
    /// Another of the child's attributes names its own parent of this type.
    pub secondary: bool,
    /// The parent's flag, now off, that would let its delete take its contents along.
    pub guard: Option<String>,
    /// A rule about the pair covers it, though it expects another form.
    pub has_rule: bool,
    pub reach: Reach,
}

impl Inferred {
    pub fn is_proven(&self) -> bool {
        self.tie != Tie::Literal || self.unique
    }

    /// Whether the value means the parent, given that a rule relates the two types.
    pub(super) fn names_parent(&self) -> bool {
        let is_named = self.wording.naming >= Naming::Loose && !self.wording.own_name && !self.secondary;
        self.unique || self.tie == Tie::Direct || (is_named && !self.partial)
    }

    /// The child looks like a part of the parent, not like a user of it.
    fn is_part(&self) -> bool {
        (self.wording.extends || self.wording.owner || self.beneath) && !self.secondary
    }

    /// The flag that keeps the parent from being deleted with this child in it.
    pub fn guarding_flag(&self) -> Option<&str> {
        let Wording { extends, attachment, setting, in_use, .. } = self.wording;
        let is_inside = self.is_part() || self.in_id || (self.wording.content && !self.secondary);
        // Where the rules say that children go with the parent, its flag is about something else.
        let flag = self.guard.as_deref().filter(|_| in_use != InUse::Cascades);
        flag.filter(|_| is_inside && !(extends || attachment || setting || self.listed))
    }

    pub fn effect(&self) -> Effect {
        match () {
            () if self.guarding_flag().is_some() => Effect::Blocks,
            () if self.is_part() => Effect::Deletes,
            () if self.wording.holds() => Effect::Blocks,
            () if self.wording.attachment || (self.in_id && !self.secondary) => Effect::Deletes,
            () => Effect::Detaches,
        }
    }

    /// How sure it is that the value means the parent. `None` where the signs are too weak to speak of a link.
    fn link_strength(&self) -> Option<Confidence> {
        let Wording { naming, extends, attachment, owner, own_name, same_provider, .. } = self.wording;
        let is_joined = self.is_part() || attachment || self.in_id;
        let surely_if = |is_sure| Some(if is_sure { Confidence::Likely } else { Confidence::Possible });
        if !self.is_proven() {
            let is_named = naming == Naming::Exact && same_provider && !self.partial && (extends || !own_name);
            return match () {
                () if !is_named || (self.listed && !is_joined) => None,
                () => surely_if(extends || (self.plain_identity && (attachment || owner || !self.listed))),
            };
        }
        match naming {
            _ if own_name && !same_provider => None,
            _ if own_name && naming != Naming::Exact => {
                (extends && (attachment || self.unique)).then_some(Confidence::Likely)
            }
            Naming::Exact => Some(Confidence::Likely),
            // Letting go of a value just as its owner is deleted shows what the value meant.
            _ if self.edited && !self.partial && self.wording.holds() => Some(Confidence::Likely),
            Naming::Loose => surely_if(!self.partial || is_joined),
            // Many things share a name with something that they depend on in the end.
            Naming::Pointer if self.tie == Tie::Indirect && !self.unique => surely_if(extends || attachment),
            Naming::Pointer => surely_if(is_joined || self.wording.content),
            Naming::No if owner && (self.tie == Tie::Direct || !self.partial) => Some(Confidence::Likely),
            Naming::No if self.partial || (self.tie == Tie::Indirect && !self.unique) => None,
            Naming::No if extends || attachment => {
                let is_plain = same_provider && !self.listed && self.wording.in_use != InUse::LookedUp;
                surely_if(self.in_id || (attachment && is_plain))
            }
            Naming::No => self.wording.holds().then_some(Confidence::Possible),
        }
    }

    /// How sure it is that the parent's delete has the guessed effect. `None` where it most likely has none.
    fn effect_strength(&self) -> Option<Confidence> {
        let Wording { in_use, content, standalone, same_provider, kinship, .. } = self.wording;
        let is_named_from_afar = self.unique && self.wording.naming == Naming::Exact && kinship == 0 && !self.beneath;
        match self.effect() {
            Effect::Deletes if in_use == InUse::LookedUp && self.path.len() > 1 && !self.is_part() => None,
            // Another service knows only the full name, such as an ARN, which the next parent has too.
            Effect::Deletes if in_use == InUse::LookedUp && is_named_from_afar => Some(Confidence::Possible),
            Effect::Deletes => Some(Confidence::Likely),
            // One cloud cannot know that another uses its resource.
            Effect::Blocks => same_provider.then_some(Confidence::Likely),
            _ if in_use == InUse::LookedUp && (self.listed || !content) => None,
            _ if self.listed || self.secondary || !same_provider => Some(Confidence::Possible),
            _ if standalone && in_use != InUse::Cascades => Some(Confidence::Possible),
            _ => Some(Confidence::Likely),
        }
    }

    pub fn is_link(&self) -> bool {
        self.link_strength().and(self.effect_strength()).is_some()
    }

    pub fn link_confidence(&self) -> Confidence {
        let own = if self.has_rule { Some(Confidence::Likely) } else { self.link_strength() };
        own.unwrap_or(Confidence::Possible).weakest(self.reach.confidence())
    }

    pub fn confidence(&self) -> Confidence {
        let effect = if self.has_rule { Some(Confidence::Likely) } else { self.effect_strength() };
        self.link_confidence().weakest(effect.unwrap_or(Confidence::Possible))
    }
}
