//! The outline of the wider views: resources in their modules, in their workspaces.

use foldhash::HashMap;
use orphanmap_core::{Id, address};

use super::outline::{Content, MOST_ALIKE, Outline};
use crate::ShownReport;

const PAGE_SIZE: usize = 48;
/// Modules nested deeper get no frame of their own; their resources name them instead.
const MOST_NESTED: usize = 5;

type Frames<'r> = HashMap<(usize, &'r str), usize>;

pub fn outline<'r>(shown: &ShownReport<'r>) -> Outline<'r> {
    let resources = &shown.report.resources;
    let mut outline = Outline::new(shown.view.word(), PAGE_SIZE, true);
    let mut frames = Frames::default();
    let is_shown = |id: &Id| shown.matches(*id) && shown.narrowest_view(*id) <= shown.view;
    let block = |id: Id| {
        let (module, local) = address::split_module(&resources[id].address);
        (id, (resources[id].plan, module, local.split('[').next().unwrap_or(local)))
    };
    let drawn: Vec<_> = (0..resources.len()).filter(is_shown).map(block).collect();
    // Resources are in the order of their addresses, so the instances of a block are together.
    for instances in drawn.chunk_by(|(_, a), (_, b)| a == b) {
        let (plan, module, block) = instances[0].1;
        let mut parent = frame_of(shown, &mut outline, &mut frames, plan, module);
        if instances.len() > MOST_ALIKE {
            parent = outline.add_stack(parent, block);
        }
        for &(id, _) in instances {
            outline.add(parent, Content::Resource(id), String::new());
        }
    }
    outline
}

fn frame_of<'r>(
    shown: &ShownReport,
    outline: &mut Outline<'r>,
    frames: &mut Frames<'r>,
    plan: usize,
    module: &'r str,
) -> usize {
    if let Some(&frame) = frames.get(&(plan, module)) {
        return frame;
    }
    let mut frame = match shown.report.plans.as_slice() {
        [_] => 0,
        plans => {
            *frames.entry((plan, "")).or_insert_with(|| outline.add_frame(0, plans[plan].label.clone(), (plan, "")))
        }
    };
    let mut start = 0;
    for call in address::calls(module).take(MOST_NESTED) {
        let end = start + "module.".len() + call.name.len() + call.key.len();
        let (Some(path), Some(title)) = (module.get(..end), module.get(start..end)) else { break };
        frame = *frames.entry((plan, path)).or_insert_with(|| outline.add_frame(frame, title.to_owned(), (plan, path)));
        start = end + 1;
    }
    frame
}
