#include "carom/math/fixed_sum.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

FixedSum sum_of(const std::vector<double>& terms) {
  FixedSum sum;
  for (const double term : terms) sum += FixedSum::of(term);
  return sum;
}

TEST(FixedSum, HoldsADoubleExactly) {
  for (const double x : {0.0, 1.0, -1.0, 0.1, -1e-20, 3e37, -7e22})
    EXPECT_EQ(static_cast<double>(FixedSum::of(x).value<Wide>()), x);
}

TEST(FixedSum, LosesNothingToCancellation) {
  EXPECT_EQ(sum_of({1e30, 0x1p-100, -1e30}).value<double>(), 0x1p-100);
}

TEST(FixedSum, DoesNotDependOnOrder) {
  Random random(1);
  std::vector<double> terms(10'000);
  for (double& term : terms) term = random.between(-1, 1) * std::pow(10, random.between(-45, 30));
  const FixedSum as_drawn = sum_of(terms);
  std::ranges::sort(terms);
  EXPECT_THAT(sum_of(terms).word, ::testing::ElementsAreArray(as_drawn.word));
}

}  // namespace
}  // namespace carom::test
