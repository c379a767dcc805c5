//! The view and the selection in the URL's fragment. Searches and plan values never go there.

use gloo::utils::window;
use orphanmap_layout::{Lens, View};
use wasm_bindgen::JsValue;
use web_sys::UrlSearchParams;

pub fn read() -> (Option<View>, Option<String>) {
    let hash = window().location().hash().unwrap_or_default();
    let parameters = UrlSearchParams::new_with_str(hash.trim_start_matches('#')).ok();
    let get = |name: &str| parameters.as_ref()?.get(name);
    (get("view").and_then(|word| View::from_word(&word)), get("selection"))
}

/// A frame's sandbox may forbid it, which costs only the Back button.
pub fn write(lens: &Lens, is_new_step: bool) -> Result<(), JsValue> {
    if read() == (lens.view, lens.selection.clone()) {
        return Ok(());
    }
    let parameters = UrlSearchParams::new()?;
    lens.view.iter().for_each(|view| parameters.set("view", view.word()));
    lens.selection.iter().for_each(|selection| parameters.set("selection", selection));
    let (history, url) = (window().history()?, format!("#{}", parameters.to_string()));
    if is_new_step {
        history.push_state_with_url(&JsValue::NULL, "", Some(&url))
    } else {
        history.replace_state_with_url(&JsValue::NULL, "", Some(&url))
    }
}
