//! Questions that every way of showing a report asks of it.

use super::{Finding, Group, Level, NotJudged, Note, PartialReason, Plan, Replacement, Report, Verdict};
use crate::catalog::{Confidence, Kind, Mechanism};
use crate::fix::{Fix, ROOT, Stage};
use crate::plan::{Action, Id};
use crate::prose;
use crate::prose::Prose;
use crate::source::{is_automatic, is_values};

const MOST_EVIDENCE: usize = 3;
const LATER: &str = ", once the apply gets through";
const MOST_PLACES: usize = 8;

/// Something that an apply takes away.
#[derive(Debug, Clone, PartialEq)]
pub struct Lost {
    pub resource: Id,
    /// "The table `shop-carts` is deleted."
    pub sentence: Prose,
    /// How its data can be had back, and whether the loss is accepted.
    pub remark: Prose,
    /// The catalog knows of no data or address in it.
    pub is_plain_delete: bool,
}

impl Report {
    /// Whether a check at this threshold fails. `None` never fails on a finding.
    pub fn fails(&self, threshold: Option<Confidence>, strict: bool) -> bool {
        let counts = |finding: &Finding| {
            finding.accepted.is_none() && threshold.is_some_and(|least| finding.confidence <= least)
        };
        self.findings.iter().any(counts)
            || self.harms_behind_accepted().iter().any(|harm| threshold.is_some_and(|least| harm.confidence <= least))
            || self.partial.iter().any(|partial| strict || partial.reason == PartialReason::Errored)
            || (strict && self.open_not_judged().next().is_some())
    }

    /// What is not judged, and that nobody accepted.
    pub fn open_not_judged(&self) -> impl Iterator<Item = &NotJudged> {
        self.not_judged.iter().filter(|entry| entry.accepted.is_none())
    }

    /// Whether a tick or green is earned: nothing is found, accepted or left open, and nothing is destroyed.
    pub fn is_reassuring(&self) -> bool {
        self.verdict.level == Level::NoneFound
            && self.verdict.losses.is_empty()
            && self.verdict.warnings.is_empty()
            && self.since_baseline.as_ref().is_none_or(|since| since.departures.is_empty())
            && self.verdict.counts.accepted == 0
            && self.not_judged.is_empty()
            && self.without_rules.is_empty()
            && !self.resources.iter().any(|resource| resource.action.deletes())
    }

    /// Data first, then network addresses, and then all else that is deleted for good.
    pub fn lost(&self) -> Vec<Lost> {
        let mut seen = foldhash::HashSet::default();
        let data = self.data_losses.iter().map(|loss| (loss, true));
        let known = data.chain(self.address_losses.iter().map(|loss| (loss, false)));
        let told = known.filter(|(loss, _)| seen.insert(loss.resource)).map(|(loss, holds_data)| {
            let fate = match (loss.is_what_if, self.resources[loss.resource].action, holds_data) {
                (true, _, true) => "would be destroyed",
                (true, _, false) => "would lose its address",
                (_, Action::Delete, _) if loss.comes_back => "is deleted, and created anew elsewhere",
                (_, Action::Delete, _) => "is deleted",
                (_, action, true) if action.replaces() => "is replaced, without its data",
                (_, action, false) if action.replaces() => "is replaced, with a new address",
                _ => "goes with its parent",
            };
            let name = loss.name.as_ref().map(|name| prose!(" `{}`", name)).unwrap_or_default();
            let accepted = loss.accepted.as_ref().map(|reason| prose!("Accepted: {}", Prose::read(reason)));
            Lost {
                resource: loss.resource,
                sentence: prose!("The {}{} {}{}.", loss.noun, name, fate, if loss.is_held_back { LATER } else { "" }),
                remark: Prose::join(loss.recovery.iter().cloned().chain(accepted), " "),
                is_plain_delete: false,
            }
        });
        let mut lost: Vec<Lost> = told.collect();
        let spared = self.spared();
        for (id, resource) in self.resources.iter().enumerate() {
            if resource.action == Action::Delete && !seen.contains(&id) {
                let name = resource.name.as_ref().map_or("It".into(), Prose::code);
                lost.push(Lost {
                    resource: id,
                    sentence: prose!("{} is deleted{}.", name, if spared.contains(&id) { LATER } else { "" }),
                    remark: Prose::default(),
                    is_plain_delete: true,
                });
            }
        }
        lost
    }

    pub fn replacement_of(&self, resource: Id) -> Option<&Replacement> {
        self.replacements.binary_search_by_key(&resource, |entry| entry.resource).ok().map(|at| &self.replacements[at])
    }

    /// A note's fixes, unless they are already shown as those of the resource's replacement.
    pub fn own_fixes<'n>(&self, note: &'n Note) -> &'n [Fix] {
        if note.repeats_fixes { &[] } else { &note.fixes }
    }

    pub fn mechanism_of(&self, group: &Group) -> Mechanism {
        self.findings_of(group).next().map_or(group.kind.into(), Finding::mechanism)
    }

    pub fn plan_of(&self, resource: Id) -> &Plan {
        &self.plans[self.resources[resource].plan]
    }

    /// The address, with its plan where there are several.
    pub fn located(&self, id: Id) -> String {
        let resource = &self.resources[id];
        let deposed = resource.deposed.as_ref().map(|key| format!(" (deposed {key})")).unwrap_or_default();
        let plan = if self.plans.len() > 1 { format!(" in {}", self.plan_of(id).label) } else { String::new() };
        format!("{}{deposed}{plan}", resource.address)
    }

    /// The first of [`Self::find_all`].
    pub fn find(&self, located: &str) -> Option<Id> {
        self.find_all(located).first().copied()
    }

    /// The resource that [`Self::located`] gives this text for. Without its plan, an address can mean several.
    pub fn find_all(&self, located: &str) -> Vec<Id> {
        let rest_of = |id: Id| {
            let resource = &self.resources[id];
            let rest = located.strip_prefix(&resource.address)?;
            resource.deposed.as_ref().map_or(Some(rest), |key| rest.strip_prefix(&format!(" (deposed {key})")))
        };
        let is_meant = |&id: &Id| {
            rest_of(id)
                .is_some_and(|rest| rest.is_empty() || rest.strip_prefix(" in ") == Some(&self.plan_of(id).label))
        };
        let found: Vec<Id> = (0..self.resources.len()).filter(is_meant).collect();
        // An address may have only deposed objects.
        let deposed = || self.resources.iter().position(|resource| resource.address == located);
        if found.is_empty() { Vec::from_iter(deposed()) } else { found }
    }

    /// The replacements whose cause no finding tells.
    pub fn unexplained_replacements(&self) -> Vec<&Replacement> {
        let told: foldhash::HashSet<Id> =
            self.groups.iter().filter(|group| group.is_claim()).map(|group| group.resource).collect();
        self.replacements.iter().filter(|entry| !told.contains(&entry.resource)).collect()
    }

    /// Whether a what-if was asked, and the plan has the group without it.
    pub fn is_own_beside_what_if(&self, group: &Group) -> bool {
        self.what_if_spares.is_some() && !self.findings_of(group).any(|finding| finding.is_what_if)
    }

    pub fn standing_of(&self, group: &Group) -> String {
        let race = if self.findings_of(group).all(|finding| finding.race) { ", a race" } else { "" };
        format!(
            "{}{race}{}",
            group.standing(),
            if self.is_own_beside_what_if(group) { ", in the plan itself" } else { "" }
        )
    }

    /// Marks what a what-if adds to the harm of a change that is in the plan.
    pub fn origin_of(&self, finding: &Finding, group: &Group) -> Option<&'static str> {
        (finding.is_what_if && self.resources[group.resource].action.deletes()).then_some("only with the what-if")
    }

    pub fn findings_of<'r>(&'r self, group: &'r Group) -> impl ExactSizeIterator<Item = &'r Finding> + Clone {
        group.findings.iter().map(|&at| &self.findings[at])
    }

    /// The evidence for one child of each of a group's first types, nearest first, and the pages that it cites.
    pub fn evidence_of<'r>(&'r self, group: &'r Group) -> (Vec<Prose>, Vec<&'r str>) {
        let type_of = |finding: &Finding| self.resources[finding.resource].type_and_name().0;
        let (near, far): (Vec<&Finding>, Vec<&Finding>) =
            self.findings_of(group).partition(|finding| finding.via.is_empty());
        let mut seen = foldhash::HashSet::default();
        let samples: Vec<&Finding> =
            near.into_iter().chain(far).filter(|finding| seen.insert(type_of(finding))).take(MOST_EVIDENCE).collect();
        let named = |finding: &&Finding| {
            prose!("`{}`: {}", type_of(finding), Prose::join(finding.evidence.iter().cloned(), " "))
        };
        let evidence =
            if let [only] = samples[..] { only.evidence.clone() } else { samples.iter().map(named).collect() };
        (evidence, samples.iter().filter_map(|finding| finding.cited_page()).filter(|page| seen.insert(page)).collect())
    }
}

/// Whether it is fit to be a link. Rules files and stored reports can say anything.
pub fn is_web_page(url: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"<>\"`\\".contains(&byte);
    (url.starts_with("https://") || url.starts_with("http://")) && url.bytes().all(is_plain)
}

impl Verdict {
    /// `announced` and `hidden` in the order in which they are shown, each with whether it is `hidden`.
    pub fn headline(&self) -> [(&Prose, bool); 2] {
        let (announced, hidden) = ((&self.announced, false), (&self.hidden, true));
        if self.leads_with_failure { [hidden, announced] } else { [announced, hidden] }
    }
}

impl Finding {
    /// What happens to the child, and through which attribute: "collides on `name`".
    pub fn label(&self) -> Prose {
        let words = match self.mechanism() {
            Mechanism::Orphaned => "orphaned, linked by",
            Mechanism::Stripped => "stripped from",
            Mechanism::Blocked => "blocking, linked by",
            Mechanism::Collides => "collides on",
            Mechanism::Refused => "refused because of",
            Mechanism::Erased => "erased, with the same",
            Mechanism::Overwritten => "overwritten in",
        };
        prose!(
            "{} `{}`",
            if self.via.is_empty() || self.kind != Kind::Stripped { words } else { "stripped, linked by" },
            self.attribute
        )
    }

    pub fn cited_page(&self) -> Option<&str> {
        self.source.as_deref().filter(|url| is_web_page(url))
    }
}

impl NotJudged {
    /// Its reason, and that for which it is accepted.
    pub fn explanation(&self) -> Prose {
        let accepted = self.accepted.as_ref().map(|reason| prose!("Accepted: {}", Prose::read(reason)));
        Prose::join([self.reason.clone()].into_iter().chain(accepted), " ")
    }
}

impl Group {
    /// Whether it counts in the verdict.
    pub fn is_claim(&self) -> bool {
        !self.accepted && self.confidence != Confidence::Possible
    }

    /// Its confidence, or that it is accepted.
    pub fn standing(&self) -> &'static str {
        if self.accepted { "accepted" } else { self.confidence.word() }
    }
}

impl Replacement {
    /// Sets apart the differences that do not force it.
    pub fn others_sentence(&self) -> Option<Prose> {
        let names = Prose::short_list(self.other_differences.iter().map(Prose::code), MOST_PLACES);
        match self.other_differences.len() {
            0 => None,
            1 => Some(prose!("{} differs too, but does not force it.", names)),
            _ => Some(prose!("{} differ too, but do not force it.", names)),
        }
    }
}

impl Replacement {
    /// Where the forcing values are written.
    pub fn place_sentence(&self) -> Option<Prose> {
        let mut places = Vec::from_iter(self.forces.iter().filter_map(|force| force.location.as_ref()));
        places.dedup();
        let names = places.iter().map(|place| Prose::code(place.to_string()));
        let is_optional = places.iter().any(|place| is_values(&place.file) && !is_automatic(&place.file));
        let hedge = if is_optional { ", if the plan was made with that file" } else { "" };
        (!places.is_empty()).then(|| prose!("It is written at {}{}.", Prose::short_list(names, 3), hedge))
    }
}

impl Fix {
    pub const FOR_SAVED_PLANS: &str = "Or, where a saved plan is applied:";

    /// Its command, and the one that saves a plan.
    pub fn commands(&self, for_powershell: bool) -> [Option<&str>; 2] {
        let both = [(&self.shell, &self.powershell), (&self.plan_shell, &self.plan_powershell)];
        both.map(|(posix, powershell)| powershell.as_deref().filter(|_| for_powershell).or(posix.as_deref()))
    }

    /// Its catch, and why it is not safe, where such a fix usually is.
    pub fn caution(&self) -> Prose {
        let doubt = self
            .unsafe_because
            .as_ref()
            .filter(|doubt| self.module_source.is_none() && !self.catch.contains(doubt.as_str()));
        Prose::join([self.catch.clone(), doubt.map(|doubt| prose!("Not safe: {}", doubt)).unwrap_or_default()], " ")
    }

    /// The recommended fixes, and the others. Where none is recommended, as in an older report, all come first.
    pub fn ranked(fixes: &[Fix]) -> (Vec<&Fix>, Vec<&Fix>) {
        let has_any = fixes.iter().any(|fix| fix.recommended);
        fixes.iter().partition(|fix| fix.recommended || !has_any)
    }

    /// What stands before its title.
    pub fn heading(&self) -> &'static str {
        match (self.recommended, self.safe) {
            (true, true) => "Recommended, and safe",
            (true, false) => "Recommended",
            (false, _) => self.stage.heading(),
        }
    }

    /// Why `orphanmap fix` leaves it to a person.
    pub fn reason_to_leave(&self) -> Prose {
        self.unsafe_because.clone().unwrap_or_else(|| {
            match (&self.hcl, &self.shell, self.stage) {
                (None, Some(_), _) => "It is a command, not an edit.",
                (None, None, _) => "It takes a decision.",
                (.., Stage::Avoid) => "It gives up something that the author asked for.",
                _ => "It can destroy or rename something.",
            }
            .into()
        })
    }

    /// Where its HCL goes.
    pub fn place_sentence(&self) -> Option<Prose> {
        let named = |place: &String| if place == ROOT { Prose::from(ROOT) } else { Prose::code(place) };
        let places = Prose::short_list(self.place.iter().map(named), MOST_PLACES);
        let module = self.module_source.as_ref().map(|source| prose!(", inside the module `{}`", source));
        (!self.place.is_empty()).then(|| prose!("In {}{}:", places, module.unwrap_or_default()))
    }

    /// The PowerShell command, where it differs from the POSIX one.
    pub fn own_powershell(&self) -> Option<&str> {
        self.powershell.as_deref().filter(|command| self.shell.as_deref() != Some(command))
    }
}
