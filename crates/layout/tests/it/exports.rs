use orphanmap_core::Report;
use orphanmap_layout::export::{markdown, review, review_at, svg};
use orphanmap_layout::{Filter, Folds, Lens, View};
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::json;

use crate::support::{all_recorded, families, plan, recorded, report_of, resource};

const HOSTILE_KEYS: [&str; 4] = [
    "</text></script><script>alert(1)</script><!--",
    "`<img src=x onerror=alert(1)>` ![x](https://example.com/x) @someone",
    "```\n# heading\n\"]:::x --> click n0 href \"javascript:alert(1)\" %%{init}%%",
    "``<b>`` & ]]> \u{202e}",
];

fn default_svg(report: &Report) -> String {
    svg(report, &Lens::default(), &Folds::default())
}

fn addresses_in(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    for element in document.descendants().filter(roxmltree::Node::is_element) {
        assert!(["svg", "g", "rect", "path", "text", "title"].contains(&element.tag_name().name()));
        assert!(
            element.attributes().all(|attribute| !attribute.name().starts_with("on") && attribute.name() != "style")
        );
    }
    document.descendants().filter_map(|node| node.attribute("data-address").map(str::to_owned)).collect()
}

/// The only HTML is ours, and the only links are cited pages.
fn assert_inert(text: &str, report: &Report) {
    let ours = [
        "<details><summary>Fixes and evidence</summary>",
        "<details><summary>In PowerShell</summary>",
        "<details><summary>Never runs</summary>",
        "<details><summary>Runs anyway</summary>",
        "</details>",
        "<sub>",
        "</sub>",
        "<details><summary>Other fixes and evidence</summary>",
    ];
    for event in Parser::new_ext(text, Options::all()) {
        match event {
            Event::Html(html) | Event::InlineHtml(html) => {
                let asides = ["Other changes outside Terraform", "Changes to the state alone", "Other checks"];
                let rest =
                    asides.iter().find_map(|heading| html.strip_prefix(&format!("<details><summary>{heading} (")));
                let number = rest.and_then(|rest| rest.trim().strip_suffix(")</summary>"));
                assert!(ours.contains(&html.trim()) || number.is_some_and(|n| n.parse::<usize>().is_ok()), "{html}")
            }
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                assert!(report.findings.iter().any(|finding| finding.cited_page() == Some(&dest_url)), "{dest_url}");
            }
            _ => {}
        }
    }
}

#[test]
fn every_case_exports_its_findings() {
    for report in all_recorded() {
        let (drawn, text) = (addresses_in(&default_svg(&report)), markdown(&report));
        assert_inert(&text, &report);
        for finding in report.findings.iter().filter(|finding| finding.is_claim()) {
            assert!(drawn.contains(&finding.child) && text.contains(&finding.child), "{}", finding.child);
        }
    }
}

#[test]
fn markdown_has_the_verdict_the_counts_the_graph_and_the_fixes() {
    let text = markdown(&recorded("cases/azure-traffic-manager-replace/plan.json"));
    assert!(text.starts_with("## ✕ The plan announces 1 replacement. It also orphans 2 resources"), "{text}");
    for part in [
        "| Replaced | Unchanged |\n| --: | --: |\n| 1 | 3 |",
        "```mermaid\nflowchart LR",
        "n0 -->|\"profile_name\"| n2",
        "replace_triggered_by = [azurerm_traffic_manager_profile.shop.id]",
    ] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
}

#[test]
fn a_failing_apply_leads_every_export() {
    let report = recorded("apply-cases/aws-target-group-collides-after-detach/plan.json");
    let (text, picture) = (markdown(&report), default_svg(&report));
    assert!(
        text.starts_with("## ✕ The apply fails halfway, and leaves 1 resource deleted. The plan announces"),
        "{text}"
    );
    for part in [
        "**Left deleted**\n\n- `aws_lb_target_group_attachment.app`",
        "- `aws_lb_target_group.app`: collides on `name`",
        "left deleted",
    ] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
    assert!(picture.contains("<title>The apply fails halfway"));
    assert_eq!(addresses_in(&picture), ["aws_lb_target_group.app", "aws_lb_target_group_attachment.app"]);
}

#[test]
fn a_backtick_in_a_key_stays_inside_its_code() {
    let address = r#"aws_iam_role.old["a`b"]"#;
    let mut deleted = resource(address, false, json!({ "id": "app", "name": "app" }));
    deleted["change"] = json!({ "actions": ["delete"], "before": { "id": "app", "name": "app" }, "after": null });
    let mut created = resource("aws_iam_role.new", false, json!({}));
    created["change"] = json!({ "actions": ["create"], "before": null, "after": { "name": "app" } });
    let fresh = report_of([("plan.json".to_owned(), plan(vec![deleted, created]))]);
    for report in [report_of([("report.json".to_owned(), fresh.to_json().into_bytes())]), fresh] {
        let text = markdown(&report);
        let story = text.lines().find(|line| line.contains("gives it up")).unwrap();
        let code = Parser::new(story)
            .filter_map(|event| if let Event::Code(code) = event { Some(code.to_string()) } else { None });
        assert_eq!(Vec::from_iter(code), ["aws_iam_role.new", "name", address]);
    }
}

#[test]
fn a_plans_text_stays_text() {
    for key in HOSTILE_KEYS {
        let mut report = families(1, 2, key);
        report.plans[0].label = key.to_owned();
        assert_eq!(addresses_in(&default_svg(&report)).len(), 3);
        let text = markdown(&report);
        assert_inert(&text, &report);
        let chart = text.split("```mermaid\n").nth(1).unwrap().split("```").next().unwrap();
        for node in chart.lines().filter(|line| line.contains("[\"")) {
            assert_eq!(node.replace("<br>", "").matches(['"', '[', ']', '<', '%']).count(), 4, "{node}");
        }
        let page = review("<orphan-map></orphan-map>", &report).unwrap();
        assert_eq!(page.matches('<').count(), 4);
    }
}

#[test]
fn markdown_fits_a_comment_and_says_what_it_left_out() {
    for report in [families(400, 3, "p"), families(1, 3000, "p"), families(2, 30, &"k".repeat(70_000))] {
        let text = markdown(&report);
        assert!(text.len() < 65_536, "{} bytes", text.len());
        assert!(text.to_lowercase().contains("left out"));
        assert_inert(&text, &report);
    }
}

#[test]
fn no_export_holds_a_secret() {
    let report = recorded("samples/secrets.json");
    for text in [default_svg(&report), markdown(&report), review("</orphan-map>", &report).unwrap()] {
        assert!(!text.replace("S3CRET-instance-key", "").contains("S3CRET-"));
    }
}

#[test]
fn a_filtered_picture_says_by_what() {
    let report = recorded("cases/azure-traffic-manager-replace/plan.json");
    let filter = Filter { search: "dublin".to_owned(), module: Some(String::new()), ..Filter::default() };
    let picture = svg(&report, &Lens { filter, ..Lens::default() }, &Folds::default());
    assert!(picture.contains("Filtered to 1 of 4 resources, by ") && picture.contains("dublin"), "{picture}");
    assert!(!default_svg(&report).contains("Filtered"));
}

#[test]
fn a_review_opens_on_the_view_and_the_selection_which_stays_text() {
    let report = families(1, 1, HOSTILE_KEYS[0]);
    let selection = report.located(1);
    let lens = Lens { view: Some(View::Everything), selection: Some(selection.clone()), ..Lens::default() };
    let page = review_at("<orphan-map standalone=''></orphan-map>", &report, &lens).unwrap();
    let document = roxmltree::Document::parse(&page).unwrap();
    let attributes = ["view", "selection"].map(|name| document.root_element().attribute(name));
    assert_eq!(attributes, [Some("everything"), Some(selection.as_str())]);
}
