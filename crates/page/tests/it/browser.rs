//! Does for the page what a browser does, a step at a time: workers, fetches and the history.

use std::collections::{BTreeMap, VecDeque};

use orphanmap_core::{Problem, Use};
use orphanmap_layout::{Act, View};
use orphanmap_page::files::{Contents, Upload};
use orphanmap_page::protocol::{Envelope, Picture, Reply, Request, Sight};
use orphanmap_page::{Effect, Entry, Event, History, Home, Joining, Page, Place, Responder};

use crate::disk::{Content, file, harmful, quiet};

enum Task {
    Answer(u32, Envelope<Request<Content>>),
    Tell(Event<Content>),
}

pub struct Browser {
    pub page: Page<Content>,
    pub workers: BTreeMap<u32, Responder>,
    pub history: Vec<Entry>,
    pub at: usize,
    pub complaints: Vec<String>,
    pub selections: usize,
    tasks: VecDeque<Task>,
}

fn serve(url: &str) -> Result<Vec<Upload<Content>>, String> {
    match url {
        "harmful.json" => Ok(vec![file(url, &harmful("served"))]),
        "quiet.json" => Ok(vec![file(url, &quiet("served"))]),
        "garbage.json" => Ok(vec![file(url, "{")]),
        _ => Err(format!("{url}: the server answered with status 404.")),
    }
}

/// The files as a worker reads them, and its copies.
pub fn read(uploads: &[Upload<Content>]) -> (Contents, Vec<Content>) {
    let (mut contents, mut copies) = (Contents::default(), Vec::new());
    for (at, upload) in uploads.iter().enumerate() {
        let inputs = contents.ready_for(uploads, at);
        match upload.content.read() {
            Some(copy) => upload.add_to(inputs, copy.text.as_bytes().to_vec()),
            None => inputs.refuse(&upload.name, Problem::Unreadable),
        }
        copies.push(upload.content.read().unwrap_or_else(|| upload.content.clone()));
    }
    (contents, copies)
}

impl Browser {
    pub fn new(history: History, home: Home<Content>, fragment: &str) -> Self {
        let page = Page::new(history, 1, Sight { place: Place::from_fragment(fragment), width: 800 });
        let history = vec![Entry { visit: 0, source: None, fragment: fragment.to_owned() }];
        let (workers, tasks) = Default::default();
        let mut browser = Self { page, workers, history, at: 0, complaints: Vec::new(), selections: 0, tasks };
        browser.settled(Event::Start(home));
        browser
    }

    pub fn site() -> Self {
        Self::new(History::Own, Home::None, "")
    }

    /// The event takes effect, and what it sets off waits.
    pub fn tell(&mut self, event: Event<Content>) {
        for effect in self.page.update(event) {
            match effect {
                Effect::Ask(worker, request) => self.tasks.push_back(Task::Answer(worker, request)),
                Effect::Fetch { ticket, url, .. } => self.tasks.push_back(Task::Tell(Event::Came(ticket, serve(&url)))),
                Effect::Push(entry) => {
                    self.at += 1;
                    self.history.splice(self.at.., [entry]);
                }
                Effect::Replace(entry) => self.history[self.at] = entry,
                Effect::Complained(message) => self.complaints.push(message),
                Effect::Selected => self.selections += 1,
                Effect::ScrollToTop | Effect::Loaded => {}
            }
        }
        self.workers.retain(|worker, _| self.page.needs_worker(*worker));
    }

    /// Files that take a while to find.
    pub fn drop_folder(&mut self, files: Vec<Upload<Content>>) {
        let ticket = self.page.expect();
        self.tasks.push_back(Task::Tell(Event::Came(ticket, Ok(files))));
    }

    /// Whether anything was waiting.
    pub fn step(&mut self) -> bool {
        match self.tasks.pop_front() {
            None => return false,
            Some(Task::Tell(event)) => self.tell(event),
            Some(Task::Answer(worker, _)) if !self.page.needs_worker(worker) => {}
            Some(Task::Answer(worker, Envelope { id, body })) => {
                let (inputs, copies) = match &body {
                    Request::Load(uploads, _) => Some(read(uploads)),
                    _ => None,
                }
                .unzip();
                let responder = self.workers.entry(worker).or_default();
                let answer = responder.answer(body, inputs.unwrap_or_default(), |text| Some(Content::of(&text)));
                let replies = copies.map(Reply::Read).into_iter().chain([answer]);
                self.tasks.extend(replies.map(|body| Task::Tell(Event::Replied(worker, Envelope { id, body }))));
            }
        }
        true
    }

    pub fn settle(&mut self) {
        while self.step() {}
    }

    pub fn settled(&mut self, event: Event<Content>) {
        self.tell(event);
        self.settle();
    }

    pub fn open<const N: usize>(&mut self, files: [Upload<Content>; N]) {
        self.settled(Event::Given(Joining::Open, files.into()));
    }

    pub fn add<const N: usize>(&mut self, files: [Upload<Content>; N]) {
        self.settled(Event::Given(Joining::Add, files.into()));
    }

    pub fn remove(&mut self, name: &str) {
        let id = self.page.inputs().iter().find(|input| input.upload.name == name).unwrap().id;
        self.settled(Event::Remove(id));
    }

    pub fn select(&mut self, key: &str) {
        self.settled(Event::Act(Act::Select { key: key.to_owned(), view: View::Everything }));
    }

    /// Back or Forward, if the history goes so far.
    pub fn go(&mut self, steps: isize) {
        if let Some(at) = self.at.checked_add_signed(steps).filter(|at| *at < self.history.len()) {
            self.at = at;
            let Entry { visit, source, fragment } = self.url().clone();
            self.tell(Event::Navigated { visit: Some(visit), source, place: Place::from_fragment(&fragment) });
        }
    }

    pub fn back(&mut self) {
        self.go(-1);
        self.settle();
    }

    pub fn url(&self) -> &Entry {
        &self.history[self.at]
    }

    pub fn picture(&self) -> &Picture {
        self.page.picture().expect("a picture")
    }

    pub fn verdict(&self) -> String {
        self.picture().summary.verdict.headline().map(|(sentence, _)| sentence.without_marks()).join(" ")
    }

    pub fn misses(&self) -> Vec<String> {
        self.picture().misses.iter().map(|miss| miss.without_marks()).collect()
    }

    /// The address and the workspace in the details.
    pub fn subject(&self) -> Option<(&str, Option<&str>)> {
        self.picture().details.as_ref().map(|details| (details.address.as_str(), details.plan.as_deref()))
    }

    pub fn listed(&self) -> Vec<(&str, Use)> {
        self.page.inputs().iter().map(|input| (input.upload.name.as_str(), input.used_as.clone().unwrap())).collect()
    }

    pub fn names(&self) -> Vec<&str> {
        self.listed().into_iter().map(|(name, _)| name).collect()
    }
}
