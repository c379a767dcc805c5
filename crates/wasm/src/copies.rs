//! A `File` only points to the disk, where it may be overwritten, so the page is given a copy of each.

use js_sys::{Array, Promise, Uint8Array};
use orphanmap_core::Inputs;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use crate::protocol::Content;
use crate::reading::CHUNK;

#[derive(Default)]
pub struct Copies {
    pub all: Vec<Content>,
    /// Copying a large plan takes longer than reading it, so it waits. Each has its place in `all`, and in the inputs.
    pub owed: Vec<(usize, usize)>,
}

impl Copies {
    /// Where a copy cannot be made, the file stays.
    pub async fn completed(mut self, inputs: &Inputs) -> Vec<Content> {
        for (at, number) in self.owed {
            if let Some(text) = inputs.plan_text(number)
                && let Ok(copy) = copy_of(text.as_bytes()).await
            {
                self.all[at] = Content(copy);
            }
        }
        self.all
    }
}

pub fn part_of(chunk: &Uint8Array) -> Result<Blob, JsValue> {
    Blob::new_with_u8_array_sequence(&Array::of1(chunk))
}

/// The reader's requests are answered between its chunks.
async fn copy_of(bytes: &[u8]) -> Result<Blob, JsValue> {
    let (parts, buffer) = (Array::new(), Uint8Array::new_with_length(CHUNK));
    for chunk in bytes.chunks(CHUNK as usize) {
        let part = buffer.subarray(0, chunk.len() as u32);
        part.copy_from(chunk);
        parts.push(part_of(&part)?.as_ref());
        JsFuture::from(Promise::new(&mut |done, _| _ = crate::scope().set_timeout_with_callback(&done))).await?;
    }
    Blob::new_with_blob_sequence(&parts)
}
