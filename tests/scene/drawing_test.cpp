#include "host/scene/description.hpp"
#include "tests/support/estimates.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/temp_folder.hpp"

namespace carom::test {
namespace {

/// `groups` has codes and values in turn, between blanks.
std::string entity(const std::string& type, const std::string& groups,
                   const std::string& layer = "0") {
  std::string text = fmt::format("  0\n{}\n  8\n{}\n{}\n", type, layer, groups);
  std::replace(text.end() - std::ssize(groups) - 1, text.end(), ' ', '\n');
  return text;
}

std::string dxf_of(const std::string& entities) {
  return "0\nSECTION\n2\nBLOCKS\n" + entity("CIRCLE", "10 0 20 0 40 99") +
         "0\nENDSEC\n0\nSECTION\n2\nENTITIES\n" + entities + "0\nENDSEC\n0\nEOF\n";
}

Scene drawn(const std::string& dxf, const std::string& keys = "") {
  const TempFolder folder;
  folder.write("table.dxf", dxf);
  folder.write("table.toml", "[[obstacle]]\ntype = 'dxf'\nfile = 'table.dxf'\n" + keys);
  return Scene::load(folder.path() / (keys.empty() ? "table.dxf" : "table.toml"));
}

/// Santaló's formula shows a table's area and perimeter to the last digits.
void expect_table(const Scene& scene, double area, double perimeter) {
  const Result result = run(scene, options("members=100 collisions=100"));
  EXPECT_TRUE(succeeded(result));
  EXPECT_NEAR(result.estimate("santalo_mean_free_time").value, kPi * area / perimeter, 1e-13);
}

std::string stadium_of_bulges() {
  return entity("LWPOLYLINE", "90 4 70 1 10 0 20 0 10 2 20 0 42 1 10 2 20 1 10 0 20 1 42 1");
}

TEST(Dxf, KeepsLinesArcsAndBulgesExact) {
  const std::string sides = entity("LINE", "10 0 20 0 11 2 21 0") +
                            entity("LINE", "10 0 20 1 11 2 21 1") +
                            entity("ARC", "10 0 20 0.5 40 0.5 50 90 51 270");
  for (const std::string& entities :
       {stadium_of_bulges(), sides + entity("ARC", "10 2 20 0.5 40 0.5 50 270 51 90"),
        // Mirrored ones are seen from below.
        sides + entity("ARC", "10 -2 20 0.5 40 0.5 210 0 220 0 230 -1 50 90 51 270"),
        sides + entity("LWPOLYLINE", "90 2 70 0 10 -2 20 0 42 -1 10 -2 20 1 210 0 220 0 230 -1"),
        sides + entity("POLYLINE", "66 1 70 0") + entity("VERTEX", "10 2 20 1 42 -1") +
            entity("VERTEX", "10 2 20 0") + entity("SEQEND", "5 A")}) {
    SCOPED_TRACE(entities);
    expect_table(drawn(dxf_of(entities)), 2 + kPi / 4, 4 + kPi);
  }
  const std::string three_quarters =
      fmt::format("90 3 70 1 10 0 20 0 10 1 20 0 42 {} 10 0 20 -1", std::tan(3 * kPi / 8));
  expect_table(
      drawn(dxf_of(entity("LWPOLYLINE", three_quarters) + entity("CIRCLE", "10 0 20 0.5 40 0.25"))),
      kPi * (0.75 - 0.0625), 2 + 2 * kPi);
}

TEST(Dxf, KeepsEllipsesExact) {
  const double perimeter = 4 * 5 * std::comp_ellint_2(std::sqrt(0.75));
  const std::string ellipse = "10 1 20 1 11 3 21 4 40 0.5 41 0 42 ";
  expect_table(drawn(dxf_of(entity("ELLIPSE", ellipse + "6.283185"))), kPi * 12.5, perimeter);
  // A quarter of it, on either side of its major axis.
  for (const auto& [normal, corner] : {std::pair{"1", "10 -1 20 2.5"}, {"-1", "10 3 20 -0.5"}}) {
    expect_table(
        drawn(dxf_of(
            entity("ELLIPSE", fmt::format("{}{} 210 0 220 0 230 {}", ellipse, kPi / 2, normal)) +
            entity("LWPOLYLINE", fmt::format("90 3 70 0 10 4 20 5 10 1 20 1 {}", corner)))),
        kPi * 12.5 / 4, perimeter / 4 + 7.5);
  }
}

TEST(Dxf, TakesDoorsAndSurfacesFromLayers) {
  const auto disk = [](double x, const char* layer) {
    return entity("CIRCLE", fmt::format("10 {} 20 0.5 40 0.1", x), layer);
  };
  const std::string dxf =
      dxf_of(stadium_of_bulges() + disk(0, "Left Door") + disk(0.5, "outdoors") +
             disk(1, "refract_1.5") + disk(1.5, "DIFFUSE") + disk(2, "exit"));
  const scene::Description scene = scene::describe(drawn(dxf, "layers = { EXIT = 'door' }"));
  EXPECT_THAT(scene.doors, testing::ElementsAre("Left Door", "exit"));
  EXPECT_EQ(scene.surface_of(5).door, 0);
  EXPECT_EQ(scene.surface_of(6).index, 1.5);
  EXPECT_EQ(scene.surface_of(7).law, billiard::Law::kCosine);
  EXPECT_INPUT_ERROR(drawn(dxf, "layers = { exti = 'door' }"), "is not a layer");
  EXPECT_INPUT_ERROR(drawn(dxf_of(disk(0, "refract"))), "needs an index");
}

TEST(Dxf, NamesWhatItCannotUse) {
  const std::string dxf =
      dxf_of(stadium_of_bulges() + entity("SPLINE", "70 8") + entity("MTEXT", "1 hello", "notes") +
             entity("VIEWPORT", "67 1") + entity("LINE", "10 0 20 0 30 0 11 1 21 1 31 1", "up"));
  for (const char* named :
       {"SPLINE on layer '0' (line ", "MTEXT on layer 'notes'", "LINE on layer 'up'"})
    EXPECT_INPUT_ERROR(drawn(dxf), named);
  expect_table(drawn(dxf, "ignore = ['spline', 'Notes', 'up']"), 2 + kPi / 4, 4 + kPi);
}

TEST(Dxf, RefusesDamagedFiles) {
  const std::string whole = dxf_of(stadium_of_bulges());
  EXPECT_INPUT_ERROR(drawn(whole.substr(0, whole.rfind("0\nENDSEC"))), "cut short");
  EXPECT_INPUT_ERROR(drawn(dxf_of(entity("CIRCLE", "10 0 20 O.5 40 1"))), "table.dxf:28: 'O.5'");
  EXPECT_INPUT_ERROR(drawn(dxf_of(entity("LWPOLYLINE", "90 1e9 70 1 10 0 20 0"))), "vertices");
  EXPECT_INPUT_ERROR(drawn(dxf_of("1\nPOLYLINE\n" + entity("VERTEX", "10 1 20 0"))),
                     "table.dxf:22: expected the type of an entity");
  EXPECT_INPUT_ERROR(drawn("AutoCAD Binary DXF\r\n"), "ASCII");
  EXPECT_INPUT_ERROR(drawn("x,y\n"), "group code");
}

}  // namespace
}  // namespace carom::test
