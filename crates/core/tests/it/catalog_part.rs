//! An analysis reads only the part of the catalog that is about its types. The rest would change nothing.

use orphanmap_core::{Inputs, Origin};

use crate::recorded::{all_cases, answer, apply_cases};
use crate::support::{inputs_of, report_of};
use crate::written::inputs_from;

#[track_caller]
fn assert_the_rest_changes_nothing(inputs: &Inputs, name: &str) {
    assert_eq!(report_of(inputs).to_json(), answer::<&str>(inputs, &[], |_| {}).to_json(), "{name}");
}

#[test]
fn in_any_recorded_case() {
    for case in all_cases().into_iter().chain(apply_cases()) {
        let mut inputs = Inputs::default();
        for (number, plan) in case.plans.iter().enumerate() {
            inputs.add(&format!("{number}.json"), plan.to_string().into_bytes(), Origin::Named);
        }
        assert_the_rest_changes_nothing(&inputs, &case.name);
    }
}

#[test]
fn under_an_older_name_or_where_no_entry_is_about_the_type() {
    let plan = inputs_of(&["apply-cases/aws-target-group-collides-after-detach/plan.json"]);
    let text = plan.plan_text(0).unwrap();
    for name in ["aws_alb", "aws_unheard_of", "okta_unheard_of"] {
        assert_the_rest_changes_nothing(&inputs_from(text.replace("aws_lb", name).into_bytes()), name);
    }
}
