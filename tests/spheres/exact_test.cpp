#include "tests/support/estimates.hpp"
#include "tests/support/worlds.hpp"

namespace carom::test {
namespace {

std::string world_of(const Json& inputs) {
  std::string text = spheres(
      fmt::format("box = {}\nrestitution = {}\nwall_restitution = {}", inputs.at("box").dump(),
                  inputs.at("pair_restitution").dump(), inputs.at("wall_restitution").dump()));
  for (std::size_t i = 0; i < inputs.at("radii").size(); ++i) {
    text += balls(fmt::format("position = {}\nvelocity = {}\nradius = {}\nmass = {}",
                              inputs.at("positions")[i].dump(), inputs.at("velocities")[i].dump(),
                              inputs.at("radii")[i].dump(), inputs.at("masses")[i].dump()));
  }
  return text;
}

TEST(HardSpheres, TakeTheReferenceEvents) {
  for (const Json& known : reference_cases("hard_spheres.json")) {
    const double tolerance = known.at("abs_tolerance_events");
    int count = 0;
    for (const Json& event : known.at("first_events")) {
      const auto rows = states(world_of(known.at("inputs")), fmt::format("collisions={}", ++count));
      EXPECT_NEAR(rows.front().t, event.at("time"), tolerance);
      for (const std::string body : {"i", "j"}) {
        if (!event.contains(body)) continue;
        const TraceRow& row = rows.at(event.at(body));
        expect_near({row.vx, row.vy, row.vz}, event.at("velocity_" + body + "_after"), tolerance);
      }
    }
  }
}

TEST(HardSpheres, EndInTheReferenceStates) {
  for (const Json& known : reference_cases("hard_spheres.json")) {
    const Json& end = known.at("final");
    const Scene scene = Scene::parse(world_of(known.at("inputs")));
    const std::string words = "time=" + known.at("inputs").at("end_time").dump();
    expect_states(states(scene, words), end.at("positions"), end.at("velocities"),
                  known.at("abs_tolerance_final"));
    EXPECT_EQ(run(scene, options(words)).counts.collisions,
              end.at("pair_events").get<u64>() + end.at("wall_events").get<u64>());
  }
}

std::string row_of_touching_balls(int count) {
  std::string text = ball({-2, 0}, {1, 0}, 0.5);
  for (int i = 0; i < count; ++i) text += ball({1.0 * i, 0}, {0, 0}, 0.5);
  return text;
}

TEST(Contacts, AtOneInstantMakeNewtonsCradle) {
  const auto rows = states(row_of_touching_balls(6), "time=3");
  for (const TraceRow& row : rows) EXPECT_NEAR(row.vx, row.body == 6 ? 1 : 0, 1e-14);
  EXPECT_NEAR(rows.back().x, 7, 1e-13);
}

TEST(Contacts, AtOneInstantDoNotDependOnRounding) {
  const auto speeds = [](double radius) {
    std::string text = spheres("restitution = 0.5") + ball({-5 * radius, 0}, {radius, 0}, radius);
    for (int i = 0; i < 4; ++i) text += ball({2 * radius * i, 0}, {}, radius);
    return states(text, "time=9");
  };
  for (const double radius : {0.03, 0.3, 7.1}) {
    for (std::size_t i = 0; i < 5; ++i)
      EXPECT_NEAR(speeds(radius)[i].vx / radius, speeds(1)[i].vx, 1e-12);
  }
}

TEST(Contacts, AtATangentDoNothing) {
  EXPECT_EQ(
      run(Scene::parse(ball({-2, 1}, {1, 0}, 0.5) + ball({0, 0}, {0, 0}, 0.5)), options("time=9"))
          .counts.collisions,
      0);
}

TEST(Contacts, ReachRoundAPeriodicBox) {
  const auto rows = states(spheres("box = [10, 10]\nperiodic = true") + ball({4, 0}, {1, 0}, 0.5) +
                               ball({-4.5, 0}, {0, 0}, 0.5),
                           "time=7");
  EXPECT_NEAR(rows[0].x, 4.5, 1e-14);
  EXPECT_NEAR(rows[1].x, 2, 1e-14);
}

TEST(Collapse, EndsWithARowMovingAsOne) {
  for (const char* precision : {"f64", "f32"}) {
    const auto rows = states(spheres("restitution = 0") + row_of_touching_balls(9),
                             fmt::format("time=5 precision={}", precision));
    for (const TraceRow& row : rows) EXPECT_NEAR(row.vx, 0.1, precision[1] == '6' ? 1e-5 : 1e-3);
  }
}

TEST(Collapse, OfALongRowEnds) {
  for (const TraceRow& row :
       states(spheres("restitution = 0") + row_of_touching_balls(49), "time=5")) {
    EXPECT_EQ(row.t, 5);
    EXPECT_NEAR(row.vx, 0.02, 0.01);
  }
}

TEST(Collapse, InAGranularGasLetsItsTimePass) {
  for (const char* words : {"precision=f64", "precision=f32"}) {
    const Result result =
        run(Scene::parse(spheres("box = [14, 14]\nrestitution = 0.1\nwall_restitution = 0.5") +
                         balls("count = 60\nradius = 0.5\nspeed = 1")),
            options(fmt::format("members=10 time=100 {}", words)));
    EXPECT_EQ(result.counts.completed, 10);
    EXPECT_GT(result.estimate("energy_drift").value, 0.99);
  }
}

TEST(Jams, AndWorldsWithNoMoreCollisionsSettle) {
  const std::string wedged =
      spheres("box = [2, 3]") + ball({-0.5, 0}, {1, 0}, 0.5) + ball({0.5, 0}, {0, 0}, 0.5);
  EXPECT_EQ(run(Scene::parse(wedged), options("time=1")).counts.settled, 1);
  EXPECT_EQ(run(Scene::parse(row_of_touching_balls(2))).counts.settled, 1);
  const std::string abreast = spheres("box = [9, 9]\nperiodic = true") + ball({0, 0}, {1, 0}, 0.5) +
                              ball({0, 2}, {2, 0}, 0.5);
  EXPECT_EQ(run(Scene::parse(abreast)).counts.settled, 1);
}

TEST(Colours, PassFromTheFasterBallUnderEveryMethod) {
  for (const char* method : {"exact", "impulse", "reverse"}) {
    const std::string pair =
        ball({0, 0}, {1, 0}, 0.5, "colour = 7") + ball({3, 0}, {-2, 0}, 0.5, "colour = -4");
    const std::string rules = fmt::format("method = '{}'\ndt = 0.01\n", method);
    for (const TraceRow& row : states(spheres(rules) + pair, "time=2")) EXPECT_EQ(row.colour, -4);
    EXPECT_EQ(
        states(spheres(rules + "colour_transfer = false").append(pair), "time=2").front().colour,
        7);
    const Result result =
        run(Scene::parse(spheres(rules) + pair), options("time=2 observe=colours"));
    EXPECT_NEAR(result.estimate("mean_consensus_time").value, 2.0 / 3, 0.01);
    EXPECT_EQ(result.estimate("consensus_fraction").value, 1);
    EXPECT_EQ(result.sheet("colour_shares").rows.front().back(), 0.5);
    EXPECT_EQ(result.sheet("colour_shares").rows.back().back(), 0);
  }
}

TEST(Units, ChangeNothingButTheScale) {
  const auto gas = [](double length, double speed, double mass) {
    return run(Scene::parse(spheres(fmt::format("box = [{0}, {0}, {0}]", 9 * length)) +
                            balls(fmt::format("count = 20\nradius = {}\nspeed = {}\nmass = {}",
                                              length, speed, mass))),
               {.members = 5, .time = 30 * length / speed, .precision = Precision::kF32});
  };
  EXPECT_EQ(gas(1, 1, 1).digest, gas(0x1p-33, 0x1p9, 0x1p-86).digest);
}

}  // namespace
}  // namespace carom::test
