#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/estimates.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/gun.hpp"
#include "tests/support/hard_tables.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

std::string box() {
  return implicit("x - 1") + implicit("-x - 1") + implicit("y - 1") + implicit("-y - 1");
}

TEST(Corners, LoseNoShotAtAnyAngle) {
  Random random(1);
  u64 corners = 0;
  for (const double slope : {20.0, 3.0, 1.0, 0.3, 0.01}) {
    const std::string scene = force("0", "-1") + implicit(fmt::format("{}*x - y", slope)) +
                              implicit(fmt::format("-{}*x - y", slope));
    ListedStarts starts;
    for (int i = 0; i < 2000; ++i) {
      // Each parabola ends in the apex.
      const double time = random.between(0.1, 1);
      const double x = random.between(-1, 1);
      const double y = slope * std::abs(x) + random.between(0.01, 1);
      starts.rows.push_back({x, y, -x / time, time / 2 - y / time});
    }
    const Result result = run(Scene::parse(scene), {.time = 3, .starts = starts});
    EXPECT_EQ(result.counts.completed, 2000) << slope;
    corners += result.counts.corners;
    EXPECT_LT(result.estimate("largest_energy_drift").value, 1e-12) << slope;
  }
  EXPECT_GT(corners, 1000);
}

TEST(Corners, OfARightAngleSendAShotBack) {
  const std::vector<TraceRow> rows =
      rows_of(Scene::parse(box()), options("start=0,0,1,1 collisions=4"));
  ASSERT_EQ(rows.size(), 4);
  EXPECT_DOUBLE_EQ(rows[1].vx + rows[1].vy, -2);
  EXPECT_DOUBLE_EQ(rows[3].t, 3);
}

class FlowAmongFaces : public ::testing::TestWithParam<std::pair<const std::string, std::string>> {
};

/// The weak force leaves shots aimed at joints, and bends those that graze into the wall.
TEST_P(FlowAmongFaces, LosesNoShot) {
  Gun gun(Scene::parse(GetParam().second), {});
  ListedStarts starts;
  for (int i = 0; i < 1000; ++i) starts.rows.push_back(i % 2 == 0 ? gun.at_joint() : gun.grazing());
  const double size = gun.job().length_unit();
  for (const double pull : {0.0, 1e-14, 0.3}) {
    const Scene scene = Scene::parse(GetParam().second + force(fmt::format("{}", 0.6 * pull / size),
                                                               fmt::format("{}", -pull / size)));
    const Result result = run(scene, {.collisions = 20, .time = 3 * size, .starts = starts});
    EXPECT_TRUE(succeeded(result)) << pull;
    EXPECT_EQ(result.counts.singular, 0) << pull;
  }
}

INSTANTIATE_TEST_SUITE_P(Leaks, FlowAmongFaces, ::testing::ValuesIn(hard_tables()),
                         [](const auto& test) { return test.param.first; });

TEST(SteepWalls, LoseNoMember) {
  const std::string disk = implicit("x^2 + y^2 - 1");
  for (const std::string& walls :
       {implicit("x^8 + y^8 - 1"), implicit("x^26 + y^26 - 1"), implicit("x^40 + y^40 - 1"),
        implicit("hypot(max(abs(x) - 1, 0), max(abs(y) - 1, 0)) - 0.3"),
        disk + implicit("1/cosh(x/0.01)^2 - 0.5"),
        disk + implicit("1/(1 + (x^2 + y^2)^10/0.05^20) - 0.5")}) {
    for (const char* pull : {"0", "-1"}) {
      for (const char* tolerance : {"2e-16", "1e-6"}) {
        const Result result = run_of(force("0", pull) + walls,
                                     fmt::format("members=48 time=20 tolerance={}", tolerance));
        EXPECT_EQ(result.counts.completed, 48) << walls << pull << " " << tolerance;
      }
    }
  }
}

TEST(MovingTables, AreClosedWhereverTheyGo) {
  for (const char* level : {"x^2 + y^2 - (1 + 0.1*t)^2", "(x - 0.3*t)^2 + y^2 - 1",
                            "(x*cos(t) + y*sin(t))^2/2 + (y*cos(t) - x*sin(t))^2 - 1"}) {
    EXPECT_EQ(run_of(implicit(level), "members=20 time=100").counts.completed, 20) << level;
    EXPECT_EQ(run_of(implicit(level), "members=20 collisions=5").counts.completed, 20) << level;
  }
  const std::string growing = lattice() + implicit("(0.1 + 0.001*t)^2 - x^2 - y^2");
  EXPECT_NEAR(run_of(growing, "members=2000 time=10").estimate("mean_free_time").value, 4.6, 0.3);
  EXPECT_INPUT_ERROR(run_of(growing, ""), "too many cells");
}

TEST(InelasticBall, SettlesAtTheSumOfItsHops) {
  for (const double restitution : {0.0, 0.5, 0.9, 0.999}) {
    const std::string ball = force("0", "-2", fmt::format("restitution = {}", restitution));
    for (const std::string& floor : {implicit("-y"), polygon({{-9, 0}, {9, 0}, {9, 9}, {-9, 9}})}) {
      const Options given = options("start=0,1,0,0 time=1e4");
      const std::vector<TraceRow> rows = rows_of(Scene::parse(ball + floor), given);
      const double end = (1 + restitution) / (1 - restitution);
      EXPECT_NEAR(rows.back().t, end, 2e-6 * end) << restitution;
      EXPECT_NEAR(rows.back().y, 0, 1e-14);
      EXPECT_EQ(run(Scene::parse(ball + floor), given).counts.settled, 1);
    }
  }
}

TEST(InelasticBalls, AllSettleInAWedgeOrABowl) {
  EXPECT_EQ(run(built_in("wedge", {{"restitution", 0.7}}), options("members=2000")).counts.settled,
            2000);
  EXPECT_EQ(run_of(force("0", "-1", "restitution = 0.7") + implicit("x^2 + y^2 - 1"),
                   "members=2000 time=500")
                .counts.settled,
            2000);
}

TEST(Starts, OnAWallOrJustOutsideAreTaken) {
  const Scene floor = Scene::parse(force("0", "-1") + implicit("-y"));
  for (const char* height : {"0", "-1e-17", "-1e-12"}) {
    const auto first = [&](const char* rise) {
      return rows_of(floor, options(fmt::format("start=1,{},1,{} collisions=2", height, rise)))
          .at(0);
    };
    EXPECT_NEAR(first("1").t, 2, 1e-14) << height;
    EXPECT_EQ(first("-1").t, 0) << height;
    EXPECT_EQ(first("-1").vy, 1) << height;
    EXPECT_EQ(run(floor, options(fmt::format("start=1,{},1,0 time=1", height))).counts.settled, 1);
  }
  EXPECT_EQ(rows_of(floor, options("start=0,-1e-17,1,1 collisions=1")).size(), 1);
  EXPECT_INPUT_ERROR(run(floor, options("start=1,-1e-6,1,1")), "lies outside the table");
}

TEST(FreeFlight, EndsWithoutAWallAhead) {
  EXPECT_EQ(run_of(implicit("-y"), "start=0,1,1,1").counts.escaped, 1);
  EXPECT_EQ(run_of(force("0", "1") + implicit("-y"), "start=0,1,1,1").counts.escaped, 1);
  EXPECT_EQ(run_of(box(), "start=0,0,0,0").counts.capped, 1);
  EXPECT_EQ(run_of(box(), "start=0,0,0,0 time=1e9").counts.completed, 1);
  EXPECT_EQ(run_of(force("-x", "-y") + box(), "start=0,0,0.1,0").counts.capped, 1);
}

TEST(Singularities, EndAMemberAndSpoilNoMean) {
  for (const double centre : {0.0, 0.3}) {
    const Scene scene = Scene::parse(potential(fmt::format("-1/hypot(x - {}, y)", centre)) + box());
    Options given = options("time=5 observe=energy,lyapunov,density");
    given.starts = ListedStarts{{{centre + 0.5, 0, 0, 0},
                                 {centre, 0.5, 0, -1},
                                 {centre, 0, 1, 0},
                                 {centre + 0.5, 0, 0, 1.4}}};
    const Result result = run(scene, given);
    EXPECT_EQ(result.counts.singular, 3);
    EXPECT_EQ(result.counts.completed, 1);
    for (const Estimate& estimate : result.estimates)
      EXPECT_TRUE(std::isfinite(estimate.value)) << estimate.name;
    EXPECT_NEAR(result.estimate("mean_energy").value, 0.98 - 2, 1e-13);
  }
  EXPECT_FALSE(run_of(force("-1/x^2", "0"), "start=1,0,0,0 time=5").succeeded());
  EXPECT_EQ(run_of(force("-sqrt(x)", "0"), "start=1,0,0,0 time=5").counts.singular, 1);
  EXPECT_EQ(run_of(force("vx^2", "0"), "start=0,0,1,0 time=5").counts.singular, 1);
}

TEST(Breakdowns, AreCountedByTheirKind) {
  EXPECT_EQ(run_of(force("x^2", "0"), "start=1,0,0,0 time=9").counts.escaped, 1);
  EXPECT_EQ(run_of(force("-vx/hypot(vx, vy)", "-vy/hypot(vx, vy)"), "start=0,0,1,1 time=9")
                .counts.settled,
            1);
  EXPECT_EQ(run_of(force("-vx*hypot(vx, vy)", "-vy*hypot(vx, vy)"), "start=0,0,0,0 time=9")
                .counts.completed,
            1);
  EXPECT_EQ(run_of(implicit("floor(x^2 + y^2) - 0.5"), "start=0,0.3,1,0 time=3").counts.singular,
            1);
  EXPECT_EQ(run_of(implicit("x^2 + y^2 - (1 - t)"), "members=8 time=2").counts.singular, 8);
}

TEST(BadFlows, AreRefusedWithTheirCause) {
  const std::string disk = implicit("x^2 + y^2 - 1");
  EXPECT_INPUT_ERROR(run_of(implicit("x^2 + vx"), ""),
                     "column 7 of \"x^2 + vx\": unknown name 'vx'");
  EXPECT_INPUT_ERROR(run_of(force("-x*", "0") + disk, ""), "column 4");
  EXPECT_INPUT_ERROR(run_of(force("x/0", "0") + disk, ""), "infinite");
  EXPECT_INPUT_ERROR(run_of(implicit("y^2 - x^2*(1 - x^2)"), "start=0,0,0.3,1"), "no normal");
  EXPECT_INPUT_ERROR(run_of(implicit("t - 1"), ""), "must depend on x or y");
  EXPECT_INPUT_ERROR(run_of(implicit("x^2 + y^2 + 1"), ""), "no room");
  EXPECT_INPUT_ERROR(run_of(potential("y", "energy = -2") + disk, ""), "below `energy`");
  EXPECT_INPUT_ERROR(run_of(implicit("-y"), ""), "give `bounds`");
  EXPECT_INPUT_ERROR(run_of(force("-x", "0", "energy = 1") + disk, ""), "needs a `potential`");
  EXPECT_INPUT_ERROR(run_of(force("0", "0", "potential = 'x'") + disk, ""), "keep one");
  EXPECT_INPUT_ERROR(run_of(potential("x^2"), "start=0,0,1,1"), "give --time");
  EXPECT_INPUT_ERROR(run_of(implicit("y", "restitution = 1.1"), ""), "from 0 to 1");
  EXPECT_INPUT_ERROR(run_of(implicit("y", "surface = 'diffuse'"), ""), "only mirrors and doors");
  EXPECT_INPUT_ERROR(run_of(disk, "precision=f32"), "--tolerance");
  EXPECT_INPUT_ERROR(run_of(unit_square(), "tolerance=1e-9"), "exact");

  std::string huge = "0";
  for (int i = 1; i < 600; ++i) huge += fmt::format("+sin({}*x*y)", i);
  EXPECT_INPUT_ERROR(run_of(potential(huge) + disk, ""), "too large");
}

}  // namespace
}  // namespace carom::test
