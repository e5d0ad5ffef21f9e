#include "host/scene/limits.hpp"

#include "host/io/columns.hpp"
#include "host/io/dxf.hpp"
#include "host/io/npy.hpp"
#include "host/scene/description.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/temp_folder.hpp"

namespace carom::test {
namespace {

std::string copies(std::size_t count, std::string_view text) {
  std::string all;
  for (std::size_t i = 0; i < count; ++i) all += text;
  return all;
}

std::size_t rows_up_to_three(const std::string& bytes) {
  return io::read_columns(TempFolder().write("a", bytes), {"x", "y"}, {.rows = 3}).size();
}

TEST(SceneLimits, BoundTheDepthOfKeys) {
  EXPECT_NO_THROW(Scene::parse(copies(15, "a.") + "a = 1.5"));
  const char* const message = "scene:2: this key has more parts than the limit of 16";
  EXPECT_INPUT_ERROR(Scene::parse("\n" + copies(16, "a.") + "a = 1"), message);
  for (const char* part : {"'a,'.", R"("\",=".)", "'#'."})
    EXPECT_INPUT_ERROR(Scene::parse("\n[" + copies(100'000, part) + "a]"), message);
  // No string may hide what follows it.
  for (const char* text : {R"("""a"""")", "''''a'''''", R"('\')", R"("\\")", "''"}) {
    EXPECT_INPUT_ERROR(
        Scene::parse(fmt::format("\nx = {{b = {}, {}a = 1}}", text, copies(16, "a."))), message);
  }
}

TEST(SceneLimits, LeaveRoomOnTheStackForTheDeepestNesting) {
  const std::string level = "{" + copies(scene::kMaxKeyParts - 1, "a.") + "a = ";
  EXPECT_NO_THROW(Scene::parse("x = " + copies(255, level) + "1" + copies(255, "}")));
  EXPECT_INPUT_ERROR(Scene::parse("x = " + copies(256, level) + "1" + copies(256, "}")), "256");
}

TEST(SceneLimits, PassOverStringsAndComments) {
  const std::string dots(100, '.');
  EXPECT_NO_THROW(Scene::parse(
      fmt::format("# it's {0}\na = '{0}'\nb = \"\\\"{0}\"\nc = '''\n'{0}\n'''", dots)));
}

TEST(SceneLimits, BoundValuesAndKeys) {
  // Parsing it would give another error.
  EXPECT_INPUT_ERROR(Scene::parse("a = [" + std::string(scene::kMaxValues, ',')),
                     "more values than the limit of 10000000");
  EXPECT_NO_THROW(Scene::parse(copies(256, "k") + " = [1]"));
  EXPECT_INPUT_ERROR(Scene::parse(copies(257, "k") + " = [1]"), "limit of 256 bytes");
}

TEST(SceneLimits, QuoteOnlyTheStartOfALongWord) {
  const std::string word(100'000, 'k');
  const std::string start = "'" + word.substr(0, 60) + "...'";
  EXPECT_INPUT_ERROR(scene::describe(Scene::parse("[[obstacle]]\ntype = '" + word + "'")), start);
  EXPECT_INPUT_ERROR(options("members=" + word), start);
}

TEST(SceneLimits, CountWallsBeforeTheTableIsBuilt) {
  const auto among_balls = [](int sides) {
    return scene::describe(Scene::parse(fmt::format(
        "[[obstacle]]\ntype = 'regular-polygon'\nradius = 9\nsides = {}\n[[ball]]\nradius = 1",
        sides)));
  };
  EXPECT_EQ(among_balls(4096).obstacles.front().pieces(), 4096);
  EXPECT_INPUT_ERROR(among_balls(4097), "scene:1: among balls, the limit is 4096 pieces");
  // A survey would find no room between these walls.
  EXPECT_INPUT_ERROR(
      run(Scene::parse(copies(257, "[[obstacle]]\ntype = 'implicit'\nf = 'x^2 + 1'\n")), {}),
      "256 implicit walls");
}

TEST(SceneLimits, CountTheRowsOfAFileBeforeReadingThem) {
  const TempFolder folder;
  const auto load = [&](const std::string& table, std::size_t rows) {
    folder.write("a.csv", "x,y,vx,vy\n" + copies(rows, "a\n"));
    scene::describe(Scene::load(folder.write("a.toml", table + "\nfile = 'a.csv'")));
  };
  EXPECT_INPUT_ERROR(load("[[ball]]\nradius = 1", 4096), "a.csv:2: expected 4 cells");
  EXPECT_INPUT_ERROR(load("[[ball]]\nradius = 1", 4097), "more rows than the limit of 4096");
  for (const std::string type : {"'polygon'", "'circle'\nradius = 1"}) {
    EXPECT_INPUT_ERROR(load("[[obstacle]]\ntype = " + type, scene::kMaxPieces + 1),
                       "a.csv:1000002: more rows than the limit of 1000000");
  }
}

TEST(FileLimits, BoundRows) {
  EXPECT_EQ(rows_up_to_three("x,y\r" + copies(3, "1,2\r\r# note\r")), 3);
  EXPECT_INPUT_ERROR(rows_up_to_three(copies(4, "1,2\r")), "a:4: more rows than the limit of 3");
  EXPECT_EQ(rows_up_to_three(io::npy_header("<f8", {3, 2}) + std::string(48, '\0')), 3);
  EXPECT_INPUT_ERROR(rows_up_to_three(io::npy_header("<f8", {4, 2}) + std::string(64, '\0')),
                     "a: more rows than the limit of 3");
}

TEST(FileLimits, TakeNoMemoryForBlankLines) {
  const io::Rows rows =
      io::read_columns(TempFolder().write("a", "1,2" + std::string(100'000, '\n')), {"x", "y"});
  EXPECT_EQ(rows.values.capacity(), 2);
}

TEST(FileLimits, BoundLinesAndHeaders) {
  const std::string longest = "1," + std::string((1 << 20) - 3, ' ') + "2";
  EXPECT_EQ(rows_up_to_three(longest), 1);
  EXPECT_INPUT_ERROR(rows_up_to_three(longest + "0"), "a:1: this line is longer than the limit");
  EXPECT_INPUT_ERROR(rows_up_to_three("1,2\n" + longest + "0"), "a:2: this line is longer");

  EXPECT_EQ(rows_up_to_three(copies(10'000, "#\n") + "1,2"), 1);
  EXPECT_INPUT_ERROR(rows_up_to_three(copies(10'001, "#\n") + "1,2"), "than the limit of 10000");
  EXPECT_INPUT_ERROR(rows_up_to_three(copies(20'000, "a,1,2\n")), "a:1: expected a header");

  EXPECT_INPUT_ERROR(rows_up_to_three(std::string("\x93NUMPY\2\0\0\0\1\0", 12)), "limit of 65535");
}

TEST(FileLimits, BoundADrawing) {
  const auto entities_up_to_two = [](const std::string& groups) {
    return io::parse_dxf("0\nSECTION\n2\nENTITIES\n" + groups + "0\nENDSEC\n", "a", 2).size();
  };
  EXPECT_EQ(entities_up_to_two(copies(2, "0\nCIRCLE\n10\n0\n40\n1\n")), 2);
  EXPECT_INPUT_ERROR(entities_up_to_two(copies(3, "0\nCIRCLE\n")), "a:10: more entities or");
  EXPECT_INPUT_ERROR(entities_up_to_two("0\nLWPOLYLINE\n" + copies(3, "10\n0\n")), "limit of 2");
}

TEST(SweepRange, MayBeSubnormal) {
  EXPECT_THAT(options("sweep=r=0:2e-310:3").sweeps.front().values,
              testing::ElementsAre(0, 1e-310, 2e-310));
}

}  // namespace
}  // namespace carom::test
