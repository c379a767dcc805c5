//! What the simulation must give for any plan. The seed is fixed, so that a failure can be run again.

use std::collections::BTreeSet;

use orphanmap_core::report::StepOutcome;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRng};
use serde_json::{Value, json};

use crate::order::ordered_pairs;
use crate::sketch::{NONE, Sketch, judge, lines, plan, report, resource};

/// Each type with the attribute that has its name. Creates of the first three fail on a taken key.
const TYPES: [(&str, &str); 6] = [
    ("aws_iam_role", "name"),
    ("aws_dynamodb_table", "name"),
    ("acme_queue", "name"),
    ("aws_sns_topic", "name"),
    ("aws_s3_bucket_policy", "bucket"),
    ("aws_iam_role_policy", "role"),
];

#[derive(Debug, Clone)]
struct Draw {
    of_type: usize,
    action: usize,
    name: usize,
    needs: prop::sample::Index,
    is_guarded: bool,
}

/// The first three actions delete nothing.
fn draws(actions: usize) -> impl Strategy<Value = Vec<Draw>> {
    let draw = (0..TYPES.len(), 0..actions, 0..4_usize, any::<prop::sample::Index>(), prop::bool::weighted(0.2));
    prop::collection::vec(
        draw.prop_map(|(of_type, action, name, needs, is_guarded)| Draw { of_type, action, name, needs, is_guarded }),
        1..24,
    )
}

fn sketches(draws: &[Draw], shares_names: bool) -> Vec<Sketch> {
    let address = |at: usize| format!("{}.r{at}", TYPES[draws[at].of_type].0);
    let sketch = |(at, draw): (usize, &Draw)| {
        let name = format!("n{}", if shares_names { draw.name } else { at });
        let mut values = json!({ "id": name, "name": name, "size": at, "after": "", "deletion_protection_enabled": draw.is_guarded });
        values[TYPES[draw.of_type].1] = json!(name);
        let mut sketch = resource(&address(at), values);
        if let Some(earlier) = Some(draw.needs.index(draws.len())).filter(|&earlier| earlier < at) {
            sketch = sketch.refers("after", &format!("{}.id", address(earlier)));
        }
        match draw.action {
            0 => sketch,
            1 => sketch.created(),
            2 => sketch.updated("size", json!(99)),
            3 => sketch.deleted(),
            4 => sketch.replaced(),
            _ => sketch.replaced_create_first(),
        }
    };
    draws.iter().enumerate().map(sketch).collect()
}

/// Every list of the plan itself. A resource's own values are left alone.
fn shuffle(value: &mut Value, rng: &mut TestRng) {
    match value {
        Value::Array(items) => {
            items.sort_by_cached_key(|_| rng.next_u32());
            items.iter_mut().for_each(|item| shuffle(item, rng));
        }
        Value::Object(entries) => {
            entries.iter_mut().filter(|(key, _)| *key != "change").for_each(|(_, inner)| shuffle(inner, rng))
        }
        _ => {}
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn without_deletes_or_shared_keys_there_is_no_finding(draws in draws(3)) {
        let report = judge(&sketches(&draws, false));
        prop_assert_eq!(lines(&report), NONE);
        prop_assert_eq!(report.apply.unwrap().failures, []);
    }

    #[test]
    fn the_order_of_the_arrays_changes_nothing(draws in draws(6), mut rng in Just(()).prop_perturb(|(), rng| rng)) {
        let mut plan = plan(&sketches(&draws, true));
        let before = report(&[("plan.json", &plan)], &[]);
        shuffle(&mut plan, &mut rng);
        prop_assert_eq!(report(&[("plan.json", &plan)], &[]), before);
    }

    #[test]
    fn a_step_is_stopped_exactly_if_it_waits_for_one_that_fails(draws in draws(6)) {
        let report = judge(&sketches(&draws, true));
        let (apply, pairs) = (report.apply.as_ref().unwrap(), ordered_pairs(&report));
        let name = |at: usize| Some(format!("{} {}", apply.steps[at].action?.word(), apply.steps[at].address.as_ref()?));
        let behind = |failed: &BTreeSet<String>| BTreeSet::from_iter(pairs.iter().filter(|(first, _)| failed.contains(first)).map(|(_, later)| later.clone()));
        let with = |outcome| BTreeSet::from_iter((0..apply.steps.len()).filter(|&at| apply.steps[at].outcome == Some(outcome)).filter_map(name));
        prop_assert_eq!(&behind(&with(StepOutcome::Fails)) - &with(StepOutcome::Fails), with(StepOutcome::NeverRuns));

        let claims = || report.findings.iter().filter(|finding| finding.is_claim());
        let sure = claims().filter(|finding| finding.kind == orphanmap_core::Kind::Blocked && finding.confidence == orphanmap_core::Confidence::Certain);
        let never = behind(&sure.filter_map(|finding| name(finding.step?)).collect());
        prop_assert!(claims().filter_map(|finding| name(finding.step?)).all(|step| !never.contains(&step)));
    }
}
