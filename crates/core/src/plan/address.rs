//! Addresses and references, whose keys can hold dots, brackets and quotes.

/// A name and what follows it in brackets: `app["eu"]` is `app` and `["eu"]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Segment<'a> {
    pub name: &'a str,
    pub key: &'a str,
}

pub fn segments(mut text: &str) -> impl Iterator<Item = Segment<'_>> {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let (mut quoted, mut escaped) = (false, false);
        let end = text.bytes().position(|byte| {
            quoted ^= byte == b'"' && !escaped;
            escaped = byte == b'\\' && !escaped;
            byte == b'.' && !quoted
        });
        let (segment, rest) = end.map_or((text, ""), |end| (&text[..end], &text[end + 1..]));
        text = rest;
        let (name, key) = segment.split_at(segment.find('[').unwrap_or(segment.len()));
        Some(Segment { name, key })
    })
}

/// The module calls in a module's address, outermost first.
pub fn calls(module: &str) -> impl Iterator<Item = Segment<'_>> {
    segments(module).skip(1).step_by(2)
}

/// Splits a resource's address into its module and the rest.
pub fn split_module(address: &str) -> (&str, &str) {
    let mut parts = segments(address);
    let mut length = 0;
    while let (Some(Segment { name: "module", key: "" }), Some(call)) = (parts.next(), parts.next()) {
        length += "module.".len() + call.name.len() + call.key.len() + 1;
    }
    (address.get(..length.saturating_sub(1)).unwrap_or(address), address.get(length..).unwrap_or(""))
}

/// The address without instance keys, as the configuration and `depends_on` spell it.
pub fn block(address: &str) -> String {
    if !address.contains('[') {
        return address.to_owned();
    }
    segments(address).map(|segment| segment.name).collect::<Vec<_>>().join(".")
}

pub fn join(module: &str, local: &str) -> String {
    if module.is_empty() { local.to_owned() } else { format!("{module}.{local}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_may_hold_dots_brackets_and_quotes() {
        let address = r#"module.a["x.\"]y\\"].module.b[0].aws_s3_bucket.c["module.d"]"#;
        assert_eq!(split_module(address), (r#"module.a["x.\"]y\\"].module.b[0]"#, r#"aws_s3_bucket.c["module.d"]"#));
        assert_eq!(block(address), "module.a.module.b.aws_s3_bucket.c");
        assert_eq!(split_module("aws_vpc.main"), ("", "aws_vpc.main"));
    }
}
