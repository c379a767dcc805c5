//! All that a view could show, as one tree.

use orphanmap_core::{Id, Kind};

use crate::{ShownReport, Tone};

/// More like resources than this fold into one counted node.
pub const MOST_ALIKE: usize = 12;

pub enum Content {
    Resource(Id),
    /// Like resources, by what they share.
    Stack(String),
    /// A module or a workspace.
    Frame(String),
}

/// What lies in an item and beneath it.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub resources: usize,
    pub changed: usize,
    /// By `Kind::ALL`.
    pub harmed: [usize; 3],
    pub worst: Tone,
    pub holds_selection: bool,
    pub holds_relative: bool,
}

impl Tally {
    fn of(shown: &ShownReport, id: Id) -> Self {
        let worst = shown.tone(id);
        Self {
            resources: 1,
            changed: shown.report.resources[id].is_touched().into(),
            harmed: Kind::ALL.map(|kind| (worst == Tone::of_kind(kind)).into()),
            worst,
            holds_selection: shown.selected == Some(id),
            holds_relative: shown.is_related(id),
        }
    }

    fn add(&mut self, other: Tally) {
        self.resources += other.resources;
        self.changed += other.changed;
        self.harmed.iter_mut().zip(other.harmed).for_each(|(own, more)| *own += more);
        self.worst = self.worst.min(other.worst);
        self.holds_selection |= other.holds_selection;
        self.holds_relative |= other.holds_relative;
    }
}

pub struct Item<'r> {
    pub content: Content,
    /// Names it among the folds. It is the same whatever is filtered or selected.
    pub key: String,
    pub parent: usize,
    pub children: Vec<usize>,
    /// The attribute that ties it to its parent.
    pub attribute: &'r str,
    /// The plan and the module of the frame around it.
    pub within: (usize, &'r str),
    /// Of what is beneath it.
    pub inside: Tally,
    /// Of that and itself.
    pub whole: Tally,
}

impl Item<'_> {
    /// Destruction and damage lead, and otherwise a module's own resources come before the modules in it.
    fn rank(&self) -> (bool, bool, bool, Tone) {
        let (worst, is_frame) = (self.whole.worst, matches!(self.content, Content::Frame(_)));
        let leads = worst < Tone::Destroyed || (worst == Tone::Destroyed && !is_frame);
        (!leads, is_frame, worst != Tone::Destroyed, worst)
    }
}

/// The first item is the root, and every item comes after its parent.
pub struct Outline<'r> {
    pub items: Vec<Item<'r>>,
    /// Ties that the tree does not have: a second parent, the child, and the attribute.
    pub cross_ties: Vec<(usize, usize, &'r str)>,
    pub page_size: usize,
    /// Siblings are put worst first, instead of staying as they were added.
    pub sorts: bool,
}

impl<'r> Outline<'r> {
    pub fn new(key: &str, page_size: usize, sorts: bool) -> Self {
        let mut outline = Self { items: Vec::new(), cross_ties: Vec::new(), page_size, sorts };
        outline.push(0, Content::Frame(String::new()), key.to_owned(), (0, ""));
        outline
    }

    fn push(&mut self, parent: usize, content: Content, key: String, within: (usize, &'r str)) -> usize {
        let (inside, whole) = Default::default();
        self.items.push(Item { content, key, parent, children: Vec::new(), attribute: "", within, inside, whole });
        self.items.len() - 1
    }

    pub fn add(&mut self, parent: usize, content: Content, key: String) -> usize {
        let item = self.push(parent, content, key, self.items[parent].within);
        self.items[parent].children.push(item);
        item
    }

    pub fn add_frame(&mut self, parent: usize, title: String, within: (usize, &'r str)) -> usize {
        let key = format!("{}/{}/{}", self.items[0].key, within.0, within.1);
        let frame = self.add(parent, Content::Frame(title), key);
        self.items[frame].within = within;
        frame
    }

    pub fn add_stack(&mut self, parent: usize, shared: &str) -> usize {
        self.add(parent, Content::Stack(shared.to_owned()), format!("{}+{shared}", self.items[parent].key))
    }

    pub fn add_up(&mut self, shown: &ShownReport) {
        for at in (0..self.items.len()).rev() {
            let mut children = std::mem::take(&mut self.items[at].children);
            if self.sorts {
                children.sort_by_key(|&child| self.items[child].rank());
            }
            let item = &mut self.items[at];
            item.children = children;
            item.whole = item.inside;
            if let Content::Resource(id) = item.content {
                item.whole.add(Tally::of(shown, id));
            }
            let (parent, whole) = (item.parent, item.whole);
            if at > 0 {
                self.items[parent].inside.add(whole);
            }
        }
    }

    /// The item and those above it, without the root.
    pub fn lineage(&self, item: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(item), |&at| Some(self.items[at].parent)).take_while(|&at| at > 0)
    }
}
