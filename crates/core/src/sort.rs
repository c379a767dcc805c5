//! A stable sort that is compiled once. The standard ones add about 5 kB to the page for each type or closure, so they
//! are kept for lists of ids and of names.

use std::cmp::Ordering;

/// `collect` for a `BTreeSet` or a `BTreeMap`, whose own brings a standard sort with it.
pub trait Gather: Iterator + Sized {
    fn gather<C: Default + Extend<Self::Item>>(self) -> C {
        let mut all = C::default();
        all.extend(self);
        all
    }
}

impl<I: Iterator> Gather for I {}

pub trait SmallSort<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }

    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> SmallSort<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        for (a, b) in swaps(self.len(), &mut |a, b| compare(&self[a], &self[b])) {
            self.swap(a, b);
        }
    }
}

/// The swaps that put so many items in order.
#[inline(never)]
fn swaps(length: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    if (1..length).all(|at| compare(at - 1, at).is_le()) {
        return Vec::new();
    }
    let mut sources = Vec::from_iter(0..length);
    sources.sort_by(|&a, &b| compare(a, b));
    let mut swaps = Vec::with_capacity(length);
    for start in 0..length {
        // Each swap settles one place of the cycle, and carries the first item on.
        let mut at = start;
        while sources[at] != start && sources[at] != at {
            let source = std::mem::replace(&mut sources[at], at);
            swaps.push((at, source));
            at = source;
        }
        sources[at] = at;
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::SmallSort;

    proptest::proptest! {
        #[test]
        fn it_agrees_with_the_standard_sort(items: Vec<(u8, u8)>) {
            let (mut ours, mut theirs) = (items.clone(), items);
            ours.order_by_key(|item| item.0 % 8);
            theirs.sort_by_key(|item| item.0 % 8);
            assert_eq!(ours, theirs);
        }
    }
}
