//! Words for the harms that come from a key or a guard.

use super::Writer;
use crate::catalog::Mechanism;
use crate::catalog::key::{Guard, Refuses};
use crate::catalog::sign::Sign;
use crate::links::objects::KeySource;
use crate::order::Step;
use crate::plan::Action;
use crate::prose;
use crate::prose::Prose;
use crate::simulation::harm::{Harm, Other, Remark, Sharing};
use crate::text::{count, printable};

/// "collides", "can collide", "may collide" or "would collide".
pub(super) fn verb(harm: &Harm, stem: &str, is_question: bool) -> String {
    match () {
        () if !harm.is_claim() => format!("may {stem}"),
        () if harm.is_race => format!("can {stem}"),
        () if is_question => format!("would {stem}"),
        () => format!("{stem}s"),
    }
}

impl Writer<'_> {
    fn guard_of(&self, harm: &Harm) -> Option<&Guard> {
        self.facts.catalog.guards.get(harm.guard?)
    }

    pub(super) fn shared_title(&self, lead: &Harm, children: usize) -> Prose {
        let (noun, is_own) = (self.noun(lead.child), lead.parent == lead.child);
        let says = |stem| verb(lead, stem, self.assessment.supposed.contains(&lead.parent));
        let others = |noun: &str| {
            if children == 1 { format!("another {noun}") } else { count(children, &format!("other {noun}")) }
        };
        let doing = match lead.step {
            Step::Delete(_) => "Its delete",
            Step::Write(id) if self.resource(id).action == Action::Update => "Its update",
            Step::Write(_) => "Its create",
        };
        match (lead.mechanism, lead.step) {
            (Mechanism::Collides, _) if is_own => prose!("The new {} {} with the old one", noun, says("collide")),
            (Mechanism::Collides, _) => {
                prose!("{} {} with {}", doing, says("collide"), others(&noun))
            }
            (Mechanism::Erased, _) if is_own => prose!("Deleting the old {} {} the new one", noun, says("erase")),
            (Mechanism::Erased, _) => {
                prose!("{} {} the object of {}", doing, says("erase"), others("address"))
            }
            (Mechanism::Refused, Step::Delete(_)) => prose!("The {} {} its delete", noun, says("refuse")),
            (Mechanism::Refused, _) => {
                prose!("The deleted {} {} its name, so the create is refused", noun, says("keep"))
            }
            _ => prose!(
                "It {} what {} {}",
                says("overwrite"),
                others("address"),
                if children == 1 { "writes" } else { "write" }
            ),
        }
    }

    pub(super) fn shared_explanation(&self, harm: &Harm) -> Prose {
        let why = self
            .guard_of(harm)
            .and_then(|guard| guard.why.as_ref())
            .or(harm.key_in(self.facts.catalog).and_then(|key| key.why.as_ref()));
        let why = why.map(|why| Prose::read(printable(why))).unwrap_or_default();
        let story = match (&harm.sharing, harm.mechanism) {
            (Some(sharing), Mechanism::Collides) => self.collision(harm, sharing),
            (Some(sharing), Mechanism::Erased) => self.erasure(harm, sharing),
            (_, Mechanism::Overwritten) => prose!(
                "Both resources manage the same {}, and disagree on `{}`. The last write wins, and each plan then undoes the other.",
                self.own_noun(harm.child).unwrap_or_else(|| "object".to_owned()),
                self.path(&harm.argument)
            ),
            _ if harm.remarks.contains(&Remark::Prevented) => {
                "With `prevent_destroy`, Terraform refuses to make such a plan, so nothing is applied.".into()
            }
            _ => "The delete goes by the setting in the state, so changing it in this plan does not help.".into(),
        };
        Prose::join([why, story], " ")
    }

    fn collision(&self, harm: &Harm, sharing: &Sharing) -> Prose {
        let (noun, other) = (self.noun(harm.child), &self.resource(harm.child).address);
        let (rule, it) = match self.telling_part(harm) {
            Some(range) if sharing.is_range => (prose!("The ranges in `{}` may not overlap.", range), "the range"),
            _ if sharing.parts.is_empty() => (prose!("There can be only one such {}.", noun), "the place"),
            _ => (
                prose!("Only one {} can have this {}.", noun, self.parts(sharing)),
                if sharing.parts.len() == 1 { "it" } else { "them" },
            ),
        };
        let standing = match sharing.other {
            Other::Stays => prose!("`{}` has {}, and stays.", other, it),
            Other::Forgotten => prose!("`{}` is only forgotten, so its object keeps {}.", other, it),
            Other::Kept => prose!("Deleting `{}` leaves the real object in place, and that still has {}.", other, it),
            Other::Arrives => prose!("`{}` asks for {} too, so whichever comes second fails.", other, it),
            Other::Leaves if harm.parent == harm.child => prose!(
                "The old one still has {} when the new one is created, because of `create_before_destroy` here or on a resource that depends on this one.",
                it
            ),
            Other::Leaves if harm.is_race => {
                prose!("`{}` gives {} up in the same apply, but nothing makes this step wait for that.", other, it)
            }
            Other::Leaves => prose!("`{}` gives {} up only after this step.", other, it),
        };
        Prose::join([rule, standing], " ")
    }

    fn erasure(&self, harm: &Harm, sharing: &Sharing) -> Prose {
        let (noun, child) = (self.noun(harm.child), &self.resource(harm.child).address);
        let story = match sharing.other {
            _ if harm.parent == harm.child => prose!(
                "With `create_before_destroy`, the new {} is written over the old one, and the delete then removes it.",
                noun
            ),
            Other::Arrives if harm.is_race => prose!(
                "`{}` writes the same {}, and nothing makes it wait for this step. If it comes first, this step removes what it wrote.",
                child,
                noun
            ),
            Other::Arrives => prose!("`{}` writes the same {} first, and this step then removes it.", child, noun),
            _ => prose!("`{}` manages the same {}, and the plan says that it stays.", child, noun),
        };
        Prose::join([story, "The apply reports no error. Only the next plan shows that it is gone.".into()], " ")
    }

    fn parts(&self, sharing: &Sharing) -> Prose {
        Prose::list(sharing.parts.iter().map(|path| Prose::code(self.path(path))))
    }

    /// The attribute that best says what the harm is about.
    pub(super) fn telling_part(&self, harm: &Harm) -> Option<String> {
        let (words, child) = (&self.facts.catalog.inference, self.resource(harm.child));
        let of_key = harm.sharing.as_ref().and_then(|sharing| {
            sharing
                .parts
                .iter()
                .find(|path| !sharing.is_range && words.is_own_name(path, child))
                .or(sharing.parts.last())
        });
        let of_guard = self.guard_of(harm).and_then(|guard| guard.paths().next()).map(|path| &path.0);
        Some(&harm.argument).filter(|path| !path.is_empty()).or(of_guard).or(of_key).map(|path| self.path(path))
    }

    pub(super) fn shared_evidence(&self, harm: &Harm) -> Vec<Prose> {
        let mut lines = Vec::new();
        if let Some(sharing) = &harm.sharing {
            let both = if harm.parent == harm.child { "The old and the new one" } else { "The two" };
            lines.push(match self.telling_part(harm) {
                Some(range) if sharing.is_range => {
                    prose!("{} are in the same place, and overlap in `{}`.", both, range)
                }
                _ if sharing.parts.is_empty() => prose!("{} are in the same place, where only one can exist.", both),
                _ => prose!("{} have the same {}.", both, self.parts(sharing)),
            });
            lines.extend(match sharing.source {
                KeySource::Catalog(_) => None,
                KeySource::Inferred => Some(
                    "The catalog has no key for this type. Whether a second create fails or overwrites is a guess."
                        .into(),
                ),
                KeySource::Name => Some("The catalog has no key for this type, and its ids do not show one.".into()),
                KeySource::Id => Some("An id names one object.".into()),
            });
        }
        if harm.sign == Some(Sign::Protected) {
            lines.push(prose!("Before this change, `{}` is `true`.", self.path(&harm.argument)));
        }
        if let Some(guard) = self.guard_of(harm) {
            lines.extend(
                guard.when.iter().map(|(path, expected)| prose!("Before this change, {}.", expected.describe(path))),
            );
            let spared = if guard.refuses == Refuses::Delete { "The delete works" } else { "The name comes free" };
            lines.extend(
                guard
                    .unless
                    .iter()
                    .map(|(path, expected)| prose!("{} if {} before this change.", spared, expected.describe(path))),
            );
        }
        lines
    }
}
