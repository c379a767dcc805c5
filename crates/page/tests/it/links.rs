//! The URL and the history.

use orphanmap_core::Kind;
use orphanmap_layout::{Change, Filter, View};
use orphanmap_page::{Event, History, Home, Place, Status};

use crate::browser::Browser;
use crate::disk::{QUEUE, VHOST, file, harmful, quiet, stored_report};

fn linked(url: &str, fragment: &str) -> Browser {
    Browser::new(History::Own, Home::Link(url.to_owned()), fragment)
}

#[test]
fn a_fragment_holds_the_whole_place_but_the_search() {
    let odd = "module.a[\"x&y=#z %+\"].null_resource.b";
    let filter = Filter {
        kind: Some(Kind::Blocked),
        change: Some(Change::Replace),
        module: Some(String::new()),
        type_name: Some("null_resource".to_owned()),
        search: String::new(),
    };
    let what_if = vec![odd.to_owned(), VHOST.to_owned()];
    let mut place =
        Place { view: Some(View::Everything), selection: Some(odd.to_owned()), what_if, filter, wave: Some(2) };
    let fragment = place.fragment();
    assert_eq!(Place::from_fragment(&format!("#{fragment}")), place);
    place.filter.search = "hunter2".to_owned();
    assert_eq!(place.fragment(), fragment);
}

#[test]
fn a_link_to_a_what_if_opens_as_that_what_if() {
    let mut browser = linked("quiet.json", "");
    browser.select(VHOST);
    let plain = browser.verdict();
    browser.settled(Event::Suppose(true));
    assert!(browser.verdict().contains("would orphan 1 resource"), "{}", browser.verdict());
    assert_eq!(linked("quiet.json", &browser.url().fragment).verdict(), browser.verdict());
    browser.back();
    assert_eq!(browser.verdict(), plain);
}

#[test]
fn a_link_waits_for_the_plan_that_it_does_not_hold() {
    let mut browser = Browser::new(History::Own, Home::None, &format!("what-if={VHOST}"));
    browser.open([file("plan.json", &quiet("dns"))]);
    assert!(browser.picture().summary.is_what_if);
}

#[test]
fn asking_keeps_the_search_the_filters_and_the_view() {
    let mut browser = linked("quiet.json", "");
    let filter = Filter { search: "shop".to_owned(), module: Some(String::new()), ..Filter::default() };
    browser.select(VHOST);
    browser.settled(Event::SetFilter(filter.clone()));
    for event in [Event::Suppose(true), Event::StopSupposing] {
        browser.settled(event);
        assert_eq!((&browser.page.sight().place.filter, browser.picture().view), (&filter, View::Everything));
    }
}

#[test]
fn a_what_if_that_cannot_be_answered_says_so() {
    let mut browser = Browser::new(History::Own, Home::None, &format!("what-if={QUEUE}&what-if=gone.too"));
    browser.open([file("report.json", &stored_report())]);
    assert_eq!(
        browser.misses(),
        [
            format!("The what-if for {QUEUE} is not answered: that needs the plan, and this is a stored report."),
            "The what-if for gone.too is not answered: it is not in what is open.".to_owned()
        ]
    );
}

#[test]
fn an_address_in_several_workspaces_says_which_it_shows() {
    let mut browser = Browser::new(History::Own, Home::None, &format!("selection={VHOST}"));
    browser.open([file("prod.json", &harmful("prod")), file("staging.json", &harmful("staging"))]);
    assert_eq!(browser.misses(), [format!("{VHOST} is in 2 workspaces. This is the one in prod.json.")]);
}

#[test]
fn another_plan_leaves_the_link_and_back_returns_to_it() {
    let mut browser = linked("harmful.json", &format!("selection={QUEUE}"));
    browser.open([file("dns.json", &quiet("dns"))]);
    assert_eq!((browser.url().source.as_deref(), browser.url().fragment.as_str()), (None, ""));
    browser.back();
    assert_eq!((browser.names(), browser.subject()), (vec!["harmful.json"], Some((QUEUE, None))));
    assert_eq!(browser.url().source.as_deref(), Some("harmful.json"));
}

#[test]
fn back_does_not_name_a_linked_plan_that_was_removed() {
    let mut browser = linked("harmful.json", "");
    browser.add([file("dns.json", &quiet("dns"))]);
    browser.select(VHOST);
    browser.remove("harmful.json");
    browser.back();
    assert_eq!((browser.names(), browser.url().source.as_deref()), (vec!["dns.json"], None));
}

#[test]
fn back_from_the_first_plan_is_the_welcome_and_forward_the_plan() {
    let mut browser = Browser::site();
    browser.open([file("plan.json", &harmful("prod"))]);
    browser.back();
    assert_eq!((browser.at, browser.page.status()), (0, Status::Empty));
    browser.go(1);
    browser.settle();
    assert_eq!(browser.names(), ["plan.json"]);
}

#[test]
fn a_closed_plan_is_not_in_the_history() {
    let mut browser = Browser::site();
    browser.open([file("prod.json", &harmful("prod"))]);
    browser.open([file("dns.json", &quiet("dns"))]);
    browser.settled(Event::Close);
    browser.back();
    assert_eq!(browser.page.status(), Status::Empty);
}

#[test]
fn typing_a_search_adds_nothing_to_the_history() {
    let mut browser = linked("harmful.json", "");
    for words in ["q", "que"] {
        browser.tell(Event::SetFilter(Filter { search: words.to_owned(), ..Filter::default() }));
    }
    assert_eq!(browser.history.len(), 1);
    browser.settled(Event::SelectFirstMatch);
    assert_eq!(browser.picture().selected().unwrap().address, QUEUE);
}
