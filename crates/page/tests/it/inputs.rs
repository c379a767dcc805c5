//! Opening, adding and removing files.

use orphanmap_core::Use;
use orphanmap_page::files::{Upload, is_worth_taking};
use orphanmap_page::{Event, Joining, Status};

use crate::browser::Browser;
use crate::disk::{ACCEPT, Content, LOCK, VHOST, file, harmful, in_folder, quiet, stored_report};

fn with_staging() -> Browser {
    let mut browser = Browser::site();
    browser.open([file("staging.json", &harmful("staging"))]);
    browser
}

fn is_accepted(browser: &Browser) -> bool {
    browser.picture().summary.chips.is_empty() && browser.verdict().contains("accepted")
}

#[test]
fn a_bad_file_is_listed_until_it_is_mended_or_removed() {
    let mut browser = with_staging();
    browser.add([file("prod.json", &harmful("prod")[..90]), file("dns.json", "")]);
    assert!(matches!(&browser.listed()[2], ("prod.json", Use::Failed(reason)) if reason.contains("cut off")));
    browser.add([file("prod.json", &harmful("prod"))]);
    browser.remove("dns.json");
    assert_eq!(browser.listed(), [("staging.json", Use::Plan(1)), ("prod.json", Use::Plan(1))]);
    assert!(browser.picture().summary.verdict.caveats.is_empty());
}

#[test]
fn a_file_that_is_overwritten_on_disk_stays_as_it_was_read() {
    let (mut browser, first) = (Browser::site(), file("plan.json", &harmful("staging")));
    browser.open([first.clone()]);
    first.content.overwrite();
    browser.add([file("plan.json", &harmful("prod"))]);
    assert_eq!(browser.listed(), [("plan.json", Use::Plan(1)), ("plan.json (2)", Use::Plan(1))]);
    assert!(browser.verdict().contains("orphan 2 resources"), "{}", browser.verdict());
}

#[test]
fn the_same_plan_counts_once_and_takes_over_when_the_first_is_removed() {
    let mut browser = with_staging();
    let verdict = browser.verdict();
    browser.add([file("again.json", &harmful("staging"))]);
    assert_eq!(browser.listed()[1], ("again.json", Use::Unused("is the same as staging.json".to_owned())));
    assert_eq!(browser.verdict(), verdict);
    browser.remove("staging.json");
    assert_eq!((browser.listed(), browser.verdict()), (vec![("again.json", Use::Plan(1))], verdict));
}

#[test]
fn rules_stay_from_plan_to_plan_until_they_are_removed() {
    let mut browser = Browser::site();
    browser.open([in_folder("plan.json", &harmful("staging")), in_folder("ci/rules.toml", ACCEPT)]);
    assert!(is_accepted(&browser));
    browser.open([file("prod.json", &harmful("prod"))]);
    assert_eq!((browser.names(), is_accepted(&browser)), (vec!["ci/rules.toml", "prod.json"], true));
    browser.remove("ci/rules.toml");
    assert!(!is_accepted(&browser));
}

#[test]
fn rules_that_come_during_a_load_join_it() {
    for steps in 0..4 {
        let mut browser = Browser::site();
        browser.drop_folder(vec![in_folder("plan.json", &harmful("staging"))]);
        (0..steps).for_each(|_| _ = browser.step());
        browser.open([file("rules.toml", ACCEPT)]);
        assert_eq!((browser.names(), is_accepted(&browser)), (vec!["plan.json", "rules.toml"], true));
    }
}

#[test]
fn pasted_text_is_taken_for_what_it_is() {
    let mut browser = with_staging();
    for text in [format!("# Ours\n{ACCEPT}"), LOCK.to_owned()] {
        browser.open([Upload::pasted(&text, Content::of(&text))]);
    }
    let uses = Vec::from_iter(browser.listed().into_iter().map(|(_, used_as)| used_as));
    assert_eq!(uses, [Use::Plan(1), Use::Rules, Use::Lock(Some("staging.json".to_owned()))]);
}

#[test]
fn a_plan_that_does_not_open_costs_neither_the_open_one_nor_the_rules_that_came_with_it() {
    let mut browser = with_staging();
    browser.select(VHOST);
    browser.open([file("prod.json", "{"), file("rules.toml", ACCEPT)]);
    assert_eq!((browser.names(), browser.page.status()), (vec!["staging.json", "rules.toml"], Status::Failed));
    assert!(browser.page.errors()[0].starts_with("prod.json") && browser.picture().selected().is_some());
}

#[test]
fn a_stored_report_is_not_lost_to_an_added_plan() {
    let mut browser = Browser::site();
    browser.open([file("report.json", &stored_report())]);
    browser.add([file("prod.json", &harmful("prod"))]);
    assert_eq!(browser.listed(), [("report.json", Use::Report)]);
    assert!(browser.page.errors()[0].starts_with("Nothing was added"));
    browser.add([file("rules.toml", ACCEPT)]);
    assert!(is_accepted(&browser));
}

#[test]
fn cancel_keeps_what_was_open() {
    for steps in 0..3 {
        let mut browser = with_staging();
        browser.tell(Event::Given(Joining::Open, vec![file("dns.json", &quiet("dns"))]));
        (0..steps).for_each(|_| _ = browser.step());
        browser.settled(Event::Cancel);
        assert_eq!((browser.names(), browser.page.status()), (vec!["staging.json"], Status::Ready));
    }
}

#[test]
fn adding_and_removing_a_workspace_keeps_the_selection_in_its_own() {
    let mut browser = with_staging();
    browser.select(VHOST);
    browser.add([file("prod.json", &harmful("prod"))]);
    assert_eq!((browser.subject(), browser.misses()), (Some((VHOST, Some("staging.json"))), vec![]));
    browser.remove("staging.json");
    assert_eq!(browser.subject(), None);
    assert_eq!(browser.misses(), [format!("{VHOST} in staging.json is selected, but is not in what is open.")]);
}

#[test]
fn a_folder_gives_plans_saved_plans_source_locks_and_rules() {
    for name in [
        "a/plan.json",
        "a/tfplan",
        "a/.terraform.lock.hcl",
        "rules.toml",
        "main.tf",
        "a/.terraform/modules/vpc/main.tf",
    ] {
        assert!(is_worth_taking(name), "{name}");
    }
    for name in [
        ".terraform/providers/main.tf",
        ".terraform/modules/a/.git/a.tf",
        ".git/config.toml",
        ".terraform/tfplan",
        "README.md",
    ] {
        assert!(!is_worth_taking(name), "{name}");
    }
}
