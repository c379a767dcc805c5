//! Addresses and references, whose keys can hold dots, brackets and quotes.

use crate::json::scan::find_either;

/// A name and what follows it in brackets: `app["eu"]` is `app` and `["eu"]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Segment<'a> {
    pub name: &'a str,
    pub key: &'a str,
}

/// How far it is to the next dot outside quotes.
fn key_length(text: &str) -> usize {
    let (mut at, mut quoted) = (find_either(text, [b'.', b'"']), false);
    while let Some(byte) = text.as_bytes().get(at) {
        match byte {
            b'.' if !quoted => return at,
            b'"' => quoted = !quoted,
            b'\\' if quoted => at += 1,
            _ => {}
        }
        at += 1;
    }
    text.len()
}

pub fn segments(mut text: &str) -> impl Iterator<Item = Segment<'_>> {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let name_end = find_either(text, [b'.', b'[']);
        let (name, rest) = text.split_at(name_end);
        let (key, rest) = rest.split_at(key_length(rest));
        text = rest.get(1..).unwrap_or("");
        Some(Segment { name, key })
    })
}

/// The module calls in a module's address, outermost first.
pub fn calls(module: &str) -> impl Iterator<Item = Segment<'_>> {
    segments(module).skip(1).step_by(2)
}

/// The first `depth` calls of a module's address, with their keys. `None` if it has fewer.
pub fn outer_module(module: &str, depth: usize) -> Option<&str> {
    let ends = calls(module).scan(0, |end, call| {
        *end += usize::from(*end > 0) + "module.".len() + call.name.len() + call.key.len();
        Some(*end)
    });
    module.get(..std::iter::once(0).chain(ends).nth(depth)?)
}

/// Splits a resource's address into its module and the rest.
pub fn split_module(address: &str) -> (&str, &str) {
    split_at_local(address, local_start(address))
}

/// Where the address goes on after its module.
pub(super) fn local_start(address: &str) -> usize {
    let mut rest = address;
    while let Some(call) = rest.strip_prefix("module.") {
        rest = call.get(key_length(call) + 1..).unwrap_or("");
    }
    address.len() - rest.len()
}

pub(super) fn split_at_local(address: &str, start: usize) -> (&str, &str) {
    let (module, local) = address.split_at(start);
    (module.strip_suffix('.').unwrap_or(module), local)
}

/// The address without instance keys, as the configuration and `depends_on` spell it.
pub fn block(address: &str) -> String {
    if !address.contains('[') {
        return address.to_owned();
    }
    let mut block = String::with_capacity(address.len());
    segments(address).for_each(|segment| block.extend([segment.name, "."]));
    block.pop();
    block
}

pub fn join(module: &str, local: &str) -> String {
    if module.is_empty() { local.to_owned() } else { format!("{module}.{local}") }
}

/// `google-beta` for `registry.terraform.io/hashicorp/google-beta`, also as old plans and raw states write it.
pub(crate) fn short_name(source: &str) -> &str {
    let last = source.rsplit('/').next().unwrap_or(source);
    last.trim_start_matches("provider.").split(['"', '.']).next().unwrap_or(last)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_may_hold_dots_brackets_and_quotes() {
        let address = r#"module.a["x.\"]y\\"].module.b[0].aws_s3_bucket.c["module.d"]"#;
        assert_eq!(split_module(address), (r#"module.a["x.\"]y\\"].module.b[0]"#, r#"aws_s3_bucket.c["module.d"]"#));
        assert_eq!(outer_module(split_module(address).0, 1), Some(r#"module.a["x.\"]y\\"]"#));
        assert_eq!(outer_module("module.a.module.b", 2), Some("module.a.module.b"));
        assert_eq!(block(address), "module.a.module.b.aws_s3_bucket.c");
        assert_eq!(split_module("aws_vpc.main"), ("", "aws_vpc.main"));
    }
}
