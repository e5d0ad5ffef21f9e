#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "tests/support/shell.hpp"

namespace carom::test {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view kMpirun = "mpirun --allow-run-as-root --oversubscribe -n";

/// Without the time and the device.
nlohmann::json findings_in(const Finished& finished) {
  EXPECT_EQ(finished.status, 0) << finished.err;
  nlohmann::json summary = nlohmann::json::parse(finished.out);
  summary.erase("timing");
  summary["provenance"].erase("device");
  return summary;
}

/// Sends a signal once the command has saved a checkpoint, or has ended. A shell would have a
/// command in the background ignore SIGINT.
std::string with_signal(std::string_view signal, const std::string& command) {
  return fmt::format(
      "env --default-signal {} & until [ -e out/checkpoints/0.bin -o -e out/summary.json ] || ! "
      "kill -0 $!; "
      "do sleep 0.01; done; kill -{} $!; wait $!",
      command, signal);
}

TEST(LongRuns, PrintWhatThereIsAtASignal) {
  for (const auto& [signal, number] : {std::pair{"INT", SIGINT}, {"TERM", SIGTERM}}) {
    const TempFolder folder;
    const Finished stopped = shell(
        with_signal(signal, "carom run sinai -n 1e12 --out out --checkpoint-every 0.01"), folder);
    EXPECT_EQ(stopped.status, 128 + number);
    EXPECT_THAT(stopped.out,
                ::testing::AllOf(::testing::StartsWith("PARTIAL"), HasSubstr("mean_free_time")));
    EXPECT_THAT(stopped.err, HasSubstr("--resume"));
    EXPECT_FALSE(exists(folder.path() / "out/summary.json"));
    EXPECT_THAT(shell("carom trace sinai --out out", folder).err,
                HasSubstr("checkpoints of another run"));
  }
}

TEST(LongRuns, SurviveKills) {
  const TempFolder folder;
  const std::string job =
      "carom run mushroom -n 4e3 --observe lyapunov --isa portable --threads 1 --json";
  const std::string resumed = job + " --out out --resume --checkpoint-every 0.001";
  shell(with_signal("KILL", resumed), folder);
  for (const char* seconds : {"0.013", "0.021", "0.034", "0.055"})
    shell(fmt::format("timeout --foreground -s KILL {} {}", seconds, resumed), folder);
  EXPECT_EQ(findings_in(shell(resumed, folder)), findings_in(shell(job, folder)));
}

TEST(LongRuns, SurviveAFullDisk) {
  const TempFolder folder;
  const std::string job =
      "carom run sinai -n 8e3 --observe density --isa portable --threads 1 --json";
  const std::string resumed = job + " --out out --resume --checkpoint-every 0.01";
  shell(with_signal("KILL", resumed), folder);
  const Finished full = shell("ulimit -f 40; " + resumed, folder);
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, HasSubstr("a checkpoint was missed"));
  const nlohmann::json unbroken = findings_in(shell(job + " --out unbroken", folder));
  EXPECT_EQ(nlohmann::json::parse(full.out).at("digest"), unbroken.at("digest"));
  EXPECT_EQ(findings_in(shell(resumed, folder)), unbroken);
}

TEST(LongRuns, KeepEveryOtherCommandOutOfTheirFolder) {
  const Finished second = shell(
      "carom run sinai -n 1e12 --out out & until [ -e out/checkpoints ] || ! kill -0 $!; do sleep "
      "0.01; done; carom trace sinai --out out; kill $!; wait",
      TempFolder());
  EXPECT_THAT(second.err, HasSubstr("another run is using this folder"));
}

TEST(LongRuns, WriteTheirFilesIfNobodyReadsTheSummary) {
  const TempFolder folder;
  shell("carom run sinai -n 1000 --out out | true", folder);
  EXPECT_TRUE(exists(folder.path() / "out/summary.json"));
}

TEST(LongRuns, NeedAFolderToResumeFrom) {
  const Finished refused = shell("carom run stadium --resume", TempFolder());
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("needs --out"));
}

class Mpi : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!exists(std::filesystem::read_symlink("/proc/self/exe").replace_filename("carom-mpi")))
      GTEST_SKIP() << "configure with -DCAROM_MPI=ON";
  }
};

TEST_F(Mpi, GivesTheResultsOfOneProcess) {
  const TempFolder folder;
  folder.write("starts.csv", "0.1,0.2,1,0.3\n0.2,0.3,1,0.7\n0.3,0.4,-1,0.2\n0.4,0.1,0.1,2\n");
  int ranks = 0;
  for (const char* words :
       {"run sinai -n 100",
        "run two-door-sinai --starts grid:30 --observe escape --sweep h=0.1:0.5:4",
        "portion stadium --starts starts.csv --box 0.1", "run wedge -n 50 --time 9",
        "run hard-disks -n 4 --time 1 --precision f32", "run tree -n 5 --steps 900",
        "optimize pool --vary angle=-0.1:0.1 --evaluations 200"}) {
    const int count = ++ranks == 1 ? 1 : 2 + ranks % 2;
    EXPECT_EQ(
        findings_in(shell(fmt::format("{} {} carom-mpi {} --json", kMpirun, count, words), folder)),
        findings_in(shell(fmt::format("carom {} --json", words), folder)))
        << words;
  }
}

TEST_F(Mpi, GoesOnWithOtherRanks) {
  const TempFolder folder;
  const std::string job =
      "run mushroom -n 8e3 --observe lyapunov --isa portable --threads 1 --json";
  const std::string resumed = job + " --out out --resume --checkpoint-every 0.01";
  shell(with_signal("TERM", fmt::format("{} 3 carom-mpi {}", kMpirun, resumed)), folder);
  EXPECT_EQ(findings_in(shell(fmt::format("{} 2 carom-mpi {}", kMpirun, resumed), folder)),
            findings_in(shell("carom " + job, folder)));
}

TEST_F(Mpi, RefusesBadInputOnce) {
  const Finished refused = shell(fmt::format("{} 3 carom-mpi run stadum", kMpirun), TempFolder());
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("stadum"));
  EXPECT_EQ(refused.err.find("carom: "), refused.err.rfind("carom: "));
}

}  // namespace
}  // namespace carom::test
