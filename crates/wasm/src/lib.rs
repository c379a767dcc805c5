//! The core as JavaScript sees it: a worker that keeps the plan, and `analyze`.

mod api;
mod copies;
pub mod protocol;
mod reading;
mod worker;

fn scope() -> web_sys::DedicatedWorkerGlobalScope {
    wasm_bindgen::JsCast::unchecked_into(js_sys::global())
}

/// In UTC.
fn now() -> String {
    js_sys::Date::new_0().to_iso_string().into()
}
