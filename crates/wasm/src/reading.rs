//! Files into wasm memory.

use js_sys::{Array, Promise, Reflect, Uint8Array};
use orphanmap_core::input::Incoming;
use orphanmap_core::{Inputs, Problem};
use orphanmap_page::files::Contents;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File, ReadableStreamByobReader, ReadableStreamDefaultReader};

use crate::copies::{Copies, part_of};
use crate::protocol::{Content, Upload};

pub const CHUNK: u32 = 1 << 20;

/// `advance` is told how many more bytes have been read.
pub async fn read_all(uploads: &[Upload], advance: &mut dyn FnMut(usize)) -> (Contents, Copies) {
    let (mut contents, mut copies, mut number) = (Contents::default(), Copies::default(), 0);
    contents.own.set_today(&crate::now());
    for (at, upload) in uploads.iter().enumerate() {
        let inputs = contents.ready_for(uploads, at);
        let outcome = match upload.content.0.size() > inputs.room() as f64 {
            true => Err(Problem::TooLarge),
            false => read(upload, inputs, advance).await.map_err(|_| Problem::Unreadable),
        };
        copies.all.push(upload.content.clone());
        match outcome {
            Ok((file, copy)) => {
                upload.add_arrived_to(inputs, file);
                match copy {
                    Copied::Now(blob) => copies.all[at] = Content(blob),
                    Copied::Later => copies.owed.push((at, number)),
                    Copied::Never => {}
                }
            }
            Err(problem) => inputs.refuse(&upload.name, problem),
        }
        number += usize::from(!upload.is_baseline);
    }
    (contents, copies)
}

enum Copied {
    Now(Blob),
    Later,
    /// It is not on the disk.
    Never,
}

async fn read(upload: &Upload, inputs: &Inputs, advance: &mut dyn FnMut(usize)) -> Result<(Incoming, Copied), JsValue> {
    let Content(blob) = &upload.content;
    let (mut left, is_on_disk) = (blob.size() as usize, blob.is_instance_of::<File>());
    let (mut file, mut bytes, parts) = (inputs.expect(&upload.name, left), Vec::new(), Array::new());
    let is_copied_later = |file: &Incoming| upload.is_plan() && file.is_text() && blob.size() > CHUNK.into();
    let next = chunks(blob)?;
    let mut chunk = Uint8Array::new_with_length(CHUNK.min(left as u32));
    while left > 0 {
        let result = JsFuture::from(next(&Uint8Array::new(&chunk.buffer()))).await?;
        chunk = Reflect::get(&result, &"value".into())?.dyn_into()?;
        let length = chunk.length() as usize;
        left = left.checked_sub(length).filter(|_| length > 0).ok_or("the file's size has changed")?;
        bytes.resize(length.max(bytes.len()), 0);
        chunk.copy_to(&mut bytes[..length]);
        file.push(&bytes[..length]);
        if is_on_disk && !is_copied_later(&file) {
            parts.push(part_of(&chunk)?.as_ref());
        }
        advance(length);
    }
    let copy = match () {
        () if !is_on_disk => Copied::Never,
        () if is_copied_later(&file) => Copied::Later,
        () => Copied::Now(Blob::new_with_blob_sequence(&parts)?),
    };
    Ok((file, copy))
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
