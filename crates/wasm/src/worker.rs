//! The worker's side of the protocol.

use js_sys::Date;
use orphanmap_page::files::Contents;
use orphanmap_page::protocol::{Envelope, Progress};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::copies::Copies;
use crate::protocol::{Content, Reply, Request, Upload, decode, encode};
use crate::reading::read_all;

/// A request, with its files read.
#[wasm_bindgen]
pub struct Job {
    request: Envelope<Request>,
    contents: Contents,
    copies: Copies,
}

/// The only part of answering that waits.
#[wasm_bindgen]
pub async fn receive(message: JsValue) -> Result<Job, JsValue> {
    let request: Envelope<Request> = decode(message)?;
    let (contents, copies) = match &request.body {
        Request::Load(uploads, _) => read_with_progress(request.id, uploads).await,
        _ => Default::default(),
    };
    Ok(Job { request, contents, copies })
}

async fn read_with_progress(id: u32, uploads: &[Upload]) -> (Contents, Copies) {
    /// Each step costs the page a frame, and most files are read before the first.
    const STEP_MS: f64 = 250.0;
    let progress = |step: &str, percent| _ = post(id, Reply::Progress(Progress { step: step.to_owned(), percent }));
    let total: f64 = uploads.iter().map(|upload| upload.content.0.size()).sum();
    let (mut done, mut reported_at) = (0.0, Date::now());
    let mut advance = |bytes: usize| {
        done += bytes as f64;
        if Date::now() - reported_at >= STEP_MS {
            reported_at = Date::now();
            progress("Reading", Some((100.0 * done / total) as u32));
        }
    };
    let (contents, copies) = read_all(uploads, &mut advance).await;
    _ = post(id, Reply::Read(copies.all.clone()));
    progress("Looking for damage", None);
    (contents, copies)
}

fn post(id: u32, body: Reply) -> Result<(), JsValue> {
    crate::scope().post_message(&encode(&Envelope { id, body })?)
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Responder {
    answers: orphanmap_page::Responder,
    copies: Copies,
}

#[wasm_bindgen]
impl Responder {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn respond(&mut self, job: Job) -> Result<(), JsValue> {
        let Job { request: Envelope { id, body }, contents, copies } = job;
        match (&body, self.answers.inputs()) {
            (Request::Load(..), _) => self.copies = copies,
            (Request::Copy, Some(inputs)) if !self.copies.owed.is_empty() => {
                let copies = std::mem::take(&mut self.copies);
                spawn_local(async move { _ = post(id, Reply::Read(copies.completed(inputs).await)) });
                return Ok(());
            }
            _ => {}
        }
        post(id, self.answers.answer(body, contents, |text| Content::of_text(&text.into())))
    }
}
