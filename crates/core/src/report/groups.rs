//! Findings, grouped by the change that causes them.

use foldhash::HashSet;

use super::accept::arrange;
use super::shared::verb;
use super::{Finding, Group, Report, Word, Writer};
use crate::catalog::rule::Event;
use crate::catalog::sign::Sign;
use crate::catalog::{Evidence, Kind};
use crate::fix::Remedy;
use crate::links::naming::is_among;
use crate::plan::{Action, Id};
use crate::prose;
use crate::prose::Prose;
use crate::simulation::assessment::Family;
use crate::simulation::harm::{Harm, Remark};
use crate::text::{count, noun, printable};

impl Writer<'_> {
    pub(super) fn add_findings(&self, report: &mut Report) {
        for (family, remedy) in self.assessment.families().zip(&self.fixes.families) {
            let first = report.findings.len();
            report.findings.extend(family.all.iter().map(|harm| self.finding(harm, remedy, report.groups.len())));
            report.groups.push(self.group(&family, remedy, (first..report.findings.len()).collect()));
        }
        arrange(report);
    }

    fn finding(&self, harm: &Harm, remedy: &Remedy, group: usize) -> Finding {
        let (parent, child) = (self.resource(harm.parent), self.resource(harm.child));
        let (attribute, evidence) = self.evidence(harm);
        let (catalog, citation) = (self.facts.catalog, harm.citation(self.facts.catalog));
        let finding = Finding {
            kind: harm.kind(),
            mechanism: Some(Word::Known(harm.mechanism)),
            race: harm.is_race,
            undecided: harm.is_undecided(),
            step: self.assessment.outcome.position(harm.step),
            confidence: harm.confidence,
            parent: parent.address.to_string(),
            via: harm.via.iter().map(|&id| self.resource(id).address.to_string()).collect(),
            child: child.address.to_string(),
            parent_plan: self.labels[parent.workspace].clone(),
            child_plan: self.labels[child.workspace].clone(),
            group,
            resource: harm.child,
            location: self.facts.plans.location(child),
            fix: remedy.chosen.get(&harm.child).copied(),
            holder: harm.linked_parent,
            attribute,
            evidence,
            rule: harm.rule_id(catalog).map(str::to_owned),
            rule_evidence: citation
                .map_or(harm.sign().and(Some(Evidence::Inferred)), |citation| citation.evidence)
                .map(Word::Known),
            accept: None,
            source: citation.and_then(|citation| citation.source).map(str::to_owned),
            accepted: None,
            is_what_if: harm.is_supposed,
        };
        Finding { accepted: catalog.accepts(finding.item()), accept: Some(finding.accept_snippet()), ..finding }
    }

    fn group(&self, Family { lead, meant, .. }: &Family, remedy: &Remedy, findings: Vec<usize>) -> Group {
        Group {
            kind: lead.kind(),
            confidence: lead.confidence,
            accepted: lead.is_accepted,
            resource: lead.parent,
            title: if lead.is_by_link() { self.title(lead, meant) } else { self.shared_title(lead, meant.len()) },
            explanation: if lead.is_by_link() { self.explanation(lead, meant) } else { self.shared_explanation(lead) },
            findings,
            removed: if lead.kind() == Kind::Stripped { self.removed_entries(meant) } else { Vec::new() },
            left_behind: (lead.kind() == Kind::Blocked).then(|| self.left_behind(lead)),
            steps: remedy.steps.clone(),
            fixes: remedy.fixes.clone(),
            repeats: Vec::new(),
            is_repeat: false,
        }
    }

    pub(super) fn noun(&self, id: Id) -> String {
        self.own_noun(id).unwrap_or_else(|| "resource".to_owned())
    }

    /// The short word for a resource: the catalog's, or the last of its type.
    pub(super) fn own_noun(&self, id: Id) -> Option<String> {
        let (words, type_name) = (&self.facts.catalog.inference, &self.resource(id).type_name);
        let mut facts = self.facts.types.facts(id, self.facts.catalog);
        let last = noun(type_name);
        // An `acme_grant_role` is no role, and nobody counts `versioning` or `settings`.
        let misleads = (words.is_attachment(type_name) && !is_among(last, &words.attachments))
            || (last.ends_with('s') && !last.ends_with("ss"))
            || words.uncountable.iter().any(|word| word == last);
        match facts.find_map(|facts| facts.holds.as_ref().or(facts.address.as_ref())) {
            Some(known) => Some(printable(known).into_owned()),
            None => (!misleads).then(|| {
                std::cmp::max_by_key(last.to_owned(), words.spelt_out([last].into_iter()).join(" "), String::len)
            }),
        }
    }

    /// The word that all the children share, or else the fallback.
    fn children_noun(&self, harms: &[&Harm], fallback: &str) -> String {
        let mut types: Vec<Id> = harms.iter().map(|harm| harm.child).collect();
        types.dedup_by_key(|id| self.facts.types.id_of(*id));
        let mut nouns = types.into_iter().map(|id| self.own_noun(id));
        let shared = nouns.next().filter(|first| nouns.all(|other| other == *first)).flatten();
        shared.unwrap_or_else(|| fallback.to_owned())
    }

    fn title(&self, lead: &Harm, harms: &[&Harm]) -> Prose {
        let action = self.resource(lead.parent).action;
        let (doing, change) = match action {
            Action::Delete => ("Deleting it", "delete"),
            Action::Create => ("Creating it", "create"),
            Action::Update if matches!(lead.kind(), Kind::Stripped) || lead.event == Event::Update => {
                ("Updating it", "update")
            }
            _ => ("Replacing it", "replacement"),
        };
        let stem = match lead.kind() {
            Kind::Orphaned => "orphan",
            Kind::Stripped => "strip",
            Kind::Blocked => "block",
        };
        let is_question = self.assessment.supposed.contains(&lead.parent);
        let is_plural =
            lead.kind() == Kind::Blocked && harms.len() > 1 && lead.is_claim() && !lead.is_race && !is_question;
        let verb = if is_plural { stem.to_owned() } else { verb(lead, stem, is_question) };
        let children = count(harms.len(), &self.children_noun(harms, "resource"));
        match lead.kind() {
            Kind::Blocked if lead.is_undecided() => {
                prose!("{} {} this {}, or {} lost", children, verb, change, if harms.len() > 1 { "are" } else { "is" })
            }
            _ if lead.is_undecided() => prose!("{} {} {}, or is refused", doing, verb, children),
            Kind::Blocked => prose!("{} {} this {}", children, verb, change),
            _ => prose!("{} {} {}", doing, verb, children),
        }
    }

    fn explanation(&self, lead: &Harm, harms: &[&Harm]) -> Prose {
        let parent = self.resource(lead.parent);
        let (name, child) = (self.noun(lead.parent), self.children_noun(harms, "dependant"));
        let children = if harms.len() == 1 { child } else { count(harms.len(), &child) };
        // Several rules of a family may share their `why`.
        let mut seen = HashSet::default();
        let whys =
            std::iter::once(&lead).chain(harms).filter_map(|harm| harm.rule_in(self.facts.catalog)?.why.as_ref());
        let mut sentences: Vec<Prose> =
            whys.filter(|why| seen.insert(*why)).take(3).map(|why| Prose::read(printable(why))).collect();
        if sentences.is_empty() {
            sentences.push(match lead.kind() {
                _ if lead.is_undecided() => prose!(
                    "Without a rule, orphanmap cannot tell a refusal from a loss: either the {} stays and its delete fails, or it goes and takes the {} along.", name, children),
                _ if lead.sign == Some(Sign::Guest) => prose!("What is made inside the {} through another provider goes with it.", name),
                _ if lead.sign == Some(Sign::PartRecreated) => {
                    prose!("Going by names and values, the update deletes a part of the {}, and the {} with it.", name, children)
                }
                Kind::Orphaned => {
                    prose!("Going by names and references, the {} cannot do without the {}.", children, name)
                }
                Kind::Stripped => {
                    prose!("Going by names and values, the {} drops an entry that belongs to the {}.", name, children)
                }
                Kind::Blocked => prose!("Going by names and references, the {} is still in use.", name),
            });
        }
        sentences.push(match (lead.kind(), parent.action) {
            _ if lead.is_undecided() && !lead.remarks.contains(&Remark::ReleasedTooLate) => prose!("Nothing in the plan removes the {} first.", children),
            (Kind::Blocked, _) if lead.event != Event::Delete => prose!("The plan leaves the {} as before.", children),
            (Kind::Blocked, _) => prose!("Nothing in the plan removes or detaches the {} first.", children),
            (Kind::Stripped, _) if lead.argument.is_empty() || lead.remarks.contains(&Remark::PartRecreated) => prose!("The plan does not show that the {} will be affected.", children),
            (Kind::Stripped, _) => prose!("The next apply puts the {} back, and the one after that does the same damage again.", children),
            _ if lead.remarks.contains(&Remark::RemovedFirst) => prose!("The delete then fails, and the {} stays without its {}.", name, children),
            (_, Action::Delete) if self.assessment.moves.destination(lead.parent).is_some() => {
                prose!("The {} is deleted at one address and created at another, so Terraform sees no change in its {}.", name, children)
            }
            (_, Action::Delete) => prose!("The plan deletes the {} and keeps its {} in the state.", name, children),
            (_, action) if !action.replaces() => prose!("The {} would be created anew, but Terraform would see no reason to recreate its {} until the next plan.", name, children),
            _ => prose!("The {} is created anew, but Terraform sees no reason to recreate its {} until the next plan.", name, children),
        });
        Prose::join(sentences, " ")
    }
}
