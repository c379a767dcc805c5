//! The workers, from the page's side. Ending one frees its plan.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use orphanmap_page::protocol::Envelope;
use orphanmap_wasm::protocol::{Request, decode, encode};
use wasm_bindgen::JsCast;
use web_sys::{MessageEvent, Worker};
use yew::Callback;

use crate::host::Runtime;
use crate::message::{Event, Message};

const NOT_STARTED: &str =
    "orphanmap cannot start its worker. If this page has a Content-Security-Policy, it needs `worker-src blob:`.";
const DIED: &str = "The analysis stopped, probably for lack of memory. Open the plan again, or try `orphanmap check`.";

pub struct Workers {
    runtime: Runtime,
    send: Callback<Event>,
    running: Vec<Running>,
}

struct Running {
    number: u32,
    worker: Worker,
    _listeners: [EventListener; 2],
}

impl Workers {
    pub fn new(runtime: Runtime, send: Callback<Message>) -> Self {
        Self { runtime, send: send.reform(Message::Page), running: Vec::new() }
    }

    pub fn warm_up(&mut self, number: u32) {
        if self.running.iter().all(|running| running.number != number) {
            match self.runtime.start_worker() {
                Ok(worker) => self.running.push(Running::new(number, worker, &self.send)),
                Err(_) => self.send.emit(Event::Died(number, NOT_STARTED.to_owned())),
            }
        }
    }

    pub fn ask(&mut self, number: u32, request: &Envelope<Request>) {
        self.warm_up(number);
        if let Some(running) = self.running.iter().find(|running| running.number == number) {
            let _ = encode(request).and_then(|message| running.worker.post_message(&message));
        }
    }

    pub fn retain(&mut self, is_needed: impl Fn(u32) -> bool) {
        self.running.retain(|running| is_needed(running.number));
    }
}

impl Running {
    fn new(number: u32, worker: Worker, send: &Callback<Event>) -> Self {
        let (on_reply, on_error) = (send.clone(), send.clone());
        let replies = EventListener::new(&worker, "message", move |event| {
            let reply = match decode(event.unchecked_ref::<MessageEvent>().data()) {
                Ok(envelope) => Event::Replied(number, envelope),
                Err(_) => Event::Died(number, DIED.to_owned()),
            };
            // Reading a picture and drawing it would together make a long task.
            let send = on_reply.clone();
            Timeout::new(0, move || send.emit(reply)).forget();
        });
        let options = EventListenerOptions::enable_prevent_default();
        let errors = EventListener::new_with_options(&worker, "error", options, move |event| {
            event.prevent_default();
            // A script that ran and threw gives an ErrorEvent; one that was never let in gives a bare Event.
            let has_run = js_sys::Reflect::has(event, &"message".into()).unwrap_or(false);
            on_error.emit(Event::Died(number, if has_run { DIED } else { NOT_STARTED }.to_owned()));
        });
        Self { number, worker, _listeners: [replies, errors] }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
