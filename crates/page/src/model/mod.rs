//! The page's state, and the one place where it changes.
//!
//! Whenever it is not busy, its picture is what a fresh load of its inputs gives at its place. `opening` changes the
//! inputs, `looking` the place, and `visits` follows the browser's history.

mod event;
mod looking;
mod opening;
mod visits;

use std::rc::Rc;

pub use event::{Effect, Entry, Event, History, Home, Joining};

use orphanmap_layout::View;

use crate::Place;
use crate::files::Input;
use crate::protocol::{Envelope, Picture, Progress, Reply, Request, Sight};
use opening::{Arrival, Load};
use visits::Visits;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Empty,
    Loading,
    Ready,
    /// The last files could not be opened. What was open before may still be.
    Failed,
}

pub struct Page<C> {
    inputs: Vec<Input<C>>,
    picture: Option<Rc<Picture>>,
    sight: Sight,
    /// Changes when the picture is so new that the graph should start over.
    framing: u32,
    errors: Vec<String>,
    has_failed: bool,

    /// Holds `inputs`. While there are none it waits, warm, for the first.
    worker: u32,
    /// Pictures that answer earlier requests are dropped.
    awaited: Option<u32>,
    reframes: bool,
    selects_first_match: bool,
    /// Files on their way, in the order in which they were given.
    arrivals: Vec<Arrival<C>>,
    load: Option<Load<C>>,

    /// What the author of the page gave, and where they start the reader.
    home: (Vec<Input<C>>, Place),
    visits: Visits<C>,
    last_number: u32,
    effects: Vec<Effect<C>>,
}

impl<C: Clone> Page<C> {
    /// `first_visit` must lie beyond those of any earlier page in this history, since entries outlive a reload.
    pub fn new(history: History, first_visit: u64, sight: Sight) -> Self {
        Self {
            inputs: Vec::new(),
            picture: None,
            home: (Vec::new(), sight.place.clone()),
            sight,
            framing: 0,
            errors: Vec::new(),
            has_failed: false,
            worker: 0,
            awaited: None,
            reframes: false,
            selects_first_match: false,
            arrivals: Vec::new(),
            load: None,
            visits: Visits::new(history, first_visit),
            last_number: 0,
            effects: Vec::new(),
        }
    }

    pub fn update(&mut self, event: Event<C>) -> Vec<Effect<C>> {
        match event {
            Event::Start(home) => self.start(home),
            Event::Given(joining, uploads) => self.given(joining, uploads),
            Event::Came(ticket, files) => self.came(ticket, files),
            Event::Remove(id) => self.remove(id),
            Event::Cancel => self.cancel(),
            Event::Close => self.close(),
            Event::Navigated { visit, source, place } => self.navigated(visit, source, place),
            Event::Replied(worker, reply) => self.replied(worker, reply),
            Event::Died(worker, reason) => self.died(worker, reason),
            Event::Failed(reason) => self.complain(vec![reason]),
            Event::DismissErrors => (self.errors, self.has_failed) = Default::default(),

            Event::Act(act) => self.act(act),
            Event::Deselect => self.deselect(),
            Event::SetView(view) => self.go_to(Place { view: Some(view), wave: None, ..self.sight.place.clone() }),
            Event::SetWave(wave) => self.go_to(Place { view: Some(View::Apply), wave, ..self.sight.place.clone() }),
            Event::SetFilter(filter) => self.filter(filter),
            Event::SelectFirstMatch => self.select_first_match(),
            Event::Suppose(is_replaced) => self.suppose(is_replaced),
            Event::StopSupposing => self.ask(Vec::new()),
            Event::Command(command) => self.show(Some(command)),
            Event::AuthorsView(view) => self.authors_view(view),
            Event::AuthorsSelection(key) => self.authors_selection(key),
            Event::Resized(width) => self.resized(width),
        }
        std::mem::take(&mut self.effects)
    }

    fn replied(&mut self, worker: u32, Envelope { id, body }: Envelope<Reply<C>>) {
        if self.load.as_ref().is_some_and(|load| load.worker == worker) {
            return self.load_replied(body);
        }
        match body {
            _ if worker != self.worker => {}
            Reply::Shown(picture) if self.awaited == Some(id) => self.shown(*picture),
            Reply::Read(copies) => crate::files::keep(&mut self.inputs, copies),
            Reply::Refused(reason) => {
                self.awaited.take_if(|awaited| *awaited == id);
                self.complain(vec![reason]);
            }
            _ => {}
        }
    }

    fn number(&mut self) -> u32 {
        self.last_number += 1;
        self.last_number
    }

    /// Returns the id that its replies will have.
    fn request(&mut self, worker: u32, body: Request<C>) -> u32 {
        let id = self.number();
        self.effects.push(Effect::Ask(worker, Envelope { id, body }));
        id
    }

    fn complain(&mut self, reasons: Vec<String>) {
        self.effects.extend((!reasons.is_empty()).then(|| Effect::Complained(reasons.join("\n"))));
        self.errors = reasons;
    }

    /// What the picture is of. Files that are still being read are not among them.
    pub fn inputs(&self) -> &[Input<C>] {
        &self.inputs
    }

    pub fn picture(&self) -> Option<&Rc<Picture>> {
        self.picture.as_ref()
    }

    pub fn sight(&self) -> &Sight {
        &self.sight
    }

    pub fn framing(&self) -> u32 {
        self.framing
    }

    /// What went wrong, beside what `inputs` tell.
    pub fn errors(&self) -> &[String] {
        &self.errors
    }

    pub fn progress(&self) -> Option<Progress> {
        let gathering = || Progress { step: "Getting the files".to_owned(), percent: None };
        self.load.as_ref().map(|load| load.progress.clone()).or_else(|| self.arrivals.first().map(|_| gathering()))
    }

    pub fn status(&self) -> Status {
        match () {
            () if self.progress().is_some() => Status::Loading,
            () if self.has_failed => Status::Failed,
            () if self.picture.is_some() => Status::Ready,
            () => Status::Empty,
        }
    }

    /// The picture is behind the place.
    pub fn is_awaiting_picture(&self) -> bool {
        self.awaited.is_some()
    }

    /// The one that holds the inputs.
    pub fn worker(&self) -> u32 {
        self.worker
    }

    /// Every other worker is to be ended, which frees its plan.
    pub fn needs_worker(&self, worker: u32) -> bool {
        worker == self.worker || self.load.as_ref().is_some_and(|load| load.worker == worker)
    }

    pub fn has_home(&self) -> bool {
        !self.home.0.is_empty()
    }
}
