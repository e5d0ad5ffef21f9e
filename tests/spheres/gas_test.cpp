#include <numeric>

#include "tests/support/estimates.hpp"
#include "tests/support/results.hpp"
#include "tests/support/worlds.hpp"

namespace carom::test {
namespace {

TEST(HardDisks, HaveThePublishedPressureAndItsCollisionRate) {
  const Json known = literature("hard_disks");
  const Result result = run(Scene::load("hard-disks"));
  const double factor = known.at("value").get<double>() / (0.65 * 4 / kPi);
  EXPECT_TRUE(agrees(result.estimate("compressibility"), factor));
  EXPECT_LT(result.estimate("compressibility").error, 0.01);
  EXPECT_TRUE(agrees(result.estimate("collision_rate"),
                     4 / std::sqrt(kPi) * (factor - 1) * (1 + 1.0 / (8 * 71))));
}

/// Of two disks, each excludes the other from a circle, which gives Z and a flat g(r) in closed
/// form.
TEST(TwoDisks, HaveThePressureOfTheirExcludedArea) {
  const Result result = run(Scene::parse(spheres("box = [3, 3]\nperiodic = true") +
                                         balls("count = 2\nradius = 0.5\ntemperature = 2")),
                            options("members=4000 time=100 observe=pair-correlation bins=6"));
  EXPECT_TRUE(agrees(result.estimate("compressibility"), 1 + kPi / (2 * (9 - kPi))));
  const std::vector<double> g = column(result.sheet("pair_correlation"), "g");
  for (std::size_t i = 0; i < g.size(); ++i) EXPECT_NEAR(g[i], i < 4 ? 0 : 9 / (9 - kPi), 0.05);
}

TEST(HardSpheres, FollowCarnahanAndStarling) {
  Scene scene = Scene::load("hard-spheres");
  scene.set("n", 500);
  const Estimate factor = run(scene, options("members=8 time=20")).estimate("compressibility");
  // Their formula is good to 0.3%.
  EXPECT_TRUE(agrees(factor, (1 + 0.3 + 0.09 - 0.027) / 0.343, 0.003));
}

/// With N balls of one energy, each has a share of it that follows a beta distribution, which tends
/// to Maxwell's.
TEST(Speeds, BecomeMaxwellsFromEqualOnes) {
  for (const int dimensions : {2, 3}) {
    const Scene scene =
        Scene::parse(spheres(dimensions == 2 ? "box = [40, 40]" : "box = [11, 11, 11]") +
                     balls("count = 400\nradius = 0.5\nspeed = 1"));
    const Array speeds =
        run(scene, options("members=8 time=60 observe=speeds bins=200")).array("speeds");
    double below = 0;
    for (std::size_t i = 0; i < 200; ++i) {
      const std::vector<double>& edges = speeds.axes[0].edges;
      below += values_of<double>(speeds)[i] * (edges[i + 1] - edges[i]);
      const double x = dimensions * edges[i + 1] * edges[i + 1] / 2;
      const double maxwell = dimensions == 2
                                 ? 1 - std::exp(-x)
                                 : std::erf(std::sqrt(x)) - 2 * std::sqrt(x / kPi) * std::exp(-x);
      EXPECT_NEAR(below, maxwell, 0.004);
    }
  }
}

TEST(AThinGas, IsUniformAndUncorrelated) {
  for (const char* box : {"box = [3, 4]", "box = [3, 4, 5]"}) {
    const Result result = run(
        Scene::parse(spheres(box) + balls("count = 30\nradius = 0.001\ntemperature = 1")),
        options("members=300 time=100 observe=pair-correlation,density,phase-space,energy bins=4"));
    for (const double g : column(result.sheet("pair_correlation"), "g")) EXPECT_NEAR(g, 1, 0.05);
    for (const double density : values_of<double>(result.array("density")))
      EXPECT_NEAR(density, 1.0 / 12, 0.002);
    const Array& plane = result.array("phase_space_y");
    const std::vector<double>& values = values_of<double>(plane);
    EXPECT_NEAR(std::reduce(values.begin(), values.end()) * plane.axes[0].edges.back() / 2, 1,
                1e-5);
    for (const double energy : column(result.sheet("energy"), "mean_energy"))
      EXPECT_NEAR(energy, box[11] == ']' ? 30 : 45, 1e-10);
  }
}

TEST(DrawnWorlds, HaveNoOverlapsUpToDensePackingsAndTheMostBalls) {
  for (const auto& [name, count, packing] : {std::tuple{"hard-disks", 4096, 0.85},
                                             {"hard-disks", 50, 0.44},
                                             {"hard-spheres", 4000, 0.73},
                                             {"hard-spheres", 77, 0.5}}) {
    Scene scene = Scene::load(name);
    scene.set("n", count);
    scene.set("packing", packing);
    const Result result = validate(scene, options("members=1 collisions=3000"));
    EXPECT_TRUE(succeeded(result)) << name << " " << count;
    EXPECT_EQ(result.counts.completed, 1);
  }
}

TEST(DrawnWorlds, FindRoomForALargeBallAmongSmallOnes) {
  const Scene scene =
      Scene::parse(spheres("box = [20, 20]\nperiodic = true") +
                   balls("count = 600\nradius = 0.2\nspeed = 1") + balls("radius = 4"));
  EXPECT_EQ(run(scene, options("members=10 collisions=10")).counts.completed, 10);
}

TEST(DrawnWorlds, KeepToTheirRanges) {
  const auto rows = states(
      spheres("box = [90, 90]") +
          balls("count = 500\nradius = [0.1, 0.3]\ndensity = 2\nposition = [[0, 40], [-40, 40]]\n"
                "velocity = [[1, 2], 3]"),
      "time=1e-9");
  double radii = 0;
  for (const TraceRow& row : rows) {
    EXPECT_TRUE(row.radius >= 0.1 && row.radius <= 0.3 && row.x >= 0 && row.vx >= 1 &&
                row.vx <= 2 && row.vy == 3);
    EXPECT_NEAR(row.mass, 2 * kPi * row.radius * row.radius, 1e-15);
    radii += row.radius;
  }
  EXPECT_NEAR(radii / 500, 0.2, 0.01);
}

}  // namespace
}  // namespace carom::test
