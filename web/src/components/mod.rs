//! The page's parts. They draw the state, and send messages.

mod details;
mod diff;
mod filters;
mod fix;
mod graph;
mod header;
mod list;
mod prose;
mod rules;
mod shell;
mod stage;
mod verdict;
mod welcome;

pub use shell::Shell;
use yew::prelude::*;

use crate::host::Host;
use crate::message::Message;
use crate::state::Shared;

#[derive(Clone, PartialEq)]
pub struct Tools {
    pub host: Host,
    pub send: Callback<Message>,
}

impl Tools {
    /// An event handler that sends a message.
    fn on<E: 'static>(&self, message: impl Fn() -> Message + 'static) -> Callback<E> {
        self.send.reform(move |_| message())
    }

    fn acting<E: 'static>(&self, act: &orphanmap_layout::Act) -> Callback<E> {
        let act = act.clone();
        self.on(move || Message::Act(act.clone()))
    }
}

#[derive(Properties, PartialEq)]
pub struct PictureProps {
    tools: Tools,
    picture: Shared<orphanmap_wasm::protocol::Picture>,
}
