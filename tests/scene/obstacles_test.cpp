#include <fmt/core.h>
#include <gtest/gtest.h>

#include <numbers>
#include <string>

#include "tests/scene/shape_matchers.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/temp_folder.hpp"

namespace carom::scene {
namespace {

using std::numbers::pi;
using testing::ElementsAre;

/// The keys begin on line 3.
std::string obstacle(const std::string& type, const std::string& keys) {
  return "[[obstacle]]\ntype = '" + type + "'\n" + keys + "\n";
}

Shape shape(const std::string& type, const std::string& keys) {
  return shapes_of(Scene::parse(obstacle(type, keys))).at(0);
}

Shape circle(const std::string& radius) {
  return shape("circle", "radius = " + radius + "\ncenter = [0, 0]");
}

Shape arc(const std::string& angles) {
  return shape("arc", "angles = " + angles + "\ncenter = [0, 0]\nradius = 1");
}

TEST(Obstacles, HaveASurfaceAndAPlace) {
  const std::string keys = "from = [0, 0]\nto = [1, 0]\nsurface = 'door'\nloose = true";
  const Description scene = describe(Scene::parse("\n" + obstacle("segment", keys)));
  const Obstacle& door = scene.obstacles.at(0);
  EXPECT_EQ(scene.surface_of(0).door, 1);
  EXPECT_TRUE(door.loose);
  EXPECT_EQ(door.where.text(), "scene:2");
}

TEST(Obstacles, RefuseUnknownAndMissingKeys) {
  EXPECT_INPUT_ERROR(shape("cirlce", ""), "scene:2: unknown type 'cirlce'; did you mean 'circle'?");
  EXPECT_INPUT_ERROR(shape("circle", "centre = [0, 0]"),
                     "scene:3: unknown key 'centre'; did you mean 'center'?");
  EXPECT_INPUT_ERROR(shape("circle", "center = [0, 0]"),
                     "scene:1: 'obstacle' needs the key 'radius'");
  EXPECT_INPUT_ERROR(circle("1\nsurface = 'miror'"), "scene:4: unknown surface 'miror'");
  EXPECT_INPUT_ERROR(shapes_of(Scene::parse("[obstacle]")), "in double brackets");
}

TEST(Obstacles, RefuseBadValues) {
  EXPECT_INPUT_ERROR(circle("0"), "scene:3: 'radius' must be positive, but is 0");
  EXPECT_INPUT_ERROR(circle("'1 - 2'"), "'radius' = \"1 - 2\" must be positive, but is -1");
  EXPECT_INPUT_ERROR(circle("nan"), "scene:3: 'radius' is not a number");
  EXPECT_INPUT_ERROR(circle("'sqrt(-1)'"), "is not a number");
  EXPECT_INPUT_ERROR(circle("'1/0'"), "is infinite");
  EXPECT_INPUT_ERROR(circle("1e101"), "beyond the magnitudes allowed");
  EXPECT_INPUT_ERROR(circle("1e-101"), "beyond the magnitudes allowed");
  EXPECT_INPUT_ERROR(circle("true"), "scene:3: 'radius' must be a number");
  EXPECT_INPUT_ERROR(circle("2020-01-01"), "scene:3: 'radius' cannot be a date");
  EXPECT_INPUT_ERROR(circle("1\nloose = 1"), "scene:4: 'loose' must be true or false");
  EXPECT_INPUT_ERROR(shape("circle", "center = [0, 0, 0]"), "'center' must be given as [x, y]");
  EXPECT_INPUT_ERROR(shape("semicircle", "facing = [0, 0]\ncenter = [0, 0]\nradius = 1"),
                     "scene:3: 'facing' must be a direction");
}

TEST(Obstacles, SegmentsMayVanishOnlyByFormula) {
  EXPECT_INPUT_ERROR(shape("segment", "from = [1, 0]\nto = [1.0, 0]"), "scene:4: 'to' equals");
  EXPECT_THAT(shape("segment", "from = [1, 0]\nto = ['2 - 1', 0]"), is_segment({1, 0}, {1, 0}));
}

TEST(Obstacles, ArcsRunCounterClockwiseForAtMostATurn) {
  EXPECT_THAT(arc("[3, -3]"), is_arc({0, 0}, 1, 3, 2 * pi - 3));
  EXPECT_INPUT_ERROR(arc("[1, 1]"), "scene:3: 'angles' are equal");
  EXPECT_INPUT_ERROR(arc("['pi', '-pi']"), "'angles' are equal");
  EXPECT_INPUT_ERROR(arc("[0, 90]"), "more than a full turn");
  EXPECT_INPUT_ERROR(arc("[90, 0]"), "more than a full turn");
}

TEST(Obstacles, AFullTurnSurvivesRounding) {
  for (int start = -100; start <= 100; ++start) {
    const Arc turn = std::get<Arc>(arc(fmt::format("[{0}, '{0} + 2*pi']", start)));
    EXPECT_LE(turn.to - turn.from, 2 * pi);
    EXPECT_NEAR(turn.to - turn.from, 2 * pi, 1e-13);
  }
}

TEST(Polygons, DropRepeatedAndClosingVertices) {
  EXPECT_THAT(shape("polygon", "vertices = [[0, 0], [1, 0], [1, 0], [0, '2*3'], [0, 0], [0, 0]]"),
              is_polygon({{0, 0}, {1, 0}, {0, 6}}));
  EXPECT_INPUT_ERROR(shape("polygon", "vertices = [[0, 0], [1, 0], [0, 0]]"), "at least 3");
  EXPECT_INPUT_ERROR(shape("polygon", ""), "exactly one of 'vertices' and 'file'");
}

TEST(Polygons, ComeFromAFileBesideTheScene) {
  const test::TempFolder folder;
  const Scene scene = Scene::load(folder.write("in/a.toml", obstacle("polygon", "file = 'v.csv'")));
  EXPECT_INPUT_ERROR(shapes_of(scene), "a.toml:3: " + (folder.path() / "in/v.csv").string());
  folder.write("in/v.csv", "0,0\n1,0\n0,1e200\n");
  EXPECT_INPUT_ERROR(shapes_of(scene), "v.csv:3: y is 1e+200, beyond");
  folder.write("in/v.csv", "0,0\n1,0\n0,1\n");
  EXPECT_THAT(shapes_of(scene), ElementsAre(is_polygon({{0, 0}, {1, 0}, {0, 1}})));
}

TEST(Polygons, RegularOnesHaveExactRightAngles) {
  EXPECT_THAT(shape("regular-polygon", "sides = 4\nradius = 2\ncenter = [0, 1]"),
              is_polygon({{0, 3}, {-2, 1}, {0, -1}, {2, 1}}));
}

TEST(Polygons, RegularOnesAreSymmetric) {
  const std::vector<Vec2<double>> vertices =
      std::get<Polygon>(shape("regular-polygon", "sides = 360\nradius = 0.7")).vertices;
  for (const auto& [x, y] : vertices) {
    EXPECT_THAT(vertices, testing::Contains(Vec2<double>{x, -y}));
    EXPECT_THAT(vertices, testing::Contains(Vec2<double>{y, x}));
  }
}

TEST(Polygons, RegularOnesNeedDistinctVertices) {
  for (const std::string sides : {"2", "4.5", "1e9"})
    EXPECT_INPUT_ERROR(shape("regular-polygon", "sides = " + sides),
                       "whole number from 3 to 1000000");
  EXPECT_INPUT_ERROR(shape("regular-polygon", "sides = 5\nradius = 1e-20\ncenter = [1, 1]"),
                     "'radius' is too small");
}

TEST(Polygons, EdgesCountAsPieces) {
  const std::string largest = obstacle("regular-polygon", "sides = 1000000\nradius = 1");
  const std::string one_more = obstacle("circle", "center = [0, 0]\nradius = 0.5");
  EXPECT_NO_THROW(shapes_of(Scene::parse(largest)));
  EXPECT_INPUT_ERROR(shapes_of(Scene::parse(largest + one_more)),
                     "scene:5: more pieces than the limit of 1000000");
}

}  // namespace
}  // namespace carom::scene
