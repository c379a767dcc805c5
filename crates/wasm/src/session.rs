//! One set of loaded files, and what the reader has done with it.

use orphanmap_core::report::diff::FIRST_LINES;
use orphanmap_core::{Analysis, Catalog, Id, InputError, Inputs};
use orphanmap_layout::panels::summary::{Choices, Summary, choices, summary};
use orphanmap_layout::panels::{details, list};
use orphanmap_layout::{Folds, Lens, ShownReport, export, scene};

use crate::protocol::{Command, Format, KnownRules, Picture};

const LINKED_AT_ONCE: usize = 500;

pub struct Session<'a> {
    pub inputs: &'a Inputs,
    analysis: Analysis<'a>,
    summary: Summary,
    choices: Option<Choices>,
    folds: Folds,
    last_lens: Lens,
    shows_unchanged_attributes: bool,
    /// The resource whose diff the reader has lengthened, and to how many lines.
    long_diff: Option<(Id, usize)>,
}

impl<'a> Session<'a> {
    pub fn new(inputs: &'a Inputs) -> Result<Self, Vec<InputError>> {
        let analysis = Analysis::new(inputs)?;
        let (summary, folds, last_lens) = (summary(analysis.report()), Folds::default(), Lens::default());
        Ok(Self {
            inputs,
            analysis,
            summary,
            choices: None,
            folds,
            last_lens,
            shows_unchanged_attributes: false,
            long_diff: None,
        })
    }

    pub fn errors(&self) -> &[InputError] {
        self.analysis.errors()
    }

    pub fn obey(&mut self, command: Command) -> Result<(), String> {
        match command {
            Command::Act(act) => self.folds.apply(&act),
            Command::ToggleUnchangedAttributes => self.shows_unchanged_attributes ^= true,
            Command::LengthenDiff(id) => self.long_diff = Some((id, self.diff_lines(id).saturating_mul(4))),
            Command::ToggleFilters => self.choices = self.choices.is_none().then(|| choices(self.analysis.report())),
            Command::StopSupposing => self.suppose(&[])?,
            Command::Suppose(id, is_replaced) => {
                let others = self.analysis.report().what_if.iter().copied().filter(|other| *other != id);
                self.suppose(&others.chain(is_replaced.then_some(id)).collect::<Vec<_>>())?;
            }
        }
        Ok(())
    }

    fn diff_lines(&self, id: Id) -> usize {
        self.long_diff.filter(|(long, _)| *long == id).map_or(FIRST_LINES, |(_, lines)| lines)
    }

    fn suppose(&mut self, replaced: &[Id]) -> Result<(), String> {
        self.analysis.what_if(replaced).map_err(|error| error.to_string())?;
        self.summary = summary(self.analysis.report());
        self.last_lens = Lens::default();
        Ok(())
    }

    pub fn picture(&mut self, lens: Lens) -> Box<Picture> {
        // The first picture of a large plan waits for neither.
        if list::wants_fragile(&self.folds) {
            self.analysis.complete();
        } else if lens.selection.is_some() || self.analysis.report().resources.len() <= LINKED_AT_ONCE {
            self.analysis.add_links();
        }
        self.folds.reveals_selection = (&lens.selection, lens.view) != (&self.last_lens.selection, self.last_lens.view);
        self.last_lens = lens;
        let shown = ShownReport::new(self.analysis.report(), &self.last_lens);
        let mut details = details::details(&shown, &mut self.folds);
        if let Some(details) = details.as_mut().filter(|_| self.analysis.is_stored()) {
            details.what_if = None;
        }
        Box::new(Picture {
            summary: self.summary.clone(),
            choices: self.choices.clone(),
            view: shown.view,
            scene: scene::arrange(&shown, &mut self.folds),
            sections: list::sections(&shown, &mut self.folds),
            details,
            diff: shown
                .subject()
                .and_then(|id| self.analysis.diff_up_to(id, self.shows_unchanged_attributes, self.diff_lines(id))),
            shows_unchanged_attributes: self.shows_unchanged_attributes,
            is_stored: self.analysis.is_stored(),
        })
    }

    pub fn export(&mut self, lens: &Lens, format: &Format) -> Option<String> {
        self.analysis.add_links();
        match format {
            Format::Svg => Some(export::svg(self.analysis.report(), lens, &self.folds)),
            Format::Markdown => Some(export::markdown(self.analysis.report())),
            Format::Json => Some(self.analysis.complete().to_json()),
            Format::Review(viewer) => export::review(viewer, self.analysis.complete()),
        }
    }
}

pub fn known_rules(catalog: &Catalog, type_name: &str) -> KnownRules {
    const MOST_SIMILAR: usize = 24;
    let is_similar = |name: &&str| {
        *name != type_name && !name.contains('*') && type_name.split_whitespace().all(|word| name.contains(word))
    };
    let mut similar: Vec<(&str, usize)> = catalog.parents().into_iter().filter(|(name, _)| is_similar(name)).collect();
    similar.sort_by_key(|(_, rules)| std::cmp::Reverse(*rules));
    KnownRules {
        rule_count: catalog.rule_count(),
        summary: catalog.describe(type_name),
        similar: similar.into_iter().take(MOST_SIMILAR).map(|(name, _)| name.to_owned()).collect(),
    }
}
