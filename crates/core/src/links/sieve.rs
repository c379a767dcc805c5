//! Tells, without reading a whole text, that it is none of a few. Most values in a plan are none.

const SLOTS: usize = 1 << 16;

pub struct Sieve {
    /// A bit for each, in a ring. It spares fetching most texts from memory.
    lengths: u64,
    slots: Vec<bool>,
}

fn length_bit(text: &str) -> u64 {
    1 << (text.len() % 64)
}

/// Ids and names differ at their end. Case is ignored.
fn slot(text: &str) -> usize {
    let end = text.bytes().rev().take(4).map(|byte| usize::from(byte | 0x20));
    end.fold(text.len(), |slot, byte| slot.wrapping_mul(31).wrapping_add(byte)) % SLOTS
}

impl Sieve {
    pub fn new<'t>(texts: impl Iterator<Item = &'t str>) -> Self {
        let (mut lengths, mut slots) = (0, vec![false; SLOTS]);
        for text in texts {
            lengths |= length_bit(text);
            slots[slot(text)] = true;
        }
        Self { lengths, slots }
    }

    pub fn may_hold(&self, text: &str) -> bool {
        self.lengths & length_bit(text) != 0 && self.slots[slot(text)]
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
