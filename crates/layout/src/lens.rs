//! What the reader has asked to see.

use orphanmap_core::report::Resource;
use orphanmap_core::text::{cut_end, printable};
use orphanmap_core::{Action, Id, Kind, Prose, Redacted, address, prose};
use serde::{Deserialize, Serialize};

/// A resource that one view can show, all later ones can.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum View {
    #[default]
    Damage,
    Changes,
    Apply,
    Diff,
    Everything,
}

impl View {
    pub const ALL: [View; 5] = [View::Damage, View::Changes, View::Apply, View::Diff, View::Everything];

    /// Its name in URLs and attributes.
    pub fn word(self) -> &'static str {
        match self {
            View::Damage => "damage",
            View::Changes => "changes",
            View::Apply => "apply",
            View::Diff => "diff",
            View::Everything => "everything",
        }
    }

    pub fn from_word(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|view| view.word() == word)
    }

    pub fn title(self) -> &'static str {
        match self {
            View::Damage => "Damage",
            View::Changes => "All changes",
            View::Apply => "Apply",
            View::Diff => "Diff",
            View::Everything => "Everything",
        }
    }
}

/// What the plan does to a resource, as the list groups it and the filter offers it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Change {
    Replace,
    Delete,
    Update,
    Create,
    Move,
    Import,
    Forget,
    Read,
    Other,
    None,
}

impl Change {
    pub const ALL: [Change; 10] = [
        Change::Replace,
        Change::Delete,
        Change::Update,
        Change::Create,
        Change::Move,
        Change::Import,
        Change::Forget,
        Change::Read,
        Change::Other,
        Change::None,
    ];

    pub fn of(resource: &Resource) -> Self {
        match resource.action {
            Action::Replace | Action::ReplaceCreateFirst | Action::ForgetAndCreate => Change::Replace,
            Action::Delete => Change::Delete,
            Action::Update => Change::Update,
            Action::Create => Change::Create,
            Action::Forget => Change::Forget,
            Action::Read => Change::Read,
            Action::Other => Change::Other,
            _ if resource.imported => Change::Import,
            _ if resource.moved_from.is_some() => Change::Move,
            Action::NoOp | Action::Unplanned => Change::None,
        }
    }

    /// A move or an import can come with any other change.
    pub fn covers(self, resource: &Resource) -> bool {
        match self {
            Change::Move => resource.moved_from.is_some(),
            Change::Import => resource.imported,
            _ => self == Self::of(resource),
        }
    }

    /// Its name in URLs.
    pub fn word(self) -> &'static str {
        match self {
            Change::Replace => "replace",
            Change::Delete => "delete",
            Change::Update => "update",
            Change::Create => "create",
            Change::Move => "move",
            Change::Import => "import",
            Change::Forget => "forget",
            Change::Read => "read",
            Change::Other => "other",
            Change::None => "none",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Change::Replace => "Replaced",
            Change::Delete => "Deleted",
            Change::Update => "Updated",
            Change::Create => "Created",
            Change::Move => "Moved",
            Change::Import => "Imported",
            Change::Forget => "Forgotten",
            Change::Read => "Read at apply",
            Change::Other => "Other changes",
            Change::None => "Unchanged",
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Filter {
    /// Words that must all be found in a resource; see `search.rs`.
    pub search: String,
    pub kind: Option<Kind>,
    pub change: Option<Change>,
    /// A module call without instance keys. It covers the modules inside it; the empty one is the root module alone.
    pub module: Option<String>,
    pub type_name: Option<String>,
}

impl Filter {
    /// Each thing that it asks for, in words.
    pub(crate) fn terms(&self) -> Vec<Prose> {
        const LONGEST: usize = 80;
        let code = |text: &str| Prose::code(cut_end(&printable(text), LONGEST));
        let module = |name: &String| if name.is_empty() { "the root module".into() } else { code(name) };
        let terms = [
            Some(self.search.trim())
                .filter(|words| !words.is_empty())
                .map(|words| prose!("the search {}", code(words))),
            self.kind.map(|kind| prose!("the kind `{}`", kind.word())),
            self.change.map(|change| prose!("the action `{}`", change.word())),
            self.module.as_ref().map(module),
            self.type_name.as_deref().map(|name| prose!("the type {}", code(name))),
        ];
        terms.into_iter().flatten().collect()
    }

    /// In lower case.
    pub fn words(&self) -> Vec<String> {
        self.search.split_whitespace().map(str::to_lowercase).collect()
    }

    /// All of it but the search, and `kind`, which is about findings.
    pub(crate) fn admits(&self, resource: &Resource) -> bool {
        self.change.is_none_or(|change| change.covers(resource))
            && self.type_name.as_ref().is_none_or(|name| resource.type_and_name().0 == name)
            && self.module.as_ref().is_none_or(|module| is_within(&address::block(resource.module()), module))
    }
}

fn is_within(module: &str, outer: &str) -> bool {
    module.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Lens {
    /// `None` picks the first view that has something to show.
    pub view: Option<View>,
    /// An address, or what `Report::located` makes of it.
    pub selection: Option<String>,
    pub filter: Filter,
    /// The room that the scene has, in pixels.
    pub width: i32,
    /// How far the reader has stepped through the apply, from 1.
    #[serde(default)]
    pub wave: Option<usize>,
    /// For each word of the search, the resources that hold it in a value which only the plan has.
    #[serde(default)]
    pub holders: Vec<Vec<Id>>,
    /// The real names of some resources, in their order, while the report lacks its diffs.
    #[serde(skip)]
    pub names: Vec<(Id, Redacted)>,
}

/// What a click on a part of a scene or a panel asks for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Act {
    /// `view` is the narrowest one that holds the resource.
    Select {
        key: String,
        view: View,
    },
    Fold {
        key: String,
        open: bool,
    },
    /// The reader has scrolled to this row of a long list.
    Scroll {
        key: String,
        row: usize,
    },
    /// From `Window::turns`.
    Page {
        key: String,
        page: usize,
    },
}
