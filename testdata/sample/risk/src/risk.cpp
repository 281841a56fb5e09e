#include "risk.h"

#include <algorithm>

namespace risk {

Model::Model(std::int64_t usual_cents) : usual_cents_(usual_cents) {}

int Model::score(std::int64_t cents) const {
    return static_cast<int>(std::min<std::int64_t>(cents * 10 / usual_cents_, 100));
}

int Model::score(std::int64_t cents, int declines) const {
    return std::min(score(cents) + 25 * declines, 100);
}

}  // namespace risk

extern "C" int risk_score(std::int64_t cents, int declines) {
    const risk::Model model(5000);
    return model.score(cents, declines);
}
