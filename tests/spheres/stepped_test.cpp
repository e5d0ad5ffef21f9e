#include "tests/support/estimates.hpp"
#include "tests/support/worlds.hpp"

namespace carom::test {
namespace {

TEST(Reverse, GivesTheStatesOfItsOriginal) {
  const Json known = reference_case("box.json", "twelve");
  for (const Json& snapshot : known.at("snapshots")) {
    const auto rows = states(example("box/twelve.toml"), "steps=" + snapshot.at("step").dump());
    expect_states(rows, snapshot.at("positions"), snapshot.at("velocities"), 0);
    for (const TraceRow& row : rows) EXPECT_EQ(row.colour, snapshot.at("colour_ids").at(row.body));
  }
}

TEST(Impulse, GivesThePoolExamplesStatesLossesAndGradients) {
  const Json known = reference_case("pool.json", "shots");
  for (const Json& shot : known.at("shots")) {
    for (const char* loss : {"position_loss", "velocity_loss"}) {
      Scene scene = pool_with(loss);
      scene.set("x0", shot.at("x0")[0].get<double>());
      scene.set("y0", shot.at("x0")[1].get<double>());
      scene.set("vx0", shot.at("v0")[0].get<double>());
      scene.set("vy0", shot.at("v0")[1].get<double>());
      expect_states(states(scene, ""), shot.at("final_positions"), shot.at("final_velocities"),
                    1e-10);
      const Result result = run(scene, options("gradient=x0,y0,vx0,vy0"));
      const auto by = [&](const char* name) {
        return result.estimate(fmt::format("gradient[{}]", name)).value;
      };
      EXPECT_EQ(result.counts.collisions, shot.at("pair_impulses"));
      EXPECT_NEAR(result.estimate("loss").value, shot.at(loss).at("loss"), 1e-10);
      expect_near({by("x0"), by("y0")}, shot.at(loss).at("grad_x0"), 1e-8);
      expect_near({by("vx0"), by("vy0")}, shot.at(loss).at("grad_v0"), 1e-8);
    }
  }
}

TEST(Impulse, GivesTheLandscapeOverAngles) {
  const Json known = reference_case("pool.json", "angles");
  for (const char* loss : {"position_loss", "velocity_loss"}) {
    const Result result = run(pool_with(loss), {.sweeps = {{"angle", known.at("angles")}}});
    for (std::size_t i = 0; i < result.sweep.size(); ++i)
      EXPECT_NEAR(result.sweep[i].estimate("loss").value, known.at(loss).at(i), 1e-10);
  }
}

/// Head on, the correction for the time of impact is exact.
TEST(Impulse, AgreesWithExactCollisionsOnALine) {
  const std::string line =
      balls("position = [-1, -1, -1]\nvelocity = [1, 1, 1]\nradius = 0.3\nmass = 3") +
      balls("position = [1, 1, 1]\nradius = 0.5\nmass = 0.7");
  const std::string rules =
      "dt = 0.0037\nbox = [6, 6, 6]\nrestitution = 0.9\nwall_restitution = 0.7\n";
  const auto exact = states(spheres(rules) + line, "time=11.1");
  const auto stepped = states(spheres(rules + "method = 'impulse'") + line, "time=11.1");
  for (std::size_t i = 0; i < 2; ++i) {
    EXPECT_NEAR(stepped[i].z, exact[i].z, 1e-11);
    EXPECT_NEAR(stepped[i].vz, exact[i].vz, 1e-11);
  }
  EXPECT_NE(exact[0].vz, 1);
}

/// Its checks compare skipped steps with all pairs, and exact worlds with long double.
class RandomWorld : public ::testing::TestWithParam<int> {};

TEST_P(RandomWorld, Validates) {
  Random random(static_cast<u64>(GetParam()));
  const std::string method =
      std::array{"exact", "impulse", "reverse"}.at(static_cast<std::size_t>(GetParam() % 3));
  const bool is_flat = random.coin();
  const double side = random.between(8, 16);
  const std::size_t count = GetParam() % 8 == 0 ? 400 : 2 + random.below(30);
  const double radius = count == 400 ? 0.1 : random.between(0.1, 0.45);
  const double restitution = method == "reverse" || random.coin() ? 1 : random.between(0.3, 1);
  std::string text =
      spheres(fmt::format("method = '{}'\ndt = {}\nbox = [{}, 9{}]\nperiodic = {}\nrestitution = "
                          "{}\nwall_restitution = {}",
                          method, random.between(0.005, 0.1), side, is_flat ? "" : ", 3",
                          random.coin(), restitution, restitution)) +
      balls(fmt::format("count = {}\nradius = [{}, {}]\nmass = [1, 4]\nspeed = [0, 2]", count,
                        radius / 3, radius));
  if (is_flat && random.coin())
    text += door({2, 1}, {3, -1}) + circle({random.between(-4, 4), 4}, 1.2) +
            arc({0, -1}, 2, 3.3, 6) + segment({-3, 0}, {-2, 2});
  const std::string words =
      fmt::format("members=4 time=30 precision={}", GetParam() % 4 == 1 ? "f32" : "f64");
  EXPECT_TRUE(succeeded(validate(Scene::parse(text), options(words)))) << text << words;
}

INSTANTIATE_TEST_SUITE_P(Spheres, RandomWorld, ::testing::Range(0, 60));

TEST(Samples, ChangeNoBitOfARun) {
  for (const Scene& scene : {Scene::load("hard-disks"), example("box/fury.toml")}) {
    const std::string words = "members=2 time=15 observe=";
    EXPECT_EQ(run(scene, options(words)).digest,
              run(scene, options(words + "speeds,colours")).digest);
    const auto rows = states(scene, "member=1 time=15 every=5");
    const auto earlier = states(scene, "member=1 time=10");
    ASSERT_EQ(rows.size(), 3 * earlier.size());
    for (std::size_t i = 0; i < earlier.size(); ++i) {
      EXPECT_DOUBLE_EQ(rows[earlier.size() + i].t, 10);
      EXPECT_EQ(rows[earlier.size() + i].x, earlier[i].x);
    }
  }
}

}  // namespace
}  // namespace carom::test
