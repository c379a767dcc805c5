//! The page's parts. They draw the state, and send messages.

mod details;
mod diff;
mod drawing;
mod filters;
mod fix;
mod graph;
mod header;
mod inputs;
mod list;
mod prose;
mod rules;
mod sheet;
mod shell;
mod stage;
mod verdict;
mod welcome;
mod windowed;

pub use drawing::batches_for;
pub use shell::Shell;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::host::Host;
use crate::message::{Event, Message};
use crate::state::Shared;

#[derive(Clone, PartialEq)]
pub struct Tools {
    pub host: Host,
    pub send: Callback<Message>,
}

impl Tools {
    /// An event handler that sends a message.
    fn on<E: 'static, M: Into<Message>>(&self, message: impl Fn() -> M + 'static) -> Callback<E> {
        self.send.reform(move |_| message().into())
    }

    /// An event handler that moves the focus to the first of these parts that is there.
    fn focusing<E: 'static>(&self, parts: &'static [&str]) -> Callback<E> {
        let host = self.host.clone();
        Callback::from(move |_| {
            _ = parts.iter().find_map(|part| host.part(part)).map(|part| part.unchecked_into::<HtmlElement>().focus())
        })
    }

    fn acting<E: 'static>(&self, act: &orphanmap_layout::Act) -> Callback<E> {
        let act = act.clone();
        self.on(move || Event::Act(act.clone()))
    }
}

#[derive(Properties, PartialEq)]
pub struct PictureProps {
    tools: Tools,
    picture: Shared<orphanmap_page::protocol::Picture>,
}
