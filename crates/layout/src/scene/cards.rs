//! What each node says.

use orphanmap_core::text::{count, noun, number};
use orphanmap_core::{Action, Id, Kind, Mechanism, Report, address};

use super::outline::{Content, Item, Outline, Tally};
use super::steps::Steps;
use super::{Emphasis, INSET, Node, Rect, Style};
use crate::{Act, ShownReport, Tone, View};

/// Names that modules give by convention, and that tell nothing.
const PLACEHOLDERS: [&str; 3] = ["this", "main", "default"];

pub struct Cards<'c, 'r> {
    pub shown: &'c ShownReport<'r>,
    pub outline: &'c Outline<'r>,
    /// In the Apply view.
    pub steps: Option<&'c Steps<'r>>,
}

fn node(width: i32, lines: Vec<(Style, String)>) -> Node {
    let height = lines.iter().map(|(style, _)| style.line_height()).sum::<i32>() + 2 * INSET.1;
    Node { rect: Rect { x: 0, y: 0, width, height }, lines, ..Node::default() }
}

fn summary(tally: Tally) -> String {
    let harm =
        |(kind, n): (Kind, usize)| format!("{} {} {}", kind.symbol(), number(n), Mechanism::from(kind).counted());
    let mut parts: Vec<String> = Kind::ALL.into_iter().zip(tally.harmed).filter(|(_, n)| *n > 0).map(harm).collect();
    for (n, word) in [(tally.destroyed, "destroyed"), (tally.changed - tally.destroyed, "changed")] {
        parts.extend((n > 0).then(|| format!("{} {word}", number(n))));
    }
    if parts.is_empty() { "= unchanged".to_owned() } else { parts.join(" · ") }
}

/// Its name without the key. In place of a placeholder, its module's, or else what it is.
fn block_title(report: &Report, id: Id) -> (String, bool) {
    let resource = &report.resources[id];
    let name = resource.type_and_name().1.split('[').next().unwrap_or_default();
    match address::calls(resource.module()).last() {
        _ if !PLACEHOLDERS.contains(&name) => (name.to_owned(), false),
        Some(call) => (format!("{}{}", call.name, call.key), true),
        None => (noun(resource.type_and_name().0).to_owned(), true),
    }
}

fn title(shown: &ShownReport, id: Id) -> String {
    const DIGITS_IN_AN_ID: usize = 10;
    let report = shown.report;
    let is_made_up = |name: &str| {
        name.contains([':', '|'])
            || name.split(|c: char| !c.is_ascii_hexdigit()).any(|run| run.len() >= DIGITS_IN_AN_ID)
    };
    let ((block, is_placeholder), name) = (block_title(report, id), report.resources[id].type_and_name().1);
    match shown.real_name(id).filter(|real| is_placeholder && !is_made_up(real)) {
        Some(real) => real.to_string(),
        None => format!("{block}{}", name.find('[').map_or("", |at| &name[at..])),
    }
}

impl Cards<'_, '_> {
    /// The item itself, if it is a resource or a step, or else a node that stands for what it holds.
    pub fn of(&self, at: usize, width: i32) -> Node {
        let item = &self.outline.items[at];
        match (&item.content, self.steps) {
            (&Content::Resource(id), _) => self.resource(id, item, width),
            (&Content::Step(step), Some(steps)) => steps.mark(step, self.resource(steps.resource(step), item, width)),
            (Content::Instances, _) => self.instances(at, width),
            _ => self.folded(at, width),
        }
    }

    fn resource(&self, id: Id, item: &Item, width: i32) -> Node {
        let (shown, report, resource) = (self.shown, self.shown.report, &self.shown.report.resources[id]);
        let elsewhere = match resource.module() {
            "" if resource.plan != item.within.0 => Some(report.plan_of(id).label.clone()),
            module if resource.plan != item.within.0 => Some(format!("{} › {module}", report.plan_of(id).label)),
            module if module == item.within.1 => None,
            "" => Some("root module".to_owned()),
            module => Some(module.to_owned()),
        };
        let (clauses, tone) = (shown.status(id), shown.tone(id));
        let risk = resource.risks.first().filter(|_| tone >= Tone::Destroyed && shown.ending(id).is_none());
        let status = match (risk, resource.action) {
            (Some(risk), action) => format!("{} ⚠ {}", action.symbol(), risk.label),
            // Its sign says that it is updated, and the room is better spent on what is.
            (_, Action::Update)
                if tone == Tone::Changed && shown.ending(id).is_none() && resource.moved_from.is_none() =>
            {
                match resource {
                    _ if resource.state_only => "~ state only".to_owned(),
                    _ if resource.tags_only => "~ tags only".to_owned(),
                    _ => format!("~ {}", resource.changed.join(", ")),
                }
            }
            _ => clauses.text(),
        };
        let mut about = Vec::from_iter(elsewhere.into_iter().chain([resource.type_and_name().0.to_owned()]));
        // A wave holds many steps, and names each one's module.
        if self.steps.is_some() && about.len() > 1 && resource.plan == item.within.0 {
            about = vec![about.join(" › ").replace("module.", "")];
        }
        let mut lines = Vec::from_iter(about.into_iter().map(|line| (Style::Faint, line)));
        lines.extend([(Style::Name, title(self.shown, id)), (Style::Status, status)]);
        Node {
            tone,
            emphasis: if shown.subject() == Some(id) { Emphasis::Selected } else { related(shown.is_related(id)) },
            address: Some(resource.address.clone()),
            name: resource.address.clone(),
            description: format!("{}: {}", report.located(id), clauses.text()),
            short_status: clauses.0.into_iter().next(),
            // It is in this view, whatever else it is in.
            act: Some(Act::Select { key: report.located(id), view: shown.narrowest_view(id).min(shown.view) }),
            label: shown
                .tie_to_selection(id)
                .filter(|_| shown.view == View::Changes || shown.view == View::Everything)
                .unwrap_or_default()
                .to_owned(),
            is_dimmed: tone == Tone::Quiet && shown.view != View::Damage,
            is_flagged: risk.is_some(),
            is_deleted: resource.action == Action::Delete,
            ..node(width, lines)
        }
    }

    /// The first resource at or beneath the item.
    fn first_resource(&self, mut at: usize) -> Option<Id> {
        loop {
            match (&self.outline.items[at].content, self.steps) {
                (&Content::Resource(id), _) => return Some(id),
                (&Content::Step(step), Some(steps)) => return Some(steps.resource(step)),
                _ => at = *self.outline.items[at].children.first()?,
            }
        }
    }

    /// Like its first instance, with a count.
    fn instances(&self, at: usize, width: i32) -> Node {
        let (item, mut node) = (&self.outline.items[at], self.of(self.outline.items[at].children[0], width));
        let title = self.first_resource(at).map(|id| block_title(self.shown.report, id).0).unwrap_or_default();
        let title = format!("{title} × {}", number(item.inside.resources));
        node.lines.iter_mut().filter(|(style, _)| *style == Style::Name).for_each(|line| line.1.clone_from(&title));
        let status = node.lines.last().map(|(_, status)| status.clone()).unwrap_or_default();
        let name = self.name(at);
        Node {
            emphasis: self.folded_emphasis(at),
            description: format!("Open {name} × {}: {status}", number(item.inside.resources)),
            act: Some(Act::Fold { key: item.key.clone(), open: true }),
            address: None,
            label: String::new(),
            is_folded: true,
            name,
            ..node
        }
    }

    fn folded_emphasis(&self, at: usize) -> Emphasis {
        let inside = self.outline.items[at].inside;
        related(inside.holds_relative || inside.holds_selection)
    }

    /// The address of the block or the module that the item is, or else its title.
    fn name(&self, at: usize) -> String {
        let (item, first) =
            (&self.outline.items[at], self.first_resource(at).map(|id| &self.shown.report.resources[id]));
        match (&item.content, first) {
            (Content::Instances, Some(first)) => {
                let (module, local) = address::split_module(&first.address);
                address::join(module, &address::block(local))
            }
            (Content::Frame(_), _) if !item.within.1.is_empty() => item.within.1.to_owned(),
            _ => self.title(at),
        }
    }

    /// What an item is called where it is open, and where it is one end of a stretch.
    pub fn title(&self, at: usize) -> String {
        let (item, report) = (&self.outline.items[at], self.shown.report);
        let end = |child: Option<&usize>| child.map(|&child| self.title(child)).unwrap_or_default();
        match (&item.content, self.first_resource(at)) {
            (Content::Frame(title), _) => title.clone(),
            (Content::Stack(shared), _) if !shared.is_empty() => shared.clone(),
            (Content::Stack(_), _) => {
                let (first, last) = (end(item.children.first()), end(item.children.last()));
                let [first, last] = [first.split(" … ").next(), last.rsplit(" … ").next()]
                    .map(|end| end.unwrap_or_default().trim_start_matches("module."));
                format!("{first} … {last}")
            }
            (Content::Instances, Some(id)) => address::block(address::split_module(&report.resources[id].address).1),
            (_, id) => id.map(|id| title(self.shown, id)).unwrap_or_default(),
        }
    }

    /// Stands for all that is beneath the item, and opens it.
    pub fn folded(&self, at: usize, width: i32) -> Node {
        let item = &self.outline.items[at];
        let all = count(item.inside.resources, if self.steps.is_some() { "step" } else { "resource" });
        let (about, name) = match &item.content {
            Content::Frame(title) => (all, title.clone()),
            Content::Resource(_) => ("beneath it".to_owned(), all),
            _ => (self.title(at), all),
        };
        let status = match item.inside.worst {
            Tone::Doubtful if self.steps.is_some() => "never run".to_owned(),
            _ if self.steps.is_some() => "in the same wave".to_owned(),
            _ => summary(item.inside),
        };
        Node {
            tone: item.inside.worst,
            emphasis: self.folded_emphasis(at),
            description: format!("Open {name}, {about}: {status}"),
            act: Some(Act::Fold { key: item.key.clone(), open: true }),
            name: self.name(at),
            is_folded: true,
            is_dimmed: item.inside.worst == Tone::Quiet,
            ..node(width, vec![(Style::Faint, about), (Style::Name, name), (Style::Status, status)])
        }
    }

    pub fn close(&self, at: usize) -> Act {
        Act::Fold { key: self.outline.items[at].key.clone(), open: false }
    }

    /// Closes a stack that has no frame to do that.
    pub fn closer(&self, at: usize, width: i32) -> Node {
        let title = self.title(at);
        Node {
            description: format!("Fold {title}"),
            act: Some(self.close(at)),
            ..node(width, vec![(Style::Faint, format!("▴ {title}"))])
        }
    }
}

fn related(is_related: bool) -> Emphasis {
    if is_related { Emphasis::Related } else { Emphasis::None }
}
