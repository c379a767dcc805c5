//! Joins the page's model to the browser: messages become its events, and its effects are carried out.

use gloo::events::EventListener;
use orphanmap_core::report::Verdict;
use orphanmap_layout::{Act, View};
use orphanmap_page::protocol::{Envelope, KnownRules, Sight};
use orphanmap_page::{Effect, Home, Page, Status};
use orphanmap_wasm::protocol::{Content, Reply, Request};
use serde::Serialize;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::components::{Shell, Tools};
use crate::export::Export;
use crate::focus::Focus;
use crate::host::Host;
use crate::intake::{self, Gathering};
use crate::message::{Event, Message};
use crate::paint::Paint;
use crate::rounds::Rounds;
use crate::state::{Shared, State};
use crate::workers::Workers;
use crate::{history, page_events, scrolling};

/// A smaller change of width is not worth a new scene.
const WIDTH_STEP: i32 = 24;
/// Ids from here on are not the model's. An export's tells which it is.
const OWN_IDS: u32 = u32::MAX - 16;

#[derive(Properties, PartialEq)]
pub struct AppProps {
    pub host: Host,
}

pub struct App {
    page: Page<Content>,
    tools: Tools,
    workers: Workers,
    /// What was last drawn.
    state: State,
    rounds: Rounds,
    paint: Paint,
    focus: Focus,
    /// What the rules panel is open on, and the answer.
    rules: Option<(String, Option<Shared<KnownRules>>)>,
    /// The workers that owe an export.
    exporting: Vec<u32>,
    exports_diffs: bool,
    is_dragging: bool,
    was_hidden: bool,
    _listeners: Vec<EventListener>,
}

#[derive(Serialize)]
struct Loaded<'v> {
    verdict: &'v Verdict,
}

#[derive(Serialize)]
struct Selected<'s> {
    address: Option<&'s str>,
    plan: Option<&'s str>,
}

#[derive(Serialize)]
struct Complaint {
    message: String,
}

impl Component for App {
    type Message = Message;
    type Properties = AppProps;

    fn create(context: &Context<Self>) -> Self {
        let (host, send) = (context.props().host.clone(), context.link().callback(std::convert::identity));
        let sight = Sight { place: host.first_place(), width: host.graph_width() };
        let mut app = Self {
            page: Page::new(host.history(), history::first_visit(), sight),
            workers: Workers::new(host.runtime.clone(), send.clone()),
            _listeners: page_events::listen(&host, &send),
            was_hidden: host.is_hidden(),
            tools: Tools { host, send },
            state: State::default(),
            rounds: Rounds::default(),
            paint: Paint::Done,
            focus: Focus::default(),
            rules: None,
            exporting: Vec::new(),
            exports_diffs: false,
            is_dragging: false,
        };
        app.workers.warm_up(app.page.worker());
        app.tell(Event::Start(app.home()));
        app.state = app.current_state();
        app
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        self.focus.note(&self.tools.host);
        match message {
            Message::Page(Event::Replied(worker, envelope)) => self.replied(worker, envelope),
            Message::Page(event) => self.tell(event),
            Message::Dropped(gathering) => {
                let ticket = self.page.expect();
                self.is_dragging = false;
                self.gather(ticket, gathering);
            }
            Message::Dragging(is_dragging) => self.is_dragging = is_dragging,
            Message::NextRound => self.rounds.advance(),
            Message::Painted => self.painted(),
            Message::Export(export) => {
                let Tools { host, send } = self.tools.clone();
                spawn_local(async move { send.emit(Message::ExportAs(export, export.format(&host.runtime).await)) });
            }
            Message::ExportAs(export, format) => {
                self.exporting.push(self.page.worker());
                self.ask(
                    OWN_IDS + 1 + export as u32,
                    Request::Export(self.page.sight().clone(), format, self.exports_diffs),
                );
            }
            Message::ToggleExportedDiffs => self.exports_diffs ^= true,
            Message::Rules(type_name) => {
                type_name.iter().for_each(|type_name| self.ask(OWN_IDS, Request::Rules(type_name.clone())));
                let known = self.rules.take().and_then(|(_, known)| known);
                self.rules = type_name.map(|type_name| (type_name, known));
            }
            Message::LeaveDetails => self.focus.go_back(&self.tools.host),
            Message::AttributeChanged(name) => self.attribute_changed(&name),
            Message::Resized => self.resized(),
        }
        self.rounds.follow(self.page.picture().cloned().map(Shared), self.page.framing());
        let state = self.current_state();
        let is_changed = std::mem::replace(&mut self.state, state) != self.state;
        if !is_changed {
            self.tell_state();
        }
        is_changed
    }

    fn view(&self, _: &Context<Self>) -> Html {
        html!(<Shell tools={self.tools.clone()} state={self.state.clone()} />)
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        self.rounds.go_on(&self.tools);
        if self.rounds.are_done() {
            self.paint.rendered(&self.tools.send);
        }
        self.focus.keep(&self.tools.host, !self.page.is_awaiting_picture());
        self.tell_state();
    }
}

impl App {
    fn host(&self) -> &Host {
        &self.tools.host
    }

    fn home(&self) -> Home<Content> {
        let host = self.host();
        let inline = host.inline_text().and_then(|text| intake::from_text("embedded data", &text).pop());
        let link = host.is_standalone().then(history::source).flatten();
        (inline.map(Home::Inline).or(link.map(Home::Link)).or(host.attribute("src").map(Home::Source)))
            .unwrap_or(Home::None)
    }

    fn current_state(&self) -> State {
        let is_busy = self.page.is_awaiting_picture() || self.exporting.contains(&self.page.worker());
        State {
            is_busy: is_busy || !self.rounds.are_done(),
            drawn: self.rounds.drawn(),
            is_dragging: self.is_dragging,
            exports_diffs: self.exports_diffs,
            rules: self.rules.clone(),
            ..State::of(&self.page)
        }
    }

    fn tell(&mut self, event: Event) {
        if matches!(event, Event::Act(Act::Select { .. }) | Event::SelectFirstMatch) {
            self.focus.expect_details();
        }
        for effect in self.page.update(event) {
            self.carry_out(effect);
        }
        self.workers.retain(|worker| self.page.needs_worker(worker));
    }

    fn carry_out(&mut self, effect: Effect<Content>) {
        match effect {
            Effect::Ask(worker, request) => self.workers.ask(worker, &request),
            Effect::Fetch { ticket, url, is_link } => {
                let fetch = if is_link { intake::from_link } else { intake::from_url };
                self.gather(ticket, fetch(url, self.host().runtime.clone()));
            }
            // A frame's sandbox may forbid it, which costs only the link.
            Effect::Push(entry) => _ = history::write(&entry, true),
            Effect::Replace(entry) => _ = history::write(&entry, false),
            Effect::ScrollToTop => scrolling::to_top(self.host()),
            Effect::Loaded => self.paint = Paint::Unrendered,
            Effect::Selected => {
                let details = self.page.picture().and_then(|picture| picture.selected());
                let (address, plan) = (details.map(|d| d.address.as_str()), details.and_then(|d| d.plan.as_deref()));
                self.host().emit("selected", &Selected { address, plan });
            }
            Effect::Complained(message) => self.host().emit("error", &Complaint { message }),
        }
    }

    fn gather(&self, ticket: u32, gathering: Gathering) {
        let send = self.tools.send.clone();
        spawn_local(async move { send.emit(Event::Came(ticket, gathering.await).into()) });
    }

    fn ask(&mut self, id: u32, body: Request) {
        self.workers.ask(self.page.worker(), &Envelope { id, body });
    }

    fn replied(&mut self, worker: u32, Envelope { id, body }: Envelope<Reply>) {
        let export = Export::ALL.into_iter().find(|export| id == OWN_IDS + 1 + *export as u32);
        if export.is_some() {
            self.exporting.pop();
        }
        match (body, export) {
            (Reply::Rules(known), _) => {
                self.rules.iter_mut().zip([known]).for_each(|(open, known)| open.1 = Some(Shared(known.into())))
            }
            (Reply::Exported(content), Some(export)) => {
                let Tools { host, send } = self.tools.clone();
                let fail = move |reason| send.emit(Event::Failed(reason).into());
                spawn_local(async move { export.save(&host.runtime, content.0).await.unwrap_or_else(fail) });
            }
            (body, _) => self.tell(Event::Replied(worker, Envelope { id, body })),
        }
    }

    fn tell_state(&self) {
        self.host().set_state(match self.page.status() {
            _ if !matches!(self.paint, Paint::Done) => "loading",
            Status::Loading => "loading",
            Status::Failed => "error",
            Status::Ready => "ready",
            Status::Empty => "empty",
        });
    }

    fn painted(&mut self) {
        if matches!(self.paint, Paint::Awaited { .. }) {
            self.paint = Paint::Done;
            self.ask(OWN_IDS, Request::Copy);
            self.tell_state();
            if let Some(picture) = self.page.picture() {
                self.host().emit("loaded", &Loaded { verdict: &picture.summary.verdict });
            }
        }
    }

    fn resized(&mut self) {
        let (width, is_hidden) = (self.host().graph_width(), self.host().is_hidden());
        // A graph that was drawn while hidden had no room to be framed in.
        let appears = std::mem::replace(&mut self.was_hidden, is_hidden);
        if !is_hidden && (appears || (width - self.page.sight().width).abs() >= WIDTH_STEP) {
            self.tell(Event::Resized(width));
        }
    }

    fn attribute_changed(&mut self, name: &str) {
        let value = self.host().attribute(name);
        match name {
            "src" => self.tell(Event::Start(value.map_or(Home::None, Home::Source))),
            "view" => self.tell(Event::AuthorsView(value.and_then(|word| View::from_word(&word)))),
            "selection" => self.tell(Event::AuthorsSelection(value)),
            _ => {}
        }
    }
}
