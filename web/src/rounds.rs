//! How much of the picture is drawn. Each round is a task of its own, and so is its layout, to keep every task short.

use orphanmap_page::protocol::Picture;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use crate::components::{Tools, batches_for};
use crate::message::Message;
use crate::state::Shared;

/// With the first picture all of the page is new, so its frame, the details and the list each take a round. A later
/// picture changes them in one. The scene's batches follow.
const DETAILS: usize = 1;
const LIST: usize = 2;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Drawn {
    pub has_details: bool,
    pub has_list: bool,
    /// Of the scene's nodes.
    pub batches: usize,
}

#[derive(Default)]
pub struct Rounds {
    current: usize,
    last: usize,
    /// With its framing.
    picture: Option<(Shared<Picture>, u32)>,
    is_next_coming: bool,
}

impl Rounds {
    pub fn follow(&mut self, picture: Option<Shared<Picture>>, framing: u32) {
        self.last = picture.as_ref().map_or(0, |picture| LIST + batches_for(&picture.scene));
        let earlier = std::mem::replace(&mut self.picture, picture.map(|picture| (picture, framing)));
        let kept = match earlier {
            None => 0,
            _ if earlier == self.picture => self.last,
            _ => LIST,
        };
        self.current = self.current.min(kept).min(self.last);
    }

    pub fn advance(&mut self) {
        (self.current, self.is_next_coming) = (self.current + 1, false);
    }

    pub fn drawn(&self) -> Drawn {
        let round = self.current;
        Drawn { has_details: round >= DETAILS, has_list: round >= LIST, batches: round.saturating_sub(LIST) }
    }

    pub fn are_done(&self) -> bool {
        self.current >= self.last
    }

    /// After each drawing.
    pub fn go_on(&mut self, tools: &Tools) {
        if self.are_done() || std::mem::replace(&mut self.is_next_coming, true) {
            return;
        }
        let Tools { host, send } = tools.clone();
        spawn_local(async move {
            _ = JsFuture::from(host.runtime.next_task()).await;
            // Measuring lays the round out now. The next frame would lay out several at once.
            host.root.client_height();
            _ = JsFuture::from(host.runtime.next_task()).await;
            send.emit(Message::NextRound);
        });
    }
}
