//! The element's state, and the one place where it changes. `loading` has the part about getting a plan in.

use gloo::events::EventListener;
use gloo::render::{AnimationFrame, request_animation_frame};
use gloo::timers::callback::Timeout;
use orphanmap_core::report::Verdict;
use orphanmap_layout::{Act, Lens, View};
use orphanmap_wasm::protocol::{Command, Envelope, Format, Picture, Reply, Request, Upload};
use serde::Serialize;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::components::{Shell, Tools};
use crate::engine::Engine;
use crate::export::Export;
use crate::host::Host;
use crate::loading::Load;
use crate::message::Message;
use crate::state::{Shared, State};
use crate::{fragment, intake, page_events};

/// A smaller change of width is not worth a new scene.
const WIDTH_STEP: i32 = 24;

#[derive(Properties, PartialEq)]
pub struct AppProps {
    pub host: Host,
}

pub struct App {
    pub state: State,
    pub tools: Tools,
    /// Holds the plan that is shown; before there is one, it waits, warm, for the first.
    pub engine: Option<Engine>,
    pub load: Option<Load>,
    pub files: Vec<Upload>,
    /// The last load failed as a whole.
    pub has_failed: bool,
    pub paint: Paint,
    pub rehearsals: u32,
    /// Pictures that answer earlier requests are dropped.
    pub awaited_picture: Option<u32>,
    reframes: bool,
    pub exports: Vec<(u32, Export)>,
    _listeners: Vec<EventListener>,
}

/// How far a newly loaded plan is on its way to the screen.
pub enum Paint {
    Unrendered,
    /// A hidden page gets no frames, so a timer stands by.
    Awaited {
        _frame: AnimationFrame,
        _timer: Timeout,
    },
    Done,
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

impl Component for App {
    type Message = Message;
    type Properties = AppProps;

    fn create(context: &Context<Self>) -> Self {
        let (host, send) = (context.props().host.clone(), context.link().callback(std::convert::identity));
        let mut app = Self {
            state: State { lens: host.first_lens(), ..State::default() },
            _listeners: page_events::listen(&host, &send),
            tools: Tools { host, send },
            engine: None,
            load: None,
            files: Vec::new(),
            has_failed: false,
            paint: Paint::Done,
            rehearsals: 0,
            awaited_picture: None,
            reframes: false,
            exports: Vec::new(),
        };
        app.start();
        app
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        let before = self.state.clone();
        match message {
            Message::Open(uploads) => self.open(uploads, false),
            Message::Add(uploads) => self.open(uploads, true),
            Message::Dropped(gathering) => self.gather(gathering),
            Message::Gathered(number, found) => self.gathered(number, found),
            Message::Cancel => self.end_load(),
            Message::Close => self.close(),
            Message::Replied(engine, envelope) if self.is_loading_in(engine) => self.load_replied(envelope.body),
            Message::Replied(engine, envelope) if self.is_shown_by(engine) => self.replied(envelope),
            Message::Replied(..) => {}
            Message::Died(engine, reason) => self.died(engine, reason),
            Message::Painted => self.painted(),
            Message::Failed(reason) => self.complain(vec![reason]),
            Message::DismissErrors => (self.state.errors, self.has_failed) = Default::default(),
            Message::Dragging(is_dragging) => self.state.is_dragging = is_dragging,
            Message::Act(Act::Select { key, view }) => self.go_to(Some(self.shown_view().max(view)), Some(key)),
            Message::Act(act) => self.show(Some(Command::Act(act))),
            Message::Deselect if self.state.lens.selection.is_some() => self.go_to(Some(self.shown_view()), None),
            Message::Deselect => {}
            Message::SetView(view) => self.go_to(Some(view), self.state.lens.selection.clone()),
            Message::SetFilter(filter) => {
                (self.state.lens.filter, self.reframes) = (filter, true);
                self.show(None);
            }
            Message::Command(command) => self.command(command),
            Message::Export(export) => {
                let Tools { host, send } = self.tools.clone();
                spawn_local(async move { send.emit(Message::ExportAs(export, export.format(&host.runtime).await)) });
            }
            Message::ExportAs(export, format) => self.export(export, format),
            Message::Rules(type_name) => self.rules(type_name),
            Message::AttributeChanged(name) => self.attribute_changed(&name),
            Message::UrlChanged => {
                (self.state.lens.view, self.state.lens.selection) = fragment::read();
                self.show(None);
            }
            Message::Resized => self.resized(),
        }
        self.state.is_busy = self.awaited_picture.is_some() || !self.exports.is_empty();
        let changed = self.state != before;
        if !changed {
            self.tell_state();
        }
        changed
    }

    fn view(&self, _: &Context<Self>) -> Html {
        html!(<Shell tools={self.tools.clone()} state={self.state.clone()} />)
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        if matches!(self.paint, Paint::Unrendered) {
            let [after_frame, after_wait] = [(); 2].map(|()| self.tools.send.clone());
            self.paint = Paint::Awaited {
                _frame: request_animation_frame(|_| {
                    _ = Timeout::new(0, move || after_frame.emit(Message::Painted)).forget()
                }),
                _timer: Timeout::new(250, move || after_wait.emit(Message::Painted)),
            };
        }
        self.tell_state();
    }
}

impl App {
    pub fn host(&self) -> &Host {
        &self.tools.host
    }

    fn tell_state(&self) {
        self.host().set_state(match () {
            () if self.load.is_some() || !matches!(self.paint, Paint::Done) => "loading",
            () if self.has_failed => "error",
            () if self.state.picture.is_some() => "ready",
            () => "empty",
        });
    }

    fn painted(&mut self) {
        if matches!(self.paint, Paint::Awaited { .. }) {
            self.paint = Paint::Done;
            self.tell_state();
            self.state
                .picture
                .iter()
                .for_each(|picture| self.host().emit("loaded", &Loaded { verdict: &picture.summary.verdict }));
        }
    }

    pub fn is_shown_by(&self, number: u32) -> bool {
        self.engine.as_ref().is_some_and(|engine| engine.number == number)
    }

    fn shown_view(&self) -> View {
        self.state.picture.as_ref().map_or(View::Damage, |picture| picture.view)
    }

    fn go_to(&mut self, view: Option<View>, selection: Option<String>) {
        (self.state.lens.view, self.state.lens.selection) = (view, selection);
        self.record_place(true);
        self.show(None);
    }

    pub fn record_place(&self, is_new_step: bool) {
        if self.host().is_standalone() {
            let _ = fragment::write(&self.state.lens, is_new_step);
        }
    }

    pub fn show(&mut self, command: Option<Command>) {
        if let Some(engine) = self.engine.as_ref().filter(|_| self.state.picture.is_some()) {
            self.awaited_picture = Some(engine.ask(Request::Show(self.state.lens.clone(), command)));
        }
    }

    fn command(&mut self, command: Command) {
        if matches!(command, Command::Suppose(..) | Command::StopSupposing) {
            // The answer picks its own view, and stays on the resource that was asked about.
            let subject = self.state.picture.as_ref().and_then(|picture| Some(picture.details.as_ref()?.key.clone()));
            self.state.lens = Lens { selection: subject, width: self.state.lens.width, ..Lens::default() };
            self.reframes = true;
            self.record_place(false);
        }
        self.show(Some(command));
    }

    fn export(&mut self, export: Export, format: Format) {
        if let Some(engine) = &self.engine {
            let request = Request::Export(self.state.lens.clone(), format);
            self.exports.push((engine.ask(request), export));
        }
    }

    fn rules(&mut self, type_name: Option<String>) {
        self.warm_up();
        if let (Some(engine), Some(type_name)) = (&self.engine, &type_name) {
            engine.ask(Request::Rules(type_name.clone()));
        }
        let known = self.state.rules.take().and_then(|(_, known)| known);
        self.state.rules = type_name.map(|type_name| (type_name, known));
    }

    fn resized(&mut self) {
        let width = self.host().graph_width();
        if (width - self.state.lens.width).abs() >= WIDTH_STEP {
            (self.state.lens.width, self.reframes) = (width, true);
            self.show(None);
        }
    }

    fn attribute_changed(&mut self, name: &str) {
        let value = self.host().attribute(name);
        match (name, value) {
            ("src", Some(url)) => self.gather(intake::from_url(url)),
            ("src", None) => self.close(),
            ("view", word) => {
                self.go_to(word.and_then(|word| View::from_word(&word)), self.state.lens.selection.clone())
            }
            ("selection", key) => self.go_to(self.host().first_lens().view, key),
            _ => {}
        }
    }

    fn replied(&mut self, Envelope { id, body }: Envelope<Reply>) {
        let is_awaited = self.awaited_picture.take_if(|awaited| *awaited == id).is_some();
        let export = self.exports.extract_if(.., |(request, _)| *request == id).next();
        match body {
            Reply::Shown(picture) if is_awaited => self.shown(*picture),
            Reply::Rehearsed(_) => self.rehearse(),
            Reply::Refused(reasons) => self.complain(reasons),
            Reply::Rules(known) => {
                self.state.rules.iter_mut().zip([known]).for_each(|(open, known)| open.1 = Some(Shared(known.into())))
            }
            Reply::Exported(content) => {
                let (Some((_, export)), Tools { host, send }) = (export, self.tools.clone()) else { return };
                spawn_local(async move {
                    export
                        .save(&host.runtime, content)
                        .await
                        .unwrap_or_else(|reason| send.emit(Message::Failed(reason)));
                });
            }
            _ => {}
        }
    }

    fn shown(&mut self, picture: Picture) {
        if std::mem::take(&mut self.reframes) || picture.view != self.shown_view() {
            self.state.framing += 1;
        }
        let selected = |picture: &'_ Picture| {
            picture.details.as_ref().filter(|details| details.is_selected).map(|details| details.resource)
        };
        if self.state.picture.as_deref().and_then(selected) != selected(&picture) {
            let details = picture.details.as_ref().filter(|details| details.is_selected);
            let (address, plan) = (details.map(|d| d.address.as_str()), details.and_then(|d| d.plan.as_deref()));
            self.host().emit("selected", &Selected { address, plan });
        }
        self.state.picture = Some(Shared(picture.into()));
    }
}
