//! The Damage view as a Mermaid flowchart.

use std::fmt::Write;

use orphanmap_core::Report;

use super::WIDTH;
use crate::columns::keep_end;
use crate::draw::{Paint, Palette};
use crate::scene::{self, Node};
use crate::{Folds, Lens, ShownReport, Tone, View};

/// A comment is no place for more.
const MOST_NODES: usize = 40;
const LONGEST_LINE: usize = 48;

/// The chart, and whether it leaves something out.
pub fn chart(report: &Report) -> Option<(String, bool)> {
    let lens = Lens { view: Some(View::Damage), width: WIDTH, ..Lens::default() };
    let scene = scene::arrange(&ShownReport::new(report, &lens), &mut Folds::default());
    let is_pager = |node: &Node| node.act.is_none();
    let mut chart = String::from("flowchart LR\n");
    for (at, node) in scene.nodes.iter().enumerate().take(MOST_NODES).filter(|(_, node)| !is_pager(node)) {
        let mut lines: Vec<&str> = node.lines.iter().map(|(_, line)| line.as_str()).collect();
        // A chart has no frames, so each node names its module, unless it already does.
        let module = node.address.as_deref().map(|address| orphanmap_core::address::split_module(address).0);
        if let Some(module) = module.filter(|module| !module.is_empty() && lines.len() < 4) {
            lines.insert(0, module);
        }
        let text = lines.into_iter().map(label).collect::<Vec<_>>().join("<br>");
        let _ = writeln!(chart, "  n{at}[\"{text}\"]:::{}", node.tone.word());
    }
    for edge in scene.edges.iter().filter(|edge| edge.from.max(edge.to) < MOST_NODES) {
        let attribute = &scene.nodes[edge.to].label;
        let text = if attribute.is_empty() { String::new() } else { format!("|\"{}\"|", label(attribute)) };
        let _ = writeln!(chart, "  n{} -->{text} n{}", edge.from, edge.to);
    }
    let tones: std::collections::BTreeSet<Tone> = scene.nodes.iter().take(MOST_NODES).map(|node| node.tone).collect();
    for tone in tones {
        let [fill, stroke, text] =
            [Paint::Wash(tone), Paint::Ink(tone), Paint::Text].map(|paint| Palette::Light.of(paint));
        let _ = writeln!(chart, "  classDef {} fill:{fill},stroke:{stroke},color:{text}", tone.word());
    }
    let is_cut = scene.nodes.len() > MOST_NODES || scene.nodes.iter().any(is_pager);
    (!scene.nodes.is_empty()).then_some((chart, is_cut))
}

/// All punctuation that could mean something to Mermaid is written as an entity.
fn label(text: &str) -> String {
    let entity = |c: char| match c {
        ' ' | '.' | ',' | '_' | '-' => c.to_string(),
        _ if c.is_alphanumeric() || "✕⊖⊘·…−→←›".contains(c) => c.to_string(),
        _ => format!("#{};", u32::from(c)),
    };
    keep_end(text, LONGEST_LINE).chars().map(entity).collect()
}
