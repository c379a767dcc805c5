//! Messages between the page and its worker: the bytes of one JSON text, with its files beside it.
//!
//! An object for each part would cross between wasm and JavaScript thousands of times, on the page's own thread.

use std::cell::RefCell;

use js_sys::{Array, JSON, Uint8Array};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use wasm_bindgen::{JsCast, JsError, JsValue};
use web_sys::Blob;

/// A file's bytes, which the browser holds.
#[derive(Clone, PartialEq)]
pub struct Content(pub Blob);

thread_local! {
    /// Those of the message that is being written or read. Its text holds their places.
    static FILES: RefCell<Array> = RefCell::default();
}

impl Serialize for Content {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(FILES.with_borrow(|files| files.push(&self.0)) - 1)
    }
}

impl<'de> Deserialize<'de> for Content {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u32::deserialize(deserializer).map(|at| Self(FILES.with_borrow(|files| files.get(at)).unchecked_into()))
    }
}

impl Content {
    pub fn of_text(text: &JsValue) -> Option<Self> {
        Blob::new_with_str_sequence(&Array::of1(text)).ok().map(Self)
    }
}

pub type Upload = orphanmap_page::files::Upload<Content>;
pub type Request = orphanmap_page::protocol::Request<Content>;
pub type Reply = orphanmap_page::protocol::Reply<Content>;

fn json(value: &impl Serialize) -> Result<String, JsError> {
    Ok(serde_json::to_string(value)?)
}

pub fn encode(message: &impl Serialize) -> Result<JsValue, JsValue> {
    let text = json(message);
    Ok(Array::of2(&FILES.take(), &Uint8Array::from(text?.as_bytes())).into())
}

pub fn decode<T: DeserializeOwned>(message: JsValue) -> Result<T, JsValue> {
    let parts: Array = message.unchecked_into();
    FILES.set(parts.get(0).unchecked_into());
    let text = String::from_utf8(parts.get(1).unchecked_into::<Uint8Array>().to_vec());
    let message = serde_json::from_str(&text.unwrap_or_default());
    FILES.take();
    Ok(message.map_err(JsError::from)?)
}

/// For other people's scripts.
pub fn plain_object(value: &impl Serialize) -> Result<JsValue, JsValue> {
    JSON::parse(&json(value)?)
}
