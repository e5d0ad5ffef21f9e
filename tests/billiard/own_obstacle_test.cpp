#include <gmock/gmock.h>

#include "host/engine/job.hpp"
#include "tests/support/estimates.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/hard_tables.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

const Scene& own_stadium() {
  static const Scene scene = Scene::parse(rich_tables().at("own_stadium"));
  return scene;
}

TEST(OwnObstacle, IsSearchedByItsOwnCodeWhileItIsWhole) {
  for (const std::string precision : {"f64", "f32"}) {
    const Options given = options("precision=" + precision);
    EXPECT_EQ(engine::Job(own_stadium(), given).geometry.wholes.size(), 2);
    EXPECT_EQ(
        engine::Job(Scene::parse(rich_tables().at("own_baffle")), given).geometry.wholes.size(), 0);
  }
}

TEST(OwnObstacle, GivesTheOrbitsOfTheBuiltInShape) {
  for (const std::string& extra : {std::string(), field(-1.5)}) {
    const Options given = options("collisions=6 member=3");
    const auto expected = rows_of(Scene::parse(extra + Scene::load("stadium").text()), given);
    const auto rows = rows_of(Scene::parse(extra + own_stadium().text()), given);
    ASSERT_EQ(rows.size(), expected.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      EXPECT_NEAR(rows[i].t, expected[i].t, 1e-11);
      EXPECT_NEAR(rows[i].arc_length, expected[i].arc_length, 1e-11);
      EXPECT_NEAR(rows[i].sin_phi, expected[i].sin_phi, 1e-11);
      EXPECT_EQ(rows[i].obstacle, expected[i].obstacle);
    }
  }
}

TEST(OwnObstacle, ServesEveryAnalysis) {
  const Options given = options("members=2000 observe=lyapunov,boundary-map,density,flight-times");
  const Estimate expected = run(Scene::load("stadium"), given).estimate("lyapunov");
  EXPECT_TRUE(agrees(run(own_stadium(), given).estimate("lyapunov"), expected.value,
                     expected.error.value()));
  const Result covered =
      portion(own_stadium(), options("start=0.3,0.4,0.8,0.6 box=0.1 collisions=1e6"));
  EXPECT_GT(covered.estimate("phase_space_portion").value, 0.999);
}

TEST(OwnObstacle, MayHaveALawOfItsOwn) {
  // With one disk the formula serves, and with two that overlap their patches do.
  for (const std::string& more : {std::string(), rough_disk({0.7, 0.5}, 0.2, 1)}) {
    const auto rows = rows_of(Scene::parse(unit_square() + rough_disk({0.5, 0.5}, 0.2, 1) + more),
                              options("start=0.1,0.6,1,0 collisions=1"));
    EXPECT_NEAR(rows.front().vx, -1, 1e-15);
  }
  const std::string mirror = unit_square() + rough_disk({0.5, 0.5}, 0.2, 1) + "surface = 'mirror'";
  EXPECT_NEAR(rows_of(Scene::parse(mirror), options("start=0.1,0.6,1,0")).front().vx, -0.5, 1e-14);
}

TEST(OwnObstacle, HasItsKeysChecked) {
  const auto load = [](const std::string& text) { run(Scene::parse(text), options("members=1")); };
  EXPECT_INPUT_ERROR(load(half_disk({0, 0}, -1, {1, 0})), "'radius' must be positive");
  EXPECT_INPUT_ERROR(load(half_disk({0, 0}, 1, {0, 0})), "obstacle 0: the curve is not finite");
  EXPECT_INPUT_ERROR(load(half_disk({0, 0}, 1, {1, 0}) + "radios = 1"), "radius");
}

}  // namespace
}  // namespace carom::test
