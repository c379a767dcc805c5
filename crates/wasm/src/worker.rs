//! The worker's side of the protocol.

use js_sys::{Array, Uint8Array};
use orphanmap_core::{Analysis, Catalog, InputError, Inputs, Origin, Problem};
use orphanmap_layout::Lens;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, DedicatedWorkerGlobalScope, FileReaderSync};

use crate::protocol::{Envelope, Progress, Reply, Request, Upload, decode, encode};
use crate::session::{Session, known_rules};

/// Large enough to be quick, and small enough that the file is never in memory twice.
const CHUNK: usize = 16 << 20;

#[wasm_bindgen]
#[derive(Default)]
pub struct Responder {
    session: Option<Session>,
    /// Every provider's rules, which only the rules panel needs.
    catalog: Option<Catalog>,
    request: u32,
}

#[wasm_bindgen]
impl Responder {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn respond(&mut self, message: JsValue) -> Result<(), JsValue> {
        let Envelope { id, body } = decode(message)?;
        self.request = id;
        let reply = self.answer(body).unwrap_or_else(Reply::Refused);
        self.post(reply)
    }
}

fn messages(errors: &[InputError]) -> Vec<String> {
    errors.iter().map(InputError::to_string).collect()
}

impl Responder {
    fn post(&self, body: Reply) -> Result<(), JsValue> {
        let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
        scope.post_message(&encode(&Envelope { id: self.request, body })?)
    }

    fn progress(&self, step: &str, percent: Option<u32>) {
        let _ = self.post(Reply::Progress(Progress { step: step.to_owned(), percent }));
    }

    fn session(&mut self) -> Result<&mut Session, Vec<String>> {
        self.session.as_mut().ok_or_else(|| vec!["No plan is loaded.".to_owned()])
    }

    fn answer(&mut self, request: Request) -> Result<Reply, Vec<String>> {
        match request {
            Request::Load(uploads, lens) => self.load(&uploads, lens),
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
            Request::Rehearse(uploads) => {
                std::hint::black_box(Analysis::new(&read_all(&uploads, &mut |_| {})).is_ok());
                Ok(Reply::Rehearsed)
            }
            Request::Rules(type_name) => {
                let none = Inputs::default();
                let inputs = self.session.as_ref().map_or(&none, |session| session.inputs);
                let catalog = self.catalog.get_or_insert_with(|| Catalog::load(inputs, |_| true).0);
                Ok(Reply::Rules(known_rules(catalog, type_name.trim())))
            }
        }
    }

    fn load(&mut self, uploads: &[Upload], lens: Lens) -> Result<Reply, Vec<String>> {
        let total: f64 = uploads.iter().map(|upload| upload.content.size()).sum();
        let (mut done, mut reported) = (0.0, 0);
        let mut advance = |bytes: usize| {
            done += bytes as f64;
            let percent = (100.0 * done / total) as u32;
            if std::mem::replace(&mut reported, percent) != percent && percent < 100 {
                self.progress("Reading", Some(percent));
            }
        };
        let inputs = read_all(uploads, &mut advance);
        self.progress("Looking for damage", None);
        self.catalog = None;
        let session = self.session.insert(Session::new(inputs).map_err(|errors| messages(&errors))?);
        Ok(Reply::Loaded(session.picture(lens), messages(session.errors())))
    }
}

fn read_all(uploads: &[Upload], advance: &mut dyn FnMut(usize)) -> Inputs {
    let mut inputs = Inputs::default();
    for Upload { name, is_in_folder, content } in uploads {
        match read(content, inputs.room(), advance) {
            Ok(bytes) => inputs.add(name, bytes, if *is_in_folder { Origin::InFolder } else { Origin::Named }),
            Err(problem) => inputs.refuse(name, problem),
        }
    }
    inputs
}

/// Allocates once: a growing buffer would leave its old copies in wasm memory, which never shrinks.
fn read(blob: &Blob, room: usize, advance: &mut dyn FnMut(usize)) -> Result<Vec<u8>, Problem> {
    if blob.size() > room as f64 {
        return Err(Problem::TooLarge);
    }
    let reader = FileReaderSync::new().map_err(|_| Problem::Unreadable)?;
    let mut bytes = vec![0; blob.size() as usize];
    for (chunk, start) in bytes.chunks_mut(CHUNK).zip((0..).step_by(CHUNK)) {
        let slice = blob.slice_with_f64_and_f64(start as f64, (start + chunk.len()) as f64);
        let buffer = slice.and_then(|slice| reader.read_as_array_buffer(&slice)).ok();
        let whole = buffer.filter(|buffer| buffer.byte_length() as usize == chunk.len()).ok_or(Problem::Unreadable)?;
        Uint8Array::new(&whole).copy_to(chunk);
        advance(chunk.len());
    }
    Ok(bytes)
}
