//! Files into wasm memory.

use js_sys::{Promise, Reflect, Uint8Array};
use orphanmap_core::{Inputs, Origin, Problem};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ReadableStreamByobReader, ReadableStreamDefaultReader};

use crate::protocol::Upload;

const CHUNK: u32 = 1 << 20;

/// `advance` is told how many more bytes have been read.
pub async fn read_all(uploads: &[Upload], advance: &mut dyn FnMut(usize)) -> Inputs {
    let mut inputs = Inputs::default();
    let mut last_batch = None;
    for Upload { name, is_in_folder, batch, content } in uploads {
        if last_batch.replace(batch) != Some(batch) {
            inputs.start_batch();
        }
        if content.size() > inputs.room() as f64 {
            inputs.refuse(name, Problem::TooLarge);
            continue;
        }
        match read(content, advance).await {
            Ok(bytes) => inputs.add(name, bytes, if *is_in_folder { Origin::InFolder } else { Origin::Named }),
            Err(_) => inputs.refuse(name, Problem::Unreadable),
        }
    }
    inputs
}

/// Allocates once: a growing buffer would leave its old copies in wasm memory, which never shrinks.
async fn read(blob: &Blob, advance: &mut dyn FnMut(usize)) -> Result<Vec<u8>, JsValue> {
    let size = blob.size() as usize;
    let mut bytes = Vec::with_capacity(size);
    let next = chunks(blob)?;
    let mut chunk = Uint8Array::new_with_length(CHUNK.min(size as u32));
    while bytes.len() < size {
        let result = JsFuture::from(next(&Uint8Array::new(&chunk.buffer()))).await?;
        chunk = Reflect::get(&result, &"value".into())?.dyn_into()?;
        let (start, length) = (bytes.len(), chunk.length() as usize);
        if length == 0 {
            return Err("the file has shrunk".into());
        }
        bytes.resize(start + length, 0);
        chunk.copy_to(&mut bytes[start..]);
        advance(length);
    }
    Ok(bytes)
}

/// Asks for the next chunk, offering the last one's buffer.
type NextChunk = Box<dyn Fn(&Uint8Array) -> Promise>;

/// Reading into one buffer again and again takes half the time, but not every browser can.
fn chunks(blob: &Blob) -> Result<NextChunk, JsValue> {
    let stream = blob.stream();
    if let Ok(reader) = ReadableStreamByobReader::new(&stream) {
        return Ok(Box::new(move |buffer| reader.read_with_array_buffer_view(buffer)));
    }
    let reader = ReadableStreamDefaultReader::new(&stream)?;
    Ok(Box::new(move |_| reader.read()))
}
