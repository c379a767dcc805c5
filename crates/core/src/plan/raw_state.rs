//! The resources of a `.tfstate` file.

use std::borrow::Cow;

use super::naming::{MAX_SHARED_LENGTH, Name, Naming, clean};
use super::state::sorted;
use super::{Action, Resource, change};
use crate::json::{Cursor, Fault, Read, push};
use crate::value::Value;

/// Reads the `resources` section.
pub fn resources<'a>(json: &mut Cursor<'a>) -> Read<Vec<Resource<'a>>> {
    let mut resources = Vec::new();
    json.list(|json| {
        let mut naming = Naming::default();
        let (start, mut instances, mut instances_text) = (json.offset(), Vec::new(), "");
        let mut provider = None;
        json.object(|json, key| match key.as_ref() {
            "instances" => json
                .spanned(|json| json.list(|json| push(&mut instances, instance(json)?)))
                .map(|((), text)| instances_text = text),
            "provider" => json.value().map(|name| provider = name.into_text()),
            _ => naming.read(&key, json),
        })?;
        if json.offset() - start - instances_text.len() > MAX_SHARED_LENGTH {
            return Err(Fault::WrongShape(start));
        }
        instances.into_iter().try_for_each(|(index, instance)| {
            let Name { address, type_name, managed, .. } = Naming { index, ..naming.clone() }.finish();
            push(&mut resources, Resource { address, type_name, managed, provider: provider.clone(), ..instance })
        })
    })?;
    Ok(resources)
}

/// Its key, and all of the resource but its name.
fn instance<'a>(json: &mut Cursor<'a>) -> Read<(Value<'a>, Resource<'a>)> {
    let (mut index, mut sensitive_paths) = (Value::Null, Value::Null);
    let mut resource = Resource { action: Action::Unplanned, ..Resource::default() };
    json.object(|json, key| {
        match key.as_ref() {
            "index_key" => index = json.value()?,
            "deposed" => resource.deposed = clean(json.value()?),
            "attributes" | "attributes_flat" => resource.before = change::attributes(json)?,
            "status" => resource.is_tainted = json.value()?.as_str() == Some("tainted"),
            "create_before_destroy" => resource.creates_first = json.value()?.is_true(),
            "sensitive_attributes" => sensitive_paths = json.value()?,
            "dependencies" | "depends_on" => resource.depends_on = sorted(json.value()?),
            _ => drop(json.skip()?),
        }
        Ok(())
    })?;
    if let Value::Map(attributes) = &mut resource.before {
        attributes.iter_mut().for_each(|(_, value)| unwrap_dynamic(value, false));
    }
    resource.before_sensitive = mask_from_paths(&resource.before, &Vec::from_iter(sensitive_paths.items()), 0);
    Ok((index, resource))
}

/// A state writes a dynamically typed attribute as `{value, type}`. Sensitive paths and rules know only its value.
fn unwrap_dynamic(value: &mut Value, is_block: bool) {
    if is_wrapper(value, is_block)
        && let Value::Map(entries) = value
    {
        *value = std::mem::take(&mut entries[1].1);
    }
    match value {
        Value::List(items) => items.iter_mut().for_each(|item| unwrap_dynamic(item, true)),
        Value::Map(entries) => entries.iter_mut().for_each(|(_, inner)| unwrap_dynamic(inner, false)),
        _ => {}
    }
}

fn is_wrapper(value: &Value, is_block: bool) -> bool {
    let [(first, written), (second, inner)] = value.entries() else { return false };
    let fits = match (written.as_str().or(written.at(0).as_str()), inner) {
        // A block may really have the arguments `type = "string"` and `value`.
        _ if is_block && written.items().is_empty() => false,
        (Some("string"), Value::Text(_) | Value::Null) | (Some("number"), Value::Number(_) | Value::Null) => true,
        (Some("bool"), Value::Bool(_) | Value::Null) | (Some("dynamic"), Value::Null) => true,
        (Some("list" | "set" | "tuple"), Value::List(_) | Value::Null)
        | (Some("map" | "object"), Value::Map(_) | Value::Null) => written.items().len() > 1,
        _ => false,
    };
    first == "type" && second == "value" && fits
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
    let has = |key: &str| value.entry(key).is_some() || key.parse().is_ok_and(|at: usize| at < value.items().len());
    match value {
        _ if paths.is_empty() => Value::Null,
        // A path that leads nowhere may mean a form of the value that we do not know, so all of it is hidden.
        _ if depth > 0 && !by_step.keys().all(|key| has(key)) => Value::Bool(true),
        Value::List(items) => {
            Value::List(items.iter().enumerate().map(|(at, item)| beneath(item, &at.to_string())).collect())
        }
        Value::Map(entries) => {
            Value::Map(entries.iter().map(|(key, inner)| (key.clone(), beneath(inner, key))).collect())
        }
        _ => Value::Bool(true),
    }
}
