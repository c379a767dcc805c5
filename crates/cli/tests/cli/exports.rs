use crate::support::{ENDPOINTS, Folder, NO_CHANGES, ORPHANS, PROFILE, run};

/// The browser tests open what a build with the real viewer writes.
const HAS_VIEWER: bool = !include_str!(concat!(env!("OUT_DIR"), "/viewer.html")).is_empty();

#[test]
fn markdown_has_the_verdict_a_chart_the_children_and_a_fix() {
    let comment = run(&["check", ORPHANS, "--format", "markdown"]);
    comment.assert_prints(&["orphans 2", "```mermaid", PROFILE, ENDPOINTS[0], ENDPOINTS[1], "replace_triggered_by"]);
}

#[test]
fn svg_is_one_picture_with_the_family_in_it() {
    let picture = run(&["check", ORPHANS, "--format", "svg"]);
    picture.assert_prints(&["xmlns=\"http://www.w3.org/2000/svg\"", "shop", "amsterdam", "dublin[0]"]);
    assert!(picture.out.starts_with("<svg") && picture.out.trim_end().ends_with("</svg>"), "{}", picture.out);
}

#[test]
fn html_writes_a_review_or_says_how_to_get_the_viewer() {
    let folder = Folder::new();
    let file = folder.path("review.html");
    let outcome = run(&["html", ORPHANS, "-o", &file]);
    if HAS_VIEWER {
        assert_eq!(outcome.status, 0);
        assert!(std::fs::read_to_string(file).unwrap().contains(ENDPOINTS[0]));
    } else {
        outcome.assert_refused(&["release binary", "scripts/build", "ORPHANMAP_VIEWER"]);
        assert!(!std::fs::exists(file).unwrap());
    }
}

#[test]
fn html_leaves_an_earlier_review_alone_on_bad_input() {
    let folder = Folder::new();
    let file = folder.add("review.html", "earlier");
    run(&["html", NO_CHANGES, "samples/wrong-plan-text.txt", "-o", &file]).assert_refused(&["wrong-plan-text.txt"]);
    assert_eq!(std::fs::read_to_string(file).unwrap(), "earlier");
}

#[test]
fn every_format_names_what_is_lost_and_none_shows_a_tick_beside_it() {
    let plan = "cases/gcp-sql-rename-safe/plan.json";
    let losses = crate::support::report(&[plan])["data_losses"].clone();
    assert!(losses.as_array().unwrap().len() >= 3);
    for format in ["text", "markdown", "svg"] {
        let outcome = run(&["check", plan, "--format", format]);
        assert!(!outcome.out.contains('✓'), "{format}");
        for loss in losses.as_array().unwrap() {
            let block = loss["address"].as_str().unwrap().split('[').next().unwrap();
            outcome.assert_prints(&[block, loss["name"].as_str().unwrap()]);
        }
    }
}
