//! What every target asks of an input, and a mutator that keeps JSON valid.

use fastrand::Rng;
use orphanmap_core::{Analysis, Inputs, Origin};
use serde_json::Value;

/// Keeps one run short.
const MOST_RESOURCES: usize = 12;

/// Asks every question that the page and the command line ask, and checks that the report opens again.
pub fn exercise(inputs: &Inputs) {
    let Ok(mut analysis) = Analysis::new(inputs) else { return };
    analysis.add_diffs();
    drop(analysis.compare_with(inputs));
    let some = Vec::from_iter(0..analysis.complete().resources.len().min(MOST_RESOURCES));
    for &id in &some {
        analysis.diff(id, id % 2 == 0);
        drop(analysis.resolve(&analysis.report().resources[id].address));
    }
    let report = analysis.report();
    for group in &report.groups {
        report.located(group.resource);
        report.evidence_of(group);
    }
    report.chapters().iter().for_each(|chapter| drop(chapter.lead.title(report)));
    let mut stored = Inputs::default();
    stored.add("report.json", report.to_json().into_bytes(), Origin::Named);
    assert_eq!(Analysis::new(&stored).expect("a report opens again").report(), report);
    drop(analysis.what_if(&some));
}

/// Changes one value of a JSON text. Changes of single bytes seldom get past the parser to the analysis.
pub fn mutate_json(text: &[u8], rng: &mut Rng, mutate_bytes: impl Fn(&mut Vec<u8>)) -> Option<Vec<u8>> {
    let mut json: Value = serde_json::from_slice(text).ok()?;
    let donor = any_part(&mut json, rng).clone();
    match (any_part(&mut json, rng), rng.u8(..4)) {
        (Value::String(text), 0 | 1) => {
            let mut bytes = std::mem::take(text).into_bytes();
            mutate_bytes(&mut bytes);
            *text = String::from_utf8_lossy(&bytes).into_owned();
        }
        (Value::Array(items), 0 | 1) => items.extend(items.first().cloned()),
        (part, 0) => *part = Value::from(donor.to_string()),
        (part, 1) => *part = [Value::Null, Value::Bool(true), Value::from(rng.u8(..20))][rng.usize(..3)].take(),
        (part, _) => *part = donor,
    }
    serde_json::to_vec(&json).ok()
}

fn any_part<'v>(json: &'v mut Value, rng: &mut Rng) -> &'v mut Value {
    fn size(json: &Value) -> usize {
        1 + match json {
            Value::Array(items) => items.iter().map(size).sum(),
            Value::Object(entries) => entries.values().map(size).sum(),
            _ => 0,
        }
    }
    let mut place = rng.usize(..size(json));
    let mut part = json;
    while place > 0 {
        place -= 1;
        let children: Vec<&mut Value> = match part {
            Value::Array(items) => items.iter_mut().collect(),
            Value::Object(entries) => entries.values_mut().collect(),
            _ => unreachable!("a scalar has only one place"),
        };
        let holds_place = |child: &&mut Value| place.checked_sub(size(child)).map(|rest| place = rest).is_none();
        part = children.into_iter().find(holds_place).expect("the place is within the size");
    }
    part
}
