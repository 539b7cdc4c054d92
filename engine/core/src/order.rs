//! Stable sorting. Each call of a slice's own `sort_by` adds some kilobytes to the page's download, and these share one.

use std::cmp::Ordering;

pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> Order<T> for Vec<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let places = sorted_places(self.len(), &|a, b| compare(&self[a], &self[b]));
        let mut items = Vec::from_iter(self.drain(..).map(Some));
        self.extend(places.into_iter().filter_map(|place| items[place].take()));
    }
}

/// Fills a `BTreeMap` or a `BTreeSet`, whose own `collect` has such a sort in it.
pub fn gathered<T, All: Default + Extend<T>>(items: impl IntoIterator<Item = T>) -> All {
    let mut all = All::default();
    all.extend(items);
    all
}

#[inline(never)]
fn sorted_places(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places = Vec::from_iter(0..count);
    places.sort_by(|a, b| compare(*a, *b));
    places
}

#[cfg(test)]
mod tests {
    use super::Order;

    #[test]
    fn equal_items_keep_their_order() {
        let mut words = vec!["bb", "c", "aa", "", "a"];
        words.order_by_key(|word| word.len());
        assert_eq!(words, ["", "c", "a", "bb", "aa"]);
    }
}
