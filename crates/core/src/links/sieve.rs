//! Tells, without reading a whole text, that it is none of a few. Most values in a plan are none.

const SLOTS: usize = 1 << 16;

pub struct Sieve(Vec<bool>);

/// Ids and names differ at their end. Case is ignored.
fn slot(text: &str) -> usize {
    let end = text.bytes().rev().take(4).map(|byte| usize::from(byte | 0x20));
    end.fold(text.len(), |slot, byte| slot.wrapping_mul(31).wrapping_add(byte)) % SLOTS
}

impl Sieve {
    pub fn new<'t>(texts: impl Iterator<Item = &'t str>) -> Self {
        let mut slots = vec![false; SLOTS];
        texts.for_each(|text| slots[slot(text)] = true);
        Self(slots)
    }

    pub fn may_hold(&self, text: &str) -> bool {
        self.0[slot(text)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holds_its_texts_in_any_case() {
        let sieve = Sieve::new(["shop-Router", "é", ""].into_iter());
        assert_eq!(["SHOP-ROUTER", "é", "", "shop-routes"].map(|text| sieve.may_hold(text)), [true, true, true, false]);
    }
}
