#include "host/analysis/validate.hpp"

#include <gmock/gmock.h>

#include <regex>

#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/gpu/gpu_backend.hpp"
#include "tests/support/estimates.hpp"
#include "tests/support/host_device.hpp"
#include "tests/support/workloads.hpp"

namespace carom::test {
namespace {

using ::testing::Contains;
using ::testing::StartsWith;

std::vector<std::string> failures(const engine::Job& job, std::unique_ptr<Backend> subject) {
  std::vector<engine::Fleet> backends;
  backends.emplace_back(std::move(subject));
  backends.emplace_back(std::make_unique<cpu::CpuBackend>(Isa::kPortable, 1));
  std::vector<std::string> names;
  const Scene scene = Scene::load("stadium");
  const Options none;
  engine::Session session("validate", scene, none, [](engine::Job& /*job*/) {});
  for (const Check& check : analysis::validate(session, job, backends).checks) {
    if (!check.passed) names.push_back(check.name);
  }
  return names;
}

class Validate : public ::testing::TestWithParam<std::string> {};

TEST_P(Validate, PassesInBothPrecisions) {
  for (const std::string precision : {"f64", "f32"})
    EXPECT_TRUE(succeeded(
        validate(Scene::load(GetParam()), options("members=500 precision=" + precision))));
}

INSTANTIATE_TEST_SUITE_P(Builtin, Validate, ::testing::ValuesIn(builtin_names()),
                         [](const auto& test) { return as_test_name(test.param); });

TEST(WrongPhysics, InOneKernelFailsOnItsLastBit) {
  const Mutation faster = [](const std::string& text) {
    return std::regex_replace(text, std::regex(R"(-a, a, Real\(1\))"),
                              "-a, a, Real(1.0000000000000004)");
  };
  EXPECT_THAT(
      failures(Workload{"stadium"}.job(), std::make_unique<gpu::GpuBackend>(host_device(faster))),
      Contains(StartsWith("same bits on cpu")));
}

TEST(WrongPhysics, OnEveryBackEndFailsAgainstTheReference) {
  engine::Job job = Workload{"sinai"}.job();
  // Every normal is turned by about 1e-9.
  const billiard::Layout& layout = job.model.structure.layout;
  for (int face = 0; face < layout.faces; ++face)
    std::get<std::vector<double>>(job.model.table)
        .at(layout.column_at(billiard::Column::kBaseX) + face) += 1e-9;
  const auto failed = failures(job, std::make_unique<cpu::CpuBackend>(Isa::kPortable, 2));
  EXPECT_THAT(failed, ::testing::IsSupersetOf({"reference", "mirror law"}));
}

TEST(WrongPhysics, InTheMeasureFailsSantalosFormula) {
  engine::Job job = Workload{"mushroom"}.job();
  job.model.settings.starts.perimeter *= 0.3;
  EXPECT_THAT(failures(job, std::make_unique<cpu::CpuBackend>(Isa::kPortable, 2)),
              Contains("Santaló's formula"));
}

}  // namespace
}  // namespace carom::test
