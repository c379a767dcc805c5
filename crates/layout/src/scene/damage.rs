//! The outline of the Damage view: a tree for each harmed family, in the frame of its parent's module.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use orphanmap_core::Id;
use orphanmap_core::report::{Finding, Group};

use super::outline::{Content, MOST_ALIKE, Outline};
use crate::ShownReport;

const PAGE_SIZE: usize = 20;

pub fn outline<'r>(shown: &ShownReport<'r>) -> Outline<'r> {
    let outline = Outline::new("damage", PAGE_SIZE, false);
    let mut builder = Builder { shown, outline, placed: HashMap::default(), frames: HashMap::default() };
    shown.report.groups.iter().for_each(|group| builder.family(group));
    builder.outline
}

struct Builder<'b, 'r> {
    shown: &'b ShownReport<'r>,
    outline: Outline<'r>,
    /// Each resource is drawn once.
    placed: HashMap<Id, usize>,
    frames: HashMap<(usize, &'r str), usize>,
}

impl<'r> Builder<'_, 'r> {
    fn family(&mut self, group: &'r Group) {
        let findings: Vec<&Finding> =
            self.shown.report.findings_of(group).filter(|finding| self.shown.finding_matches(finding)).collect();
        if findings.is_empty() {
            return;
        }
        let root = self.root(group.resource, &findings);
        let mut by_holder = HashMap::<Id, Vec<&Finding>>::default();
        findings.iter().for_each(|finding| by_holder.entry(finding.holder).or_default().push(finding));
        // A holder that is not harmed itself hangs from the root. Those that are come last: only a cycle needs them.
        let harmed: HashSet<Id> = findings.iter().map(|finding| finding.resource).collect();
        let mut holders: Vec<Id> = findings.iter().map(|finding| finding.holder).collect();
        holders.sort_by_key(|holder| (*holder != group.resource, harmed.contains(holder)));
        for holder in holders {
            if !self.placed.contains_key(&holder) {
                self.place(root, holder, self.link_between(group.resource, holder));
            }
            let mut waiting = VecDeque::from([holder]);
            while let Some(next) = waiting.pop_front() {
                let held = by_holder.remove(&next).unwrap_or_default();
                self.hang(self.placed[&next], &held);
                waiting.extend(held.iter().map(|finding| finding.resource));
            }
        }
    }

    /// No finding names the attribute of a resource that only passes a harm on.
    fn link_between(&self, parent: Id, child: Id) -> &'r str {
        let links = &self.shown.report.links;
        links
            .binary_search_by_key(&(parent, child), |link| (link.parent, link.child))
            .map_or("holds", |at| &links[at].attribute)
    }

    /// Parents that share a child share a frame.
    fn root(&mut self, id: Id, findings: &[&Finding]) -> usize {
        if let Some(&item) = self.placed.get(&id) {
            return item;
        }
        let (report, resource) = (self.shown.report, &self.shown.report.resources[id]);
        let shared = findings.iter().find_map(|finding| self.placed.get(&finding.resource));
        let within = shared.map_or((resource.plan, resource.module()), |&item| self.outline.items[item].within);
        let frame = *self.frames.entry(within).or_insert_with(|| {
            let title = match (report.plans.len(), within.1) {
                (1, "") => "root module".to_owned(),
                (1, module) => module.to_owned(),
                (_, "") => report.plans[within.0].label.clone(),
                (_, module) => format!("{} › {module}", report.plans[within.0].label),
            };
            self.outline.add_frame(0, title, within)
        });
        self.place(frame, id, "")
    }

    fn hang(&mut self, holder: usize, findings: &[&'r Finding]) {
        let type_of = |finding: &Finding| self.shown.report.resources[finding.resource].type_and_name().0;
        let mut alike = HashMap::<&str, (usize, Option<usize>)>::default();
        for finding in findings.iter().filter(|finding| !self.placed.contains_key(&finding.resource)) {
            alike.entry(type_of(finding)).or_default().0 += 1;
        }
        for finding in findings {
            if let Some(&child) = self.placed.get(&finding.resource) {
                self.outline.cross_ties.push((holder, child, &finding.attribute));
                continue;
            }
            let parent = match alike.get_mut(type_of(finding)) {
                Some((count, stack)) if *count > MOST_ALIKE => *stack.get_or_insert_with(|| {
                    let stack = self.outline.add_stack(holder, type_of(finding));
                    self.outline.items[stack].attribute = &finding.attribute;
                    stack
                }),
                _ => holder,
            };
            self.place(parent, finding.resource, &finding.attribute);
        }
    }

    fn place(&mut self, parent: usize, id: Id, attribute: &'r str) -> usize {
        let item = self.outline.add(parent, Content::Resource(id), format!("damage#{id}"));
        self.outline.items[item].attribute = attribute;
        self.placed.insert(id, item);
        item
    }
}
