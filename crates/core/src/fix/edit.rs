//! A fix as data: what changes in the source, apart from how that is laid out.

use super::{Fix, Fixer, hcl};
use crate::plan::config::ModuleId;
use crate::plan::{Id, Resource};
use crate::prose::Prose;
use crate::source::syntax::{Kind, Span};

/// A block, by its address in a module's code.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Site {
    pub module: ModuleId,
    pub address: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Setting {
    Value(String),
    /// These join the items that the list already has.
    Items(Vec<String>),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Edit {
    Set {
        site: Site,
        in_lifecycle: bool,
        name: String,
        setting: Setting,
    },
    Replace {
        module: ModuleId,
        span: Span,
        text: String,
    },
    /// A `moved` block in the root module.
    Move([String; 2]),
}

/// What is known of a fix until it goes into the report.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Work {
    pub workspace: usize,
    pub edits: Vec<Edit>,
    /// The children that it is for. Without any, it is for all.
    pub covers: Vec<Id>,
    /// It has Terraform replace those children.
    pub replaces: bool,
}

impl Fix {
    pub(super) fn with_edits(mut self, resource: &Resource, edits: Vec<Edit>) -> Self {
        (self.work.workspace, self.work.edits) = (resource.workspace, edits);
        self
    }

    pub(super) fn covering(mut self, children: impl Iterator<Item = Id>) -> Self {
        self.work.covers = children.collect();
        self
    }

    /// It is of a safe kind, but this doubt or an earlier one may speak against it.
    pub(super) fn safe_unless(self, doubt: Option<Prose>) -> Self {
        let unsafe_because = self.unsafe_because.or(doubt);
        Self { safe: unsafe_because.is_none(), unsafe_because, ..self }
    }

    pub(super) fn doubted(self, doubt: impl Into<Prose>) -> Self {
        self.safe_unless(Some(doubt.into()))
    }
}

/// The arguments in a snippet, and those in its `lifecycle`. Nothing if it has other blocks, which no edit can place.
pub fn settings(snippet: &str) -> Vec<(bool, String, Setting)> {
    let body = crate::source::parse_snippet(snippet);
    let text = |span: Span| snippet.get(span.range()).unwrap_or_default().to_owned();
    let own = body.attributes.iter().map(|attribute| (false, attribute));
    let inner = body.blocks.iter().flat_map(|block| &block.body.attributes).map(|attribute| (true, attribute));
    let is_plain = body.blocks.iter().all(|block| block.kind == "lifecycle");
    let all = own.chain(inner).filter(|_| is_plain).map(|(in_lifecycle, attribute)| {
        let setting = match &attribute.value.kind {
            Kind::List(items) if in_lifecycle => Setting::Items(items.iter().map(|item| text(item.span)).collect()),
            _ => Setting::Value(text(attribute.value.span)),
        };
        (in_lifecycle, attribute.name.clone(), setting)
    });
    all.collect()
}

impl Fixer<'_> {
    /// The fix as an edit of this resource's block, or else of the inputs that feed it in a module of another's.
    pub(super) fn edit(&self, fix: Fix, resource: &Resource, snippet: String) -> Fix {
        if let Some((call, lines)) = self.through_inputs(resource, &snippet) {
            return self.edit_call(fix, resource, &call, lines);
        }
        let edits = self.edits_in(resource, resource.module(), resource.local_block(), &snippet);
        self.in_code_of(resource, fix.at(resource.block(), snippet).with_edits(resource, edits))
    }

    /// The fix as an edit of the call of a module around the resource.
    pub(super) fn edit_call(&self, fix: Fix, resource: &Resource, call: &str, snippet: String) -> Fix {
        let (caller, name) = call.rsplit_once(".module.").unwrap_or(("", call.trim_start_matches("module.")));
        let edits = self.edits_in(resource, caller, &format!("module.{name}"), &snippet);
        fix.at(hcl::module_place(call), snippet).with_edits(resource, edits)
    }

    fn edits_in(&self, resource: &Resource, module: &str, address: &str, snippet: &str) -> Vec<Edit> {
        let config = self.world.plans.config_of(resource);
        let Some(module) = config.source.as_ref().and_then(|_| config.module_at(module)) else { return Vec::new() };
        let site = Site { module, address: address.to_owned() };
        let edit = |(in_lifecycle, name, setting)| Edit::Set { site: site.clone(), in_lifecycle, name, setting };
        settings(snippet).into_iter().map(edit).collect()
    }
}
