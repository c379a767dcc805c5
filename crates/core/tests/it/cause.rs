use crate::support::{inputs_of, report_of};

#[test]
fn names_the_forcing_path_with_both_values() {
    let report = report_of(&inputs_of(&["cases/azure-traffic-manager-replace/plan.json"]));
    let force = &report.replacements[0].forces[0];
    assert_eq!(force.path, "dns_config[0].relative_name");
    assert_eq!((force.before.as_str(), force.after.as_str()), ("\"larkspur-shop\"", "\"larkspur-store\""));
}
