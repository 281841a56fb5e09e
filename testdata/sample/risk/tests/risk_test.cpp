#include <gtest/gtest.h>

#include "risk.h"

TEST(Risk, DeclinesRaiseTheScore) {
    EXPECT_GT(risk_score(5000, 2), risk_score(5000, 0));
}
