//! The code of one module: the blocks of all the files in its folder, by their addresses.

use foldhash::{HashMap, HashSet};

use super::syntax::{Attribute, Block, Body};
use super::{Flaw, SourceFile, is_configuration, path};
use crate::value::Value;

#[derive(Debug, Default)]
pub struct Code {
    pub folder: String,
    pub files: Vec<usize>,
    /// `aws_vpc.main`, `data.aws_vpc.main`, `module.net`, `var.name`, `output.id`, `provider.aws.west`.
    pub blocks: HashMap<String, Block>,
    pub locals: HashMap<String, Attribute>,
    pub moves: Vec<Block>,
    /// The addresses of blocks that an override file changes.
    pub overridden: HashSet<String>,
}

fn address(block: &Block) -> Option<String> {
    let labels = block.labels.join(".");
    match block.kind.as_str() {
        "resource" => Some(labels),
        "variable" => Some(format!("var.{labels}")),
        "provider" => {
            let alias = block.body.value("alias").and_then(|alias| alias.scalar());
            Some(format!("provider.{labels}{}", alias.map(|alias| format!(".{alias}")).unwrap_or_default()))
        }
        kind @ ("data" | "ephemeral" | "module" | "output") => Some(format!("{kind}.{labels}")),
        _ => None,
    }
}

/// The name without `.tf`, `.tofu` or `.json`, and whether it is for OpenTofu alone.
fn stem(file: &SourceFile) -> (&str, bool) {
    let name = path::split(&file.path).1;
    let (stem, ending) = name.strip_suffix(".json").unwrap_or(name).rsplit_once('.').unwrap_or_default();
    (stem, ending == "tofu")
}

/// An override's attributes and kinds of block take the place of the original's. Only `lifecycle` is merged.
fn lay_over(body: &mut Body, over: Body) {
    body.attributes.retain(|attribute| over.attribute(&attribute.name).is_none());
    body.attributes.extend(over.attributes);
    body.blocks.retain(|old| old.kind == "lifecycle" || over.blocks.iter().all(|new| new.name() != old.name()));
    for block in over.blocks {
        match body.blocks.iter_mut().find(|old| old.kind == "lifecycle" && block.kind == "lifecycle") {
            Some(old) => lay_over(&mut old.body, block.body),
            None => body.blocks.push(block),
        }
    }
}

impl Code {
    /// `in_folder` index `files`. The error has the file that cannot be used.
    pub fn read(files: &[SourceFile], in_folder: &[usize], folder: &str, is_tofu: bool) -> Result<Self, (usize, Flaw)> {
        let all = || in_folder.iter().copied().filter(|&id| is_configuration(&files[id].path));
        let shadows: HashSet<_> = all().map(|id| (stem(&files[id]), files[id].is_json())).collect();
        let counts = |&id: &usize| match stem(&files[id]) {
            (_, true) => is_tofu,
            (stem, false) => !is_tofu || !shadows.contains(&((stem, true), files[id].is_json())),
        };
        let is_override = |&id: &usize| stem(&files[id]).0.rsplit('_').next() == Some("override");
        let (overrides, plain): (Vec<usize>, Vec<usize>) = all().filter(counts).partition(is_override);
        let mut code = Self { folder: folder.to_owned(), ..Self::default() };
        for id in plain.into_iter().chain(overrides) {
            let body = files[id].parse(id).map_err(|flaw| (id, flaw))?;
            body.blocks.into_iter().for_each(|block| code.add(block));
            code.files.push(id);
        }
        Ok(code)
    }

    fn add(&mut self, block: Block) {
        match (block.kind.as_str(), address(&block)) {
            ("locals", _) => {
                self.locals.extend(block.body.attributes.into_iter().map(|local| (local.name.clone(), local)))
            }
            ("moved", _) => self.moves.push(block),
            ("check", _) => block.body.blocks.into_iter().for_each(|inner| self.add(inner)),
            (_, Some(address)) => match self.blocks.get_mut(&address) {
                Some(known) => {
                    lay_over(&mut known.body, block.body);
                    self.overridden.insert(address);
                }
                None => drop(self.blocks.insert(address, block)),
            },
            _ => {}
        }
    }
}

pub fn is_local(source: &str) -> bool {
    ["./", "../", ".\\", "..\\"].iter().any(|start| source.starts_with(start))
}

/// The folders that the module calls in this file lead to, as they are written. A caller that reads files needs them.
pub fn local_modules(name: &str, bytes: &[u8]) -> Vec<String> {
    if memchr::memmem::find(bytes, b"module").is_none() {
        return Vec::new();
    }
    let body = SourceFile::new(name, Ok(bytes.to_vec())).parse(0).unwrap_or_default();
    let calls = body.blocks.iter().filter(|block| block.kind == "module");
    calls
        .filter_map(|call| call.body.value("source")?.scalar())
        .filter(|source| is_local(source))
        .map(str::to_owned)
        .collect()
}

/// From a `modules.json`: each call's names joined by dots, with its folder as seen from the root module.
pub fn installed_modules(manifest: &str) -> Vec<(String, String)> {
    let json = Value::parse(manifest).unwrap_or_default();
    let entry =
        |module: &Value| Some((module.get("Key").as_str()?.to_owned(), path::join("", module.get("Dir").as_str()?)));
    json.entry("Modules").unwrap_or(&json).items().iter().filter_map(entry).collect()
}
