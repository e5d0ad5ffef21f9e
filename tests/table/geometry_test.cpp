#include "host/table/geometry.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "carom/math/elementary.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

table::Geometry geometry_of(const std::string& text, double skin = billiard::kSkin<double>) {
  return {scene::describe(Scene::parse(text)), skin};
}

void expect_measure(const std::string& text, double area, double perimeter) {
  const table::Geometry geometry = geometry_of(text);
  const table::Exact unit = geometry.frame.unit;
  EXPECT_NEAR(geometry.drawn.area * unit * unit, area, 1e-9);
  EXPECT_NEAR(geometry.drawn.perimeter * unit, perimeter, 1e-9);
}

TEST(Geometry, BuiltinScenesHaveTheirClosedForms) {
  expect_measure(Scene::load("rectangle").text(), 1, 4);
  expect_measure(Scene::load("circle").text(), kPi, 2 * kPi);
  expect_measure(Scene::load("sinai").text(), 1 - kPi / 16, 4 + kPi / 2);
  expect_measure(Scene::load("stadium").text(), 1 + kPi / 4, 2 + kPi);
  expect_measure(Scene::load("mushroom").text(), 0.2 + kPi / 2, 4 + kPi);
  expect_measure(Scene::load("lemon").text(), 2 * kPi / 3 - std::sqrt(0.75), 4 * kPi / 3);
  expect_measure(Scene::load("polygon").text(), 2.5 * std::sin(0.4 * kPi), 10 * std::sin(kPi / 5));
}

TEST(Geometry, PiecesComeInAnyOrderAndDirection) {
  std::vector<std::pair<Place, Place>> sides{
      {{0, 0}, {3, 0}}, {{3, 0}, {3, 1}}, {{3, 1}, {1, 1}}, {{1, 1}, {0, 4}}, {{0, 4}, {0, 0}}};
  Random random(1);
  for (int trial = 0; trial < 30; ++trial) {
    std::swap(sides[random.below(sides.size())], sides.front());
    std::swap(sides.front().first, sides.front().second);
    std::string text;
    for (const auto& [from, to] : sides) text += segment(from, to);
    expect_measure(text, 4.5, 10 + std::sqrt(10));
  }
}

TEST(Geometry, OverlappingScatterersCountOnce) {
  expect_measure(unit_square() + circle({0, 0}, 0.5), 1 - kPi / 16, 3 + kPi / 4);
  const double lens = 0.04 * (2 * kPi / 3 - std::sqrt(0.75));
  expect_measure(unit_square() + circle({0.4, 0.5}, 0.2) + circle({0.6, 0.5}, 0.2),
                 1 - 0.08 * kPi + lens, 4 + 0.2 * 8 * kPi / 3);
  expect_measure(unit_square() + circle({0.5, 0.5}, 0.25) + circle({0.5, 0.55}, 0.1), 1 - kPi / 16,
                 4 + kPi / 2);
}

TEST(Geometry, AWallInNoOutlineHasTwoSides) {
  expect_measure(unit_square() + segment({0.2, 0.5}, {0.7, 0.5}), 1, 5);
  expect_measure(unit_square() + segment({0.5, 0.5}, {0.5, 2}), 1, 5);
}

TEST(Geometry, InsideChoosesTheRegion) {
  expect_measure("[table]\ninside = [0.5, 0.5]\n" + unit_square() + circle({0.5, 0.5}, 0.25),
                 kPi / 16, kPi / 2);
}

TEST(Geometry, EndsThatNearlyMeetJoin) {
  expect_measure(segment({0, 0}, {1, 0}) + segment({1, 1e-10}, {0, 1}) + segment({0, 1}, {0, 0}),
                 0.5, 2 + std::sqrt(2));
}

TEST(Geometry, AGapIsReportedWithBothEnds) {
  const std::string open =
      segment({0, 0}, {1, 0}) + segment({1, 0.3}, {0, 1}) + segment({0, 1}, {0, 0});
  EXPECT_INPUT_ERROR(geometry_of(open), "scene:1: the walls enclose no table");
  EXPECT_INPUT_ERROR(geometry_of(open),
                     "between the end at (1, 0) and the end at (1, 0.3) (line 6)");
}

TEST(Geometry, ANarrowGapNeedsLoose) {
  const auto baffles = [](std::string_view more) {
    return unit_square() + segment({0.2, 0.5}, {0.5, 0.5}, more) + segment({0.51, 0.5}, {0.8, 0.5});
  };
  EXPECT_INPUT_ERROR(geometry_of(baffles("")), "a gap of 0.01 between the end at (0.5, 0.5)");
  expect_measure(baffles("loose = true"), 1, 5.18);
}

TEST(Geometry, RefusesWhatIsNoTable) {
  EXPECT_INPUT_ERROR(geometry_of(polygon({{0, 0}, {2, 2}, {2, 0}, {0, 1}})),
                     "crosses itself at (0.666");
  EXPECT_INPUT_ERROR(geometry_of(unit_square() + circle({3, 3}, 0.1)), "outside the largest");
  EXPECT_INPUT_ERROR(geometry_of(polygon({{0, 0}, {1, 1}, {2, 2}})), "scene");
}

TEST(Geometry, RefusesWallsThatAllJoinIntoPoints) {
  const std::string specks = segment({0, 0}, {1, 0}) + segment({0, 1e16}, {1, 1e16});
  for (const char* table : {"", "[table]\ninside = [0, 1]\nloose = true\n"})
    EXPECT_INPUT_ERROR(geometry_of(table + specks), "every wall is too short");
}

TEST(Geometry, RefusesDetailThatFloatsCannotHold) {
  const std::string speck = unit_square() + circle({0.5, 0.5}, 1e-6);
  EXPECT_INPUT_ERROR(geometry_of(speck, billiard::kSkin<float>),
                     "too small, beside the table, for f32; use f64");
  expect_measure(speck, 1, 4 + 2e-6 * kPi);
  const std::string tail =
      parametric("s", "(1 - s)^8", "0, 1") + segment({1, 0}, {0, 0}) + segment({0, 0}, {0, 1});
  EXPECT_INPUT_ERROR(geometry_of(tail, billiard::kSkin<float>), "too narrow for f32");
}

}  // namespace
}  // namespace carom::test
