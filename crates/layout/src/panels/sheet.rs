//! The Diff view: the document as rows, of which only those around the reader's place are made.

use foldhash::HashMap;
use orphanmap_core::report::diff::Line;
use orphanmap_core::text::{count, holds_word};
use orphanmap_core::{Id, Prose, prose};
use serde::{Deserialize, Serialize};

use crate::document::{Passage, Section, Subject, sections};
use crate::{Act, Folds, ShownReport, Tone, View, Window};

const WINDOW: usize = 360;
/// The other subjects of a passage are folded.
const FIRST_SUBJECTS: usize = 6;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub window: Window,
    pub rows: Vec<SheetRow>,
    pub has_values: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SheetRow {
    pub is_follower: bool,
    pub content: Content,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Content {
    Heading {
        text: String,
        total: usize,
        toggle: Act,
    },
    Title {
        text: String,
        tone: Tone,
        flags: Vec<String>,
    },
    Subject {
        name: String,
        act: Option<Act>,
        is_selected: bool,
    },
    /// Shows or hides more subjects.
    More(String, Act),
    Remark(Prose, Tone),
    Line(Line),
}

pub fn sheet(shown: &ShownReport, folds: &mut Folds) -> Sheet {
    let mut sections = sections(shown.report);
    if shown.is_filtered() {
        sections.iter_mut().for_each(|section| narrow(shown, &mut section.passages));
        sections.retain(|section| !section.passages.is_empty());
    }
    let warnings = warnings(shown);
    let mut writer = Writer { shown, folds, warnings, wanted: 0..0, total: 0, selected: None, rows: Vec::new() };
    sections.iter().for_each(|section| writer.section(section));
    let window = writer.folds.window("diff", writer.total, WINDOW, writer.selected);
    (writer.wanted, writer.total, writer.selected) = (window.range(), 0, None);
    sections.iter().for_each(|section| writer.section(section));
    Sheet { window, rows: writer.rows, has_values: shown.report.diffs.is_some() }
}

fn narrow(shown: &ShownReport, passages: &mut Vec<Passage>) {
    let words = shown.lens.filter.words();
    let is_named = |subject: &Subject| !words.is_empty() && words.iter().all(|word| holds_word(&subject.name, word));
    for passage in passages.iter_mut() {
        passage.subjects.retain(|subject| subject.resource.map_or_else(|| is_named(subject), |id| shown.is_kept(id)));
    }
    // What follows from a passage that goes must not seem to follow from the one before.
    let mut has_lead = false;
    for passage in passages.iter_mut() {
        has_lead = if passage.is_follower { has_lead } else { !passage.subjects.is_empty() };
        passage.is_follower &= has_lead;
    }
    passages.retain(|passage| !passage.subjects.is_empty());
}

/// What each change does besides what its diff shows.
fn warnings(shown: &ShownReport) -> HashMap<Id, Vec<(Prose, Tone)>> {
    let (report, mut all) = (shown.report, HashMap::<Id, Vec<_>>::default());
    for group in report.groups.iter().filter(|group| group.is_claim()) {
        let others = report.findings_of(group).filter(|finding| finding.resource != group.resource);
        let others =
            Prose::short_list(Vec::from_iter(others).into_iter().map(|finding| Prose::code(&finding.child)), 3);
        let text = Prose::join([prose!("{} {}", group.kind.symbol(), group.title), others], ": ");
        all.entry(group.resource).or_default().push((text, Tone::of_group(group)));
    }
    for lost in report.lost().into_iter().filter(|lost| !lost.is_plain_delete) {
        all.entry(lost.resource).or_default().push((Prose::join([lost.sentence, lost.remark], " "), Tone::Destroyed));
    }
    all
}

/// Runs twice: to count the rows, and then to make those that are wanted.
struct Writer<'w, 'r> {
    shown: &'w ShownReport<'r>,
    folds: &'w mut Folds,
    warnings: HashMap<Id, Vec<(Prose, Tone)>>,
    wanted: std::ops::Range<usize>,
    total: usize,
    selected: Option<usize>,
    rows: Vec<SheetRow>,
}

impl Writer<'_, '_> {
    fn add(&mut self, is_follower: bool, content: impl FnOnce() -> Content) {
        self.rows.extend(self.wanted.contains(&self.total).then(|| SheetRow { is_follower, content: content() }));
        self.total += 1;
    }

    /// Only its first mention opens a fold.
    fn is_selection(&self, subject: &Subject) -> bool {
        self.selected.is_none() && subject.resource.is_some() && subject.resource == self.shown.selected
    }

    fn section(&mut self, section: &Section) {
        let key = format!("diff/{}", section.heading);
        let holds_selection =
            section.passages.iter().flat_map(|passage| &passage.subjects).any(|subject| self.is_selection(subject));
        let is_open = self.folds.is_open(&key, !section.is_aside || self.shown.is_filtered(), holds_selection);
        let toggle = Act::Fold { key, open: !is_open };
        self.add(false, || Content::Heading {
            text: section.heading.to_owned(),
            total: section.subject_count(),
            toggle,
        });
        section.passages.iter().filter(|_| is_open).for_each(|passage| self.passage(passage));
    }

    fn passage(&mut self, passage: &Passage) {
        let (shown, is_follower, subjects) = (self.shown, passage.is_follower, &passage.subjects);
        self.add(is_follower, || Content::Title {
            text: passage.title.clone(),
            tone: passage.tone,
            flags: passage.flags.clone(),
        });
        let (first, rest) =
            subjects.split_at(if subjects.len() > FIRST_SUBJECTS + 1 { FIRST_SUBJECTS } else { subjects.len() });
        first.iter().for_each(|subject| self.subject(subject, is_follower));
        if !rest.is_empty() {
            let key = format!("diff/{}/{}", passage.title, subjects[0].name);
            let is_open = self.folds.is_open(&key, false, rest.iter().any(|subject| self.is_selection(subject)));
            let text = if is_open {
                "Show fewer".to_owned()
            } else {
                format!("and {} like these", count(rest.len(), "other"))
            };
            self.add(is_follower, || Content::More(text, Act::Fold { key, open: !is_open }));
            rest.iter().filter(|_| is_open).for_each(|subject| self.subject(subject, is_follower));
        }
        let replacement = subjects[0].resource.and_then(|id| shown.report.replacement_of(id));
        // The lines say what forces it, if they are there and anything does.
        let reason = replacement.filter(|entry| {
            !is_follower && passage.tone == Tone::Destroyed && (entry.forces.is_empty() || passage.lines.is_empty())
        });
        for remark in passage.remarks.iter().chain(reason.map(|entry| &entry.reason)) {
            self.add(is_follower, || Content::Remark(remark.clone(), Tone::Quiet));
        }
        passage.lines.iter().for_each(|line| self.add(is_follower, || Content::Line(line.clone())));
    }

    fn subject(&mut self, subject: &Subject, is_follower: bool) {
        let shown = self.shown;
        if self.is_selection(subject) {
            self.selected = Some(self.total);
        }
        self.add(is_follower, || Content::Subject {
            name: subject.name.clone(),
            act: subject.resource.map(|id| Act::Select { key: shown.report.located(id), view: View::Diff }),
            is_selected: subject.resource.is_some() && subject.resource == shown.selected,
        });
        for (text, tone) in subject.resource.and_then(|id| self.warnings.get(&id)).cloned().unwrap_or_default() {
            self.add(is_follower, || Content::Remark(text, tone));
        }
    }
}
