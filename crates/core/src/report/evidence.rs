//! Why we believe a finding. It names attributes and never their values, so a link through a secret stays one.

use super::{Writer, inventory, is_web_page};
use crate::catalog::citation::Citation;
use crate::catalog::condition::Condition;
use crate::catalog::rule::Event;
use crate::catalog::sign::{Sign, SignFacts};
use crate::catalog::template::Template;
use crate::catalog::{Effect, Kind};
use crate::links::{Edge, Indirect, Inferred, Reach, linking_paths};
use crate::plan::{Action, ID};
use crate::prose;
use crate::prose::Prose;
use crate::simulation::harm::{Assumption, Harm, Remark};
use crate::text::printable;

pub(super) fn assumption_text(assumption: &Assumption) -> Prose {
    match assumption {
        Assumption::Setting { path, variable } => {
            let taken_as = variable.as_ref().map_or("has its default".into(), |name| prose!("equals `{}`", name));
            prose!(
                "Assumes that the provider's `{}` {}. The plan does not show the expression, so check it: \
                 with another value, the outcome is another.",
                path,
                taken_as
            )
        }
        Assumption::Version { provider, range, is_in, lacks } => {
            let newest = || "Terraform takes the newest version that the constraint admits".into();
            let reason = lacks.as_ref().map_or_else(newest, |attribute| {
                prose!("the resource lacks `{}`, which newer versions have", attribute)
            });
            let negation = if *is_in { "" } else { "not " };
            prose!(
                "Assumes that {} is {}{}: {}. Add `.terraform.lock.hcl` to settle it.",
                provider,
                negation,
                range.to_string(),
                reason
            )
        }
    }
}

fn remark_text(remark: &Remark) -> Prose {
    match remark {
        Remark::Assumption(assumption) => return assumption_text(assumption),
        Remark::ReleaseRaces => "Its planned update detaches it, but nothing makes the delete wait for that.",
        Remark::DeleteMayBeLate => "If the parent had `create_before_destroy`, the delete waits for that update and goes through. The plan's JSON does not show that `lifecycle`; the saved plan does.",
        Remark::DeleteLikelyLate => "The parent has `create_before_destroy`. If it had that at the last apply, the delete waits for that update and goes through. The saved plan shows whether it had.",
        Remark::Prevented => "Its `lifecycle` has `prevent_destroy = true`.",
        Remark::RemovedFirst => "The provider removes it before it asks for the delete, so the refusal does not spare it.",
        Remark::KeyForeseen => "Part of what identifies it is known only after apply, so the two were compared by where that value comes from.",
        Remark::UpdateNeverRuns => "Its planned update waits for a step that fails, and never runs.",
        Remark::UpdateMayRestore => "Its own update may write the object again, if that runs last.",
        Remark::ValuesUnknown => "The values are not known yet, and might turn out equal.",
        Remark::OrderUnknown => "The plan does not show which of the two steps runs first.",
        Remark::OtherHome => "The two are in different plans or provider blocks, but in one account.",
        Remark::Reach(Reach::Home | Reach::Proven) => "The two are in different plans or provider blocks; an id, an account or a data source shows that it is the same object.",
        Remark::Reach(Reach::SameAccount) => "The two are in different plans or provider blocks and only a name links them, but the resources around both are in one account.",
        Remark::Reach(Reach::NameOnly) => "The two are in different plans or provider blocks, and only a name links them. It may be a namesake.",
        Remark::UpdateMayBeSkipped => "Its planned update has only unknown values. If they turn out unchanged, Terraform skips it.",
        Remark::UpdateCannotRestore => "Its planned update does not bring it back, and may fail.",
        Remark::UpdateMayRunFirst => "Its planned update writes it again, but nothing makes that wait for the parent.",
        Remark::MovedTooLate => "Its planned update points it at another parent, but Terraform runs the delete first, and that takes it along.",
        Remark::ReleasedTooLate => "Its planned update detaches it, but Terraform runs the delete first.",
        Remark::ReferenceHidden => "The plan does not show whether it refers to the parent's name or its id. By id, it would be replaced too.",
        Remark::OtherForm => "The rule expects this link in another form, and is taken to hold for this one too.",
        Remark::NameRetired => "A new parent of the same name would do, but the plan creates none.",
        Remark::Undecided => "The signs are weak or disagree, so it may well be the other outcome.",
        Remark::PartRecreated => "A part that is created again starts without what was attached to the old one.",
        Remark::PartlyUnknown => "Part of the new value is not known yet, and might bring the entry back.",
    }.into()
}

/// "Sign `inference.part`: the child's type says … It is right in 85% of the known cases."
fn sign_text(sign: Sign) -> Prose {
    let SignFacts { id, meaning, .. } = sign.facts();
    let measured = sign.record().map(|record| format!(" {record}")).unwrap_or_default();
    prose!("Sign `{}`: {}.{}", id, Prose::read(meaning), measured)
}

impl Writer<'_> {
    /// The linking attribute, and the evidence.
    pub(super) fn evidence(&self, harm: &Harm) -> (String, Vec<Prose>) {
        let race =
            harm.is_race.then(|| "This is a race: either step can come first, even with `-parallelism=1`.".into());
        let (attribute, lines) =
            match self.facts.links.between(harm.linked_parent, harm.child).filter(|_| harm.is_by_link()) {
                Some(edge) => self.link_evidence(harm, edge),
                None => (self.telling_part(harm).unwrap_or_else(|| ID.to_owned()), self.shared_evidence(harm)),
            };
        let basis =
            harm.citation(self.facts.catalog).map(|citation| self.basis(citation)).or(harm.sign().map(sign_text));
        (attribute, lines.into_iter().chain(harm.remarks.iter().map(remark_text)).chain(race).chain(basis).collect())
    }

    /// "Rule `acme.queue.policy` is cited: its source states the outcome."
    fn basis(&self, Citation { id, evidence, source, file, .. }: Citation) -> Prose {
        let is_own = self.facts.catalog.files_for_plans.iter().any(|own| own == file);
        let rule = match (evidence, is_own) {
            (Some(evidence), false) => prose!("Rule `{}` is {}: {}.", id, evidence.word(), evidence.meaning()),
            (Some(evidence), true) => prose!("Rule `{}` comes from `{}`, and is {}.", id, file, evidence.word()),
            (None, _) => prose!("Rule `{}` comes from `{}`.", id, file),
        };
        // A web page is shown as a link.
        let source = source.filter(|source| !is_web_page(source)).map(|text| prose!("Source: {}", printable(text)));
        Prose::join([rule].into_iter().chain(source), " ")
    }

    fn link_evidence(&self, harm: &Harm, edge: Edge) -> (String, Vec<Prose>) {
        let (parent, child) = (self.resource(harm.linked_parent), self.resource(harm.child));
        let parent_noun = self.noun(harm.linked_parent);
        let mut attribute = inventory::attribute(self.facts, self.redactor, edge, harm.rule);
        let mut lines = Vec::new();
        let rule = harm.rule_in(self.facts.catalog).or(edge
            .link
            .matches
            .first()
            .map(|found| &self.facts.catalog.rules[found.rule]));
        let source = rule.and_then(|rule| rule.through.as_ref()).and_then(|types| {
            let mut above = self.facts.links.parents(harm.linked_parent).map(|edge| edge.parent);
            above.find(|&id| types.matches(&self.facts.types.of(id).names))
        });
        let source_noun = self.noun(source.unwrap_or(harm.linked_parent));
        for (selector, templates) in
            rule.iter().filter(|_| edge.link.inferred.is_none()).flat_map(|rule| rule.naming_entries())
        {
            let mut theirs: Vec<_> = templates.iter().flat_map(Template::paths).collect();
            theirs.dedup();
            let relation = if templates.iter().all(|template| template.nests) { "starts with" } else { "matches" };
            lines.push(prose!(
                "Its `{}` {} the {}'s {}.",
                selector.path,
                relation,
                source_noun,
                Prose::join(
                    theirs.into_iter().map(|path| prose!("`{}`", path)),
                    if templates.len() > 1 { " or " } else { " and " }
                )
            ));
        }
        lines.extend(edge.link.inferred.iter().flat_map(|signs| self.signs(signs, &parent_noun)));
        lines.extend(edge.link.indirect.as_deref().map(|how| match how {
            Indirect::Guest => {
                prose!(
                    "Its provider is configured from the {}, or it depends on that and could live in no other.",
                    parent_noun
                )
            }
            Indirect::SecondWriter { attribute, .. } => {
                prose!("The two have the same `{}`.", self.redactor.key(attribute))
            }
        }));
        lines.extend(self.reference(edge, harm).filter(|_| edge.link.indirect.is_none()));
        if let Some(argument) = harm.argument.first().map(|name| self.redactor.key(name)) {
            lines.push(match parent.action {
                Action::Create => prose!("The {} does not list it in `{}`.", parent_noun, argument),
                _ if harm.remarks.contains(&Remark::PartRecreated) => {
                    prose!("The update deletes the {}'s `{}` that it is attached to.", parent_noun, argument)
                }
                _ => prose!("The update takes it out of the {}'s `{}`.", parent_noun, argument),
            });
            attribute = argument.into();
        }
        if let Some(rule) = harm.rule_in(self.facts.catalog) {
            lines.extend(
                rule.when.0.iter().map(|condition| prose!("The rule applies because {}.", condition.describe())),
            );
            if harm.kind() == Kind::Blocked && rule.effect == Effect::Blocks {
                let way_out = |condition: &Condition| match condition {
                    Condition::Parent(..) => {
                        prose!("It does not block if {} before this change.", condition.describe())
                    }
                    _ => prose!("It does not block if {}.", condition.describe()),
                };
                lines.extend(rule.unless.0.iter().map(way_out));
            }
        } else {
            lines.push(
                if harm.event == Event::Delete {
                    "No rule covers these types."
                } else {
                    "No rule covers this argument."
                }
                .into(),
            );
        }
        if self.facts.plans.leaves_out(child) {
            lines.push("It is in the state, but the plan leaves it out.".into());
        }
        (attribute, lines)
    }

    fn signs(&self, signs: &Inferred, parent_noun: &str) -> Vec<Prose> {
        let (attribute, identity) = (self.path(&signs.path), self.redactor.key(&signs.identity));
        let holds = if signs.partial { "is built from" } else { "holds" };
        let mut lines = vec![prose!("Its `{}` {} the {}'s `{}`.", attribute, holds, parent_noun, identity)];
        lines.extend(signs.link_sign().filter(|_| !signs.has_rule).map(sign_text));
        lines
    }

    fn reference(&self, edge: Edge, harm: &Harm) -> Option<Prose> {
        let (parent, child) = (self.resource(edge.parent), self.resource(edge.child));
        let block = parent.block();
        linking_paths(self.facts.plans, self.facts.catalog, edge, harm.rule)
            .iter()
            .filter(|_| parent.workspace == child.workspace)
            .find_map(|path| {
                let trace = self.facts.plans.trace(child, path);
                let target = trace.to(&block).next()?;
                let referred = std::iter::once(parent.local_block().to_owned())
                    .chain(target.attribute.iter().map(|step| self.redactor.key(step).into()));
                Some(prose!("`{}` refers to `{}`.", self.path(path), referred.collect::<Vec<_>>().join(".")))
            })
    }
}
