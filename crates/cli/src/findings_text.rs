//! Findings, causes and fixes for the terminal.

use anstyle::{AnsiColor, Style};
use orphanmap_core::report::{Finding, Group, Replacement};
use orphanmap_core::text::{count, short_list};
use orphanmap_core::{Confidence, Fix, Kind};

use crate::arguments::Shell;
use crate::report_text::{MOST_LISTED, Writer};
use crate::terminal::{BOLD, DIM};

const LONGEST_SNIPPET: usize = 200;

fn style_of(group: &Group) -> Style {
    match group.kind {
        _ if !group.is_claim() => BOLD,
        Kind::Orphaned => AnsiColor::Red.on_default().bold(),
        Kind::Stripped => AnsiColor::Yellow.on_default().bold(),
        Kind::Blocked => AnsiColor::Magenta.on_default().bold(),
    }
}

impl Writer<'_> {
    fn members(&mut self, group: &Group) {
        self.out.line(1, BOLD, &self.report.located(group.resource));
        let findings: Vec<&Finding> = self.report.findings_of(group).collect();
        self.listed(2, &findings, |writer, finding| writer.finding(finding, group));
        if !group.removed.is_empty() {
            self.out.plain(1, "The update removes:");
            group.removed.iter().for_each(|entry| self.out.code(2, entry));
        }
        if !group.repeats.is_empty() {
            let plans =
                group.repeats.iter().map(|&at| self.report.plan_of(self.report.groups[at].resource).label.clone());
            self.out.plain(1, &format!("The same in {}.", short_list(plans, MOST_LISTED)));
        }
    }

    /// Several only if they are no claims, and have one title and one explanation.
    pub fn groups(&mut self, alike: &[&Group]) {
        let (group, standing) = (alike[0], self.report.standing_of(alike[0]));
        self.out.blank();
        self.out.line(0, style_of(group), &format!("{} {} ({standing})", group.kind.symbol(), group.title));
        self.listed(1, alike, |writer, group| writer.members(group));
        if group.accepted {
            return;
        }
        self.out.plain(1, &group.explanation);
        // A guess is shown quietly.
        if group.confidence == Confidence::Possible {
            return;
        }
        if let Some(replacement) = self.report.replacement_of(group.resource) {
            self.out.line(1, BOLD, "Why it is replaced");
            self.cause(replacement, true);
        }
        self.evidence(group);
        if let Some(left_behind) = &group.left_behind {
            self.out.line(1, BOLD, "What a failed apply leaves behind");
            self.out.plain(2, left_behind);
        }
        if !group.steps.is_empty() {
            self.out.line(1, BOLD, "The order that gets through");
            (1..).zip(&group.steps).for_each(|(at, step)| self.out.plain(2, &format!("{at}. {step}")));
        }
        self.fixes(&group.fixes);
        self.report.accept_snippet(group).iter().for_each(|snippet| self.accept(1, snippet));
    }

    pub fn accept(&mut self, depth: usize, snippet: &str) {
        self.out.heading(depth, "To accept it, put this in a file for --rules");
        self.out.code(depth + 2, snippet);
    }

    fn finding(&mut self, finding: &Finding, group: &Group) {
        let mut remarks = vec![finding.label().without_marks()];
        remarks.extend(finding.location.as_ref().map(|location| format!("at {location}")));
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
        self.out.line(1, BOLD, "Evidence");
        evidence.iter().for_each(|sentence| self.out.plain(2, sentence));
        sources.iter().for_each(|source| self.out.line(2, DIM, source));
    }

    pub fn cause(&mut self, replacement: &Replacement, with_values: bool) {
        self.out.plain(2, &replacement.reason);
        for force in replacement.forces.iter().filter(|_| with_values) {
            self.out.code(2, &format!("{}: {} → {}", force.path, force.before, force.after));
        }
        replacement.place_sentence().iter().for_each(|sentence| self.out.plain(2, sentence));
        replacement.origins.iter().for_each(|origin| self.out.plain(2, origin));
        replacement.others_sentence().iter().for_each(|sentence| self.out.line(2, DIM, sentence));
    }

    /// The other edits fold away to their titles. A command stays, since it needs no edit.
    fn fixes(&mut self, fixes: &[Fix]) {
        let (first, others) = Fix::ranked(fixes);
        let (shown, folded): (Vec<&Fix>, Vec<&Fix>) =
            others.into_iter().partition(|fix| self.shows_all_fixes || (fix.shell.is_some() && fix.hcl.is_none()));
        first.into_iter().chain(shown).for_each(|fix| self.fix(1, fix));
        if !folded.is_empty() {
            self.out.heading(1, "Other fixes, which --all-fixes writes out");
            folded.chunk_by(|a, b| a.title == b.title).for_each(|alike| self.out.plain(2, &alike[0].title));
        }
    }

    pub fn fix(&mut self, depth: usize, fix: &Fix) {
        self.out.heading(depth, &format!("{}: {}", fix.heading(), fix.title));
        fix.place_sentence()
            .iter()
            .filter(|_| fix.patch.is_none())
            .for_each(|sentence| self.out.plain(depth + 1, sentence));
        let [command, saving] = fix.commands(self.shell == Shell::Powershell);
        for (code, is_saving) in
            [(fix.patch.as_deref().or(fix.hcl.as_deref()), false), (command, false), (saving, true)]
        {
            let Some(code) = code else { continue };
            if is_saving {
                self.out.plain(depth + 1, Fix::FOR_SAVED_PLANS);
            }
            match code.lines().count() {
                0..=LONGEST_SNIPPET => self.out.code(depth + 2, code),
                // Half of it would do harm.
                lines => self.out.line(
                    depth + 2,
                    DIM,
                    &format!("… {}, left out here. --format json has them", count(lines, "line")),
                ),
            }
        }
        self.out.line(depth + 1, DIM, &fix.caution());
    }
}
