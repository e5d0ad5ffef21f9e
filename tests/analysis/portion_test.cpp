#include <gtest/gtest.h>

#include <numbers>

#include "tests/support/cases.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

struct Comparison {
  Json reference;
  Result result;
};

Comparison compare(const std::string& orbit, const std::string& box) {
  const Json reference =
      reference_case("statistics.json", "portion_mushroom_" + orbit + "_box" + box);
  return {reference, portion(scene_of(reference), {.collisions = reference.at("collisions"),
                                                   .starts = SingleStart{reference.at("start")},
                                                   .box = std::stod(box)})};
}

/// Where a column of box centres lies on a corner, the source's rays leak, and it has no weight for
/// them. The mushroom has two such columns at most.
double share_of_leaks(const Json& reference) {
  const bool leaked = reference.at("phasespace_portion").at("value").is_null();
  return leaked ? 2 * reference.at("box").at(0).get<double>() / (4 + std::numbers::pi) : 0;
}

class Portion : public ::testing::TestWithParam<std::string> {};

TEST_P(Portion, OfARegularOrbitIsTheReferencesToTheBox) {
  const auto [reference, result] = compare("regular", GetParam());
  const std::vector<double>& rung = result.sheet("ladder").rows.front();
  EXPECT_EQ(rung.at(1), reference.at("boxes_visited"));
  EXPECT_EQ(rung.at(2), reference.at("boxes_total"));

  const double flow = reference.at("phasespace_portion_aligned").at("value");
  // Flight times are kept as floats.
  EXPECT_NEAR(result.estimate("phase_space_portion").value, flow,
              flow * (0x1p-24 + share_of_leaks(reference)));
}

TEST_P(Portion, OfAChaoticOrbitIsWithinTheReferencesScatter) {
  const auto [reference, result] = compare("chaotic", GetParam());
  const auto expect_near = [&](const char* name, const Json& runs, double leaks) {
    const double scatter =
        runs.at("standard_error").get<double>() * std::sqrt(reference.at("runs").get<double>() + 1);
    const double mean = runs.at("mean");
    EXPECT_NEAR(result.estimate(name).value, mean, 5 * scatter + leaks * mean) << name;
  };
  expect_near("boundary_map_portion", reference.at("boundarymap_portion"), 0);
  expect_near("phase_space_portion", reference.at("phasespace_portion_aligned"),
              share_of_leaks(reference));
}

INSTANTIATE_TEST_SUITE_P(Reference, Portion, ::testing::Values("0.1", "0.05", "0.04", "0.01"));

TEST(PortionLimit, IsTheClosedForm) {
  for (const char* orbit : {"chaotic", "regular"}) {
    const auto [reference, result] = compare(orbit, "0.01");
    const Json& exact = reference.at("closed_form");
    EXPECT_NEAR(result.estimate("boundary_map_portion_limit").value,
                exact.at("boundarymap_portion"), 0.002);
    EXPECT_NEAR(result.estimate("phase_space_portion_limit").value, exact.at("phasespace_portion"),
                0.002);
  }
}

TEST(PortionOfNeighbours, IsThatOfOneLongOrbit) {
  const auto share = [](const std::string& work) {
    return portion(Scene::load("mushroom"), options("start=0.05,0.3,0.6,0.8 box=0.05 " + work))
        .estimate("boundary_map_portion")
        .value;
  };
  EXPECT_NEAR(share("members=100 collisions=5e4"), share("collisions=5e6"), 0.001);
}

TEST(PortionOfEach, GivesEveryOrbitItsOwn) {
  const std::vector<Start> starts{{0.05, 0.3, 0.6, 0.8}, {0.7, 1.2, 0.1, 1}, {0, 0.5, 0, 1}};
  const Scene mushroom = Scene::load("mushroom");
  const Result each =
      portion(mushroom, {.collisions = 20'000, .starts = ListedStarts{starts}, .box = 0.125});
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const Result alone =
        portion(mushroom, {.collisions = 20'000, .starts = SingleStart{starts[i]}, .box = 0.125});
    EXPECT_EQ(each.sheet("orbits").rows.at(i).at(5), alone.estimate("boundary_map_portion").value);
    EXPECT_EQ(each.sheet("orbits").rows.at(i).at(6), alone.estimate("phase_space_portion").value);
  }
}

TEST(PortionInput, TooManyBoxesAreRefused) {
  EXPECT_INPUT_ERROR(portion(Scene::load("circle"), options("start=0,0,1,0 box=1e-6")), "too many");
}

}  // namespace
}  // namespace carom::test
