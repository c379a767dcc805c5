//! The values of a state or of `planned_values`, as `show -json` writes them.

use super::change::mask;
use super::naming::{MAX_SHARED_LENGTH, Name, Naming};
use crate::json::scan::compare;
use crate::json::{Cursor, Fault, Read, push};
use crate::sort::SmallSort;
use crate::value::Value;

#[derive(Default)]
pub struct State<'a> {
    pub entries: Vec<StateEntry<'a>>,
    pub outputs: Value<'a>,
}

pub struct StateEntry<'a> {
    pub name: Name<'a>,
    pub contents: Contents<'a>,
}

#[derive(Default)]
pub struct Contents<'a> {
    /// An offset: the values are read only if the plan does not repeat them.
    pub values_at: Option<usize>,
    pub sensitive: Value<'a>,
    pub depends_on: Value<'a>,
    pub is_tainted: bool,
    pub provider: Value<'a>,
}

impl<'a> State<'a> {
    /// Reads `prior_state`. `None` if it has no values.
    pub fn prior(json: &mut Cursor<'a>) -> Read<Option<Self>> {
        let mut state = None;
        json.object(|json, key| match key.as_ref() {
            "values" if json.peek() == Some(b'{') => Self::values(json).map(|values| state = Some(values)),
            _ => json.skip().map(drop),
        })?;
        Ok(state)
    }

    pub fn values(json: &mut Cursor<'a>) -> Read<Self> {
        let mut state = Self::default();
        json.object(|json, key| match key.as_ref() {
            "root_module" => state.module(json),
            "outputs" => json.value().map(|outputs| state.outputs = outputs),
            _ => json.skip().map(drop),
        })?;
        Ok(state)
    }

    fn module(&mut self, json: &mut Cursor<'a>) -> Read {
        let (start, mut address, mut own) = (json.offset(), Value::Null, Vec::new());
        json.object(|json, key| match key.as_ref() {
            "address" => json.value().map(|value| address = value),
            "resources" => json.list(|json| push(&mut own, entry(json)?)),
            "child_modules" => json.list(|json| self.module(json)),
            _ => json.skip().map(drop),
        })?;
        let module = address.into_text().unwrap_or_default();
        for (mut naming, contents) in own {
            // Terraform 0.12 leaves the module and the key out of the address.
            let is_whole =
                |written: &str| written.starts_with(&*module) && (naming.index.is_null() || written.ends_with(']'));
            if !naming.address.as_deref().is_some_and(is_whole) {
                if module.len() > MAX_SHARED_LENGTH {
                    return Err(Fault::WrongShape(start));
                }
                (naming.address, naming.module) = (None, module.clone());
            }
            push(&mut self.entries, StateEntry { name: naming.finish(), contents })?;
        }
        Ok(())
    }
}

fn entry<'a>(json: &mut Cursor<'a>) -> Read<(Naming<'a>, Contents<'a>)> {
    let start = json.offset();
    let (mut naming, mut contents) = (Naming::default(), Contents::default());
    json.object(|json, key| match key.as_ref() {
        "values" => {
            contents.values_at = Some(json.offset());
            json.skip().map(drop)
        }
        "sensitive_values" => mask(json).map(|mask| contents.sensitive = mask),
        "tainted" => json.value().map(|flag| contents.is_tainted = flag.is_true()),
        "provider_name" => json.value().map(|name| contents.provider = name),
        "depends_on" => json.value().map(|names| contents.depends_on = sorted(names)),
        _ => naming.read(&key, json),
    })?;
    if naming.is_blank() { Err(Fault::WrongShape(start)) } else { Ok((naming, contents)) }
}

pub fn sorted(mut names: Value<'_>) -> Value<'_> {
    if let Value::List(items) = &mut names {
        items.order_by(|a, b| {
            a.as_str().zip(b.as_str()).map_or_else(|| a.as_str().cmp(&b.as_str()), |(a, b)| compare(a, b))
        });
    }
    names
}
