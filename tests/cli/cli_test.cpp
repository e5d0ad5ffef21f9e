#include <gmock/gmock.h>

#include "host/cli/progress_line.hpp"
#include "host/io/columns.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/shell.hpp"

namespace carom::test {
namespace {

using ::testing::HasSubstr;

class Cli : public ::testing::Test {
 protected:
  Finished carom(const std::string& words) const { return shell("carom " + words, folder); }

  std::string output(const std::string& words) const {
    const Finished finished = carom(words);
    EXPECT_EQ(finished.status, 0) << finished.err;
    return finished.out;
  }

  void expect_refused(const std::string& words, const std::string& message) const {
    const Finished finished = carom(words + " --out results");
    EXPECT_EQ(finished.status, 2) << words;
    EXPECT_EQ(finished.out, "");
    EXPECT_THAT(finished.err, HasSubstr(message));
    EXPECT_EQ(std::ranges::count(finished.err, '\n'), 1) << finished.err;
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "results"));
  }

  TempFolder folder;
};

TEST_F(Cli, RunPrintsTheMeanFreeTimeBesideSantalos) {
  const std::string text = output("run stadium -n 1e3 --collisions 100");
  EXPECT_THAT(text, ::testing::ContainsRegex("mean_free_time +1\\.[01][0-9]+ ± 0\\.00"));
  EXPECT_THAT(text, ::testing::ContainsRegex("santalo_mean_free_time +1\\.0909059"));
}

TEST_F(Cli, JsonIsAllOfStdoutAndEqualsTheLibrarysResult) {
  const Json summary = Json::parse(output("run sinai -n 100 --set r=1/8 --seed 3 --json"));
  Scene scene = Scene::load("sinai");
  scene.set("r", 0.125);
  const Result result = run(scene, {.members = 100, .seed = 3});
  EXPECT_EQ(summary.at("digest"), result.digest);
  EXPECT_EQ(summary.at("counts").at("collisions"), 100'000);
  EXPECT_EQ(summary.at("results").at("mean_free_time").at("value"),
            result.estimate("mean_free_time").value);
  EXPECT_EQ(summary.at("provenance").at("starts"), "boundary");
}

TEST_F(Cli, AStartMayBeginWithAMinusSign) {
  EXPECT_EQ(output("trace circle --start -0.5,0,-1,0 --collisions 1"),
            "t,x,y,vx,vy,obstacle,arc_length,sin_phi\n0.5,-1,0,1,0,0,3.1415926535897931,0\n");
}

TEST_F(Cli, ATraceIsAFileOfStarts) {
  folder.write("starts.csv", output("trace stadium --collisions 25"));
  EXPECT_EQ(
      Json::parse(output("run stadium --starts starts.csv --json")).at("counts").at("members"), 25);
}

TEST_F(Cli, AShownSceneRunsLikeTheBuiltinOne) {
  folder.write("mine.toml", output("show mushroom"));
  const auto digest = [&](const std::string& scene) {
    return Json::parse(output("run -n 10 --json " + scene)).at("digest");
  };
  EXPECT_EQ(digest("mine.toml"), digest("mushroom"));
  EXPECT_THAT(output("show"), HasSubstr("lemon"));
}

TEST_F(Cli, OutHoldsTheSummaryAndArraysWithTheirAxes) {
  output("run rectangle -n 100 --observe density --bins 3x2 --out a/b");
  const std::filesystem::path out = folder.path() / "a/b";
  const Json array = Json::parse(text_of(out / "summary.json")).at("arrays").at("density");
  const io::Rows density = io::read_columns(out / array.at("file"), {"left", "middle", "right"});
  EXPECT_THAT(density.values, ::testing::AllOf(::testing::SizeIs(6),
                                               ::testing::Each(::testing::DoubleNear(1, 0.1))));
  EXPECT_THAT(io::read_columns(out / array.at("axes").at(0).at("file"), {"a", "b", "c"}).values,
              ::testing::ElementsAre(0, 0.5, 1));
}

TEST_F(Cli, ASweepHasOneRowForEachPoint) {
  folder.write("doors.toml",
               Scene::load("stadium").text() + "[[door]]\nname = 'a,\"b'\narc_length = [0, 0.5]");
  const Json summary = Json::parse(output(
      "run doors.toml --starts grid:8 --observe escape --sweep l=1:2:3 --set w=2 --json --out o"));
  const Json& last = summary.at("sweep").at(2);
  EXPECT_EQ(last.at("parameters"), Json({{"l", 2}, {"w", 2}}));
  EXPECT_EQ(last.at("counts").at("members"), 64);
  EXPECT_TRUE(std::filesystem::exists(
      folder.path() / "o" / last.at("arrays").at("basins").at("file").get<std::string>()));

  const io::Rows rows =
      io::read_columns(folder.path() / "o/sweep.csv", {"l", "mean_escape_time", "members"});
  ASSERT_EQ(rows.values.size(), 9);
  EXPECT_EQ(rows.values[7], last.at("results").at("mean_escape_time").at("value"));
  EXPECT_THAT(text_of(folder.path() / "o/sweep.csv"), HasSubstr(R"(,"escaped_by_a,""b",)"));
  EXPECT_THAT(text_of(folder.path() / "o/survival_in_time.csv"),
              ::testing::StartsWith("l,time,inside"));
  expect_refused("run stadium --sweep l=1:2:3 --set l=2", "both set and swept");
}

TEST_F(Cli, OutLosesNothing) {
  folder.write("out/density.npy", "mine");
  output("run stadium -n 10 --observe density --out out");
  output("run stadium -n 10 --observe density --out out");
  EXPECT_EQ(text_of(folder.path() / "out/density.npy~"), "mine");
  const std::string summary = text_of(folder.path() / "out/summary.json");
  EXPECT_EQ(carom("run stadium -n 11 --out out").status, 2);
  EXPECT_EQ(text_of(folder.path() / "out/summary.json"), summary);
}

TEST_F(Cli, BadScenesNameFileLineAndCause) {
  const auto expect_bad = [&](const std::string& text, const std::string& message) {
    folder.write("bad.toml", text);
    expect_refused("run bad.toml", message);
  };
  const std::string disk = "[[obstacle]]\ntype = 'circle'\ncenter = [0, 0]\n";
  expect_bad(disk + "radius = = 1", "bad.toml:4: bad TOML");
  expect_bad(disk + "raduis = 1", "bad.toml:4: unknown key 'raduis'; did you mean 'radius'?");
  expect_bad(disk + "radius = nan", "bad.toml:4: 'radius'");
  expect_bad(disk + "radius = 0", "bad.toml:4: 'radius'");
  expect_bad(disk + "radius = 1\n[run]\nstart = [2, 0, 1, 0]",
             "bad.toml:6: the start 2,0,1,0 lies outside");
  expect_bad(segment({0, 0}, {1, 0}) + segment({1, 0}, {0, 1}) + segment({0, 1}, {0, 0.001}),
             "(0, 0.001)");
}

TEST_F(Cli, BadOptionsNameTheCause) {
  folder.write("starts.csv", "x,y,vx,vy\n0.1,0.1,1,0\n\n0.5,0.5,1,0\n");
  expect_refused("run sinai --starts starts.csv",
                 "starts.csv:4: the start 0.5,0.5,1,0 lies outside");
  expect_refused("run stadum", "stadium");
  expect_refused("run stadium --colisions 5", "--collisions");
  expect_refused("run stadium -n 0", "--members");
  expect_refused("run stadium --set q=1", "'q'");
  expect_refused("rnu stadium", "run");
}

TEST_F(Cli, AMissingGpuIsAnErrorWithItsCause) {
  const Devices found = devices();
  if (!found.gpus.empty()) GTEST_SKIP() << "there is a GPU";
  EXPECT_THAT(output("devices"), HasSubstr(found.why_no_gpu));
  expect_refused("run stadium --device gpu", found.why_no_gpu);
}

TEST_F(Cli, AFullDiskFailsTheRun) { EXPECT_EQ(carom("trace stadium >/dev/full").status, 1); }

TEST(ProgressLine, GivesRateAndTimeLeft) {
  EXPECT_EQ(cli::describe_progress(0.25, 5'000'000'000, 10),
            " 25.0%  5e+08 collisions a second, 30 s left");
}

TEST(Program, AnInterruptedTraceLeavesNoDraft) {
  const TempFolder folder;
  shell("timeout 0.3 carom trace stadium --collisions 1e12 --json --out cut", folder);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path() / "cut"));
}

TEST(Program, OfTheExampleKnowsItsObstacle) {
  const TempFolder folder;
  folder.write("d.toml",
               "[[obstacle]]\ntype = 'half-disk'\nradius = 1\nfacing = [0, 1]\n[[obstacle]]\ntype "
               "= 'segment'\nfrom = [-1, 0]\nto = [1, 0]");
  EXPECT_EQ(shell("half_disk validate d.toml -n 100", folder).status, 0);
  EXPECT_EQ(shell("carom validate d.toml -n 100", folder).status, 2);
}

}  // namespace
}  // namespace carom::test
