#include "host/engine/backends.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "carom/spheres/settings.hpp"
#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/gpu/gpu_backend.hpp"

namespace carom {
namespace engine {

unsigned threads_of(const Options& options) {
  return static_cast<unsigned>(options.threads.value_or(cpu::available_threads()));
}

Progress heartbeat(const Options& options) {
  if (!options.on_progress) return {};
  return [&options, last = std::chrono::steady_clock::now()](u64 /*members*/, u64 events) mutable {
    const auto now = std::chrono::steady_clock::now();
    if (now - last >= std::chrono::milliseconds(100)) {
      last = now;
      options.on_progress(0, events);
    }
    return true;
  };
}

std::unique_ptr<Backend> open_cpu(const Options& options) {
  const std::vector<Isa> isas = cpu::available_isas();
  const Isa isa = options.isa.value_or(isas.back());
  if (std::ranges::find(isas, isa) == isas.end()) {
    throw InputError({"--isa"}, "this processor does not run " + std::string(name_of(isa)));
  }
  return std::make_unique<cpu::CpuBackend>(isa, threads_of(options), options.chunk.value_or(0));
}

std::unique_ptr<Backend> open_gpu(const Options& options, int index) {
  try {
    return std::make_unique<gpu::GpuBackend>(gpu::open_device(index), options.chunk.value_or(0));
  } catch (const std::runtime_error& error) {
    throw InputError(fmt::format("{} be used: {}",
                                 index == 0 ? "no GPU can" : fmt::format("GPU {} cannot", index),
                                 error.what()));
  }
}

Effort Effort::of(const Job& job) {
  // An estimate: a start costs as much as ten collisions.
  const auto members = static_cast<double>(job.members);
  double work = job.expected_collisions() + 10;
  if (const auto& world = job.model.world) {
    // Each ball takes a forecast at the start, and one in some hundred steps.
    work += world->structure.balls * (1 + static_cast<double>(job.options.steps.value_or(0)) / 300);
  }
  return {members, members * job.expected_collisions(), members * work * job.tests_per_collision()};
}

bool is_worth_a_gpu(const Effort& effort, const Options& options) {
  // Estimates: a context and compiling a kernel take two seconds, a core tests two walls a
  // nanosecond, and it takes hundreds of GPU threads to match a core.
  constexpr double kStartUpSeconds = 2;
  const double threads = threads_of(options);
  return effort.members >= 200 * threads && effort.tests / (2e9 * threads) > kStartUpSeconds;
}

std::vector<int> gpus_to_use(const Effort& effort, const Neighbours& neighbours, unsigned gpus) {
  // An estimate of what one does while another starts up.
  constexpr double kTestsOfAStartUp = 2e11;
  std::vector<int> indices{static_cast<int>(neighbours.own % std::max(gpus, 1U))};
  for (unsigned i = neighbours.own + neighbours.count; i < gpus && effort.tests > kTestsOfAStartUp;
       i += neighbours.count)
    indices.push_back(static_cast<int>(i));
  return indices;
}

Request Request::of(const Effort& effort, const Options& options) {
  return {effort, options.device.value_or(Device::kAuto), options.isa, options.threads,
          options.chunk};
}

Backends choose_backends(const Request& request, const Neighbours& neighbours,
                         std::vector<std::string>& warnings) {
  Options options{.isa = request.isa, .threads = request.threads, .chunk = request.chunk};
  if (!options.threads && neighbours.count > 1)
    options.threads = std::clamp(std::thread::hardware_concurrency() / neighbours.count, 1U,
                                 cpu::available_threads());

  const bool is_demanded = request.device == Device::kGpu;
  Backends backends;
  if (is_demanded || (request.device == Device::kAuto && !options.isa &&
                      is_worth_a_gpu(request.effort, options) && gpu::survey().suggests_a_gpu())) {
    const auto gpus = static_cast<unsigned>(gpu::survey().gpus.size());
    std::string fault;
    for (const int index : gpus_to_use(request.effort, neighbours, gpus)) {
      try {
        backends.push_back(open_gpu(options, index));
      } catch (const InputError& error) {
        if (is_demanded) throw;
        fault = error.what();
      }
    }
    if (!fault.empty())
      warnings.push_back(
          fmt::format("running on {}, as {}", backends.empty() ? "the CPU" : "fewer GPUs", fault));
  }
  if (backends.empty()) backends.push_back(open_cpu(options));
  return backends;
}

}  // namespace engine

Devices devices() {
  const gpu::Survey found = gpu::survey();
  return {cpu::available_isas(), cpu::available_threads(), found.gpus, found.why_none};
}

}  // namespace carom
