//! Finds copies of known secrets in other text, in one pass over that text.
//!
//! A plan can hold far more secrets than text that is ever shown. Building an Aho-Corasick automaton of them would
//! take longer than the whole analysis, so they are looked up by their last bytes.

use base64::Engine;
use base64::engine::{GeneralPurpose, general_purpose::NO_PAD};
use foldhash::{HashMap, HashSet};

/// Inside a longer text, shorter secrets would match by chance.
const MIN_LENGTH: usize = 8;
/// Down to this length, a text that equals the secret still counts as a copy.
pub const MIN_WHOLE_LENGTH: usize = 4;
/// A long secret is recognised by its end, which keeps the search small.
const MAX_LENGTH: usize = 96;
/// As long as a line of a PEM file, but for its last.
const MIN_LINE_LENGTH: usize = 40;

#[derive(Default)]
pub struct Secrets {
    long: HashSet<String>,
    /// For the last bytes of each long secret, a bit for each length that such a secret has.
    lengths: HashMap<[u8; MIN_LENGTH], u128>,
    short: HashSet<String>,
}

fn tail(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_LENGTH))..]
}

/// As Terraform's `urlencode` writes it.
fn url_encoded(text: &str) -> String {
    let encode = |byte: u8| match byte {
        b' ' => "+".to_owned(),
        _ if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    text.bytes().map(encode).collect()
}

impl Secrets {
    pub fn add(&mut self, secret: &str) {
        let secret = if secret.trim().len() < MIN_LENGTH { secret } else { secret.trim() };
        if secret.len() < MIN_LENGTH {
            // Words and ports, such as "prod" and "5432", stand all over a plan.
            let is_common = secret.bytes().all(|byte| byte.is_ascii_alphabetic()) || secret.parse::<u16>().is_ok();
            self.short.extend((secret.len() >= MIN_WHOLE_LENGTH && !is_common).then(|| secret.to_owned()));
            return;
        }
        let end = tail(secret);
        if !self.insert(end) || end.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte)) {
            return;
        }
        let Ok(quoted) = serde_json::to_string(end) else { return };
        let escaped = &quoted[1..quoted.len() - 1];
        let escaped_by_go = escaped.replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026");
        // A copy of several lines may be indented.
        let line = secret.lines().map(str::trim).rfind(|line| line.len() >= MIN_LINE_LENGTH && !line.contains(' '));
        let forms = [escaped, &escaped_by_go, &url_encoded(end)];
        forms.into_iter().chain(line).for_each(|form| _ = self.insert(tail(form)));
    }

    /// Whether it is new.
    fn insert(&mut self, secret: &str) -> bool {
        let Some(last) = secret.as_bytes().last_chunk() else { return false };
        *self.lengths.entry(*last).or_default() |= 1 << secret.len();
        self.long.insert(secret.to_owned())
    }

    pub fn copies_in<'t>(&'t self, text: &'t str) -> impl Iterator<Item = &'t str> {
        let ends = text.as_bytes().windows(MIN_LENGTH).zip(MIN_LENGTH..);
        let known_ends = ends.filter_map(|(last, end)| Some((end, *self.lengths.get(last)?)));
        let candidates = known_ends.flat_map(move |(end, lengths)| {
            let fits = move |length: &usize| lengths >> length & 1 == 1;
            (MIN_LENGTH..=end.min(MAX_LENGTH)).filter(fits).filter_map(move |length| text.get(end - length..end))
        });
        self.short.contains(text).then_some(text).into_iter().chain(candidates.filter(|part| self.long.contains(*part)))
    }
}

/// What each stretch of the text would say if it were base64, from each of the four places where that could start.
pub fn base64_readings(text: &str) -> impl Iterator<Item = String> {
    const LENIENT: GeneralPurpose =
        GeneralPurpose::new(&base64::alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));
    let runs = text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && !b"+/".contains(byte));
    let may_be_encoded = |run: &&[u8]| run.len() >= MIN_LENGTH && !run.iter().all(u8::is_ascii_lowercase);
    runs.filter(may_be_encoded).flat_map(|run| (0..4).map(|skipped| &run[skipped..])).filter_map(|run| {
        // One character alone is not a byte.
        let bytes = LENIENT.decode(&run[..run.len() - usize::from(run.len() % 4 == 1)]).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    })
}
