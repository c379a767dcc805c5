//! What text looks like, for where neither a mark nor a name says whether it is secret.

/// `password`, `DATABASE_URL`, `tls.crt` or `oauth2_client`, as opposed to a key that may be data.
pub fn is_attribute_name(key: &str) -> bool {
    let digits = key.bytes().filter(u8::is_ascii_digit).count();
    let is_word = |word: &str| word.len() <= 24 && word.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let has_capitals = key.bytes().any(|byte| byte.is_ascii_uppercase());
    key.split(['_', '.']).all(is_word) && digits <= if has_capitals { 0 } else { 2 }
}

/// `production`, `eu-west-1` or `https://api.example.com`: lower case, with nothing that looks generated.
pub fn is_everyday_value(text: &str) -> bool {
    let is_word = |word: &str| {
        let (letters, digits) = (word.bytes().filter(u8::is_ascii_lowercase), word.bytes().filter(u8::is_ascii_digit));
        let (letters, digits) = (letters.count(), digits.count());
        letters + digits == word.len() && (word.len() < 8 || letters == 0 || digits == 0)
    };
    text.split(['-', '_', '.', '/', ':']).all(is_word)
}

/// Such values, or a sentence of them.
pub fn is_everyday_text(text: &str) -> bool {
    text.split_whitespace().all(|word| {
        let word = word.trim_matches([',', '(', ')', '*', '~', '>', '<', '=']);
        is_everyday_value(
            word.strip_prefix(|c: char| c.is_ascii_uppercase())
                .filter(|rest| !rest.contains(|c: char| c.is_ascii_digit()))
                .unwrap_or(word),
        )
    })
}

/// A long run of letters with digits among them.
pub fn looks_generated(word: &str) -> bool {
    let mut runs = word.split(|c: char| !c.is_ascii_alphanumeric());
    runs.any(|run| {
        run.len() >= 8 && run.contains(|c: char| c.is_ascii_digit()) && run.contains(|c: char| c.is_ascii_alphabetic())
    })
}
