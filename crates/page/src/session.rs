//! One set of loaded files, and what the reader has done with it.

use orphanmap_core::report::diff::{Diff, FIRST_LINES};
use orphanmap_core::text::{count, cut_end, printable};
use orphanmap_core::{Analysis, Id, Prose, Report, prose};
use orphanmap_layout::panels::summary::{Choices, Summary, choices, summary};
use orphanmap_layout::panels::{details, list, sheet};
use orphanmap_layout::{Act, Folds, Lens, ShownReport, View, export, in_damage, scene};

use crate::Place;
use crate::protocol::{Command, Format, Picture, Sight};

const LINKED_AT_ONCE: usize = 500;
/// A link can hold anything.
const LONGEST_KEY: usize = 200;

pub struct Session<'a> {
    analysis: Analysis<'a>,
    summary: Summary,
    choices: Option<Choices>,
    folds: Folds,
    last_lens: Lens,
    /// What the analysis was last asked to treat as replaced.
    asked: Vec<Id>,
    shows_unchanged_attributes: bool,
    shows_powershell: bool,
    /// What the last command folded or opened.
    anchor: Option<String>,
    /// The resource whose diff the reader has lengthened, and to how many lines.
    long_diff: Option<(Id, usize)>,
}

impl<'a> Session<'a> {
    pub fn new(analysis: Analysis<'a>) -> Self {
        Self {
            summary: summary(analysis.report()),
            analysis,
            choices: None,
            folds: Folds::default(),
            last_lens: Lens::default(),
            asked: Vec::new(),
            shows_unchanged_attributes: false,
            shows_powershell: false,
            anchor: None,
            long_diff: None,
        }
    }

    pub fn obey(&mut self, command: Command) {
        match command {
            Command::Act(act) => {
                self.folds.apply(&act);
                self.anchor = if let Act::Fold { key, .. } = act { Some(key) } else { None };
            }
            Command::ToggleShell => self.shows_powershell ^= true,
            Command::ToggleUnchangedAttributes => self.shows_unchanged_attributes ^= true,
            Command::LengthenDiff(id) => self.long_diff = Some((id, self.diff_lines(id).saturating_mul(4))),
            Command::ToggleFilters => self.choices = self.choices.is_none().then(|| choices(self.analysis.report())),
        }
    }

    fn diff_lines(&self, id: Id) -> usize {
        self.long_diff.filter(|(long, _)| *long == id).map_or(FIRST_LINES, |(_, lines)| lines)
    }

    /// Asks the place's what-if, and returns the resource that each of its keys means.
    fn suppose(&mut self, place: &Place) -> Vec<(String, Id)> {
        let report = self.analysis.report();
        let found = Vec::from_iter(place.what_if.iter().filter_map(|key| Some((key.clone(), report.find(key)?))));
        let asked = Vec::from_iter(found.iter().map(|(_, id)| *id));
        if asked != self.asked && self.analysis.what_if(&asked).is_ok() {
            (self.summary, self.last_lens, self.asked) = (summary(self.analysis.report()), Lens::default(), asked);
        }
        found
    }

    fn misses(&self, place: &Place) -> Vec<Prose> {
        let report = self.analysis.report();
        let miss = |key: &String, is_what_if: bool| {
            let (found, key) = (report.find_all(key), Prose::code(cut_end(&printable(key), LONGEST_KEY)));
            let unanswered = |why: &str| Some(prose!("The what-if for {} is not answered: {}.", key, why));
            match found.as_slice() {
                [] if is_what_if => unanswered("it is not in what is open"),
                [] => Some(prose!("{} is selected, but is not in what is open.", key)),
                [id, ..] if is_what_if && !report.what_if.contains(id) => unanswered(if self.analysis.is_stored() {
                    "that needs the plan, and this is a stored report"
                } else {
                    "this plan does not keep it"
                }),
                [_] => None,
                [id, ..] => {
                    let (several, plan) = (count(found.len(), "workspace"), &report.plan_of(*id).label);
                    Some(prose!("{} is in {}. This is the one in `{}`.", key, several, plan))
                }
            }
        };
        let selection = place.selection.iter().filter_map(|key| miss(key, false));
        let mut misses: Vec<Prose> = place.what_if.iter().filter_map(|key| miss(key, true)).chain(selection).collect();
        misses.dedup();
        misses
    }

    /// The search goes through the plan's values once for each new set of words.
    fn lens(&self, place: &Place, width: i32) -> Lens {
        let (words, last) = (place.filter.words(), &self.last_lens);
        let holders = if words == last.filter.words() {
            last.holders.clone()
        } else {
            words.iter().map(|word| self.analysis.holding(word)).collect()
        };
        Lens { holders, ..place.lens(width) }
    }

    /// From the plan, or else from the edits in a stored report.
    fn diff(&self, id: Id) -> Option<Diff> {
        self.analysis.diff_up_to(id, self.shows_unchanged_attributes, self.diff_lines(id)).or_else(|| {
            let edits = self.analysis.report().diffs.as_ref()?.edits.iter().filter(|edit| edit.resources.contains(&id));
            let mut lines = edits.flat_map(|edit| &edit.lines).cloned();
            Some(Diff { lines: lines.by_ref().take(self.diff_lines(id)).collect(), is_cut: lines.next().is_some() })
        })
    }

    pub fn picture(&mut self, Sight { place, width }: &Sight) -> Box<Picture> {
        let (supposed, mut lens) = (self.suppose(place), self.lens(place, *width));
        // The damage of a large plan is drawn without waiting for the rest.
        let report = self.analysis.report();
        let is_plain = report.resources.len() > LINKED_AT_ONCE && lens.selection.is_none() && lens.holders.is_empty();
        if is_plain && ShownReport::new(report, &lens).view == View::Damage {
            // Or the nodes would be renamed once the diffs are there.
            let unnamed = report.diffs.is_none().then(|| in_damage(report)).into_iter().flatten();
            lens.names = unnamed.filter_map(|id| Some((id, self.analysis.real_name(id)?))).collect();
        } else {
            self.analysis.add_links();
            self.analysis.add_diffs();
        }
        if list::wants_fragile(&self.folds) {
            self.analysis.complete();
        }
        let last = &self.last_lens;
        self.folds.reveals_selection =
            (&lens.selection, lens.view, &lens.filter) != (&last.selection, last.view, &last.filter);
        self.last_lens = lens;
        let report = self.analysis.report();
        let shown = ShownReport::new(report, &self.last_lens);
        let mut details = details::details(&shown, &mut self.folds);
        if let Some(details) = details.as_mut().filter(|_| self.analysis.is_stored()) {
            details.what_if = None;
        }
        Box::new(Picture {
            summary: self.summary.clone(),
            misses: self.misses(place),
            supposed,
            only_plan: report.plans.first().filter(|_| report.plans.len() == 1).map(|plan| plan.label.clone()),
            choices: self.choices.clone(),
            filtering: shown.filtering(),
            first_match: shown.first_match(),
            view: shown.view,
            scene: scene::arrange(&shown, &mut self.folds),
            sections: list::sections(&shown, &mut self.folds),
            details,
            anchor: self.anchor.take(),
            sheet: (shown.view == View::Diff).then(|| sheet::sheet(&shown, &mut self.folds)),
            diff: shown.subject().and_then(|id| self.diff(id)),
            excerpts: shown.subject().map(|id| self.analysis.excerpts(id)).unwrap_or_default(),
            has_patch: report.plans.iter().any(|plan| plan.patch.is_some()),
            shows_powershell: self.shows_powershell,
            shows_unchanged_attributes: self.shows_unchanged_attributes,
            is_stored: self.analysis.is_stored(),
        })
    }

    pub fn export(&mut self, Sight { place, width }: &Sight, format: &Format, with_diffs: bool) -> Option<String> {
        self.suppose(place);
        self.analysis.add_links();
        let lens = self.lens(place, *width);
        let write = |analysis: &mut Analysis| match format {
            Format::Svg => Some(export::svg(analysis.report(), &lens, &self.folds)),
            Format::Markdown => Some(export::markdown(analysis.report())),
            Format::Patch => patch(analysis.report(), &lens),
            Format::Json => Some(analysis.complete().to_json()),
            Format::Review(viewer) => export::review_at(viewer, analysis.complete(), &lens),
        };
        if with_diffs && self.analysis.add_diffs() {
            write(&mut self.analysis)
        } else {
            self.analysis.without_diffs(write)
        }
    }
}

/// Each plan's patch starts from its own root module, so they cannot be joined.
fn patch(report: &Report, lens: &Lens) -> Option<String> {
    let shown = ShownReport::new(report, lens).subject().map(|id| report.plan_of(id));
    let (plan, patch) = shown.into_iter().chain(&report.plans).find_map(|plan| Some((plan, plan.patch.as_ref()?)))?;
    let head = (report.plans.len() > 1).then(|| format!("The safe fixes of {}.\n\n", printable(&plan.label)));
    Some(head.unwrap_or_default() + patch)
}
