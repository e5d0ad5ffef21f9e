#include "carom/math/elementary.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

constexpr int kSamples = 100'000;

template <class Real>
class Elementary : public ::testing::Test {
 protected:
  static constexpr long double kUlp = std::numeric_limits<Real>::epsilon();
};

using Precisions = ::testing::Types<float, double>;
TYPED_TEST_SUITE(Elementary, Precisions);

TYPED_TEST(Elementary, SineAndCosineAreGoodToAnUlp) {
  Random random(1);
  for (int i = 0; i < kSamples; ++i) {
    const auto angle = static_cast<TypeParam>(random.between(-20, 20));
    const Vec2<TypeParam> direction = direction_at(angle);
    ASSERT_LE(std::abs(direction.x - cosl(angle)), this->kUlp) << angle;
    ASSERT_LE(std::abs(direction.y - sinl(angle)), this->kUlp) << angle;
  }
}

TYPED_TEST(Elementary, ArcTangentIsGoodToThreeUlpsAtEverySlope) {
  Random random(2);
  const auto any_size = [&] {
    return static_cast<TypeParam>(random.between(-1, 1) * std::pow(10, random.between(-6, 0)));
  };
  for (int i = 0; i < kSamples; ++i) {
    const TypeParam x = any_size();
    const TypeParam y = any_size();
    const long double exact = atan2l(y, x);
    ASSERT_LE(std::abs(atan2(y, x) - exact), 3 * this->kUlp * std::abs(exact)) << x << ", " << y;
  }
}

TYPED_TEST(Elementary, ArcTangentIsExactOnTheAxes) {
  const auto angle = [](TypeParam y, TypeParam x) { return atan2(y, x); };
  EXPECT_EQ(angle(0, 2), 0);
  EXPECT_EQ(angle(2, 0), static_cast<TypeParam>(kPi / 2));
  EXPECT_EQ(angle(0, -2), static_cast<TypeParam>(kPi));
  EXPECT_EQ(angle(-2, 0), static_cast<TypeParam>(-kPi / 2));
}

TEST(Logarithm, IsGoodToThreeUlps) {
  Random random(3);
  for (int i = 0; i < kSamples; ++i) {
    const double x = std::pow(10, random.between(-300, 300) * std::pow(10, random.between(-9, 0)));
    ASSERT_LE(std::abs(log(x) - logl(x)), 0x3p-52 * std::abs(logl(x))) << x;
  }
}

}  // namespace
}  // namespace carom::test
