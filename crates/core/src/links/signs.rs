//! Weighs the signs that a child belongs to a parent, and guesses what the parent's delete does to it.

use super::Reach;
use super::wording::{InUse, Naming, Wording};
use crate::catalog::sign::Sign;
use crate::catalog::{Confidence, Effect};

/// What the configuration shows of where a value comes from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    /// A constant, a variable, or something else that does not lead to the parent.
    #[default]
    Literal,
    /// The child depends on the parent, but a local or another resource stands between.
    Indirect,
    /// A reference to the parent, or to a data source of its type.
    Direct,
}

/// A link that no rule's own comparison found.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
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
    /// The plan takes the value out of the child just as it deletes or renames the parent.
    pub released: bool,
    /// Another of the child's attributes names its own parent of this type.
    pub secondary: bool,
    /// The parent has a flag, now off, that would let its delete take its contents along.
    pub is_unforced: bool,
    /// The plan takes the parent's name away for good.
    pub is_retired: bool,
    pub is_deleted: bool,
    /// A rule about the pair covers it, though it expects another form.
    pub has_rule: bool,
    pub reach: Reach,
}

impl Inferred {
    pub fn is_proven(&self) -> bool {
        self.tie != Tie::Literal || self.unique || (self.released && self.wording.same_provider)
    }

    /// Whether the value means the parent, given that a rule relates the two types.
    pub(super) fn names_parent(&self) -> bool {
        let is_named = self.wording.naming >= Naming::Loose && !self.wording.own_name && !self.secondary;
        self.unique || self.tie == Tie::Direct || (is_named && !self.partial)
    }

    /// The child looks like a part of the parent, not like a user of it.
    fn is_part(&self) -> bool {
        (self.wording.extends || (self.wording.owner && !self.is_in_list()) || self.beneath) && !self.secondary
    }

    /// A child has one owner, so what it lists it only uses.
    fn is_in_list(&self) -> bool {
        self.listed && self.path.len() == 1
    }

    fn is_looked_up(&self) -> bool {
        matches!(self.wording.in_use, InUse::LookedUp | InUse::Copied)
    }

    /// Whether the sign says that the value means the parent.
    fn shows_link(&self, sign: Sign) -> bool {
        let Wording { naming, extends, attachment, owner, own_name, content, same_provider, .. } = self.wording;
        let (is_whole, is_joined) = (!self.partial, self.is_part() || attachment || self.in_id);
        // Many things share a name with something that they depend on in the end.
        let is_shown = self.tie == Tie::Direct || self.unique;
        if !self.is_proven() {
            let is_exact = naming == Naming::Exact && same_provider && is_whole && (extends || !own_name);
            let is_spelt_out = is_exact && (is_joined || !self.listed);
            return match sign {
                Sign::Named => {
                    (is_spelt_out && (extends || self.plain_identity))
                        || (same_provider && self.shows_outcome(Sign::NameGone))
                }
                _ => sign == Sign::Hinted && is_spelt_out,
            };
        }
        // What may be the child's own name takes a type that says otherwise.
        if own_name {
            return match sign {
                Sign::Named => same_provider && naming == Naming::Exact,
                _ => sign == Sign::Referred && extends && (attachment || self.unique),
            };
        }
        match sign {
            Sign::Named => naming == Naming::Exact,
            Sign::Referred => {
                let fits = naming == Naming::Loose && (is_whole || is_joined);
                let holds = is_whole
                    && ((self.wording.holds() && (self.tie == Tie::Direct || self.released))
                        || (self.released && (self.unique || (naming == Naming::Pointer && same_provider))));
                let points =
                    naming == Naming::Pointer && (extends || attachment || (is_shown && (is_joined || content)));
                let belongs = owner && (self.tie == Tie::Direct || is_whole);
                let is_plain = attachment && same_provider && !self.listed && !self.is_looked_up();
                let attaches = is_shown && is_whole && (is_plain || (self.in_id && (extends || attachment)));
                fits || holds || points || belongs || attaches
            }
            Sign::Hinted => {
                naming != Naming::No || (is_shown && is_whole && (extends || attachment || self.wording.holds()))
            }
            _ => false,
        }
    }

    /// Whether the sign about the parent's delete holds. None depends on their order.
    fn shows_outcome(&self, sign: Sign) -> bool {
        let Wording { extends, attachment, grant, content, setting, standalone, same_provider, in_use, .. } =
            self.wording;
        let (is_part, is_guarded) = (self.is_part(), self.wording.holds());
        let is_attached = attachment || (self.in_id && !self.secondary);
        let is_content = content && !self.listed && !self.secondary;
        let is_held = self.is_unforced
            && (is_part || self.in_id || is_content)
            && !(extends || attachment || setting || self.listed);
        let is_user = !is_part && if is_attached { self.path.len() > 1 } else { !(is_content && self.wording.near) };
        let is_looked_up = self.is_looked_up() && is_user && !is_held;
        let is_name_gone = is_looked_up && in_use == InUse::LookedUp && self.is_retired && self.names_parent();
        match sign {
            Sign::NotForced => is_held,
            Sign::LookedUp => is_looked_up && !is_name_gone,
            Sign::NameGone => is_name_gone,
            _ if is_held || is_looked_up => false,
            Sign::Part => is_part && !is_guarded,
            Sign::Attachment => is_attached && (grant || !is_guarded),
            Sign::Content => is_content && !is_part && !is_guarded,
            Sign::InUse => is_guarded && !is_part && !grant,
            Sign::Released => {
                self.released && self.is_deleted && self.listed && !(is_part || is_attached || is_guarded)
            }
            Sign::Standalone => standalone && same_provider && !is_part && !is_attached && !is_guarded,
            _ => false,
        }
    }

    /// The first sign that the value means the parent. All but the last make a claim.
    pub fn link_sign(&self) -> Option<Sign> {
        Sign::LINKS.into_iter().find(|&sign| self.shows_link(sign))
    }

    pub fn outcome_signs(&self) -> impl Iterator<Item = Sign> {
        Sign::OUTCOMES.into_iter().filter(|&sign| self.shows_outcome(sign))
    }

    /// The most precise sign that holds decides.
    pub fn outcome_sign(&self) -> Sign {
        self.outcome_signs().max_by_key(|sign| sign.facts().precision).unwrap_or(Sign::Dependant)
    }

    /// Whether the delete may as well be refused as lose the child: the sign is a poor one, or the child both uses a
    /// guarded parent and looks like something that goes with it.
    pub fn is_undecided(&self) -> bool {
        let sign = self.outcome_sign();
        !sign.is_telling()
            || (sign == Sign::InUse && (self.wording.attachment || (self.wording.content && !self.listed)))
    }

    pub fn effect(&self) -> Effect {
        match self.outcome_sign().facts().effect {
            Some(Effect::Detaches) if self.is_part() || self.shows_outcome(Sign::Attachment) => Effect::Deletes,
            effect => effect.unwrap_or(Effect::Detaches),
        }
    }

    /// `None` where the signs are too weak to speak of a link.
    fn link_strength(&self) -> Option<Confidence> {
        self.link_sign().map(Sign::confidence)
    }

    /// How sure it is that the parent's delete does harm at all. `None` where it most likely does none.
    fn effect_strength(&self) -> Option<Confidence> {
        let Wording { same_provider, kinship, naming, standalone, .. } = self.wording;
        // Another service knows only the full name, such as an ARN, which the next parent has too.
        let is_named_from_afar = self.unique && naming == Naming::Exact && kinship == 0 && !self.beneath;
        let is_doubtful = match (self.outcome_sign(), self.effect()) {
            (_, Effect::None) => return None,
            // One cloud cannot know that another uses its resource.
            (_, Effect::Blocks) if !same_provider => return None,
            (sign, _) if sign.confidence() == Confidence::Possible => true,
            (Sign::NameGone, _) | (_, Effect::Blocks) => false,
            (_, Effect::Deletes) => self.is_looked_up() && is_named_from_afar,
            (_, Effect::Detaches) => self.listed || self.secondary || standalone || !same_provider,
        };
        Some(if is_doubtful { Confidence::Possible } else { Confidence::Likely })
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

#[cfg(test)]
impl Inferred {
    /// All that the names say, where the child refers to the parent at this path.
    pub fn by_reference(
        words: &crate::catalog::entries::InferenceWords,
        parent_type: &str,
        child_type: &str,
        path: Vec<String>,
        is_unforced: bool,
    ) -> Self {
        let [parent, child] = [parent_type, child_type].map(|name| super::wording::TypeWording::new(words, name));
        let wording = Wording::new(words, &parent, &child, &Vec::from_iter(path.iter().map(String::as_str)));
        let listed = path.len() > 1 || (path[0].ends_with('s') && !path[0].ends_with("ss"));
        Self { path, wording, listed, is_unforced, tie: Tie::Direct, ..Self::default() }
    }
}
