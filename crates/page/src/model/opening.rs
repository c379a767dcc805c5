//! Changing the inputs. What is shown stays until the next inputs have opened, so a bad file loses nothing.

use orphanmap_core::Use;
use orphanmap_core::input::Role;

use super::{Effect, Home, Joining, Page};
use crate::Place;
use crate::files::{Giver, Input, Upload, are_companions, join, keep};
use crate::protocol::{Loaded, Progress, Reply, Request, Sight};

const REPORT_STANDS_ALONE: &str = "Nothing was added: the stored report that is open cannot be judged again with \
    another plan. Open the plans that it was made from, or open this one in its place.";

pub struct Arrival<C> {
    ticket: u32,
    joining: Joining,
    giver: Giver,
    /// `None` while they are being found.
    files: Option<Result<Vec<Upload<C>>, String>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    /// The reader's plans, in place of those that are open. If none opens, nothing changes.
    Open,
    /// The author's or a link's. If none opens, nothing else may pass for it.
    Home,
    /// The same plans, with more or fewer files.
    Edit,
}

pub struct Load<C> {
    pub worker: u32,
    pub progress: Progress,
    intent: Intent,
    inputs: Vec<Input<C>>,
    asked: Sight,
}

impl<C: Clone> Page<C> {
    pub(super) fn start(&mut self, home: Home<C>) {
        (self.arrivals, self.load, self.home.0) = (Vec::new(), None, Vec::new());
        match home {
            Home::None => self.clear(Vec::new()),
            Home::Inline(upload) => self.take(Joining::Open, &Giver::Author, vec![upload]),
            Home::Source(url) => self.fetch(url, Giver::Author),
            Home::Link(url) => self.fetch(url.clone(), Giver::Link(url)),
        }
        self.record(false);
    }

    pub(super) fn fetch(&mut self, url: String, giver: Giver) {
        let (is_link, ticket) = (giver != Giver::Author, self.await_files(Joining::Open, giver));
        self.effects.push(Effect::Fetch { ticket, url, is_link });
    }

    /// Files are coming that take a while to find, such as those of a dropped folder. Returns their ticket.
    pub fn expect(&mut self) -> u32 {
        self.await_files(Joining::Open, Giver::Reader)
    }

    fn await_files(&mut self, joining: Joining, giver: Giver) -> u32 {
        let ticket = self.number();
        self.arrivals.push(Arrival { ticket, joining, giver, files: None });
        ticket
    }

    pub(super) fn given(&mut self, joining: Joining, mut uploads: Vec<Upload<C>>) {
        uploads
            .iter_mut()
            .for_each(|upload| upload.is_baseline = joining == Joining::Baseline && upload.role() == Role::Plan);
        let ticket = self.await_files(joining, Giver::Reader);
        self.came(ticket, Ok(uploads));
    }

    /// Files count in the order in which they were given, however long each took to find.
    pub(super) fn came(&mut self, ticket: u32, files: Result<Vec<Upload<C>>, String>) {
        let Some(arrival) = self.arrivals.iter_mut().find(|arrival| arrival.ticket == ticket) else { return };
        let replaces = arrival.joining == Joining::Open && files.as_ref().is_ok_and(|files| !are_companions(files));
        arrival.files = Some(files);
        self.effects.extend((arrival.giver == Giver::Reader).then_some(Effect::ScrollToTop));
        self.arrivals.retain(|other| !replaces || other.ticket >= ticket || other.files.is_some());
        while let Some(files) = self.arrivals.first_mut().and_then(|first| first.files.take()) {
            let Arrival { joining, giver, .. } = self.arrivals.remove(0);
            match files {
                Ok(uploads) => self.take(joining, &giver, uploads),
                Err(reason) if giver == Giver::Reader => self.fail(vec![reason]),
                Err(reason) => self.fail_home(vec![reason]),
            }
        }
    }

    /// Of the inputs, and of the files on their way.
    pub(super) fn givers(&self) -> impl Iterator<Item = &Giver> {
        let inputs = self.inputs.iter().chain(self.load.iter().flat_map(|load| &load.inputs));
        inputs.map(|input| &input.giver).chain(self.arrivals.iter().map(|arrival| &arrival.giver))
    }

    /// The inputs as they will be once the load ends, and why it runs.
    fn next_inputs(&self) -> (Vec<Input<C>>, Intent) {
        self.load
            .as_ref()
            .map_or_else(|| (self.inputs.clone(), Intent::Edit), |load| (load.inputs.clone(), load.intent))
    }

    fn take(&mut self, joining: Joining, giver: &Giver, uploads: Vec<Upload<C>>) {
        let (mut inputs, mut intent) = self.next_inputs();
        let has_plan = inputs.iter().any(|input| input.upload.is_plan());
        if *giver != Giver::Reader || !(are_companions(&uploads) || (joining == Joining::Add && has_plan)) {
            // A lock file or source that came before any plan waits for this one.
            inputs.retain(|input| {
                input.stays() || (!has_plan && matches!(input.upload.role(), Role::Lock | Role::Source))
            });
            intent = if *giver == Giver::Reader { Intent::Open } else { Intent::Home };
        }
        join(&mut inputs, uploads, giver, || self.number());
        self.begin(inputs, intent);
    }

    pub(super) fn remove(&mut self, id: u32) {
        let (mut inputs, intent) = self.next_inputs();
        let tree = inputs.iter().find(|input| input.id == id).and_then(|input| input.upload.tree());
        let is_meant = |input: &Input<C>| input.id == id || (tree.is_some() && input.upload.tree() == tree);
        if inputs.extract_if(.., |input| is_meant(input) && input.giver != Giver::Author).count() == 0 {
            return;
        }
        if self.has_home() && inputs.iter().all(|input| !input.upload.is_plan()) {
            inputs.retain(Input::stays);
            self.begin([self.home.0.clone(), inputs].concat(), Intent::Home);
        } else {
            self.begin(inputs, intent);
        }
    }

    pub(super) fn begin(&mut self, inputs: Vec<Input<C>>, intent: Intent) {
        (self.errors, self.has_failed) = Default::default();
        if inputs.is_empty() && intent == Intent::Edit {
            return self.close();
        }
        // A worker that has loaded nothing is warm, and one that has cannot load again.
        let is_spare = self.inputs.is_empty() && self.picture.is_none();
        let worker = self.number();
        let worker = if is_spare { std::mem::replace(&mut self.worker, worker) } else { worker };
        let asked = Sight { place: self.place_after(intent), ..self.sight };
        self.request(worker, Request::Load(inputs.iter().map(|input| input.upload.clone()).collect(), asked.clone()));
        let progress = Progress { step: "Reading".to_owned(), percent: None };
        self.load = Some(Load { worker, progress, intent, inputs, asked });
    }

    fn place_after(&self, intent: Intent) -> Place {
        let place = self.sight.place.clone();
        match (intent, &self.picture) {
            // It is a link's, which waited for its plan.
            (_, None) => place,
            (Intent::Open, _) => Place::default(),
            (Intent::Home, _) => self.home.1.clone(),
            (Intent::Edit, Some(picture)) => picture.only_plan.iter().fold(place, |place, plan| place.within(plan)),
        }
    }

    pub(super) fn load_replied(&mut self, reply: Reply<C>) {
        let Some(load) = &mut self.load else { return };
        match reply {
            Reply::Progress(progress) => load.progress = progress,
            Reply::Read(copies) => keep(&mut load.inputs, copies),
            Reply::Loaded(loaded) => self.load.take().into_iter().zip([loaded]).for_each(|pair| self.loaded(pair)),
            _ => {}
        }
    }

    fn loaded(&mut self, (mut load, Loaded { picture, uses, errors }): (Load<C>, Loaded)) {
        let mut loses_report = false;
        for (input, used_as) in load.inputs.iter_mut().zip(uses) {
            loses_report |= input.used_as == Some(Use::Report) && used_as != Use::Report;
            input.used_as = Some(used_as);
        }
        match (load.intent, &picture) {
            (Intent::Edit, _) if loses_report => return self.fail(vec![REPORT_STANDS_ALONE.to_owned()]),
            (Intent::Open, None) => return self.fail_to_open(load.inputs, errors),
            (Intent::Home, None) => return self.fail_home(errors),
            _ => {}
        }
        let place = match &picture {
            None if self.picture.is_some() => Place::default(),
            // A lone plan needs no naming.
            Some(picture) if load.intent == Intent::Edit && picture.only_plan.is_some() => self.sight.place.clone(),
            _ => self.place_after(load.intent),
        };
        if load.intent == Intent::Home {
            self.home.0 = load.inputs.iter().filter(|input| input.giver == Giver::Author).cloned().collect();
        }
        if load.intent == Intent::Open {
            self.leave();
        }
        (self.inputs, self.worker, self.sight.place) = (load.inputs, load.worker, place);
        (self.picture, self.awaited, self.framing) = (picture.map(Into::into), None, self.framing + 1);
        self.record(load.intent == Intent::Open);
        self.effects.extend(self.picture.is_some().then_some(Effect::Loaded));
        if self.inputs.iter().any(|input| matches!(input.used_as, Some(Use::Failed(_)))) {
            self.effects.push(Effect::Complained(errors.join("\n")));
        }
        // The reader, the URL or the attributes may have moved on meanwhile.
        if self.sight != load.asked {
            self.show(None);
        }
    }

    fn fail(&mut self, reasons: Vec<String>) {
        self.has_failed = true;
        self.complain(reasons);
    }

    /// Rules that came along, or meanwhile, are not lost with the plans.
    fn fail_to_open(&mut self, mut tried: Vec<Input<C>>, reasons: Vec<String>) {
        let newest = self.inputs.iter().map(|input| input.id).max();
        tried.retain(|input| Some(input.id) > newest);
        // Source with no plan among it is meant for the plan that is open.
        let is_source = |input: &Input<C>| matches!(input.used_as, Some(Use::Source(_) | Use::SavedPlan(_)));
        let is_failed = |input: &Input<C>| matches!(input.used_as, Some(Use::Failed(_)));
        let has_plan = self.inputs.iter().any(|input| matches!(input.used_as, Some(Use::Plan(_))));
        if has_plan && tried.iter().any(is_source) && !tried.iter().any(is_failed) {
            let is_wanted = |input: &Input<C>| is_source(input) || input.used_as == Some(Use::Rules);
            let chosen = |input: Input<C>| Upload { is_in_folder: false, ..input.upload };
            return self.take(Joining::Add, &Giver::Reader, tried.into_iter().filter(is_wanted).map(chosen).collect());
        }
        tried.retain(|input| input.used_as == Some(Use::Rules));
        if !tried.is_empty() {
            let chosen = |input: Input<C>| Upload { is_in_folder: false, ..input.upload };
            self.take(Joining::Add, &Giver::Reader, tried.into_iter().map(chosen).collect());
        }
        self.fail(reasons);
    }

    fn fail_home(&mut self, reasons: Vec<String>) {
        let rules = self.inputs.iter().filter(|input| input.is_rules()).cloned().collect();
        self.clear(rules);
        self.fail(reasons);
    }

    /// Shows nothing, and lists only these, which are no plans.
    pub(super) fn clear(&mut self, companions: Vec<Input<C>>) {
        if self.picture.take().is_some() {
            self.sight.place = if self.visits.has_url() { Place::default() } else { self.home.1.clone() };
        }
        // One that has loaded nothing stays warm.
        if !self.inputs.is_empty() {
            self.worker = self.number();
        }
        (self.inputs, self.awaited, self.load) = (companions, None, None);
        (self.errors, self.has_failed) = Default::default();
    }

    pub(super) fn cancel(&mut self) {
        let is_authors = self.load.take().is_some_and(|load| load.intent == Intent::Home)
            | self.arrivals.drain(..).any(|arrival| arrival.giver == Giver::Author);
        if is_authors && !self.has_home() {
            self.clear(Vec::new());
        }
        self.record(false);
    }

    /// Forgets all that the reader opened.
    pub(super) fn close(&mut self) {
        self.arrivals.clear();
        self.visits.forget();
        if self.has_home() {
            return self.begin(self.home.0.clone(), Intent::Home);
        }
        self.clear(Vec::new());
        self.record(false);
    }

    pub(super) fn died(&mut self, worker: u32, reason: String) {
        if !self.needs_worker(worker) {
            return;
        }
        if self.load.take_if(|load| load.worker == worker).is_some_and(|load| load.intent == Intent::Home) {
            return self.fail_home(vec![reason]);
        }
        if worker == self.worker {
            // Without its worker, a picture would look alive and answer nothing. The place waits for the plan.
            self.inputs.retain(Input::is_rules);
            (self.picture, self.awaited, self.worker) = (None, None, self.number());
        }
        self.fail(vec![reason]);
    }
}
