#include "host/engine/checkpoint.hpp"
#include "host/engine/fleet.hpp"
#include "host/report/json.hpp"
#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/gpu/gpu_backend.hpp"
#include "tests/support/host_device.hpp"
#include "tests/support/workloads.hpp"

namespace carom::test {
namespace {

class SameBits : public ::testing::TestWithParam<Workload> {
 protected:
  void expect_same_on(Backend&& backend) const {
    const Tally tally = backend.run(job_.model, {0, job_.members});
    EXPECT_EQ(tally.counts().digest, scalar_.counts().digest) << backend.name();
    EXPECT_TRUE(tally == scalar_) << backend.name();
  }

  /// The fleets take turns, each for the shortest shift, with a checkpoint between them.
  void expect_same_in_turns(std::span<engine::Fleet> fleets) const {
    const std::array tasks{Task{&job_.model, {0, job_.members}}};
    engine::Agenda agenda(tasks);
    for (std::size_t turn = 0; !agenda.is_finished(); ++turn) {
      // The first has the last turns, in which paused members may be all that is left.
      const bool is_late = turn >= 4 * fleets.size();
      fleets[is_late ? 0 : turn % fleets.size()].advance(
          agenda, [&](u64, u64) { return is_late && turn % 2 == 1; });
      const std::string bytes = engine::pack_checkpoint({}, agenda);
      agenda = engine::Agenda(tasks);
      engine::unpack_checkpoint(bytes, {}, {}, &agenda);
    }
    Tally whole = scalar_;
    whole.carry(job_.model);
    EXPECT_TRUE(std::move(agenda).tallies().front() == whole);
  }

  void expect_same_on_and_off(std::unique_ptr<gpu::Device> device) const {
    std::array fleets{
        engine::Fleet(std::make_unique<gpu::GpuBackend>(std::move(device), 50)),
        engine::Fleet(std::make_unique<cpu::CpuBackend>(cpu::available_isas().back(), 2))};
    expect_same_on(std::move(fleets[0].first()));
    expect_same_in_turns(fleets);
  }

 private:
  engine::Job job_ = GetParam().job();
  Tally scalar_ = cpu::CpuBackend(Isa::kPortable, 1).run(job_.model, {0, job_.members});
};

TEST_P(SameBits, OnEveryInstructionSetThreadCountAndChunk) {
  for (const Isa isa : cpu::available_isas()) {
    for (const auto& [threads, chunk] : {std::pair{1U, 0}, {2, 1}, {3, 37}, {150, 0}})
      expect_same_on(cpu::CpuBackend(isa, threads, chunk));
  }
}

TEST_P(SameBits, WhenPausedAndDealtToOtherBackEnds) {
  std::vector<engine::Fleet> fleets;
  for (const Isa isa : cpu::available_isas()) {
    for (const unsigned count : {1, 3}) {
      Backends backends;
      while (backends.size() < count)
        backends.push_back(std::make_unique<cpu::CpuBackend>(isa, 1, count == 1 ? 0 : 5));
      fleets.emplace_back(std::move(backends));
    }
  }
  std::ranges::swap(fleets.front(), fleets.back());
  expect_same_in_turns(fleets);
}

TEST_P(SameBits, OnAGpu) {
  if (const gpu::Survey found = gpu::survey(); !found.suggests_a_gpu())
    GTEST_SKIP() << found.why_none;
  expect_same_on(gpu::GpuBackend(gpu::open_device(0)));
  expect_same_on_and_off(gpu::open_device(0));
}

INSTANTIATE_TEST_SUITE_P(Kernels, SameBits, ::testing::ValuesIn(workloads()), name_of_workload);

class GpuSource : public SameBits {};

TEST_P(GpuSource, GivesTheSameBitsOnTheHost) { expect_same_on_and_off(host_device()); }

INSTANTIATE_TEST_SUITE_P(Kernels, GpuSource, ::testing::ValuesIn(workloads(true)),
                         name_of_workload);
INSTANTIATE_TEST_SUITE_P(DISABLED_Long, GpuSource, ::testing::ValuesIn(workloads(false)),
                         name_of_workload);

TEST(Tasks, OfEveryBilliardGiveTheSameBitsFromOneGpuSource) {
  for (const bool is_single : {false, true}) {
    std::vector<engine::Job> jobs;
    for (const Workload& workload : workloads()) {
      engine::Job job = workload.job();
      const Model& model = job.model;
      if (!model.dynamics && !model.world && !model.tree && model.is_single() == is_single)
        jobs.push_back(std::move(job));
    }
    std::vector<Task> tasks(jobs.size());
    std::ranges::transform(jobs, tasks.begin(), [](const engine::Job& job) {
      return Task{&job.model, {0, job.members}};
    });
    EXPECT_TRUE(gpu::GpuBackend(host_device(), 50).run_all(tasks, {}) ==
                cpu::CpuBackend(Isa::kPortable, 1).run_all(tasks, {}));
  }
}

TEST(Marks, AreTheSameFromTheGpuSource) {
  engine::Job job = Workload{"mushroom", "", "collisions=300"}.job();
  job.model.structure.observers.boundary_marks = true;
  job.model.settings.observers.boundary = {{0, 10, 72}, {-1, 10, 20}};
  job.model.bitmap_words = 72 * 20 / 32;
  gpu::GpuBackend emulated(host_device(), 7);
  for (const bool each : {false, true}) {
    job.model.bitmap_per_member = each;
    EXPECT_EQ(emulated.run(job.model, {100, 20}).marks,
              cpu::CpuBackend(cpu::available_isas().back(), 2).run(job.model, {100, 20}).marks);
  }
}

TEST(Tasks, GiveTogetherWhatTheyGiveAlone) {
  // They differ in their structure, their bins and their members.
  std::vector<engine::Job> jobs;
  for (const char* name : {"stadium", "leaky-stadium", "mushroom", "antidot"})
    jobs.push_back(
        Workload{name, "", "collisions=300 observe=lyapunov,boundary-map bins=16"}.job());
  jobs.emplace_back(Scene::load("mushroom"), options("members=203 collisions=500"));
  analysis::plan_chaos(jobs.back());
  std::vector<Task> tasks(jobs.size());
  for (u64 i = 0; i < jobs.size(); ++i) tasks[i] = {&jobs[i].model, {7 * i, 1 + 40 * i}};

  std::vector<std::unique_ptr<Backend>> backends;
  backends.push_back(std::make_unique<gpu::GpuBackend>(host_device(), 30));
  for (const u64 chunk : {0, 9})
    backends.push_back(std::make_unique<cpu::CpuBackend>(cpu::available_isas().back(), 3, chunk));
  if (!gpu::survey().gpus.empty())
    backends.push_back(std::make_unique<gpu::GpuBackend>(gpu::open_device(0)));
  for (const auto& backend : backends) {
    const std::vector<Tally> together = backend->run_all(tasks, {});
    for (std::size_t i = 0; i < tasks.size(); ++i) {
      EXPECT_TRUE(together[i] ==
                  cpu::CpuBackend(Isa::kPortable, 1).run(*tasks[i].model, tasks[i].members))
          << backend->name() << ", task " << i;
    }
  }
}

TEST(Tasks, OfFlowsShareAKernelWhateverTheirFormulas) {
  const engine::Job wedge = Workload{"wedge", "", "time=9"}.job();
  const engine::Job box = Workload{"kepler-box", "", "time=2 observe=lyapunov"}.job();
  const std::array tasks{Task{&wedge.model, {0, 30}}, Task{&box.model, {5, 20}}};
  EXPECT_TRUE(gpu::GpuBackend(host_device(), 30).run_all(tasks, {}) ==
              cpu::CpuBackend(Isa::kPortable, 1).run_all(tasks, {}));
}

TEST(Tasks, OfTreesShareAKernelAndPacksWhateverTheirWindsAndShapes) {
  for (const char* shape : {"levels = 3", "levels = 2\nscale = 0.5"}) {
    const std::string words = "observe=period,lyapunov,density bins=4 steps=";
    const engine::Job first =
        Workload{"", "[tree]\nlevels = 3\nwavelength = 9", words + "90"}.job();
    const engine::Job second = Workload{"", std::string("[tree]\n") + shape, words + "200"}.job();
    const std::array tasks{Task{&first.model, {0, 5}}, Task{&second.model, {5, 20}}};
    const std::vector<Tally> together = gpu::GpuBackend(host_device(), 7).run_all(tasks, {});
    EXPECT_TRUE(together == cpu::CpuBackend(cpu::available_isas().back(), 1).run_all(tasks, {}));
    EXPECT_TRUE(together[1] == cpu::CpuBackend(Isa::kPortable, 1).run(second.model, {5, 20}));
  }
}

TEST(Tallies, OfPartsGiveTheResultsOfTheWhole) {
  const engine::Job job = Workload{"two-door-sinai", "", "observe=escape,lyapunov"}.job();
  cpu::CpuBackend backend(Isa::kPortable, 1);
  const auto summary = [&](const Tally& tally) {
    Result result;
    analysis::collect_observers(job, tally, result);
    return report::as_json(result) + std::to_string(tally.counts().digest);
  };
  Tally parts = backend.run(job.model, {0, 100});
  parts.append(job.model, backend.run(job.model, {100, 103}));
  const Tally whole = backend.run(job.model, {0, 203});
  EXPECT_EQ(summary(parts), summary(whole));
  EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span(parts.records)),
                                 std::as_bytes(std::span(whole.records))));
}

TEST(Tallies, Count1e18) {
  const engine::Job job = Workload{"stadium", "", "collisions=1e6"}.job();
  const Tally first = cpu::CpuBackend(Isa::kPortable, 1).run(job.model, {0, 1});
  Tally all = first;
  for (int doublings = 0; doublings < 40; ++doublings) all.append(job.model, Tally(all));
  EXPECT_EQ(all.counts().events, u64{1'000'000} << 40);
  EXPECT_EQ(all.counts().digest, first.counts().digest << 40);
  const auto mean_free_time = [&](const Tally& tally) {
    Result result;
    analysis::collect_observers(job, tally, result);
    return result.estimate("mean_free_time").value;
  };
  EXPECT_DOUBLE_EQ(mean_free_time(all), mean_free_time(first));
}

TEST(Density, OfTheLongestRunFitsIntoABin) {
  const engine::Job job =
      Workload{"stadium", "", "members=1e15 collisions=1000 observe=density"}.job();
  EXPECT_LT(job.model.settings.observers.density.ticks_per_time * job.free_path() * 1e18, 0x1p63);
}

TEST(Lockstep, GivesTheBitsOfTheObservedLoop) {
  for (const char* name : {"leaky-stadium", "two-door-sinai", "ellipse"}) {
    for (const std::string words :
         {"time=77", "collisions=90 starts=grid:40x25", "time=30 collisions=41 precision=f32"}) {
      const auto digest = [&](const char* more) {
        return run(Scene::load(name), options("members=1000 " + words + more)).digest;
      };
      EXPECT_EQ(digest(""), digest(" observe=flight-times")) << name << " " << words;
    }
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
