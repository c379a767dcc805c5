//! The catalog's own files, which `build.rs` has parsed, so that a plan pays only for the entries about its types.

use foldhash::HashSet;
use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue};

use super::family::Mistake;
use super::file::RulesFile;
use super::pattern::Glob;
use super::{Catalog, prefix_of};
use crate::input::{InputError, Problem};
use crate::json::Cursor;
use crate::sort::SmallSort;
use crate::value::Value;

/// One file as JSON, with its families written out.
struct Prepared {
    name: &'static str,
    /// All but `tables`.
    rest: &'static str,
    /// Each with an entry to a line. An entry starts with the types that it is about.
    tables: &'static [(&'static str, &'static str)],
    rule_count: usize,
}

static FILES: &[Prepared] = include!(concat!(env!("OUT_DIR"), "/prepared_files.rs"));

/// What the report says of the entries that were not read.
#[derive(Debug, Clone, Default)]
pub(super) struct Unread {
    pub rule_count: usize,
    /// The type prefixes of their rules' parents, and of their keys.
    pub with_rules: Vec<String>,
    pub with_keys: Vec<String>,
}

impl Prepared {
    fn folder(&self) -> &'static str {
        self.name.split('/').next().unwrap_or_default()
    }

    /// It holds the lists that the folder's other files use, and the older names of types.
    fn is_providers(&self) -> bool {
        self.name.ends_with("/provider.toml")
    }
}

pub fn has_provider(prefix: &str) -> bool {
    FILES.iter().any(|file| file.folder() == prefix)
}

impl Catalog {
    /// Adds the files of the type prefixes that `wanted` picks. With `types`, only the entries that may be about those.
    pub(super) fn add_built_in(&mut self, wanted: &dyn Fn(&str) -> bool, types: Option<&[&str]>) -> Vec<InputError> {
        let (known, mut errors, mut names) = (self.rules.len(), Vec::new(), None);
        for is_providers in [true, false] {
            let files = FILES.iter().filter(|file| file.is_providers() == is_providers);
            for file in files.filter(|file| file.folder() == "common" || wanted(file.folder())) {
                if let Err((_, message)) = self.add_prepared(file, names.as_ref()) {
                    errors
                        .push(InputError { file: file.name.to_owned(), problem: Problem::Rules { line: 1, message } });
                }
            }
            names = types.map(|types| types.iter().flat_map(|name| self.names_of(name)).collect());
        }
        self.rules[known..].order_by_key(|rule| rule.fallback);
        errors
    }

    fn add_prepared(&mut self, file: &Prepared, names: Option<&HashSet<String>>) -> Result<(), Mistake> {
        let mut table = toml_table(Value::parse(file.rest).unwrap_or_default());
        for &(name, lines) in file.tables {
            let mut entries = DeArray::new();
            for line in lines.split_terminator('\n') {
                if names.is_none_or(|names| self.unread.is_needed(name, line, names)) {
                    entries.push(toml_value(Value::parse(line).unwrap_or_default()));
                }
            }
            table.insert(unplaced(name.into()), unplaced(DeValue::Array(entries)));
        }
        let read = RulesFile::from_table(unplaced(table), &mut self.lists)?;
        self.unread.rule_count += file.rule_count - read.rule.chunk_by(|a, b| a.get_ref().id == b.get_ref().id).count();
        self.add_entries(file.name, read);
        Ok(())
    }
}

impl Unread {
    /// Whether the entry may be about a type of one of these names. If it is not, it is noted.
    fn is_needed(&mut self, table: &str, entry: &str, names: &HashSet<String>) -> bool {
        let start = entry.bytes().position(|byte| byte == b':').map_or(0, |colon| colon + 1);
        let subject = Cursor::new(entry, start).value().unwrap_or_default();
        let patterns = if let Value::List(items) = &subject { items } else { std::slice::from_ref(&subject) };
        for pattern in patterns.iter().filter_map(Value::as_str) {
            let fits = |glob: Glob| names.iter().any(|name| glob.matches(name));
            if names.contains(pattern)
                || pattern.starts_with('@')
                || (pattern.contains('*') && fits(pattern.to_owned().into()))
            {
                return true;
            }
        }
        let prefixes = match table {
            "rule" => &mut self.with_rules,
            "key" => &mut self.with_keys,
            _ => return false,
        };
        for pattern in patterns.iter().filter_map(Value::as_str) {
            let prefix = prefix_of(pattern);
            if !prefixes.iter().any(|known| known == prefix) {
                prefixes.push(prefix.to_owned());
            }
        }
        false
    }
}

fn unplaced<T>(value: T) -> Spanned<T> {
    Spanned::new(0..0, value)
}

/// As TOML, the entries pass through the same code as a user's own.
fn toml_value(value: Value<'_>) -> Spanned<DeValue<'_>> {
    unplaced(match value {
        Value::Text(text) => DeValue::String(text),
        Value::Bool(flag) => DeValue::Boolean(flag),
        Value::Number(digits) => DeValue::parse(digits).map_or(DeValue::String(digits.into()), Spanned::into_inner),
        Value::List(_) => DeValue::Array(value.into_items().map(toml_value).collect()),
        Value::Map(_) | Value::Null => DeValue::Table(toml_table(value)),
    })
}

fn toml_table(map: Value<'_>) -> DeTable<'_> {
    let mut table = DeTable::new();
    for (key, value) in map.into_entries() {
        table.insert(unplaced(key), toml_value(value));
    }
    table
}
