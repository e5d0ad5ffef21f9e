#include "host/engine/fleet.hpp"

#include <gmock/gmock.h>

#include "host/engine/backends.hpp"
#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/gpu/gpu_backend.hpp"
#include "tests/support/host_device.hpp"
#include "tests/support/workloads.hpp"

namespace carom::test {
namespace {

using ::testing::ElementsAre;

TEST(Agenda, DealsEqualSharesThatABackEndCanTake) {
  const engine::Job job = Workload{"stadium"}.job();
  for (const auto [members, each] :
       {std::array<u64, 2>{3000, 1000}, {u64{1} << 49, job.model.most_members()}}) {
    engine::Agenda agenda(std::array{Task{&job.model, {0, members}}});
    u64 first = 0;
    for (const std::vector<Parcel*>& share : agenda.deal(3)) {
      ASSERT_EQ(share.size(), 1);
      EXPECT_EQ(share.front()->task.members.first, std::exchange(first, first + each));
      EXPECT_EQ(share.front()->task.members.count, each);
    }
  }
}

TEST(Fleet, TakesEveryGpuOfAMachineOnce) {
  const engine::Effort large{.tests = 1e15};
  EXPECT_THAT(engine::gpus_to_use(large, {}, 4), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(engine::gpus_to_use(large, {1, 2}, 4), ElementsAre(1, 3));
  EXPECT_THAT(engine::gpus_to_use(large, {3, 4}, 2), ElementsAre(1));
  EXPECT_THAT(engine::gpus_to_use({.tests = 1e6}, {}, 4), ElementsAre(0));
}

TEST(Fleet, OfAGpuWithLittleMemoryAndTwoCpusGivesTheBitsOfOne) {
  const engine::Job job = Workload{"leaky-stadium", "", "members=3000 observe=escape"}.job();
  const std::array tasks{Task{&job.model, {0, job.members}}};
  Backends backends;
  backends.push_back(std::make_unique<gpu::GpuBackend>(host_device({}, /*free_bytes=*/10'000)));
  for (const unsigned threads : {1, 2})
    backends.push_back(std::make_unique<cpu::CpuBackend>(Isa::kPortable, threads));
  EXPECT_TRUE(engine::Fleet(std::move(backends)).run_all(tasks) ==
              engine::Fleet(engine::open_cpu({})).run_all(tasks));
}

TEST(Fleet, OfAGpuFinishesPausedMembersWhenNoneWaits) {
  const engine::Job job = Workload{"stadium"}.job();
  const std::array tasks{Task{&job.model, {0, 9}}};
  engine::Fleet gpu(std::make_unique<gpu::GpuBackend>(host_device()));
  engine::Agenda agenda(tasks);
  for (int launches = 0; launches < 4; ++launches)
    gpu.advance(agenda, [](u64, u64) { return false; });
  ASSERT_TRUE(agenda.is_finished());
  EXPECT_TRUE(std::move(agenda).tallies() == engine::Fleet(engine::open_cpu({})).run_all(tasks));
}

TEST(Fleet, EndsWithTheFaultOfAnyBackEnd) {
  class Faulty : public Backend {
   public:
    std::string name() const override { return "faulty"; }
    void advance(std::span<Parcel* const> /*parcels*/, const Progress& /*progress*/) override {
      throw std::runtime_error("fell off the bus");
    }
  };
  const engine::Job job = Workload{"stadium", "", "collisions=1e12"}.job();
  Backends backends;
  backends.push_back(engine::open_cpu({}));
  backends.push_back(std::make_unique<Faulty>());
  EXPECT_THROW(engine::Fleet(std::move(backends)).run_all(std::array{Task{&job.model, {0, 100}}}),
               std::runtime_error);
}

}  // namespace
}  // namespace carom::test
