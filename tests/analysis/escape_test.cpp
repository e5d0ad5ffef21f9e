#include <gmock/gmock.h>

#include <numeric>

#include "carom/math/elementary.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/estimates.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/results.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

std::string opening(double from, double to) {
  return fmt::format("[[door]]\narc_length = [{}, {}]\n", from, to);
}

/// Each collision forgets the last, and meets the door with the same chance.
Scene forgetful_circle(double share) {
  return Scene::parse(circle({0, 0}, 1, "surface = 'diffuse'") + opening(0, 2 * kPi * share));
}

TEST(Survival, IsTheReferencesAtEachTime) {
  for (const std::string table : {"sinai", "stadium"}) {
    const Json reference = reference_case("statistics.json", "escape_time_capped_" + table);
    const Result result = run(scene_of(reference), options("members=4e5 time=500 observe=escape"));
    const Sheet& sheet = result.sheet("survival_in_time");
    for (const Json& point : reference.at("survival"))
      EXPECT_TRUE(agrees(cell(sheet, row_near(sheet, point.at(0)), "survival", "error"),
                         point.at(1), point.at(2)));
    EXPECT_EQ(column(sheet, "inside").back(), result.counts.capped);
    EXPECT_EQ(column(sheet, "escaped").back(), result.counts.escaped);
  }
}

TEST(Survival, KeepsCappedMembersApart) {
  const Result result =
      run(Scene::load("leaky-stadium"), options("members=1e4 collisions=100 observe=escape"));
  const std::vector<double>& by_collisions = result.sheet("survival_in_collisions").rows.back();
  EXPECT_THAT(std::span(by_collisions).first(4),
              ElementsAre(100, result.counts.capped, result.counts.escaped, 0));
  const std::vector<double>& by_time = result.sheet("survival_in_time").rows.back();
  EXPECT_THAT(std::span(by_time).subspan(1, 3),
              ElementsAre(0, result.counts.escaped, result.counts.capped));
}

TEST(Survival, OfTheStadiumHasItsKnownTail) {
  const Json known = literature("stadium_survival_tail");
  const Scene stadium = built_in("leaky-stadium", {{"l", 2}, {"w", 2}, {"h", 0.4}, {"at", 1}});
  const Sheet sheet = run(stadium, options("members=2e7 starts=boundary time=2000 observe=escape"))
                          .sheet("survival_in_time");
  const Estimate share = cell(sheet, row_near(sheet, 2000), "survival", "error");
  EXPECT_NEAR(2000 * share.value, known.at("value"), known.at("uncertainty"));
}

TEST(EscapeRate, ThroughASmallHoleIsItsShareOfTheWall) {
  const Json known = literature("small_hole_rate");
  const Scene cardioid = Scene::parse(Scene::load("cardioid").text() + opening(1.28, 1.32));
  const Estimate rate =
      run(cardioid, options("members=1e5 collisions=1e4 starts=boundary observe=escape"))
          .estimate("escape_rate_per_collision");
  EXPECT_NEAR(rate.value, known.at("value"), known.at("uncertainty"));
  EXPECT_TRUE(confirms(rate, known));
  EXPECT_THAT(rate.note, StartsWith("exponential"));
}

TEST(EscapeRate, OfADiscIsFresnels) {
  const Result result = run(Scene::parse(circle({0, 0}, 1, glass(3.3))),
                            options("start=0,0.2,1,0 members=2e5 observe=escape"));
  const double per_length = literature("fresnel_disc").at("value");
  EXPECT_TRUE(
      agrees(result.estimate("escape_rate_per_collision"), per_length * 2 * std::sqrt(0.96)));

  EXPECT_TRUE(agrees(result.estimate("escape_rate"), per_length));
}

TEST(EscapeRate, IsFoundWhenFewLeaveBeforeTheCap) {
  EXPECT_TRUE(
      agrees(run(forgetful_circle(0.001), options("members=1e5 collisions=100 observe=escape"))
                 .estimate("escape_rate_per_collision"),
             -std::log(0.999)));
}

TEST(EscapeRate, LeavesOutOrbitsThatCannotLeave) {
  // A wall halves the circle, and the door takes a thousandth of the upper half's boundary.
  const Scene halves = Scene::parse(circle({0, 0}, 1, "surface = 'diffuse'") +
                                    segment({-1, 0}, {1, 0}) + opening(1, 1 + (kPi + 2) / 1000));
  const Estimate rate = run(halves, options("members=4000 collisions=2e4 observe=escape"))
                            .estimate("escape_rate_per_collision");
  EXPECT_THAT(rate.note, HasSubstr("without the members that stay"));
  EXPECT_TRUE(agrees(rate, 0.001));
}

TEST(EscapeRate, IsNotClaimedForAPowerLaw) {
  const Scene disk = Scene::parse(circle({0, 0}, 1) + opening(0, 0.3));
  EXPECT_THAT(
      run(disk, options("members=1e5 collisions=1e5 observe=escape")).estimate("escape_rate").note,
      StartsWith("not exponential"));
}

TEST(LongestSurvivors, AreTheLongestAndCanBeReplayed) {
  const Scene scene = Scene::load("leaky-stadium");
  Options given = options("members=5000 collisions=2000 observe=escape");
  const Result result = run(scene, given);
  std::vector<double> times = values_of<double>(result.array("escape_times"));
  const Sheet& survivors = result.sheet("longest_survivors");
  ASSERT_EQ(survivors.rows.size(), 10);
  for (const std::vector<double>& row : survivors.rows) {
    given.member = row[0];
    const std::vector<TraceRow> rows = rows_of(scene, given);
    EXPECT_NEAR(rows.back().t / row[5], 1, 1e-10);
    EXPECT_EQ(std::isnan(times.at(*given.member)), row[6] == 1);
    EXPECT_NEAR(rows.front().x, row[1] + rows.front().t * row[3], 1e-14);
    times.at(*given.member) = 0;
  }
  EXPECT_TRUE(
      std::ranges::none_of(times, [&](double time) { return time > survivors.rows.back()[5]; }));
}

TEST(Basins, AreInTheOrderOfTheGridWithUndecidedCellsMarked) {
  // From the floor of a square, one flight reaches the left door, the right door or the ceiling.
  const Scene square = Scene::parse(segment({0, 0}, {1, 0}) + door({1, 0}, {1, 1}) +
                                    segment({1, 1}, {0, 1}) + door({0, 1}, {0, 0}));
  const Result result = run(square, options("starts=grid:40x21 collisions=1 observe=escape"));
  const Array& basins = result.array("basins");
  ASSERT_THAT(shape_of(basins), ElementsAre(21, 40));
  EXPECT_THAT(result.provenance.doors, ElementsAre("door1", "door2"));
  for (std::size_t row = 0; row < 21; ++row) {
    for (std::size_t i = 0; i < 10; ++i) {
      const double x =
          middle_of(basins.axes[1], i) + std::tan(std::asin(middle_of(basins.axes[0], row)));
      EXPECT_EQ(values_of<std::int32_t>(basins).at(40 * row + i), x > 1 ? 1 : (x < 0 ? 2 : -1));
    }
  }
}

TEST(BasinEntropy, IsNearLogTwoForMixedBasinsAndZeroForOne) {
  const auto entropy = [](const Scene& scene) {
    return run(scene, options("starts=grid:200x200 observe=escape"))
        .estimate("basin_entropy")
        .value;
  };
  // Of 25 fair coins, it is ln 2 − 1/50 on average.
  EXPECT_NEAR(entropy(built_in("two-door-sinai", {{"h", 0.002}})), std::log(2) - 0.02, 0.005);
  EXPECT_EQ(entropy(Scene::load("leaky-stadium")), 0);
}

TEST(Injection, ReturnsInKacsTime) {
  for (const std::string table : {"sinai", "stadium", "mushroom"}) {
    const Json reference = reference_case("statistics.json", "return_time_" + table);
    const Result result =
        run(scene_of(reference), options("members=2e5 starts=door collisions=1e7"));
    EXPECT_TRUE(
        agrees(result.estimate("mean_escape_time"), reference.at("closed_form").get<double>()));
  }
}

TEST(Transmission, ObeysReciprocityBetweenUnequalDoors) {
  const Scene stadium =
      Scene::parse(Scene::load("stadium").text() + opening(0.1, 0.2) + opening(1.5, 1.8));
  const Result result = run(stadium, options("members=4e5 starts=door collisions=1e6"));
  const Estimate& back = result.estimate("transmission_door2_to_door1");
  EXPECT_TRUE(agrees(result.estimate("transmission_door1_to_door2"), 3 * back.value,
                     3 * back.error.value()));
  const std::vector<double>& matrix = values_of<double>(result.array("transmission"));
  EXPECT_DOUBLE_EQ(matrix.at(0) + matrix.at(1), 1);
  EXPECT_EQ(matrix.at(2), back.value);
}

TEST(Transmission, FromOneDoorOfAChannelIsItsViewFactor) {
  const Scene square = Scene::parse(door({0, 0}, {1, 0}) + door({1, 0}, {1, 1}) +
                                    door({1, 1}, {0, 1}) + door({0, 1}, {0, 0}));
  const Result result = run(square, options("starts=door:door2"));
  EXPECT_TRUE(agrees(result.estimate("transmission_door2_to_door4"), std::sqrt(2) - 1));
  EXPECT_EQ(result.estimate("transmission_door2_to_door2").value, 0);
}

TEST(Doors, InAnEllipseLieWhereTheirArcLengthSays) {
  for (const std::string& table :
       {ellipse({1, 2}, {2, 1}, 0.4), lattice({5, 0}, {0, 5}) + ellipse({0, 0}, {2, 1}, 2)}) {
    const Scene scene = Scene::parse(table + opening(-0.2, 0.3) + opening(3, 7));
    const Result result = run(scene, options("starts=boundary collisions=1 members=2e5"));
    constexpr double kPerimeter = 9.688448220547675;
    EXPECT_TRUE(agrees(result.estimate("escaped_by_door1"), 0.5 / kPerimeter));
    EXPECT_TRUE(agrees(result.estimate("escaped_by_door2"), 4 / kPerimeter));
    EXPECT_TRUE(succeeded(validate(scene, options("members=300"))));
    for (u64 member = 0; member < 100; ++member) {
      const double s = rows_of(scene, {.member = member}).back().arc_length;
      EXPECT_TRUE(s < 0.3 || s > kPerimeter - 0.2 || (s > 3 && s < 7)) << s;
    }
  }
}

TEST(FarField, OfARayThroughADiscFollowsSnellsLaw) {
  const Scene disc = Scene::parse(circle({0, 0}, 1, glass(2) + "transmission = 1"));
  const Result result = run(disc, options("start=0,0.2,1,0 members=10 observe=far-field bins=360"));
  const double angle = std::asin(0.2) - std::asin(0.4);
  EXPECT_NEAR(result.estimate("emission_y").value, std::sin(angle), 1e-6);
  EXPECT_EQ(values_of<std::uint64_t>(result.array("far_field"))
                .at(static_cast<std::size_t>(180 + angle * 180 / kPi)),
            10);
}

TEST(FarField, CountsEveryRayThatLeaves) {
  const Result result = run(Scene::load("microcavity"), options("members=2e4 observe=far-field"));
  for (const char* name : {"far_field", "far_field_by_time"}) {
    const auto& counts = values_of<std::uint64_t>(result.array(name));
    EXPECT_EQ(std::reduce(counts.begin(), counts.end()), result.counts.escaped);
  }
  EXPECT_TRUE(agrees(result.estimate("emission_y"), 0.0));
  EXPECT_GT(result.estimate("emission_x").value, 0.1);
}

TEST(EscapeStudies, ThatCannotApplyAreRefused) {
  EXPECT_INPUT_ERROR(run(Scene::load("stadium"), options("observe=far-field")), "not open");
  EXPECT_INPUT_ERROR(run(Scene::load("stadium"), options("starts=door")), "no such door");
  EXPECT_INPUT_ERROR(run(Scene::load("two-door-sinai"), options("starts=door:lef")), "left");
  EXPECT_INPUT_ERROR(run(Scene::load("two-door-sinai"), options("starts=grid:1e5 observe=escape")),
                     "4 GiB");
}

}  // namespace
}  // namespace carom::test
