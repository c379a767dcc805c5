//! How much of the picture's scene is drawn. Each round is a task of its own.

use gloo::timers::callback::Timeout;
use gloo::utils::document;
use orphanmap_layout::View;
use orphanmap_page::protocol::Picture;
use yew::Callback;

use crate::components::rounds_for;
use crate::message::Message;

#[derive(Default)]
pub struct Rounds {
    pub drawn: usize,
    needed: usize,
    /// The view and the framing. While they stay, so does what is drawn, and the scene does not blink.
    subject: Option<(View, u32)>,
    next: Option<Timeout>,
}

impl Rounds {
    pub fn follow(&mut self, picture: Option<&Picture>, framing: u32) {
        let subject = picture.map(|picture| (picture.view, framing));
        let is_new = std::mem::replace(&mut self.subject, subject) != subject;
        self.needed = picture.map_or(1, |picture| rounds_for(&picture.scene));
        self.drawn = if is_new { 1 } else { self.drawn.clamp(1, self.needed) };
        // Timers crawl in a hidden tab.
        if !self.are_done() && document().hidden() {
            self.drawn = self.needed;
        }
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
