//! Everything that can happen to the app.

use orphanmap_page::protocol::Format;
use orphanmap_wasm::protocol::Content;

use crate::export::Export;
use crate::intake::Gathering;

pub type Event = orphanmap_page::Event<Content>;

pub enum Message {
    Page(Event),
    Dropped(Gathering),
    Dragging(bool),
    NextRound,
    Painted,
    Export(Export),
    ToggleExportedDiffs,
    /// The export, with what the worker needs for it.
    ExportAs(Export, Format),
    /// Opens the rules panel on a type, or closes it.
    Rules(Option<String>),
    /// Returns to where the selection was made.
    LeaveDetails,
    AttributeChanged(String),
    Resized,
}

impl From<Event> for Message {
    fn from(event: Event) -> Self {
        Self::Page(event)
    }
}
