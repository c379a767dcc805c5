//! The JSON of plans and states, as Terraform writes it. Fields are loose, since trimmed files must open.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Action, Resource, address};
use crate::text::{hcl_string, printable};
use crate::value::{Step, Value};

/// A part that stays text until it is needed.
#[derive(Default, Clone, Copy, Deserialize)]
pub struct Unopened<'a>(#[serde(borrow)] Option<&'a RawValue>);

impl<'a> Unopened<'a> {
    fn text(self) -> &'a str {
        self.0.map_or("null", RawValue::get)
    }

    fn open(self) -> serde_json::Result<Value<'a>> {
        serde_json::from_str(self.text())
    }

    /// Most masks only repeat the value's shape.
    fn open_mask(self) -> serde_json::Result<Value<'a>> {
        if self.text().contains("true") { self.open() } else { Ok(Value::Null) }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct Change<'a> {
    address: Value<'a>,
    module_address: Value<'a>,
    mode: Value<'a>,
    r#type: Value<'a>,
    name: Value<'a>,
    index: Value<'a>,
    deposed: Value<'a>,
    previous_address: Value<'a>,
    action_reason: Value<'a>,
    change: Option<Sides<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Sides<'a> {
    actions: Value<'a>,
    before: Unopened<'a>,
    after: Unopened<'a>,
    after_unknown: Unopened<'a>,
    before_sensitive: Unopened<'a>,
    after_sensitive: Unopened<'a>,
    replace_paths: Value<'a>,
    importing: Value<'a>,
}

fn clean(value: Value<'_>) -> Option<Cow<'_, str>> {
    let text = value.into_text().filter(|text| !text.is_empty())?;
    Some(match printable(&text) {
        Cow::Owned(escaped) => Cow::Owned(escaped),
        Cow::Borrowed(_) => text,
    })
}

fn is_managed(mode: &Value) -> bool {
    matches!(mode.as_str(), None | Some("managed"))
}

fn build_address(module: &str, mode: &Value, type_name: &Value, name: &Value, index: &Value) -> String {
    let key = match index {
        Value::Text(key) => format!("[{}]", hcl_string(key)),
        other => other.scalar().map(|number| format!("[{number}]")).unwrap_or_default(),
    };
    let mode = if is_managed(mode) { "" } else { "data." };
    let (type_name, name) = (type_name.as_str().unwrap_or("unknown"), name.as_str().unwrap_or("unnamed"));
    printable(&address::join(module, &format!("{mode}{type_name}.{name}{key}"))).into_owned()
}

fn type_of<'a>(written: Value<'a>, address: &str) -> Cow<'a, str> {
    clean(written).unwrap_or_else(|| {
        let local = address::split_module(address).1;
        Cow::Owned(local.trim_start_matches("data.").split('.').next().unwrap_or_default().to_owned())
    })
}

impl<'a> Change<'a> {
    pub fn into_resource(self) -> serde_json::Result<Resource<'a>> {
        let module = self.module_address.as_str().unwrap_or_default();
        let address = clean(self.address)
            .unwrap_or_else(|| build_address(module, &self.mode, &self.r#type, &self.name, &self.index).into());
        let sides = self.change.unwrap_or_default();
        let action = Action::from_words(&sides.actions);
        // Tools that trim plans may keep only one side of a no-op.
        let before = if action == Action::NoOp && sides.before.0.is_none() { sides.after } else { sides.before };
        let same = before.text() == sides.after.text() || (action == Action::NoOp && sides.after.0.is_none());
        let steps = |path: &Value| path.items().iter().map_while(Step::from_value).collect::<Vec<_>>();
        Ok(Resource {
            type_name: type_of(self.r#type, &address),
            managed: is_managed(&self.mode) && action != Action::Read,
            address,
            deposed: clean(self.deposed),
            action,
            reason: clean(self.action_reason),
            before: before.open()?,
            after: if same { None } else { Some(sides.after.open()?) },
            unknown: sides.after_unknown.open_mask()?,
            before_sensitive: sides.before_sensitive.open_mask()?,
            after_sensitive: sides.after_sensitive.open_mask()?,
            replace_paths: sides.replace_paths.items().iter().map(steps).filter(|path| !path.is_empty()).collect(),
            moved_from: clean(self.previous_address),
            imported: !sides.importing.is_null(),
            ..Resource::default()
        })
    }
}

/// `prior_state`, or all of `show -json` for a state.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct State<'a> {
    pub values: Option<Values<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct Values<'a> {
    root_module: Option<Module<'a>>,
    pub outputs: Value<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Module<'a> {
    address: Value<'a>,
    resources: Option<Vec<Stored<'a>>>,
    child_modules: Option<Vec<Module<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Stored<'a> {
    address: Value<'a>,
    mode: Value<'a>,
    r#type: Value<'a>,
    name: Value<'a>,
    index: Value<'a>,
    deposed_key: Value<'a>,
    values: Unopened<'a>,
    sensitive_values: Unopened<'a>,
    depends_on: Value<'a>,
}

/// A resource of the state, whose values are opened only if the plan does not repeat them.
pub struct StateEntry<'a> {
    pub address: Cow<'a, str>,
    pub deposed: Option<Cow<'a, str>>,
    pub depends_on: Value<'a>,
    managed: bool,
    type_name: Value<'a>,
    values: Unopened<'a>,
    sensitive: Unopened<'a>,
}

impl<'a> StateEntry<'a> {
    pub fn mask(&self) -> serde_json::Result<Value<'a>> {
        self.sensitive.open_mask()
    }

    pub fn into_resource(self) -> serde_json::Result<Resource<'a>> {
        Ok(Resource {
            before_sensitive: self.mask()?,
            type_name: type_of(self.type_name, &self.address),
            address: self.address,
            deposed: self.deposed,
            managed: self.managed,
            action: Action::Unplanned,
            before: self.values.open()?,
            depends_on: self.depends_on,
            ..Resource::default()
        })
    }
}

fn sorted(mut names: Value<'_>) -> Value<'_> {
    if let Value::List(items) = &mut names {
        items.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
    }
    names
}

impl<'a> Values<'a> {
    pub fn take_entries(&mut self) -> impl Iterator<Item = StateEntry<'a>> + use<'a> {
        let mut pending: Vec<Module> = self.root_module.take().into_iter().collect();
        let modules = std::iter::from_fn(move || {
            let module = pending.pop()?;
            pending.extend(module.child_modules.into_iter().flatten());
            Some((module.address.into_text().unwrap_or_default(), module.resources))
        });
        modules.flat_map(|(module, resources)| {
            resources.into_iter().flatten().map(move |stored| stored.into_entry(&module))
        })
    }
}

impl<'a> Stored<'a> {
    fn into_entry(self, module: &str) -> StateEntry<'a> {
        // Terraform 0.12 leaves the module and the key out of the address.
        let is_whole =
            |written: &Cow<str>| written.starts_with(module) && (self.index.is_null() || written.ends_with(']'));
        let address = clean(self.address).filter(is_whole);
        StateEntry {
            address: address
                .unwrap_or_else(|| build_address(module, &self.mode, &self.r#type, &self.name, &self.index).into()),
            deposed: clean(self.deposed_key),
            depends_on: sorted(self.depends_on),
            managed: is_managed(&self.mode),
            type_name: self.r#type,
            values: self.values,
            sensitive: self.sensitive_values,
        }
    }
}

/// A resource block in a `.tfstate` file.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct RawBlock<'a> {
    module: Value<'a>,
    mode: Value<'a>,
    r#type: Value<'a>,
    name: Value<'a>,
    instances: Option<Vec<RawInstance<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct RawInstance<'a> {
    index_key: Value<'a>,
    deposed: Value<'a>,
    attributes: Value<'a>,
    sensitive_attributes: Value<'a>,
    dependencies: Value<'a>,
}

/// A mask for `value` from the state file's sensitive paths, of which `depth` steps are already taken.
fn mask_from_paths<'a>(value: &Value<'a>, paths: &[&Value], depth: usize) -> Value<'a> {
    let mut by_step = std::collections::BTreeMap::<Cow<str>, Vec<&Value>>::new();
    for path in paths {
        let step = path.at(depth).get("value");
        match step.entry("value").unwrap_or(step).scalar() {
            Some(key) => by_step.entry(key).or_default().push(path),
            // The path ends here, or goes on into a set.
            None => return Value::Bool(true),
        }
    }
    let beneath = |inner: &Value<'a>, key: &str| {
        by_step.get(key).map_or(Value::Null, |paths| mask_from_paths(inner, paths, depth + 1))
    };
    match value {
        _ if paths.is_empty() => Value::Null,
        Value::List(items) => {
            Value::List(items.iter().enumerate().map(|(at, item)| beneath(item, &at.to_string())).collect())
        }
        Value::Map(entries) => {
            Value::Map(entries.iter().map(|(key, inner)| (key.clone(), beneath(inner, key))).collect())
        }
        _ => Value::Bool(true),
    }
}

impl<'a> RawBlock<'a> {
    pub fn into_resources(self) -> impl Iterator<Item = Resource<'a>> {
        self.instances.into_iter().flatten().map(move |instance| {
            let module = self.module.as_str().unwrap_or_default();
            let address = build_address(module, &self.mode, &self.r#type, &self.name, &instance.index_key);
            let paths: Vec<&Value> = instance.sensitive_attributes.items().iter().collect();
            Resource {
                type_name: type_of(self.r#type.clone(), &address),
                address: address.into(),
                deposed: clean(instance.deposed),
                managed: is_managed(&self.mode),
                action: Action::Unplanned,
                before_sensitive: mask_from_paths(&instance.attributes, &paths, 0),
                before: instance.attributes,
                depends_on: sorted(instance.dependencies),
                ..Resource::default()
            }
        })
    }
}
