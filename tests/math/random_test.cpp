#include "carom/math/random.hpp"

#include <Random123/philox.h>
#include <gmock/gmock.h>

#include <random>
#include <set>

namespace carom::test {
namespace {

TEST(Philox, MatchesRandom123) {
  std::mt19937 engine(1);
  const auto word = [&] { return static_cast<u32>(engine()); };
  for (int i = 0; i < 1000; ++i) {
    const r123::Philox4x32::ctr_type counter{{word(), word(), word(), word()}};
    const r123::Philox4x32::key_type key{{word(), word()}};
    const PhiloxBlock block =
        philox({{counter[0], counter[1], counter[2], counter[3]}}, (u64{key[1]} << 32) | key[0]);
    ASSERT_THAT(block.word, ::testing::ElementsAreArray(r123::Philox4x32()(counter, key).v));
  }
}

TEST(UniformPair, DiffersBySeedMemberPurposeAndDraw) {
  std::set<double> numbers;
  for (const u64 seed : {0ULL, 1ULL, 1ULL << 63}) {
    for (const double member : {0.0, 1.0, 0x1p32, 1e15}) {
      for (const Purpose purpose : {Purpose::kPosition, Purpose::kDirection}) {
        for (const double draw : {0.0, 1.0, 0x1p32}) {
          const Vec2<double> pair = uniform_pair<double>(seed, member, purpose, draw);
          numbers.insert({pair.x, pair.y});
        }
      }
    }
  }
  EXPECT_EQ(numbers.size(), 2 * 3 * 4 * 2 * 3);
  EXPECT_GE(*numbers.begin(), 0);
  EXPECT_LT(*numbers.rbegin(), 1);
}

}  // namespace
}  // namespace carom::test
