//! Everything that can happen to the app.

use orphanmap_layout::{Act, Filter, View};
use orphanmap_wasm::protocol::{Command, Envelope, Format, Reply, Upload};

use crate::export::Export;

pub enum Message {
    /// Files that take the place of the loaded ones, unless they are only rules or lock files.
    Open(Vec<Upload>),
    Add(Vec<Upload>),
    /// What a URL or a folder gave, with the number of the gathering that asked.
    Gathered(u32, Result<Vec<Upload>, String>),
    Dropped(crate::intake::Gathering),
    Cancel,
    Close,
    /// With the engine's number.
    Replied(u32, Envelope<Reply>),
    Died(u32, &'static str),
    Painted,
    Failed(String),
    DismissErrors,
    Dragging(bool),

    Act(Act),
    Deselect,
    SetView(View),
    SetFilter(Filter),
    Command(Command),
    Export(Export),
    /// The export, with what the worker needs for it.
    ExportAs(Export, Format),
    /// Opens the rules panel on a type, or closes it.
    Rules(Option<String>),

    AttributeChanged(String),
    UrlChanged,
    Resized,
}
