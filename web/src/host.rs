//! The element in someone's page: its attributes, its events, and what the runtime lends it.

use gloo::utils::window;
use js_sys::Promise;
use orphanmap_layout::View;
use orphanmap_page::{History, Place};
use orphanmap_wasm::protocol::plain_object;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, CustomEvent, CustomEventInit, Element, HtmlElement, Worker};

use crate::history;

#[wasm_bindgen]
extern "C" {
    /// See `runtime/element.js`.
    #[derive(Clone, PartialEq)]
    pub type Runtime;

    #[wasm_bindgen(method, catch, js_name = startWorker)]
    pub fn start_worker(this: &Runtime) -> Result<Worker, JsValue>;

    #[wasm_bindgen(method, js_name = fetchInput)]
    pub fn fetch_input(this: &Runtime, url: &str) -> Promise;

    #[wasm_bindgen(method, js_name = drawShapes)]
    pub fn draw_shapes(this: &Runtime, parent: &Element, json: &str);

    #[wasm_bindgen(method, js_name = nextTask)]
    pub fn next_task(this: &Runtime) -> Promise;

    /// The single-file viewer.
    #[wasm_bindgen(method, js_name = viewerPage)]
    pub fn viewer_page(this: &Runtime) -> Promise;

    #[wasm_bindgen(method, js_name = saveFile)]
    pub fn save_file(this: &Runtime, content: &Blob, name: &str, media_type: &str);

    #[wasm_bindgen(method)]
    pub fn rasterize(this: &Runtime, svg: &Blob) -> Promise;

    #[wasm_bindgen(method, js_name = copyText)]
    pub fn copy_text(this: &Runtime, text: &str) -> Promise;
}

/// From these widths on, the list and then the details stand beside the graph; `styles/frame.css` has the same figures.
const WIDE: i32 = 1080;
const WIDEST: i32 = 1800;
const SIDE: i32 = 380;

#[derive(Clone, PartialEq)]
pub struct Host {
    pub element: HtmlElement,
    /// What the app is mounted on.
    pub root: Element,
    pub runtime: Runtime,
}

impl Host {
    /// It is the whole document, and so may use that document's URL and keys.
    pub fn is_standalone(&self) -> bool {
        self.element.has_attribute("standalone")
    }

    pub fn history(&self) -> History {
        match self.is_standalone() {
            false => History::None,
            true if window().top().ok().flatten() == Some(window()) => History::Own,
            true => History::Framed,
        }
    }

    /// It is in someone else's page, as an element or in a frame, and leaves the wheel to that page.
    pub fn is_guest(&self) -> bool {
        self.history() != History::Own
    }

    pub fn is_hidden(&self) -> bool {
        self.element.client_width() == 0
    }

    pub fn part(&self, selector: &str) -> Option<Element> {
        self.root.query_selector(selector).ok()?
    }

    pub fn attribute(&self, name: &str) -> Option<String> {
        self.element.get_attribute(name).filter(|value| !value.is_empty())
    }

    /// What the URL asks for, or else the attributes.
    pub fn first_place(&self) -> Place {
        let in_url = self.is_standalone().then(history::place).filter(|place| *place != Place::default());
        in_url.unwrap_or_else(|| Place {
            view: self.attribute("view").and_then(|word| View::from_word(&word)),
            selection: self.attribute("selection"),
            ..Place::default()
        })
    }

    /// Known before there is a graph to measure, so that the first scene already fits.
    pub fn graph_width(&self) -> i32 {
        match self.element.client_width() {
            0 => WIDE,
            width if width >= WIDEST => width * 64 / 100 - SIDE,
            width if width >= WIDE => (width * 78 / 100).max(width - SIDE),
            width => width,
        }
    }

    /// A plan or a report in a data block inside the element.
    pub fn inline_text(&self) -> Option<JsValue> {
        let block = self.element.query_selector("script[type='application/json']").ok()??;
        js_sys::Reflect::get(&block, &"textContent".into()).ok()
    }

    pub fn set_state(&self, state: &str) {
        if self.attribute("data-state").as_deref() != Some(state) {
            let _ = self.element.set_attribute("data-state", state);
        }
    }

    pub fn switch_theme(&self) {
        let is_dark = self.root.get_attribute("data-theme").as_deref() == Some("dark");
        let _ = self.element.set_attribute("theme", if is_dark { "light" } else { "dark" });
    }

    /// None bubbles: an `error` would reach the page's own handler.
    pub fn emit(&self, name: &str, detail: &impl Serialize) {
        let init = CustomEventInit::new();
        init.set_detail(&plain_object(detail).unwrap_or_default());
        if let Ok(event) = CustomEvent::new_with_event_init_dict(name, &init) {
            let _ = self.element.dispatch_event(&event);
        }
    }
}
