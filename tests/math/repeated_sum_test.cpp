#include "carom/math/repeated_sum.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

template <class Scalar>
void expect_the_bits_of_single_steps() {
  Random random(1);
  const auto half_ulp = static_cast<double>(std::numeric_limits<Scalar>::epsilon()) / 2;
  for (int i = 0; i < 100'000; ++i) {
    // Half start at the edge of a binade, and half of the steps are ties.
    const auto start = static_cast<Scalar>(
        random.coin() ? random.between(-3, 3)
                      : 1 + 2 * half_ulp * static_cast<double>(random.below(300)));
    const auto step = static_cast<Scalar>(
        random.coin() ? std::ldexp(random.between(-1, 1), -static_cast<int>(random.below(56)))
                      : half_ulp / 2 * std::round(random.between(-12, 12)));
    const auto count = static_cast<int>(random.below(257));
    Scalar sum = start;
    for (int k = 0; k < count; ++k) sum += step;
    ASSERT_EQ((repeated_sum<Scalar, 1>({start}, {step}, count)[0]), sum)
        << start << " + " << count << " * " << step;
  }
}

TEST(RepeatedSum, HasTheBitsOfSingleSteps) {
  expect_the_bits_of_single_steps<float>();
  expect_the_bits_of_single_steps<double>();
}

}  // namespace
}  // namespace carom::test
