//! Findings, grouped by the change that causes them.

use super::accept::{acceptance, arrange};
use super::{Finding, Group, Report, Writer};
use crate::catalog::rule::Event;
use crate::catalog::{Confidence, Kind};
use crate::fix::{Dependants, Moves};
use crate::links::naming::is_among;
use crate::plan::{Action, Id};
use crate::simulation::{Harm, Outcome};
use crate::text::{count, noun, printable};

const ANY_NOUN: &str = "resource";

/// A harm, with the reason for which it is accepted.
type Judged<'h> = (&'h Harm, Option<String>);

impl Writer<'_, '_, '_> {
    pub(super) fn add_findings(&self, report: &mut Report, outcome: &Outcome, moves: &Moves) {
        let judge = |harm: &Harm| {
            let [parent, child] = [harm.parent, harm.child].map(|id| &self.resource(id).address);
            acceptance(self.context.catalog, harm.kind, parent, child)
        };
        let judged: Vec<Judged> = outcome.harms.iter().map(|harm| (harm, judge(harm))).collect();
        let dependants = Dependants::new(self.context.plans);
        for family in judged.chunk_by(|(a, _), (b, _)| (a.parent, a.kind) == (b.parent, b.kind)) {
            let first = report.findings.len();
            report.findings.extend(
                family.iter().map(|(harm, accepted)| self.finding(harm, accepted.clone(), report.groups.len())),
            );
            let group = self.group(family, report, moves, &dependants);
            report.groups.push(Group { findings: (first..report.findings.len()).collect(), ..group });
        }
        arrange(report);
    }

    fn finding(&self, harm: &Harm, accepted: Option<String>, group: usize) -> Finding {
        let (parent, child) = (self.resource(harm.parent), self.resource(harm.child));
        let (attribute, evidence) = self.evidence(harm);
        Finding {
            kind: harm.kind,
            confidence: harm.confidence,
            parent: parent.address.to_string(),
            via: harm.via.iter().map(|&id| self.resource(id).address.to_string()).collect(),
            child: child.address.to_string(),
            parent_plan: self.labels[parent.workspace].clone(),
            child_plan: self.labels[child.workspace].clone(),
            group,
            resource: harm.child,
            holder: harm.holder,
            attribute,
            evidence,
            source: self.context.rule_of(harm).and_then(|rule| rule.source.clone()),
            accepted,
            is_what_if: harm.is_supposed,
        }
    }

    fn group(&self, family: &[Judged], report: &Report, moves: &Moves, dependants: &Dependants) -> Group {
        let harms: Vec<&Harm> = family.iter().map(|(harm, _)| *harm).collect();
        let accepted = family.iter().all(|(_, accepted)| accepted.is_some());
        let open = family.iter().filter(|(_, reason)| accepted || reason.is_none()).map(|(harm, _)| *harm);
        let lead = open.clone().min_by_key(|harm| (harm.confidence, harm.via.len())).unwrap_or(harms[0]);
        // A guess does not inflate a claim, and no fix destroys something on a guess.
        let meant: Vec<&Harm> = open
            .filter(|harm| harm.confidence != Confidence::Possible || lead.confidence == Confidence::Possible)
            .collect();
        let shift = self.fixer.shifts.of(lead.parent).map(|(shift, _)| shift);
        let avoid = match (shift, moves.destination(lead.parent), report.replacement_of(lead.parent)) {
            (Some(shift), ..) => self.fixer.unshift(lead.parent, shift),
            (_, Some(to), _) => vec![self.fixer.moved(lead.parent, to)],
            (.., replacement) => replacement.map(|entry| entry.fixes.clone()).unwrap_or_default(),
        };
        let is_block = lead.kind == Kind::Blocked;
        Group {
            kind: lead.kind,
            confidence: lead.confidence,
            accepted,
            resource: lead.parent,
            title: self.title(lead, &meant),
            explanation: self.explanation(lead, &meant, moves),
            findings: Vec::new(),
            left_behind: is_block.then(|| self.fixer.left_behind(lead, dependants)),
            steps: if is_block { self.fixer.steps(&meant) } else { Vec::new() },
            fixes: self.fixer.for_harms(&meant, &avoid),
            repeats: Vec::new(),
            is_repeat: false,
        }
    }

    /// The short word for a resource: the catalog's, or the last of its type.
    pub(super) fn noun_of(&self, id: Id) -> String {
        let (words, type_name) = (&self.context.catalog.inference, &self.resource(id).type_name);
        let mut facts = self.context.types.facts(id, self.context.catalog);
        let last = noun(type_name);
        // An `acme_grant_role` is no role, and nobody counts `versioning` or `settings`.
        let misleads = (words.is_attachment(type_name) && !is_among(last, &words.attachments))
            || (last.ends_with('s') && !last.ends_with("ss"))
            || ["data", "versioning", "logging"].contains(&last);
        match facts.find_map(|facts| facts.holds.as_ref().or(facts.address.as_ref())) {
            Some(known) => printable(known).into_owned(),
            None if misleads => ANY_NOUN.to_owned(),
            None => words.spelt_out([last].into_iter()).join(" "),
        }
    }

    /// The word that all the children share, or else the fallback.
    fn children_noun(&self, harms: &[&Harm], fallback: &str) -> String {
        let mut types: Vec<Id> = harms.iter().map(|harm| harm.child).collect();
        types.dedup_by_key(|id| self.context.types.id_of(*id));
        let mut nouns = types.into_iter().map(|id| self.noun_of(id));
        let shared = nouns.next().filter(|first| first != ANY_NOUN && nouns.all(|other| other == *first));
        shared.unwrap_or_else(|| fallback.to_owned())
    }

    fn title(&self, lead: &Harm, harms: &[&Harm]) -> String {
        let action = self.resource(lead.parent).action;
        let (doing, change) = match action {
            Action::Delete => ("Deleting", "delete"),
            Action::Create => ("Creating", "create"),
            Action::Update if matches!(lead.kind, Kind::Stripped) || lead.event == Event::Update => {
                ("Updating", "update")
            }
            _ => ("Replacing", "replacement"),
        };
        let verb = match lead.kind {
            Kind::Orphaned => "orphan",
            Kind::Stripped => "strip",
            Kind::Blocked => "block",
        };
        let verb = match () {
            () if lead.confidence == Confidence::Possible => format!("may {verb}"),
            () if change == "replacement" && !action.replaces() => format!("would {verb}"),
            () if lead.kind == Kind::Blocked && harms.len() > 1 => verb.to_owned(),
            () => format!("{verb}s"),
        };
        let children = count(harms.len(), &self.children_noun(harms, ANY_NOUN));
        match lead.kind {
            Kind::Blocked => format!("{children} {verb} this {change}"),
            _ => format!("{doing} {verb} {children}"),
        }
    }

    fn explanation(&self, lead: &Harm, harms: &[&Harm], moves: &Moves) -> String {
        let parent = self.resource(lead.parent);
        let (name, child) = (self.noun_of(lead.parent), self.children_noun(harms, "dependant"));
        let children = if harms.len() == 1 { child } else { count(harms.len(), &child) };
        let mut sentences: Vec<String> = Vec::new();
        for why in std::iter::once(&lead)
            .chain(harms.iter().take(64))
            .filter_map(|harm| self.context.rule_of(harm)?.why.as_ref())
        {
            let why = printable(why).into_owned();
            sentences.extend((sentences.len() < 3 && !sentences.contains(&why)).then_some(why));
        }
        if sentences.is_empty() {
            sentences.push(match lead.kind {
                Kind::Orphaned => {
                    format!("Going by names and references, the {children} cannot do without the {name}.")
                }
                Kind::Stripped => {
                    format!("Going by names and values, the {name} drops an entry that belongs to the {children}.")
                }
                Kind::Blocked => format!("Going by names and references, the {name} is still in use."),
            });
        }
        sentences.push(match (lead.kind, parent.action) {
            (Kind::Blocked, _) if lead.event != Event::Delete => format!("The plan leaves the {children} as before."),
            (Kind::Blocked, _) => format!("Nothing makes the {children} let go before the delete."),
            (Kind::Stripped, _) if lead.argument.is_empty() => format!("The plan shows nothing of this, in the {name} or in the {children}."),
            (Kind::Stripped, _) => format!("The next plan puts the {children} back, and the one after it strips again."),
            (_, Action::Delete) if moves.destination(lead.parent).is_some() => {
                format!("The {name} is deleted at one address and created at another, so Terraform sees no change in its {children}.")
            }
            (_, Action::Delete) => format!("The plan deletes the {name} and keeps its {children} in the state."),
            (_, action) if !action.replaces() => format!("The {name} would be created anew, but Terraform would see no reason to recreate its {children} until the next plan."),
            _ => format!("The {name} is created anew, but Terraform sees no reason to recreate its {children} until the next plan."),
        });
        sentences.join(" ")
    }
}
