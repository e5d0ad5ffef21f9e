#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "carom/ensemble/totals.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

using Bins = std::array<u64, fixed_sum::kBins>;

Bins sum_of(const std::vector<double>& terms) {
  Bins bins{};
  OwnBins counter{bins.data()};
  for (const double term : terms) fixed_sum::add(counter, 0, term);
  return bins;
}

double value_of(const Bins& bins) {
  return static_cast<double>(fixed_sum::value<Wide>(bins.data()));
}

TEST(FixedSum, HoldsADoubleExactly) {
  for (const double x : {0.0, 1.0, -1.0, 0.1, -1e-20, 3e53, -7e22, 0x1p-128})
    EXPECT_EQ(value_of(sum_of({x})), x);
}

TEST(FixedSum, LosesNothingToCancellation) {
  EXPECT_EQ(value_of(sum_of({1e30, 0x1p-100, -1e30})), 0x1p-100);
}

TEST(FixedSum, DoesNotDependOnOrder) {
  Random random(1);
  std::vector<double> terms(10'000);
  for (double& term : terms) term = random.between(-1, 1) * std::pow(10, random.between(-45, 30));
  const Bins as_drawn = sum_of(terms);
  std::ranges::sort(terms);
  EXPECT_EQ(sum_of(terms), as_drawn);
}

TEST(FixedSum, KeepsItsValueWhenItCarries) {
  Bins bins = sum_of({0.1, -3.7, 0.1});
  const double before = value_of(bins);
  for (u64& bin : bins) bin <<= 30;
  fixed_sum::carry(bins.data());
  EXPECT_EQ(value_of(bins), 0x1p30 * before);
  EXPECT_THAT(bins, ::testing::Each(::testing::Lt(u64{1} << 32)));
}

}  // namespace
}  // namespace carom::test
