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
        json.object(|json, key| match key.as_ref() {
            "instances" => json
                .spanned(|json| json.list(|json| push(&mut instances, instance(json)?)))
                .map(|((), text)| instances_text = text),
            _ => naming.read(&key, json),
        })?;
        if json.offset() - start - instances_text.len() > MAX_SHARED_LENGTH {
            return Err(Fault::WrongShape(start));
        }
        instances.into_iter().try_for_each(|(index, instance)| {
            let Name { address, type_name, managed, .. } = Naming { index, ..naming.clone() }.finish();
            push(&mut resources, Resource { address, type_name, managed, ..instance })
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
            "attributes" => resource.before = change::attributes(json)?,
            "sensitive_attributes" => sensitive_paths = json.value()?,
            "dependencies" | "depends_on" => resource.depends_on = sorted(json.value()?),
            _ => drop(json.skip()?),
        }
        Ok(())
    })?;
    resource.before_sensitive = mask_from_paths(&resource.before, &Vec::from_iter(sensitive_paths.items()), 0);
    Ok((index, resource))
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
