#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "tests/scene/shape_matchers.hpp"
#include "tests/support/expect_error.hpp"

namespace carom::scene {
namespace {

using std::numbers::pi;
using testing::ElementsAre;

Scene builtin(const std::string& name, const std::map<std::string, double>& parameters = {}) {
  Scene scene = Scene::load(name);
  for (const auto& [parameter, value] : parameters) scene.set(parameter, value);
  return scene;
}

TEST(BuiltinScenes, AreListedInOrder) {
  std::vector<std::string_view> names;
  for (const BuiltinScene& scene : builtin_scenes()) names.push_back(scene.name);
  EXPECT_THAT(
      names, ElementsAre("antidot", "box", "cardioid", "circle", "ellipse", "fermi", "hard-disks",
                         "hard-spheres", "hexagonal-lorentz", "iris", "kepler-box", "leaky-stadium",
                         "lemon", "limacon", "lorentz", "microcavity", "mushroom", "polygon",
                         "pool", "rectangle", "sinai", "soft-lorentz", "stadium", "three-disk",
                         "tree", "tree-winds", "two-centres", "two-door-sinai", "wedge"));
}

TEST(BuiltinScenes, HaveASummaryAndARunTable) {
  for (const auto& [name, summary, text] : builtin_scenes()) {
    EXPECT_THAT(std::string(text), testing::StartsWith("# " + std::string(summary) + "\n"));
    const Description description = describe(builtin(std::string(name)));
    EXPECT_TRUE(description.world || description.tree || description.defaults.members >= 100'000);
    EXPECT_TRUE(description.defaults.collisions || description.defaults.time ||
                description.defaults.steps);
    EXPECT_EQ(description.doors.empty(), !summary.contains("door"));
  }
}

TEST(BuiltinScenes, RefuseParametersThatMakeAnotherTable) {
  EXPECT_INPUT_ERROR(describe(builtin("stadium", {{"l", -1}})),
                     "'l' is -1, but this scene takes it from 0 to inf");
  EXPECT_INPUT_ERROR(describe(builtin("mushroom", {{"offset", 2}})), "from -0.9 to 0.9");
  EXPECT_INPUT_ERROR(describe(builtin("sinai", {{"r", 0.8}})), "'r' is 0.8");
}

TEST(BuiltinScenes, Rectangle) {
  EXPECT_THAT(shapes_of(builtin("rectangle", {{"width", 2}})),
              ElementsAre(is_segment({0, 0}, {2, 0}), is_segment({2, 0}, {2, 1}),
                          is_segment({2, 1}, {0, 1}), is_segment({0, 1}, {0, 0})));
}

TEST(BuiltinScenes, Sinai) {
  EXPECT_THAT(shapes_of(builtin("sinai", {{"height", 3}})),
              ElementsAre(is_circle({0.5, 1.5}, 0.25), is_segment({0, 0}, {1, 0}),
                          is_segment({1, 0}, {1, 3}), is_segment({1, 3}, {0, 3}),
                          is_segment({0, 3}, {0, 0})));
}

TEST(BuiltinScenes, Circle) {
  EXPECT_THAT(shapes_of(builtin("circle")), ElementsAre(is_circle({0, 0}, 1)));
}

TEST(BuiltinScenes, PolygonIsAPentagonRoundedCorrectly) {
  const long double root = std::sqrt(5.0L);
  const auto x1 = static_cast<double>((root - 1) / 4);
  const auto y1 = static_cast<double>(std::sqrt(10 + 2 * root) / 4);
  const auto x2 = static_cast<double>(-(root + 1) / 4);
  const auto y2 = static_cast<double>(std::sqrt(10 - 2 * root) / 4);
  EXPECT_THAT(shapes_of(builtin("polygon")),
              ElementsAre(is_polygon({{x1, y1}, {x2, y2}, {x2, -y2}, {x1, -y1}, {1, 0}})));
}

TEST(BuiltinScenes, Stadium) {
  EXPECT_THAT(shapes_of(builtin("stadium")),
              ElementsAre(is_segment({0, 0}, {1, 0}), is_semicircle({1, 0.5}, 0.5, {-1, 0}),
                          is_segment({1, 1}, {0, 1}), is_semicircle({0, 0.5}, 0.5, {1, 0})));
}

TEST(BuiltinScenes, Mushroom) {
  EXPECT_THAT(shapes_of(builtin("mushroom", {{"w", 0.5}, {"offset", 0.5}})),
              ElementsAre(is_segment({0.25, 0}, {0.75, 0}), is_segment({0.75, 0}, {0.75, 1}),
                          is_segment({0.75, 1}, {1, 1}), is_semicircle({0, 1}, 1, {0, -1}),
                          is_segment({-1, 1}, {0.25, 1}), is_segment({0.25, 1}, {0.25, 0})));
}

TEST(BuiltinScenes, Lemon) {
  EXPECT_THAT(shapes_of(builtin("lemon")),
              ElementsAre(is_arc({-0.5, 0}, 1, -pi / 3, pi / 3),
                          is_arc({0.5, 0}, 1, 2 * pi / 3, 4 * pi / 3)));
}

}  // namespace
}  // namespace carom::scene
