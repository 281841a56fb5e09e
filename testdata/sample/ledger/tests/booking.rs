use ledger::Ledger;

#[test]
fn holds_a_large_payment() {
    let mut ledger = Ledger::default();
    ledger.book(500);
    ledger.book(900_000);
    assert_eq!(ledger.balance(), 500);
}
