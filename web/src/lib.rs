//! The `<orphan-map>` element. `runtime/` defines the tag and mounts a [`Viewer`] in its shadow root.

mod app;
mod camera;
mod components;
mod examples;
mod export;
mod focus;
mod history;
mod host;
mod intake;
mod message;
mod page_events;
mod paint;
mod rounds;
mod scrolling;
mod state;
mod workers;

use orphanmap_layout::draw::{MONOSPACE, Palette};
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement};
use yew::{AppHandle, Renderer};

use app::{App, AppProps};
use host::{Host, Runtime};
use message::Message;

/// It is both faster and smaller than the standard one.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen]
pub struct Viewer(AppHandle<App>);

#[wasm_bindgen]
impl Viewer {
    #[wasm_bindgen(constructor)]
    pub fn new(element: HtmlElement, root: Element, runtime: Runtime) -> Self {
        let host = Host { element, root: root.clone(), runtime };
        Self(Renderer::<App>::with_root_and_props(root, AppProps { host }).render())
    }

    #[wasm_bindgen(js_name = attributeChanged)]
    pub fn attribute_changed(&self, name: String) {
        self.0.send_message(Message::AttributeChanged(name));
    }

    pub fn resized(&self) {
        self.0.send_message(Message::Resized);
    }

    /// Also ends its workers.
    pub fn destroy(self) {
        self.0.destroy();
    }
}

#[wasm_bindgen]
pub fn stylesheet() -> String {
    let [light, dark] = [false, true].map(Palette::declarations);
    let sheets = concat!(
        include_str!("../styles/base.css"),
        include_str!("../styles/frame.css"),
        include_str!("../styles/inputs.css"),
        include_str!("../styles/welcome.css"),
        include_str!("../styles/list.css"),
        include_str!("../styles/sheet.css"),
        include_str!("../styles/graph.css"),
        include_str!("../styles/details.css"),
        include_str!("../styles/guest.css"),
    );
    format!(".root{{--mono:{MONOSPACE};{light}}}.root[data-theme=dark]{{{dark}}}{sheets}")
}
