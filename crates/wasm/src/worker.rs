//! The worker's side of the protocol.

use js_sys::Array;
use orphanmap_core::{Catalog, InputError, Inputs};
use orphanmap_layout::Lens;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, DedicatedWorkerGlobalScope};

use crate::protocol::{Envelope, Progress, Reply, Request, Upload, decode, encode};
use crate::reading::read_all;
use crate::session::{Session, known_rules};

/// A request, with its files read.
#[wasm_bindgen]
pub struct Job {
    request: Envelope<Request>,
    inputs: Inputs,
}

/// The only part of answering that waits.
#[wasm_bindgen]
pub async fn receive(message: JsValue) -> Result<Job, JsValue> {
    let request: Envelope<Request> = decode(message)?;
    let inputs = match &request.body {
        Request::Load(uploads, _) => read_with_progress(request.id, uploads).await,
        Request::Rehearse(uploads) => read_all(uploads, &mut |_| {}).await,
        _ => Inputs::default(),
    };
    Ok(Job { request, inputs })
}

async fn read_with_progress(id: u32, uploads: &[Upload]) -> Inputs {
    const PERCENT_STEP: u32 = 10;
    let progress = |step: &str, percent| _ = post(id, Reply::Progress(Progress { step: step.to_owned(), percent }));
    let total: f64 = uploads.iter().map(|upload| upload.content.size()).sum();
    let (mut done, mut reported) = (0.0, 0);
    let mut advance = |bytes: usize| {
        done += bytes as f64;
        let percent = (100.0 * done / total) as u32;
        if (reported + PERCENT_STEP..100).contains(&percent) {
            reported = percent;
            progress("Reading", Some(percent));
        }
    };
    let inputs = read_all(uploads, &mut advance).await;
    progress("Looking for damage", None);
    inputs
}

fn post(id: u32, body: Reply) -> Result<(), JsValue> {
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    scope.post_message(&encode(&Envelope { id, body })?)
}

fn messages(errors: &[InputError]) -> Vec<String> {
    errors.iter().map(InputError::to_string).collect()
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Responder {
    session: Option<Session<'static>>,
    /// Every provider's rules, which only the rules panel needs.
    catalog: Option<Catalog>,
}

#[wasm_bindgen]
impl Responder {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn respond(&mut self, job: Job) -> Result<(), JsValue> {
        post(job.request.id, self.answer(job.request.body, job.inputs).unwrap_or_else(Reply::Refused))
    }
}

impl Responder {
    fn session(&mut self) -> Result<&mut Session<'static>, Vec<String>> {
        self.session.as_mut().ok_or_else(|| vec!["No plan is loaded.".to_owned()])
    }

    fn answer(&mut self, request: Request, inputs: Inputs) -> Result<Reply, Vec<String>> {
        match request {
            Request::Load(_, lens) => {
                // The analysis borrows from the files until the worker ends, and each worker loads once.
                let session = Session::new(Box::leak(Box::new(inputs))).map_err(|errors| messages(&errors))?;
                self.catalog = None;
                let session = self.session.insert(session);
                Ok(Reply::Loaded(session.picture(lens), messages(session.errors())))
            }
            Request::Rehearse(_) => {
                let mut session = Session::new(&inputs).map_err(|errors| messages(&errors))?;
                Ok(Reply::Rehearsed(session.picture(Lens::default())))
            }
            Request::Show(lens, command) => {
                let session = self.session()?;
                command.map_or(Ok(()), |command| session.obey(command)).map_err(|message| vec![message])?;
                Ok(Reply::Shown(session.picture(lens)))
            }
            Request::Export(lens, format) => {
                let text = self.session()?.export(&lens, &format);
                let blob = text.and_then(|text| Blob::new_with_str_sequence(&Array::of1(&text.into())).ok());
                blob.map(Reply::Exported).ok_or_else(|| vec!["The export could not be written.".to_owned()])
            }
            Request::Rules(type_name) => {
                let inputs = self.session.as_ref().map_or(&inputs, |session| session.inputs);
                let catalog = self.catalog.get_or_insert_with(|| Catalog::load(inputs, |_| true).0);
                Ok(Reply::Rules(known_rules(catalog, type_name.trim())))
            }
        }
    }
}
