//! What the page and its worker say to each other. Plan and report stay in the worker; the page gets slices.

use orphanmap_core::catalog::{Listed, TypeSummary};
use orphanmap_core::report::Excerpt;
use orphanmap_core::report::diff::Diff;
use orphanmap_core::{Id, Prose, Use};
use orphanmap_layout::panels::details::Details;
use orphanmap_layout::panels::list::Section;
use orphanmap_layout::panels::sheet::Sheet;
use orphanmap_layout::panels::summary::{Choices, Summary};
use orphanmap_layout::scene::Scene;
use orphanmap_layout::{Act, View};
use serde::{Deserialize, Serialize};

use crate::Place;
use crate::files::Upload;

/// A reply has the id of its request.
#[derive(Serialize, Deserialize)]
pub struct Envelope<T> {
    pub id: u32,
    pub body: T,
}

#[derive(Serialize, Deserialize)]
pub enum Request<C> {
    /// A worker loads once.
    Load(Vec<Upload<C>>, Sight),
    Show(Sight, Option<Command>),
    /// With whether it holds the diffs.
    Export(Sight, Format, bool),
    /// What is known about the type of this name, and which names are like it.
    Rules(String),
    /// The picture is on the screen, so there is time to copy the large files.
    Copy,
}

/// What a picture is of.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Sight {
    pub place: Place,
    /// The room that the scene has, in pixels.
    pub width: i32,
}

/// What changes a picture, and is no part of the place.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Command {
    Act(Act),
    ToggleUnchangedAttributes,
    /// More lines of this resource's diff.
    LengthenDiff(Id),
    ToggleFilters,
    ToggleShell,
}

#[derive(Serialize, Deserialize)]
pub enum Format {
    Svg,
    Json,
    Markdown,
    /// The safe fixes of the plan that the details are about.
    Patch,
    /// With the single-file viewer to put the report in.
    Review(String),
}

#[derive(Serialize, Deserialize)]
pub enum Reply<C> {
    Progress(Progress),
    /// A copy of each file as it was read, since the one on disk may change. Those of large plans wait for `Copy`.
    Read(Vec<C>),
    Loaded(Loaded),
    Shown(Box<Picture>),
    Exported(C),
    Rules(KnownRules),
    /// It could not be done, for this reason.
    Refused(String),
}

#[derive(Serialize, Deserialize)]
pub struct Loaded {
    /// `None` if no plan, state or report could be read.
    pub picture: Option<Box<Picture>>,
    /// One for each file.
    pub uses: Vec<Use>,
    pub errors: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub step: String,
    /// `None` where the step cannot be measured.
    pub percent: Option<u32>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub summary: Summary,
    /// What the place asks for and the picture cannot give.
    pub misses: Vec<Prose>,
    /// The resource that each of the place's what-ifs means.
    pub supposed: Vec<(String, Id)>,
    /// The plan's label, if there is only one.
    pub only_plan: Option<String>,
    /// While the filters are open.
    pub choices: Option<Choices>,
    /// What the search and the filters leave out, in a sentence.
    pub filtering: Option<Prose>,
    /// What Enter in the search does.
    pub first_match: Option<Act>,
    pub view: View,
    pub scene: Scene,
    /// What the reader has just folded or opened, and should find in the same place.
    pub anchor: Option<String>,
    /// In the Diff view.
    pub sheet: Option<Sheet>,
    pub sections: Vec<Section>,
    pub details: Option<Details>,
    /// Of the resource in `details`. A report that was stored without diffs has none.
    pub diff: Option<Diff>,
    /// Its lines, where the source is open.
    pub excerpts: Vec<Excerpt>,
    pub has_patch: bool,
    pub shows_unchanged_attributes: bool,
    pub shows_powershell: bool,
    pub is_stored: bool,
}

impl Picture {
    /// The details, if the reader chose what they are of.
    pub fn selected(&self) -> Option<&Details> {
        self.details.as_ref().filter(|details| details.is_selected)
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct KnownRules {
    pub rule_count: usize,
    pub summary: TypeSummary,
    /// The first of those whose id is, or starts with, what was asked.
    pub by_id: Vec<Listed>,
    pub similar: Vec<String>,
    /// How many more there are of those two.
    pub left_out: usize,
}
