//! All changes and Everything: resources in their modules, in their workspaces.

use std::collections::BTreeMap;

use foldhash::HashMap;
use orphanmap_core::sort::SmallSort;
use orphanmap_core::{Id, address};

use super::cards::Cards;
use super::outline::{Content, Outline, Room, Tally};
use super::unfold::unfold;
use super::wires::Wires;
use super::{Scene, graph};
use crate::ties::{Tie, ties};
use crate::{Folds, ShownReport, View};

/// The layout takes a tenth of a second for 150 connected nodes, and grows faster than they do.
const ROOM: Room = Room { by_default: 56, at_most: 240, siblings: 28 };
/// Modules nested deeper get no frame of their own; their resources name them instead.
const MOST_NESTED: usize = 4;
/// More instances of one module call than this fold into one counted node.
const MOST_INSTANCES: usize = 6;

pub fn scene(shown: &ShownReport, folds: &mut Folds, width: i32) -> Option<Scene> {
    let ties = Vec::from_iter(ties(shown.report));
    let (outline, items) = outline(shown, &in_view(shown, &ties));
    let outline = outline.finish(|item| !item.is_stack())?;
    let unfolded = unfold(&outline, folds);
    let mut wires = Wires::new(&outline, &unfolded);
    for tie in &ties {
        let is_selected = shown.selected.is_some_and(|id| id == tie.from || id == tie.to);
        let [from, to] = [tie.from, tie.to].map(|id| items[id].and_then(|item| wires.node_of(item)));
        from.zip(to).into_iter().for_each(|ends| wires.add(ends, tie.kind, tie.tone, tie.attribute, is_selected));
    }
    let (edges, caption) = wires.thinned();
    let cards = Cards { shown, outline: &outline, steps: None };
    Some(Scene { caption, ..graph::place(&cards, &unfolded, &edges, width, &mut folds.placements) })
}

/// All changes also has the unchanged resources that connect them: those between two, or tied to several blocks.
fn in_view(shown: &ShownReport, ties: &[Tie]) -> Vec<bool> {
    let resources = &shown.report.resources;
    let own = Vec::from_iter((0..resources.len()).map(|id| shown.narrowest_view(id) <= shown.view));
    if shown.view == View::Everything {
        return own;
    }
    let (below, above) = (
        reached(&own, ties.iter().map(|tie| (tie.from, tie.to))),
        reached(&own, ties.iter().map(|tie| (tie.to, tie.from))),
    );
    let mut wanted =
        Vec::from_iter((0..resources.len()).map(|id| (below[id] && above[id]) || shown.selected == Some(id)));
    let block = |id: Id| (resources[id].module(), local_block(&resources[id].address));
    let mut first = HashMap::default();
    // A child that takes something from every module would tie them all into one knot.
    let is_near = |tie: &&Tie| resources[tie.from].module() == resources[tie.to].module();
    let of_parents = ties.iter().map(|tie| (tie.to, tie.from));
    for (changed, other) in of_parents.chain(ties.iter().filter(is_near).map(|tie| (tie.from, tie.to))) {
        if own[changed] && !wanted[other] {
            wanted[other] = *first.entry(other).or_insert(block(changed)) != block(changed);
        }
    }
    wanted
}

/// The address within its module, without the key.
pub fn local_block(address: &str) -> &str {
    address::split_module(address).1.split('[').next().unwrap_or_default()
}

/// The starts, and all that these steps lead to from them.
fn reached(starts: &[bool], steps: impl Iterator<Item = (Id, Id)>) -> Vec<bool> {
    let mut steps = Vec::from_iter(steps);
    steps.order();
    let (mut seen, mut waiting) = (starts.to_vec(), Vec::from_iter((0..starts.len()).filter(|&id| starts[id])));
    while let Some(id) = waiting.pop() {
        let next = steps[steps.partition_point(|step| step.0 < id)..].iter().take_while(|step| step.0 == id);
        waiting.extend(next.map(|step| step.1).filter(|&next| !std::mem::replace(&mut seen[next], true)));
    }
    seen
}

/// With each resource's item.
fn outline<'r>(shown: &ShownReport<'r>, in_view: &[bool]) -> (Outline<'r>, Vec<Option<usize>>) {
    let resources = &shown.report.resources;
    let drawn = shown.in_order((0..resources.len()).filter(|&id| in_view[id] && shown.is_kept(id)));
    let mut builder = Builder {
        shown,
        outline: Outline::new(shown.view.word(), ROOM),
        frames: HashMap::default(),
        instances: HashMap::default(),
        stacks: HashMap::default(),
    };
    let mut modules = HashMap::<(usize, &str), Vec<Id>>::default();
    let mut order = Vec::new();
    for id in drawn {
        let place = (resources[id].plan, resources[id].module());
        let members = modules.entry(place).or_default();
        order.extend(members.is_empty().then_some(place));
        members.push(id);
    }
    order.iter().for_each(|&place| builder.count_instances(place));
    let mut items = vec![None; resources.len()];
    for place in order {
        let frame = builder.frame_of(place);
        builder.fill(frame, &modules[&place], &mut items);
    }
    (builder.outline, items)
}

struct Builder<'b, 'r> {
    shown: &'b ShownReport<'r>,
    outline: Outline<'r>,
    /// By workspace and module.
    frames: HashMap<(usize, &'r str), usize>,
    /// By workspace and module call: its instances, and the stack that holds them if they are many.
    instances: HashMap<(usize, &'r str), foldhash::HashSet<&'r str>>,
    stacks: HashMap<(usize, &'r str), usize>,
}

/// Each module on the way to this one: its address, that without its key, and where its own name starts in those.
fn way_to(module: &str) -> impl Iterator<Item = (&str, &str, usize)> {
    let mut start = 0;
    address::calls(module).take(MOST_NESTED).map_while(move |call| {
        let (own, name_end) = (start, start + "module.".len() + call.name.len());
        start = name_end + call.key.len() + 1;
        Some((module.get(..start - 1)?, module.get(..name_end)?, own))
    })
}

impl<'r> Builder<'_, 'r> {
    fn count_instances(&mut self, (plan, module): (usize, &'r str)) {
        way_to(module).for_each(|(path, call, _)| _ = self.instances.entry((plan, call)).or_default().insert(path));
    }

    fn frame_of(&mut self, (plan, module): (usize, &'r str)) -> usize {
        let Self { outline, frames, stacks, .. } = self;
        let mut frame = match self.shown.report.plans.as_slice() {
            [_] => 0,
            plans => {
                *frames.entry((plan, "")).or_insert_with(|| outline.add_frame(0, plans[plan].label.clone(), (plan, "")))
            }
        };
        for (path, call, start) in way_to(module) {
            let instances = self.instances[&(plan, call)].len();
            if instances > MOST_INSTANCES {
                frame = *stacks
                    .entry((plan, call))
                    .or_insert_with(|| outline.add_stack(frame, &format!("{} × {instances}", &call[start..])));
            }
            frame = *frames
                .entry((plan, path))
                .or_insert_with(|| outline.add_frame(frame, path[start..].to_owned(), (plan, path)));
        }
        frame
    }

    /// Instances are counted together only where the same happens to them, so that none hides among the others.
    fn fill(&mut self, frame: usize, members: &[Id], items: &mut [Option<usize>]) {
        let (shown, resources) = (self.shown, &self.shown.report.resources);
        let block = |id: &Id| local_block(&resources[*id].address);
        let blocks = Vec::from_iter(members.chunk_by(|a, b| block(a) == block(b)));
        let type_of = |instances: &[Id]| resources[instances[0]].type_and_name().0;
        for of_type in blocks.chunk_by(|a, b| type_of(a) == type_of(b)) {
            let is_crowd = blocks.len() > ROOM.siblings && of_type.len() > 2;
            let parent = if is_crowd { self.outline.add_stack(frame, type_of(of_type[0])) } else { frame };
            for instances in of_type {
                let mut alike = BTreeMap::<_, Vec<Id>>::new();
                for &id in *instances {
                    let risk = resources[id].risks.first().map(|risk| &risk.label);
                    alike.entry((shown.tone(id), shown.status(id).text(), risk)).or_default().push(id);
                }
                for ((_, status, risk), alike) in alike {
                    let key = format!(
                        "{}+{}+{status}+{risk:?}",
                        self.outline.items[frame].key,
                        address::join(resources[alike[0]].module(), block(&alike[0]))
                    );
                    let parent =
                        if alike.len() > 1 { self.outline.add(parent, Content::Instances, key) } else { parent };
                    for id in alike {
                        items[id] = Some(self.outline.add_leaf(parent, Content::Resource(id), Tally::of(shown, id)));
                    }
                }
            }
        }
    }
}
