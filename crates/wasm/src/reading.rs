//! Files into wasm memory.

use js_sys::{Array, Promise, Reflect, Uint8Array};
use orphanmap_core::Problem;
use orphanmap_page::files::Contents;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File, ReadableStreamByobReader, ReadableStreamDefaultReader};

use crate::protocol::{Content, Upload};

const CHUNK: u32 = 1 << 20;

/// Also gives each file as it was read. `advance` is told how many more bytes have been read.
pub async fn read_all(uploads: &[Upload], advance: &mut dyn FnMut(usize)) -> (Contents, Vec<Content>) {
    let (mut contents, mut copies) = (Contents::default(), Vec::new());
    contents.own.set_today(&crate::now());
    for (at, upload) in uploads.iter().enumerate() {
        let inputs = contents.ready_for(uploads, at);
        let Content(blob) = &upload.content;
        let outcome = match blob.size() > inputs.room() as f64 {
            true => Err(Problem::TooLarge),
            false => read(blob, advance).await.map_err(|_| Problem::Unreadable),
        };
        copies.push(Content(outcome.as_ref().map_or(blob, |(_, copy)| copy).clone()));
        match outcome {
            Ok((bytes, _)) => upload.add_to(inputs, bytes),
            Err(problem) => inputs.refuse(&upload.name, problem),
        }
    }
    (contents, copies)
}

/// Allocates once: a growing buffer would leave its old copies in wasm memory, which never shrinks.
async fn read(blob: &Blob, advance: &mut dyn FnMut(usize)) -> Result<(Vec<u8>, Blob), JsValue> {
    let size = blob.size() as usize;
    let mut bytes = Vec::with_capacity(size);
    let next = chunks(blob)?;
    // A `File` only points to the disk, where it may be overwritten.
    let copy = blob.is_instance_of::<File>().then(Array::new);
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
        if let Some(parts) = &copy {
            parts.push(Blob::new_with_u8_array_sequence(&Array::of1(&chunk))?.as_ref());
        }
        advance(length);
    }
    Ok((bytes, copy.map_or(Ok(blob.clone()), |parts| Blob::new_with_blob_sequence(&parts))?))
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
