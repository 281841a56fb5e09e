#pragma once

#include <cstdint>

namespace risk {

/// Weighs what is known about a payment.
class Model {
public:
    explicit Model(std::int64_t usual_cents);

    /// Scores an amount from 0 (safe) to 100.
    int score(std::int64_t cents) const;
    /// Scores an amount that was declined before.
    int score(std::int64_t cents, int declines) const;

private:
    std::int64_t usual_cents_;
};

}  // namespace risk

/// Scores a payment from 0 (safe) to 100.
extern "C" int risk_score(std::int64_t cents, int declines);
