//! A report for the terminal.

use anstyle::{AnsiColor, Style};
use orphanmap_core::report::{Finding, Group, Level, Lost, Replacement};
use orphanmap_core::text::{count, number, short_list};
use orphanmap_core::{Confidence, Fix, Kind, Report};

use crate::terminal::{BOLD, DIM, Lines};

/// The JSON report has the rest.
const MOST_LISTED: usize = 50;

pub fn write(report: &Report) -> String {
    let mut writer = Writer { report, out: Lines::default() };
    writer.verdict();
    writer.endings();
    writer.lost();
    report.groups.iter().filter(|group| !group.is_repeat).for_each(|group| writer.group(group));
    writer.other_replacements();
    writer.not_judged();
    writer.notes();
    writer.out.blank();
    writer.out.line(0, DIM, &report.verdict.checked);
    let locked: Vec<String> = (report.plans.iter())
        .filter_map(|plan| Some(format!("{} takes its provider versions from {}.", plan.label, plan.lock.as_ref()?)))
        .collect();
    writer.listed(0, &locked, |writer, sentence| writer.out.line(0, DIM, sentence));
    writer.out.0
}

fn style_of(group: &Group) -> Style {
    match group.kind {
        _ if !group.is_claim() => BOLD,
        Kind::Orphaned => AnsiColor::Red.on_default().bold(),
        Kind::Stripped => AnsiColor::Yellow.on_default().bold(),
        Kind::Blocked => AnsiColor::Magenta.on_default().bold(),
    }
}

struct Writer<'r> {
    report: &'r Report,
    out: Lines,
}

impl Writer<'_> {
    fn verdict(&mut self) {
        let verdict = &self.report.verdict;
        let style = if verdict.level == Level::Damage { AnsiColor::Red.on_default().bold() } else { BOLD };
        for (sentence, is_hidden) in verdict.headline() {
            self.out.line(0, if is_hidden { style } else { BOLD }, sentence);
        }
        verdict.losses.iter().chain(&verdict.caveats).for_each(|sentence| self.out.plain(0, sentence));
    }

    fn endings(&mut self) {
        for lines in self.report.endings().chunk_by(|a, b| a.ending == b.ending) {
            self.out.heading(0, lines[0].ending.heading());
            self.listed(1, lines, |writer, line| {
                writer.out.plain(1, &format!("{}  ({})", writer.report.located(line.resource), line.remark()))
            });
        }
    }

    fn lost(&mut self) {
        let (plain, known): (Vec<Lost>, Vec<Lost>) =
            self.report.lost().into_iter().partition(|lost| lost.is_plain_delete);
        let write = |writer: &mut Self, lost: &Lost| {
            writer.out.plain(1, &format!("{}  {}", writer.report.located(lost.resource), lost.sentence));
        };
        if !(plain.is_empty() && known.is_empty()) {
            self.out.heading(0, "What is lost");
        }
        known.iter().for_each(|lost| write(self, lost));
        self.listed(1, &plain, write);
    }

    fn group(&mut self, group: &Group) {
        let standing = self.report.standing_of(group);
        self.out.blank();
        self.out.line(0, style_of(group), &format!("{} {} ({standing})", group.kind.symbol(), group.title));
        self.out.line(1, BOLD, &self.report.located(group.resource));
        let findings: Vec<&Finding> = self.report.findings_of(group).collect();
        self.listed(2, &findings, |writer, finding| writer.finding(finding, group));
        if !group.repeats.is_empty() {
            let plans =
                group.repeats.iter().map(|&at| self.report.plan_of(self.report.groups[at].resource).label.clone());
            self.out.plain(1, &format!("The same in {}.", short_list(plans, MOST_LISTED)));
        }
        if group.accepted {
            return;
        }
        self.out.plain(1, &group.explanation);
        // A guess is shown quietly.
        if group.confidence == Confidence::Possible {
            return;
        }
        if let Some(replacement) = self.report.replacement_of(group.resource) {
            self.out.heading(1, "Why it is replaced");
            self.cause(replacement);
        }
        self.evidence(group);
        if let Some(left_behind) = &group.left_behind {
            self.out.heading(1, "What a failed apply leaves behind");
            self.out.plain(2, left_behind);
        }
        if !group.steps.is_empty() {
            self.out.heading(1, "The order that gets through");
            (1..).zip(&group.steps).for_each(|(at, step)| self.out.plain(2, &format!("{at}. {step}")));
        }
        group.fixes.iter().for_each(|fix| self.fix(1, fix));
    }

    fn finding(&mut self, finding: &Finding, group: &Group) {
        let mut remarks = vec![finding.label().without_marks()];
        remarks.extend(finding.via.last().map(|holder| format!("through {holder}")));
        remarks.extend((finding.confidence != group.confidence).then(|| finding.confidence.word().to_owned()));
        remarks.extend(self.report.origin_of(finding, group).map(str::to_owned));
        remarks.extend(finding.accepted.as_ref().map(|reason| format!("accepted: {reason}")));
        self.out.plain(
            2,
            &format!("{} {}  ({})", finding.kind.symbol(), self.report.located(finding.resource), remarks.join(", ")),
        );
    }

    fn evidence(&mut self, group: &Group) {
        let (evidence, sources) = self.report.evidence_of(group);
        self.out.heading(1, "Evidence");
        evidence.iter().for_each(|sentence| self.out.plain(2, sentence));
        sources.iter().for_each(|source| self.out.line(2, DIM, source));
    }

    fn cause(&mut self, replacement: &Replacement) {
        self.out.plain(2, &replacement.reason);
        for force in &replacement.forces {
            self.out.code(2, &format!("{}: {} → {}", force.path, force.before, force.after));
        }
        replacement.origins.iter().for_each(|origin| self.out.plain(2, origin));
        replacement.others_sentence().iter().for_each(|sentence| self.out.line(2, DIM, sentence));
    }

    fn fix(&mut self, depth: usize, fix: &Fix) {
        self.out.heading(depth, &format!("{}: {}", fix.stage.heading(), fix.title));
        fix.place_sentence().iter().for_each(|sentence| self.out.plain(depth + 1, sentence));
        fix.hcl.iter().chain(&fix.shell).for_each(|code| self.out.code(depth + 2, code));
        if let Some(command) = fix.own_powershell() {
            self.out.plain(depth + 1, "In PowerShell:");
            self.out.code(depth + 2, command);
        }
        self.out.line(depth + 1, DIM, &fix.catch);
    }

    fn other_replacements(&mut self) {
        let others = self.report.unexplained_replacements();
        if !others.is_empty() {
            let noun = if others.len() == self.report.replacements.len() { "replacement" } else { "other replacement" };
            self.out.heading(0, &count(others.len(), noun));
        }
        self.listed(1, &others, |writer, replacement| {
            writer.out.line(1, BOLD, &writer.report.located(replacement.resource));
            writer.cause(replacement);
            replacement.fixes.iter().for_each(|fix| writer.fix(2, fix));
        });
    }

    fn not_judged(&mut self) {
        if !self.report.not_judged.is_empty() {
            self.out.heading(0, "Not judged");
        }
        self.listed(1, &self.report.not_judged, |writer, entry| {
            writer.out.line(1, BOLD, &writer.report.located(entry.resource));
            writer.out.plain(2, &entry.reason);
            writer.listed(3, &entry.dependants, |writer, address| writer.out.plain(3, address));
        });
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

    fn listed<T>(&mut self, depth: usize, items: &[T], mut write: impl FnMut(&mut Self, &T)) {
        items.iter().take(MOST_LISTED).for_each(|item| write(self, item));
        if items.len() > MOST_LISTED {
            self.out.line(
                depth,
                DIM,
                &format!("… and {} more, which --format json lists", number(items.len() - MOST_LISTED)),
            );
        }
    }
}
