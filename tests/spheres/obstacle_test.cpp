#include "tests/support/estimates.hpp"
#include "tests/support/results.hpp"
#include "tests/support/worlds.hpp"

namespace carom::test {
namespace {

std::string stadium(double radius) {
  return segment({-1, -radius}, {1, -radius}) + arc({1, 0}, radius, -kPi / 2, kPi / 2) +
         segment({1, radius}, {-1, radius}) + arc({-1, 0}, radius, kPi / 2, 3 * kPi / 2);
}

TEST(ADisk, MovesAsAParticleInATableSmallerByItsRadius) {
  const TraceRow particle =
      states(stadium(0.75) + circle({0.2, 0.1}, 0.35), "start=-1,0.2,0.6,0.8 time=12 every=12")
          .back();
  for (const char* method : {"exact", "impulse", "reverse"}) {
    const TraceRow disk =
        states(spheres(fmt::format("method = '{}'\ndt = 0.1", method)) + stadium(1) +
                   circle({0.2, 0.1}, 0.1) + ball({-1, 0.2}, {0.6, 0.8}, 0.25),
               "time=12")
            .back();
    EXPECT_NEAR(disk.x, particle.x, 1e-9) << method;
    EXPECT_NEAR(disk.vy, particle.vy, 1e-9) << method;
  }
}

TEST(ADisk, BouncesOffTheEndOfAWall) {
  const TraceRow row =
      states(spheres("box = [20, 20]") + segment({0, 0}, {0, -5}) + ball({-3, 0.6}, {1, 0}, 1),
             "collisions=1")
          .back();
  // The faces of a thin wall lie two skins of the table apart from it.
  EXPECT_NEAR(row.x, -0.8, 4 * 16 * 0x1p-48);
  EXPECT_NEAR(row.vx, 1 - 2 * 0.64, 4 * 16 * 0x1p-48);
}

TEST(ADisk, SlidesOnRoundAnInelasticRim) {
  const Result result = run(Scene::parse(spheres("wall_restitution = 0") + circle({0, 0}, 1) +
                                         ball({0, 0.5}, {1, 0}, 0.1)),
                            options("time=20"));
  EXPECT_EQ(result.counts.completed, 1);
  // The first bounce keeps the angular momentum, as does each after it.
  EXPECT_NEAR(result.estimate("energy_drift").value, 1 - 0.25 / 0.81, 1e-5);
}

TEST(ADisk, DoesNotCreepThroughARim) {
  for (const char* rules :
       {"", "wall_restitution = 0.5", "wall_restitution = 0.5\nmethod = 'impulse'\ndt = 0.01"}) {
    for (const auto& [start, words] : {std::pair{1.0, "time=1000 precision=f32"},
                                       {1.79, "time=1000 precision=f32"},
                                       {1.8, "time=5"}}) {
      const TraceRow row =
          states(spheres(rules) + circle({0, 0}, 2) + ball({start, 0}, {0, 1}, 0.2), words).back();
      EXPECT_LT(std::hypot(row.x, row.y), 1.8001) << rules << words;
      EXPECT_GE(row.t, 5);
    }
  }
}

TEST(AGas, ThatIsPressedAgainstARimLetsItsTimePass) {
  const Scene scene =
      Scene::parse(spheres("restitution = 0.3\nwall_restitution = 0.3") + stadium(2) +
                   balls("count = 30\nradius = 0.25\ntemperature = 1"));
  EXPECT_EQ(run(scene, options("members=4 time=100")).counts.completed, 4);
}

TEST(AGas, StaysInItsTableAndKeepsItsEnergy) {
  const std::string star =
      "[[obstacle]]\ntype = 'polygon'\nvertices = [[2, 0], [0.4, 0.4], [0, 2], [-0.4, 0.4], [-2, "
      "0], [0, -1]]\n";
  for (const std::string& table :
       {stadium(1), star, spheres("box = [3, 2]\nperiodic = true") + circle({1.4, 0.9}, 0.5),
        stadium(1) + arc({0, 0}, 0.5, 0, 4) + segment({1, -1}, {1.2, 0.3})}) {
    for (const char* precision : {"f64", "f32"}) {
      const Result result =
          run(Scene::parse(table +
                           balls("count = 12\nradius = [0.02, 0.12]\nmass = [1, 30]\nspeed = 1")),
              options(fmt::format("members=100 collisions=3000 precision={}", precision)));
      EXPECT_EQ(result.counts.completed, 100) << table << precision;
      EXPECT_LT(result.estimate("energy_drift").value, precision[1] == '6' ? 1e-12 : 1e-3);
    }
  }
}

TEST(ASteppedDisk, MeetsAWallJustBeforeTheEndOfItsCell) {
  for (const double dt : {0.1, 1.0, 9.0}) {
    const std::string world = fmt::format("dt = {}\nbox = [10, 10]\nperiodic = true\n", dt) +
                              ball({4.03, 0}, {2, 0}, 0.02) + segment({4.9, -1}, {4.9, 1});
    EXPECT_NEAR(states(spheres("method = 'impulse'\n" + world), "time=18").back().x,
                states(spheres(world), "time=18").back().x, 1e-11);
  }
}

TEST(Places, OnTheTangentsOfACircleAreInTheTable) {
  const Scene scene =
      Scene::parse(spheres("box = [10, 10]") + circle({0, 0}, 1.5) + balls("radius = 0.1"));
  Random random(0);
  ListedStarts starts;
  while (starts.rows.size() < 100'000) {
    const Place place{random.between(-4.8, 4.8), random.between(-4.8, 4.8)};
    if (length(place) > 1.61) starts.rows.push_back({place.x, place.y, 1, 0});
  }
  EXPECT_EQ(
      run(scene, {.time = 1e-3, .starts = starts, .precision = Precision::kF32}).counts.completed,
      100'000);
}

TEST(Places, AreDrawnEvenlyAroundAThinWall) {
  const Scene scene =
      Scene::parse(spheres("box = [8, 8]") + segment({0, 1}, {0, 3}) + balls("radius = 1e-3"));
  const Result result = run(scene, options("members=40000 time=1 observe=density bins=4"));
  for (const double density : values_of<double>(result.array("density")))
    EXPECT_NEAR(64 * density, 1, 0.08);
}

TEST(Doors, TakeASteppedBallNextToTheirCorner) {
  const std::string pit =
      "[[obstacle]]\ntype = 'polygon'\nvertices = [[-0.005, 0], [0.2, 0], [0.2, -2], [-0.005, "
      "-2]]\nsurface = 'door'\n";
  EXPECT_EQ(states(spheres("method = 'impulse'\ndt = 0.3\nbox = [10, 10]") + pit +
                       ball({-3, 1.5}, {2, -1}, 0.1),
                   "steps=7 precision=f32")
                .back()
                .door,
            1);
}

TEST(Doors, TakeBallsThatFitThem) {
  for (const char* method : {"exact", "impulse"}) {
    const std::string table =
        spheres(fmt::format("box = [4, 4]\nmethod = '{}'\ndt = 0.07", method)) +
        door({2, -0.3}, {2, 0.3});
    const TraceRow small = states(table + ball({0, 0}, {1, 0}, 0.2), "time=3").back();
    EXPECT_NEAR(small.x, 2, 1e-14);
    EXPECT_EQ(small.door, 1);
    EXPECT_EQ(states(table + ball({0, 0}, {1, 0}, 0.5), "time=3").back().door, 0);

    const Result gas = run(Scene::parse(table + balls("count = 5\nradius = 0.1\nspeed = 1")),
                           options("members=20 time=1e5"));
    EXPECT_EQ(gas.counts.escaped, 20);
    EXPECT_EQ(gas.estimate("balls_escaped").value, 5);
  }
}

}  // namespace
}  // namespace carom::test
