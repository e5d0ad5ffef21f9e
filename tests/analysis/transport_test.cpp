#include <gmock/gmock.h>

#include "tests/support/cases.hpp"
#include "tests/support/estimates.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/results.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

using ::testing::HasSubstr;

Scene triangular_gas(double gap) {
  return built_in("hexagonal-lorentz", {{"r", 1}, {"R", (2 + gap) / std::sqrt(3)}});
}

TEST(Diffusion, InTheTriangularGasIsThePublishedOne) {
  for (const double gap : {0.1, 0.2}) {
    const Json known = literature(fmt::format("lorentz_diffusion_w{}", gap));
    const Result result =
        run(triangular_gas(gap), options("members=3e5 time=120 observe=diffusion"));
    EXPECT_TRUE(confirms(result.estimate("diffusion"), known));
    EXPECT_TRUE(agrees(result.estimate("diffusion"), known.at("value"),
                       known.at("uncertainty").get<double>() / 4));
    EXPECT_TRUE(confirms(result.estimate("diffusion_xx"), known));
    EXPECT_TRUE(agrees(result.estimate("diffusion_xy"), 0.0));
  }
}

TEST(Diffusion, IsHalfTheIntegralOfTheVelocityAutocorrelation) {
  const Result result = run(triangular_gas(0.2), options("members=5e5 time=10 observe=diffusion"));
  const Sheet& sheet = result.sheet("transport");
  const std::vector<double> times = column(sheet, "time");
  const std::vector<double> alike = column(sheet, "vacf");
  double integral = times[0] * (1 + alike[0]) / 2;
  for (std::size_t i = 1; i < times.size(); ++i)
    integral += (times[i] - times[i - 1]) * (alike[i] + alike[i - 1]) / 2;
  // Each point is good to 0.001, and they span a time of 10.
  EXPECT_NEAR(integral / 2, 0.17, 4 * 0.001 * std::sqrt(10) / 2);
}

TEST(Diffusion, TensorTurnsWithTheLatticeAndScalesWithSpeedAndSize) {
  const auto stretched = [](const Place& x, double speed) {
    const Place y = left_of(x);
    return Scene::parse(fmt::format("[particle]\nspeed = {}\n", speed) +
                        lattice(2.05 * x, 1.025 * x + 1.98 * y) + circle({0, 0}, length(x)));
  };
  const Result upright =
      run(stretched({1, 0}, 1), options("members=5e4 time=200 observe=diffusion"));
  const Result turned =
      run(stretched({300, 300}, 7), options(fmt::format("members=5e4 time={} observe=diffusion",
                                                        200 * std::hypot(300, 300) / 7)));
  const Estimate& along = upright.estimate("diffusion_xx");
  const Estimate& across = upright.estimate("diffusion_yy");
  ASSERT_GT(along.value, 2 * across.value);
  const double factor = 7 * std::hypot(300, 300);
  const double error = factor * std::hypot(along.error.value(), across.error.value()) / 2;
  EXPECT_TRUE(
      agrees(turned.estimate("diffusion_xy"), factor * (along.value - across.value) / 2, error));
  EXPECT_TRUE(
      agrees(turned.estimate("diffusion"), factor * upright.estimate("diffusion").value, error));
}

TEST(Displacement, OfOneMemberIsThatOfItsTrace) {
  const Scene scene = Scene::load("antidot");
  const Options given = options("start=1000.1,-5.4,0,3 time=10 observe=diffusion every=2.5");
  const std::vector<TraceRow> rows = rows_of(scene, given);
  const Sheet sheet = run(scene, given).sheet("transport");
  for (const std::size_t i : {0, 1, 3}) {
    const std::vector<double>& sample = sheet.rows.at(row_near(sheet, rows.at(i).t));
    EXPECT_NEAR(std::sqrt(sample[2]), std::hypot(rows[i].x - 1000.1, rows[i].y + 5.4), 1e-11);
    EXPECT_NEAR(sample[4], 3 * rows[i].vy, 1e-11);
  }
}

TEST(Superdiffusion, DownACorridorHasNoCoefficient) {
  for (const Scene& scene : {Scene::load("lorentz"), triangular_gas(0.32)}) {
    const Estimate diffusion =
        run(scene, options("members=100 observe=diffusion")).estimate("diffusion");
    EXPECT_EQ(diffusion.value, HUGE_VAL);
    EXPECT_THAT(diffusion.note, HasSubstr("corridor"));
  }
  EXPECT_LT(run(triangular_gas(0.3), options("members=100 observe=diffusion"))
                .estimate("diffusion")
                .value,
            1);
}

TEST(Superdiffusion, OfOrbitsThatSkipAlongAWallIsSeenInTheirSlope) {
  const Scene walls = Scene::parse(field(8) + lattice() + segment({0, 0.5}, {1, 0.5}));
  const Result result = run(walls, options("members=2000 time=100 observe=diffusion"));
  EXPECT_THAT(result.estimate("diffusion").note, HasSubstr("faster than linearly"));
  EXPECT_NEAR(result.estimate("msd_exponent").value, 2, 0.01);
}

TEST(Diffusion, IsZeroInClosedPockets) {
  const Result result =
      run(built_in("lorentz", {{"r", 0.55}}), options("members=1e4 observe=diffusion"));
  EXPECT_TRUE(agrees(result.estimate("diffusion"), 0.0));
}

TEST(Diffusion, TakesARunOfCollisionsAsMeanFreeTimes) {
  const Result result =
      run(triangular_gas(0.2),
          options("start=1.05,0,3,4 members=1000 collisions=400 observe=diffusion"));
  EXPECT_NEAR(static_cast<double>(result.counts.collisions) / 1000, 400, 4);
}

TEST(Diffusion, ThatCannotBeObservedIsRefused) {
  EXPECT_INPUT_ERROR(run(Scene::load("stadium"), options("observe=diffusion")), "no lattice");
  EXPECT_INPUT_ERROR(run(Scene::load("lorentz"), options("observe=diffusion time=1 collisions=5")),
                     "--time alone");
  EXPECT_INPUT_ERROR(run(Scene::parse(lattice() + circle({0, 0}, 0.2, "surface = 'door'")),
                         options("observe=diffusion")),
                     "doors");
}

}  // namespace
}  // namespace carom::test
