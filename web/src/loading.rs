//! Getting a plan in. What is shown stays until the next plan has opened, so a bad file loses nothing.

use orphanmap_core::input::Role;
use orphanmap_layout::Lens;
use orphanmap_wasm::protocol::{Picture, Progress, Reply, Request, Upload};
use serde::Serialize;

use crate::app::{App, Paint};
use crate::engine::{self, Engine, NOT_STARTED};
use crate::examples;
use crate::intake::{self, Gathering};
use crate::message::Message;
use crate::state::{Shared, State};

const REHEARSALS: u32 = 12;

pub enum Load {
    Gathering(u32),
    Working(Box<Work>),
}

pub struct Work {
    engine: Engine,
    files: Vec<Upload>,
    /// What the first picture is asked for with.
    lens: Lens,
}

#[derive(Serialize)]
struct Complaint {
    message: String,
}

/// A rules or lock file that the reader chose, which goes with plans and does not stand for one.
fn is_companion(upload: &Upload) -> bool {
    !upload.is_in_folder && Role::of(&upload.name) != Role::Plan
}

fn step(step: &str) -> Option<Progress> {
    Some(Progress { step: step.to_owned(), percent: None })
}

impl App {
    pub fn start(&mut self) {
        self.warm_up();
        let host = self.host();
        if let Some(text) = host.inline_text() {
            return self.open(intake::from_text("embedded data", &text), false);
        }
        let from_query = host.is_standalone().then(intake::from_query).flatten();
        if let Some(gathering) = from_query.or_else(|| host.attribute("src").map(intake::from_url)) {
            return self.gather(gathering);
        }
        self.rehearse();
    }

    /// Uses the moments in which the reader looks for a file. It goes a round at a time, so a file waits for one at most.
    pub fn rehearse(&mut self) {
        let is_idle = self.host().is_standalone() && self.state.picture.is_none() && self.rehearsals < REHEARSALS;
        if let Some(engine) = self.engine.as_ref().filter(|_| is_idle) {
            self.rehearsals += 1;
            engine.ask(Request::Rehearse(examples::rehearsal()));
        }
    }

    pub fn warm_up(&mut self) {
        if self.engine.is_none() {
            self.engine = Engine::start(self.host(), &self.tools.send);
        }
    }

    pub fn gather(&mut self, gathering: Gathering) {
        let (number, send) = (engine::next_number(), self.tools.send.clone());
        (self.load, self.state.progress, self.state.is_dragging) =
            (Some(Load::Gathering(number)), step("Getting the files"), false);
        wasm_bindgen_futures::spawn_local(async move { send.emit(Message::Gathered(number, gathering.await)) });
    }

    pub fn gathered(&mut self, number: u32, found: Result<Vec<Upload>, String>) {
        match found {
            _ if !matches!(self.load, Some(Load::Gathering(awaited)) if awaited == number) => {}
            Ok(uploads) => self.open(uploads, false),
            Err(reason) => self.fail(vec![reason]),
        }
    }

    pub fn open(&mut self, mut uploads: Vec<Upload>, adds: bool) {
        uploads.sort_by(|a, b| a.name.split('/').cmp(b.name.split('/')).then(a.is_in_folder.cmp(&b.is_in_folder)));
        let batch = self.files.last().map_or(0, |last| last.batch + 1);
        uploads.iter_mut().for_each(|upload| upload.batch = batch);
        let has_plan = self.state.picture.is_some();
        let are_companions = !uploads.is_empty() && uploads.iter().all(is_companion);
        let adds = adds || are_companions || !has_plan;
        // An edited rules file takes the place of the earlier one.
        let is_edited =
            |old: &Upload| Role::of(&old.name) == Role::Rules && uploads.iter().any(|new| new.name == old.name);
        let stays = |old: &&Upload| adds && !is_edited(old);
        let files: Vec<Upload> = self.files.iter().filter(stays).chain(&uploads).cloned().collect();
        if are_companions && !has_plan {
            self.keep(files);
            return self.end_load();
        }
        let warm = if has_plan { None } else { self.engine.take() };
        let Some(engine) = warm.or_else(|| Engine::start(self.host(), &self.tools.send)) else {
            return self.fail(vec![NOT_STARTED.to_owned()]);
        };
        let lens = match () {
            () if adds => self.state.lens.clone(),
            () if self.host().is_standalone() => Lens::default(),
            () => self.host().first_lens(),
        };
        let lens = Lens { width: self.host().graph_width(), ..lens };
        engine.ask(Request::Load(files.clone(), lens.clone()));
        (self.load, self.state.progress) =
            (Some(Load::Working(Box::new(Work { engine, files, lens }))), step("Reading"));
    }

    fn keep(&mut self, files: Vec<Upload>) {
        // Once it has a plan, a lock file is shown beside that.
        let has_plan = self.state.picture.is_some();
        let named = files.iter().filter(|file| is_companion(file) && !(has_plan && Role::of(&file.name) == Role::Lock));
        self.state.companions = named.map(|file| file.name.clone()).collect();
        self.files = files;
    }

    pub fn is_loading_in(&self, number: u32) -> bool {
        matches!(&self.load, Some(Load::Working(work)) if work.engine.number == number)
    }

    pub fn load_replied(&mut self, reply: Reply) {
        match reply {
            Reply::Progress(progress) => self.state.progress = Some(progress),
            Reply::Refused(reasons) => self.fail(reasons),
            Reply::Loaded(picture, errors) => self.loaded(*picture, errors),
            _ => {}
        }
    }

    fn loaded(&mut self, picture: Picture, errors: Vec<String>) {
        let Some(Load::Working(work)) = self.load.take() else { return };
        let Work { engine, files, lens } = *work;
        // While the first plan loads, the attributes or the URL may have moved on.
        let asked =
            self.state.picture.is_none().then(|| Lens { width: self.host().graph_width(), ..self.state.lens.clone() });
        let is_outdated = asked.as_ref().is_some_and(|asked| *asked != lens);
        let picture = Some(Shared(picture.into()));
        self.state =
            State { picture, lens: asked.unwrap_or(lens), framing: self.state.framing + 1, ..State::default() };
        self.replace_engine(Some(engine));
        (self.has_failed, self.paint) = (false, Paint::Unrendered);
        self.keep(files);
        self.record_place(false);
        self.complain(errors);
        if is_outdated {
            self.show(None);
        }
    }

    pub fn end_load(&mut self) {
        (self.load, self.state.progress) = (None, None);
    }

    fn fail(&mut self, reasons: Vec<String>) {
        self.end_load();
        self.has_failed = true;
        self.complain(reasons);
    }

    pub fn complain(&mut self, reasons: Vec<String>) {
        if !reasons.is_empty() {
            self.host().emit("error", &Complaint { message: reasons.join("\n") });
        }
        self.state.errors = reasons;
    }

    pub fn died(&mut self, number: u32, reason: &str) {
        if self.is_loading_in(number) {
            self.fail(vec![reason.to_owned()]);
        } else if self.is_shown_by(number) {
            // Without its worker, a picture would look alive and answer nothing.
            self.forget_plan();
            self.has_failed = true;
            self.complain(vec![reason.to_owned()]);
        }
    }

    /// What the old one was asked will never be answered.
    fn replace_engine(&mut self, engine: Option<Engine>) {
        (self.engine, self.awaited_picture, self.exports) = (engine, None, Vec::new());
    }

    fn forget_plan(&mut self) {
        self.replace_engine(None);
        (self.paint, self.state.picture, self.state.rules) = (Paint::Done, None, None);
        self.keep(Vec::new());
    }

    pub fn close(&mut self) {
        self.end_load();
        self.forget_plan();
        (self.state.lens, self.state.errors, self.has_failed) = Default::default();
        self.record_place(false);
        self.warm_up();
    }
}
