//! The Apply view: each wave of steps is a column.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use foldhash::HashMap;
use orphanmap_core::report::{Finding, StepAction, StepOutcome};
use orphanmap_core::sort::{Gather, SmallSort};
use orphanmap_core::text::number;
use orphanmap_core::{Id, Kind};

use super::block::MARGIN;
use super::cards::Cards;
use super::graph::Drawing;
use super::layers::{GUTTER, NODE_WIDTH, SWING};
use super::modules::local_block;
use super::outline::{Content, Outline, Room, Tally};
use super::steps::Steps;
use super::unfold::{Unfolded, unfold};
use super::wires::Wires;
use super::{EdgeKind, Rect, Routing, Scene, Wave};
use crate::{Folds, ShownReport, Tone};

const ROOM: Room = Room { by_default: 0, at_most: 300, siblings: 8 };
const MOST_WAVES: usize = 12;
/// For the waves' numbers, and the labels of a first row.
const HEADROOM: i32 = 40;

pub fn scene(shown: &ShownReport, folds: &mut Folds) -> Option<Scene> {
    let steps = Steps::new(shown.report, shown.lens.wave)?;
    let window = window(shown, &steps);
    let mut builder = Builder {
        shown,
        steps: &steps,
        outline: Outline::new("apply", ROOM),
        items: vec![None; steps.waves.len()],
        others: Vec::new(),
    };
    builder.add_waves(&window);
    let Builder { outline, items, others, .. } = builder;
    let outline = outline.finish(|item| matches!(item.content, Content::Wave(_)))?;
    let unfolded = unfold(&outline, folds);
    let mut wires = Wires::new(&outline, &unfolded);
    let is_selected = |step: usize| shown.selected == steps.apply.steps[step].resource && shown.selected.is_some();
    for (step, other, finding) in others {
        let ends = items[step].and_then(|item| wires.node_of(item)).zip(wires.node_of(other));
        let kind = if finding.race { EdgeKind::Race } else { EdgeKind::Harm };
        ends.into_iter().for_each(|(step_node, other)| {
            wires.add((other, step_node), kind, Tone::of_finding(finding), &finding.attribute, is_selected(step))
        });
    }
    add_order(&steps, &items, &mut wires, is_selected);
    let (edges, left_out) = wires.thinned();

    let cards = Cards { shown, outline: &outline, steps: Some(&steps) };
    let (mut drawing, mut numbers) = (Drawing::default(), Vec::new());
    for (column, wave) in unfolded.children.iter().enumerate() {
        let Content::Wave(number) = outline.items[wave.item].content else { continue };
        draw(&cards, wave, column, steps.current.is_some_and(|current| current < number), &mut drawing);
        numbers.push(number);
    }
    let mut block = drawing.place(&Vec::from_iter(&edges), &mut folds.placements);
    block.width += SWING;
    let mut scene = block.into_scene(Routing::Layered, HEADROOM);
    for edge in scene.edges.iter().filter(|edge| edge.kind != EdgeKind::Order) {
        let words = if edge.kind == EdgeKind::Race { "races over" } else { "in the way:" };
        scene.nodes[edge.from].label = format!("{words} {}", edge.label);
    }
    let wave = |(number, column): (usize, i32)| Wave {
        rect: Rect {
            x: column * (NODE_WIDTH + GUTTER) + 2,
            y: 2,
            width: NODE_WIDTH + 2 * MARGIN - 4,
            height: scene.height - 4,
        },
        number,
        is_current: steps.current == Some(number),
    };
    let part = (window.clone().count() < steps.wave_count()).then(|| {
        format!(
            "Waves {} to {} of {} are drawn. Step through for the others.",
            number(*window.start()),
            number(*window.end()),
            number(steps.wave_count())
        )
    });
    let caption = Vec::from_iter([steps.caption(), part, left_out].into_iter().flatten()).join(" ");
    Some(Scene {
        waves: numbers.into_iter().zip(0..).map(wave).collect(),
        wave_count: steps.wave_count(),
        current_wave: steps.current,
        caption: Some(caption).filter(|text| !text.is_empty()),
        ..scene
    })
}

/// The waves around the current one, or else around the selection, the first failure or the first match.
fn window(shown: &ShownReport, steps: &Steps) -> RangeInclusive<usize> {
    let first = |wanted: &dyn Fn(usize) -> bool| steps.own().filter(|&at| wanted(at)).map(|at| steps.waves[at]).min();
    let focus = (steps.current)
        .or_else(|| first(&|at| shown.selected == Some(steps.resource(at))))
        .or_else(|| {
            first(&|at| steps.apply.steps[at].outcome == Some(StepOutcome::Fails) && shown.matches(steps.resource(at)))
        })
        .or_else(|| first(&|at| shown.matches(steps.resource(at))));
    // It moves by half of itself at a time, so that stepping seldom changes the picture.
    let start = focus.unwrap_or(1).saturating_sub(MOST_WAVES / 4 + 1) / (MOST_WAVES / 2) * (MOST_WAVES / 2);
    let start = start.min(steps.wave_count().saturating_sub(MOST_WAVES));
    start + 1..=steps.wave_count().min(start + MOST_WAVES)
}

/// An open stack has no box here, but a node that closes it.
fn draw(cards: &Cards, unfolded: &Unfolded, column: usize, is_ahead: bool, drawing: &mut Drawing) {
    for child in &unfolded.children {
        let mut node =
            if child.is_open() { cards.closer(child.item, NODE_WIDTH) } else { cards.of(child.item, NODE_WIDTH) };
        node.is_dimmed |= is_ahead;
        drawing.add_node(node, child.item, None, Some(column));
        draw(cards, child, column, is_ahead, drawing);
    }
}

/// A join, or a step that is not drawn, passes on what it waits for.
fn add_order(steps: &Steps, items: &[Option<usize>], wires: &mut Wires, is_selected: impl Fn(usize) -> bool) {
    let mut forerunners = Vec::<BTreeSet<usize>>::new();
    let selected =
        steps.own().filter(|&at| is_selected(at)).filter_map(|at| wires.node_of(items[at]?)).gather::<BTreeSet<_>>();
    for (step, item) in steps.apply.steps.iter().zip(items) {
        let earlier = step.after.iter().flat_map(|&at| &forerunners[at]).copied().gather::<BTreeSet<_>>();
        let Some(own) = item.and_then(|item| wires.node_of(item)) else {
            forerunners.push(earlier);
            continue;
        };
        let tone = if step.outcome == Some(StepOutcome::NeverRuns) { Tone::Doubtful } else { Tone::Quiet };
        earlier.into_iter().for_each(|from| {
            wires.add((from, own), EdgeKind::Order, tone, "", selected.contains(&from) || selected.contains(&own))
        });
        forerunners.push([own].into());
    }
}

struct Builder<'b, 'r> {
    shown: &'b ShownReport<'r>,
    steps: &'b Steps<'r>,
    outline: Outline<'r>,
    /// Of each step that is drawn.
    items: Vec<Option<usize>>,
    /// A step, the item that is in its way or that it races with, and the finding.
    others: Vec<(usize, usize, &'r Finding)>,
}

impl<'r> Builder<'_, 'r> {
    fn add_waves(&mut self, window: &RangeInclusive<usize>) {
        let (shown, steps) = (self.shown, self.steps);
        let mut drawn = Vec::from_iter(
            steps.own().filter(|&at| window.contains(&steps.waves[at]) && shown.is_kept(steps.resource(at))),
        );
        drawn.order_by(|&a, &b| {
            steps.waves[a]
                .cmp(&steps.waves[b])
                .then_with(|| shown.report.natural_order(steps.resource(a), steps.resource(b)))
        });
        let mut waves = HashMap::default();
        for members in drawn.chunk_by(|&a, &b| steps.waves[a] == steps.waves[b]) {
            let number = steps.waves[members[0]];
            let wave = self.outline.add(0, Content::Wave(number), format!("apply/{number}"));
            // Where there are several workspaces, each node names its own.
            self.outline.items[wave].within.0 = if shown.report.plans.len() > 1 { usize::MAX } else { 0 };
            waves.insert(number, wave);
            self.add_steps(wave, members);
        }
        // Of a replacement's two steps, it is the delete that makes way.
        let mut by_resource = HashMap::<Id, Vec<usize>>::default();
        drawn.iter().for_each(|&at| by_resource.entry(steps.resource(at)).or_default().push(at));
        by_resource
            .values_mut()
            .for_each(|own| own.order_by_key(|&at| steps.apply.steps[at].action != Some(StepAction::Delete)));
        let mut bystanders = HashMap::<Id, usize>::default();
        for &step in &drawn {
            let findings = steps.findings(step).iter().filter(|finding| finding.race || finding.kind == Kind::Blocked);
            for &finding in findings.filter(|finding| finding.resource != steps.resource(step)) {
                let (id, wave) = (finding.resource, waves[&steps.waves[step]]);
                let other = by_resource.get(&id).and_then(|own| self.items[own[0]]);
                let add = || self.outline.add_leaf(wave, Content::Resource(id), Tally::of(shown, id));
                self.others.push((step, other.unwrap_or_else(|| *bystanders.entry(id).or_insert_with(add)), finding));
            }
        }
    }

    fn add_steps(&mut self, wave: usize, members: &[usize]) {
        let (shown, steps) = (self.shown, self.steps);
        let block = |at: &usize| {
            let resource = &shown.report.resources[steps.resource(*at)];
            (resource.plan, resource.module(), local_block(&resource.address))
        };
        for instances in members.chunk_by(|a, b| block(a) == block(b)) {
            let mut alike = BTreeMap::<_, Vec<usize>>::new();
            instances.iter().for_each(|&at| alike.entry(steps.standing(at)).or_default().push(at));
            for ((worst, status), alike) in alike {
                let key = format!("{}/{:?}/{status}", self.outline.items[wave].key, block(&alike[0]));
                let parent = if alike.len() > 1 { self.outline.add(wave, Content::Instances, key) } else { wave };
                for at in alike {
                    let tally = Tally { worst, ..Tally::of(shown, steps.resource(at)) };
                    self.items[at] = Some(self.outline.add_leaf(parent, Content::Step(at), tally));
                }
            }
        }
    }
}
