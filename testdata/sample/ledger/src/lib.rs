//! Books payments, and holds back the risky ones.

mod risk;

pub struct Entry {
    pub cents: i64,
    pub held: bool,
}

#[derive(Default)]
pub struct Ledger {
    entries: Vec<Entry>,
}

impl Ledger {
    /// Books a payment. A risky one is held for review.
    pub fn book(&mut self, cents: i64) {
        let held = risk::score(cents) > 50;
        self.entries.push(Entry { cents, held });
    }

    /// Sums what is not held.
    pub fn balance(&self) -> i64 {
        let free = self.entries.iter().filter(|entry| !entry.held);
        free.map(|entry| entry.cents).sum()
    }
}
