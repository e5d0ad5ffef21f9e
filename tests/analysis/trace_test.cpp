#include <gtest/gtest.h>

#include "tests/support/expect_error.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

TEST(Trace, ReplaysTheMembersOfARun) {
  for (const std::string more : {"", "starts=uniform time=40", "starts=grid:5x2 precision=f32"}) {
    Options given = options("members=10 collisions=600 seed=7 " + more);
    std::uint64_t digest = 0;
    for (given.member = 0; given.member < 10; ++*given.member)
      digest += std::stoull(trace(Scene::load("mushroom"), given, [](const TraceRow&) {}).digest,
                            nullptr, 16);
    EXPECT_EQ(fmt::format("{:016x}", digest), run(Scene::load("mushroom"), given).digest) << more;
  }
}

TEST(Trace, NamesTheObstacleAndKeepsTheSpeed) {
  const std::vector<TraceRow> rows =
      rows_of(Scene::load("sinai"), options("start=0.125,0.5,4,0 collisions=2"));
  EXPECT_EQ(rows.at(0).obstacle, 0);
  EXPECT_EQ(rows.at(0).t, 0.125 / 4);
  EXPECT_EQ(rows.at(0).vx, -4);
  EXPECT_EQ(rows.at(1).obstacle, 4);
}

TEST(Trace, SamplesInTime) {
  const std::vector<TraceRow> rows =
      rows_of(Scene::load("rectangle"), options("start=0.5,0.5,2,0 time=0.3 every=0.1"));
  ASSERT_EQ(rows.size(), 3);
  EXPECT_NEAR(rows[0].x, 0.7, 1e-15);
  EXPECT_NEAR(rows[2].x, 0.9, 1e-15);
  EXPECT_EQ(rows[2].vx, -2);
}

TEST(Trace, EndsAtADoor) {
  const Scene scene = Scene::parse(unit_square() + door({0, 0.4}, {0, 0.6}));
  const std::vector<TraceRow> rows = rows_of(scene, options("start=0.5,0.5,1,0"));
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[1].obstacle, 1);
  EXPECT_EQ(rows[1].vx, -1);
}

TEST(Trace, GridStartsGoRowByRow) {
  // Member 5 of 4x2 has arc length 1.5 and sin φ = 0.5: from (1, 0.5), up and to the left.
  const TraceRow row =
      rows_of(Scene::load("rectangle"), options("starts=grid:4x2 member=5")).front();
  EXPECT_NEAR(row.t, 1, 1e-15);
  EXPECT_NEAR(row.x, 1 - std::sqrt(0.75), 1e-15);
}

TEST(Trace, RefusesAMemberThatTheRunLacks) {
  EXPECT_INPUT_ERROR(rows_of(Scene::load("circle"), options("members=10 member=10")), "0 to 9");
}

}  // namespace
}  // namespace carom::test
