//! A document becomes a workspace and its resources.

use std::borrow::Cow;
use std::cmp::Ordering;

use foldhash::HashMap;

use super::config::Config;
use super::naming::{Name, clean};
use super::state::{State, StateEntry};
use super::{Action, Gap, Resource, Workspace, change, checks, raw_state};
use crate::input::Problem;
use crate::input::document::{Document, Kind, Sections};
use crate::json::scan::compare;
use crate::json::{Cursor, Read};
use crate::sort::SmallSort;
use crate::value::Value;
use crate::version::Range;

const MAX_VERSION_LENGTH: usize = 24;

/// The sections that make up most of a plan's text.
#[derive(Default)]
pub struct PlanSections<'a> {
    changes: Vec<Resource<'a>>,
    state: Option<State<'a>>,
    configuration: Value<'a>,
    /// Before 0.15, only these say which outputs are sensitive.
    planned_outputs: Value<'a>,
}

impl<'a> Sections<'a> for PlanSections<'a> {
    fn read(&mut self, key: &str, json: &mut Cursor<'a>) -> Read {
        match key {
            "resource_changes" => self.changes = change::changes(json)?,
            "prior_state" => self.state = State::prior(json)?,
            "configuration" => self.configuration = json.value()?,
            "planned_values" => json.object(|json, key| match key.as_ref() {
                "outputs" => json.value().map(|outputs| self.planned_outputs = outputs),
                _ => json.skip().map(drop),
            })?,
            _ => drop(json.skip()?),
        }
        Ok(())
    }
}

/// The resources come sorted, so that nothing depends on the order in the file.
pub fn read<'a>(
    document: &Document<'a>,
    sections: PlanSections<'a>,
) -> Result<(Workspace<'a>, Vec<Resource<'a>>), Problem> {
    document.check_format()?;
    let version = document.section("terraform_version", Cursor::value)?;
    let mut workspace = Workspace {
        is_state: document.kind != Kind::Plan,
        tool_version: version.as_str().filter(|version| version.len() <= MAX_VERSION_LENGTH).map(str::to_owned),
        ..Workspace::default()
    };
    let mut resources = match document.kind {
        Kind::RawState => {
            workspace.outputs.push(document.section("outputs", Cursor::value)?);
            let mut resources = document.section("resources", raw_state::resources)?;
            sort(&mut resources);
            resources
        }
        Kind::State => {
            let mut resources = Vec::new();
            add_state(document.section("values", State::values)?, &mut workspace, &mut resources, document)?;
            sort(&mut resources);
            resources
        }
        Kind::Plan | Kind::Report => read_plan(document, sections, &mut workspace)?,
    };
    workspace.is_opentofu = is_opentofu(document, &workspace, &resources);
    workspace.data_sources.extend(resources.extract_if(.., |r| !r.managed && !r.action.changes()));
    workspace.find_blocks(&resources);
    Ok((workspace, resources))
}

/// OpenTofu may take providers from either registry. Its plans also lack `complete`, which Terraform writes since 1.8.
fn is_opentofu(document: &Document, workspace: &Workspace, resources: &[Resource]) -> bool {
    let version = workspace.tool_version.as_deref().and_then(Range::parse);
    let is_recent = version.zip(Range::parse(">= 1.8")).is_some_and(|(version, recent)| recent.covers(&version));
    let has = |key| !document.text_of(key).is_empty();
    resources.iter().any(|resource| resource.provider().contains("registry.opentofu."))
        || (is_recent && has("errored") && has("timestamp") && !has("complete") && !has("applyable"))
}

fn read_plan<'a>(
    document: &Document<'a>,
    sections: PlanSections<'a>,
    workspace: &mut Workspace<'a>,
) -> Result<Vec<Resource<'a>>, Problem> {
    let mut resources = sections.changes;
    let planned = resources.len();
    workspace.config = Config::new(sections.configuration);
    workspace.variables = document.section("variables", Cursor::value)?;
    workspace.output_changes = document.section("output_changes", Cursor::value)?;
    workspace.outputs.push(sections.planned_outputs);
    workspace.checks = checks::checks(document.section("checks", Cursor::value)?);
    for key in ["action_invocations", "deferred_action_invocations"] {
        let address =
            |entry: &Value<'a>| clean(entry.entry("action_invocation").unwrap_or(entry).get("address").clone());
        let invoked: Value = document.section(key, Cursor::value)?;
        workspace
            .invoked
            .extend(invoked.items().iter().map(|entry| address(entry).unwrap_or("action".into()).into_owned()));
    }
    workspace.deferred = document.section("deferred_changes", change::deferred_changes)?;

    let has_state = sections.state.is_some();
    // Without a state, the unchanged resources that a tool trimmed away may still be among the planned values.
    let state = sections.state.map_or_else(|| document.section("planned_values", State::values), Ok)?;
    add_state(state, workspace, &mut resources, document)?;
    add_drift(document.section("resource_drift", change::changes)?, workspace, &mut resources[..planned]);

    let deferred: foldhash::HashSet<&str> = workspace.deferred.iter().map(|entry| entry.address.as_ref()).collect();
    let unplanned = resources[planned..].iter().filter(|r| r.managed && !deferred.contains(r.address.as_ref())).count();
    let had_objects = resources.iter().any(|resource| resource.managed && resource.exists());
    let lists_unchanged = resources.iter().any(|resource| !resource.action.changes());
    let gaps = &mut workspace.gaps;
    if document.text_of("errored") == "true" {
        gaps.push(Gap::Errored);
    } else if unplanned > 0 {
        gaps.push(if planned == 0 && has_state { Gap::RefreshOnly } else { Gap::Unplanned(unplanned) });
    } else if document.text_of("complete") == "false" && deferred.is_empty() {
        gaps.push(Gap::Incomplete);
    }
    if !deferred.is_empty() {
        gaps.push(Gap::Deferred(workspace.deferred.len()));
    }
    if !has_state && had_objects && !lists_unchanged {
        gaps.push(Gap::Trimmed);
    }
    // The planned ones were sorted to meet the state.
    if resources.len() > planned {
        sort(&mut resources);
    }
    Ok(resources)
}

fn order_of(resource: &Resource, address: &str, deposed: &Option<Cow<str>>) -> Ordering {
    compare(&resource.address, address).then_with(|| resource.deposed.cmp(deposed))
}

fn sort(resources: &mut [Resource]) {
    resources.order_by(|a, b| order_of(a, &b.address, &b.deposed));
}

/// The last of the sorted resources with this name. A state has much the same order, so it is mostly at `guess`.
fn place_of(name: &Name, sorted: &[Resource], guess: usize) -> Option<usize> {
    let order = |resource: &Resource| order_of(resource, &name.address, &name.deposed);
    let is_at = |at: usize| sorted.get(at).is_some_and(|resource| order(resource).is_eq());
    if is_at(guess) && !is_at(guess + 1) {
        return Some(guess);
    }
    sorted.partition_point(|resource| order(resource).is_le()).checked_sub(1).filter(|&at| is_at(at))
}

/// Gives planned resources their dependencies, and adds those that only the state has.
fn add_state<'a>(
    state: State<'a>,
    workspace: &mut Workspace<'a>,
    resources: &mut Vec<Resource<'a>>,
    document: &Document<'a>,
) -> Result<(), Problem> {
    sort(resources);
    let (planned, mut next) = (resources.len(), 0);
    let mut is_taken = vec![false; planned];
    for StateEntry { name, contents } in state.entries {
        let place = place_of(&name, &resources[..planned], next).inspect(|at| next = at + 1);
        let place = place.filter(|&at| !std::mem::replace(&mut is_taken[at], true));
        let at = place.unwrap_or(resources.len());
        if place.is_none() {
            resources.push(Resource {
                address: name.address,
                deposed: name.deposed,
                type_name: name.type_name,
                managed: name.managed,
                action: Action::Unplanned,
                is_tainted: contents.is_tainted,
                provider: contents.provider.into_text(),
                before: document.read_at(contents.values_at, change::attributes)?,
                ..Resource::default()
            });
        }
        resources[at].before_sensitive.add_marks(contents.sensitive);
        resources[at].depends_on = contents.depends_on;
    }
    workspace.outputs.push(state.outputs);
    Ok(())
}

fn add_drift<'a>(drift: Vec<Resource<'a>>, workspace: &mut Workspace<'a>, resources: &mut [Resource<'a>]) {
    let mut gone: HashMap<&str, &Resource> = drift
        .iter()
        .filter(|entry| entry.action == Action::Delete)
        .map(|entry| (entry.address.as_ref(), entry))
        .collect();
    for resource in resources.iter_mut().filter(|resource| resource.action == Action::Create) {
        if let Some(entry) = gone.remove(resource.address.as_ref()) {
            resource.vanished = entry.before.clone();
        }
    }
    workspace.drift = drift;
}
