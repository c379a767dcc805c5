//! Edits become changes to the text, in the layout that `terraform fmt` keeps.
//!
//! A new argument stands apart, after an empty line, so that no `=` of its neighbours has to move.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashSet;

use crate::fix::edit::{Edit, Setting, Site};
use crate::fix::hcl;
use crate::plan::config::{Config, ModuleId, ROOT_MODULE, Source};
use crate::prose;
use crate::prose::Prose;
use crate::source::syntax::{Attribute, Block, Kind, Span};
use crate::source::{SourceFile, parse_snippet, path};
use crate::text::printable;

pub const MOVES_FILE: &str = "moved.tf";
const ODD_LAYOUT: &str = "Its block is laid out in a way that an edit would spoil.";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    File(usize),
    NewMoves,
}

/// Its text has `\n` for each line break.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Splice {
    pub target: Target,
    pub range: Range<usize>,
    pub text: String,
}

type Settings<'e> = BTreeMap<&'e str, Vec<&'e Setting>>;

struct Splicer<'s> {
    source: &'s Source<'s>,
    done: Vec<Splice>,
}

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

pub fn splices(config: &Config, source: &Source, edits: &[Edit]) -> Result<Vec<Splice>, Prose> {
    let mut splicer = Splicer { source, done: Vec::new() };
    // Several calls can share one block.
    let mut blocks = BTreeMap::<Span, (&Block, [Settings; 2])>::new();
    let (mut moves, mut replaced) = (Vec::new(), HashSet::default());
    for edit in edits {
        match edit {
            Edit::Set { site: Site { module, address }, in_lifecycle, name, setting } => {
                let code = config.code(*module).ok_or("The module's code was not given.")?;
                let block = code.blocks.get(address).ok_or("Its block is no longer in the source.")?;
                check_writable(config, source, *module, block.span.file)?;
                if code.overridden.contains(address) {
                    return Err("An override file changes its block.".into());
                }
                let (_, settings) = blocks.entry(block.span).or_insert_with(|| (block, Default::default()));
                settings[usize::from(*in_lifecycle)].entry(name).or_default().push(setting);
            }
            Edit::Replace { module, span, text } => {
                check_writable(config, source, *module, span.file)?;
                if replaced.insert(*span) {
                    splicer.put(span.file, span.range(), text.clone());
                }
            }
            Edit::Move(pair) => moves.push(pair),
        }
    }
    for (block, [own, lifecycle]) in blocks.values() {
        let mut added = splicer.merge(block, own)?;
        match block.body.block("lifecycle") {
            _ if lifecycle.is_empty() => {}
            Some(inner) => splicer.merge(inner, lifecycle).and_then(|added| splicer.append(inner, &added))?,
            None => added.push(hcl::lifecycle(&new_arguments(lifecycle.iter()))),
        }
        splicer.append(block, &added)?;
    }
    splicer.add_moves(config, &moves)?;
    Ok(splicer.done)
}

fn check_writable(config: &Config, source: &Source, module: ModuleId, id: usize) -> Result<(), Prose> {
    let (file, name) = (&source.files[id], source.name_of(id));
    let reason = match () {
        () if !config.is_own_code(module) || name.split('/').any(|part| part == ".terraform") => {
            "is in a downloaded module"
        }
        () if file.is_json() => "is JSON, which a program most likely writes",
        () if file.is_linked => "is behind a symbolic link",
        () if printable(&name) != name || name.starts_with('"') => "has a name that a patch cannot hold",
        () => return Ok(()),
    };
    Err(prose!("`{}` {}.", printable(&name), reason))
}

fn items<'e>(settings: &[&'e Setting]) -> Vec<&'e str> {
    let mut seen = HashSet::default();
    let all =
        settings.iter().flat_map(|setting| if let Setting::Items(items) = setting { items.as_slice() } else { &[] });
    all.map(String::as_str).filter(|item| seen.insert(*item)).collect()
}

fn new_arguments<'e>(settings: impl Iterator<Item = (&'e &'e str, &'e Vec<&'e Setting>)> + Clone) -> String {
    let width = settings.clone().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let line = |(name, settings): (&&str, &Vec<&Setting>)| match settings[0] {
        Setting::Value(text) => format!("{name:width$} = {text}"),
        Setting::Items(_) => format!("{name:width$} = [{}]", items(settings).join(", ")),
    };
    Vec::from_iter(settings.map(line)).join("\n")
}

/// What stands before the offset on its line.
fn lead(file: &SourceFile, offset: usize) -> &str {
    &file.text[file.start_of(file.line_of(offset))..offset]
}

fn margin(file: &SourceFile, offset: usize) -> &str {
    let lead = lead(file, offset).trim_start_matches('\u{feff}');
    &lead[..lead.len() - lead.trim_start().len()]
}

fn indented(text: &str, margin: &str) -> String {
    text.lines().map(|line| if line.is_empty() { "\n".to_owned() } else { format!("{margin}{line}\n") }).collect()
}

impl Splicer<'_> {
    fn put(&mut self, file: usize, range: Range<usize>, text: String) {
        self.done.push(Splice { target: Target::File(file), range, text });
    }

    /// Changes the arguments that the block has, and returns the text of the others.
    fn merge(&mut self, block: &Block, settings: &Settings) -> Result<Vec<String>, Prose> {
        for (attribute, settings) in
            settings.iter().filter_map(|(name, settings)| Some((block.body.attribute(name)?, settings)))
        {
            match settings[0] {
                Setting::Value(text) => self.put(
                    block.span.file,
                    attribute.value.span.range(),
                    text.replace(
                        '\n',
                        &format!("\n{}", margin(&self.source.files[block.span.file], attribute.span.start)),
                    ),
                ),
                Setting::Items(_) => self.extend(attribute, &items(settings))?,
            }
        }
        let new = new_arguments(settings.iter().filter(|(name, _)| block.body.attribute(name).is_none()));
        Ok(Vec::from_iter((!new.is_empty()).then_some(new)))
    }

    fn extend(&mut self, list: &Attribute, wanted: &[&str]) -> Result<(), Prose> {
        let (Span { file: id, start, end }, source) = (list.value.span, self.source);
        let file = &source.files[id];
        let items = match &list.value.kind {
            Kind::List(items) if source.text(list.value.span).ends_with(']') => items,
            Kind::Name(name, _) if name == "all" => return Ok(()),
            _ => return Err(ODD_LAYOUT.into()),
        };
        let known = HashSet::from_iter(items.iter().map(|item| without_spaces(source.text(item.span))));
        let new = Vec::from_iter(wanted.iter().copied().filter(|item| !known.contains(&without_spaces(item))));
        let last = items.last().map_or(start + 1, |item| item.span.end);
        if new.is_empty() {
        } else if lead(file, end - 1).trim().is_empty() {
            if !items.is_empty() && !file.text[last..end].trim_start().starts_with(',') {
                self.put(id, last..last, ",".to_owned());
            }
            let (closing, inner) =
                (end - 1 - lead(file, end - 1).len(), format!("{}  ", margin(file, list.span.start)));
            self.put(id, closing..closing, indented(&(new.join(",\n") + ","), &inner));
        } else {
            self.put(id, last..last, format!("{}{}", if items.is_empty() { "" } else { ", " }, new.join(", ")));
        }
        Ok(())
    }

    /// Adds paragraphs at the end of the block. One on a single line is opened up first.
    fn append(&mut self, block: &Block, paragraphs: &[String]) -> Result<(), Prose> {
        if paragraphs.is_empty() {
            return Ok(());
        }
        let (Span { file: id, start, end }, source) = (block.span, self.source);
        let (file, closing) = (&source.files[id], end.saturating_sub(1));
        let outer = margin(file, start);
        let text = indented(&paragraphs.join("\n\n"), &format!("{outer}  "));
        if !source.text(block.span).ends_with('}') {
            return Err(ODD_LAYOUT.into());
        }
        let before = &file.text[start..closing];
        if lead(file, closing).trim().is_empty() {
            let at = closing - lead(file, closing).len();
            let is_first = block.body.attributes.is_empty() && block.body.blocks.is_empty();
            let is_apart = is_first || file.line(file.line_of(closing).saturating_sub(1)).trim().is_empty();
            self.put(id, at..at, format!("{}{text}", if is_apart { "" } else { "\n" }));
            return Ok(());
        }
        let only = block.body.attributes.first().map_or(closing..closing, |only| only.span.range());
        let has_comment =
            [start..only.start, only.end..closing].into_iter().any(|around| file.text[around].contains("/*"));
        let opening =
            before.find('{').filter(|_| !before.contains('\n') && !has_comment).ok_or(ODD_LAYOUT)? + start + 1;
        match block.body.attributes.first() {
            None => self.put(id, opening..closing, format!("\n{text}{outer}")),
            Some(only) => {
                self.put(id, opening..only.span.start, format!("\n{outer}  "));
                self.put(id, only.span.end..closing, format!("\n\n{text}{outer}"));
            }
        }
        Ok(())
    }

    /// They join the root module's other `moved` blocks, or get a file of their own.
    fn add_moves(&mut self, config: &Config, moves: &[&[String; 2]]) -> Result<(), Prose> {
        let Some(root) = config.code(ROOT_MODULE).filter(|_| !moves.is_empty()) else { return Ok(()) };
        let sides = |block: &Block| {
            ["from", "to"].map(|side| {
                block.body.value(side).and_then(|value| value.reference().or(value.scalar().map(str::to_owned)))
            })
        };
        let mut known: foldhash::HashMap<_, _> = root.moves.iter().map(sides).map(|[from, to]| (from, to)).collect();
        let (targets, mut blocks): (HashSet<_>, _) = (known.values().cloned().collect(), Vec::new());
        for text in moves.iter().map(|pair| hcl::moved(pair)) {
            let [from, to] = parse_snippet(&text)
                .blocks
                .first()
                .map(sides)
                .filter(|pair| pair.iter().all(Option::is_some))
                .ok_or("Its address cannot be written in HCL.")?;
            match known.get(&from) {
                Some(other) if *other == to => {}
                None if !known.contains_key(&to) && !targets.contains(&to) => {
                    known.insert(from, to);
                    blocks.push(text);
                }
                _ => return Err("A `moved` block that is already there says otherwise.".into()),
            }
        }
        if blocks.is_empty() {
            return Ok(());
        }
        let (files, text) = (self.source.files, blocks.join("\n\n") + "\n");
        let is_named =
            |id: &usize| path::split(&files[*id].path).1.split('.').next() == Some("moved") && !files[*id].is_json();
        let with_moves = root
            .moves
            .iter()
            .map(|block| block.span.file)
            .find(|&id| check_writable(config, self.source, ROOT_MODULE, id).is_ok());
        let Some(id) = root.files.iter().copied().find(is_named).or(with_moves) else {
            self.done.push(Splice { target: Target::NewMoves, range: 0..0, text });
            return Ok(());
        };
        check_writable(config, self.source, ROOT_MODULE, id)?;
        let (old, end) = (&files[id].text, files[id].text.len());
        let breaks = old[old.trim_end().len()..].matches('\n').count();
        self.put(
            id,
            end..end,
            "\n".repeat(if old.trim().is_empty() { 0 } else { 2usize.saturating_sub(breaks) }) + &text,
        );
        Ok(())
    }
}
