//! What each node says.

use orphanmap_core::text::{count, number};
use orphanmap_core::{Id, Kind, Mechanism};

use super::outline::{Content, Item, Outline, Tally};
use super::{Button, Emphasis, INSET, Node, Rect, Style};
use crate::{Act, ShownReport, Window};

pub struct Cards<'c, 'r> {
    pub shown: &'c ShownReport<'r>,
    pub outline: &'c Outline<'r>,
}

fn node(width: i32, lines: Vec<(Style, String)>) -> Node {
    let height = lines.iter().map(|(style, _)| style.line_height()).sum::<i32>() + 2 * INSET.1;
    Node { rect: Rect { x: 0, y: 0, width, height }, lines, ..Node::default() }
}

fn summary(tally: Tally) -> String {
    let harm =
        |(kind, n): (Kind, usize)| format!("{} {} {}", kind.symbol(), number(n), Mechanism::from(kind).counted());
    let mut parts: Vec<String> = Kind::ALL.into_iter().zip(tally.harmed).filter(|(_, n)| *n > 0).map(harm).collect();
    parts.extend((tally.changed > 0).then(|| format!("{} changed", number(tally.changed))));
    if parts.is_empty() { "= unchanged".to_owned() } else { parts.join(" · ") }
}

impl Cards<'_, '_> {
    /// The item itself, if it is a resource, or else a node that stands for what it holds.
    pub fn of(&self, at: usize, width: i32) -> Node {
        let item = &self.outline.items[at];
        match item.content {
            Content::Resource(id) => self.resource(id, item, width),
            _ => self.folded(at, width),
        }
    }

    fn resource(&self, id: Id, item: &Item, width: i32) -> Node {
        let (report, resource) = (self.shown.report, &self.shown.report.resources[id]);
        let (type_name, name) = resource.type_and_name();
        let elsewhere = match resource.module() {
            "" if resource.plan != item.within.0 => Some(report.plan_of(id).label.clone()),
            module if resource.plan != item.within.0 => Some(format!("{} › {module}", report.plan_of(id).label)),
            module if module == item.within.1 => None,
            "" => Some("root module".to_owned()),
            module => Some(module.to_owned()),
        };
        let clauses = self.shown.status(id);
        let status = clauses.text();
        let mut lines = Vec::from_iter(elsewhere.map(|place| (Style::Faint, place)));
        lines.extend([
            (Style::Faint, type_name.to_owned()),
            (Style::Name, name.to_owned()),
            (Style::Status, status.clone()),
        ]);
        Node {
            tone: self.shown.tone(id),
            emphasis: if self.shown.subject() == Some(id) {
                Emphasis::Selected
            } else {
                related(self.shown.is_related(id))
            },
            address: Some(resource.address.clone()),
            short_status: clauses.0.into_iter().next(),
            description: format!("{}: {status}", report.located(id)),
            act: Some(self.shown.select(id)),
            ..node(width, lines)
        }
    }

    /// Stands for all that is beneath the item, and opens it.
    pub fn folded(&self, at: usize, width: i32) -> Node {
        let item = &self.outline.items[at];
        let (all, beneath) = (item.inside.resources, item.inside.resources.saturating_sub(item.children.len()));
        let (about, name) = match &item.content {
            Content::Frame(title) => (count(all, "resource"), title.clone()),
            Content::Stack(shared) if beneath > 0 => {
                (shared.clone(), format!("{} + {} beneath", number(item.children.len()), number(beneath)))
            }
            Content::Stack(shared) => (shared.clone(), count(all, "resource")),
            Content::Resource(_) => ("beneath it".to_owned(), count(all, "resource")),
        };
        let status = summary(item.inside);
        Node {
            tone: item.inside.worst,
            emphasis: related(item.inside.holds_relative),
            description: format!("Open {name}, {about}: {status}"),
            act: Some(Act::Fold { key: item.key.clone(), open: true }),
            ..node(width, vec![(Style::Faint, about), (Style::Name, name), (Style::Status, status)])
        }
    }

    pub fn close(&self, at: usize) -> Act {
        Act::Fold { key: self.outline.items[at].key.clone(), open: false }
    }

    /// Turns the pages of an item, and closes it if it has no frame to do that.
    pub fn pager(&self, window: &Window, closes: Option<usize>, width: i32) -> Node {
        let turns = window.turns().into_iter().filter(|_| window.is_paged());
        let buttons = turns.chain(closes.map(|at| ("▴", "Fold", self.close(at))));
        let button = |(sign, description, act): (&str, &str, Act)| Button {
            sign: sign.to_owned(),
            description: format!("{description} ({})", window.text()),
            act,
        };
        Node { buttons: buttons.map(button).collect(), ..node(width, vec![(Style::Status, window.text())]) }
    }
}

fn related(is_related: bool) -> Emphasis {
    if is_related { Emphasis::Related } else { Emphasis::None }
}
