#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/gpu/gpu_backend.hpp"
#include "tests/support/host_device.hpp"
#include "tests/support/workloads.hpp"

namespace carom::test {
namespace {

class SameBits : public ::testing::TestWithParam<Workload> {
 protected:
  void expect_same_on(Backend&& backend) const {
    const Tally tally = backend.run(job_.model, {0, job_.members}, {});
    EXPECT_EQ(tally.totals.counts.digest, scalar_.totals.counts.digest) << backend.name();
    EXPECT_TRUE(tally == scalar_) << backend.name();
  }

 private:
  engine::Job job_ = GetParam().job();
  Tally scalar_ = cpu::CpuBackend(Isa::kPortable, 1).run(job_.model, {0, job_.members}, {});
};

TEST_P(SameBits, OnEveryInstructionSetThreadCountAndChunk) {
  for (const Isa isa : cpu::available_isas()) {
    for (const auto& [threads, chunk] : {std::pair{1U, 0}, {2, 1}, {3, 37}, {150, 0}})
      expect_same_on(cpu::CpuBackend(isa, threads, chunk));
  }
}

TEST_P(SameBits, FromTheGpuSourceOnTheHost) { expect_same_on(gpu::GpuBackend(host_device(), 50)); }

TEST_P(SameBits, OnAGpu) {
  if (const gpu::Survey found = gpu::survey(); !found.suggests_a_gpu())
    GTEST_SKIP() << found.why_none;
  for (const u64 chunk : {0, 50}) expect_same_on(gpu::GpuBackend(gpu::open_device(0), chunk));
}

INSTANTIATE_TEST_SUITE_P(Kernels, SameBits, ::testing::ValuesIn(workloads()), name_of_workload);

TEST(Marks, AreTheSameFromTheGpuSource) {
  engine::Job job = Workload{"mushroom", "", "collisions=300"}.job();
  job.model.structure.observers.boundary_marks = true;
  job.model.settings.observers.boundary = {{0, 10, 72}, {-1, 10, 20}};
  job.model.bitmap_words = 72 * 20 / 32;
  gpu::GpuBackend emulated(host_device(), 7);
  for (const bool each : {false, true}) {
    job.model.bitmap_per_member = each;
    EXPECT_EQ(emulated.run(job.model, {100, 20}, {}).marks,
              cpu::CpuBackend(cpu::available_isas().back(), 2).run(job.model, {100, 20}, {}).marks);
  }
}

TEST(Digest, DependsOnTheSeed) {
  const auto digest = [](u64 seed) {
    return run(Scene::load("stadium"), {.members = 10, .seed = seed}).digest;
  };
  EXPECT_NE(digest(0), digest(1));
}

TEST(Progress, RisesAndCanStopARun) {
  double last = 0;
  Options given = options("members=1e12");
  given.on_progress = [&](double share, std::uint64_t /*collisions*/) {
    EXPECT_GT(share, last);
    if (std::exchange(last, share) > 0) throw std::logic_error("enough");
  };
  EXPECT_THROW(run(Scene::load("stadium"), given), std::logic_error);
}

}  // namespace
}  // namespace carom::test
