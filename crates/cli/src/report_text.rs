//! A report for the terminal. Each part has a bound, and says what it leaves out.

use std::collections::HashSet;

use anstyle::AnsiColor;
use orphanmap_core::Report;
use orphanmap_core::report::{Ending, EndingLine, Level, Lost, StepAction};
use orphanmap_core::text::count;
use orphanmap_layout::document::{SINCE_APPROVAL, sections};

use crate::arguments::Shell;
use crate::terminal::{BOLD, DIM, Lines};

pub const MOST_LISTED: usize = 50;
/// In bytes.
const ROOM_FOR_FINDINGS: usize = 40_000;
const ROOM_FOR_A_LIST: usize = 10_000;

pub fn write(report: &Report, shell: Shell, shows_all_fixes: bool) -> String {
    let mut writer = Writer { report, shell, shows_all_fixes, out: Lines::default() };
    let (since, others): (Vec<_>, Vec<_>) =
        sections(report).into_iter().partition(|section| section.heading == SINCE_APPROVAL);
    if let Some([first, second]) = report.since_baseline.as_ref().map(|since| since.sentences()) {
        writer.out.line(0, BOLD, &first);
        writer.out.plain(0, &second);
        since.iter().for_each(|section| writer.section(section));
        writer.out.blank();
    }
    writer.verdict();
    writer.denied();
    writer.endings();
    writer.lost();
    let groups = Vec::from_iter(report.groups.iter().filter(|group| !group.is_repeat));
    // Guesses that read alike are told once.
    let alike = Vec::from_iter(groups.chunk_by(|a, b| {
        !a.is_claim()
            && !b.is_claim()
            && (a.accepted, &a.title, &a.explanation) == (b.accepted, &b.title, &b.explanation)
    }));
    writer.within(ROOM_FOR_FINDINGS, 0, "finding group", &alike, |writer, alike| writer.groups(alike));
    writer.not_judged();
    writer.notes();
    others.iter().for_each(|section| writer.section(section));
    writer.out.blank();
    writer.out.line(0, DIM, &report.verdict.checked);
    let locked: Vec<String> = (report.plans.iter())
        .filter_map(|plan| Some(format!("{} takes its provider versions from {}.", plan.label, plan.lock.as_ref()?)))
        .collect();
    writer.listed(0, &locked, |writer, sentence| writer.out.line(0, DIM, sentence));
    writer.out.0
}

pub struct Writer<'r> {
    pub report: &'r Report,
    pub shell: Shell,
    pub shows_all_fixes: bool,
    pub out: Lines,
}

impl Writer<'_> {
    fn verdict(&mut self) {
        let verdict = &self.report.verdict;
        let style = if verdict.level == Level::Damage { AnsiColor::Red.on_default().bold() } else { BOLD };
        for (sentence, is_hidden) in verdict.headline() {
            self.out.line(0, if is_hidden { style } else { BOLD }, sentence);
        }
        let others = verdict.losses.iter().chain(&verdict.warnings).chain(&verdict.caveats);
        others.for_each(|sentence| self.out.plain(0, sentence));
    }

    fn denied(&mut self) {
        for denied in self.report.denied.chunk_by(|a, b| a.rule == b.rule) {
            self.out.heading(0, &format!("Denied by --deny {}", denied[0].rule));
            self.listed(1, denied, |writer, each| writer.out.plain(1, &writer.report.located(each.resource)));
        }
    }

    /// That a resource is left deleted says what becomes of both its steps.
    fn endings(&mut self) {
        let endings = self.report.endings();
        let left: HashSet<_> =
            endings.iter().filter(|line| line.ending == Ending::LeftDeleted).map(|line| line.resource).collect();
        for lines in endings.chunk_by(|a, b| a.ending == b.ending) {
            let (ending, mut lines) = (lines[0].ending, Vec::from_iter(lines));
            let implied = match ending {
                Ending::NeverRuns => Some(StepAction::Create),
                Ending::RunsAnyway => Some(StepAction::Delete),
                _ => None,
            };
            let is_told =
                |line: &mut &EndingLine| implied.is_some() && line.action == implied && left.contains(&line.resource);
            let told = lines.extract_if(.., is_told).count();
            self.out.heading(0, ending.heading());
            if let Some(action) = implied.filter(|_| told > 0) {
                self.out.plain(1, &format!("{}: what is left deleted", action.word()));
            }
            lines.sort_by_key(|line| (line.is_race, line.words.as_str()));
            let alike = Vec::from_iter(lines.chunk_by(|a, b| (a.is_race, &a.words) == (b.is_race, &b.words)));
            self.listed(1, &alike, |writer, lines| {
                let mut names =
                    Vec::from_iter(lines.iter().take(MOST_LISTED).map(|line| writer.report.located(line.resource)));
                names[0] = format!("{}: {}", lines[0].remark(), names[0]);
                writer.out.names(1, names.iter().map(String::as_str));
                writer.left_out(1, lines.len() - names.len(), "more address");
            });
        }
    }

    fn lost(&mut self) {
        let lost = self.report.lost();
        if !lost.is_empty() {
            self.out.heading(0, "What is lost");
        }
        let write = |writer: &mut Self, lost: &&Lost| {
            writer.out.plain(1, &format!("{}  {}", writer.report.located(lost.resource), lost.sentence));
            if !lost.remark.is_empty() {
                writer.out.plain(2, &lost.remark);
            }
        };
        let (plain, known): (Vec<&Lost>, Vec<&Lost>) = lost.iter().partition(|lost| lost.is_plain_delete);
        self.within(ROOM_FOR_FINDINGS, 1, "loss", &known, write);
        self.listed(1, &plain, write);
    }

    fn not_judged(&mut self) {
        if !self.report.not_judged.is_empty() {
            self.out.heading(0, "Not judged");
        }
        self.listed(1, &self.report.not_judged, |writer, entry| {
            writer.out.line(1, BOLD, &writer.report.located(entry.resource));
            writer.out.plain(2, &entry.explanation());
            writer.listed(3, &entry.dependants, |writer, address| writer.out.plain(3, address));
        });
        if let Some(first) = self.report.open_not_judged().next() {
            self.accept(1, &first.accept_snippet());
        }
    }

    fn notes(&mut self) {
        if !self.report.notes.is_empty() {
            self.out.heading(0, "Notes");
        }
        self.listed(1, &self.report.notes, |writer, note| {
            writer.out.plain(1, &note.message);
            writer.report.own_fixes(note).iter().for_each(|fix| writer.fix(2, fix));
        });
    }

    pub fn listed<T>(&mut self, depth: usize, items: &[T], write: impl FnMut(&mut Self, &T)) {
        let written = self.fill(ROOM_FOR_A_LIST, &items[..items.len().min(MOST_LISTED)], write);
        self.left_out(depth, items.len() - written, "other");
    }

    /// Writes items until they have taken `room` bytes.
    pub fn within<T>(&mut self, room: usize, depth: usize, noun: &str, items: &[T], write: impl FnMut(&mut Self, &T)) {
        let written = self.fill(room, items, write);
        self.left_out(depth, items.len() - written, &format!("more {noun}"));
    }

    fn fill<T>(&mut self, room: usize, items: &[T], mut write: impl FnMut(&mut Self, &T)) -> usize {
        let end = self.out.0.len() + room;
        items.iter().map_while(|item| (self.out.0.len() < end).then(|| write(self, item))).count()
    }

    pub fn left_out(&mut self, depth: usize, number: usize, noun: &str) {
        if number > 0 {
            self.out.line(depth, DIM, &format!("… and {}, left out here. --format json has all", count(number, noun)));
        }
    }
}
