#include "tests/support/expect_error.hpp"
#include "tests/support/results.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/worlds.hpp"

namespace carom::test {
namespace {

void expect_refused(const std::string& text, const std::string& words, const std::string& cause) {
  EXPECT_INPUT_ERROR(run(Scene::parse(text), options(words)), cause) << text;
}

TEST(BadWorlds, WhoseBallsDoNotFitAreRefused) {
  const std::string box = spheres("box = [4, 4]");
  expect_refused(box + ball({0, 0}, {}, 0.5) + ball({0.9, 0}, {}, 0.5), "",
                 "scene:8: ball 1 overlaps ball 0 (scene:3)");
  expect_refused(
      spheres("box = [4, 4]\nperiodic = true") + ball({1.9, 0}, {}, 0.5) + ball({-1.9, 4}, {}, 0.5),
      "", "overlaps ball 0");
  expect_refused(box + ball({1.6, 0}, {}, 0.5), "", "ball 0 does not fit the box");
  expect_refused(box + ball({0, 0}, {}, 2.5), "", "a ball of radius 2.5 does not fit the box");
  expect_refused(box + circle({0, 0}, 1) + ball({1.2, 0}, {}, 0.3), "",
                 "ball 0 overlaps obstacle 0");
  expect_refused(box + circle({0, 0}, 1) + ball({0.2, 0}, {}, 0.3), "", "inside an obstacle");
  expect_refused(circle({0, 0}, 1) + ball({5, 0}, {}, 0.3), "", "outside the table");
  expect_refused(circle({0, 0}, 1) + ball({0, 0}, {1, 0}, 1), "", "overlaps obstacle 0");
  for (const int count : {18, 4096})
    expect_refused(box + balls(fmt::format("count = {}\nradius = 0.5", count)), "",
                   "too dense to place");
  expect_refused(spheres("box = [17, 17, 17]") + balls("count = 4096\nradius = [0.3, 0.8]"), "",
                 "too dense to place");
}

TEST(BadWorlds, GetTheirCauseNamed) {
  const std::string one = ball({0, 0}, {1, 0}, 0.5);
  expect_refused(spheres("box = [4, 4, 4]") + one, "",
                 "has 2 dimensions, but the world so far has 3");
  expect_refused(spheres("method = 'impulse'") + one, "", "needs the key 'dt'");
  expect_refused(spheres("method = 'reverse'\ndt = 1\nrestitution = 0.5") + one, "", "must be 1");
  expect_refused(spheres("periodic = true") + one, "", "needs a 'box'");
  expect_refused(spheres("box = [4, 4]"), "", "at least one [[ball]]");
  expect_refused(balls("radius = 1"), "", "needs a 'position'");
  expect_refused(balls("radius = 1\ncount = 5000"), "", "from 0 to 4096");
  expect_refused(one + "speed = 1", "", "both give the velocity");
  expect_refused(one + "colour = 0.5", "", "a colour is a whole number");
  expect_refused(one + ellipse({0, 0}, {3, 2}, 0), "", "made of lines and circles");
  expect_refused(one, "steps=5", "takes no steps");
  expect_refused(one, "observe=lyapunov", "is for single particles");
  expect_refused(one, "starts=boundary", "a world starts as its scene says");
  expect_refused(Scene::load("stadium").text(), "observe=speeds", "is for worlds of balls");
  EXPECT_INPUT_ERROR(portion(Scene::parse(one)), "is for single particles");
  EXPECT_INPUT_ERROR(states(Scene::load("pool"), "every=0.01"), "a whole number of steps");
}

TEST(Files, OfBallsCarryOnATrace) {
  const TempFolder folder;
  folder.write("gas.toml", spheres("box = [9, 9, 9]") +
                               balls("count = 9\nradius = [0.3, 1]\nmass = [1, 5]\nspeed = 1"));
  folder.write("on.toml", spheres("box = [9, 9, 9]") + balls("file = 'state.csv'"));
  ASSERT_EQ(shell("carom trace gas.toml --time 5 > state.csv", folder).status, 0);
  EXPECT_THAT(text_of(folder.path() / "state.csv"),
              ::testing::StartsWith("t,body,x,y,z,vx,vy,vz,colour,radius,mass,door\n5,0,"));
  const auto whole = states(Scene::load(folder.path() / "gas.toml"), "time=12");
  const auto continued = states(Scene::load(folder.path() / "on.toml"), "time=7");
  for (std::size_t i = 0; i < whole.size(); ++i) {
    EXPECT_NEAR(continued.at(i).z, whole[i].z, 1e-9);
    EXPECT_EQ(continued.at(i).colour, whole[i].colour);
  }
}

TEST(Files, OfStartsGiveManyWorlds) {
  const TempFolder folder;
  const Scene scene = Scene::parse(spheres("box = [20, 20]") + balls("count = 2\nradius = 0.5"));
  const auto with = [&](const char* rows) {
    return options("time=2 starts=" + folder.write("starts.csv", rows).string());
  };
  const Array ends = run(scene, with("0,0,1,0\n2,0,0,0\n0,0,0,1\n2,0,0,0\n")).array("final_states");
  ASSERT_EQ(shape_of(ends), (std::vector<std::size_t>{2, 2, 10}));
  EXPECT_NEAR(values_of<double>(ends)[10], 3, 1e-14);
  EXPECT_EQ(values_of<double>(ends)[21], 2);
  EXPECT_INPUT_ERROR(run(scene, with("0,0,1,0\n2,0,0,0\n0,0,0,1\n")),
                     "a row for each of its 2 balls");
  EXPECT_INPUT_ERROR(run(scene, with("x,y,z,vx,vy,vz\n0,0,1,0,0,0\n2,0,0,0,0,0\n")),
                     "has three dimensions");
  EXPECT_INPUT_ERROR(run(scene, with("0,0,1,0\n2,0,0,0\n0,0,0,1\n0.5,0,0,0\n")),
                     "in world 1, ball 1 overlaps ball 0");
}

}  // namespace
}  // namespace carom::test
