//! A worker, from the page's side. Dropping it ends the worker, and frees the plan with it.

use std::cell::Cell;

use gloo::events::{EventListener, EventListenerOptions};
use orphanmap_wasm::protocol::{Envelope, Request, decode, encode};
use wasm_bindgen::JsCast;
use web_sys::{MessageEvent, Worker};
use yew::Callback;

use crate::host::Host;
use crate::message::Message;

pub const NOT_STARTED: &str =
    "orphanmap cannot start its worker. If this page has a Content-Security-Policy, it needs `worker-src blob:`.";
const DIED: &str = "The analysis stopped, probably for lack of memory. Open the plan again, or try `orphanmap check`.";

thread_local! {
    static LAST_NUMBER: Cell<u32> = const { Cell::new(0) };
}

pub fn next_number() -> u32 {
    LAST_NUMBER.replace(LAST_NUMBER.get() + 1) + 1
}

pub struct Engine {
    /// Tells its replies from those of an engine that was dropped.
    pub number: u32,
    worker: Worker,
    _listeners: [EventListener; 2],
}

impl Engine {
    pub fn start(host: &Host, send: &Callback<Message>) -> Option<Self> {
        let (worker, number) = (host.runtime.start_worker().ok()?, next_number());
        let (on_reply, on_error) = (send.clone(), send.clone());
        let replies = EventListener::new(&worker, "message", move |event| {
            on_reply.emit(match decode(event.unchecked_ref::<MessageEvent>().data()) {
                Ok(envelope) => Message::Replied(number, envelope),
                Err(_) => Message::Died(number, DIED),
            });
        });
        let options = EventListenerOptions::enable_prevent_default();
        let errors = EventListener::new_with_options(&worker, "error", options, move |event| {
            event.prevent_default();
            // A script that ran and threw gives an ErrorEvent; one that was never let in gives a bare Event.
            let has_run = js_sys::Reflect::has(event, &"message".into()).unwrap_or(false);
            on_error.emit(Message::Died(number, if has_run { DIED } else { NOT_STARTED }));
        });
        Some(Self { number, worker, _listeners: [replies, errors] })
    }

    /// Returns the id that its replies will have.
    pub fn ask(&self, body: Request) -> u32 {
        let id = next_number();
        let _ = encode(&Envelope { id, body }).and_then(|message| self.worker.post_message(&message));
        id
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
