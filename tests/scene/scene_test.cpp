#include "carom/scene.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "host/scene/description.hpp"
#include "host/scene/limits.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/temp_folder.hpp"

namespace carom::scene {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::Optional;
using testing::Pair;
using testing::VariantWith;

std::string with_circle(const std::string& tables) {
  return tables + "\n[[obstacle]]\ntype = 'circle'\ncenter = [0, 0]\nradius = 1\n";
}

Description described(const std::string& tables) {
  return describe(Scene::parse(with_circle(tables)));
}

/// The keys begin on line 4.
Options run_table(const std::string& keys) {
  return described("[parameters]\nn = 4\n[run]\n" + keys).defaults;
}

TEST(Scene, LoadsAFile) {
  const test::TempFolder folder;
  const std::string text = "\xEF\xBB\xBF" + with_circle("# A disk\r");
  const std::string path = folder.write("a.toml", text);
  EXPECT_EQ(Scene::load(path).text(), text);
  EXPECT_EQ(describe(Scene::load(path)).name, path);
}

TEST(Scene, AFolderDoesNotHideABuiltin) {
  const test::TempFolder folder;
  folder.write("stadium/summary.json", "{}");
  const std::filesystem::path before = std::filesystem::current_path();
  current_path(folder.path());
  EXPECT_NO_THROW(Scene::load("stadium"));
  EXPECT_INPUT_ERROR(Scene::load("./stadium"), "./stadium: is a folder");
  current_path(before);
}

TEST(Scene, RefusesWhatTheTomlParserTakesForImpossible) {
  for (const char* text :
       {"[=]", "[[.]]", "[\n", "θ = 1", "a = 1é", "[é]", "a = \u2E80", "\uFEF0 = 1"})
    EXPECT_INPUT_ERROR(Scene::parse(text), "scene:1: bad TOML");
  EXPECT_INPUT_ERROR(run_table("precision = \"\"\"\\\n é\"\"\""), "unknown precision 'é'");
}

TEST(Scene, RefusesWhatItCannotRead) {
  EXPECT_INPUT_ERROR(Scene::load("stadum"), "did you mean 'stadium'?");
  EXPECT_INPUT_ERROR(Scene::load("no/such.toml"), "no/such.toml: cannot be read");
  EXPECT_INPUT_ERROR(Scene::parse("\n[table\n", "a.toml"), "a.toml:2: bad TOML at column 7");
  EXPECT_INPUT_ERROR(Scene::parse("# caf\xE9 table"), "utf-8");
  EXPECT_INPUT_ERROR(Scene::parse(std::string(kMaxFileBytes + 1, '#')), "larger than the limit");
  EXPECT_INPUT_ERROR(describe(Scene::parse("")),
                     "scene:1: a scene needs at least one [[obstacle]]");
}

TEST(Scene, ReadsTableAndParticle) {
  const Description description =
      described("[table]\ninside = [0.5, '1/4']\nloose = true\n[particle]\nspeed = 2");
  EXPECT_EQ(Vec2<double>(description.inside.value()), (Vec2<double>{0.5, 0.25}));
  EXPECT_EQ(description.inside.value().where.line, 2);
  EXPECT_TRUE(description.obstacles.at(0).loose);
  EXPECT_EQ(description.speed, 2);
}

TEST(Scene, RefusesUnknownKeysAndWrongTypes) {
  EXPECT_INPUT_ERROR(described("[parameter]"), "scene:1: unknown key 'parameter'; did you mean");
  EXPECT_INPUT_ERROR(described("[table]\ncell = 1"), "scene:2: unknown key 'cell'");
  EXPECT_INPUT_ERROR(described("[particle]\nmass = 1"), "scene:2: unknown key 'mass'");
  EXPECT_INPUT_ERROR(described("[particle]\nspeed = 0"), "scene:2: 'speed' must be positive");
  EXPECT_INPUT_ERROR(described("table = 1"), "scene:1: 'table' must be a table");
}

TEST(Parameters, UseOneAnotherInAnyOrder) {
  EXPECT_THAT(described("[parameters]\na = 'c + b'\nb = 2\nc = '3*b'").parameters,
              ElementsAre(Pair("a", 8), Pair("b", 2), Pair("c", 6)));
}

TEST(Parameters, RefuseCyclesAndBadNames) {
  EXPECT_INPUT_ERROR(described("[parameters]\na = 'b'\nb = 'c'\nc = '2*b'"),
                     "scene:3: 'b' depends on itself: b -> c -> b");
  EXPECT_INPUT_ERROR(described("[parameters]\nstem-width = 1"), "cannot name a parameter");
}

TEST(Parameters, FormAChainUpToTheLimit) {
  std::string chain = "[parameters]\n";
  for (std::size_t i = 1; i < kMaxParameters; ++i)
    chain += "p" + std::to_string(i) + " = '1 + p" + std::to_string(i + 1) + "'\n";
  chain += "p1000 = 1\n";
  EXPECT_EQ(described(chain).parameters.at("p1"), 1000);
  EXPECT_INPUT_ERROR(described(chain + "q = 1"), "more parameters than the limit of 1000");
}

TEST(Parameters, AreSetOnOneCopyOnly) {
  const Scene original = Scene::load("stadium");
  Scene changed = original;
  changed.set("l", "2*w");
  changed.set("w", 0.1);
  EXPECT_THAT(describe(changed).parameters, ElementsAre(Pair("l", 0.2), Pair("w", 0.1)));
  EXPECT_THAT(describe(original).parameters, ElementsAre(Pair("l", 1), Pair("w", 1)));
}

TEST(Parameters, RefuseBadSettings) {
  Scene scene = Scene::load("sinai");
  EXPECT_INPUT_ERROR(scene.set("widht", 1), "unknown parameter 'widht'; did you mean 'width'?");
  scene.set("r", "1 +");
  EXPECT_INPUT_ERROR(describe(scene), "--set: column 4");
  scene.set("r", 0);
  EXPECT_INPUT_ERROR(describe(scene), "'radius' = \"r\" must be positive, but is 0");
}

TEST(RunTable, TakesNumbersAndFormulas) {
  const Options options = run_table("members = 1e6\ncollisions = '10^n'\ntime = 0.1\nbox = '1/n'");
  EXPECT_EQ(options.members, 1'000'000);
  EXPECT_EQ(options.collisions, 10'000);
  EXPECT_EQ(options.time, 0.1);
  EXPECT_EQ(options.box, 0.25);
}

TEST(RunTable, KeepsEverySeedExact) {
  EXPECT_EQ(run_table("seed = 9007199254740993").seed, 9'007'199'254'740'993U);
  EXPECT_EQ(run_table("seed = '18446744073709551615'").seed, 18'446'744'073'709'551'615U);
}

TEST(RunTable, TakesListsOrTheirText) {
  for (const char* keys : {"start = [-1, 0.5, '1/n', 0]\nbins = ['2*n', 4]\nobserve = ['density']",
                           "start = '-1,0.5,0.25,0'\nbins = '8x4'\nobserve = 'density'"}) {
    const Options options = run_table(keys);
    EXPECT_THAT(options.starts, Optional(VariantWith<SingleStart>(FieldsAre(
                                    ElementsAre(-1, 0.5, 0.25, 0), FieldsAre("scene", 4)))));
    EXPECT_THAT(options.bins, Optional(FieldsAre(8, 4)));
    EXPECT_THAT(options.observe, Optional(ElementsAre(Observer::kDensity)));
  }
}

TEST(RunTable, FindsStartsBesideTheScene) {
  const test::TempFolder folder;
  const Scene scene = Scene::load(folder.write("a.toml", with_circle("[run]\nstarts = 's.csv'")));
  EXPECT_THAT(describe(scene).defaults.starts,
              Optional(VariantWith<FileStarts>(FieldsAre(folder.path() / "s.csv"))));
}

TEST(RunTable, RefusesWhatTheCommandLineRefuses) {
  EXPECT_INPUT_ERROR(run_table("members = 0.5"), "scene:4: members must be a whole number");
  EXPECT_INPUT_ERROR(run_table("memebrs = 1"), "scene:4: unknown key 'memebrs'; did you mean");
  EXPECT_INPUT_ERROR(run_table("precision = 32"), "scene:4: 'precision' must be a string");
  EXPECT_INPUT_ERROR(run_table("start = [0, 0, 1, 0]\nstarts = 'uniform'"), "not both");
}

}  // namespace
}  // namespace carom::scene
