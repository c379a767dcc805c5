//! Where the comments of an HCL file are. The parser keeps their text, and not their places.

use std::ops::Range;

use super::syntax::{Body, Expr, Kind};
use crate::sort::SmallSort;

fn add_strings(expression: &Expr, found: &mut Vec<Range<usize>>) {
    match expression.kind {
        Kind::Text(_) | Kind::Template(_) => found.push(expression.span.range()),
        _ => expression.parts().iter().for_each(|part| add_strings(part, found)),
    }
}

/// Sorted, and without their line breaks.
pub fn comments(text: &str, body: &Body) -> Vec<Range<usize>> {
    let mut strings = Vec::new();
    body.each_attribute(&mut |attribute| add_strings(&attribute.value, &mut strings));
    strings.order_by_key(|string| string.start);
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(start) = memchr::memchr2(b'#', b'/', &text.as_bytes()[at..]).map(|offset| at + offset) {
        let string = strings[..strings.partition_point(|string| string.start <= start)]
            .last()
            .filter(|string| start < string.end);
        let rest = &text[start..];
        let length = match () {
            () if string.is_some() => None,
            () if rest.starts_with("/*") => Some(rest[2..].find("*/").map_or(rest.len(), |end| end + 4)),
            () if rest.starts_with('#') || rest.starts_with("//") => rest.lines().next().map(str::len),
            () => None,
        };
        found.extend(length.map(|length| start..start + length));
        at = string.map_or(start + length.unwrap_or(1), |string| string.end);
    }
    found
}
