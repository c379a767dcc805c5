use std::collections::BTreeSet;

use orphanmap_core::Report;
use orphanmap_layout::scene::{Emphasis, MOST_NODES, Rect, Scene, arrange};
use orphanmap_layout::{Act, Folds, Lens, ShownReport, View};
use serde_json::json;

use crate::support::{all_recorded, families, lens, plan, report_of, resource};

fn scene(report: &Report, lens: &Lens, folds: &mut Folds) -> Scene {
    arrange(&ShownReport::new(report, lens), folds)
}

fn drawn(scene: &Scene) -> Vec<&str> {
    scene.nodes.iter().filter_map(|node| node.address.as_deref()).collect()
}

fn overlap(a: Rect, b: Rect) -> bool {
    a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom()
}

fn assert_tidy(scene: &Scene) {
    assert!(scene.nodes.len() <= MOST_NODES, "{} nodes", scene.nodes.len());
    for (at, node) in scene.nodes.iter().enumerate() {
        assert!(node.rect.x >= 0 && node.rect.y >= 0);
        assert!(node.rect.right() <= scene.width && node.rect.bottom() <= scene.height);
        let other = scene.nodes[..at].iter().find(|other| overlap(other.rect, node.rect));
        assert_eq!(other, None, "it overlaps {node:?}");
    }
}

fn is_folded_with_its_block(scene: &Scene, address: &str) -> bool {
    let is_its_block = |text: &str| address.rsplit_once('[').is_some_and(|(block, _)| block.ends_with(text));
    scene.nodes.iter().any(|node| node.address.is_none() && node.lines.iter().any(|(_, text)| is_its_block(text)))
}

#[test]
fn every_case_is_tidy_in_every_view_and_shows_each_harmed_child_once() {
    for report in all_recorded() {
        for (view, width) in View::ALL.into_iter().flat_map(|view| [360, 760, 2800].map(|width| (view, width))) {
            let scene = scene(&report, &lens(view, width), &mut Folds::default());
            assert_tidy(&scene);
            for finding in &report.findings {
                let times_in = |scene: &Scene| drawn(scene).iter().filter(|address| **address == finding.child).count();
                let mut times = times_in(&scene);
                // The wider views fold a block of many instances, until one is selected.
                if view != View::Damage && is_folded_with_its_block(&scene, &finding.child) {
                    let mut folds = Folds::default();
                    folds.reveals_selection = true;
                    let lens = Lens { selection: Some(finding.child.clone()), ..lens(view, width) };
                    times += times_in(&self::scene(&report, &lens, &mut folds));
                }
                assert_eq!(times, 1, "{view:?}, {width} wide: {finding:?}");
            }
        }
    }
}

#[test]
fn an_edge_names_the_linking_attribute() {
    let scene = scene(&families(1, 2, "p"), &lens(View::Damage, 800), &mut Folds::default());
    let edges: Vec<_> = scene.edges.iter().map(|edge| (edge.from, scene.nodes[edge.to].label.as_str())).collect();
    assert_eq!(edges, [(0, "role"), (0, "role")]);
}

#[test]
fn like_children_fold_and_their_pages_hold_them_all() {
    let (report, lens, mut folds) = (families(1, 70, "p"), lens(View::Damage, 800), Folds::default());
    let folded = scene(&report, &lens, &mut folds);
    assert_eq!(folded.nodes[1].lines[1].1, "70 resources");
    folds.apply(folded.nodes[1].act.as_ref().unwrap());
    let mut seen = BTreeSet::new();
    for _ in 0..4 {
        let page = scene(&report, &lens, &mut folds);
        assert_tidy(&page);
        seen.extend(drawn(&page).into_iter().map(str::to_owned));
        folds.apply(&page.nodes[1].buttons[1].act);
    }
    assert_eq!(seen.len(), 71);
}

#[test]
fn a_new_selection_is_brought_out_of_its_folds() {
    let (report, address) = (families(120, 30, "p"), "module.app[97].aws_iam_role_policy.each[\"p29\"]");
    for view in View::ALL {
        let mut folds = Folds::default();
        folds.reveals_selection = true;
        let scene = scene(&report, &Lens { selection: Some(address.to_owned()), ..lens(view, 800) }, &mut folds);
        let selected = scene.nodes.iter().find(|node| node.emphasis == Emphasis::Selected);
        assert_eq!(selected.and_then(|node| node.address.as_deref()), Some(address));
    }
}

#[test]
fn the_latest_fold_opens_however_many_are_open() {
    let report = families(40, 60, "p");
    for view in View::ALL {
        let (lens, mut folds) = (lens(view, 800), Folds::default());
        let mut shown = scene(&report, &lens, &mut folds);
        for round in 0..60 {
            let closed: Vec<Act> =
                shown.nodes.iter().filter_map(|node| node.act.clone().filter(|_| node.address.is_none())).collect();
            let Some(act) = closed.get(round % closed.len().max(1)) else { break };
            folds.apply(act);
            shown = scene(&report, &lens, &mut folds);
            assert_tidy(&shown);
            assert!(shown.nodes.iter().all(|node| node.act.as_ref() != Some(act)), "{act:?} stayed closed");
        }
    }
}

fn with_rule(effect: &str, resources: Vec<serde_json::Value>) -> Report {
    let rules =
        format!("[[rule]]\nparent = 'acme_box'\nchild = 'acme_box'\nlink.inside = '{{id}}'\neffect = '{effect}'");
    report_of([("plan.json".to_owned(), plan(resources)), ("rules.toml".to_owned(), rules.into())])
}

#[test]
fn a_shared_child_is_drawn_once_with_an_edge_from_each_parent() {
    let report = with_rule(
        "blocks",
        vec![
            resource("acme_box.a", true, json!({"id": "box-a"})),
            resource("module.other.acme_box.b", true, json!({"id": "box-b"})),
            resource("acme_box.shared", false, json!({"id": "box-c", "inside": ["box-a", "box-b"]})),
        ],
    );
    let scene = scene(&report, &lens(View::Damage, 800), &mut Folds::default());
    assert_eq!(drawn(&scene), ["acme_box.a", "acme_box.shared", "module.other.acme_box.b"]);
    assert_eq!(scene.edges.iter().map(|edge| (edge.from, edge.to)).collect::<Vec<_>>(), [(0, 1), (2, 1)]);
}

#[test]
fn a_long_chain_opens_a_few_links_at_a_time() {
    let link = |at: usize| {
        resource(
            &format!("acme_box.n[{at}]"),
            at == 1,
            json!({"id": format!("box-{at}"), "inside": format!("box-{}", at - 1)}),
        )
    };
    let report = with_rule("deletes", (1..=3000).map(link).collect());
    let scene = scene(&report, &lens(View::Damage, 800), &mut Folds::default());
    assert_eq!(drawn(&scene).len(), 6);
    assert_eq!(scene.nodes[6].lines[1].1, "2,994 resources");
}
