//! Runs the stages in order, and keeps what later questions need.

use crate::catalog::{self, Catalog};
use crate::fix::{self, Patch, Rewrite, SafeEdits};
use crate::input::{InputError, Inputs, Intake, Problem, Use};
use crate::links::{Facts, Links, Types};
use crate::order::{Order, Sequence, Supposed};
use crate::plan::{self, Action, Id, Plans, Resource};
use crate::redact::Redactor;
use crate::report::diff::{self, Diff};
use crate::report::{self, Denial, Report, Writer};
use crate::review::{self, Review};
use crate::simulation::world::World;
use crate::simulation::{self, fragile};
use crate::text::{printable, short_list};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum WhatIfError {
    #[error("no resource has the address `{address}`.{hint}")]
    NotFound { address: String, hint: String },
    #[error("`{0}` does not exist yet, so it cannot be replaced.")]
    NotCreated(String),
    #[error("a what-if needs the plan, and this is a stored report.")]
    NoPlan,
}

/// Why [`Analysis::answer`] has no answer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unanswered {
    Inputs(Vec<InputError>),
    WhatIf(WhatIfError),
}

/// The safe fixes of one plan.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SafeFixes {
    /// Without the fixes whose lines hold a secret.
    pub diff: String,
    pub rewrites: Vec<Rewrite>,
}

/// The plans behind a report.
struct Planned<'a> {
    plans: Plans<'a>,
    types: Types,
    links: Links,
    redactor: Redactor,
    /// That of the plan alone.
    sequence: Sequence,
    review: Review,
    safe: SafeEdits,
    /// Inference has run for every resource, not only for those that change.
    is_fully_linked: bool,
}

pub struct Analysis<'a> {
    inputs: &'a Inputs,
    catalog: Catalog,
    /// `None` for a stored report.
    planned: Option<Planned<'a>>,
    intake: Intake,
    report: Report,
    has_links: bool,
    has_fragile: bool,
}

impl<'a> Analysis<'a> {
    /// Reads and judges the inputs. It fails only if none could be read; otherwise see [`Self::errors`].
    pub fn new(inputs: &'a Inputs) -> Result<Self, Vec<InputError>> {
        Self::with_uses(inputs).0
    }

    /// Like [`Self::new`], with what became of each file, in the order in which they were added or refused.
    pub fn with_uses(inputs: &'a Inputs) -> (Result<Self, Vec<InputError>>, Vec<Use>) {
        let outcome = Self::read(inputs, |types| Catalog::for_types(inputs, types));
        let uses = outcome.as_ref().map_or_else(|intake| &intake.uses, |analysis| &analysis.intake.uses).clone();
        (outcome.map_err(|intake| intake.errors), uses)
    }

    /// Like [`Self::new`], but any bad file is an error. The resources at these addresses are taken to be replaced too.
    pub fn answer(inputs: &'a Inputs, what_if: &[String]) -> Result<Self, Unanswered> {
        let mut analysis = Self::new(inputs).map_err(Unanswered::Inputs)?;
        if !analysis.errors().is_empty() {
            return Err(Unanswered::Inputs(analysis.intake.errors));
        }
        if !what_if.is_empty() {
            let asked: Result<Vec<_>, _> = what_if.iter().map(|address| analysis.resolve(address)).collect();
            asked.and_then(|asked| analysis.what_if(&asked.concat())).map_err(Unanswered::WhatIf)?;
        }
        Ok(analysis)
    }

    /// Like [`Self::new`], with the catalog that `load` makes for the type prefixes in use.
    pub fn with_catalog(
        inputs: &'a Inputs,
        load: impl FnOnce(&dyn Fn(&str) -> bool) -> (Catalog, Vec<InputError>),
    ) -> Result<Self, Vec<InputError>> {
        Self::read(inputs, |types| load(&|prefix| catalog::has_prefix(types, prefix))).map_err(|intake| intake.errors)
    }

    /// `load` is given the types in use.
    fn read(inputs: &'a Inputs, load: impl FnOnce(&[&str]) -> (Catalog, Vec<InputError>)) -> Result<Self, Intake> {
        let plan::Loaded { plans, reports, mut intake } = plan::load(inputs);
        let (catalog, mistakes) = load(&plans.type_names());
        for mistake in mistakes {
            match inputs.rules.iter().find(|file| file.name == mistake.file) {
                Some(file) => intake.fail(file, mistake.problem),
                None => intake.errors.push(mistake),
            }
        }
        if let ([(file, document)], true) = (reports.as_slice(), plans.workspaces.is_empty()) {
            let Ok(mut report) = report::open(document).map_err(|problem| intake.fail(file, problem)) else {
                return Err(intake);
            };
            intake.record(file, Use::Report);
            report::accept(&mut report, &catalog, &intake.skipped);
            return Ok(Self { inputs, catalog, planned: None, intake, report, has_links: true, has_fragile: true });
        }
        reports.iter().for_each(|(file, _)| intake.fail(file, Problem::ReportAmongOthers));
        if plans.workspaces.is_empty() {
            let none_found = InputError { file: "input".to_owned(), problem: Problem::NoPlanFound };
            intake.errors.extend(intake.errors.is_empty().then_some(none_found));
            return Err(intake);
        }
        let mut planned = Planned::new(plans, &catalog);
        let report = planned.report_on_plan(&catalog, &intake);
        Ok(Self { inputs, catalog, planned: Some(planned), intake, report, has_links: false, has_fragile: false })
    }

    /// The files that could not be read beside those that could.
    pub fn errors(&self) -> &[InputError] {
        &self.intake.errors
    }

    pub fn is_stored(&self) -> bool {
        self.planned.is_none()
    }

    /// The report as far as it has been worked out: `links` and `fragile` may still be empty.
    pub fn report(&self) -> &Report {
        &self.report
    }

    pub fn add_links(&mut self) {
        if let Some(planned) = self.planned.as_mut().filter(|_| !self.has_links) {
            planned.link_fully(&self.catalog);
            self.report.links = report::links(planned.facts(&self.catalog), &planned.redactor);
            self.report.references =
                report::references(planned.facts(&self.catalog), &planned.redactor, &self.report.links);
            self.has_links = true;
        }
    }

    /// Puts the redacted diffs in the report. A stored one stays as it is. Returns whether it has them.
    pub fn add_diffs(&mut self) -> bool {
        if let Some(planned) = self.planned.as_ref().filter(|_| self.report.diffs.is_none()) {
            let diffs = report::diffs(planned.facts(&self.catalog), &planned.redactor, &planned.review, &self.report);
            self.report.diffs = Some(diffs);
        }
        self.report.diffs.is_some()
    }

    /// Calls `use_it` while the report holds no diffs.
    pub fn without_diffs<T>(&mut self, use_it: impl FnOnce(&mut Self) -> T) -> T {
        let diffs = self.report.diffs.take();
        let result = use_it(self);
        self.report.diffs = diffs;
        result
    }

    /// Records what differs from the approved plans, or from a report with diffs. The report gains no diffs by it.
    pub fn compare_with(&mut self, baseline: &Inputs) -> Result<(), Vec<InputError>> {
        let mut approved = Analysis::read(baseline, |types| (Catalog::for_types(self.inputs, types).0, Vec::new()))
            .map_err(|intake| intake.errors)?;
        if !approved.errors().is_empty() {
            return Err(approved.intake.errors);
        }
        let had_diffs = self.report.diffs.is_some();
        approved.add_diffs();
        self.add_diffs();
        let lacking = |inputs: &Inputs| Vec::from_iter(inputs.plans.first().map(|file| file.error(Problem::NoDiffs)));
        let redactors = self
            .planned
            .iter()
            .map(|planned| &planned.redactor)
            .chain(approved.planned.iter().map(|planned| &planned.redactor));
        let hide = |text| redactors.clone().fold(text, |text, redactor| redactor.again(text));
        let since = match (&self.report.diffs, &approved.report.diffs) {
            (Some(own), Some(theirs)) => Ok(report::compare((&self.report, own), (&approved.report, theirs), &hide)),
            (None, _) => Err(lacking(self.inputs)),
            (_, None) => Err(lacking(baseline)),
        };
        self.report.diffs.take_if(|_| !had_diffs);
        since.map(|since| self.report.since_baseline = Some(since))
    }

    /// Records what these forbid, and returns whether there is any.
    pub fn deny(&mut self, denials: &[Denial]) -> bool {
        !denials.is_empty() && {
            report::deny(&mut self.report, denials, &self.catalog);
            !self.report.denied.is_empty()
        }
    }

    /// The whole report, fit to be stored.
    pub fn complete(&mut self) -> &Report {
        self.add_links();
        if let Some(planned) = self.planned.as_ref().filter(|_| !self.has_fragile) {
            let found = fragile::fragile(&World::new(planned.facts(&self.catalog)), &planned.order());
            self.report.fragile = found.into_iter().map(report::fragile).collect();
            self.has_fragile = true;
        }
        &self.report
    }

    /// Judges the plan again as if these resources were replaced too. With none, it is the plan alone again.
    pub fn what_if(&mut self, asked: &[Id]) -> Result<(), WhatIfError> {
        let planned = self.planned.as_mut().ok_or(WhatIfError::NoPlan)?;
        let mut asked = asked.to_vec();
        asked.sort_unstable();
        asked.dedup();
        asked.retain(|&id| {
            planned.plans.resources.get(id).is_some_and(|resource| resource.managed && resource.exists())
        });
        planned.link_fully(&self.catalog);
        let report = planned.report(&self.catalog, &asked, &self.intake);
        let Report { links, references, fragile, since_baseline, diffs, .. } = std::mem::take(&mut self.report);
        self.report = Report { links, references, fragile, since_baseline, diffs, ..report };
        Ok(())
    }

    /// The resources that an address means, in every plan. Without its key, it means every instance.
    pub fn resolve(&self, address: &str) -> Result<Vec<Id>, WhatIfError> {
        let plans = &self.planned.as_ref().ok_or(WhatIfError::NoPlan)?.plans;
        let candidates = (0..plans.workspaces.len()).flat_map(|workspace| plans.starting_with(workspace, address));
        let is_meant = |id: &Id| {
            let resource = &plans.resources[*id];
            resource.managed
                && resource.deposed.is_none()
                && (resource.address == address || resource.address[address.len()..] == *resource.key())
        };
        let (existing, new): (Vec<Id>, Vec<Id>) =
            candidates.filter(is_meant).partition(|&id| plans.resources[id].exists());
        if !existing.is_empty() {
            return Ok(existing);
        }
        let address = printable(address).into_owned();
        if !new.is_empty() {
            return Err(WhatIfError::NotCreated(address));
        }
        // Shells eat quotes, and people leave out modules.
        let block = plan::address::block(plan::address::split_module(&address).1);
        let near: Vec<String> =
            plans.resources.iter().filter(|r| r.local_block() == block).map(|r| format!("`{}`", r.address)).collect();
        let hint = if near.is_empty() {
            String::new()
        } else {
            format!(" There {} {}.", if near.len() == 1 { "is" } else { "are" }, short_list(near.into_iter(), 3))
        };
        Err(WhatIfError::NotFound { address, hint })
    }

    /// The resources with a value that holds this lower-case word and is not hidden. A stored report has none.
    pub fn holding(&self, word: &str) -> Vec<Id> {
        let Some(Planned { plans, redactor, .. }) = &self.planned else { return Vec::new() };
        let holds = |id: &Id| {
            let (before, after) = redactor.sides(&plans.resources[*id]);
            redactor.shows(before, word) || (!std::ptr::eq(before.value, after.value) && redactor.shows(after, word))
        };
        (0..plans.resources.len()).filter(holds).collect()
    }

    /// What the cloud calls the resource. The diffs hold that for every resource.
    pub fn real_name(&self, id: Id) -> Option<crate::Redacted> {
        let planned = self.planned.as_ref()?;
        report::real_name(planned.facts(&self.catalog), &planned.redactor, id)
    }

    /// The lines of source that are about the resource.
    pub fn excerpts(&self, id: Id) -> Vec<report::Excerpt> {
        self.planned.as_ref().map(|planned| report::excerpts(&planned.plans, &planned.redactor, id)).unwrap_or_default()
    }

    /// The root module's folder, as its files were given. `None` without source, or if that is a saved plan.
    pub fn root_folder(&self, plan: usize) -> Option<&str> {
        let source = self.planned.as_ref()?.plans.workspaces.get(plan)?.config.source.as_ref()?;
        (!source.is_saved_plan).then_some(&source.root)
    }

    /// The diff is for `patch -p1` in `folder`.
    pub fn safe_fixes(&self, plan: usize, folder: &str) -> Result<SafeFixes, String> {
        let Planned { plans, redactor, safe, .. } =
            self.planned.as_ref().ok_or("a fix needs the plan, and this is a stored report.")?;
        let mut edits = Vec::from_iter(SafeEdits::of(&safe.all, plan));
        let shown = Patch::new(plans, redactor, plan, &edits)?;
        edits.extend(SafeEdits::of(&safe.unshown, plan));
        let rewrites = Patch::new(plans, redactor, plan, &edits)?.rewrites();
        let rewrites = rewrites
            .map_err(|path| format!("{}: the fixes would break this file, so none is offered.", printable(&path)))?;
        if shown.holds_secret() {
            return Ok(SafeFixes { diff: String::new(), rewrites });
        }
        Ok(SafeFixes { diff: shown.diff(folder), rewrites })
    }

    /// The first lines of a resource's diff. `None` for a stored report, which holds no values.
    pub fn diff(&self, id: Id, with_unchanged: bool) -> Option<Diff> {
        self.diff_up_to(id, with_unchanged, diff::FIRST_LINES)
    }

    pub fn diff_up_to(&self, id: Id, with_unchanged: bool, most_lines: usize) -> Option<Diff> {
        let planned = self.planned.as_ref()?;
        let resource = planned.plans.resources.get(id)?;
        Some(diff::diff(resource, &planned.redactor, &self.catalog.diff, with_unchanged, most_lines))
    }
}

/// The report on the plans, by a catalog that is kept for the next ones.
#[cfg(test)]
pub(crate) fn judge(inputs: &Inputs, catalog: &Catalog) -> Report {
    let plan::Loaded { plans, intake, .. } = plan::load(inputs);
    assert!(intake.errors.is_empty(), "{:?}", intake.errors);
    Planned::new(plans, catalog).report_on_plan(catalog, &intake)
}

impl<'a> Planned<'a> {
    fn new(plans: Plans<'a>, catalog: &Catalog) -> Self {
        let types = Types::new(&plans, catalog);
        let links = Links::new(&plans, catalog, &types);
        let (redactor, sequence) = (Redactor::new(&plans, catalog), Sequence::new(&plans, &Supposed::default()));
        Self {
            plans,
            types,
            links,
            redactor,
            sequence,
            review: Review::default(),
            safe: SafeEdits::default(),
            is_fully_linked: false,
        }
    }

    fn facts<'c>(&'c self, catalog: &'c Catalog) -> Facts<'c> {
        Facts { plans: &self.plans, catalog, types: &self.types, links: &self.links }
    }

    fn order(&self) -> Order<'_> {
        Order::of(&self.plans, self.sequence.clone())
    }

    fn report(&mut self, catalog: &Catalog, asked: &[Id], intake: &Intake) -> Report {
        let (world, order) = (World::new(self.facts(catalog)), self.order());
        let assessment = simulation::assess(&world, &order, asked);
        let fixes = fix::suggest(&world, &order, &assessment, &self.redactor);
        let review = review::review(world.facts(), &self.redactor, &assessment.causes);
        let report = Writer::new(world.facts(), &self.redactor, &assessment, &fixes, &review).write(asked, intake);
        drop((assessment, order, world));
        (self.review, self.safe) = (review, fixes.safe);
        report
    }

    fn link_fully(&mut self, catalog: &Catalog) {
        if !std::mem::replace(&mut self.is_fully_linked, true) {
            self.links.infer(&self.plans, catalog, &self.types, &Vec::from_iter(0..self.plans.resources.len()));
        }
    }

    /// Infers links only where they can matter: to what changes, and then to what that harms.
    fn report_on_plan(&mut self, catalog: &Catalog, intake: &Intake) -> Report {
        const ROUNDS: usize = 4;
        let resources = &self.plans.resources;
        let may_harm =
            |resource: &Resource| resource.action.changes() && resource.exists() && !only_sets_tags(resource, catalog);
        let mut is_linked: Vec<bool> = resources.iter().map(may_harm).collect();
        let mut waiting: Vec<Id> = (0..resources.len()).filter(|&id| is_linked[id]).collect();
        let order = Order::of(&self.plans, self.sequence.clone());
        for round in 0..=ROUNDS {
            // Each round passes over every resource, so the first already covers what rules alone find harmed.
            let reached = simulation::reached(&World::new(self.facts(catalog)), &order);
            waiting.extend(reached.into_iter().filter(|&id| !std::mem::replace(&mut is_linked[id], true)));
            if round == ROUNDS {
                (waiting, self.is_fully_linked) = ((0..resources.len()).collect(), true);
            }
            waiting.sort_unstable();
            let size = self.links.size();
            self.links.infer(&self.plans, catalog, &self.types, &std::mem::take(&mut waiting));
            if self.links.size() == size {
                break;
            }
        }
        drop(order);
        self.report(catalog, &[], intake)
    }
}

/// The commonest update of all takes nothing away, so inference has nothing to find in it. Rules still apply.
fn only_sets_tags(resource: &Resource, catalog: &Catalog) -> bool {
    let keeps_every_tag = |name: &&str| {
        let (before, after) = (resource.before.get(name), resource.after().get(name));
        catalog.inference.is_tag(name)
            && before.items().is_empty()
            && before.entries().iter().all(|(key, _)| after.entry(key).is_some())
    };
    let changed = resource.changed_attributes();
    resource.action == Action::Update && !changed.is_empty() && changed.iter().all(keeps_every_tag)
}
