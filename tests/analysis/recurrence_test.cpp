#include <gmock/gmock.h>

#include <numeric>

#include "carom/math/elementary.hpp"
#include "tests/support/estimates.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/results.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr double kStadiumArea = 1 + kPi / 4;
constexpr double kLorentzArea = 1 - kPi / 16;

Estimate mean_return(const char* scene, const std::string& words) {
  return run(Scene::load(scene), options("members=1e4 " + words)).estimate("mean_recurrence_time");
}

TEST(Recurrence, ToABoxOfTheMapTakesKacsTime) {
  const Result result =
      run(Scene::load("sinai"),
          options("members=1e4 collisions=2000 region=boundary:0.2,1.2,-0.5,0.1"));
  const double share = 0.3 / (4 + kPi / 2);
  EXPECT_TRUE(agrees(result.estimate("mean_recurrence_collisions"), 1 / share));
  EXPECT_TRUE(agrees(result.estimate("mean_recurrence_time"),
                     result.estimate("santalo_mean_free_time").value / share));
  EXPECT_TRUE(agrees(run(Scene::load("sinai"), options("members=1e4 observe=recurrence"))
                         .estimate("mean_recurrence_collisions"),
                     10.0));
}

// The flux into a convex region is its perimeter over π times the table's area.
TEST(Recurrence, ToARegionOfSpaceTakesKacsTime) {
  EXPECT_TRUE(
      agrees(mean_return("stadium", "time=2000 region=disk:1.1,0.5,0.2"), kStadiumArea / 0.4));
  EXPECT_TRUE(agrees(mean_return("stadium", "time=2000 region=box:0,0,1,0.5 precision=f32"),
                     kPi * kStadiumArea / 2));
  EXPECT_TRUE(agrees(mean_return("lorentz", "time=1000 region=disk:7,-3,0.2"), kLorentzArea / 0.4));
  const Scene magnetic = Scene::parse(field(0.75) + Scene::load("lorentz").text());
  EXPECT_TRUE(agrees(run(magnetic, options("members=4000 time=1000 region=box:-0.1,-0.2,0.1,0.2"))
                         .estimate("mean_recurrence_time"),
                     kPi * kLorentzArea / 1.2));
}

TEST(Recurrence, OfAPeriodicOrbitIsItsPeriod) {
  const Result result = run(Scene::load("rectangle"),
                            options("start=0.5,0.5,0,2 collisions=101 region=boundary:0,1"));
  EXPECT_EQ(result.estimate("mean_recurrence_time").value, 1);
  EXPECT_THAT(values_of<std::uint64_t>(result.array("recurrence_collisions")), ElementsAre(0, 25));
  EXPECT_THAT(result.array("recurrence_collisions").axes.at(0).edges, ElementsAre(0, 1, 2));
}

TEST(Recurrence, SaysWhenTheRunCutsReturnsShort) {
  EXPECT_THAT(mean_return("stadium", "collisions=50 region=boundary:0,0.05").note,
              HasSubstr("lower bound"));
}

void expect_uniform_flux(const Scene& scene, const std::string& words, double crossings) {
  const Result result = run(scene, options("members=2e5 time=20 bins=3x4 " + words));
  // A member crosses a few times, which at most triples the spread of independent counts.
  for (const std::uint64_t count : values_of<std::uint64_t>(result.array("section")))
    EXPECT_NEAR(static_cast<double>(count), 4e6 * crossings / 12,
                3 * 4 * std::sqrt(4e6 * crossings / 12))
        << words;
}

TEST(Section, IsUniformInPlaceAndSine) {
  expect_uniform_flux(Scene::load("stadium"), "section=0.2,0.1,0.8,0.9", 1 / (kPi * kStadiumArea));
  expect_uniform_flux(Scene::parse(field(1) + Scene::load("stadium").text()), "section=0.5,1,0.5,0",
                      1 / (kPi * kStadiumArea));
}

TEST(Section, CountsOnceAlongAWallOrTheSideOfACell) {
  for (const std::string precision : {" precision=f64", " precision=f32"}) {
    expect_uniform_flux(Scene::load("stadium"), "section=0,0,1,0" + precision,
                        1 / (kPi * kStadiumArea));
    expect_uniform_flux(Scene::load("lorentz"), "section=0,0.5,0,1.5" + precision,
                        1 / (kPi * kLorentzArea));
  }
}

TEST(Section, IsTracedPointByPoint) {
  const std::vector<TraceRow> rows =
      rows_of(Scene::load("rectangle"), options("start=0.1,0.1,4,3 time=1 section=0.5,1,0.5,0"));
  ASSERT_EQ(rows.size(), 2);
  EXPECT_NEAR(rows[0].t, 0.1, 1e-13);
  EXPECT_NEAR(rows[1].t, 0.6, 1e-13);
  EXPECT_NEAR(rows[1].y, 0.1, 1e-13);
  EXPECT_NEAR(rows[0].arc_length, 0.6, 1e-13);
  EXPECT_NEAR(rows[0].sin_phi, -0.6, 1e-13);
}

TEST(Section, SeesMembersThatHaveLeftAnOpenTable) {
  const Scene disks = Scene::load("three-disk");
  const Options given = options("start=0,0,-1,0 section=-100,-1,-100,1");
  EXPECT_EQ(run(disks, given).estimate("section_crossings").value, 1);
  EXPECT_NEAR(rows_of(disks, given).at(0).t, 100, 1e-10);
}

TEST(RegionsAndSections, ThatCannotBeReachedAreRefused) {
  const Scene stadium = Scene::load("stadium");
  EXPECT_INPUT_ERROR(run(stadium, options("observe=section")), "needs a line");
  EXPECT_INPUT_ERROR(run(stadium, options("section=5,5,6,6")), "outside the table");
  EXPECT_INPUT_ERROR(run(stadium, options("section=1,1,1,1")), "two different points");
  EXPECT_INPUT_ERROR(run(stadium, options("region=boundary:6,7")), "0 to 5.14");
  EXPECT_INPUT_ERROR(run(stadium, options("region=disk:0,0,-1")), "radius");
  EXPECT_INPUT_ERROR(run(stadium, options("region=circle:0,0,1")), "disk:x,y,r");
  EXPECT_INPUT_ERROR(run(Scene::load("lorentz"), options("section=0,0,1e3,1e3")), "256 cells");
  for (const char* words : {"region=box:-0.1,0,0.1,1", "region=disk:0,0,0.51", "section=0,0,0,2"})
    EXPECT_INPUT_ERROR(run(Scene::load("lorentz"), options(words)), "its own image");
}

}  // namespace
}  // namespace carom::test
