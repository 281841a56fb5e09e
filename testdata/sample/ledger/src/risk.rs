#[link(name = "risk")]
unsafe extern "C" {
    safe fn risk_score(cents: i64, declines: i32) -> i32;
}

pub fn score(cents: i64) -> i32 {
    risk_score(cents, 0)
}
