//! A document becomes a workspace and its resources.

use std::fmt;

use foldhash::{HashMap, HashMapExt};
use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};

use super::config::Config;
use super::wire::{Change, RawBlock, State, StateEntry, Values};
use super::{Action, Gap, Resource, Workspace};
use crate::input::Problem;
use crate::input::documents::{Document, Kind};
use crate::text::{cut_end, printable};
use crate::value::Value;

/// `resource_changes` or `resource_drift`, converted entry by entry so that errors keep their position.
#[derive(Default)]
struct Changes<'a>(Vec<Resource<'a>>);

impl<'de> Deserialize<'de> for Changes<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Changes::default())
    }
}

impl<'de> Visitor<'de> for Changes<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list of changes")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut access: A) -> Result<Self, A::Error> {
        while let Some(change) = access.next_element::<Change>()? {
            self.0.push(change.into_resource().map_err(de::Error::custom)?);
        }
        Ok(self)
    }
}

/// The resources come sorted, so that nothing depends on the order in the file.
pub fn read<'a>(document: &Document<'a>) -> Result<(Workspace<'a>, Vec<Resource<'a>>), Problem> {
    document.check_format()?;
    let version: Value = document.section("terraform_version")?;
    let mut workspace = Workspace {
        is_state: document.kind != Kind::Plan,
        tool_version: version.as_str().map(|version| cut_end(&printable(version), 24)),
        is_opentofu: names_opentofu(document),
        ..Workspace::default()
    };
    let mut resources = match document.kind {
        Kind::RawState => {
            workspace.outputs.push(document.section("outputs")?);
            document.section::<Vec<RawBlock>>("resources")?.into_iter().flat_map(RawBlock::into_resources).collect()
        }
        Kind::State => {
            let mut resources = Vec::new();
            add_state(document.section("values")?, &mut workspace, &mut resources, document)?;
            resources
        }
        Kind::Plan | Kind::Report => read_plan(document, &mut workspace)?,
    };
    workspace.data_sources.extend(resources.extract_if(.., |r| !r.managed && !r.action.changes()));
    sort(&mut resources);
    Ok((workspace, resources))
}

/// Sorts through a list of indices: a resource is too large to move around cheaply.
fn sort(resources: &mut Vec<Resource>) {
    let mut order: Vec<usize> = (0..resources.len()).collect();
    order.sort_by_key(|&at| (&resources[at].address, &resources[at].deposed));
    *resources = order.into_iter().map(|at| std::mem::take(&mut resources[at])).collect();
}

/// Only the providers' registry tells OpenTofu from Terraform. The first provider named is enough.
fn names_opentofu(document: &Document) -> bool {
    let sections =
        ["resource_changes", "values", "resources", "prior_state"].iter().filter_map(|key| document.body.member(key));
    sections.into_iter().find_map(|section| {
        let mut hosts = section.text.match_indices("\"registry.").map(|(at, found)| &section.text[at + found.len()..]);
        hosts.find_map(|host| {
            (host.starts_with("opentofu.") || host.starts_with("terraform.")).then(|| host.starts_with('o'))
        })
    }) == Some(true)
}

fn read_plan<'a>(document: &Document<'a>, workspace: &mut Workspace<'a>) -> Result<Vec<Resource<'a>>, Problem> {
    let Changes(mut resources) = document.section("resource_changes")?;
    let planned = resources.len();
    workspace.config = Config::new(document.section("configuration")?);
    workspace.variables = document.section("variables")?;
    workspace.outputs.push(document.section("output_changes")?);

    let state = document.section::<State>("prior_state")?.values;
    let has_state = state.is_some();
    // Without a state, the unchanged resources that a tool trimmed away may still be among the planned values.
    let state = if has_state { state } else { document.section("planned_values")? };
    add_state(state, workspace, &mut resources, document)?;

    let Changes(drift) = document.section("resource_drift")?;
    add_drift(drift, workspace, &mut resources[..planned]);

    let flag = |key| document.body.member(key).map(|member| member.text);
    let unplanned = resources[planned..].iter().filter(|resource| resource.managed).count();
    let deferred = document.section::<Value>("deferred_changes")?.items().len();
    let had_objects = resources.iter().any(|resource| resource.managed && resource.exists());
    let lists_unchanged = resources.iter().any(|resource| !resource.action.changes());
    let gaps = &mut workspace.gaps;
    if flag("errored") == Some("true") {
        gaps.push(Gap::Errored);
    } else if unplanned > 0 {
        gaps.push(if planned == 0 { Gap::RefreshOnly } else { Gap::Unplanned(unplanned) });
    } else if flag("complete") == Some("false") && deferred == 0 {
        gaps.push(Gap::Incomplete);
    }
    if deferred > 0 {
        gaps.push(Gap::Deferred(deferred));
    }
    if !has_state && had_objects && !lists_unchanged {
        gaps.push(Gap::Trimmed);
    }
    Ok(resources)
}

/// Gives planned resources their dependencies, and adds those that only the state has.
fn add_state<'a>(
    values: Option<Values<'a>>,
    workspace: &mut Workspace<'a>,
    resources: &mut Vec<Resource<'a>>,
    document: &Document,
) -> Result<(), Problem> {
    let Some(mut values) = values else { return Ok(()) };
    let mut places = HashMap::with_capacity(resources.len());
    places.extend(resources.iter().enumerate().map(|(at, r)| ((r.address.clone(), r.deposed.clone()), at)));
    let mut add = |entry: StateEntry<'a>| {
        match places.get(&(entry.address.clone(), entry.deposed.clone())) {
            Some(&at) => {
                if resources[at].before_sensitive.is_null() {
                    resources[at].before_sensitive = entry.mask()?;
                }
                resources[at].depends_on = entry.depends_on;
            }
            None => resources.push(entry.into_resource()?),
        }
        Ok(())
    };
    values.take_entries().try_for_each(&mut add).map_err(|_: serde_json::Error| document.malformed())?;
    workspace.outputs.push(values.outputs);
    Ok(())
}

fn add_drift<'a>(drift: Vec<Resource<'a>>, workspace: &mut Workspace<'a>, resources: &mut [Resource<'a>]) {
    let gone: HashMap<&str, &Resource> = drift
        .iter()
        .filter(|entry| entry.action == Action::Delete)
        .map(|entry| (entry.address.as_ref(), entry))
        .collect();
    for resource in resources.iter_mut().filter(|resource| resource.action == Action::Create) {
        if let Some(entry) = gone.get(resource.address.as_ref()) {
            resource.vanished = entry.before.clone();
        }
    }
    workspace.drift = drift;
}
