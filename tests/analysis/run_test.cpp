#include <gtest/gtest.h>

#include "carom/math/elementary.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/estimates.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

Json statistic(const std::string& name) { return reference_case("statistics.json", name); }

/// The mushroom of the reference cases: a stem 0.5 wide under a cap of radius 1 at (0, 1).
bool is_chaotic_in_mushroom(const Start& s) {
  return s[1] < 1 || std::abs(s[0] * s[3] - (s[1] - 1) * s[2]) < 0.25;
}

ListedStarts chaotic_mushroom_starts(std::size_t count) {
  Random random(1);
  ListedStarts starts;
  while (starts.rows.size() < count) {
    const Place p{random.between(-1, 1), random.between(0, 2)};
    const Place v = direction_at(random.between(-kPi, kPi));
    const bool inside = p.y < 1 ? std::abs(p.x) < 0.25 : std::hypot(p.x, p.y - 1) < 1;
    if (inside && is_chaotic_in_mushroom({p.x, p.y, v.x, v.y}))
      starts.rows.push_back({p.x, p.y, v.x, v.y});
  }
  return starts;
}

TEST(MeanFreeTime, IsSantalosOnEveryTableFromEitherMeasure) {
  for (const std::string& name : closed_builtin_names()) {
    for (const char* length : {"collisions=3", "time=2", "collisions=300 precision=f32"}) {
      const Result result = run(Scene::load(name), options(length));
      EXPECT_TRUE(agrees(result.estimate("mean_free_time"),
                         result.estimate("santalo_mean_free_time").value))
          << name << " " << length;
    }
  }
}

TEST(MeanFreeTime, MatchesTheReferenceCases) {
  for (const std::string table : {"stadium", "sinai"}) {
    const Json reference = statistic("mean_collision_time_" + table);
    const Result result = run(scene_of(reference), options("members=2e4"));
    EXPECT_NEAR(result.estimate("santalo_mean_free_time").value, reference.at("closed_form"),
                1e-14);
    EXPECT_TRUE(agrees(result.estimate("mean_free_time"), reference.at("value"),
                       reference.at("standard_error")));
  }
  const Json mushroom = statistic("mean_collision_time_mushroom_chaotic");
  const Result result =
      run(scene_of(mushroom), {.time = 1000, .starts = chaotic_mushroom_starts(20'000)});
  EXPECT_TRUE(agrees(result.estimate("mean_free_time"), mushroom.at("closed_form")));
}

TEST(MeanFreeTime, ScalesWithSpeedAndSize) {
  const Scene scene = Scene::parse("[particle]\nspeed = 4\n" + circle({7e3, -1e4}, 1e3));
  EXPECT_TRUE(
      agrees(run(scene, options("collisions=5")).estimate("mean_free_time"), kPi * 1e3 / 2 / 4));
}

TEST(MeanFreeTime, HasNoErrorForOneMember) {
  const Result result = run(Scene::load("rectangle"), options("start=0,0.5,2,0 collisions=10"));
  EXPECT_EQ(result.estimate("mean_free_time").value, 0.5);
  EXPECT_FALSE(result.estimate("mean_free_time").error);
}

TEST(Limits, TheFirstReachedEndsAMember) {
  const auto collisions = [](const char* limits) {
    return run(Scene::load("rectangle"), options(fmt::format("start=0.5,0.5,1,0 {}", limits)))
        .counts.collisions;
  };
  EXPECT_EQ(collisions("time=1000.25"), 1000);
  EXPECT_EQ(collisions("time=1000.25 collisions=700"), 700);
  EXPECT_EQ(collisions("time=0.25 collisions=700"), 0);
}

class Escape : public ::testing::TestWithParam<std::string> {};

TEST_P(Escape, MatchesTheCappedMeanAndSurvival) {
  const Json reference = statistic("escape_time_capped_" + GetParam());
  Options given{.members = 100'000};
  if (GetParam() == "mushroom") given.starts = chaotic_mushroom_starts(100'000);
  given.time = reference.at("time_cap");
  EXPECT_TRUE(agrees(run(scene_of(reference), given).estimate("mean_escape_time"),
                     reference.at("value"), reference.at("standard_error")));
  for (const auto& [time, share, error] :
       reference.at("survival").get<std::vector<std::array<double, 3>>>()) {
    given.time = time;
    const MemberCounts counts = run(scene_of(reference), given).counts;
    EXPECT_EQ(counts.escaped + counts.capped, counts.members);
    // Half as many members add twice the variance.
    EXPECT_NEAR(static_cast<double>(counts.capped) / 1e5, share, 4 * std::sqrt(3) * error) << time;
  }
}

INSTANTIATE_TEST_SUITE_P(Reference, Escape, ::testing::Values("sinai", "stadium", "mushroom"),
                         [](const auto& test) { return test.param; });

TEST(Starts, AreCheckedBeforeTheRun) {
  const Scene sinai = Scene::load("sinai");
  EXPECT_INPUT_ERROR(run(sinai, options("start=0.5,0.5,1,0")), "lies outside the table");
  EXPECT_INPUT_ERROR(run(sinai, options("start=0.1,0.1,0,0")), "has no velocity");
  EXPECT_INPUT_ERROR(run(sinai, {.starts = ListedStarts{{{0.1, 0.1, 1, 0}, {0.1, NAN, 1, 0}}}}),
                     "starts[1]");
  EXPECT_INPUT_ERROR(run(sinai, options("observe=escape")), "no door");
  EXPECT_INPUT_ERROR(run(sinai, options("members=1e15 collisions=1e15")), "too long");
}

}  // namespace
}  // namespace carom::test
