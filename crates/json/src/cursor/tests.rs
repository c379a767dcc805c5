//! The cursor against `serde_json`.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value as Json;

use super::{Cursor, Fault, MAX_DEPTH};
use crate::value::Value;

fn as_json(value: &Value) -> Json {
    match value {
        Value::Null => Json::Null,
        Value::Bool(flag) => Json::Bool(*flag),
        Value::Number(text) => serde_json::from_str(text).unwrap(),
        Value::Text(text) => Json::from(text.as_ref()),
        Value::List(items) => items.iter().map(as_json).collect(),
        Value::Map(entries) => entries.iter().map(|(key, inner)| (key.as_ref(), as_json(inner))).collect(),
    }
}

fn any_json() -> impl Strategy<Value = Json> {
    let text = || prop_oneof![r#"[]\[{}"\\|,:a ]{0,20}"#, "(?s).{0,20}"];
    let leaf = prop_oneof![
        Just(Json::Null),
        any::<bool>().prop_map(Json::from),
        any::<i64>().prop_map(Json::from),
        Just(Json::from(-1.5e20)),
        text().prop_map(Json::from),
    ];
    leaf.prop_recursive(4, 40, 5, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Json::from),
            prop::collection::vec((text(), inner), 0..5).prop_map(Json::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn reads_and_skips_what_serde_json_writes(json in any_json()) {
        for text in [format!("{json}"), format!("{json:#}")] {
            prop_assert_eq!(&as_json(&Value::parse(&text).unwrap()), &json);
            let followed = format!("{text},\"]}}");
            prop_assert_eq!(Cursor::new(&followed, 0).skip(), Ok(text.as_str()));
        }
    }

    #[test]
    fn every_cut_is_a_fault_at_the_end(json in any_json()) {
        let text = format!("[{json}]");
        for (cut, _) in text.char_indices() {
            prop_assert_eq!(Cursor::new(&text[..cut], 0).value(), Err(Fault::Malformed(cut)));
            prop_assert_eq!(Cursor::new(&text[..cut], 0).skip(), Err(Fault::Malformed(cut)));
        }
    }
}

#[test]
fn numbers_keep_every_digit() {
    assert_eq!(Value::parse("123456789012345678901234567890"), Some(Value::Number("123456789012345678901234567890")));
}

#[test]
fn joins_surrogate_pairs_and_replaces_halves() {
    assert_eq!(Value::parse(r#""\ud83d\ude00 \ud83d\u0041\/""#).unwrap().as_str(), Some("😀 \u{fffd}A/"));
}

#[test]
fn the_last_of_two_equal_keys_counts() {
    assert_eq!(Value::parse(r#"{"b": 1, "a": 2, "b": 3}"#), Value::parse(r#"{"a": 2, "b": 3}"#));
}

#[test]
fn refuses_what_is_not_json() {
    for text in ["[1,]", "{\"a\" 1}", "[tru]", "[1.]", "[-]", "\"\\x\"", "\"\\u12\"", "\"\n\"", "[1}", "1 2", "{1: 2}"]
    {
        assert_eq!(Value::parse(text), None, "{text}");
    }
}

#[test]
fn reading_and_skipping_stop_at_the_same_depth() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    let (deepest, too_deep) = (nested(MAX_DEPTH), nested(MAX_DEPTH + 1));
    assert!(Cursor::new(&deepest, 0).value().is_ok() && Cursor::new(&deepest, 0).skip().is_ok());
    assert_eq!(Cursor::new(&too_deep, 0).value(), Err(Fault::TooDeep(MAX_DEPTH)));
    assert_eq!(Cursor::new(&too_deep, 0).skip(), Err(Fault::TooDeep(MAX_DEPTH)));
}

#[test]
fn skips_escapes_and_brackets_wherever_a_block_ends() {
    for length in (0..200).chain(65_520..65_550) {
        let text = format!(r#"[{{"{}\\":"\"]\\\"}}"}},[]]"#, "a".repeat(length));
        assert!(Value::parse(&text).is_some());
        assert_eq!(crate::scan::nested_end(format!("{text}]").as_bytes(), 0, MAX_DEPTH), Some(text.len()), "{length}");
    }
}
