//! Reads the catalog's TOML once, here, and writes it in the form that `src/catalog/built_in.rs` describes.

#[path = "src/catalog/family.rs"]
mod family;

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::de::{DeTable, DeValue};

/// The tables whose entries are about certain types, each with the key that names those.
const SUBJECTS: [(&str, &str); 5] =
    [("rule", "parent"), ("key", "type"), ("guard", "type"), ("recovery", "type"), ("type", "name")];

fn sorted_entries(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| entry.map(|entry| entry.path())).collect::<Result<Vec<_>, _>>()?;
    paths.sort();
    Ok(paths)
}

fn string_json(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn value_json(value: &DeValue) -> String {
    match value {
        DeValue::String(text) => string_json(text),
        DeValue::Integer(number) => number.to_string(),
        DeValue::Float(number) => number.to_string(),
        DeValue::Boolean(flag) => flag.to_string(),
        DeValue::Datetime(date) => string_json(&date.to_string()),
        DeValue::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(|item| value_json(item.get_ref()))).join(","))
        }
        DeValue::Table(table) => table_json(table, ""),
    }
}

fn table_json(table: &DeTable, first_key: &str) -> String {
    let mut members = Vec::from_iter(table.iter().map(|(key, value)| (key.get_ref(), value.get_ref())));
    members.sort_by_key(|(key, _)| *key != first_key);
    let members = members.iter().map(|(key, value)| format!("{}:{}", string_json(key), value_json(value)));
    format!("{{{}}}", Vec::from_iter(members).join(","))
}

/// A `Prepared`, as Rust.
fn prepared(name: &str, text: &str) -> Result<String, Box<dyn Error>> {
    let mut file = DeTable::parse(text)?.into_inner();
    family::expand(&mut file).map_err(|(_, message)| message)?;
    if file.contains_key("provider") && !name.ends_with("/provider.toml") {
        return Err("a `[[provider]]` belongs in provider.toml, which is read before the other files".into());
    }
    let (mut tables, mut rule_ids) = (Vec::new(), Vec::new());
    for (table, subject) in SUBJECTS {
        let Some(entries) = file.remove(table) else { continue };
        let mut lines = String::new();
        for entry in entries.get_ref().as_array().ok_or("expected a list of tables")? {
            let entry = entry.get_ref().as_table().ok_or("expected a table")?;
            writeln!(lines, "{}", table_json(entry, subject))?;
            if table == "rule" {
                rule_ids.push(value_json(entry.get("id").ok_or("expected each rule to have an `id`")?.get_ref()));
            }
        }
        tables.push((table, lines));
    }
    rule_ids.dedup();
    let (rest, rule_count) = (table_json(&file, ""), rule_ids.len());
    Ok(format!("Prepared {{ name: {name:?}, rest: {rest:?}, tables: &{tables:?}, rule_count: {rule_count} }}"))
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=catalog");
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("catalog");
    let (mut texts, mut all_prepared) = (String::new(), String::new());
    for folder in sorted_entries(&root)?.iter().filter(|path| path.is_dir()) {
        for file in sorted_entries(folder)?.iter().filter(|path| path.extension().is_some_and(|end| end == "toml")) {
            let name = file.strip_prefix(&root)?.to_string_lossy().replace('\\', "/");
            writeln!(texts, "({name:?}, include_str!({file:?})),")?;
            let one = prepared(&name, &fs::read_to_string(file)?).map_err(|error| format!("{name}: {error}"))?;
            writeln!(all_prepared, "{one},")?;
        }
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("catalog_files.rs"), format!("&[\n{texts}]"))?;
    fs::write(out.join("prepared_files.rs"), format!("&[\n{all_prepared}]"))?;
    Ok(())
}
