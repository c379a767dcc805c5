//! What the page and its worker say to each other. Plan and report stay in the worker; the page gets slices.

use orphanmap_core::Id;
use orphanmap_core::catalog::TypeSummary;
use orphanmap_core::report::diff::Diff;
use orphanmap_layout::panels::details::Details;
use orphanmap_layout::panels::list::Section;
use orphanmap_layout::panels::summary::{Choices, Summary};
use orphanmap_layout::scene::Scene;
use orphanmap_layout::{Act, Lens, View};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;
use web_sys::Blob;

/// A reply has the id of its request.
#[derive(Serialize, Deserialize)]
pub struct Envelope<T> {
    pub id: u32,
    pub body: T,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Upload {
    pub name: String,
    pub is_in_folder: bool,
    /// Files that were chosen together have the same number. A browser does not tell their folders.
    pub batch: usize,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub content: Blob,
}

impl Upload {
    pub fn new(name: String, is_in_folder: bool, content: Blob) -> Self {
        Self { name, is_in_folder, batch: 0, content }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    Load(Vec<Upload>, Lens),
    Show(Lens, Option<Command>),
    Export(Lens, Format),
    /// What is known about the type of this name, and which names are like it.
    Rules(String),
    /// Plans to analyse and forget. Browsers optimise wasm only once it has run, so the real plan is then quicker.
    Rehearse(Vec<Upload>),
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Command {
    Act(Act),
    /// Whether to treat this resource as replaced.
    Suppose(Id, bool),
    StopSupposing,
    ToggleUnchangedAttributes,
    /// More lines of this resource's diff.
    LengthenDiff(Id),
    ToggleFilters,
}

#[derive(Serialize, Deserialize)]
pub enum Format {
    Svg,
    Json,
    Markdown,
    /// With the single-file viewer to put the report in.
    Review(String),
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Progress(Progress),
    /// Nothing could be done, for these reasons.
    Refused(Vec<String>),
    /// With the files that could not be read beside those that could.
    Loaded(Box<Picture>, Vec<String>),
    Shown(Box<Picture>),
    Exported(#[serde(with = "serde_wasm_bindgen::preserve")] Blob),
    Rules(KnownRules),
    Rehearsed(Box<Picture>),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub step: String,
    /// `None` where the step cannot be measured.
    pub percent: Option<u32>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub summary: Summary,
    /// While the filters are open.
    pub choices: Option<Choices>,
    pub view: View,
    pub scene: Scene,
    pub sections: Vec<Section>,
    pub details: Option<Details>,
    /// Of the resource in `details`. A stored report has none.
    pub diff: Option<Diff>,
    pub shows_unchanged_attributes: bool,
    pub is_stored: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct KnownRules {
    pub rule_count: usize,
    pub summary: TypeSummary,
    pub similar: Vec<String>,
}

pub fn encode(message: &impl Serialize) -> Result<JsValue, JsValue> {
    Ok(message.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

pub fn decode<T: DeserializeOwned>(message: JsValue) -> Result<T, JsValue> {
    Ok(serde_wasm_bindgen::from_value(message)?)
}
