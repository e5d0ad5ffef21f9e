#include <gtest/gtest.h>

#include "tests/support/cases.hpp"
#include "tests/support/estimates.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/hard_tables.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

TEST(Field, TendsToStraightFlight) {
  for (const char* name : {"stadium", "iris", "cardioid", "lorentz"}) {
    const std::string text = Scene::load(name).text();
    const Options given = options("start=0.125,0.1875,0.8,0.6 collisions=3");
    const TraceRow straight = rows_of(Scene::parse(text), given).back();
    for (const double omega : {1e-6, -1e-9, 1e-12, 1e-100}) {
      const TraceRow bent = rows_of(Scene::parse(field(omega) + text), given).back();
      EXPECT_NEAR(bent.t, straight.t, 1e-12 + 1000 * std::abs(omega)) << name << " " << omega;
      EXPECT_NEAR(bent.vx, straight.vx, 1e-12 + 1000 * std::abs(omega)) << name << " " << omega;
    }
  }
}

TEST(Field, TurnsEachSpeedAtTheSameRate) {
  for (const double speed : {0.5, 3.0}) {
    const auto rows = rows_of(Scene::parse(field(2) + circle({0, 0}, 0.9 * speed)),
                              options(fmt::format("start=0,0,{},0 every=0.1 collisions=1", speed)));
    ASSERT_EQ(rows.size(), 11);  // It meets the wall after asin(0.9).
    for (const TraceRow& row : rows) {
      EXPECT_NEAR(row.x, speed * std::sin(2 * row.t) / 2, 1e-14);
      EXPECT_NEAR(row.vy, speed * std::sin(2 * row.t), 1e-14);
    }
  }
}

// The antidot lattice's closed forms: centres within 1/4 of a corner of the cell are pinned.
TEST(Field, PinsTheKnownShareOfTheAntidotLattice) {
  for (const std::string precision : {"f64", "f32"}) {
    const Result result =
        run(Scene::load("antidot"), options("members=3e5 time=20 precision=" + precision));
    EXPECT_TRUE(agrees(result.estimate("pinned_fraction"), 0.24432206640792561));
    EXPECT_TRUE(agrees(result.estimate("mean_free_time"), 1.2146018366025517));
    EXPECT_EQ(result.counts.pinned + result.counts.completed, result.counts.members);
  }
}

TEST(Field, KeepsTheDistanceOfTheCentreOfTheTurnInACircle) {
  for (const std::string& wall : {circle({0, 0}, 1), polar("1")}) {
    for (const TraceRow& row :
         rows_of(Scene::parse(field(1.25) + wall), options("start=0.5,0,0,1 collisions=1e4")))
      ASSERT_NEAR(std::hypot(row.x - row.vy / 1.25, row.y + row.vx / 1.25), 0.3, 1e-11);
  }
}

// Here the path and the wall can all but osculate, and cross three times within one patch.
TEST(Field, AsCurvedAsTheWallValidates) {
  for (const double omega : {0.3, 0.5, 1.0, -1.5})
    EXPECT_TRUE(succeeded(validate(Scene::parse(field(omega) + ellipse({0, 0}, {2, 1}, 0.3)),
                                   options("members=100 collisions=200"))));
}

TEST(Field, HoweverStrongKeepsParticlesSkippingAlongCurves) {
  for (const char* name : {"ellipse", "cardioid"}) {
    for (const auto& [omega, precision] :
         {std::pair{1e3, "f64"}, {-1e6, "f64"}, {1e9, "f64"}, {200.0, "f32"}}) {
      const Result result =
          run(Scene::parse(field(omega) + Scene::load(name).text()),
              options(fmt::format("members=400 collisions=200 precision={}", precision)));
      EXPECT_EQ(result.counts.completed, 400) << name << " " << omega;
    }
  }
}

TEST(Field, BringsParticlesBackInAnOpenTable) {
  const std::string disks = Scene::load("three-disk").text();
  EXPECT_EQ(run(Scene::parse(field(0.2) + disks), options("members=1000")).counts.escaped, 0);
  EXPECT_EQ(run(Scene::parse(field(1e-6) + disks), options("members=1000")).counts.escaped, 1000);
}

TEST(Field, TooStrongForThePrecisionIsRefused) {
  EXPECT_INPUT_ERROR(run(Scene::parse(field(1e5) + unit_square()), options("precision=f32")),
                     "scene:2: 'omega' makes circles too small");
}

class Statistic : public ::testing::TestWithParam<std::string> {};

TEST_P(Statistic, MatchesTheReference) {
  const Json free_time = reference_case("statistics.json", "mean_collision_time_" + GetParam());
  const Json exponent = reference_case("statistics.json", "lyapunov_" + GetParam());
  const Result result = run(scene_of(exponent), options("members=2000 time=5000 observe=lyapunov"));
  EXPECT_TRUE(agrees(result.estimate("mean_free_time"), free_time.at("closed_form")));
  EXPECT_TRUE(
      agrees(result.estimate("lyapunov"), exponent.at("value"), exponent.at("standard_error")));
}

INSTANTIATE_TEST_SUITE_P(Lattice, Statistic,
                         ::testing::Values("periodic_sinai", "magnetic_periodic_sinai",
                                           "hexagonal_lorentz"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace carom::test
