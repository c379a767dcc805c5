//! The fields that name a resource. Any may be missing, since trimmed files must open.

use std::borrow::Cow;

use super::address;
use crate::json::{Cursor, Read};
use crate::text::{hcl_string, printable};
use crate::value::Value;

/// For what a state writes once and every address beneath it repeats. It keeps the work in line with the file.
pub const MAX_SHARED_LENGTH: usize = 8192;

#[derive(Default, Clone)]
pub struct Naming<'a> {
    pub address: Option<Cow<'a, str>>,
    pub module: Cow<'a, str>,
    pub mode: Option<Cow<'a, str>>,
    pub type_name: Option<Cow<'a, str>>,
    pub name: Option<Cow<'a, str>>,
    pub index: Value<'a>,
    pub deposed: Option<Cow<'a, str>>,
}

pub struct Name<'a> {
    pub address: Cow<'a, str>,
    pub deposed: Option<Cow<'a, str>>,
    pub type_name: Cow<'a, str>,
    pub managed: bool,
}

/// A non-empty string, made fit to print.
pub fn clean(value: Value<'_>) -> Option<Cow<'_, str>> {
    let text = value.into_text().filter(|text| !text.is_empty())?;
    Some(match printable(&text) {
        Cow::Owned(escaped) => Cow::Owned(escaped),
        Cow::Borrowed(_) => text,
    })
}

impl<'a> Naming<'a> {
    /// Reads the value under this key, or skips it if it names nothing.
    pub fn read(&mut self, key: &str, json: &mut Cursor<'a>) -> Read {
        match key {
            "address" => self.address = clean(json.value()?),
            "module_address" | "module" if self.address.is_none() => {
                self.module = json.value()?.into_text().unwrap_or_default();
            }
            "mode" => self.mode = json.value()?.into_text(),
            "type" => self.type_name = clean(json.common_value()?),
            "name" => self.name = json.value()?.into_text(),
            "index" => self.index = json.value()?,
            "deposed" | "deposed_key" => self.deposed = clean(json.value()?),
            _ => drop(json.skip()?),
        }
        Ok(())
    }

    pub fn is_blank(&self) -> bool {
        self.address.is_none() && self.type_name.is_none()
    }

    pub fn finish(mut self) -> Name<'a> {
        let address = self.address.take().unwrap_or_else(|| self.built_address().into());
        let local = || address::split_module(&address).1;
        let managed = self.mode.as_deref().map_or_else(|| !local().starts_with("data."), |mode| mode == "managed");
        let type_name = self.type_name.unwrap_or_else(|| {
            local().trim_start_matches("data.").split('.').next().unwrap_or_default().to_owned().into()
        });
        Name { address, deposed: self.deposed, type_name, managed }
    }

    fn built_address(&self) -> String {
        let key = match &self.index {
            Value::Text(key) => format!("[{}]", hcl_string(key)),
            other => other.scalar().map(|number| format!("[{number}]")).unwrap_or_default(),
        };
        let mode = if matches!(self.mode.as_deref(), None | Some("managed")) { "" } else { "data." };
        let type_name = self.type_name.as_deref().unwrap_or("unknown");
        let local = format!("{mode}{type_name}.{}{key}", self.name.as_deref().unwrap_or("unnamed"));
        printable(&address::join(&self.module, &local)).into_owned()
    }
}
