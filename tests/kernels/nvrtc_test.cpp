#include "kernels/gpu/nvrtc.hpp"

#include <gmock/gmock.h>

#include <regex>

#include "carom/spheres/settings.hpp"
#include "carom/tree/settings.hpp"
#include "kernels/gpu/source.hpp"
#include "tests/support/workloads.hpp"

namespace carom::test {
namespace {

using ::testing::HasSubstr;

class Nvrtc : public ::testing::TestWithParam<Workload> {};

TEST_P(Nvrtc, CompilesWithoutUnexpectedSpills) {
  const Model model = GetParam().job().model;
  const gpu::Binary binary = gpu::compile(gpu::kernel_source(std::array{Task{&model}}), 90);
  EXPECT_THAT(binary.image, HasSubstr(gpu::kKernelName));
  EXPECT_THAT(binary.log, ::testing::Not(HasSubstr("warning")));
  std::smatch spills;
  ASSERT_TRUE(std::regex_search(binary.log, spills, std::regex("(\\d+) bytes spill stores")));
  // A patch alone takes 48 registers, and gates in a field nearly as many. A tangent vector spills
  // on top of anything.
  const billiard::Layout& layout = model.structure.layout;
  const bool is_general = layout.scope() == billiard::Scope::kGeneral ||
                          (layout.bends && model.structure.observers.follow_lanes());

  // A dual takes ten registers.
  if (model.world) {
    EXPECT_LE(std::stoi(spills[1]), model.world->structure.has_slopes ? 2048 : 0) << binary.log;
  } else if (model.tree) {
    // A held tree's nodes outgrow the registers, and each may spill a few times.
    const tree::Structure& tree = model.tree->structure;
    EXPECT_LE(std::stoi(spills[1]), 3 * 32 * std::min(tree.nodes, 31) * (1 + tree.tangents))
        << binary.log;
  } else if (model.dynamics) {
    // The series of a flow outgrow the registers, and each may spill a few times.
    EXPECT_LE(std::stoi(spills[1]),
              3 * sizeof(double) * model.dynamics->listing.series * series::kTerms)
        << binary.log;
  } else if (!model.structure.observers.lyapunov) {
    EXPECT_LE(std::stoi(spills[1]), is_general ? 512 : 0) << binary.log;
  }
}

INSTANTIATE_TEST_SUITE_P(Kernels, Nvrtc, ::testing::ValuesIn(workloads(true)), name_of_workload);
INSTANTIATE_TEST_SUITE_P(DISABLED_Long, Nvrtc, ::testing::ValuesIn(workloads(false)),
                         name_of_workload);

TEST(NvrtcSweep, CompilesOneKernelForTablesOfAnyStructure) {
  const Model stadium = Workload{"stadium"}.job().model;
  const Model mushroom = Workload{"mushroom"}.job().model;
  for (const Model* other : {&stadium, &mushroom}) {
    const gpu::Binary binary =
        gpu::compile(gpu::kernel_source(std::array{Task{&stadium}, Task{other}}), 90);
    EXPECT_THAT(binary.log, HasSubstr(" 0 bytes spill stores"));
  }
}

TEST(NvrtcTarget, RunsFromTuringToGpusNewerThanTheCompiler) {
  const Model model = Workload{"stadium"}.job().model;
  const std::string source = gpu::kernel_source(std::array{Task{&model}});
  EXPECT_THAT(gpu::compile(source, 75).image, ::testing::StartsWith("\177ELF"));
  EXPECT_THAT(gpu::compile(source, 990).image, HasSubstr(".entry"));
}

}  // namespace
}  // namespace carom::test
