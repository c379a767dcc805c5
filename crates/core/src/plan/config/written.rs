//! What the source adds to the plan's configuration: places, locals, `dynamic` blocks and `lifecycle`.

use std::rc::Rc;

use foldhash::HashMap;

use super::{BlockId, Config, ModuleId, Reference};
use crate::sort::SmallSort;
use crate::source::code::Code;
use crate::source::syntax::{self, Access, Attribute, Expr, Kind, Span};
use crate::source::{Location, SourceFile, path};
use crate::text::printable;

/// The source of one workspace.
#[derive(Debug)]
pub struct Source<'a> {
    /// All that were given. Spans index them.
    pub files: &'a [SourceFile],
    /// The folder or the saved plan, as the user knows it.
    pub label: String,
    pub root: String,
    /// By module. `None` for a downloaded one that is not there.
    pub code: Vec<Option<Rc<Code>>>,
    /// The entries of `.tfvars` files that gave the plan its values.
    pub values: HashMap<String, Attribute>,
    pub is_saved_plan: bool,
}

#[derive(Debug, Default)]
pub struct Lifecycle {
    pub creates_first: bool,
    pub prevents_destroy: bool,
    pub triggers: Vec<Trigger>,
    /// The attributes that it ignores as a whole. `all` is among them as it is written.
    ignored: Vec<String>,
}

/// An entry of `replace_triggered_by`.
#[derive(Debug)]
pub struct Trigger {
    /// In the same module.
    pub block: String,
    pub key: TriggerKey,
    pub attribute: Option<String>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum TriggerKey {
    None,
    /// With its brackets.
    Constant(String),
    /// `each.key` or `count.index`.
    Own,
}

impl Source<'_> {
    pub fn name_of(&self, file: usize) -> String {
        path::relative(&self.root, &self.files[file].path)
    }

    pub fn location(&self, span: Span) -> Location {
        Location {
            file: printable(&self.name_of(span.file)).into_owned(),
            line: self.files[span.file].line_of(span.start) + 1,
        }
    }

    pub fn text(&self, span: Span) -> &str {
        self.files[span.file].text.get(span.range()).unwrap_or_default()
    }
}

impl Trigger {
    fn read(written: &Expr) -> Option<Self> {
        let Kind::Name(type_name, accesses) = &written.kind else { return None };
        let (Access::Key(name), rest) = accesses.split_first()? else { return None };
        let (key, rest) = match rest {
            [Access::Index(index), rest @ ..] => (index.key().map_or(TriggerKey::Own, TriggerKey::Constant), rest),
            _ => (TriggerKey::None, rest),
        };
        let attribute = if let Some(Access::Key(name)) = rest.first() { Some(name.clone()) } else { None };
        Some(Self { block: format!("{type_name}.{name}"), key, attribute })
    }
}

impl Lifecycle {
    fn read(block: &syntax::Block) -> Self {
        let Some(syntax::Block { body, .. }) = block.body.block("lifecycle") else { return Self::default() };
        let listed = |name| body.value(name).into_iter().flat_map(|list| [list].into_iter().chain(list.items()));
        let name = |entry: &Expr| entry.reference().or(entry.scalar().map(str::to_owned));
        Self {
            creates_first: body.is_on("create_before_destroy"),
            prevents_destroy: body.is_on("prevent_destroy"),
            triggers: listed("replace_triggered_by").filter_map(Trigger::read).collect(),
            ignored: listed("ignore_changes").filter_map(name).collect(),
        }
    }

    pub fn ignores(&self, attribute: &str) -> bool {
        self.ignored.iter().any(|name| name == attribute || name == "all")
    }
}

fn references(add: impl FnOnce(&mut Vec<String>)) -> Vec<Reference<'static>> {
    let mut found = Vec::new();
    add(&mut found);
    found.order();
    found.dedup();
    found.into_iter().map(|text| Reference(text.into())).collect()
}

pub(super) fn references_in(expression: &Expr) -> Vec<Reference<'static>> {
    references(|found| expression.add_references(found))
}

impl<'a> Config<'a> {
    pub fn attach(&mut self, source: Source<'a>) {
        for block in &mut self.blocks {
            let Some(written) =
                source.code[block.module].as_ref().and_then(|code| code.blocks.get(block.address.as_ref()))
            else {
                continue;
            };
            block.lifecycle = Some(Lifecycle::read(written));
            block.unlisted =
                references(|found| written.body.each_attribute(&mut |attribute| attribute.value.add_references(found)));
        }
        for (module, code) in self.modules.iter_mut().zip(&source.code) {
            let locals = code.iter().flat_map(|code| &code.locals);
            module.locals = locals.map(|(name, local)| (name.clone(), references_in(&local.value))).collect();
        }
        self.source = Some(source);
    }

    pub fn code(&self, module: ModuleId) -> Option<&Code> {
        self.source.as_ref()?.code[module].as_deref()
    }

    /// Whether neither it nor a module around it is downloaded.
    pub fn is_own_code(&self, module: ModuleId) -> bool {
        let mut outward =
            std::iter::successors(Some(&self.modules[module]), |inner| inner.parent.map(|id| &self.modules[id]));
        outward.all(|module| module.source.as_deref().is_none_or(|source| source.starts_with(['.', '/'])))
    }

    /// The modules that have the same code as this one, itself too. `None` if only the source could tell.
    pub fn callers_of_code(&self, module: &str) -> Option<Vec<ModuleId>> {
        let id = self.module_at(module)?;
        match self.code(id) {
            _ if id == super::ROOT_MODULE => Some(vec![id]),
            Some(own) => Some(
                (0..self.modules.len())
                    .filter(|&other| self.code(other).is_some_and(|code| std::ptr::eq(code, own)))
                    .collect(),
            ),
            None => (!self.shares_code(module)).then(|| vec![id]),
        }
    }

    pub fn written(&self, block: BlockId) -> Option<&syntax::Block> {
        self.code(self.blocks[block].module)?.blocks.get(self.blocks[block].address.as_ref())
    }

    /// The `module` block that calls it.
    pub fn written_call(&self, module: ModuleId) -> Option<&syntax::Block> {
        self.code(self.modules[module].parent?)?.blocks.get(&format!("module.{}", self.modules[module].name))
    }
}
