//! How much of the picture's scene is drawn. Each round is a task of its own.

use gloo::timers::callback::Timeout;
use gloo::utils::document;
use orphanmap_page::protocol::Picture;
use yew::Callback;

use crate::components::rounds_for;
use crate::message::Message;

const SHORT_LIST: usize = 28;

#[derive(Default)]
pub struct Rounds {
    pub drawn: usize,
    needed: usize,
    /// While it stays, so does what is drawn, and the scene does not blink.
    framing: Option<u32>,
    /// With the first picture, all of the page is new. A long list then waits for the second round.
    list_waits: bool,
    next: Option<Timeout>,
}

impl Rounds {
    pub fn follow(&mut self, picture: Option<&Picture>, framing: u32) {
        let earlier = std::mem::replace(&mut self.framing, picture.map(|_| framing));
        let rows = |picture: &Picture| picture.sections.iter().map(|section| section.rows.len()).sum::<usize>();
        self.list_waits = (earlier.is_none() || !self.has_list()) && picture.is_some_and(|it| rows(it) > SHORT_LIST);
        self.needed = picture.map_or(1, |picture| rounds_for(&picture.scene)).max(1 + usize::from(self.list_waits));
        self.drawn = if earlier == self.framing { self.drawn.clamp(1, self.needed) } else { 1 };
        // Timers crawl in a hidden tab.
        if !self.are_done() && document().hidden() {
            self.drawn = self.needed;
        }
    }

    pub fn has_list(&self) -> bool {
        !self.list_waits || self.drawn > 1
    }

    pub fn are_done(&self) -> bool {
        self.drawn >= self.needed
    }

    /// After each drawing.
    pub fn go_on(&mut self, send: &Callback<Message>) {
        let send = send.clone();
        self.next = (!self.are_done()).then(|| Timeout::new(0, move || send.emit(Message::NextRound)));
    }
}
