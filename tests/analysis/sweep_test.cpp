#include <gmock/gmock.h>

#include "host/report/json.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

using ::testing::ElementsAre;
using Command = Result (*)(const Scene&, const Options&);

/// What a summary has in common with that of a point, but for its arrays.
Json findings(Result result) {
  result.arrays.clear();
  Json json = Json::parse(report::as_json(result));
  json.erase("timing");
  json.erase("provenance");
  return json;
}

void expect_points_as_their_own_runs(Command command, const char* name, const std::string& words,
                                     const std::string& sweeps) {
  const Result whole = command(Scene::load(name), options(words + " " + sweeps));
  u64 collisions = 0;
  for (const Result& point : whole.sweep) {
    Scene scene = Scene::load(name);
    for (const std::string& swept : whole.provenance.swept)
      scene.set(swept, fmt::format("{}", point.provenance.parameters.at(swept)));
    const Result own = command(scene, options(words));
    EXPECT_EQ(findings(point), findings(own)) << name;
    for (const Array& array : point.arrays)
      EXPECT_TRUE(array.values == own.array(array.name).values) << array.name;
    collisions += own.counts.collisions;
  }
  EXPECT_GT(whole.sweep.size(), 1);
  EXPECT_EQ(whole.counts.collisions, collisions);
}

TEST(Sweep, GivesEachPointTheResultsOfItsOwnRun) {
  expect_points_as_their_own_runs(run, "stadium", "members=70 observe=boundary-map,recurrence",
                                  "sweep=l=0:1:3 sweep=w=1,2");
  expect_points_as_their_own_runs(run, "polygon", "members=33 observe=lyapunov threads=3",
                                  "sweep=n=3,4,200");
  expect_points_as_their_own_runs(run, "two-door-sinai", "starts=grid:10 observe=escape",
                                  "sweep=h=0.1:0.9:3");
  expect_points_as_their_own_runs(run, "antidot", "members=50 time=30 observe=diffusion",
                                  "sweep=omega=-1:1:3");
  expect_points_as_their_own_runs(portion, "mushroom", "members=100 collisions=500",
                                  "sweep=w=0.2:2:4");
  expect_points_as_their_own_runs(portion, "mushroom", "start=0,0.5,0.6,0.8 box=0.1",
                                  "sweep=w=0.2,1");
  expect_points_as_their_own_runs(portion, "mushroom", "starts=boundary members=5 box=0.1",
                                  "sweep=w=0.2,1");
  expect_points_as_their_own_runs(validate, "limacon", "members=20 collisions=20",
                                  "sweep=e=0.1,0.9");
}

TEST(Sweep, OfSeveralParametersChangesTheLastFastest) {
  const Result whole =
      run(Scene::load("rectangle"), options("members=1 sweep=width=1,2 sweep=height=3:5:3"));
  std::vector<double> areas;
  areas.reserve(whole.sweep.size());
  for (const Result& point : whole.sweep)
    areas.push_back(point.provenance.parameters.at("width") *
                    point.provenance.parameters.at("height"));
  EXPECT_THAT(areas, ElementsAre(3, 4, 5, 6, 8, 10));
}

TEST(Sweep, TakesTheDecimalsThatWereMeant) {
  const auto values = [](const std::string& range) {
    return options("sweep=a=" + range).sweeps.at(0).values;
  };
  EXPECT_THAT(values("0.1:0.7:7"), ElementsAre(0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7));
  EXPECT_THAT(values("0.2:-0.1:4"), ElementsAre(0.2, 0.1, 0, -0.1));
  EXPECT_THAT(values("0:1:4"), ElementsAre(0, 1.0 / 3, 2.0 / 3, 1));
  EXPECT_THAT(values("pi/2:9:1"), ElementsAre(std::acos(0)));
}

TEST(Sweep, InBatchesKeepsItsOrder) {
  // Each point's bitmaps take a quarter of a batch.
  const Result whole =
      portion(Scene::load("circle"),
              options("starts=boundary members=2e5 box=0.05 collisions=1 sweep=r=1:1.0005:6"));
  ASSERT_EQ(whole.sweep.size(), 6);
  EXPECT_EQ(whole.sweep.back().provenance.parameters.at("r"), 1.0005);
  EXPECT_EQ(whole.counts.members, 1'200'000);
}

TEST(Sweep, IsCheckedWholeBeforeAnyWork) {
  const auto refused = [](const std::string& words, const char* cause) {
    Options given = options(words);
    given.on_start = [](const Provenance& /*run*/) { ADD_FAILURE(); };
    EXPECT_INPUT_ERROR(run(Scene::load("sinai"), given), cause);
  };
  refused("sweep=r=0.1,0.2,0.9,0.3", "at r=0.9: ");
  refused("sweep=radius=0.1:0.2:2", "radius");
  refused("sweep=r=0.1,0.2 sweep=r=0.3", "swept twice");
  refused("sweep=r=0.1:0.2:1000 sweep=width=1:2:2000", "1048576 points");
  refused("sweep=r=0.1:0.2:1e5 observe=density", "4 GiB");
  for (const std::string range : {"r", "r=", "r=1:2", "r=1:2:0", "r=1:2:2.5", "r=1,x"})
    EXPECT_INPUT_ERROR(options("sweep=" + range), "name=from:to:count");
}

}  // namespace
}  // namespace carom::test
