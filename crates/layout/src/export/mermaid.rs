//! The Damage view as a Mermaid flowchart.

use std::fmt::Write;

use orphanmap_core::Report;
use orphanmap_core::sort::Gather;

use super::WIDTH;
use crate::columns::keep_end;
use crate::draw::{Paint, Palette};
use crate::scene::{self, Frame, Node, Scene};
use crate::{Act, Folds, Lens, ShownReport, Tone, View};

/// A comment is no place for more.
const MOST_NODES: usize = 40;
const LONGEST_LINE: usize = 48;

/// The chart, and whether it leaves something out.
pub fn chart(report: &Report) -> Option<(String, bool)> {
    let lens = Lens { view: Some(View::Damage), width: WIDTH, ..Lens::default() };
    let scene = scene::arrange(&ShownReport::new(report, &lens), &mut Folds::default());
    let mut chart = String::from("flowchart LR\n");
    for (at, node) in scene.nodes.iter().enumerate().take(MOST_NODES) {
        let text = lines(report, &scene, node).into_iter().map(label).collect::<Vec<_>>().join("<br>");
        let _ = writeln!(chart, "  n{at}[\"{text}\"]:::{}", node.tone.word());
    }
    for edge in scene.edges.iter().filter(|edge| edge.from.max(edge.to) < MOST_NODES) {
        let attribute = &scene.nodes[edge.to].label;
        let text = if attribute.is_empty() { String::new() } else { format!("|\"{}\"|", label(attribute)) };
        let _ = writeln!(chart, "  n{} -->{text} n{}", edge.from, edge.to);
    }
    let tones: std::collections::BTreeSet<Tone> = scene.nodes.iter().take(MOST_NODES).map(|node| node.tone).gather();
    for tone in tones {
        let [fill, stroke, text] =
            [Paint::Wash(tone), Paint::Ink(tone), Paint::Text].map(|paint| Palette::Light.of(paint));
        let _ = writeln!(chart, "  classDef {} fill:{fill},stroke:{stroke},color:{text}", tone.word());
    }
    let is_cut = scene.nodes.len() > MOST_NODES;
    (!scene.nodes.is_empty()).then_some((chart, is_cut))
}

/// A chart has no frames, so each node names its own workspace and module.
fn lines<'a>(report: &'a Report, scene: &'a Scene, node: &'a Node) -> Vec<&'a str> {
    /// A resource's type, name and status. A line before them names another place than its frame's.
    const OWN_LINES: usize = 3;
    let resource = match &node.act {
        Some(Act::Select { key, .. }) => report.find(key),
        _ => None,
    };
    let holds_node = |frame: &&Frame| {
        (frame.rect.x..frame.rect.right()).contains(&node.rect.x)
            && (frame.rect.y..frame.rect.bottom()).contains(&node.rect.y)
    };
    let has_workspaces = report.plans.len() > 1;
    let mut lines = match resource {
        Some(id) => vec![if has_workspaces { &report.plan_of(id).label } else { "" }, report.resources[id].module()],
        None => Vec::from_iter(scene.frames.iter().find(holds_node).filter(|_| has_workspaces).map(|f| &*f.title)),
    };
    lines.retain(|line| !line.is_empty());
    lines.extend(node.lines[node.lines.len().saturating_sub(OWN_LINES)..].iter().map(|(_, line)| line.as_str()));
    lines
}

/// All punctuation that could mean something to Mermaid is written as an entity.
fn label(text: &str) -> String {
    let entity = |c: char| match c {
        ' ' | '.' | ',' | '_' | '-' => c.to_string(),
        // Even as entities, `$$` starts a formula and `fa:fa-` an icon, so an unseen word joiner parts them.
        '$' | ':' => format!("#{};#8288;", u32::from(c)),
        _ if c.is_alphanumeric() || "✕⊖⊘·…−→←›".contains(c) => c.to_string(),
        _ => format!("#{};", u32::from(c)),
    };
    keep_end(text, LONGEST_LINE).chars().map(entity).collect()
}
