#include "host/engine/checkpoint.hpp"

#include <gmock/gmock.h>

#include "host/report/json.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/shell.hpp"

namespace carom::test {
namespace {

using AnyCommand = Result (*)(const Scene&, const Options&);

/// All that does not depend on the device or the clock.
std::string findings(Result result) {
  std::string text;
  for (const Array& array : result.arrays) {
    std::visit([&](const auto& values) { text += fmt::format("{}", fmt::join(values, " ")); },
               array.values);
  }
  result.seconds = 1;
  result.provenance.device.clear();
  return report::as_json(result) + text;
}

class Checkpoints : public ::testing::Test {
 protected:
  Options resuming(const std::string& words) const {
    Options given = options(words);
    given.checkpoints = folder_.path();
    given.resume = true;
    return given;
  }

  /// It stops after the first burst.
  Result sitting(const std::string& scene, const std::string& words,
                 AnyCommand command = run) const {
    Options given = resuming(words + " threads=1");
    given.should_stop = [] { return true; };
    return command(Scene::load(scene), given);
  }

  std::filesystem::path file() const { return folder_.path() / "0.bin"; }
  const TempFolder& folder() const { return folder_; }

 private:
  TempFolder folder_;
};

TEST_F(Checkpoints, LeadToTheResultsOfAnUnbrokenRun) {
  const std::vector<std::tuple<AnyCommand, std::string, std::string>> cases{
      {run, "stadium", "start=0.1,0.2,0.6,0.8 collisions=1e5 observe=lyapunov,boundary-map bins=8"},
      {run, "two-door-sinai", "starts=grid:20x20 observe=escape"},
      {run, "lorentz", "members=300 time=2000 observe=diffusion sweep=r=0.2:0.4:3"},
      {run, "tree", "steps=3000 observe=period,lyapunov,section sweep=wavelength=50:90:20"},
      {run, "tree", "members=3 steps=3000 observe=phase-space"},
      {run, "pool", "members=5 gradient=x0,y0,vx0,vy0,angle"},
      {run, "hard-disks", "members=2 time=3 observe=speeds"},
      {run, "wedge", "members=40 time=30 observe=energy"},
      {portion, "mushroom", "start=0.05,0.3,0.6,0.8 collisions=1e5 box=0.1"},
      {portion, "mushroom", "members=70 collisions=3000 starts=boundary box=0.2"},
      {portion, "mushroom", "members=300 collisions=2000"},
      {portion, "tree", "members=3 steps=3000"}};
  for (const auto& [command, scene, words] : cases) {
    SCOPED_TRACE(fmt::format("{} {}", scene, words));
    std::filesystem::remove(file());
    const Result first = sitting(scene, words, command);
    EXPECT_TRUE(first.is_partial);
    EXPECT_THAT(report::as_json(first), ::testing::HasSubstr("\"partial\": true"));
    for (int more = 0; more < 8; ++more)
      sitting(scene, words + (more % 2 == 0 ? " isa=portable" : ""), command);
    const std::string unbroken = findings(command(Scene::load(scene), options(words)));
    EXPECT_EQ(findings(command(Scene::load(scene), resuming(words))), unbroken);
    EXPECT_EQ(findings(sitting(scene, words, command)), unbroken)
        << "a run that has ended stays so";
  }
}

TEST_F(Checkpoints, OfEveryReleasedFormatGoOnToTheirDigests) {
  for (const auto& stored : reference_cases("checkpoints.json")) {
    const std::string hex = stored.at("bytes");
    std::string bytes;
    for (std::size_t i = 0; i < hex.size(); i += 2)
      bytes += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
    folder().write("0.bin", bytes);
    const Scene scene = Scene::parse(stored.at("scene").get<std::string>());
    EXPECT_EQ(run(scene, resuming(stored.at("options"))).digest,
              stored.at("digest").get<std::string>());
  }
}

TEST_F(Checkpoints, LeaveAPartialResultThatIsThatOfTheShorterRun) {
  const std::string words = "start=0.1,0.2,0.6,0.8 collisions=";
  const Result partial = sitting("stadium", words + "1e12");
  const Result shorter =
      run(Scene::load("stadium"), options(words + std::to_string(partial.counts.collisions)));
  EXPECT_EQ(partial.estimate("mean_free_time").value, shorter.estimate("mean_free_time").value);
}

TEST_F(Checkpoints, LeaveMembersThatHaveNotMovedOutOfAPartialResult) {
  const Result partial = sitting("stadium", "members=1e6 collisions=1e6 chunk=4096 isa=portable");
  EXPECT_EQ(partial.counts.members, 1);
}

TEST_F(Checkpoints, OfOtherInputsAreRefusedWithTheDifference) {
  const std::string words = "members=100 collisions=1e4 observe=density ";
  sitting("stadium", words);
  const std::string before = text_of(file());
  for (const auto& [change, reason] : {std::pair{"seed=1", "seed 0, and not 1"},
                                       {"members=101", "members 100, and not 101"},
                                       {"precision=f32", "precision f64, and not f32"},
                                       {"sweep=l=1:2:3", "sweeps [], and not [l=1:2:3]"},
                                       {"bins=9", "other options"}}) {
    EXPECT_INPUT_ERROR(sitting("stadium", words + change), reason);
  }
  EXPECT_INPUT_ERROR(sitting("sinai", words), "a scene with checksum");
  EXPECT_INPUT_ERROR(sitting("stadium", words, portion), "command run, and not portion");

  Options afresh = resuming(words);
  afresh.resume = false;
  EXPECT_INPUT_ERROR(run(Scene::load("stadium"), afresh), "give --resume");
  EXPECT_EQ(text_of(file()), before);
}

TEST_F(Checkpoints, ThatAreDamagedAnywhereAreRefused) {
  const std::string words = "members=2 collisions=1e4";
  sitting("stadium", words);
  const std::string whole = text_of(file());
  for (std::size_t at = 0; at < whole.size(); at += 7) {
    std::string flipped = whole;
    flipped[at] = static_cast<char>(flipped[at] ^ (1 << at % 8));
    for (const std::string& bytes : {flipped, whole.substr(0, at)}) {
      folder().write("0.bin", bytes);
      EXPECT_INPUT_ERROR(sitting("stadium", words), "is damaged");
    }
  }
}

TEST_F(Checkpoints, OfALaterFormatAreRefused) {
  sitting("stadium", "members=2 collisions=1e4");
  std::string bytes = text_of(file());
  bytes.resize(bytes.size() - sizeof(u64));
  bytes[16] = 99;
  const u64 checksum = engine::checksum_of(bytes);
  folder().write("0.bin", bytes.append(reinterpret_cast<const char*>(&checksum), sizeof checksum));
  EXPECT_INPUT_ERROR(sitting("stadium", "members=2 collisions=1e4"),
                     "format 99, of a later version");
}

TEST_F(Checkpoints, KeepASecondRunOutOfTheirFolder) {
  Options given = resuming("members=1 collisions=1e12");
  given.should_stop = [&] {
    EXPECT_INPUT_ERROR(sitting("stadium", "members=1 collisions=1e12"), "another run is using");
    return true;
  };
  EXPECT_TRUE(run(Scene::load("stadium"), given).is_partial);
}

TEST_F(Checkpoints, AreSavedWhenTheCallerThrows) {
  Options given = resuming("members=1e12");
  given.on_progress = [](double /*share*/, std::uint64_t /*collisions*/) {
    throw std::logic_error("enough");
  };
  EXPECT_THROW(run(Scene::load("stadium"), given), std::logic_error);
  EXPECT_TRUE(exists(file()));
}

}  // namespace
}  // namespace carom::test
