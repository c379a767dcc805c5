//! A write waits for the writes of all that its configuration reaches, also through unchanged resources.

use super::Step;
use super::draft::{Draft, Node, Strength};
use super::waits::{Part, Waits};
use crate::plan::Plans;

/// A join for each part, in the parts' own order or, with `is_reversed`, the other way round.
pub fn joins_for(waits: &Waits, is_reversed: bool, draft: &mut Draft) -> Vec<Node> {
    let joins: Vec<Node> = waits.parts.iter().map(|_| draft.join()).collect();
    for (later, needs) in waits.needs.iter().enumerate() {
        for &(earlier, strength) in needs {
            let (from, to) = if is_reversed { (later, earlier) } else { (earlier, later) };
            draft.order(joins[from], joins[to], strength);
        }
    }
    joins
}

pub fn order(plans: &Plans, waits: &Waits, steps: &[Step], draft: &mut Draft) {
    let joins = joins_for(waits, false, draft);
    let join = |part| waits.number_of(part).map(|number| joins[number]);
    for &step in steps {
        let resource = &plans.resources[step.resource()];
        let (workspace, node) = (plans.workspace_of(resource), draft.node(step));
        // Even a delete needs its provider, which may be configured from resources.
        draft.order(join(Part::Provider(workspace.provider_key(resource))), node, Strength::Firm);
        if let (Step::Write(_), Some(block)) = (step, workspace.block_id(resource)) {
            draft.order(join(Part::Ready(block)), node, Strength::Firm);
            draft.order(node, join(Part::Written(block)), Strength::Firm);
        }
    }
}
