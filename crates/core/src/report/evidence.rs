//! Why we believe a finding. It names attributes and never their values, so a link through a secret stays one.

use super::Writer;
use crate::catalog::condition::Condition;
use crate::catalog::rule::Event;
use crate::catalog::template::Template;
use crate::catalog::{Effect, Kind};
use crate::links::{Edge, InUse, Inferred, Naming, Reach, Tie};
use crate::plan::Action;
use crate::redact::Redacted;
use crate::simulation::{Harm, Remark};
use crate::text::list;

fn remark_text(remark: &Remark) -> String {
    match remark {
        Remark::Assumption(text) => text,
        Remark::Reach(Reach::Home | Reach::Proven) => "The two are in different plans or provider blocks; an id, an account or a data source shows that it is the same object.",
        Remark::Reach(Reach::SameAccount) => "The two are in different plans or provider blocks and only a name links them, but the resources around both are in one account.",
        Remark::Reach(Reach::NameOnly) => "The two are in different plans or provider blocks, and only a name links them. It may be a namesake.",
        Remark::UpdateMayBeSkipped => "Its planned update has only unknown values. If they turn out unchanged, Terraform skips it.",
        Remark::UpdateCannotRestore => "Its planned update does not bring it back, and may fail.",
        Remark::UpdateMayRunFirst => "Its planned update writes it again, but nothing makes that wait for the parent.",
        Remark::MovedTooLate => "Its planned update points it at another parent, but Terraform runs the delete first, and that takes it along.",
        Remark::ReleasedTooLate => "Its planned update lets go of the parent, but Terraform runs the delete first.",
        Remark::ReferenceHidden => "The plan does not show whether it refers to the parent's name or its id. By id, it would be replaced too.",
        Remark::OtherForm => "The rule expects this link in another form, and is taken to hold for this one too.",
        Remark::NameRetired => "A new parent of the same name would do, but the plan creates none.",
        Remark::PartlyUnknown => "Part of the new value is not known yet, and might bring the entry back.",
    }
    .to_owned()
}

/// What was guessed for want of a rule.
fn guess_text(harm: &Harm, edge: Edge) -> String {
    let Some(signs) = edge.link.inferred.as_ref().filter(|_| harm.event == Event::Delete) else {
        return "No rule covers this argument.".to_owned();
    };
    let reason = match (signs.guarding_flag(), signs.wording.in_use) {
        _ if harm.kind != Kind::Blocked => {
            return "No rule covers these types. It may block the delete instead of being lost.".to_owned();
        }
        (Some(flag), _) => format!("the parent's `{flag}` is false"),
        (_, InUse::Refuses) => "others that use such a parent block its delete".to_owned(),
        _ => "clouds seldom delete such a parent while it is in use".to_owned(),
    };
    format!("No rule covers these types, but {reason}. It may be lost instead of blocking.")
}

impl Writer<'_, '_, '_> {
    /// The child's attribute that best names the link.
    pub(super) fn attribute(&self, edge: Edge, rule: Option<usize>) -> String {
        let paths = self.context.linking_paths(edge, rule);
        paths.first().map_or_else(|| "id".to_owned(), |path| self.path(path))
    }

    /// The linking attribute, and the evidence.
    pub(super) fn evidence(&self, harm: &Harm) -> (String, Vec<String>) {
        let Some(edge) = self.context.links.between(harm.holder, harm.child) else { return Default::default() };
        let (holder, child) = (self.resource(harm.holder), self.resource(harm.child));
        let parent_noun = self.noun_of(harm.holder);
        let mut attribute = self.attribute(edge, harm.rule);
        let mut lines = Vec::new();
        let rule = self.context.rule_of(harm).or(edge
            .link
            .matches
            .first()
            .map(|found| &self.context.catalog.rules[found.rule]));
        for (selector, templates) in
            rule.iter().filter(|_| edge.link.inferred.is_none()).flat_map(|rule| rule.naming_entries())
        {
            let mut theirs: Vec<String> =
                templates.iter().flat_map(Template::paths).map(|path| format!("`{path}`")).collect();
            theirs.dedup();
            let relation = if templates.iter().all(|template| template.nests) { "lies beneath" } else { "matches" };
            lines.push(format!(
                "Its `{}` {relation} the {parent_noun}'s {}.",
                selector.path,
                theirs.join(if templates.len() > 1 { " or " } else { " and " })
            ));
        }
        lines.extend(edge.link.inferred.iter().flat_map(|signs| self.signs(signs, &parent_noun)));
        lines.extend(self.reference(edge, harm));
        if let Some(argument) = harm.argument.first().map(|name| self.redactor.key(name)) {
            let change = if holder.action == Action::Create { "does not list it in" } else { "loses its entry in" };
            lines.push(format!("The {parent_noun} {change} `{argument}`."));
            attribute = argument.into();
        }
        if let Some(rule) = self.context.rule_of(harm) {
            lines.extend(
                rule.when.0.iter().map(|condition| format!("The rule applies because {}.", condition.describe())),
            );
            if harm.kind == Kind::Blocked && rule.effect == Effect::Blocks {
                let way_out = |condition: &Condition| match condition {
                    Condition::Parent(..) => {
                        format!("It does not block if {} before this change.", condition.describe())
                    }
                    _ => format!("It does not block if {}.", condition.describe()),
                };
                lines.extend(rule.unless.0.iter().map(way_out));
            }
            lines.extend(rule.source.is_none().then(|| format!("The rule comes from `{}`.", rule.file)));
        } else {
            lines.push(guess_text(harm, edge));
        }
        if child.action == Action::Unplanned && !self.context.plans.workspace_of(child).is_state {
            lines.push("It is in the state, but the plan leaves it out.".to_owned());
        }
        lines.extend(harm.remarks.iter().map(remark_text));
        (attribute, lines)
    }

    fn signs(&self, signs: &Inferred, parent_noun: &str) -> Vec<String> {
        let (attribute, identity) = (self.path(&signs.path), self.redactor.key(&signs.identity));
        let holds = if signs.partial { "is built from" } else { "holds" };
        let mut lines = vec![format!("Its `{attribute}` {holds} the {parent_noun}'s `{identity}`.")];
        let wording = signs.wording;
        let all = [
            (wording.naming >= Naming::Loose, format!("the attribute is named after the {parent_noun}")),
            (wording.extends, format!("its type extends the {parent_noun}'s")),
            (wording.owner && !wording.extends, "the attribute says where it belongs".to_owned()),
            (wording.attachment, "its type is a kind of attachment".to_owned()),
            (signs.in_id, "its own id is built from the value".to_owned()),
            (signs.tie == Tie::Direct, format!("its configuration refers to the {parent_noun}")),
            (signs.tie == Tie::Indirect, format!("it depends on the {parent_noun}")),
            (signs.unique, "the value is a unique id".to_owned()),
        ];
        let seen: Vec<String> = all.into_iter().filter(|(holds, _)| *holds).map(|(_, sign)| sign).collect();
        lines.extend((!signs.has_rule).then(|| format!("Inferred: {}.", list(&seen))));
        lines
    }

    fn path(&self, path: &[String]) -> String {
        Redacted::join(path.iter().map(|step| self.redactor.key(step)), ".").into()
    }

    fn reference(&self, edge: Edge, harm: &Harm) -> Option<String> {
        let (holder, child) = (self.resource(edge.parent), self.resource(edge.child));
        let block = holder.block();
        self.context.linking_paths(edge, harm.rule).iter().filter(|_| holder.workspace == child.workspace).find_map(
            |path| {
                let trace = self.context.plans.trace(child, path);
                let target = trace.to(&block).next()?;
                let referred = std::iter::once(holder.local_block().to_owned())
                    .chain(target.attribute.iter().map(|step| self.redactor.key(step).into()));
                Some(format!("`{}` refers to `{}`.", self.path(path), referred.collect::<Vec<_>>().join(".")))
            },
        )
    }
}
